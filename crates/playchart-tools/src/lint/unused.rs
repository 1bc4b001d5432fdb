//! `unused`: declarations that nothing needs.

use std::collections::HashSet;

use playchart_compiler::model::{Model, Rule};

use super::Warning;

pub(super) fn find(model: &Model) -> Vec<Warning> {
    let heard: HashSet<_> = model.rules.iter().flat_map(Rule::events).map(|event| event.index()).collect();
    let unheard = model.events.iter().enumerate().filter(|(id, _)| !heard.contains(id));
    unheard
        .map(|(_, event)| Warning {
            name: "unused",
            span: event.name.span,
            message: format!("no rule takes the event `{}`, so sending it does nothing", event.name.text),
            help: format!("add a rule `on {}`, or remove the event", event.name.text),
            related: None,
        })
        .collect()
}

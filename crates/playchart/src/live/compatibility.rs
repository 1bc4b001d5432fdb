//! Which edits to a chart the game's compiled code can follow.

use playchart_core::outline::{Outline, Signature, ValueInfo};

use crate::ids::Ids;
use crate::{Error, EventId, InputId, StateId, TagId, Type, VarId};

/// Refuses an edit that needs a rebuild. `ids` lead from the compiled chart to the edited one.
pub(super) fn check_edit(compiled: &Outline, edited: &Outline, ids: &Ids) -> Result<(), Error> {
    let mut causes = Causes::default();
    for (id, event) in (0..).map(EventId).zip(compiled.events.iter()) {
        let is_public = |outline: &Outline, id: EventId| !outline.event_details[id.index()].is_private;
        match ids.event(id) {
            _ if !is_public(compiled, id) => {}
            Some(own) if is_public(edited, own) => causes.signature("event", event, &edited.events[own.index()]),
            found => causes.lost("event", event, found.is_some()),
        }
    }
    let mut value = |what, before: &ValueInfo, after: Option<&ValueInfo>| match (compiled.full_name(before), after) {
        (name, Some(after)) if !after.is_private => causes.value(what, &name, before.ty, after.ty),
        (name, found) => causes.lost(what, format_args!("{name}: {}", before.ty), found.is_some()),
    };
    for (id, input) in (0..).zip(compiled.inputs.iter()) {
        value("input", input, ids.input(InputId(id)).map(|now| &edited.inputs[now.index()]));
    }
    // The variables of a state that is gone are simply never there.
    let is_read = |var: &ValueInfo| !var.is_private && (var.state == StateId::CHART || ids.state(var.state).is_some());
    for (id, var) in (0..).zip(compiled.vars.iter()).filter(|(_, var)| is_read(var)) {
        value("variable", var, ids.var(VarId(id)).map(|own| &edited.vars[own.index()]));
    }
    for (id, tag) in (0..).zip(compiled.tags.iter()) {
        match ids.tag(TagId(id)) {
            Some(own) => causes.value("tag", &tag.name, tag.ty, edited.tags[own.index()].ty),
            None => causes.lost("tag", format_args!("{}: {}", tag.name, tag.ty), false),
        }
    }
    for function in edited.functions.iter() {
        let what = if function.result().is_some() { "query" } else { "action" };
        causes.method(what, compiled.functions.iter(), function);
    }
    for task in edited.tasks.iter() {
        causes.method("task", compiled.tasks.iter().map(|task| &task.signature), &task.signature);
    }
    if causes.0.is_empty() {
        return Ok(());
    }
    let name = &edited.states[0].name;
    Err(Error::new(format_args!("rebuild the game to take up this edit to `{name}`: {}", causes.0.join("; "))))
}

#[derive(Default)]
struct Causes(Vec<String>);

impl Causes {
    fn lost(&mut self, what: &str, declared: impl std::fmt::Display, is_private: bool) {
        self.0.push(format!("the {what} `{declared}` is {}", if is_private { "now private" } else { "gone" }));
    }

    /// One of the things for which `Game` has a method.
    fn method<'a>(&mut self, what: &str, mut compiled: impl Iterator<Item = &'a Signature>, edited: &Signature) {
        match compiled.find(|before| before.name() == edited.name()) {
            Some(before) => self.signature(what, before, edited),
            None => self.0.push(format!("the {what} `{edited}` is new")),
        }
    }

    fn signature(&mut self, what: &str, before: &Signature, after: &Signature) {
        let types =
            |signature: &Signature| Vec::from_iter(signature.params().iter().copied().chain(signature.result()));
        let has_same_shape =
            before.params().len() == after.params().len() && before.result().is_some() == after.result().is_some();
        if !(has_same_shape && types(before).into_iter().zip(types(after)).all(|(a, b)| self.has_same_name(a, b))) {
            self.0.push(format!("the {what} `{before}` is now `{after}`"));
        }
    }

    fn value(&mut self, what: &str, name: &str, before: Type, after: Type) {
        if !self.has_same_name(before, after) {
            self.0.push(format!("the {what} `{name}: {before}` is now `{name}: {after}`"));
        }
    }

    /// An enum that keeps its name but not its variants is one cause, wherever it is used.
    fn has_same_name(&mut self, before: Type, after: Type) -> bool {
        let (has_same_name, cause) =
            (before.to_string() == after.to_string(), format!("the enum `{before}` has other variants"));
        if has_same_name && before != after && !self.0.contains(&cause) {
            self.0.push(cause);
        }
        has_same_name
    }
}

//! `unused`: declarations that nothing needs.

use foldhash::HashSet;
use playchart_compiler::model::{Expr, Model, Name, Rule, Stmt, Var};
use playchart_core::outline::StateId;

use super::warning::Warning;
use crate::structure::{each_write, raised_events};

pub fn find(model: &Model) -> Vec<Warning> {
    let [mut heard, mut called, mut read] =
        [model.events.len(), model.functions.len(), model.inputs.len()].map(|count| vec![false; count]);
    // The game can read a variable, so one that is only written is of use unless it is private.
    // The copies of a sub-chart count together.
    let mut touched = HashSet::default();
    let mut note = |value: &Expr| match value {
        Expr::Input(input) => read[input.index()] = true,
        Expr::Query(query, _) => called[query.index()] = true,
        Expr::Var(var) => _ = touched.insert(model.vars[var.index()].name.span),
        Expr::Ago(at) => model.sequences[*at as usize].events.iter().for_each(|it| heard[it.0.index()] = true),
        _ => {}
    };
    model.each_expr(&mut note);
    let mut seen = HashSet::default();
    for promise in model.states.iter().flat_map(|state| &state.promises) {
        promise.1.walk(&mut |part| {
            note(part);
            part.shared().is_none_or(|(address, _)| seen.insert(address))
        });
    }
    let public = |var: &Var| (!var.is_private).then_some(var.name.span);
    each_write(model, |var, _, _| touched.extend(public(&model.vars[var.index()])));
    model.each_stmt(&mut |stmt| {
        if let Stmt::Act(action, _) = stmt {
            called[action.index()] = true;
        }
    });
    model.rules.iter().flat_map(Rule::events).for_each(|event| heard[event.index()] = true);

    let mut warnings = Vec::new();
    let mut add = |name: &Name, state, message: &str, help: &str| {
        let [message, help] = [message, help].map(|text| text.replace("NAME", &name.text));
        warnings.push(Warning::new(name.span, state, message, help));
    };
    let top = StateId::CHART;
    for ((event, is_heard), is_raised) in model.events.iter().zip(heard).zip(raised_events(model)) {
        if !is_heard {
            let message = "no rule takes the event `NAME`, so sending or raising it does nothing";
            add(&event.name, top, message, "add a rule `on NAME`, or remove the event");
        } else if event.is_private && !is_raised {
            let message = "nothing raises the private event `NAME`, and the game cannot send it";
            add(&event.name, top, message, "add `raise NAME`, or remove `private`");
        }
    }
    let started: HashSet<_> = model.runs.iter().map(|run| run.task.index()).collect();
    for (_, task) in model.tasks.iter().enumerate().filter(|(at, _)| !started.contains(at)) {
        let message = "no state runs the task `NAME`, but the game must still provide it";
        add(&task.declared.name, top, message, "add `run NAME(...)` to a state, or remove the task");
    }
    for tag in model.tags.iter().filter(|tag| tag.settings.is_empty()) {
        let message = "no state sets the tag `NAME`, so it never changes";
        add(&tag.name, top, message, "add `tag NAME = ...` to a state, or remove the tag");
    }
    for (function, _) in model.functions.iter().zip(called).filter(|function| !function.1) {
        let kind = if function.result.is_some() { "query" } else { "action" };
        let message = format!("nothing calls the {kind} `NAME`, but the game must still provide it");
        add(&function.name, top, &message, "call it, or remove it");
    }
    for (input, _) in model.inputs.iter().zip(read).filter(|input| !input.1) {
        let message = "nothing reads the input `NAME`, so setting it does nothing";
        add(&input.name, top, message, "test it in a `when` or a guard, or remove it");
    }
    for var in model.vars.iter().filter(|var| !touched.contains(&var.name.span)) {
        let what = if var.is_private { "reads the private" } else { "reads or writes the" };
        let message = format!("nothing {what} variable `NAME`, but every machine must hold it");
        add(&var.name, var.state, &message, "use it, or remove it");
    }
    let (remarks, help) = (&model.remarks, "write it where its value is meant, or remove it");
    let message = "nothing reads the constant `NAME`, so tuning it does nothing";
    remarks.unread_constants.iter().for_each(|name| add(name, top, message, help));
    remarks.unread_lets.iter().for_each(|name| add(name, top, "nothing reads the `let` `NAME`", help));
    for chart in &remarks.unplaced_charts {
        let message = "no state holds the chart `NAME`, so this `use` adds nothing";
        add(chart, top, message, "place it with `state Name = NAME;`, or remove the line");
    }
    warnings
}

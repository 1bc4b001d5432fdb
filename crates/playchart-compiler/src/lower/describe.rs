//! A plan's outline: the chart's names and shape, and which slot holds what.

use std::borrow::Cow;

use playchart_core::Type;
use playchart_core::digest::Digest;
use playchart_core::outline::{
    Length, Outline, RuleInfo, Signature, StateId, StateInfo, TimerInfo, TimerKind, ValueInfo,
};

use super::layout::{Layout, RuleSlots};
use crate::model::{Expr, History, Initial, Model, Name, Rule, State, StateKind, Trigger};

pub(super) fn outline(model: &Model, layout: &Layout) -> Outline {
    let text = |name: &Name| Cow::Owned(name.text.clone());
    let signature = |name, params: &[(Name, Type)], result| {
        Signature::new(text(name), params.iter().map(|param| param.1).collect(), result)
    };
    let states = model.states.iter().zip(&layout.states).map(|(state, slots)| StateInfo {
        name: text(&state.name),
        was: state.was.iter().cloned().map(Cow::Owned).collect(),
        is_parallel: state.kind == StateKind::Parallel,
        is_final: state.kind == StateKind::Final,
        initial: initial(model, state),
        parent: state.parent,
        last: state.last,
        cell: slots.cell,
        kept: slots.kept,
    });
    let rules = model.rules.iter().zip(&layout.rules).map(|(rule, slots)| RuleInfo {
        source: rule.source,
        targets: rule.targets().iter().map(|target| target.state).collect(),
        events: rule.events().to_vec().into(),
        listens: rule.listens,
        continues: rule.continues,
        line: model.sources[rule.span.file as usize].line_number(rule.span.start),
        timer: timer(model, rule, slots),
        spent: slots.spent,
    });
    let value = |name, ty, state, &slot| ValueInfo { name: text(name), ty, state, slot };
    let inputs = model.inputs.iter().zip(&layout.inputs);
    let vars = model.vars.iter().zip(&layout.vars);
    Outline {
        states: states.collect(),
        events: model.events.iter().map(|event| signature(&event.name, &event.params, None)).collect(),
        functions: model.functions.iter().map(|f| signature(&f.name, &f.params, f.result)).collect(),
        inputs: inputs.map(|(input, slot)| value(&input.name, input.ty, StateId::CHART, slot)).collect(),
        vars: vars.map(|(var, slot)| value(&var.name, var.ty, var.state, slot)).collect(),
        rules: rules.collect(),
        generator: layout.generator,
        frame: model.frame,
        revision: model.revision,
    }
}

fn initial(model: &Model, state: &State) -> Option<StateId> {
    let inner = match &state.initial {
        Initial::States(states) => states[0],
        Initial::History(History { fallback: Some(fallback), .. }) => *fallback,
        Initial::First | Initial::History(_) => return state.children.first().copied(),
        Initial::Best(..) | Initial::Random(_) => return None,
    };
    state.children.iter().copied().find(|&child| model.contains(child, inner))
}

fn timer(model: &Model, rule: &Rule, slots: &RuleSlots) -> Option<TimerInfo> {
    let kind = match rule.trigger {
        Trigger::After(_) => TimerKind::After,
        Trigger::Every(_) => TimerKind::Every,
        _ => TimerKind::For,
    };
    let length = match slots.length {
        Some(slot) => Length::Varying { slot, formula: formula(model, rule.timer()?) },
        None => Length::Fixed(rule.timer()?.constant()?),
    };
    Some(TimerInfo { kind, deadline: slots.deadline?, paused: slots.paused, length })
}

/// Changes with an expression or its constants, but not with the order of the chart's declarations. Saves hold it.
fn formula(model: &Model, length: &Expr) -> u64 {
    let mut digest = Digest::default();
    length.each(&mut |part| {
        let (what, name, number) = match part {
            Expr::Const(Type::Str, index) => ("str", &*model.strings[*index as usize], 0),
            Expr::Const(_, word) => ("const", "", *word),
            Expr::Input(input) => ("value", &*model.inputs[input.index()].name.text, 0),
            Expr::Var(var) => ("value", &*model.vars[var.index()].name.text, 0),
            Expr::Query(query, args) => ("query", &*model.functions[query.index()].name.text, args.len() as u64),
            Expr::Active(state) => ("active", &*model.state(*state).name.text, 0),
            Expr::Since(state) => ("since", &*model.state(*state).name.text, 0),
            Expr::Time(_) => ("time", "", 0),
            Expr::Done(_) => ("done", "", 0),
            Expr::Random(..) => ("random", "", 0),
            Expr::All(terms) => ("all", "", terms.len() as u64),
            Expr::Any(terms) => ("any", "", terms.len() as u64),
            Expr::Chain(_, links) => {
                links.iter().for_each(|(op, _)| digest.bytes(op.name().as_bytes()));
                ("chain", "", links.len() as u64)
            }
            // A timer cannot read these.
            Expr::EventValue(..) | Expr::Dt => ("", "", 0),
        };
        digest.bytes(what.as_bytes());
        digest.bytes(name.as_bytes());
        digest.word(number);
    });
    digest.0
}

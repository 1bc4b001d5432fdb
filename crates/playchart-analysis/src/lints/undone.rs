//! `undone-move`: a transition whose target a `when` leaves again in the same instant.

use playchart_compiler::model::{Model, Move, Rule, Trigger};
use playchart_core::observe::Signal;
use playchart_core::outline::{RuleId, StateId};

use super::warning::Warning;
use super::witness::{Run, Suspicion, confirm, first_step};
use crate::structure::{ByState, Facts, Formula};

/// How many `when`s of each sort are weighed against one transition.
const MOST_WHENS: usize = 8;

pub fn find(facts: &Facts<'_>) -> Vec<Warning> {
    let (model, tree) = (facts.model, &facts.tree);
    let whens = facts.live_rules().filter(|(_, rule)| matches!(rule.trigger, Trigger::When) && !rule.once);
    let whens = whens.filter(|(_, rule)| rule.is_satisfiable());
    // Those that leave their own state go by that. The others stay in force, and hold the machine in their targets.
    let (leaving, holding): (Vec<_>, Vec<_>) = whens.partition(|(_, rule)| tree.leaves_source(rule));
    let leaving = leaving.iter().map(|&(id, rule)| (rule.source, id)).collect();
    let holding = holding.iter().flat_map(|&(id, rule)| rule.targets().iter().map(move |it| (it.state, id))).collect();
    let mut suspicions = Vec::new();
    for (id, rule) in facts.live_rules().filter(|(_, rule)| !rule.targets().is_empty()) {
        for (when, place) in pulling_back(facts, &holding, id).into_iter().chain(throwing_out(facts, &leaving, id)) {
            let judge = move |run: &Run<'_>| {
                undone_target(model, run, id, when, place).map(|it| describe(facts, rule, when, it, run))
            };
            suspicions.push(Suspicion::new(
                model,
                place.into_iter().chain([rule.source]).collect(),
                &[id, when],
                judge,
            ));
        }
    }
    confirm(facts, model, suspicions)
}

fn describe(facts: &Facts<'_>, rule: &Rule, when: RuleId, target: StateId, run: &Run<'_>) -> Warning {
    let (when, target, case) = (facts.model.rule(when), facts.tree.name(target), run.case());
    let message =
        format!("a `when` undoes this transition at once{case}, so `{target}` is entered and exited in no time");
    let narrow = "give the transition a guard, or write the `when` only in the states that it should leave";
    let help = match facts.tree.leaves_source(when) {
        true => format!("{narrow}; `{target}` can also hold it off with `lock while`"),
        false => format!("use `push {target}` and `pop`, {narrow}"),
    };
    Warning::at_rule(rule, message, help).related(when.span, "this is ready straight after it")
}

/// The `when`s whose target a transition leaves while their condition may be true, each with that target.
fn pulling_back(facts: &Facts<'_>, holding: &ByState<RuleId>, id: RuleId) -> Vec<(RuleId, Option<StateId>)> {
    let (tree, rule) = (&facts.tree, facts.model.rule(id));
    let goes_elsewhere = |state| rule.targets().iter().any(|target| tree.exclusive(target.state, state));
    // A push leaves the `when` satisfied. A `when` that is pulled back is ready again, which is a loop.
    let is_loop = matches!(rule.trigger, Trigger::When) && !rule.once && !tree.leaves_source(rule);
    if matches!(rule.movement, Some(Move::Push(_))) || is_loop {
        return Vec::new();
    }
    let left = tree.exit_set(rule);
    let suspects = holding.among(&left).take(MOST_WHENS).filter(|&&(held, when)| {
        (goes_elsewhere(held) || rule.destinations().any(|to| tree.inside(to).contains(&held.0)))
            && !goes_elsewhere(facts.model.rule(when).source)
            && facts.may_hold(rule.source, facts.applies(id).chain(facts.applies(when)))
    });
    suspects.map(|&(held, when)| (when, Some(held))).collect()
}

/// The `when`s of the states that a transition enters, which are likely to throw the machine out again.
fn throwing_out(facts: &Facts<'_>, leaving: &ByState<RuleId>, id: RuleId) -> Vec<(RuleId, Option<StateId>)> {
    let (model, tree, rule) = (facts.model, &facts.tree, facts.model.rule(id));
    let singly = |state: StateId| state.0..state.0 + 1;
    let mut suspects = Vec::new();
    for target in rule.targets().iter().map(|target| target.state) {
        let way: Vec<_> = tree.apart_from(target, rule.source).map(singly).collect();
        for &(state, when) in leaving.among(&way).take(MOST_WHENS) {
            // A state with `when true` is meant to be passed through.
            let condition = facts.readiness.guards[when.index()];
            let applies = || facts.applies(id).chain(facts.applies(when));
            if condition == Formula::TRUE || !facts.may_hold(rule.source, applies()) {
                continue;
            }
            let (is_outer, back) = (state != target, model.rule(when).targets()[0].state);
            let goes_back = !tree.exclusive(back, rule.source);
            let is_certain = || {
                let around: Vec<_> = tree.outward(rule.source).map(singly).collect();
                let others = leaving.among(&around).take(MOST_WHENS).filter(|other| other.1 != id);
                let at_rest = others.map(|other| !facts.readiness.guards[other.1.index()]);
                !facts.may_hold(rule.source, at_rest.chain(facts.applies(id)).chain([!condition]))
            };
            if (is_outer && goes_back) || ((is_outer || goes_back) && is_certain()) {
                suspects.push((when, None));
            }
        }
    }
    suspects
}

/// A target that the transition entered and the `when` then exited, in a settle that ended. It must have `left` a state, if any.
fn undone_target(model: &Model, run: &Run<'_>, id: RuleId, when: RuleId, left: Option<StateId>) -> Option<StateId> {
    run.after(id).filter(|_| !run.is_unsettled).find_map(|signals| {
        let (before, after) = signals.split_at(signals.iter().position(|signal| *signal == Signal::Taken(when))?);
        let is_undone = |&state: &StateId| {
            let (enter, exit) = (Signal::Enter(state), Signal::Exit(state));
            before.contains(&enter) && first_step(after).contains(&exit) && !after.contains(&enter)
        };
        let targets = model.rule(id).targets().iter().map(|target| target.state);
        targets.filter(|_| left.is_none_or(|left| before.contains(&Signal::Exit(left)))).find(is_undone)
    })
}

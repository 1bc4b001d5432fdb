//! `endless-loop`: rules that keep each other ready, so that the machine never settles.
//!
//! Each cycle of triggers is a suspicion, and only one that the interpreter then goes round is reported.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use playchart_compiler::model::{Expr, Rule, Stmt, Trigger};
use playchart_core::observe::Signal;
use playchart_core::outline::RuleId;

use super::warning::{Warning, listed};
use super::witness::{Run, Suspicion, confirm, is_decided_by_play};
use crate::structure::{
    Facts, Site, Triggers, cycle_through, each_write, estimate, is_leaf, mentions, step_of, type_of,
};
use crate::values::{Values, kind_of};

pub fn find(facts: &Facts<'_>) -> Vec<Warning> {
    // Many suspicions look at the same run.
    let (triggers, last_run) = (&Triggers::new(facts, is_delayed(facts), Rule::is_polled), &RefCell::default());
    let (mut suspicions, mut suspected) = (Vec::new(), HashSet::default());
    let may_recur = |rule: &Rule| rule.is_polled() || rule.events().iter().any(|it| facts.reach.is_raised[it.index()]);
    for (id, rule) in facts.live_rules().filter(|(id, rule)| !triggers.is_delayed[id.index()] && may_recur(rule)) {
        let Some(cycle) = (!suspected.contains(&id)).then(|| cycle_through(triggers, id)).flatten() else { continue };
        suspected.extend(cycle.iter().copied());
        suspicions.push(Suspicion::new(facts.model, vec![rule.source], &cycle.clone(), move |run| {
            let (work, looping): &mut (_, BTreeSet<_>) = &mut last_run.borrow_mut();
            if std::mem::replace(work, run.space.work()) != *work {
                *looping = looping_rules(triggers, run);
            }
            // Another region may have been going round by itself. That has a suspicion of its own.
            let (mut rules, mut pending) = (BTreeSet::new(), cycle.clone());
            while let Some(rule) = pending.pop() {
                if looping.contains(&rule) && rules.insert(rule) {
                    pending.extend(successors(triggers, rule));
                }
            }
            (!rules.is_empty()).then(|| (describe(facts, &rules, &run.case()), rules))
        }));
    }
    let (mut found, mut reported) = (confirm(facts, facts.model, suspicions), BTreeSet::new());
    found.retain(|(_, rules)| reported.is_disjoint(rules) && rules.iter().all(|&rule| reported.insert(rule)));
    found.into_iter().map(|found| found.0).collect()
}

/// A game is free to make any length zero. So a timer counts as no delay only if it is zero with the first values, or
/// if the chart itself can count a variable to where it is.
fn is_delayed(facts: &Facts<'_>) -> impl Fn(RuleId) -> bool {
    let (model, mut arguments, mut counters) = (facts.model, HashSet::default(), HashSet::default());
    each_write(model, |var, value, site| match site {
        Site::Argument(..) => _ = arguments.insert(var),
        _ => counters.extend(step_of(var, value).and_then(|step| step.2.constant()).map(|_| Expr::Var(var))),
    });
    move |id| {
        let first_value = |leaf: &Expr| {
            let word = match leaf {
                Expr::Var(id) if !arguments.contains(id) => model.vars[id.index()].initial.constant()?,
                Expr::Input(id) => model.inputs[id.index()].initial,
                _ => return None,
            };
            Some(Values::only(kind_of(type_of(model, leaf)), word))
        };
        let counted = |it: &Expr| if counters.contains(it) { facts.reach.known(model, it) } else { first_value(it) };
        let Some(length) = model.rule(id).timer() else { return false };
        let is_up_to_the_chart = !mentions(length, |part| is_leaf(part) && counted(part).is_none());
        let is_zero = estimate(model, length, &first_value).ordered_hull().is_some_and(|lengths| lengths.high == 0);
        !(is_zero || is_up_to_the_chart && estimate(model, length, &counted).contains(0))
    }
}

/// The rules that a step can make ready, and those for the events that it raises.
fn successors<'a>(triggers: &'a Triggers<'_, '_>, rule: RuleId) -> impl Iterator<Item = RuleId> + 'a {
    let effects = triggers.effects(rule);
    let raised = effects.raises.iter().flatten().map(|raise| raise.1.index());
    let handlers = raised.flat_map(|event| triggers.handlers[event].iter().chain(&triggers.watchers[event]));
    effects.ready.iter().chain(handlers).copied()
}

/// The rules that kept a run from settling.
fn looping_rules(triggers: &Triggers<'_, '_>, run: &Run<'_>) -> BTreeSet<RuleId> {
    let (facts, mut counts) = (triggers.facts, BTreeMap::<RuleId, usize>::new());
    for signal in run.signals[run.signals.len() / 2..].iter().filter(|_| run.is_unsettled) {
        if let Signal::Taken(rule) = signal {
            *counts.entry(*rule).or_default() += 1;
        }
    }
    // A rule that was taken once only led into the cycle, unless that is too long to come round twice.
    let least = 1 + usize::from(counts.values().any(|&count| count > 1));
    counts.retain(|_, count| *count >= least);
    // A run that was cut short shows a loop only if no variable can be counting towards its end.
    let is_cut_short = run.space.harness.monitor.meter.polls_left == 0;
    let may_end = |rule: &Rule| {
        let mut values = rule.condition.iter().chain(rule.scores());
        counts_down(rule) || is_cut_short && values.any(|it| mentions(it, |leaf| is_decided_by_play(facts, leaf)))
    };
    let is_loop = counts.keys().all(|&id| !triggers.is_delayed[id.index()] && !may_end(facts.model.rule(id)));
    counts.into_keys().filter(|_| is_loop).collect()
}

/// Whether a rule tests a value of its event and raises one that it has computed from it, as in `raise Hit(n - 1)`.
fn counts_down(rule: &Rule) -> bool {
    let reads_event = |value: &Expr| mentions(value, |part| matches!(part, Expr::EventValue(..)));
    let (is_computed, mut raises) = (|value: &Expr| matches!(value, Expr::Chain(..)) && reads_event(value), false);
    let mut look = |stmt: &Stmt| raises |= matches!(stmt, Stmt::Raise(_, values) if values.iter().any(is_computed));
    rule.block.iter().for_each(|stmt| stmt.each(&mut look));
    raises && rule.condition.as_ref().is_some_and(reads_event)
}

fn describe(facts: &Facts<'_>, rules: &BTreeSet<RuleId>, case: &str) -> Warning {
    let rules: Vec<_> = rules.iter().map(|&rule| facts.model.rule(rule)).collect();
    let states: BTreeSet<_> = rules.iter().flat_map(|rule| rule.targets()).map(|target| target.state).collect();
    let names = listed(states.iter().map(|&state| format!("`{}`", facts.tree.name(state))), 5);
    let round = match (states.len(), rules.len()) {
        (0 | 1, 1) => "this rule is taken again and again".into(),
        (0, _) => "these rules are taken again and again".into(),
        (1, _) => format!("it enters {names} again and again"),
        _ => format!("it goes round {names}"),
    };
    let message = format!("the machine never settles{case}: {round}, until the call fails after 1,000 steps");
    let is_when = |rule: &&Rule| matches!(rule.trigger, Trigger::When);
    let help = if rules.iter().any(|rule| rule.timer().is_some()) {
        "give the timer a length above zero"
    } else if !rules.iter().all(is_when) {
        "raise the event only under a condition that ends the round, or wait with `after` before it"
    } else if rules.len() == 1 {
        "its condition is still true after its transition; make that false, or use `on` or `every`"
    } else if rules.iter().all(|rule| rule.source == rules[0].source) {
        "rank them with `else when`, or make their conditions exclude each other"
    } else {
        "make their conditions exclude each other, or let one of them wait with `for` or `after`"
    };
    let warning = Warning::at_rule(rules[0], message, help);
    Warning { related: rules.get(1).map(|other| (other.span, "this is part of the round")), ..warning }
}

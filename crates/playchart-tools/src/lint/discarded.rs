//! `discarded-stack`: a plain move from a pushed state to the one that it suspended.

use std::collections::{BTreeMap, HashSet};

use playchart_compiler::model::{Expr, Move, Rule, StateKind};
use playchart_core::outline::StateId;

use super::{Facts, Finding};

/// How many of the pushes and pops of one state are compared with a move.
const MOST_RULES: usize = 64;

/// The rules that play can take and that concern one pushed state.
#[derive(Default)]
struct Pushed<'m> {
    pushes: Vec<&'m Rule>,
    pops: Vec<&'m Rule>,
    /// The plain moves from it to a sibling, each with that sibling.
    exits: Vec<(&'m Rule, StateId)>,
}

pub(super) fn find(facts: &Facts<'_>) -> Vec<Finding> {
    let (all, mut findings) = (pushed_states(facts), Vec::new());
    for (&state, pushed) in all.iter().filter(|(_, pushed)| !pushed.exits.is_empty() && !pushed.pushes.is_empty()) {
        let beneath = |push: &&Rule| sibling_around(facts, state, push.source);
        let direct: HashSet<_> = pushed.pushes.iter().filter_map(beneath).collect();
        let deeper =
            direct.iter().filter_map(|lower| all.get(lower)).flat_map(|lower| lower.pushes.iter().take(MOST_RULES));
        let deeper: HashSet<_> = deeper.filter_map(beneath).collect();
        let is_pushed_over_any =
            pushed.pushes.iter().any(|push| beneath(push).is_none() && !facts.model.contains(state, push.source));

        let mut suspects: Vec<_> = pushed
            .exits
            .iter()
            .filter(|(rule, to)| {
                let is_toggle = shares_event(rule, &pushed.pushes);
                match pushed.pops.is_empty() {
                    true => direct.contains(to) || deeper.contains(to) || (is_pushed_over_any && is_toggle),
                    // Beside a `pop`, a move may be a restart, a way to quit, or what to do when the stack is empty.
                    false if is_fallback(facts, rule, &pushed.pops) => false,
                    false if direct.contains(to) => {
                        is_toggle || rule.events().is_empty() || shares_event(rule, &pushed.pops)
                    }
                    false => is_pushed_over_any && is_toggle,
                }
            })
            .collect();
        if suspects.is_empty() && pushed.pops.is_empty() && is_pushed_over_any {
            // Nothing ever resumes what is suspended, so the likeliest of the ways out was meant to.
            let has_life =
                |to: StateId| !facts.model.state(to).rules.is_empty() || !facts.model.state(to).children.is_empty();
            let likely = pushed.exits.iter().filter(|exit| facts.reach.is_initial[exit.1.index()] || has_life(exit.1));
            suspects.extend(likely.min_by_key(|exit| !facts.reach.is_initial[exit.1.index()]));
        }
        for &(rule, to) in suspects {
            let push = pushed
                .pushes
                .iter()
                .take(MOST_RULES)
                .find(|push| beneath(push) == Some(to))
                .unwrap_or(&pushed.pushes[0]);
            let (state, to) = (facts.tree.name(state), facts.tree.name(to));
            let message =
                format!("this plain move exits what `{state}` suspended, so `{to}` starts afresh and does not resume");
            let help = format!("write `-> pop`; if a fresh start is meant, add `reenter {to}`");
            findings.push(Finding::at_rule(rule, message, help).related(push.span, "the push"));
        }
    }
    findings
}

fn pushed_states<'m>(facts: &Facts<'m>) -> BTreeMap<StateId, Pushed<'m>> {
    let mut all = BTreeMap::<StateId, Pushed<'m>>::new();
    for (_, rule) in facts.live_rules() {
        match &rule.movement {
            Some(Move::Push(target)) => all.entry(target.state).or_default().pushes.push(rule),
            Some(Move::Pop(state)) => all.entry(*state).or_default().pops.push(rule),
            _ => {}
        }
    }
    for (_, rule) in facts.live_rules() {
        let Some(Move::Go(targets, None)) = &rule.movement else { continue };
        let within = rule.condition.as_ref().and_then(required_state).unwrap_or(rule.source);
        // Arguments, like `reenter`, ask for a fresh start.
        for target in targets.iter().filter(|target| target.args.is_empty()) {
            let Some(left) = facts.tree.apart_from(within, target.state).last() else { continue };
            if let Some((pushed, to)) = all.get_mut(&left).zip(sibling_around(facts, left, target.state))
                && facts.model.state(to).kind != StateKind::Final
            {
                pushed.exits.push((rule, to));
            }
        }
    }
    all
}

/// A state that must be active for a condition to be true.
pub(super) fn required_state(condition: &Expr) -> Option<StateId> {
    match condition {
        Expr::Active(state) => Some(*state),
        Expr::All(parts) => parts.iter().find_map(required_state),
        _ => None,
    }
}

/// The sibling of `state` that is `inner` or holds it.
fn sibling_around(facts: &Facts<'_>, state: StateId, inner: StateId) -> Option<StateId> {
    facts
        .tree
        .apart_from(inner, state)
        .last()
        .filter(|&around| facts.tree.parent(around) == facts.tree.parent(state) && around != state)
}

fn shares_event(rule: &Rule, others: &[&Rule]) -> bool {
    others.iter().take(MOST_RULES).any(|other| has_common_event(rule, other))
}

fn has_common_event(a: &Rule, b: &Rule) -> bool {
    a.events().iter().any(|event| b.events().binary_search(event).is_ok())
}

/// Whether a rule is tried for the same reason as a `pop`, and so can stand in for it.
pub(super) fn is_fallback(facts: &Facts<'_>, rule: &Rule, pops: &[&Rule]) -> bool {
    pops.iter().take(MOST_RULES).any(|pop| {
        let is_alike = has_common_event(rule, pop) || (rule.events().is_empty() && pop.events().is_empty());
        is_alike && facts.model.contains(rule.source, pop.source)
    })
}

//! `stale-timer`: a write to a variable that a running timer has already read.

use foldhash::HashMap;
use playchart_compiler::model::{Expr, HookKind, Rule, Trigger};
use playchart_core::outline::VarId;

use super::transitions::leaves;
use super::warning::{Warning, keyword};
use crate::structure::{Facts, Site, each_write, mentions};

/// How many of the writes to one variable are compared with a timer.
const MOST_WRITES: usize = 64;

pub fn find(facts: &Facts<'_>) -> Vec<Warning> {
    let (model, tree, mut writes) = (facts.model, &facts.tree, HashMap::<VarId, Vec<Site<'_>>>::default());
    each_write(model, |var, value, site| {
        // `left -= dt` follows the timer, and does not try to change it.
        let stays = model.contains(model.vars[var.index()].state, site.state());
        if facts.is_live(site) && stays && !mentions(value, |part| *part == Expr::Dt) {
            writes.entry(var).or_default().push(site);
        }
    });
    let mut is_reentered = vec![false; model.states.len()];
    for (_, rule) in facts.live_rules() {
        let ways = rule.targets().iter().flat_map(|target| tree.way_to(rule, target.state));
        ways.for_each(|state| is_reentered[state.index()] = true);
    }
    let mut warnings = Vec::new();
    for (_, timer) in facts.live_rules() {
        // An `every` that goes on reads its length again, and a `when ... for` reads it only when it is set.
        let length = match &timer.trigger {
            Trigger::After(length) => length,
            Trigger::Every(length) if tree.leaves_source(timer) => length,
            Trigger::Every(_) | Trigger::WhenFor(_) | Trigger::When | Trigger::On(_) | Trigger::Finish(_) => continue,
        };
        length.each(&mut |part| {
            let Expr::Var(var) = *part else { return };
            // A write from outside the state is for the next time that the timer is set, if there can be one.
            let owner = model.vars[var.index()].state;
            let is_set_once = !tree.apart_from(timer.source, owner).any(|state| is_reentered[state.index()]);
            let mut all = writes.get(&var).into_iter().flatten().take(MOST_WRITES);
            if let Some(&write) = all.find(|&&write| comes_too_late(facts, timer, write, is_set_once)) {
                warnings.push(describe(facts, timer, var, write));
            }
        });
    }
    warnings
}

/// Whether a write can happen after a timer was set, and leave it running.
fn comes_too_late(facts: &Facts<'_>, timer: &Rule, write: Site<'_>, is_set_once: bool) -> bool {
    let (model, tree, state, place) = (facts.model, &facts.tree, timer.source, write.state());
    let is_in_time = match write {
        Site::Block(_, rule) | Site::Argument(_, rule) => {
            std::ptr::eq(rule, timer) || rule.scores().is_empty() && leaves(facts, rule, state)
        }
        // A state's timers are set after its own `enter`, and before that of its children.
        Site::Hook(other, HookKind::Enter) => other <= state,
        Site::Hook(_, kind) => matches!(kind, HookKind::Exit | HookKind::Suspend),
    };
    let is_after_the_timer = |target| target != state && model.contains(target, place);
    let is_near = model.contains(state, place) || is_set_once && !tree.exclusive(state, place);
    !is_in_time && is_near && !timer.targets().iter().any(|target| is_after_the_timer(target.state))
}

fn describe(facts: &Facts<'_>, timer: &Rule, var: VarId, write: Site<'_>) -> Warning {
    let (name, state) = (&facts.model.vars[var.index()].name.text, facts.tree.name(timer.source));
    let message =
        format!("this timer reads `{name}` once, when `{state}` is entered, so a later change does not move it");
    let help =
        format!("write `when time >= {name}` to follow the change, or set `{name}` before the timer, as in `enter`");
    let place = match write {
        Site::Block(_, rule) | Site::Argument(_, rule) => rule.span,
        Site::Hook(state, kind) => keyword(facts.model, state, kind.keyword()),
    };
    Warning::at_rule(timer, message, help).related(place, "this changes it while the timer runs")
}

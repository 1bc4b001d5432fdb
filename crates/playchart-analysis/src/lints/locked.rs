//! `locked-damage`: harm that is done in the block of a rule, and so is lost when a `lock` stops the rule's transition.

use foldhash::HashSet;
use playchart_compiler::model::{Expr, Model, Rule, State, StateKind, Stmt};
use playchart_core::observe::Signal;
use playchart_core::ops::Op;
use playchart_core::outline::{RuleId, StateId, VarId};

use super::warning::{Warning, keyword};
use super::witness::{Run, Suspicion, confirm};
use crate::structure::{Facts, leaves, mentions};

const MOST_LOCKS: usize = 8;

pub fn find(facts: &Facts<'_>) -> Vec<Warning> {
    let (model, tree, vital) = (facts.model, &facts.tree, vital_values(facts));
    let mut suspicions = Vec::new();
    for (id, rule) in facts.live_rules().filter(|(_, rule)| !rule.force && !rule.events().is_empty()) {
        let Some(var) = damaged_by(rule, &vital) else { continue };
        let left = tree.left_beside(rule);
        let holders = left.iter().flat_map(|states| tree.locks_in(states)).copied().take(MOST_LOCKS);
        // A deferred event comes back when the lock has ended.
        let defers = |state, event| model.state(state).defers.binary_search(event).is_ok();
        let waits_in = |holder| rule.events().iter().all(|event| tree.outward(holder).any(|it| defers(it, event)));
        for holder in holders.filter(|&holder| facts.reach.entered[holder.index()] && !waits_in(holder)) {
            let judge = move |it: &Run<'_>| is_lost(model, it, id, holder).then(|| describe(model, rule, holder, var));
            let suspicion = Suspicion::new(model, vec![holder, rule.source], &[id], judge);
            suspicions.push(suspicion.reading(&model.state(holder).lock));
        }
    }
    confirm(facts, model, suspicions)
}

fn describe(model: &Model, rule: &Rule, holder: StateId, var: VarId) -> Warning {
    let (state, var) = (&model.state(holder).name.text, &model.vars[var.index()].name.text);
    let event = &model.events[rule.events()[0].index()].name.text;
    let message =
        format!("while `{state}` is locked this rule is not taken at all, so `{event}` does not change `{var}`");
    let help = format!(
        "move the block to `also on {event} {{ ... }}`, which no lock stops, or write `force`; if it is a cost, ask for enough `{var}` in the guard"
    );
    let label = "this stops the block along with the transition";
    Warning::at_rule(rule, message, help).related(keyword(model, holder, "lock"), label)
}

/// What a `force when` reads, or a `when` that leads to a state with no way out.
fn vital_values(facts: &Facts<'_>) -> HashSet<Expr> {
    let is_end = |it: &State| it.kind == StateKind::Final || it.rules.is_empty() && it.children.is_empty();
    let is_fatal = |rule: &Rule| rule.force || rule.targets().iter().any(|it| is_end(facts.model.state(it.state)));
    let fatal = facts.live_rules().filter(|(_, rule)| rule.is_polled() && is_fatal(rule));
    leaves(fatal.flat_map(|(_, rule)| &rule.condition)).into_iter().collect()
}

/// A variable from which a block subtracts a value of the event, or a vital one from which it subtracts anything. If the
/// guard asks for enough of it, that is the cost of the transition, and is rightly lost with it.
fn damaged_by(rule: &Rule, vital: &HashSet<Expr>) -> Option<VarId> {
    let mut damaged = None;
    let mut look = |stmt: &Stmt| {
        let Stmt::Assign(var, value) = stmt else { return };
        let itself = Expr::Var(*var);
        let is_harm = vital.contains(&itself) || mentions(value, |part| matches!(part, Expr::EventValue(..)));
        let is_cost = rule.condition.as_ref().is_some_and(|guard| asks_for_enough(guard, &itself));
        if is_harm && !is_cost && mentions(value, |part| subtracts_from(part, &itself)) {
            damaged.get_or_insert(*var);
        }
    };
    rule.block.iter().for_each(|stmt| stmt.each(&mut look));
    damaged
}

fn subtracts_from(value: &Expr, var: &Expr) -> bool {
    let Expr::Chain(first, links) = value else { return false };
    let mut before_limits = links.iter().take_while(|link| !matches!(link.0, Op::IntMin | Op::FloatMin));
    **first == *var && before_limits.any(|link| matches!(link.0, Op::IntSub | Op::FloatSub))
}

/// Whether a guard sees to it that a price can be paid. `hp > 0` only asks whether there is anyone left to hurt.
fn asks_for_enough(guard: &Expr, var: &Expr) -> bool {
    mentions(guard, |part| {
        let Expr::Chain(first, links) = part else { return false };
        let Some((op, Some(right))) = links.last() else { return false };
        let is_amount = |side: &Expr| side.constant() != Some(0);
        match op {
            Op::IntGt | Op::IntGe | Op::FloatGt | Op::FloatGe if **first == *var => links.len() > 1 || is_amount(right),
            Op::IntLt | Op::IntLe | Op::FloatLt | Op::FloatLe if right == var => is_amount(first),
            _ => false,
        }
    })
}

/// Whether the lock stopped the rule, and no later rule of its state or one around that stood in for it.
fn is_lost(model: &Model, run: &Run<'_>, rule: RuleId, holder: StateId) -> bool {
    let Some(at) = run.signals.iter().position(|signal| *signal == Signal::Locked(rule, holder)) else { return false };
    let (rule, rest) = (model.rule(rule), run.signals[at..].iter());
    let stands_in = |other: &Rule| !other.events().is_empty() && model.contains(other.source, rule.source);
    let mut same_choice = rest.take_while(|signal| matches!(signal, Signal::Locked(..) | Signal::Taken(_)));
    !same_choice.any(|signal| matches!(*signal, Signal::Taken(other) if stands_in(model.rule(other))))
}

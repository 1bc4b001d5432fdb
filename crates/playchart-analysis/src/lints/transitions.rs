//! What several lints ask about the shape of a transition.

use playchart_compiler::model::{Expr, Rule};
use playchart_core::outline::StateId;

use crate::structure::Facts;

/// How many rules of one state are compared with another rule.
pub const MOST_RULES: usize = 64;

/// The state that a rule's guard asks to be active, or else its own.
pub fn taken_in(rule: &Rule) -> StateId {
    fn required(condition: &Expr) -> Option<StateId> {
        match condition {
            Expr::Active(state) => Some(*state),
            Expr::All(parts) => parts.iter().find_map(required),
            _ => None,
        }
    }
    rule.condition.as_ref().and_then(required).unwrap_or(rule.source)
}

/// Whether a rule that leads into a state enters it from elsewhere, or restarts `outer`.
pub fn enters(facts: &Facts<'_>, rule: &Rule, state: StateId, outer: StateId) -> bool {
    let restarts = rule.scores().is_empty() && rule.destinations().any(|to| facts.model.contains(to, outer));
    restarts || !facts.tree.implies(rule.source, state) && !facts.tree.implies(taken_in(rule), state)
}

/// Whether a rule may exit or suspend a state that is active.
pub fn leaves(facts: &Facts<'_>, rule: &Rule, state: StateId) -> bool {
    rule.destinations().any(|to| facts.tree.leaves(state, to))
}

/// Whether a state keeps all the events of a rule around it from that rule.
pub fn takes_first(facts: &Facts<'_>, state: StateId, outer: &Rule) -> bool {
    let own = facts.tree.rules_of(state).take(MOST_RULES).map(|rule| rule.1);
    let sure = own.filter(|rule| rule.condition.is_none() && !rule.listens && !rule.once);
    let defers = &facts.model.state(state).defers;
    let takes = |event| defers.binary_search(event).is_ok() || sure.clone().any(|it| it.events().contains(event));
    !outer.is_polled() && outer.events().iter().all(takes)
}

/// The sibling of `state` that is `inner` or holds it.
pub fn sibling_around(facts: &Facts<'_>, state: StateId, inner: StateId) -> Option<StateId> {
    facts.tree.apart_from(inner, state).last().filter(|&it| facts.tree.parent(it) == facts.tree.parent(state))
}

pub fn shares_event(rule: &Rule, others: &[&Rule]) -> bool {
    let has = |event| others.iter().take(MOST_RULES).any(|other| other.events().binary_search(event).is_ok());
    rule.events().iter().any(has)
}

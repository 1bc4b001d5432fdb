//! Finds when the passing of time alone can matter to a machine that has settled.

use playchart_core::outline::StateId;
use playchart_core::plan::{self, ARGUMENT};

use super::Lowering;
use super::code::{give, is_set, only_if};
use super::visit::Node;
use crate::model::{Expr, HookKind, Model, State, Stmt};

/// Whether a condition can change with no step, no input and no deadline.
fn is_volatile(condition: &Expr) -> bool {
    let mut found = false;
    condition.each(&mut |part| found |= matches!(part, Expr::Time(_) | Expr::Since(_) | Expr::Query(..)));
    found
}

/// Whether a state has a volatile condition that is looked at in every settle, and one that is looked at only for
/// held events.
fn volatile_conditions(model: &Model, state: &State, chart_polls: bool) -> (bool, bool) {
    let rules = &model.rules[state.rules.start as usize..state.rules.end as usize];
    let volatile = rules.iter().filter(|rule| !rule.listens && rule.condition.as_ref().is_some_and(is_volatile));
    let lock = state.lock.as_ref().is_some_and(is_volatile);
    (volatile.clone().any(|rule| rule.events().is_empty()) || (lock && chart_polls), lock || volatile.count() > 0)
}

fn conditions(model: &Model) -> impl Iterator<Item = &Expr> {
    model
        .rules
        .iter()
        .filter_map(|rule| rule.condition.as_ref())
        .chain(model.states.iter().filter_map(|state| state.lock.as_ref()))
}

/// Whether some condition has a query in it.
pub(super) fn asks(model: &Model) -> bool {
    let mut found = false;
    conditions(model).for_each(|condition| condition.each(&mut |part| found |= matches!(part, Expr::Query(..))));
    found
}

/// Whether a machine can ever be restless.
pub(super) fn stirs(model: &Model) -> bool {
    conditions(model).any(is_volatile) || model.states.iter().any(|state| state.has_hook(HookKind::Update))
}

/// Whether a tick can make some rule ready other than by a deadline.
pub(super) fn ticks_unsettle(model: &Model) -> bool {
    let polls = model.rules.iter().any(|rule| rule.events().is_empty());
    let holds = model.states.iter().any(|state| !state.defers.is_empty())
        || model.events.iter().any(|event| event.buffer.is_some());
    model.states.iter().any(|state| {
        let (polled, for_events) = volatile_conditions(model, state, polls);
        let mut changes = false;
        for stmt in &state.hooks[HookKind::Update as usize] {
            stmt.each(&mut |stmt| changes |= matches!(stmt, Stmt::Assign(..) | Stmt::Raise(..) | Stmt::Discard(_)));
        }
        polled || (for_events && holds) || changes
    })
}

impl Lowering<'_> {
    pub(super) fn restless(&mut self) -> Vec<plan::Stmt> {
        let (model, needs, found) = (self.model, self.layout.needs, self.label());
        let yes = vec![give(plan::Expr::word(1)), plan::Stmt::Break(found)];
        // Whether a state is restless whichever of its children are active. The code then need not look at them.
        let mut always = vec![false; model.states.len()];
        for (id, state) in model.each_state().rev() {
            let mut children = state.children.iter().map(|child| always[child.index()]);
            let by_children =
                if model.is_parallel(id) { children.any(|it| it) } else { children.len() > 0 && children.all(|it| it) };
            always[id.index()] =
                by_children || state.has_hook(HookKind::Update) || volatile_conditions(model, state, needs.polls).0;
        }
        let check = |id: StateId| match volatile_conditions(model, model.state(id), needs.polls).1 {
            _ if always[id.index()] => yes.clone(),
            true if needs.held => vec![only_if(is_set(ARGUMENT), yes.clone())],
            _ => Vec::new(),
        };
        let tree = Node::tree(model, model.each_state().map(|(id, _)| id).filter(|&id| !check(id).is_empty()));
        let mut body = self.visit(&tree, &mut |_, id| check(id));
        if body.is_empty() {
            return body;
        }
        body.push(give(plan::Expr::word(0)));
        vec![plan::Stmt::Block(found, body)]
    }
}

//! What the statements of a chart can do to its variables and events.

use playchart_compiler::model::{Expr, HookKind, Model, Rule, Stmt};
use playchart_compiler::transitions::StateTree;
use playchart_core::ops::Op;
use playchart_core::outline::{RuleId, StateId, VarId};
use playchart_core::plan::Kind;

use crate::values::{Values, answers};

/// Where something is written.
#[derive(Clone, Copy)]
pub enum Site<'m> {
    Hook(StateId, HookKind),
    Block(RuleId, &'m Rule),
    /// Among the arguments of a rule's targets.
    Argument(RuleId, &'m Rule),
}

impl Site<'_> {
    pub fn state(self) -> StateId {
        match self {
            Self::Hook(state, _) => state,
            Self::Block(_, rule) | Self::Argument(_, rule) => rule.source,
        }
    }
}

/// Visits every statement, those of the rules first.
pub fn each_statement<'m>(model: &'m Model, mut visit: impl FnMut(&Stmt, Site<'m>)) {
    let blocks = (0..).map(RuleId).zip(&model.rules).map(|(id, rule)| (&rule.block, Site::Block(id, rule)));
    let states = model.each_state().flat_map(|state| HookKind::ALL.map(|kind| (state, kind)));
    let hooks = states.map(|((id, state), kind)| (&state.hooks[kind as usize], Site::Hook(id, kind)));
    for (block, site) in blocks.chain(hooks) {
        block.iter().for_each(|stmt| stmt.each(&mut |stmt| visit(stmt, site)));
    }
}

/// Visits every assignment and every argument of a target, with the variable and its new value.
pub fn each_write<'m>(model: &'m Model, mut visit: impl FnMut(VarId, &Expr, Site<'m>)) {
    each_statement(model, |stmt, site| {
        if let Stmt::Assign(var, value) = stmt {
            visit(*var, value, site);
        }
    });
    for (id, rule) in (0..).map(RuleId).zip(&model.rules) {
        let arguments = rule.targets().iter().flat_map(|target| &target.args);
        arguments.for_each(|(var, value)| visit(*var, value, Site::Argument(id, rule)));
    }
}

/// For each event, whether some state defers it.
pub fn deferred_events(model: &Model) -> Vec<bool> {
    let mut is_deferred = vec![false; model.events.len()];
    model.states.iter().flat_map(|state| &state.defers).for_each(|event| is_deferred[event.index()] = true);
    is_deferred
}

/// For each event, whether it can be held, by a `defer` or in its buffer.
pub fn held_events(model: &Model) -> Vec<bool> {
    let events = model.events.iter().zip(deferred_events(model));
    events.map(|(event, is_deferred)| is_deferred || event.buffer.is_some()).collect()
}

/// For each event, whether any block raises it.
pub fn raised_events(model: &Model) -> Vec<bool> {
    let mut is_raised = vec![false; model.events.len()];
    model.each_stmt(&mut |stmt| {
        if let Stmt::Raise(event, _) = stmt {
            is_raised[event.index()] = true;
        }
    });
    is_raised
}

/// For `var += step` and `var -= step`: the operation, whether it adds, and the step.
pub fn step_of(var: VarId, value: &Expr) -> Option<(Op, bool, &Expr)> {
    let Expr::Chain(first, links) = value else { return None };
    match &links[..] {
        _ if **first != Expr::Var(var) => None,
        [(op @ (Op::IntAdd | Op::FloatAdd | Op::WordAdd), Some(step))] => Some((*op, true, step)),
        [(op @ (Op::IntSub | Op::FloatSub | Op::WordSub), Some(step))] => Some((*op, false, step)),
        _ => None,
    }
}

/// The values that a guard leaves to a variable, NaN aside.
pub fn allowed_by(guard: Option<&Expr>, var: VarId, kind: Kind) -> Values {
    let (all, of_part) = (Values::ordered(kind), |part| allowed_by(Some(part), var, kind));
    match guard {
        Some(Expr::All(parts)) => parts.iter().fold(all, |both, part| both.intersection(&of_part(part))),
        Some(Expr::Chain(first, links)) if **first == Expr::Var(var) => {
            let [(op, Some(limit))] = &links[..] else { return all };
            let Some((answers, limit)) = answers(*op).zip(limit.constant()) else { return all };
            Values::compared(kind, limit, answers).intersection(&all)
        }
        _ => all,
    }
}

/// For each variable, whether nothing can write it between the guard of a rule that writes it and that rule's block.
pub fn undisturbed(tree: &StateTree<'_>) -> Vec<bool> {
    let count = tree.model.vars.len();
    let (mut is_undisturbed, mut regions) = (vec![true; count], vec![None; count]);
    each_write(tree.model, |var, _, site| {
        is_undisturbed[var.index()] &= match site {
            Site::Hook(_, kind) => matches!(kind, HookKind::Enter | HookKind::Resume),
            // One step has at most one rule of each region.
            Site::Block(_, rule) => {
                let region = tree.region(rule.source);
                !rule.listens && *regions[var.index()].get_or_insert(region) == region
            }
            Site::Argument(..) => true,
        };
    });
    is_undisturbed
}

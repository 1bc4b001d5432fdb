//! The parts of entering and exiting that a migration needs one at a time.

use playchart_core::outline::{RuleId, StateId};
use playchart_core::plan::{Expr, Stmt};
use playchart_core::runtime::Hook;

use super::code::{argument, by_argument, give, set, state_word};
use super::{Job, Lowering};
use crate::model::HookKind;

impl Lowering<'_> {
    pub(super) fn hook_by_argument(&mut self) -> Vec<Stmt> {
        let hooks = [
            (Hook::Enter, HookKind::Enter),
            (Hook::Exit, HookKind::Exit),
            (Hook::Suspend, HookKind::Suspend),
            (Hook::Resume, HookKind::Resume),
        ];
        let all = self.model.each_state().flat_map(|(id, _)| hooks.map(|(hook, kind)| (hook.argument(id), kind, id)));
        vec![by_argument(all.map(|(argument, kind, id)| (argument, Vec::from_iter(self.hook(kind, id)))), Vec::new())]
    }

    pub(super) fn first_values(&mut self) -> Vec<Stmt> {
        let vars = (0..).zip(&self.model.vars);
        let arms = vars.map(|(id, var)| (id, vec![set(self.layout.vars[id as usize], self.stored(&var.initial))]));
        vec![by_argument(arms, Vec::new())]
    }

    pub(super) fn timer_lengths(&mut self) -> Vec<Stmt> {
        let model = self.model;
        let lengths = (0..model.rules.len() as u32).filter_map(|id| {
            let length = model.rule(RuleId(id)).timer().filter(|length| length.constant().is_none())?;
            Some((id, vec![give(self.value(length))]))
        });
        vec![by_argument(lengths, vec![give(Expr::word(0))])]
    }

    pub(super) fn fillings(&mut self) -> Vec<Stmt> {
        let model = self.model;
        let parents = model.each_state().filter(|(id, state)| !state.children.is_empty() && !model.is_parallel(*id));
        vec![by_argument(parents.map(|(id, _)| (id.0, vec![self.call(Job::Fill(id))])), Vec::new())]
    }

    pub(super) fn joinings(&mut self) -> Vec<Stmt> {
        let model = self.model;
        let regions = model.each_state().filter(|(id, _)| model.is_region(*id));
        let arms = regions.map(|(id, state)| (id.0, vec![self.call_with(Job::Fill(state.parent), argument())]));
        vec![by_argument(arms, Vec::new())]
    }

    /// Enters a region of an active state by itself.
    pub(super) fn join(&mut self, region: StateId) -> Stmt {
        self.call_with(Job::Fill(self.model.state(region).parent), state_word(region))
    }
}

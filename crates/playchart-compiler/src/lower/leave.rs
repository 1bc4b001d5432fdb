//! Exiting, suspending and resuming, and what a move must leave.

use playchart_core::observe::Signal;
use playchart_core::ops::Op;
use playchart_core::outline::{SlotId, StateId};
use playchart_core::plan::{Expr, Place, Range, Stmt};

use super::code::{is_zero, new_body, read, set, state_word};
use super::{Job, Lowering};
use crate::model::HookKind;

impl Lowering<'_> {
    pub(super) fn exit(&mut self, state: StateId) -> Vec<Stmt> {
        let mut body = new_body();
        body.extend(self.for_children(state, Job::Exit, Job::ExitChild).into_iter().rev());
        body.extend(self.layout.of(state).stacks.then(|| self.exit_stack(state)).flatten());
        body.extend(self.cancel_running(state));
        body.extend(self.exit_itself(state));
        body.extend(self.deactivate(state));
        body
    }

    pub(super) fn exit_suspended(&mut self, state: StateId) -> Vec<Stmt> {
        let mut body = match self.model.is_parallel(state) {
            true => {
                let regions = self.model.state(state).children.iter().rev();
                regions.filter_map(|&region| self.if_suspended(region, Job::ExitSuspended, Vec::new())).collect()
            }
            false => Vec::from_iter(self.exit_stack(state)),
        };
        body.extend(self.unsuspend(state));
        body.extend(self.exit_itself(state));
        body
    }

    pub(super) fn suspend(&mut self, state: StateId) -> Vec<Stmt> {
        let slots = self.layout.of(state);
        let mut body = self.for_children(state, Job::Suspend, Job::SuspendChild);
        body.reverse();
        body.extend(self.cancel_running(state));
        body.push(Stmt::Signal(Signal::Suspend(state)));
        body.extend(self.hook(HookKind::Suspend, state));
        body.extend(self.timers(state).filter_map(|(deadline, paused)| Some(set(paused?, read(deadline)))));
        body.extend(self.deactivate(state));
        body.extend(slots.kept.suspended.map(|suspended| set(suspended, Expr::boolean(true))));
        if let Some(top) = self.layout.of(self.model.state(state).parent).kept.top {
            body.extend(slots.kept.below.map(|below| set(below, read(top))));
            body.push(set(top, state_word(state)));
        }
        body
    }

    pub(super) fn resume(&mut self, state: StateId) -> Vec<Stmt> {
        let slots = self.layout.of(state);
        let mut body = self.unsuspend(state);
        for (deadline, paused) in Vec::from_iter(self.timers(state)) {
            body.extend(paused.and_then(|paused| self.delayed(state, paused)).map(|moment| set(deadline, moment)));
        }
        body.push(set(slots.cell, state_word(state)));
        body.extend(slots.kept.woke.map(|woke| set(woke, self.now(state))));
        body.push(Stmt::Signal(Signal::Resume(state)));
        body.extend(self.hook(HookKind::Resume, state));
        body.extend(self.start_unfinished(state));
        let children = &self.model.state(state).children;
        if self.model.is_parallel(state) {
            for &region in children {
                let join = self.join(region);
                body.extend(self.if_suspended(region, Job::Resume, vec![join]));
            }
        } else if !children.is_empty() {
            body.push(self.call(Job::ResumeChild(state)));
        }
        body
    }

    /// A migration can leave a suspended state without a child or a region. That is entered when the state resumes.
    pub(super) fn resume_child(&mut self, state: StateId) -> Vec<Stmt> {
        let fill = self.layout.of(state).kept.suspended.map(|_| self.call(Job::Fill(state)));
        self.for_top_of_stack(state, Job::Resume, Vec::from_iter(fill))
    }

    fn if_suspended(&mut self, state: StateId, job: fn(StateId) -> Job, otherwise: Vec<Stmt>) -> Option<Stmt> {
        Some(Stmt::If(read(self.layout.of(state).kept.suspended?), vec![self.call(job(state))], otherwise))
    }

    fn exit_itself(&mut self, state: StateId) -> Vec<Stmt> {
        if state == StateId::CHART {
            return Vec::from_iter(self.hook(HookKind::Exit, state));
        }
        let history = self.layout.of(self.model.state(state).parent).kept.history;
        let mut body = vec![Stmt::Signal(Signal::Exit(state))];
        body.extend(self.hook(HookKind::Exit, state));
        body.extend(history.map(|history| set(history, state_word(state))));
        body
    }

    fn deactivate(&mut self, state: StateId) -> Vec<Stmt> {
        let slots = self.layout.of(state);
        let around = if slots.region == state { StateId::CHART } else { self.model.state(state).parent };
        let mut body = vec![set(slots.cell, state_word(around))];
        body.extend(self.timers(state).map(|(deadline, _)| set(deadline, Expr::word(0))));
        body.extend(slots.kept.left.map(|left| set(left, self.now(state))));
        body.extend(slots.kept.has_left.map(|has_left| set(has_left, Expr::boolean(true))));
        body
    }

    /// Takes a state off the top of its stack, and lets its `time` run again.
    fn unsuspend(&mut self, id: StateId) -> Vec<Stmt> {
        let (state, slots) = (self.model.state(id), self.layout.of(id));
        let mut body = Vec::from_iter(slots.kept.suspended.map(|suspended| set(suspended, Expr::boolean(false))));
        body.extend(
            self.layout.of(state.parent).kept.top.map(|top| set(top, slots.kept.below.map_or(Expr::word(0), read))),
        );
        body.extend(slots.kept.entered.and_then(|entered| Some(set(entered, self.delayed(id, entered)?))));
        body
    }

    /// A moment of a suspended state, moved on by as long as it has stood still.
    fn delayed(&mut self, state: StateId, moment: SlotId) -> Option<Expr> {
        let left = self.layout.of(state).kept.left?;
        Some(self.now(state).with(Op::WordSub, read(left)).with(Op::WordAdd, read(moment)))
    }

    /// Where each of a state's deadlines is while it is active, and while it is suspended.
    fn timers(&self, state: StateId) -> impl Iterator<Item = (SlotId, Option<SlotId>)> {
        let slots = self.model.state(state).rules.clone().map(|rule| self.layout.rules[rule as usize]);
        slots.filter_map(|slots| Some((slots.deadline?, slots.paused)))
    }

    /// A call for each region in written order, or one for the single child.
    fn for_children(&mut self, state: StateId, each: fn(StateId) -> Job, single: fn(StateId) -> Job) -> Vec<Stmt> {
        let children = &self.model.state(state).children;
        match self.model.is_parallel(state) || children.is_empty() {
            true => children.iter().map(|&region| self.call(each(region))).collect(),
            false => vec![self.call(single(state))],
        }
    }

    pub(super) fn for_active_child(&mut self, state: StateId, job: fn(StateId) -> Job) -> Vec<Stmt> {
        // The state that is about to be pushed restarts instead, so it may have no way to be suspended.
        let applies = |lowering: &Self, child| {
            job(child) != Job::Suspend(child) || lowering.layout.of(child).kept.suspended.is_some()
        };
        vec![self.switch_on_child(state, |lowering, child| {
            Vec::from_iter(applies(lowering, child).then(|| lowering.call(job(child))))
        })]
    }

    pub(super) fn switch_on_child(
        &mut self,
        state: StateId,
        mut arm: impl FnMut(&mut Self, StateId) -> Vec<Stmt>,
    ) -> Stmt {
        let arms =
            self.model.state(state).children.iter().map(|&child| (self.layout.of(child).range, arm(self, child)));
        let arms = arms.filter(|(_, body)| !body.is_empty()).collect();
        Stmt::Switch(Place::Slot(self.layout.of(state).cell), arms, Vec::new())
    }

    pub(super) fn for_top_of_stack(&mut self, state: StateId, job: fn(StateId) -> Job, empty: Vec<Stmt>) -> Vec<Stmt> {
        let Some(top) = self.layout.of(state).kept.top else { return Vec::new() };
        let mut children = self.model.state(state).children.clone();
        children.retain(|&child| self.layout.of(child).kept.suspended.is_some());
        let arms = children.into_iter().map(|child| (Range::only(child.0.into()), vec![self.call(job(child))]));
        vec![Stmt::Switch(Place::Slot(top), arms.collect(), empty)]
    }

    fn exit_stack(&mut self, state: StateId) -> Option<Stmt> {
        let top = self.layout.of(state).kept.top?;
        Some(Stmt::While(is_zero(Place::Slot(top)).negated(), vec![self.call(Job::ExitTopOfStack(state))]))
    }

    pub(super) fn exit_for_transition(&mut self, target: StateId) -> Vec<Stmt> {
        let parent = self.model.state(target).parent;
        let mut replace = vec![];
        if !self.model.is_parallel(parent) {
            replace.push(self.call(Job::ExitChild(parent)));
            replace.extend(self.layout.of(parent).stacks.then(|| self.exit_stack(parent)).flatten());
        }
        self.restart_or(target, replace)
    }

    pub(super) fn exit_above(&mut self, target: StateId) -> Vec<Stmt> {
        let parent = self.model.state(target).parent;
        let Some(top) = self.layout.of(parent).kept.top else { return Vec::new() };
        let is_covered = Expr::Within(Place::Slot(top), Range::only(target.0.into())).negated();
        vec![self.call(Job::ExitChild(parent)), Stmt::While(is_covered, vec![self.call(Job::ExitTopOfStack(parent))])]
    }

    /// `leave` is what becomes of the active sibling, unless the target is on the stack.
    pub(super) fn leave_for_push(&mut self, target: StateId, leave: fn(StateId) -> Job) -> Vec<Stmt> {
        let parent = self.model.state(target).parent;
        let mut replace = vec![self.call(leave(parent))];
        if let Some(on_stack) = self.layout.of(target).kept.suspended {
            let unwind = Stmt::While(read(on_stack), vec![self.call(Job::ExitTopOfStack(parent))]);
            replace = vec![Stmt::If(read(on_stack), vec![self.call(Job::ExitChild(parent)), unwind], replace)];
        }
        self.restart_or(target, replace)
    }

    /// Exits the target if it is active; else runs `replace` if its parent is; else clears the way to the parent.
    fn restart_or(&mut self, target: StateId, mut replace: Vec<Stmt>) -> Vec<Stmt> {
        let parent = self.model.state(target).parent;
        if parent != StateId::CHART {
            replace =
                vec![Stmt::If(self.layout.is_active(parent), replace, vec![self.call(Job::ExitForTransition(parent))])];
        }
        vec![Stmt::If(self.layout.is_active(target), vec![self.call(Job::Exit(target))], replace)]
    }
}

//! Taking a rule, and finding out beforehand what its move would leave.

use std::rc::Rc;

use playchart_core::observe::Signal;
use playchart_core::ops::Op;
use playchart_core::outline::{RuleId, StateId};
use playchart_core::plan::{ARGUMENT, Expr, Place, RESULT, Range, Stmt};

use super::code::{argument, give, is_set, only_if, read, read_local, set, set_local, state_word};
use super::route::{PathKind, Route, TransitionPath};
use super::{Job, Lowering};
use crate::model::{HookKind, Move, Target, Trigger};

/// The specializer is told of this many regions around a rule's state. More would make deep charts quadratic.
const MOST_ASSUMED_REGIONS: usize = 4;

/// A look at the states that a move would leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Probe {
    /// Gives the outermost of them.
    Outermost,
    /// Gives one if the state in the argument, which is active, is among them.
    Includes,
    /// Gives the first whose lock holds against a rule of the state in the argument, or zero.
    Lock,
    /// Runs the `update` of each that has been active for some of this tick.
    PendingUpdates,
}

impl Probe {
    pub const COUNT: usize = Self::PendingUpdates as usize + 1;
}

impl Lowering<'_> {
    /// Adds the code that takes a rule as a whole step.
    pub(super) fn take(&mut self, id: RuleId, body: &mut Vec<Stmt>) {
        body.extend(self.assume_active(self.model.rule(id).source));
        body.push(Stmt::Signal(Signal::Taken(id)));
        body.extend(self.model.rule(id).movement.as_ref().and_then(|_| self.begin_step()));
        body.extend(self.for_paths(id, false, &mut Self::pending_updates));
        body.extend(self.run_prepare(id));
        body.extend(self.for_paths(id, true, &mut Self::leave_for));
        body.extend(self.run_block(id));
        body.extend(self.write_arguments(id));
        body.extend(self.for_paths(id, false, &mut Self::arrive_by));
    }

    fn assume_active(&self, state: StateId) -> impl Iterator<Item = Stmt> {
        let around = |&state: &StateId| Some(self.model.state(self.layout.of(state).region).parent);
        let known = std::iter::successors(Some(state), around).take_while(|&state| state != StateId::CHART);
        let slots = known.take(MOST_ASSUMED_REGIONS).map(|state| self.layout.of(state));
        slots.map(|slots| Stmt::Assume(Place::Slot(slots.cell), slots.range))
    }

    pub(super) fn run_block(&mut self, rule: RuleId) -> Vec<Stmt> {
        Vec::from_iter((!self.model.rule(rule).block.is_empty()).then(|| self.call(Job::Block(rule))))
    }

    pub(super) fn run_prepare(&mut self, id: RuleId) -> Vec<Stmt> {
        let rule = self.model.rule(id);
        let is_used_up = rule.once || rule.timer().is_some() || matches!(rule.trigger, Trigger::Finish(_));
        let has_work = is_used_up
            || rule.targets().iter().any(|target| !target.args.is_empty())
            || (self.layout.describes_steps && rule.movement.is_some());
        Vec::from_iter(has_work.then(|| self.call(Job::Prepare(id))))
    }

    pub(super) fn prepare(&mut self, id: RuleId) -> Vec<Stmt> {
        let (rule, slots) = (self.model.rule(id), self.layout.rules[id.index()]);
        let mut body = Vec::from_iter(slots.spent.map(|spent| set(spent, Expr::boolean(true))));
        body.extend(self.set_timer(id, matches!(rule.trigger, Trigger::Every(_))));
        if let Trigger::Finish(run) = rule.trigger {
            body.push(set(self.layout.runs[run.index()].taken, Expr::boolean(true)));
        }
        if let Some(Move::Pop(state)) = rule.movement {
            body.extend(self.note_top_of_stack(self.model.state(state).parent));
        }
        match slots.best {
            Some(best) => {
                body.extend(self.for_winner(id, best, |lowering, at| lowering.prepare_target(&rule.targets()[at])))
            }
            None => body.extend(rule.targets().iter().flat_map(|target| self.prepare_target(target))),
        }
        body
    }

    fn prepare_target(&mut self, target: &Target) -> Vec<Stmt> {
        let mut body = Vec::from_iter(self.note_target(target.state));
        for (var, value) in &target.args {
            body.extend(self.layout.arguments[var.index()].map(|waiting| set(waiting, self.stored(value))));
            body.extend(self.layout.has_argument[var.index()].map(|flag| set(flag, Expr::boolean(true))));
        }
        body
    }

    /// Writes the arguments for the variables of states that stay active. The others are taken at the entries.
    pub(super) fn write_arguments(&mut self, id: RuleId) -> Vec<Stmt> {
        let write = |&(var, _): &(_, _)| {
            let (has_argument, taking) = self.take_argument(var)?;
            Some(only_if(
                Expr::All(vec![has_argument, self.layout.is_active(self.model.vars[var.index()].state)]),
                taking,
            ))
        };
        self.model.rule(id).targets().iter().flat_map(|target| &target.args).filter_map(write).collect()
    }

    /// Code for each path that the rule's move has at this moment, in written order or in reverse.
    pub(super) fn for_paths(
        &mut self,
        rule: RuleId,
        reverse: bool,
        each: &mut impl FnMut(&mut Self, TransitionPath) -> Vec<Stmt>,
    ) -> Vec<Stmt> {
        let routes = Rc::clone(&self.routes.of_rules[rule.index()]);
        match self.layout.rules[rule.index()].best {
            Some(best) => self.for_winner(rule, best, |lowering, at| lowering.along(&routes[at], reverse, each)),
            None => routes.first().map_or(Vec::new(), |route| self.along(route, reverse, each)),
        }
    }

    fn along(
        &mut self,
        route: &Route,
        reverse: bool,
        each: &mut impl FnMut(&mut Self, TransitionPath) -> Vec<Stmt>,
    ) -> Vec<Stmt> {
        let whole = each(self, route.path);
        if route.branches.is_empty() {
            return whole;
        }
        let mut apart: Vec<_> = route.branches.iter().map(|branch| self.along(branch, reverse, each)).collect();
        if reverse {
            apart.reverse();
        }
        vec![Stmt::If(self.layout.is_active(route.path.state), apart.into_iter().flatten().collect(), whole)]
    }

    pub(super) fn pending_updates(&mut self, path: TransitionPath) -> Vec<Stmt> {
        if !(self.layout.has_deadlines && self.layout.of(StateId::CHART).has_updates) {
            return Vec::new();
        }
        let updates = self.call(Job::ProbeWay(Probe::PendingUpdates, path.state));
        vec![only_if(Expr::Elapsed.with(Op::WordNe, Expr::word(0)), vec![updates])]
    }

    pub(super) fn leave_for(&mut self, path: TransitionPath) -> Vec<Stmt> {
        vec![self.call(match path.kind {
            PathKind::Go => Job::ExitForTransition(path.state),
            PathKind::Push => Job::LeaveForPush(path.state),
            PathKind::Replace => Job::Replace(path.state),
            PathKind::Pop => Job::Exit(path.state),
            PathKind::PopTo => Job::ExitAbove(path.state),
        })]
    }

    pub(super) fn arrive_by(&mut self, path: TransitionPath) -> Vec<Stmt> {
        vec![match path.kind {
            PathKind::Pop | PathKind::PopTo => self.call(Job::ResumeChild(self.model.state(path.state).parent)),
            PathKind::Go | PathKind::Push | PathKind::Replace => {
                self.call_with(Job::Arrive(path.state), Expr::word(path.aim))
            }
        }]
    }

    /// Passes this procedure's argument on, and its result back.
    fn delegate(&mut self, probe: Probe, job: Job) -> Stmt {
        match probe {
            Probe::PendingUpdates => self.call(job),
            _ => give(self.ask(job, argument())),
        }
    }

    /// Finds the target's nearest active ancestor. A region leaves alone; otherwise the active child does.
    pub(super) fn probe_way(&mut self, probe: Probe, target: StateId) -> Vec<Stmt> {
        let parent = self.model.state(target).parent;
        let here = if self.model.is_parallel(parent) {
            Job::ProbeState(probe, target)
        } else {
            Job::ProbeInside(probe, parent)
        };
        let here = vec![self.delegate(probe, here)];
        if parent == StateId::CHART {
            return here;
        }
        vec![Stmt::If(self.layout.is_active(parent), here, vec![self.delegate(probe, Job::ProbeWay(probe, parent))])]
    }

    pub(super) fn probe_state(&mut self, probe: Probe, id: StateId) -> Vec<Stmt> {
        let state = self.model.state(id);
        let inside = |lowering: &mut Self| match state.children.is_empty() {
            true => Vec::from_iter((probe == Probe::Lock).then(|| give(Expr::word(0)))),
            false => vec![lowering.delegate(probe, Job::ProbeInside(probe, id))],
        };
        match (probe, &state.lock) {
            (Probe::Outermost, _) => vec![give(state_word(id))],
            (Probe::Includes, _) => give_whether(argument_between(id, state.last)),
            (Probe::Lock, None) => inside(self),
            (Probe::Lock, Some(lock)) => {
                let holds = Expr::All(vec![argument_between(id, state.last).negated(), self.value(lock)]);
                vec![Stmt::If(holds, vec![give(state_word(id))], inside(self))]
            }
            (Probe::PendingUpdates, _) if state.has_hook(HookKind::Update) => {
                let dt = self.local();
                let update = self.call_with(Job::Hook(HookKind::Update, id), read_local(dt));
                [vec![set_local(dt, self.dt(id, Expr::Elapsed)), only_if(is_set(dt), vec![update])], inside(self)]
                    .concat()
            }
            (Probe::PendingUpdates, _) => inside(self),
        }
    }

    pub(super) fn probe_inside(&mut self, probe: Probe, id: StateId) -> Vec<Stmt> {
        let state = self.model.state(id);
        if probe == Probe::Includes {
            return give_whether(argument_between(StateId(id.0 + 1), state.last));
        }
        let mut look = |lowering: &mut Self, child| {
            let slots = lowering.layout.of(child);
            let matters = match probe {
                Probe::Lock => slots.has_locks,
                Probe::PendingUpdates => slots.has_updates,
                Probe::Outermost | Probe::Includes => true,
            };
            Vec::from_iter(matters.then(|| lowering.delegate(probe, Job::ProbeState(probe, child))))
        };
        let mut body = Vec::from_iter((probe != Probe::PendingUpdates).then(|| give(Expr::word(0))));
        if !self.model.is_parallel(id) {
            body.push(self.switch_on_child(id, &mut look));
            return body;
        }
        let found = self.label();
        for &region in &state.children {
            let mut look = look(self, region);
            look.extend(
                (probe == Probe::Lock && !look.is_empty()).then(|| only_if(is_set(RESULT), vec![Stmt::Break(found)])),
            );
            body.extend(look);
        }
        vec![Stmt::Block(found, body)]
    }

    /// How long a state has been active in a tick of which `elapsed` has passed.
    pub(super) fn dt(&mut self, state: StateId, elapsed: Expr) -> Expr {
        let slots = self.layout.of(state);
        match slots.kept.woke {
            Some(woke) if slots.clock.is_some() => self.now(state).with(Op::WordSub, read(woke)),
            Some(woke) => Expr::Now.with(Op::WordSub, read(woke)).with(Op::WordMin, elapsed),
            None => elapsed,
        }
    }
}

fn argument_between(first: StateId, last: StateId) -> Expr {
    Expr::Within(Place::Local(ARGUMENT), Range { low: first.0.into(), high: last.0.into() })
}

fn give_whether(condition: Expr) -> Vec<Stmt> {
    vec![Stmt::If(condition, vec![give(Expr::word(1))], vec![give(Expr::word(0))])]
}

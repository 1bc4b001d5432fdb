//! The procedures at which the run time enters a plan.

use playchart_core::observe::Signal;
use playchart_core::ops::Op;
use playchart_core::outline::{EventId, RuleId, StateId};
use playchart_core::plan::{Expr, Stmt};
use playchart_core::runtime::{Entry, Verdict};

use super::choose::Candidates;
use super::code::{argument, by_argument, give, read_local, set, set_local};
use super::layout::Layout;
use super::route::{PathKind, TransitionPath, plain};
use super::step::Probe;
use super::visit::Node;
use super::{Job, Lowering};
use crate::model::{HookKind, Model, Rule};

/// Busiest first, since the specializer spends its budget in this order. Choosing finds the concurrent rules and `Paths` numbers
/// their paths, so each comes before the entries that depend on it.
pub(super) const IN_ORDER: [Entry; Entry::COUNT] = {
    use Entry::*;
    [
        Poll,
        Screen,
        Update,
        Pace,
        Deadline,
        NextWake,
        NeedsTicks,
        Choose,
        Hear,
        HasBuffer,
        Buffer,
        Take,
        Paths,
        BeginStep,
        PendingUpdates,
        Prepare,
        Leave,
        Block,
        Arguments,
        Arrive,
        FindRun,
        Start,
        Stop,
        Goto,
        Hook,
        StartTask,
        CancelTask,
        FirstValue,
        TimerLength,
        Fill,
        Join,
    ]
};

/// Who has a say on one event.
#[derive(Clone, Default)]
pub(super) struct EventUsers {
    pub candidates: Candidates,
    listeners: Vec<RuleId>,
    /// The layout's sequences that list it, each with a place in that list. Ascending.
    pub places: Vec<(usize, usize)>,
}

pub(super) fn index_by_event(model: &Model, layout: &Layout) -> Vec<EventUsers> {
    let mut users = vec![EventUsers::default(); model.events.len()];
    for (id, rule) in (0..).zip(&model.rules) {
        for event in rule.events() {
            let users = &mut users[event.index()];
            if rule.listens { &mut users.listeners } else { &mut users.candidates.rules }.push(RuleId(id));
        }
    }
    for (id, state) in model.each_state() {
        state.defers.iter().for_each(|event| users[event.index()].candidates.deferrers.push(id));
    }
    for (at, sequence) in layout.sequences.iter().enumerate() {
        let events = model.sequences[sequence.written].events.iter().enumerate();
        events.for_each(|(place, (event, _))| users[event.index()].places.push((at, place)));
    }
    users
}

impl Lowering<'_> {
    pub(super) fn is_needed(&self, entry: Entry) -> bool {
        let needs = &self.layout.needs;
        match entry {
            Entry::Choose | Entry::NeedsTicks | Entry::NextWake | Entry::Start | Entry::Stop | Entry::Goto => true,
            Entry::Hook | Entry::FirstValue | Entry::TimerLength | Entry::Fill | Entry::Join => true,
            Entry::Poll => needs.polls,
            Entry::Screen => needs.polls && self.screens,
            Entry::Update => self.layout.of(StateId::CHART).has_updates,
            Entry::Pace => needs.paces,
            Entry::Deadline => needs.timers,
            Entry::FindRun | Entry::StartTask | Entry::CancelTask => !self.model.runs.is_empty(),
            Entry::BeginStep => self.layout.describes_steps,
            Entry::Arguments => {
                !self.concurrent_rules.is_empty() && self.layout.has_argument.iter().any(Option::is_some)
            }
            Entry::Hear => needs.listens,
            Entry::HasBuffer | Entry::Buffer => needs.held,
            Entry::Take
            | Entry::Paths
            | Entry::PendingUpdates
            | Entry::Prepare
            | Entry::Leave
            | Entry::Block
            | Entry::Arrive => !self.concurrent_rules.is_empty(),
        }
    }

    pub(super) fn entry(&mut self, entry: Entry) -> Vec<Stmt> {
        let is_no_step = matches!(entry, Entry::Start | Entry::Stop | Entry::Hook | Entry::Fill | Entry::Join);
        let mut body = Vec::from_iter(is_no_step.then(|| self.no_step()).flatten());
        body.extend(self.entry_proper(entry));
        body
    }

    fn entry_proper(&mut self, entry: Entry) -> Vec<Stmt> {
        let zero = || vec![give(Expr::word(0))];
        match entry {
            Entry::Poll => self.choose(None),
            Entry::Screen => self.screen(),
            Entry::Update => self.update(),
            Entry::NeedsTicks => self.needs_ticks(),
            Entry::NextWake => self.next_wake(),
            Entry::Pace => self.set_speeds(),
            Entry::Deadline => self.first_deadline(),
            Entry::FindRun => self.find_run(),
            Entry::StartTask => self.by_run(Job::Start),
            Entry::CancelTask => self.by_run(Job::Cancel),
            Entry::BeginStep => self.describe_step(true),
            Entry::Arguments => self.by_concurrent_rule(Self::write_arguments),
            Entry::Choose => self.dispatch(),
            Entry::Hear => [zero(), self.by_event(Vec::new(), Self::hear)].concat(),
            Entry::HasBuffer | Entry::Buffer => self.by_event(zero(), |lowering, event| {
                let length = lowering.model.events[event.index()].buffer.as_ref();
                Vec::from_iter(length.map(|length| {
                    match entry {
                        Entry::Buffer => give(
                            lowering
                                .reading(lowering.layout.buffer_clocks[event.index()])
                                .with(Op::WordAdd, lowering.value(length)),
                        ),
                        _ => give(Expr::word(1)),
                    }
                }))
            }),
            Entry::Take => self.by_concurrent_rule(|lowering, rule| vec![lowering.call(Job::Take(rule))]),
            Entry::Paths => [zero(), self.by_concurrent_rule(Self::report_paths)].concat(),
            Entry::Prepare => self.by_concurrent_rule(Self::run_prepare),
            Entry::Block => self.by_concurrent_rule(Self::run_block),
            Entry::PendingUpdates => self.by_path(Self::pending_updates),
            Entry::Leave => self.by_path(Self::leave_for),
            Entry::Arrive => self.by_path(Self::arrive_by),
            Entry::Start => vec![self.call(Job::Enter(StateId::CHART))],
            Entry::Stop => vec![self.call(Job::Exit(StateId::CHART))],
            Entry::Hook => self.hook_by_argument(),
            Entry::FirstValue => self.first_values(),
            Entry::TimerLength => self.timer_lengths(),
            Entry::Fill => self.fillings(),
            Entry::Join => self.joinings(),
            Entry::Goto => {
                let (states, begin) = (1..self.model.states.len() as u32, self.begin_step());
                let mut go = |state| {
                    let path = TransitionPath { kind: PathKind::Go, state, aim: plain(state) };
                    [Vec::from_iter(self.note_target(state)), self.leave_for(path), self.arrive_by(path)].concat()
                };
                begin.into_iter().chain([by_argument(states.map(|id| (id, go(StateId(id)))), Vec::new())]).collect()
            }
        }
    }

    pub(super) fn by_event(
        &mut self,
        otherwise: Vec<Stmt>,
        mut code: impl FnMut(&mut Self, EventId) -> Vec<Stmt>,
    ) -> Vec<Stmt> {
        vec![by_argument((0..self.model.events.len() as u32).map(|id| (id, code(self, EventId(id)))), otherwise)]
    }

    fn by_concurrent_rule(&mut self, mut code: impl FnMut(&mut Self, RuleId) -> Vec<Stmt>) -> Vec<Stmt> {
        self.concurrent_rules.sort_unstable();
        self.concurrent_rules.dedup();
        vec![by_argument(self.concurrent_rules.clone().into_iter().map(|rule| (rule.0, code(self, rule))), Vec::new())]
    }

    fn by_path(&mut self, mut code: impl FnMut(&mut Self, TransitionPath) -> Vec<Stmt>) -> Vec<Stmt> {
        vec![by_argument((0..).zip(self.paths.clone()).map(|(number, path)| (number, code(self, path))), Vec::new())]
    }

    fn report_paths(&mut self, rule: RuleId) -> Vec<Stmt> {
        let mut body = self.for_paths(rule, false, &mut |lowering, path| {
            lowering.paths.push(path);
            let outermost = lowering.local();
            let probe = lowering.ask(Job::ProbeWay(Probe::Outermost, path.state), Expr::word(0));
            vec![set_local(outermost, probe), Stmt::Path(lowering.paths.len() as u32 - 1, read_local(outermost))]
        });
        body.extend(self.model.rule(rule).force.then(|| give(Expr::word(1))));
        body
    }

    fn update(&mut self) -> Vec<Stmt> {
        let states = self.model.each_state().filter(|(_, state)| state.has_hook(HookKind::Update)).map(|(id, _)| id);
        self.visit(&Node::tree(self.model, states), &mut |lowering, state| {
            if !lowering.model.state(state).has_hook(HookKind::Update) {
                return Vec::new();
            }
            let (dt, slots) = (lowering.dt(state, argument()), lowering.layout.of(state));
            let mut body = vec![lowering.call_with(Job::Hook(HookKind::Update, state), dt)];
            // The length of a tick says nothing of a state's own clock, so the next `dt` counts from here.
            body.extend(slots.clock.and(slots.kept.woke).map(|woke| set(woke, lowering.now(state))));
            body
        })
    }

    fn hear(&mut self, event: EventId) -> Vec<Stmt> {
        let marks = self.set_marks(event);
        let listeners = self.for_active_rules(&self.by_event[event.index()].listeners.clone(), |lowering, id| {
            let mut heard = vec![Stmt::Signal(Signal::Taken(id)), give(Expr::word(Verdict::taken(id).0))];
            heard.extend(lowering.run_block(id));
            let guard =
                lowering.model.rule(id).condition.as_ref().map_or(Expr::boolean(true), |guard| lowering.value(guard));
            Some(Stmt::If(guard, heard, vec![Stmt::Signal(Signal::ConditionFalse(id))]))
        });
        [marks, listeners].concat()
    }

    pub(super) fn rules_where(&self, wanted: impl Fn(&Rule) -> bool) -> Vec<RuleId> {
        (0..).zip(&self.model.rules).filter(|(_, rule)| wanted(rule)).map(|(id, _)| RuleId(id)).collect()
    }

    /// Those of `rules`, which are ascending, that are written in this state.
    pub(super) fn rules_of<'r>(&self, state: StateId, rules: &'r [RuleId]) -> &'r [RuleId] {
        let own = &self.model.state(state).rules;
        &rules[rules.partition_point(|rule| rule.0 < own.start)..rules.partition_point(|rule| rule.0 < own.end)]
    }

    /// Runs `code` for each of `rules`, which are ascending, whose state is active.
    pub(super) fn for_active_rules(
        &mut self,
        rules: &[RuleId],
        mut code: impl FnMut(&mut Self, RuleId) -> Option<Stmt>,
    ) -> Vec<Stmt> {
        let tree = Node::tree(self.model, rules.iter().map(|&rule| self.model.rule(rule).source));
        self.visit(&tree, &mut |lowering, state| {
            lowering.rules_of(state, rules).iter().filter_map(|&rule| code(lowering, rule)).collect()
        })
    }
}

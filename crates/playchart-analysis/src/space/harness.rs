//! The interpreter, with the promises evaluated each time that it has settled, and its work counted and limited.

use std::sync::Arc;
use std::time::Instant;

use playchart_compiler::model::{Model, PromiseKind};
use playchart_core::interpreter::{Bound, Memory, Scratch};
use playchart_core::observe::Signal;
use playchart_core::ops::NEVER;
use playchart_core::outline::{EventId, RunId, SlotId, StateId};
use playchart_core::runtime::{self, Backend, Entry, Execute, Phase, Verdict};
use playchart_core::{Fault, Host, Ticket};

use crate::subject::Probe;

/// The work that one observed call may spend on choosing rules for no event. A loop in a large chart would take long.
const MOST_WORK_WHILE_OBSERVED: u64 = 20_000;
/// The real clock is read after about this much work.
const WORK_BETWEEN_LOOKS: u64 = 500;

/// What a game calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Start,
    Send(EventId),
    /// Finishes the task that this `run` has started.
    Finish(RunId),
    /// With its length.
    Tick(u64),
}

/// When a promise is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// After a call.
    End,
    /// After a settle in the middle of a call, when this much of a tick has passed.
    Inside(u64),
    /// Between the entry of a top-level `final` state and the exit of everything.
    Finishing,
}

/// A false promise, or a true `reachable`.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub promise: usize,
    pub is_true: bool,
    pub moment: Moment,
}

/// Stands between the run time and the plan, and so sees each program of the plan before it runs.
pub struct Monitor<H> {
    pub host: H,
    /// Those of this call: the first of each kind, unless one comes at its end.
    pub findings: Vec<Finding>,
    pub meter: Meter,
    probe: Probe,
    has_timers: bool,
}

#[derive(Default)]
pub struct Meter {
    /// How many programs have run, which measures time in a way that is the same on every computer.
    pub work: u64,
    /// How often this call may still choose rules for no event. After that none are ready.
    pub polls_left: u64,
    /// Whether one of those choices has taken a step.
    pub has_stepped: bool,
    /// Whether the time limit has passed. No rule is taken from then on, so every call ends at once and shows nothing.
    pub is_late: bool,
    deadline: Option<Instant>,
    next_look: u64,
    most_polls: u64,
    /// The work for one choice of rules, which asks every active region.
    choice_work: u64,
}

/// One machine, and the game in which it runs.
pub struct Harness<H> {
    pub chart: Bound,
    pub memory: Memory,
    pub scratch: Scratch,
    pub monitor: Monitor<H>,
}

impl<H: Host> Harness<H> {
    pub fn new(model: &Model, probe: Probe, host: H, deadline: Option<Instant>) -> Self {
        let choice_work = 1 + model.each_state().filter(|state| model.is_region(state.0)).count() as u64 / 16;
        let (mut image, most_polls) = match host.__is_observed() {
            true => (playchart_compiler::observable(model), (MOST_WORK_WHILE_OBSERVED / choice_work).max(20)),
            false => (playchart_compiler::assemble(model), u64::MAX),
        };
        // A tick asks a chart with timers for its next deadline after each settle on the way, which is the cue to look.
        let has_timers = image.needs.timers;
        image.needs.timers |= image.needs.held;
        let chart = Bound::new(Arc::new(image)).to_host(&host).expect("the host knows every function");
        let meter = Meter { deadline, most_polls, choice_work, ..Meter::default() };
        let monitor = Monitor { host, findings: Vec::new(), meter, probe, has_timers };
        Self { memory: chart.image.memory(), scratch: Scratch::default(), chart, monitor }
    }

    /// Prepares for a call, and counts the work that it takes to set one up.
    pub fn begin(&mut self, work: u64) {
        let meter = &mut self.monitor.meter;
        (meter.work, meter.polls_left, meter.has_stepped) = (meter.work + 1 + work, meter.most_polls, false);
        self.monitor.findings.clear();
    }

    /// Calls a function of the run time.
    pub fn with<T>(&mut self, call: impl FnOnce(&Bound, &mut Memory, &mut Scratch, &mut Monitor<H>) -> T) -> T {
        call(&self.chart, &mut self.memory, &mut self.scratch, &mut self.monitor)
    }

    pub fn run(&mut self, entry: Entry, argument: u64) {
        self.chart.run(entry, argument, &mut self.memory, &mut self.scratch, &mut self.monitor);
    }

    pub fn read(&self, slot: SlotId) -> u64 {
        self.chart.read(&self.memory, slot)
    }

    pub fn is_active(&self, state: StateId) -> bool {
        state == StateId::CHART || runtime::is_active(self.chart.outline(), |slot| self.read(slot), state)
    }

    /// That of the task which a `run` has started, or zero if none is running.
    pub fn ticket(&self, run: RunId) -> Ticket {
        let run = &self.chart.outline().runs[run.index()];
        Ticket::from_bits(if self.is_active(run.state) { self.read(run.ticket) } else { 0 })
    }

    pub fn look(&mut self, moment: Moment) {
        self.monitor.look(moment, &self.chart, &mut self.memory, &mut self.scratch);
    }

    /// What a call does first if an input has changed.
    pub fn catch_up(&mut self) -> Result<(), Fault> {
        self.with(runtime::settle).map(|()| self.look(Moment::Inside(0)))
    }

    /// Makes one call, with the values of its event or the result of its task. If it `catches_up`, it does that first.
    pub fn call(&mut self, action: Action, values: &[u64], catches_up: bool) -> Result<(), Fault> {
        // The game can only have a ticket from before the call.
        let ticket = if let Action::Finish(run) = action { self.ticket(run) } else { Ticket::from_bits(0) };
        if catches_up {
            self.catch_up()?;
        }
        let Self { chart, memory, scratch, monitor } = self;
        let fill = |words: &mut [u64]| words[..values.len()].copy_from_slice(values);
        let result = |_: &_| Some(values.first().copied().unwrap_or(0));
        match action {
            Action::Finish(_) => runtime::finish(chart, memory, scratch, monitor, ticket, result).map(drop),
            Action::Start => runtime::start(chart, memory, scratch, monitor),
            Action::Send(id) => runtime::send(&*chart, memory, scratch, monitor, id, fill).map(drop),
            Action::Tick(length) => runtime::tick(chart, memory, scratch, monitor, length),
        }
    }
}

impl<H: Host> Monitor<H> {
    /// When this call has left a promise false, if it has.
    pub fn failure_of(&self, promise: usize) -> Option<Moment> {
        self.findings.iter().find(|finding| finding.promise == promise && !finding.is_true).map(|found| found.moment)
    }

    /// Evaluates the promises, unless the machine has finished.
    fn look(&mut self, moment: Moment, chart: &Bound, memory: &mut Memory, scratch: &mut Scratch) {
        for (at, promise) in self.probe.promises.iter().enumerate() {
            let mut asks = |is_met| {
                let event = self.probe.event(at, is_met).0.into();
                memory.phase != Phase::Finished && chart.run(Entry::Hear, event, memory, scratch, &mut self.host) != 0
            };
            let is_always = promise.kind == PromiseKind::Always;
            let counts = moment != Moment::Finishing || promise.is_about_the_end;
            let is_true = !is_always && asks(true);
            if is_true || (moment == Moment::End || is_always && counts) && asks(false) {
                match self.findings.iter_mut().find(|known| known.promise == at && known.is_true == is_true) {
                    Some(known) if moment == Moment::End => known.moment = moment,
                    Some(_) => {}
                    None => self.findings.push(Finding { promise: at, is_true, moment }),
                }
            }
        }
        self.meter.work += self.probe.promises.len() as u64 / 16;
    }
}

impl<H: Host> Execute<Monitor<H>> for Bound {
    fn run(&self, entry: Entry, argument: u64, memory: &mut Memory, scratch: &mut Scratch, it: &mut Monitor<H>) -> u64 {
        match (entry, scratch.clock.elapsed) {
            (Entry::Stop, _) => it.look(Moment::Finishing, self, memory, scratch),
            (Entry::Deadline, elapsed @ 1..) => it.look(Moment::Inside(elapsed), self, memory, scratch),
            _ => {}
        }
        let Monitor { host, meter, has_timers, .. } = it;
        meter.work += if matches!(entry, Entry::Poll | Entry::Choose) { meter.choice_work } else { 1 };
        if meter.work >= meter.next_look {
            meter.next_look = meter.work + WORK_BETWEEN_LOOKS;
            meter.is_late = meter.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        }
        let result = match entry {
            Entry::Deadline if !*has_timers || meter.is_late => return NEVER,
            Entry::Poll | Entry::Choose | Entry::Hear if meter.is_late => return Verdict::NONE.0,
            Entry::Poll if meter.polls_left == 0 => return Verdict::NONE.0,
            _ => self.run(entry, argument, memory, scratch, host),
        };
        meter.polls_left -= u64::from(entry == Entry::Poll);
        meter.has_stepped |= entry == Entry::Poll && result != Verdict::NONE.0;
        result
    }

    fn signal(&self, monitor: &mut Monitor<H>, signal: Signal) {
        self.signal(&mut monitor.host, signal);
    }

    fn wants_reasons(_: &Monitor<H>) -> bool {
        false
    }
}

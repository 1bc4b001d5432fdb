//! The successors of a snapshot: runs each call from it with every input, answer and draw.

use std::rc::Rc;
use std::time::Instant;

use playchart_core::Fault;
use playchart_core::formula::Evaluator;
use playchart_core::interpreter::Memory;
use playchart_core::outline::{ClockId, EventId, StateId};
use playchart_core::plan::Kind;
use playchart_core::runtime::{self, Backend, Clock, Entry, Phase};
use smallvec::SmallVec;

use super::abstraction::{Abstraction, Time};
use super::clocks::NOW;
use super::grid;
use super::harness::{Action, Harness, Moment};
use super::layout::Layout;
use super::oracle::{Oracle, Run};
use super::rewrite::rewrite;
use super::snapshot::{Answer, Snapshot, Stage};
use crate::structure::task_of;
use crate::subject::{Place, Role, Subject};
use crate::values::{NAN, NORMAL_SPEED, rank_of};

/// A tick of abstract time with more steps than this that set a brief timer may be passing too many deadlines.
const MOST_BRIEF_STEPS: u64 = 3;

/// A call of the game, but for its inputs, answers and draws.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub action: Action,
    /// The values of its event or the result of its task, and where they go.
    pub values: Vec<u64>,
    places: Vec<Place>,
    /// Whether the inputs were set anew before it, so that the machine settles first.
    pub sets_inputs: bool,
}

/// Why a call does not belong in a counterexample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Caveat {
    pub place: Place,
    /// Whether that is NaN. Otherwise it is a query that has answered differently for different arguments.
    pub is_nan: bool,
}

/// How a run has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// In [`StateSpace::to`].
    Running,
    /// The machine has finished, or holds too many events.
    Over,
    /// In the fault for too many steps or deadlines.
    Unsettled,
    /// At the time limit, so that it shows nothing.
    Late,
}

pub struct StateSpace {
    pub subject: Rc<Subject>,
    pub layout: Layout,
    pub harness: Harness<Oracle>,
    /// What a game may send.
    pub events: Vec<EventId>,
    /// The states to which `start` is followed by a `goto`, for a search that begins in the middle of a chart.
    pub start_at: Vec<StateId>,
    /// Where runs start, and where the last one has led.
    pub from: Snapshot,
    pub to: Snapshot,
    /// The bytes of `to`.
    pub key: Vec<u8>,
    /// That of the last run.
    pub call: Call,
    pub progress: Progress,
    /// `from`, as a machine.
    origin: Memory,
}

/// What runs under an abstraction have shown of the passing of time.
#[derive(Default)]
pub struct Progress {
    /// What has gone on toward its end in the last run, and cannot do so for ever, each by a number of its own: a clock,
    /// a tick of no fixed length, or an abstract `int` that rises or falls.
    pub measures: Vec<usize>,
    /// Whether some tick may have passed too many deadlines.
    pub may_be_endless: bool,
    /// The words that the last step of a tick began with, once time had passed.
    written: Vec<u64>,
}

impl StateSpace {
    /// `None` if the abstraction does not fit the chart. An exact one always does.
    pub fn new(subject: Rc<Subject>, mut abstraction: Abstraction, deadline: Option<Instant>) -> Option<Self> {
        let (mut model, added) = rewrite(&subject, &mut abstraction)?;
        Oracle::declare(&mut model);
        let mut oracle = Oracle { subject: subject.clone(), abstraction, added, run: Run::default() };
        oracle.run.draws.most_values = oracle.abstraction.most_values;
        let harness = Harness::new(&model, subject.probe.clone(), oracle, deadline);
        let layout = Some(Layout::new(&harness, &model)).filter(|layout| layout.clocks.fit_their_abstraction())?;
        let events = (0..).map(EventId).zip(&model.events).filter(|it| !it.1.is_private).map(|it| it.0).collect();
        let to = Snapshot { words: vec![0; layout.clocks.end], ..Snapshot::default() };
        let (origin, (start_at, from, key, call, progress)) = (harness.memory.clone(), Default::default());
        Some(Self { subject, layout, harness, events, start_at, from, to, key, call, progress, origin })
    }

    pub fn last_run(&self) -> &Run {
        &self.harness.monitor.host.run
    }

    pub fn next_run(&mut self) -> &mut Run {
        &mut self.harness.monitor.host.run
    }

    /// A measure of the time spent so far that is the same on every computer.
    pub fn work(&self) -> u64 {
        self.harness.monitor.meter.work + self.last_run().draws.work
    }

    /// Has the next runs start from a snapshot.
    pub fn load(&mut self, key: &[u8]) {
        self.from = Snapshot::decode(key);
        self.next_run().choices = Default::default();
        match self.from.stage {
            Stage::Unstarted => self.origin = self.harness.chart.image.memory(),
            Stage::Resting => {
                self.layout.write(&mut self.harness, &self.from);
                std::mem::swap(&mut self.origin, &mut self.harness.memory);
            }
            Stage::Ticking { .. } => {}
        }
    }

    /// Makes the call that the oracle's choices lead to.
    pub fn run(&mut self) -> End {
        self.next_run().begin();
        self.harness.monitor.host.run.answers.clone_from(&self.from.known_answers);
        self.call.values.clear();
        self.call.places.clear();
        (self.call.action, self.call.sets_inputs) = match self.from.stage {
            Stage::Unstarted => (Action::Start, true),
            Stage::Ticking { length, has_old_inputs, .. } => (Action::Tick(length), !has_old_inputs),
            Stage::Resting if self.subject.is_untimed => (Action::Tick(0), true),
            Stage::Resting => {
                let action = self.choose_action();
                // Unless a settle asks a query, one more finds nothing, so new inputs cover the same ones again.
                (action, self.subject.has_inputs && (!self.subject.asks || self.next_run().choices.choose(2) == 1))
            }
        };
        if self.call.sets_inputs && self.from.stage == Stage::Resting {
            self.next_run().answers.clear();
        }
        self.finish_run()
    }

    /// Chooses its values too.
    fn choose_action(&mut self) -> Action {
        let (oracle, model) = (&mut self.harness.monitor.host, &self.subject.model);
        let running: SmallVec<[_; 8]> = self.layout.running(&self.from.words).collect();
        let (Call { values, places, .. }, calls) = (&mut self.call, self.events.len() + running.len());
        let at = oracle.run.choices.choose(calls + oracle.abstraction.ticks.len());
        let action = if let Some(&event) = self.events.get(at) {
            places.extend((0..model.events[event.index()].params.len() as u32).map(|at| Place::Value(event, at)));
            Action::Send(event)
        } else if let Some(&run) = running.get(at - self.events.len()) {
            places.extend(task_of(model, run).result.map(|_| Place::TaskResult(run)));
            Action::Finish(run)
        } else {
            Action::Tick(oracle.abstraction.ticks[at - calls])
        };
        values.extend(places.iter().map(|&place| oracle.give(place, false)));
        action
    }

    /// Makes the last call once more, with the same inputs and answers, from the snapshot to which it has led.
    pub fn repeat(&mut self, key: &[u8]) -> End {
        self.load(key);
        self.next_run().begin();
        self.call.sets_inputs &= !self.subject.asks;
        self.finish_run()
    }

    /// Why the last run does not belong in a counterexample.
    pub fn caveat(&self) -> Option<Caveat> {
        let answers = &self.last_run().answers;
        let is_nan = |&(place, word): &_| rank_of(Kind::Float, word) == NAN && self.subject.kind(place) == Kind::Float;
        let values = self.call.places.iter().copied().zip(self.call.values.iter().copied());
        let nan = answers.iter().map(|answer| (answer.place(), answer.word)).chain(values).find(is_nan);
        let differs = |a: &&Answer| answers.iter().any(|b| a.function == b.function && a.word != b.word);
        let second = || answers.iter().filter(|answer| !answer.args.is_empty()).find(differs);
        let place = nan.map(|nan| nan.0).or_else(|| second().map(Answer::place))?;
        Some(Caveat { place, is_nan: nan.is_some() })
    }

    fn finish_run(&mut self) -> End {
        self.harness.begin(self.to.words.len() as u64 / 16);
        self.harness.scratch.clock = Clock::at(NOW);
        self.next_run().has_old_inputs = !self.call.sets_inputs;
        self.progress.measures.clear();
        let played = match self.from.stage {
            Stage::Ticking { length, .. } => self.go_on_ticking(length),
            _ if self.subject.is_untimed => self.take_one_step().map(|()| Stage::Resting),
            _ => self.play(),
        };
        let Self { harness, layout, to, subject, progress, .. } = self;
        // Keeping what an observed run has done takes time too.
        harness.monitor.meter.work += harness.monitor.host.run.signals.len() as u64 / 6;
        to.stage = match played {
            _ if harness.monitor.meter.is_late => return End::Late,
            Err(Fault::TooManyHeld) => return End::Over,
            Ok(_) if harness.memory.phase == Phase::Finished => return End::Over,
            Ok(stage) if harness.monitor.meter.polls_left > 0 || subject.is_untimed => stage,
            _ => return End::Unsettled,
        };
        if to.stage == Stage::Resting && !subject.is_untimed {
            harness.look(Moment::End);
        }
        layout.read(harness, to);
        let (run, clocks) = (&harness.monitor.host.run, &layout.clocks);
        if clocks.time != Time::Exact && matches!(self.call.action, Action::Tick(_)) {
            progress.measures.extend(clocks.progressing(&progress.written, &to.words));
        }
        let trends = run.guesses.trends.iter().filter_map(|&(var, rises)| Some(2 * var.index() + usize::from(rises?)));
        progress.measures.extend(trends.map(|trend| clocks.end + 1 + trend));
        let is_brief = clocks.round(to);
        if let Time::OnGrid(step) = clocks.time {
            grid::round(step, clocks, to);
        }
        if let (Stage::Ticking { .. }, Stage::Ticking { brief_steps, .. }) = (self.from.stage, &mut to.stage) {
            progress.measures.push(clocks.end);
            progress.may_be_endless |= is_brief && *brief_steps == MOST_BRIEF_STEPS;
            *brief_steps = MOST_BRIEF_STEPS.min(*brief_steps + u64::from(is_brief));
        }
        let (is_ticking, keeps_inputs) = (to.stage != Stage::Resting, subject.asks && !subject.is_untimed);
        let still_holds = |it: &&Answer| is_ticking || keeps_inputs && subject.roles[it.function] != Role::Query;
        to.known_answers = run.answers.iter().filter(still_holds).cloned().collect();
        to.known_answers.sort_unstable();
        to.encode(&mut self.key);
        End::Running
    }

    fn play(&mut self) -> Result<Stage, Fault> {
        let Self { harness, call, .. } = self;
        harness.memory.clone_from(&self.origin);
        let catches_up = call.sets_inputs && call.action != Action::Start;
        if let (Action::Tick(length), Time::Classes | Time::OnGrid(_)) = (call.action, self.layout.clocks.time) {
            if catches_up {
                harness.catch_up()?;
            }
            self.progress.written.clone_from(&self.from.words);
            self.layout.clocks.speeds.fill(NORMAL_SPEED);
            return Ok(Stage::Ticking { length, brief_steps: 0, has_old_inputs: !call.sets_inputs });
        }
        harness.call(call.action, &call.values, catches_up)?;
        for &state in self.start_at.iter().filter(|_| call.action == Action::Start) {
            if !harness.is_active(state) {
                harness.with(|chart, memory, scratch, game| runtime::goto(chart, memory, scratch, game, state))?;
            }
        }
        Ok(Stage::Resting)
    }

    /// For an untimed subject: takes the step for no event. If there is none, looks at the promises, and then
    /// offers an event or finishes a task.
    fn take_one_step(&mut self) -> Result<(), Fault> {
        let Self { harness, subject, .. } = self;
        harness.memory.clone_from(&self.origin);
        harness.monitor.meter.polls_left = (self.call.action != Action::Start).into();
        if self.call.action == Action::Start {
            return harness.with(runtime::start);
        }
        harness.with(runtime::settle)?;
        if harness.monitor.meter.has_stepped {
            return Ok(());
        }
        harness.look(Moment::End);
        // A query may answer otherwise in the next call, with no settle in between.
        harness.monitor.host.run.answers.retain(|answer| subject.roles[answer.function] != Role::Query);
        let action @ (Action::Send(_) | Action::Finish(_)) = self.choose_action() else { return Ok(()) };
        self.harness.monitor.meter.polls_left = 0;
        self.harness.call(action, &self.call.values, false)
    }

    /// Takes a tick of at most this length to its next deadline, its next place on a grid, or its end.
    fn go_on_ticking(&mut self, length: u64) -> Result<Stage, Fault> {
        let Self { harness, layout, from, to, .. } = self;
        if !layout.clocks.speeds.is_empty() {
            layout.write(harness, from);
            harness.run(Entry::Pace, 0);
            // A clock gains its speed in a thousand nanoseconds.
            let (outline, now) = (harness.chart.outline(), NOW + NORMAL_SPEED);
            let later = Evaluator { outline, read: &|slot| harness.read(slot), now };
            (0..).zip(&mut layout.clocks.speeds).for_each(|(id, speed)| *speed = later.clock(Some(ClockId(id))) - NOW);
        }
        to.words.copy_from_slice(&from.words);
        to.held.clone_from(&from.held);
        let choices = &mut harness.monitor.host.run.choices;
        let (is_due, may_go_on) = match layout.clocks.time {
            Time::OnGrid(step) => (grid::pass(step, &layout.clocks, to, choices), true),
            Time::Classes | Time::Exact => (layout.clocks.pass(harness.chart.outline(), length, to, choices), false),
        };
        let goes_on = (is_due || may_go_on) && choices.guess(2) == 1;
        self.progress.written.clone_from(&to.words);
        layout.write(harness, to);
        if !goes_on {
            harness.run(Entry::Update, length);
            return harness.with(runtime::settle).map(|()| Stage::Resting);
        }
        if is_due {
            harness.scratch.clock.elapsed = 1;
            // At a deadline, a state with a clock of its own may or may not have a `dt` above zero.
            for &(_, woke) in layout.clocks.updated.iter().filter(|updated| updated.0.is_active(&to.words)) {
                harness.chart.write(&mut harness.memory, woke, NOW - harness.monitor.host.run.choices.guess(2) as u64);
            }
            harness.with(runtime::settle)?;
            harness.look(Moment::Inside(1));
        }
        Ok(from.stage)
    }
}

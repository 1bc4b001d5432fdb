//! What the run time asks of the interpreter and of generated code.

use super::{Backlog, Choice, Clock, Cycle, Held, Queue};
use crate::error::{Error, Fault};
use crate::observe::Signal;
use crate::outline::{Outline, RuleId, SlotId, StateId};
use crate::status::Status;

/// The programs of a plan that the run time calls. Each takes a word and gives one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// Chooses rules for the given event, and gives a [`Verdict`].
    Choose,
    /// Chooses rules for no event, and gives a [`Verdict`].
    Poll,
    /// Gives one if a poll would surely find no rule. It is quicker than one, but cannot tell an observer why.
    Screen,
    /// Sets the given event's marks for `ago`, and runs its `also on` rules. The [`Verdict`] names the last of those.
    Hear,
    /// Runs every `update`, given the length of the tick.
    Update,
    /// Works out the speed of each state's own clock, from now on.
    Pace,
    /// Gives the first deadline of a timer that is later than now.
    Deadline,
    /// Gives one if a tick can do something even with no deadline and no changed input. Its argument says whether
    /// events are held.
    NeedsTicks,
    /// Gives the first moment at which a tick may make some rule ready other than by a deadline. That is zero if any
    /// tick may, and otherwise no earlier than now.
    NextWake,
    /// Gives the end of the given event's buffer, counted from now on that buffer's clock; zero if it has none.
    Buffer,
    /// Gives one if the given event has a buffer.
    HasBuffer,
    /// Takes the given rule as a whole step.
    Take,
    /// Gives one more than the id of the `run` that has the given ticket, or zero if none has.
    FindRun,
    /// Enters the chart.
    Start,
    /// Exits the chart.
    Stop,
    /// Takes a `force` move to the given state.
    Goto,
    /// Reports the paths of the given rule's move, and gives one if it is `force`.
    Paths,
    /// Notes which states are active, for `came_from`.
    BeginStep,
    /// Runs the `update` of each state that the given path of a transition will leave.
    PendingUpdates,
    /// Spends the given rule's timer and evaluates its arguments.
    Prepare,
    /// Runs the exits and suspensions of the given path.
    Leave,
    /// Runs the given rule's block.
    Block,
    /// Writes the given rule's arguments to the variables of states that stay active.
    Arguments,
    /// Runs the entries and resumptions of the given path.
    Arrive,
    /// Runs one hook and nothing else. [`Hook::argument`] says which.
    Hook,
    /// Starts the task of the given `run`, unless it has finished.
    StartTask,
    /// Cancels the task of the given `run`, whose state is active, if it is running.
    CancelTask,
    /// Gives the given variable its first value.
    FirstValue,
    /// Works out the length of the given rule's timer, if that varies.
    TimerLength,
    /// Enters a child of the given state, which is active, is not parallel and has none.
    Fill,
    /// Enters the given region, whose parent is active.
    Join,
}

impl Entry {
    /// How many there are.
    pub const COUNT: usize = Self::Join as usize + 1;
}

/// A hook that a migration runs by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the hook of that name")]
pub enum Hook {
    Enter,
    Exit,
    Suspend,
    Resume,
}

impl Hook {
    /// What [`Entry::Hook`] takes for this hook of a state.
    pub const fn argument(self, state: StateId) -> u32 {
        4 * state.0 + self as u32
    }

    pub(crate) const fn signal(self, state: StateId) -> Signal {
        match self {
            Self::Enter => Signal::Enter(state),
            Self::Exit => Signal::Exit(state),
            Self::Suspend => Signal::Suspend(state),
            Self::Resume => Signal::Resume(state),
        }
    }
}

/// The result of choosing rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict(pub u64);

impl Verdict {
    /// No state answered.
    pub const NONE: Self = Self(0);
    /// No rule was chosen, and some state defers the event.
    pub const DEFERRED: Self = Self(1);
    /// Regions put their rules in the [`Choice`]; the step is still to be taken.
    pub const CHOSEN: Self = Self(2);
    /// A poll may add this to the verdict of a step after which no poll finds anything and no event waits.
    pub const LAST: u64 = 1 << 40;

    /// This rule was the only one chosen, and has been taken.
    pub const fn taken(rule: RuleId) -> Self {
        Self(rule.0 as u64 + 3)
    }

    #[inline(always)]
    pub(super) const fn is_step(self) -> bool {
        self.0 >= Self::CHOSEN.0
    }

    #[inline(always)]
    pub(super) const fn is_last(self) -> bool {
        self.0 >= Self::LAST
    }

    pub(super) fn rule(self) -> Option<RuleId> {
        (self.0 % Self::LAST).checked_sub(3).map(|rule| RuleId(rule as u32))
    }
}

/// The parts of the run time that a chart uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// It reads the clock.
    pub clock: bool,
    /// It has timers.
    pub timers: bool,
    /// It has a `when c for D`, whose timer a poll sets without taking a step.
    pub delays: bool,
    /// Some state has a `pace`.
    pub paces: bool,
    /// It has rules that are chosen for no event.
    pub polls: bool,
    /// A tick can make a rule ready other than by a deadline.
    pub wakes: bool,
    /// It has `also on` rules, or reads `ago`.
    pub listens: bool,
    /// A settle may ask a query or read `ago`, so it can find something after an event to which no rule reacted.
    pub asks: bool,
    /// It raises events.
    pub queue: bool,
    /// It defers or buffers events.
    pub held: bool,
    /// Some of its events have a buffer.
    pub buffers: bool,
    /// Several regions can answer at once.
    pub choice: bool,
    /// It has a `final` child.
    pub finishes: bool,
    /// The frame to which a tick snaps, in nanoseconds, if it counts in frames.
    pub snap: Option<u64>,
    /// The most values that one event carries.
    pub event_values: usize,
}

impl Needs {
    /// No part at all.
    pub const NONE: Self = Self {
        clock: false,
        timers: false,
        delays: false,
        paces: false,
        polls: false,
        wakes: false,
        listens: false,
        asks: false,
        queue: false,
        held: false,
        buffers: false,
        choice: false,
        finishes: false,
        snap: None,
        event_values: 0,
    };

    /// Whether a `send` is one choice of a rule, and nothing else.
    pub const fn sends_plainly(&self) -> bool {
        !(self.settles() || self.listens || self.choice || self.finishes || self.paces)
    }

    /// Whether anything can happen in a settle.
    #[inline(always)]
    pub const fn settles(&self) -> bool {
        self.polls || !self.offers_only_in_send()
    }

    /// Whether every event comes straight from a `send`, since none is queued or held.
    #[inline(always)]
    pub const fn offers_only_in_send(&self) -> bool {
        !self.queue && !self.held
    }
}

/// A machine's status, with what the run time needs besides. One comparison guards the hot path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Phase {
    /// Settled and idle.
    Running,
    /// Running, but a fault cut its last settle short.
    Faulted,
    /// An input has changed since it settled.
    Stale,
    /// A migration has left a [`Backlog`], which the next settle works off.
    Backlogged,
    /// Never started.
    #[default]
    Unstarted,
    /// Stopped by the game.
    Stopped,
    /// Stopped by a `final` state.
    Finished,
    /// Inside a call. Whoever finds this from outside knows that the call panicked.
    Busy,
    /// Inside a call that has entered a `final` child of the chart.
    Finishing,
}

impl Phase {
    /// The phase that `as u8` made this of.
    #[inline]
    pub(crate) fn from_byte(byte: u8) -> Self {
        use Phase::*;
        match byte {
            0 => Running,
            1 => Faulted,
            2 => Stale,
            3 => Backlogged,
            4 => Unstarted,
            5 => Stopped,
            6 => Finished,
            7 => Busy,
            _ => Finishing,
        }
    }

    /// What the game sees of it.
    #[inline]
    pub const fn status(self) -> Status {
        match self {
            Self::Running | Self::Faulted | Self::Stale | Self::Backlogged => Status::Running,
            Self::Unstarted => Status::Unstarted,
            Self::Stopped => Status::Stopped,
            Self::Finished => Status::Finished,
            Self::Busy | Self::Finishing => Status::Poisoned,
        }
    }
}

/// What a machine keeps outside its slots.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// Its clock. It means nothing unless the chart needs one.
    pub now: u64,
    /// The held events.
    pub held: Option<&'a Held>,
    /// What a migration has left.
    pub backlog: Option<&'a Backlog>,
}

/// A chart, as either back end runs it. The value is the shared part: nothing at all for generated code.
///
/// An accessor gives `None` exactly when [`Needs`] says that the part is not used.
pub trait Backend {
    /// What one agent keeps between calls.
    type Data;
    /// What many agents can share, since they run one at a time.
    type Work;

    /// Whether a settle is so little code that each call may have its own copy.
    const IS_SMALL: bool = false;

    /// Its names and shape.
    fn outline(&self) -> &Outline;
    /// The parts of the run time that it uses.
    fn needs(&self) -> &Needs;
    /// The agent's phase.
    fn phase(data: &Self::Data) -> Phase;
    /// Changes the agent's phase.
    fn set_phase(data: &mut Self::Data, phase: Phase);
    /// Any slot that outlives a step.
    fn read(&self, data: &Self::Data, slot: SlotId) -> u64;
    /// Changes such a slot. The word must be a value of its kind.
    fn write(&self, data: &mut Self::Data, slot: SlotId, word: u64);
    /// The parts that are not in slots.
    fn view<'a>(&self, data: &'a Self::Data, work: &'a Self::Work) -> View<'a>;
    /// Zeroes all but the inputs, the generator and the last ticket.
    fn reset(&self, data: &mut Self::Data);

    /// The clock, which the agents of a crowd share.
    fn clock(_work: &mut Self::Work) -> Option<&mut Clock> {
        None
    }
    /// Where the values of the event on offer go.
    fn event_values<'a>(&self, data: &'a mut Self::Data, work: &'a mut Self::Work) -> &'a mut [u64];
    /// The queue, with the place for the values of an event that leaves it.
    fn queue<'a>(
        &self,
        _data: &'a mut Self::Data,
        _work: &'a mut Self::Work,
    ) -> Option<(&'a mut Queue, &'a mut [u64])> {
        None
    }
    /// The held events, with the place for the values of one that is tried.
    fn held<'a>(&self, _data: &'a mut Self::Data, _work: &'a mut Self::Work) -> Option<(&'a mut Held, &'a mut [u64])> {
        None
    }
    /// The events that a migration has left.
    fn backlog(work: &mut Self::Work) -> &mut Backlog;

    /// The rules that regions have chosen.
    fn choice(_work: &mut Self::Work) -> Option<&mut Choice> {
        None
    }
    /// The record of a long settle.
    fn cycle(_work: &mut Self::Work) -> Option<&mut Cycle> {
        None
    }
    /// Adds the details to the fault that was given last.
    fn explain(&self, work: &Self::Work, fault: Fault) -> Error;
    /// A fault that did not stop the last call, and is still to be reported.
    fn take_late_fault(_work: &mut Self::Work) -> Option<Fault> {
        None
    }
}

/// A back end that can run in the game `G`.
pub trait Execute<G: ?Sized>: Backend {
    /// Runs one program of the plan. One that the plan left out gives zero.
    fn run(&self, entry: Entry, argument: u64, data: &mut Self::Data, work: &mut Self::Work, game: &mut G) -> u64;
    /// Does in one go what a poll that finds nothing and then the updates would, if it has a shortcut for that. Says
    /// whether it did. Such updates do not read the clock.
    #[inline(always)]
    fn update_if_idle(&self, _dt: u64, _data: &mut Self::Data, _work: &mut Self::Work, _game: &mut G) -> bool {
        false
    }
    /// Tells the observer, if there is one.
    fn signal(&self, game: &mut G, signal: Signal);
    /// Whether there may be one.
    fn is_observed(_game: &G) -> bool {
        true
    }
    /// Whether an observer wants to know why rules were not taken.
    fn wants_reasons(game: &G) -> bool;
}

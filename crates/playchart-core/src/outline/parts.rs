//! The entries of an outline's tables.

use super::{ClockId, EventId, Signature, SlotId, StateId, Table, TaskId, Text};
use crate::formula::Formula;
use crate::value::Type;

/// A state, and where a machine keeps its status.
#[derive(Clone, Debug)]
pub struct StateInfo {
    /// Its name, dotted inside a sub-chart.
    pub name: Text,
    /// Its earlier names.
    pub was: Table<Text>,
    /// Whether all its children are active together.
    pub is_parallel: bool,
    /// Whether it is `final`.
    pub is_final: bool,
    /// The child that it enters when it has no history, unless that is worked out each time.
    pub initial: Option<StateId>,
    /// The state around it. The chart is its own parent.
    pub parent: StateId,
    /// The last state inside it, or itself: a subtree is a range of ids.
    pub last: StateId,
    /// Holds the innermost active state of its region, or zero. The state is active if that lies in its subtree.
    pub cell: SlotId,
    /// The clock of its `time`, `since` and timers, unless that is the machine's.
    pub clock: Option<ClockId>,
    /// Its other slots.
    pub kept: Kept,
}

/// What a machine keeps of one state. Each slot exists only if the chart can read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kept {
    /// True while it is suspended.
    pub suspended: Option<SlotId>,
    /// The latest of its suspended children. While it is suspended itself, that is the child that was active.
    pub top: Option<SlotId>,
    /// The state under it on its parent's stack, where that can hold more than one.
    pub below: Option<SlotId>,
    /// The child that exited last.
    pub history: Option<SlotId>,
    /// When it was entered, moved on by the time that it spent suspended.
    pub entered: Option<SlotId>,
    /// When it was entered or resumed, or with a clock of its own last updated. It may be the same slot as `entered`,
    /// or one that it shares with states that it excludes.
    pub woke: Option<SlotId>,
    /// When it was exited or suspended.
    pub left: Option<SlotId>,
    /// Whether it ever was, if the chart reads its `since`.
    pub has_left: Option<SlotId>,
    /// Whether the chart reads its `time`.
    pub time: bool,
}

impl Kept {
    /// No slot at all.
    pub const NOTHING: Self = Self {
        suspended: None,
        top: None,
        below: None,
        history: None,
        entered: None,
        woke: None,
        left: None,
        has_left: None,
        time: false,
    };
}

/// An input or a variable.
#[derive(Clone, Debug)]
pub struct ValueInfo {
    /// Its name, without its state's.
    pub name: Text,
    /// Its earlier names.
    pub was: Table<Text>,
    /// Whether the game cannot read it.
    pub is_private: bool,
    /// Its type.
    pub ty: Type,
    /// The state that declares it.
    pub state: StateId,
    /// Where it is kept.
    pub slot: SlotId,
}

/// A rule.
#[derive(Clone, Debug)]
pub struct RuleInfo {
    /// The state in which it is written.
    pub source: StateId,
    /// Empty for `pop` and for a rule with no move.
    pub targets: Table<StateId>,
    /// The events that trigger it.
    pub events: Table<EventId>,
    /// Whether it is chosen for no event.
    pub is_polled: bool,
    /// Whether it is an `also on`.
    pub listens: bool,
    /// Whether it is an `else` of the rule before it.
    pub continues: bool,
    /// Its line in the file that holds it, from 1.
    pub line: u32,
    /// Its timer, if it has one.
    pub timer: Option<TimerInfo>,
    /// If it is `once`: true from when it is taken until its state is entered again.
    pub spent: Option<SlotId>,
    /// What it says, if it has a timer or is `once`.
    pub wording: Option<Wording>,
}

/// The timer of a rule.
#[derive(Clone, Copy, Debug)]
pub struct TimerInfo {
    /// How it is written.
    pub kind: TimerKind,
    /// Its deadline while its state is active, or the last moment if it is not set. States that exclude each other share
    /// these slots, and one that is not in use is zero.
    pub deadline: SlotId,
    /// Its deadline while its state is suspended, on the clock of when that was left.
    pub paused: Option<SlotId>,
    /// How long it runs.
    pub length: Length,
}

/// The three ways to write a timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimerKind {
    /// `after D`.
    After,
    /// `every D`.
    Every,
    /// `when c for D`.
    For,
}

/// How long a timer runs. With its deadline, that says when it was set, which a migration must know.
#[derive(Clone, Copy, Debug)]
pub enum Length {
    /// Always this many nanoseconds.
    Fixed(u64),
    /// It is worked out each time.
    Varying {
        /// What it was the last time.
        slot: SlotId,
        /// A hash of the expression, by which a save of format 1 knows it.
        formula: u64,
    },
}

/// What a rule says, by which a migration finds it again. Each part is a [phrase](crate::save::phrase).
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Wording {
    /// Its trigger, with the guard.
    pub trigger: Text,
    /// Its transition and its block.
    pub effect: Text,
    /// The length of its timer, with the values of the constants. Empty unless that varies.
    pub length: Text,
}

/// What an event has besides its [`Signature`].
#[derive(Clone, Debug)]
pub struct EventInfo {
    /// Its earlier names.
    pub was: Table<Text>,
    /// The names of its values.
    pub values: Table<Text>,
    /// Whether only the chart can raise it.
    pub is_private: bool,
    /// The clock of its buffer, unless that is the machine's.
    pub clock: Option<ClockId>,
}

/// A task.
#[derive(Clone, Debug)]
pub struct TaskInfo {
    /// Its name, its parameters and its result.
    pub signature: Signature,
    /// Its earlier names.
    pub was: Table<Text>,
}

/// One `run` of a task.
#[derive(Clone, Debug)]
pub struct RunInfo {
    /// The state in which it is written.
    pub state: StateId,
    /// What it runs.
    pub task: TaskId,
    /// The [phrase](crate::save::phrase) of its arguments.
    pub arguments: Text,
    /// Its ticket while it runs, or zero. States that exclude each other share these slots.
    pub ticket: SlotId,
    /// True from its finish until its state is entered again.
    pub finished: SlotId,
    /// True once a rule has been taken for the finish.
    pub taken: SlotId,
    /// What it finished with, if the task has a result.
    pub result: Option<SlotId>,
}

/// A tag.
#[derive(Clone, Debug)]
pub struct TagInfo {
    /// Its name.
    pub name: Text,
    /// Its type. A `str` is an index into the outline's strings.
    pub ty: Type,
    /// Its value when no state sets it, in stored form.
    pub initial: u64,
    /// Its value in a running machine.
    pub value: Formula,
}

/// The clock of a state with a `pace`.
#[derive(Clone, Debug)]
pub struct ClockInfo {
    /// That state.
    pub state: StateId,
    /// What it reads, in nanoseconds.
    pub reading: Formula,
    /// The thousandths of a nanosecond that it has besides.
    pub remainder: Formula,
    /// When the machine's clock will be at which this one reads the argument, at the present speed.
    pub reach: Formula,
    /// Its reading when its speed was last worked out.
    pub base: SlotId,
    /// Its remainder then.
    pub carry: SlotId,
}

/// The events of one `ago`.
#[derive(Clone, Debug)]
pub struct SequenceInfo {
    /// The [phrase](crate::save::phrase) of its list.
    pub events: Text,
    /// The clock of its marks, unless that is the machine's.
    pub clock: Option<ClockId>,
    /// For each event of the list: one more than its mark, or zero with none.
    pub marks: Table<SlotId>,
}

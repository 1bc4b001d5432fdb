//! The names and shape of a chart: all that a game, an observer or a tool may ask of it.
//!
//! A compiled chart keeps its outline in statics, so everything here can be built in a constant.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use core::fmt;

use crate::value::Type;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(#[doc(hidden)] pub u32);

        impl $name {
            /// A small number that tells it from the others of its kind in its chart, for indexing the game's own tables.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A state of one chart.
    StateId;
    /// An event of one chart.
    EventId;
    /// An input of one chart.
    InputId;
    /// A variable of one chart.
    VarId;
    /// A rule of one chart.
    RuleId;
    /// An action or a query of one chart.
    FunctionId;
    /// A stored value of a machine.
    SlotId;
}

impl StateId {
    /// The outermost state. It is never a target, so in a slot it stands for "no state".
    #[doc(hidden)]
    pub const CHART: Self = Self(0);
}

/// Text that is either built in or loaded.
pub type Text = Cow<'static, str>;
/// A table that is either built in or loaded.
pub type Table<T> = Cow<'static, [T]>;

/// Everything that is known of a chart without running it.
#[derive(Clone, Debug)]
pub struct Outline {
    /// In written order, a parent before its children; the chart comes first.
    pub states: Table<StateInfo>,
    /// The events, as signatures with no result.
    pub events: Table<Signature>,
    /// The actions and the queries.
    pub functions: Table<Signature>,
    /// What the game writes.
    pub inputs: Table<ValueInfo>,
    /// What the chart writes.
    pub vars: Table<ValueInfo>,
    /// The rules of each state together, in written order.
    pub rules: Table<RuleInfo>,
    /// The slot of the random generator, if the chart draws.
    pub generator: Option<SlotId>,
    /// The length of a frame, in nanoseconds.
    pub frame: u64,
    /// A hash of the chart's tokens, which comments and layout do not change.
    pub revision: u64,
}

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
    /// When it was entered or resumed. It may be the same slot as `entered`.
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
    /// Empty unless it is an `on` rule.
    pub events: Table<EventId>,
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
        /// A hash of the expression.
        formula: u64,
    },
}

/// The declaration of an action, a query or an event.
///
/// It prints without the names of its parameters, as `play(str)` or `distance(id) -> float`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    name: Text,
    params: Table<Type>,
    result: Option<Type>,
}

impl Signature {
    #[doc(hidden)]
    pub const fn new(name: Text, params: Table<Type>, result: Option<Type>) -> Self {
        Self { name, params, result }
    }

    /// Its name in the chart.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The types of its parameters.
    #[inline]
    pub fn params(&self) -> &[Type] {
        &self.params
    }

    /// What a query answers; `None` for an action or an event.
    #[inline]
    pub fn result(&self) -> Option<Type> {
        self.result
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, Commas(self.params.iter()))?;
        self.result.map_or(Ok(()), |result| write!(f, " -> {result}"))
    }
}

impl Outline {
    /// One state's entry.
    pub fn state(&self, id: StateId) -> &StateInfo {
        &self.states[id.index()]
    }

    /// Every state but the chart itself, in written order.
    pub fn state_ids(&self) -> impl Iterator<Item = StateId> + use<> {
        (1..self.states.len() as u32).map(StateId)
    }

    /// A state's children, in written order.
    pub fn children(&self, parent: StateId) -> impl Iterator<Item = StateId> {
        let after = move |state: StateId| Some(StateId(state.0 + 1)).filter(|&next| next <= self.state(parent).last);
        core::iter::successors(after(parent), move |&child| after(self.state(child).last))
    }

    /// The child of `parent` that is `inner` or contains it, if `inner` lies inside `parent`.
    pub fn child_toward(&self, parent: StateId, mut inner: StateId) -> Option<StateId> {
        if inner <= parent || inner > self.state(parent).last {
            return None;
        }
        while self.state(inner).parent != parent {
            inner = self.state(inner).parent;
        }
        Some(inner)
    }

    /// What a script calls a variable or an input: `hp` at the top level, or `Weapon.ammo` in a state.
    pub fn full_name(&self, value: &ValueInfo) -> String {
        match value.state {
            StateId::CHART => value.name.to_string(),
            state => alloc::format!("{}.{}", self.state(state).name, value.name),
        }
    }

    /// The variables that a state declares.
    pub fn vars_of(&self, state: StateId) -> impl Iterator<Item = (VarId, &ValueInfo)> {
        let first = self.vars.partition_point(|var| var.state < state);
        (first as u32..).map(VarId).zip(&self.vars[first..]).take_while(move |(_, var)| var.state == state)
    }

    /// The rules that are written in a state.
    pub fn rules_of(&self, state: StateId) -> impl Iterator<Item = (RuleId, &RuleInfo)> {
        let first = self.rules.partition_point(|rule| rule.source < state);
        (first as u32..).map(RuleId).zip(&self.rules[first..]).take_while(move |(_, rule)| rule.source == state)
    }
}

/// Prints its items with a comma between them.
pub struct Commas<I>(pub I);

impl<I: Iterator<Item: fmt::Display> + Clone> fmt::Display for Commas<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.clone().enumerate().try_for_each(|(at, item)| write!(f, "{}{item}", if at == 0 { "" } else { ", " }))
    }
}

//! The names and shape of a chart: all that a game, an observer or a tool may ask of it.
//!
//! A compiled chart keeps its outline in statics, so everything here can be built in a constant.

use alloc::borrow::Cow;
use core::fmt;

use crate::value::Type;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(#[doc(hidden)] pub u32);

        impl $name {
            /// Its position in its chart, in written order.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A state of one chart. Index 0 is the chart itself.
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
    /// The length of a frame, in nanoseconds.
    pub frame: u64,
}

/// A state, and where a machine keeps its status.
#[derive(Clone, Debug)]
pub struct StateInfo {
    /// Its name, dotted inside a sub-chart.
    pub name: Text,
    /// The state around it. The chart is its own parent.
    pub parent: StateId,
    /// The last state inside it, or itself: a subtree is a range of ids.
    pub last: StateId,
    /// Holds the innermost active state of its region, or zero. The state is active if that lies in its subtree.
    pub cell: SlotId,
    /// True while it is suspended, if it ever can be.
    pub suspended: Option<SlotId>,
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
}

/// Prints its items with a comma between them.
pub struct Commas<I>(pub I);

impl<I: Iterator<Item: fmt::Display> + Clone> fmt::Display for Commas<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.clone().enumerate().try_for_each(|(at, item)| write!(f, "{}{item}", if at == 0 { "" } else { ", " }))
    }
}

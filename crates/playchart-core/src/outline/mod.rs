//! The names and shape of a chart: all that a game, an observer or a tool may ask of it.
//!
//! A compiled chart keeps its outline in statics, so everything here can be built in a constant.

mod parts;
mod signature;

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use core::fmt;

use crate::enums::EnumType;
use crate::formula::Step;
pub use parts::*;
pub use signature::Signature;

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
    /// A task of one chart.
    TaskId;
    /// A `run` of one chart.
    RunId;
    /// A tag of one chart.
    TagId;
    /// The clock of a state with a `pace`.
    ClockId;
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
    /// The rest of what is known of each event.
    pub event_details: Table<EventInfo>,
    /// The actions and the queries.
    pub functions: Table<Signature>,
    /// What the game writes.
    pub inputs: Table<ValueInfo>,
    /// What the chart writes.
    pub vars: Table<ValueInfo>,
    /// The rules of each state together, in written order.
    pub rules: Table<RuleInfo>,
    /// The enums.
    pub enums: Table<&'static EnumType>,
    /// The tasks.
    pub tasks: Table<TaskInfo>,
    /// The runs of each state together, in written order.
    pub runs: Table<RunInfo>,
    /// The tags.
    pub tags: Table<TagInfo>,
    /// The chart's strings, if some tag is a `str`.
    pub strings: Table<Text>,
    /// In the written order of their states.
    pub clocks: Table<ClockInfo>,
    /// The different lists that `ago` is asked of.
    pub sequences: Table<SequenceInfo>,
    /// The steps of every formula.
    pub formulas: Table<Step>,
    /// The slot with the last ticket that was given out, if the chart has tasks. It outlasts a `start`.
    pub tickets: Option<SlotId>,
    /// The slot of the random generator, if the chart draws.
    pub generator: Option<SlotId>,
    /// The length of a frame, in nanoseconds.
    pub frame: u64,
    /// A hash of the chart's tokens, which comments and layout do not change.
    pub revision: u64,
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

    /// Whether its region's cell can hold this state between steps: it has no children, or they have cells of their own.
    pub fn is_region_leaf(&self, state: StateId) -> bool {
        self.state(state).last == state || self.state(state).is_parallel
    }

    /// Whether the chart's own cell can hold this state between steps.
    pub fn is_chart_leaf(&self, state: StateId) -> bool {
        self.state(state).cell == self.state(StateId::CHART).cell && self.is_region_leaf(state)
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

    /// The tasks that a state runs.
    pub fn runs_of(&self, state: StateId) -> impl DoubleEndedIterator<Item = (RunId, &RunInfo)> {
        let first = self.runs.partition_point(|run| run.state < state);
        let end = self.runs.partition_point(|run| run.state <= state);
        (first..end).map(|id| (RunId(id as u32), &self.runs[id]))
    }

    /// The declaration of the task that a `run` starts.
    pub fn task_of(&self, run: &RunInfo) -> &Signature {
        &self.tasks[run.task.index()].signature
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        (outer..=self.state(outer).last).contains(&inner)
    }

    /// A state and those around it, the chart itself last.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> {
        core::iter::successors(Some(state), |&state| (state != StateId::CHART).then(|| self.state(state).parent))
    }
}

/// Prints its items with a comma between them.
pub struct Commas<I>(pub I);

impl<I: Iterator<Item: fmt::Display> + Clone> fmt::Display for Commas<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.clone().enumerate().try_for_each(|(at, item)| write!(f, "{}{item}", if at == 0 { "" } else { ", " }))
    }
}

//! Where the views of a compiled chart read their values: in its own machine, or in an interpreted one.

use core::fmt;

use crate::interface::AnyState;
use crate::outline::{InputId, StateId, TagId, Text, VarId};
use crate::status::Status;
use crate::value::Word;

/// The slots of one interpreted machine.
#[derive(Clone, Copy)]
pub enum Stored<'a> {
    /// A single one's registers.
    Registers(&'a [u64]),
    /// A row of a crowd.
    Row(&'a [u8]),
}

/// Reads an interpreted machine by the ids of a compiled chart.
pub trait Values: Sync {
    /// Whether a state is active.
    fn is(&self, machine: Stored<'_>, state: StateId) -> bool;
    /// A variable, unless its state has exited.
    fn var(&self, machine: Stored<'_>, var: VarId) -> Option<u64>;
    /// An input.
    fn input(&self, machine: Stored<'_>, input: InputId) -> Option<u64>;
    /// A tag, in a machine with this status and clock.
    fn tag(&self, machine: Stored<'_>, moment: (Status, u64), tag: TagId) -> Option<u64>;
    /// The text that the word of a `str` tag stands for.
    fn text(&self, word: u64) -> &'static str;
}

/// What a view holds.
pub enum Source<'a, D> {
    /// The data of a compiled machine.
    Own(&'a D),
    /// A machine that stands in for one.
    Live(&'a dyn Values, Stored<'a>),
}

impl<D> Source<'_, D> {
    /// Whether a state is active.
    #[inline(always)]
    pub fn is(self, state: impl AnyState<D>) -> bool {
        match self {
            Self::Own(data) => state.is_active_in(data),
            Self::Live(values, machine) => values.is(machine, state.state_id()),
        }
    }

    /// A variable, which `own` reads from the compiled data.
    #[inline(always)]
    pub fn var<T: Word>(self, id: u32, own: impl FnOnce(&D) -> Option<u64>) -> Option<T> {
        match self {
            Self::Own(data) => own(data).map(T::from_word),
            Self::Live(values, machine) => values.var(machine, VarId(id)).map(T::from_word),
        }
    }

    /// The same for an input.
    #[inline(always)]
    pub fn input<T: Word>(self, id: u32, own: impl FnOnce(&D) -> Option<u64>) -> Option<T> {
        match self {
            Self::Own(data) => own(data).map(T::from_word),
            Self::Live(values, machine) => values.input(machine, InputId(id)).map(T::from_word),
        }
    }
}

/// What a view of tags holds. A tag may depend on time.
#[derive(Debug)]
pub struct TagSource<'a, D> {
    /// The slots.
    pub source: Source<'a, D>,
    /// The machine's status, and its clock.
    pub moment: (Status, u64),
}

impl<D> TagSource<'_, D> {
    /// A tag. `own` works it out from the compiled data and the clock, and `first` is its value with no state active.
    #[inline(always)]
    pub fn tag<T: Word>(self, id: u32, first: u64, own: impl FnOnce(&D, u64) -> u64) -> T {
        T::from_word(match (self.source, self.moment) {
            (Source::Own(data), (Status::Running, now)) => own(data, now),
            (Source::Own(_), _) => first,
            (Source::Live(values, machine), moment) => values.tag(machine, moment, TagId(id)).unwrap_or_default(),
        })
    }

    /// The text of a `str` tag. `own` are the compiled chart's strings.
    #[inline(always)]
    pub fn text(self, word: u64, own: &'static [Text]) -> &'static str {
        match self.source {
            Source::Own(_) => &own[word as usize],
            Source::Live(values, _) => values.text(word),
        }
    }
}

impl<D> Clone for TagSource<'_, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D> Copy for TagSource<'_, D> {}

impl<D> Clone for Source<'_, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D> Copy for Source<'_, D> {}

impl<D> fmt::Debug for Source<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

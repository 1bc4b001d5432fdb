//! What calls take and give. The types that `chart!` generates are a thin layer over ids and words.

use crate::outline::{EventId, InputId, Outline, Signature, StateId};
use crate::source::Source;
use crate::value::{Type, Value};

/// The data of a compiled machine, by ids. It is `()` for a loaded one, which never calls these.
pub trait Slots: 'static {
    /// The innermost active state of each region. Two are equal if the same states are active.
    type Cells: PartialEq;

    /// Reads them.
    fn cells(&self) -> Self::Cells;

    /// Writes an input, and says whether that left the machine with something to do.
    fn store(&mut self, _input: InputId, _word: u64) -> bool {
        false
    }

    /// Whether a state is active.
    fn is_active(&self, _state: StateId) -> bool {
        false
    }
}

impl Slots for () {
    type Cells = ();

    fn cells(&self) {}
}

/// An event with its values: a generated enum, or an id with a slice of values or of words.
pub trait AnyEvent: Copy {
    /// Whether it is a generated enum, which cannot be a private event.
    const IS_CHECKED: bool = false;

    /// The game's id for it.
    fn event_id(self) -> EventId;

    /// Whether its values fit what the outline declares under `own`. The Rust compiler has checked those of an enum.
    #[inline(always)]
    fn fits(self, _outline: &Outline, _own: EventId) -> bool {
        true
    }

    /// Whether it fits any event that has no parameters.
    #[inline(always)]
    fn fits_no_parameters(self) -> bool {
        true
    }

    /// Gives what writes its values as words. `own` is the outline's id for it.
    fn writer(self, outline: &Outline, own: EventId) -> impl FnOnce(&mut [u64]);
}

impl AnyEvent for (EventId, &[Value<'_>]) {
    #[inline(always)]
    fn event_id(self) -> EventId {
        self.0
    }

    #[inline]
    fn fits(self, outline: &Outline, own: EventId) -> bool {
        outline.events.get(own.index()).map(Signature::params).is_some_and(|params| {
            params.len() == self.1.len() && self.1.iter().zip(params).all(|(value, &ty)| value.to_word(ty).is_some())
        })
    }

    #[inline(always)]
    fn fits_no_parameters(self) -> bool {
        self.1.is_empty()
    }

    #[inline(always)]
    fn writer(self, outline: &Outline, own: EventId) -> impl FnOnce(&mut [u64]) {
        move |words| {
            for (at, value) in self.1.iter().enumerate() {
                words[at] = value.to_word(outline.events[own.index()].params()[at]).unwrap_or(0);
            }
        }
    }
}

/// Each word must be a value of its parameter's type.
impl AnyEvent for (EventId, &[u64]) {
    #[inline(always)]
    fn event_id(self) -> EventId {
        self.0
    }

    #[inline]
    fn fits(self, outline: &Outline, own: EventId) -> bool {
        outline.events.get(own.index()).is_some_and(|event| event.params().len() == self.1.len())
    }

    #[inline(always)]
    fn fits_no_parameters(self) -> bool {
        self.1.is_empty()
    }

    #[inline(always)]
    fn writer(self, _: &Outline, _: EventId) -> impl FnOnce(&mut [u64]) {
        move |words| words[..self.1.len()].copy_from_slice(self.1)
    }
}

/// An input with a value: a generated enum, or an id with a [`Value`] or a word.
pub trait AnyInput<S>: Copy {
    /// The game's id for it.
    fn input_id(self) -> InputId;
    /// The value, if it fits this type.
    fn word(self, ty: Type) -> Option<u64>;
    /// Writes it to a compiled machine, and says whether that left the machine with something to do.
    fn store(self, slots: &mut S) -> bool;
}

impl AnyInput<()> for (InputId, Value<'_>) {
    #[inline(always)]
    fn input_id(self) -> InputId {
        self.0
    }

    #[inline(always)]
    fn word(self, ty: Type) -> Option<u64> {
        self.1.to_word(ty)
    }

    fn store(self, (): &mut ()) -> bool {
        false
    }
}

/// The word must be a value of the input's type.
impl<S: Slots> AnyInput<S> for (InputId, u64) {
    #[inline(always)]
    fn input_id(self) -> InputId {
        self.0
    }

    #[inline(always)]
    fn word(self, _: Type) -> Option<u64> {
        Some(self.1)
    }

    #[inline]
    fn store(self, slots: &mut S) -> bool {
        slots.store(self.0, self.1)
    }
}

/// A state: a generated enum, or an id.
pub trait AnyState<S>: Copy {
    /// The game's id for it.
    fn state_id(self) -> StateId;
    /// Whether it is active in a compiled machine.
    fn is_active_in(self, slots: &S) -> bool;
}

impl<S: Slots> AnyState<S> for StateId {
    #[inline(always)]
    fn state_id(self) -> StateId {
        self
    }

    #[inline]
    fn is_active_in(self, slots: &S) -> bool {
        slots.is_active(self)
    }
}

/// A generated struct with one method for each value of a kind.
pub trait TypedView<'a, S> {
    /// The view of this machine.
    fn of(source: Source<'a, S>) -> Self;
}

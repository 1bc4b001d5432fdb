//! Reads and writes a loaded machine or an agent by the game's ids.

use playchart_core::interface::{AnyInput, IdMap, Origin, Refusal};
use playchart_core::interpreter::{Bound, InputPlace, Rows};
use playchart_core::runtime;
use playchart_core::source::{Source, Stored, Values};

use crate::{Chart, EventId, InputId, StateId, Status, TagId, Value, VarId};

impl Chart {
    #[doc(hidden)]
    #[inline]
    pub fn is_active(&self, machine: Stored<'_>, state: StateId) -> bool {
        let read = |slot| self.image().read(machine, slot);
        self.ids().state(state).is_some_and(|own| runtime::is_active(self.outline(), read, own))
    }

    #[doc(hidden)]
    pub fn read_var(&self, machine: Stored<'_>, var: VarId) -> Option<Value<'static>> {
        runtime::read_var(self.outline(), |slot| self.image().read(machine, slot), self.ids().var(var)?)
    }

    #[doc(hidden)]
    pub fn read_input(&self, machine: Stored<'_>, input: InputId) -> Option<Value<'static>> {
        self.version.input(input).map(|input| Value::from_word(input.ty, self.image().read(machine, input.slot)))
    }

    /// `moment` is the machine's status and clock.
    #[doc(hidden)]
    pub fn read_tag(&self, machine: Stored<'_>, moment: (Status, u64), tag: TagId) -> Option<Value<'_>> {
        let own = self.ids().tag(tag)?;
        runtime::read_tag(self.outline(), &|slot| self.image().read(machine, slot), moment, own)
    }

    /// An input's place and the word to put there, if the value fits it.
    #[inline(always)]
    pub(crate) fn check_input<Slots>(&self, input: impl AnyInput<Slots>) -> Result<(&InputPlace, u64), Refusal> {
        let fitted = self.version.input(input.input_id()).and_then(|place| Some((place, input.word(place.ty)?)));
        fitted.ok_or_else(|| self.wrong_input(input.input_id()))
    }

    #[cold]
    fn wrong_input(&self, input: InputId) -> Refusal {
        let declared = self.ids().input(input).map(|own| &self.outline().inputs[own.index()]);
        let declared = declared.map(|input| format!("{}: {}", input.name, input.ty));
        Refusal::wrong_values(self.outline(), "input", declared.as_ref().map(|it| it as _))
    }
}

#[doc(hidden)]
impl IdMap for Chart {
    #[inline]
    fn own_state(&self, state: StateId) -> Option<StateId> {
        self.ids().state(state)
    }

    #[inline]
    fn own_event(&self, event: EventId) -> Option<EventId> {
        self.ids().event(event)
    }

    #[inline]
    fn own_input(&self, input: InputId) -> Option<InputId> {
        self.ids().input(input)
    }

    #[inline]
    fn game_state(&self, own: StateId) -> StateId {
        self.ids().game_state(own)
    }
}

#[doc(hidden)]
impl<M, Slots> Origin<Bound<M>, Slots> for Chart {
    fn backend(&self) -> Bound<M> {
        self.bound().for_game()
    }

    #[inline]
    fn source_at<'a>(&'a self, rows: &'a Rows, row: usize) -> Source<'a, Slots> {
        Source::Live(self, self.image().stored_at(rows, row))
    }

    #[inline(always)]
    fn write_at(&self, rows: &mut Rows, row: usize, input: impl AnyInput<Slots>) -> Result<bool, Refusal> {
        let (place, word) = self.check_input(input)?;
        Ok(place.set_in_row(rows, row, word))
    }
}

#[doc(hidden)]
impl Values for Chart {
    #[inline]
    fn is(&self, machine: Stored<'_>, state: StateId) -> bool {
        self.is_active(machine, state)
    }

    fn var(&self, machine: Stored<'_>, var: VarId) -> Option<u64> {
        self.read_var(machine, var).and_then(|value| value.to_word(value.ty()))
    }

    fn input(&self, machine: Stored<'_>, input: InputId) -> Option<u64> {
        self.version.input(input).map(|input| self.image().read(machine, input.slot))
    }

    fn tag(&self, machine: Stored<'_>, moment: (Status, u64), tag: TagId) -> Option<u64> {
        let own = &self.outline().tags[self.ids().tag(tag)?.index()];
        Some(runtime::tag_word(self.outline(), &|slot| self.image().read(machine, slot), moment, own))
    }

    fn text(&self, word: u64) -> &'static str {
        self.version.text(word)
    }
}

//! Machines with the types of a `chart!`, which run either its code or an asset.

use std::any::type_name;

#[cfg(feature = "asset")]
use playchart::{Chart, Live, Migration};
use playchart::{Compiled, Error, StateMachine, Typed, Value};
use playchart_core::interface::{AnyEvent, AnyInput, AnyState, TypedView};
use playchart_core::outline::{EventId, InputId, StateId, Text};
use smallvec::SmallVec;

use crate::StateChart;
use crate::arguments::{Arguments, Name};
use crate::calls::Call;
use crate::kind::{ChartKind, Interprets, Names, Naming};
use crate::machine::AnyMachine;

impl<M: Compiled> ChartKind for M {
    type Event = <M as Typed>::Event;
    type State = <M as Typed>::State;
    type Naming = ByType;
    type Compiled = M;
    #[cfg(feature = "asset")]
    type Interpreted = Live<M>;
    #[cfg(not(feature = "asset"))]
    type Interpreted = M;
}

impl<M: Compiled> StateChart<M> {
    /// A compiled machine, which starts at its first turn.
    pub fn new() -> Self {
        Self::unstarted()
    }

    /// Writes an input, which the machine reacts to at its next turn. If calls are waiting, it waits behind them.
    #[inline]
    pub fn set(&mut self, input: M::Input) {
        if self.idle_on.is_none() || self.wake().write_input(input).is_err() {
            self.set_by_name(input);
        }
    }

    #[inline(never)]
    fn set_by_name(&mut self, input: M::Input) {
        if self.has_calls_ahead() || self.wake().write_input(input).is_err() {
            let declared = &M::OUTLINE.inputs[input.input_id().index()];
            let value = Value::from_word(declared.ty, input.word(declared.ty).unwrap_or_default());
            self.enqueue(Call::Set(Name::Borrowed(&declared.name), value.into()));
        }
    }

    /// Whether a state is active.
    #[inline]
    pub fn is(&self, state: M::State) -> bool {
        self.machine.source().is(state)
    }

    /// The active states, in written order.
    pub fn active(&self) -> impl Iterator<Item = M::State> {
        M::STATES.iter().copied().filter(|&state| self.is(state))
    }

    /// The chart's variables.
    #[inline]
    pub fn vars(&self) -> M::Vars<'_> {
        TypedView::of(self.machine.source())
    }

    /// The inputs, without those that still wait.
    #[inline]
    pub fn inputs(&self) -> M::Inputs<'_> {
        TypedView::of(self.machine.source())
    }

    /// The chart's tags.
    #[inline]
    pub fn tags(&self) -> M::Tags<'_> {
        self.machine.tag_source().into()
    }
}

impl<M: Compiled> Default for StateChart<M> {
    fn default() -> Self {
        Self::new()
    }
}

/// Takes over a machine as it is, such as one that has been seeded or has loaded a save.
impl<M: Compiled> From<M> for StateChart<M> {
    fn from(machine: M) -> Self {
        Self::with_machine(AnyMachine::Compiled(machine), true)
    }
}

/// Names and ids are those of the compiled chart, also while an edited asset runs.
pub struct ByType;

impl<M: Compiled> Naming<M> for ByType {
    fn unstarted() -> M {
        let mut machine = M::default();
        Typed::seed(&mut machine, 0);
        machine
    }

    fn type_path() -> String {
        type_name::<M>().into()
    }

    fn event_name(event: M::Event) -> (Name, Arguments) {
        let declared = &M::OUTLINE.events[event.event_id().index()];
        let mut words = SmallVec::<[u64; 8]>::from_elem(0, declared.params().len());
        event.writer(M::OUTLINE, event.event_id())(&mut words);
        let arguments = declared.params().iter().zip(words).map(|(&ty, word)| Value::from_word(ty, word).into());
        (declared.name().into(), arguments.collect())
    }

    fn state_name(state: M::State) -> Name {
        Name::Borrowed(&M::OUTLINE.state(state.state_id()).name)
    }

    fn event_id(_: &AnyMachine<M>, name: &str) -> Result<EventId, Error> {
        let events = M::OUTLINE.events.iter().zip(&*M::OUTLINE.event_details);
        find("event", name, events.map(|(event, details)| (event.name(), &*details.was))).map(EventId)
    }

    fn input_id(_: &AnyMachine<M>, name: &str) -> Result<InputId, Error> {
        find("input", name, M::OUTLINE.inputs.iter().map(|input| (&*input.name, &*input.was))).map(InputId)
    }

    fn state_id(_: &AnyMachine<M>, name: &str) -> Result<StateId, Error> {
        // The first is the chart itself, whose name a state may share.
        let states = M::OUTLINE.states[1..].iter().map(|state| (&*state.name, &*state.was));
        find("state", name, states).map(|index| StateId(index + 1))
    }

    fn is_active(machine: &AnyMachine<M>, state: &M::State) -> bool {
        machine.source().is(*state)
    }

    fn names(machine: &AnyMachine<M>) -> Names<M> {
        // Of two states that an edit has merged, the first stands for both.
        let named = |&state: &M::State| Some((machine.state_name(state.state_id())?.into(), state));
        M::STATES.iter().rev().filter_map(named).collect()
    }
}

/// The position of what has this name. A call from an older scene may use one that it had before.
fn find<'a>(
    what: &str,
    name: &str,
    declared: impl Iterator<Item = (&'a str, &'a [Text])> + Clone,
) -> Result<u32, Error> {
    let now = declared.clone().position(|(own, _)| own == name);
    let found = now.or_else(|| declared.clone().position(|(_, was)| was.iter().any(|earlier| earlier == name)));
    found.map(|index| index as u32).ok_or_else(|| Error::new(format_args!("the chart has no {what} `{name}`")))
}

impl<M: Compiled + StateMachine<G>, G> Interprets<G> for M {
    #[cfg(feature = "asset")]
    fn fit(chart: &Chart, _: &G) -> Result<Live<M>, Error> {
        Live::of(chart)
    }

    #[cfg(feature = "asset")]
    fn migrate(machine: &mut Live<M>, chart: &Chart, game: &mut G) -> Result<Migration, Error> {
        machine.migrate(chart, game)
    }
}

//! Machines of charts that the game was not compiled with, whose names are strings.

use std::any::type_name;
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::sync::LazyLock;

use playchart::{Chart, Error, EventId, Host, InputId, Machine, Migration, StateId, Value};

use crate::StateChart;
use crate::arguments::{Argument, Arguments, Name};
use crate::calls::Call;
use crate::kind::{ChartKind, Interprets, Names, Naming};
use crate::machine::AnyMachine;

/// What a machine has until its asset has loaded.
static EMPTY: LazyLock<Chart> = LazyLock::new(|| Chart::parse("chart Waiting {}").expect("it is a valid chart"));

/// The [`ChartKind`] of assets with no `chart!`, such as a mod's. Names are strings, and the game is a [`Host`].
///
/// One [`ChartPlugin`](crate::ChartPlugin) runs all such charts. For another with its own host, schedule and component,
/// give any type of your own as `T`.
pub struct Loaded<T = ()>(PhantomData<fn() -> T>);

impl<T> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<T> fmt::Debug for Loaded<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Loaded")
    }
}

impl<T: 'static> ChartKind for Loaded<T> {
    type Event = NamedEvent;
    type State = String;
    type Naming = ByName;
    type Compiled = Machine;
    type Interpreted = Machine;
}

/// An event for a [`Loaded`] chart, such as `NamedEvent::new("Hit").with(10)`. A string converts to one with no values.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedEvent {
    name: Cow<'static, str>,
    values: Vec<Value<'static>>,
}

impl NamedEvent {
    /// The event of this name, with no values yet.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), values: Vec::new() }
    }

    /// Adds its next value. A variant of an enum can be given as text, such as `"Damage.Fire"`.
    #[must_use]
    pub fn with(mut self, value: impl Into<Value<'static>>) -> Self {
        self.values.push(value.into());
        self
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its values.
    pub fn values(&self) -> &[Value<'static>] {
        &self.values
    }
}

impl From<&'static str> for NamedEvent {
    fn from(name: &'static str) -> Self {
        Self::new(name)
    }
}

impl From<String> for NamedEvent {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}

impl<T: 'static> StateChart<Loaded<T>> {
    /// Writes an input, which the machine reacts to at its next turn. If calls are waiting, it waits behind them.
    ///
    /// A variant of an enum can be given as text, such as `"Stance.Low"`. A wrong name or type is a
    /// [`ChartError`](crate::ChartError) at that turn.
    pub fn set(&mut self, input: impl Into<Cow<'static, str>>, value: impl Into<Value<'static>>) {
        let (name, argument) = (input.into(), Argument::from(value.into()));
        // One that does not fit waits too, since errors are reported in the machine's turn.
        if self.has_calls_ahead() || self.wake().set(&name, &argument).is_err() {
            self.enqueue(Call::Set(name, argument));
        }
    }

    /// Whether the chart has a state of this name that is active.
    pub fn is(&self, state: &str) -> bool {
        is_active(self.machine.loaded(), state)
    }

    /// The names of the active states, in written order.
    pub fn active(&self) -> impl Iterator<Item = &str> {
        let machine = self.machine.loaded();
        machine.active().filter_map(|state| machine.chart().state_name(state))
    }

    /// The variable of this name, such as `hp` or `Weapon.ammo`, if the machine has it now.
    pub fn var(&self, var: &str) -> Option<Value<'static>> {
        let machine = self.machine.loaded();
        machine.var(machine.chart().var(var).ok()?)
    }

    /// The input of this name, if the machine has it now.
    pub fn input(&self, input: &str) -> Option<Value<'static>> {
        let machine = self.machine.loaded();
        machine.input(machine.chart().input(input).ok()?)
    }

    /// The tag of this name, if the machine has it now.
    pub fn tag(&self, tag: &str) -> Option<Value<'_>> {
        let machine = self.machine.loaded();
        machine.tag(machine.chart().tag(tag).ok()?)
    }
}

impl<T: 'static> AnyMachine<Loaded<T>> {
    fn loaded(&self) -> &Machine {
        match self {
            Self::Compiled(machine) => machine,
            Self::Interpreted(machine) => machine,
            #[cfg(feature = "inspect")]
            Self::WatchedCompiled(machine) | Self::WatchedInterpreted(machine) => machine,
        }
    }
}

fn is_active(machine: &Machine, state: &str) -> bool {
    machine.chart().state(state).is_ok_and(|state| machine.is(state))
}

/// Names are those of the chart that runs when the call is made.
pub struct ByName;

impl<T: 'static> Naming<Loaded<T>> for ByName {
    fn unstarted() -> Machine {
        Machine::with_seed(&EMPTY, 0)
    }

    fn type_path() -> String {
        format!("bevy_playchart::Loaded<{}>", type_name::<T>())
    }

    fn event_name(event: NamedEvent) -> (Name, Arguments) {
        (event.name, event.values.into_iter().map(Argument::from).collect())
    }

    fn state_name(state: String) -> Name {
        state.into()
    }

    fn event_id(machine: &AnyMachine<Loaded<T>>, name: &str) -> Result<EventId, Error> {
        machine.loaded().chart().event(name)
    }

    fn input_id(machine: &AnyMachine<Loaded<T>>, name: &str) -> Result<InputId, Error> {
        machine.loaded().chart().input(name)
    }

    fn state_id(machine: &AnyMachine<Loaded<T>>, name: &str) -> Result<StateId, Error> {
        machine.loaded().chart().state(name)
    }

    fn is_active(machine: &AnyMachine<Loaded<T>>, state: &String) -> bool {
        is_active(machine.loaded(), state)
    }

    fn names(machine: &AnyMachine<Loaded<T>>) -> Names<Loaded<T>> {
        machine.outline().states[1..].iter().map(|state| (state.name.to_string(), state.name.to_string())).collect()
    }
}

impl<T: 'static, G: Host> Interprets<G> for Loaded<T> {
    fn fit(chart: &Chart, game: &G) -> Result<Machine, Error> {
        Ok(Machine::with_seed(&chart.bind(game)?, 0))
    }

    fn migrate(machine: &mut Machine, chart: &Chart, game: &mut G) -> Result<Migration, Error> {
        machine.migrate(chart, game)
    }
}

//! Machines of charts that the game was not compiled with, whose names are strings.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

#[cfg(feature = "inspect")]
use playchart::inspect::{Inspector, Watched};
use playchart::{Chart, Error, Fault, Host, Machine, Migration, Save, Status, Value};

use crate::StateChart;
use crate::kind::{ChartKind, Drives, Engine, Names, Order};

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
    type Input = NamedInput;
    type Engine = LoadedEngine;
}

/// An event for a [`Loaded`] chart, such as `NamedEvent::new("Hit").with(10)`. A string converts to one with no values.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedEvent {
    name: Cow<'static, str>,
    values: Vec<Value<'static>>,
}

type NamedInput = (Cow<'static, str>, Value<'static>);

impl NamedEvent {
    /// The event of this name, with no values yet.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), values: Vec::new() }
    }

    /// Adds its next value.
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
    /// A wrong name or type is a [`ChartError`](crate::ChartError) at that turn.
    pub fn set(&mut self, input: impl Into<Cow<'static, str>>, value: impl Into<Value<'static>>) {
        self.set_in_order((input.into(), value.into()));
    }

    /// Whether the chart has a state of this name that is active.
    pub fn is(&self, state: &str) -> bool {
        self.engine.is_named(state)
    }

    /// The names of the active states, in written order.
    pub fn active(&self) -> impl Iterator<Item = &str> {
        let machine = self.engine.machine().into_iter();
        machine.flat_map(|machine| machine.active().filter_map(|state| machine.chart().state_name(state)))
    }

    /// The variable of this name, such as `hp` or `Weapon.ammo`, if the machine has it now.
    pub fn var(&self, var: &str) -> Option<Value<'static>> {
        self.engine.machine().and_then(|machine| machine.var(machine.chart().var(var).ok()?))
    }

    /// The input of this name, if the machine has it now.
    pub fn input(&self, input: &str) -> Option<Value<'static>> {
        self.engine.machine().and_then(|machine| machine.input(machine.chart().input(input).ok()?))
    }
}

#[derive(Clone, Default)]
pub enum LoadedEngine {
    #[default]
    Waiting,
    Bare(Box<Machine>),
    #[cfg(feature = "inspect")]
    Watched(Box<Watched<Machine>>),
}

/// Makes the same calls on a bare or a watched machine, which have no trait in common.
macro_rules! once_loaded {
    ($engine:expr, |$machine:ident| $code:expr) => {
        match $engine {
            LoadedEngine::Waiting => unreachable!("calls wait for the asset"),
            LoadedEngine::Bare($machine) => $code,
            #[cfg(feature = "inspect")]
            LoadedEngine::Watched($machine) => $code,
        }
    };
}

impl LoadedEngine {
    fn machine(&self) -> Option<&Machine> {
        match self {
            Self::Waiting => None,
            Self::Bare(machine) => Some(machine),
            #[cfg(feature = "inspect")]
            Self::Watched(machine) => Some(machine),
        }
    }

    fn is_named(&self, state: &str) -> bool {
        self.machine().is_some_and(|machine| machine.chart().state(state).is_ok_and(|state| machine.is(state)))
    }

    fn set_named(&mut self, (name, value): &NamedInput) -> Result<(), Error> {
        once_loaded!(self, |machine| {
            let input = machine.chart().input(name)?;
            machine.set(input, *value).map_err(|fault| machine.explain(fault))
        })
    }
}

impl fmt::Display for LoadedEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.machine() {
            Some(machine) => machine.fmt(f),
            None => Status::Unstarted.fmt(f),
        }
    }
}

impl<T: 'static> Engine<Loaded<T>> for LoadedEngine {
    fn set(&mut self, input: &NamedInput) -> Result<(), Error> {
        self.set_named(input)
    }

    fn is_same_input(one: &NamedInput, other: &NamedInput) -> bool {
        one.0 == other.0
    }

    fn is(&self, state: &String) -> bool {
        self.is_named(state)
    }

    fn names(&self) -> Names<Loaded<T>> {
        let chart = self.machine().map(Machine::chart).into_iter();
        let names = chart.flat_map(|chart| chart.states().filter_map(|state| chart.state_name(state)));
        names.map(|name| (name.into(), name.into())).collect()
    }

    fn status(&self) -> Status {
        self.machine().map_or(Status::Unstarted, Machine::status)
    }

    fn explain(&self, fault: Fault) -> Error {
        self.machine().map_or_else(|| fault.into(), |machine| machine.explain(fault))
    }

    fn save(&self) -> Result<Save, Error> {
        once_loaded!(self, |machine| machine.save())
    }

    fn checksum(&self) -> u64 {
        self.machine().map_or(0, Machine::checksum)
    }

    #[cfg(feature = "inspect")]
    fn watch(&mut self, inspector: &Inspector, name: String) {
        if let Some(machine) = self.machine() {
            *self = Self::Watched(inspector.watch(name, machine.clone()).into());
        }
    }
}

impl<T: 'static, G: Host> Drives<G> for Loaded<T> {
    fn tick(engine: &mut LoadedEngine, dt: Duration, game: &mut G) -> Result<(), Fault> {
        once_loaded!(engine, |machine| machine.tick(dt, game))
    }

    fn obey(engine: &mut LoadedEngine, order: Order<Self>, game: &mut G) -> Result<Option<Migration>, Error> {
        once_loaded!(engine, |machine| {
            let result = match order {
                Order::Start => machine.start(game),
                Order::Stop => machine.stop(game),
                Order::Send(NamedEvent { name, values }) => {
                    let event = machine.chart().event(&name)?;
                    machine.send(event, &values, game).map(drop)
                }
                Order::Goto(name) => {
                    let state = machine.chart().state(&name)?;
                    machine.goto(state, game)
                }
                Order::Set(input) => return engine.set_named(&input).map(|()| None),
                Order::Seed(seed) => {
                    machine.seed(seed);
                    Ok(())
                }
                Order::Load(save) => return machine.load(&save, game).map(Some),
                Order::Migrate(chart) => return machine.migrate(&chart, game).map(Some),
            };
            result.map(|()| None).map_err(|fault| machine.explain(fault))
        })
    }

    fn fit(chart: &Chart, game: &G) -> Result<LoadedEngine, Error> {
        Ok(LoadedEngine::Bare(Machine::new(&chart.bind(game)?).into()))
    }
}

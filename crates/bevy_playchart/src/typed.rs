//! Machines with the types of a `chart!`, which run either its code or an asset.

use std::fmt;
use std::mem::discriminant;
use std::time::Duration;

#[cfg(feature = "inspect")]
use playchart::inspect::{Inspector, Watched};
#[cfg(feature = "asset")]
use playchart::{Chart, Live};
use playchart::{Compiled, Error, Fault, Migration, Observed, Observer, Save, StateMachine, Status, Typed};

use crate::StateChart;
use crate::kind::{ChartKind, Drives, Engine, Names, Order};

/// The rarer forms are boxed, so that compiled machines lie close together.
#[derive(Clone)]
pub enum TypedEngine<M> {
    Compiled(M),
    #[cfg(feature = "asset")]
    Live(Box<Live<M>>),
    #[cfg(feature = "inspect")]
    Watched(Box<Watched<M>>),
    #[cfg(feature = "inspect")]
    WatchedLive(Box<Watched<Live<M>>>),
}

/// Runs the same code on whichever form the engine has. Give `mut` for calls that change it.
macro_rules! in_any_form {
    ($engine:expr, |$machine:ident| $code:expr) => {
        in_any_form!(@ $engine, $machine, $code,)
    };
    ($engine:expr, |mut $machine:ident| $code:expr) => {
        in_any_form!(@ $engine, $machine, $code, mut)
    };
    (@ $engine:expr, $machine:ident, $code:expr, $($mutable:tt)?) => {
        match $engine {
            TypedEngine::Compiled($machine) => $code,
            #[cfg(feature = "asset")]
            TypedEngine::Live(boxed) => {
                let $machine = &$($mutable)? **boxed;
                $code
            }
            #[cfg(feature = "inspect")]
            TypedEngine::Watched(boxed) => {
                let $machine = &$($mutable)? **boxed;
                $code
            }
            #[cfg(feature = "inspect")]
            TypedEngine::WatchedLive(boxed) => {
                let $machine = &$($mutable)? **boxed;
                $code
            }
        }
    };
}

impl<M: Compiled> ChartKind for M {
    type Event = <M as Typed>::Event;
    type State = <M as Typed>::State;
    type Input = <M as Typed>::Input;
    type Engine = TypedEngine<M>;
}

impl<M: Compiled> StateChart<M> {
    /// A compiled machine, which starts at its first turn.
    pub fn new() -> Self {
        M::default().into()
    }

    /// Writes an input, which the machine reacts to at its next turn. If calls are waiting, it waits behind them.
    #[inline]
    pub fn set(&mut self, input: M::Input) {
        self.set_in_order(input);
    }

    /// Whether a state is active.
    #[inline]
    pub fn is(&self, state: M::State) -> bool {
        self.engine.is(&state)
    }

    /// The active states, in written order.
    pub fn active(&self) -> impl Iterator<Item = M::State> {
        M::STATES.iter().copied().filter(|&state| self.is(state))
    }

    /// The chart's variables.
    #[inline]
    pub fn vars(&self) -> M::Vars<'_> {
        in_any_form!(&self.engine, |machine| Typed::vars(machine))
    }

    /// The inputs, without those that still wait.
    #[inline]
    pub fn inputs(&self) -> M::Inputs<'_> {
        in_any_form!(&self.engine, |machine| Typed::inputs(machine))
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
        Self::with_engine(TypedEngine::Compiled(machine))
    }
}

impl<M: Default> Default for TypedEngine<M> {
    fn default() -> Self {
        Self::Compiled(M::default())
    }
}

impl<M: Compiled> fmt::Display for TypedEngine<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        in_any_form!(self, |machine| fmt::Display::fmt(machine, f))
    }
}

impl<M: Compiled> TypedEngine<M> {
    /// What the chart that runs calls a state. An edit may have renamed or removed it.
    fn name_of(&self, state: M::State) -> Option<String> {
        match self {
            #[cfg(feature = "asset")]
            Self::Live(live) => live.state_name(state).map(String::from),
            #[cfg(feature = "inspect")]
            Self::WatchedLive(live) => live.state_name(state).map(String::from),
            _ => Some(state.to_string()),
        }
    }
}

impl<M: Compiled> Engine<M> for TypedEngine<M> {
    #[inline]
    fn set(&mut self, input: &M::Input) -> Result<(), Error> {
        in_any_form!(self, |mut machine| Typed::set(machine, *input));
        Ok(())
    }

    fn is_same_input(one: &M::Input, other: &M::Input) -> bool {
        discriminant(one) == discriminant(other)
    }

    #[inline]
    fn is(&self, state: &M::State) -> bool {
        in_any_form!(self, |machine| Typed::is(machine, *state))
    }

    fn names(&self) -> Names<M> {
        // Of two states that an edit has merged, the first stands for both.
        M::STATES.iter().rev().filter_map(|&state| Some((self.name_of(state)?, state))).collect()
    }

    fn status(&self) -> Status {
        in_any_form!(self, |machine| Typed::status(machine))
    }

    fn explain(&self, fault: Fault) -> Error {
        in_any_form!(self, |machine| Typed::explain(machine, fault))
    }

    fn save(&self) -> Result<Save, Error> {
        in_any_form!(self, |machine| Typed::save(machine))
    }

    fn checksum(&self) -> u64 {
        in_any_form!(self, |machine| Typed::checksum(machine))
    }

    #[cfg(feature = "inspect")]
    fn watch(&mut self, inspector: &Inspector, name: String) {
        *self = match std::mem::take(self) {
            Self::Compiled(machine) => Self::Watched(inspector.watch(name, machine).into()),
            Self::Watched(watched) => Self::Watched(inspector.watch(name, watched.into_inner()).into()),
            Self::Live(live) => Self::WatchedLive(inspector.watch(name, *live).into()),
            Self::WatchedLive(watched) => Self::WatchedLive(inspector.watch(name, watched.into_inner()).into()),
        };
    }
}

/// The last bound is the inspector's. It holds whenever the one before it does, and is here with or without that
/// feature, so that turning it on breaks no generic code.
impl<M, G> Drives<G> for M
where
    M: Compiled + StateMachine<G> + for<'a> StateMachine<Observed<'a, G, dyn Observer>>,
{
    #[inline(always)]
    fn tick(engine: &mut TypedEngine<M>, dt: Duration, game: &mut G) -> Result<(), Fault> {
        match engine {
            TypedEngine::Compiled(machine) => StateMachine::<G>::tick(machine, dt, game),
            #[cfg(feature = "asset")]
            boxed => tick_boxed(boxed, dt, game),
        }
    }

    fn obey(engine: &mut TypedEngine<M>, order: Order<M>, game: &mut G) -> Result<Option<Migration>, Error> {
        match (engine, order) {
            #[cfg(feature = "asset")]
            (TypedEngine::Live(live), Order::Migrate(chart)) => live.migrate(&chart, game).map(Some),
            #[cfg(feature = "inspect")]
            (TypedEngine::WatchedLive(live), Order::Migrate(chart)) => live.migrate(&chart, game).map(Some),
            (engine, order) => in_any_form!(engine, |mut machine| obey::<M, _, G>(machine, order, game)),
        }
    }

    #[cfg(feature = "asset")]
    fn fit(chart: &Chart, _: &G) -> Result<TypedEngine<M>, Error> {
        Ok(TypedEngine::Live(Live::of(chart)?.into()))
    }
}

/// Kept out of the loop over compiled machines.
#[cfg(feature = "asset")]
#[inline(never)]
fn tick_boxed<M, G>(engine: &mut TypedEngine<M>, dt: Duration, game: &mut G) -> Result<(), Fault>
where
    M: Compiled + StateMachine<G> + for<'a> StateMachine<Observed<'a, G, dyn Observer>>,
{
    in_any_form!(engine, |mut machine| StateMachine::<G>::tick(machine, dt, game))
}

fn obey<M, T, G>(machine: &mut T, order: Order<M>, game: &mut G) -> Result<Option<Migration>, Error>
where
    M: Compiled,
    T: StateMachine<G, Event = M::Event, State = M::State, Input = M::Input>,
{
    let result = match order {
        Order::Start => machine.start(game),
        Order::Stop => machine.stop(game),
        Order::Send(event) => machine.send(event, game).map(drop),
        Order::Goto(state) => machine.goto(state, game),
        Order::Load(save) => return machine.load(&save, game).map(Some),
        Order::Set(input) => {
            machine.set(input);
            Ok(())
        }
        Order::Seed(seed) => {
            machine.seed(seed);
            Ok(())
        }
        #[cfg(feature = "asset")]
        Order::Migrate(_) => unreachable!("a machine with an asset is live"),
    };
    result.map(|()| None).map_err(|fault| machine.explain(fault))
}

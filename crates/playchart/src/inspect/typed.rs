//! A watched machine stands in for the machine itself.

use std::time::Duration;

use playchart_core::crowd::Column;

use super::{Watchable, Watched};
use crate::{
    Error, EventId, Fault, Member, Migration, Observed, Observer, Outcome, Save, StateId, StateMachine, Status, Typed,
};

/// Writes calls that go to those of the same name in `$to`.
macro_rules! forward {
    ($to:ty: $(fn $name:ident($($params:tt)*) ($($arg:ident),*) $(-> $result:ty)?;)*) => {$(
        #[inline]
        fn $name($($params)*) $(-> $result)? {
            <$to>::$name($($arg),*)
        }
    )*};
}

impl<M: Typed + Watchable> Member for Watched<M> {
    type Chart = M::Chart;
    type Origin = M::Origin;
}

impl<M: Typed + Watchable> Typed for Watched<M> {
    type Event = M::Event;
    type Input = M::Input;
    type State = M::State;
    type Vars<'a> = M::Vars<'a>;
    type Inputs<'a> = M::Inputs<'a>;

    const STATES: &'static [M::State] = M::STATES;

    forward! { Self:
        fn set(&mut self, input: M::Input) (self, input);
        fn seed(&mut self, seed: u64) (self, seed);
    }

    forward! { M:
        fn is(&self, state: M::State) (self, state) -> bool;
        fn vars(&self) (self) -> M::Vars<'_>;
        fn inputs(&self) (self) -> M::Inputs<'_>;
        fn status(&self) (self) -> Status;
        fn explain(&self, fault: Fault) (self, fault) -> Error;
        fn save(&self) (self) -> Result<Save, Error>;
        fn checksum(&self) (self) -> u64;
        fn __origin(&self) (self) -> (M::Chart, M::Origin);
        fn __next_edit(origin: &mut M::Origin, old: &M::Chart) (origin, old)
            -> Result<Option<(M::Chart, M::Origin)>, Error>;
        fn __event_id(origin: &M::Origin, event: M::Event) (origin, event) -> EventId;
        fn __event_values(event: M::Event, values: &mut [u64]) (event, values);
        fn __state_id(origin: &M::Origin, state: M::State) (origin, state) -> Option<StateId>;
        fn __set(origin: &M::Origin, rows: &mut Column<M>, row: usize, to: M::Input) (origin, rows, row, to) -> bool;
        fn __is(origin: &M::Origin, rows: &Column<M>, row: usize, state: M::State) (origin, rows, row, state) -> bool;
    }

    fn __views<'a>(origin: &'a M::Origin, rows: &'a Column<M>, row: usize) -> (M::Vars<'a>, M::Inputs<'a>) {
        M::__views(origin, rows, row)
    }
}

/// Every machine that runs in a game also runs in that game with an observer, so the last bound always holds.
impl<M, G: ?Sized> StateMachine<G> for Watched<M>
where
    M: Watchable + StateMachine<G> + for<'a> StateMachine<Observed<'a, G, dyn Observer>>,
{
    forward! { Self:
        fn start(&mut self, game: &mut G) (self, game) -> Result<(), Fault>;
        fn send(&mut self, event: M::Event, game: &mut G) (self, event, game) -> Result<Outcome, Fault>;
        fn tick(&mut self, dt: Duration, game: &mut G) (self, dt, game) -> Result<(), Fault>;
        fn goto(&mut self, state: M::State, game: &mut G) (self, state, game) -> Result<(), Fault>;
        fn stop(&mut self, game: &mut G) (self, game) -> Result<(), Fault>;
        fn load(&mut self, save: &Save, game: &mut G) (self, save, game) -> Result<Migration, Error>;
        fn reload(&mut self, game: &mut G) (self, game) -> Result<Option<Migration>, Error>;
    }
}

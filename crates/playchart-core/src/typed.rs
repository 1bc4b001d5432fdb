//! The traits that every machine with Rust types for its events, inputs and states has.

use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::time::Duration;

use crate::crowd::{Column, Member};
use crate::error::{Error, Fault};
use crate::outline::{EventId, StateId};
use crate::runtime::Plays;
use crate::status::{Outcome, Status};

/// The part of [`StateMachine`] that needs no game.
pub trait Typed: Member + Clone + Send + Sync + 'static {
    /// What can be sent.
    type Event: Copy + Debug + PartialEq + Send + Sync;
    /// An input with a value for it.
    type Input: Copy + Debug + PartialEq + Send + Sync;
    /// The states. One prints as its name in the chart.
    type State: Copy + Debug + Display + Eq + Hash + Send + Sync;

    /// A view with one method for each variable.
    type Vars<'a>;

    /// Every state, in written order.
    const STATES: &'static [Self::State];

    /// Writes an input. If that changes it, the next running call settles first.
    fn set(&mut self, input: Self::Input);

    /// Seeds the random generator.
    fn seed(&mut self, seed: u64);

    /// Whether a state is active.
    fn is(&self, state: Self::State) -> bool;

    /// The active states, in written order.
    fn active(&self) -> impl Iterator<Item = Self::State> {
        Self::STATES.iter().copied().filter(|&state| self.is(state))
    }

    /// The chart's variables.
    fn vars(&self) -> Self::Vars<'_>;

    /// Where the machine is in its life.
    fn status(&self) -> Status;

    /// Adds the details, such as the states of a cycle, to the fault that this machine last gave.
    fn explain(&self, fault: Fault) -> Error;

    #[doc(hidden)]
    const __CHART: Self::Chart;
    #[doc(hidden)]
    fn __event_id(event: Self::Event) -> EventId;
    #[doc(hidden)]
    fn __event_values(event: Self::Event, values: &mut [u64]);
    #[doc(hidden)]
    fn __state_id(state: Self::State) -> StateId;
    #[doc(hidden)]
    fn __set(column: &mut Column<Self>, row: usize, input: Self::Input) -> bool;
    #[doc(hidden)]
    fn __is(column: &Column<Self>, row: usize, state: Self::State) -> bool;
    #[doc(hidden)]
    fn __vars(column: &Column<Self>, row: usize) -> Self::Vars<'_>;
}

/// Any typed machine that can run in the game `G`, for code that is written once for all charts.
///
/// A machine from `chart!` has these calls as its own methods too, so they need no import.
pub trait StateMachine<G: ?Sized>: Typed + Member<Chart: Plays<G>> {
    /// Enters the chart afresh and settles, unless it is running. Inputs and the random generator are kept.
    ///
    /// # Errors
    /// A [`Fault`] if the chart does not settle or the machine is poisoned.
    fn start(&mut self, game: &mut G) -> Result<(), Fault>;

    /// Offers an event and settles.
    ///
    /// # Errors
    /// As for `start`, or if too many events are held.
    fn send(&mut self, event: Self::Event, game: &mut G) -> Result<Outcome, Fault>;

    /// Moves game time on: fires the timers on the way, runs each `update`, and settles.
    ///
    /// # Errors
    /// As for `send`, or if the tick holds too many deadlines.
    fn tick(&mut self, dt: Duration, game: &mut G) -> Result<(), Fault>;

    /// Moves to a state whatever is locked, and settles.
    ///
    /// # Errors
    /// As for `send`.
    fn goto(&mut self, state: Self::State, game: &mut G) -> Result<(), Fault>;

    /// Exits every state. Dropping a machine runs no exits, so call this first.
    ///
    /// # Errors
    /// [`Fault::Poisoned`] after a panic in game code.
    fn stop(&mut self, game: &mut G) -> Result<(), Fault>;
}

//! What the plugin needs of a machine, whether its names are Rust's or strings.

use std::collections::HashMap;
use std::fmt::{Debug, Display};
use std::time::Duration;

#[cfg(feature = "asset")]
use playchart::Chart;
use playchart::{Error, Fault, Migration, Observed, Save, Status};

use crate::notices::Listener;

/// What a [`StateChart`](crate::StateChart) can be of: the `Machine` of any [`chart!`](playchart::chart), or `Loaded`.
///
/// Nothing else can implement it.
pub trait ChartKind: Clone + Send + Sync + 'static {
    /// What can be sent.
    type Event: Clone + Debug + Send + Sync;
    /// What names a state.
    type State: Clone + Debug + Display + Eq + Send + Sync;

    #[doc(hidden)]
    type Input: Clone + Send + Sync;
    #[doc(hidden)]
    type Engine: Engine<Self>;
}

/// A [`ChartKind`] whose actions and queries `G` can serve.
#[diagnostic::on_unimplemented(
    message = "`{G}` cannot do the actions and answer the queries of `{Self}`",
    note = "implement the chart's `Game`, or `Host` for `Loaded`, for a `SystemParam`, and name that in the `ChartPlugin`"
)]
pub trait RunsIn<G>: Drives<G> + for<'a, 'b> Drives<Observed<'a, G, Listener<'b, Self>>> {}

impl<G, K: Drives<G> + for<'a, 'b> Drives<Observed<'a, G, Listener<'b, K>>>> RunsIn<G> for K {}

/// The state that each name in a chart's text stands for.
pub type Names<K> = HashMap<String, <K as ChartKind>::State>;

/// A call that waits for the machine's turn.
#[derive(Clone)]
pub enum Order<K: ChartKind> {
    Start,
    Stop,
    Send(K::Event),
    Goto(K::State),
    Load(Box<Save>),
    Set(K::Input),
    Seed(u64),
    #[cfg(feature = "asset")]
    Migrate(Chart),
}

/// The machine inside a component. The default one has not started, and is what waits for an asset.
pub trait Engine<K: ChartKind>: Clone + Default + Display + Send + Sync {
    fn set(&mut self, input: &K::Input) -> Result<(), Error>;
    fn is_same_input(one: &K::Input, other: &K::Input) -> bool;
    fn is(&self, state: &K::State) -> bool;
    fn names(&self) -> Names<K>;
    fn status(&self) -> Status;
    fn explain(&self, fault: Fault) -> Error;
    fn save(&self) -> Result<Save, Error>;
    fn checksum(&self) -> u64;
    /// Shows it to the inspector, under this name in place of any other.
    #[cfg(feature = "inspect")]
    fn watch(&mut self, inspector: &playchart::inspect::Inspector, name: String);
}

/// The calls that need the game.
pub trait Drives<G>: ChartKind {
    fn tick(engine: &mut Self::Engine, dt: Duration, game: &mut G) -> Result<(), Fault>;
    fn obey(engine: &mut Self::Engine, order: Order<Self>, game: &mut G) -> Result<Option<Migration>, Error>;
    /// A new machine of this chart, if the game can serve it.
    #[cfg(feature = "asset")]
    fn fit(chart: &Chart, game: &G) -> Result<Self::Engine, Error>;
}

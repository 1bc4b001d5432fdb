//! The component that holds a machine, and the calls that wait for its turn.

use std::any::type_name;
use std::collections::VecDeque;
use std::fmt;

#[cfg(feature = "asset")]
use bevy_asset::Handle;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use playchart::{Error, Save, Status};

#[cfg(feature = "asset")]
use crate::asset::{ChartAsset, Source};
use crate::kind::{ChartKind, Engine, Order};
use crate::notices::Notice;
use crate::plugin::Setup;

/// An entity's state machine. `K` is the `Machine` of a [`chart!`](playchart::chart), or `Loaded`.
///
/// It runs only in its *turn*, in the system of its [`ChartPlugin`](crate::ChartPlugin). There it takes up any edit to
/// its asset, makes the calls that have waited, in order, and ticks. The first turn starts it.
///
/// Despawning the entity, or removing or replacing the component, makes the calls that still wait and then runs every
/// `exit`, while the entity's other components are still there. Assigning to the component runs none, and
/// leaves its markers as they are until it next moves: `insert` a copy or [`load`](Self::load) a save instead.
#[derive(Component, Clone)]
#[component(on_add = check_for_plugin::<K>)]
pub struct StateChart<K: ChartKind> {
    pub(crate) engine: K::Engine,
    /// Whether its turn is more than a tick. It spares the usual turn a look into `extras`.
    pub(crate) has_errands: bool,
    pub(crate) extras: Option<Box<Extras<K>>>,
}

/// What most machines have no use for in most frames.
#[derive(Clone)]
pub(crate) struct Extras<K: ChartKind> {
    pub orders: VecDeque<Order<K>>,
    /// What observers have yet to hear. They wait here so that a despawn can deliver them before its own.
    pub notices: VecDeque<Notice<K>>,
    #[cfg(feature = "asset")]
    pub source: Option<Source<K>>,
    /// The entity that the inspector knows it as. A clone on another entity must be shown anew.
    #[cfg(feature = "inspect")]
    pub watched_as: Option<Entity>,
}

impl<K: ChartKind> StateChart<K> {
    /// A machine that interprets an asset and takes up each edit to it. Until that has loaded, all calls wait.
    ///
    /// With a `chart!` for `K`, the asset may differ from it as the file of a [`Live`](playchart::Live) machine may.
    #[cfg(feature = "asset")]
    pub fn from_asset(asset: Handle<ChartAsset>) -> Self {
        let mut chart = Self::with_engine(K::Engine::default());
        chart.extras().source = Some(Source { handle: asset, edition: None, own_names: None });
        chart.has_errands = true;
        chart
    }

    /// The asset that it follows, unless it is compiled.
    #[cfg(feature = "asset")]
    pub fn asset(&self) -> Option<&Handle<ChartAsset>> {
        self.source().map(|source| &source.handle)
    }

    /// Sends an event at the next turn.
    pub fn send(&mut self, event: impl Into<K::Event>) {
        self.order(Order::Send(event.into()));
    }

    /// Moves to a state at the next turn, whatever is locked.
    pub fn goto(&mut self, state: impl Into<K::State>) {
        self.order(Order::Goto(state.into()));
    }

    /// Enters the chart afresh at the next turn, if it has stopped or finished by then.
    pub fn start(&mut self) {
        self.order(Order::Start);
    }

    /// Exits every state at the next turn. Only `start` wakes the machine after that.
    pub fn stop(&mut self) {
        self.order(Order::Stop);
    }

    /// Seeds the random generator at the next turn. Every machine's seed is 0 until then.
    pub fn seed(&mut self, seed: u64) {
        self.order(Order::Seed(seed));
    }

    /// Becomes a saved machine at the next turn, and triggers [`Migrated`](crate::Migrated).
    pub fn load(&mut self, save: Save) {
        self.order(Order::Load(save.into()));
    }

    /// Where the machine is in its life. It is `Unstarted` until its first turn, and while it waits for its asset.
    pub fn status(&self) -> Status {
        self.engine.status()
    }

    /// The machine as its last turn left it, with the inputs that were set since, but with no call that still waits.
    ///
    /// # Errors
    /// If it is poisoned, or waits for its asset.
    pub fn save(&self) -> Result<Save, Error> {
        if self.is_waiting() {
            return Err(Error::new("a machine cannot be saved before its chart has loaded"));
        }
        self.engine.save()
    }

    /// A hash of exactly what a save holds, which is the same on every platform.
    pub fn checksum(&self) -> u64 {
        self.engine.checksum()
    }

    pub(crate) fn with_engine(engine: K::Engine) -> Self {
        Self { engine, has_errands: false, extras: None }
    }

    pub(crate) fn extras(&mut self) -> &mut Extras<K> {
        self.extras.get_or_insert_with(|| {
            Box::new(Extras {
                orders: VecDeque::new(),
                notices: VecDeque::new(),
                #[cfg(feature = "asset")]
                source: None,
                #[cfg(feature = "inspect")]
                watched_as: None,
            })
        })
    }

    #[cfg(feature = "asset")]
    pub(crate) fn source(&self) -> Option<&Source<K>> {
        self.extras.as_ref()?.source.as_ref()
    }

    /// Whether it has no chart to run yet.
    pub(crate) fn is_waiting(&self) -> bool {
        #[cfg(feature = "asset")]
        return self.source().is_some_and(|source| source.edition.is_none());
        #[cfg(not(feature = "asset"))]
        false
    }

    pub(crate) fn next_order(&mut self) -> Option<Order<K>> {
        let extras = self.extras.as_mut()?;
        let order = extras.orders.pop_front();
        self.has_errands = !extras.orders.is_empty();
        #[cfg(feature = "asset")]
        (self.has_errands |= extras.source.is_some());
        order
    }

    #[inline]
    pub(crate) fn set_in_order(&mut self, input: K::Input) {
        if self.has_errands || self.engine.set(&input).is_err() {
            self.set_or_queue(input);
        }
    }

    /// An input that does not fit is queued too, since errors are reported in the machine's turn.
    #[inline(never)]
    fn set_or_queue(&mut self, input: K::Input) {
        if !self.is_waiting() && self.extras().orders.is_empty() && self.engine.set(&input).is_ok() {
            return;
        }
        // A game that sets its inputs in every frame of a long pause must not grow the queue.
        let mut latest_inputs = self.extras().orders.iter_mut().rev().map_while(|order| match order {
            Order::Set(input) => Some(input),
            _ => None,
        });
        match latest_inputs.find(|earlier| K::Engine::is_same_input(earlier, &input)) {
            Some(earlier) => *earlier = input,
            None => self.order(Order::Set(input)),
        }
    }

    fn order(&mut self, order: Order<K>) {
        self.extras().orders.push_back(order);
        self.has_errands = true;
    }
}

/// The path to each innermost active state: `Alive > Body > Run, Alive > Guard > Open`.
impl<K: ChartKind> fmt::Display for StateChart<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.engine, f)
    }
}

impl<K: ChartKind> fmt::Debug for StateChart<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let waiting_calls = self.extras.as_ref().map_or(0, |extras| extras.orders.len());
        f.debug_struct("StateChart")
            .field("machine", &format_args!("{self}"))
            .field("waiting_calls", &waiting_calls)
            .finish()
    }
}

/// A machine with no plugin would just stand there, with nothing to say why.
fn check_for_plugin<K: ChartKind>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if !world.contains_resource::<Setup<K>>() {
        let message = format!("nothing runs the chart of {entity}; add a `ChartPlugin::<{}>`", type_name::<K>());
        world.commands().queue(|_: &mut World| -> Result { Err(BevyError::warning(message)) });
    }
}

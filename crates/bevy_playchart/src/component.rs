//! The component that holds a machine.

use std::collections::VecDeque;
use std::fmt;

#[cfg(feature = "asset")]
use bevy_asset::Handle;
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use playchart::{Error, Save, Status, TaskResult, Ticket};
use playchart_core::runtime::Sleep;

#[cfg(feature = "asset")]
use crate::asset::{ChartAsset, Source};
use crate::calls::{Call, CallQueue};
use crate::kind::{ChartKind, Naming, RunsIn};
use crate::lifecycle::{self, Attachment};
use crate::machine::{AnyMachine, CallsInto};
use crate::notifications::Notification;

/// An entity's state machine. `K` is the `Machine` of a [`chart!`](playchart::chart), or `Loaded`.
///
/// It runs only in its *turn*, in the system of its [`ChartPlugin`](crate::ChartPlugin). There it takes up any edit to
/// its asset, makes the calls that have waited, in order, and ticks. The first turn starts it.
///
/// Despawning the entity, or removing or replacing the component, makes the calls that still wait and then runs every
/// `exit`, while the entity's other components are still there.
///
/// Assigning to the component also runs the exits of the old machine, before the new one's first turn. If the new value
/// is a copy from the same entity, it rewinds the machine instead, and no hook runs.
#[derive(Component)]
#[component(on_insert = lifecycle::on_insert::<K>, clone_behavior = Custom(lifecycle::clone_or_move::<K>), map_entities)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, type_path = false, Clone(crate::scene::capture), Component, Debug, Serialize, Deserialize)
)]
pub struct StateChart<K: ChartKind> {
    pub(crate) machine: AnyMachine<K>,
    /// The entity on which its next turn is only a tick. It spares the usual turn a look into `details`.
    pub(crate) idle_on: Option<Entity>,
    /// It counts only while the machine is idle, and each tick sets it anew.
    pub(crate) sleep: Sleep,
    pub(crate) details: Box<Details<K>>,
}

/// What most machines have no use for in most frames.
pub(crate) struct Details<K: ChartKind> {
    /// Tells it from other machines, whose tickets have the same numbers. Zero until it is on an entity.
    pub serial: u64,
    pub queue: CallQueue,
    /// What observers have yet to get. They wait here so that a despawn can deliver them before its own.
    pub notifications: VecDeque<Notification<K>>,
    pub attachment: Attachment<K>,
    /// If not, its first turn seeds it.
    pub is_seeded: bool,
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
        let mut chart = Self::unstarted();
        chart.details.source = Some(Source::new(asset));
        chart
    }

    /// The asset that it follows, unless it is compiled.
    #[cfg(feature = "asset")]
    pub fn asset(&self) -> Option<&Handle<ChartAsset>> {
        self.details.source.as_ref().map(|source| &source.handle)
    }

    /// Sends an event at the next turn.
    pub fn send(&mut self, event: impl Into<K::Event>) {
        let (name, arguments) = K::Naming::event_name(event.into());
        self.enqueue(Call::Send(name, arguments));
    }

    /// Finishes a task at the next turn. A ticket whose task is not running by then is dropped.
    pub fn finish<R: TaskResult>(&mut self, ticket: Ticket<R>, result: R) {
        self.enqueue(Call::Finish(ticket.to_bits(), result.into_value()));
    }

    /// Whether the machine would take or hear this event now, before the calls that wait. Nothing changes.
    ///
    /// `game` answers the queries. If it has a [`ChartEntity`](crate::ChartEntity), ask a
    /// [`ChartProbe`](crate::ChartProbe) instead. The answer is `false` while the machine waits for its asset.
    ///
    /// # Errors
    /// If the event does not fit the chart, or sending it would be a fault.
    pub fn can<G>(&self, event: impl Into<K::Event>, game: &mut G) -> Result<bool, Error>
    where
        K: RunsIn<G>,
    {
        Ok(!self.is_waiting() && <K as CallsInto<G>>::can(&self.machine, K::Naming::event_name(event.into()), game)?)
    }

    /// Moves to a state at the next turn, whatever is locked.
    pub fn goto(&mut self, state: impl Into<K::State>) {
        self.enqueue(Call::Goto(K::Naming::state_name(state.into())));
    }

    /// Enters the chart afresh at the next turn, if it has stopped or finished by then.
    pub fn start(&mut self) {
        self.enqueue(Call::Start);
    }

    /// Exits every state at the next turn. Only `start` wakes the machine after that.
    pub fn stop(&mut self) {
        self.enqueue(Call::Stop);
    }

    /// Seeds the random generator at the next turn. With no seed, each machine draws differently.
    pub fn seed(&mut self, seed: u64) {
        self.enqueue(Call::Seed(seed));
    }

    /// Becomes a saved machine at the next turn, and triggers [`Migrated`](crate::Migrated).
    pub fn load(&mut self, save: Save) {
        self.enqueue(Call::Load(save.into()));
    }

    /// Where the machine is in its life. It is `Unstarted` until its first turn, and while it waits for its asset.
    pub fn status(&self) -> Status {
        self.machine.status()
    }

    /// The machine as its last turn left it, with the inputs that were set since, but with no call that still waits.
    ///
    /// A machine that is to load a save at its first turn, as one from a scene is, gives that save.
    ///
    /// # Errors
    /// If it is poisoned, or waits for its asset.
    pub fn save(&self) -> Result<Save, Error> {
        if let Some(save) = self.first_load() {
            return Ok(save.clone());
        }
        if self.is_waiting() {
            return Err(Error::new("a machine cannot be saved before its chart has loaded"));
        }
        self.machine.save()
    }

    /// The save that it will begin with, if it has had no turn.
    pub(crate) fn first_load(&self) -> Option<&Save> {
        match self.details.queue.calls.front() {
            Some(Call::Load(save)) if !self.details.is_seeded => Some(save),
            _ => None,
        }
    }

    /// A machine that has not started, and that the plugin will seed.
    pub(crate) fn unstarted() -> Self {
        Self::with_machine(AnyMachine::unstarted(), false)
    }

    pub(crate) fn with_machine(machine: AnyMachine<K>, is_seeded: bool) -> Self {
        let details = Details {
            serial: 0,
            queue: CallQueue::new(),
            notifications: VecDeque::new(),
            attachment: Attachment::detached(None),
            is_seeded,
            #[cfg(feature = "asset")]
            source: None,
            #[cfg(feature = "inspect")]
            watched_as: None,
        };
        Self { machine, idle_on: None, sleep: Sleep::AWAKE, details: details.into() }
    }

    /// A new machine of the same chart, for which these calls wait.
    fn with_calls(&self, calls: impl Iterator<Item = Call>) -> Self {
        let mut chart = Self::unstarted();
        #[cfg(feature = "asset")]
        {
            chart.details.source = self.details.source.as_ref().map(Source::for_new_machine);
        }
        chart.details.queue.calls.extend(calls);
        chart
    }

    /// A new machine with the same inputs.
    pub(crate) fn restarted(&self) -> Self {
        let waiting = self.details.queue.calls.iter().filter(|call| matches!(call, Call::Set(..))).cloned();
        self.with_calls(self.inputs_as_calls().chain(waiting))
    }

    /// A new machine that becomes this one at its first turn. Unlike a clone, it starts the running tasks again.
    pub(crate) fn reloaded(&self) -> Result<Self, Error> {
        let waiting = self.details.queue.calls.iter().filter(|call| !matches!(call, Call::Finish(..))).cloned();
        Ok(if self.details.is_seeded {
            self.with_calls([Call::Load(self.save()?.into())].into_iter().chain(waiting))
        } else {
            // A save would give every copy the same seed.
            self.with_calls(self.inputs_as_calls().chain(waiting))
        })
    }

    /// For the inputs that differ from a new compiled machine's.
    fn inputs_as_calls(&self) -> impl Iterator<Item = Call> {
        let defaults = Vec::from_iter(AnyMachine::<K>::unstarted().inputs());
        let is_default = move |input: &_| (!self.has_asset() || self.is_waiting()) && defaults.contains(input);
        self.machine.inputs().filter(move |input| !is_default(input)).map(|(name, value)| Call::Set(name, value.into()))
    }

    pub(crate) fn has_asset(&self) -> bool {
        #[cfg(feature = "asset")]
        return self.details.source.is_some();
        #[cfg(not(feature = "asset"))]
        false
    }

    /// Whether it has no chart to run yet.
    pub(crate) fn is_waiting(&self) -> bool {
        #[cfg(feature = "asset")]
        return self.details.source.as_ref().is_some_and(|source| source.version.is_none());
        #[cfg(not(feature = "asset"))]
        false
    }

    /// Whether an input must wait, to keep its place among the calls.
    pub(crate) fn has_calls_ahead(&self) -> bool {
        self.is_waiting() || !self.details.queue.calls.is_empty()
    }

    /// For a change to the machine outside its turn.
    #[inline]
    pub(crate) fn wake(&mut self) -> &mut AnyMachine<K> {
        self.sleep = Sleep::AWAKE;
        &mut self.machine
    }

    pub(crate) fn enqueue(&mut self, call: Call) {
        self.details.queue.push(call);
        self.idle_on = None;
        self.report_overflow_soon();
    }
}

/// A snapshot, with the calls that wait. Where it is inserted it carries on as a loaded save does, with no hook.
impl<K: ChartKind> Clone for StateChart<K> {
    fn clone(&self) -> Self {
        let details = Details {
            serial: self.details.serial,
            queue: self.details.queue.clone(),
            notifications: VecDeque::new(),
            attachment: Attachment::detached(self.details.attachment.entity),
            is_seeded: self.details.is_seeded,
            #[cfg(feature = "asset")]
            source: self.details.source.clone(),
            #[cfg(feature = "inspect")]
            watched_as: self.details.watched_as,
        };
        Self { machine: self.machine.clone(), idle_on: None, sleep: Sleep::AWAKE, details: details.into() }
    }
}

/// The path to each innermost active state: `Alive > Body > Run, Alive > Guard > Open`.
impl<K: ChartKind> fmt::Display for StateChart<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.machine, f)
    }
}

impl<K: ChartKind> fmt::Debug for StateChart<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StateChart")
            .field("machine", &format_args!("{self}"))
            .field("waiting_calls", &self.details.queue.calls.len())
            .finish()
    }
}

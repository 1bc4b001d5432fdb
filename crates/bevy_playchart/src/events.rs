//! The events that go to a machine and come from it.

use std::any::{TypeId, type_name};
use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use playchart::{Error, Migration};

use crate::ChartKind;

/// Trigger this to send an event to an entity's machine, as [`StateChart::send`](crate::StateChart::send) does.
///
/// It does nothing if the entity is gone or has no such machine.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ChartEvent<K: ChartKind> {
    /// The entity with the machine.
    pub entity: Entity,
    /// What it is sent.
    pub event: K::Event,
}

impl<K: ChartKind> ChartEvent<K> {
    /// An event for this entity.
    pub fn new(entity: Entity, event: impl Into<K::Event>) -> Self {
        Self { entity, event: event.into() }
    }
}

macro_rules! state_events {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(EntityEvent, Clone, Debug)]
        #[non_exhaustive]
        pub struct $name<K: ChartKind> {
            /// The entity with the machine.
            pub entity: Entity,
            /// The state.
            pub state: K::State,
        }
    )*};
}

state_events! {
    /// A machine entered a state.
    ///
    /// Like the other events from a machine, it is triggered when commands are next applied, in the order in which
    /// things happened. The machine may have moved on by then.
    Entered;
    /// A machine left a state. If a despawn was the cause, the entity is gone by the time that this is triggered.
    Exited;
    /// A `push` suspended a state.
    Suspended;
    /// A `pop` resumed a state.
    Resumed;
}

/// A machine reached a `final` state at the top level of its chart, and has stopped.
#[derive(EntityEvent, Clone, Debug)]
pub struct Finished<K: ChartKind> {
    /// The entity with the machine.
    pub entity: Entity,
    pub(crate) kind: PhantomData<K>,
}

/// A machine took up an edit to its asset, or loaded a save.
#[derive(EntityEvent, Clone, Debug)]
pub struct Migrated<K: ChartKind> {
    /// The entity with the machine.
    pub entity: Entity,
    /// What was dropped, added or reset on the way.
    pub migration: Migration,
    pub(crate) kind: PhantomData<K>,
}

/// A machine had a fault, or a call or an asset did not fit it. The other machines go on.
///
/// It is triggered on the entity, and then given to Bevy's error handler as a [`BevyError`] of the severity `Error`,
/// which the default handler logs.
#[derive(EntityEvent, Clone, Debug)]
pub struct ChartError {
    /// The entity with the machine.
    pub entity: Entity,
    /// What went wrong.
    pub error: Error,
    kind: TypeId,
    kind_name: &'static str,
}

impl ChartError {
    /// Whether it was the entity's `StateChart<K>`, and not another of its machines.
    pub fn is_of<K: ChartKind>(&self) -> bool {
        self.kind == TypeId::of::<K>()
    }

    #[cold]
    pub(crate) fn report<K: ChartKind>(commands: &mut Commands, entity: Entity, error: Error) {
        let mut report = Self { entity, error, kind: TypeId::of::<K>(), kind_name: type_name::<K>() };
        commands.queue(move |world: &mut World| -> Result {
            world.trigger_ref(&mut report);
            Err(BevyError::error(report))
        });
    }
}

impl fmt::Display for ChartError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` of entity {}: {}", self.kind_name, self.entity, self.error)
    }
}

impl std::error::Error for ChartError {}

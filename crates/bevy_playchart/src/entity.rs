//! Tells an action or a query which entity it is for.
//!
//! The game's parameter is its own type, so the plugin cannot write into it. Instead the two share a cell, which is
//! handed over while Bevy sets up the system's parameters, one after the other. Each system has a cell of its own.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{StaticSystemParam, SystemParam, SystemParamValidationError};

use crate::tasks::{self, FinishFn};
use crate::{ChartKind, StateChart};

/// The entity whose machine is calling. Put it in the system parameter that does a chart's actions and queries.
///
/// In the exits of a despawn, queries still see the entity but commands come too late: use `try_insert` and the like.
///
/// ```
/// use bevy::{ecs::system::SystemParam, prelude::*};
/// use bevy_playchart::prelude::*;
///
/// chart! { chart Lift { action rise(by: float); update { rise(0.1); } } }
///
/// #[derive(SystemParam)]
/// struct Shaft<'w, 's> {
///     entity: ChartEntity<'s>,
///     places: Query<'w, 's, &'static mut Transform>,
/// }
///
/// impl lift::Game for Shaft<'_, '_> {
///     fn rise(&mut self, by: f32) {
///         if let Ok(mut place) = self.places.get_mut(self.entity.get()) {
///             place.translation.y += by;
///         }
///     }
/// }
///
/// fn main() {
///     App::new().add_plugins(ChartPlugin::<lift::Machine, Shaft>::default());
/// }
/// ```
#[derive(SystemParam)]
pub struct ChartEntity<'s> {
    cell: Local<'s, SharedCell>,
}

impl ChartEntity<'_> {
    /// The entity.
    ///
    /// # Panics
    /// In a system of your own, where no machine is calling.
    #[inline]
    #[track_caller]
    pub fn get(&self) -> Entity {
        Entity::try_from_bits(self.cell().entity.load(Relaxed)).expect(MISUSE)
    }

    /// The serial number of the machine that is calling, and how to finish its tasks.
    #[track_caller]
    pub(crate) fn machine(&self) -> (u64, FinishFn) {
        (self.cell().serial.load(Relaxed), self.cell().finish)
    }

    #[inline]
    #[track_caller]
    fn cell(&self) -> &Cell {
        self.cell.0.as_deref().expect(MISUSE)
    }
}

const MISUSE: &str = "`ChartEntity` and `ChartTasks` are only for a chart's actions and queries";

/// The game's parameter, between the two ends of the handover.
#[derive(SystemParam)]
pub(crate) struct Game<'w, 's, K: ChartKind, G: SystemParam + 'static> {
    pub caller: Local<'s, Caller<K>>,
    /// An error would otherwise make Bevy skip the system in silence, as a `Single` with no match does.
    pub param: Result<StaticSystemParam<'w, 's, G>, SystemParamValidationError>,
    _end: Local<'s, EndOfHandover>,
}

/// Which machine is calling.
struct Cell {
    entity: AtomicU64,
    serial: AtomicU64,
    finish: FinishFn,
}

#[derive(Resource)]
struct Handover(Option<Arc<Cell>>);

/// The plugin's end of the cell.
pub(crate) struct Caller<K>(Arc<Cell>, PhantomData<K>);

impl<K: ChartKind> Caller<K> {
    pub fn set(&self, entity: Entity, chart: &StateChart<K>) {
        self.0.entity.store(entity.to_bits(), Relaxed);
        self.0.serial.store(chart.details.serial, Relaxed);
    }

    /// The same, but it spares a chart with no tasks the look into its details.
    #[inline]
    pub fn set_for_tick(&self, entity: Entity, chart: &StateChart<K>) {
        self.0.entity.store(entity.to_bits(), Relaxed);
        self.0.serial.store(if chart.machine.has_tasks() { chart.details.serial } else { 0 }, Relaxed);
    }
}

impl<K: ChartKind> FromWorld for Caller<K> {
    fn from_world(world: &mut World) -> Self {
        let cell = Arc::new(Cell { entity: 0.into(), serial: 0.into(), finish: tasks::finish_in::<K> });
        world.insert_resource(Handover(Some(cell.clone())));
        Self(cell, PhantomData)
    }
}

/// The game's end. `None` in a system of the game's own.
struct SharedCell(Option<Arc<Cell>>);

impl FromWorld for SharedCell {
    fn from_world(world: &mut World) -> Self {
        Self(world.get_resource::<Handover>().and_then(|handover| handover.0.clone()))
    }
}

struct EndOfHandover;

impl FromWorld for EndOfHandover {
    fn from_world(world: &mut World) -> Self {
        world.insert_resource(Handover(None));
        Self
    }
}

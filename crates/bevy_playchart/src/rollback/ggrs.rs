//! Keeps the machines of bevy_ggrs's peers alike.

use std::hash::{Hash, Hasher};

use bevy_app::{App, Plugin};
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ChecksumFlag, ChecksumPart, GgrsComponentSnapshots, LoadWorld, LoadWorldSystems,
    RollbackApp, RollbackDespawned, RollbackFrameCount, RollbackId, RollbackOrdered, SaveWorld, SaveWorldSystems,
    checksum_hasher,
};

use super::{begin_restore, end_restore};
use crate::{ChartKind, ChartTask, StateChart, ids, systems};

/// For a chart that runs in `GgrsSchedule`.
pub(crate) fn follow_rollbacks<K: ChartKind>(app: &mut App) {
    let after_frame = systems::request_sweep::<K>.after(AdvanceWorldSystems::Main).before(AdvanceWorldSystems::Last);
    app.add_observer(exit_when_hidden::<K>).add_systems(AdvanceWorld, after_frame).add_systems(
        LoadWorld,
        (
            begin_restore.before(LoadWorldSystems::EntityResurrect),
            map_respawned::<K>.in_set(LoadWorldSystems::Mapping),
            end_restore.after(LoadWorldSystems::Mapping),
        ),
    );
}

pub(crate) fn add_snapshots<K: ChartKind>(app: &mut App) {
    app.rollback_component_with_clone::<StateChart<K>>()
        .add_systems(SaveWorld, update_checksum::<K>.in_set(SaveWorldSystems::Checksum));
    if !app.is_plugin_added::<TaskSnapshots>() {
        app.add_plugins(TaskSnapshots);
    }
}

/// Once for all charts.
struct TaskSnapshots;

impl Plugin for TaskSnapshots {
    fn build(&self, app: &mut App) {
        app.rollback_component_with_clone::<ChartTask>();
    }
}

/// `despawn_rollback` despawns at once on a peer that has confirmed the frame, and only hides the entity on the others.
/// These must run the same exits in the same frame, and none when the entity really goes.
fn exit_when_hidden<K: ChartKind>(hidden: On<Add, RollbackDespawned>, mut commands: Commands) {
    let entity = hidden.entity;
    commands.queue(move |world: &mut World| {
        // As in a despawn, the queries of the exits see the entity, but their commands and observers do not.
        let with_machine = world.get_entity_mut(entity).ok().filter(EntityWorldMut::contains::<StateChart<K>>);
        let Some(mark) = with_machine.and_then(|mut entity| entity.take::<RollbackDespawned>()) else { return };
        world.commands().entity(entity).try_insert(mark);
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<StateChart<K>>();
        }
    });
}

/// A rollback gives an entity that it spawns again a new id.
///
/// bevy_ggrs's own mapping passes over the components of such an entity, so it is not used.
fn map_respawned<K: ChartKind>(
    snapshots: Res<GgrsComponentSnapshots<Entity>>,
    entities: Query<(Entity, &RollbackId)>,
    mut charts: Query<&mut StateChart<K>, With<RollbackId>>,
    mut tasks: Query<&mut ChartTask>,
) {
    let then_and_now = entities.iter().filter_map(|(now, id)| Some((*snapshots.get().get(id)?, now)));
    let mut respawned: EntityHashMap<Entity> = then_and_now.filter(|(then, now)| then != now).collect();
    if !respawned.is_empty() {
        charts.iter_mut().for_each(|mut chart| MapEntities::map_entities(&mut *chart, &mut respawned));
        tasks.iter_mut().for_each(|mut task| task.owner = respawned.get_mapped(task.owner));
    }
}

/// Numbers that are the same on every peer, as an `Entity` is not.
#[derive(SystemParam)]
pub(crate) struct SharedNumbers<'w, 's> {
    ids: Query<'w, 's, &'static RollbackId>,
    ordered: Option<Res<'w, RollbackOrdered>>,
    frame: Option<Res<'w, RollbackFrameCount>>,
}

impl SharedNumbers<'_, '_> {
    /// `None` for an entity that is gone, hidden or not rolled back.
    pub fn of(&self, entity: Entity) -> Option<u64> {
        Some(self.ordered.as_ref()?.order(*self.ids.get(entity).ok()?))
    }

    /// One for this entity in this frame.
    pub fn for_seed(&self, entity: Entity) -> Option<u64> {
        Some(self.of(entity)? ^ u64::from(self.frame.as_ref()?.0.cast_unsigned()) << 32)
    }
}

fn update_checksum<K: ChartKind>(
    mut commands: Commands,
    numbers: SharedNumbers,
    charts: Query<(Entity, &StateChart<K>), With<RollbackId>>,
    part: Option<Single<&mut ChecksumPart, With<ChecksumFlag<StateChart<K>>>>>,
) {
    let shared_id = |id| ids::as_entity(id).map_or(id, |entity| numbers.of(entity).map_or(u64::MAX, |n| n | 1 << 63));
    let hashes = charts.iter().map(|(entity, chart)| {
        let mut hasher = checksum_hasher();
        (numbers.of(entity).unwrap_or(u64::MAX), chart.checksum_with(shared_id)).hash(&mut hasher);
        hasher.finish()
    });
    // A sum, since the order of a query differs between peers.
    let checksum = ChecksumPart(hashes.fold(0, u64::wrapping_add).into());
    match part {
        Some(mut part) => **part = checksum,
        None => _ = commands.spawn((checksum, ChecksumFlag::<StateChart<K>>::default())),
    }
}

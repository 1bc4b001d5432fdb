//! The entities that a machine holds as values of the type `id`.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;

use crate::{ChartKind, StateChart};

/// An `id` below this is a plain number. As an entity it would have an index that no world reaches.
const FIRST_ENTITY: u64 = 1 << 31;

pub(crate) fn as_entity(id: u64) -> Option<Entity> {
    Entity::try_from_bits(id).filter(|_| id >= FIRST_ENTITY)
}

impl<K: ChartKind> StateChart<K> {
    /// Replaces each value of the type `id`: in variables, inputs, held events and the calls that wait.
    pub fn map_ids(&mut self, mut map: impl FnMut(u64) -> u64) {
        self.wake().map_ids(&mut map);
        self.details.queue.calls.iter_mut().for_each(|call| call.map_ids(&mut map));
    }

    /// A hash of what a save holds, which is the same on every platform.
    ///
    /// All entities count as the same `id`, since peers number them differently. To tell them apart, use
    /// [`checksum_with`](Self::checksum_with).
    pub fn checksum(&self) -> u64 {
        self.checksum_with(|id| as_entity(id).map_or(id, |_| FIRST_ENTITY))
    }

    /// A hash of what a save holds, with `map(id)` in place of each `id`.
    pub fn checksum_with(&self, mut map: impl FnMut(u64) -> u64) -> u64 {
        self.machine.checksum_with(&mut map)
    }
}

/// Maps each `id` that came from `Entity::to_bits`. An `id` below 2³¹ is a plain number, and stays as it is.
impl<K: ChartKind> MapEntities for StateChart<K> {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.map_ids(|id| as_entity(id).map_or(id, |entity| mapper.get_mapped(entity).to_bits()));
    }
}

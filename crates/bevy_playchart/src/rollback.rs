//! Lets a rollback library, such as bevy_ggrs, put an earlier world back.
//!
//! A [`StateChart`](crate::StateChart) is `Clone`, with the calls that wait in it, and has a `checksum`. That is enough
//! for a machine that lives through the frames that are undone. One that was spawned in them is despawned by the
//! rollback, and must not run its exits, since it has then never been. So run these two systems around the restoring.

use bevy_ecs::prelude::*;

#[derive(Resource, Default)]
pub(crate) struct Restoring(pub bool);

/// From here on a machine that is despawned, removed or replaced goes in silence.
pub fn begin_restore(world: &mut World) {
    world.insert_resource(Restoring(true));
}

/// From here on machines run their exits again.
pub fn end_restore(world: &mut World) {
    world.insert_resource(Restoring(false));
}

//! Follows a machine when it is inserted, cloned, moved or assigned over.
//!
//! Bevy has no hook for an assignment. So a machine on an entity is *attached* to its plugin's [`Inbox`], and puts
//! itself there if it is dropped. The plugin then runs its exits.

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_ecs::entity::{ComponentCloneCtx, SourceComponent};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use playchart::Status;

use crate::plugin::Settings;
use crate::rollback::Restoring;
use crate::{ChartKind, StateChart, tasks};

/// The entities that the plugin must look at even if they get no turn, each with the machines that it has lost.
pub(crate) struct Inbox<K: ChartKind>(Mutex<BTreeMap<Entity, Vec<StateChart<K>>>>);

impl<K: ChartKind> Inbox<K> {
    pub fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::default()))
    }

    pub fn lock(&self) -> MutexGuard<'_, BTreeMap<Entity, Vec<StateChart<K>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Where a machine is.
pub(crate) struct Attachment<K: ChartKind> {
    /// The entity that it was last attached to. A copy remembers it.
    pub entity: Option<Entity>,
    /// `None` in a copy, and once the machine has left its entity.
    inbox: Option<Arc<Inbox<K>>>,
    /// Its copy on another entity takes over, so it must leave with no exits.
    pub is_moving: bool,
}

impl<K: ChartKind> Attachment<K> {
    pub fn detached(entity: Option<Entity>) -> Self {
        Self { entity, inbox: None, is_moving: false }
    }

    pub fn is_to(&self, entity: Entity) -> bool {
        self.inbox.is_some() && self.entity == Some(entity)
    }

    /// Whether this is a copy of a machine that was on an entity.
    pub fn is_copy(&self) -> bool {
        self.inbox.is_none() && self.entity.is_some()
    }

    /// Whether this is a copy that was made on this entity, and has been put back.
    pub fn is_copy_from(&self, entity: Entity) -> bool {
        self.is_copy() && self.entity == Some(entity)
    }
}

impl<K: ChartKind> StateChart<K> {
    /// `is_copy` if it is a machine of its own from here on, and does not take the place of the one that it copies. The
    /// command tells its tasks where it is.
    pub(crate) fn attach(
        &mut self,
        entity: Entity,
        inbox: Arc<Inbox<K>>,
        is_copy: bool,
    ) -> Option<impl Command<Out = ()> + use<K>> {
        static SERIALS: AtomicU64 = AtomicU64::new(1);
        // The tasks that are running belong to the original.
        if is_copy
            && self.machine.has_tasks()
            && let Ok(reloaded) = self.reloaded()
        {
            *self = reloaded;
        }
        let is_new = is_copy || self.details.serial == 0;
        if is_new {
            self.details.serial = SERIALS.fetch_add(1, Relaxed);
        }
        self.details.attachment = Attachment { entity: Some(entity), inbox: Some(inbox), is_moving: false };
        self.idle_on = None;
        // It may come from another world, which counts its own epochs.
        #[cfg(feature = "asset")]
        if let Some(source) = &mut self.details.source {
            source.epoch = 0;
        }
        (!is_new && self.machine.has_tasks()).then(|| tasks::set_owner(self.details.serial, entity))
    }

    pub(crate) fn detach(&mut self) {
        (self.details.attachment, self.details.serial) = (Attachment::detached(None), 0);
    }

    /// Whether it is new and loads a save first, as one from a scene does, and was assigned over one of its own chart.
    pub(crate) fn is_about_to_load_over(&self, old: &Self) -> bool {
        #[cfg(feature = "asset")]
        let is_same_chart = match (&self.details.source, &old.details.source) {
            (Some(source), Some(old)) => source.is_same_asset(old),
            (source, old) => source.is_none() && old.is_none(),
        };
        #[cfg(not(feature = "asset"))]
        let is_same_chart = !old.has_asset();
        is_same_chart && self.first_load().is_some()
    }

    /// Gives its calls to the machine that it replaced, and becomes that. A load runs no enters, so it must run no exits.
    pub(crate) fn take_over(&mut self, mut old: Self) {
        std::mem::swap(&mut self.details.queue, &mut old.details.queue);
        old.details.attachment = Attachment::detached(None);
        self.details.attachment = Attachment::detached(None);
        old.idle_on = None;
        *self = old;
    }

    /// An overflow comes about when there is no turn, so its error cannot wait for one.
    pub(crate) fn report_overflow_soon(&self) {
        if let Attachment { entity: Some(entity), inbox: Some(inbox), .. } = &self.details.attachment
            && self.details.queue.has_error()
        {
            inbox.lock().entry(*entity).or_default();
        }
    }
}

impl<K: ChartKind> Drop for StateChart<K> {
    fn drop(&mut self) {
        let attachment = &mut self.details.attachment;
        if let (Some(entity), Some(inbox)) = (attachment.entity, attachment.inbox.take()) {
            let replaced = std::mem::replace(self, Self::unstarted());
            inbox.lock().entry(entity).or_default().push(replaced);
        }
    }
}

pub(crate) fn on_insert<K: ChartKind>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(inbox) = world.get_resource::<Settings<K>>().map(|settings| settings.inbox.clone()) else {
        // A machine with no plugin would do nothing, with nothing to say why.
        let message = format!("nothing runs the chart of {entity}; add a `ChartPlugin::<{}>`", type_name::<K>());
        return world.commands().queue(|_: &mut World| -> Result { Err(BevyError::warning(message)) });
    };
    let is_restoring = world.resource::<Restoring>().0;
    let Some(mut chart) = world.get_mut::<StateChart<K>>(entity) else { return };
    let is_copy = !is_restoring && chart.details.attachment.is_copy();
    let command = chart.attach(entity, inbox, is_copy);
    chart.report_overflow_soon();
    if let Some(command) = command {
        world.commands().queue(command);
    }
}

/// How Bevy's `EntityCloner` copies or moves the component.
pub(crate) fn clone_or_move<K: ChartKind>(source: &SourceComponent, context: &mut ComponentCloneCtx) {
    let Some(chart) = source.read::<StateChart<K>>() else { return };
    if context.moving() {
        let (source, mut moved) = (context.source(), chart.clone());
        moved.details.attachment = Attachment::detached(None);
        context.write_target_component(moved);
        context.queue_deferred(move |world, _| {
            if let Some(mut chart) = world.get_mut::<StateChart<K>>(source) {
                chart.details.attachment.is_moving = true;
            }
        });
    } else if chart.status() == Status::Running {
        // A plain copy would exit states that were never entered for its entity.
        context.write_target_component(chart.restarted());
    } else {
        context.write_target_component(chart.clone());
    }
}

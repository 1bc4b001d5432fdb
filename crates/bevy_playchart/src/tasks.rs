//! A chart's tasks as entities and as futures.

use std::collections::BTreeMap;

use bevy_app::{App, PreUpdate};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_ecs::world::DeferredWorld;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task};
use playchart::{TaskResult, Ticket, Value};

use crate::calls::Call;
use crate::{ChartEntity, ChartKind, StateChart};

/// Runs a chart's tasks as entities or as futures. Put it in the system parameter that does the chart's actions.
///
/// In a task's `start_` method, call [`spawn`](Self::spawn) or [`spawn_future`](Self::spawn_future). In its `cancel_`
/// method, call [`cancel`](Self::cancel).
///
/// # Panics
/// Its methods do in a system of your own, where no machine is calling.
#[derive(SystemParam)]
pub struct ChartTasks<'w, 's> {
    caller: ChartEntity<'s>,
    commands: Commands<'w, 's>,
}

impl ChartTasks<'_, '_> {
    /// Spawns an entity with this bundle and a [`ChartTask`], through which a system of yours finishes the task.
    pub fn spawn<R>(&mut self, ticket: Ticket<R>, bundle: impl Bundle) -> EntityCommands<'_> {
        let (serial, finish) = self.caller.machine();
        self.commands.spawn((bundle, ChartTask { owner: self.caller.get(), key: (serial, ticket.to_bits()), finish }))
    }

    /// Runs a future on the `AsyncComputeTaskPool`, and finishes the task with its output.
    pub fn spawn_future<R: TaskResult>(&mut self, ticket: Ticket<R>, future: impl Future<Output = R> + Send + 'static) {
        let running = AsyncComputeTaskPool::get().spawn(async { future.await.into_value() });
        self.spawn(ticket, RunningFuture(running));
    }

    /// Despawns the task's entity, or drops its future.
    pub fn cancel<R>(&mut self, ticket: Ticket<R>) {
        let key = (self.caller.machine().0, ticket.to_bits());
        self.commands.queue(move |world: &mut World| _ = despawn(world, key));
    }
}

/// The entity stands for a running task, and is despawned when that is finished or cancelled.
///
/// If you despawn it yourself, the task runs on until its state is left.
#[derive(Component, Clone, Debug)]
#[component(on_insert = index, on_discard = unindex, clone_behavior = Ignore)]
pub struct ChartTask {
    pub(crate) owner: Entity,
    key: Key,
    finish: FinishFn,
}

impl ChartTask {
    /// The entity with the machine.
    pub fn owner(&self) -> Entity {
        self.owner
    }

    /// Finishes the task at its machine's next turn, unless it has been finished or cancelled already.
    ///
    /// The result is `()` for a task that declares none. One of another type is a [`ChartError`](crate::ChartError).
    pub fn finish(&self, commands: &mut Commands, result: impl TaskResult) {
        self.finish_with(commands, result.into_value());
    }

    fn finish_with(&self, commands: &mut Commands, result: Option<Value<'static>>) {
        let key = self.key;
        commands.queue(move |world: &mut World| {
            if let Some(task) = despawn(world, key) {
                (task.finish)(world, &task, result);
            }
        });
    }
}

/// A machine's serial number, and a ticket of its.
type Key = (u64, u64);

pub(crate) type FinishFn = fn(&mut World, &ChartTask, Option<Value<'static>>);

pub(crate) fn finish_in<K: ChartKind>(world: &mut World, task: &ChartTask, result: Option<Value<'static>>) {
    let (serial, ticket) = task.key;
    if let Some(mut chart) = world.get_mut::<StateChart<K>>(task.owner).filter(|chart| chart.details.serial == serial) {
        chart.enqueue(Call::Finish(ticket, result));
    }
}

#[derive(Resource, Default)]
struct TaskEntities(BTreeMap<Key, Entity>);

#[derive(Component)]
struct RunningFuture(Task<Option<Value<'static>>>);

/// Does nothing a second time.
pub(crate) fn register(app: &mut App) {
    if !app.world().contains_resource::<TaskEntities>() {
        app.init_resource::<TaskEntities>().add_systems(PreUpdate, finish_futures);
    }
}

fn index(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let key = world.get::<ChartTask>(entity).map(|task| task.key);
    world.resource_mut::<TaskEntities>().0.extend(key.map(|key| (key, entity)));
}

fn unindex(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(key) = world.get::<ChartTask>(entity).map(|task| task.key) {
        world.resource_mut::<TaskEntities>().0.remove(&key);
    }
}

fn despawn(world: &mut World, key: Key) -> Option<ChartTask> {
    let entity = *world.resource::<TaskEntities>().0.get(&key)?;
    let task = world.get::<ChartTask>(entity).cloned();
    world.despawn(entity);
    task
}

/// For a machine that has come to another entity.
pub(crate) fn set_owner(serial: u64, owner: Entity) -> impl Command<Out = ()> {
    move |world: &mut World| {
        let tasks = world.resource::<TaskEntities>().0.range((serial, 0)..=(serial, u64::MAX));
        for entity in Vec::from_iter(tasks.map(|(_, &entity)| entity)) {
            if let Some(mut task) = world.get_mut::<ChartTask>(entity) {
                task.owner = owner;
            }
        }
    }
}

fn finish_futures(mut commands: Commands, mut futures: Query<(&ChartTask, &mut RunningFuture)>) {
    for (task, mut running) in &mut futures {
        if let Some(result) = check_ready(&mut running.0) {
            task.finish_with(&mut commands, result);
        }
    }
}

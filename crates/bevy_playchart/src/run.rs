//! Gives machines their turns, and runs their exits.

use std::time::Duration;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::Discard;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_time::{Real, Time, Virtual};
use playchart::{Error, Observed};

#[cfg(feature = "asset")]
use crate::asset::Editions;
use crate::entity::{Caller, Game};
use crate::kind::{ChartKind, Drives, Engine, Names, Order, RunsIn};
use crate::notices::{Listener, Notice, announce};
use crate::plugin::Setup;
use crate::rollback::Restoring;
use crate::{ChartError, StateChart, markers};

/// The length of this tick, or `None` in a pause. It is a system of its own so that an action may change the clocks.
pub(crate) fn tick_length<K: ChartKind>(
    setup: Res<Setup<K>>,
    of_schedule: Res<Time>,
    real: Option<Res<Time<Real>>>,
    of_game: Option<Res<Time<Virtual>>>,
) -> Option<Duration> {
    if let Some(real) = real.filter(|_| setup.is_on_real_time) {
        return Some(real.delta());
    }
    // A schedule with a clock of its own that steps in a pause, as a rollback may, is obeyed.
    let dt = of_schedule.delta();
    (!dt.is_zero() || !of_game.is_some_and(|time| time.was_paused())).then_some(dt)
}

/// `game` comes before `commands`, so the commands of a turn's actions are applied before an observer can remove the
/// machine or its entity.
pub(crate) fn take_turns<K, G>(
    In(dt): In<Option<Duration>>,
    mut game: Game<G>,
    commands: Commands,
    mut charts: Query<(Entity, &mut StateChart<K>)>,
    setup: Res<Setup<K>>,
    #[cfg(feature = "asset")] mut editions: Editions<K>,
) where
    K: ChartKind + for<'w, 's> RunsIn<G::Item<'w, 's>>,
    G: SystemParam + 'static,
{
    let Some(dt) = dt else { return };
    #[cfg(feature = "asset")]
    editions.forget_unloaded();
    let mut runner = Runner::new(&mut *game.param, &game.caller, commands, &setup);
    let is_listening = setup.is_listening;
    charts.iter_mut().for_each(
        #[inline(always)]
        |(entity, chart)| {
            let chart = chart.into_inner();
            runner.caller.set(entity);
            if chart.has_errands {
                #[cfg(feature = "asset")]
                runner.follow_asset(entity, chart, &mut editions);
                runner.take_full_turn(entity, chart, dt);
            } else if is_listening {
                runner.tick_heard(entity, chart, dt);
            } else {
                runner.tick_unheard(entity, chart, dt);
            }
        },
    );
}

/// Bevy triggers `Discard` for a despawn, a removal and a replacement alike, before any component has gone.
pub(crate) fn exit_on_discard<K, G>(
    discarded: On<Discard, StateChart<K>>,
    mut game: Game<G>,
    commands: Commands,
    mut charts: Query<&mut StateChart<K>, Allow<Disabled>>,
    setup: Res<Setup<K>>,
    restoring: Res<Restoring>,
) where
    K: ChartKind + for<'w, 's> RunsIn<G::Item<'w, 's>>,
    G: SystemParam + 'static,
{
    let entity = discarded.entity;
    let Ok(chart) = charts.get_mut(entity).map(Mut::into_inner) else { return };
    let mut runner = Runner::new(&mut *game.param, &game.caller, commands, &setup);
    if !restoring.0 && !chart.is_waiting() {
        runner.caller.set(entity);
        runner.heard.extend(chart.extras.iter_mut().flat_map(|extras| extras.notices.drain(..)));
        runner.obey_all(entity, chart);
        runner.obey(entity, chart, Order::Stop, None);
    }
    let Runner { mut commands, heard, .. } = runner;
    commands.queue(move |world: &mut World| {
        markers::update::<K>(world, entity);
        heard.into_iter().for_each(|notice| notice.trigger(world, entity));
    });
}

/// Makes the running calls of one run of a system.
struct Runner<'a, 'w, 's, K: ChartKind, G> {
    game: &'a mut G,
    caller: &'a Caller,
    commands: Commands<'w, 's>,
    setup: &'a Setup<K>,
    /// From the machine whose turn it is.
    heard: Vec<Notice<K>>,
}

impl<'a, 'w, 's, K: RunsIn<G>, G> Runner<'a, 'w, 's, K, G> {
    fn new(game: &'a mut G, caller: &'a Caller, commands: Commands<'w, 's>, setup: &'a Setup<K>) -> Self {
        Self { game, caller, commands, setup, heard: Vec::new() }
    }

    #[inline(never)]
    fn take_full_turn(&mut self, entity: Entity, chart: &mut StateChart<K>, dt: Duration) {
        if chart.is_waiting() {
            return;
        }
        self.obey_all(entity, chart);
        if self.setup.is_listening {
            self.tick_heard(entity, chart, dt);
        } else {
            self.tick_unheard(entity, chart, dt);
            self.pass_on_notices(entity, chart);
        }
    }

    #[inline(always)]
    fn tick_unheard(&mut self, entity: Entity, chart: &mut StateChart<K>, dt: Duration) {
        if let Err(fault) = <K as Drives<G>>::tick(&mut chart.engine, dt, self.game) {
            self.report_fault(entity, chart, fault);
        }
    }

    /// Inlined, it would slow the loop for machines that nobody hears.
    #[inline(never)]
    fn tick_heard(&mut self, entity: Entity, chart: &mut StateChart<K>, dt: Duration) {
        let (engine, names) = engine_and_names(chart, self.setup);
        let listener = &mut Listener { names: [names; 2], heard: &mut self.heard };
        let result = K::tick(engine, dt, &mut Observed::new(&mut *self.game, listener));
        self.pass_on_notices(entity, chart);
        if let Err(fault) = result {
            self.report_fault(entity, chart, fault);
        }
    }

    /// They are taken one by one, so a panic in one loses none of the others.
    fn obey_all(&mut self, entity: Entity, chart: &mut StateChart<K>) {
        while let Some(order) = chart.next_order() {
            self.obey(entity, chart, order, None);
        }
    }

    /// Says whether it succeeded. `new_names` are those of the chart that a migration leads to.
    fn obey(
        &mut self,
        entity: Entity,
        chart: &mut StateChart<K>,
        order: Order<K>,
        new_names: Option<&Names<K>>,
    ) -> bool {
        let (engine, names) = engine_and_names(chart, self.setup);
        let result = if self.setup.is_listening {
            let listener = &mut Listener { names: [names, new_names.unwrap_or(names)], heard: &mut self.heard };
            K::obey(engine, order, &mut Observed::new(&mut *self.game, listener))
        } else {
            <K as Drives<G>>::obey(engine, order, self.game)
        };
        result
            .map(|migration| self.heard.extend(migration.map(Notice::Migrated)))
            .map_err(|error| self.report(entity, error))
            .is_ok()
    }

    /// Moves a machine to the last good edition of its asset, if it has one.
    #[cfg(feature = "asset")]
    #[inline(never)]
    fn follow_asset(&mut self, entity: Entity, chart: &mut StateChart<K>, editions: &mut Editions<K>) {
        let Some(source) = chart.source() else { return };
        let (newer, refusal) = editions.newer_than(source, |chart| <K as Drives<G>>::fit(chart, self.game));
        refusal.into_iter().for_each(|error| self.report(entity, error));
        let Some(newer) = newer else { return };
        let own_names = if chart.is_waiting() {
            chart.engine = newer.fresh.clone();
            None
        } else if self.obey(entity, chart, Order::Migrate(newer.chart.clone()), Some(&newer.names)) {
            Some(chart.engine.names()).filter(|names| *names != newer.names).map(Into::into)
        } else {
            return;
        };
        if let Some(source) = &mut chart.extras().source {
            (source.edition, source.own_names) = (Some(newer), own_names);
        }
    }

    #[inline]
    fn pass_on_notices(&mut self, entity: Entity, chart: &mut StateChart<K>) {
        if !self.heard.is_empty() {
            chart.extras().notices.extend(self.heard.drain(..));
            self.commands.queue(move |world: &mut World| announce::<K>(world, entity));
        }
    }

    #[cold]
    #[inline(never)]
    fn report_fault(&mut self, entity: Entity, chart: &StateChart<K>, fault: playchart::Fault) {
        self.report(entity, chart.engine.explain(fault));
    }

    fn report(&mut self, entity: Entity, error: Error) {
        ChartError::report::<K>(&mut self.commands, entity, error);
    }
}

#[inline]
fn engine_and_names<'a, K: ChartKind>(
    chart: &'a mut StateChart<K>,
    setup: &'a Setup<K>,
) -> (&'a mut K::Engine, &'a Names<K>) {
    #[cfg(feature = "asset")]
    if chart.has_errands
        && let Some(names) = chart.extras.as_ref().and_then(|extras| extras.source.as_ref()?.names())
    {
        return (&mut chart.engine, names);
    }
    (&mut chart.engine, &setup.names)
}

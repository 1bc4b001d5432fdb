//! Makes the calls that run a machine, and passes on what it reports.

use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use playchart::{Error, Fault, Observed, Status};
use playchart_core::runtime::Sleep;

#[cfg(feature = "asset")]
use crate::asset::ChartVersions;
use crate::calls::Call;
use crate::entity::Caller;
use crate::kind::{ChartKind, Names, RunsIn};
#[cfg(feature = "asset")]
use crate::kind::{Interprets, Naming};
use crate::machine::{AnyMachine, CallsInto, Cells};
use crate::notifications::{Listener, Notification, announce};
use crate::plugin::Settings;
use crate::rollback::Restoring;
use crate::{ChartError, StateChart, markers};

/// What running a machine takes, apart from the game.
#[derive(SystemParam)]
pub(crate) struct Context<'w, 's, K: ChartKind> {
    pub commands: Commands<'w, 's>,
    pub settings: Res<'w, Settings<K>>,
    pub restoring: Res<'w, Restoring>,
    #[cfg(feature = "ggrs")]
    shared_numbers: crate::rollback::ggrs::SharedNumbers<'w, 's>,
}

impl<K: ChartKind> Context<'_, '_, K> {
    /// The machines that were assigned over on this entity and must exit. `current` is the one that it has now.
    pub fn take_replaced(&self, entity: Entity, current: Option<&mut StateChart<K>>) -> Vec<StateChart<K>> {
        let mut replaced = self.settings.inbox.lock().remove(&entity).unwrap_or_default();
        match current {
            Some(chart) if chart.details.attachment.is_copy_from(entity) => replaced.clear(),
            Some(chart) => {
                replaced.pop_if(|old| chart.is_about_to_load_over(old)).into_iter().for_each(|old| chart.take_over(old))
            }
            None => {}
        }
        replaced
    }

    /// Takes in a machine that came to this entity by an assignment, and reports any calls that it has dropped.
    pub fn attach(&mut self, entity: Entity, chart: &mut StateChart<K>) {
        if !chart.details.attachment.is_to(entity) {
            let is_copy = !self.restoring.0
                && chart.details.attachment.is_copy()
                && !chart.details.attachment.is_copy_from(entity);
            if let Some(command) = chart.attach(entity, self.settings.inbox.clone(), is_copy) {
                self.commands.queue(command);
            }
            self.update_markers(entity);
        }
        if let Some(error) = chart.details.queue.take_error() {
            ChartError::report::<K>(&mut self.commands, entity, error);
        }
    }

    #[inline(never)]
    fn update_markers(&mut self, entity: Entity) {
        self.commands.queue(move |world: &mut World| markers::update::<K>(world, entity));
    }

    /// Puts entities in an order that a rollback does not change, and on which peers agree.
    #[cfg(feature = "ggrs")]
    pub fn sort_as_peers_do(&self, entities: &mut [Entity]) {
        entities.sort_by_cached_key(|&entity| self.shared_numbers.of(entity));
    }

    /// For a machine that is leaving its entity, and so cannot hold its notifications.
    pub fn announce_last(&mut self, entity: Entity, notifications: Vec<Notification<K>>) {
        self.commands.queue(move |world: &mut World| {
            markers::update::<K>(world, entity);
            notifications.into_iter().for_each(|notification| notification.trigger(world, entity));
        });
    }

    /// The seed of a new single machine will not do. Systems make machines in parallel, so in no fixed order, and a
    /// rollback makes them again.
    #[cfg_attr(not(feature = "ggrs"), expect(unused_variables, reason = "only rollback needs the entity"))]
    fn new_seed(&self, entity: Entity, chart_name: &str) -> u64 {
        let next = || self.settings.seeds_given.fetch_add(1, Relaxed);
        #[cfg(feature = "ggrs")]
        let next = || self.shared_numbers.for_seed(entity).unwrap_or_else(next);
        // FNV-1a of the name, so that different charts draw differently too.
        let fold = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        chart_name.bytes().fold(0xcbf2_9ce4_8422_2325, fold) ^ next()
    }
}

/// Runs machines during one run of a system.
pub(crate) struct Runner<'a, 'w, 's, K: ChartKind, G> {
    game: &'a mut G,
    pub caller: &'a Caller<K>,
    pub context: &'a mut Context<'w, 's, K>,
    is_listening: bool,
    has_markers: bool,
    /// From the machine that is running.
    notifications: Vec<Notification<K>>,
}

impl<'a, 'w, 's, K: RunsIn<G>, G> Runner<'a, 'w, 's, K, G> {
    pub fn new(game: &'a mut G, caller: &'a Caller<K>, context: &'a mut Context<'w, 's, K>) -> Self {
        let (is_listening, has_markers) = (context.settings.is_listening, !context.settings.markers.is_empty());
        Self { game, caller, context, is_listening, has_markers, notifications: Vec::new() }
    }

    /// Whether this machine runs with an observer, which is slow. Markers need none if its cells can be compared.
    #[inline(always)]
    fn is_traced(&self, cells: &Option<Cells<K>>) -> bool {
        self.is_listening || (self.has_markers && cells.is_none())
    }

    /// After a call that was not traced.
    #[inline(always)]
    fn update_markers_if_moved(&mut self, entity: Entity, chart: &StateChart<K>, before: Option<Cells<K>>) {
        if chart.machine.cells() != before && self.has_markers {
            self.context.update_markers(entity);
        }
    }

    /// As [`Context::attach`], after the exits of the machine that this one replaced.
    #[inline(never)]
    pub fn attach(&mut self, entity: Entity, chart: &mut StateChart<K>) {
        if !chart.details.attachment.is_to(entity) {
            for mut replaced in self.context.take_replaced(entity, Some(&mut *chart)) {
                self.exit(entity, &mut replaced);
            }
        }
        self.context.attach(entity, chart);
    }

    /// Makes the calls that still wait, and runs every `exit`.
    pub fn exit(&mut self, entity: Entity, chart: &mut StateChart<K>) {
        self.caller.set(entity, chart);
        self.notifications.extend(chart.details.notifications.drain(..));
        if !chart.is_waiting() {
            self.make_waiting_calls(entity, chart);
        }
        if matches!(chart.status(), Status::Running | Status::Poisoned) {
            self.call(entity, chart, Call::Stop, None);
            // The game may have taken the component to put it elsewhere.
            chart.start();
        }
        self.context.announce_last(entity, std::mem::take(&mut self.notifications));
    }

    #[inline(never)]
    pub fn take_full_turn(&mut self, entity: Entity, chart: &mut StateChart<K>, dt: u64, is_up_to_date: bool) {
        if chart.is_waiting() {
            return;
        }
        self.make_waiting_calls(entity, chart);
        chart.idle_on = is_up_to_date.then_some(entity);
        self.tick(entity, chart, dt);
        self.pass_on_notifications(entity, chart);
    }

    /// Inlined, it would slow the loop over machines that sleep.
    #[inline(never)]
    pub fn tick(&mut self, entity: Entity, chart: &mut StateChart<K>, dt: u64) {
        self.caller.set_for_tick(entity, chart);
        let before = chart.machine.cells();
        if self.is_traced(&before) {
            return self.tick_observed(entity, chart, dt);
        }
        let result = <K as CallsInto<G>>::tick(chart.wake(), dt, self.game);
        self.update_markers_if_moved(entity, chart, before);
        self.end_tick(entity, chart, result);
    }

    /// Inlined, it would slow the tick of machines that nobody observes.
    #[inline(never)]
    fn tick_observed(&mut self, entity: Entity, chart: &mut StateChart<K>, dt: u64) {
        chart.wake();
        let (machine, names) = machine_and_names(chart, &self.context.settings);
        let listener = &mut Listener { names: [names; 2], notifications: &mut self.notifications };
        let result = K::tick(machine, dt, &mut Observed::new(&mut *self.game, listener));
        self.pass_on_notifications(entity, chart);
        self.end_tick(entity, chart, result);
    }

    #[inline(always)]
    fn end_tick(&mut self, entity: Entity, chart: &mut StateChart<K>, result: Result<Sleep, Fault>) {
        match result {
            Ok(sleep) => chart.sleep = sleep,
            Err(fault) => self.report_fault(entity, chart, fault),
        }
    }

    /// They are taken one by one, so a panic in one loses none of the others.
    fn make_waiting_calls(&mut self, entity: Entity, chart: &mut StateChart<K>) {
        if !std::mem::replace(&mut chart.details.is_seeded, true) {
            let seed = self.context.new_seed(entity, chart.machine.chart_name());
            self.call(entity, chart, Call::Seed(seed), None);
        }
        while let Some(call) = chart.details.queue.pop() {
            self.call(entity, chart, call, None);
        }
    }

    /// Says whether it succeeded. `new_names` are those of the chart that a migration leads to.
    fn call(&mut self, entity: Entity, chart: &mut StateChart<K>, call: Call, new_names: Option<&Names<K>>) -> bool {
        let before = chart.machine.cells();
        let result = if self.is_traced(&before) {
            let (machine, names) = machine_and_names(chart, &self.context.settings);
            let names = [names, new_names.unwrap_or(names)];
            let listener = &mut Listener { names, notifications: &mut self.notifications };
            K::call(machine, call, &mut Observed::new(&mut *self.game, listener))
        } else {
            let result = <K as CallsInto<G>>::call(&mut chart.machine, call, self.game);
            self.update_markers_if_moved(entity, chart, before);
            result
        };
        result
            .map(|migration| self.notifications.extend(migration.map(Notification::Migrated)))
            .map_err(|error| self.report(entity, error))
            .is_ok()
    }

    /// Moves a machine to the last good version of its asset, if it has one. Says whether it is then up to date.
    #[cfg(feature = "asset")]
    #[inline(never)]
    pub fn follow_asset(&mut self, entity: Entity, chart: &mut StateChart<K>, versions: &mut ChartVersions<K>) -> bool {
        let epoch = versions.epoch();
        let Some(source) = chart.details.source.as_mut().filter(|source| source.epoch != epoch) else { return true };
        let (newer, refusal) = versions.newer_than(source, |chart| <K as Interprets<G>>::fit(chart, self.game));
        refusal.into_iter().for_each(|error| self.report(entity, error));
        let Some(newer) = newer else {
            source.epoch = if versions.is_following(source) { epoch } else { 0 };
            return source.epoch == epoch;
        };
        let own_names = if chart.is_waiting() {
            chart.machine = newer.fresh.clone();
            None
        } else if self.call(entity, chart, Call::Migrate(newer.chart.clone()), Some(&newer.names)) {
            Some(K::Naming::names(&chart.machine)).filter(|names| *names != newer.names).map(Into::into)
        } else {
            return false;
        };
        if let Some(source) = &mut chart.details.source {
            (source.version, source.own_names, source.epoch) = (Some(newer), own_names, epoch);
        }
        true
    }

    #[inline]
    fn pass_on_notifications(&mut self, entity: Entity, chart: &mut StateChart<K>) {
        if !self.notifications.is_empty() {
            chart.details.notifications.extend(self.notifications.drain(..));
            self.context.commands.queue(move |world: &mut World| announce::<K>(world, entity));
        }
    }

    #[cold]
    #[inline(never)]
    fn report_fault(&mut self, entity: Entity, chart: &StateChart<K>, fault: Fault) {
        self.report(entity, chart.machine.explain(fault));
    }

    fn report(&mut self, entity: Entity, error: Error) {
        ChartError::report::<K>(&mut self.context.commands, entity, error);
    }
}

#[inline]
fn machine_and_names<'a, K: ChartKind>(
    chart: &'a mut StateChart<K>,
    settings: &'a Settings<K>,
) -> (&'a mut AnyMachine<K>, &'a Names<K>) {
    #[cfg(feature = "asset")]
    if !matches!(chart.machine, AnyMachine::Compiled(_))
        && let Some(names) = chart.details.source.as_ref().and_then(|source| source.names())
    {
        return (&mut chart.machine, names);
    }
    (&mut chart.machine, &settings.names)
}

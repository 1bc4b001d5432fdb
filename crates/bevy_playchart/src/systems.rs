//! The systems and observers that give machines their turns, and run their exits.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_ecs::lifecycle::Discard;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemParamValidationError};
use bevy_ecs::world::DeferredWorld;
use playchart::{Error, Status};
use playchart_core::Word;

#[cfg(feature = "asset")]
use crate::asset::ChartVersions;
use crate::clock::{RateCheck, Tick};
use crate::entity::Game;
use crate::kind::{ChartKind, RunsIn};
use crate::plugin::Settings;
use crate::rollback::Restored;
use crate::runner::{Context, Runner};
use crate::unfiltered::Unfiltered;
use crate::{ChartError, ChartEvent, StateChart};

type Charts<'w, 's, K> = Query<'w, 's, (Entity, &'static mut StateChart<K>)>;
/// As a `dyn`, it stays out of the loop over all machines.
type FullTurn<'a, R, K> = dyn FnMut(&mut R, Entity, &mut StateChart<K>) + 'a;
type AllCharts<'w, 's, K> = Unfiltered<'w, 's, Query<'static, 'static, &'static mut StateChart<K>>>;

// In each system `game` comes before `context`. So the commands of the actions are applied before an observer can remove
// the machine or its entity.

pub(crate) fn take_turns<K, G>(
    In(tick): In<Option<Tick>>,
    mut game: Game<K, G>,
    mut context: Context<K>,
    mut charts: ParamSet<(Charts<K>, AllCharts<K>)>,
    mut rates: Local<RateCheck>,
    mut has_reported_stall: Local<bool>,
    #[cfg(feature = "asset")] mut versions: ChartVersions<K>,
) where
    K: ChartKind + for<'w, 's> RunsIn<G::Item<'w, 's>>,
    G: SystemParam + 'static,
{
    let Some(tick) = tick else { return };
    #[cfg(feature = "asset")]
    if versions.look_for_edits() {
        charts.p1().param.iter_mut().for_each(|mut chart| chart.bypass_change_detection().idle_on = None);
    }
    let mut charts = charts.p0();
    let param = match &mut game.param {
        Ok(param) => &mut **param,
        Err(cause) => {
            if !charts.is_empty() && !std::mem::replace(&mut *has_reported_stall, true) {
                let message = format!("the machines of `{}` get no turn: {}", type_name::<K>(), explain::<G>(cause));
                context.commands.queue(|_: &mut World| -> Result { Err(BevyError::error(message)) });
            }
            return;
        }
    };
    *has_reported_stall = false;
    let dt = tick.length.to_word();
    let runner = &mut Runner::new(param, &game.caller, &mut context);
    let take_full_turn: &mut FullTurn<Runner<K, _>, K> = &mut |runner, entity, chart| {
        runner.attach(entity, chart);
        runner.caller.set(entity, chart);
        #[cfg(feature = "asset")]
        let is_up_to_date = runner.follow_asset(entity, chart, &mut versions);
        #[cfg(not(feature = "asset"))]
        let is_up_to_date = true;
        rates.check(chart, tick, &mut runner.context.commands);
        runner.take_full_turn(entity, chart, dt, is_up_to_date);
    };
    #[cfg(feature = "ggrs")]
    if runner.context.settings.is_in_ggrs {
        let mut entities = Vec::from_iter(charts.iter().map(|(entity, _)| entity));
        runner.context.sort_as_peers_do(&mut entities);
        let mut sorted = charts.iter_many_mut(entities);
        while let Some((entity, chart)) = sorted.fetch_next() {
            take_full_turn(runner, entity, chart.into_inner());
        }
        return;
    }
    charts.iter_mut().for_each(move |(entity, chart)| {
        let chart = chart.into_inner();
        if chart.idle_on != Some(entity) {
            take_full_turn(runner, entity, chart);
        } else if !chart.sleep.tick(dt, || chart.machine.clock_mut()) {
            runner.tick(entity, chart, dt);
        }
    });
}

/// Bevy triggers `Discard` for a despawn, a removal and a replacement alike, before any component has gone.
pub(crate) fn exit_on_discard<K, G>(
    discarded: On<Discard, StateChart<K>>,
    mut game: Game<K, G>,
    mut context: Context<K>,
    mut charts: AllCharts<K>,
) where
    K: ChartKind + for<'w, 's> RunsIn<G::Item<'w, 's>>,
    G: SystemParam + 'static,
{
    let entity = discarded.entity;
    let Ok(chart) = charts.param.get_mut(entity).map(Mut::into_inner) else { return };
    for mut replaced in context.take_replaced(entity, Some(&mut *chart)) {
        exit(&mut game, &mut context, entity, &mut replaced);
    }
    exit(&mut game, &mut context, entity, chart);
    chart.detach();
}

/// Asks for the entities in the plugin's inbox to be looked at.
#[derive(Event)]
pub(crate) struct Sweep<K: ChartKind>(PhantomData<K>);

pub(crate) fn request_sweep<K: ChartKind>(settings: Res<Settings<K>>, mut commands: Commands) {
    if !settings.inbox.lock().is_empty() {
        commands.trigger(Sweep::<K>(PhantomData));
    }
}

pub(crate) fn sweep_after_restore<K: ChartKind>(_: On<Restored>, settings: Res<Settings<K>>, commands: Commands) {
    request_sweep(settings, commands);
}

/// Does for the machines in the inbox what cannot wait for their next turn.
pub(crate) fn sweep<K, G>(_: On<Sweep<K>>, mut game: Game<K, G>, mut context: Context<K>, mut charts: AllCharts<K>)
where
    K: ChartKind + for<'w, 's> RunsIn<G::Item<'w, 's>>,
    G: SystemParam + 'static,
{
    let entities = &mut Vec::from_iter(context.settings.inbox.lock().keys().copied());
    #[cfg(feature = "ggrs")]
    context.sort_as_peers_do(entities);
    for &mut entity in entities {
        let mut chart = charts.param.get_mut(entity).ok().map(Mut::into_inner);
        for mut replaced in context.take_replaced(entity, chart.as_deref_mut()) {
            exit(&mut game, &mut context, entity, &mut replaced);
        }
        if let Some(chart) = chart {
            context.attach(entity, chart);
        }
    }
}

fn exit<K, G>(game: &mut Game<K, G>, context: &mut Context<K>, entity: Entity, chart: &mut StateChart<K>)
where
    K: ChartKind + for<'w, 's> RunsIn<G::Item<'w, 's>>,
    G: SystemParam + 'static,
{
    if context.restoring.0 || chart.details.attachment.is_moving || chart.is_waiting() {
        return context.announce_last(entity, chart.details.notifications.drain(..).collect());
    }
    match &mut game.param {
        Ok(param) => Runner::new(&mut **param, &game.caller, context).exit(entity, chart),
        Err(cause) => {
            context.announce_last(entity, chart.details.notifications.drain(..).collect());
            if chart.status() == Status::Running {
                let error = Error::new(format_args!("its exits could not run: {}", explain::<G>(cause)));
                ChartError::report::<K>(&mut context.commands, entity, error);
            }
        }
    }
}

pub(crate) fn explain<G>(cause: &SystemParamValidationError) -> String {
    let (field, message) = (cause.field.trim_start_matches(':'), &cause.message);
    format!(
        "the parameter `{}` is not available ({field}: {message}); make that part optional, as in `Option<Single<..>>`",
        type_name::<G>()
    )
}

/// It uses no query, since that would miss a disabled entity.
pub(crate) fn forward_event<K: ChartKind>(sent: On<ChartEvent<K>>, mut world: DeferredWorld) {
    if let Some(mut chart) = world.get_mut::<StateChart<K>>(sent.entity) {
        chart.send(sent.event.clone());
    }
}

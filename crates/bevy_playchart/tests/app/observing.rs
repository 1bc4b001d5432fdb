//! Events from machines, and markers.

use bevy::prelude::*;
use bevy_playchart::prelude::*;

use crate::fort::{Alert, Event, Input, Log, Play, Sentry, State, app_with, plugin};

fn marked<C: Component>(app: &mut App) -> Vec<Entity> {
    app.world_mut().query_filtered::<Entity, With<C>>().iter(app.world()).collect()
}

#[test]
fn observers_hear_everything_in_order() {
    let mut app = app_with(plugin());
    app.log_events::<Sentry>();
    let ann = app.spawn_sentry("ann");
    app.sentry(ann).send(Event::Stun);
    app.update();
    assert_eq!(app.take_log(), ["ann: born", "enter Alive", "enter Idle", "suspend Idle", "enter Stunned"]);
    app.update();
    assert_eq!(app.take_log(), ["exit Stunned", "resume Idle"]);
    app.sentry(ann).send(Event::Kill);
    app.update();
    let log = app.take_log();
    assert_eq!(log[..6], ["ann: gone", "ann: die", "exit Idle", "exit Alive", "enter Dead", "enter Falling"]);
    assert_eq!(log.last().unwrap(), "finished");
}

fn log_entry(entered: On<Entered<Sentry>>, mut log: ResMut<Log>) {
    log.0.push(entered.state.to_string());
}

#[test]
fn an_observer_from_before_the_plugin_hears() {
    let mut app = app_with((|app: &mut App| _ = app.add_observer(log_entry), plugin()));
    app.spawn_sentry("ann");
    app.update();
    assert_eq!(app.take_log(), ["ann: born", "Alive", "Idle"]);
}

#[test]
fn an_entitys_observer_hears_it_alone_from_its_first_frame() {
    let mut app = app_with(plugin());
    app.spawn_sentry("ann");
    app.update();
    app.take_log();
    let spawn = |mut commands: Commands| {
        commands.spawn((Name::new("bob"), StateChart::<Sentry>::new()));
        commands.spawn((Name::new("cat"), StateChart::<Sentry>::new())).observe(log_entry);
    };
    app.add_systems(Update, spawn.before(ChartSystems).run_if(run_once));
    app.update();
    assert_eq!(app.take_log(), ["bob: born", "cat: born", "Alive", "Idle"]);
}

#[test]
fn a_marker_is_there_in_any_of_its_states() {
    let mut app = app_with(plugin().with_marker::<Alert>(State::Alert).with_marker::<Alert>(State::Cooling));
    app.add_observer(|_: On<Add, Alert>, mut log: ResMut<Log>| log.0.push("marked".into()));
    let (_, bob) = (app.spawn_sentry("ann"), app.spawn_sentry("bob"));
    app.sentry(bob).set(Input::Sees(true));
    app.update();
    assert_eq!(marked::<Alert>(&mut app), [bob]);
    app.sentry(bob).set(Input::Sees(false));
    app.frames(9);
    assert_eq!(marked::<Alert>(&mut app), [bob]);
    app.update();
    assert_eq!(marked::<Alert>(&mut app), []);
    assert_eq!(app.take_log().iter().filter(|line| *line == "marked").count(), 1);
}

#[test]
fn observers_and_later_systems_see_the_new_markers() {
    let mut app = app_with(plugin().with_marker::<Alert>(State::Alert));
    app.add_observer(|_: On<Entered<Sentry>>, alert: Query<&Alert>, mut log: ResMut<Log>| {
        log.0.push(format!("observer {}", alert.count()));
    });
    let count = |alert: Query<&Alert>, mut log: ResMut<Log>| log.0.push(format!("system {}", alert.count()));
    app.add_systems(Update, count.after(ChartSystems));
    let ann = app.spawn_sentry("ann");
    app.update();
    app.take_log();
    app.sentry(ann).set(Input::Sees(true));
    app.update();
    assert_eq!(app.take_log(), ["observer 1", "system 1"]);
}

#[test]
fn markers_follow_changes_that_run_no_hook() {
    let mut app = app_with(plugin().with_marker::<Alert>(State::Alert));
    let (ann, bob) = (app.spawn_sentry("ann"), app.spawn_sentry("bob"));
    app.sentry(ann).set(Input::Sees(true));
    app.update();

    let (save, copy) = (app.sentry(ann).save().unwrap(), app.sentry(ann).clone());
    app.sentry(bob).load(save);
    app.update();
    let cat = app.world_mut().spawn(copy).id();
    app.world_mut().entity_mut(ann).remove::<StateChart<Sentry>>();
    let mut alert = marked::<Alert>(&mut app);
    alert.sort_by_key(|entity| entity.index_u32());
    assert_eq!(alert, [bob, cat]);
}

//! Exits when a machine goes.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_playchart::prelude::*;

use crate::fort::{Event, Input, LastWords, Log, Play, Sentry, State, app_with, handled_errors, plugin};

fn alert_sentry() -> (App, Entity) {
    let mut app = app_with(plugin());
    let ann = app.spawn_sentry("ann");
    app.sentry(ann).set(Input::Sees(true));
    app.update();
    app.take_log();
    (app, ann)
}

/// The name in each line is read from the entity by the exit itself.
#[test]
fn exits_run_while_the_other_components_are_there() {
    let ways: [fn(EntityWorldMut); 5] = [
        |ann| ann.despawn(),
        |mut ann| _ = ann.remove::<(Name, StateChart<Sentry>)>(),
        |mut ann| _ = ann.insert(StateChart::<Sentry>::new()),
        |mut ann| _ = ann.clear(),
        |ann| {
            let (ann, world) = (ann.id(), ann.into_world_mut());
            let tower = world.spawn_empty().add_child(ann).id();
            world.despawn(tower);
        },
    ];
    for way in ways {
        let (mut app, ann) = alert_sentry();
        way(app.world_mut().entity_mut(ann));
        assert_eq!(app.take_log(), ["ann: calm", "ann: gone"]);
    }
}

#[test]
fn a_disabled_entity_sleeps_but_still_exits() {
    let (mut app, ann) = alert_sentry();
    app.world_mut().entity_mut(ann).insert(Disabled);
    app.sentry(ann).set(Input::Sees(false));
    app.update();
    assert!(app.sentry(ann).is(State::Alert));
    app.world_mut().despawn(ann);
    assert_eq!(app.take_log(), ["nobody: calm", "nobody: gone"]);
}

#[test]
fn events_that_wait_come_before_the_exits() {
    let (mut app, ann) = alert_sentry();
    app.sentry(ann).send(Event::Kill);
    app.world_mut().despawn(ann);
    assert_eq!(app.take_log(), ["ann: calm", "ann: gone", "ann: die"]);
}

#[test]
fn an_entitys_own_observer_hears_its_last_exits() {
    let (mut app, ann) = alert_sentry();
    let log = |exited: On<Exited<Sentry>>, mut log: ResMut<Log>| log.0.push(exited.state.to_string());
    app.world_mut().entity_mut(ann).observe(log);
    app.world_mut().despawn(ann);
    assert_eq!(app.take_log(), ["ann: calm", "ann: gone", "Alert", "Alive"]);
}

#[test]
fn observers_hear_everything_in_order_when_an_action_despawns() {
    let (mut app, ann) = alert_sentry();
    app.log_events::<Sentry>();
    app.world_mut().entity_mut(ann).insert(LastWords("calm"));
    app.sentry(ann).set(Input::Sees(false));
    app.update();
    let heard = ["exit Alert", "enter Cooling", "exit Cooling", "exit Alive"].map(|line| format!("{line}, despawned"));
    assert_eq!(app.take_log(), [&["ann: calm".into(), "ann: gone".into()], &heard[..]].concat());
    assert!(handled_errors().is_empty());
}

#[test]
fn observers_may_despawn_thousands_and_each_keeps_its_order() {
    let mut app = app_with(plugin());
    app.log_events::<Sentry>();
    app.add_observer(|entered: On<Entered<Sentry>>, mut commands: Commands| {
        if entered.state == State::Alive {
            commands.entity(entered.entity).despawn();
        }
    });
    (0..3000).for_each(|_| _ = app.spawn_sentry("ann"));
    app.update();
    let each = ["enter Alive", "ann: gone", "enter Idle, despawned", "exit Idle, despawned", "exit Alive, despawned"];
    assert_eq!(app.take_log()[3000..], each.repeat(3000));
    assert!(handled_errors().is_empty());
}

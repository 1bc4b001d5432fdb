//! Nothing that goes wrong is lost.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::ecs::error::Severity;
use bevy::prelude::*;
use bevy_playchart::playchart::{Fault, Status};
use bevy_playchart::prelude::*;

use crate::fort::{Armour, Event, Log, Play, Sentry, app_with, handled_errors, plugin};

chart! {
    chart Coward {
        event Shove;
        input cornered: bool;
        var ticks: int;
        update { ticks += 1; }
        state Fight { on Shove -> Flee; when cornered -> Flee; }
        state Flee { when cornered -> Fight; }
    }
}
type Coward = coward::Machine;

fn faults() -> Vec<(Entity, Option<Fault>)> {
    let fault = |error: &BevyError| {
        assert_eq!(error.severity(), Severity::Error);
        let report = error.downcast_ref::<ChartError>().unwrap();
        assert!(report.is_of::<Coward>() != report.is_of::<Sentry>());
        (report.entity, report.error.fault())
    };
    handled_errors().iter().map(fault).collect()
}

#[test]
fn each_fault_reaches_observers_and_the_handler_and_the_others_go_on() {
    for is_observed in [false, true] {
        let mut app = app_with(ChartPlugin::<Coward>::default());
        is_observed.then(|| app.add_observer(|_: On<Entered<Coward>>| {}));
        app.add_observer(|report: On<ChartError>, mut log: ResMut<Log>| log.0.push(report.to_string()));
        let [ann, bob, cat] = [(); 3].map(|()| app.world_mut().spawn(StateChart::<Coward>::new()).id());
        app.update();
        [ann, bob].into_iter().for_each(|entity| app.chart::<Coward>(entity).set(coward::Input::Cornered(true)));
        app.chart::<Coward>(bob).send(coward::Event::Shove);
        app.update();

        assert_eq!(faults(), [ann, bob, bob].map(|entity| (entity, Some(Fault::Unsettled))));
        let message = &app.take_log()[0];
        assert!(["coward", &ann.to_string(), "Fight", "Flee"].iter().all(|part| message.contains(part)), "{message}");
        assert_eq!(app.chart::<Coward>(cat).vars().ticks(), 2);
    }
}

#[test]
fn a_panic_in_a_query_is_a_panic_of_the_system_and_poisons_the_machine() {
    let mut app = app_with(plugin());
    let ann = app.spawn_sentry("ann");
    app.world_mut().entity_mut(ann).insert(Armour(-1));
    app.sentry(ann).send(Event::Hit(1));
    let mut schedule = app.world_mut().resource_mut::<Schedules>().remove(Update).unwrap();

    let panic = catch_unwind(AssertUnwindSafe(|| schedule.run(app.world_mut()))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"armour is negative"));
    assert_eq!(app.sentry(ann).status(), Status::Poisoned);

    app.take_log();
    app.world_mut().despawn(ann);
    assert_eq!(faults(), [(ann, Some(Fault::Poisoned))]);
    assert!(app.take_log().is_empty());
}

#[test]
fn a_save_of_another_chart_is_reported() {
    let mut app = app_with(plugin());
    let ann = app.spawn_sentry("ann");
    app.sentry(ann).load(Coward::new().save().unwrap());
    app.update();
    assert_eq!(faults(), [(ann, None)]);
    assert_eq!(app.sentry(ann).status(), Status::Running);
}

#[test]
fn a_machine_with_no_plugin_is_reported() {
    let mut app = app_with(ChartPlugin::<Coward>::default());
    app.world_mut().spawn(StateChart::<Sentry>::new());
    let [warning] = &handled_errors()[..] else { panic!("there should be one warning") };
    assert!(warning.to_string().contains("add a `ChartPlugin::<app::fort::sentry::Machine>`"), "{warning}");
}

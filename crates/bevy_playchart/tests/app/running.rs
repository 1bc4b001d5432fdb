//! Turns, calls, time and order.

use std::time::Duration;

use bevy::prelude::*;
use bevy_playchart::playchart::{Save, Status};
use bevy_playchart::prelude::*;

use crate::fort::{Armour, Event, FRAME, Fort, Input, Log, Play, Sentry, State, app_with, plugin, sentry};

chart! {
    chart Stopwatch {
        event Lap;
        input gear: int;
        var elapsed: duration;
        var ticks: int;
        var laps: int;
        update { elapsed += dt; ticks += 1; }
        on Lap { laps = laps * 10 + gear; }
    }
}
type Stopwatch = stopwatch::Machine;

fn stopwatch_in(plugin: ChartPlugin<Stopwatch>) -> (App, Entity) {
    let mut app = app_with(plugin);
    app.insert_resource(Time::<Fixed>::from_duration(FRAME / 4));
    let watch = app.world_mut().spawn(StateChart::<Stopwatch>::new()).id();
    (app, watch)
}

fn reading(app: &mut App, watch: Entity) -> (Duration, i32, i32) {
    let chart = app.chart::<Stopwatch>(watch);
    (chart.vars().elapsed(), chart.vars().ticks(), chart.vars().laps())
}

fn game_time(app: &mut App) -> Mut<'_, Time<Virtual>> {
    app.world_mut().resource_mut()
}

#[test]
fn actions_and_queries_reach_their_own_entity() {
    let mut app = app_with(plugin());
    let (ann, bob) = (app.spawn_sentry("ann"), app.spawn_sentry("bob"));
    app.world_mut().entity_mut(bob).insert(Armour(7));
    assert_eq!(app.sentry(ann).status(), Status::Unstarted);

    app.sentry(ann).send(Event::Hit(10));
    app.world_mut().trigger(ChartEvent::<Sentry>::new(bob, Event::Hit(10)));
    app.update();
    let mut log = app.take_log();
    log.sort();
    assert_eq!(log, ["ann: born", "bob: born"]);
    assert_eq!([app.sentry(ann).vars().hp(), app.sentry(bob).vars().hp()], [90, 97]);
    assert_eq!(app.sentry(ann).active().collect::<Vec<_>>(), [State::Alive, State::Idle]);
    assert_eq!(app.sentry(ann).to_string(), "Alive > Idle");
}

#[test]
fn an_event_for_an_entity_with_no_machine_does_nothing() {
    let mut app = app_with(plugin());
    let (rock, ann) = (app.world_mut().spawn_empty().id(), app.spawn_sentry("ann"));
    app.world_mut().despawn(ann);
    [rock, ann].into_iter().for_each(|to| app.world_mut().trigger(ChartEvent::<Sentry>::new(to, Event::Kill)));
    app.update();
    assert!(app.take_log().is_empty() && crate::fort::handled_errors().is_empty());
}

#[test]
fn inputs_keep_their_place_among_events() {
    let (mut app, watch) = stopwatch_in(ChartPlugin::default());
    let mut chart = app.chart::<Stopwatch>(watch);
    chart.set(stopwatch::Input::Gear(1));
    assert_eq!(chart.inputs().gear(), 1);
    chart.send(stopwatch::Event::Lap);
    (0..1000).chain([2]).for_each(|gear| chart.set(stopwatch::Input::Gear(gear)));
    chart.send(stopwatch::Event::Lap);
    chart.set(stopwatch::Input::Gear(3));
    assert!(format!("{:?}", *chart).contains("waiting_calls: 4"), "{:?}", *chart);
    app.update();
    assert_eq!(reading(&mut app, watch).2, 12);
    assert_eq!(app.chart::<Stopwatch>(watch).inputs().gear(), 3);
}

#[test]
fn virtual_time_sets_the_pace() {
    let (mut app, watch) = stopwatch_in(ChartPlugin::default());
    app.frames(2);
    game_time(&mut app).set_relative_speed(0.5);
    app.frames(2);
    assert_eq!(reading(&mut app, watch), (FRAME * 3, 4, 0));
}

#[test]
fn a_fixed_schedule_ticks_by_its_step() {
    let (mut app, watch) = stopwatch_in(ChartPlugin::default().in_schedule(FixedUpdate));
    app.frames(2);
    assert_eq!(reading(&mut app, watch), (FRAME * 2, 8, 0));
}

#[test]
fn in_a_pause_nothing_runs_and_events_wait() {
    for (plugin, ticks) in [(ChartPlugin::default(), 1), (ChartPlugin::default().in_schedule(FixedUpdate), 4)] {
        let (mut app, watch) = stopwatch_in(plugin);
        app.chart::<Stopwatch>(watch).set(stopwatch::Input::Gear(5));
        app.update();
        game_time(&mut app).pause();
        app.chart::<Stopwatch>(watch).send(stopwatch::Event::Lap);
        app.frames(5);
        assert_eq!(reading(&mut app, watch), (FRAME, ticks, 0));
        game_time(&mut app).unpause();
        app.update();
        assert_eq!(reading(&mut app, watch), (FRAME * 2, ticks * 2, 5));
    }
}

#[test]
fn real_time_goes_on_in_a_pause() {
    let (mut app, watch) = stopwatch_in(ChartPlugin::default().on_real_time());
    game_time(&mut app).pause();
    app.frames(3);
    assert_eq!(reading(&mut app, watch), (FRAME * 3, 3, 0));
}

#[test]
fn systems_are_ordered_around_the_sets() {
    let mut app = app_with((plugin(), ChartPlugin::<Stopwatch>::default()));
    let note = |line: &'static str| {
        move |mut log: ResMut<Log>, watch: Single<&StateChart<Stopwatch>>| {
            log.0.push(format!("{line} {}", watch.vars().ticks()));
        }
    };
    let (sentries, watches) = (ChartSet::<Sentry>::default(), ChartSet::<Stopwatch>::default());
    app.add_systems(Update, note("last").after(ChartSystems))
        .add_systems(Update, note("between").after(watches).before(sentries))
        .add_systems(Update, note("first").before(ChartSystems));
    let ann = app.spawn_sentry("ann");
    app.world_mut().entity_mut(ann).insert(StateChart::<Stopwatch>::new());
    app.update();
    assert_eq!(app.take_log(), ["first 0", "between 1", "ann: born", "last 1"]);
}

#[test]
fn it_plays_as_a_single_machine_does() {
    struct Bare;
    impl sentry::Game for Bare {
        fn say(&mut self, _: &str) {}
        fn armour(&mut self) -> i32 {
            0
        }
    }
    for is_observed in [false, true] {
        let (mut app, mut single) = (app_with(plugin()), Sentry::new());
        is_observed.then(|| app.log_events::<Sentry>());
        let (ann, mut rng) = (app.spawn_sentry("ann"), 1_u32);
        for frame in 0..400 {
            for _ in 0..frame % 4 {
                rng = rng.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                let (mut chart, roll) = (app.sentry(ann), rng >> 28);
                match roll {
                    0 => {
                        chart.stop();
                        single.stop(&mut Bare).unwrap();
                    }
                    1..=3 => {
                        chart.start();
                        single.start(&mut Bare).unwrap();
                    }
                    4 => {
                        chart.goto(State::Cooling);
                        single.goto(State::Cooling, &mut Bare).unwrap();
                    }
                    5..=9 => {
                        chart.set(Input::Sees(roll > 7));
                        single.set(Input::Sees(roll > 7));
                    }
                    _ => {
                        let event = [Event::Stun, Event::Hit(3), Event::Kill][roll as usize / 2 - 5];
                        chart.send(event);
                        single.send(event, &mut Bare).unwrap();
                    }
                }
            }
            app.update();
            single.tick(FRAME, &mut Bare).unwrap();
            assert_eq!(app.sentry(ann).checksum(), single.checksum(), "in frame {frame}");
        }
    }
}

#[test]
fn a_save_loads_into_another_entity_with_no_hooks() {
    let mut app = app_with(plugin());
    let ann = app.spawn_sentry("ann");
    app.sentry(ann).send(Event::Hit(30));
    app.update();
    let bytes = app.sentry(ann).save().unwrap().to_bytes();
    app.take_log();

    let bob = app.spawn_sentry("bob");
    app.sentry(bob).load(Save::from_bytes(&bytes).unwrap());
    app.update();
    assert_eq!(app.sentry(bob).vars().hp(), 70);
    assert!(app.take_log().is_empty());
}

#[test]
fn a_seed_comes_before_the_start() {
    chart! { chart Die { var roll: int; enter { roll = random(1, 1000000); } } }
    let mut app = app_with(ChartPlugin::<die::Machine>::default());
    let rolls = [1, 2, 1].map(|seed| {
        let mut chart = StateChart::<die::Machine>::new();
        chart.seed(seed);
        let entity = app.world_mut().spawn(chart).id();
        app.update();
        app.chart::<die::Machine>(entity).vars().roll()
    });
    assert!(rolls[0] == rolls[2] && rolls[0] != rolls[1], "{rolls:?}");
}

#[test]
#[should_panic = "only for a chart's actions and queries"]
fn a_system_of_the_game_has_no_chart_entity() {
    let mut app = app_with(plugin());
    app.spawn_sentry("ann");
    app.update();
    app.add_systems(Update, |fort: Fort| _ = fort.entity.get());
    app.update();
}

#[test]
#[should_panic = "a second would tick it twice"]
fn a_chart_takes_one_plugin() {
    _ = app_with((ChartPlugin::<Stopwatch>::default(), ChartPlugin::<Stopwatch, Fort>::default()));
}

impl stopwatch::Game for Fort<'_, '_> {}

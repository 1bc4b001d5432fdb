//! A bevy_ggrs sync test: each frame is rolled back and run again, and its checksums must agree.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LoadWorld, LoadWorldSystems, LocalInputs, RollbackFrameCount};
use bevy_playchart::prelude::*;
use bevy_playchart::rollback::{begin_restore, end_restore};

use crate::fort::{Play, Sentry, app_with, handled_errors, plugin};

chart! {
    chart Archer {
        event Fire buffer 100ms;
        event Cheer;
        input crouching: bool;
        action shoot();
        action score(points: int);

        on Cheer { score(random(1, 9)); }

        state Ready {
            on Fire -> Drawing;
            when crouching -> Hiding;
        }
        state Drawing { after 70ms -> Ready { shoot(); } }
        state Hiding { when !crouching -> Ready; }
    }
}

chart! {
    chart Arrow {
        action score(points: int);
        exit { score(1000); }
        state Flying { after 120ms -> Landed; }
        state Landed { exit { score(100); } }
    }
}

type Config = GgrsConfig<u8>;
type Archer = archer::Machine;
type Arrow = arrow::Machine;

#[derive(Resource, Clone, Default, Hash)]
struct Score(i64);

#[derive(Resource, Default)]
struct Mismatches(usize);

#[derive(Component, Clone, Default, Hash)]
struct Hiding;

#[derive(Component, Clone, Default, Hash)]
struct Landed;

#[derive(SystemParam)]
struct Range<'w, 's> {
    entity: ChartEntity<'s>,
    score: ResMut<'w, Score>,
    commands: Commands<'w, 's>,
}

impl archer::Game for Range<'_, '_> {
    fn shoot(&mut self) {
        self.commands.spawn((Rollback, StateChart::<Arrow>::new()));
        // A machine that came later than its entity is removed late in a rollback, after the score is back.
        self.commands.entity(self.entity.get()).insert_if_new(StateChart::<Arrow>::new());
    }

    fn score(&mut self, points: i32) {
        self.score.0 += i64::from(points);
    }
}

impl arrow::Game for Range<'_, '_> {
    fn score(&mut self, points: i32) {
        self.score.0 += i64::from(points);
    }
}

fn read_inputs(mut commands: Commands, mut rng: Local<u32>) {
    *rng = rng.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    commands.insert_resource(LocalInputs::<Config>(HashMap::from_iter([(0, (*rng >> 28) as u8)])));
}

fn control(inputs: Res<PlayerInputs<Config>>, mut archer: Single<(&mut StateChart<Archer>, Has<Hiding>)>) {
    let (buttons, (chart, is_hiding)) = (inputs[0].0, &mut *archer);
    chart.set(archer::Input::Crouching(buttons < if *is_hiding { 10 } else { 2 }));
    if buttons > 11 {
        chart.send(archer::Event::Fire);
    }
}

/// It runs after the machines, so its event waits in the component from one frame to the next.
fn gather_arrows(
    mut commands: Commands,
    landed: Query<(Entity, Has<StateChart<Archer>>), With<Landed>>,
    archer: Single<Entity, With<StateChart<Archer>>>,
) {
    for (entity, is_archer) in &landed {
        if is_archer {
            commands.entity(entity).remove::<StateChart<Arrow>>();
        } else {
            commands.entity(entity).despawn();
        }
        commands.trigger(ChartEvent::<Archer>::new(*archer, archer::Event::Cheer));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Setup {
    Usual,
    ArcherIsNotRolledBack,
    /// The game adds the systems of `bevy_playchart::rollback` too.
    RestoreByHand,
}

/// Plays 200 updates, and gives the frame that was reached, the score and the number of mismatches.
fn play(setup: Setup, check_distance: usize) -> (i32, i64, usize) {
    let mut app = app_with((
        GgrsPlugin::<Config>::default(),
        ChartPlugin::<Archer, Range>::default().in_schedule(GgrsSchedule).with_marker::<Hiding>(archer::State::Hiding),
        ChartPlugin::<Arrow, Range>::default().in_schedule(GgrsSchedule).with_marker::<Landed>(arrow::State::Landed),
    ));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_nanos(16_666_667)))
        .init_resource::<Score>()
        .init_resource::<Mismatches>()
        .add_observer(|_: On<SyncTestMismatch>, mut mismatches: ResMut<Mismatches>| mismatches.0 += 1)
        .add_systems(ReadInputs, read_inputs)
        .configure_sets(GgrsSchedule, (ChartSet::<Archer>::default(), ChartSet::<Arrow>::default()).chain())
        .add_systems(GgrsSchedule, (control.before(ChartSystems), gather_arrows.after(ChartSystems)))
        .rollback_component_with_clone::<StateChart<Arrow>>()
        .rollback_component_with_clone::<Hiding>()
        .rollback_component_with_clone::<Landed>()
        .rollback_resource_with_clone::<Score>()
        .checksum_component(StateChart::<Archer>::checksum)
        .checksum_component(StateChart::<Arrow>::checksum)
        .checksum_component_with_hash::<Hiding>()
        .checksum_component_with_hash::<Landed>()
        .checksum_resource_with_hash::<Score>();
    if setup != Setup::ArcherIsNotRolledBack {
        app.rollback_component_with_clone::<StateChart<Archer>>();
    }
    if setup == Setup::RestoreByHand {
        let (begin, end) = (LoadWorldSystems::Entity, LoadWorldSystems::DataFlush);
        app.add_systems(LoadWorld, (begin_restore.before(begin), end_restore.after(end)));
    }
    let session = SessionBuilder::<Config>::new().with_num_players(1).unwrap().with_check_distance(check_distance);
    let session = session.add_player(PlayerType::Local, 0).unwrap().start_synctest_session().unwrap();
    app.insert_resource(Session::SyncTest(session)).world_mut().spawn((Rollback, StateChart::<Archer>::new()));

    app.frames(200);
    assert!(handled_errors().is_empty());
    let world = app.world();
    (world.resource::<RollbackFrameCount>().0, world.resource::<Score>().0, world.resource::<Mismatches>().0)
}

#[test]
fn a_sync_test_passes_and_ends_as_a_game_with_no_rollbacks_does() {
    let (frame, score, mismatches) = play(Setup::Usual, 7);
    assert_eq!((frame, mismatches), (200, 0));
    assert!(score > 10 * 1100, "too few arrows have come and gone for a score of {score}");
    assert_eq!(play(Setup::Usual, 0), (frame, score, 0));
}

#[test]
fn turns_are_in_the_order_of_spawning_whatever_components_the_entities_have() {
    let mut app = app_with((GgrsPlugin::<Config>::default(), plugin().with_rollback()));
    let sentry = |name| (Rollback, Name::new(name), StateChart::<Sentry>::new());
    let [ann, ..] = ["ann", "bob", "cat"].map(|name| app.world_mut().spawn(sentry(name)).id());
    app.world_mut().entity_mut(ann).insert(Hiding);
    app.world_mut().run_schedule(GgrsSchedule);
    assert_eq!(app.take_log(), ["ann: born", "bob: born", "cat: born"]);
}

#[test]
fn it_fails_if_a_machine_is_not_rolled_back() {
    assert!(play(Setup::ArcherIsNotRolledBack, 7).2 > 0);
}

#[test]
fn the_game_may_add_the_restoring_systems_itself() {
    assert_eq!(play(Setup::RestoreByHand, 7), play(Setup::Usual, 0));
}

//! The ghosts as entities. Each implementation is an `App` of its own, and a frame is one `update`.

use std::time::Duration;

use bevy_app::{App, Startup, Update};
use bevy_asset::Assets;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_playchart::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use playchart::Chart;

use super::crowds::{TEXT, ghost};
use super::{FRAMES_IN_A_ROUND, Flip, Work, by_hand, frames_of, sum_up};
use crate::benchmark::{Benchmark, Implementation, Measurements, Settings, implementation};
use crate::checksum::Checksum;

type Ghost = StateChart<ghost::Machine>;
type GhostPlugin = ChartPlugin<ghost::Machine, Maze<'static, 'static>>;

/// The input changes of this frame.
#[derive(Resource, Default)]
struct Flips(Vec<Flip<Entity>>);

#[derive(Component)]
struct ByHand(by_hand::Ghost<()>);

#[derive(Component, Default)]
struct Body(Checksum);

#[derive(Component, Default)]
struct Chasing;

#[derive(SystemParam)]
struct Maze<'w, 's> {
    ghost: ChartEntity<'s>,
    bodies: Query<'w, 's, &'static mut Body>,
}

impl ghost::Game for Maze<'_, '_> {
    fn mark(&mut self, n: i32) {
        self.bodies.get_mut(self.ghost.get()).unwrap().0.fold(n);
    }
}

fn flipping<C: Component<Mutability = Mutable>>(
    set: impl Fn(&mut C, bool, bool),
) -> impl Fn(Res<Flips>, Query<&mut C>) {
    move |flips, mut ghosts| {
        for flip in &flips.0 {
            set(&mut ghosts.get_mut(flip.agent).unwrap(), flip.is_blue, flip.value);
        }
    }
}

/// Spawns the ghosts and lets them start.
fn playing<'a, B: Bundle>(
    work: &Work,
    mut app: App,
    spawn: impl Fn([bool; 2]) -> B,
    checksum: fn(EntityRef) -> Checksum,
) -> Box<dyn Implementation + 'a> {
    app.add_plugins(TimePlugin)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_nanos(16_666_667)))
        .init_resource::<Flips>();
    let ghosts: Vec<_> = work.inputs.iter().map(|&inputs| app.world_mut().spawn(spawn(inputs)).id()).collect();
    app.update();

    let by_entity =
        |flip: &Flip<u32>| Flip { agent: ghosts[flip.agent as usize], is_blue: flip.is_blue, value: flip.value };
    let frames: Vec<Vec<_>> = work.frames.iter().map(|flips| flips.iter().map(by_entity).collect()).collect();
    let round = move |app: &mut App, round| {
        for flips in frames_of(&frames, round) {
            app.world_mut().resource_mut::<Flips>().0.clone_from(flips);
            app.update();
        }
    };
    let result = move |ghost: EntityRef| [checksum(ghost).0, ghost.contains::<Chasing>().into()];
    implementation(app, round, move |app| sum_up(ghosts.iter().flat_map(|&ghost| result(app.world().entity(ghost)))))
}

/// It uses `for_each`, which is Bevy's fastest loop, and skips change detection.
fn think(mut ghosts: Query<&mut ByHand>) {
    ghosts.iter_mut().for_each(|mut ghost| _ = ghost.bypass_change_detection().0.think());
}

/// The same, with a command for each ghost that begins or ends a chase.
fn think_and_mark(mut ghosts: Query<(Entity, &mut ByHand)>, mut commands: Commands) {
    ghosts.iter_mut().for_each(|(entity, mut ghost)| {
        let ghost = &mut ghost.bypass_change_detection().0;
        let was_chasing = ghost.is_chasing();
        if !ghost.think() {
            return;
        }
        if ghost.is_chasing() {
            commands.entity(entity).insert(Chasing);
        } else if was_chasing {
            commands.entity(entity).remove::<Chasing>();
        }
    });
}

fn mark_first_chasers(ghosts: Query<(Entity, &ByHand)>, mut commands: Commands) {
    for (entity, _) in ghosts.iter().filter(|(_, ghost)| ghost.0.is_chasing()) {
        commands.entity(entity).insert(Chasing);
    }
}

/// One component holds all of a ghost, so its system looks up nothing.
fn with_match(work: &Work, has_marker: bool) -> Box<dyn Implementation> {
    let flip = flipping(|ghost: &mut ByHand, is_blue, value| ghost.0.flip(is_blue, value));
    let mut app = App::new();
    if has_marker {
        app.add_systems(Startup, mark_first_chasers).add_systems(Update, (flip, think_and_mark).chain());
    } else {
        app.add_systems(Update, (flip, think).chain());
    }
    let spawn = |inputs| ByHand(by_hand::Ghost::start(inputs, ()));
    playing(work, app, spawn, |ghost| ghost.get::<ByHand>().unwrap().0.checksum)
}

fn with_chart(work: &Work, plugin: GhostPlugin, new: fn(&mut World) -> Ghost) -> Box<dyn Implementation> {
    fn set(chart: &mut Ghost, is_blue: bool, value: bool) {
        chart.set(if is_blue { ghost::Input::Blue(value) } else { ghost::Input::SeesPlayer(value) });
    }
    let mut app = App::new();
    app.add_plugins(plugin).add_systems(Update, flipping(set).before(ChartSystems));
    let model = new(app.world_mut());
    let spawn = |[blue, sees_player]: [bool; 2]| {
        let mut chart = model.clone();
        set(&mut chart, true, blue);
        set(&mut chart, false, sees_player);
        (chart, Body::default())
    };
    playing(work, app, spawn, |ghost| ghost.get::<Body>().unwrap().0)
}

fn from_asset(world: &mut World) -> Ghost {
    Ghost::from_asset(world.get_resource_or_init::<Assets<ChartAsset>>().add(Chart::parse(TEXT).unwrap()))
}

pub fn run(settings: &Settings, measurements: &mut Measurements) -> Result<(), String> {
    let rounds = settings.rounds(50);
    let work = &std::cell::LazyCell::new(|| Work::new(settings.size(100_000), rounds));
    for name in ["bevy-ghosts", "bevy-markers"] {
        let implementations = match name {
            _ if !settings.wants(name) => continue,
            "bevy-ghosts" => vec![
                ("match", with_match(work, false)),
                ("chart!", with_chart(work, GhostPlugin::default(), |_| Ghost::new())),
                ("asset", with_chart(work, GhostPlugin::default(), from_asset)),
            ],
            _ => {
                let marking = || GhostPlugin::default().with_marker::<Chasing>(ghost::State::Chase);
                vec![
                    ("match", with_match(work, true)),
                    ("chart!", with_chart(work, marking(), |_| Ghost::new())),
                    ("asset", with_chart(work, marking(), from_asset)),
                ]
            }
        };
        Benchmark { name, unit: ("frame", FRAMES_IN_A_ROUND), rounds, warm_up: 0, wall_time: false, implementations }
            .run(settings, measurements)?;
    }
    Ok(())
}

#[test]
fn the_implementations_in_bevy_agree() {
    run(&Settings { check: true, filter: String::new(), only: None }, &mut Measurements::default()).unwrap();
}

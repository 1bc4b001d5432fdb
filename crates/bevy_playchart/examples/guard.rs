//! A guard chases a thief who fights back, with no window. Its chart is an asset, so edit it while this runs.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::ecs::system::SystemParam;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use bevy_playchart::prelude::*;

chart!("assets/guard.chart");
type Guard = guard::Machine;

const THIEF_AT: f32 = 9.0;

#[derive(Component, Default)]
struct Position(f32);

#[derive(Component, Default)]
struct Chasing;

/// What a guard's actions can reach.
#[derive(SystemParam)]
struct Yard<'w, 's> {
    guard: ChartEntity<'s>,
    positions: Query<'w, 's, &'static mut Position>,
    exit: MessageWriter<'w, AppExit>,
}

impl guard::Game for Yard<'_, '_> {
    fn walk(&mut self, speed: f32, dt: Duration) {
        if let Ok(mut position) = self.positions.get_mut(self.guard.get()) {
            position.0 = THIEF_AT.min(position.0 + speed * dt.as_secs_f32());
        }
    }

    fn shout(&mut self, words: &str) {
        info!("the guard shouts: {words}");
    }

    fn drop_loot(&mut self) {
        if let Ok(position) = self.positions.get(self.guard.get()) {
            info!("a key lies at {:.1} m", position.0);
        }
        self.exit.write(AppExit::Success);
    }
}

fn spawn_guard(mut commands: Commands, assets: Res<AssetServer>) {
    commands
        .spawn((Position(0.0), StateChart::<Guard>::from_asset(assets.load("guard.chart"))))
        .observe(|entered: On<Entered<Guard>>| info!("the guard enters {}", entered.state))
        .observe(|finished: On<Finished<Guard>>, mut commands: Commands| commands.entity(finished.entity).despawn());
}

fn look(mut guards: Query<(&Position, &mut StateChart<Guard>)>) {
    for (position, mut chart) in &mut guards {
        chart.set(guard::Input::SeesThief(THIEF_AT - position.0 < 5.0));
    }
}

fn throw_stones(mut commands: Commands, pursuers: Query<Entity, With<Chasing>>) {
    for pursuer in &pursuers {
        info!("the thief throws a stone");
        commands.trigger(ChartEvent::<Guard>::new(pursuer, guard::Event::Hit(10)));
    }
}

fn game() -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))),
        LogPlugin::default(),
        AssetPlugin::default(),
        ChartPlugin::<Guard, Yard>::default().with_marker::<Chasing>(guard::State::Chase),
    ))
    .add_systems(Startup, spawn_guard)
    .add_systems(Update, (look, throw_stones.run_if(on_timer(Duration::from_secs(2)))).before(ChartSystems));
    app
}

fn main() -> AppExit {
    game().run()
}

#[test]
fn the_thief_wins() {
    let mut app = game();
    app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)));
    let deadline = std::time::Instant::now() + Duration::from_secs(60);
    while app.should_exit().is_none() {
        assert!(std::time::Instant::now() < deadline, "the guard never fell");
        app.update();
    }
    assert_eq!(app.world_mut().query::<&Position>().iter(app.world()).count(), 0);
}

//! A game with no window that plays itself, for `playchart inspect --attach` to watch.
//!
//! Run it with `cargo run --example watched`. An argument is the port to listen on.

use std::time::{Duration, Instant};

use playchart::inspect::Inspector;
use playchart::{Agent, Chart, Crowd, CrowdGame, Machine};

playchart::chart!("charts/hero.chart");
playchart::chart!("charts/monster.chart");

const FRAME: Duration = Duration::from_nanos(16_666_667);
const MONSTERS: usize = 500;
/// Everyone lives on a circular road of this length.
const ROAD: f32 = 60.0;

struct World {
    hero: f32,
    lands_at: u64,
    frame: u64,
    monsters: Vec<f32>,
    current: usize,
}

impl hero::Game for World {
    fn leap(&mut self) {
        self.lands_at = self.frame + 30;
    }
    fn slash(&mut self, _power: i32) {}
    fn shoot(&mut self) {}
    fn freeze_pose(&mut self) {}
    fn thaw_pose(&mut self) {}
}

impl CrowdGame for World {
    fn act_for(&mut self, _: Agent, index: usize) {
        self.current = index;
    }
}

impl monster::Game for World {
    fn hero_distance(&mut self) -> f32 {
        let ahead = (self.monsters[self.current] - self.hero).rem_euclid(ROAD);
        ahead.min(ROAD - ahead)
    }
    fn patrol(&mut self) {
        self.monsters[self.current] -= 0.1;
    }
    fn strike(&mut self) {}
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let inspector = match std::env::args().nth(1) {
        Some(port) => Inspector::listen_on(port.parse()?)?,
        None => Inspector::listen()?,
    };
    if let Some(port) = inspector.port() {
        println!("watch me with: playchart inspect --attach {port}");
    }

    let mut hero = inspector.watch("player", hero::Machine::new());
    let mut monsters = inspector.watch("monsters", Crowd::<monster::Machine>::new());
    let agents: Vec<Agent> = (0..MONSTERS).map(|_| monsters.spawn()).collect();
    monsters.name(agents[7], "Grendel");

    let ghost_chart = Chart::parse(include_str!("../charts/ghost.chart"))?;
    let sees_player = ghost_chart.input("sees_player")?;
    let mut ghost = inspector.watch("Blinky", Machine::new(&ghost_chart));

    let places = (0..MONSTERS).map(|index| index as f32 * ROAD / MONSTERS as f32).collect();
    let mut world = World { hero: 0.0, lands_at: 0, frame: 0, monsters: places, current: 0 };
    loop {
        let began = Instant::now();
        let running = world.frame % 300 < 200;
        world.hero += if running { 0.3 } else { 0.0 };
        hero.set(hero::Input::Moving(running));
        hero.set(hero::Input::Grounded(world.frame >= world.lands_at));
        let pressed = match world.frame % 300 {
            40 | 60 => Some(hero::Event::Jump),
            120 | 140 | 150 => Some(hero::Event::Fire),
            210 | 212 | 228 => Some(hero::Event::Attack),
            _ => None,
        };
        if let Some(event) = pressed {
            hero.send(event, &mut world)?;
        }
        hero.tick(FRAME, &mut world)?;
        monsters.tick(FRAME, &mut world)?;
        ghost.set(sees_player, world.hero % ROAD < 20.0)?;
        ghost.tick(FRAME, &mut ())?;

        world.frame += 1;
        if world.frame.is_multiple_of(60) {
            println!("frame {}: {} monsters fight", world.frame, monsters.count(monster::State::Fight));
        }
        std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
    }
}

//! One hero under a recorded mix of ticks, inputs and events: regions, timers, buffers, locks and a stack.

mod by_hand;

use std::hint::black_box;
use std::time::Duration;

use playchart::{Chart, EventId, InputId, Machine};
use playchart_generator::Rng;

use crate::benchmark::{Benchmark, Implementation, Measurements, Settings, implementation};
use crate::checksum::{Checksum, FREEZE, LEAP, SHOOT, THAW};

playchart::chart!(pub mod chart = "charts/hero.chart");
pub const TEXT: &str = include_str!("../../charts/hero.chart");

#[derive(Clone, Copy)]
enum Play {
    Tick(Duration),
    Grounded(bool),
    Moving(bool),
    Jump,
    Attack,
    Dash,
    Fire,
    Hit(i32),
}

/// Frames of a hectic fight: about one in three has a press, a hit or a changed input.
fn record(count: usize) -> Vec<Play> {
    let (rng, mut grounded, mut moving) = (&mut Rng(2), true, false);
    let flip = |input: &mut bool| {
        *input = !*input;
        *input
    };
    let play = |_| match rng.below(200) {
        0..8 => Play::Jump,
        8..20 => Play::Attack,
        20..24 => Play::Dash,
        24..32 => Play::Fire,
        32..34 => Play::Hit(5 + rng.below(25) as i32),
        34..42 => Play::Moving(flip(&mut moving)),
        roll if roll < if grounded { 45 } else { 52 } => Play::Grounded(flip(&mut grounded)),
        _ => Play::Tick(Duration::from_micros(16_000 + rng.below(1500) as u64)),
    };
    (0..count).map(play).collect()
}

/// The first call is a tick, so that every implementation starts with its inputs as the chart declares them.
fn plays(settings: &Settings) -> Vec<Play> {
    [vec![Play::Tick(Duration::ZERO)], record(settings.size(200_000))].concat()
}

/// The kind and the value of each play, for another language.
pub fn plays_as_words(settings: &Settings) -> Vec<u32> {
    let words = |play| match play {
        Play::Tick(dt) => [0, dt.subsec_nanos()],
        Play::Grounded(value) => [1, value.into()],
        Play::Moving(value) => [2, value.into()],
        Play::Jump => [3, 0],
        Play::Attack => [4, 0],
        Play::Dash => [5, 0],
        Play::Fire => [6, 0],
        Play::Hit(damage) => [7, damage.cast_unsigned()],
    };
    plays(settings).into_iter().flat_map(words).collect()
}

trait Hero {
    fn play(&mut self, play: Play, checksum: &mut Checksum);
}

#[inline(never)]
fn play(hero: &mut impl Hero, play: Play, checksum: &mut Checksum) {
    hero.play(play, checksum);
}

fn playing<'a, H: Hero + 'a>(hero: H, plays: &'a [Play]) -> Box<dyn Implementation + 'a> {
    let round = move |(hero, checksum): &mut (H, Checksum), _| {
        black_box(plays).iter().for_each(|&next| play(hero, next, checksum))
    };
    implementation((hero, Checksum(0)), round, |(_, checksum)| checksum.0.into())
}

impl chart::Game for Checksum {
    fn mark(&mut self, n: i32) {
        self.fold(n);
    }

    fn leap(&mut self) {
        self.fold(LEAP);
    }

    fn slash(&mut self, power: i32) {
        self.fold(power);
    }

    fn shoot(&mut self) {
        self.fold(SHOOT);
    }

    fn freeze_pose(&mut self) {
        self.fold(FREEZE);
    }

    fn thaw_pose(&mut self) {
        self.fold(THAW);
    }
}

impl Hero for chart::Machine {
    #[inline(always)]
    fn play(&mut self, play: Play, checksum: &mut Checksum) {
        let event = match play {
            Play::Tick(dt) => return self.tick(dt, checksum).expect("no fault"),
            Play::Grounded(grounded) => return self.set(chart::Input::Grounded(grounded)),
            Play::Moving(moving) => return self.set(chart::Input::Moving(moving)),
            Play::Jump => chart::Event::Jump,
            Play::Attack => chart::Event::Attack,
            Play::Dash => chart::Event::Dash,
            Play::Fire => chart::Event::Fire,
            Play::Hit(damage) => chart::Event::Hit(damage),
        };
        self.send(event, checksum).expect("no fault");
    }
}

struct Loaded {
    machine: Machine,
    inputs: [InputId; 2],
    events: [EventId; 5],
}

impl Hero for Loaded {
    #[inline(always)]
    fn play(&mut self, play: Play, checksum: &mut Checksum) {
        let Self { machine, inputs: [grounded, moving], events: [jump, attack, dash, fire, hit] } = self;
        let (event, values) = match play {
            Play::Tick(dt) => return machine.tick(dt, checksum).expect("no fault"),
            Play::Grounded(value) => return machine.set(*grounded, value).expect("it is a bool"),
            Play::Moving(value) => return machine.set(*moving, value).expect("it is a bool"),
            Play::Jump => (jump, None),
            Play::Attack => (attack, None),
            Play::Dash => (dash, None),
            Play::Fire => (fire, None),
            Play::Hit(damage) => (hit, Some(damage.into())),
        };
        machine.send(*event, values.as_slice(), checksum).expect("no fault");
    }
}

pub fn run(settings: &Settings, measurements: &mut Measurements) -> Result<(), String> {
    if !settings.wants("hero") {
        return Ok(());
    }
    let chart = Chart::parse(TEXT).map_err(|error| error.to_string())?;
    let loaded = Loaded {
        machine: Machine::new(&chart),
        inputs: ["grounded", "moving"].map(|name| chart.input(name).expect("the chart has it")),
        events: ["Jump", "Attack", "Dash", "Fire", "Hit"].map(|name| chart.event(name).expect("the chart has it")),
    };
    let plays = plays(settings);
    let implementations = vec![
        ("hand-written", playing(by_hand::Hero::default(), &plays)),
        ("chart!", playing(chart::Machine::new(), &plays)),
        ("interpreter", playing(loaded, &plays)),
    ];
    Benchmark {
        name: "hero",
        unit: ("call", plays.len()),
        rounds: settings.rounds(200),
        warm_up: 0,
        wall_time: false,
        implementations,
    }
    .run(settings, measurements)
}

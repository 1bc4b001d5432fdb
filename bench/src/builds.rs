//! What each way of using playchart adds to a game's release build: bytes, and for `chart!` time.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use crate::benchmark::Measurements;
use crate::load::chart_of;
use crate::process::output_of;

const EMPTY: &str = "fn main() {}";
const COMPILED: &str = r#"playchart::chart!("game.chart");
struct Game;
impl game::Game for Game {
    fn mark(&mut self, n: i32) { std::hint::black_box(n); }
}
fn main() -> Result<(), playchart::Error> {
    let mut machine = game::Machine::new();
    machine.send(std::hint::black_box(game::Event::E0), &mut Game)?;
    Ok(machine.tick(std::time::Duration::from_secs(1), &mut Game)?)
}"#;
const LOADED: &str = r#"fn main() -> Result<(), playchart::Error> {
    let chart = playchart::Chart::load("game.chart")?;
    let mut machine = playchart::Machine::new(&chart);
    machine.send(chart.event("E0")?, &[], &mut ())?;
    Ok(machine.tick(std::time::Duration::from_secs(1), &mut ())?)
}"#;
const OBJECTS: &str = r#"use playchart::objects::{Builder, Game, State};
#[derive(Default)]
struct Idle;
impl Game for Idle { type Context<'frame> = (); type Event = u8; }
impl State<Idle> for Idle {}
fn main() -> Result<(), playchart::Error> {
    let mut states = Builder::<Idle>::new();
    states.register::<Idle>();
    let mut machine = states.build()?;
    machine.send(std::hint::black_box(0), &mut ())?;
    Ok(machine.tick(std::time::Duration::from_secs(1), &mut ())?)
}"#;
const MANIFEST: &str = r#"[package]
name = "game"
edition = "2024"
[dependencies]
playchart = { path = "../../crates/playchart" }
[profile.release]
strip = true
[workspace]"#;

struct Game(PathBuf);

impl Game {
    fn write(&self, name: &str, text: &str) -> Result<(), String> {
        fs::write(self.0.join(name), text).map_err(|error| format!("cannot write {name}: {error}"))
    }

    /// Gives the seconds that it took, and the bytes of the program.
    fn build(&self, main: &str, states: usize) -> Result<(f64, f64), String> {
        self.write("src/main.rs", main)?;
        self.write("game.chart", &chart_of(states).replacen("chart Big", "chart Game", 1))?;
        let (started, mut cargo) = (Instant::now(), Command::new(env!("CARGO")));
        output_of(cargo.args(["build", "--release", "--offline", "--target-dir", "target"]).current_dir(&self.0))?;
        let seconds = started.elapsed().as_secs_f64();
        let program = fs::metadata(self.0.join(format!("target/release/game{}", std::env::consts::EXE_SUFFIX)));
        Ok((seconds, program.map_err(|error| error.to_string())?.len() as f64))
    }
}

pub fn run(measurements: &mut Measurements) -> Result<(), String> {
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..");
    let game = Game(root.join("target/builds"));
    fs::create_dir_all(game.0.join("src")).map_err(|error| error.to_string())?;
    game.write("Cargo.toml", MANIFEST)?;
    game.write("Cargo.lock", &fs::read_to_string(root.join("Cargo.lock")).map_err(|error| error.to_string())?)?;
    // This builds the dependencies.
    game.build(EMPTY, 10)?;
    let (seconds, bytes) = game.build(EMPTY, 10)?;
    for (name, main) in [("State objects", OBJECTS), ("chart!, 10 states", COMPILED), ("interpreter", LOADED)] {
        measurements.add("builds", name, game.build(main, 10)?.1 - bytes, "bytes more, stripped");
    }
    for (name, states) in [("200 states", 200), ("500 states", 500), ("2,000 states", 2000)] {
        measurements.add("builds", name, game.build(COMPILED, states)?.0 - seconds, "s more");
    }
    Ok(())
}

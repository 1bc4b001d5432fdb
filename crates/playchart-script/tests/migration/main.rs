//! Saves and reloads of generated charts, and of charts written for one rule each.

mod losses;
mod predictions;
mod refactors;
mod reloads;
mod renames;
mod round_trips;
mod rules;
mod tasks;

use playchart::{Chart, Machine, Note, Observed};
use playchart_script::transcript::Session;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

/// What a command prints, and whether it ended well.
fn execute(session: &mut Session, command: &str) -> (String, bool) {
    let mut printed = Vec::new();
    let ended = session.execute(command, &mut printed).unwrap();
    (String::from_utf8(printed).unwrap(), ended.is_ok())
}

/// A machine of `chart` that has loaded `save`, with the notes of that.
fn loaded(chart: &Chart, save: &playchart::Save) -> (Machine, playchart::Migration, Vec<String>) {
    let (mut machine, mut notes) = (Machine::for_script(chart), Vec::new());
    let (mut answers, mut log) =
        (playchart_script::transcript::Answers::new(chart), |note: Note<'_>| notes.push(note.to_string()));
    let migration = machine.load(save, &mut Observed::new(&mut answers, &mut log)).unwrap();
    (machine, migration, notes)
}

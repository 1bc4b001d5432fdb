//! Times contestants on the same work, in interleaved rounds.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

/// How much work a run does.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Only check that the contestants agree, on little work, and show no time.
    pub check: bool,
    /// Run only the races whose names contain this.
    pub filter: String,
    /// Run only this contestant, for a profiler.
    pub only: Option<String>,
}

impl Settings {
    /// `full` for a measurement, and a hundredth of it for a check.
    pub fn size(&self, full: usize) -> usize {
        if self.check { full / 100 } else { full }
    }

    pub fn rounds(&self, full: usize) -> usize {
        if self.check { 3 } else { full }
    }

    pub fn wants(&self, race: &str) -> bool {
        race.contains(&self.filter)
    }
}

/// One way to do the work of a race.
pub trait Contestant {
    /// Does one round's work.
    fn round(&mut self, round: usize);
    /// Sums up all that it has done.
    fn checksum(&self) -> u64;
}

/// A contestant made of some state and two functions on it.
pub fn contestant<'a, S: 'a>(
    state: S,
    round: impl FnMut(&mut S, usize) + 'a,
    checksum: impl Fn(&S) -> u64 + 'a,
) -> Box<dyn Contestant + 'a> {
    struct Parts<S, R, C>(S, R, C);
    impl<S, R: FnMut(&mut S, usize), C: Fn(&S) -> u64> Contestant for Parts<S, R, C> {
        fn round(&mut self, round: usize) {
            (self.1)(&mut self.0, round);
        }

        fn checksum(&self) -> u64 {
            (self.2)(&self.0)
        }
    }
    Box::new(Parts(state, round, checksum))
}

pub struct Race<'a> {
    pub name: &'static str,
    /// What a round is made of, and how many.
    pub unit: (&'static str, usize),
    pub rounds: usize,
    /// How many of them are not timed.
    pub warm_up: usize,
    /// Threads wait for each other, which CPU time does not show.
    pub wall_time: bool,
    pub contestants: Vec<(&'static str, Box<dyn Contestant + 'a>)>,
}

/// Every figure of a run, by its race and contestant.
#[derive(Default)]
pub struct Figures(HashMap<(&'static str, &'static str), f64>);

impl Figures {
    pub fn get(&self, race: &'static str, contestant: &'static str) -> Option<f64> {
        self.0.get(&(race, contestant)).copied()
    }

    pub fn add(&mut self, race: &'static str, contestant: &'static str, figure: f64, unit: &str) {
        println!("{race:<16} {contestant:<20} {figure:>12.2} {unit}");
        self.0.insert((race, contestant), figure);
    }
}

impl Race<'_> {
    /// Adds each contestant's best time for one unit, unless their checksums differ.
    pub fn run(mut self, settings: &Settings, figures: &mut Figures) -> Result<(), String> {
        self.contestants.retain(|(name, _)| settings.only.as_ref().is_none_or(|only| only == name));
        let mut best = vec![Duration::MAX; self.contestants.len()];
        for round in 0..self.rounds {
            for ((_, contestant), best) in self.contestants.iter_mut().zip(&mut best) {
                let (wall, cpu) = (Instant::now(), ProcessTime::now());
                contestant.round(round);
                if round >= self.warm_up {
                    *best = if self.wall_time { wall.elapsed() } else { cpu.elapsed() }.min(*best);
                }
            }
        }
        let checksums: Vec<_> =
            self.contestants.iter().map(|(name, contestant)| (name, contestant.checksum())).collect();
        if checksums.iter().any(|other| other.1 != checksums[0].1) {
            return Err(format!("the contestants of {} disagree: {checksums:x?}", self.name));
        }
        if settings.check {
            println!("{}: {} contestants agree", self.name, checksums.len());
            return Ok(());
        }
        let (unit, count) = self.unit;
        for ((name, _), best) in self.contestants.iter().zip(best) {
            let nanoseconds = best.as_secs_f64() * 1e9 / count as f64;
            figures.add(self.name, name, nanoseconds, &format!("ns for each {unit}"));
        }
        Ok(())
    }
}

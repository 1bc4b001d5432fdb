//! What all the searches of one chart have used up, and what they have seen of its variables.

use std::time::{Duration, Instant};

use foldhash::HashSet;
use playchart_core::outline::VarId;

/// The values of a variable are counted up to one more than this.
pub const MOST_COUNTED: u64 = 4096;

/// When to give up.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Once a goal is broken, only the first half of this goes to finding a shorter play.
    pub time: Duration,
    /// In bytes.
    pub memory: usize,
    /// Snapshots, of all searches together.
    pub states: u64,
}

/// A limit that has been reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Time,
    Memory,
    States,
}

pub struct Budget {
    pub limits: Limits,
    started: Instant,
    /// How many snapshots have been found.
    pub states: u64,
    /// The memory of the searches other than the one that is running.
    pub bytes_elsewhere: usize,
    /// For each variable, its last value and all so far.
    values: Vec<(Option<u64>, HashSet<u64>)>,
}

impl Budget {
    pub fn new(limits: Limits, vars: usize) -> Self {
        Self { limits, started: Instant::now(), states: 0, bytes_elsewhere: 0, values: vec![Default::default(); vars] }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.started.checked_add(self.limits.time)
    }

    pub fn has_time(&self) -> bool {
        self.elapsed() < self.limits.time
    }

    /// The limit that a search of this size has reached.
    pub fn stop(&self, bytes: usize) -> Option<Stop> {
        let reached = [
            (Stop::Time, !self.has_time()),
            (Stop::States, self.states >= self.limits.states),
            (Stop::Memory, self.bytes_elsewhere + bytes > self.limits.memory),
        ];
        reached.into_iter().find(|limit| limit.1).map(|limit| limit.0)
    }

    /// Counts a new snapshot, which has these variables.
    pub fn count(&mut self, vars: &[u64]) {
        self.states += 1;
        for (&word, (last, seen)) in vars.iter().zip(&mut self.values) {
            if last.replace(word) != Some(word) && seen.len() as u64 <= MOST_COUNTED {
                seen.insert(word);
            }
        }
    }

    pub fn values_seen(&self, var: VarId) -> u64 {
        self.values[var.index()].1.len() as u64
    }
}

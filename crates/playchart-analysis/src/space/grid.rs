//! Time on a grid: the regions of timed automata.
//!
//! If every duration of a chart is a multiple of one step, all that matters of a clock is how many whole steps it has, and
//! in which order the clocks will reach their next. That keeps races between them, but not their offset from the frames,
//! which drifts by nanoseconds in any cycle of timers and so makes an exact search endless.

use playchart_core::ops::NEVER;

use super::choices::Choices;
use super::clocks::Clocks;
use super::snapshot::Snapshot;

/// How far a clock is from its next whole step.
fn distance(step: u64, word: u64, counts_down: bool) -> u64 {
    if counts_down { word % step } else { word.next_multiple_of(step) - word }
}

/// Moves the clocks that are between two steps to 2, 4, 6 and so on nanoseconds before the next, in the same order.
pub fn round(step: u64, clocks: &Clocks, snapshot: &mut Snapshot) {
    let mut distances = vec![0];
    clocks.each_running(snapshot, |word, counts_down| distances.push(distance(step, *word, counts_down)));
    distances.sort_unstable();
    distances.dedup();
    clocks.each_running(snapshot, |word, counts_down| {
        let old = distance(step, *word, counts_down);
        let new = 2 * distances.partition_point(|&other| other < old) as u64;
        *word = if counts_down { *word - old + new } else { *word + old - new };
    });
}

/// Moves rounded clocks on a little, or as far as the next whole step of any. Says whether that is a deadline.
pub fn pass(step: u64, clocks: &Clocks, snapshot: &mut Snapshot, choices: &mut Choices) -> bool {
    let mut nearest = NEVER;
    clocks.each_running(snapshot, |word, counts_down| nearest = nearest.min(distance(step, *word, counts_down)));
    let passed = if matches!(nearest, 0 | NEVER) || choices.guess(2) == 0 { 1 } else { nearest };
    let mut is_due = false;
    clocks.each_running(snapshot, |word, counts_down| {
        *word = if counts_down { *word - passed } else { *word + passed };
        is_due |= *word == 0;
    });
    is_due
}

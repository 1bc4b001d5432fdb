//! The tight loop for consecutive agents that are all awake.

use core::ops::Range;

use super::page::agent_at;
use super::visit::{Ended, ended};
use super::{Columns, CrowdGame, Tick};
use crate::runtime::{self, Execute, Phase, Remainder};

/// Why [`tick_while_busy`] stopped.
pub(super) enum Stopped {
    /// At the end, or before a row in another phase.
    Before,
    /// In the tick of a row that has more than a poll and its updates to run.
    Inside(Remainder),
    /// After the tick of a row that had a fault or fell asleep.
    After(Ended),
}

/// Gives quick ticks to rows that are all settled, or else all have a changed input.
///
/// `rows` is left starting at the row at which it stopped, or in which the game panicked.
///
/// It is apart from the page so that the compiler knows that nothing else reaches this column, and keeps it in
/// registers.
#[inline(never)]
pub(super) fn tick_while_busy<B: Columns + Execute<G>, G: CrowdGame + ?Sized, const IS_SETTLED: bool>(
    chart: &B,
    machines: &mut B::Column,
    (first, offset): (u32, usize),
    worker: &mut B::Worker,
    game: &mut G,
    tick: Tick,
    rows: &mut Range<usize>,
) -> Stopped {
    let phase = if IS_SETTLED { Phase::Running } else { Phase::Stale };
    while rows.start < rows.end && chart.phase_at(machines, rows.start) == phase {
        let row = rows.start;
        game.act_for(agent_at(chart, machines, first, row), offset + row);
        if let Some(stopped) = tick_or_stop(chart, machines, row, worker, game, tick, IS_SETTLED) {
            return stopped;
        }
        rows.start += 1;
    }
    Stopped::Before
}

#[inline(always)]
fn tick_or_stop<B: Columns + Execute<G>, G: ?Sized>(
    chart: &B,
    machines: &mut B::Column,
    row: usize,
    worker: &mut B::Worker,
    game: &mut G,
    tick: Tick,
    is_settled: bool,
) -> Option<Stopped> {
    chart.lend(
        machines,
        row,
        worker,
        #[inline(always)]
        |data, work| {
            runtime::set_time::<B>(work, tick.start, 0);
            match runtime::quick_tick((chart, data, work), game, tick.dt, is_settled) {
                Err(rest) => Some(Stopped::Inside(rest)),
                Ok(result) => {
                    // Only a settle changes the phase, but the compiler cannot tell that the game does not.
                    let ended = match chart.needs().wakes {
                        true => ended(chart, data, work, game, result),
                        false => (B::take_late_fault(work), runtime::running_sleeps_until(chart, data, work, game)),
                    };
                    (ended != (None, None)).then_some(Stopped::After(ended))
                }
            }
        },
    )
}

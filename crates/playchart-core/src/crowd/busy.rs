//! The tight loop for consecutive agents that are all awake.

use core::ops::Range;

use super::page::agent_at;
use super::visit::{Begun, Ended, ended};
use super::{Columns, CrowdGame, Tick};
use crate::runtime::{self, Execute, Phase, Progress};

/// Where [`tick_while_busy`] stopped.
pub(super) enum Stopped {
    /// At a row that has more than a poll and its updates to run.
    At(Begun),
    /// At a row that had a fault or fell asleep.
    AfterTick(Ended),
    AtEnd,
}

/// Stops at the first row that needs more than a quick tick.
///
/// `rows` is left starting at that row, or at the one in which the game panicked.
///
/// It is apart from the page so that the compiler knows that nothing else reaches this column, and keeps it in
/// registers.
#[inline(never)]
pub(super) fn tick_while_busy<B: Columns + Execute<G>, G: CrowdGame + ?Sized>(
    chart: &B,
    machines: &mut B::Column,
    (first, offset): (u32, usize),
    worker: &mut B::Worker,
    game: &mut G,
    tick: Tick,
    rows: &mut Range<usize>,
) -> Stopped {
    // Each phase has a loop of its own, in which the compiler knows it.
    macro_rules! while_in {
        ($phase:expr) => {
            for row in rows.clone() {
                rows.start = row;
                if chart.phase_at(machines, row) != $phase {
                    break;
                }
                game.act_for(agent_at(chart, machines, first, row), offset + row);
                if let Some(stopped) = tick_quickly(chart, machines, row, worker, game, tick, $phase == Phase::Running)
                {
                    return stopped;
                }
                if row + 1 == rows.end {
                    return Stopped::AtEnd;
                }
            }
        };
    }
    while rows.start < rows.end {
        match chart.phase_at(machines, rows.start) {
            Phase::Running => while_in!(Phase::Running),
            // An input that changes for few agents is likely to cause a step.
            Phase::Stale if chart.phase_at(machines, rows.end.min(rows.start + 2) - 1) == Phase::Stale => {
                while_in!(Phase::Stale)
            }
            _ => return Stopped::At(Begun::No),
        }
    }
    Stopped::AtEnd
}

#[inline(always)]
fn tick_quickly<B: Columns + Execute<G>, G: ?Sized>(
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
                Progress::NotBegun => Some(Stopped::At(Begun::Announced)),
                Progress::Stepped => Some(Stopped::At(Begun::Stepped)),
                Progress::Done(result) => {
                    // Only a settle changes the phase, but the compiler cannot tell that the game does not.
                    let ended = match chart.needs().wakes {
                        true => ended(chart, data, work, game, result),
                        false => (B::take_late_fault(work), runtime::running_sleeps_until(chart, data, work, game)),
                    };
                    (ended != (None, None)).then_some(Stopped::AfterTick(ended))
                }
            }
        },
    )
}

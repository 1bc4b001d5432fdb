//! The tight loop for consecutive agents that are all awake.

use core::ops::Range;

use super::page::agent_at;
use super::visit::{Ended, ended};
use super::{Columns, CrowdGame, Tick};
use crate::outline::StateId;
use crate::runtime::{self, Execute, Phase, Remainder};

/// Why [`tick_while_busy`] stopped.
pub(super) enum Stopped {
    /// Before the last row, or one that is not running.
    Before,
    /// In the tick of a row that has more than a few polls and its updates to run.
    Inside(Remainder),
    /// After the tick of a row that had a fault or fell asleep.
    After(Ended),
}

/// A count that can stay in a register, and is stored when the loop ends or unwinds.
struct Counter<'a> {
    row: usize,
    result: &'a mut usize,
}

impl Drop for Counter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.result = self.row;
    }
}

/// Gives quick ticks to rows that are running. The last one is left to the caller, so that each has a next.
///
/// `rows` is left starting at the row at which it stopped, or in which the game panicked.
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
    // A local worker fits in registers. But the caller reads the details of a fault from the shared one, and a chart
    // that wakes settles here, which can fault.
    let mut local_worker = (B::IS_SMALL && !chart.needs().wakes).then(|| chart.worker());
    let worker = local_worker.as_mut().unwrap_or(worker);
    let cell = chart.outline().state(StateId::CHART).cell;
    // The second bound spares a check of each index.
    let last = (rows.end - 1).min(chart.rows(machines).saturating_sub(1));
    let mut at = Counter { row: rows.start, result: &mut rows.start };
    let mut state = chart.read_at(machines, at.row, cell);
    while at.row < last {
        let row = at.row;
        if B::IS_SMALL {
            // The branch on the state is often mispredicted, which costs less if the state is in a register by then.
            // So it is read one row early. Writing it back tells the compiler that it need not read it again.
            chart.lend(machines, row, worker, |data, _| chart.write(data, cell, state));
            state = chart.read_at(machines, row + 1, cell);
        }
        let phase = chart.phase_at(machines, row);
        if !matches!(phase, Phase::Running | Phase::Stale) {
            core::hint::cold_path();
            break;
        }
        game.act_for(agent_at(chart, machines, first, row), offset + row);
        if let Some(stopped) = tick_or_stop(chart, machines, row, worker, game, tick, phase == Phase::Running) {
            return stopped;
        }
        at.row += 1;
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

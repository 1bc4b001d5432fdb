//! Many agents on one chart.
//!
//! Agents live in pages. A page has a column for their machines, one for their alarms if the
//! chart has any, and a bit for each agent that the next tick must visit. Pages share nothing, so threads can take
//! one each, and a tick passes over a sleeping page with two comparisons.

mod agent;
mod alarms;
mod awake;
mod busy;
mod page;
mod panics;
mod saves;
mod scattered;
mod storage;
mod visit;

pub use agent::{Agent, CrowdGame, Generation};
pub use page::{PAGE, Page, Tick};
pub use panics::FirstPanic;
pub use storage::CrowdStorage;

use crate::outline::SlotId;
use crate::runtime::{Backend, Held, Phase};

/// Has the processor start to fetch both ends of `count` items from `at` on, wherever that is.
///
/// They go to the second level of the cache, which can wait for many more lines at once than the first.
#[inline(always)]
pub fn prefetch<T>(items: &[T], at: usize, count: usize) {
    let start = items.as_ptr().wrapping_add(at);
    branches::prefetch_read_data::<_, 1>(start);
    branches::prefetch_read_data::<_, 1>(start.wrapping_add(count).wrapping_byte_sub(1));
}

/// A back end that can keep many machines side by side.
pub trait Columns: Backend + Clone + Send + Sync {
    /// The machines of one page.
    type Column: Clone + Default + Send + Sync;
    /// What one thread needs to run them.
    type Worker: Send + Sync;

    /// Becomes another chart, unless it is that already. Says whether it changed.
    fn become_same(&mut self, other: &Self) -> bool;
    /// A new worker.
    fn worker(&self) -> Self::Worker;
    /// How many rows a column has, empty ones too.
    fn rows(&self, column: &Self::Column) -> usize;
    /// Puts a machine that has never started in a row, which may be the one after the last.
    fn renew(&self, column: &mut Self::Column, row: usize, generation: Generation);
    /// The generation of a row; zero past the last. It lies beside the machine, since whoever checks a handle needs both.
    fn generation(&self, column: &Self::Column, row: usize) -> Generation;
    /// Seeds one machine's random generator.
    fn seed(&self, column: &mut Self::Column, row: usize, seed: u64);
    /// Hints that one machine will soon be used. The row may lie past the last.
    fn prefetch(&self, column: &Self::Column, row: usize);
    /// One machine's phase.
    fn phase_at(&self, column: &Self::Column, row: usize) -> Phase;
    /// Any slot of one machine that outlives a step.
    fn read_at(&self, column: &Self::Column, row: usize, slot: SlotId) -> u64;
    /// One machine's held events, if the chart holds any.
    fn held_at<'a>(&self, column: &'a Self::Column, row: usize) -> Option<&'a Held>;
    /// Copies one machine out. `to` may have held one of another chart.
    fn copy_row(&self, column: &Self::Column, row: usize, to: &mut Self::Data);
    /// Makes one column equal to another, in the memory that it has.
    fn copy_column(to: &mut Self::Column, from: &Self::Column);
    /// Lends one machine to the run time.
    fn lend<T>(
        &self,
        column: &mut Self::Column,
        row: usize,
        worker: &mut Self::Worker,
        borrow: impl FnOnce(&mut Self::Data, &mut Self::Work) -> T,
    ) -> T;
}

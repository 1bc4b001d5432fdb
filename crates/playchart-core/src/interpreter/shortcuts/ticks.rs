//! A table of what a tick is likely to do, by the chart's innermost state.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::num::NonZero;

use super::likely::{Step, TreesInState};
use super::{Action, ENTRIES, End, NodeId, RangeTest, Trees};
use crate::interpreter::code::{FRAME_HEADER, Register, Routine};
use crate::interpreter::{Host, Image};
use crate::outline::StateId;
use crate::plan::ARGUMENT;
use crate::runtime::{Entry, Verdict};

const POLL: usize = 0;
const UPDATE: usize = 1;
const _: () = assert!(matches!((ENTRIES[POLL], ENTRIES[UPDATE]), (Entry::Poll, Entry::Update)));
const NO_NODE: NodeId = NodeId::MAX;

#[derive(Clone, Debug, Default)]
pub(in crate::interpreter) struct TickRow {
    /// The path on which a poll finds no rule, its last step first.
    poll: Box<[Step]>,
    /// Where a poll goes on if there is no such path, and else [`NO_NODE`].
    poll_root: NodeId,
    /// All that the updates do, if the state alone decides that.
    updates: Option<Arc<[Action]>>,
    /// The same for the result of each later entry.
    results: [Option<u64>; ENTRIES.len() - UPDATE - 1],
}

#[derive(Clone, Debug, Default)]
pub(in crate::interpreter) struct TickTable {
    /// The chart's own cell.
    cell: Register,
    /// By state. A default row leaves everything to the trees. It is empty for a chart that cannot run yet.
    rows: Arc<[TickRow]>,
    /// For each of [`ENTRIES`] that the plan has, the register of its argument.
    pub arguments: [Option<NonZero<Register>>; ENTRIES.len()],
}

impl TickTable {
    pub(super) fn new(trees: &Trees, image: &Image) -> Self {
        let (outline, cell) = (&image.outline, image.chart_cell());
        let row = |leaf| {
            if outline.is_chart_leaf(StateId(leaf)) {
                TickRow::new(TreesInState { trees, cell, leaf })
            } else {
                TickRow::default()
            }
        };
        let mut rows: Vec<_> = (0..outline.states.len() as u32).map(row).collect();
        // With as many steps in every row, no branch depends on the state.
        let most = rows.iter().map(|row| row.poll.len()).max().unwrap_or(0);
        let passing = Step { test: RangeTest::ALWAYS, otherwise: NO_NODE };
        for row in rows.iter_mut().filter(|row| row.poll.len() < most && row.poll_root == NO_NODE) {
            row.poll = row.poll.iter().copied().chain(core::iter::repeat(passing)).take(most).collect();
        }
        let argument = |routine: Routine| NonZero::new(routine.frame + FRAME_HEADER + ARGUMENT);
        let arguments = ENTRIES.map(|entry| image.code.bare[entry as usize].and_then(argument));
        Self { cell, rows: rows.into(), arguments }
    }

    #[inline(always)]
    pub fn row(&self, registers: &[u64]) -> Option<&TickRow> {
        self.rows.get(*registers.get(self.cell as usize)? as usize)
    }

    #[inline(always)]
    pub fn update_argument(&self) -> Option<NonZero<Register>> {
        self.arguments[UPDATE]
    }
}

impl TickRow {
    fn new(state: TreesInState<'_>) -> Self {
        let is_quiet = |end: &&End| end.store.is_none() && end.actions.is_empty();
        let (poll, poll_root) =
            match state.likeliest(POLL as NodeId, |it| is_quiet(&it.end) && it.end.result == Verdict::NONE.0) {
                Some(path) => (path.steps().iter().rev().copied().collect(), NO_NODE),
                None => (Box::default(), state.resolve(POLL as NodeId)),
            };
        let result = |at| state.end((UPDATE + 1 + at) as NodeId).filter(is_quiet).map(|end| end.result);
        let updates = state.end(UPDATE as NodeId).filter(|end| end.store.is_none()).map(|end| end.actions.clone());
        Self { poll, poll_root, updates, results: core::array::from_fn(result) }
    }

    /// The node at which a poll has to go on, or `None` if it finds no rule.
    #[inline(always)]
    pub fn poll(&self, registers: &[u64], now: u64) -> Option<NodeId> {
        // One branch for all the tests, since it is a toss-up which of them fails.
        let next = |next, step: &Step| select_unpredictable(step.test.holds(registers, now), next, step.otherwise);
        Some(self.poll.iter().fold(self.poll_root, next)).filter(|&node| node != NO_NODE)
    }

    /// Runs the updates, if the state alone decides them, and says whether it did. Their `dt` must be in its register.
    #[inline(always)]
    pub fn update<H: Host + ?Sized>(&self, image: &Image, registers: &[u64], host: &mut H) -> bool {
        let Some(updates) = &self.updates else { return false };
        Action::run_all::<H, false>(updates, image, registers, host);
        true
    }

    /// The result of the tree with this root, which comes after that of the updates, if the state alone decides it.
    #[inline(always)]
    pub fn result(&self, root: usize) -> Option<u64> {
        self.results[root - UPDATE - 1]
    }
}

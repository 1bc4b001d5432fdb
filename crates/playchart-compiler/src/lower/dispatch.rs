//! From an event to the code that chooses its rules.

use playchart_core::outline::{EventId, StateId};
use playchart_core::plan::{Expr, Place, Range, Stmt};
use playchart_core::runtime::Verdict;

use super::code::{by_argument, give};
use super::{Job, Lowering};

/// The table of [leaf × event] may have this many cells in use, and two more for each rule.
const BASE_CELLS: usize = 64;
/// The specializer could not afford to give more cells their own code, and without that a table gains nothing.
const MOST_CELLS: usize = 512;

impl Lowering<'_> {
    /// Within the budget it looks at the state first. Most events mean nothing to one leaf, which a processor predicts
    /// well, and the specializer learns the very leaf that each move starts from.
    pub(super) fn dispatch(&mut self) -> Vec<Stmt> {
        let none = || vec![give(Expr::word(Verdict::NONE.0))];
        let choose = |lowering: &mut Self, event| vec![give(lowering.ask(Job::Choose(event), Expr::word(0)))];
        let Some(table) = self.events_by_leaf() else { return self.by_event(none(), choose) };
        let (cell, mut low) = (Place::Slot(self.layout.of(StateId::CHART).cell), 0);
        // The cell holds one of these leaves. So each row takes the values below its own too, and the last needs no test.
        let mut row = |(leaf, events): (StateId, Vec<EventId>)| {
            let (leaf, cells) = (leaf.0.into(), events.into_iter().map(|event| (event.0, choose(self, event))));
            let range = Range { low: std::mem::replace(&mut low, leaf + 1), high: leaf };
            (range, vec![Stmt::Assume(cell, Range::only(leaf)), by_argument(cells, none())])
        };
        let mut rows: Vec<_> = table.into_iter().map(&mut row).collect();
        let last = rows.pop().map(|(_, body)| body);
        vec![Stmt::Switch(cell, rows, last.unwrap_or_default())]
    }

    /// For each value that the chart's own cell can have between steps, the events that may get an answer then.
    fn events_by_leaf(&self) -> Option<Vec<(StateId, Vec<EventId>)>> {
        let model = self.model;
        let in_own_region = model.each_state().filter(|&(id, _)| self.layout.of(id).region == StateId::CHART);
        let leaves = in_own_region.filter(|&(id, state)| state.children.is_empty() || model.is_parallel(id));
        let mut table: Vec<_> = leaves.map(|(id, _)| (id, Vec::new())).collect();
        let mut budget = MOST_CELLS.min(BASE_CELLS + 2 * model.rules.len());
        for (event, users) in (0..).map(EventId).zip(&self.by_event) {
            let sources = users.candidates.rules.iter().map(|&rule| model.rule(rule).source);
            // A suspended state's `defer` counts wherever the machine is.
            let anywhere =
                |&state: &StateId| if self.layout.of(state).kept.suspended.is_some() { StateId::CHART } else { state };
            for state in sources.chain(users.candidates.deferrers.iter().map(anywhere)) {
                let first = table.partition_point(|(leaf, _)| model.state(*leaf).last < state);
                let end = table.partition_point(|(leaf, _)| *leaf <= model.state(state).last);
                budget = budget.checked_sub(end - first)?;
                for (_, events) in table[first..end].iter_mut().filter(|(_, events)| events.last() != Some(&event)) {
                    events.push(event);
                }
            }
        }
        (table.len() > 1).then_some(table)
    }
}

//! What the old machine does before it is replaced: it cancels tasks, and in a reload it runs exits.

use alloc::vec::Vec;

use super::fact::{Fact, Place, Progress, Record};
use super::migrator::Migrator;
use crate::outline::StateId;
use crate::runtime::{Call, Entry, Execute, Hook, Phase, is_active};
use crate::status::Status;

impl Migrator<'_> {
    /// Whether the old machine has anything to do: some state of the record exits, or some task is running.
    pub fn needs_teardown(&mut self, record: &Record) -> bool {
        self.decide(record);
        record.facts.iter().any(|&fact| match fact {
            Fact::Alive(state, _) => !self.placement.stays(state),
            Fact::Task(_, progress) => progress == Progress::Running,
            _ => false,
        })
    }

    /// Does that, in a machine whose record has the ids of a complete catalog.
    ///
    /// A state may exit around one that stays, so each only runs its own hook. The machine ends in the states that it
    /// was in, with the values that the hooks left, and is good only for capturing again.
    pub fn tear_down<B: Execute<G>, G: ?Sized>(&mut self, record: &Record, call: &mut Call<'_, B, G>) {
        let (outline, mut cells) = (call.chart.outline(), Vec::new());
        B::set_phase(call.data, Phase::Busy);
        for (id, place) in record.alive().map(|(id, place)| (StateId(id), place)) {
            if place == Place::Active {
                self.hand_over_tasks(id, call);
            }
            if self.placement.stays(id.0) {
                continue;
            }
            let state = outline.state(id);
            if place != Place::Active {
                let stood_still = call.clock(state.clock).saturating_sub(call.read(state.kept.left));
                call.write(state.kept.entered, call.read(state.kept.entered).saturating_add(stood_still));
            }
            call.run_hook(Hook::Exit, id);
            // Later hooks see it as no longer active.
            if call.read(Some(state.cell)) == u64::from(id.0) {
                let around = if outline.state(state.parent).is_parallel { StateId::CHART } else { state.parent };
                call.write(Some(state.cell), around.0.into());
                call.note_left(id, 0);
                cells.push((state.cell, id));
            }
        }
        cells.into_iter().rev().for_each(|(cell, id)| call.write(Some(cell), id.0.into()));
        self.tickets.sort_unstable();
        call.move_queue_to_backlog();
        B::set_phase(call.data, record.phase);
    }

    /// Keeps the ticket of each running task of an active state that goes on, and cancels the others.
    fn hand_over_tasks<B: Execute<G>, G: ?Sized>(&mut self, state: StateId, call: &mut Call<'_, B, G>) {
        let place = self.matches.states[state.index()].and_then(|state| self.placement.place(state));
        let goes_on = self.placement.stays(state.0) && place == Some(Place::Active);
        for (run, info) in call.chart.outline().runs_of(state).rev() {
            let ticket = call.read(Some(info.ticket));
            match self.matches.runs[run.index()].filter(|_| goes_on && self.same_runs[run.index()]) {
                Some(successor) => self.tickets.extend((ticket != 0).then_some((successor, ticket))),
                None => _ = call.run(Entry::CancelTask, run.0.into()),
            }
        }
    }
}

/// Cancels the running tasks of a machine that a load is about to replace, in reverse written order.
pub(crate) fn cancel_tasks<B: Execute<G>, G: ?Sized>(call: &mut Call<'_, B, G>) {
    let outline = call.chart.outline();
    if outline.runs.is_empty() || B::phase(call.data).status() != Status::Running {
        return;
    }
    B::set_phase(call.data, Phase::Busy);
    for (id, run) in outline.runs.iter().enumerate().rev() {
        if is_active(outline, |slot| call.chart.read(call.data, slot), run.state) {
            call.run(Entry::CancelTask, id as u64);
        }
    }
    B::set_phase(call.data, Phase::Stopped);
}

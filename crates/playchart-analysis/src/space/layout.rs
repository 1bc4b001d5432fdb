//! Moves a machine's slots into a snapshot and back. What can never be read again is left out, so that two machines
//! which will act alike have the same snapshot.

use std::ops::Range;

use indexmap::IndexSet;
use playchart_compiler::model::Model;
use playchart_core::formula::Evaluator;
use playchart_core::interpreter::Memory;
use playchart_core::outline::{EventId, RunId, SlotId, StateId};
use playchart_core::runtime::{Backend, Phase};

use super::clocks::{Clocks, NOW, remaining};
use super::harness::Harness;
use super::oracle::Oracle;
use super::snapshot::{Snapshot, Status, Waiting};

/// When a slot can matter, by its state.
#[derive(Clone, Copy)]
enum Matters {
    WhileAlive,
    WhileSuspended,
    /// History is written anew whenever its state exits.
    AfterExit,
    /// The result of a task, by the positions of whether it has finished and whether a rule has been taken for that.
    WhileWaiting(usize, usize),
}

pub struct Layout {
    /// The slots that are copied as they are, which come first. They are the same under every abstraction.
    plain: IndexSet<SlotId>,
    conditional: Vec<(usize, Status, Matters)>,
    /// The words of the variables, which are the last of the plain ones.
    pub vars: Range<usize>,
    pub clocks: Clocks,
    /// Each with the position of whether it has finished. It needs no ticket: until then it runs while its state is active.
    runs: Vec<(RunId, Status, usize)>,
    blank: Memory,
}

impl Layout {
    pub fn new(harness: &Harness<Oracle>, model: &Model) -> Self {
        let (outline, mut runs) = (harness.chart.outline(), Vec::new());
        let (mut plain, mut conditional, mut statuses) = (IndexSet::new(), Vec::new(), Vec::new());
        let mut position = |slot: SlotId| plain.insert_full(slot).0;
        for (id, state) in (0..).zip(outline.states.iter()) {
            let (cell, suspended) = (position(state.cell), state.kept.suspended.map(&mut position));
            let status = Status { cell, first: id, last: state.last.0.into(), suspended };
            statuses.push(status);
            state.kept.top.map(&mut position);
            conditional.extend(state.kept.below.map(|slot| (position(slot), status, Matters::WhileSuspended)));
            conditional.extend(state.kept.history.map(|slot| (position(slot), status, Matters::AfterExit)));
        }
        for id in model.states.iter().flat_map(|state| state.runs.clone()).map(RunId) {
            let run = &outline.runs[id.index()];
            let (status, finished, taken) = (statuses[run.state.index()], position(run.finished), position(run.taken));
            conditional.extend([finished, taken].map(|at| (at, status, Matters::WhileAlive)));
            conditional.extend(run.result.map(|slot| (position(slot), status, Matters::WhileWaiting(finished, taken))));
            runs.push((id, status, finished));
        }
        let spent = outline.rules.iter().filter_map(|rule| Some((rule.spent?, rule.source)));
        for (slot, state) in spent.chain(outline.vars.iter().map(|var| (var.slot, var.state))) {
            let at = position(slot);
            conditional.extend((state != StateId::CHART).then(|| (at, statuses[state.index()], Matters::WhileAlive)));
        }
        let mut blank = harness.chart.image.memory();
        blank.phase = Phase::Running;
        let clocks = Clocks::new(outline, &statuses, plain.len(), model, &harness.monitor.host);
        Self { vars: plain.len() - outline.vars.len()..plain.len(), plain, conditional, clocks, runs, blank }
    }

    /// The runs whose tasks are running.
    pub fn running(&self, words: &[u64]) -> impl Iterator<Item = RunId> {
        let active = self.runs.iter().filter(|(_, status, _)| status.is_active(words));
        active.filter_map(|&(run, _, finished)| (words[finished] == 0).then_some(run))
    }

    /// Fills in all but the stage and the known answers. Its clocks are still to be rounded.
    pub fn read(&self, harness: &Harness<Oracle>, Snapshot { words, held, .. }: &mut Snapshot) {
        let (view, outline) = (harness.chart.view(&harness.memory, &harness.scratch), harness.chart.outline());
        words.iter_mut().zip(&self.plain).for_each(|(word, &slot)| *word = harness.read(slot));
        for &(at, status, matters) in &self.conditional {
            let is_kept = match matters {
                Matters::WhileAlive => status.is_alive(words),
                Matters::WhileSuspended => status.is_suspended(words),
                Matters::AfterExit => !status.is_alive(words),
                Matters::WhileWaiting(finished, taken) => words[finished] != 0 && words[taken] == 0,
            };
            words[at] = if is_kept { words[at] } else { 0 };
        }
        let machine = Evaluator { outline, read: &|slot| harness.read(slot), now: view.now };
        self.clocks.read(&machine, words);
        held.clear();
        held.extend(view.held.into_iter().flat_map(|all| all.iter()).map(|held| Waiting {
            event: held.event.0,
            values: held.values.into(),
            remaining: remaining(held.until, machine.clock(outline.event_details[held.event.index()].clock)),
            is_deferred: held.deferred,
        }));
    }

    /// Makes a running machine whose clock is to be [`NOW`].
    pub fn write(&self, Harness { chart, memory, scratch, .. }: &mut Harness<Oracle>, snapshot: &Snapshot) {
        memory.clone_from(&self.blank);
        let (outline, mut set) = (chart.outline(), |slot, word| chart.write(memory, slot, word));
        self.plain.iter().zip(&snapshot.words).for_each(|(&slot, &word)| set(slot, word));
        self.clocks.write(outline, &snapshot.words, &mut set);
        self.running(&snapshot.words).for_each(|run| set(outline.runs[run.index()].ticket, u64::from(run.0) + 1));
        outline.tickets.into_iter().for_each(|last| set(last, outline.runs.len() as u64));
        let Some((held, _)) = chart.held(memory, scratch) else { return };
        for Waiting { event, values, remaining, is_deferred } in &snapshot.held {
            // A chart with no clock counts each tick from zero, so "no buffer" must stay zero.
            let until = if *remaining == 0 { 0 } else { NOW.saturating_add(*remaining) };
            held.hold(EventId(*event), values, (until, until), *is_deferred).expect("a machine has held them");
        }
    }
}

//! Up to 4,096 agents, and which of them are awake.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::Columns;
use super::agent::{Agent, CrowdGame};
use super::alarms::Alarms;
use super::awake::Awake;
use super::visit::Visitor;
use crate::error::{Error, Fault};
use crate::interface::Operation;
use crate::ops::NEVER;
use crate::runtime::{self, Backend, Backlog, Execute, Phase};
use crate::status::Status;

/// How many agents a page holds.
pub const PAGE: usize = 64 * 64;

/// The stretch of the crowd's clock that one tick covers, in nanoseconds.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    pub(super) start: u64,
    pub(super) dt: u64,
}

impl Tick {
    pub(super) fn end(self) -> u64 {
        self.start.saturating_add(self.dt)
    }
}

/// Some agents with consecutive indices.
#[derive(Debug)]
// Setting an input needs the first two fields, which so begin in one cache line.
#[repr(C)]
pub struct Page<B: Columns> {
    pub(super) machines: B::Column,
    pub(super) awake: Awake,
    /// How many rows have ever been filled.
    pub(super) rows: usize,
    /// The index of its first row.
    pub(super) first: u32,
    /// By row, what a migration has left for that agent's next call.
    pub(super) backlogs: BTreeMap<usize, Backlog>,
    /// What went wrong in this call. The crowd collects them in the order of the pages, whatever thread ran each.
    pub(super) faults: Vec<(Agent, Error)>,
    alarms: Alarms,
}

#[inline(always)]
fn has_deadlines<B: Backend>(chart: &B) -> bool {
    let needs = chart.needs();
    needs.timers || (needs.held && needs.clock)
}

impl<B: Columns> Page<B> {
    pub(super) fn new(first: u32) -> Self {
        Self {
            machines: Default::default(),
            rows: 0,
            first,
            alarms: Alarms::new(),
            awake: Awake::NONE,
            backlogs: BTreeMap::new(),
            faults: Vec::new(),
        }
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        B::copy_column(&mut self.machines, &source.machines);
        self.alarms.copy_from(&source.alarms);
        self.backlogs.clone_from(&source.backlogs);
        self.faults.clear();
        (self.rows, self.awake) = (source.rows, source.awake.clone());
    }

    #[inline]
    pub(super) fn agent(&self, chart: &B, row: usize) -> Agent {
        agent_at(chart, &self.machines, self.first, row)
    }

    #[inline]
    pub(super) fn is_occupied(&self, chart: &B, row: usize) -> bool {
        chart.generation(&self.machines, row).is_occupied()
    }

    #[inline]
    pub(super) fn is_poisoned(&self, chart: &B, row: usize) -> bool {
        chart.phase_at(&self.machines, row).status() == Status::Poisoned
    }

    /// Its machine has still to be put there.
    pub(super) fn add_row(&mut self, chart: &B) -> u32 {
        self.rows += 1;
        if has_deadlines(chart) {
            self.alarms.make_room(self.rows);
        }
        self.first + (self.rows - 1) as u32
    }

    /// Puts a new agent in an empty row.
    pub(super) fn fill(&mut self, chart: &B, row: usize) -> Agent {
        let generation = chart.generation(&self.machines, row).next();
        chart.renew(&mut self.machines, row, generation);
        self.awake.add(row);
        self.agent(chart, row)
    }

    /// Empties the row of an agent that has stopped, and says whether it can be filled again.
    pub(super) fn vacate(&mut self, chart: &B, row: usize) -> bool {
        let generation = chart.generation(&self.machines, row).next();
        chart.renew(&mut self.machines, row, generation);
        self.unschedule(chart, row);
        !generation.has_run_out()
    }

    /// No tick visits the row from now on.
    fn unschedule(&mut self, chart: &B, row: usize) {
        self.awake.remove(row);
        self.backlogs.remove(&row);
        if has_deadlines(chart) {
            self.alarms.set(row, NEVER);
        }
    }

    /// After a panic in a visit to a row.
    #[cold]
    #[inline(never)]
    pub(super) fn poison(&mut self, chart: &B, worker: &mut B::Worker, row: usize) {
        // The panic may have left half a step in it.
        *worker = chart.worker();
        self.mark_poisoned(chart, worker, row);
        self.report(chart, worker, row, Fault::Poisoned);
    }

    pub(super) fn mark_poisoned(&mut self, chart: &B, worker: &mut B::Worker, row: usize) {
        chart.lend(&mut self.machines, row, worker, |data, _| B::set_phase(data, Phase::Busy));
        self.unschedule(chart, row);
    }

    /// Poisons the agents that have something to do in a tick which a panic keeps from the whole page.
    pub fn miss(&mut self, chart: &B, tick: Tick) {
        self.wake(chart, tick);
        let worker = &mut chart.worker();
        for row in 0..self.rows {
            if self.awake.contains(row) {
                self.poison(chart, worker, row);
            }
        }
    }

    /// Notes how a visit to a row ended, and says whether the next tick must visit it.
    #[inline(always)]
    pub(super) fn record(
        &mut self,
        chart: &B,
        worker: &mut B::Worker,
        row: usize,
        fault: Option<Fault>,
        sleep: Option<u64>,
    ) -> bool {
        // A restless agent needs no alarm, and one that is left over only wakes it once too often.
        if let Some(deadline) = sleep.filter(|_| has_deadlines(chart)) {
            self.alarms.set(row, deadline);
        }
        if let Some(fault) = fault {
            self.report(chart, worker, row, fault);
        }
        sleep.is_none()
    }

    #[cold]
    #[inline(never)]
    fn report(&mut self, chart: &B, worker: &mut B::Worker, row: usize, fault: Fault) {
        let error = match fault {
            Fault::Poisoned => Error::with_detail(fault, "despawn the agent"),
            _ => chart.lend(&mut self.machines, row, worker, |_, work| chart.explain(work, fault)),
        };
        self.faults.push((self.agent(chart, row), error));
    }

    #[inline]
    pub(super) fn run<G: CrowdGame + ?Sized, O: Operation>(
        &mut self,
        visitor: &mut Visitor<'_, B, G>,
        row: usize,
        now: u64,
        operation: O,
    ) -> Result<O::Output, Fault>
    where
        B: Execute<G>,
    {
        self.call(visitor, row, now, |chart, data, work, game| operation.run_agent((chart, data, work), game))
    }

    /// Makes a running call for one agent between two ticks.
    #[inline]
    pub(super) fn call<G: CrowdGame + ?Sized, T>(
        &mut self,
        Visitor { chart, worker, game, panic }: &mut Visitor<'_, B, G>,
        row: usize,
        now: u64,
        call: impl FnOnce(&B, &mut B::Data, &mut B::Work, &mut G) -> Result<T, Fault>,
    ) -> Result<T, Fault>
    where
        B: Execute<G>,
    {
        let chart = *chart;
        if self.is_poisoned(chart, row) {
            self.report(chart, worker, row, Fault::Poisoned);
            return Err(Fault::Poisoned);
        }
        self.lend_backlog(chart, worker, row);
        let visited = panic.catch(|| {
            game.act_for(self.agent(chart, row), self.first as usize + row);
            chart.lend(&mut self.machines, row, worker, |data, work| {
                runtime::set_time::<B>(work, now, 0);
                let result = call(chart, data, work, game);
                if B::backlog(work).events().is_some() {
                    self.backlogs.insert(row, core::mem::take(B::backlog(work)));
                }
                (B::take_late_fault(work).map_or(result, Err), runtime::sleeps_until(chart, data, work, *game))
            })
        });
        let Some((result, sleep)) = visited else {
            self.poison(chart, worker, row);
            return Err(Fault::Poisoned);
        };
        if self.record(chart, worker, row, result.as_ref().err().copied(), sleep) {
            self.awake.add(row)
        } else {
            self.awake.remove(row)
        }
        result
    }

    /// Hands a row's backlog to the worker that is about to run it.
    #[inline]
    pub(super) fn lend_backlog(&mut self, chart: &B, worker: &mut B::Worker, row: usize) {
        if !self.backlogs.is_empty()
            && let Some(backlog) = self.backlogs.remove(&row)
        {
            chart.lend(&mut self.machines, row, worker, |_, work| *B::backlog(work) = backlog);
        }
    }

    /// How many tickets a row has given out at most.
    pub(super) fn ticket_count(&self, chart: &B, row: usize) -> u32 {
        chart.outline().tickets.map_or(0, |slot| chart.read_at(&self.machines, row, slot) as u32)
    }

    /// A ticket has its agent's index in the high half, so that threads need no shared counter.
    pub(super) fn count_tickets_from(&mut self, chart: &B, worker: &mut B::Worker, row: usize, count: u32) {
        if let Some(slot) = chart.outline().tickets {
            let last = u64::from(self.first + row as u32) << 32 | u64::from(count);
            chart.lend(&mut self.machines, row, worker, |data, _| chart.write(data, slot, last));
        }
    }

    /// Whether a tick would surely visit no agent.
    pub fn is_asleep(&self, tick: Tick) -> bool {
        self.awake.summary == 0 && !self.alarms.may_ring(tick.end())
    }

    /// Hints that a row will soon be visited.
    #[inline(always)]
    pub(super) fn prefetch(&self, chart: &B, row: usize) {
        chart.prefetch(&self.machines, row);
        if has_deadlines(chart) {
            self.alarms.prefetch(row);
        }
    }

    /// Hints that an input of a row will be set, after those of many others.
    #[inline(always)]
    pub(super) fn prefetch_for_change(&self, chart: &B, row: usize) {
        chart.prefetch(&self.machines, row);
        branches::prefetch_read_data::<_, 0>(&raw const self.awake.words[row / 64 % 64]);
    }

    /// Wakes the rows that may have a deadline in this tick. Gives a bit for each word that may have a row awake.
    #[inline]
    pub(super) fn wake(&mut self, chart: &B, tick: Tick) -> u64 {
        if has_deadlines(chart) && self.alarms.may_ring(tick.end()) {
            self.alarms.ring(tick.end(), &mut self.awake);
        }
        self.awake.summary
    }
}

#[inline(always)]
pub(super) fn agent_at<B: Columns>(chart: &B, machines: &B::Column, first: u32, row: usize) -> Agent {
    Agent { index: first + row as u32, generation: chart.generation(machines, row).get() }
}

//! Up to 4,096 agents, and the visits that they get.

use alloc::vec::Vec;

use super::agent::{Agent, CrowdGame, Generation};
use super::alarms::Alarms;
use super::awake::{Awake, ones};
use super::{Columns, Tick};
use crate::error::{Error, Fault};
use crate::runtime::{self, Backend, Plays, Rest};

/// How many agents a page holds.
pub const PAGE: usize = 64 * 64;

/// Some agents with consecutive indices.
#[derive(Clone, Debug)]
pub struct Page<B: Columns> {
    pub(super) machines: B::Column,
    pub(super) generations: Vec<Generation>,
    /// The index of its first row.
    first: u32,
    alarms: Alarms,
    pub(super) awake: Awake,
    /// What went wrong in this call. The herd collects them in the order of the pages, whatever thread ran each.
    pub(super) faults: Vec<(Agent, Error)>,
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
            generations: Vec::new(),
            first,
            alarms: Alarms::new(),
            awake: Awake::NONE,
            faults: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn agent(&self, row: usize) -> Agent {
        Agent {
            index: self.first + row as u32,
            generation: self.generations.get(row).map_or(0, |generation| generation.get()),
        }
    }

    pub(super) fn occupied_rows(&self) -> impl Iterator<Item = usize> {
        self.generations.iter().enumerate().filter(|(_, generation)| generation.is_occupied()).map(|(row, _)| row)
    }

    /// Puts a new agent in an empty row, or in the one after the last.
    pub(super) fn fill(&mut self, chart: &B, row: usize) -> Agent {
        if row == self.generations.len() {
            self.generations.push(Generation::default());
            if has_deadlines(chart) {
                self.alarms.make_room(row + 1);
            }
        }
        self.generations[row].advance();
        chart.renew(&mut self.machines, row);
        self.awake.add(row);
        self.agent(row)
    }

    /// Empties the row of an agent that has stopped, and says whether it can be filled again.
    pub(super) fn vacate(&mut self, row: usize) -> bool {
        self.awake.remove(row);
        self.generations[row].advance()
    }

    /// Makes a running call for one agent at the moment `now`, and says whether the next tick must visit it.
    #[inline(always)]
    fn visit<G: CrowdGame + ?Sized, T>(
        &mut self,
        chart: &B,
        worker: &mut B::Worker,
        game: &mut G,
        (row, index, now): (usize, usize, u64),
        call: impl FnOnce(&mut B::Data, &mut B::Work, &mut G) -> Result<T, Fault>,
    ) -> (Result<T, Fault>, bool)
    where
        B: Plays<G>,
    {
        game.act_for(self.agent(row), index);
        let (result, Rest { restless, deadline }) = chart.lend(
            &mut self.machines,
            row,
            worker,
            #[inline(always)]
            |data, work| {
                B::set_time(data, work, now, 0);
                let result = call(data, work, game);
                (B::take_late_fault(work).map_or(result, Err), runtime::rest(chart, data, work, game))
            },
        );
        if has_deadlines(chart) {
            self.alarms.set(row, deadline);
        }
        if let Err(fault) = result {
            self.report(chart, worker, row, fault);
        }
        (result, restless)
    }

    #[cold]
    #[inline(never)]
    fn report(&mut self, chart: &B, worker: &mut B::Worker, row: usize, fault: Fault) {
        let error = chart.lend(&mut self.machines, row, worker, |_, work| chart.explain(work, fault));
        self.faults.push((self.agent(row), error));
    }

    /// Makes a running call for one agent between two ticks.
    #[inline]
    pub(super) fn call<G: CrowdGame + ?Sized, T>(
        &mut self,
        chart: &B,
        worker: &mut B::Worker,
        game: &mut G,
        (row, now): (usize, u64),
        call: impl FnOnce(&mut B::Data, &mut B::Work, &mut G) -> Result<T, Fault>,
    ) -> Result<T, Fault>
    where
        B: Plays<G>,
    {
        let (result, restless) = self.visit(chart, worker, game, (row, self.first as usize + row, now), call);
        if restless {
            self.awake.add(row)
        } else {
            self.awake.remove(row)
        }
        result
    }

    /// Whether a tick would surely visit no agent.
    pub fn is_asleep(&self, tick: Tick) -> bool {
        self.awake.summary == 0 && !self.alarms.may_ring(tick.end())
    }

    /// Ticks the agents that have something to do. `offset` is where the first row is in the game's arrays.
    #[inline]
    pub fn tick<G: CrowdGame + ?Sized>(
        &mut self,
        chart: &B,
        worker: &mut B::Worker,
        game: &mut G,
        tick: Tick,
        offset: usize,
    ) where
        B: Plays<G>,
    {
        if has_deadlines(chart) {
            self.alarms.ring(tick.end(), &mut self.awake);
        }
        for word in ones(self.awake.summary) {
            let mut awake = self.awake.words[word];
            for bit in ones(awake) {
                let row = word * 64 + bit;
                let (_, restless) = self.visit(
                    chart,
                    worker,
                    game,
                    (row, offset + row, tick.start),
                    #[inline(always)]
                    |data, work, game| runtime::tick(chart, data, work, game, tick.dt),
                );
                awake &= !(u64::from(!restless) << bit);
            }
            self.awake.keep(word, awake);
        }
    }
}

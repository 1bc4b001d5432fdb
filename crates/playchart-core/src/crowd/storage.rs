//! A crowd, by ids. The public type puts a chart's own types on top.

#![allow(clippy::missing_errors_doc, reason = "the crowd that wraps these calls documents their faults")]

use alloc::vec::Vec;

use super::visit::Visitor;
use super::{Agent, Columns, CrowdGame, FirstPanic, PAGE, Page, Tick};
use crate::error::{Error, Fault};
use crate::interface::{Operation, Stop};
use crate::runtime::{self, Execute, View};
use crate::status::Status;
use crate::{random, seeds};

/// The agents of one chart.
pub struct CrowdStorage<B: Columns> {
    /// The chart.
    pub chart: B,
    pub(super) worker: B::Worker,
    pub(super) pages: Vec<Page<B>>,
    /// The indices of despawned agents, the next to be used last.
    pub(super) vacant: Vec<u32>,
    pub(super) len: usize,
    pub(super) now: u64,
    /// Gives each new agent its seed.
    pub(super) seeds: u64,
    /// Whether the game has chosen where `seeds` starts.
    pub(super) is_seeded: bool,
    /// No agent that is gone gave out more tickets. A new one counts on from here, so that none recurs.
    pub(super) ticket_count: u32,
    pub(super) faults: Vec<(Agent, Error)>,
}

impl<B: Columns> Clone for CrowdStorage<B> {
    fn clone(&self) -> Self {
        let mut copy = Self::empty(self.chart.clone());
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        if self.chart.become_same(&source.chart) {
            self.worker = self.chart.worker();
        }
        self.pages.truncate(source.pages.len());
        let missing = self.pages.len()..source.pages.len();
        self.pages.extend(missing.map(|at| Page::new((at * PAGE) as u32)));
        self.pages.iter_mut().zip(&source.pages).for_each(|(page, source)| page.copy_from(source));
        self.vacant.clone_from(&source.vacant);
        self.faults.clone_from(&source.faults);
        self.ticket_count = source.ticket_count;
        (self.len, self.now, self.seeds, self.is_seeded) = (source.len, source.now, source.seeds, source.is_seeded);
    }
}

impl<B: Columns> CrowdStorage<B> {
    /// No agents.
    pub fn new(chart: B) -> Self {
        // Two crowds of a chart that never draws must have the same checksum.
        let seeds = if chart.outline().generator.is_some() { seeds::next() } else { 0 };
        Self { seeds, ..Self::empty(chart) }
    }

    pub(super) fn empty(chart: B) -> Self {
        let (pages, vacant, faults) = Default::default();
        Self {
            worker: chart.worker(),
            chart,
            pages,
            vacant,
            len: 0,
            now: 0,
            seeds: 0,
            is_seeded: false,
            ticket_count: 0,
            faults,
        }
    }

    /// How many agents there are.
    pub fn count(&self) -> usize {
        self.len
    }

    /// How many the next tick visits, besides those with a deadline in it.
    pub fn count_awake(&self) -> usize {
        self.pages.iter().map(|page| page.awake.len()).sum()
    }

    /// What the agents' clock reads, in nanoseconds.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// The faults of the last running call.
    pub fn faults(&self) -> &[(Agent, Error)] {
        &self.faults
    }

    /// Decides the seeds of the agents that are spawned from now on.
    pub fn seed_spawns(&mut self, seed: u64) {
        (self.seeds, self.is_seeded) = (seed, true);
    }

    /// Adds an agent that has not started.
    pub fn spawn(&mut self) -> Agent {
        let index = self.vacant.pop().unwrap_or_else(|| self.add_row());
        let (page, row) = (&mut self.pages[index as usize / PAGE], index as usize % PAGE);
        let agent = page.fill(&self.chart, row);
        self.chart.seed(&mut page.machines, row, random::draw(&mut self.seeds));
        page.count_tickets_from(&self.chart, &mut self.worker, row, self.ticket_count);
        self.len += 1;
        agent
    }

    /// Gives its index.
    pub(super) fn add_row(&mut self) -> u32 {
        if self.pages.last().is_none_or(|last| last.rows == PAGE) {
            self.pages.push(Page::new(u32::try_from(self.pages.len() * PAGE).expect("a crowd has 2^32 indices")));
        }
        self.pages.last_mut().map_or(0, |last| last.add_row(&self.chart))
    }

    /// The page and the row of an agent, unless its handle is stale.
    #[inline(always)]
    fn locate(&self, agent: Agent) -> Result<(usize, usize), Fault> {
        let (page, row) = (agent.index() / PAGE, agent.index() % PAGE);
        match self.pages.get(page).map(|page| self.chart.generation(&page.machines, row)) {
            Some(generation) if generation.get() == agent.generation => Ok((page, row)),
            _ => Err(Fault::UnknownAgent),
        }
    }

    /// Where an agent's machine is.
    #[inline]
    pub fn find(&self, agent: Agent) -> Option<(&B::Column, usize)> {
        self.locate(agent).ok().map(|(page, row)| (&self.pages[page].machines, row))
    }

    /// What an agent keeps outside its slots.
    pub fn view(&self, agent: Agent) -> Option<View<'_>> {
        let (page, row) = self.locate(agent).ok().map(|(page, row)| (&self.pages[page], row))?;
        Some(View { now: self.now, held: self.chart.held_at(&page.machines, row), backlog: page.backlogs.get(&row) })
    }

    /// Changes an agent's machine without running it. `change` says whether the next tick must visit it.
    #[inline(always)]
    pub fn change(
        &mut self,
        agent: Agent,
        change: impl FnOnce(&B, &mut B::Column, usize) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        let (page, row) = self.locate(agent)?;
        let page = &mut self.pages[page];
        if change(&self.chart, &mut page.machines, row)? {
            page.awake.add(row);
        }
        Ok(())
    }

    /// Makes many changes in order, fetching each agent some changes ahead. Gives the first fault, after the rest.
    #[inline]
    pub fn change_all<T: Copy>(
        &mut self,
        changes: impl IntoIterator<Item = (Agent, T)>,
        mut change: impl FnMut(&mut Self, Agent, T) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        const WAITING: usize = 128;
        let (mut changes, mut result) = (changes.into_iter(), Ok(()));
        let Some(first) = changes.next() else { return result };
        let (mut agents, mut values, mut added) = ([first.0; WAITING], [first.1; WAITING], 1);
        let mut finish = |storage: &mut Self, agent, value| {
            if let Err(fault) = change(storage, agent, value) {
                core::hint::cold_path();
                result = result.and(Err(fault));
            }
        };
        for (agent, value) in changes {
            if let Some(page) = self.pages.get(agent.index() / PAGE) {
                page.prefetch_for_change(&self.chart, agent.index() % PAGE);
            }
            let at = added % WAITING;
            let (agent, value) =
                (core::mem::replace(&mut agents[at], agent), core::mem::replace(&mut values[at], value));
            if added >= WAITING {
                finish(self, agent, value);
            }
            added += 1;
        }
        (added.saturating_sub(WAITING)..added).for_each(|at| finish(self, agents[at % WAITING], values[at % WAITING]));
        result
    }

    /// Changes the row of each index by the value at that index. `change` says whether the next tick must visit it.
    ///
    /// It also gets empty rows, whose machines are never running, and are replaced when they are filled.
    #[inline]
    pub fn change_each<T: Copy>(
        &mut self,
        values: &[T],
        mut change: impl FnMut(&mut B::Column, usize, T) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        self.pages.iter_mut().zip(values.chunks(PAGE)).try_for_each(|(page, values)| {
            page.awake.summary = u64::MAX;
            let words = values[..values.len().min(page.rows)].chunks(64).zip(&mut page.awake.words).enumerate();
            words.into_iter().try_for_each(|(at, (values, word))| {
                change_word(&mut page.machines, at * 64, values, word, &mut change)
            })
        })
    }

    /// An agent's status.
    pub fn status(&self, agent: Agent) -> Option<Status> {
        let (column, row) = self.find(agent)?;
        Some(self.chart.phase_at(column, row).status())
    }

    /// The agents whose machines pass a test, by ascending index.
    pub fn select(&self, wanted: impl Fn(&B::Column, usize) -> bool + Copy) -> impl Iterator<Item = Agent> {
        self.pages.iter().flat_map(move |page| {
            let rows =
                (0..page.rows).filter(move |&row| page.is_occupied(&self.chart, row) && wanted(&page.machines, row));
            rows.map(|row| page.agent(&self.chart, row))
        })
    }

    /// Ends a call that went through all the pages, and gives its first fault.
    pub(super) fn end(&mut self, panic: FirstPanic) -> Result<(), Fault> {
        for page in self.pages.iter_mut().filter(|page| !page.faults.is_empty()) {
            self.faults.append(&mut page.faults);
        }
        panic.resume();
        self.faults.first().and_then(|(_, error)| error.fault()).map_or(Ok(()), Err)
    }

    /// Ends a running call that could not be made. `fault` is the agent's, if the call was for one.
    pub fn refuse(&mut self, fault: Option<(Agent, Error)>) {
        self.faults.clear();
        self.faults.extend(fault);
    }

    /// Runs one agent. The operation must be resolved.
    #[inline]
    pub fn run<G: CrowdGame + ?Sized, O: Operation>(
        &mut self,
        agent: Agent,
        operation: O,
        game: &mut G,
    ) -> Result<O::Output, Fault>
    where
        B: Execute<G>,
    {
        self.faults.clear();
        let (page, row) = self.locate(agent)?;
        let mut visitor = Visitor::new(&self.chart, &mut self.worker, game);
        let result = self.pages[page].run(&mut visitor, row, self.now, operation);
        self.faults.extend(self.pages[page].faults.pop());
        visitor.panic.resume();
        result
    }

    /// Stops one agent and removes it. A poisoned one runs no exits.
    pub fn despawn<G: CrowdGame + ?Sized>(&mut self, agent: Agent, game: &mut G) -> Result<(), Fault>
    where
        B: Execute<G>,
    {
        self.faults.clear();
        let stopped = if self.status(agent) == Some(Status::Poisoned) { Ok(()) } else { self.run(agent, Stop, game) };
        let (page, row) = self.locate(agent)?;
        self.ticket_count = self.ticket_count.max(self.pages[page].ticket_count(&self.chart, row));
        if self.pages[page].vacate(&self.chart, row) {
            self.vacant.push(agent.index);
        }
        self.len -= 1;
        stopped
    }

    /// Runs every agent that is not poisoned, by ascending index.
    pub fn run_all<G: CrowdGame + ?Sized>(&mut self, operation: impl Operation, game: &mut G) -> Result<(), Fault>
    where
        B: Execute<G>,
    {
        self.faults.clear();
        let mut visitor = Visitor::new(&self.chart, &mut self.worker, game);
        for page in &mut self.pages {
            for row in 0..page.rows {
                if page.is_occupied(&self.chart, row) && !page.is_poisoned(&self.chart, row) {
                    // The page keeps the fault.
                    _ = page.run(&mut visitor, row, self.now, operation);
                }
            }
        }
        let panic = visitor.panic;
        self.end(panic)
    }

    /// Ticks every agent, by ascending index.
    pub fn tick<G: CrowdGame + ?Sized>(&mut self, dt: u64, game: &mut G) -> Result<(), Fault>
    where
        B: Execute<G>,
    {
        let tick = self.advance(dt);
        let mut visitor = Visitor::new(&self.chart, &mut self.worker, game);
        visitor.tick(&mut self.pages, tick);
        let panic = visitor.panic;
        self.end(panic)
    }

    /// Moves the clock on, and leaves it to `run` to give each page [`Page::tick`] or [`Page::miss`], on any thread.
    pub fn tick_with(&mut self, dt: u64, run: impl FnOnce(&B, &mut [Page<B>], Tick)) -> Result<(), Fault> {
        let (tick, mut panic) = (self.advance(dt), FirstPanic::default());
        panic.catch(|| run(&self.chart, &mut self.pages, tick));
        self.end(panic)
    }

    #[inline]
    fn advance(&mut self, dt: u64) -> Tick {
        self.faults.clear();
        let tick = Tick { start: self.now, dt: runtime::snap(self.chart.needs(), dt) };
        self.now = tick.end();
        tick
    }
}

/// Changes the rows of one word of bits. It is apart so that the compiler knows that nothing else reaches the column.
#[inline(never)]
fn change_word<C, T: Copy>(
    column: &mut C,
    first: usize,
    values: &[T],
    awake: &mut u64,
    change: &mut impl FnMut(&mut C, usize, T) -> Result<bool, Fault>,
) -> Result<(), Fault> {
    if *awake == u64::MAX {
        return (first..).zip(values).try_for_each(|(row, &value)| change(column, row, value).map(drop));
    }
    let mut woken = 0;
    let result = values.iter().enumerate().try_for_each(|(bit, &value)| {
        change(column, first + bit, value).map(|is_woken| woken |= u64::from(is_woken) << bit)
    });
    *awake |= woken;
    result
}

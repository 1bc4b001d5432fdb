//! A tick's way through the pages.
//!
//! Where agents that are awake lie far apart, nearly each is a cache miss. So those of the next page are listed and
//! fetched before the ones of this page are visited.

use core::ops::Range;

use super::awake::ones;
use super::busy::{Stopped, tick_while_busy};
use super::scattered::Scattered;
use super::{Columns, CrowdGame, FirstPanic, PAGE, Page, Tick};
use crate::error::Fault;
use crate::runtime::{self, Execute, Phase, Remainder};

/// How an agent's tick ended: its fault, and until when it sleeps unless it stays awake.
pub(super) type Ended = (Option<Fault>, Option<u64>);

impl<B: Columns> Page<B> {
    /// Ticks this page apart from the others. The game's arrays start at its first row.
    pub fn tick<G: CrowdGame + ?Sized>(&mut self, chart: &B, game: &mut G, tick: Tick)
    where
        B: Execute<G>,
    {
        let worker = &mut chart.worker();
        let mut visitor = Visitor::new(chart, worker, game);
        visitor.tick(core::slice::from_mut(self), tick);
        visitor.panic.resume();
    }
}

/// What one thread takes from agent to agent.
pub(super) struct Visitor<'a, B: Columns, G: ?Sized> {
    pub chart: &'a B,
    pub worker: &'a mut B::Worker,
    pub game: &'a mut G,
    pub panic: FirstPanic,
}

impl<'a, B: Columns + Execute<G>, G: CrowdGame + ?Sized> Visitor<'a, B, G> {
    #[inline]
    pub fn new(chart: &'a B, worker: &'a mut B::Worker, game: &'a mut G) -> Self {
        Self { chart, worker, game, panic: FirstPanic::default() }
    }

    /// Ticks the agents that have something to do. The game's arrays start at the first of these pages.
    #[inline]
    pub fn tick(&mut self, pages: &mut [Page<B>], tick: Tick) {
        let [mut this, mut next] = [&mut Scattered::new(), &mut Scattered::new()];
        for at in 0..=pages.len() {
            if let Some(page) = pages.get_mut(at) {
                self.look_ahead(page, next, tick, at * PAGE);
            }
            if let Some(at) = at.checked_sub(1) {
                self.tick_page(&mut pages[at], this, tick, at * PAGE);
            }
            core::mem::swap(&mut this, &mut next);
        }
    }

    /// Lists the rows to visit, and starts to fetch them. `offset` is where the page begins in the game's arrays.
    #[inline(always)]
    fn look_ahead(&mut self, page: &mut Page<B>, awake: &mut Scattered, tick: Tick, offset: usize) {
        if page.wake(self.chart, tick) == 0 || !page.backlogs.is_empty() {
            return awake.clear();
        }
        awake.take_from(&mut page.awake);
        for row in awake.rows().iter().map(|&row| usize::from(row)) {
            page.prefetch(self.chart, row);
            // A hint is no part of a visit, so a panic in it poisons nobody.
            self.panic.catch(|| self.game.prefetch(offset + row));
        }
    }

    #[inline(always)]
    fn tick_page(&mut self, page: &mut Page<B>, awake: &Scattered, tick: Tick, offset: usize) {
        if !page.backlogs.is_empty() {
            return self.tick_after_migration(page, tick, offset);
        }
        let (mut rows, mut words) = (awake.rows(), awake.full_words);
        while let Some(word) = ones(words).next() {
            let end = word + (words >> word).trailing_ones() as usize;
            let before;
            (before, rows) = rows.split_at(rows.partition_point(|&row| usize::from(row) < word * 64));
            tick_scattered(self.chart, self.worker, self.game, &mut self.panic, page, (offset, before), tick);
            self.tick_run(page, tick, offset, word * 64..end * 64);
            words &= u64::MAX.unbounded_shl(end as u32);
        }
        if !rows.is_empty() {
            tick_scattered(self.chart, self.worker, self.game, &mut self.panic, page, (offset, rows), tick);
        }
    }

    #[cold]
    #[inline(never)]
    fn tick_after_migration(&mut self, page: &mut Page<B>, tick: Tick, offset: usize) {
        for row in 0..page.rows {
            if page.awake.contains(row) {
                page.lend_backlog(self.chart, self.worker, row);
                self.tick_row(page, tick, (offset, row), None);
            }
        }
    }

    #[inline(never)]
    fn tick_row(&mut self, page: &mut Page<B>, tick: Tick, (offset, row): (usize, usize), rest: Option<Remainder>) {
        match self.panic.catch(|| visit(self.chart, self.worker, self.game, page, tick, (offset, row), rest)) {
            None => page.poison(self.chart, self.worker, row),
            Some(true) => {}
            Some(false) => page.awake.remove(row),
        }
    }

    /// Ticks consecutive rows, most of which are likely to be busy and to stay so.
    #[inline(never)]
    fn tick_run(&mut self, page: &mut Page<B>, tick: Tick, offset: usize, mut rows: Range<usize>) {
        while rows.start < rows.end {
            let (chart, machines, agents) = (self.chart, &mut page.machines, (page.first, offset));
            let phase = |row: usize| chart.phase_at(machines, row.min(rows.end - 1));
            let tick_while_busy = match phase(rows.start) {
                Phase::Running => tick_while_busy::<B, G, true>,
                // An input that changes for few agents is likely to cause a step.
                Phase::Stale if phase(rows.start + 1) == Phase::Stale => tick_while_busy::<B, G, false>,
                _ => {
                    self.tick_row(page, tick, (offset, rows.start), None);
                    rows.start += 1;
                    continue;
                }
            };
            match self.panic.catch(|| tick_while_busy(chart, machines, agents, self.worker, self.game, tick, &mut rows))
            {
                Some(Stopped::Before) => continue,
                Some(Stopped::Inside(rest)) => self.tick_row(page, tick, (offset, rows.start), Some(rest)),
                Some(Stopped::After((fault, sleep))) if page.record(chart, self.worker, rows.start, fault, sleep) => {}
                Some(Stopped::After(_)) => page.awake.remove(rows.start),
                None => page.poison(chart, self.worker, rows.start),
            }
            rows.start += 1;
        }
    }
}

// The loops below take the parts of a visitor one by one, which tells the compiler that they do not overlap.

#[inline(never)]
fn tick_scattered<B: Columns + Execute<G>, G: CrowdGame + ?Sized>(
    chart: &B,
    worker: &mut B::Worker,
    game: &mut G,
    panic: &mut FirstPanic,
    page: &mut Page<B>,
    (offset, rows): (usize, &[u16]),
    tick: Tick,
) {
    for row in rows.iter().map(|&row| usize::from(row)) {
        match panic.catch(
            #[inline(always)]
            || visit(chart, worker, game, page, tick, (offset, row), None),
        ) {
            None => page.poison(chart, worker, row),
            Some(true) => page.awake.add(row),
            Some(false) => {}
        }
    }
}

/// Ticks an agent in any phase, or does the `rest` of its tick. Says whether the next tick must visit it.
#[inline(always)]
fn visit<B: Columns + Execute<G>, G: CrowdGame + ?Sized>(
    chart: &B,
    worker: &mut B::Worker,
    game: &mut G,
    page: &mut Page<B>,
    tick: Tick,
    (offset, row): (usize, usize),
    rest: Option<Remainder>,
) -> bool {
    if rest.is_none() {
        game.act_for(page.agent(chart, row), offset + row);
    }
    let (fault, sleep) = chart.lend(
        &mut page.machines,
        row,
        worker,
        #[inline(always)]
        |data, work| {
            runtime::set_time::<B>(work, tick.start, 0);
            let result = match rest {
                Some(Remainder::AfterStep) => {
                    runtime::tick_after_step(chart, data, work, game, (tick.start, tick.end()))
                }
                Some(Remainder::Whole) | None => runtime::tick(chart, data, work, game, tick.dt),
            };
            ended(chart, data, work, game, result)
        },
    );
    page.record(chart, worker, row, fault, sleep)
}

#[inline(always)]
pub(super) fn ended<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    result: Result<(), Fault>,
) -> Ended {
    match result {
        Ok(()) if B::phase(data) == Phase::Running => {
            (B::take_late_fault(work), runtime::running_sleeps_until(chart, data, work, game))
        }
        _ => ended_unsettled(chart, data, work, game, result),
    }
}

#[cold]
#[inline(never)]
fn ended_unsettled<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    result: Result<(), Fault>,
) -> Ended {
    (B::take_late_fault(work).or(result.err()), runtime::sleeps_until(chart, data, work, game))
}

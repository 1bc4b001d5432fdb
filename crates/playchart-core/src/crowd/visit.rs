//! A tick's way through the pages.
//!
//! Where agents that are awake lie far apart, nearly each is a cache miss. So those of the next page are listed first,
//! and each visit in this page prefetches one of them. Some processors drop most of the hints of a long burst.

use core::ops::Range;

use super::busy::{Stopped, tick_while_busy};
use super::scattered::Scattered;
use super::{Columns, CrowdGame, FirstPanic, PAGE, Page, Tick};
use crate::error::Fault;
use crate::runtime::{self, Execute, Phase, Remainder};

/// How many rows may be prefetched at once.
const BURST: usize = 9;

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
            let (earlier, later) = pages.split_at_mut(at);
            next.clear();
            if let Some(page) = later.first_mut()
                && page.wake(self.chart, tick) != 0
                && page.backlogs.is_empty()
            {
                next.take_from(&mut page.awake);
            }
            let (next_page, mut ahead) = (later.first(), next.rows());
            // A few rows from all over the page come first, so that their misses in the TLB overlap.
            for &row in ahead.iter().step_by(ahead.len().div_ceil(BURST).max(1)) {
                prefetch_row(self.chart, self.game, &mut self.panic, next_page, (at * PAGE, row));
            }
            if let Some(page) = earlier.last_mut() {
                self.tick_page(page, this, (next_page, &mut ahead), tick, (at - 1) * PAGE);
            }
            for &row in ahead {
                prefetch_row(self.chart, self.game, &mut self.panic, next_page, (at * PAGE, row));
            }
            core::mem::swap(&mut this, &mut next);
        }
    }

    /// `offset` is where the page begins in the game's arrays. `ahead` loses the rows that have been prefetched.
    #[inline(always)]
    fn tick_page(
        &mut self,
        page: &mut Page<B>,
        awake: &Scattered,
        (next_page, ahead): (Option<&Page<B>>, &mut &[u16]),
        tick: Tick,
        offset: usize,
    ) {
        if !page.backlogs.is_empty() {
            return self.tick_after_migration(page, tick, offset);
        }
        let (mut rows, mut words) = (awake.rows(), awake.full_words);
        while !rows.is_empty() || words != 0 {
            let word = words.trailing_zeros() as usize;
            let end = word + words.unbounded_shr(word as u32).trailing_ones() as usize;
            let (before, fetched);
            // Most pages have no full word, and need no search.
            (before, rows) = match words {
                0 => (rows, &[][..]),
                _ => rows.split_at(rows.partition_point(|&row| usize::from(row) < word * 64)),
            };
            (fetched, *ahead) = ahead.split_at(before.len().min(ahead.len()));
            let Self { chart, worker, game, panic } = self;
            tick_scattered(*chart, worker, *game, panic, page, next_page, (offset, before, fetched, tick));
            self.tick_run(page, tick, offset, word * 64..end * 64);
            words &= u64::MAX.unbounded_shl(end as u32);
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
            match self.panic.catch(|| tick_while_busy(chart, machines, agents, self.worker, self.game, tick, &mut rows))
            {
                Some(Stopped::Before) => self.tick_row(page, tick, (offset, rows.start), None),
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
    next_page: Option<&Page<B>>,
    (offset, rows, ahead, tick): (usize, &[u16], &[u16], Tick),
) {
    for (at, row) in rows.iter().map(|&row| usize::from(row)).enumerate() {
        if let Some(&row) = ahead.get(at) {
            prefetch_row(chart, game, panic, next_page, (offset + PAGE, row));
        }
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

#[inline(always)]
fn prefetch_row<B: Columns, G: CrowdGame + ?Sized>(
    chart: &B,
    game: &G,
    panic: &mut FirstPanic,
    page: Option<&Page<B>>,
    (offset, row): (usize, u16),
) {
    if let Some(page) = page {
        page.prefetch(chart, row.into());
        // A hint is no part of a visit, so a panic in it poisons nobody.
        panic.catch(|| game.prefetch(offset + usize::from(row)));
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
                Some(Remainder::AfterSteps(steps)) => {
                    runtime::tick_after_steps(chart, data, work, game, (tick.start, tick.end()), steps)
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

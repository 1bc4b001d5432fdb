//! A tick's way through the pages.
//!
//! Where agents that are awake lie far apart, nearly each is a cache miss. So their indices are gathered first, across
//! pages, and each is fetched some visits before its own.

use core::ops::Range;

use super::awake::ones;
use super::busy::{Stopped, tick_while_busy};
use super::{Columns, CrowdGame, FirstPanic, PAGE, Page, Tick};
use crate::error::Fault;
use crate::runtime::{self, Execute};

/// How many visits ahead an agent is fetched.
pub const LOOKAHEAD: usize = 20;
/// How many are gathered before they are visited.
const BATCH: usize = 512;

/// How an agent's tick ended: its fault, and until when it sleeps unless it stays awake.
pub(super) type Ended = (Option<Fault>, Option<u64>);

/// How far an agent's tick has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Begun {
    No,
    /// The game has been told of the agent.
    Announced,
    /// Its first poll has taken a step.
    Stepped,
}

/// Indices that count from the first of the pages in hand, ascending. They are no longer marked as awake.
struct Batch {
    /// With room for a whole word more, and for looking past the end.
    indices: [u32; 2 * BATCH],
    len: usize,
}

impl Batch {
    #[inline(always)]
    fn add(&mut self, first: usize, mut bits: u64) {
        // How many bits a word has is a toss-up, and a branch on that would cost more than writing a few too many.
        let mut len = self.len;
        loop {
            for _ in 0..2 {
                self.indices[len % (2 * BATCH)] = first as u32 + bits.trailing_zeros();
                len += usize::from(bits != 0);
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                break;
            }
        }
        self.len = len;
    }
}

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
        let mut batch = Batch { indices: [0; _], len: 0 };
        for at in 0..pages.len() {
            let (offset, mut words) = (at * PAGE, pages[at].wake(self.chart, tick));
            if !pages[at].backlogs.is_empty() {
                self.tick_batch(&mut batch, pages, tick);
                self.tick_after_migration(&mut pages[at], tick, offset);
                continue;
            }
            // Scattered agents are marked again if they stay awake.
            pages[at].awake.summary = 0;
            while let Some(word) = ones(words).next() {
                let awake = &pages[at].awake.words;
                if awake[word] == u64::MAX {
                    let end = word + awake[word..].iter().take_while(|&&bits| bits == u64::MAX).count();
                    self.tick_batch(&mut batch, pages, tick);
                    self.tick_run(&mut pages[at], tick, offset, word * 64..end * 64);
                    let later = u64::MAX.unbounded_shl(end as u32);
                    pages[at].awake.summary |= words & !later;
                    words &= later;
                    continue;
                }
                batch.add(offset + word * 64, core::mem::take(&mut pages[at].awake.words[word]));
                words &= words - 1;
                if batch.len >= BATCH {
                    self.tick_batch(&mut batch, pages, tick);
                }
            }
        }
        self.tick_batch(&mut batch, pages, tick);
    }

    /// Leaves the batch empty.
    #[inline(always)]
    fn tick_batch(&mut self, batch: &mut Batch, pages: &mut [Page<B>], tick: Tick) {
        let len = core::mem::take(&mut batch.len);
        let Some(&last) = batch.indices[..len].last() else { return };
        batch.indices[len..][..LOOKAHEAD].fill(last);
        let indices = &batch.indices[..len + LOOKAHEAD];
        indices[..LOOKAHEAD].iter().for_each(|&index| fetch(self.chart, self.game, &mut self.panic, pages, index));
        let mut rest = indices;
        loop {
            let (Self { chart, worker, game, panic }, mut caught) = (&mut *self, FirstPanic::default());
            if caught.catch(|| tick_scattered(*chart, *worker, *game, panic, pages, &mut rest, tick)).is_some() {
                return;
            }
            self.panic.or(caught);
            pages[rest[0] as usize / PAGE].poison(self.chart, self.worker, rest[0] as usize % PAGE);
            rest = &rest[1..];
        }
    }

    #[cold]
    #[inline(never)]
    fn tick_after_migration(&mut self, page: &mut Page<B>, tick: Tick, offset: usize) {
        for row in 0..page.rows {
            if page.awake.contains(row) {
                page.lend_backlog(self.chart, self.worker, row);
                self.tick_row(page, tick, offset + row, Begun::No);
            }
        }
    }

    /// `index` is where the row is in the game's arrays.
    #[inline(never)]
    fn tick_row(&mut self, page: &mut Page<B>, tick: Tick, index: usize, begun: Begun) {
        match self.panic.catch(|| visit(self.chart, self.worker, self.game, page, tick, index, begun)) {
            None => page.poison(self.chart, self.worker, index % PAGE),
            Some(true) => {}
            Some(false) => page.awake.remove(index % PAGE),
        }
    }

    /// Ticks consecutive rows, most of which are likely to be busy and to stay so.
    #[inline(never)]
    fn tick_run(&mut self, page: &mut Page<B>, tick: Tick, offset: usize, mut rows: Range<usize>) {
        loop {
            let (chart, machines, agents) = (self.chart, &mut page.machines, (page.first, offset));
            let stopped =
                self.panic.catch(|| tick_while_busy(chart, machines, agents, self.worker, self.game, tick, &mut rows));
            let row = rows.start;
            match stopped {
                None => page.poison(chart, self.worker, row),
                Some(Stopped::At(begun)) => self.tick_row(page, tick, offset + row, begun),
                Some(Stopped::AfterTick((fault, sleep))) if page.record(chart, self.worker, row, fault, sleep) => {}
                Some(Stopped::AfterTick(_)) => page.awake.remove(row),
                Some(Stopped::AtEnd) => return,
            }
            rows.start = row + 1;
        }
    }
}

// The loops below take the parts of a visitor one by one, which tells the compiler that they do not overlap.

/// The last `LOOKAHEAD` indices are only fetched. After a panic in the game, the first that is left is that agent's.
#[inline(never)]
fn tick_scattered<B: Columns + Execute<G>, G: CrowdGame + ?Sized>(
    chart: &B,
    worker: &mut B::Worker,
    game: &mut G,
    panic: &mut FirstPanic,
    pages: &mut [Page<B>],
    indices: &mut &[u32],
    tick: Tick,
) {
    while let Some(&ahead) = indices.get(LOOKAHEAD) {
        fetch(chart, game, panic, pages, ahead);
        let index = indices[0] as usize;
        let page = &mut pages[index / PAGE];
        if visit(chart, worker, game, page, tick, index, Begun::No) {
            page.awake.add(index % PAGE);
        }
        *indices = &indices[1..];
    }
}

#[inline(always)]
fn fetch<B: Columns, G: CrowdGame + ?Sized>(
    chart: &B,
    game: &G,
    panic: &mut FirstPanic,
    pages: &[Page<B>],
    index: u32,
) {
    pages[index as usize / PAGE].prefetch(chart, index as usize % PAGE);
    // A hint is no part of a visit, so a panic in it poisons nobody.
    panic.catch(|| game.prefetch(index as usize));
}

/// Ticks an agent in any phase, or ends a tick that has begun. Says whether the next tick must visit it.
#[inline(always)]
fn visit<B: Columns + Execute<G>, G: CrowdGame + ?Sized>(
    chart: &B,
    worker: &mut B::Worker,
    game: &mut G,
    page: &mut Page<B>,
    tick: Tick,
    index: usize,
    begun: Begun,
) -> bool {
    let row = index % PAGE;
    if begun == Begun::No {
        game.act_for(page.agent(chart, row), index);
    }
    let (fault, sleep) = chart.lend(
        &mut page.machines,
        row,
        worker,
        #[inline(always)]
        |data, work| {
            runtime::set_time::<B>(work, tick.start, 0);
            let result = match begun {
                Begun::Stepped => runtime::tick_after_step(chart, data, work, game, (tick.start, tick.end())),
                Begun::No | Begun::Announced => runtime::tick(chart, data, work, game, tick.dt),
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
    (B::take_late_fault(work).or(result.err()), runtime::sleeps_until(chart, data, work, game))
}

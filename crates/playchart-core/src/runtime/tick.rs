//! Moving game time on, and knowing when that can do nothing.

use super::clock::{now, set_time};
use super::settle::Call;
use super::{Entry, Needs, Phase, Plays};
use crate::error::Fault;
use crate::ops::NEVER;

const MOST_DEADLINES: u32 = 1_000_000;
/// How far a tick may be from one frame and still count as one, in nanoseconds.
const FRAME_TOLERANCE: u64 = 1000;

impl<B: Plays<G>, G: ?Sized> Call<'_, B, G> {
    /// The first deadline, of a timer or a buffer, that is later than now.
    #[inline(always)]
    fn next_deadline(&mut self) -> u64 {
        let now = now::<B>(self.work);
        let timer = if self.needs.timers { self.run(Entry::Deadline, 0) } else { NEVER };
        self.held().map_or(timer, |(held, _)| timer.min(held.deadline(now)))
    }

    /// The last settle is left out where it could only find nothing.
    #[inline(always)]
    fn end_tick(&mut self, dt: u64, due: bool) -> Result<(), Fault> {
        self.run(Entry::Update, dt);
        if due || self.run(Entry::Stirred, dt) != 0 { self.settle() } else { Ok(()) }
    }

    /// Settles at each deadline before `end`, and says whether there is one at `end` itself.
    #[inline(always)]
    fn pass_deadlines(&mut self, start: u64, end: u64) -> Result<bool, Fault> {
        let mut passed = 0;
        loop {
            let deadline = self.next_deadline();
            if deadline >= end || self.has_finished() {
                return Ok(deadline == end && deadline != NEVER);
            }
            if passed == MOST_DEADLINES {
                return Err(Fault::TooManyDeadlines);
            }
            passed += 1;
            set_time::<B>(self.work, deadline, deadline - start);
            self.settle()?;
        }
    }
}

/// The length of a tick, as a chart that counts frames takes it.
#[inline(always)]
pub(crate) fn snap(needs: &Needs, dt: u64) -> u64 {
    needs.snap.filter(|frame| frame.abs_diff(dt) <= FRAME_TOLERANCE).unwrap_or(dt)
}

/// Moves game time on by `dt` nanoseconds.
///
/// # Errors
/// The fault of a settle, or too many deadlines. The clock reaches the end all the same, to keep up with the game's.
#[inline(always)]
pub fn tick<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    dt: u64,
) -> Result<(), Fault> {
    let start = if chart.needs().clock { now::<B>(work) } else { 0 };
    let end = start.saturating_add(snap(chart.needs(), dt));
    if B::IS_SMALL {
        return eventful_tick(chart, data, work, game, (start, end));
    }
    let mut call = Call::new(chart, data, work, game);
    if B::phase(call.data) != Phase::Running || call.next_deadline() <= end {
        return shared_eventful_tick(chart, data, work, game, (start, end));
    }
    set_time::<B>(call.work, end, 0);
    call.guarded(
        #[inline(always)]
        |call| call.end_tick(end - start, false),
    )
}

#[inline(never)]
fn shared_eventful_tick<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    span: (u64, u64),
) -> Result<(), Fault> {
    eventful_tick(chart, data, work, game, span)
}

/// A tick that may have to start the machine, act on an input or stop at deadlines.
#[inline(always)]
fn eventful_tick<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    (start, end): (u64, u64),
) -> Result<(), Fault> {
    let phase = B::phase(data);
    let mut call = Call::new(chart, data, work, game);
    // A changed input is the usual reason for a visit to an agent of a crowd, so it does not take the slow way.
    if phase != Phase::Running
        && phase != Phase::Stale
        && let idle @ (Ok(false) | Err(_)) = call.ready()
    {
        set_time::<B>(call.work, end, 0);
        return idle.map(drop);
    }
    call.guarded(
        #[inline(always)]
        |call| {
            let caught_up = if phase == Phase::Stale { call.settle() } else { Ok(()) };
            let due = caught_up.and_then(
                #[inline(always)]
                |()| call.pass_deadlines(start, end),
            );
            set_time::<B>(call.work, end, 0);
            let due = due?;
            if call.has_finished() {
                return Ok(());
            }
            call.end_tick(end - start, due || phase == Phase::Faulted)
        },
    )
}

/// The moment that a tick must reach to do something to a machine that is left alone. `None` if any tick can.
#[inline(always)]
pub(crate) fn sleeps_until<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Option<u64> {
    let phase = B::phase(data);
    if phase != Phase::Running {
        return matches!(phase, Phase::Stopped | Phase::Finished).then_some(NEVER);
    }
    let mut call = Call::new(chart, data, work, game);
    let holds = call.held().is_some_and(|(held, _)| held.len() > 0);
    if call.run(Entry::Restless, holds.into()) != 0 { None } else { Some(call.next_deadline()) }
}

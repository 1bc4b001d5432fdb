//! Moving game time on, and knowing when that can do nothing.

use super::clock::{now, set_time};
use super::settle::Call;
use super::{Entry, Needs, Phase, Plays, Rest};
use crate::error::Fault;
use crate::ops::NEVER;

const MOST_DEADLINES: u32 = 1_000_000;
/// How far a tick may be from one frame and still count as one, in nanoseconds.
const FRAME_TOLERANCE: u64 = 1000;

impl<B: Plays<G>, G: ?Sized> Call<'_, B, G> {
    /// Looks ahead from a machine that has settled.
    #[inline(always)]
    fn forecast(&mut self) -> Rest {
        let now = now::<B>(self.work);
        let timer = if self.needs.timers { self.run(Entry::Deadline, 0) } else { NEVER };
        let (deadline, holds) =
            self.held().map_or((timer, false), |(held, _)| (timer.min(held.deadline(now)), held.len() > 0));
        Rest { restless: self.needs.stirs && self.run(Entry::Restless, holds.into()) != 0, deadline }
    }

    /// Settles at each deadline before `end`, and gives the forecast from the last.
    #[inline(always)]
    fn pass_deadlines(&mut self, start: u64, end: u64) -> Result<Rest, Fault> {
        let mut passed = 0;
        loop {
            let rest = self.forecast();
            if rest.deadline >= end || self.has_finished() {
                return Ok(rest);
            }
            if passed == MOST_DEADLINES {
                return Err(Fault::TooManyDeadlines);
            }
            passed += 1;
            set_time::<B>(self.work, rest.deadline, rest.deadline - start);
            self.settle()?;
        }
    }

    /// The end of a tick, which must settle if something is `due`. Says whether the forecast from before still holds.
    #[inline(always)]
    fn update_and_settle(&mut self, dt: u64, due: bool) -> Result<bool, Fault> {
        if self.needs.updates {
            self.run(Entry::Update, dt);
        }
        if !due && !self.needs.ticks_unsettle {
            return Ok(true);
        }
        Ok(!self.settle()? && !due && !self.needs.watches)
    }
}

/// The length of a tick, as a chart that counts frames takes it.
#[inline(always)]
pub(crate) fn snap(needs: &Needs, dt: u64) -> u64 {
    needs.snap.filter(|frame| frame.abs_diff(dt) <= FRAME_TOLERANCE).unwrap_or(dt)
}

/// Ticks a lone machine by `dt` nanoseconds. One with a clock keeps its forecast for as long as that holds.
///
/// # Errors
/// The fault of a settle, or too many deadlines.
#[inline(always)]
pub fn tick<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    dt: u64,
) -> Result<(), Fault> {
    let dt = snap(chart.needs(), dt);
    let Some(clock) = B::clock(work).filter(|_| chart.needs().clock) else {
        return tick_fully(chart, data, work, game, dt).map(drop);
    };
    let end = clock.now.saturating_add(dt);
    if B::phase(data) != Phase::Resting || end >= clock.rest.deadline {
        return tick_and_remember(chart, data, work, game, dt);
    }
    clock.now = end;
    if clock.rest.restless { tick_restless(chart, data, work, game, dt) } else { Ok(()) }
}

/// The rest of a tick that has no deadline in it.
#[inline(never)]
fn tick_restless<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    dt: u64,
) -> Result<(), Fault> {
    if Call::new(chart, data, work, game).guarded(|call| call.update_and_settle(dt, false))? {
        B::set_phase(data, Phase::Resting);
    }
    Ok(())
}

#[inline(never)]
fn tick_and_remember<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    dt: u64,
) -> Result<(), Fault> {
    if let Some((rest, clock)) = tick_fully(chart, data, work, game, dt)?.zip(B::clock(work)) {
        clock.rest = rest;
        B::set_phase(data, Phase::Resting);
    }
    Ok(())
}

/// A whole tick. Gives the forecast from its end, if the machine still runs and that came for free.
///
/// The clock reaches the end even after a fault, so that it keeps up with the game's.
#[inline(always)]
pub(crate) fn tick_fully<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    dt: u64,
) -> Result<Option<Rest>, Fault> {
    let (start, phase) = (if chart.needs().clock { now::<B>(work) } else { 0 }, B::phase(data));
    let end = start.saturating_add(dt);
    let mut call = Call::new(chart, data, work, game);
    // A changed input is the usual reason for a visit to an agent of a crowd, so it does not take the slow way.
    if phase != Phase::Stale
        && let idle @ (Ok(false) | Err(_)) = call.ready()
    {
        set_time::<B>(call.work, end, 0);
        return idle.map(|_| None);
    }
    call.guarded(
        #[inline(always)]
        |call| {
            let caught_up = if phase == Phase::Stale { call.settle().map(drop) } else { Ok(()) };
            let rest = caught_up.and_then(
                #[inline(always)]
                |()| call.pass_deadlines(start, end),
            );
            set_time::<B>(call.work, end, 0);
            let rest = rest?;
            if call.has_finished() {
                return Ok(None);
            }
            let due = (rest.deadline == end && end != NEVER) || phase == Phase::Faulted;
            let holds = !(due || rest.restless) || call.update_and_settle(end - start, due)?;
            Ok(holds.then_some(rest))
        },
    )
}

/// The forecast of a machine between calls.
#[inline(always)]
pub(crate) fn rest<B: Plays<G>, G: ?Sized>(chart: &B, data: &mut B::Data, work: &mut B::Work, game: &mut G) -> Rest {
    match B::phase(data) {
        Phase::Running => Call::new(chart, data, work, game).forecast(),
        phase => Rest { restless: matches!(phase, Phase::Unstarted | Phase::Stale | Phase::Faulted), deadline: NEVER },
    }
}

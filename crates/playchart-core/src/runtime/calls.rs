//! The calls that a game makes.

#![allow(clippy::missing_errors_doc, reason = "the machines that wrap these calls document their faults")]

use super::settle::{Call, exit_all};
use super::{Entry, Phase, Plays};
use crate::error::Fault;
use crate::observe::Signal;
use crate::ops::NEVER;
use crate::outline::{EventId, StateId};
use crate::status::Outcome;
use crate::value::Word;

const MOST_DEADLINES: u32 = 1_000_000;
/// How far a tick may be from one frame and still count as one, in nanoseconds.
const FRAME_TOLERANCE: u64 = 1000;

impl<B: Plays<G>, G: ?Sized> Call<'_, B, G> {
    /// Runs `body` with the machine marked busy, which is how a panic inside it leaves the machine poisoned.
    #[inline(always)]
    fn guarded<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        B::set_phase(self.data, Phase::Busy);
        let result = body(self);
        if result.is_err() {
            let now = B::now(self.data);
            B::set_time(self.data, self.work, now, 0);
            if let Some((queue, _)) = self.chart.queue(self.data, self.work) {
                queue.clear();
            }
        }
        if !self.has_finished() {
            B::set_phase(self.data, Phase::Running);
        }
        result
    }

    #[inline(always)]
    fn has_finished(&self) -> bool {
        self.chart.needs().finishes && B::phase(self.data) == Phase::Finished
    }

    /// Starts or settles the machine if it needs that first, and says whether it is running.
    #[inline(always)]
    fn ready(&mut self) -> Result<bool, Fault> {
        match B::phase(self.data) {
            Phase::Running => Ok(true),
            _ => catch_up(self.chart, self.data, self.work, self.game),
        }
    }

    /// Settles at each deadline before `end`.
    #[inline(always)]
    fn pass_deadlines(&mut self, start: u64, end: u64) -> Result<(), Fault> {
        for passed in 0.. {
            let now = B::now(self.data);
            let timer = if self.chart.needs().timers { self.run(Entry::Deadline, 0) } else { NEVER };
            let buffer = self.chart.held(self.data, self.work).map_or(NEVER, |(held, _)| held.deadline(now));
            let deadline = timer.min(buffer);
            if deadline >= end {
                break;
            }
            if passed == MOST_DEADLINES {
                return Err(Fault::TooManyDeadlines);
            }
            B::set_time(self.data, self.work, deadline, deadline - start);
            self.settle()?;
            if self.has_finished() {
                break;
            }
        }
        Ok(())
    }
}

#[inline(never)]
fn catch_up<B: Plays<G>, G: ?Sized>(
    chart: B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<bool, Fault> {
    match B::phase(data) {
        Phase::Stale => Call { chart, data, work, game }.guarded(Call::settle)?,
        Phase::Unstarted | Phase::Busy | Phase::Finishing => start(chart, data, work, game)?,
        Phase::Running | Phase::Stopped | Phase::Finished => {}
    }
    Ok(B::phase(data) == Phase::Running)
}

/// Starts afresh, unless the machine is running.
#[cold]
#[inline(never)]
pub fn start<B: Plays<G>, G: ?Sized>(
    chart: B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<(), Fault> {
    match B::phase(data) {
        Phase::Running | Phase::Stale => Ok(()),
        Phase::Busy | Phase::Finishing => Err(Fault::Poisoned),
        Phase::Unstarted | Phase::Stopped | Phase::Finished => Call { chart, data, work, game }.guarded(|call| {
            chart.reset(call.data);
            B::set_time(call.data, call.work, 0, 0);
            call.run(Entry::Start, 0);
            call.settle()
        }),
    }
}

/// Exits everything, if the machine is running.
pub fn stop<B: Plays<G>, G: ?Sized>(
    chart: B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<(), Fault> {
    match B::phase(data) {
        Phase::Running | Phase::Stale => {
            B::set_phase(data, Phase::Busy);
            exit_all(chart, data, work, game, Phase::Stopped);
            Ok(())
        }
        Phase::Busy | Phase::Finishing => Err(Fault::Poisoned),
        Phase::Unstarted | Phase::Stopped | Phase::Finished => Ok(()),
    }
}

/// Offers an event and settles. `fill` writes its values, once an earlier settle can no longer overwrite them.
#[inline(always)]
pub fn send<B: Plays<G>, G: ?Sized>(
    chart: B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    event: EventId,
    fill: impl FnOnce(&mut [u64]),
) -> Result<Outcome, Fault> {
    let mut call = Call { chart, data, work, game };
    if !call.ready()? {
        call.signal(Signal::Dropped(event));
        return Ok(Outcome::Dropped);
    }
    fill(chart.event_values(call.data, call.work));
    call.guarded(
        #[inline(always)]
        |call| {
            let outcome = call.offer(event, |_, _| {})?;
            call.settle()?;
            Ok(outcome)
        },
    )
}

/// Writes an input. A float is compared by its bits, so the same NaN again is no change.
#[inline(always)]
pub fn set_input<T: Word>(slot: &mut T, value: T, phase: &mut Phase) {
    if core::mem::replace(slot, value).to_word() != value.to_word() && *phase == Phase::Running {
        *phase = Phase::Stale;
    }
}

/// Takes a `force` move and settles.
pub fn goto<B: Plays<G>, G: ?Sized>(
    chart: B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    state: StateId,
) -> Result<(), Fault> {
    let mut call = Call { chart, data, work, game };
    if !call.ready()? {
        return Ok(());
    }
    call.guarded(|call| {
        call.run(Entry::Goto, state.0.into());
        call.settle()
    })
}

/// Moves game time on by `dt` nanoseconds.
#[inline(always)]
pub fn tick<B: Plays<G>, G: ?Sized>(
    chart: B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    dt: u64,
) -> Result<(), Fault> {
    let mut call = Call { chart, data, work, game };
    if !call.ready()? {
        return Ok(());
    }
    let needs = chart.needs();
    let dt = needs.snap.filter(|frame| frame.abs_diff(dt) <= FRAME_TOLERANCE).unwrap_or(dt);
    call.guarded(
        #[inline(always)]
        |call| {
            let start = B::now(call.data);
            let end = start.saturating_add(dt);
            if needs.clock {
                call.pass_deadlines(start, end)?;
                B::set_time(call.data, call.work, end, 0);
                if call.has_finished() {
                    return Ok(());
                }
            }
            if needs.updates {
                call.run(Entry::Update, end - start);
            }
            call.settle()
        },
    )
}

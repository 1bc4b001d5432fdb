//! The calls that a game makes.

#![allow(clippy::missing_errors_doc, reason = "the machines that wrap these calls document their faults")]

use super::settle::{Call, exit_all};
use super::{Entry, Needs, Phase, Plays};
use crate::error::Fault;
use crate::observe::Signal;
use crate::ops::NEVER;
use crate::outline::{EventId, StateId};
use crate::status::{Outcome, Status};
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
            B::set_phase(self.data, Phase::Faulted);
            if let Some((queue, _)) = self.chart.queue(self.data, self.work) {
                queue.clear();
            }
        } else if !self.has_finished() {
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

    /// The first deadline, of a timer or a buffer, that is later than now.
    #[inline(always)]
    pub fn next_deadline(&mut self) -> u64 {
        let now = B::now(self.data, self.work);
        let timer = if self.chart.needs().timers { self.run(Entry::Deadline, 0) } else { NEVER };
        self.chart.held(self.data, self.work).map_or(timer, |(held, _)| timer.min(held.deadline(now)))
    }

    /// Settles at each deadline before `end`.
    #[inline(always)]
    fn pass_deadlines(&mut self, start: u64, end: u64) -> Result<(), Fault> {
        let mut passed = 0;
        loop {
            let deadline = self.next_deadline();
            if deadline >= end || self.has_finished() {
                return Ok(());
            }
            if passed == MOST_DEADLINES {
                return Err(Fault::TooManyDeadlines);
            }
            passed += 1;
            B::set_time(self.data, self.work, deadline, deadline - start);
            self.settle()?;
        }
    }

    /// The tick of a running machine. The clock reaches `end` even after a fault, so that it keeps up with the game's.
    #[inline(always)]
    fn advance(&mut self, start: u64, end: u64, unsettled: bool) -> Result<(), Fault> {
        let needs = self.chart.needs();
        if needs.clock {
            let passed = self.pass_deadlines(start, end);
            B::set_time(self.data, self.work, end, 0);
            if passed.is_err() || self.has_finished() {
                return passed;
            }
        }
        if needs.updates {
            self.run(Entry::Update, end - start);
        }
        if needs.ticks_unsettle || unsettled { self.settle() } else { Ok(()) }
    }
}

#[inline(never)]
fn catch_up<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<bool, Fault> {
    match B::phase(data) {
        Phase::Stale => Call { chart, data, work, game }.guarded(Call::settle)?,
        Phase::Unstarted | Phase::Busy | Phase::Finishing => begin(chart, data, work, game)?,
        Phase::Running | Phase::Faulted | Phase::Stopped | Phase::Finished => {}
    }
    Ok(B::phase(data).status() == Status::Running)
}

/// Starts afresh with the clock at zero, unless the machine is running.
pub fn start<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<(), Fault> {
    if B::phase(data).status() != Status::Running {
        B::set_time(data, work, 0, 0);
    }
    begin(chart, data, work, game)
}

/// Starts afresh with the clock where it is, unless the machine is running. A plan reads only differences of it.
#[cold]
#[inline(never)]
pub(crate) fn begin<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<(), Fault> {
    match B::phase(data).status() {
        Status::Running => Ok(()),
        Status::Poisoned => Err(Fault::Poisoned),
        Status::Unstarted | Status::Stopped | Status::Finished => Call { chart, data, work, game }.guarded(|call| {
            chart.reset(call.data);
            call.run(Entry::Start, 0);
            call.settle()
        }),
    }
}

/// Exits everything, if the machine is running.
pub fn stop<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<(), Fault> {
    match B::phase(data).status() {
        Status::Running => {
            B::set_phase(data, Phase::Busy);
            exit_all(chart, data, work, game, Phase::Stopped);
            Ok(())
        }
        Status::Poisoned => Err(Fault::Poisoned),
        Status::Unstarted | Status::Stopped | Status::Finished => Ok(()),
    }
}

/// Offers an event and settles. `fill` writes its values, once an earlier settle can no longer overwrite them.
#[inline(always)]
pub fn send<B: Plays<G>, G: ?Sized>(
    chart: &B,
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

/// Writes an input, and says whether that left the machine with something to do.
///
/// A float is compared by its bits, so the same NaN again is no change.
#[inline(always)]
pub fn set_input<T: Word>(slot: &mut T, value: T, phase: &mut Phase) -> bool {
    let stale = (core::mem::replace(slot, value).to_word() != value.to_word())
        & matches!(*phase, Phase::Running | Phase::Faulted);
    if stale {
        *phase = Phase::Stale;
    }
    stale
}

/// Takes a `force` move and settles.
pub fn goto<B: Plays<G>, G: ?Sized>(
    chart: &B,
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

/// The length of a tick, as a chart that counts frames takes it.
#[inline(always)]
pub(crate) fn snap(needs: &Needs, dt: u64) -> u64 {
    needs.snap.filter(|frame| frame.abs_diff(dt) <= FRAME_TOLERANCE).unwrap_or(dt)
}

/// Moves game time on by `dt` nanoseconds.
#[inline(always)]
pub fn tick<B: Plays<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    dt: u64,
) -> Result<(), Fault> {
    let start = B::now(data, work);
    let end = start.saturating_add(snap(chart.needs(), dt));
    let phase = B::phase(data);
    let mut call = Call { chart, data, work, game };
    match call.ready() {
        Ok(true) => call.guarded(
            #[inline(always)]
            |call| call.advance(start, end, phase == Phase::Faulted),
        ),
        idle => {
            B::set_time(call.data, call.work, end, 0);
            idle.map(drop)
        }
    }
}

/// When a tick can next do something to a machine that is left alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rest {
    /// Any tick can.
    pub restless: bool,
    /// Otherwise, the first that reaches this moment.
    pub deadline: u64,
}

#[inline(always)]
pub(crate) fn rest<B: Plays<G>, G: ?Sized>(chart: &B, data: &mut B::Data, work: &mut B::Work, game: &mut G) -> Rest {
    let phase = B::phase(data);
    if phase != Phase::Running {
        return Rest { restless: matches!(phase, Phase::Unstarted | Phase::Stale | Phase::Faulted), deadline: NEVER };
    }
    let mut call = Call { chart, data, work, game };
    let holds = chart.held(call.data, call.work).is_some_and(|(held, _)| held.len() > 0);
    let restless = call.run(Entry::Restless, holds.into()) != 0;
    Rest { restless, deadline: if restless { NEVER } else { call.next_deadline() } }
}

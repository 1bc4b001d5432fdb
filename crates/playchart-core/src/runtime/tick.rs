//! Moving game time on, and knowing when that can do nothing.

use super::clock::{now, set_idle_until, set_time};
use super::settle::{Call, resume_rounds};
use super::{Backend, Entry, Execute, Needs, Phase, is_active};
use crate::error::Fault;
use crate::formula::Evaluator;
use crate::ops::NEVER;
use crate::outline::StateId;

const MOST_DEADLINES: u32 = 1_000_000;
/// How far a tick may be from one frame and still count as one, in nanoseconds.
const FRAME_TOLERANCE: u64 = 1000;

impl<B: Execute<G>, G: ?Sized> Call<'_, B, G> {
    /// Works out the speed of each state's own clock, and so when each buffer ends.
    #[inline(always)]
    fn set_speeds(&mut self) {
        self.run(Entry::Pace, 0);
        if self.held().is_some_and(|(held, _)| held.len() > 0) {
            Self::retime_buffers(self.chart, self.data, self.work);
        }
    }

    #[inline(never)]
    fn retime_buffers(chart: &B, data: &mut B::Data, work: &mut B::Work) {
        let now = now::<B>(work);
        if let Some(mut held) = chart.held(data, work).map(|(held, _)| core::mem::take(held)) {
            held.retime(|event, until| Self::buffer_deadline(chart, data, now, event, until));
            chart.held(data, work).into_iter().for_each(|(place, _)| core::mem::swap(place, &mut held));
        }
    }

    /// After a fault, the rest of a tick passes at the speeds of the states that are left active, and with no `update`.
    /// That time is no part of any later `dt`.
    #[inline(always)]
    fn abandon_tick(&mut self, end: u64) {
        self.set_speeds();
        let (chart, outline) = (self.chart, self.chart.outline());
        for (id, state) in (0..).map(StateId).zip(outline.states.iter()) {
            let read = &|slot| chart.read(self.data, slot);
            if let Some(woke) = state.kept.woke.filter(|_| state.clock.is_some() && is_active(outline, read, id)) {
                let reading = Evaluator { outline, read, now: end }.clock(state.clock);
                chart.write(self.data, woke, reading);
            }
        }
    }

    /// The first deadline of a timer, and the first end of a buffer, that are later than now.
    ///
    /// The machine's clock never moves on from a change without this being asked, so it also sets the speeds.
    #[inline(always)]
    fn next_deadlines(&mut self) -> (u64, u64) {
        if self.needs.paces {
            self.set_speeds();
        }
        let now = now::<B>(self.work);
        let timer = if self.needs.timers { self.run(Entry::Deadline, 0) } else { NEVER };
        (timer, self.held().map_or(NEVER, |(held, _)| held.deadline(now)))
    }

    #[inline(always)]
    pub(super) fn next_deadline(&mut self) -> u64 {
        let (timer, buffer) = self.next_deadlines();
        timer.min(buffer)
    }

    #[inline(always)]
    pub(super) fn next_wake(&mut self) -> u64 {
        if self.needs.wakes { self.run(Entry::NextWake, 0) } else { NEVER }
    }

    /// Whether the settle after a changed input is one poll, unless that takes a step.
    #[inline(always)]
    pub(super) fn settles_by_one_poll(&mut self) -> bool {
        !self.needs.paces && self.held().is_none_or(|(held, _)| held.len() == 0)
    }

    /// The usual settle of a machine that [`Self::settles_by_one_poll`]. Says whether it took a step, which only a small
    /// chart may. The error is the count of steps so far, for [`tick_after_steps`].
    #[inline(always)]
    pub(super) fn quick_settle(&mut self) -> Result<bool, u8> {
        let verdict = self.poll();
        if !verdict.is_step() {
            Ok(false)
        } else if !B::IS_SMALL || self.is_finishing() {
            Err(1)
        } else if self.is_last_step(verdict) || !self.poll().is_step() {
            Ok(true)
        } else {
            Err(2)
        }
    }

    /// The last settle is left out where it could only find nothing.
    #[inline(always)]
    fn end_tick(&mut self, dt: u64, settles: bool) -> Result<(), Fault> {
        self.run(Entry::Update, dt);
        if settles { self.settle() } else { Ok(()) }
    }

    /// Does nothing if there is a deadline in the tick.
    #[inline(always)]
    fn tick_settled(&mut self, (start, end): (u64, u64), guards_updates: bool) -> Option<Result<(), Fault>> {
        if (self.needs.timers || self.needs.held || self.needs.paces) && self.next_deadline() <= end {
            return None;
        }
        let is_woken = self.needs.wakes && self.next_wake() <= end;
        set_time::<B>(self.work, end, 0);
        if !is_woken && !guards_updates {
            return Some(self.end_tick(end - start, false));
        }
        Some(self.guarded(
            #[inline(always)]
            |call| call.end_tick(end - start, is_woken),
        ))
    }

    /// Settles at each deadline before `end`. Gives the moment after `end` until which the machine has only updates to run, or zero if
    /// it must settle at `end`.
    #[inline(always)]
    fn pass_deadlines(&mut self, start: u64, end: u64, is_settled: bool) -> Result<u64, Fault> {
        let mut passed = 0;
        loop {
            let ((timer, buffer), next_wake) = (self.next_deadlines(), self.next_wake());
            let deadline = timer.min(buffer);
            if deadline >= end || self.has_finished() {
                let is_due = (deadline == end && deadline != NEVER) || (self.needs.wakes && next_wake <= end);
                return Ok(if is_due || !is_settled { 0 } else { deadline.min(next_wake) });
            }
            if passed == MOST_DEADLINES {
                return Err(Fault::TooManyDeadlines);
            }
            passed += 1;
            set_time::<B>(self.work, deadline, deadline - start);
            // If only a buffer ends, its last try would go as the one before. An observer is still shown it.
            if self.needs.buffers && is_settled && buffer < timer.min(next_wake) && !B::is_observed(self.game) {
                if let Some((held, _)) = self.held() {
                    held.expire(buffer);
                }
            } else {
                self.settle()?;
            }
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
pub fn tick<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    dt: u64,
) -> Result<(), Fault> {
    let span = span(chart, work, dt);
    if B::IS_SMALL {
        if matches!(B::phase(data), Phase::Stale | Phase::Running) {
            return eventful_tick(chart, data, work, game, span, true);
        }
        core::hint::cold_path();
    } else if B::phase(data) == Phase::Running
        && let Some(result) = Call::new(chart, data, work, game).tick_settled(span, true)
    {
        return result;
    }
    shared_eventful_tick(chart, data, work, game, span)
}

/// What is left of a tick that [`quick_tick`] has given up on.
#[derive(Clone, Copy)]
pub(crate) enum Remainder {
    /// All of [`tick`].
    Whole,
    /// [`tick_after_steps`], since its first polls took this many steps.
    AfterSteps(u8),
}

/// The usual tick of a busy agent, which has only updates to run. The agent is settled, or else has a changed input.
///
/// The crowd catches a panic itself, so the agent is not marked as busy.
#[inline(always)]
pub(crate) fn quick_tick<B: Execute<G>, G: ?Sized>(
    (chart, data, work): (&B, &mut B::Data, &mut B::Work),
    game: &mut G,
    dt: u64,
    is_settled: bool,
) -> Result<Result<(), Fault>, Remainder> {
    let (start, end) = span(chart, work, dt);
    let mut call = Call::new(chart, data, work, game);
    if !is_settled {
        // The deadline comes before the poll, so that its branch on the state can lead straight to that state's update.
        if !call.settles_by_one_poll() || call.next_deadline() <= end {
            return Err(Remainder::Whole);
        }
        let has_stepped = call.quick_settle().map_err(Remainder::AfterSteps)?;
        B::set_phase(call.data, Phase::Running);
        if !has_stepped && !call.needs.delays && !call.needs.wakes {
            B::clock(call.work).into_iter().for_each(|clock| clock.now = end);
            return Ok(call.end_tick(end - start, false));
        }
    }
    call.tick_settled((start, end), false).ok_or(Remainder::Whole)
}

/// The rest of a tick whose first polls have taken `steps`. The chart must have no `pace`.
#[inline(never)]
pub(crate) fn tick_after_steps<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    span: (u64, u64),
    steps: u8,
) -> Result<(), Fault> {
    let settled = Call::new(chart, data, work, game)
        .conclude(|call| resume_rounds(chart, call.data, call.work, call.game, None, steps.into()));
    settled.inspect_err(|_| set_time::<B>(work, span.1, 0))?;
    shared_eventful_tick(chart, data, work, game, span)
}

/// The start and the end of a tick.
#[inline(always)]
fn span<B: Backend>(chart: &B, work: &mut B::Work, dt: u64) -> (u64, u64) {
    let start = if chart.needs().clock { now::<B>(work) } else { 0 };
    (start, start.saturating_add(snap(chart.needs(), dt)))
}

#[inline(never)]
pub(super) fn shared_eventful_tick<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    span: (u64, u64),
) -> Result<(), Fault> {
    eventful_tick(chart, data, work, game, span, false)
}

/// A tick that may have to start the machine, act on an input or stop at deadlines.
///
/// `is_ready` says that it is known to be running, with no fault. That leaves out a second copy of the settle.
#[inline(always)]
fn eventful_tick<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    (start, end): (u64, u64),
    is_ready: bool,
) -> Result<(), Fault> {
    let phase = B::phase(data);
    let mut call = Call::new(chart, data, work, game);
    // A changed input is the usual reason for a visit to an agent of a crowd, so it does not take the slow way.
    if !is_ready
        && phase != Phase::Running
        && phase != Phase::Stale
        && let idle @ (Ok(false) | Err(_)) = call.ready()
    {
        if call.needs.paces && B::phase(call.data) == Phase::Faulted {
            call.abandon_tick(end);
        }
        set_time::<B>(call.work, end, 0);
        return idle.map(drop);
    }
    call.guarded(
        #[inline(always)]
        |call| {
            let idle_end = match if phase == Phase::Stale { call.settle() } else { Ok(()) } {
                Ok(()) => call.pass_deadlines(start, end, is_ready || phase != Phase::Faulted),
                Err(fault) => Err(fault),
            };
            if call.needs.paces && idle_end.is_err() {
                call.abandon_tick(end);
            }
            set_time::<B>(call.work, end, 0);
            let idle_end = idle_end?;
            if call.has_finished() {
                return Ok(());
            }
            set_idle_until::<B>(call.work, idle_end);
            call.end_tick(end - start, idle_end == 0)
        },
    )
}

/// The moment that a tick must reach to do something to a machine that is left alone. `None` if any tick can.
#[inline(always)]
pub(crate) fn sleeps_until<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Option<u64> {
    let phase = B::phase(data);
    if phase != Phase::Running {
        return matches!(phase, Phase::Stopped | Phase::Finished).then_some(NEVER);
    }
    running_sleeps_until(chart, data, work, game)
}

/// The same for a machine that is known to be settled.
#[inline(always)]
pub(crate) fn running_sleeps_until<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Option<u64> {
    let mut call = Call::new(chart, data, work, game);
    let holds = call.held().is_some_and(|(held, _)| held.len() > 0);
    if call.run(Entry::NeedsTicks, holds.into()) != 0 { None } else { Some(call.next_deadline()) }
}

//! The calls that a game makes.

#![allow(clippy::missing_errors_doc, reason = "the machines that wrap these calls document their faults")]

use super::clock::{now, set_idle_until};
use super::settle::{Call, exit_all, settle_backlog};
use super::{Entry, Execute, Phase, set_time};
use crate::error::Fault;
use crate::observe::Signal;
use crate::outline::{EventId, Signature, StateId};
use crate::status::{Outcome, Status};
use crate::ticket::Ticket;
use crate::value::Word;

impl<B: Execute<G>, G: ?Sized> Call<'_, B, G> {
    /// Runs `body` with the machine marked busy, which is how a panic inside it leaves the machine poisoned.
    #[inline(always)]
    pub fn guarded<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        B::set_phase(self.data, Phase::Busy);
        self.conclude(body)
    }

    /// The same, for a call that has begun already.
    #[inline(always)]
    pub fn conclude<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.needs.clock {
            set_idle_until::<B>(self.work, 0);
        }
        let result = body(self);
        if result.is_err() {
            core::hint::cold_path();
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
    fn send(&mut self, event: EventId, fill: impl FnOnce(&mut [u64]), settled: bool) -> Result<Outcome, Fault> {
        if self.needs.event_values > 0 {
            fill(self.chart.event_values(self.data, self.work));
        }
        self.guarded(
            #[inline(always)]
            |call| {
                let mut reacted = false;
                let outcome = call.offer(event, |_, _| reacted = true)?;
                // If nothing reacted, a settle would only find again what the last one found.
                if reacted || !settled || call.needs.asks || (outcome == Outcome::Held && call.has_expired_event()) {
                    call.settle()?;
                }
                Ok(outcome)
            },
        )
    }

    #[inline(always)]
    fn has_expired_event(&mut self) -> bool {
        let now = now::<B>(self.work);
        self.held().is_some_and(|(held, _)| held.newest_has_expired(now))
    }

    #[inline(always)]
    pub fn has_finished(&self) -> bool {
        self.needs.finishes && B::phase(self.data) == Phase::Finished
    }

    /// Starts or settles the machine if it needs that first, and says whether it is running.
    #[inline(always)]
    pub fn ready(&mut self) -> Result<bool, Fault> {
        if B::phase(self.data) == Phase::Running {
            Ok(true)
        } else {
            catch_up(self.chart, self.data, self.work, self.game)
        }
    }
}

#[inline(never)]
fn catch_up<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<bool, Fault> {
    match B::phase(data) {
        Phase::Stale => Call::new(chart, data, work, game).guarded(Call::settle)?,
        Phase::Backlogged => {
            Call::new(chart, data, work, game)
                .guarded(|call| settle_backlog(chart, call.data, call.work, call.game))?;
        }
        Phase::Unstarted | Phase::Busy | Phase::Finishing => begin(chart, data, work, game)?,
        Phase::Running | Phase::Faulted | Phase::Stopped | Phase::Finished => {}
    }
    Ok(B::phase(data).status() == Status::Running)
}

/// Starts afresh with the clock at zero, unless the machine is running.
pub fn start<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<(), Fault> {
    if B::phase(data).status() != Status::Running {
        set_time::<B>(work, 0, 0);
    }
    begin(chart, data, work, game)
}

/// Starts afresh with the clock where it is, unless the machine is running. A plan reads only differences of it.
#[cold]
#[inline(never)]
pub(crate) fn begin<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<(), Fault> {
    match B::phase(data).status() {
        Status::Running => Ok(()),
        Status::Poisoned => Err(Fault::Poisoned),
        Status::Unstarted | Status::Stopped | Status::Finished => Call::new(chart, data, work, game).guarded(|call| {
            chart.reset(call.data);
            call.run(Entry::Start, 0);
            call.settle()
        }),
    }
}

/// Exits everything, if the machine is running.
pub fn stop<B: Execute<G>, G: ?Sized>(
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
pub fn send<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    event: EventId,
    fill: impl FnOnce(&mut [u64]),
) -> Result<Outcome, Fault> {
    if B::phase(data) != Phase::Running {
        // Leaving by a call, rather than making one and going on, spares the usual way from saving registers.
        let mut outcome = Outcome::Dropped;
        return catch_up_and_send(chart, data, work, game, (event, &mut outcome), fill).map(|()| outcome);
    }
    Call::new(chart, data, work, game).send(event, fill, true)
}

/// It returns one byte, since a pair would be tested again after the ways have joined.
#[cold]
#[inline(never)]
fn catch_up_and_send<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    (event, outcome): (EventId, &mut Outcome),
    fill: impl FnOnce(&mut [u64]),
) -> Result<(), Fault> {
    match catch_up(chart, data, work, game)? {
        true => *outcome = Call::new(chart, data, work, game).send(event, fill, false)?,
        false => chart.signal(game, Signal::Dropped(event)),
    }
    Ok(())
}

/// Writes an input, and says whether that left the machine with something to do.
///
/// A float is compared by its bits, so the same NaN again is no change.
#[inline(always)]
pub fn set_input<T: Word>(slot: &mut T, value: T, phase: &mut Phase) -> bool {
    let stale = core::mem::replace(slot, value).to_word() != value.to_word()
        && matches!(*phase, Phase::Running | Phase::Faulted);
    if stale {
        *phase = Phase::Stale;
    }
    stale
}

/// Settles a running machine, as a call does first after a changed input.
pub fn settle<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<(), Fault> {
    match B::phase(data) {
        Phase::Backlogged => catch_up(chart, data, work, game).map(drop),
        _ => Call::new(chart, data, work, game).guarded(Call::settle),
    }
}

/// Ends the task that has this ticket, and settles. If none has, the call is dropped. It starts no machine.
///
/// `result` is shown the task, and gives what it finishes with in stored form, or `None` if the game's value does not
/// fit.
pub fn finish<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    ticket: Ticket,
    result: impl FnOnce(&Signature) -> Option<u64>,
) -> Result<Outcome, Fault> {
    let mut call = Call::new(chart, data, work, game);
    // A slot with no ticket holds zero.
    if B::phase(call.data) == Phase::Unstarted || !call.ready()? || ticket.to_bits() == 0 {
        return Ok(Outcome::Dropped);
    }
    let Some(run) = call.run(Entry::FindRun, ticket.to_bits()).checked_sub(1) else { return Ok(Outcome::Dropped) };
    let run = &chart.outline().runs[run as usize];
    let word = result(chart.outline().task_of(run)).ok_or(Fault::WrongValues)?;
    run.result.into_iter().for_each(|slot| chart.write(call.data, slot, word));
    chart.write(call.data, run.ticket, 0);
    chart.write(call.data, run.finished, 1);
    call.guarded(Call::settle).map(|()| Outcome::Handled)
}

/// Takes a `force` move and settles.
pub fn goto<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    state: StateId,
) -> Result<(), Fault> {
    let mut call = Call::new(chart, data, work, game);
    if !call.ready()? {
        return Ok(());
    }
    call.guarded(|call| {
        call.run(Entry::Goto, state.0.into());
        call.settle()
    })
}

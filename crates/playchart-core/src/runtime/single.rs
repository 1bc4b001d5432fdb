//! `send` and `tick` for a machine that has a clock of its own.
//!
//! It remembers until when time can change nothing, so most ticks are two comparisons and the updates. The agents of a
//! crowd share a clock, and have alarms instead.

#![allow(clippy::missing_errors_doc, reason = "the machines that wrap these calls document their faults")]

use super::clock::{idle_until, set_idle_until};
use super::settle::Call;
use super::tick::{shared_eventful_tick, snap, tick_after_steps};
use super::{Entry, Execute, Phase};
use crate::error::Fault;
use crate::outline::EventId;
use crate::status::Outcome;

/// Offers an event and settles. `fill` writes its values.
#[inline(always)]
pub fn send<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    event: EventId,
    fill: impl FnOnce(&mut [u64]),
) -> Result<Outcome, Fault> {
    match B::IS_SMALL {
        true => send_and_look_ahead(chart, data, work, game, event, fill),
        false => shared_send(chart, data, work, game, event, fill),
    }
}

/// Inlined, it would make a caller that also ticks save many registers for every tick.
#[inline(never)]
fn shared_send<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    event: EventId,
    fill: impl FnOnce(&mut [u64]),
) -> Result<Outcome, Fault> {
    send_and_look_ahead(chart, data, work, game, event, fill)
}

#[inline(always)]
fn send_and_look_ahead<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    event: EventId,
    fill: impl FnOnce(&mut [u64]),
) -> Result<Outcome, Fault> {
    let needs = chart.needs();
    let (was_settled, idle_end) = (B::phase(data) == Phase::Running, idle_until::<B>(work));
    let outcome = super::send(chart, data, work, game, event, fill)?;
    if needs.clock {
        let is_unchanged = was_settled && outcome == Outcome::Dropped && !needs.asks;
        let mut call = Call::new(chart, data, work, game);
        let idle_end = if is_unchanged { idle_end } else { call.next_deadline().min(call.next_wake()) };
        set_idle_until::<B>(work, idle_end);
    }
    Ok(outcome)
}

/// Moves game time on by `dt` nanoseconds.
#[inline(always)]
pub fn tick<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    dt: u64,
) -> Result<(), Fault> {
    let Some(clock) = B::clock(work).filter(|_| chart.needs().clock) else {
        return super::tick(chart, data, work, game, dt);
    };
    let (start, dt) = (clock.now, snap(chart.needs(), dt));
    let end = start.saturating_add(dt);
    let (phase, is_idle) = (B::phase(data), end < clock.idle_until);
    let mut call = Call::new(chart, data, work, game);
    if !is_idle || (phase != Phase::Running && (phase != Phase::Stale || !call.settles_by_one_poll())) {
        return shared_eventful_tick(chart, data, work, game, (start, end));
    }
    B::set_phase(call.data, Phase::Busy);
    let is_updated = phase == Phase::Stale && chart.update_if_idle(dt, call.data, call.work, call.game);
    if phase == Phase::Stale && !is_updated {
        let is_idle = match call.quick_settle() {
            Ok(false) => !call.needs.delays || call.next_deadline() >= idle_until::<B>(call.work),
            Ok(true) => {
                let idle_end = call.next_deadline().min(call.next_wake());
                set_idle_until::<B>(call.work, idle_end);
                end < idle_end
            }
            Err(steps) => return tick_after_steps(chart, data, work, game, (start, end), steps),
        };
        if !is_idle {
            B::set_phase(data, Phase::Running);
            return shared_eventful_tick(chart, data, work, game, (start, end));
        }
    }
    B::clock(work).into_iter().for_each(|clock| clock.now = end);
    if !is_updated {
        chart.run(Entry::Update, dt, data, work, game);
    }
    B::set_phase(data, Phase::Running);
    Ok(())
}

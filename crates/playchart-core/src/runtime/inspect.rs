//! Reading a machine between calls.

use alloc::format;

use super::{Backend, Cycle};
use crate::error::{Error, Fault};
use crate::outline::{Commas, Outline, StateId};

/// Whether a state other than the chart itself is active. False for an id that the chart lacks.
#[inline]
pub fn is_active<B: Backend>(chart: B, data: &B::Data, state: StateId) -> bool {
    let Some(info) = chart.outline().states.get(state.index()) else { return false };
    (u64::from(state.0)..=u64::from(info.last.0)).contains(&chart.read(data, info.cell))
}

/// Whether a state other than the chart itself is active or suspended, so that its variables mean something.
#[inline]
pub fn is_alive<B: Backend>(chart: B, data: &B::Data, state: StateId) -> bool {
    is_active(chart, data, state) || chart.outline().state(state).suspended.is_some_and(|s| chart.read(data, s) != 0)
}

/// Adds to a fault what is known of its cause.
pub fn explain(outline: &Outline, cycle: Option<&Cycle>, fault: Fault) -> Error {
    const MOST_NAMES: usize = 30;
    match (fault, cycle.map(|cycle| cycle.states(outline))) {
        (Fault::Unsettled, Some(states)) if !states.is_empty() => {
            let names = Commas(states.iter().take(MOST_NAMES).map(|&state| &outline.state(state).name));
            let more = if states.len() > MOST_NAMES { " and more" } else { "" };
            let remedy = "a guard, a timer above zero or an `else` chain breaks it";
            Error::with_detail(fault, format!("the cycle runs through {names}{more}; {remedy}"))
        }
        (Fault::TooManyDeadlines, _) => Error::with_detail(fault, "use shorter ticks or a slower `every`"),
        (Fault::TooManyHeld, _) => Error::with_detail(fault, "some state must take or `discard` what is deferred"),
        (Fault::Poisoned, _) => Error::with_detail(fault, "replace the machine"),
        _ => fault.into(),
    }
}

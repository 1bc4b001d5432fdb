//! Checks what a game hands to a loaded chart, which the Rust compiler could not.

use playchart_core::outline::{Outline, SlotId};

use crate::{Chart, Error, EventId, Fault, InputId, Value};

/// Gives the chart's own id for an event, if the values fit it.
#[inline]
pub(crate) fn event(chart: &Chart, event: EventId, values: &[Value<'_>]) -> Result<EventId, Box<Error>> {
    let fits = |own: &EventId| {
        let params = chart.outline().events[own.index()].params();
        params.len() == values.len() && values.iter().zip(params).all(|(value, &ty)| value.to_word(ty).is_some())
    };
    chart.ids().event(event).filter(fits).ok_or_else(|| wrong_event(chart, event))
}

/// Gives what writes the values of an event that has passed [`event`].
#[inline]
pub(crate) fn values<'a>(own: EventId, values: &'a [Value<'a>]) -> impl Fn(&Outline, &mut [u64]) {
    move |outline, words| {
        for (at, value) in values.iter().enumerate() {
            words[at] = value.to_word(outline.events[own.index()].params()[at]).unwrap_or(0);
        }
    }
}

/// Gives an input's slot and the word to put there, if the value fits it.
#[inline]
pub(crate) fn input(chart: &Chart, input: InputId, value: Value<'_>) -> Result<(SlotId, u64), Box<Error>> {
    let fitted = chart.ids().input(input).and_then(|input| Some((input.slot, value.to_word(input.ty)?)));
    fitted.ok_or_else(|| wrong_input(chart, input))
}

#[cold]
fn wrong_event(chart: &Chart, event: EventId) -> Box<Error> {
    wrong(chart, "event", chart.ids().event(event).map(|own| chart.outline().events[own.index()].to_string()))
}

#[cold]
fn wrong_input(chart: &Chart, input: InputId) -> Box<Error> {
    let declared = chart.ids().input(input).map(|input| &chart.outline().inputs[input.own.index()]);
    wrong(chart, "input", declared.map(|input| format!("{}: {}", input.name, input.ty)))
}

fn wrong(chart: &Chart, what: &str, declared: Option<String>) -> Box<Error> {
    let detail = match declared {
        Some(declared) => format!("the {what} is `{declared}`"),
        None => format!("that {what} is not one of `{}`", chart.name()),
    };
    Box::new(Error::with_detail(Fault::WrongValues, detail))
}

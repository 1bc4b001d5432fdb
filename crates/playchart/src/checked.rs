//! Checks what a game hands to a loaded chart, which the Rust compiler could not.

use playchart_core::outline::{Outline, SlotId};

use crate::{Error, EventId, Fault, InputId, StateId, Value};

/// Gives what writes an event's values, if they fit it.
#[inline]
pub(crate) fn event<'a>(
    outline: &Outline,
    event: EventId,
    values: &'a [Value<'a>],
) -> Result<impl Fn(&Outline, &mut [u64]) + use<'a>, Box<Error>> {
    let fits = |params: &[_]| {
        params.len() == values.len() && values.iter().zip(params).all(|(value, &ty)| value.to_word(ty).is_some())
    };
    if !outline.events.get(event.index()).is_some_and(|declared| fits(declared.params())) {
        return Err(wrong_event(outline, event));
    }
    Ok(move |outline: &Outline, words: &mut [u64]| {
        for (at, value) in values.iter().enumerate() {
            words[at] = value.to_word(outline.events[event.index()].params()[at]).unwrap_or(0);
        }
    })
}

/// Gives an input's slot and the word to put there, if the value fits it.
#[inline]
pub(crate) fn input(outline: &Outline, input: InputId, value: Value<'_>) -> Result<(SlotId, u64), Box<Error>> {
    let fitted =
        outline.inputs.get(input.index()).and_then(|declared| Some((declared.slot, value.to_word(declared.ty)?)));
    fitted.ok_or_else(|| wrong_input(outline, input))
}

pub(crate) fn state(outline: &Outline, state: StateId) -> Result<(), Fault> {
    if (1..outline.states.len()).contains(&state.index()) { Ok(()) } else { Err(Fault::UnknownState) }
}

#[cold]
fn wrong_event(outline: &Outline, event: EventId) -> Box<Error> {
    wrong(outline, "event", outline.events.get(event.index()).map(ToString::to_string))
}

#[cold]
fn wrong_input(outline: &Outline, input: InputId) -> Box<Error> {
    wrong(outline, "input", outline.inputs.get(input.index()).map(|input| format!("{}: {}", input.name, input.ty)))
}

fn wrong(outline: &Outline, what: &str, declared: Option<String>) -> Box<Error> {
    let detail = match declared {
        Some(declared) => format!("the {what} is `{declared}`"),
        None => format!("that {what} is not one of `{}`", outline.states[0].name),
    };
    Box::new(Error::with_detail(Fault::WrongValues, detail))
}

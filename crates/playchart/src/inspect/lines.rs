//! Writes calls as the lines of a script.
//!
//! A call with an id that the chart lacks is refused, and its line is never sent.

use std::fmt::Display;
use std::time::Duration;

use crate::{Chart, Compiled, EventId, InputId, StateId, Value};

pub fn start<T>(_: &T) -> String {
    "start".into()
}

pub fn stop<T>(_: &T) -> String {
    "stop".into()
}

pub fn tick(dt: Duration) -> String {
    format!("tick {}", Value::Duration(dt))
}

pub fn seed(seed: u64) -> String {
    format!("seed {seed}")
}

pub fn goto(state: impl Display) -> String {
    format!("goto {state}")
}

fn send<'a>(event: &str, values: impl IntoIterator<Item = Value<'a>>) -> String {
    values.into_iter().fold(format!("send {event}"), |line, value| format!("{line} {value}"))
}

fn set(input: &str, value: Value<'_>) -> String {
    format!("set {input} {value}")
}

pub fn send_typed<M: Compiled>(event: M::Event) -> String {
    let signature = &M::__OUTLINE.events[M::__event_id(&(), event).index()];
    let mut words = vec![0; signature.params().len()];
    M::__event_values(event, &mut words);
    send(signature.name(), signature.params().iter().zip(words).map(|(&ty, word)| Value::from_word(ty, word)))
}

pub fn set_typed<M: Compiled>(input: M::Input) -> String {
    let (id, word) = M::__input(input);
    let input = &M::__OUTLINE.inputs[id.index()];
    set(&input.name, Value::from_word(input.ty, word))
}

pub fn send_id(chart: &Chart, event: EventId, values: &[Value<'_>]) -> String {
    let line = |own: EventId| send(chart.outline().events[own.index()].name(), values.iter().copied());
    chart.ids().event(event).map(line).unwrap_or_default()
}

pub fn set_id(chart: &Chart, input: InputId, value: Value<'_>) -> String {
    chart.ids().input(input).map(|it| set(&chart.outline().inputs[it.own.index()].name, value)).unwrap_or_default()
}

pub fn goto_id(chart: &Chart, state: StateId) -> String {
    chart.state_name(state).map(goto).unwrap_or_default()
}

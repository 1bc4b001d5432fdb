//! Writes calls as the lines of a script.

use playchart_core::interface::RecordedCall;

use super::subject::Subject;
use crate::{Agent, Type, Value};

/// A line, and for a `finish` the state that started the task.
pub type Line = (String, Option<String>);

/// For a call that is about to be made. `None` if it finishes no task, or with a result of the wrong type.
pub fn describe(call: RecordedCall, subject: &dyn Subject, agent: Agent) -> Option<Line> {
    let (outline, mut task_state) = (subject.outline(), None);
    let line = match call {
        RecordedCall::Start => "start".into(),
        RecordedCall::Stop => "stop".into(),
        RecordedCall::Tick { nanoseconds } => format!("tick {}", Value::from_word(Type::Duration, nanoseconds)),
        RecordedCall::Goto { state } => format!("goto {}", outline.states[state as usize].name),
        RecordedCall::Send { event, words } => {
            let event = &outline.events[event as usize];
            let values = event.params().iter().zip(words).map(|(&ty, word)| Value::from_word(ty, word));
            values.fold(format!("send {}", event.name()), |line, value| format!("{line} {value}"))
        }
        RecordedCall::Set { input, word } => {
            let input = &outline.inputs[input as usize];
            format!("set {} {}", input.name, Value::from_word(input.ty, word))
        }
        RecordedCall::Finish { ticket, result } => {
            let run = subject.run_with(agent, ticket)?;
            let task = outline.task_of(run);
            task_state = Some(outline.state(run.state).name.to_string());
            match (task.result(), result) {
                (Some(ty), Some(result)) => format!("finish {} {}", task.name(), result.in_type(ty)?),
                (None, None) => format!("finish {}", task.name()),
                _ => return None,
            }
        }
        RecordedCall::Seed(seed) => format!("seed {seed}"),
    };
    Some((line, task_state))
}

//! Facts to the readable form.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::ser::{SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::{
    Bits, Crowd, Event, Format, Machine, Mark, Nanoseconds, NumberOr, Row, Rule, STATUSES, State, Task, Value, omit,
};
use crate::save::Save;
use crate::save::catalog::{Catalog, EventValues, RuleWording};
use crate::save::fact::{Countdown, Fact, Place, Record, phase_number};

/// Writes a save as a [`Document`](super::Document).
pub(in crate::save) struct Written<'a, const TERSE: bool>(pub &'a Save);

/// The details that do not stand beside the facts that they are about.
#[derive(Serialize)]
#[serde(rename = "Details")]
struct Names<'a, const TERSE: bool> {
    #[serde(skip_serializing_if = "omit_list::<TERSE, _>")]
    wordings: &'a Vec<RuleWording>,
    #[serde(skip_serializing_if = "omit_list::<TERSE, _>")]
    event_values: &'a Vec<EventValues>,
}

fn omit_list<const TERSE: bool, T>(list: &&Vec<T>) -> bool {
    omit::<TERSE>(*list)
}

impl<const TERSE: bool> Serialize for Written<'_, TERSE> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (save, details) = (self.0, &self.0.catalog.details);
        let agents = Some(Rows::<TERSE>(save));
        let crowd =
            save.crowd.as_ref().map(|it| Crowd { seeds: NumberOr(Bits(it.seeds)), vacant: it.vacant.clone(), agents });
        let mut single = None;
        if crowd.is_none() {
            save.each_row(|_, record| {
                single = record.map(|record| machine::<TERSE>(record, &save.catalog));
                Ok(())
            })?;
        }
        let names = Names::<TERSE> { wordings: &details.wordings, event_values: &details.event_values };
        let (revision, clock) = (Bits(save.revision), Nanoseconds(save.clock));
        let mut fields = serializer.serialize_struct("Document", if TERSE { 6 } else { 9 })?;
        fields.serialize_field("format", &Format::LATEST)?;
        if TERSE {
            fields.serialize_field("chart", save.chart_name())?;
            fields.serialize_field("revision", &revision)?;
            fields.serialize_field("clock", &clock)?;
            match &crowd {
                Some(crowd) => fields.serialize_field("crowd", crowd)?,
                None => fields.serialize_field("machine", &single)?,
            }
            fields.serialize_field("details", &names)?;
        } else {
            fields.serialize_field("crowd", &crowd)?;
            fields.serialize_field("revision", &revision)?;
            fields.serialize_field("clock", &clock)?;
            ["catalog", "records"].into_iter().try_for_each(|name| fields.serialize_field(name, &None::<()>))?;
            fields.serialize_field("details", &names)?;
            fields.serialize_field("chart", &Some(save.chart_name()))?;
            fields.serialize_field("machine", &single)?;
        }
        fields.end()
    }
}

struct Rows<'a, const TERSE: bool>(&'a Save);

impl<const TERSE: bool> Serialize for Rows<'_, TERSE> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows = serializer.serialize_seq(None)?;
        self.0.each_row(|generation, record| {
            rows.serialize_element(&Row::<TERSE> { generation, machine: record.map(|it| machine(it, &self.0.catalog)) })
        })?;
        rows.end()
    }
}

fn machine<const TERSE: bool>(record: &Record, Catalog { tables: catalog, details }: &Catalog) -> Machine<TERSE> {
    let name = |state: u32| catalog.states[state as usize].name.clone();
    let clock = |state: u32| if state == 0 { String::new() } else { name(state) };
    let value = |sort, word| Value::new(sort, word, &details.variants);
    let mut machine = Machine { status: STATUSES[phase_number(record.phase) as usize], ..Machine::default() };
    let mut states = BTreeMap::<u32, State<TERSE>>::new();
    let rule = |id: u32, countdown: Option<Countdown>| {
        let rule = &catalog.rules[id as usize];
        let (elapsed, length) = countdown.map(|it| (Nanoseconds(it.elapsed), Nanoseconds(it.length))).unzip();
        (
            rule.state,
            Rule { kind: rule.kind, position: rule.position, formula: rule.formula.map(Bits), elapsed, length },
        )
    };
    let event = |id: u32, at: usize, left: u64, deferred| {
        let event = &catalog.events[id as usize];
        let values = event.params.iter().zip(record.arguments(at)).map(|(&sort, word)| value(sort, word)).collect();
        Event { event: event.name.clone(), values, buffer: (left > 0).then_some(Nanoseconds(left)), deferred }
    };
    for (at, &fact) in record.facts.iter().enumerate() {
        match fact {
            Fact::Generator(bits) => machine.random = Some(Bits(bits)),
            Fact::Input(id, word) => {
                let input = &catalog.inputs[id as usize];
                machine.inputs.0.push((input.name.clone(), value(input.ty, word)));
            }
            Fact::Time(state, time) => states.entry(state).or_default().time = Some(Nanoseconds(time)),
            Fact::Var(id, word) => {
                let var = &catalog.vars[id as usize];
                states.entry(var.state).or_default().vars.0.push((var.name.clone(), value(var.ty, word)));
            }
            Fact::Timer(id, countdown) => {
                let (state, timer) = rule(id, countdown);
                states.entry(state).or_default().timers.push(timer);
            }
            Fact::Spent(id) => {
                let (state, spent) = rule(id, None);
                states.entry(state).or_default().spent.push(spent);
            }
            Fact::Since(state, time) => machine.since.0.push((name(state), Nanoseconds(time))),
            Fact::History(state, child) => machine.history.0.push((name(state), name(child))),
            Fact::Held(id, left, deferred) => machine.held.push(event(id, at, left, deferred)),
            Fact::Raised(id) => machine.raised.push(event(id, at, 0, false)),
            Fact::Task(id, progress) => {
                let run = &details.runs[id as usize];
                let result = run.result.zip(record.arguments(at).next()).map(|(sort, word)| value(sort, word));
                let task = Task { task: run.task.clone(), progress, returns: run.result, result };
                states.entry(run.state).or_default().tasks.push(task);
            }
            Fact::Remainder(state, remainder) => machine.remainders.0.push((clock(state), remainder as u32)),
            Fact::Mark(id, position, age) => {
                let sequence = &details.sequences[id as usize];
                let (events, clock) = (sequence.events.clone(), sequence.clock.map(clock));
                machine.marks.push(Mark { events, clock, position, age: Nanoseconds(age) });
            }
            Fact::Alive(..) | Fact::Argument(_) => {}
        }
    }
    // The reverse of the order of exits.
    let mut alive = Vec::from_iter(record.alive());
    alive.sort_by_key(|&(id, _)| id == 0);
    for (id, place) in alive.into_iter().rev() {
        let entry = &catalog.states[id as usize];
        machine.states.push(State {
            name: name(id),
            parent: (entry.parent != 0).then(|| name(entry.parent)),
            parallel: entry.is_parallel,
            suspended: (place != Place::Active).then_some(place.depth()),
            ..states.remove(&id).unwrap_or_default()
        });
    }
    machine
}

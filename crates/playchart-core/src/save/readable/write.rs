//! Facts to the readable form.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::{Bits, Crowd, Document, Event, Format, Machine, Nanoseconds, Row, Rule, STATUSES, State, Value};
use crate::save::Save;
use crate::save::catalog::Catalog;
use crate::save::fact::{Countdown, Fact, Place, Record, phase_number};

pub(in crate::save) fn serialize<S: Serializer>(save: &Save, serializer: S) -> Result<S::Ok, S::Error> {
    let crowd =
        save.crowd.as_ref().map(|it| Crowd { seeds: Bits(it.seeds), vacant: it.vacant.clone(), agents: Rows(save) });
    let mut lone = None;
    if crowd.is_none() {
        save.each_row(|_, record| {
            lone = record.map(|record| machine(record, &save.catalog));
            Ok(())
        })?;
    }
    let (chart, revision, clock) = (save.chart_name().into(), Bits(save.revision), Nanoseconds(save.clock));
    Document { format: Format, chart, revision, clock, machine: lone, crowd }.serialize(serializer)
}

struct Rows<'a>(&'a Save);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows = serializer.serialize_seq(None)?;
        self.0.each_row(|generation, record| {
            rows.serialize_element(&Row { generation, machine: record.map(|it| machine(it, &self.0.catalog)) })
        })?;
        rows.end()
    }
}

fn machine(record: &Record, catalog: &Catalog) -> Machine {
    let name = |state: u32| catalog.states[state as usize].name.clone();
    let mut machine = Machine { status: STATUSES[phase_number(record.phase) as usize], ..Machine::default() };
    let mut states = BTreeMap::<u32, State>::new();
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
        let values =
            event.params.iter().zip(record.arguments(at)).map(|(&sort, word)| Value::new(sort, word)).collect();
        Event { event: event.name.clone(), values, buffer: (left > 0).then_some(Nanoseconds(left)), deferred }
    };
    for (at, &fact) in record.facts.iter().enumerate() {
        match fact {
            Fact::Generator(bits) => machine.random = Some(Bits(bits)),
            Fact::Input(id, word) => {
                let input = &catalog.inputs[id as usize];
                machine.inputs.0.push((input.name.clone(), Value::new(input.ty, word)));
            }
            Fact::Time(state, time) => states.entry(state).or_default().time = Some(Nanoseconds(time)),
            Fact::Var(id, word) => {
                let var = &catalog.vars[id as usize];
                states.entry(var.state).or_default().vars.0.push((var.name.clone(), Value::new(var.ty, word)));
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

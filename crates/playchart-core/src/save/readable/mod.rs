//! The form of a save that people can read. The names of the fields here are part of format 1.

mod read;
mod scalars;
mod write;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::binary::Format;
use super::catalog::RuleKind;
pub(super) use read::deserialize;
use scalars::{Bits, Nanoseconds, Pairs, Value};
pub(super) use write::serialize;

/// `A` is a crowd's agents, which are written and read one at a time.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<A> {
    format: Format,
    chart: String,
    revision: Bits,
    clock: Nanoseconds,
    #[serde(skip_serializing_if = "Option::is_none")]
    machine: Option<Machine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crowd: Option<Crowd<A>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Crowd<A> {
    seeds: Bits,
    vacant: Vec<u32>,
    agents: A,
}

/// One index of a crowd.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    generation: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    machine: Option<Machine>,
}

/// In the order of their numbers in the binary form.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    #[default]
    Unstarted,
    Running,
    Unsettled,
    Faulted,
    Stopped,
    Finished,
}

const STATUSES: [Status; 6] =
    [Status::Unstarted, Status::Running, Status::Unsettled, Status::Faulted, Status::Stopped, Status::Finished];

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Machine {
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    random: Option<Bits>,
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    inputs: Pairs<Value>,
    /// The chart itself, then its active and suspended states, each after its parent.
    states: Vec<State>,
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    since: Pairs<Nanoseconds>,
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    history: Pairs<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    held: Vec<Event>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    raised: Vec<Event>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct State {
    name: String,
    /// Left out for a child of the chart, since a state may have the chart's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    parallel: bool,
    /// Under how many siblings.
    #[serde(skip_serializing_if = "Option::is_none")]
    suspended: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<Nanoseconds>,
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    vars: Pairs<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    timers: Vec<Rule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spent: Vec<Rule>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    kind: RuleKind,
    position: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    formula: Option<Bits>,
    /// A timer that is not set has neither this nor a length.
    #[serde(skip_serializing_if = "Option::is_none")]
    elapsed: Option<Nanoseconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<Nanoseconds>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Event {
    event: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<Value>,
    /// What is left of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    buffer: Option<Nanoseconds>,
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    deferred: bool,
}

//! What a migration tells its caller.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::catalog::{self, Catalog, RuleKind, rules_of};
use super::matching::Matches;
use crate::outline::{Commas, Outline, RuleId, StateId, ValueInfo};

/// What loading into a changed chart dropped, added, reset or renamed. It prints with one change on each line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Migration {
    changes: Vec<Change>,
}

impl Migration {
    /// The changes, those of one kind together.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Whether everything carried over as it was.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}

impl fmt::Display for Migration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))
    }
}

/// One line of a [`Migration`], such as ``dropped state `Windup`: the chart no longer has it``.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    kind: ChangeKind,
    text: String,
    machines: usize,
}

/// What became of something in a [`Migration`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is lost.
    Dropped,
    /// It is still there, but did not carry over as it was.
    Reset,
    /// It is new, and starts at the migration.
    Added,
    /// It carried over under another name.
    Renamed,
}

impl Change {
    /// What became of it.
    pub fn kind(&self) -> ChangeKind {
        self.kind
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", ["dropped", "reset", "added", "renamed"][self.kind as usize], self.text)?;
        if self.machines > 1 { write!(f, " ({} agents)", self.machines) } else { Ok(()) }
    }
}

/// A change by ids, which is cheap to note for each agent. A plain number is a catalog's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finding {
    Exited(u32),
    Renamed(u32),
    Entered(StateId),
    LostInput(u32),
    LostVar(u32),
    LostRule(u32),
    LostEvent(u32),
    LostHistory(u32),
    LostTime(u32),
    LostSince(u32),
    LostGenerator,
    NewInput(u32),
    NewVar(u32),
    NewTimer(RuleId),
    NewTime(StateId),
    NewGenerator,
    Retimed(RuleId),
    /// The rest come from comparing two charts, where no machine says what does happen.
    Moved(u32),
    Unstacked(u32),
    Serialized(u32),
    NewRegion(StateId),
    NewChildren(StateId),
    NewlyFinal(StateId),
    NewHistory(StateId),
    NewSince(StateId),
    Unheld(u32),
}

#[derive(Default)]
pub(super) struct Findings {
    /// How many machines each concerned, and the last of them.
    counts: BTreeMap<Finding, (usize, Option<usize>)>,
    /// The number of the machine in hand.
    pub machine: usize,
}

impl Findings {
    pub fn add(&mut self, finding: Finding) {
        let (count, last) = self.counts.entry(finding).or_default();
        *count += usize::from(last.replace(self.machine) != Some(self.machine));
    }

    pub fn into_report(self, catalog: &Catalog, matches: &Matches, outline: &Outline) -> Migration {
        let writer = Writer { catalog, matches, outline, rules: rules_of(outline) };
        let mut changes: Vec<_> = (self.counts.into_iter())
            .map(|(finding, (machines, _))| {
                let (kind, text) = writer.describe(finding);
                Change { kind, text, machines }
            })
            .collect();
        changes.sort_by_key(|change| change.kind);
        Migration { changes }
    }
}

struct Writer<'a> {
    catalog: &'a Catalog,
    matches: &'a Matches,
    outline: &'a Outline,
    rules: Vec<[Option<catalog::Rule>; 2]>,
}

const GONE: &str = "the chart no longer has it";
const UNREAD: &str = "the chart no longer reads it";

impl Writer<'_> {
    fn describe(&self, finding: Finding) -> (ChangeKind, String) {
        use ChangeKind::*;
        let (catalog, outline) = (self.catalog, self.outline);
        let old = |state: u32| &*catalog.states[state as usize].name;
        let new = |state: StateId| &*outline.state(state).name;
        let matched = |state: u32| self.matches.states[state as usize];
        match finding {
            Finding::Exited(state) => {
                let why = if matched(state).is_some() { "it can no longer be where it was" } else { GONE };
                (Dropped, format!("state `{}`: {why}", old(state)))
            }
            Finding::Renamed(state) => {
                (Renamed, format!("state `{}` to `{}`", old(state), matched(state).map_or("", new)))
            }
            Finding::Entered(state) => {
                (Added, format!("state `{}`: `{}` enters it", new(state), new(outline.state(state).parent)))
            }
            Finding::LostInput(id) => {
                (Dropped, self.lost_value("input", &catalog.inputs[id as usize], &outline.inputs))
            }
            Finding::LostVar(id) => (Dropped, self.lost_value("variable", &catalog.vars[id as usize], &outline.vars)),
            Finding::LostRule(id) => {
                let rule = &catalog.rules[id as usize];
                (Dropped, format!("{}: {GONE}", describe_rule(rule, old(rule.state))))
            }
            Finding::LostEvent(id) => {
                let why = if self.matches.events[id as usize].is_some() { "the chart cannot keep it" } else { GONE };
                (Dropped, format!("{}: {why}", self.event(id)))
            }
            Finding::Unheld(id) => (Reset, format!("{}: nothing holds it now, so it has one last try", self.event(id))),
            Finding::NewHistory(state) => (Added, format!("the history of `{}`: there is none yet", new(state))),
            Finding::NewSince(state) => {
                (Added, format!("`since({})`: it is as if that had never been active", new(state)))
            }
            Finding::LostHistory(state) => {
                let is_read = matched(state).is_some_and(|state| outline.state(state).kept.history.is_some());
                let why = if is_read { "the child that it names is no longer there" } else { UNREAD };
                (Dropped, format!("the history of `{}`: {why}", old(state)))
            }
            Finding::LostTime(state) => (Dropped, format!("the `time` of `{}`: {UNREAD}", old(state))),
            Finding::LostSince(state) => (Dropped, format!("`since({})`: {UNREAD}", old(state))),
            Finding::LostGenerator => (Dropped, format!("the random generator: {UNREAD}")),
            Finding::NewInput(id) => (Added, self.new_value("input", &outline.inputs[id as usize])),
            Finding::NewVar(id) => (Added, self.new_value("variable", &outline.vars[id as usize])),
            Finding::NewTimer(rule) => (Added, format!("{}: it counts from the migration", self.timer(rule))),
            Finding::NewTime(state) => (Added, format!("the `time` of `{}`: it starts at zero", new(state))),
            Finding::NewGenerator => (Added, "the random generator: it is seeded afresh".into()),
            Finding::Retimed(rule) => {
                (Reset, format!("{}: its new length counts from when it was set", self.timer(rule)))
            }
            Finding::Moved(state) => {
                let parent = matched(state).map_or("", |state| new(outline.state(state).parent));
                (
                    Reset,
                    format!("state `{}`: it is now in `{parent}`, and exits unless that has room for it", old(state)),
                )
            }
            Finding::Unstacked(state) => (Reset, format!("state `{}`: it exits if it is on a stack", old(state))),
            Finding::Serialized(state) => {
                (Reset, format!("state `{}`: it is no longer parallel, so only one of its regions stays", old(state)))
            }
            Finding::NewRegion(state) => {
                (Added, format!("region `{}`: `{}` enters it", new(state), new(outline.state(state).parent)))
            }
            Finding::NewChildren(state) => (Added, format!("children of `{}`: it enters one", new(state))),
            Finding::NewlyFinal(state) => {
                (Reset, format!("state `{}`: it is now `final`, so a machine that is in it finishes", new(state)))
            }
        }
    }

    fn lost_value(&self, what: &str, value: &catalog::Value, declared: &[ValueInfo]) -> String {
        let state = self.matches.states[value.state as usize];
        let namesakes = &declared[declared.partition_point(|it| Some(it.state) < state)..];
        let namesake = namesakes.iter().take_while(|it| Some(it.state) == state).find(|it| it.name == value.name);
        let why = namesake.map_or(GONE.into(), |namesake| format!("its type is now `{}`", namesake.ty));
        let owner = (value.state != 0).then(|| format!("{}.", self.catalog.states[value.state as usize].name));
        format!("{what} `{}{}: {}`: {why}", owner.unwrap_or_default(), value.name, value.ty.ty())
    }

    fn new_value(&self, what: &str, value: &ValueInfo) -> String {
        format!("{what} `{}: {}`: it has its first value", self.outline.full_name(value), value.ty)
    }

    fn event(&self, id: u32) -> String {
        let event = &self.catalog.events[id as usize];
        format!("the waiting event `{}({})`", event.name, Commas(event.params.iter().map(|sort| sort.ty())))
    }

    fn timer(&self, rule: RuleId) -> String {
        let state = &self.outline.state(self.outline.rules[rule.index()].source).name;
        self.rules[rule.index()][0].as_ref().map_or(String::new(), |timer| describe_rule(timer, state))
    }
}

pub(super) fn describe_rule(rule: &catalog::Rule, state: &str) -> String {
    let kind = match rule.kind {
        RuleKind::After => "`after` timer",
        RuleKind::Every => "`every` timer",
        RuleKind::WhenFor => "`for` timer",
        RuleKind::OnceOn => "`once on` rule",
        RuleKind::OnceWhen => "`once when` rule",
    };
    format!("{kind} {} of `{state}`", u64::from(rule.position) + 1)
}

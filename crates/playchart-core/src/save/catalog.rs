//! The names that a save's facts stand for. The order of fields and variants here is part of format 1.

use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use super::capture::Subject;
use super::fact::{Fact, Record};
use crate::outline::{Length, Outline, RuleInfo, StateId, TimerKind, ValueInfo};
use crate::value::Type;

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
        $item
    )*};
}

stored! {
    #[derive(Default)]
    pub(crate) struct Catalog {
        /// The chart itself is first.
        pub states: Vec<State>,
        pub inputs: Vec<Value>,
        pub vars: Vec<Value>,
        pub rules: Vec<Rule>,
        pub events: Vec<Event>,
    }

    /// Only its name is filled in unless it is active or suspended.
    pub(crate) struct State {
        pub name: String,
        pub parent: u32,
        pub is_parallel: bool,
    }

    pub(crate) struct Value {
        pub state: u32,
        pub name: String,
        pub ty: Sort,
    }

    /// A timer or a `once`.
    pub(crate) struct Rule {
        pub state: u32,
        pub kind: RuleKind,
        /// Among the rules of its state and kind.
        pub position: u32,
        /// For a timer whose length varies.
        pub formula: Option<u64>,
    }

    pub(crate) struct Event {
        pub name: String,
        pub params: Vec<Sort>,
    }

    /// The types that a machine can keep.
    #[derive(Copy)]
    pub(crate) enum Sort {
        Bool,
        Int,
        Float,
        Duration,
        Id,
    }

    #[derive(Copy)]
    #[cfg_attr(feature = "save", serde(rename_all = "snake_case"))]
    pub(crate) enum RuleKind {
        After,
        Every,
        WhenFor,
        OnceOn,
        OnceWhen,
    }
}

const TYPES: [(Sort, Type); 5] = [
    (Sort::Bool, Type::Bool),
    (Sort::Int, Type::Int),
    (Sort::Float, Type::Float),
    (Sort::Duration, Type::Duration),
    (Sort::Id, Type::Id),
];

impl Sort {
    pub fn of(ty: Type) -> Self {
        TYPES.iter().find(|known| known.1 == ty).map_or(Self::Id, |known| known.0)
    }

    pub fn ty(self) -> Type {
        TYPES[self as usize].1
    }
}

#[cfg(feature = "save")]
impl RuleKind {
    pub fn is_timer(self) -> bool {
        self < Self::OnceOn
    }
}

/// For each rule of a chart, its timer and its `once`, with the outline's id for the state.
pub(super) fn rules_of(outline: &Outline) -> Vec<[Option<Rule>; 2]> {
    let (mut state, mut counts) = (StateId::CHART, [0; 5]);
    let entries = |rule: &RuleInfo| {
        if core::mem::replace(&mut state, rule.source) != rule.source {
            counts = [0; 5];
        }
        let mut next = |kind: RuleKind, formula| {
            counts[kind as usize] += 1;
            Rule { state: rule.source.0, kind, position: counts[kind as usize] - 1, formula }
        };
        let timer = rule.timer.map(|timer| {
            let kind = match timer.kind {
                TimerKind::After => RuleKind::After,
                TimerKind::Every => RuleKind::Every,
                TimerKind::For => RuleKind::WhenFor,
            };
            next(kind, if let Length::Varying { formula, .. } = timer.length { Some(formula) } else { None })
        });
        let once = if rule.events.is_empty() { RuleKind::OnceWhen } else { RuleKind::OnceOn };
        [timer, rule.spent.map(|_| next(once, None))]
    };
    outline.rules.iter().map(entries).collect()
}

/// Turns the ids of an outline into those of a catalog, which gains each thing when it is first mentioned.
pub(crate) struct Namer<'a> {
    outline: &'a Outline,
    pub catalog: Catalog,
    rules: Vec<[Option<Rule>; 2]>,
    state_ids: Vec<Option<u32>>,
    input_ids: Vec<Option<u32>>,
    var_ids: Vec<Option<u32>>,
    rule_ids: Vec<[Option<u32>; 2]>,
    event_ids: Vec<Option<u32>>,
}

fn intern<T>(id: &mut Option<u32>, table: &mut Vec<T>, entry: impl FnOnce() -> T) -> u32 {
    *id.get_or_insert_with(|| {
        table.push(entry());
        table.len() as u32 - 1
    })
}

impl<'a> Namer<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let mut namer = Self {
            outline,
            catalog: Catalog::default(),
            rules: rules_of(outline),
            state_ids: vec![None; outline.states.len()],
            input_ids: vec![None; outline.inputs.len()],
            var_ids: vec![None; outline.vars.len()],
            rule_ids: vec![[None; 2]; outline.rules.len()],
            event_ids: vec![None; outline.events.len()],
        };
        namer.state(0);
        namer
    }

    /// One whose catalog has the whole chart already. Its states, values and events have the outline's own ids.
    pub fn complete(outline: &'a Outline) -> Self {
        let mut namer = Self::new(outline);
        outline.state_ids().for_each(|state| _ = namer.alive(state.0));
        (0..outline.inputs.len() as u32).for_each(|input| _ = namer.input(input));
        (0..outline.vars.len() as u32).for_each(|var| _ = namer.var(var));
        (0..outline.events.len() as u32).for_each(|event| _ = namer.event(event));
        (0..outline.rules.len() as u32).for_each(|rule| _ = [namer.rule(rule, 0), namer.rule(rule, 1)]);
        namer
    }

    /// Reads a machine into `record`.
    pub fn capture(&mut self, subject: &Subject<'_>, record: &mut Record) {
        record.phase = subject.phase;
        record.facts.clear();
        subject.each_fact(&mut |fact| record.facts.extend(self.rename(fact)));
    }

    fn rename(&mut self, fact: Fact) -> Option<Fact> {
        Some(match fact {
            Fact::Generator(_) | Fact::Argument(_) => fact,
            Fact::Input(input, value) => Fact::Input(self.input(input), value),
            Fact::Alive(state, place) => Fact::Alive(self.alive(state), place),
            Fact::Time(state, time) => Fact::Time(self.state(state), time),
            Fact::Var(var, value) => Fact::Var(self.var(var), value),
            Fact::Timer(rule, countdown) => Fact::Timer(self.rule(rule, 0)?, countdown),
            Fact::Spent(rule) => Fact::Spent(self.rule(rule, 1)?),
            Fact::Since(state, time) => Fact::Since(self.state(state), time),
            Fact::History(state, child) => Fact::History(self.state(state), self.state(child)),
            Fact::Held(event, left, deferred) => Fact::Held(self.event(event), left, deferred),
            Fact::Raised(event) => Fact::Raised(self.event(event)),
        })
    }

    fn state(&mut self, id: u32) -> u32 {
        let name = &self.outline.state(StateId(id)).name;
        let entry = || State { name: name.to_string(), parent: 0, is_parallel: false };
        intern(&mut self.state_ids[id as usize], &mut self.catalog.states, entry)
    }

    fn alive(&mut self, id: u32) -> u32 {
        let info = self.outline.state(StateId(id));
        let (own, parent) = (self.state(id), self.state(info.parent.0));
        let entry = &mut self.catalog.states[own as usize];
        (entry.parent, entry.is_parallel) = (parent, info.is_parallel);
        own
    }

    fn input(&mut self, id: u32) -> u32 {
        let input = &self.outline.inputs[id as usize];
        intern(&mut self.input_ids[id as usize], &mut self.catalog.inputs, || value(input, 0))
    }

    fn var(&mut self, id: u32) -> u32 {
        let var = &self.outline.vars[id as usize];
        let state = self.state(var.state.0);
        intern(&mut self.var_ids[id as usize], &mut self.catalog.vars, || value(var, state))
    }

    /// `part` is 0 for a rule's timer, and 1 for its `once`.
    fn rule(&mut self, id: u32, part: usize) -> Option<u32> {
        let rule = self.rules[id as usize][part].clone()?;
        let state = self.state(rule.state);
        Some(intern(&mut self.rule_ids[id as usize][part], &mut self.catalog.rules, || Rule { state, ..rule }))
    }

    fn event(&mut self, id: u32) -> u32 {
        let event = &self.outline.events[id as usize];
        let entry =
            || Event { name: event.name().into(), params: event.params().iter().copied().map(Sort::of).collect() };
        intern(&mut self.event_ids[id as usize], &mut self.catalog.events, entry)
    }
}

fn value(info: &ValueInfo, state: u32) -> Value {
    Value { state, name: info.name.to_string(), ty: Sort::of(info.ty) }
}

//! Finds what each name of a catalog is in a chart.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use super::catalog::{Catalog, Value, rules_of};
use crate::error::Error;
use crate::outline::{EventId, Outline, RuleId, StateId, StateInfo, ValueInfo};

/// Refuses a save of another chart.
pub(super) fn check_name(saved: &str, outline: &Outline) -> Result<(), Error> {
    let StateInfo { name, was, .. } = outline.state(StateId::CHART);
    if name == saved || was.iter().any(|name| name == saved) {
        return Ok(());
    }
    let remedy = format!("if the chart was renamed, write `chart {name} was {saved}`");
    Err(Error::new(format_args!("a save of `{saved}` cannot be loaded into another chart, `{name}`; {remedy}")))
}

/// Finds a chart's states by their names, now or earlier.
pub struct StateFinder<'a> {
    outline: &'a Outline,
    by_name: BTreeMap<&'a str, StateId>,
}

impl<'a> StateFinder<'a> {
    /// A state that has a name now comes before any that had it, and among those the first wins.
    pub fn new(outline: &'a Outline) -> Self {
        let mut by_name: BTreeMap<_, _> = outline.state_ids().map(|id| (&*outline.state(id).name, id)).collect();
        for id in outline.state_ids() {
            outline.state(id).was.iter().for_each(|name| _ = by_name.entry(name).or_insert(id));
        }
        Self { outline, by_name }
    }

    /// Renaming the state that holds a sub-chart renames all that is inside it.
    pub fn find(&self, name: &str) -> Option<StateId> {
        let known = |name: &str| self.by_name.get(name).copied();
        known(name).or_else(|| {
            let mut parts = name.split('.');
            let outermost = known(parts.next()?)?;
            parts.try_fold(outermost, |holder, part| known(&format!("{}.{part}", self.outline.state(holder).name)))
        })
    }
}

/// For each entry of a catalog, the chart's id.
pub(super) struct Matches {
    pub states: Vec<Option<StateId>>,
    pub inputs: Vec<Option<u32>>,
    pub vars: Vec<Option<u32>>,
    pub rules: Vec<Option<RuleId>>,
    pub events: Vec<Option<EventId>>,
}

impl Matches {
    pub fn new(catalog: &Catalog, outline: &Outline) -> Self {
        let finder = StateFinder::new(outline);
        let inner = catalog.states[1..].iter().map(|state| finder.find(&state.name));
        let states: Vec<_> = [Some(StateId::CHART)].into_iter().chain(inner).collect();

        let values = |saved: &[Value], declared: &[ValueInfo]| {
            let ids: BTreeMap<_, _> = (0..).zip(declared).map(|(id, it)| ((it.state, &*it.name), id)).collect();
            let find = |value: &Value| {
                let id: u32 = *ids.get(&(states[value.state as usize]?, &*value.name))?;
                (declared[id as usize].ty == value.ty.ty()).then_some(id)
            };
            saved.iter().map(find).collect()
        };
        let mut rules = BTreeMap::new();
        for (id, parts) in (0..).zip(rules_of(outline)) {
            rules.extend(parts.into_iter().flatten().map(|it| ((it.state, it.kind, it.position), RuleId(id))));
        }
        let events: BTreeMap<_, _> = (0..).zip(outline.events.iter()).map(|(id, it)| (it.name(), (id, it))).collect();
        let rules = catalog.rules.iter().map(|it| rules.get(&(states[it.state as usize]?.0, it.kind, it.position)));
        let events = catalog.events.iter().map(|saved| {
            let (id, declared) = *events.get(&*saved.name)?;
            saved.params.iter().map(|sort| sort.ty()).eq(declared.params().iter().copied()).then_some(EventId(id))
        });
        Self {
            inputs: values(&catalog.inputs, &outline.inputs),
            vars: values(&catalog.vars, &outline.vars),
            rules: rules.map(Option::<&RuleId>::copied).collect(),
            events: events.collect(),
            states,
        }
    }
}

//! Takes the records of one catalog into one chart.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Save;
use super::catalog::Catalog;
use super::fact::Record;
use super::finder::Finder;
use super::matching::{Matches, check_name};
use super::phrase::translate;
use super::placement::{Gap, Placement};
use super::report::{Findings, Migration, describe_rule};
use super::restore::Given;
use crate::error::Error;
use crate::outline::{Outline, RunId};

pub(crate) struct Migrator<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) outline: &'a Outline,
    /// Whether the chart is the very one that made the records.
    pub(super) is_unchanged: bool,
    pub(super) matches: Matches,
    /// In a reload, whether each `run` of the old chart says the same in the new one.
    pub(super) same_runs: Vec<bool>,
    /// The tickets of the tasks that go on through the reload of the machine in hand.
    pub(super) tickets: Vec<(RunId, u64)>,
    pub(super) placement: Placement,
    pub(super) findings: Findings,
    pub(super) given: Given,
}

impl<'a> Migrator<'a> {
    fn new(catalog: &'a Catalog, finder: &Finder<'a>) -> Self {
        let outline = finder.outline;
        Self {
            catalog,
            outline,
            is_unchanged: false,
            matches: Matches::new(catalog, finder),
            same_runs: Vec::new(),
            tickets: Vec::new(),
            placement: Placement::new(catalog, outline),
            findings: Findings::default(),
            given: Given::new(outline),
        }
    }

    /// `catalog` is the complete one of `old`.
    pub fn for_reload(old: &Outline, catalog: &'a Catalog, outline: &'a Outline) -> Self {
        let finder = Finder::new(outline);
        let migrator = Self::new(catalog, &finder);
        let same_runs = old.runs.iter().zip(&migrator.matches.runs).map(|(before, found)| {
            found
                .map(|run| &outline.runs[run.index()])
                .is_some_and(|now| translate(&before.arguments, &finder) == translate(&now.arguments, &finder))
        });
        Self { same_runs: same_runs.collect(), ..migrator }
    }

    /// Refuses a save that does not belong. After this, nothing can fail.
    pub fn for_save(save: &'a Save, outline: &'a Outline, is_crowd: bool) -> Result<Self, Error> {
        check_name(save.chart_name(), outline)?;
        if save.crowd.is_some() != is_crowd {
            let (is, needed) = if is_crowd { ("one machine", "a crowd") } else { ("a crowd", "one machine") };
            return Err(Error::new(format_args!("the save is of {is}, and cannot be loaded into {needed}")));
        }
        let mut migrator =
            Self { is_unchanged: save.revision == outline.revision, ..Self::new(&save.catalog, &Finder::new(outline)) };
        if migrator.is_unchanged {
            let fits = migrator.unknown_name().map_or(Ok(()), |name| Err(format!("the chart has no {name}")));
            fits.and_then(|()| {
                save.each_row(|_, record| record.map_or(Ok(()), |record| migrator.check_states(record)))
            })
            .map_err(|cause| Error::new(format_args!("the save does not fit the chart that made it: {cause}")))?;
        }
        Ok(migrator)
    }

    /// What the machine's clock reads after a load. A state that has lost a quick `pace` may be older than the saved one.
    pub fn clock_for(&self, save: &Save) -> u64 {
        let mut clock = save.clock;
        if !self.is_unchanged {
            _ = save.each_row(|_, record| {
                clock = clock.max(record.map_or(0, Record::greatest_age));
                Ok::<_, ()>(())
            });
        }
        clock
    }

    fn unknown_name(&self) -> Option<String> {
        fn first<'e, E, T>(entries: &'e [E], matches: &[Option<T>]) -> Option<&'e E> {
            entries.iter().zip(matches).find_map(|(entry, found)| found.is_none().then_some(entry))
        }
        let (Catalog { tables, details }, matches) = (self.catalog, &self.matches);
        let var = tables.vars.iter().zip(&matches.vars).find_map(|(var, found)| found.is_empty().then_some(var));
        (first(&tables.states, &matches.states).map(|it| format!("state `{}`", it.name)))
            .or_else(|| first(&tables.inputs, &matches.inputs).map(|it| format!("input `{}: {}`", it.name, it.ty)))
            .or_else(|| var.map(|it| format!("variable `{}: {}`", it.name, it.ty)))
            .or_else(|| first(&tables.rules, &matches.rules).map(|it| describe_rule(it, self.catalog.name(it.state))))
            .or_else(|| {
                first(&tables.events, &matches.events).map(|it| format!("event `{}` with those values", it.name))
            })
            .or_else(|| first(&details.variants, &matches.variants).map(|name| format!("variant `{name}`")))
            .or_else(|| first(&details.runs, &matches.runs).map(|it| format!("such `run` of `{}`", it.task)))
    }

    fn check_states(&mut self, record: &Record) -> Result<(), String> {
        if !self.decide(record) {
            return Ok(());
        }
        let illegal = |cause| Err(format!("its set of states is illegal, since {cause}"));
        let name = |state| &self.outline.state(state).name;
        let matched = |saved: u32| self.matches.states[saved as usize];
        let saved_parent = |saved: u32| matched(self.catalog.tables.states[saved as usize].parent);
        let has_moved =
            |&(saved, _): &(u32, _)| matched(saved).map(|it| self.outline.state(it).parent) != saved_parent(saved);
        let misplaced = record.alive().find(has_moved);
        if let Some((state, _)) = misplaced.or_else(|| record.alive().find(|&(state, _)| !self.placement.stays(state)))
        {
            return illegal(format!("`{}` cannot be where it is", self.catalog.name(state)));
        }
        if let Some(placed) = self.placement.placed.iter().find(|placed| placed.before != Some(placed.place)) {
            return illegal(format!("`{}` is not where the others need it", name(placed.state)));
        }
        match self.placement.gaps.first() {
            Some(&Gap::Childless(state)) => illegal(format!("`{}` has no active child", name(state))),
            Some(&Gap::Region(state)) => illegal(format!("the region `{}` is not active", name(state))),
            None => Ok(()),
        }
    }

    pub(super) fn decide(&mut self, record: &Record) -> bool {
        self.placement.decide(record, self.catalog, &self.matches, self.outline)
    }

    pub fn into_report(self) -> Migration {
        self.findings.into_report(self.catalog, &self.matches, self.outline)
    }
}

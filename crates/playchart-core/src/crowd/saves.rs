//! Saving, loading and reloading a whole crowd.

#![allow(clippy::missing_errors_doc, reason = "the crowd that wraps these calls documents their errors")]

use alloc::vec::Vec;

use super::visit::Visitor;
use super::{Agent, Columns, CrowdGame, CrowdStorage, FirstPanic, Generation, PAGE, Page};
use crate::digest::Digest;
use crate::error::Error;
use crate::runtime::{Call, Execute, Phase, View};
use crate::save::{CatalogWriter, CrowdHeader, Migration, Migrator, Record, Save, Snapshot, cancel_tasks, put};
use crate::status::Status;
use crate::{random, seeds};

impl<B: Columns> Page<B> {
    /// A poisoned agent is seen as stopped, since its states may be in the middle of a step.
    fn inspect<T>(&self, chart: &B, row: usize, now: u64, look: impl FnOnce(&Snapshot<'_>) -> T) -> T {
        look(&Snapshot {
            outline: chart.outline(),
            phase: if self.is_poisoned(chart, row) { Phase::Stopped } else { chart.phase_at(&self.machines, row) },
            view: View { now, held: chart.held_at(&self.machines, row), backlog: self.backlogs.get(&row) },
            read: &|slot| chart.read_at(&self.machines, row, slot),
        })
    }
}

impl<B: Columns> CrowdStorage<B> {
    /// The clock counts only if the chart can read it.
    fn clock(&self) -> u64 {
        if self.chart.needs().clock { self.now } else { 0 }
    }

    fn rows(&self) -> impl Iterator<Item = (&Page<B>, usize, Generation)> {
        let rows = self.pages.iter().flat_map(|page| (0..page.rows).map(move |row| (page, row)));
        rows.map(|(page, row)| (page, row, self.chart.generation(&page.machines, row)))
    }

    /// Saves every agent, and what decides the handles and seeds of those to come.
    pub fn save(&self) -> Result<Save, Error> {
        let (outline, clock) = (self.chart.outline(), self.clock());
        let (mut catalog_writer, mut record, mut records) =
            (CatalogWriter::new(outline), Record::default(), Vec::new());
        for (page, row, generation) in self.rows() {
            put(&mut records, generation.get().into());
            if generation.is_occupied() {
                page.inspect(&self.chart, row, clock, |agent| catalog_writer.capture(agent, &mut record));
                record.write(&mut records);
            }
        }
        let crowd = Some(CrowdHeader { seeds: self.seeds, vacant: self.vacant.clone() });
        Ok(Save { revision: outline.revision, clock, catalog: catalog_writer.catalog, crowd, records })
    }

    /// One agent, as the save of a single machine. `None` for a stale handle, or if the agent is poisoned.
    pub fn save_agent(&self, agent: Agent) -> Option<Save> {
        self.status(agent).filter(|&status| status != Status::Poisoned)?;
        let (outline, clock) = (self.chart.outline(), self.clock());
        let (mut catalog_writer, mut record, mut records) =
            (CatalogWriter::new(outline), Record::default(), Vec::new());
        let (page, row) = (&self.pages[agent.index() / PAGE], agent.index() % PAGE);
        page.inspect(&self.chart, row, clock, |agent| catalog_writer.capture(agent, &mut record));
        record.write(&mut records);
        Some(Save { revision: outline.revision, clock, catalog: catalog_writer.catalog, crowd: None, records })
    }

    /// The agents of one page, or `None` past the last.
    pub fn agents_of_page(&self, page: usize) -> Option<impl Iterator<Item = Agent>> {
        let page = self.pages.get(page)?;
        Some((0..page.rows).filter(|&row| page.is_occupied(&self.chart, row)).map(|row| page.agent(&self.chart, row)))
    }

    /// Hashes what [`Self::save`] would keep.
    pub fn checksum(&self) -> u64 {
        let mut digest = Digest(self.chart.outline().revision);
        // Games store checksums with their replays, so the words here never change. The first is spare.
        [0, self.clock(), self.seeds, self.vacant.len() as u64].into_iter().for_each(|it| digest.word(it));
        self.vacant.iter().for_each(|&index| digest.word(index.into()));
        for (page, row, generation) in self.rows() {
            digest.word(generation.get().into());
            if generation.is_occupied() {
                page.inspect(&self.chart, row, self.clock(), |agent| agent.hash(&mut digest));
            }
        }
        digest.0
    }

    /// A crowd with no agents that is to take the place of this one.
    fn successor(&self, chart: B) -> Self {
        let rows = self.pages.iter().filter(|_| self.chart.outline().tickets.is_some());
        let counts = rows.flat_map(|page| (0..page.rows).map(|row| page.ticket_count(&self.chart, row)));
        Self { is_seeded: self.is_seeded, ticket_count: counts.fold(self.ticket_count, u32::max), ..Self::empty(chart) }
    }

    /// What the clock must read after a migration. A state that loses a quick `pace` may be older than it is now.
    fn clock_for_migration(&self) -> u64 {
        let (mut catalog_writer, mut record, mut clock) =
            (CatalogWriter::new(self.chart.outline()), Record::default(), self.clock());
        if !self.chart.outline().clocks.is_empty() {
            for (page, row, _) in self.rows().filter(|(.., generation)| generation.is_occupied()) {
                page.inspect(&self.chart, row, self.now, |agent| catalog_writer.capture(agent, &mut record));
                clock = clock.max(record.greatest_age());
            }
        }
        clock
    }

    /// Replaces every agent by the saved ones.
    pub fn load<G: CrowdGame + ?Sized>(&mut self, save: &Save, game: &mut G) -> Result<Migration, Error>
    where
        B: Execute<G>,
    {
        let chart = self.chart.clone();
        let mut migrator = Migrator::for_save(save, chart.outline(), true)?;
        let mut visitor = Visitor::new(&chart, &mut self.worker, game);
        for page in self.pages.iter_mut().filter(|_| !chart.outline().runs.is_empty()) {
            for row in 0..page.rows {
                if page.is_occupied(&chart, row) && !page.is_poisoned(&chart, row) {
                    _ = page.call(&mut visitor, row, self.now, |chart, data, work, game| {
                        cancel_tasks(&mut Call::new(chart, data, work, game));
                        Ok(())
                    });
                }
            }
        }
        let mut panic = visitor.panic;
        let CrowdHeader { seeds, vacant } = save.crowd.clone().unwrap_or(CrowdHeader { seeds: 0, vacant: Vec::new() });
        *self = Self { now: migrator.clock_for(save), seeds, vacant, ..self.successor(chart.clone()) };
        save.each_row(|generation, record| {
            self.append(Generation::new(generation).unwrap_or_default(), record, &mut migrator, game, &mut panic);
            Ok::<_, Error>(())
        })?;
        // A wrong answer stays among the faults.
        _ = self.end(panic);
        Ok(migrator.into_report())
    }

    /// Carries every agent over into another chart, by ascending index.
    pub fn migrate<G: CrowdGame + ?Sized>(&mut self, chart: B, game: &mut G) -> Migration
    where
        B: Execute<G>,
    {
        let (old, now, vacant) = (&self.chart, self.clock(), self.vacant.clone());
        let begins_to_draw = old.outline().generator.is_none() && chart.outline().generator.is_some();
        let seeds = if begins_to_draw && !self.is_seeded { seeds::next() } else { self.seeds };
        let mut new = Self { now: self.clock_for_migration(), seeds, vacant, ..self.successor(chart.clone()) };
        let (mut catalog_writer, mut record) = (CatalogWriter::complete(old.outline()), Record::default());
        let catalog = catalog_writer.catalog.clone();
        let mut migrator = Migrator::for_reload(old.outline(), &catalog, chart.outline());
        let mut visitor = Visitor::new(old, &mut self.worker, game);
        for page in &mut self.pages {
            for row in 0..page.rows {
                let generation = old.generation(&page.machines, row);
                if generation.is_occupied() {
                    page.inspect(old, row, now, |agent| catalog_writer.capture(agent, &mut record));
                    if migrator.needs_teardown(&record) {
                        _ = page.call(&mut visitor, row, now, |old, data, work, game| {
                            migrator.tear_down(&record, &mut Call::new(old, data, work, game));
                            Ok(())
                        });
                        page.inspect(old, row, now, |agent| catalog_writer.capture(agent, &mut record));
                    }
                }
                let record = generation.is_occupied().then_some(&record);
                new.append(generation, record, &mut migrator, visitor.game, &mut visitor.panic);
                if page.is_poisoned(old, row) {
                    new.pages[page.first as usize / PAGE].mark_poisoned(&chart, &mut new.worker, row);
                }
            }
            new.faults.append(&mut page.faults);
        }
        let panic = visitor.panic;
        *self = new;
        _ = self.end(panic);
        migrator.into_report()
    }

    fn append<G: CrowdGame + ?Sized>(
        &mut self,
        generation: Generation,
        record: Option<&Record>,
        migrator: &mut Migrator<'_>,
        game: &mut G,
        panic: &mut FirstPanic,
    ) where
        B: Execute<G>,
    {
        let index = self.add_row();
        let (chart, page, row) = (&self.chart, &mut self.pages[index as usize / PAGE], index as usize % PAGE);
        chart.renew(&mut page.machines, row, generation);
        let Some(record) = record else { return };
        self.len += 1;
        // If the chart has only now begun to draw, each agent still needs a stream of its own.
        let seed = random::draw(&mut (self.seeds ^ page.agent(chart, row).to_bits()));
        chart.seed(&mut page.machines, row, seed);
        page.count_tickets_from(chart, &mut self.worker, row, self.ticket_count);
        let mut visitor = Visitor { chart, worker: &mut self.worker, game, panic: core::mem::take(panic) };
        _ = page.call(&mut visitor, row, self.now, |chart, data, work, game| {
            migrator.restore(record, &mut Call::new(chart, data, work, game));
            Ok(())
        });
        *panic = visitor.panic;
    }
}

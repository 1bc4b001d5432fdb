//! Saving, loading and reloading a single machine.

#![allow(clippy::missing_errors_doc, reason = "the machines that wrap these calls document their errors")]

use alloc::vec::Vec;

use super::{CatalogWriter, Migration, Migrator, Record, Save, Snapshot, cancel_tasks};
use crate::digest::Digest;
use crate::error::{Error, Fault};
use crate::runtime::{Backend, Call, Execute, Phase, View, set_time};
use crate::status::Status;

/// The clock counts only while the chart can read it.
fn inspect<B: Backend, T>(chart: &B, data: &B::Data, work: &B::Work, look: impl FnOnce(&Snapshot<'_>) -> T) -> T {
    let (phase, view) = (B::phase(data), chart.view(data, work));
    let now = if chart.needs().clock && phase.status() == Status::Running { view.now } else { 0 };
    look(&Snapshot {
        outline: chart.outline(),
        phase,
        view: View { now, ..view },
        read: &|slot| chart.read(data, slot),
    })
}

/// Gives the clock.
fn capture<B: Backend>(
    (chart, data, work): (&B, &B::Data, &B::Work),
    catalog_writer: &mut CatalogWriter<'_>,
    record: &mut Record,
) -> Result<u64, Error> {
    if B::phase(data).status() == Status::Poisoned {
        return Err(chart.explain(work, Fault::Poisoned));
    }
    Ok(inspect(chart, data, work, |snapshot| {
        catalog_writer.capture(snapshot, record);
        snapshot.view.now
    }))
}

/// Saves a machine.
pub fn save<B: Backend>(chart: &B, data: &B::Data, work: &B::Work) -> Result<Save, Error> {
    let (mut catalog_writer, mut record, mut records) =
        (CatalogWriter::new(chart.outline()), Record::default(), Vec::new());
    let clock = capture((chart, data, work), &mut catalog_writer, &mut record)?;
    record.write(&mut records);
    Ok(Save { revision: chart.outline().revision, clock, catalog: catalog_writer.catalog, crowd: None, records })
}

/// Hashes what [`save`] would keep.
pub fn checksum<B: Backend>(chart: &B, data: &B::Data, work: &B::Work) -> u64 {
    checksum_with(chart, data, work, &mut |id| id)
}

/// The same, as if each `id` but zero were what `map` gives for it.
pub fn checksum_with<B: Backend>(chart: &B, data: &B::Data, work: &B::Work, map: &mut dyn FnMut(u64) -> u64) -> u64 {
    inspect(chart, data, work, |snapshot| {
        let mut digest = Digest(chart.outline().revision);
        digest.word(snapshot.view.now);
        snapshot.hash_with(&mut digest, map);
        digest.0
    })
}

/// The new machine counts its tickets on from the old one's.
fn carry_tickets<B: Backend>((old_chart, old): (&B, &B::Data), (chart, new): (&B, &mut B::Data)) {
    if let Some((from, to)) = old_chart.outline().tickets.zip(chart.outline().tickets) {
        chart.write(new, to, old_chart.read(old, from));
    }
}

/// Replaces a machine by a saved one. `blank` is the data of a new machine.
pub fn load<B: Execute<G, Work: Default>, G: ?Sized>(
    (chart, data, work): (&B, &mut B::Data, &mut B::Work),
    mut blank: B::Data,
    save: &Save,
    game: &mut G,
) -> Result<Migration, Error> {
    let mut migrator = Migrator::for_save(save, chart.outline(), false)?;
    cancel_tasks(&mut Call::new(chart, data, work, game));
    carry_tickets((chart, data), (chart, &mut blank));
    (*data, *work) = (blank, B::Work::default());
    set_time::<B>(work, migrator.clock_for(save), 0);
    save.each_row(|_, record| {
        record.into_iter().for_each(|record| migrator.restore(record, &mut Call::new(chart, data, work, game)));
        Ok::<_, Error>(())
    })?;
    Ok(migrator.into_report())
}

/// Carries a machine over into a new one of another chart. After a panic in game code the old one is poisoned.
pub fn migrate<B: Execute<G>, G: ?Sized>(
    (old_chart, old_data, old_work): (&B, &mut B::Data, &mut B::Work),
    (chart, data, work): (&B, &mut B::Data, &mut B::Work),
    game: &mut G,
) -> Result<Migration, Error> {
    let (mut catalog_writer, mut record) = (CatalogWriter::complete(old_chart.outline()), Record::default());
    let clock = capture((old_chart, old_data, old_work), &mut catalog_writer, &mut record)?;
    let catalog = catalog_writer.catalog.clone();
    let mut migrator = Migrator::for_reload(old_chart.outline(), &catalog, chart.outline());
    if migrator.needs_teardown(&record) {
        migrator.tear_down(&record, &mut Call::new(old_chart, old_data, old_work, game));
        capture((old_chart, old_data, old_work), &mut catalog_writer, &mut record)?;
    }
    B::set_phase(old_data, Phase::Busy);
    carry_tickets((old_chart, old_data), (chart, data));
    set_time::<B>(work, clock.max(record.greatest_age()), 0);
    migrator.restore(&record, &mut Call::new(chart, data, work, game));
    Ok(migrator.into_report())
}

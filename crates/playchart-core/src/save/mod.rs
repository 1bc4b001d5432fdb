//! Saves, checksums and migration.
//!
//! A machine is read as a list of *facts*, in an order that depends on nothing but the chart. A checksum hashes them,
//! and a save keeps them with a catalog of the names that they mention. Loading and reloading are one migration: match
//! the catalog to a chart, decide which states can stay, write the facts back, and enter what is missing.

#[cfg(feature = "save")]
mod binary;
mod capture;
mod catalog;
mod catalog_writer;
mod complete;
mod diff;
mod fact;
mod finder;
mod ids;
mod machine;
mod matching;
mod migrator;
pub mod phrase;
mod placement;
#[cfg(feature = "save")]
mod readable;
mod report;
mod restore;
mod slots;
mod teardown;
#[cfg(feature = "save")]
mod validate;

use alloc::vec::Vec;
use core::fmt;

pub(crate) use capture::Snapshot;
use catalog::Catalog;
pub(crate) use catalog_writer::CatalogWriter;
pub use diff::{Version, diff};
pub(crate) use fact::{Reader, Record, put};
pub use finder::Finder;
pub use ids::map_ids;
pub use machine::{checksum, checksum_with, load, migrate, save};
pub(crate) use migrator::Migrator;
pub use report::{Change, ChangeKind, Migration};
pub(crate) use teardown::cancel_tasks;

/// All that decides what a machine or a crowd does next, by name, so that it also loads into an edited chart.
///
/// With the default feature `save` it has a binary form and a JSON form, and works with any serde format.
#[derive(Clone, PartialEq, Eq)]
pub struct Save {
    /// Of the chart that made it.
    pub(crate) revision: u64,
    pub(crate) clock: u64,
    pub(crate) catalog: Catalog,
    pub(crate) crowd: Option<CrowdHeader>,
    /// One [`Record`]; for a crowd, each row's generation, followed by a record if that is odd.
    pub(crate) records: Vec<u8>,
}

/// What a crowd keeps besides its agents.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize), serde(rename = "Roster"))]
pub(crate) struct CrowdHeader {
    pub seeds: u64,
    pub vacant: Vec<u32>,
}

impl Save {
    /// The name of the chart that made it.
    pub fn chart_name(&self) -> &str {
        self.catalog.name(0)
    }

    /// Gives each row's generation, and its record if it has an agent. A single machine is one row.
    pub(crate) fn each_row<E>(&self, mut visit: impl FnMut(u32, Option<&Record>) -> Result<(), E>) -> Result<(), E> {
        let (mut reader, mut record) = (Reader(&self.records), Record::default());
        while let Some(generation) = self.next_row(&mut reader, &mut record) {
            visit(generation, (generation % 2 == 1).then_some(&record))?;
        }
        Ok(())
    }

    /// `None` at the end, or where the bytes make no sense.
    fn next_row(&self, reader: &mut Reader<'_>, record: &mut Record) -> Option<u32> {
        let generation = if self.crowd.is_some() { reader.id()? } else { 1 };
        if generation % 2 == 1 {
            record.read(reader)?;
        }
        Some(generation)
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = if self.crowd.is_some() { "a crowd" } else { "a machine" };
        write!(f, "Save({what} of {}, revision {:016x})", self.chart_name(), self.revision)
    }
}

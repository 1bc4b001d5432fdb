//! What machines and crowds have in common.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use playchart::{Error, Migration, Outcome, Save, Status, Value};

use crate::host::Bindings;
use crate::ids::Lineage;
use crate::observe::Listener;
use crate::pointers::{c_string, items};
use crate::status::pc_status::{PC_BAD_ARGUMENT, PC_BAD_SAVE, PC_NOT_FOUND};
use crate::status::{Result, pc_status};
use crate::table::Table;
use crate::value::pc_value;

/// What became of an event at the moment that it was sent.
#[repr(i32)]
#[derive(Default)]
pub enum pc_outcome {
    /// Nothing wanted it, or the machine has stopped.
    #[default]
    PC_DROPPED = 0,
    /// Some state reacted to it.
    PC_HANDLED = 1,
    /// It waits, because it is deferred or has a buffer.
    PC_HELD = 2,
}

/// Where a machine or an agent is in its life.
#[repr(i32)]
#[derive(Default)]
pub enum pc_phase {
    /// A send, a goto or a tick starts it.
    #[default]
    PC_UNSTARTED = 0,
    PC_RUNNING = 1,
    /// Stopped by the game. Only a start wakes it.
    PC_STOPPED = 2,
    /// Stopped by entering a `final` child of the chart. Only a start wakes it.
    PC_FINISHED = 3,
}

/// The form of a save.
#[repr(i32)]
pub enum pc_format {
    PC_BINARY = 0,
    PC_JSON = 1,
}

/// Bytes that are lent.
#[repr(C)]
#[derive(Default)]
pub struct pc_bytes {
    pub data: *const u8,
    pub size: usize,
}

impl From<Outcome> for pc_outcome {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Handled => Self::PC_HANDLED,
            Outcome::Held => Self::PC_HELD,
            _ => Self::PC_DROPPED,
        }
    }
}

impl From<Status> for pc_phase {
    fn from(status: Status) -> Self {
        match status {
            Status::Unstarted => Self::PC_UNSTARTED,
            Status::Running => Self::PC_RUNNING,
            Status::Finished => Self::PC_FINISHED,
            _ => Self::PC_STOPPED,
        }
    }
}

/// A machine or a crowd, with its callbacks and what it has lent to the game.
pub struct Runner<T> {
    pub inner: T,
    pub lineage: Lineage,
    pub bindings: Bindings,
    pub listener: Option<Listener>,
    saved: Vec<u8>,
    report: CString,
}

/// Makes a call with a runner's host, which is of another type while it is observed.
macro_rules! with_host {
    ($runner:ident, |$host:ident| $call:expr) => {
        match &mut $runner.listener {
            None => {
                let $host = &mut $runner.bindings;
                $call
            }
            Some(listener) => {
                let $host = &mut playchart::Observed::new(&mut $runner.bindings, listener);
                $call
            }
        }
    };
}
pub(crate) use with_host;

impl<T: Clone> Runner<T> {
    pub fn new(inner: T, lineage: Lineage, bindings: Bindings) -> Self {
        Self { inner, lineage, bindings, listener: None, saved: Vec::new(), report: CString::default() }
    }

    pub fn lend_save(&mut self, save: &Save, format: MaybeUninit<pc_format>) -> Result<pc_bytes> {
        // SAFETY: C gave an integer, though maybe none of the enum's.
        self.saved = match unsafe { format.as_ptr().cast::<i32>().read() } {
            format if format == pc_format::PC_BINARY as i32 => save.to_bytes(),
            format if format == pc_format::PC_JSON as i32 => save.to_json().into(),
            format => return Err(PC_BAD_ARGUMENT.because(format_args!("there is no save format {format}"))),
        };
        Ok(pc_bytes { data: self.saved.as_ptr(), size: self.saved.len() })
    }

    /// `failure` is the status of an error that is no fault.
    pub fn lend_report(
        &mut self,
        migration: std::result::Result<Option<Migration>, Error>,
        failure: pc_status,
    ) -> Result<*const c_char> {
        let migration = migration.map_err(|error| self.bindings.explain(&error, failure))?;
        let Some(migration) = migration else { return Ok(ptr::null()) };
        self.report = c_string(migration.to_string());
        Ok(self.report.as_ptr())
    }

    pub fn copy(table: &Table<Self>, to: u64, from: u64) -> Result {
        table.with(to, |target| {
            if to == from {
                return Ok(());
            }
            table.with(from, |source| {
                // The copy takes the source's chart, which calls bindings by their numbers there.
                if !target.bindings.is_like(&source.bindings) {
                    return Err(PC_BAD_ARGUMENT.because("the two were created with different signatures"));
                }
                target.inner.clone_from(&source.inner);
                target.lineage = source.lineage;
                Ok(())
            })
        })
    }
}

pub unsafe fn read_save(bytes: *const u8, size: usize) -> Result<Save> {
    // SAFETY: the crate's contract.
    Save::from_bytes(unsafe { items(bytes, size, "bytes") }?).map_err(|error| PC_BAD_SAVE.because(error))
}

pub fn found(value: Option<Value<'static>>) -> Result<pc_value> {
    let missing =
        || PC_NOT_FOUND.because("the variable's state is neither active nor suspended, or an edit removed it");
    Ok(pc_value::new(value.ok_or_else(missing)?, &mut Vec::new()))
}

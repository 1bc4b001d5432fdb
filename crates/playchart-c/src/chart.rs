//! Charts, and looking things up in them.

use std::collections::HashMap;
use std::ffi::{CString, c_char};
use std::{panic, thread};

use playchart::{Chart, Error, StateId};

use crate::host::Bindings;
use crate::ids::{Lineage, Var, pc_event, pc_state, pc_var};
use crate::pointers::{c_string, give, text};
use crate::status::pc_status::{PC_BAD_CHART, PC_NOT_FOUND};
use crate::status::{Result, guard, pc_status};
use crate::table::Table;

/// A checked chart, which any number of machines and crowds can run.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct pc_chart {
    pub bits: u64,
}

struct Entry {
    chart: Chart,
    lineage: Lineage,
    /// The name and the parent of each state, from when one is first asked for.
    states: Option<HashMap<StateId, (CString, pc_state)>>,
}

static CHARTS: Table<Entry> = Table::new("chart").shared_by_threads();

impl pc_chart {
    pub fn new(chart: Chart, lineage: Lineage) -> Result<Self> {
        CHARTS.insert(Entry { chart, lineage, states: None }).map(|bits| Self { bits })
    }

    /// Compiling leaves the thread that asks for it with a block of Rust's, which lasts until that thread ends. On a
    /// game's main thread a leak checker would report that, so another thread asks.
    fn read(read: fn(&str) -> std::result::Result<Chart, Error>, text: &str) -> Result<Self> {
        let owned = text.to_owned();
        let chart = match thread::Builder::new().spawn(move || read(&owned)) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
            Err(_) => read(text),
        };
        Self::new(chart.map_err(|error| PC_BAD_CHART.because(error))?, Lineage::unique())
    }

    /// The result is kept, since the next machine most likely has the same signatures and can share it.
    pub fn bind(self, bindings: &Bindings) -> Result<(Chart, Lineage)> {
        CHARTS.with(self.bits, |entry| {
            entry.chart = entry.chart.bind(bindings)?;
            Ok((entry.chart.clone(), entry.lineage))
        })
    }

    fn find<T>(self, find: impl FnOnce(&Chart, Lineage) -> std::result::Result<T, Error>) -> Result<T> {
        CHARTS.with(self.bits, |entry| find(&entry.chart, entry.lineage).map_err(|error| PC_NOT_FOUND.because(error)))
    }

    fn describe(self, state: pc_state) -> Result<(*const c_char, pc_state)> {
        CHARTS.with(self.bits, |Entry { chart, lineage, states }| {
            let found = states.get_or_insert_with(|| describe_states(chart, *lineage)).get(&lineage.state(state)?);
            let (name, parent) =
                found.ok_or_else(|| PC_NOT_FOUND.because("this edit of the chart lacks that state"))?;
            Ok((name.as_ptr(), *parent))
        })
    }
}

fn describe_states(chart: &Chart, lineage: Lineage) -> HashMap<StateId, (CString, pc_state)> {
    let outline = &chart.image().outline;
    let id = |own| chart.state(&outline.state(own).name).ok().filter(|_| own != StateId::CHART);
    let describe = |own| {
        let state = outline.state(own);
        let parent = id(state.parent).map(|parent| lineage.give_state(parent)).unwrap_or_default();
        Some((id(own)?, (c_string(state.name.to_string()), parent)))
    };
    outline.state_ids().filter_map(describe).collect()
}

/// Reads a chart from a file, with the files that it uses. Its machines and crowds can reload it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_chart_load(path: *const c_char, chart: *mut pc_chart) -> pc_status {
    unsafe { give(chart, || pc_chart::read(|path| Chart::load(path), text(path, "path")?)) }
}

/// Reads a chart from its text, which can have no `use`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_chart_parse(source: *const c_char, chart: *mut pc_chart) -> pc_status {
    unsafe { give(chart, || pc_chart::read(Chart::parse, text(source, "chart's text")?)) }
}

/// Gives up the handle. The chart's machines, crowds and ids stay good.
#[unsafe(no_mangle)]
pub extern "C" fn pc_chart_destroy(chart: pc_chart) -> pc_status {
    guard(|| CHARTS.remove(chart.bits))
}

/// Finds a state. Its name is dotted inside a sub-chart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_chart_state(chart: pc_chart, name: *const c_char, state: *mut pc_state) -> pc_status {
    let find = |name| chart.find(|chart, lineage| Ok(lineage.give_state(chart.state(name)?)));
    unsafe { give(state, || find(text(name, "name")?)) }
}

/// Finds an event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_chart_event(chart: pc_chart, name: *const c_char, event: *mut pc_event) -> pc_status {
    let find = |name| chart.find(|chart, lineage| Ok(lineage.give_event(chart.event(name)?)));
    unsafe { give(event, || find(text(name, "name")?)) }
}

/// Finds an input or a variable: `hp` at the top level, or `Weapon.ammo` in a state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_chart_var(chart: pc_chart, name: *const c_char, var: *mut pc_var) -> pc_status {
    let find = |name| {
        chart.find(|chart, lineage| match (chart.var(name), chart.input(name)) {
            (Ok(var), _) => Ok(lineage.give_var(Var::Own(var))),
            (_, Ok(input)) => Ok(lineage.give_var(Var::Input(input))),
            (Err(no_var), Err(no_input)) => Err(Error::new(format_args!("{no_input}\n{no_var}"))),
        })
    };
    unsafe { give(var, || find(text(name, "name")?)) }
}

/// Gives a state's name, which is good until the chart's handle is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_chart_state_name(chart: pc_chart, state: pc_state, name: *mut *const c_char) -> pc_status {
    unsafe { give(name, || Ok(chart.describe(state)?.0)) }
}

/// Gives the state around a state, or a null one at the top level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_chart_state_parent(chart: pc_chart, state: pc_state, parent: *mut pc_state) -> pc_status {
    unsafe { give(parent, || Ok(chart.describe(state)?.1)) }
}

/// Gives the length of one frame at the chart's `rate`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_chart_frame(chart: pc_chart, nanoseconds: *mut u64) -> pc_status {
    unsafe { give(nanoseconds, || chart.find(|chart, _| Ok(chart.image().outline.frame))) }
}

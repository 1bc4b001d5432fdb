//! Prints a plan as Rust.

mod api;
mod backend;
mod formulas;
mod live;
mod names;
mod outline;
mod procs;
mod switch;

use std::cell::Cell;
use std::fmt::{self, Write};
use std::path::PathBuf;

use playchart_core::plan::Plan;

use crate::diagnostic::{Errors, Report};
use crate::model::Model;
use crate::specialize::{Signals, specialize, tune_small_poll};
use crate::{Origin, analyze, lower, with_deep_stack};
pub use names::{Names, TaskNames, camel_case, snake_case};

/// A plan with more procedures is huge.
const MOST_INLINED_PROCS: usize = 2000;

/// The Rust for one chart.
#[derive(Clone, Debug)]
pub struct Generated {
    /// The name of the chart.
    pub chart: String,
    /// What its parts are called in Rust.
    pub names: Names,
    /// The items of its module. They expect the `playchart` crate to be in scope there as `__playchart`.
    pub items: String,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

/// Compiles a chart to Rust.
///
/// # Errors
/// Every error in the chart, or else every pair of names that would be the same in Rust.
pub fn generate(origin: Origin<'_>) -> Result<Generated, Report> {
    with_deep_stack(|| {
        let model = analyze(origin)?;
        let mut errors = Errors::default();
        let names = Names::new(&model, &mut errors);
        if !errors.is_empty() {
            return Err(errors.into_report(model.sources));
        }
        let mut plan = lower::lower(&model);
        plan.program.entries = specialize(&mut plan, Signals::Kept);
        let has_small_poll = tune_small_poll(&mut plan);
        let is_huge = plan.program.callees_first(&plan.program.entries).len() > MOST_INLINED_PROCS;
        let items = Printer {
            origin,
            model: &model,
            names: &names,
            plan: &plan,
            has_small_poll,
            is_huge,
            searches: Cell::new(0),
        }
        .to_string();
        let files = model.sources.iter().filter_map(|source| source.path.clone()).collect();
        Ok(Generated { chart: model.states[0].name.text.clone(), names, items, files })
    })
}

/// The plan for a language in which an action can read its own machine. Call it inside [`with_deep_stack`].
pub fn readable_plan(model: &Model) -> Plan {
    let mut plan = lower::lower(model);
    plan.program.entries = specialize(&mut plan, Signals::Readable);
    plan
}

struct Printer<'a> {
    origin: Origin<'a>,
    model: &'a Model,
    names: &'a Names,
    plan: &'a Plan,
    /// Whether a settle is only a few polled rules.
    has_small_poll: bool,
    /// Whether to give up some inlining, so that the Rust compiler's time grows only in step with the chart.
    is_huge: bool,
    /// How many switches have become searches, each with a label of its own.
    searches: Cell<u32>,
}

impl fmt::Display for Printer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.api(out)?;
        out.write_str("\n// Printed from a plan, so it is not held to the style of code that people read.\n")?;
        out.write_str(
            "#[allow(unused, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]\nmod plan {\n",
        )?;
        out.write_str("use super::__playchart::__private::*;\nuse super::Game;\n")?;
        self.outline(out)?;
        self.backend(out)?;
        self.procs(out)?;
        self.formulas(out)?;
        out.write_char('}')
    }
}

/// The items with a separator between them.
fn joined<T: fmt::Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

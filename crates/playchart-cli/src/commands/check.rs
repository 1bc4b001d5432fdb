//! `playchart check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use playchart_compiler::Origin;
use playchart_compiler::diagnostic::Diagnostic;

use crate::console;
use crate::failure::Failure;
use crate::paths::{self, CHART, PLAY, as_argument, has_extension};

#[derive(clap::Args)]
pub struct Check {
    /// .chart files, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

impl Check {
    pub fn execute(self) -> Result<(), Failure> {
        let found = paths::find(&self.paths, CHART)?;
        let (mut passed, mut failed) = (0, found.unlisted);
        // An error in a sub-chart comes up again in each chart that uses it.
        let mut shown = HashSet::new();
        for path in &found.files {
            let errors = rendered_errors(path);
            *if errors.is_empty() { &mut passed } else { &mut failed } += 1;
            for error in errors.into_iter().filter(|error| shown.insert(error.clone())) {
                console::message(format_args!("{error}\n"));
            }
        }
        console::print(format_args!("{passed} passed, {failed} failed"))?;
        if failed == 0 { Ok(()) } else { Err(Failure::Error) }
    }
}

fn rendered_errors(path: &Path) -> Vec<String> {
    let color = console::color();
    if has_extension(path, PLAY) {
        let mistake = Diagnostic::placeless(format!("{} is a script, not a chart", path.display()));
        return vec![mistake.help(format!("write `playchart test {}`", as_argument(path))).render(&[], color)];
    }
    match playchart_compiler::check(Origin::file(path)) {
        Ok(_) => Vec::new(),
        Err(report) => report.diagnostics.iter().map(|error| error.render(&report.sources, color)).collect(),
    }
}

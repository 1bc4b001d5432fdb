//! `playchart test`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::builder::styling::{AnsiColor, Style};
use playchart::Chart;
use playchart_compiler::diagnostic::Diagnostic;
use playchart_compiler::source::Source;
use playchart_tools::transcript::{self, Difference, Session};

use crate::failure::Failure;
use crate::paths::{self, CHART, PLAY, as_argument, has_extension};
use crate::{console, inputs};

#[derive(clap::Args)]
pub struct Test {
    /// .play files, the .chart files beside them, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Rewrite each script whose output differs, with what its chart prints now
    #[arg(long)]
    update: bool,
}

/// Scripts may share a chart, whose errors are then shown once.
type Charts = HashMap<PathBuf, Result<Chart, Failure>>;

impl Test {
    pub fn execute(self) -> Result<(), Failure> {
        let script_of = |path: &PathBuf| match has_extension(path, CHART) && !path.is_dir() {
            true => path.with_extension(PLAY),
            false => path.clone(),
        };
        let found = paths::find(&self.paths.iter().map(script_of).collect::<Vec<_>>(), PLAY)?;
        let mut charts = Charts::new();
        let (mut passed, mut failed) = (0, found.unlisted);
        for path in &found.files {
            let verdict = self.test(path, &mut charts);
            *if verdict.is_ok() { &mut passed } else { &mut failed } += 1;
            console::print(format_args!("{:7} {}", verdict.unwrap_or("FAILED"), path.display()))?;
        }
        console::print(format_args!("{passed} passed, {failed} failed"))?;
        if failed == 0 { Ok(()) } else { Err(Failure::Error) }
    }

    /// Gives the word for how the script passed.
    fn test(&self, path: &Path, charts: &mut Charts) -> Result<&'static str, Failure> {
        let script = inputs::script(path)?;
        let source = &script.source;
        let chart = charts.entry(chart_of(path, source)?).or_insert_with_key(|path| inputs::chart(path)).clone()?;
        let comparison = transcript::compare(&mut Session::new(&chart), source);
        if comparison.passed() {
            return Ok("ok");
        }
        if self.update {
            comparison.update(path, script.encoding).map_err(|error| console::error_in(source, &error))?;
            return Ok("updated");
        }
        if let Some(difference) = &comparison.difference {
            show(difference, source);
        }
        match &comparison.error {
            Some(error) => _ = console::error_in(source, error),
            None => console::message(format_args!(
                "to accept the new output: playchart test --update {}",
                as_argument(path)
            )),
        }
        Err(Failure::Error)
    }
}

fn chart_of(path: &Path, script: &Source) -> Result<PathBuf, Failure> {
    let (chart, help) = match transcript::chart_named_by(script.text()) {
        Some(name) => (path.with_file_name("").join(name), "the file on its `chart` line is relative to the script"),
        None => (path.with_extension(CHART), "put the chart there, or name it in the script: `chart other.chart`"),
    };
    if chart.is_file() {
        return Ok(chart);
    }
    let message = format!("{} has no chart: there is no file {}", script.name, chart.display());
    Err(console::error(Diagnostic::placeless(message).help(help)))
}

fn show(difference: &Difference, script: &Source) {
    console::error_in(script, &Diagnostic::at(difference.span, "the output differs (- expected, + printed)"));
    for line in &difference.diff {
        let style = match line.chars().next().filter(|_| console::color()) {
            Some('-') => AnsiColor::Red.on_default(),
            Some('+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        console::message(format_args!("{style}{line}{style:#}"));
    }
    match difference.later {
        0 => {}
        1 => console::message("1 later command differs too"),
        later => console::message(format_args!("{later} later commands differ too")),
    }
}

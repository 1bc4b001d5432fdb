//! `playchart verify`.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use playchart::{Chart, InputId};
use playchart_analysis::verify::{Limits, Outcome, Progress, Verdict, is_in_range, verify};
use playchart_compiler::diagnostic::Diagnostic;
use playchart_compiler::model::Model;
use playchart_compiler::syntax::literal::Unit;
use playchart_script::Command;

use crate::failure::Failure;
use crate::paths::{CHART, PLAY, as_argument, has_extension};
use crate::{console, inputs};

/// Beyond this, the states could not be numbered.
const MOST_STATES: u64 = 4_000_000_000;

#[derive(clap::Args)]
pub struct Verify {
    /// The .chart file
    chart: PathBuf,
    /// Fix an input, for tuning that does not change in play
    #[arg(long = "set", value_name = "INPUT=VALUE")]
    settings: Vec<String>,
    /// Give up after this long, such as 90s or 500ms
    #[arg(long, value_name = "SECONDS", default_value = "50", value_parser = duration)]
    time_limit: Duration,
    /// Give up when the search takes about this much memory
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
    /// Give up after this many states, which is at the same point on any computer
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..=MOST_STATES))]
    state_limit: Option<u64>,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let (number, unit) = text.strip_suffix("ms").map_or((text.strip_suffix('s').unwrap_or(text), "s"), |it| (it, "ms"));
    let nanoseconds = Unit::named(unit).and_then(|unit| unit.nanoseconds(number, 0)).filter(|&length| length > 0);
    nanoseconds.map(Duration::from_nanos).ok_or("write a number of seconds above zero, such as 90")
}

impl Verify {
    pub fn execute(self) -> Result<(), Failure> {
        if has_extension(&self.chart, PLAY) {
            let mistake = Diagnostic::placeless(format!("{} is a script, not a chart", self.chart.display()));
            let help = format!("write `playchart verify {}`", as_argument(&self.chart.with_extension(CHART)));
            return Err(console::usage_error(mistake.help(help)));
        }
        let model = inputs::model(&self.chart)?;
        let fixed = fixed_inputs(&model, &self.settings).map_err(console::usage_error)?;
        let limits = Limits {
            time: self.time_limit,
            memory: usize::try_from(u64::from(self.memory_limit) << 20).unwrap_or(usize::MAX),
            states: self.state_limit.unwrap_or(MOST_STATES),
        };
        let mut meter = Meter::new(self.quiet);
        let outcome = verify(&model, &fixed, limits, &mut |progress| meter.show(progress));
        meter.erase();
        match &outcome.verdict {
            Verdict::Proved => print_goals(&outcome),
            Verdict::Broken(counterexample) => {
                console::written(io::stdout().write_all(counterexample.transcript.as_bytes()))?;
                console::message(counterexample.error.render(&model.sources, console::color()));
                // The last goal is that the chart settles, which is no news here.
                for goal in outcome.goals.iter().rev().skip(1).rev().filter(|goal| goal.is_proved) {
                    console::message(format_args!("proved: {}", goal.text));
                }
                Err(Failure::Error)
            }
            Verdict::Unknown(reasons) => {
                print_goals(&outcome)?;
                reasons.iter().for_each(|reason| console::message(format_args!("no verdict: {reason}")));
                Err(Failure::NoVerdict)
            }
        }
    }
}

/// Reads each `--set` as a script's `set`. Of two for one input, the later counts.
fn fixed_inputs(model: &Model, settings: &[String]) -> Result<Vec<(InputId, u64)>, Diagnostic> {
    let (chart, mut fixed) =
        (LazyCell::new(|| Chart::from_image(playchart_compiler::observable(model))), BTreeMap::new());
    for setting in settings {
        let mistake = |why: &str| Diagnostic::placeless(format!("cannot use `--set {setting}`: {why}"));
        let (name, value) = setting.split_once('=').ok_or_else(|| mistake("write INPUT=VALUE, such as `speed=2.5`"))?;
        let command = Command::parse(&format!("set {name} {value}"), &chart)
            .map_err(|error| Diagnostic { help: error.help, ..mistake(&error.message) })?;
        let Some(Command::Set(name, value)) = command else { unreachable!("the line starts with `set`") };
        let (id, input) = (0..).zip(&model.inputs).find(|input| input.1.name.text == name).expect("it was looked up");
        let word = value.to_word(input.ty).expect("it was read as that type");
        if !is_in_range(input, word) {
            return Err(mistake(&format!("that is outside the declared range of `{name}`")));
        }
        fixed.insert(InputId(id), word);
    }
    Ok(fixed.into_iter().collect())
}

fn print_goals(outcome: &Outcome) -> Result<(), Failure> {
    for goal in &outcome.goals {
        console::print(format_args!("{}: {}", if goal.is_proved { "proved" } else { "unknown" }, goal.text))?;
    }
    if outcome.goals.len() == 1 {
        console::message("note: the chart makes no promise; write an invariant with `always`, or a `reachable` goal");
    }
    if outcome.may_overflow {
        console::message(
            "note: deferred events may pile up past 256, which is a fault; a proof covers play up to there",
        );
    }
    Ok(())
}

/// Shows progress: on one line that it rewrites at a terminal, and otherwise on a new line now and then.
struct Meter {
    is_terminal: bool,
    due: Duration,
    /// That of the line which is on the terminal.
    width: usize,
}

impl Meter {
    const FIRST: Duration = Duration::from_secs(1);
    const AT_A_TERMINAL: Duration = Duration::from_millis(250);
    const IN_A_LOG: Duration = Duration::from_secs(5);

    fn new(is_quiet: bool) -> Self {
        Self {
            is_terminal: io::stderr().is_terminal(),
            due: if is_quiet { Duration::MAX } else { Self::FIRST },
            width: 0,
        }
    }

    fn show(&mut self, &Progress { elapsed, states, memory, proved: (proved, goals), is_broken }: &Progress) {
        if elapsed < self.due {
            return;
        }
        self.due = elapsed + if self.is_terminal { Self::AT_A_TERMINAL } else { Self::IN_A_LOG };
        let (doing, seconds, mib) =
            (if is_broken { "shortening" } else { "searching" }, elapsed.as_secs(), memory >> 20);
        let line = format!("{doing}: {seconds} s, {states} states, {mib} MiB, {proved} of {goals} goals proved");
        if self.is_terminal {
            self.width = self.width.max(line.len());
            _ = write!(io::stderr(), "\r{line:0$}", self.width);
        } else {
            console::message(line);
        }
    }

    fn erase(&self) {
        if self.width > 0 {
            _ = write!(io::stderr(), "\r{:1$}\r", "", self.width);
        }
    }
}

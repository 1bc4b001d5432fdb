//! Puts what the proofs and searches have found into words.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::time::Duration;

use indexmap::IndexSet;
use playchart_compiler::diagnostic::Diagnostic;
use playchart_compiler::model::{Expr, Model, PromiseKind, Stmt};
use playchart_compiler::source::Source;
use playchart_compiler::text::MOST_BYTES;
use playchart_core::outline::{InputId, StateId, VarId};
use playchart_script::command::{Command, lines};
use playchart_script::transcript::{self, Session};

use super::goal::{Cadence, Goal, HITCH, Scope};
use super::scheduler::Results;
use super::validator::Play;
use crate::search::{Budget, MOST_COUNTED, Stop};
use crate::space::Moment;
use crate::subject::{MOST_WRITTEN_OUT, Promise};

/// More held events than this at once are worth a mention as the reason for a large search.
const MANY_HELD: usize = 8;
/// A replay that prints its output takes up to about this many times as long as one that does not.
const COST_OF_PRINTING: u32 = 20;

/// A play that breaks a goal.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// What is broken, and why a shorter play may break it too.
    pub error: Diagnostic,
    /// The script, with its output.
    pub transcript: String,
    /// Whether no play with such ticks and fewer calls breaks it.
    pub is_shortest: bool,
}

/// The answer for a whole chart.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// Every goal holds.
    Proved,
    /// One does not.
    Broken(Counterexample),
    /// Neither is known, for these reasons.
    Unknown(Vec<String>),
}

/// The answer for one goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GoalReport {
    /// The goal, and the ticks for which it is proved unless those are all.
    pub text: String,
    /// Whether it is proved for any ticks.
    pub is_proved: bool,
}

/// All that was found.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The answer.
    pub verdict: Verdict,
    /// Each promise, and then that the chart settles.
    pub goals: Vec<GoalReport>,
    /// Whether some play may hold more events than a machine can. A proof covers a play only up to that fault.
    pub may_overflow: bool,
    /// How many snapshots were found.
    pub states: u64,
}

impl Outcome {
    pub(super) fn too_large() -> Self {
        let reason = format!("with its `let`s and tags written out, the chart has more than {MOST_WRITTEN_OUT} terms");
        Self { verdict: Verdict::Unknown(vec![reason]), goals: Vec::new(), may_overflow: false, states: 0 }
    }
}

pub struct Reporter<'a> {
    pub chart: &'a Model,
    pub fixed: &'a [(InputId, u64)],
    pub promises: &'a [Promise],
    pub cadences: &'a [Cadence],
    pub results: &'a Results,
    pub budget: &'a Budget,
}

impl Reporter<'_> {
    pub fn outcome(&self) -> Outcome {
        let results = self.results;
        let verdict = match &results.broken {
            Some(play) => Verdict::Broken(self.counterexample(play)),
            None if results.goals.iter().all(|goal| results.is_proved(goal)) => Verdict::Proved,
            None => Verdict::Unknown(self.reasons()),
        };
        let report = |(at, goal): (usize, &Goal)| GoalReport {
            text: self.name(at) + &self.ticks_covered(goal),
            is_proved: !goal.proofs.is_empty(),
        };
        let goals = results.goals.iter().enumerate().map(report).collect();
        Outcome { verdict, goals, may_overflow: self.may_overflow(), states: self.budget.states }
    }

    /// A promise as it is written, on one line, or else the goal that every chart has.
    fn name(&self, goal: usize) -> String {
        let Some(promise) = self.promises.get(goal) else { return "the chart always settles".into() };
        let written = &self.chart.sources[promise.span.file as usize].text()[promise.span.range()];
        let keyword = if promise.kind == PromiseKind::Always { "always" } else { "reachable" };
        let claim = written.split_whitespace().collect::<Vec<_>>().join(" ");
        match promise.state {
            StateId::CHART => format!("`{keyword} {claim}`"),
            state => format!("`{keyword} {claim}` in {}", self.chart.state(state).name.text),
        }
    }

    fn cadence_names(&self, goal: &Goal, are_proved: bool) -> String {
        let cadences = self.cadences.iter().enumerate().filter(|&(at, _)| goal.is_proved_for(at) == are_proved);
        cadences.map(|cadence| &*cadence.1.name).collect::<Vec<_>>().join(", ")
    }

    fn ticks_covered(&self, goal: &Goal) -> String {
        let is_bounded = goal.proofs.contains(&Scope::Bounded) && !self.chart.has_rate;
        match goal.proofs.is_empty() || goal.proofs.contains(&Scope::Any) {
            true => String::new(),
            false if is_bounded => format!(", for ticks of up to {} ms", HITCH / 1_000_000),
            false => format!(", for ticks at {}", self.cadence_names(goal, true)),
        }
    }

    /// A game can send a deferred event again and again, unless the chart discards it.
    fn may_overflow(&self) -> bool {
        let mut deferred: BTreeSet<_> = self.chart.states.iter().flat_map(|state| state.defers.clone()).collect();
        self.chart.each_stmt(&mut |stmt| {
            if let Stmt::Discard(events) = stmt {
                deferred.retain(|event| !events.contains(event));
            }
        });
        deferred.iter().any(|event| !self.chart.events[event.index()].is_private) || self.results.most_held > MANY_HELD
    }

    /// Commands that print what a promise reads.
    fn readings(&self, promise: &Promise) -> String {
        let (chart, mut names) = (self.chart, BTreeSet::new());
        promise.claim.walk(&mut |part| {
            names.extend(match part {
                Expr::Input(input) => Some(chart.inputs[input.index()].name.text.clone()),
                Expr::Var(var) if !chart.vars[var.index()].is_private => Some(self.full_name(*var)),
                Expr::Tag(tag) => Some(tag.name.text.clone()),
                _ => None,
            });
            !matches!(part, Expr::Tag(_))
        });
        names.into_iter().fold("state\n".into(), |commands, name| format!("{commands}get {name}\n"))
    }

    fn full_name(&self, var: VarId) -> String {
        let var = &self.chart.vars[var.index()];
        match var.state {
            StateId::CHART => var.name.text.clone(),
            state => format!("{}.{}", self.chart.state(state).name.text, var.name.text),
        }
    }

    fn counterexample(&self, play: &Play) -> Counterexample {
        let promise = self.promises.get(play.goal);
        let noun = if promise.is_some_and(|it| it.kind == PromiseKind::Always) { "invariant" } else { "promise" };
        let named = format!("{noun} {}", self.name(play.goal));
        let mut script = match (promise, play.moment) {
            (None, _) => "# The last command ends in a fault.\n".into(),
            _ if play.violation.to.is_some() => format!("# After this, no play can keep the {named}.\n"),
            (_, Moment::End) => format!("# After this, the {named} is false.\n"),
            (_, Moment::Inside(_)) => format!("# The {named} is false at a settle partway through the last command.\n"),
            (_, Moment::Finishing) => format!("# The {named} is false as the machine finishes.\n"),
        };
        let settings = self.fixed.iter().filter_map(|&(id, word)| Command::set(&play.chart.image().outline, id, word));
        script += &(lines(settings.chain(play.commands.clone()), self.chart.frame).join("\n") + "\n");
        script.extend(promise.filter(|_| play.moment == Moment::End).map(|promise| self.readings(promise)));

        // With more output than a script may hold or the time limit allows, the commands alone still replay.
        let (source, mut printed) = (Source::new(String::new(), None, script.clone()), Vec::new());
        let time_left = self.budget.limits.time.saturating_sub(self.budget.elapsed()).max(Duration::from_millis(500));
        if play.took * COST_OF_PRINTING < time_left {
            _ = transcript::run(&mut Session::new(&play.chart), &source, &mut printed);
        }
        let printed = String::from_utf8(printed).ok().filter(|text| (1..=MOST_BYTES).contains(&text.len()));
        let ticks = match self.results.cadence {
            0 => String::new(),
            other => format!(" by ticks at {}", self.cadences[other].name),
        };
        let error = match promise {
            Some(promise) => Diagnostic::at(promise.span, format!("the {named} is broken{ticks}")),
            None => Diagnostic::placeless(play.fault.clone().unwrap_or_default()),
        };
        let (help, transcript) = (self.doubt_of_length(play), printed.unwrap_or(script));
        Counterexample { is_shortest: help.is_none(), error: Diagnostic { help, ..error }, transcript }
    }

    /// Why a play with fewer calls may break the goal too.
    fn doubt_of_length(&self, play: &Play) -> Option<String> {
        if !self.results.is_shortest {
            return Some("a shorter play may break it too; the search for one did not come to an end".into());
        }
        let (sampled, calls) = (&self.results.goals[play.goal].sampled, play.violation.length.calls);
        let names = sampled.iter().filter(|it| it.1.1 < calls).map(|it| &**it.0).collect::<Vec<_>>().join(", ");
        let doubt = format!("this play is the shortest only among the values that were sampled for {names}");
        (!names.is_empty()).then_some(doubt)
    }

    fn stopped(&self, stop: Stop) -> String {
        let (limits, results) = (self.budget.limits, self.results);
        let mut text = match stop {
            Stop::Time => format!("the time limit of {} s", limits.time.as_secs_f64()),
            Stop::Memory => format!("the memory limit of {} MiB", limits.memory >> 20),
            Stop::States => format!("the limit of {} states", limits.states),
        } + &format!(" stopped the search, which had tried plays of up to {} calls", results.depth);
        let vars = (0..self.chart.vars.len() as u32).map(VarId);
        for var in vars.filter(|&var| self.budget.values_seen(var) > MOST_COUNTED) {
            _ = write!(text, "; `{}` takes more than {MOST_COUNTED} values", self.full_name(var));
        }
        if results.most_held > MANY_HELD {
            _ = write!(text, "; deferred events pile up, {} or more at once", results.most_held);
        }
        text
    }

    /// Why there is no verdict.
    fn reasons(&self) -> Vec<String> {
        let results = self.results;
        let mut reasons = Vec::from_iter(results.stop.map(|stop| self.stopped(stop)));
        for (at, goal) in results.goals.iter().enumerate().filter(|(_, goal)| !results.is_proved(goal)) {
            let named = self.name(at);
            reasons.extend(goal.sampled.values().map(|sampled| sampled.0.clone()));
            if goal.is_cut_short && results.stop.is_none() {
                reasons.push("a single call can go too many ways to try them all".into());
            }
            reasons.extend(goal.caveat.iter().map(|(caveat, place)| match caveat.is_nan {
                true => format!("{named} fails if {place} is NaN; if the game never gives that, declare a range"),
                false => format!("{named} fails if {place} gives two answers in one call, for different arguments"),
            }));
            if goal.unconfirmed > 0 {
                reasons.push(format!("{named} fails after some run of draws for which no seed was found"));
            }
            if !goal.proofs.is_empty() {
                let open = self.cadence_names(goal, false);
                reasons.push(format!("{named} is not decided for ticks at {open}; a `rate` rules those out"));
            }
        }
        let unread = "whether there is a way back depends on an input that the chart has not read since it was set";
        reasons.extend(reasons.is_empty().then(|| unread.into()));
        IndexSet::<_>::from_iter(reasons).into_iter().collect()
    }
}

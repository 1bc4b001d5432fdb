//! Looks for a run of the interpreter that confirms what a lint suspects.
//!
//! A search that goes straight to the place is quick, but skips what play does on the way. So a suspicion that depends on
//! variables or on other states must be met by a search from the start, unless that never gets to the place.

use std::rc::Rc;
use std::time::Duration;

use foldhash::HashSet;
use playchart_compiler::model::{Expr, Model};
use playchart_core::Value;
use playchart_core::observe::Signal;
use playchart_core::outline::{EventId, RuleId, StateId};

use super::warning::listed;
use crate::search::{Budget, Limits, Purpose, Search};
use crate::space::{Abstraction, End, Stage, StateSpace};
use crate::structure::{Facts, chain, leaves};
use crate::subject::{Place, Role, Subject};

/// The work for one search from the start, for one that goes to a place, and for all of those together.
const WORK_FROM_THE_START: u64 = 120_000;
const WORK_AT_A_PLACE: u64 = 30_000;
const WORK_AT_ALL_PLACES: u64 = 600_000;
/// A search from the start would see too little of a chart with more states and rules than this.
const LARGEST_CHART: usize = 1000;
const MOST_VALUES: u64 = 16;
/// Long enough to get through a minute, and short enough to send an event during an animation.
const TICK: u64 = 100_000_000;
const MOST_SHOWN: usize = 4;

type Judge<'a, T> = Box<dyn Fn(&Run<'_>) -> Option<T> + 'a>;

/// Something that a chart may do in one call.
pub struct Suspicion<'a, T> {
    /// The states to be in.
    places: Vec<StateId>,
    /// The events of the rules that have a part in it.
    events: Vec<EventId>,
    /// What it depends on.
    leaves: Vec<Expr>,
    judge: Judge<'a, T>,
}

impl<'a, T> Suspicion<'a, T> {
    /// `judge` gives what a run shows of it, if anything.
    pub fn new(model: &Model, at: Vec<StateId>, rules: &[RuleId], judge: impl Fn(&Run<'_>) -> Option<T> + 'a) -> Self {
        let links = rules.iter().flat_map(|&rule| chain(model, rule)).map(|link| model.rule(link));
        let leaves = leaves(links.flat_map(|rule| rule.condition.iter().chain(rule.scores())));
        let events = rules.iter().flat_map(|&rule| model.rule(rule).events()).copied().collect();
        Self { places: at, events, leaves, judge: Box::new(judge) }
    }

    /// It depends on some values besides the conditions of its rules.
    pub fn reading<'e>(self, values: impl IntoIterator<Item = &'e Expr>) -> Self {
        Self { leaves: [self.leaves, leaves(values)].concat(), ..self }
    }
}

/// What the interpreter did in one call.
pub struct Run<'a> {
    pub space: &'a StateSpace,
    /// The rules taken and locked out, and the states entered and exited. `Tried` marks a choice that took no rule.
    pub signals: &'a [Signal],
    pub is_unsettled: bool,
    leaves: &'a [Expr],
}

impl Run<'_> {
    /// For each time that a rule was taken, what followed until the machine next came to rest.
    pub fn after(&self, rule: RuleId) -> impl Iterator<Item = &[Signal]> {
        let runs = self.signals.split(|signal| *signal == Signal::Tried);
        runs.filter_map(move |run| Some(&run[run.iter().position(|signal| *signal == Signal::Taken(rule))? + 1..]))
    }

    /// The values that the suspicion depends on, such as " while `sees` is true and `hp` is 3", or nothing. A variable
    /// counts if the run has left it alone, or is still going.
    pub fn case(&self) -> String {
        let (StateSpace { subject, harness, from, layout, .. }, mut seen) = (self.space, HashSet::default());
        let answers = self.space.last_run().answers.iter().map(|answer| (answer.place(), answer.word));
        let value = |leaf: &Expr| match *leaf {
            Expr::Input(id) => answers.clone().find(|it| subject.role(it.0) == Some(Role::Input(id))),
            Expr::Query(id, _) => answers.clone().find(|it| it.0 == Place::Result(id)),
            Expr::Var(id) if subject.uses.read.contains_key(&Place::Var(id)) => {
                let word = harness.read(harness.chart.image.outline.vars[id.index()].slot);
                let is_unchanged = from.stage == Stage::Resting && from.words[layout.vars.start + id.index()] == word;
                (self.is_unsettled || is_unchanged).then_some((Place::Var(id), word))
            }
            _ => None,
        };
        let values = self.leaves.iter().filter_map(value).filter(|value| seen.insert(value.0));
        let values = values.map(|(it, word)| (subject.name(it), Value::from_word(it.ty(&subject.model), word)));
        let values = listed(values.map(|(name, value)| format!("{name} is {value}")), MOST_SHOWN);
        if values.is_empty() { values } else { format!(" while {values}") }
    }
}

/// The exits and entries of the step with which some signals begin.
pub fn first_step(signals: &[Signal]) -> &[Signal] {
    signals.split(|signal| matches!(signal, Signal::Taken(_))).find(|step| !step.is_empty()).unwrap_or_default()
}

/// What runs have shown of each suspicion, in their order. `model` is the chart of `facts`, perhaps with narrower ranges.
pub fn confirm<T>(facts: &Facts<'_>, model: &Model, suspicions: Vec<Suspicion<'_, T>>) -> Vec<T> {
    if suspicions.is_empty() {
        return Vec::new();
    }
    let subject = Rc::new(Subject::new(Model { counts_frames: false, ..model.clone() }, Vec::new(), false));
    let observed = Abstraction { is_observed: true, ..Abstraction::exact(&[TICK], MOST_VALUES) };
    let mut space = StateSpace::new(subject, observed, None).expect("it is exact");
    let (all_events, mut seen) = (space.events.clone(), Vec::from_iter(suspicions.iter().map(|_| None)));
    let mut look = |at: usize, space: &StateSpace, end: End| {
        let (Suspicion { leaves, judge, .. }, signals) = (&suspicions[at], &space.last_run().signals);
        let run = Run { space, signals, is_unsettled: end == End::Unsettled, leaves };
        seen[at] = seen[at].take().or_else(|| judge(&run));
        seen[at].is_some()
    };
    let (mut open, mut entered) = (Vec::from_iter(0..suspicions.len()), HashSet::default());
    if model.states.len() + model.rules.len() <= LARGEST_CHART {
        entered.insert(StateId::CHART);
        let search = explore(space, WORK_FROM_THE_START, &mut |space, end| {
            let signals = space.last_run().signals.iter();
            entered.extend(signals.filter_map(|it| if let Signal::Enter(it) = *it { Some(it) } else { None }));
            open.retain(|&at| !look(at, space, end));
            open.is_empty()
        });
        open.retain(|_| !search.is_over() || search.is_cut_short);
        space = search.space;
    }
    // Every region may take a rule in each call.
    let work_at_a_place = WORK_AT_A_PLACE + 40 * model.each_state().filter(|it| model.is_region(it.0)).count() as u64;
    let until = space.work() + WORK_AT_ALL_PLACES;
    for at in open {
        let Suspicion { places, events, leaves, .. } = &suspicions[at];
        let rests_on_the_past = leaves.iter().any(|leaf| is_decided_by_play(facts, leaf));
        if !(rests_on_the_past && places.iter().all(|place| entered.contains(place))) && space.work() <= until {
            space.events = all_events.iter().filter(|it| rests_on_the_past || events.contains(it)).copied().collect();
            space.start_at.clone_from(places);
            space = explore(space, work_at_a_place, &mut |space, end| look(at, space, end)).space;
        }
    }
    seen.into_iter().flatten().collect()
}

fn explore(space: StateSpace, work: u64, observer: &mut dyn FnMut(&StateSpace, End) -> bool) -> Search {
    let limits = Limits { time: Duration::MAX, memory: usize::MAX, states: u64::MAX };
    let (mut budget, mut search) = (Budget::new(limits, 0), Search::new(space, Purpose::BestFirst));
    (search.effort, search.repeats) = (work / 2, 1000);
    search.run(work, None, &mut budget, observer);
    search
}

/// Whether earlier calls decide a leaf of an expression, and not the game at will.
pub fn is_decided_by_play(facts: &Facts<'_>, leaf: &Expr) -> bool {
    let hull = || facts.reach.known(facts.model, leaf)?.ordered_hull();
    matches!(leaf, Expr::Var(_) | Expr::Active(_) | Expr::Done(_) | Expr::Since(_) | Expr::Ago(_))
        && hull().is_none_or(|hull| hull.low != hull.high)
}

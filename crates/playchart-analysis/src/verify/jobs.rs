//! Plans the searches: one for each part of a chart on which some goals depend, each abstraction and each cadence.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use playchart_compiler::model::{HookKind, PromiseKind};

use super::goal::{Cadence, Scope};
use crate::search::{Budget, DeadEnds, MOST_COUNTED, Purpose, Search};
use crate::space::{Abstraction, StateSpace, Time};
use crate::subject::{Dependencies, Kept, Place, Promise, Subject, untimed};

/// The largest range that the search for the shortest play tries value by value.
pub const MOST_VALUES: u64 = 65_536;
/// How many values a number may have before it becomes abstract. No variable is found to have as many as the last.
const LEVELS: [u64; 4] = [16, 256, MOST_COUNTED, 16 * MOST_COUNTED];
/// How many readings away from a promise each untimed abstraction looks.
const DEPTHS: [u32; 4] = [0, 1, 2, u32::MAX];

/// What a proof by a search would cover, and the lengths of the ticks that it tries.
type Ticks<'a> = (Scope, &'a [u64]);

/// One search. If it is for a proof, it tries one abstraction after another, each finer than the last.
pub struct Job {
    pub subject: Rc<Subject>,
    /// For each goal of the subject, the position of that among the chart's.
    pub goals: Vec<usize>,
    pub purpose: Purpose,
    pub scope: Scope,
    /// Its part of the work of a round.
    pub share: u64,
    pub search: Option<Search>,
    /// How large the search was, and how many dead ends were known, when its graph was last judged.
    pub judged: (usize, usize),
    /// What its abstractions have found.
    pub dead_ends: Vec<DeadEnds>,
    time: Time,
    ticks: Vec<u64>,
    level: usize,
    /// The abstract places of the last search.
    places: Option<BTreeSet<Place>>,
}

/// The searches of each part, for some promises and for the goal at the position `settles` if that is open too. Each part
/// has its own copy of the chart, so it is made only when it is asked for.
pub fn plan<'a>(
    dependencies: &'a Dependencies<'a, 'a>,
    (promises, settles): (&'a [Promise], Option<usize>),
    cadences: &'a [Cadence],
    budget: &Budget,
) -> impl Iterator<Item = Vec<Job>> + use<'a> {
    let by_part = |depths: &[Option<u32>], counts: &dyn Fn(&Promise) -> bool| {
        let mut groups = BTreeMap::<Kept, Vec<Promise>>::new();
        for promise in promises.iter().filter(|promise| counts(promise)).take_while(|_| budget.has_time()) {
            let parts = BTreeSet::from_iter(depths.iter().map(|&depth| dependencies.of(promise, depth)));
            parts.into_iter().for_each(|kept| groups.entry(kept).or_default().push(promise.clone()));
        }
        groups.into_iter()
    };
    let untimed = by_part(&DEPTHS.map(Some), &|promise| promise.kind == PromiseKind::Always).map(|(kept, promises)| {
        let subject = Rc::new(untimed(dependencies, kept, promises));
        vec![Job::new(&subject, None, Purpose::Proof, Time::Exact, (Scope::Any, &[0]))]
    });
    // A fault anywhere ends a play, so only a chart that surely settles can be taken apart.
    let whole = settles.into_iter().map(|_| (dependencies.tree.model.clone(), promises.into()));
    let parts = by_part(&[None], &|_| settles.is_none()).map(|(kept, promises)| (dependencies.slice(&kept), promises));
    let subjects = whole.chain(parts).map(|(model, promises)| Rc::new(Subject::new(model, promises, false)));
    untimed.chain(subjects.map(move |subject| timed_jobs(subject, settles, cadences)))
}

fn timed_jobs(subject: Rc<Subject>, settles: Option<usize>, cadences: &[Cadence]) -> Vec<Job> {
    let job = |purpose, time, ticks| Job::new(&subject, settles, purpose, time, ticks);
    let exact = |ticks| [Purpose::Shortest, Purpose::BestFirst, Purpose::Proof].map(|it| job(it, Time::Exact, ticks));
    if !subject.has_time() {
        return exact((Scope::Any, &cadences[0].lengths[..])).into();
    }
    // A way back may need ticks that are short enough to find a moment, so a player can also choose the steady ones.
    let longest = |count| cadences.iter().flat_map(|cadence| cadence.lengths.iter().copied().take(count)).max();
    let has_reachable = subject.probe.promises.iter().any(|promise| promise.kind == PromiseKind::Reachable);
    let mut bounds: Vec<_> = longest(1).filter(|_| has_reachable).into_iter().chain(longest(usize::MAX)).collect();
    bounds.dedup();
    let on_grid = (if subject.uses.reads_dt { Scope::Bounded } else { Scope::Any }, &bounds[bounds.len() - 1..]);
    let mut jobs = Vec::from(exact((Scope::Cadence(0), &cadences[0].lengths[..])));
    // A tick stops at each deadline, so its length can show only in a clock that is read, or in how often `update` runs.
    let has_updates = subject.model.states.iter().any(|state| state.has_hook(HookKind::Update));
    let in_classes = if subject.reads_clock() || has_updates { Scope::Bounded } else { Scope::Any };
    jobs.push(job(Purpose::Proof, Time::Classes, (in_classes, &bounds)));
    jobs.extend(Time::on_grid(&subject).map(|time| job(Purpose::Proof, time, on_grid)));
    jobs.extend(cadences.iter().enumerate().skip(1).flat_map(|(at, it)| exact((Scope::Cadence(at), &it.lengths[..]))));
    jobs
}

impl Job {
    fn new(subject: &Rc<Subject>, settles: Option<usize>, purpose: Purpose, time: Time, ticks: Ticks<'_>) -> Self {
        let goals = subject.probe.promises.iter().map(|promise| promise.index).chain(settles).collect();
        let (subject, scope, ticks) = (subject.clone(), ticks.0, ticks.1.into());
        let share = match (purpose, time) {
            (_, Time::Classes) => 4,
            (Purpose::Shortest, _) | (_, Time::OnGrid(_)) => 2,
            _ => 1 + u64::from(subject.is_untimed),
        };
        let (search, judged, dead_ends, level, places) = Default::default();
        Self { subject, goals, purpose, scope, share, search, judged, dead_ends, time, ticks, level, places }
    }

    /// Begins a search if there is none, or if more numbers have turned out to be large. There is none after this if no
    /// abstraction is worth one at present.
    pub fn prepare(&mut self, budget: &Budget) {
        while let Some(&most) = LEVELS.get(self.level).filter(|_| budget.has_time()) {
            let most = if self.purpose == Purpose::Shortest { MOST_VALUES } else { most };
            let mut abstraction = Abstraction::exact(&self.ticks, most);
            if self.purpose == Purpose::Proof {
                abstraction = abstraction.coarse(&self.subject, self.time, |var| budget.values_seen(var));
                if self.time == Time::Exact && abstraction.places.is_empty() && !self.subject.is_untimed {
                    // The search for the shortest play sees as much.
                    return;
                }
            }
            if self.places.as_ref() != Some(&abstraction.places) {
                self.places = Some(abstraction.places.clone());
                let space = StateSpace::new(self.subject.clone(), abstraction, budget.deadline());
                self.search = space.map(|space| Search::new(space, self.purpose));
            }
            if self.search.is_some() {
                return;
            }
            self.level += 1;
        }
    }

    pub fn give_up(&mut self) {
        (self.level, self.search) = (LEVELS.len(), None);
    }

    pub fn bytes(&self) -> usize {
        self.search.as_ref().map_or(0, Search::bytes)
    }

    /// The position of its cadence, or zero if it covers all.
    pub fn cadence(&self) -> usize {
        if let Scope::Cadence(cadence) = self.scope { cadence } else { 0 }
    }
}

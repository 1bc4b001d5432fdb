//! Visits the snapshots of a space, in slices of work, and notes where a goal fails.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use playchart_compiler::model::PromiseKind;

use super::budget::Budget;
use super::graph::Graph;
use super::novelty::Novelty;
use crate::space::{Action, Caveat, End, Moment, Snapshot, StateSpace};
use crate::subject::Place;

/// The most work for all the calls from one snapshot. A draw in a loop can go on forking for ever.
pub const MOST_WORK_FOR_ONE: u64 = 20_000_000;
/// A search that needs every run may spend this many times its usual effort on one snapshot.
const THOROUGH: u64 = 40;
/// What a snapshot takes besides its bytes, with the slack of the growing tables that it is in.
const BYTES_FOR_A_SNAPSHOT: usize = 160;

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Fewest calls first, so that what it finds is shortest.
    Shortest,
    /// The least familiar snapshots first, and each call repeated while that leads somewhere new. It gets deep quickly.
    BestFirst,
    /// Under an abstraction. What it finds may be unreal, but what it does not find cannot happen.
    Proof,
}

/// Is told of each run that has no caveat, and says whether the search has found enough.
pub type Observer<'a> = &'a mut dyn FnMut(&StateSpace, End) -> bool;

/// How hard something is to reach. Any play with no caveat comes before all with one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    /// The first of the play.
    pub caveat: Option<Caveat>,
    pub calls: u32,
}

/// A call that breaks a goal, which is a promise by its index or, after those, that the chart settles.
#[derive(Clone, Copy, Debug)]
pub struct Violation {
    pub goal: usize,
    pub length: Length,
    /// Where the call starts, and for a `reachable` where it leads.
    pub from: u32,
    pub to: Option<u32>,
}

/// The length of a counterexample. Of two with as many calls, one that ends at the bad moment is the better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Length {
    pub calls: u32,
    pub is_inside: bool,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    parent: u32,
    cost: Cost,
    is_expanded: bool,
}

/// What a search knows of one goal.
#[derive(Clone, Copy, Default)]
pub struct GoalStatus {
    /// Whether any call breaks it.
    pub is_suspect: bool,
    pub caveat: Option<Caveat>,
    /// It gives no more violations.
    pub is_muted: bool,
    /// For a `reachable`: each shorter play is known to have a way back.
    pub undecided: Length,
}

pub struct Search {
    pub space: StateSpace,
    pub purpose: Purpose,
    /// The best that has not been taken yet.
    pub violation: Option<Violation>,
    pub goals: Vec<GoalStatus>,
    /// Whether the calls from some snapshot were not all tried.
    pub is_cut_short: bool,
    pub most_held: usize,
    /// What it spends on one snapshot, and how often a best-first search repeats a call.
    pub effort: u64,
    pub repeats: usize,
    /// What it has taken samples of, each with the fewest calls of a play that did.
    pub sampled: BTreeMap<Place, u32>,
    /// Whether its observer has ended it.
    is_called_off: bool,
    /// The first is the unstarted machine.
    pub keys: IndexSet<Box<[u8]>, FixedState>,
    key_bytes: usize,
    /// How many calls the shortest play has that was left untried.
    first_skipped: u32,
    visits: Vec<Visit>,
    queue: BinaryHeap<Reverse<(u32, Cost, u32)>>,
    /// Kept only for `reachable`.
    pub graph: Option<Graph>,
    novelty: Option<Novelty>,
}

impl Search {
    pub fn new(space: StateSpace, purpose: Purpose) -> Self {
        let (promises, mut unstarted) = (&space.subject.probe.promises, Vec::new());
        Snapshot::default().encode(&mut unstarted);
        Self {
            purpose,
            violation: None,
            goals: vec![GoalStatus::default(); promises.len() + 1],
            is_cut_short: false,
            most_held: 0,
            effort: MOST_WORK_FOR_ONE / THOROUGH,
            repeats: 2000,
            sampled: BTreeMap::new(),
            is_called_off: false,
            keys: IndexSet::from_iter([unstarted.into()]),
            key_bytes: 0,
            first_skipped: u32::MAX,
            visits: vec![Visit::default()],
            queue: [Reverse((0, Cost::default(), 0))].into(),
            graph: promises.iter().any(|promise| promise.kind == PromiseKind::Reachable).then(Graph::default),
            novelty: (purpose == Purpose::BestFirst).then(|| Novelty::new(&space.subject)),
            space,
        }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.key_bytes + self.keys.len() * BYTES_FOR_A_SNAPSHOT + self.graph.as_ref().map_or(0, Graph::bytes)
    }

    pub fn is_over(&self) -> bool {
        self.queue.is_empty() || self.is_called_off || self.purpose == Purpose::Proof && !self.can_prove()
    }

    /// Whether it has seen all that the chart can do.
    pub fn is_exhaustive(&self) -> bool {
        self.queue.is_empty() && self.can_prove()
    }

    fn can_prove(&self) -> bool {
        self.purpose != Purpose::BestFirst && !self.is_cut_short && self.sampled.is_empty()
    }

    /// In a search for the shortest, no violation that is still to come is shorter than this.
    pub fn horizon(&self) -> Length {
        let next = self.queue.peek().map(|next| next.0.1).filter(|cost| cost.caveat.is_none());
        Length { calls: next.map_or(u32::MAX, |cost| cost.calls + 1).min(self.first_skipped), is_inside: false }
    }

    /// The snapshots from the unstarted one to this.
    pub fn path_to(&self, last: u32) -> Vec<Box<[u8]>> {
        let back = std::iter::successors(Some(last), |&node| (node != 0).then(|| self.visits[node as usize].parent));
        Vec::from_iter(back).into_iter().rev().map(|node| self.keys[node as usize].clone()).collect()
    }

    /// Goes on for about this much work, or until nothing shorter than `known` can come.
    pub fn run(&mut self, work: u64, known: Option<Length>, budget: &mut Budget, observer: Observer<'_>) {
        let until = self.space.work() + work;
        while self.space.work() < until && !self.is_over() && budget.stop(self.bytes()).is_none() {
            let best = known.into_iter().chain(self.violation.map(|violation| violation.length)).min();
            if self.purpose == Purpose::Shortest && best.is_some_and(|best| best <= self.horizon()) {
                return;
            }
            let Some(Reverse((_, _, node))) = self.queue.pop() else { return };
            let Visit { cost, is_expanded, .. } = self.visits[node as usize];
            let is_too_far = best.is_some_and(|best| best.calls <= cost.calls + 1);
            if !is_expanded && (!is_too_far || self.purpose != Purpose::BestFirst) {
                self.expand(node, budget, observer);
            }
        }
    }

    fn expand(&mut self, node: u32, budget: &mut Budget, observer: Observer<'_>) {
        self.visits[node as usize].is_expanded = true;
        self.space.load(&self.keys[node as usize]);
        let (started, mut is_whole, mut fresh) = (self.space.work(), true, Vec::new());
        let mut has_more = true;
        while has_more {
            let end = self.space.run();
            let (to, is_fresh) = self.note(node, end, budget, observer);
            let Self { space, graph, purpose, .. } = self;
            is_whole &= space.last_run().sampled.is_empty() && (to.is_some() || end != End::Running);
            if is_fresh && *purpose == Purpose::BestFirst && space.call.action != Action::Start {
                fresh.extend(to.map(|to| (to, space.call.clone(), space.last_run().answers.clone())));
            }
            graph.iter_mut().for_each(|graph| graph.add_edge(to, space));
            has_more = space.next_run().choices.advance(|fork| graph.iter_mut().for_each(|it| it.close(fork)));
            let needs_every_run = self.purpose == Purpose::Shortest && self.violation.is_none() && !self.is_cut_short;
            let until = started + self.effort * if needs_every_run { THOROUGH } else { 1 };
            let is_hopeless = self.purpose == Purpose::Proof && self.is_cut_short;
            if end == End::Late || has_more && (is_hopeless || self.must_stop(until, budget)) {
                (self.is_cut_short, is_whole) = (true, false);
                self.first_skipped = self.first_skipped.min(self.visits[node as usize].cost.calls + 1);
                break;
            }
        }
        self.graph.iter_mut().for_each(|graph| graph.finish(node, is_whole));
        for (mut to, call, answers) in fresh {
            (self.space.call, self.space.next_run().answers) = (call, answers);
            for _ in 0..self.repeats {
                if self.must_stop(started + self.effort, budget) {
                    return;
                }
                let end = self.space.repeat(&self.keys[to as usize]);
                let (Some(next), true) = self.note(to, end, budget, observer) else { break };
                to = next;
            }
        }
    }

    fn must_stop(&self, until: u64, budget: &Budget) -> bool {
        self.space.work() > until || self.is_called_off || budget.stop(self.bytes()).is_some()
    }

    /// Takes in the last run. Gives where it has led, and whether that is new or nearer than before.
    fn note(&mut self, from: u32, end: End, budget: &mut Budget, observer: Observer<'_>) -> (Option<u32>, bool) {
        let caveat = self.space.caveat();
        let cost = self.cost_after(from, caveat);
        for &place in &self.space.last_run().sampled {
            self.sampled.entry(place).and_modify(|calls| *calls = cost.calls.min(*calls)).or_insert(cost.calls);
        }
        self.is_called_off |= caveat.is_none() && observer(&self.space, end);
        for at in (0..self.space.harness.monitor.findings.len()).filter(|_| end != End::Late) {
            let finding = self.space.harness.monitor.findings[at];
            if self.space.subject.probe.promises[finding.promise].kind == PromiseKind::Always {
                self.suspect(finding.promise, cost, matches!(finding.moment, Moment::Inside(_)), from, None);
            }
        }
        if end == End::Unsettled {
            // An abstract loop may be unreal, and could fork a thousand times over.
            self.is_cut_short |= self.purpose == Purpose::Proof;
            self.suspect(self.goals.len() - 1, cost, false, from, None);
        }
        let goes_on = end == End::Running && (caveat.is_none() || self.purpose != Purpose::BestFirst);
        if goes_on { self.reach(from, cost, budget) } else { (None, false) }
    }

    /// That of a play that reaches a snapshot and makes one more call.
    pub fn cost_after(&self, node: u32, caveat: Option<Caveat>) -> Cost {
        let Cost { caveat: earlier, calls } = self.visits[node as usize].cost;
        Cost { caveat: earlier.or(caveat.filter(|_| self.purpose != Purpose::Proof)), calls: calls + 1 }
    }

    pub fn suspect(&mut self, goal: usize, cost: Cost, is_inside: bool, from: u32, to: Option<u32>) {
        let (status, length) = (&mut self.goals[goal], Length { calls: cost.calls, is_inside });
        status.is_suspect = true;
        status.caveat = status.caveat.or(cost.caveat);
        let is_shown = cost.caveat.is_none() && !status.is_muted && self.purpose != Purpose::Proof;
        if is_shown && self.violation.is_none_or(|best| length < best.length) {
            self.violation = Some(Violation { goal, length, from, to });
        }
    }

    fn reach(&mut self, parent: u32, cost: Cost, budget: &mut Budget) -> (Option<u32>, bool) {
        let space = &self.space;
        let node = match self.keys.get_index_of(&space.key[..]) {
            Some(node) if cost >= self.visits[node].cost => return (Some(node as u32), false),
            Some(node) => {
                self.visits[node] = Visit { parent, cost, ..self.visits[node] };
                node
            }
            None => {
                self.key_bytes += space.key.len();
                self.most_held = self.most_held.max(space.to.held.len());
                budget.count(&space.to.words[space.layout.vars.clone()]);
                self.visits.push(Visit { parent, cost, is_expanded: false });
                self.keys.insert_full(space.key[..].into()).0
            }
        };
        let familiarity = self.novelty.as_mut().map_or(0, |novelty| novelty.familiarity(space));
        self.queue.push(Reverse((familiarity, cost, node as u32)));
        (Some(node as u32), true)
    }
}

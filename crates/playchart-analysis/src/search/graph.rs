//! The graph of snapshots and calls, and the snapshots in it from which a `reachable` can still be met.

use std::ops::Range;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::budget::Budget;
use crate::space::{Caveat, Fork, StateSpace};

/// Where a run leads that has finished or ended in a fault.
const NOWHERE: u32 = u32::MAX;
const BYTES_FOR_A_NODE: usize = 96;

/// What has happened in a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label {
    /// The promises that were true at some moment, and those that are false at its end with their state active.
    pub findings: SmallVec<[(usize, bool); 2]>,
    progressing: SmallVec<[usize; 4]>,
    pub caveat: Option<Caveat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub to: u32,
    label: u32,
}

/// The runs from one snapshot are a tree of forks, in postfix order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Run(Edge),
    /// A player picks one of this many.
    Choice(u32),
    /// It may be any of this many.
    Guess(u32),
}

#[derive(Default)]
pub struct Graph {
    /// For each snapshot: where its items are, and whether every run from it is there.
    nodes: Vec<(Range<usize>, bool)>,
    items: Vec<Item>,
    labels: IndexSet<Label, FixedState>,
    /// Those of the snapshot in hand.
    open: Vec<Item>,
}

/// For each snapshot, those that lead to it.
pub type Sources = Vec<SmallVec<[u32; 4]>>;

impl Graph {
    /// With room for its tables to grow, and for its [`Sources`].
    pub fn bytes(&self) -> usize {
        self.items.len() * (2 * size_of::<Item>() + size_of::<u64>()) + self.nodes.len() * BYTES_FOR_A_NODE
    }

    pub fn add_edge(&mut self, to: Option<u32>, space: &StateSpace) {
        let findings = space.harness.monitor.findings.iter().map(|it| (it.promise, it.is_true)).collect();
        let label = Label { findings, progressing: space.progress.measures[..].into(), caveat: space.caveat() };
        let label = self.labels.insert_full(label).0;
        self.open.push(Item::Run(Edge { to: to.unwrap_or(NOWHERE), label: label as u32 }));
    }

    pub fn close(&mut self, fork: Fork) {
        self.open.push(if fork.is_guess { Item::Guess } else { Item::Choice }(fork.ways as u32));
    }

    pub fn finish(&mut self, node: u32, is_whole: bool) {
        // With no guess the tree does not matter, and most runs lead to the same few places.
        if !self.open.iter().any(|item| matches!(item, Item::Guess(_))) {
            self.open.retain(|item| matches!(item, Item::Run(_)));
            self.open.sort_unstable();
            self.open.dedup();
        }
        self.nodes.resize(self.nodes.len().max(node as usize + 1), (0..0, false));
        self.nodes[node as usize] = (self.items.len()..self.items.len() + self.open.len(), is_whole);
        self.items.append(&mut self.open);
    }

    fn items(&self, node: u32) -> &[Item] {
        self.nodes.get(node as usize).map_or(&[], |node| &self.items[node.0.clone()])
    }

    /// Those that lead somewhere.
    pub fn edges(&self, node: u32) -> impl Iterator<Item = (Edge, &Label)> {
        self.items(node).iter().filter_map(|item| match *item {
            Item::Run(edge) if edge.to != NOWHERE => Some((edge, &self.labels[edge.label as usize])),
            _ => None,
        })
    }

    pub fn sources(&self, nodes: usize) -> Sources {
        let mut sources = vec![SmallVec::new(); nodes];
        for from in 0..nodes as u32 {
            self.edges(from).for_each(|(edge, _)| sources[edge.to as usize].push(from));
        }
        sources.iter_mut().for_each(SmallVec::dedup);
        sources
    }

    /// The snapshots from which some run might meet a promise. Those that `is_dead` names are known not to.
    pub fn may_reach(&self, promise: usize, sources: &Sources, is_dead: &[bool]) -> Vec<bool> {
        let is_met = |label: u32| self.labels[label as usize].findings.contains(&(promise, true));
        let meets = |item: &Item| matches!(item, Item::Run(edge) if is_met(edge.label));
        let is_whole = |node: u32| self.nodes.get(node as usize).is_some_and(|node| node.1);
        let first = (0..sources.len() as u32).filter(|&node| !is_whole(node) || self.items(node).iter().any(meets));
        let mut reaches = vec![false; sources.len()];
        spread(sources, first.collect(), &mut reaches, |node, _| !is_dead[node as usize]);
        reaches
    }

    /// The snapshots from which a player can meet a promise whatever the guesses turn out to be. If time runs out, some
    /// of them.
    ///
    /// An abstract clock may seem to stay as it is for ever, but a real one does not. So a set of snapshots counts too if a
    /// player can keep one clock running in it for as long as no run leads to a snapshot that counts already. The same
    /// goes for an abstract `int` that a player can keep rising or falling.
    pub fn surely_reach(&self, promise: usize, sources: &Sources, budget: &Budget) -> Vec<bool> {
        let (nodes, mut sure) = (0..sources.len() as u32, vec![false; sources.len()]);
        let meets = Vec::from_iter(self.labels.iter().map(|label| label.findings.contains(&(promise, true))));
        let leads_into = |edge: Edge, set: &[bool]| set.get(edge.to as usize) == Some(&true);
        let wins = |edge: Edge, sure: &[bool]| meets[edge.label as usize] || leads_into(edge, sure);
        let can_win = |node, sure: &[bool]| budget.has_time() && self.can_force(node, |edge| wins(edge, sure));
        spread(sources, nodes.clone().collect(), &mut sure, can_win);
        let clocks: IndexSet<_, FixedState> = self.labels.iter().flat_map(|label| &label.progressing).collect();
        // How many clocks in a row have added nothing.
        let mut in_vain = 0;
        for &clock in clocks.iter().cycle() {
            let runs = Vec::from_iter(self.labels.iter().map(|label| label.progressing.contains(clock)));
            let can_wait = |node| !sure[node as usize] && self.edges(node).any(|(edge, _)| runs[edge.label as usize]);
            let mut members = Vec::from_iter(nodes.clone().filter(|&node| can_wait(node)));
            // The largest set in which a player can keep this clock running is what remains when all others are out.
            let mut is_out = vec![true; sources.len()];
            members.iter().for_each(|&node| is_out[node as usize] = false);
            spread(sources, members.clone(), &mut is_out, |node, is_out| {
                let waits = |edge: Edge| runs[edge.label as usize] && edge.to != NOWHERE && !leads_into(edge, is_out);
                !budget.has_time() || !self.can_force(node, |edge| wins(edge, &sure) || waits(edge))
            });
            members.retain(|&node| !is_out[node as usize]);
            in_vain = if members.is_empty() { in_vain + 1 } else { 0 };
            spread(sources, members, &mut sure, |node, sure| !is_out[node as usize] || can_win(node, sure));
            if in_vain == clocks.len() || !budget.has_time() {
                break;
            }
        }
        sure
    }

    /// Whether a player can make sure of a run that `is_good`.
    fn can_force(&self, node: u32, is_good: impl Fn(Edge) -> bool) -> bool {
        let mut stack = SmallVec::<[bool; 64]>::new();
        for &item in self.items(node) {
            let mut ways = |count: u32, wanted| stack.drain(stack.len() - count as usize..).any(|way| way == wanted);
            let is_good = match item {
                Item::Run(edge) => is_good(edge),
                Item::Choice(count) => ways(count, true),
                Item::Guess(count) => !ways(count, false),
            };
            stack.push(is_good);
        }
        stack.contains(&true)
    }
}

/// Adds to a set each pending snapshot that `joins` it, and then tries those that lead to that one.
fn spread(sources: &Sources, mut pending: Vec<u32>, set: &mut [bool], joins: impl Fn(u32, &[bool]) -> bool) {
    while let Some(node) = pending.pop() {
        if !set[node as usize] && joins(node, set) {
            set[node as usize] = true;
            pending.extend(sources[node as usize].iter().filter(|&&source| !set[source as usize]));
        }
    }
}

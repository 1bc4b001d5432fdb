//! Judges the `reachable` promises on as much of the graph as a search has.

use foldhash::HashSet;
use playchart_compiler::model::PromiseKind;
use playchart_core::outline::VarId;

use super::budget::Budget;
use super::explore::{Purpose, Search};
use super::graph::Label;
use crate::space::{Snapshot, Stage};
use crate::values::Partition;

/// What a proof has found of where one promise can never be met again. It lets an exact search know a dead end without
/// visiting all that lies beyond it.
pub struct DeadEnds {
    promise: usize,
    abstract_vars: Vec<(VarId, Partition)>,
    /// The states and variables of such snapshots, where none that may meet it has the same.
    signatures: HashSet<Vec<u64>>,
}

impl Search {
    /// The states and variables of each resting snapshot, as an abstraction with these abstract variables sees them.
    fn each_signature(&self, abstract_vars: &[(VarId, Partition)], mut visit: impl FnMut(usize, &[u64])) {
        let (vars, snapshots) = (&self.space.layout.vars, self.keys.iter().map(|key| Snapshot::decode(key)));
        for (node, Snapshot { mut words, .. }) in snapshots.enumerate().filter(|it| it.1.stage == Stage::Resting) {
            for (var, partition) in abstract_vars {
                words[vars.start + var.index()] = partition.class_of(words[vars.start + var.index()]).low;
            }
            visit(node, &words[..vars.end]);
        }
    }

    fn dead_ends(&self, promise: usize, reaches: &[bool]) -> DeadEnds {
        let (oracle, mut signatures) = (&self.space.harness.monitor.host, HashSet::default());
        let vars = oracle.abstraction.places.iter().filter_map(|&place| Some((place.var()?, place)));
        let abstract_vars = Vec::from_iter(vars.map(|it| (it.0, oracle.abstraction.partition(&oracle.subject, it.1))));
        self.each_signature(&abstract_vars, |node, it| signatures.extend((!reaches[node]).then(|| it.to_vec())));
        self.each_signature(&abstract_vars, |node, signature| _ = reaches[node] && signatures.remove(signature));
        DeadEnds { promise, abstract_vars, signatures }
    }

    /// Marks a promise as suspect unless each call that leaves it false is known to have a way back. An exact search gets
    /// a violation from a call that is known to have none. An abstract one must be exhaustive, and finds dead ends.
    pub fn judge_reachability(&mut self, known: &[&DeadEnds], budget: &Budget) -> Vec<DeadEnds> {
        let Some(graph) = self.graph.take() else { return Vec::new() };
        let (sources, subject, mut found) = (graph.sources(self.keys.len()), self.space.subject.clone(), Vec::new());
        for (promise, _) in subject.probe.promises.iter().enumerate().filter(|it| it.1.kind == PromiseKind::Reachable) {
            self.goals[promise].is_suspect = !budget.has_time();
            if self.goals[promise].is_suspect {
                continue;
            }
            let (sure, mut is_dead) = (graph.surely_reach(promise, &sources, budget), vec![false; sources.len()]);
            for known in known.iter().filter(|known| known.promise == promise) {
                self.each_signature(&known.abstract_vars, |node, it| is_dead[node] |= known.signatures.contains(it));
            }
            let (reaches, mut undecided) = (graph.may_reach(promise, &sources, &is_dead), self.horizon());
            let fails = |label: &Label| label.findings.contains(&(promise, false));
            let edges = (0..sources.len() as u32).flat_map(|from| graph.edges(from).map(move |edge| (from, edge)));
            for (from, (edge, label)) in edges.filter(|(_, (edge, label))| !sure[edge.to as usize] && fails(label)) {
                self.goals[promise].is_suspect = true;
                let cost = self.cost_after(from, label.caveat);
                if cost.caveat.is_none() {
                    undecided.calls = undecided.calls.min(cost.calls);
                }
                if !reaches[edge.to as usize] {
                    self.suspect(promise, cost, false, from, Some(edge.to));
                }
            }
            self.goals[promise].undecided = undecided;
            if self.purpose == Purpose::Proof && self.goals[promise].is_suspect {
                found.extend(Some(self.dead_ends(promise, &reaches)).filter(|found| !found.signatures.is_empty()));
            }
        }
        self.graph = Some(graph);
        found
    }
}

#[cfg(test)]
#[path = "../../tests/internal/abstractions.rs"]
mod tests;

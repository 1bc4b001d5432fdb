//! A rough layering, made before the real one: which edges run against the flow, and how long each will be.
//!
//! ELK takes an edge out of the far side of a nested state and all the way round if it runs against the flow, so it is
//! given such an edge reversed.

use std::collections::HashSet;

use playchart_core::outline::RuleId;

use super::memory::{self, LayoutMemory};
use crate::diagram::{Diagram, Edge};

/// How many layers the edges may pass in all, beyond a few for each node. More make a maze that is slow to lay out.
const MAX_LENGTH: usize = 1500;
const LENGTH_PER_NODE: usize = 3;
/// Edges up to this long are easy to follow, and count as one layer.
const SHORT: usize = 4;

/// The lists run parallel to the diagram's edges.
pub struct Order {
    pub backward: Vec<bool>,
    /// In layers and borders passed beyond the first few, and at least one.
    pub lengths: Vec<usize>,
}

impl Order {
    pub fn new(diagram: &Diagram, memory: &LayoutMemory) -> Self {
        let nodes = &diagram.nodes;
        let siblings: Vec<_> = diagram.edges.iter().map(|edge| diagram.siblings(edge)).collect();
        let successors = successors(diagram, &siblings, memory);
        let sorted = reverse_postorder(diagram, &successors);
        let mut rank = vec![0; nodes.len()];
        sorted.iter().flatten().enumerate().for_each(|(index, &node)| rank[node] = index);
        let backward: Vec<bool> = siblings.iter().map(|&(from, to)| rank[from] > rank[to]).collect();

        let (mut top, mut height) = (vec![0_usize; nodes.len()], vec![1; nodes.len()]);
        for parent in (0..nodes.len()).rev() {
            for &node in &sorted[parent] {
                let bottom = top[node] + height[node];
                height[parent] = height[parent].max(bottom);
                successors[node]
                    .iter()
                    .filter(|&&next| rank[next] > rank[node])
                    .for_each(|&next| top[next] = top[next].max(bottom));
            }
        }
        (1..nodes.len()).for_each(|node| top[node] += top[nodes[node].parent]);
        let length = |(edge, &backward): (&Edge, &bool)| {
            let (upper, lower) = if backward { (edge.to, edge.from) } else { (edge.from, edge.to) };
            let borders = |end| diagram.crossed(edge, end).count();
            let passed = 1 + top[lower].saturating_sub(top[upper] + height[upper]) + borders(upper) + borders(lower);
            1 + passed.saturating_sub(SHORT)
        };
        Self { lengths: diagram.edges.iter().zip(&backward).map(length).collect(), backward }
    }

    /// If the diagram is too tangled, the rules of its longest edges, without which it is well within bounds.
    /// `None` if it is too tangled and has none.
    pub fn tangle(&self, diagram: &Diagram) -> Option<HashSet<RuleId>> {
        let (most, mut total) =
            (MAX_LENGTH + LENGTH_PER_NODE * diagram.nodes.len(), self.lengths.iter().sum::<usize>());
        let mut rules = HashSet::new();
        if total > most {
            let mut edges: Vec<_> =
                self.lengths.iter().zip(&diagram.edges).filter(|(_, edge)| !edge.rules.is_empty()).collect();
            edges.sort_by_key(|&(&length, _)| length);
            while let Some((length, edge)) = edges.pop().filter(|_| total > most / 2) {
                total -= length;
                rules.extend(&edge.rules);
            }
        }
        // Fewer layers make the other edges shorter too, so any progress is worth another look.
        (total <= most || !rules.is_empty()).then_some(rules)
    }
}

/// For each node, the siblings that should come after it.
///
/// Siblings that were joined in the last layout keep their order, and a new edge gives way to those. Otherwise a new
/// initial state would turn every cycle behind it upside down.
fn successors(diagram: &Diagram, siblings: &[(usize, usize)], memory: &LayoutMemory) -> Vec<Vec<usize>> {
    let keys = memory::keys(diagram);
    let came_before = |a: usize, b: usize| memory.successors.get(&keys[a]).is_some_and(|all| all.contains(&keys[b]));
    let (old, new): (Vec<_>, Vec<_>) = siblings.iter().partition(|&&(a, b)| came_before(a, b) || came_before(b, a));
    let mut successors = vec![Vec::new(); diagram.nodes.len()];
    for (from, to) in old {
        if came_before(from, to) { successors[from].push(to) } else { successors[to].push(from) }
    }
    for (from, to) in new {
        let is_known = [from, to].iter().any(|&end| memory.places.contains_key(&keys[end]));
        if is_known && leads_to(&successors, to, from) { successors[to].push(from) } else { successors[from].push(to) }
    }
    successors
}

fn leads_to(successors: &[Vec<usize>], start: usize, goal: usize) -> bool {
    let (mut seen, mut pending) = (HashSet::from([start]), vec![start]);
    while let Some(node) = pending.pop() {
        pending.extend(successors[node].iter().filter(|&&next| seen.insert(next)));
    }
    seen.contains(&goal)
}

/// Each node's children, so sorted that only an edge that closes a cycle points back. The search starts at the first.
fn reverse_postorder(diagram: &Diagram, successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut seen = vec![false; successors.len()];
    let mut sort = |children: &[usize]| {
        let (mut finished, mut path) = (Vec::new(), Vec::new());
        for &start in children {
            path.extend((!std::mem::replace(&mut seen[start], true)).then(|| (start, successors[start].iter())));
            while let Some((node, rest)) = path.last_mut() {
                match rest.find(|&&next| !std::mem::replace(&mut seen[next], true)) {
                    Some(&next) => path.push((next, successors[next].iter())),
                    None => {
                        finished.push(*node);
                        path.pop();
                    }
                }
            }
        }
        finished.reverse();
        finished
    };
    diagram.nodes.iter().map(|node| sort(&node.children)).collect()
}

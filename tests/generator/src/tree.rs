//! The states of a generated chart. State `n` is named `Sn`, and 0 is the chart.

use crate::Rng;

/// The keyword of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `state`
    State,
    /// `parallel`
    Parallel,
    /// `final`
    Final,
}

/// States in written order.
#[derive(Clone, Debug)]
pub struct Tree {
    /// For each state. The chart is its own.
    pub parents: Vec<usize>,
    /// For each state.
    pub kinds: Vec<Kind>,
}

impl Tree {
    /// The states of the chart of this seed.
    pub fn of(seed: u64) -> Self {
        Self::grow(&mut Rng(seed), 18, true)
    }

    /// About `size` states, which are all plain unless `varied`.
    pub fn grow(rng: &mut Rng, size: usize, varied: bool) -> Self {
        let mut tree = Self { parents: vec![0], kinds: vec![Kind::State] };
        let varied = varied && rng.percent(80);
        tree.add_children(rng, 0, 0, size, varied);
        tree
    }

    fn add_children(&mut self, rng: &mut Rng, parent: usize, depth: usize, size: usize, varied: bool) {
        for at in 0..2 + rng.below(2) {
            let nests = depth < 4 && self.parents.len() < size && rng.percent(60 - 8 * depth);
            let kind = match nests {
                true if varied && rng.percent(35) => Kind::Parallel,
                false if varied && at > 0 && self.kinds[parent] != Kind::Parallel && rng.percent(4 + 6 * depth) => {
                    Kind::Final
                }
                _ => Kind::State,
            };
            self.parents.push(parent);
            self.kinds.push(kind);
            if nests {
                self.add_children(rng, self.parents.len() - 1, depth + 1, size, varied);
            }
        }
    }

    /// Every state but the chart.
    pub fn states(&self) -> std::ops::Range<usize> {
        1..self.parents.len()
    }

    /// The states directly inside one.
    pub fn children(&self, parent: usize) -> Vec<usize> {
        self.states().filter(|&state| self.parents[state] == parent).collect()
    }

    /// A state and those around it, innermost first, without the chart.
    pub fn chain(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| Some(self.parents[state])).take_while(|&state| state != 0)
    }

    /// The states anywhere inside one.
    pub fn inside(&self, outer: usize) -> Vec<usize> {
        self.states()
            .filter(|&state| state != outer && (outer == 0 || self.chain(state).any(|around| around == outer)))
            .collect()
    }

    /// Whether a state is a child of a parallel one.
    pub fn is_region(&self, state: usize) -> bool {
        self.kinds[self.parents[state]] == Kind::Parallel
    }
}

//! Reaching the active ones among a few states, without code for the states between them.

use std::iter::Peekable;

use playchart_core::outline::StateId;
use playchart_core::plan::{Place, Stmt};

use super::Lowering;
use crate::model::Model;

/// A state of interest, with the outermost such states inside it.
pub(super) struct Node {
    pub state: StateId,
    pub inside: Vec<Node>,
}

impl Node {
    /// The tree of these states, which come in written order, under the chart.
    pub fn tree(model: &Model, states: impl IntoIterator<Item = StateId>) -> Self {
        Self::grow(model, StateId::CHART, &mut states.into_iter().peekable())
    }

    fn grow(model: &Model, state: StateId, rest: &mut Peekable<impl Iterator<Item = StateId>>) -> Self {
        let mut inside = Vec::new();
        while let Some(next) = rest.next_if(|&next| model.contains(state, next)) {
            inside.extend((next != state).then(|| Self::grow(model, next, rest)));
        }
        Self { state, inside }
    }

    /// How many states it has, its own included.
    pub fn size(&self) -> usize {
        1 + self.inside.iter().map(Self::size).sum::<usize>()
    }

    /// Whether two of the nodes inside can be active together. If any two can, some two neighbours can.
    pub fn has_concurrent_insides(&self, model: &Model) -> bool {
        self.inside.windows(2).any(|pair| model.is_parallel(model.common_ancestor(pair[0].state, pair[1].state)))
    }
}

impl Lowering<'_> {
    /// Runs `code` for each active state of the tree, in written order.
    pub(super) fn visit(&mut self, node: &Node, code: &mut impl FnMut(&mut Self, StateId) -> Vec<Stmt>) -> Vec<Stmt> {
        let mut body = code(self, node.state);
        body.extend(self.for_active_insides(node, |lowering, inner| lowering.visit(inner, code)));
        body
    }

    /// Runs `code` for each node inside an active one that is active itself. Nodes of one region share a switch.
    pub(super) fn for_active_insides(
        &mut self,
        node: &Node,
        mut code: impl FnMut(&mut Self, &Node) -> Vec<Stmt>,
    ) -> Vec<Stmt> {
        let groups: Vec<_> =
            node.inside.chunk_by(|a, b| self.layout.of(a.state).cell == self.layout.of(b.state).cell).collect();
        let mut body = Vec::new();
        for group in groups {
            let first = group[0].state;
            let (cell, range) = (Place::Slot(self.layout.of(first).cell), self.layout.of(first).range);
            if self.model.is_region(first) && self.model.state(first).parent == node.state {
                body.push(Stmt::Assume(cell, range));
                body.extend(code(self, &group[0]));
            } else {
                let arms = group.iter().map(|inner| (self.layout.of(inner.state).range, code(self, inner)));
                let mut arms: Vec<_> = arms.collect();
                // If one of them must be active, the last needs no test.
                let (outer, leaves) =
                    (self.layout.of(node.state), group.iter().map(|inner| self.layout.of(inner.state).leaves));
                let is_exhaustive = Place::Slot(outer.cell) == cell && leaves.sum::<u32>() == outer.leaves;
                let last = arms
                    .pop_if(|_| is_exhaustive)
                    .map(|(range, code)| [Stmt::Assume(cell, range)].into_iter().chain(code).collect());
                body.push(Stmt::Switch(cell, arms, last.unwrap_or_default()));
            }
        }
        body
    }
}

//! The search for the likeliest path through a tree, given the chart's innermost state.
//!
//! A walk through a tree waits for one load after another. With a table of these paths the state alone finds the end,
//! and the guards on the path to it are only checked, which the processor does on the side.

use super::{End, FIRST_END, FIRST_TEST, NodeId, RangeTest, Trees};
use crate::interpreter::code::Register;

const MOST_TESTS: usize = 4;

/// A test that a path passes, and the node that follows if it fails instead.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub test: RangeTest,
    pub otherwise: NodeId,
}

#[derive(Clone, Copy)]
pub(super) struct LikelyPath<'a> {
    pub end: &'a End,
    steps: [Step; MOST_TESTS],
    len: usize,
}

impl LikelyPath<'_> {
    pub fn steps(&self) -> &[Step] {
        &self.steps[..self.len]
    }
}

/// The trees, as they are while the chart's own cell holds one state.
#[derive(Clone, Copy)]
pub(super) struct TreesInState<'a> {
    pub trees: &'a Trees,
    pub cell: Register,
    pub leaf: u32,
}

impl<'a> TreesInState<'a> {
    /// Goes past the switches that the state decides.
    pub fn resolve(self, mut node: NodeId) -> NodeId {
        while let Some(switch) = self.trees.switches.get(node as usize) {
            match switch.children.is_empty() && switch.below == switch.above {
                true => node = switch.below,
                false if switch.register == self.cell => node = switch.child_for(self.leaf),
                false => break,
            }
        }
        node
    }

    /// The end that a node leads to with no test.
    pub fn end(self, node: NodeId) -> Option<&'a End> {
        self.trees.ends.get(self.resolve(node).wrapping_sub(FIRST_END) as usize)
    }

    /// Of the paths that are `wanted`, the shortest to the least result. So an event is taken to be meant for the first
    /// rule that could take it.
    pub fn likeliest(self, root: NodeId, wanted: impl Fn(&LikelyPath<'_>) -> bool) -> Option<LikelyPath<'a>> {
        let (mut best, unused) = (None::<LikelyPath<'a>>, Step { test: RangeTest::ALWAYS, otherwise: root });
        self.each_path(root, [unused; _], 0, &mut |path| {
            if wanted(&path) && best.is_none_or(|best| (path.end.result, path.len) < (best.end.result, best.len)) {
                best = Some(path);
            }
        });
        best
    }

    fn each_path(
        self,
        node: NodeId,
        mut steps: [Step; MOST_TESTS],
        len: usize,
        visit: &mut impl FnMut(LikelyPath<'a>),
    ) {
        let node = self.resolve(node);
        if let Some(end) = self.end(node) {
            visit(LikelyPath { end, steps, len });
        } else if let Some(fork) = self.trees.tests.get(node.wrapping_sub(FIRST_TEST) as usize)
            && len < MOST_TESTS
        {
            let sides = [(fork.test, fork.inside, fork.outside), (fork.test.negated(), fork.outside, fork.inside)];
            for (test, node, otherwise) in sides {
                steps[len] = Step { test, otherwise: self.resolve(otherwise) };
                self.each_path(node, steps, len + 1, visit);
            }
        }
    }
}

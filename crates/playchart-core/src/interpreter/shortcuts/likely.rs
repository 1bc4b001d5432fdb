//! A table of the likeliest way through each tree, by the chart's innermost state.
//!
//! A walk through a tree waits for one load after another. Here the state alone finds the end, and the guards on the way
//! to it are only checked, which the processor does on the side.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{End, FIRST_END, FIRST_TEST, NodeId, RangeTest, Trees, root};
use crate::interpreter::code::Register;
use crate::interpreter::{Host, Image};
use crate::outline::{Outline, StateId};
use crate::runtime::{Entry, Verdict};

/// The table may have this many cells, and so many more for each rule.
const BASE_CELLS: usize = 4096;
const CELLS_FOR_A_RULE: usize = 8;
const MOST_TESTS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Kind {
    /// There is no likely way.
    #[default]
    None,
    /// It has no tests, and its actions only constants.
    Constant,
    Varying,
}

#[derive(Clone, Debug, Default)]
struct Way {
    kind: Kind,
    /// Each with the answer that it must give.
    tests: Box<[(RangeTest, bool)]>,
    end: End,
    /// The chart's innermost state afterwards, which is all that a way can change.
    leaf: u32,
}

/// The ways through one tree, for the states from `low` on.
#[derive(Clone, Debug, Default)]
struct Row {
    low: u64,
    ways: Arc<[Way]>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::interpreter) struct LikelyWays {
    /// The chart's own cell.
    register: Register,
    /// By [`root`].
    rows: Box<[Row]>,
}

impl LikelyWays {
    /// `base` is the register of the first slot.
    pub(super) fn new(trees: &Trees, outline: &Outline, base: Register) -> Self {
        let (register, states) = (base + outline.state(StateId::CHART).cell.0, outline.states.len());
        let roots = &trees.switches[..root(Entry::Choose, outline.events.len() as u64).unwrap_or(0)];
        let mut cells = BASE_CELLS + CELLS_FOR_A_RULE * outline.rules.len();
        let has_room_for_all = states * roots.len() <= cells;
        let rows = roots.iter().enumerate().map(|(at, switch)| {
            let (low, len) = if has_room_for_all { (0, states) } else { (switch.low, switch.children.len()) };
            let is_by_cell = switch.register == register || switch.below == switch.above && switch.children.is_empty();
            let Some(left) = cells.checked_sub(len).filter(|_| is_by_cell && (has_room_for_all || switch.shift == 0))
            else {
                return Row::default();
            };
            cells = left;
            let is_poll = Some(at) == root(Entry::Poll, 0);
            let way = |state| {
                likely_way(trees, switch.child_for(state), (register, state), is_poll, &mut Vec::new())
                    .unwrap_or_default()
            };
            let mut ways: Vec<_> = (low..low + len as u32).map(way).collect();
            if is_poll {
                pad_tests(&mut ways);
            }
            Row { low: low.into(), ways: ways.into() }
        });
        Self { register, rows: rows.collect() }
    }

    /// Runs the end of a tree and gives its result, if the likely way leads there.
    ///
    /// With `IS_CONSTANT` it is less code, and gives up on a way that has tests or reads a register.
    #[inline(always)]
    pub fn take<H: Host + ?Sized, const IS_CONSTANT: bool>(
        &self,
        root: usize,
        image: &Image,
        (registers, now): (&mut [u64], u64),
        host: &mut H,
    ) -> Option<u64> {
        let (row, cell) = (self.rows.get(root)?, self.register as usize);
        let way = row.ways.get(registers.get(cell)?.wrapping_sub(row.low) as usize)?;
        let passes = || way.tests.iter().all(|(test, answer)| test.holds(registers, now) == *answer);
        let is_taken = if IS_CONSTANT { way.kind == Kind::Constant } else { way.kind != Kind::None && passes() };
        if !is_taken {
            return None;
        }
        // Later loads may have to wait for the address of a store, so that must not depend on the way.
        registers[cell] = way.leaf.into();
        Some(way.end.act::<H, IS_CONSTANT>(image, registers, host))
    }
}

/// A poll most likely finds nothing, and an event is most likely meant for the first rule that could take it.
fn likely_way(
    trees: &Trees,
    node: NodeId,
    cell: (Register, u32),
    is_poll: bool,
    tests: &mut Vec<(RangeTest, bool)>,
) -> Option<Way> {
    if let Some(end) = trees.ends.get(node.wrapping_sub(FIRST_END) as usize) {
        let (_, leaf) = Some(end.store.unwrap_or(cell)).filter(|store| store.0 == cell.0)?;
        let is_likely = tests.is_empty() || (end.result == Verdict::NONE.0) == is_poll;
        let is_constant = tests.is_empty() && end.actions.iter().all(|action| action.mask == 0);
        let kind = if is_constant { Kind::Constant } else { Kind::Varying };
        return is_likely.then(|| Way { tests: tests[..].into(), end: end.clone(), leaf, kind });
    }
    let fork = trees.tests.get(node.wrapping_sub(FIRST_TEST) as usize).filter(|_| tests.len() < MOST_TESTS)?;
    let mut sides = [(true, fork.inside), (false, fork.outside)];
    // The nodes of earlier rules were made first, and an end needs no more tests.
    sides.sort_by_key(|&(_, node)| (node < FIRST_END, node));
    sides.into_iter().find_map(|(answer, node)| {
        tests.push((fork.test, answer));
        let way = likely_way(trees, node, cell, is_poll, tests);
        tests.pop();
        way
    })
}

/// Gives all the ways as many tests, so that no branch depends on the state.
fn pad_tests(ways: &mut [Way]) {
    let most = ways.iter().map(|way| way.tests.len()).max().unwrap_or(0);
    for way in ways.iter_mut().filter(|way| way.kind != Kind::None) {
        way.tests = way.tests.iter().copied().chain(core::iter::repeat((RangeTest::ALWAYS, true))).take(most).collect();
    }
}

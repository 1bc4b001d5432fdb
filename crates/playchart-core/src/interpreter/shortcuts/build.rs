//! Grows the trees by following every path through an entry's bytecode, within a budget that grows with the chart.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::path::{Assumption, Path, Stop};
use super::{Action, ENTRIES, End, FIRST_BYTECODE, FIRST_END, FIRST_TEST, MOST_VALUES};
use super::{NodeId, RangeTest, Switch, Test, Trees};
use crate::interpreter::code::{Address, Code, ELAPSED, FRAME_HEADER, Instruction, NOW, Register, Run, ZERO};
use crate::ops::Op;
use crate::outline::{Outline, StateId};
use crate::plan::ARGUMENT;
use crate::runtime::Entry;
use crate::value::Type;

/// All trees together may follow this many instructions, and so many more for each that the chart has.
const BASE_BUDGET: usize = 100_000;
const BUDGET_FOR_AN_INSTRUCTION: usize = 6;
/// The paths through one tree share this much, since each fork copies the code after it.
const FUEL_FOR_A_TREE: usize = 20_000;
/// Each state of a region gets at least this, and needs twice as much to be split by another region.
const FUEL_FOR_A_STATE: usize = 300;
/// This limits the depth of the recursion.
const FUEL_FOR_A_FORK: usize = 20;
/// A table may have this many entries for each run of equal ones. A sparser one gets a second level.
const ENTRIES_FOR_A_RUN: u32 = 32;

impl Trees {
    /// Adds the specialized bytecode to `code`. `slots` are the registers of the slots.
    pub fn new(code: &mut Code, outline: &Outline, slots: Range<Register>) -> Self {
        let mut leaves = BTreeMap::<Register, Vec<u32>>::new();
        for (id, state) in (0..).zip(outline.states.iter()).filter(|&(id, _)| outline.is_region_leaf(StateId(id))) {
            leaves.entry(slots.start + state.cell.0).or_insert_with(|| vec![StateId::CHART.0]).push(id);
        }
        let events = (0..outline.events.len() as u64).map(|event| (Entry::Choose, Some(event)));
        let roots: Vec<_> = ENTRIES.into_iter().map(|entry| (entry, None)).chain(events).collect();
        let mut builder = Builder {
            budget: BASE_BUDGET + BUDGET_FOR_AN_INSTRUCTION * code.instructions.len(),
            switches: vec![Switch::default(); roots.len()],
            code,
            outline,
            leaves: &leaves,
            slots,
            assumptions: Vec::new(),
            tests: Vec::new(),
            ends: Vec::new(),
            plain_ends: BTreeMap::new(),
            spare_paths: Vec::new(),
            actions: Vec::new(),
            skipped: Vec::new(),
        };
        for (at, (entry, event)) in roots.into_iter().enumerate() {
            let root = builder.tree(entry, event);
            let constant = Switch { below: root, above: root, ..Switch::default() };
            builder.switches[at] = builder.switches.get_mut(root as usize).map_or(constant, core::mem::take);
        }
        builder.code.instructions.shrink_to_fit();
        Self { switches: builder.switches.into(), tests: builder.tests.into(), ends: builder.ends.into() }
    }
}

struct Builder<'a> {
    code: &'a mut Code,
    outline: &'a Outline,
    /// For the register of each region's cell, the words that it can hold between steps.
    leaves: &'a BTreeMap<Register, Vec<u32>>,
    slots: Range<Register>,
    budget: usize,
    /// One for each switch above the node in hand.
    assumptions: Vec<Assumption>,
    switches: Vec<Switch>,
    tests: Vec<Test>,
    ends: Vec<End>,
    /// By their results, the ends that do nothing else.
    plain_ends: BTreeMap<u64, NodeId>,
    /// Kept for their memory, since every fork copies a path.
    spare_paths: Vec<Path>,
    /// Those of the end in hand, and the registers that would not have what its bytecode leaves there.
    actions: Vec<Action>,
    skipped: Vec<Register>,
}

impl Builder<'_> {
    fn tree(&mut self, entry: Entry, event: Option<u64>) -> NodeId {
        let Some(routine) = self.code.bare[entry as usize] else { return self.plain_end(0) };
        let mut path = Path::new(routine, self.slots.clone());
        event.into_iter().for_each(|event| path.know(routine.frame + FRAME_HEADER + ARGUMENT, event));
        self.node(&mut path, &mut { FUEL_FOR_A_TREE })
    }

    /// Lends a copy of a path that goes on at `next`.
    fn with_copy<T>(&mut self, path: &Path, next: Address, follow: impl FnOnce(&mut Self, &mut Path) -> T) -> T {
        let mut copy = self.spare_paths.pop().unwrap_or_default();
        copy.copy_from(path);
        copy.next = next;
        let result = follow(self, &mut copy);
        self.spare_paths.push(copy);
        result
    }

    /// The node for a copy of a path that goes on at `next`.
    fn node_at(&mut self, path: &Path, next: Address, fuel: &mut usize) -> NodeId {
        self.with_copy(path, next, |builder, copy| builder.node(copy, fuel))
    }

    fn run(&mut self, path: &mut Path, fuel: &mut usize) -> Stop {
        *fuel = self.budget.min(*fuel);
        let before = *fuel;
        let stop = path.run(self.code, &mut self.assumptions, fuel);
        self.budget -= before - *fuel;
        stop
    }

    /// The node that does the rest of a path.
    fn node(&mut self, path: &mut Path, fuel: &mut usize) -> NodeId {
        let stop = self.run(path, fuel);
        let node = match stop {
            Stop::End(Instruction::ReturnWord { word, .. }) => self.end(&path.residue, word),
            Stop::Fork(jump) if path.residue.is_empty() => self.fork(path, jump, fuel),
            _ => None,
        };
        node.unwrap_or_else(|| FIRST_BYTECODE + self.bytecode(path, stop, fuel))
    }

    fn fork(&mut self, path: &Path, jump: Instruction, fuel: &mut usize) -> Option<NodeId> {
        if let Instruction::Branch { from, .. } | Instruction::Table { from, .. } | Instruction::Search { from, .. } =
            jump
            && let Some(leaves) = self.leaves.get(&from).filter(|_| !path.has_written(from))
            && *fuel >= 2 * FUEL_FOR_A_STATE
        {
            return Some(self.split(path, from, leaves, fuel));
        }
        let (((first, second), jumps_if), mut jump) = (RangeTest::of(jump)?, jump);
        let to = *target(&mut jump)?;
        let (stays, jumps) =
            (with_half(fuel, |fuel| self.node_at(path, path.next + 1, fuel)), self.node_at(path, to, fuel));
        let (inside, outside) = if jumps_if { (jumps, stays) } else { (stays, jumps) };
        let test = |inside, test| FIRST_TEST + add(&mut self.tests, Test { test, inside, outside });
        Some(if inside == outside { inside } else { second.into_iter().chain([first]).fold(inside, test) })
    }

    /// Follows a path for each leaf of a region. Leaves that go the same way share a node.
    fn split(&mut self, path: &Path, register: Register, leaves: &[u32], fuel: &mut usize) -> NodeId {
        let (share, budget) = (FUEL_FOR_A_STATE.max(*fuel / (leaves.len() - 1)), self.budget);
        let any_other = self.node_at(path, path.next, &mut 0);
        let (mut runs, mut leaves) = (Vec::<(u32, NodeId)>::new(), leaves);
        let mut start_run = |start, node| {
            runs.pop_if(|run| run.0 == start);
            runs.extend(runs.last().is_none_or(|run| run.1 != node).then_some((start, node)));
        };
        while let Some(&leaf) = leaves.first().filter(|_| self.budget > 0 || leaves[0] == 0) {
            self.assumptions.push(Assumption { register, word: leaf.into(), last: u64::MAX });
            start_run(leaf, self.node_at(path, path.next, &mut { share }));
            let last = self.assumptions.pop().map_or(0, |assumption| assumption.last);
            leaves = &leaves[leaves.partition_point(|&leaf| u64::from(leaf) <= last)..];
            if last < self.outline.states.len() as u64 {
                start_run(last as u32 + 1, any_other);
            }
        }
        *fuel = fuel.saturating_sub(budget - self.budget);
        self.switch(register, &runs)
    }

    /// Each run has its first word and its node. The first also takes the words below.
    fn switch(&mut self, register: Register, runs: &[(u32, NodeId)]) -> NodeId {
        let ((_, below), (end, above)) = (runs[0], runs[runs.len() - 1]);
        let Some(&(low, _)) = runs.get(1) else { return below };
        let most = ENTRIES_FOR_A_RUN * runs.len() as u32;
        let shift = if end - low <= most { 0 } else { (8 * (end - low) / most).ilog2() };
        let (mut children, mut rest) = (Vec::with_capacity((end - low).div_ceil(1 << shift) as usize), runs);
        for first in (low..end).step_by(1 << shift) {
            while rest.get(1).is_some_and(|run| run.0 <= first) {
                rest = &rest[1..];
            }
            let count = rest.iter().take_while(|run| run.0 < first + (1 << shift)).count();
            children.push(if count == 1 { rest[0].1 } else { self.switch(register, &rest[..count]) });
        }
        add(&mut self.switches, Switch { register, low, shift, children: children.into(), below, above })
    }

    fn plain_end(&mut self, result: u64) -> NodeId {
        let new = || FIRST_END + add(&mut self.ends, End { result, ..End::default() });
        *self.plain_ends.entry(result).or_insert_with(new)
    }

    /// An end, if the residue is only actions and then one store at most.
    fn end(&mut self, residue: &[Instruction], result: u64) -> Option<NodeId> {
        let (mut rest, store) = match *residue {
            [] => return Some(self.plain_end(result)),
            [ref rest @ .., Instruction::Load { to, word }] => (rest, Some((to, word.try_into().ok()?))),
            _ => (residue, None),
        };
        self.actions.clear();
        self.skipped.clear();
        self.skipped.extend([NOW, ELAPSED].into_iter().chain(store.map(|(register, _)| register)));
        while !rest.is_empty() {
            let action = self.action(&mut rest)?;
            self.actions.push(action);
        }
        Some(FIRST_END + add(&mut self.ends, End { actions: self.actions[..].into(), store, result }))
    }

    /// Takes an action from the front.
    fn action(&mut self, rest: &mut &[Instruction]) -> Option<Action> {
        use Instruction::{Act, ActWords, ApplyWord, Copy};
        let (temporary, from, addend) = match **rest {
            [ApplyWord { op: Op::IntAdd, to, left, right }, ..] => (Some(to), Some(left), Some(right)),
            [Copy { to, from }, ..] => (Some(to), Some(from), None),
            _ => (None, None, None),
        };
        *rest = &rest[usize::from(temporary.is_some())..];
        let (function, register, given): (_, _, &[u64]) = match (*rest.split_off_first()?, temporary) {
            (ActWords { function, words }, None) => (function, None, words.of(&self.code.words)),
            (Act { function, registers: Run { start, len: 1 } }, None) => (function, Some(start), &[0]),
            (Act { function, registers: Run { start, len: 1 } }, Some(to)) if to == start && to >= self.slots.end => {
                (function, from, &[addend.unwrap_or(0)])
            }
            _ => return None,
        };
        if register.is_some_and(|register| self.skipped.contains(&register)) {
            return None;
        }
        self.skipped.extend(temporary.filter(|to| !self.skipped.contains(to)));
        let (mut types, mut words) = ([Type::Bool; MOST_VALUES], [0; MOST_VALUES]);
        types.get_mut(..given.len())?.copy_from_slice(self.outline.functions[function.index()].params());
        words[..given.len()].copy_from_slice(given);
        Some(Action { id: 0, function, len: given.len() as u8, register: register.unwrap_or(ZERO), types, words })
    }

    /// Writes the residue of a path that has stopped, and the paths that go on from it, as bytecode.
    fn bytecode(&mut self, path: &mut Path, stop: Stop, fuel: &mut usize) -> Address {
        let start = self.code.instructions.len() as Address;
        let mut fork = None;
        match stop {
            Stop::End(end) => path.residue.push(end),
            Stop::Fork(jump) if target(&mut { jump }).is_some() => fork = Some(jump),
            Stop::Fork(_) | Stop::OutOfFuel => path.resume(),
        }
        if let [Instruction::Jump(original)] = path.residue[..] {
            return original;
        }
        self.code.instructions.append(&mut path.residue);
        if let Some(mut jump) = fork {
            let at = self.code.instructions.len();
            self.code.instructions.push(jump);
            let address = self.with_copy(path, path.next + 1, |builder, stays| {
                with_half(fuel, |fuel| builder.continue_bytecode(stays, fuel))
            });
            if address as usize != at + 1 {
                self.code.instructions.push(Instruction::Jump(address));
            }
            if let Some(to) = target(&mut jump) {
                path.next = *to;
                *to = self.continue_bytecode(path, fuel);
            }
            self.code.instructions[at] = jump;
        }
        start
    }

    fn continue_bytecode(&mut self, path: &mut Path, fuel: &mut usize) -> Address {
        let stop = self.run(path, fuel);
        self.bytecode(path, stop, fuel)
    }
}

/// Gives its index.
fn add<T>(nodes: &mut Vec<T>, node: T) -> NodeId {
    nodes.push(node);
    nodes.len() as NodeId - 1
}

/// Where a jump with two outcomes goes.
fn target(jump: &mut Instruction) -> Option<&mut Address> {
    match jump {
        Instruction::Branch { to, .. } | Instruction::Compare { to, .. } | Instruction::CompareWord { to, .. } => {
            Some(to)
        }
        _ => None,
    }
}

/// The path that does not jump is mostly one rule, and the other has all the later rules. So that gets what is left.
fn with_half<T>(fuel: &mut usize, follow: impl FnOnce(&mut usize) -> T) -> T {
    *fuel = fuel.saturating_sub(FUEL_FOR_A_FORK);
    let mut half = *fuel / 2;
    *fuel -= half;
    let result = follow(&mut half);
    *fuel += half;
    result
}

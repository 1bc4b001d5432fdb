//! Decision trees in front of the bytecode, for the entries that every event or tick runs.
//!
//! Each bytecode instruction costs an indirect jump. A tree looks the active states up in tables and tests the guards
//! with plain branches. It ends in a list of actions, or else in bytecode that is specialized to those states. The trees
//! come from the bytecode alone, so they reach every state of a large chart, and repeat no rule of the language.

mod build;
mod events;
mod likely;
mod path;
mod range_test;
mod ticks;
mod traced;

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::code::{Address, Register};
use super::host::{Call, Host};
use super::image::Image;
use crate::ops::int_add;
use crate::outline::FunctionId;
use crate::runtime::Entry;
use crate::value::{Type, Word};
pub use events::{PlainEvent, Reaction};
use range_test::RangeTest;
use ticks::TickTable;
pub(super) use traced::TracedShortcuts;

/// The entries that have a tree, besides [`Entry::Choose`], which has one for each event.
const ENTRIES: [Entry; 5] = [Entry::Poll, Entry::Update, Entry::Deadline, Entry::NextWake, Entry::NeedsTicks];
/// An action with more values than this is left to the bytecode, so that a list stays small.
const MOST_VALUES: usize = 2;

/// An index, plus the first id of its kind of node. So a bounds check also tests the kind, and no jump table is needed.
pub(super) type NodeId = u32;
const FIRST_TEST: NodeId = 1 << 30;
const FIRST_END: NodeId = 2 << 30;
/// The index is an address.
const FIRST_BYTECODE: NodeId = 3 << 30;

/// Indexes `children` by a state less `low`, shifted right.
#[derive(Clone, Debug, Default)]
struct Switch {
    register: Register,
    low: u32,
    shift: u32,
    children: Box<[NodeId]>,
    below: NodeId,
    above: NodeId,
}

#[derive(Clone, Copy, Debug)]
struct Test {
    test: RangeTest,
    inside: NodeId,
    outside: NodeId,
}

/// May store a word. Then it runs the actions, and gives the result.
#[derive(Clone, Debug, Default)]
pub(super) struct End {
    actions: Arc<[Action]>,
    store: Option<(Register, u32)>,
    result: u64,
}

#[derive(Clone, Copy, Debug)]
struct Action {
    id: u32,
    function: FunctionId,
    len: u8,
    /// The first value is this register plus the first word. One of them is zero, unless they are `int`s.
    register: Register,
    types: [Type; MOST_VALUES],
    words: [u64; MOST_VALUES],
}

#[derive(Clone, Debug)]
pub(super) struct Trees {
    /// The roots come first, in the order of [`root`].
    switches: Arc<[Switch]>,
    tests: Arc<[Test]>,
    ends: Arc<[End]>,
}

/// The trees with a host's numbers for their actions.
#[derive(Clone, Debug)]
pub(super) struct Shortcuts {
    trees: Trees,
    pub ticks: TickTable,
}

/// The tree for an entry and its argument, if that entry has any.
#[inline(always)]
pub(super) fn root(entry: Entry, argument: u64) -> Option<usize> {
    match entry {
        Entry::Choose => Some(ENTRIES.len() + argument as usize),
        _ => ENTRIES.iter().position(|&other| other == entry),
    }
}

impl Shortcuts {
    /// `host_ids` is `None` for a chart that cannot run yet.
    pub fn new(image: &Image, host_ids: Option<&[u32]>) -> Self {
        let mut trees = image.trees.clone();
        let Some(host_ids) = host_ids else { return Self { trees, ticks: TickTable::default() } };
        let bind = |action: &Action| Action { id: host_ids[action.function.index()], ..*action };
        trees.ends =
            trees.ends.iter().map(|end| End { actions: end.actions.iter().map(bind).collect(), ..*end }).collect();
        Self { ticks: TickTable::new(&trees, image), trees }
    }

    /// Walks from a node to an end, or else to the address at which the bytecode goes on.
    #[inline(always)]
    pub fn end(&self, mut id: NodeId, registers: &[u64], now: u64) -> Result<&End, Address> {
        let Trees { switches, tests, ends } = &self.trees;
        loop {
            while let Some(Test { test, inside, outside }) = tests.get(id.wrapping_sub(FIRST_TEST) as usize) {
                id = *outside;
                if test.holds(registers, now) {
                    // This keeps it a branch, which the processor can guess. Else each node waits for the test before.
                    core::hint::cold_path();
                    id = *inside;
                }
            }
            match switches.get(id as usize) {
                Some(switch) => id = switch.child(registers),
                None => return ends.get(id.wrapping_sub(FIRST_END) as usize).ok_or(id.wrapping_sub(FIRST_BYTECODE)),
            }
        }
    }
}

impl Switch {
    #[inline(always)]
    fn child(&self, registers: &[u64]) -> NodeId {
        self.child_for(registers[self.register as usize] as u32)
    }

    #[inline(always)]
    fn child_for(&self, state: u32) -> NodeId {
        match self.children.get((state.wrapping_sub(self.low) >> self.shift) as usize) {
            Some(&child) => child,
            None if state < self.low => self.below,
            None => self.above,
        }
    }
}

impl End {
    /// Gives the entry's result. Its argument must be in its register, unless it is an event.
    #[inline(always)]
    pub fn run<H: Host + ?Sized>(&self, image: &Image, registers: &mut [u64], host: &mut H) -> u64 {
        if let Some((register, word)) = self.store {
            registers[register as usize] = word.into();
        }
        Action::run_all::<H, false>(&self.actions, image, registers, host);
        self.result
    }
}

impl Action {
    /// With `IS_CONSTANT` it is less code, but no action may read a register.
    #[inline(always)]
    fn run_all<H: Host + ?Sized, const IS_CONSTANT: bool>(
        all: &[Self],
        image: &Image,
        registers: &[u64],
        host: &mut H,
    ) {
        for action in all {
            action.run::<H, IS_CONSTANT>(image, registers, host);
        }
    }

    #[inline(always)]
    fn run<H: Host + ?Sized, const IS_CONSTANT: bool>(&self, image: &Image, registers: &[u64], host: &mut H) {
        let mut first = self.words[0];
        if !IS_CONSTANT {
            let word = registers[self.register as usize];
            let (a, b) = (i32::from_word(word), i32::from_word(first));
            let sum = a.checked_add(b).unwrap_or_else(|| {
                core::hint::cold_path();
                int_add(a, b)
            });
            first = (word | first) >> 32 << 32 | sum.to_word();
        }
        let (words, len) = ([first, self.words[1]], usize::from(self.len).min(MOST_VALUES));
        host.act(Call { id: self.id, function: self.function, types: &self.types[..len], words: &words[..len], image });
    }
}

//! The bytecode.

use alloc::vec::Vec;

use crate::observe::Signal;
use crate::ops::Op;
use crate::outline::{EventId, FunctionId, RuleId, TaskId};
use crate::plan::{Kind, Range};
use crate::runtime::Entry;

/// An index into a machine's words: the clock, a zero, the event's values, the slots, then the procedures' locals.
pub(super) type Register = u32;
/// An index into the instructions.
pub(super) type Address = u32;

pub(super) const NOW: Register = 0;
pub(super) const ELAPSED: Register = 1;
/// Nothing writes it.
pub(super) const ZERO: Register = 2;
pub(super) const EVENT_VALUES: Register = 3;

/// Programs never recurse, so each procedure has registers of its own and there is no stack. Its frame starts with
/// the address to return to, and its locals follow.
pub(super) const FRAME_HEADER: u32 = 1;
/// The return address of a procedure that the run time called.
pub(super) const OUTSIDE: u64 = u64::MAX;

/// Consecutive entries of some table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub start: u32,
    pub len: u32,
}

impl Run {
    #[inline(always)]
    pub fn of<T>(self, table: &[T]) -> &[T] {
        &table[self.start as usize..self.start as usize + self.len as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    Load {
        to: Register,
        word: u64,
    },
    Copy {
        to: Register,
        from: Register,
    },
    Apply {
        op: Op,
        to: Register,
        left: Register,
        right: Register,
    },
    ApplyWord {
        op: Op,
        to: Register,
        left: Register,
        right: u64,
    },
    /// The commonest `ApplyWord`, which sets a timer.
    AddWord {
        to: Register,
        left: Register,
        right: u64,
    },
    /// The lesser of `bound` and of `moment + offset`, if that is later than now or, with `or_now`, equal to it.
    Earliest {
        to: Register,
        bound: Register,
        moment: Register,
        offset: u64,
        or_now: bool,
    },
    Jump(Address),
    /// Jumps if whether the word lies in `low..=low + span` equals `inside`.
    Branch {
        from: Register,
        low: u64,
        span: u32,
        inside: bool,
        to: Address,
    },
    /// Jumps on a comparison, without storing its result.
    Compare {
        op: Op,
        left: Register,
        right: Register,
        expect: bool,
        to: Address,
    },
    CompareWord {
        op: Op,
        left: Register,
        right: u64,
        expect: bool,
        to: Address,
    },
    /// Jumps through `addresses`, indexed by the word less `low`.
    Table {
        from: Register,
        low: u32,
        addresses: Run,
        otherwise: Address,
    },
    /// Jumps by a binary search of `ranges`.
    Search {
        from: Register,
        ranges: Run,
        otherwise: Address,
    },
    Call {
        frame: Register,
        to: Address,
    },
    Return {
        frame: Register,
        from: Register,
    },
    ReturnWord {
        frame: Register,
        word: u64,
    },
    Act {
        function: FunctionId,
        registers: Run,
    },
    ActWords {
        function: FunctionId,
        words: Run,
    },
    Ask {
        function: FunctionId,
        registers: Run,
        to: Register,
    },
    /// The first register has the ticket.
    Start {
        task: TaskId,
        registers: Run,
    },
    Cancel {
        task: TaskId,
        ticket: Register,
    },
    Random {
        kind: Kind,
        generator: Register,
        to: Register,
        bounds: Register,
    },
    Raise {
        event: EventId,
        registers: Run,
    },
    Discard {
        events: Run,
    },
    Choose(RuleId),
    Path {
        number: u32,
        leaves: Register,
    },
    Finish,
    Signal(Signal),
    SignalLocked {
        rule: RuleId,
        by: Register,
    },
}

/// Where a procedure is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Routine {
    pub address: Address,
    pub frame: Register,
    /// The first register above its own and those of all that it calls.
    pub top: Register,
    pub reads_argument: bool,
}

/// One assembled program.
#[derive(Clone, Debug, Default)]
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    pub addresses: Vec<Address>,
    pub ranges: Vec<(Range, Address)>,
    pub words: Vec<u64>,
    pub events: Vec<EventId>,
    /// The plan's own entries, for calls with an observer.
    pub observed: [Option<Routine>; Entry::COUNT],
    /// The specialized ones, for calls without.
    pub bare: [Option<Routine>; Entry::COUNT],
    /// How many registers it needs in all.
    pub registers: u32,
}

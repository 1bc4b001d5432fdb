//! The plan: a chart worked out into slots and short programs.
//!
//! The compiler writes the rules of the language into these programs. The interpreter assembles them and the
//! generator prints them as Rust, so neither knows what a state or a move is.

mod walk;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use crate::observe::Signal;
use crate::ops::Op;
use crate::outline::{EventId, FunctionId, Outline, RuleId, SlotId, TaskId};
use crate::runtime::{Entry, Needs};
use crate::value::Type;

/// A checked chart, ready for either back end.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Its names and shape.
    pub outline: Outline,
    /// The parts of the run time that it uses.
    pub needs: Needs,
    /// What a machine stores.
    pub slots: Vec<Slot>,
    /// The text of each `str`, which programs hold by index.
    pub strings: Vec<String>,
    /// For tools to show; the programs hold the values themselves.
    pub constants: Vec<Constant>,
    /// The rules in their general form, with every note for an observer.
    pub program: Program,
}

/// A `const` of the chart.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Its value, in stored form.
    pub word: u64,
}

/// How a value is computed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A `bool`.
    Bool,
    /// An `i32`, or the position of an enum's variant.
    Int,
    /// An `f32`.
    Float,
    /// A `u64`: a duration, an id, or the plan's own bookkeeping.
    Word,
    /// An index into the plan's strings. Only a constant has this kind: a `str` that is worked out is a word.
    Str,
}

/// One stored value.
#[derive(Clone, Debug)]
pub struct Slot {
    /// What it holds.
    pub kind: Kind,
    /// Whether it is a word that holds only state ids, and so fits in fewer bytes.
    pub holds_state: bool,
    /// How long its value matters.
    pub life: Life,
    /// Its value in a new machine.
    pub initial: u64,
}

impl Slot {
    /// How many bytes it needs, in a chart of this many states.
    pub fn bytes(&self, states: usize) -> u8 {
        match self.kind {
            _ if self.holds_state => 1 + u8::from(states > 1 << 8),
            Kind::Bool => 1,
            Kind::Int | Kind::Float => 4,
            Kind::Word | Kind::Str => 8,
        }
    }
}

/// How long a slot's value matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// Across restarts: the inputs, the generator and the last ticket.
    Machine,
    /// Until the next `start`, which zeroes it.
    Run,
    /// Inside one step.
    Step,
}

/// Procedures that call each other without recursion, and the ones at which the run time enters.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Indexed by [`ProcId`].
    pub procs: Vec<Proc>,
    /// The way in to the general procedures.
    pub entries: Entries,
}

/// A procedure for each entry. One that would do nothing may be left out.
pub type Entries = Vec<(Entry, ProcId)>;

impl SlotId {
    /// Stands for it in a small set, which may so take in too many.
    #[doc(hidden)]
    pub const fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }
}

/// The index of a procedure.
pub type ProcId = u32;
/// The index of a word that one run of a procedure owns. It is written before it is read.
pub type Local = u32;
/// The name of a [`Stmt::Block`], unique in its procedure.
pub type Label = u32;

/// The local whose last value a procedure returns.
pub const RESULT: Local = 0;
/// The local that holds a procedure's one argument.
pub const ARGUMENT: Local = 1;

/// A short program from a word to a word.
#[derive(Clone, Debug, Default)]
pub struct Proc {
    /// How many locals it has, [`RESULT`] and [`ARGUMENT`] included.
    pub locals: u32,
    /// Whether it sets [`RESULT`]. If not, it gives zero.
    pub returns: bool,
    /// Its statements, unless it has been [emptied](Self::empty_out).
    pub body: Vec<Stmt>,
    /// How many it has, counting those inside others.
    pub size: usize,
    /// The procedure of each call in it.
    pub callees: Vec<ProcId>,
    /// The [bit](SlotId::bit) of each slot in which it stores a state. In a plan, that takes in all that it calls.
    pub stored_states: u64,
}

/// Something that a program reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Part of the machine.
    Slot(SlotId),
    /// Part of this run of the procedure.
    Local(Local),
}

/// The words from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    /// The first.
    pub low: u64,
    /// The last.
    pub high: u64,
}

impl Range {
    /// Every word.
    pub const ALL: Self = Self { low: 0, high: u64::MAX };

    /// One word.
    pub const fn only(word: u64) -> Self {
        Self { low: word, high: word }
    }

    /// Whether all of `other` lies in this.
    pub const fn covers(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// The words in both.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }
}

/// A computation. Operands are evaluated from left to right.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// A value in its stored form.
    Const(Kind, u64),
    /// The value in a place.
    Read(Place),
    /// The machine's clock.
    Now,
    /// [`Clock::elapsed`](crate::runtime::Clock::elapsed).
    Elapsed,
    /// A value of the event on offer.
    EventValue(Kind, u32),
    /// Whether a word lies in a range.
    Within(Place, Range),
    /// A value passed through operations, each with its second operand if it takes one. It is flat so that a long
    /// sum needs no deep recursion.
    Chain(Box<Expr>, Vec<(Op, Option<Expr>)>),
    /// True unless one is false; stops there.
    All(Vec<Expr>),
    /// False unless one is true; stops there.
    Any(Vec<Expr>),
    /// Asks the game.
    Query(FunctionId, Vec<Expr>),
    /// Draws from the generator, between two bounds.
    Random(Kind, Box<[Expr; 2]>),
    /// Runs a procedure.
    Call(ProcId, Box<Expr>),
}

impl Expr {
    /// A constant word.
    pub const fn word(word: u64) -> Self {
        Self::Const(Kind::Word, word)
    }

    /// A constant truth.
    pub const fn boolean(truth: bool) -> Self {
        Self::Const(Kind::Bool, truth as u64)
    }

    /// Its stored form, if it is a constant.
    pub const fn constant(&self) -> Option<u64> {
        match self {
            Self::Const(_, word) => Some(*word),
            _ => None,
        }
    }

    /// This value passed through one more operation.
    #[must_use]
    pub fn then(self, op: Op, operand: Option<Self>) -> Self {
        let (first, mut links) = match self {
            Self::Chain(first, links) => (first, links),
            other => (Box::new(other), Vec::with_capacity(1)),
        };
        links.push((op, operand));
        Self::Chain(first, links)
    }

    /// `op` of this value and another.
    #[must_use]
    pub fn with(self, op: Op, operand: Self) -> Self {
        self.then(op, Some(operand))
    }

    /// The opposite truth.
    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Chain(first, links) if links == [(Op::Not, None)] => *first,
            other => Self::Chain(Box::new(other), alloc::vec![(Op::Not, None)]),
        }
    }
}

/// One thing that a program does.
#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    /// Stores a value.
    Set(Place, Expr),
    /// Runs a procedure, and ignores its result.
    Call(ProcId, Expr),
    /// Runs the first block if the condition holds, else the second.
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// Runs the arm whose range holds the word, else the last block. The ranges are ascending and disjoint.
    Switch(Place, Vec<(Range, Vec<Stmt>)>, Vec<Stmt>),
    /// Repeats its block while the condition holds. No local carries a value from one turn to the next.
    While(Expr, Vec<Stmt>),
    /// Statements that a `Break` can cut short.
    Block(Label, Vec<Stmt>),
    /// Goes on after the block.
    Break(Label),
    /// Does nothing, but tells the specializer something that is true here.
    Assume(Place, Range),
    /// Has the game do something.
    Act(FunctionId, Vec<Expr>),
    /// Has the game start a task. The first value is the ticket, and the task's own follow.
    Start(TaskId, Vec<Expr>),
    /// Has the game cancel the task that has this ticket.
    Cancel(TaskId, Expr),
    /// Queues an event.
    Raise(EventId, Vec<Expr>),
    /// Drops the held events of these names.
    Discard(Vec<EventId>),
    /// Adds a rule to a choice among regions.
    Choose(RuleId),
    /// Reports one path of a chosen rule's move, by its number, with the outermost state that it would leave.
    Path(u32, Expr),
    /// Has the machine stop after this step.
    Finish,
    /// Tells the observer.
    Signal(Signal),
    /// Tells the observer that the lock of the state in this local stopped a rule.
    SignalLocked(RuleId, Local),
}

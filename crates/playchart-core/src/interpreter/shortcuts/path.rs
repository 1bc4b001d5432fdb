//! Partial evaluation of one path through the bytecode.
//!
//! It runs what the known registers decide, calls included, and collects the other instructions. A store of a known
//! word is put off until something needs it, so most are never made.

use alloc::vec::Vec;
use core::ops::Range;

use crate::interpreter::code::{Address, Code, FRAME_HEADER, Instruction, Register, Routine, Run};
use crate::observe::Signal;
use crate::ops::{Op, word_add};
use crate::plan::RESULT;

/// How far a jump table is searched for words that go the same way.
const MOST_SCANNED: usize = 64;
/// They are searched one by one, and copied at each fork.
const MOST_WRITTEN: usize = 48;

/// What a path has written to a register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Unknown,
    Stored(u64),
    /// The store is still to be made.
    Pending(u64),
}

/// A guess at the word that a register had when the entry began. Only jumps rely on it.
pub(super) struct Assumption {
    pub register: Register,
    pub word: u64,
    /// Every word from `word` to this would have gone the same way so far.
    pub last: u64,
}

/// Why a path stopped.
pub(super) enum Stop {
    /// The entry ends with this instruction, which is a return.
    End(Instruction),
    /// This jump depends on what is not known. The path is still before it.
    Fork(Instruction),
    OutOfFuel,
}

#[derive(Default)]
pub(super) struct Path {
    pub next: Address,
    /// The instructions that must really run.
    pub residue: Vec<Instruction>,
    /// Whether that includes the signals of entries, exits, suspensions and resumptions.
    pub signals_states: bool,
    written: Vec<(Register, Content)>,
    /// The entry's own frame, and then that of each open call with its return address.
    frame: Register,
    calls: Vec<(Register, Address)>,
    slots: Range<Register>,
}

impl Path {
    pub fn new(routine: Routine, slots: Range<Register>) -> Self {
        let (residue, written, calls) = Default::default();
        Self { next: routine.address, residue, signals_states: false, written, frame: routine.frame, calls, slots }
    }

    /// Becomes a copy, in the memory that it has.
    pub fn copy_from(&mut self, source: &Self) {
        self.residue.clone_from(&source.residue);
        self.written.clone_from(&source.written);
        self.calls.clone_from(&source.calls);
        (self.next, self.signals_states) = (source.next, source.signals_states);
        (self.frame, self.slots) = (source.frame, source.slots.clone());
    }

    /// Says what a register holds when the entry begins.
    pub fn know(&mut self, register: Register, word: u64) {
        self.write(register, Content::Stored(word));
    }

    pub fn has_written(&self, register: Register) -> bool {
        self.content(register).is_some()
    }

    fn content(&self, register: Register) -> Option<Content> {
        self.written.iter().rev().find(|it| it.0 == register).map(|it| it.1)
    }

    fn word(&self, register: Register) -> Option<u64> {
        match self.content(register)? {
            Content::Stored(word) | Content::Pending(word) => Some(word),
            Content::Unknown => None,
        }
    }

    fn write(&mut self, register: Register, content: Content) {
        match self.written.iter_mut().rev().find(|it| it.0 == register) {
            Some(entry) => entry.1 = content,
            None => self.written.push((register, content)),
        }
    }

    /// Makes the pending stores to some registers.
    fn store(&mut self, registers: Range<Register>) {
        for (to, content) in self.written.iter_mut().filter(|it| registers.contains(&it.0)) {
            if let Content::Pending(word) = *content {
                self.residue.push(Instruction::Load { to: *to, word });
                *content = Content::Stored(word);
            }
        }
    }

    /// Keeps an instruction that reads some registers, and may write one.
    fn keep(&mut self, instruction: Instruction, reads: Run, writes: Option<Register>) {
        self.store(reads.start..reads.start + reads.len);
        self.residue.push(instruction);
        writes.into_iter().for_each(|register| self.write(register, Content::Unknown));
    }

    /// Ends the residue with a jump to where the path is in the original code.
    pub fn resume(&mut self) {
        self.store(0..Register::MAX);
        let calls = self.calls.iter().map(|&(to, address)| Instruction::Load { to, word: address.into() });
        self.residue.extend(calls.chain([Instruction::Jump(self.next)]));
    }

    /// Goes on until it stops. Each instruction takes one unit of fuel.
    pub fn run(&mut self, code: &Code, assumptions: &mut [Assumption], fuel: &mut usize) -> Stop {
        while *fuel > 0 && self.written.len() < MOST_WRITTEN {
            *fuel -= 1;
            let at = self.next;
            self.next += 1;
            if let Some(stop) = self.step(self.with_known_operand(code.instructions[at as usize]), code, assumptions) {
                self.next = at;
                return stop;
            }
        }
        Stop::OutOfFuel
    }

    /// The form of an instruction that has its last operand as a word, if that is known.
    #[inline(always)]
    fn with_known_operand(&self, instruction: Instruction) -> Instruction {
        use Instruction::*;
        let known = match instruction {
            Apply { op, to, left, right } => self.word(right).map(|right| ApplyWord { op, to, left, right }),
            Compare { op, left, right, expect, to } => {
                self.word(right).map(|right| CompareWord { op, left, right, expect, to })
            }
            Return { frame, from } => self.word(from).map(|word| ReturnWord { frame, word }),
            _ => None,
        };
        known.unwrap_or(instruction)
    }

    #[inline(always)]
    fn step(&mut self, instruction: Instruction, code: &Code, assumptions: &mut [Assumption]) -> Option<Stop> {
        use Instruction::*;
        let (one, none) = (|start| Run { start, len: 1 }, Run { start: 0, len: 0 });
        match instruction {
            Load { to, word } => self.write(to, Content::Pending(word)),
            Copy { to, from } => match self.word(from) {
                Some(word) => self.write(to, Content::Pending(word)),
                None => self.keep(instruction, none, Some(to)),
            },
            Apply { op, to, left, right } => match self.word(left).filter(|_| op == Op::IntAdd) {
                Some(word) => self.keep(ApplyWord { op, to, left: right, right: word }, none, Some(to)),
                None => self.keep(instruction, one(left), Some(to)),
            },
            ApplyWord { op, to, left, right } => match self.word(left) {
                Some(left) => self.write(to, Content::Pending(op.apply(left, right))),
                None => self.keep(instruction, none, Some(to)),
            },
            AddWord { to, left, right } => match self.word(left) {
                Some(left) => self.write(to, Content::Pending(word_add(left, right))),
                None => self.keep(instruction, none, Some(to)),
            },
            Earliest { to, bound, moment, .. } => {
                self.store(bound..bound + 1);
                self.keep(instruction, one(moment), Some(to));
            }
            Jump(to) => self.next = to,
            Compare { left, .. } => {
                self.store(left..left + 1);
                return Some(Stop::Fork(instruction));
            }
            CompareWord { op, left, right, expect, to } => match self.word(left) {
                Some(left) if (op.apply(left, right) != 0) == expect => self.next = to,
                Some(_) => {}
                None => return Some(Stop::Fork(instruction)),
            },
            Branch { from, .. } | Table { from, .. } | Search { from, .. } => {
                let assumed = assumptions.iter_mut().find(|it| it.register == from && !self.has_written(from));
                match (assumed, self.word(from)) {
                    (Some(assumed), _) => assumed.last = assumed.last.min(self.jump(instruction, assumed.word, code)),
                    (None, Some(word)) => _ = self.jump(instruction, word, code),
                    (None, None) => return Some(Stop::Fork(instruction)),
                }
            }
            Call { frame, to } => self.calls.push((frame, core::mem::replace(&mut self.next, to))),
            Return { .. } | ReturnWord { .. } if self.calls.is_empty() => return self.end(instruction),
            Return { from, .. } => match self.leave_call() {
                to if to == from => self.write(to, Content::Unknown),
                to => self.keep(Copy { to, from }, none, Some(to)),
            },
            ReturnWord { word, .. } => {
                let to = self.leave_call();
                self.write(to, Content::Pending(word));
            }
            Act { registers, .. } | Start { registers, .. } | Raise { registers, .. } => {
                self.keep(instruction, registers, None);
            }
            Ask { registers, to, .. } => self.keep(instruction, registers, Some(to)),
            Cancel { ticket: from, .. } | Path { leaves: from, .. } => self.keep(instruction, one(from), None),
            Random { to, bounds, .. } => self.keep(instruction, Run { start: bounds, len: 2 }, Some(to)),
            ActWords { .. } | Discard { .. } | Choose(_) | Finish => self.residue.push(instruction),
            Signal(signal) if self.signals_states && is_of_state(signal) => {
                self.store(self.slots.clone());
                self.residue.push(instruction);
            }
            Signal(_) | SignalLocked { .. } => {}
        }
        None
    }

    fn end(&mut self, instruction: Instruction) -> Option<Stop> {
        self.store(self.slots.clone());
        Some(Stop::End(instruction))
    }

    /// Forgets the locals of the innermost call, and gives the register for its result.
    fn leave_call(&mut self) -> Register {
        let (frame, address) = self.calls.pop().unwrap_or((self.frame, self.next));
        // A procedure's frame lies above those of all that it calls.
        let dead = self.slots.end..self.calls.last().map_or(self.frame, |caller| caller.0);
        self.written.retain(|it| !dead.contains(&it.0));
        self.next = address;
        frame + FRAME_HEADER + RESULT
    }

    /// Takes a jump on a word. Gives a word up to which all from that one on would go the same way.
    fn jump(&mut self, instruction: Instruction, word: u64, code: &Code) -> u64 {
        let (to, last) = match instruction {
            Instruction::Branch { low, span, inside, to, .. } => {
                let is_inside = word.wrapping_sub(low) <= span.into();
                let last = if is_inside { low + u64::from(span) } else { last_before(word, Some(low)) };
                (if is_inside == inside { to } else { self.next }, last)
            }
            Instruction::Table { low, addresses, otherwise, .. } => {
                let index = usize::try_from(word.wrapping_sub(low.into())).unwrap_or(usize::MAX);
                match addresses.of(&code.addresses).get(index..).and_then(<[_]>::split_first) {
                    Some((&to, rest)) => {
                        (to, word + rest.iter().take(MOST_SCANNED).take_while(|&&next| next == to).count() as u64)
                    }
                    None => (otherwise, last_before(word, Some(low.into()))),
                }
            }
            Instruction::Search { ranges, otherwise, .. } => {
                let ranges = ranges.of(&code.ranges);
                match ranges.get(ranges.partition_point(|(range, _)| range.high < word)) {
                    Some(&(range, to)) if range.low <= word => (to, range.high),
                    next => (otherwise, last_before(word, next.map(|(range, _)| range.low))),
                }
            }
            _ => unreachable!("only these jump on one word"),
        };
        self.next = to;
        last
    }
}

/// The end of the gap in which a word lies, given the start of a range that it is not in.
fn last_before(word: u64, low: Option<u64>) -> u64 {
    low.filter(|&low| word < low).map_or(u64::MAX, |low| low - 1)
}

fn is_of_state(signal: Signal) -> bool {
    matches!(signal, Signal::Enter(_) | Signal::Exit(_) | Signal::Suspend(_) | Signal::Resume(_))
}

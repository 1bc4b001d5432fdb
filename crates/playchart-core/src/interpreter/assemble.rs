//! Turns a plan's procedures into bytecode.

use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;

use super::code::{Address, Code, ELAPSED, EVENT_VALUES, FRAME_HEADER, Instruction, NOW, Register, Routine, Run};
use crate::ops::Op;
use crate::outline::SlotId;
use crate::plan::{ARGUMENT, Expr, Place, Proc, ProcId, Program, RESULT, Range, Stmt};
use crate::runtime::{Entry, Needs};

/// A jump table may have this many entries for each arm; a sparser switch is searched.
const TABLE_ENTRIES_PER_ARM: u64 = 16;

/// Stands for an address until the end of its procedure, since most jumps go forward.
type Mark = u32;
type Link = (Op, Option<Expr>);

/// Takes the procedures of one plan, each after all that it calls.
pub struct Assembler {
    code: Code,
    routines: Vec<Option<Routine>>,
    marks: Vec<Address>,
    /// By [`Label`](crate::plan::Label), the end of that block of the procedure in hand.
    labels: Vec<Mark>,
    /// The registers of the first slot, of the first local, and of the random generator.
    pub(super) base: Register,
    floor: Register,
    generator: Register,
    /// The registers of the procedure in hand: its first, the first that no expression is using, and the most so far.
    frame: Register,
    free: Register,
    top: Register,
    uses_argument: Cell<bool>,
}

impl Assembler {
    /// For a plan with these needs and this many slots. `instructions` is a guess, which spares copying as they grow.
    pub fn new(needs: &Needs, slots: usize, generator: Option<SlotId>, instructions: usize) -> Self {
        let base = EVENT_VALUES + needs.event_values as u32;
        let floor = base + slots as u32;
        Self {
            code: Code { registers: floor, instructions: Vec::with_capacity(instructions), ..Code::default() },
            routines: Vec::new(),
            marks: Vec::new(),
            labels: Vec::new(),
            base,
            floor,
            generator: generator.map_or(0, |slot| base + slot.0),
            frame: floor,
            free: floor,
            top: floor,
            uses_argument: Cell::new(false),
        }
    }

    /// Assembles a procedure, unless it has that one already.
    pub fn add(&mut self, id: ProcId, proc: &Proc) {
        self.routines.resize(self.routines.len().max(id as usize + 1), None);
        if self.routines[id as usize].is_none() {
            self.routines[id as usize] = Some(self.proc(proc));
        }
    }

    /// Adds what the `bare` entries reach. It must have the program's own procedures already.
    pub(super) fn finish(mut self, program: &Program, bare: &[(Entry, ProcId)]) -> Code {
        program.callees_first(bare).into_iter().for_each(|id| self.add(id, &program.procs[id as usize]));
        for (routines, entries) in [(&mut self.code.observed, &*program.entries), (&mut self.code.bare, bare)] {
            entries.iter().for_each(|&(entry, id)| routines[entry as usize] = self.routines[id as usize]);
        }
        self.code
    }

    fn routine(&self, id: ProcId) -> Routine {
        self.routines[id as usize].expect("a procedure is added after all that it calls")
    }

    fn proc(&mut self, proc: &Proc) -> Routine {
        self.frame = proc.callees.iter().map(|&callee| self.routine(callee).top).fold(self.floor, u32::max);
        self.free = self.frame + FRAME_HEADER + proc.locals;
        self.top = self.free;
        let (address, tables) = (self.here(), [self.code.addresses.len(), self.code.ranges.len()]);
        self.block(&proc.body);
        self.emit(match proc.returns {
            true => Instruction::Return { frame: self.frame, from: self.register(Place::Local(RESULT)) },
            false => Instruction::ReturnWord { frame: self.frame, word: 0 },
        });
        self.link(address as usize, tables);
        self.code.registers = self.code.registers.max(self.top);
        Routine { address, frame: self.frame, top: self.top, reads_argument: self.uses_argument.take() }
    }

    fn here(&self) -> Address {
        self.code.instructions.len() as Address
    }

    fn emit(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
    }

    fn mark(&mut self) -> Mark {
        self.marks.push(Address::MAX);
        self.marks.len() as Mark - 1
    }

    fn place_mark(&mut self, mark: Mark) {
        self.marks[mark as usize] = self.here();
    }

    fn register(&self, place: Place) -> Register {
        self.uses_argument.update(|uses| uses || place == Place::Local(ARGUMENT));
        match place {
            Place::Slot(slot) => self.base + slot.0,
            Place::Local(local) => self.frame + FRAME_HEADER + local,
        }
    }

    /// Registers that are free again after the statement in hand.
    fn temporaries(&mut self, len: u32) -> Run {
        self.free += len;
        self.top = self.top.max(self.free);
        Run { start: self.free - len, len }
    }

    fn block(&mut self, body: &[Stmt]) {
        for stmt in body {
            let free = self.free;
            self.stmt(stmt);
            self.free = free;
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Set(place, value) => self.store(value, self.register(*place)),
            Stmt::Call(callee, argument) => self.call(*callee, argument),
            Stmt::If(condition, then, otherwise) => self.choose(condition, then, otherwise),
            Stmt::Switch(place, arms, otherwise) => self.switch(self.register(*place), arms, otherwise),
            Stmt::While(condition, body) => {
                let (again, end) = (self.mark(), self.mark());
                self.place_mark(again);
                self.jump_if(condition, false, end);
                self.block(body);
                self.emit(Instruction::Jump(again));
                self.place_mark(end);
            }
            Stmt::Block(label, body) => {
                let end = self.mark();
                self.labels.resize(self.labels.len().max(*label as usize + 1), 0);
                self.labels[*label as usize] = end;
                self.block(body);
                self.place_mark(end);
            }
            Stmt::Break(label) => self.emit(Instruction::Jump(self.labels[*label as usize])),
            Stmt::Assume(..) => {}
            Stmt::Act(function, args) => {
                let instruction = match args.iter().map(Expr::constant).collect::<Option<Vec<_>>>() {
                    Some(words) => {
                        Instruction::ActWords { function: *function, words: pool(&mut self.code.words, words) }
                    }
                    None => Instruction::Act { function: *function, registers: self.values(args) },
                };
                self.emit(instruction);
            }
            Stmt::Start(task, values) => {
                let registers = self.values(values);
                self.emit(Instruction::Start { task: *task, registers });
            }
            Stmt::Cancel(task, ticket) => {
                let ticket = self.value(ticket);
                self.emit(Instruction::Cancel { task: *task, ticket });
            }
            Stmt::Raise(event, args) => {
                let registers = self.values(args);
                self.emit(Instruction::Raise { event: *event, registers });
            }
            Stmt::Discard(events) => {
                let events = pool(&mut self.code.events, events.iter().copied());
                self.emit(Instruction::Discard { events });
            }
            Stmt::Choose(rule) => self.emit(Instruction::Choose(*rule)),
            Stmt::Path(number, leaves) => {
                let leaves = self.value(leaves);
                self.emit(Instruction::Path { number: *number, leaves });
            }
            Stmt::Finish => self.emit(Instruction::Finish),
            Stmt::Signal(signal) => self.emit(Instruction::Signal(*signal)),
            Stmt::SignalLocked(rule, by) => {
                self.emit(Instruction::SignalLocked { rule: *rule, by: self.register(Place::Local(*by)) });
            }
        }
    }

    fn choose(&mut self, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) {
        if let [Stmt::Break(label)] = then {
            self.jump_if(condition, true, self.labels[*label as usize]);
            return self.block(otherwise);
        }
        let (second, end) = (self.mark(), self.mark());
        self.jump_if(condition, false, second);
        self.block(then);
        if !otherwise.is_empty() {
            self.emit(Instruction::Jump(end));
        }
        self.place_mark(second);
        self.block(otherwise);
        self.place_mark(end);
    }

    fn switch(&mut self, from: Register, arms: &[(Range, Vec<Stmt>)], default: &[Stmt]) {
        let (otherwise, end) = (self.mark(), self.mark());
        let targets: Vec<_> = arms.iter().map(|(range, _)| (*range, self.mark())).collect();
        match targets[..] {
            [] => {}
            [(range, _)] => self.jump_within(from, range, false, otherwise),
            [(Range { low, .. }, _), .., (Range { high, .. }, _)]
                if high <= u32::MAX.into() && high - low < TABLE_ENTRIES_PER_ARM * arms.len() as u64 =>
            {
                let mut table = vec![otherwise; (high - low + 1) as usize];
                for &(range, mark) in &targets {
                    table[(range.low - low) as usize..=(range.high - low) as usize].fill(mark);
                }
                let addresses = pool(&mut self.code.addresses, table);
                self.emit(Instruction::Table { from, low: low as u32, addresses, otherwise });
            }
            _ => {
                let ranges = pool(&mut self.code.ranges, targets.iter().copied());
                self.emit(Instruction::Search { from, ranges, otherwise });
            }
        }
        for (at, ((_, body), &(_, mark))) in arms.iter().zip(&targets).enumerate() {
            self.place_mark(mark);
            self.block(body);
            if (at + 1 < arms.len() || !default.is_empty()) && !matches!(body.last(), Some(Stmt::Break(_))) {
                self.emit(Instruction::Jump(end));
            }
        }
        self.place_mark(otherwise);
        self.block(default);
        self.place_mark(end);
    }

    fn call(&mut self, callee: u32, argument: &Expr) {
        let Routine { address, frame, reads_argument, .. } = self.routine(callee);
        if reads_argument || argument.constant().is_none() {
            self.store(argument, frame + FRAME_HEADER + ARGUMENT);
        }
        self.emit(Instruction::Call { frame, to: address });
    }

    /// Jumps if the condition equals `expect`.
    fn jump_if(&mut self, condition: &Expr, expect: bool, to: Mark) {
        let free = self.free;
        match condition {
            Expr::Within(place, range) => self.jump_within(self.register(*place), *range, expect, to),
            Expr::All(terms) | Expr::Any(terms) => {
                let decisive = matches!(condition, Expr::Any(_));
                let past = self.mark();
                let Some((last, others)) = terms.split_last() else {
                    return self.jump_if(&Expr::boolean(!decisive), expect, to);
                };
                others.iter().for_each(|term| self.jump_if(term, decisive, if decisive == expect { to } else { past }));
                self.jump_if(last, expect, to);
                self.place_mark(past);
            }
            Expr::Chain(first, links) => match &links[..] {
                [(Op::Not, None)] => self.jump_if(first, !expect, to),
                [earlier @ .., (op, Some(right))] => {
                    let (op, left) = (*op, self.chain(first, earlier, None));
                    let instruction = match right.constant() {
                        Some(right) => Instruction::CompareWord { op, left, right, expect, to },
                        None => Instruction::Compare { op, left, right: self.value(right), expect, to },
                    };
                    self.emit(instruction);
                }
                _ => self.jump_on_value(condition, expect, to),
            },
            _ => self.jump_on_value(condition, expect, to),
        }
        self.free = free;
    }

    fn jump_on_value(&mut self, condition: &Expr, expect: bool, to: Mark) {
        let from = self.value(condition);
        self.jump_within(from, Range::only(0), !expect, to);
    }

    fn jump_within(&mut self, from: Register, range: Range, inside: bool, to: Mark) {
        if let Ok(span) = u32::try_from(range.high - range.low) {
            return self.emit(Instruction::Branch { from, low: range.low, span, inside, to });
        }
        let past = self.mark();
        let (found, otherwise) = if inside { (to, past) } else { (past, to) };
        let ranges = pool(&mut self.code.ranges, [(range, found)]);
        self.emit(Instruction::Search { from, ranges, otherwise });
        self.place_mark(past);
    }

    /// The register that holds a value already, if one does.
    fn resting_place(&self, value: &Expr) -> Option<Register> {
        match value {
            Expr::Read(place) => Some(self.register(*place)),
            Expr::Now => Some(NOW),
            Expr::Elapsed => Some(ELAPSED),
            Expr::EventValue(_, index) => Some(EVENT_VALUES + index),
            _ => None,
        }
    }

    fn value(&mut self, value: &Expr) -> Register {
        self.resting_place(value).unwrap_or_else(|| {
            let to = self.temporaries(1).start;
            self.store(value, to);
            to
        })
    }

    fn values(&mut self, values: &[Expr]) -> Run {
        if let [only] = values {
            return Run { start: self.value(only), len: 1 };
        }
        let run = self.temporaries(values.len() as u32);
        (run.start..).zip(values).for_each(|(to, value)| self.store(value, to));
        run
    }

    /// Evaluates into `to`, which is written last, so the value may read it.
    fn store(&mut self, value: &Expr, to: Register) {
        let free = self.free;
        match value {
            Expr::Const(_, word) => self.emit(Instruction::Load { to, word: *word }),
            Expr::Chain(first, links) if !links.is_empty() => {
                self.chain(first, links, Some(to));
            }
            Expr::Chain(first, _) => self.store(first, to),
            Expr::Within(..) | Expr::All(_) | Expr::Any(_) => {
                let (no, end) = (self.mark(), self.mark());
                self.jump_if(value, false, no);
                self.emit(Instruction::Load { to, word: 1 });
                self.emit(Instruction::Jump(end));
                self.place_mark(no);
                self.emit(Instruction::Load { to, word: 0 });
                self.place_mark(end);
            }
            Expr::Query(function, args) => {
                let registers = self.values(args);
                self.emit(Instruction::Ask { function: *function, registers, to });
            }
            Expr::Random(kind, bounds) => {
                let bounds = self.values(&bounds[..]).start;
                self.emit(Instruction::Random { kind: *kind, generator: self.generator, to, bounds });
            }
            Expr::Call(callee, argument) => {
                self.call(*callee, argument);
                let from = self.routine(*callee).frame + FRAME_HEADER + RESULT;
                self.emit(Instruction::Copy { to, from });
            }
            Expr::Read(_) | Expr::Now | Expr::Elapsed | Expr::EventValue(..) => {
                let from = self.value(value);
                self.emit(Instruction::Copy { to, from });
            }
        }
        self.free = free;
    }

    /// Evaluates a chain, and gives the register of its result: `last`, if that is given and there are links.
    fn chain(&mut self, first: &Expr, mut links: &[Link], last: Option<Register>) -> Register {
        let mut left = self.value(first);
        let running = self.temporaries(1).start;
        while !links.is_empty() {
            let free = self.free;
            let to = |rest: &[_]| last.filter(|_| rest.is_empty()).unwrap_or(running);
            let instruction = self.earliest(left, &mut links, to).unwrap_or_else(|| {
                let ((op, right), rest) = (&links[0], &links[1..]);
                let (op, to, constant) = (*op, to(rest), right.as_ref().map_or(Some(0), Expr::constant));
                links = rest;
                match (constant, right) {
                    (None, Some(right)) => Instruction::Apply { op, to, left, right: self.value(right) },
                    (Some(right), _) if op == Op::WordAdd => Instruction::AddWord { to, left, right },
                    _ => Instruction::ApplyWord { op, to, left, right: constant.unwrap_or(0) },
                }
            });
            self.emit(instruction);
            (self.free, left) = (free, to(links));
        }
        left
    }

    /// Takes the next links, if they are a step in the search for the next deadline, which follows most calls.
    fn earliest(
        &mut self,
        left: Register,
        links: &mut &[Link],
        to: impl Fn(&[Link]) -> Register,
    ) -> Option<Instruction> {
        use Op::{IfLater, UnlessPast, WordAdd, WordMin};
        let (offset, after) = match *links {
            [(WordAdd, Some(Expr::Const(_, offset))), after @ ..] => (*offset, after),
            all => (0, all),
        };
        let (bound, moment, or_now, rest) = match after {
            [(op @ (IfLater | UnlessPast), Some(Expr::Now)), (WordMin, Some(bound)), rest @ ..] => {
                (self.value(bound), left, *op == UnlessPast, rest)
            }
            [(WordMin, Some(Expr::Chain(moment, test))), rest @ ..]
                if offset == 0 && test[..] == [(IfLater, Some(Expr::Now))] =>
            {
                (left, self.value(moment), false, rest)
            }
            _ => return None,
        };
        *links = rest;
        Some(Instruction::Earliest { to: to(rest), bound, moment, offset, or_now })
    }

    /// Replaces marks by addresses, and shortens the paths that end in a jump or a return. It does so for the last
    /// procedure, which starts at these places in the instructions and the tables, while that is still in the cache.
    fn link(&mut self, start: usize, [addresses, ranges]: [usize; 2]) {
        let (code, marks) = (&mut self.code, &mut self.marks);
        // A mark is made before those of the code inside it, so the mark that a jump names is mostly final by now.
        for at in 0..marks.len() {
            if let Some(&Instruction::Jump(mark)) = code.instructions.get(marks[at] as usize) {
                marks[at] = marks[mark as usize];
            }
        }
        let resolve = |mark: &mut Mark| *mark = marks[*mark as usize];
        code.addresses[addresses..].iter_mut().for_each(resolve);
        code.ranges[ranges..].iter_mut().for_each(|(_, mark)| resolve(mark));
        for instruction in &mut code.instructions[start..] {
            match instruction {
                Instruction::Jump(to)
                | Instruction::Branch { to, .. }
                | Instruction::Compare { to, .. }
                | Instruction::CompareWord { to, .. }
                | Instruction::Table { otherwise: to, .. }
                | Instruction::Search { otherwise: to, .. } => resolve(to),
                _ => {}
            }
        }
        for at in (start..code.instructions.len()).rev() {
            code.instructions[at] = match (code.instructions[at], code.instructions.get(at + 1)) {
                (Instruction::Jump(to), _) => match code.instructions[to as usize] {
                    end @ (Instruction::Return { .. } | Instruction::ReturnWord { .. } | Instruction::Jump(_)) => end,
                    _ => continue,
                },
                (Instruction::Load { to, word }, Some(&Instruction::Return { frame, from })) if to == from => {
                    Instruction::ReturnWord { frame, word }
                }
                _ => continue,
            };
        }
        marks.clear();
    }
}

fn pool<T>(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Run {
    let start = table.len();
    table.extend(items);
    Run { start: start as u32, len: (table.len() - start) as u32 }
}

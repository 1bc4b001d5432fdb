//! Makes a plan's general program fast, and knows nothing of what it means.
//!
//! It follows what each switch and store says of the active states, inlines calls, and drops the branches that cannot
//! be taken. So a move from a known leaf becomes a straight line of hooks and one store. Both the work for one call and
//! the work in all have a budget, which keeps time and size in step with the chart; a call over budget stays a call.

mod facts;
mod fold;
#[cfg(feature = "generate")]
mod poll;
mod prune;

use playchart_core::plan::{ARGUMENT, Entries, Expr, Label, Local, Place, Plan, Proc, ProcId, RESULT, Range, Stmt};
use playchart_core::runtime::Entry;

use facts::{Facts, join};
#[cfg(feature = "generate")]
pub use poll::tune_small_poll;

/// How many statements and values may be looked at to inline one call.
const FUEL_FOR_ONE_CALL: usize = 500;
/// All inlining together may look at this many, and one more for every two statements of the plan.
const BASE_BUDGET: usize = 100_000;
/// A block of the chart's own with more statements than this is shared rather than copied.
const LONG_BLOCK: usize = 24;

/// Whether the program still reports to an observer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signals {
    /// It does; generated code leaves removing them to the Rust compiler.
    #[cfg(feature = "generate")]
    Kept,
    /// It does, and the game may read the machine whenever it is called or told something.
    #[cfg(feature = "generate")]
    Readable,
    /// It need not. The general procedures that it still calls do, to no one.
    Removed,
}

impl Signals {
    fn is_readable(self) -> bool {
        match self {
            #[cfg(feature = "generate")]
            Self::Readable => true,
            #[cfg(feature = "generate")]
            Self::Kept => false,
            Self::Removed => false,
        }
    }
}

/// Adds procedures to the plan that do what its own do in fewer steps, and gives the entries that lead to them.
pub fn specialize(plan: &mut Plan, signals: Signals) -> Entries {
    let general = &plan.program.procs;
    let budget = BASE_BUDGET + general.iter().filter(|proc| proc.is_whole()).map(|proc| proc.size).sum::<usize>() / 2;
    let mut specializer = Specializer::new(plan, signals, budget);
    let (mut added, mut entries) = (Vec::new(), Entries::new());
    for &(entry, root) in &plan.program.entries {
        if matches!(entry, Entry::Start | Entry::Stop | Entry::Goto) {
            // These are rare and come last, so they and whatever only they call stay general and small.
            specializer.budget = 0;
        }
        let root = specializer.request(root);
        while let Some(&id) = specializer.originals.get(added.len()) {
            added.push(specializer.proc(&general[id as usize]));
        }
        let proc = general.get(root as usize).unwrap_or_else(|| &added[root as usize - general.len()]);
        entries.extend((proc.size > 0).then_some((entry, root)));
    }
    plan.program.procs.extend(added);
    entries
}

fn is_among(place: Place, slots: u64) -> bool {
    matches!(place, Place::Slot(slot) if slots & slot.bit() != 0)
}

/// The call that is being inlined has used up its fuel.
struct TooBig;

/// One procedure of the plan, as it is being copied into the output.
struct Frame {
    /// Its [`RESULT`] and the first of its other locals, in the output.
    result: Local,
    base: Local,
    /// The blocks around the statement in hand: the plan's label, the output's, and what is known at their breaks.
    blocks: Vec<(Label, Label, Option<Facts>)>,
}

impl Frame {
    fn local(&self, local: Local) -> Local {
        if local == RESULT { self.result } else { self.base + local }
    }

    fn place(&self, place: Place) -> Place {
        if let Place::Local(local) = place { Place::Local(self.local(local)) } else { place }
    }
}

/// The output of one block, and what is known at its end; `None` if the end is never reached.
struct Path {
    body: Vec<Stmt>,
    facts: Option<Facts>,
}

struct Specializer<'a> {
    plan: &'a Plan,
    signals: Signals,
    /// For each general procedure, the id of its copy.
    copies: Vec<Option<ProcId>>,
    /// For each copy, its general procedure.
    originals: Vec<ProcId>,
    budget: usize,
    /// What is left for the outermost call that is being inlined, if one is.
    fuel: Option<usize>,
    locals: u32,
    labels: u32,
}

impl<'a> Specializer<'a> {
    fn new(plan: &'a Plan, signals: Signals, budget: usize) -> Self {
        let copies = vec![None; plan.program.procs.len()];
        Self { plan, signals, copies, originals: Vec::new(), budget, fuel: None, locals: 0, labels: 0 }
    }

    /// The procedure to call in place of a general one.
    fn request(&mut self, id: ProcId) -> ProcId {
        let copy = &mut self.copies[id as usize];
        // A copy with nothing inlined would hardly be faster.
        let is_worth_it = self.budget > 0 || self.signals != Signals::Removed;
        if copy.is_none() && is_worth_it && self.plan.program.procs[id as usize].is_whole() {
            *copy = Some((self.plan.program.procs.len() + self.originals.len()) as ProcId);
            self.originals.push(id);
        }
        copy.unwrap_or(id)
    }

    fn proc(&mut self, proc: &Proc) -> Proc {
        (self.locals, self.labels) = (proc.locals, 0);
        let body = self.whole(proc, Facts::default()).body;
        prune::prune(self.plan, body, proc.returns, self.signals.is_readable())
    }

    fn whole(&mut self, proc: &Proc, facts: Facts) -> Path {
        let mut frame = Frame { result: RESULT, base: 0, blocks: Vec::new() };
        self.branch(&proc.body, &mut frame, facts)
            .unwrap_or_else(|TooBig| unreachable!("fuel runs out only inside a call, which then stays a call"))
    }

    fn spend(&mut self, amount: usize) -> Result<(), TooBig> {
        if let Some(fuel) = &mut self.fuel {
            *fuel = fuel.checked_sub(amount).ok_or(TooBig)?;
        }
        Ok(())
    }

    fn branch(&mut self, body: &[Stmt], frame: &mut Frame, facts: Facts) -> Result<Path, TooBig> {
        let mut path = Path { body: Vec::new(), facts: Some(facts) };
        self.extend(body, frame, &mut path)?;
        Ok(path)
    }

    fn extend(&mut self, body: &[Stmt], frame: &mut Frame, path: &mut Path) -> Result<(), TooBig> {
        for stmt in body {
            let Some(facts) = path.facts.take() else { break };
            self.spend(1)?;
            self.stmt(stmt, frame, facts, path)?;
        }
        Ok(())
    }

    /// Adds one statement to `path`, and leaves there what is known after it.
    fn stmt(&mut self, stmt: &Stmt, frame: &mut Frame, mut facts: Facts, path: &mut Path) -> Result<(), TooBig> {
        let simple = match stmt {
            Stmt::Call(callee, argument) => return self.call(*callee, argument, None, frame, facts, path),
            Stmt::Set(Place::Local(result), Expr::Call(callee, argument)) => {
                return self.call(*callee, argument, Some(frame.local(*result)), frame, facts, path);
            }
            Stmt::If(condition, then, otherwise) => {
                return self.choose(condition, [then, otherwise], frame, facts, path);
            }
            Stmt::Switch(place, arms, otherwise) => {
                return self.switch(frame.place(*place), arms, otherwise, frame, facts, path);
            }
            Stmt::Block(label, body) => {
                let own = self.labels;
                self.labels += 1;
                frame.blocks.push((*label, own, None));
                let inner = self.branch(body, frame, facts)?;
                path.facts = frame.blocks.pop().and_then(|(.., at_breaks)| at_breaks);
                join(&mut path.facts, inner.facts);
                path.body.push(Stmt::Block(own, inner.body));
                return Ok(());
            }
            Stmt::Break(label) => {
                if let Some((_, own, at_breaks)) = frame.blocks.iter_mut().rfind(|block| block.0 == *label) {
                    join(at_breaks, Some(facts));
                    path.body.push(Stmt::Break(*own));
                }
                return Ok(());
            }
            Stmt::While(condition, body) => self.repeat(condition, body, frame, &mut facts)?,
            Stmt::Assume(place, range) => {
                facts.narrow(frame.place(*place), *range);
                None
            }
            Stmt::Set(place, value) => {
                let value = self.fold(value, frame, &facts)?;
                Some(self.store(frame.place(*place), value, &mut facts))
            }
            Stmt::Act(action, args) => Some(Stmt::Act(*action, self.fold_all(args, frame, &facts)?)),
            Stmt::Start(task, values) => Some(Stmt::Start(*task, self.fold_all(values, frame, &facts)?)),
            Stmt::Cancel(task, ticket) => Some(Stmt::Cancel(*task, self.fold(ticket, frame, &facts)?)),
            Stmt::Raise(event, args) => Some(Stmt::Raise(*event, self.fold_all(args, frame, &facts)?)),
            Stmt::Path(number, leaves) => Some(Stmt::Path(*number, self.fold(leaves, frame, &facts)?)),
            Stmt::Signal(_) | Stmt::SignalLocked(..) if self.signals == Signals::Removed => None,
            Stmt::SignalLocked(rule, holder) => Some(Stmt::SignalLocked(*rule, frame.local(*holder))),
            Stmt::Discard(events) => self.spend(events.len()).map(|()| Some(stmt.clone()))?,
            Stmt::Choose(_) | Stmt::Finish | Stmt::Signal(_) => Some(stmt.clone()),
        };
        path.body.extend(simple);
        path.facts = Some(facts);
        Ok(())
    }

    fn store(&self, place: Place, value: Expr, facts: &mut Facts) -> Stmt {
        if !matches!(place, Place::Slot(slot) if !self.plan.slots[slot.index()].holds_state) {
            let known = if let Expr::Read(from) = value {
                facts.of(from)
            } else {
                value.constant().map_or(Range::ALL, Range::only)
            };
            facts.set(place, known);
        }
        Stmt::Set(place, value)
    }

    fn choose(
        &mut self,
        condition: &Expr,
        blocks: [&[Stmt]; 2],
        frame: &mut Frame,
        facts: Facts,
        path: &mut Path,
    ) -> Result<(), TooBig> {
        let condition = self.fold(condition, frame, &facts)?;
        if let Some(truth) = condition.constant() {
            path.facts = Some(facts);
            return self.extend(blocks[usize::from(truth == 0)], frame, path);
        }
        let (mut if_true, mut if_false) = (facts.clone(), facts);
        if_true.assume(&condition, true);
        if_false.assume(&condition, false);
        let (then, otherwise) = (self.branch(blocks[0], frame, if_true)?, self.branch(blocks[1], frame, if_false)?);
        path.facts = then.facts;
        join(&mut path.facts, otherwise.facts);
        path.body.push(Stmt::If(condition, then.body, otherwise.body));
        Ok(())
    }

    fn switch(
        &mut self,
        place: Place,
        arms: &[(Range, Vec<Stmt>)],
        otherwise: &[Stmt],
        frame: &mut Frame,
        facts: Facts,
        path: &mut Path,
    ) -> Result<(), TooBig> {
        let known = facts.of(place);
        let arms = &arms
            [arms.partition_point(|arm| arm.0.high < known.low)..arms.partition_point(|arm| arm.0.low <= known.high)];
        let certain = match arms {
            [] => Some(otherwise),
            [(range, body)] if range.covers(known) => Some(&body[..]),
            _ => None,
        };
        if let Some(body) = certain {
            path.facts = Some(facts);
            return self.extend(body, frame, path);
        }
        self.spend(arms.len())?;
        let (mut copied, mut rest) = (Vec::new(), facts.clone());
        for (range, body) in arms {
            let mut inside = facts.clone();
            inside.narrow(place, *range);
            rest.exclude(place, *range);
            let arm = self.branch(body, frame, inside)?;
            join(&mut path.facts, arm.facts);
            copied.push((*range, arm.body));
        }
        let otherwise = self.branch(otherwise, frame, rest)?;
        join(&mut path.facts, otherwise.facts);
        path.body.push(Stmt::Switch(place, copied, otherwise.body));
        Ok(())
    }

    fn repeat(
        &mut self,
        condition: &Expr,
        body: &[Stmt],
        frame: &mut Frame,
        facts: &mut Facts,
    ) -> Result<Option<Stmt>, TooBig> {
        if self.fold(condition, frame, facts)?.constant() == Some(0) {
            return Ok(None);
        }
        let turn = Proc::new(0, body.to_vec(), &self.plan.slots);
        let stored = self.plan.program.stored_states_with_callees(&turn);
        // Loops unwind stacks, which are nearly always empty, so nothing is inlined in one.
        let saved = (self.fuel.take(), std::mem::take(&mut self.budget));
        let condition = self.fold(condition, frame, &Facts::default())?;
        let body = self.branch(body, frame, Facts::default())?.body;
        (self.fuel, self.budget) = saved;
        facts.retain(|place| !is_among(place, stored));
        facts.assume(&condition, false);
        Ok(Some(Stmt::While(condition, body)))
    }

    fn call(
        &mut self,
        callee: ProcId,
        argument: &Expr,
        result: Option<Local>,
        frame: &Frame,
        mut facts: Facts,
        path: &mut Path,
    ) -> Result<(), TooBig> {
        let argument = self.fold(argument, frame, &facts)?;
        let proc = &self.plan.program.procs[callee as usize];
        let is_long_block = proc.stored_states == 0 && !proc.returns && proc.size > LONG_BLOCK;
        let may_inline = proc.is_whole() && !is_long_block;
        if may_inline && self.fuel.is_some() {
            return self.inline(callee, argument, result, facts, path);
        }
        if may_inline && self.budget > 0 {
            let (locals, len) = (self.locals, path.body.len());
            self.fuel = Some(FUEL_FOR_ONE_CALL);
            let attempt = self.inline(callee, argument.clone(), result, facts.clone(), path);
            self.budget = self.budget.saturating_sub(FUEL_FOR_ONE_CALL - self.fuel.take().unwrap_or(0));
            if attempt.is_ok() {
                return Ok(());
            }
            self.locals = locals;
            path.body.truncate(len);
        }
        let callee = self.request(callee);
        facts.retain(|place| !is_among(place, proc.stored_states) && Some(place) != result.map(Place::Local));
        path.body.push(match result {
            Some(result) => Stmt::Set(Place::Local(result), Expr::Call(callee, Box::new(argument))),
            None => Stmt::Call(callee, argument),
        });
        path.facts = Some(facts);
        Ok(())
    }

    fn inline(
        &mut self,
        callee: ProcId,
        argument: Expr,
        result: Option<Local>,
        mut facts: Facts,
        path: &mut Path,
    ) -> Result<(), TooBig> {
        let (proc, base) = (&self.plan.program.procs[callee as usize], self.locals);
        self.locals += proc.locals;
        let mut frame = Frame { result: result.unwrap_or(base), base, blocks: Vec::new() };
        path.body.push(self.store(Place::Local(frame.local(ARGUMENT)), argument, &mut facts));
        if !proc.returns {
            path.body.extend(result.map(|result| self.store(Place::Local(result), Expr::word(0), &mut facts)));
        }
        path.facts = Some(facts);
        self.extend(&proc.body, &mut frame, path)?;
        if let Some(facts) = &mut path.facts {
            facts.retain(|place| !matches!(place, Place::Local(local) if local >= base));
        }
        Ok(())
    }
}

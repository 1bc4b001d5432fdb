//! Visiting the parts of a program.

use alloc::vec;
use alloc::vec::Vec;

use super::{Expr, Local, Place, Proc, ProcId, Program, RESULT, Slot, Stmt};
use crate::runtime::Entry;

impl Expr {
    /// Visits this and everything inside it.
    pub fn each(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Chain(first, links) => {
                first.each(visit);
                links.iter().filter_map(|(_, operand)| operand.as_ref()).for_each(|operand| operand.each(visit));
            }
            Self::All(parts) | Self::Any(parts) | Self::Query(_, parts) => {
                parts.iter().for_each(|part| part.each(visit))
            }
            Self::Random(_, bounds) => bounds.iter().for_each(|bound| bound.each(visit)),
            Self::Call(_, argument) => argument.each(visit),
            Self::Const(..) | Self::Read(_) | Self::Now | Self::Elapsed | Self::EventValue(..) | Self::Within(..) => {}
        }
    }
}

impl Stmt {
    /// The values that this statement itself evaluates.
    pub fn values(&self) -> &[Expr] {
        match self {
            Self::Set(_, value) | Self::Call(_, value) | Self::Path(_, value) | Self::Cancel(_, value) => {
                core::slice::from_ref(value)
            }
            Self::If(condition, ..) | Self::While(condition, _) => core::slice::from_ref(condition),
            Self::Act(_, values) | Self::Raise(_, values) | Self::Start(_, values) => values,
            _ => &[],
        }
    }

    /// Visits this and every statement inside it.
    pub fn each(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        let mut block = |body: &[Self]| body.iter().for_each(|stmt| stmt.each(visit));
        match self {
            Self::If(_, then, otherwise) => {
                block(then);
                block(otherwise);
            }
            Self::Switch(_, arms, otherwise) => {
                arms.iter().for_each(|(_, body)| block(body));
                block(otherwise);
            }
            Self::While(_, body) | Self::Block(_, body) => block(body),
            _ => {}
        }
    }
}

impl Place {
    fn local_mut(&mut self, visit: &mut impl FnMut(&mut Local)) {
        if let Self::Local(local) = self {
            visit(local);
        }
    }
}

impl Expr {
    fn each_local_mut(&mut self, visit: &mut impl FnMut(&mut Local)) {
        match self {
            Self::Read(place) | Self::Within(place, _) => place.local_mut(visit),
            Self::Chain(first, links) => {
                first.each_local_mut(visit);
                links
                    .iter_mut()
                    .filter_map(|(_, operand)| operand.as_mut())
                    .for_each(|operand| operand.each_local_mut(visit));
            }
            Self::All(parts) | Self::Any(parts) | Self::Query(_, parts) => {
                parts.iter_mut().for_each(|part| part.each_local_mut(visit))
            }
            Self::Random(_, bounds) => bounds.iter_mut().for_each(|bound| bound.each_local_mut(visit)),
            Self::Call(_, argument) => argument.each_local_mut(visit),
            Self::Const(..) | Self::Now | Self::Elapsed | Self::EventValue(..) => {}
        }
    }
}

impl Stmt {
    /// Visits every mention of a local, here and inside.
    pub fn each_local_mut<V: FnMut(&mut Local)>(&mut self, visit: &mut V) {
        let block = |body: &mut [Self], visit: &mut V| body.iter_mut().for_each(|stmt| stmt.each_local_mut(visit));
        match self {
            Self::Set(place, value) => {
                place.local_mut(visit);
                value.each_local_mut(visit);
            }
            Self::Call(_, value) | Self::Path(_, value) | Self::Cancel(_, value) => value.each_local_mut(visit),
            Self::Act(_, values) | Self::Raise(_, values) | Self::Start(_, values) => {
                values.iter_mut().for_each(|value| value.each_local_mut(visit))
            }
            Self::If(condition, then, otherwise) => {
                condition.each_local_mut(visit);
                block(then, visit);
                block(otherwise, visit);
            }
            Self::Switch(place, arms, otherwise) => {
                place.local_mut(visit);
                arms.iter_mut().for_each(|(_, body)| block(body, visit));
                block(otherwise, visit);
            }
            Self::While(condition, body) => {
                condition.each_local_mut(visit);
                block(body, visit);
            }
            Self::Block(_, body) => block(body, visit),
            Self::Assume(place, _) => place.local_mut(visit),
            Self::SignalLocked(_, holder) => visit(holder),
            Self::Break(_) | Self::Discard(_) | Self::Choose(_) | Self::Finish | Self::Signal(_) => {}
        }
    }
}

impl Proc {
    /// Sums a body up once, while it is still in the cache.
    pub fn new(locals: u32, body: Vec<Stmt>, slots: &[Slot]) -> Self {
        let mut proc = Self { locals, ..Self::default() };
        let mut count = |stmt: &Stmt| {
            proc.size += 1;
            proc.returns |= matches!(stmt, Stmt::Set(Place::Local(RESULT), _));
            match *stmt {
                Stmt::Call(callee, _) => proc.callees.push(callee),
                Stmt::Set(Place::Slot(slot), _) if slots[slot.index()].holds_state => proc.stored_states |= slot.bit(),
                _ => {}
            }
            for value in stmt.values() {
                value.each(&mut |part| {
                    proc.callees.extend(if let Expr::Call(callee, _) = part { Some(*callee) } else { None })
                });
            }
        };
        body.iter().for_each(|stmt| stmt.each(&mut count));
        Self { body, ..proc }
    }

    /// Frees its statements, once they are assembled. It can then only be called.
    pub fn empty_out(&mut self) {
        (self.body, self.callees) = (Vec::new(), Vec::new());
    }

    /// Whether it still has its statements.
    pub fn is_whole(&self) -> bool {
        self.size == 0 || !self.body.is_empty()
    }

    /// Visits every statement.
    pub fn each_stmt(&self, visit: &mut impl FnMut(&Stmt)) {
        self.body.iter().for_each(|stmt| stmt.each(visit));
    }
}

impl Program {
    /// The [`Proc::stored_states`] of a procedure and of those that it calls, together.
    pub fn stored_states_with_callees(&self, proc: &Proc) -> u64 {
        proc.callees
            .iter()
            .fold(proc.stored_states, |stored, &callee| stored | self.procs[callee as usize].stored_states)
    }

    /// Makes a procedure's [`Proc::stored_states`] include those of its callees, which must have had their turn.
    pub fn add_stored_states_of_callees(&mut self, id: ProcId) {
        self.procs[id as usize].stored_states = self.stored_states_with_callees(&self.procs[id as usize]);
    }

    /// The procedures that these entries reach, each after all that it calls.
    pub fn callees_first(&self, entries: &[(Entry, ProcId)]) -> Vec<ProcId> {
        let mut seen = vec![false; self.procs.len()];
        let mut order = Vec::new();
        let mut pending: Vec<_> = entries.iter().rev().map(|&(_, id)| (id, false)).collect();
        while let Some((id, callees_done)) = pending.pop() {
            if callees_done {
                order.push(id);
            } else if !core::mem::replace(&mut seen[id as usize], true) {
                pending.push((id, true));
                pending.extend(self.procs[id as usize].callees.iter().map(|&callee| (callee, false)));
            }
        }
        order
    }
}

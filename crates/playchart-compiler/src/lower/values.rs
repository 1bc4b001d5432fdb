//! The chart's own expressions and statements.

use playchart_core::Type;
use playchart_core::ops::{NEVER, Op};
use playchart_core::outline::{RuleId, StateId};
use playchart_core::plan::{Expr, Kind, Stmt};

use super::code::{argument, give, only_if, read, set};
use super::{Job, Lowering};
use crate::model::{self, StateKind};

/// A `done` with more terms than this is a procedure, so that each use of it stays small.
const MOST_INLINE_TERMS: usize = 8;

/// How a plan computes with a type.
pub(crate) fn kind_of(ty: Type) -> Kind {
    match ty {
        Type::Bool => Kind::Bool,
        Type::Int => Kind::Int,
        Type::Float => Kind::Float,
        Type::Str => Kind::Str,
        _ => Kind::Word,
    }
}

impl Lowering<'_> {
    pub(super) fn block(&mut self, block: &[model::Stmt]) -> Vec<Stmt> {
        block.iter().filter_map(|stmt| self.statement(stmt)).collect()
    }

    fn statement(&mut self, stmt: &model::Stmt) -> Option<Stmt> {
        Some(match stmt {
            model::Stmt::Assign(var, value) => set(self.layout.vars[var.index()], self.stored(value)),
            model::Stmt::Act(action, args) => Stmt::Act(*action, self.all_stored(args)),
            model::Stmt::Raise(event, args) => Stmt::Raise(*event, self.all_stored(args)),
            model::Stmt::Discard(events) => self.layout.needs.held.then(|| Stmt::Discard(events.clone()))?,
            model::Stmt::If(arms, otherwise) => match &arms[..] {
                [(condition, then)] => Stmt::If(self.value(condition), self.block(then), self.block(otherwise)),
                // A long `else if` chain stays flat.
                _ => {
                    let (end, mut body) = (self.label(), Vec::new());
                    for (condition, then) in arms {
                        let mut then = self.block(then);
                        then.push(Stmt::Break(end));
                        body.push(only_if(self.value(condition), then));
                    }
                    body.extend(self.block(otherwise));
                    Stmt::Block(end, body)
                }
            },
        })
    }

    /// A value that is kept or handed out, and so must have the same bits everywhere.
    pub(super) fn stored(&mut self, value: &model::Expr) -> Expr {
        let is_new_float = match value {
            model::Expr::Chain(_, links) => links.last().is_some_and(|(op, _)| op.result() == Kind::Float),
            model::Expr::Random(ty, _) => *ty == Type::Float,
            _ => false,
        };
        let value = self.value(value);
        if is_new_float { value.then(Op::Canonical, None) } else { value }
    }

    fn all_stored(&mut self, values: &[model::Expr]) -> Vec<Expr> {
        values.iter().map(|value| self.stored(value)).collect()
    }

    pub(super) fn value(&mut self, value: &model::Expr) -> Expr {
        match value {
            model::Expr::Const(ty, word) => Expr::Const(kind_of(*ty), *word),
            model::Expr::Input(input) => read(self.layout.inputs[input.index()]),
            model::Expr::Var(var) => read(self.layout.vars[var.index()]),
            model::Expr::EventValue(ty, index) => Expr::EventValue(kind_of(*ty), *index),
            model::Expr::Time(state) => {
                Expr::Now.with(Op::WordSub, self.layout.of(*state).kept.entered.map_or(Expr::Now, read))
            }
            model::Expr::Done(state) => self.done(*state),
            model::Expr::Dt => argument(),
            model::Expr::Active(state) => self.layout.is_active(*state),
            model::Expr::Since(state) => self.ask(Job::Since(*state), Expr::word(0)),
            model::Expr::Chain(first, links) => {
                let first = Box::new(self.value(first));
                Expr::Chain(
                    first,
                    links.iter().map(|(op, right)| (*op, right.as_ref().map(|right| self.value(right)))).collect(),
                )
            }
            model::Expr::All(terms) => Expr::All(terms.iter().map(|term| self.value(term)).collect()),
            model::Expr::Any(terms) => Expr::Any(terms.iter().map(|term| self.value(term)).collect()),
            model::Expr::Query(query, args) => Expr::Query(*query, self.all_stored(args)),
            model::Expr::Random(ty, bounds) => {
                Expr::Random(kind_of(*ty), Box::new(bounds.each_ref().map(|b| self.value(b))))
            }
        }
    }

    fn done(&mut self, state: StateId) -> Expr {
        if self.model.state(state).last.index() - state.index() <= MOST_INLINE_TERMS {
            return self.done_terms(state);
        }
        self.ask(Job::Done(state), Expr::word(0)).with(Op::WordNe, Expr::word(0))
    }

    fn done_terms(&mut self, state: StateId) -> Expr {
        let children = self.model.state(state).children.iter().copied();
        if self.model.is_parallel(state) && children.len() > 0 {
            return Expr::All(children.map(|region| self.done(region)).collect());
        }
        let finals = children.filter(|&child| self.model.state(child).kind == StateKind::Final);
        Expr::Any(finals.map(|child| self.layout.is_active(child)).collect())
    }

    pub(super) fn done_body(&mut self, state: StateId) -> Vec<Stmt> {
        vec![Stmt::If(self.done_terms(state), vec![give(Expr::word(1))], vec![give(Expr::word(0))])]
    }

    pub(super) fn since_body(&mut self, state: StateId) -> Vec<Stmt> {
        let slots = self.layout.of(state);
        let mut inactive = vec![give(Expr::word(NEVER))];
        if let Some((has_left, left)) = slots.kept.has_left.zip(slots.kept.left) {
            inactive = vec![Stmt::If(read(has_left), vec![give(Expr::Now.with(Op::WordSub, read(left)))], inactive)];
        }
        vec![Stmt::If(self.layout.is_active(state), vec![give(Expr::word(0))], inactive)]
    }

    /// Starts a rule's timer from now, or clears it. Nothing for a rule that has none.
    pub(super) fn set_timer(&mut self, rule: RuleId, runs: bool) -> Vec<Stmt> {
        let slots = self.layout.rules[rule.index()];
        let Some((deadline, length)) = slots.deadline.zip(self.model.rule(rule).timer()) else { return Vec::new() };
        match slots.length {
            _ if !runs => vec![set(deadline, Expr::word(NEVER))],
            Some(kept) => vec![set(kept, self.value(length)), set(deadline, Expr::Now.with(Op::WordAdd, read(kept)))],
            None => vec![set(deadline, self.deadline(length))],
        }
    }

    /// The moment at which something that starts now ends.
    pub(super) fn deadline(&mut self, length: &model::Expr) -> Expr {
        Expr::Now.with(Op::WordAdd, self.value(length))
    }
}

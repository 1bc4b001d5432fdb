//! Visiting every statement and expression of a model.

use crate::model::{Expr, Initial, Model, Stmt};

impl Model {
    /// Visits every statement of every hook and rule.
    pub fn each_stmt(&self, visit: &mut impl FnMut(&Stmt)) {
        let hooks = self.states.iter().flat_map(|state| &state.hooks);
        hooks.chain(self.rules.iter().map(|rule| &rule.block)).flatten().for_each(|stmt| stmt.each(visit));
    }

    /// Visits every expression that a machine may evaluate, and all their parts. Promises are not among them.
    pub fn each_expr(&self, visit: &mut impl FnMut(&Expr)) {
        let mut whole = |value: &Expr| value.each(visit);
        self.events.iter().filter_map(|event| event.buffer.as_ref()).for_each(&mut whole);
        self.vars.iter().for_each(|var| whole(&var.initial));
        for state in &self.states {
            state.lock.iter().for_each(&mut whole);
            if let Initial::Best(_, scores) | Initial::Random(scores) = &state.initial {
                scores.iter().for_each(|(_, score)| whole(score));
            }
        }
        for rule in &self.rules {
            rule.timer().into_iter().chain(&rule.condition).for_each(&mut whole);
            rule.targets().iter().flat_map(|target| &target.args).for_each(|(_, value)| whole(value));
        }
        self.each_stmt(&mut |stmt| match stmt {
            Stmt::Assign(_, value) => whole(value),
            Stmt::Act(_, args) | Stmt::Raise(_, args) => args.iter().for_each(&mut whole),
            Stmt::If(arms, _) => arms.iter().for_each(|(condition, _)| whole(condition)),
            Stmt::Discard(_) => {}
        });
    }
}

impl Stmt {
    /// Visits this and every statement inside it.
    pub fn each(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        if let Self::If(arms, otherwise) = self {
            arms.iter().flat_map(|(_, block)| block).chain(otherwise).for_each(|stmt| stmt.each(visit));
        }
    }
}

impl Expr {
    /// Visits this and all its parts.
    pub fn each(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        let parts: &[Self] = match self {
            Self::Chain(first, links) => {
                first.each(visit);
                return links
                    .iter()
                    .filter_map(|(_, operand)| operand.as_ref())
                    .for_each(|operand| operand.each(visit));
            }
            Self::All(parts) | Self::Any(parts) | Self::Query(_, parts) => parts,
            Self::Random(_, bounds) => &bounds[..],
            _ => &[],
        };
        parts.iter().for_each(|part| part.each(visit));
    }
}

//! Visits and changes the whole expressions (*roots*) of a model, each with where its value goes.

use std::sync::Arc;

use playchart_compiler::model::{Expr, Initial, Model, Move, Stmt, Summary, Trigger};
use playchart_core::Type;
use playchart_core::ops::Op;
use playchart_core::outline::{EventId, StateId, VarId};

use crate::values::answers;

/// What an expression is evaluated for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    /// A guard, a `when`, a `lock` or the patterns of an `ago`.
    Condition,
    /// The condition of an `if`.
    Branch,
    Var(VarId),
    /// A value of an event that is raised.
    Value(EventId, u32),
    /// An argument of an action or a task.
    Argument,
    /// The length of an `after`.
    After,
    /// That of another timer, or of a buffer.
    Length,
    /// A number of an `initial` or a `best`.
    Score,
    Pace(Type),
}

/// The event whose values an expression can read.
pub type Context = Option<EventId>;

pub fn each_root(model: &mut Model, visit: &mut impl FnMut(&mut Expr, Sink, Context)) {
    let buffers = model.events.iter_mut().filter_map(|event| event.buffer.as_mut());
    buffers.for_each(|length| visit(length, Sink::Length, None));
    for (event, patterns) in model.sequences.iter_mut().flat_map(|sequence| &mut sequence.events) {
        patterns.iter_mut().for_each(|patterns| visit(patterns, Sink::Condition, Some(*event)));
    }
    (0..model.states.len() as u32).for_each(|state| each_root_of(model, StateId(state), visit));
}

/// Those that are written in one state.
pub fn each_root_of(model: &mut Model, state: StateId, visit: &mut impl FnMut(&mut Expr, Sink, Context)) {
    let state = &mut model.states[state.index()];
    state.vars.clone().for_each(|id| visit(&mut model.vars[id as usize].initial, Sink::Var(VarId(id)), None));
    state.lock.iter_mut().for_each(|lock| visit(lock, Sink::Condition, None));
    state.pace.iter_mut().for_each(|(pace, ty)| visit(pace, Sink::Pace(*ty), None));
    for run in &mut model.runs[state.runs.start as usize..state.runs.end as usize] {
        run.args.iter_mut().for_each(|arg| visit(arg, Sink::Argument, None));
    }
    if let Initial::Best(_, scores) | Initial::Random(scores) = &mut state.initial {
        scores.iter_mut().for_each(|(_, score)| visit(score, Sink::Score, None));
    }
    state.hooks.iter_mut().for_each(|hook| each_root_in(hook, None, visit));
    for rule in &mut model.rules[state.rules.start as usize..state.rules.end as usize] {
        let context = rule.events().first().copied();
        match &mut rule.trigger {
            Trigger::After(length) => visit(length, Sink::After, None),
            Trigger::Every(length) | Trigger::WhenFor(length) => visit(length, Sink::Length, None),
            Trigger::On(_) | Trigger::Finish(_) | Trigger::When => {}
        }
        rule.condition.iter_mut().for_each(|condition| visit(condition, Sink::Condition, context));
        if let Some(Move::Best(.., scores)) = &mut rule.movement {
            scores.iter_mut().for_each(|score| visit(score, Sink::Score, context));
        }
        let targets = rule.movement.iter_mut().flat_map(|movement| movement.targets_mut());
        targets.flat_map(|target| &mut target.args).for_each(|(var, value)| visit(value, Sink::Var(*var), context));
        each_root_in(&mut rule.block, context, visit);
    }
}

/// Keeps only some statements of all hooks and rules. Those inside an `if` are asked about before it is.
pub fn retain_statements(model: &mut Model, keeps: &impl Fn(&Stmt) -> bool) {
    let hooks = model.states.iter_mut().flat_map(|state| &mut state.hooks);
    hooks.chain(model.rules.iter_mut().map(|rule| &mut rule.block)).for_each(|block| retain_in(block, keeps));
}

fn retain_in(block: &mut Vec<Stmt>, keeps: &impl Fn(&Stmt) -> bool) {
    block.retain_mut(|stmt| {
        if let Stmt::If(arms, otherwise) = stmt {
            arms.iter_mut().map(|arm| &mut arm.1).chain([otherwise]).for_each(|inner| retain_in(inner, keeps));
        }
        keeps(stmt)
    });
}

fn each_root_in(block: &mut [Stmt], context: Context, visit: &mut impl FnMut(&mut Expr, Sink, Context)) {
    for stmt in block {
        match stmt {
            Stmt::Assign(var, value) => visit(value, Sink::Var(*var), context),
            Stmt::Act(_, args) => args.iter_mut().for_each(|arg| visit(arg, Sink::Argument, context)),
            Stmt::Raise(id, args) => (0..).zip(args).for_each(|(at, it)| visit(it, Sink::Value(*id, at), context)),
            Stmt::Discard(_) => {}
            Stmt::If(arms, otherwise) => {
                for (condition, then) in arms {
                    visit(condition, Sink::Branch, context);
                    each_root_in(then, context, visit);
                }
                each_root_in(otherwise, context, visit);
            }
        }
    }
}

/// Visits the parts of an expression, and then the whole. A `let` is replaced by its value.
pub fn each_part(value: &mut Expr, visit: &mut impl FnMut(&mut Expr)) {
    match value {
        Expr::Chain(first, links) => {
            each_part(first, visit);
            links.iter_mut().filter_map(|link| link.1.as_mut()).for_each(|operand| each_part(operand, visit));
        }
        Expr::All(all) | Expr::Any(all) | Expr::Query(_, all) => all.iter_mut().for_each(|it| each_part(it, visit)),
        Expr::Random(_, bounds) => bounds.iter_mut().for_each(|bound| each_part(bound, visit)),
        Expr::Let(named) => {
            *value = named.value.clone();
            return each_part(value, visit);
        }
        Expr::Tag(tag) => {
            let tag = Arc::make_mut(tag);
            let parts = tag.settings.iter_mut().flat_map(|it| it.condition.iter_mut().chain([&mut it.value]));
            tag.summary = parts.fold(Summary::default(), |so_far, part| {
                each_part(part, visit);
                so_far.with(part.summary())
            });
        }
        _ => {}
    }
    visit(value);
}

type Sides = Vec<Expr>;

/// If `part` is a chain of operations: replaces each comparison in it that has an `is_open` side.
pub fn replace_comparisons(part: &mut Expr, is_open: &dyn Fn(&Expr) -> bool, mut by: impl FnMut(Op, Sides) -> Expr) {
    let Expr::Chain(first, links) = part else { return };
    let mut has_open_side = is_open(first);
    *part = std::mem::take(links).into_iter().fold(std::mem::replace(&mut **first, Expr::Dt), |left, (op, right)| {
        has_open_side |= right.as_ref().is_some_and(is_open);
        match right {
            Some(right) if answers(op).is_some() && std::mem::take(&mut has_open_side) => by(op, vec![left, right]),
            _ => left.then(op, right),
        }
    });
}

/// Tells each state where its rules are, after some were added or removed.
pub fn sort_rules(model: &mut Model) {
    model.rules.sort_by_key(|rule| rule.source);
    for (id, state) in (0..).zip(&mut model.states) {
        let first_of = |id| model.rules.partition_point(|rule| rule.source.0 < id) as u32;
        state.rules = first_of(id)..first_of(id + 1);
    }
}

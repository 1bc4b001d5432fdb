//! The values that an expression can have.

use playchart_compiler::model::{Bounds, Expr, Function, Model};
use playchart_compiler::transitions::StateTree;
use playchart_core::Type;
use playchart_core::ops::Op;
use playchart_core::outline::{RunId, StateId};
use playchart_core::plan::Kind;

use crate::values::{NORMAL_SPEED, TOP_SPEED, Values, bounds_of, kind_of};

/// What the game is assumed to hand to a chart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GameValues {
    /// Any value but NaN, as the lints assume.
    AnyNumber,
    /// Any value of its declared range, and with no range NaN too, as a proof assumes.
    Declared,
}

impl GameValues {
    /// The values of something that the game gives.
    pub fn of(self, ty: Type, range: Option<Bounds>) -> Values {
        let kind = kind_of(ty);
        match (bounds_of(ty, range.filter(|_| self == Self::Declared)), self) {
            (Some(ranks), _) => Values::of(kind, ranks),
            (None, Self::AnyNumber) => Values::ordered(kind),
            (None, Self::Declared) => Values::all(kind),
        }
    }

    /// The same for an input, a query or the result of a task; `None` for any other leaf of an expression.
    pub fn known(self, model: &Model, leaf: &Expr) -> Option<Values> {
        let range = match leaf {
            Expr::Input(input) => model.inputs[input.index()].range,
            Expr::Query(query, _) => model.functions[query.index()].range,
            Expr::TaskResult(_, run) => task_of(model, *run).range,
            _ => return None,
        };
        Some(self.of(type_of(model, leaf), range))
    }
}

/// The declaration of the task that a `run` starts.
pub fn task_of(model: &Model, run: RunId) -> &Function {
    &model.tasks[model.runs[run.index()].task.index()].declared
}

/// What the state tree says of a leaf of an expression, while `at` is active.
pub fn known_from_tree(tree: &StateTree<'_>, at: StateId, leaf: &Expr) -> Option<Values> {
    match *leaf {
        Expr::Active(state) if tree.implies(at, state) => Some(Values::only(Kind::Bool, 1)),
        Expr::Active(state) if tree.exclusive(at, state) => Some(Values::only(Kind::Bool, 0)),
        Expr::Since(state) if tree.implies(at, state) => Some(Values::only(Kind::Word, 0)),
        _ => None,
    }
}

/// The type of an expression. An operation on enums or ids gives only the type in which they are stored.
pub fn type_of(model: &Model, value: &Expr) -> Type {
    match value {
        Expr::Const(ty, _) | Expr::EventValue(ty, _) | Expr::TaskResult(ty, _) | Expr::Random(ty, _) => *ty,
        Expr::Input(input) => model.inputs[input.index()].ty,
        Expr::Var(var) => model.vars[var.index()].ty,
        // The queries that an abstraction adds inside an expression are all conditions.
        Expr::Query(query, _) => model.functions.get(query.index()).and_then(|it| it.result).unwrap_or(Type::Bool),
        Expr::Let(named) => named.ty,
        Expr::Tag(tag) => tag.ty,
        Expr::Time(_) | Expr::Dt | Expr::Since(_) | Expr::Ago(_) => Type::Duration,
        Expr::Done(_) | Expr::Active(_) | Expr::CameFrom(_) | Expr::GoingTo(_) => Type::Bool,
        Expr::All(_) | Expr::Any(_) => Type::Bool,
        Expr::Chain(first, links) => match links.last().map(|link| link.0.result()) {
            None => type_of(model, first),
            Some(Kind::Bool) => Type::Bool,
            Some(Kind::Int) => Type::Int,
            Some(Kind::Float) => Type::Float,
            Some(_) => Type::Duration,
        },
    }
}

/// Whether a part of an expression reads something by itself, and does not just combine its parts.
pub fn is_leaf(part: &Expr) -> bool {
    !matches!(part, Expr::Const(..) | Expr::Chain(..) | Expr::All(_) | Expr::Any(_) | Expr::Let(_) | Expr::Tag(_))
}

/// The leaves of some expressions, with those in the arguments of queries.
pub fn leaves<'e>(values: impl IntoIterator<Item = &'e Expr>) -> Vec<Expr> {
    let mut leaves = Vec::new();
    values.into_iter().for_each(|value| value.each(&mut |part| leaves.extend(is_leaf(part).then(|| part.clone()))));
    leaves
}

/// At least the values that an expression can have. `known` may narrow those of its leaves. It is asked once for each, in
/// written order, but not for a `random` or the arguments of a query.
pub fn estimate(model: &Model, value: &Expr, known: &dyn Fn(&Expr) -> Option<Values>) -> Values {
    let of = |part: &Expr| estimate(model, part, known);
    let narrowed = match value {
        Expr::Const(ty, word) => Some(Values::only(kind_of(*ty), *word)),
        Expr::Chain(first, links) => Some(links.iter().fold(of(first), |left, (op, right)| match right {
            Some(right) => left.apply(*op, &of(right)),
            None => left.apply(*op, &left),
        })),
        Expr::All(parts) => parts.iter().map(of).reduce(|left, right| left.apply(Op::Both, &right)),
        Expr::Any(parts) => parts.iter().map(of).reduce(|left, right| left.apply(Op::Either, &right)),
        Expr::Random(_, bounds) => Some(of(&bounds[0]).drawn(&of(&bounds[1]))),
        Expr::Tag(tag) => {
            Some(tag.settings.iter().fold(Values::only(kind_of(tag.ty), tag.initial), |before, setting| {
                let applies = setting.condition.as_ref().map_or(Values::only(Kind::Bool, 1), of);
                applies.select(of(&setting.value), before)
            }))
        }
        _ => known(value),
    };
    narrowed.unwrap_or_else(|| GameValues::Declared.of(type_of(model, value), None))
}

/// For each state, the greatest speed of its clock, in thousandths.
pub fn top_speeds(model: &Model, known: &dyn Fn(&Expr) -> Option<Values>) -> Vec<u64> {
    let mut speeds = Vec::with_capacity(model.states.len());
    for state in &model.states {
        let factor = state.pace.as_ref().map_or(0, |(pace, _)| estimate(model, pace, known).pace_factors().high);
        let around = speeds.get(state.parent.index()).copied().unwrap_or(NORMAL_SPEED);
        // While its state is not active, a clock goes with the one around it.
        speeds.push((around * factor.max(NORMAL_SPEED) / NORMAL_SPEED).min(TOP_SPEED));
    }
    speeds
}

/// Whether an expression or any part of it is of some kind.
pub fn mentions(value: &Expr, is_it: impl Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    value.each(&mut |part| found |= is_it(part));
    found
}

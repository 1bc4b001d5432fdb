//! Finds the variables whose arithmetic needs more than 32 bits. The file's numbers have 64, and never saturate.
//!
//! Every assignment is tried again and again on the least and the greatest values so far, whatever its guard.

use std::collections::BTreeSet;

use playchart_compiler::source::Span;
use playchart_compiler::syntax::ast::Operator::{Add, Div, Mul, Rem, Sub};
use playchart_core::Type::{self, Float, Int};

use super::common;
use crate::draft::{Draft, Expr, Stmt, VarId, VarKind, each_statement};

/// One round to store a value, and one to use it.
const FIRST_ROUNDS: usize = 2;
/// Enough for doubling to overflow. After these, a variable is taken to grow at the rate of the last.
const MOST_ROUNDS: usize = 32;
/// A counter must last for this many updates.
const LIFETIME: f64 = 10_000.0;

/// The names of the variables that overflow in their first updates, and so must be left to the game.
pub fn too_large(draft: &Draft) -> Vec<String> {
    let mut ranges = Ranges::new(draft);
    ranges.update(FIRST_ROUNDS);
    ranges.overflowing().into_iter().map(|var| draft.vars[var].name.clone()).collect()
}

/// Warns of each variable that may overflow later, such as one that doubles. `place` gives where a name is declared.
pub fn warn_of_growth(draft: &mut Draft, place: impl Fn(&str) -> Option<Span>) {
    let mut ranges = Ranges::new(draft);
    ranges.update(MOST_ROUNDS - 1);
    let before = ranges.bounds.clone();
    ranges.update(1);
    for (var, (old, new)) in before.iter().zip(&ranges.bounds).enumerate() {
        if (0..2).any(|end| !fits(new[end] + (new[end] - old[end]) * LIFETIME, draft.vars[var].ty)) {
            ranges.overflowed.insert(var);
        }
    }
    for var in ranges.overflowing() {
        let (name, ty) = (draft.vars[var].name.clone(), draft.vars[var].ty);
        let limit =
            if ty == Int { "an `int` stops at 2147483647" } else { "a `float` skips whole numbers past 16777216" };
        if let Some(span) = place(&name) {
            let help = format!("{limit}; if its updates can take it that far, keep it in the game");
            draft.warn(span, format!("arithmetic on `{name}` may outgrow 32 bits"), help);
        }
    }
}

/// Whether the type holds every whole number up to this one.
pub fn fits(value: f64, ty: Type) -> bool {
    let exact_floats = f64::from(1 << f32::MANTISSA_DIGITS);
    if ty == Int { (i32::MIN.into()..=i32::MAX.into()).contains(&value) } else { value.abs() <= exact_floats }
}

struct Ranges<'a> {
    draft: &'a Draft,
    assignments: Vec<(VarId, &'a Expr)>,
    /// The expressions that are not stored, such as guards.
    others: Vec<&'a Expr>,
    /// The least and the greatest value of each variable.
    bounds: Vec<[f64; 2]>,
    overflowed: BTreeSet<VarId>,
}

impl<'a> Ranges<'a> {
    fn new(draft: &'a Draft) -> Self {
        let (mut assignments, mut others) = (Vec::new(), Vec::new());
        for state in &draft.states {
            let hooks = [&state.initial_block, &state.enter, &state.exit, &state.update];
            for block in hooks.into_iter().chain(state.rules.iter().map(|rule| &rule.block)) {
                each_statement(block, &mut |statement| match statement {
                    Stmt::Assign(var, value) => assignments.push((*var, value)),
                    Stmt::Call(_, arguments) => others.extend(arguments),
                    Stmt::If(arms, _) => others.extend(arms.iter().map(|(test, _)| test)),
                    Stmt::Raise(_) | Stmt::Comment(_) => {}
                });
            }
            others.extend(state.rules.iter().flat_map(|rule| rule.guard.iter().chain(rule.delay())));
        }
        let bounds = vec![[0.0; 2]; draft.vars.len()];
        let mut ranges = Self { draft, assignments, others, bounds, overflowed: BTreeSet::new() };
        for (var, declared) in draft.vars.iter().enumerate() {
            match &declared.value {
                Some(value) if declared.kind == VarKind::Let => ranges.others.push(value),
                Some(first) => ranges.bounds[var] = [ranges.stored(var, first, [0, 0]).unwrap_or(0.0); 2],
                None => {}
            }
        }
        ranges
    }

    fn update(&mut self, rounds: usize) {
        for _ in 0..rounds {
            let mut next = self.bounds.clone();
            for position in 0..self.assignments.len() {
                let (var, value) = self.assignments[position];
                for ends in [[0, 0], [0, 1], [1, 0], [1, 1]] {
                    if let Some(value) = self.stored(var, value, ends) {
                        next[var] = [next[var][0].min(value), next[var][1].max(value)];
                    }
                }
            }
            if std::mem::replace(&mut self.bounds, next) == self.bounds {
                break;
            }
        }
    }

    /// What `var` gets when it is at the first of these ends of its range, and each other variable at the second.
    fn stored(&mut self, var: VarId, value: &Expr, [own, other]: [usize; 2]) -> Option<f64> {
        let mut overflows = false;
        let read = |each: VarId| self.bounds[each][if each == var { own } else { other }];
        let result = evaluate(self.draft, value, &read, &mut |_| overflows = true).map(|(result, _)| result);
        if overflows || result.is_some_and(|result| !fits(result, self.draft.vars[var].ty)) {
            // A variable that the file does not have cannot go to the game, but those that it is worked out from can.
            self.overflowed.extend(if self.draft.vars[var].invented { value.variables() } else { vec![var] });
            return None;
        }
        result
    }

    /// The variables that got too large a value, and those that are read where another expression overflows.
    fn overflowing(mut self) -> BTreeSet<VarId> {
        for (value, end) in self.others.iter().flat_map(|value| [(value, 0), (value, 1)]) {
            let mut blame = |part: &Expr| self.overflowed.extend(part.variables());
            evaluate(self.draft, value, &|var| self.bounds[var][end], &mut blame);
        }
        self.overflowed
    }
}

/// The value in the file's own arithmetic, if it is a number. `overflow` is given each innermost part that does not fit.
fn evaluate(
    draft: &Draft,
    value: &Expr,
    read: &dyn Fn(VarId) -> f64,
    overflow: &mut dyn FnMut(&Expr),
) -> Option<(f64, Type)> {
    let parts: Vec<_> = value.parts().iter().map(|part| evaluate(draft, part, read, overflow)).collect();
    let parts: Vec<_> = parts.into_iter().collect::<Option<_>>()?;
    let fold = |combine: fn(f64, f64) -> f64| {
        parts.iter().copied().reduce(|a, b| (combine(a.0, b.0), common(a.1, b.1).unwrap_or(Float)))
    };
    let (result, ty) = match value {
        Expr::Literal(text) => return Some((text.parse().ok()?, if text.contains('.') { Float } else { Int })),
        Expr::Var(var) => return Some((read(*var), draft.vars[*var].ty)).filter(|(_, ty)| matches!(ty, Int | Float)),
        // The game's answer is unknown. Zero would hide what is multiplied.
        Expr::Ask(query, _) => (1.0, draft.functions[*query].result.filter(|ty| matches!(ty, Int | Float))?),
        Expr::Unary('-', _) => (-parts[0].0, parts[0].1),
        Expr::BuiltIn("abs", _) => (parts[0].0.abs(), parts[0].1),
        Expr::BuiltIn("int", _) => (parts[0].0.trunc(), Int),
        Expr::BuiltIn("float", _) => (parts[0].0, Float),
        Expr::BuiltIn("min", _) => fold(f64::min)?,
        Expr::BuiltIn("max", _) => fold(f64::max)?,
        Expr::Chain(Add, _) => fold(|a, b| a + b)?,
        Expr::Chain(Sub, _) => fold(|a, b| a - b)?,
        Expr::Chain(Mul, _) => fold(|a, b| a * b)?,
        Expr::Chain(Div, _) => fold(|a, b| a / b)?,
        Expr::Chain(Rem, _) => fold(|a, b| a % b)?,
        _ => return None,
    };
    // A guard usually rules out a division by zero.
    if result.is_finite() && !fits(result, ty) {
        overflow(value);
    }
    fits(result, ty).then_some((result, ty))
}

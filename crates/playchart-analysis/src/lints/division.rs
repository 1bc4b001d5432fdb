//! `integer-division`: a quotient of two `int`s, where the fraction would count.
//!
//! The compiler follows a quotient through its own expression. This follows it through variables.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use playchart_compiler::model::{Expr, Model};
use playchart_core::Word;
use playchart_core::ops::Op;
use playchart_core::outline::{StateId, VarId};

use super::warning::Warning;
use crate::structure::{Facts, each_write, mentions};

pub fn find(facts: &Facts<'_>) -> Vec<Warning> {
    let model = facts.model;
    let message = "both sides of this `/` are `int`, so the fraction is dropped before it is used: `1 / 2` is 0";
    let help = "make one side a `float`, as in `float(a) / b` or `a / 2.0`; write `int(a / b)` to keep it whole";
    let divisions = model.remarks.lost_fractions.iter();
    let mut warnings: Vec<_> = divisions.map(|&span| Warning::new(span, StateId::CHART, message, help)).collect();
    let shares = LazyCell::new(|| shares_used_as_fractions(model));
    for &(span, id) in model.remarks.stored_quotients.iter().filter(|stored| shares.contains(&stored.1)) {
        let var = &model.vars[id.index()];
        let help = format!("declare `{}` as a `float` and {help}", var.name.text);
        let warning = Warning::new(span, StateId::CHART, message, help);
        warnings.push(warning.related(var.name.span, "this holds the result, which is later used as a fraction"));
    }
    warnings
}

/// The variables that are given a part over a whole, and whose value comes to be used where a fraction would count.
fn shares_used_as_fractions(model: &Model) -> HashSet<VarId> {
    let (mut shares, mut sources) = (HashSet::default(), HashMap::<VarId, Vec<VarId>>::default());
    let mut moduli = HashSet::default();
    model.each_expr(&mut |part| {
        if let Expr::Chain(_, links) = part {
            moduli.extend(links.iter().filter(|link| link.0 == Op::IntRem).filter_map(|link| link.1.clone()));
        }
    });
    let mut store = |var: VarId, value: &Expr| {
        carried(value, sources.entry(var).or_default());
        shares.extend(has_share(model, value, &moduli).then_some(var));
    };
    (0..).zip(&model.vars).for_each(|(id, var)| store(VarId(id), &var.initial));
    each_write(model, |var, value, _| store(var, value));
    let (mut pending, mut used) = (used_as_fractions(model), HashSet::default());
    while let Some(var) = pending.pop() {
        used.insert(var);
        pending.extend(sources.remove(&var).unwrap_or_default());
    }
    &shares & &used
}

/// Whether it divides by what is no constant, or by a constant that the dividend seems to stay within. `xp / 100`
/// counts hundreds if `xp` starts at zero, and `fuel / 100` is a share if `fuel` starts at 100. A divisor among
/// the `moduli` gives a whole number on purpose, as in `at / width` beside `at % width`.
fn has_share(model: &Model, value: &Expr, moduli: &HashSet<Expr>) -> bool {
    mentions(value, |part| {
        let Expr::Chain(first, links) = part else { return false };
        let most = match **first {
            Expr::Input(id) => model.inputs[id.index()].range.map_or(model.inputs[id.index()].initial, |it| it.high),
            Expr::Var(var) => model.vars[var.index()].initial.constant().unwrap_or(0),
            _ => 0,
        };
        let most = i32::from_word(most);
        let divisors = links.iter().filter(|link| link.0 == Op::IntDiv).flat_map(|link| &link.1);
        let mut divisors = divisors.filter(|divisor| !moduli.contains(divisor));
        divisors.any(|it| it.constant().is_none_or(|whole| (1..=i32::from_word(whole)).contains(&most)))
    })
}

fn used_as_fractions(model: &Model) -> Vec<VarId> {
    let mut used = Vec::new();
    let is_hundred = |value: &Expr| matches!(value, Expr::Const(_, 100));
    model.each_expr(&mut |part| {
        let Expr::Chain(first, links) = part else { return };
        let mut so_far = Vec::new();
        carried(first, &mut so_far);
        for (at, (op, right)) in links.iter().enumerate() {
            match (op, right) {
                (Op::Widen | Op::IntMulTime, _) => used.append(&mut so_far),
                (Op::IntMul, Some(right)) if is_hundred(right) => used.append(&mut so_far),
                (Op::IntMul, Some(right)) if at == 0 && is_hundred(first) => carried(right, &mut used),
                (Op::TimeMulInt, Some(right)) => carried(right, &mut used),
                _ if passes_on(*op) => right.iter().for_each(|right| carried(right, &mut so_far)),
                _ => so_far.clear(),
            }
        }
    });
    used
}

fn passes_on(op: Op) -> bool {
    matches!(op, Op::IntAdd | Op::IntSub | Op::IntMul | Op::IntMin | Op::IntMax | Op::IntNeg | Op::IntAbs)
}

/// Adds the variables whose missing fraction a value would miss too.
fn carried(value: &Expr, vars: &mut Vec<VarId>) {
    match value {
        Expr::Var(var) => vars.push(*var),
        Expr::Chain(first, links) => {
            let passing = links.iter().rev().take_while(|link| passes_on(link.0)).count();
            let operands = links[links.len() - passing..].iter().flat_map(|link| &link.1);
            operands.chain((passing == links.len()).then_some(&**first)).for_each(|operand| carried(operand, vars));
        }
        _ => {}
    }
}

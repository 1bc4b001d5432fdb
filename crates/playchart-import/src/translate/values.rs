//! Arithmetic, comparisons and logic that mean the same in a chart.

use playchart_compiler::syntax::ast::Operator::{self, Add, And, Div, Eq, Ge, Gt, Le, Lt, Mul, Ne, Or, Rem, Sub};
use playchart_core::Type::{self, Bool, Float, Int};

use super::{Language, Scope};
use crate::draft::{Expr, VarId};
use crate::js::{Kind, Term};

pub type Typed = (Expr, Type);

const OPERATORS: [(&str, Operator); 15] = [
    ("||", Or),
    ("&&", And),
    ("===", Eq),
    ("==", Eq),
    ("!==", Ne),
    ("!=", Ne),
    ("<", Lt),
    ("<=", Le),
    (">", Gt),
    (">=", Ge),
    ("+", Add),
    ("-", Sub),
    ("*", Mul),
    ("/", Div),
    ("%", Rem),
];
/// A chart's expressions may nest somewhat deeper than this.
const MOST_DEPTH: usize = 60;

impl Scope {
    /// The term as a chart's expression, if all of it is one.
    pub fn translate(&self, term: &Term) -> Option<Typed> {
        self.nested(term, 0)
    }

    /// Takes `&&`, `||` and `!` apart, and hands `fallback` each part that a chart cannot express.
    pub(super) fn logic(
        &self,
        term: &Term,
        depth: usize,
        fallback: &mut dyn FnMut(&Term) -> Option<Expr>,
    ) -> Option<Expr> {
        let value = term.resolved();
        match value.kind() {
            _ if depth >= MOST_DEPTH || term.is_exhausted() => fallback(term),
            Kind::Unary("!") => Some(self.logic(&value.child(0), depth + 1, fallback)?.negated()),
            Kind::Binary(sign @ ("&&" | "||")) => {
                let parts = value.children().map(|part| self.logic(&part, depth + 1, fallback));
                Some(Expr::Chain(if *sign == "&&" { And } else { Or }, parts.collect::<Option<_>>()?))
            }
            _ => {
                let test = self.nested(term, depth).and_then(|value| self.truth(value));
                // A test of `player.hp` alone would be pointless if that were constant, so other code must change it.
                let is_live = |test: &Expr| test.contains(&|part| matches!(part, Expr::Var(_) | Expr::Active(_)));
                let reads_an_object = || term.descendants().any(|part| *part.kind() == Kind::Member);
                test.filter(|test| is_live(test) || self.context.is_none() || !reads_an_object())
                    .or_else(|| fallback(term))
            }
        }
    }

    fn nested(&self, term: &Term, depth: usize) -> Option<Typed> {
        let term = Some(term.resolved()).filter(|term| depth < MOST_DEPTH && !term.is_exhausted())?;
        let operand = |position| self.nested(&term.child(position), depth + 1);
        match term.kind() {
            Kind::Bool(truth) => Some((Expr::truth(*truth), Bool)),
            Kind::Number(value) if term.text().contains(['x', 'b', 'o', '_']) => number(&value.to_string()),
            Kind::Number(_) => number(term.text()),
            Kind::Unary("!") => Some((self.logic(&term, depth, &mut |_| None)?, Bool)),
            Kind::Unary("+") => operand(0).filter(|(_, ty)| *ty != Bool),
            Kind::Unary("-") => {
                operand(0).filter(|(_, ty)| *ty != Bool).map(|(value, ty)| (Expr::Unary('-', value.into()), ty))
            }
            Kind::Binary(sign) => {
                let &(_, operator) = OPERATORS.iter().find(|(known, _)| known == sign)?;
                // Python's `not` covers a whole comparison, and Lua's only its left side.
                let starts_with_not = *term.child(0).kind() == Kind::Unary("!") && term.text().starts_with("not");
                if starts_with_not && !matches!(operator, And | Or) {
                    return None;
                }
                self.operate(operator, operand(0)?, operand(1)?)
            }
            Kind::Call if term.child(0).text() == "In" && term.children().len() == 2 => self.is_in(&term.child(1)),
            Kind::Call => {
                let name = term.child(0).text().strip_prefix("Math.")?.to_owned();
                math(&name, (1..term.children().len()).map(operand).collect::<Option<_>>()?)
            }
            _ => self.variable(&term).map(|(var, ty)| (Expr::Var(var), ty)),
        }
    }

    fn variable(&self, term: &Term) -> Option<(VarId, Type)> {
        let Some(context) = self.context else { return self.vars.get(term.global_name()?).copied() };
        let (start, keys) = term.path();
        let (name, way) = keys.split_last()?;
        self.vars.get(name).copied().filter(|_| start.machine_argument() == Some(0) && way == context)
    }

    fn is_in(&self, argument: &Term) -> Option<Typed> {
        let bare = argument.global_name().filter(|&name| !self.vars.contains_key(name));
        Some((Expr::Active(*self.states.get(&argument.string().or(bare.map(String::from))?)?), Bool))
    }

    /// A value as a condition. Not every language takes zero for false.
    fn truth(&self, (value, ty): Typed) -> Option<Expr> {
        if ty == Bool {
            return Some(value);
        }
        (self.language == Language::EcmaScript).then(|| Expr::Chain(Ne, vec![value, Expr::Literal("0".into())]))
    }

    fn operate(&self, operator: Operator, (left, left_ty): Typed, (right, right_ty): Typed) -> Option<Typed> {
        let ty = common(left_ty, right_ty)?;
        let (left, result) = match (operator, ty) {
            (Or | And, Bool) | (Eq | Ne, _) | (Lt | Le | Gt | Ge, Int | Float) => (left, Bool),
            (Add | Sub | Mul, Int | Float) | (Div, Float) => (left, ty),
            (Rem, Int) if self.language == Language::EcmaScript => (left, Int),
            (Div, Int) if self.language == Language::EcmaScript => (Expr::BuiltIn("float", vec![left]), Float),
            _ => return None,
        };
        Some((Some(Expr::Chain(operator, vec![left, right])).filter(is_within_an_int)?, result))
    }
}

/// False for a whole constant that would saturate.
fn is_within_an_int(value: &Expr) -> bool {
    whole_number(value).is_none_or(|number| i32::try_from(number).is_ok())
}

/// Its exact value, if it is made of whole numbers alone.
fn whole_number(value: &Expr) -> Option<i128> {
    match value {
        Expr::Literal(digits) => digits.parse().ok(),
        Expr::Unary('-', operand) => whole_number(operand)?.checked_neg(),
        Expr::Chain(operator, operands) => {
            let (first, rest) = operands.split_first()?;
            rest.iter().try_fold(whole_number(first)?, |left, right| match operator {
                Add => left.checked_add(whole_number(right)?),
                Sub => left.checked_sub(whole_number(right)?),
                Mul => left.checked_mul(whole_number(right)?),
                _ => None,
            })
        }
        _ => None,
    }
}

/// The type that holds both.
pub fn common(a: Type, b: Type) -> Option<Type> {
    match (a, b) {
        (Int, Float) | (Float, Int) => Some(Float),
        _ => (a == b).then_some(a),
    }
}

/// A literal, unless 32 bits would change any of its digits.
pub fn number(text: &str) -> Option<Typed> {
    // A leading zero may mean octal.
    let is_octal = text.len() > 1 && text.starts_with('0') && !text.starts_with("0.");
    if is_octal || !text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '.' | '-')) {
        return None;
    }
    if text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) {
        return text.parse::<i32>().ok().map(|value| (Expr::Literal(value.to_string()), Int));
    }
    let keeps_its_digits = |value: &f32| value.is_finite() && value.to_string().parse() == text.parse::<f64>();
    let value = text.parse().ok().filter(keeps_its_digits)?;
    Some((Expr::Literal(if value.fract() == 0.0 { format!("{value:.1}") } else { value.to_string() }), Float))
}

fn math(name: &str, arguments: Vec<Typed>) -> Option<Typed> {
    let ty = arguments.iter().try_fold(Int, |ty, argument| common(ty, argument.1))?;
    let values: Vec<_> = arguments.into_iter().map(|(value, _)| value).collect();
    Some(match (name, &values[..]) {
        ("min", [_, _]) => (Expr::BuiltIn("min", values), ty),
        ("max", [_, _]) => (Expr::BuiltIn("max", values), ty),
        ("abs", [_]) => (Expr::BuiltIn("abs", values), ty),
        ("floor" | "ceil" | "round", [whole]) if ty == Int => (whole.clone(), Int),
        ("trunc", [_]) => (Expr::BuiltIn("int", values), Int),
        ("pow", [base @ (Expr::Var(_) | Expr::Literal(_)), Expr::Literal(power)]) => {
            let count = power.parse().ok().filter(|count| (1..=4).contains(count))?;
            (Some(Expr::chain(Mul, vec![base.clone(); count])).filter(is_within_an_int)?, ty)
        }
        _ => return None,
    })
}

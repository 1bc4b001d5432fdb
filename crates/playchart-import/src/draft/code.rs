//! Expressions and statements of a draft. They refer to things by index, since names are spelled last.

use playchart_compiler::syntax::ast::Operator;

use super::ids::{EventId, FunctionId, StateId, VarId};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// As a chart writes it.
    Literal(String),
    Var(VarId),
    Ask(FunctionId, Vec<Expr>),
    BuiltIn(&'static str, Vec<Expr>),
    Active(StateId),
    Done,
    Unary(char, Box<Expr>),
    /// Two operands or more, grouped leftward.
    Chain(Operator, Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Assign(VarId, Expr),
    Call(FunctionId, Vec<Expr>),
    Raise(EventId),
    /// The arms, and the `else`.
    If(Vec<(Expr, Vec<Stmt>)>, Vec<Stmt>),
    Comment(String),
}

impl Expr {
    pub fn truth(value: bool) -> Self {
        Self::Literal(value.to_string())
    }

    pub fn string(text: &str) -> Self {
        let escaped = text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\t', r"\t");
        Self::Literal(format!("\"{}\"", escaped.replace(char::is_control, " ")))
    }

    /// `None` for what no duration can be.
    pub fn milliseconds(count: f64) -> Option<Self> {
        const LONGEST: f64 = 1e13;
        let count = (count * 1e6).round() / 1e6;
        let is_seconds = count >= 1000.0 && count % 100.0 == 0.0;
        let text = if is_seconds { format!("{}s", count / 1000.0) } else { format!("{}ms", count.abs()) };
        (0.0..LONGEST).contains(&count).then_some(Self::Literal(text))
    }

    /// The length of a literal duration.
    pub fn as_milliseconds(&self) -> Option<f64> {
        let Self::Literal(text) = self else { return None };
        match text.strip_suffix("ms") {
            Some(count) => count.parse().ok(),
            None => text.strip_suffix('s')?.parse().ok().map(|seconds: f64| (seconds * 1000.0).round()),
        }
    }

    /// A query that is not answered yet gives zero, and a ring of such timers would never settle.
    pub fn at_least_a_millisecond(self) -> Self {
        Self::BuiltIn("max", vec![self, Self::Literal("1ms".into())])
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Unary('!', inner) => *inner,
            other => Self::Unary('!', other.into()),
        }
    }

    /// The conditions joined by `&&`, unless there are none.
    pub fn all(conditions: Vec<Self>) -> Option<Self> {
        let flatten =
            |condition| if let Self::Chain(Operator::And, parts) = condition { parts } else { vec![condition] };
        (!conditions.is_empty()).then(|| Self::chain(Operator::And, conditions.into_iter().flat_map(flatten).collect()))
    }

    /// The expressions directly inside it.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Ask(_, parts) | Self::BuiltIn(_, parts) | Self::Chain(_, parts) => parts,
            Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Literal(_) | Self::Var(_) | Self::Active(_) | Self::Done => &[],
        }
    }

    /// Whether this or any expression inside it passes the test.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.contains(test))
    }

    /// The variables that it reads.
    pub fn variables(&self) -> Vec<VarId> {
        if let Self::Var(var) = self { vec![*var] } else { self.parts().iter().flat_map(Self::variables).collect() }
    }

    /// Joins one operand or more.
    pub fn chain(operator: Operator, mut operands: Vec<Self>) -> Self {
        if operands.len() == 1 { operands.remove(0) } else { Self::Chain(operator, operands) }
    }
}

/// Visits every statement, those inside an `if` too.
pub fn each_statement<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for statement in block {
        visit(statement);
        if let Stmt::If(arms, otherwise) = statement {
            arms.iter().for_each(|(_, block)| each_statement(block, visit));
            each_statement(otherwise, visit);
        }
    }
}

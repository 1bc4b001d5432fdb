//! Expressions.

use super::ast::{Expr, ExprKind, Name, Operator, Range};
use super::cursor::{Nesting, Parsed, Parser};
use super::lexer::Kind;
use super::literal::Unit;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

const UNITS_HELP: &str = "a number is like `3` or `0.5`, and a duration like `200ms`, `1.5s` or `6 frames`";
/// What people write for a unit, in any case.
const FOREIGN_UNITS: [&str; 17] = [
    "s",
    "sec",
    "secs",
    "second",
    "seconds",
    "ms",
    "millis",
    "milliseconds",
    "m",
    "min",
    "mins",
    "minute",
    "minutes",
    "frame",
    "frames",
    "tick",
    "ticks",
];

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        self.binary(0)
    }

    /// `in low..high`, if that comes next. An end holds no comparison, so the `=` of an input may follow.
    pub(super) fn range(&mut self) -> Parsed<Option<Box<Range>>> {
        self.after_word("in", |parser| {
            let low = parser.binary(Operator::Add.precedence())?;
            if !parser.eat(Kind::Dots) {
                return parser.expected("`..`", "a range is like `in 0..100`, and includes both ends");
            }
            Ok(Box::new(Range { low, high: parser.binary(Operator::Add.precedence())? }))
        })
    }

    /// An expression whose operators bind at least as tightly as `loosest`.
    fn binary(&mut self, loosest: u8) -> Parsed<Expr> {
        let mut left = self.unary()?;
        while let Some(level) = self.operator().map(Operator::precedence).filter(|&level| level >= loosest) {
            let mut links = Vec::new();
            while let Some(operator) = self.operator().filter(|operator| operator.precedence() == level) {
                if self.peek(0).kind != Kind::Operator(operator) {
                    let (typed, meant) = (self.text(self.span()), operator.symbol());
                    let message = format!("`{typed}` is not an operator in a condition or a value");
                    self.report(Diagnostic::at(self.span(), message).help(format!("did you mean `{meant}`?")));
                }
                self.advance();
                links.push((operator, self.binary(level + 1)?));
            }
            links.shrink_to_fit();
            left = Expr { span: left.span.to(self.previous()), kind: ExprKind::Chain(Box::new(left), links) };
        }
        Ok(left)
    }

    /// The operator that comes next, or that is plainly meant.
    fn operator(&self) -> Option<Operator> {
        match (self.peek(0).kind, self.word(0)) {
            (Kind::Operator(operator), _) => Some(operator),
            (Kind::Assign(None), _) => Some(Operator::Eq),
            (_, "and") => Some(Operator::And),
            (_, "or") => Some(Operator::Or),
            _ => None,
        }
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let spelled_not = self.word(0) == "not" && !matches!(self.word(1), "" | "for" | "if");
        if spelled_not {
            self.report(Diagnostic::at(start, "`not` is not an operator").help("did you mean `!`?"));
            self.advance();
        }
        let kind = if spelled_not || self.eat_mark(b'!') {
            ExprKind::Not(Box::new(self.nested(Nesting::Expressions, Self::unary)?))
        } else if !self.eat(Kind::Operator(Operator::Sub)) {
            self.primary()?
        } else if self.text(self.span()) == "2147483648" {
            // The one `int` whose magnitude is not an `int`.
            self.advance();
            ExprKind::Int(i32::MIN)
        } else {
            ExprKind::Negate(Box::new(self.nested(Nesting::Expressions, Self::unary)?))
        };
        Ok(Expr { kind, span: start.to(self.previous()) })
    }

    fn primary(&mut self) -> Parsed<ExprKind> {
        Ok(match self.peek(0).kind {
            Kind::Number => self.number(),
            Kind::Str => self.string().map_or(ExprKind::Error, |string| ExprKind::Str(string.text)),
            // In `active(if)` it is a state.
            Kind::Name if self.word(0) == "if" && !matches!(self.peek(1).kind, Kind::Mark(b')' | b'.')) => {
                return self.expected("a value", "`if` gives no value; it starts a guard or a statement");
            }
            Kind::Name => {
                let name = self.path("a value")?;
                if !self.eat_mark(b'(') {
                    return Ok(name.text.parse().map_or(ExprKind::Name(name.text), ExprKind::Bool));
                }
                ExprKind::Call(
                    Box::new(name),
                    self.nested(Nesting::Expressions, |parser| parser.list(b')', Self::expr))?,
                )
            }
            Kind::Mark(b'(') => {
                self.advance();
                let inner = self.nested(Nesting::Expressions, Self::expr)?;
                self.expect(b')', "close the bracket")?;
                inner.kind
            }
            Kind::Mark(b'.') => return self.expected("a value", "a number starts with a digit, as in `0.5`"),
            _ => return self.expected("a value", "write a number, a duration, a name or a call here"),
        })
    }

    fn number(&mut self) -> ExprKind {
        let span = self.advance();
        let (digits, suffix) = (self.text(span), self.word(0));
        if let Some(unit) = Unit::named(suffix) {
            self.advance();
            self.has_frames |= unit == Unit::Frames;
            return ExprKind::Duration(digits.into(), unit);
        }
        let attached = self.span().start == span.end && !matches!(suffix, "" | "if" | "for");
        let unit_like = FOREIGN_UNITS.iter().any(|unit| unit.eq_ignore_ascii_case(suffix));
        let error = if attached || (unit_like && !self.peek(0).starts_line) {
            let whole = span.to(self.advance());
            Diagnostic::at(whole, format!("`{}` is not a number or a duration", self.text(whole))).help(UNITS_HELP)
        } else if self.eat_mark(b'.') {
            Diagnostic::at(span.to(self.previous()), "a digit must follow the point")
                .help(format!("write `{digits}.0`"))
        } else if !digits.contains('.') {
            match digits.parse() {
                Ok(value) => return ExprKind::Int(value),
                Err(_) => Diagnostic::at(span, "this number is too large for an `int`")
                    .help("an `int` goes up to 2147483647; add `.0` to make it a `float`"),
            }
        } else {
            match digits.parse::<f32>() {
                Ok(value) if value.is_finite() => return ExprKind::Float(value),
                _ => Diagnostic::at(span, "this number is too large for a `float`").help("a `float` has 32 bits"),
            }
        };
        self.report(error);
        ExprKind::Error
    }

    /// `None` after an error in it.
    pub(super) fn string(&mut self) -> Option<Name> {
        let span = self.advance();
        let inside = Span { start: span.start + 1, end: span.end - 1, ..span };
        let (mut text, mut characters, mut is_sound) = (String::new(), self.text(inside).chars(), true);
        while let Some(character) = characters.next() {
            text.push(match (character, if character == '\\' { characters.next() } else { None }) {
                (_, None) => character,
                (_, Some('n')) => '\n',
                (_, Some('t')) => '\t',
                (_, Some(plain @ ('"' | '\\'))) => plain,
                (_, Some(other)) => {
                    let help = r#"the escapes are `\n`, `\t`, `\"` and `\\`; in a file's name, write `/`"#;
                    let end = inside.end - characters.as_str().len() as u32;
                    let escape = Span { start: end - 1 - other.len_utf8() as u32, end, ..span };
                    if std::mem::take(&mut is_sound) {
                        self.report(Diagnostic::at(escape, format!("no escape `\\{other}`")).help(help));
                    }
                    other
                }
            });
        }
        is_sound.then_some(Name { text, span })
    }
}

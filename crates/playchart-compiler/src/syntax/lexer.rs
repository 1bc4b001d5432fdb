//! Text to tokens. Keywords are contextual, so here they are all names.

use super::ast::Operator;
use crate::diagnostic::{Diagnostic, Errors};
use crate::source::{Source, Span};

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name, a keyword or a unit.
    Name,
    /// Digits, with an optional fraction.
    Number,
    /// Text in quotes.
    Str,
    /// One that has two operands, or `-`.
    Operator(Operator),
    /// `=`, or `+=` and its like.
    Assign(Option<Operator>),
    /// `->`
    Arrow,
    /// `..`, between the ends of a range.
    Dots,
    /// One of `{ } ( ) , ; : . !`.
    Mark(u8),
    /// Text that has been reported already.
    Error,
    /// The end of the file, placed right after the token before it.
    End,
}

impl Kind {
    /// The operator that a token with this text is, or plainly means.
    pub(super) fn operator(self, text: &str) -> Option<Operator> {
        match (self, text) {
            (Self::Operator(operator), _) => Some(operator),
            (Self::Assign(None), _) => Some(Operator::Eq),
            (Self::Name, "and") => Some(Operator::And),
            (Self::Name, "or") => Some(Operator::Or),
            _ => None,
        }
    }
}

/// A word, a literal or a mark.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// Where it is. A brace that the file lacks has no length.
    pub span: Span,
    /// Whether no other token comes before it in its line.
    pub starts_line: bool,
}

impl Token {
    pub(super) fn new(kind: Kind, span: Span, starts_line: bool) -> Self {
        Self { kind, span, starts_line }
    }
}

pub(super) fn starts_name(character: char) -> bool {
    character == '_' || unicode_ident::is_xid_start(character)
}

/// What other languages write, with the token that was meant and how a chart spells it. Longer ones come first.
const FOREIGN_OPERATORS: [(&str, Kind, &str); 13] = [
    ("..=", Kind::Dots, ".."),
    ("...", Kind::Dots, ".."),
    ("===", Kind::Operator(Operator::Eq), "=="),
    ("!==", Kind::Operator(Operator::Ne), "!="),
    ("-->", Kind::Arrow, "->"),
    ("=>", Kind::Arrow, "->"),
    ("<>", Kind::Operator(Operator::Ne), "!="),
    ("→", Kind::Arrow, "->"),
    ("≤", Kind::Operator(Operator::Le), "<="),
    ("≥", Kind::Operator(Operator::Ge), ">="),
    ("≠", Kind::Operator(Operator::Ne), "!="),
    ("&", Kind::Operator(Operator::And), "&&"),
    ("|", Kind::Operator(Operator::Or), "||"),
];

/// The tokens of a file, the last of them [`Kind::End`].
pub(super) fn tokenize(file: u32, text: &str, errors: &mut Errors) -> Vec<Token> {
    let span = |start: usize, len: usize| Span { file, start: start as u32, end: (start + len) as u32 };
    let mut tokens = Vec::with_capacity(text.len() / 3);
    let (mut at, mut starts_line) = (0, true);
    while at < text.len() && !errors.is_full() {
        let rest = &text[at..];
        let (kind, len) =
            scan(rest, |len, message, help| errors.add(Diagnostic::at(span(at, len), message).help(help)));
        match kind {
            Some(kind) => tokens.push(Token::new(kind, span(at, len), std::mem::take(&mut starts_line))),
            None => starts_line |= rest[..len].contains('\n'),
        }
        at += len;
    }
    let end = tokens.last().map_or(0, |last| last.span.end as usize);
    tokens.push(Token::new(Kind::End, span(end, 0), true));
    tokens
}

/// One of the names in a span, counting from 0.
pub(crate) fn nth_name(source: &Source, span: Span, n: usize) -> Option<Span> {
    let tokens = tokenize(span.file, &source.text()[span.range()], &mut Errors::default());
    let name = tokens.iter().filter(|token| token.kind == Kind::Name).nth(n)?.span;
    Some(Span { start: span.start + name.start, end: span.start + name.end, ..span })
}

/// The comments and the runs of white space in `gap`, which is the text between two tokens.
pub fn trivia(mut gap: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let len = (!gap.is_empty()).then(|| scan(gap, |_, _, _| {}).1)?;
        let (part, rest) = gap.split_at(len);
        gap = rest;
        Some(part)
    })
}

/// The kind and length of what `rest` starts with. White space and comments have no kind.
fn scan(rest: &str, mut report: impl FnMut(usize, String, String)) -> (Option<Kind>, usize) {
    let run = |text: &str, belongs: fn(char) -> bool| text.find(|next| !belongs(next)).unwrap_or(text.len());
    let line = || run(rest, |next| next != '\n');
    let first = rest.chars().next().unwrap_or_default();
    if first.is_whitespace() {
        return (None, run(rest, char::is_whitespace));
    }
    // These begin no longer token.
    if let ';' | '{' | '}' | '(' | ')' | ',' = first {
        return (Some(Kind::Mark(first as u8)), 1);
    }
    if starts_name(first) {
        let ascii = rest.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        return (Some(Kind::Name), ascii + run(&rest[ascii..], unicode_ident::is_xid_continue));
    }
    if first.is_ascii_digit() {
        let whole = run(rest, |next| next.is_ascii_digit());
        let fraction = rest[whole..].strip_prefix('.').map_or(0, |after| run(after, |next| next.is_ascii_digit()));
        return (Some(Kind::Number), if fraction == 0 { whole } else { whole + 1 + fraction });
    }
    if rest.starts_with("//") {
        return (None, line());
    }
    if let Some(comment) = rest.strip_prefix("/*") {
        if let Some(end) = comment.find("*/") {
            return (None, end + 4);
        }
        report(2, "this comment never ends".into(), "close it with `*/`".into());
        return (Some(Kind::Error), rest.len());
    }
    let doubled = rest.starts_with("&&") || rest.starts_with("||");
    if let Some(&(typed, kind, meant)) =
        FOREIGN_OPERATORS.iter().find(|foreign| !doubled && rest.starts_with(foreign.0))
    {
        report(typed.len(), format!("a chart has no `{typed}`"), format!("write `{meant}`"));
        return (Some(kind), typed.len());
    }
    if let Some((kind, len)) = symbol(rest.as_bytes()) {
        return (Some(kind), len);
    }
    match first {
        '"' => match closing_quote(rest) {
            Some(end) => (Some(Kind::Str), end + 1),
            None => {
                // The marks that end the line are most likely meant to follow the string.
                let len = rest[..line()].trim_end_matches([')', ';', '{', '}', ' ', '\t']).len();
                report(len, "this string never ends".into(), "close it with `\"` on the same line".into());
                (Some(Kind::Error), len)
            }
        },
        '\'' | '“' | '”' | '‘' | '’' => {
            let inside = &rest[first.len_utf8()..];
            let end =
                inside.match_indices(['\'', '“', '”', '‘', '’', '"', '\n']).next().filter(|&(_, mark)| mark != "\n");
            let len = first.len_utf8() + end.map_or(0, |(at, mark)| at + mark.len());
            report(len, format!("a string cannot start with `{first}`"), "use straight double quotes: \"text\"".into());
            (Some(Kind::Error), len)
        }
        '[' => {
            let len = rest[1..].find(['[', ']', ';', '\n']).filter(|&at| rest[1 + at..].starts_with(']'));
            let len = len.map_or(1, |at| at + 2);
            report(len, "a chart has no square brackets".into(), "a guard is written `if condition`".into());
            (Some(Kind::Error), len)
        }
        '#' => {
            report(1, "`#` does not start a comment in a chart".into(), "write `//`".into());
            (None, line())
        }
        _ => {
            let shown = if first.is_ascii_graphic() { format!("`{first}`") } else { format!("U+{:04X}", first as u32) };
            let len = rest.len() - rest.trim_start_matches(first).len();
            report(len, format!("the character {shown} has no meaning in a chart"), instead_of(first).into());
            (Some(Kind::Error), len)
        }
    }
}

fn instead_of(character: char) -> &'static str {
    match character {
        '?' => "choose between two values with `if` and `else` in a block",
        '^' => "multiply for a power, and write `!=` for either but not both",
        '–' | '—' | '−' => "type a plain `-`",
        _ => "remove it",
    }
}

fn symbol(bytes: &[u8]) -> Option<(Kind, usize)> {
    use Operator::*;
    let arithmetic = |byte| [Add, Sub, Mul, Div, Rem].into_iter().find(|op| op.symbol().as_bytes() == [byte]);
    Some(match *bytes {
        [b'-', b'>', ..] => (Kind::Arrow, 2),
        [b'.', b'.', ..] => (Kind::Dots, 2),
        [b'|', b'|', ..] => (Kind::Operator(Or), 2),
        [b'&', b'&', ..] => (Kind::Operator(And), 2),
        [b'=', b'=', ..] => (Kind::Operator(Eq), 2),
        [b'!', b'=', ..] => (Kind::Operator(Ne), 2),
        [b'<', b'=', ..] => (Kind::Operator(Le), 2),
        [b'>', b'=', ..] => (Kind::Operator(Ge), 2),
        [sign @ (b'+' | b'-' | b'*' | b'/'), b'=', ..] => (Kind::Assign(arithmetic(sign)), 2),
        [b'<', ..] => (Kind::Operator(Lt), 1),
        [b'>', ..] => (Kind::Operator(Gt), 1),
        [b'=', ..] => (Kind::Assign(None), 1),
        [mark @ (b':' | b'.' | b'!'), ..] => (Kind::Mark(mark), 1),
        [sign, ..] => (Kind::Operator(arithmetic(sign)?), 1),
        [] => return None,
    })
}

fn closing_quote(rest: &str) -> Option<usize> {
    let mut escaped = false;
    for (at, byte) in rest.bytes().enumerate().skip(1) {
        match byte {
            b'\n' => break,
            b'"' if !escaped => return Some(at),
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    None
}

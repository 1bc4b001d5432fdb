//! A short piece of code in an attribute or a label. Other languages are respelled as JavaScript, and parsed as that.

use playchart_core::Type;

use super::{number, overflow};
use crate::js::{self, Kind, Term};

/// Words and signs of Lua, JEXL and Python, with JavaScript of the same length.
const SPELLINGS: [(&str, &str); 11] = [
    ("and", "&& "),
    ("or", "||"),
    ("not", "!  "),
    ("eq", "=="),
    ("ne", "!="),
    ("lt", "< "),
    ("le", "<="),
    ("gt", "> "),
    ("ge", ">="),
    ("True", "true"),
    ("False", "false"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    EcmaScript,
    /// Lua, JEXL, Groovy, Python and the like, of which only what they share is understood.
    Other,
    /// Words for people, in which `and` and `or` are not operators.
    #[default]
    Prose,
}

impl Language {
    /// The code as one expression. Its terms show the code as it was written.
    pub fn parse(self, code: &str) -> Option<Term> {
        let parse = |respelled: &str| js::expression(respelled, code, 0).ok();
        match self {
            // Many files name no data model, whatever their language.
            Self::EcmaScript => parse(code).or_else(|| parse(&with_operators(code))),
            // To Python, `//` divides.
            _ if code.contains("//") => None,
            Self::Other => parse(&with_operators(code)),
            Self::Prose => parse(&with_joined_words(code)),
        }
    }

    /// Whether an expression might change a variable.
    pub fn may_write(self, code: &str) -> bool {
        self.parse(code).map_or_else(|| has_assignment_sign(code), |term| writes(&term))
    }

    /// Whether an expression is plainly something other than a number or a truth. A date is too large for 32 bits.
    pub fn is_structured(self, code: &str) -> bool {
        let mut pending = Vec::new();
        let Some(term) = self.parse(code) else { return true };
        pending.push(term);
        while let Some(term) = pending.pop() {
            match term.kind() {
                Kind::Binary("+" | "||" | "&&" | "??") => pending.extend(term.children()),
                Kind::Conditional => pending.extend(term.children().skip(1)),
                Kind::List | Kind::Object | Kind::Function(_) | Kind::Text(_) | Kind::Template => return true,
                _ if is_nothing(term.text()) || term.text().starts_with("new ") || term.text().starts_with("Date.") => {
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    /// Whether an expression has a constant that 32 bits do not hold.
    pub fn has_wide_number(self, code: &str) -> bool {
        self.parse(code).iter().flat_map(Term::descendants).any(|part| match part.kind() {
            Kind::Number(value) => number(&value.to_string()).is_none(),
            _ => part.number().is_some_and(|value| !overflow::fits(value, Type::Int)),
        })
    }

    /// The names that an expression compares with a string that is no number.
    pub fn names_of_strings(self, code: &str) -> Vec<String> {
        let comparisons = self.parse(code).into_iter().flat_map(|term| term.descendants()).filter(|part| {
            matches!(part.kind(), Kind::Binary("==" | "===" | "!=" | "!=="))
                && part.children().any(|side| matches!(side.kind(), Kind::Text(text) if text.parse::<f64>().is_err()))
        });
        comparisons
            .flat_map(|part| [part.child(0), part.child(1)])
            .filter_map(|side| side.global_name().map(String::from))
            .collect()
    }

    /// Whether an expression is sure to give a whole number.
    pub fn is_whole_number(self, code: &str) -> bool {
        const ROUNDING: [&str; 5] = ["Math.floor", "Math.ceil", "Math.round", "Math.trunc", "parseInt"];
        self.parse(code).is_some_and(|term| match term.kind() {
            Kind::Call => ROUNDING.contains(&term.child(0).text()),
            Kind::Member => term.child(1).text() == "length",
            kind => matches!(kind, Kind::Binary("|" | "&" | "<<" | ">>") | Kind::Unary("~")),
        })
    }

    pub fn is_one_call(self, script: &str) -> bool {
        self.parse(script.trim().trim_end_matches(';')).is_some_and(|term| *term.kind() == Kind::Call)
    }

    /// The text and the rest of `'text'` or `'text' + rest`.
    pub fn leading_string(self, code: &str) -> Option<(String, Option<String>)> {
        let term = self.parse(code)?;
        match (term.kind(), term.child(0).kind()) {
            (Kind::Text(text), _) => Some((text.clone(), None)),
            (Kind::Binary("+"), Kind::Text(text)) => Some((text.clone(), Some(term.child(1).text().into()))),
            _ => None,
        }
    }

    /// Each variable with its new value, if a script only assigns.
    pub fn assignments(self, script: &str) -> Option<Vec<(String, String)>> {
        if self != Self::EcmaScript && script.contains("//") {
            return None;
        }
        js::program(script, 0..script.len()).ok()?.children().map(|statement| assignment(&statement)).collect()
    }
}

fn writes(term: &Term) -> bool {
    term.descendants().any(|part| matches!(part.kind(), Kind::Assign(_)))
}

fn assignment(statement: &Term) -> Option<(String, String)> {
    let (target, value) = (statement.child(0), statement.child(1));
    let (Kind::Assign(sign), Kind::Name(name, _)) = (statement.kind(), target.kind()) else { return None };
    let code = match *sign {
        _ if writes(&value) => return None,
        "=" => value.text().into(),
        "++" | "--" => format!("{name} {} 1", &sign[..1]),
        "+=" | "-=" | "*=" | "/=" | "%=" => format!("{name} {} ({})", &sign[..1], value.text()),
        _ => return None,
    };
    Some((name.clone(), code))
}

/// The runs of word characters in a text, and each other character by itself.
fn pieces(code: &str) -> impl Iterator<Item = &str> {
    let mut rest = code;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?.len_utf8();
        let piece;
        (piece, rest) = rest.split_at(rest.find(|next| !is_word(next)).unwrap_or(rest.len()).max(first));
        Some(piece)
    })
}

fn with_operators(code: &str) -> String {
    let (mut quote, mut previous) = (None, "");
    let respell = |piece| {
        if matches!(piece, "'" | "\"") && quote.is_none_or(|open| open == piece) {
            quote = quote.xor(Some(piece));
        }
        let is_code = quote.is_none() && std::mem::replace(&mut previous, piece) != ".";
        SPELLINGS.iter().find(|(word, _)| is_code && *word == piece).map_or(piece, |(_, sign)| sign)
    };
    pieces(code).map(respell).collect::<String>().replace("~=", "!=")
}

/// `has fuel && not wet` gives `has_fuel && !   wet`.
fn with_joined_words(code: &str) -> String {
    let (mut joined, mut pieces) = (String::new(), pieces(code).peekable());
    while let Some(piece) = pieces.next() {
        let follows_word = joined.ends_with(is_word);
        joined += match (piece, pieces.peek()) {
            (" ", Some(next)) if follows_word && next.starts_with(is_word) => "_",
            ("not", Some(&" ")) if !follows_word => "!  ",
            _ => piece,
        };
    }
    joined
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character| !is_word(character)).filter(|word| !word.is_empty())
}

pub fn is_nothing(word: &str) -> bool {
    matches!(word, "null" | "undefined" | "nil" | "None")
}

/// Whether it has an `=` that is not a part of a comparison.
pub fn has_assignment_sign(code: &str) -> bool {
    ["===", "!==", "==", "!=", "~=", "<=", ">="]
        .iter()
        .fold(code.to_owned(), |code, sign| code.replace(sign, " "))
        .contains('=')
}

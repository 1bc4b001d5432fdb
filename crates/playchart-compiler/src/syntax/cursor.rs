//! Moving through the tokens.

use std::collections::HashSet;

use super::ast::Name;
use super::items::KEYWORDS;
use super::lexer::{Kind, Token};
use super::{MOST_NESTING, NAME_HELP};
use crate::diagnostic::{Diagnostic, Errors};
use crate::source::{Source, Span};

/// An error that has been reported. Whoever catches it skips to the next item or statement.
pub(super) struct Failed;
pub(super) type Parsed<T> = Result<T, Failed>;

/// The things whose nesting is limited, each on its own.
#[derive(Clone, Copy)]
pub(super) enum Nesting {
    States,
    Blocks,
    Expressions,
}

pub(super) struct Parser<'a> {
    pub source: &'a Source,
    pub tokens: Vec<Token>,
    /// The index of the next token.
    pub at: usize,
    /// The index of the token after the last body or block.
    pub block_end: usize,
    errors: &'a mut Errors,
    depths: [u32; 3],
    /// What messages call the last token.
    pub end_is: &'static str,
    /// The item or statement before this one did not parse.
    pub follows_error: bool,
    /// Nothing more can be said of this file.
    pub gave_up: bool,
    pub unsure: HashSet<String>,
    pub has_frames: bool,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source, tokens: Vec<Token>, errors: &'a mut Errors) -> Self {
        let gave_up = errors.is_full();
        Self {
            source,
            at: if gave_up { tokens.len() - 1 } else { 0 },
            block_end: 0,
            tokens,
            errors,
            depths: [0; 3],
            end_is: "the end of the file",
            follows_error: false,
            gave_up,
            unsure: HashSet::new(),
            has_frames: false,
        }
    }

    pub fn peek(&self, ahead: usize) -> Token {
        self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.source.text()[span.range()]
    }

    /// The text of a coming token if it is a name, else nothing.
    pub fn word(&self, ahead: usize) -> &'a str {
        let token = self.peek(ahead);
        if token.kind == Kind::Name { self.text(token.span) } else { "" }
    }

    pub fn span(&self) -> Span {
        self.peek(0).span
    }

    pub fn previous(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    pub fn follows_bad_token(&self) -> bool {
        self.tokens[self.at.saturating_sub(1)].kind == Kind::Error
    }

    pub fn is_in_block(&self) -> bool {
        self.depths[Nesting::Blocks as usize] > 0
    }

    pub fn advance(&mut self) -> Span {
        let span = self.span();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        span
    }

    pub fn sees(&self, mark: u8) -> bool {
        self.peek(0).kind == Kind::Mark(mark)
    }

    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.peek(0).kind == kind;
        if found {
            self.advance();
        }
        found
    }

    pub fn eat_mark(&mut self, mark: u8) -> bool {
        self.eat(Kind::Mark(mark))
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.word(0) == word && self.eat(Kind::Name)
    }

    /// Parses what follows `word`, if that comes next.
    pub fn after_word<T>(&mut self, word: &str, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.eat_word(word).then(|| parse(self)).transpose()
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.gave_up {
            self.errors.add(diagnostic);
        }
        if self.errors.is_full() {
            self.give_up();
        }
    }

    pub fn fail<T>(&mut self, diagnostic: Diagnostic) -> Parsed<T> {
        self.report(diagnostic);
        Err(Failed)
    }

    pub fn expected<T>(&mut self, what: &str, help: impl Into<String>) -> Parsed<T> {
        let token = self.peek(0);
        let found = match token.kind {
            Kind::Error => return Err(Failed),
            Kind::End => self.end_is.into(),
            Kind::Mark(mark) => format!("`{}`", mark as char),
            _ => format!("`{}`", self.text(token.span)),
        };
        self.fail(Diagnostic::at(token.span, format!("expected {what}, found {found}")).help(help))
    }

    pub fn expect(&mut self, mark: u8, help: &str) -> Parsed<()> {
        if self.eat_mark(mark) { Ok(()) } else { self.expected(&format!("`{}`", mark as char), help) }
    }

    /// A `;` that is plainly just forgotten is reported, and parsing goes on. `help` is for anything else in its place.
    pub fn semicolon(&mut self, help: &str) -> Parsed<()> {
        if self.eat_mark(b';') {
            return Ok(());
        }
        if !self.semicolon_is_forgotten() {
            return self.expected("`;`", help);
        }
        let place = Span { start: self.previous().end, ..self.previous() };
        self.report(Diagnostic::at(place, "missing `;`").help("add `;` here"));
        Ok(())
    }

    pub fn semicolon_is_forgotten(&self) -> bool {
        match self.peek(0) {
            Token { kind: Kind::Name, starts_line, .. } => starts_line || KEYWORDS.contains(&self.word(0)),
            Token { kind, .. } => matches!(kind, Kind::Mark(b'}') | Kind::End),
        }
    }

    pub fn stray_semicolon(&mut self) {
        let span = self.advance();
        self.report(Diagnostic::at(span, "this `;` ends nothing").help("remove it"));
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        if self.peek(0).kind != Kind::Name {
            return self.expected(&format!("the name of {what}"), NAME_HELP);
        }
        self.tokens[self.at].is_name = true;
        let span = self.advance();
        Ok(Name { text: self.text(span).into(), span })
    }

    /// A name that may have dots in it.
    pub fn path(&mut self, what: &str) -> Parsed<Name> {
        let mut path = self.name(what)?;
        while self.eat_mark(b'.') {
            let part = self.name(what)?;
            path.text.extend([".", &part.text]);
            path.span = path.span.to(part.span);
        }
        Ok(path)
    }

    /// One or more, with commas between.
    pub fn separated<T>(&mut self, mut parse: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![parse(self)?];
        while self.eat_mark(b',') {
            if self.sees(b';') {
                self.report(Diagnostic::at(self.previous(), "nothing follows this `,`").help("remove it"));
                break;
            }
            items.push(parse(self)?);
        }
        Ok(items)
    }

    /// What follows an opening bracket: any number with commas between, perhaps one at the end, then `close`.
    pub fn list<T>(&mut self, close: u8, mut parse: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat_mark(close) {
            items.push(parse(self)?);
            if !self.eat_mark(b',') && !self.sees(close) {
                let close = close as char;
                let help = format!("put `,` between the parts of the list, and close it with `{close}`");
                return self.expected(&format!("`,` or `{close}`"), help);
            }
        }
        Ok(items)
    }

    /// A list in round brackets that may be left out, but may not be empty.
    pub fn optional_list<T>(&mut self, parse: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let open = self.span();
        if !self.eat_mark(b'(') {
            return Ok(Vec::new());
        }
        if self.sees(b')') {
            self.report(Diagnostic::at(open.to(self.span()), "these brackets are empty").help("remove them"));
        }
        self.list(b')', parse)
    }

    pub fn nested<T>(&mut self, nesting: Nesting, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depths[nesting as usize] == MOST_NESTING {
            let what = ["states", "blocks", "expressions"][nesting as usize];
            let message = format!("{what} nest deeper than the limit of {MOST_NESTING}");
            self.report(Diagnostic::at(self.span(), message).help("make it flatter"));
            self.give_up();
            return Err(Failed);
        }
        self.depths[nesting as usize] += 1;
        let parsed = parse(self);
        self.depths[nesting as usize] -= 1;
        parsed
    }

    pub fn give_up(&mut self) {
        self.gave_up = true;
        self.at = self.tokens.len() - 1;
    }
}

//! Moving through the tokens, and getting back on track after an error.

use std::collections::HashSet;

use super::MOST_NESTING;
use super::ast::Name;
use super::lexer::{Kind, Token, tokenize};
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
    source: &'a Source,
    tokens: Vec<Token>,
    at: usize,
    errors: &'a mut Errors,
    depths: [u32; 3],
    /// The first `{` whose `}` is indented less, which is the likely one if a `}` turns out to be missing.
    suspect_brace: Option<Span>,
    /// Nothing more can be said of this file.
    pub gave_up: bool,
    pub unsure: HashSet<String>,
    pub has_frames: bool,
}

impl<'a> Parser<'a> {
    pub fn new(file: u32, source: &'a Source, errors: &'a mut Errors) -> Self {
        let tokens = tokenize(file, source.text(), errors);
        let (depths, unsure) = ([0; 3], HashSet::new());
        Self { source, tokens, at: 0, errors, depths, suspect_brace: None, gave_up: false, unsure, has_frames: false }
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
    }

    pub fn fail<T>(&mut self, diagnostic: Diagnostic) -> Parsed<T> {
        self.report(diagnostic);
        Err(Failed)
    }

    pub fn expected<T>(&mut self, what: &str, help: impl Into<String>) -> Parsed<T> {
        let token = self.peek(0);
        let found = match token.kind {
            Kind::Error => return Err(Failed),
            Kind::End => "the end of the file".into(),
            _ => format!("`{}`", self.text(token.span).chars().take(40).collect::<String>()),
        };
        self.fail(Diagnostic::at(token.span, format!("expected {what}, found {found}")).help(help))
    }

    pub fn expect(&mut self, mark: u8, help: &str) -> Parsed<()> {
        if self.eat_mark(mark) { Ok(()) } else { self.expected(&format!("`{}`", mark as char), help) }
    }

    /// A `;` that is plainly just forgotten is reported, and parsing goes on as if it were there.
    pub fn semicolon(&mut self) -> Parsed<()> {
        if self.eat_mark(b';') {
            return Ok(());
        }
        let next = self.peek(0);
        let starts_anew =
            next.kind == Kind::Name && (next.starts_line || super::items::KEYWORDS.contains(&self.word(0)));
        if !(starts_anew || self.sees(b'}') || next.kind == Kind::End) {
            return self.expected("`;`", "end the line here with `;`");
        }
        let place = Span { start: self.previous().end, ..self.previous() };
        self.report(Diagnostic::at(place, "missing `;`").help("add `;` here"));
        Ok(())
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        if self.peek(0).kind != Kind::Name {
            return self.expected(&format!("the name of {what}"), "a name is letters, digits and `_`, no digit first");
        }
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
                return self.expected(&format!("`,` or `{close}`"), format!("close the list with `{close}`"));
            }
        }
        Ok(items)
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

    fn give_up(&mut self) {
        self.gave_up = true;
        self.at = self.tokens.len() - 1;
    }

    /// `{`, then whatever `parse` takes again and again, then `}`. An error costs only the part that it is in.
    pub fn braced(&mut self, help: &str, mut parse: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let open = self.span();
        self.expect(b'{', help)?;
        while !self.sees(b'}') {
            if self.errors.is_full() {
                self.give_up();
            }
            if self.peek(0).kind == Kind::End {
                // A comment that never ends has swallowed the brace, and has been reported.
                if self.tokens[self.at.saturating_sub(1)].kind != Kind::Error {
                    let brace = self.suspect_brace.unwrap_or(open);
                    self.report(Diagnostic::at(brace, "this `{` is never closed").help("add its `}`"));
                }
                self.give_up();
                return Ok(());
            }
            let start = self.at;
            if parse(self).is_err() && !self.gave_up {
                self.skip_from(start);
            }
        }
        if self.suspect_brace.is_none() && self.peek(0).starts_line && self.indent(self.span()) < self.indent(open) {
            self.suspect_brace = Some(open);
        }
        self.advance();
        Ok(())
    }

    fn indent(&self, span: Span) -> usize {
        let line = &self.source.text()[self.source.line_around(span.start)];
        line.bytes().take(1000).take_while(u8::is_ascii_whitespace).count()
    }

    /// Skips the rest of the item or statement that began at the token `start`.
    fn skip_from(&mut self, start: usize) {
        let failed_at = std::mem::replace(&mut self.at, start);
        let mut depth = 0;
        loop {
            let (token, past_error) = (self.peek(0), self.at >= failed_at);
            let new_item = token.starts_line && self.at > start && super::items::KEYWORDS.contains(&self.word(0));
            match token.kind {
                Kind::End => return,
                Kind::Mark(b'}') if depth == 0 => return,
                Kind::Name if depth == 0 && past_error && new_item && self.word(0) != "else" => return,
                Kind::Name => _ = self.unsure.insert(self.text(token.span).into()),
                Kind::Mark(b'{') => depth += 1,
                Kind::Mark(b'}') => depth -= 1,
                _ => {}
            }
            self.advance();
            if depth == 0 && past_error && matches!(token.kind, Kind::Mark(b';' | b'}')) && self.word(0) != "else" {
                self.eat_mark(b';');
                return;
            }
        }
    }
}

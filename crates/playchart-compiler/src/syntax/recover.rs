//! Getting back on track after an error, so that it hides no later ones and causes none.

use super::braces::never_closed;
use super::cursor::{Failed, Parsed, Parser};
use super::items::KEYWORDS;
use super::lexer::Kind;

/// The words after which a name may be a new one.
const DECLARING: [&str; 11] =
    ["state", "parallel", "final", "event", "action", "query", "input", "const", "var", "let", "use"];

impl Parser<'_> {
    /// `{`, then whatever `parse` takes again and again, then `}`.
    pub(super) fn braced(&mut self, help: &str, mut parse: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let open = self.span();
        self.expect(b'{', help)?;
        self.follows_error = false;
        while !self.eat_mark(b'}') {
            if self.peek(0).kind == Kind::End {
                // A comment that never ends has swallowed the brace, and has been reported.
                if !self.follows_bad_token() {
                    self.report(never_closed(open));
                }
                self.give_up();
                break;
            }
            self.recovering(&mut parse);
        }
        self.block_end = self.at;
        Ok(())
    }

    /// Parses one item or statement. An error costs that one alone.
    fn recovering(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<()>) {
        let start = self.at;
        self.follows_error = parse(self).is_err();
        if self.follows_error && !self.gave_up {
            self.skip_from(start);
        }
    }

    /// Parses what leads up to a `{`. After an error it moves on to that brace and gives `None`, if there is one.
    pub(super) fn header<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        let start = self.at;
        if let Ok(parsed) = parse(self) {
            return Ok(Some(parsed));
        }
        let ends = |ahead| matches!(self.peek(ahead).kind, Kind::Mark(b'{' | b'}' | b';') | Kind::End);
        let ahead = (0..).find(|&ahead| ends(ahead) || self.starts_item(ahead)).unwrap_or_default();
        if self.peek(ahead).kind != Kind::Mark(b'{') {
            return Err(Failed);
        }
        let brace = std::mem::replace(&mut self.at, start) + ahead;
        while self.at < brace {
            self.pass_over(false);
        }
        Ok(None)
    }

    /// Whether a coming token is a keyword at the start of a line.
    pub(super) fn starts_item(&self, ahead: usize) -> bool {
        self.peek(ahead).starts_line && KEYWORDS.contains(&self.word(ahead))
    }

    /// Passes over a token that did not parse, and remembers what it might have meant for the rest of the chart.
    pub(super) fn pass_over(&mut self, may_declare: bool) {
        let word = self.word(0);
        if word == "push" || (may_declare && !word.is_empty()) {
            self.unsure.insert(word.into());
        }
        self.advance();
    }

    /// Skips the rest of the item or statement that began at the token `start`.
    pub(super) fn skip_from(&mut self, start: usize) {
        // A block has seen to its own errors, and a rule ends with its block.
        if self.block_end > start && self.block_end == self.at {
            return;
        }
        let start = start.max(self.block_end);
        let failed_at = std::mem::replace(&mut self.at, start);
        let in_block = self.is_in_block();
        // An item that starts with no keyword may be any declaration, misspelled.
        let mut may_declare = !in_block && !KEYWORDS.contains(&self.word(0));
        let else_follows = |parser: &Self| in_block && parser.word(0) == "else";
        let mut depth = 0;
        loop {
            let (kind, past_error) = (self.peek(0).kind, self.at >= failed_at);
            match kind {
                Kind::End => return,
                Kind::Mark(b'}') if depth == 0 => return,
                Kind::Mark(b'}') => depth -= 1,
                Kind::Mark(b'{') => depth += 1,
                _ if depth == 0 && past_error && self.at > start && self.starts_item(0) && !else_follows(self) => {
                    return;
                }
                _ => may_declare |= DECLARING.contains(&self.word(0)),
            }
            self.pass_over(may_declare);
            if depth == 0 && past_error && matches!(kind, Kind::Mark(b';' | b'}')) && !else_follows(self) {
                self.eat_mark(b';');
                return;
            }
        }
    }
}

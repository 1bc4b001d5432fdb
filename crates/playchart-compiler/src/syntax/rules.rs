//! Rules, moves and statements.

use super::ast::{Expr, History, Item, Move, Operator, Prefix, Rule, Stmt, Target, Trigger};
use super::cursor::{Nesting, Parsed, Parser};
use super::lexer::Kind;
use crate::diagnostic::{Diagnostic, closest};

impl Parser<'_> {
    /// `before` is the item above it, which an `else` must continue.
    pub(super) fn rule(&mut self, before: Option<&Item>) -> Parsed<Rule> {
        let start = self.span();
        let prefixes =
            [("force", Prefix::Force), ("once", Prefix::Once), ("also", Prefix::Also), ("else", Prefix::Else)];
        let prefix = prefixes.into_iter().find(|(word, _)| self.eat_word(word)).map(|(_, prefix)| prefix);
        let (trigger, condition) = match prefix {
            Some(Prefix::Else) => (Trigger::When(None), self.after_word("when", Self::expr)?),
            _ => self.trigger()?,
        };
        if prefix == Some(Prefix::Else) && self.peek(0).kind != Kind::Arrow {
            return self.expected("`->`", "write `else -> State;` or `else when condition -> State;`");
        }
        let movement = self.eat(Kind::Arrow).then(|| self.movement()).transpose()?;
        let span = start.to(self.previous());
        let next = self.peek(0);
        let block = match self.word(0) {
            _ if self.sees(b'{') => self.block()?,
            "if" if movement.is_some() => {
                return self.expected("`;`", "a guard goes before the move: `on E if c -> State;`");
            }
            "when" if movement.is_none() && !next.starts_line => {
                return self.expected("`->`", "a guard starts with `if`");
            }
            _ if movement.is_none() && !next.starts_line && !self.sees(b';') && !self.sees(b'}') => {
                return self.expected("`->`, a block or `;`", "a rule is a trigger, then `-> State;` or `{ ... }`");
            }
            _ => self.semicolon().map(|()| Vec::new())?,
        };
        let rule = Rule { prefix, trigger, condition, movement, block, span };
        if let Some((message, help)) = misshapen(&rule, before) {
            self.report(Diagnostic::at(span, message).help(help));
        }
        Ok(rule)
    }

    fn trigger(&mut self) -> Parsed<(Trigger, Option<Expr>)> {
        let trigger = if self.eat_word("when") {
            let condition = self.expr()?;
            return Ok((Trigger::When(self.after_word("for", Self::expr)?), Some(condition)));
        } else if self.eat_word("on") {
            let events = self.separated(|parser| parser.name("an event"))?;
            let named = events.len() == 1 && self.eat_mark(b'(');
            Trigger::On(
                events,
                if named { self.list(b')', |parser| parser.unreserved("a value"))? } else { Vec::new() },
            )
        } else if self.eat_word("after") {
            Trigger::After(self.expr()?)
        } else if self.eat_word("every") {
            Trigger::Every(self.expr()?)
        } else {
            return self
                .expected("`on`, `when`, `after` or `every`", "a rule has one of `force`, `once` and `also` at most");
        };
        Ok((trigger, self.after_word("if", Self::expr)?))
    }

    fn movement(&mut self) -> Parsed<Move> {
        if self.eat_word("pop") {
            return Ok(Move::Pop(self.previous()));
        }
        if self.eat_word("push") {
            return Ok(Move::Push(Target { state: self.path("a state")?, args: self.args()?, history: None }));
        }
        let targets = self.separated(|parser| {
            let deep = parser.history_words()?;
            let state = parser.path("a state")?;
            Ok(match deep {
                Some(deep) => Target { state, args: Vec::new(), history: Some(parser.history(deep)?) },
                None => Target { state, args: parser.args()?, history: None },
            })
        })?;
        Ok(Move::Go(targets, self.after_word("reenter", |parser| parser.path("a state"))?))
    }

    /// Takes `history` or `deep history`, and says which.
    pub(super) fn history_words(&mut self) -> Parsed<Option<bool>> {
        match (self.eat_word("deep"), self.eat_word("history")) {
            (deep, true) => Ok(Some(deep)),
            (true, false) => self.expected("`history`", "write `deep history`"),
            (false, false) => Ok(None),
        }
    }

    pub(super) fn history(&mut self, deep: bool) -> Parsed<History> {
        Ok(History { deep, fallback: self.after_word("else", |parser| parser.path("a state"))? })
    }

    pub(super) fn block(&mut self) -> Parsed<Vec<Stmt>> {
        self.nested(Nesting::Blocks, |parser| {
            let mut block = Vec::new();
            parser.braced("statements go between `{` and `}`", |parser| {
                parser.statement().map(|stmt| block.push(stmt))
            })?;
            block.shrink_to_fit();
            Ok(block)
        })
    }

    fn statement(&mut self) -> Parsed<Stmt> {
        if self.eat_word("if") {
            return self.conditional();
        }
        let stmt = if self.eat_word("raise") {
            let event = self.name("an event")?;
            Stmt::Raise(event, if self.eat_mark(b'(') { self.list(b')', Self::expr)? } else { Vec::new() })
        } else if self.eat_word("discard") {
            Stmt::Discard(self.separated(|parser| parser.name("an event"))?)
        } else {
            self.assignment_or_call()?
        };
        self.semicolon()?;
        Ok(stmt)
    }

    fn conditional(&mut self) -> Parsed<Stmt> {
        let mut arms = Vec::new();
        loop {
            arms.push((self.expr()?, self.block()?));
            if !self.eat_word("else") {
                return Ok(Stmt::If(arms, Vec::new()));
            }
            if !self.eat_word("if") {
                return Ok(Stmt::If(arms, self.block()?));
            }
        }
    }

    fn assignment_or_call(&mut self) -> Parsed<Stmt> {
        const MOVE_HELP: &str = "a block cannot move; write `-> State` before it, or `raise` an event";
        if self.peek(0).kind != Kind::Name {
            let help = if self.peek(0).kind == Kind::Arrow { MOVE_HELP } else { "assign, call an action, or `raise`" };
            return self.expected("a statement", help);
        }
        let name = self.name("a variable or an action")?;
        if self.eat_mark(b'(') {
            return Ok(Stmt::Call(name, self.list(b')', Self::expr)?));
        }
        let help = match self.peek(0).kind {
            Kind::Assign(operator) => {
                self.advance();
                return Ok(Stmt::Assign(name, operator, self.expr()?));
            }
            Kind::Operator(Operator::Eq) => "`==` compares; assign with `=`".into(),
            Kind::Operator(sign @ (Operator::Add | Operator::Sub)) => {
                format!("write `{} {}= 1;`", name.text, sign.symbol())
            }
            _ if matches!(&*name.text, "var" | "let") => "declare a `var` in its state, outside any block".into(),
            _ if matches!(&*name.text, "goto" | "push" | "pop") => MOVE_HELP.into(),
            _ if name.text == "send" => "a chart sends itself an event with `raise`".into(),
            Kind::Mark(b';') => format!("call an action with brackets: `{}();`", name.text),
            _ => match closest(&name.text, ["raise", "discard", "if"]) {
                Some(keyword) => format!("did you mean `{keyword}`?"),
                None => "a block holds only statements; is a `}` missing above?".into(),
            },
        };
        self.expected(&format!("`=` or `(` after `{}`", name.text), help)
    }
}

/// What is wrong with the combination of a rule's parts, and the remedy.
fn misshapen(rule: &Rule, before: Option<&Item>) -> Option<(&'static str, &'static str)> {
    let continuable = |item: &Item| match item {
        Item::Rule(rule) => {
            matches!(rule.trigger, Trigger::When(None)) && rule.condition.is_some() && rule.prefix != Some(Prefix::Once)
        }
        _ => false,
    };
    Some(match (rule.prefix, &rule.trigger) {
        (Some(Prefix::Else), _) if !before.is_some_and(continuable) => {
            ("this `else` continues nothing", "put it right after an `else when`, or a `when` with no `once` or `for`")
        }
        (Some(Prefix::Once), Trigger::After(_) | Trigger::Every(_)) => {
            ("`once` goes only with `on` and `when`", "remove it: an `after` fires once for each entry already")
        }
        (Some(Prefix::Also), Trigger::On(..)) if rule.movement.is_some() => {
            ("`also on` cannot move", "remove `also`, or `raise` another event in its block")
        }
        (Some(Prefix::Also), Trigger::When(_) | Trigger::After(_) | Trigger::Every(_)) => {
            ("`also` goes only with `on`", "remove it")
        }
        (None | Some(Prefix::Force), Trigger::When(None)) if rule.movement.is_none() => {
            ("this `when` would fire without end", "give it a move, a `for` or `once`; or use an `if` in `update`")
        }
        _ => return None,
    })
}

//! Rules, moves and statements.

use super::ast::{Expr, ExprKind, History, Item, Move, Name, Operator, Prefix, Rule, Stmt, Target, Trigger};
use super::cursor::{Failed, Nesting, Parsed, Parser};
use super::items::KEYWORDS;
use super::lexer::Kind;
use crate::diagnostic::{Diagnostic, closest};

const RULE_HELP: &str = "a rule is a trigger, then `-> State;` or `{ ... }`";
const BLOCK_HELP: &str = "statements go between `{` and `}`, even a single one";

impl Parser<'_> {
    /// `before` is the item above it, which an `else` must continue.
    pub(super) fn rule(&mut self, before: Option<&Item>) -> Parsed<Rule> {
        let may_continue = self.follows_error || before.is_some_and(is_continuable);
        let Some(mut rule) = self.header(Self::rule_header)? else {
            // Its block may have mistakes of its own, but what its names mean is not known.
            self.block()?;
            return Err(Failed);
        };
        if let Some((message, help)) = misshapen(&rule, may_continue) {
            self.report(Diagnostic::at(rule.span, message).help(help));
        }
        match self.sees(b'{') {
            true => rule.block = self.block()?,
            false => self.semicolon(RULE_HELP)?,
        }
        Ok(rule)
    }

    /// A rule up to its block or its `;`.
    fn rule_header(&mut self) -> Parsed<Rule> {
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
        let rule = Rule { prefix, trigger, condition, movement, block: Vec::new(), span: start.to(self.previous()) };
        let second_condition = self.word(0) == "when" && !self.peek(0).starts_line && rule.movement.is_none();
        if self.sees(b'{')
            || self.sees(b';')
            || (self.semicolon_is_forgotten() && !second_condition && self.word(0) != "if")
        {
            return Ok(rule);
        }
        let what = if rule.movement.is_some() { "a block or `;`" } else { "`->`, a block or `;`" };
        self.expected(what, unfinished_help(&rule, self.word(0), self.peek(0).kind))
    }

    fn trigger(&mut self) -> Parsed<(Trigger, Option<Expr>)> {
        let trigger = if self.eat_word("when") {
            let condition = self.expr()?;
            return Ok((Trigger::When(self.after_word("for", Self::expr)?), Some(condition)));
        } else if self.eat_word("on") {
            let events = self.separated(|parser| parser.name("an event"))?;
            let values = if events.len() == 1 { self.optional_list(Self::event_value)? } else { Vec::new() };
            Trigger::On(events, values)
        } else if self.eat_word("after") {
            Trigger::After(self.expr()?)
        } else if self.eat_word("every") {
            Trigger::Every(self.expr()?)
        } else {
            let help = match self.word(0) {
                "force" | "once" | "also" => "a rule has one of `force`, `once` and `also` at most",
                "else" => "an `else` shares the `force` of its `when`; write it alone",
                _ => RULE_HELP,
            };
            return self.expected("`on`, `when`, `after` or `every`", help);
        };
        Ok((trigger, self.after_word("if", Self::expr)?))
    }

    fn event_value(&mut self) -> Parsed<Name> {
        let name = self.unreserved("a value")?;
        if self.sees(b':') {
            return self.expected("`,` or `)`", "a rule only names the values; their types are in the `event`");
        }
        Ok(name)
    }

    fn movement(&mut self) -> Parsed<Move> {
        // A state may be named `on`, but then no other name follows it.
        let next_item = self.starts_item(0) && !matches!(self.word(1), "" | "reenter");
        if next_item || self.sees(b';') || self.sees(b'{') {
            let error = Diagnostic::at(self.previous(), "nothing follows this `->`");
            return self.fail(error.help("name the state to move to"));
        }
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
        // Here a `;` is missing, and the `else` starts the next rule.
        if self.peek(1).kind == Kind::Arrow {
            return Ok(History { deep, fallback: None });
        }
        Ok(History { deep, fallback: self.after_word("else", |parser| parser.path("a state"))? })
    }

    /// Fails unless a `{` comes next.
    pub(super) fn before_block(&mut self, help: &str) -> Parsed<()> {
        if self.sees(b'{') { Ok(()) } else { self.expected("`{`", help) }
    }

    pub(super) fn block(&mut self) -> Parsed<Vec<Stmt>> {
        self.nested(Nesting::Blocks, |parser| {
            let mut block = Vec::new();
            parser.braced(BLOCK_HELP, |parser| {
                match parser.sees(b';') {
                    true => parser.stray_semicolon(),
                    false => block.push(parser.statement()?),
                }
                Ok(())
            })?;
            block.shrink_to_fit();
            Ok(block)
        })
    }

    pub(super) fn statement(&mut self) -> Parsed<Stmt> {
        if self.eat_word("if") {
            return self.conditional();
        }
        let stmt = if self.eat_word("raise") {
            let event = self.name("an event")?;
            Stmt::Raise(event, self.optional_list(Self::expr)?)
        } else if self.eat_word("discard") {
            Stmt::Discard(self.separated(|parser| parser.name("an event"))?)
        } else {
            self.assignment_or_call()?
        };
        self.semicolon("end the statement with `;`")?;
        Ok(stmt)
    }

    fn conditional(&mut self) -> Parsed<Stmt> {
        let mut arms = Vec::new();
        loop {
            let unread = Expr { kind: ExprKind::Error, span: self.span() };
            let condition = self.header(|parser| {
                let condition = parser.expr()?;
                parser.before_block(BLOCK_HELP).map(|()| condition)
            })?;
            arms.push((condition.unwrap_or(unread), self.block()?));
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
        if self.word(0) == "else" {
            let error = Diagnostic::at(self.span(), "this `else` follows no `if`");
            return self.fail(error.help("put it right after the `}` of an `if`"));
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
            Kind::Operator(Operator::Rem) => format!("write `{0} = {0} % ...;`", name.text),
            Kind::Mark(b'.') => "a chart has no fields or methods; declare an `action` for it".into(),
            _ if matches!(&*name.text, "elif" | "elseif" | "elsif") => "write `else if`".into(),
            _ if matches!(&*name.text, "while" | "for" | "loop" | "return") => {
                format!("a block has no `{}`; it runs once from top to bottom", name.text)
            }
            _ if matches!(&*name.text, "var" | "let") => "declare a `var` in its state, outside any block".into(),
            _ if matches!(&*name.text, "goto" | "push" | "pop") => MOVE_HELP.into(),
            _ if name.text == "send" => "a chart sends itself an event with `raise`".into(),
            _ if KEYWORDS.contains(&&*name.text) => "a block holds only statements; move this out of it".into(),
            Kind::Mark(b';') => format!("call an action with brackets: `{}();`", name.text),
            _ => match closest(&name.text, ["raise", "discard", "if"]) {
                Some(keyword) => format!("did you mean `{keyword}`?"),
                None => "a statement is like `hp = 3;`, `play(\"idle\");` or `raise Hit;`".into(),
            },
        };
        self.expected(&format!("`=` or `(` after `{}`", name.text), help)
    }
}

/// The remedy for a rule that goes on with something that it cannot have.
fn unfinished_help(rule: &Rule, word: &str, next: Kind) -> &'static str {
    match (word, next, &rule.trigger, &rule.movement) {
        ("if", _, Trigger::When(_), _) => "a `when` has no guard; join the two conditions with `&&`",
        ("if", .., None) => "a rule has one guard; join the two conditions with `&&`",
        ("if", ..) => "a guard goes before the move: `on Event if condition -> State;`",
        ("when", ..) => "a guard starts with `if`",
        ("for", ..) => "`for` goes only with `when`: `when condition for 1s -> State;`",
        ("or" | "and", _, Trigger::On(..), None) | (_, Kind::Operator(_), Trigger::On(..), None) => {
            "list events with `,`, and put a condition after `if`: `on Hit, Burn if hp < 10`"
        }
        (_, Kind::Mark(b'(' | b','), Trigger::On(..), None) => {
            "a rule that names an event's values has that event alone"
        }
        (.., Some(Move::Pop(_))) => "`pop` stands alone: it resumes whatever was suspended",
        (.., Some(Move::Push(_))) => "`push` takes one state, with no `history` or `reenter`",
        (_, Kind::Arrow, _, Some(_)) => "a rule has one move",
        (.., Some(Move::Go(..))) => "end the rule with `;`; put `,` between two targets, and statements in `{ ... }`",
        (.., None) => RULE_HELP,
    }
}

/// Whether an `else` may follow.
fn is_continuable(item: &Item) -> bool {
    let Item::Rule(rule) = item else { return false };
    matches!(rule.trigger, Trigger::When(None)) && rule.condition.is_some() && rule.prefix != Some(Prefix::Once)
}

/// What is wrong with the combination of a rule's parts, and the remedy.
fn misshapen(rule: &Rule, may_continue: bool) -> Option<(&'static str, &'static str)> {
    Some(match (rule.prefix, &rule.trigger) {
        (Some(Prefix::Else), _) if !may_continue => {
            ("this `else` continues nothing", "put it right after an `else when`, or a `when` with no `once` or `for`")
        }
        (Some(Prefix::Once), Trigger::After(_) | Trigger::Every(_)) => {
            ("`once` goes only with `on` and `when`", "write `after` alone: it fires once for each entry")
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

//! Files, states and declarations.

use playchart_core::Type;

use super::ast::{
    Args, Event, File, Function, HookKind, Initial, Item, Name, Param, PromiseKind, State, StateKind, Value,
};
use super::cursor::{Nesting, Parsed, Parser};
use super::lexer::Kind;
use crate::diagnostic::{Diagnostic, Errors, closest};
use crate::source::Source;

/// The words that start an item.
pub(super) const KEYWORDS: [&str; 28] = [
    "state",
    "parallel",
    "final",
    "event",
    "action",
    "query",
    "input",
    "const",
    "rate",
    "var",
    "initial",
    "lock",
    "defer",
    "always",
    "reachable",
    "enter",
    "exit",
    "update",
    "suspend",
    "resume",
    "on",
    "when",
    "after",
    "every",
    "force",
    "once",
    "also",
    "else",
];

const FILE_HELP: &str = "a file is any `use \"other.chart\";` lines, then `chart Name { ... }`";

/// Parses one file. With errors there may still be a tree, which is worth checking for more.
pub(crate) fn parse(file: u32, source: &Source, errors: &mut Errors) -> Option<File> {
    let mut parser = Parser::new(file, source, errors);
    parser.file().ok().filter(|_| !parser.gave_up)
}

impl Parser<'_> {
    fn file(&mut self) -> Parsed<File> {
        if self.peek(0).kind == Kind::End {
            return self.fail(Diagnostic::at(self.span(), "the file is empty: it has no chart").help(FILE_HELP));
        }
        let mut uses = Vec::new();
        while self.eat_word("use") {
            if self.peek(0).kind != Kind::Str {
                return self.expected("a file's name in quotes", FILE_HELP);
            }
            uses.push(self.string());
            self.semicolon()?;
        }
        if !self.eat_word("chart") {
            return self.expected("`chart`", FILE_HELP);
        }
        let (name, body) = (self.name("the chart")?, self.body(true)?);
        if self.peek(0).kind != Kind::End {
            let help = "a file holds one chart, and all else goes inside it; is there a `}` too many?";
            // The rest of the chart may be out there, so every name that it lacks would be reported too.
            return self.expected("the end of the file", help);
        }
        Ok(File { uses, name, body, unsure: std::mem::take(&mut self.unsure), has_frames: self.has_frames })
    }

    fn body(&mut self, top_level: bool) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        let help = if top_level { FILE_HELP } else { "write `state Name;` or `state Name { ... }`" };
        self.braced(help, |parser| parser.item(top_level, &mut items))?;
        items.shrink_to_fit();
        Ok(items)
    }

    fn item(&mut self, top_level: bool, items: &mut Vec<Item>) -> Parsed<()> {
        let (word, span) = (self.word(0), self.span());
        if let Some(kind) = HookKind::ALL.into_iter().find(|kind| kind.keyword() == word) {
            self.advance();
            items.push(Item::Hook(kind, self.block()?, span));
            return Ok(());
        }
        match word {
            "state" => items.push(self.state(StateKind::Plain)?),
            "parallel" => items.push(self.state(StateKind::Parallel)?),
            "final" => items.push(self.state(StateKind::Final)?),
            "on" | "when" | "after" | "every" | "force" | "once" | "also" | "else" => {
                let rule = self.rule(items.last())?;
                items.push(Item::Rule(Box::new(rule)));
            }
            "event" | "action" | "query" | "input" | "const" | "rate" if !top_level => {
                let error = Diagnostic::at(span, format!("`{word}` cannot be declared inside a state"));
                return self.fail(error.help("move it to the top level of the chart"));
            }
            _ if KEYWORDS.contains(&word) => {
                self.declaration(items)?;
                self.semicolon()?;
            }
            _ if self.eat_mark(b';') => self.report(Diagnostic::at(span, "this `;` ends nothing").help("remove it")),
            _ => {
                let help = match (closest(word, KEYWORDS), self.peek(1).kind) {
                    _ if word == "use" => FILE_HELP.into(),
                    (_, Kind::Assign(_) | Kind::Mark(b'(')) => "a statement goes in a block: `enter { ... }`".into(),
                    (Some(keyword), _) => format!("did you mean `{keyword}`?"),
                    _ if word == "if" => "a rule on a condition is `when condition -> State;`".into(),
                    _ => "start it with a word such as `state`, `on`, `when`, `after`, `enter` or `var`".into(),
                };
                return self.expected("a state, a rule, a hook or a declaration", help);
            }
        }
        Ok(())
    }

    fn declaration(&mut self, items: &mut Vec<Item>) -> Parsed<()> {
        let word = self.word(0);
        let span = self.advance();
        let item = match word {
            "event" => return self.separated(Self::event).map(|events| items.extend(events)),
            "action" => return self.separated(|parser| parser.function(false)).map(|actions| items.extend(actions)),
            "query" => self.function(true)?,
            "input" => Item::Input(self.value("an input")?),
            "var" => Item::Var(self.value("a variable")?),
            "const" => {
                let name = self.unreserved("a constant")?;
                if !self.eat(Kind::Assign(None)) {
                    return self.expected("`=`", "a constant takes the type of its value: `const SPEED = 2.5;`");
                }
                Item::Const(name, self.expr()?)
            }
            "rate" => match self.text(self.span()).parse() {
                Ok(rate @ 1..=1_000_000_000) => Item::Rate(rate, span.to(self.advance())),
                _ => return self.expected("frames a second", "write a whole number above zero, as in `rate 60;`"),
            },
            "initial" => Item::Initial(self.initial()?, span),
            "lock" => Item::Lock(self.after_word("while", Self::expr)?, span),
            "defer" => Item::Defer(self.separated(|parser| parser.name("an event"))?),
            "always" => Item::Promise(PromiseKind::Always, self.expr()?),
            _ => Item::Promise(PromiseKind::Reachable, self.expr()?),
        };
        items.push(item);
        Ok(())
    }

    fn event(&mut self) -> Parsed<Item> {
        let name = self.name("an event")?;
        let params =
            if self.eat_mark(b'(') { self.list(b')', |parser| parser.param("a value", false))? } else { Vec::new() };
        Ok(Item::Event(Event { name, params, buffer: self.after_word("buffer", Self::expr)? }))
    }

    fn function(&mut self, is_query: bool) -> Parsed<Item> {
        let name = self.unreserved(if is_query { "a query" } else { "an action" })?;
        self.expect(b'(', &format!("write `{}()`, even with no parameters", name.text))?;
        let params = self.list(b')', |parser| parser.param("a parameter", true))?;
        let result = match (is_query, self.peek(0).kind == Kind::Arrow) {
            (true, true) => {
                self.advance();
                Some(self.ty(false)?.ok_or(super::cursor::Failed)?)
            }
            (false, false) => None,
            (true, false) => return self.expected("`->`", "a query says what it answers: `query near() -> bool;`"),
            (false, true) => return self.expected("`;`", "an action gives no value; declare it as a `query`"),
        };
        Ok(Item::Function(Function { name, params, result }))
    }

    fn value(&mut self, what: &str) -> Parsed<Value> {
        let declared = self.param(what, false)?;
        Ok(Value { declared, initial: self.eat(Kind::Assign(None)).then(|| self.expr()).transpose()? })
    }

    fn param(&mut self, what: &str, may_be_str: bool) -> Parsed<Param> {
        let name = if may_be_str { self.name(what)? } else { self.unreserved(what)? };
        self.expect(b':', &format!("give it a type, as in `{}: int`", name.text))?;
        Ok(Param { name, ty: self.ty(may_be_str)? })
    }

    fn ty(&mut self, may_be_str: bool) -> Parsed<Option<Type>> {
        const TYPES: [Type; 6] = [Type::Bool, Type::Int, Type::Float, Type::Duration, Type::Id, Type::Str];
        let name = self.name("a type")?;
        let error = match TYPES.into_iter().find(|ty| ty.to_string() == name.text) {
            Some(Type::Str) if !may_be_str => {
                Diagnostic::at(name.span, "`str` is only for a parameter of an action or query")
                    .help("use an `int` or an `id` that stands for the text")
            }
            Some(ty) => return Ok(Some(ty)),
            None => Diagnostic::at(name.span, format!("no type `{}`", name.text))
                .help("the types are `bool`, `int`, `float`, `duration`, `id` and `str`"),
        };
        self.report(error);
        Ok(None)
    }

    /// The name of a new action or value.
    pub(super) fn unreserved(&mut self, what: &str) -> Parsed<Name> {
        self.name_but(what, &["if", "else", "raise", "discard", "true", "false"])
    }

    fn name_but(&mut self, what: &str, reserved: &[&str]) -> Parsed<Name> {
        let name = self.name(what)?;
        if reserved.contains(&name.text.as_str()) {
            let message = format!("{what} cannot be named `{}`", name.text);
            self.report(Diagnostic::at(name.span, message).help("that word is reserved; choose another name"));
        }
        Ok(name)
    }

    fn state(&mut self, kind: StateKind) -> Parsed<Item> {
        self.nested(Nesting::States, |parser| {
            parser.advance();
            if kind != StateKind::Plain && parser.word(0) == "state" && !matches!(parser.word(1), "" | "was") {
                let span = parser.advance();
                parser
                    .report(Diagnostic::at(span, "`parallel` and `final` stand in place of `state`").help("remove it"));
            }
            let name = parser.name_but("a state", &["pop", "push", "history", "deep"])?;
            let was = parser.after_word("was", |parser| parser.separated(|parser| parser.path("a state")))?;
            let sub_chart = match parser.eat(Kind::Assign(None)) {
                true => Some((parser.name("a chart")?, parser.args()?)),
                false => None,
            };
            let body = if parser.sees(b'{') { parser.body(false)? } else { parser.semicolon().map(|()| Vec::new())? };
            Ok(Item::State(State { kind, name, was: was.unwrap_or_default(), sub_chart, body }))
        })
    }

    /// `(name: value, ...)`, if a bracket comes next.
    pub(super) fn args(&mut self) -> Parsed<Args> {
        if !self.eat_mark(b'(') {
            return Ok(Vec::new());
        }
        self.list(b')', |parser| {
            let help = "each argument is named, as in `(length: 2s)`";
            if parser.peek(0).kind != Kind::Name {
                return parser.expected("the name of an argument", help);
            }
            let name = parser.name("an argument")?;
            parser.expect(b':', help)?;
            Ok((name, parser.expr()?))
        })
    }

    fn initial(&mut self) -> Parsed<Initial> {
        if let Some(deep) = self.history_words()? {
            return Ok(Initial::History(self.history(deep)?));
        }
        let word = self.word(0);
        if !matches!(word, "best" | "random") || self.peek(1).kind != Kind::Mark(b'{') {
            return Ok(Initial::States(self.separated(|parser| parser.path("a state"))?));
        }
        let span = self.advance();
        self.advance();
        let scores = self.list(b'}', |parser| {
            let child = parser.path("a child state")?;
            parser.expect(b':', "give each child a number, as in `{ Flee: fear, Eat: 0.5 }`")?;
            Ok((child, parser.expr()?))
        })?;
        if scores.is_empty() {
            return self.fail(Diagnostic::at(span, format!("`{word}` lists no child")).help("write `{ Child: 1 }`"));
        }
        Ok(if word == "best" { Initial::Best(scores) } else { Initial::Random(scores) })
    }
}

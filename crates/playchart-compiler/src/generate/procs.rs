//! A plan's procedures, statement for statement.

use std::fmt::{self, Formatter};

use playchart_core::ops::Op;
use playchart_core::outline::{FunctionId, TaskId};
use playchart_core::plan::{ARGUMENT, Expr, Kind, Life, Place, ProcId, RESULT, Range, Stmt};
use playchart_core::runtime::Entry;
use playchart_core::{Type, Word};

use super::api::{for_game, from_game};
use super::{Printer, joined};
use crate::lower::kind_of;

/// More operations than this are printed one after another, since deep nesting overflows the Rust compiler's stack.
const MOST_NESTED_CALLS: usize = 4;
/// A shorter range is printed word by word, since rustc tests a range apart from the jump table of its `match`.
const MOST_LISTED_WORDS: u64 = 8;

pub(super) fn kind_type(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => "bool",
        Kind::Int => "i32",
        Kind::Float => "f32",
        Kind::Word => "u64",
        Kind::Str => "&str",
    }
}

pub(super) fn literal(kind: Kind, word: u64) -> String {
    match kind {
        Kind::Bool => bool::from_word(word).to_string(),
        Kind::Int => i32::from_word(word).to_string(),
        Kind::Float => format!("f32::from_bits({word:#x})"),
        Kind::Word | Kind::Str => word.to_string(),
    }
}

pub(super) fn pattern(Range { low, high }: Range) -> String {
    if high - low < MOST_LISTED_WORDS { joined(low..=high, " | ") } else { format!("{low}..={high}") }
}

impl Printer<'_> {
    pub(super) fn procs(&self, out: &mut Formatter<'_>) -> fmt::Result {
        // Being a constant, it is in no game whose chart works out no `str`.
        writeln!(out, "const STRINGS: &[&str] = &{:?};", self.plan.strings)?;
        let is_inlined = |entry| match entry {
            // With one caller, one function is faster than two, and hardly larger.
            Entry::Choose => self.plan.needs.offers_only_in_send(),
            Entry::Poll => self.has_small_poll,
            _ => false,
        };
        let inlined: Vec<_> =
            self.plan.program.entries.iter().filter(|entry| is_inlined(entry.0)).map(|entry| entry.1).collect();
        writeln!(out, "type Proc<G> = fn(u64, &mut Data, &mut Work, &mut G) -> u64;")?;
        // LLVM walks through the whole outline for each function that mentions it.
        writeln!(out, "#[inline({})]", if self.is_huge { "never" } else { "always" })?;
        writeln!(
            out,
            "fn tell<G: Game + ?Sized>(game: &mut G, signal: Signal) {{ G::__signal(game, &OUTLINE, signal) }}"
        )?;
        for id in self.plan.program.callees_first(&self.plan.program.entries) {
            let proc = &self.plan.program.procs[id as usize];
            let inline = match inlined.contains(&id) {
                true => "inline(always)",
                false if self.is_huge && !proc.callees.is_empty() => "inline(never)",
                false => "inline",
            };
            writeln!(out, "#[{inline}]")?;
            writeln!(
                out,
                "fn p{id}<G: Game + ?Sized>(mut l{ARGUMENT}: u64, data: &mut Data, work: &mut Work, game: &mut G) -> u64 {{"
            )?;
            (0..proc.locals)
                .filter(|&local| local != ARGUMENT)
                .try_for_each(|local| writeln!(out, "let mut l{local} = 0_u64;"))?;
            self.block(out, &proc.body)?;
            writeln!(out, "l{RESULT}\n}}")?;
        }
        Ok(())
    }

    pub(super) fn block(&self, out: &mut Formatter<'_>, body: &[Stmt]) -> fmt::Result {
        body.iter().try_for_each(|stmt| self.stmt(out, stmt))
    }

    pub(super) fn braced(&self, out: &mut Formatter<'_>, head: &str, body: &[Stmt]) -> fmt::Result {
        writeln!(out, "{head} {{")?;
        self.block(out, body)?;
        writeln!(out, "}}")
    }

    fn stmt(&self, out: &mut Formatter<'_>, stmt: &Stmt) -> fmt::Result {
        match stmt {
            Stmt::Set(place, value) => match (self.narrow_type(*place), value.constant()) {
                (Some(ty), None) => writeln!(out, "{} = {} as {ty};", self.place(*place), self.value(value)),
                _ => writeln!(out, "{} = {};", self.place(*place), self.value(value)),
            },
            Stmt::Call(callee, argument) => writeln!(out, "{};", self.call(*callee, argument)),
            Stmt::If(condition, then, otherwise) => {
                self.braced(out, &format!("if {}", self.value(condition)), then)?;
                if otherwise.is_empty() { Ok(()) } else { self.braced(out, "else", otherwise) }
            }
            Stmt::Switch(place, arms, otherwise) => self.switch(out, *place, arms, otherwise),
            Stmt::While(condition, body) => self.braced(out, &format!("while {}", self.value(condition)), body),
            Stmt::Block(label, body) => self.braced(out, &format!("'b{label}:"), body),
            Stmt::Break(label) => writeln!(out, "break 'b{label};"),
            Stmt::Assume(..) => Ok(()),
            Stmt::Act(action, args) => writeln!(out, "{};", self.game_call(*action, args)),
            Stmt::Start(task, values) => {
                writeln!(out, "{};", self.task_call(&self.names.tasks[task.index()].start, *task, values))
            }
            Stmt::Cancel(task, ticket) => {
                writeln!(
                    out,
                    "{};",
                    self.task_call(&self.names.tasks[task.index()].cancel, *task, std::slice::from_ref(ticket))
                )
            }
            Stmt::Raise(event, args) => {
                let params = self.plan.outline.events[event.index()].params();
                let words = args
                    .iter()
                    .zip(params)
                    .map(|(arg, &ty)| format!("<{}>::to_word({})", kind_type(kind_of(ty)), self.value(arg)));
                writeln!(out, "{{ let values = [{}]; work.queue.raise({event:?}, &values); }}", joined(words, ", "))
            }
            Stmt::Discard(events) => {
                writeln!(out, "data.held.discard(&{events:?}, |event| tell(game, Signal::Dropped(event)));")
            }
            Stmt::Choose(rule) => writeln!(out, "work.choice.choose({rule:?});"),
            Stmt::Path(number, leaves) => writeln!(out, "work.choice.path({number}, {});", self.value(leaves)),
            Stmt::Finish => writeln!(out, "data.phase = Phase::Finishing;"),
            Stmt::Signal(signal) => writeln!(out, "tell(game, Signal::{signal:?});"),
            Stmt::SignalLocked(rule, by) => {
                writeln!(out, "tell(game, Signal::Locked({rule:?}, StateId(l{by} as u32)));")
            }
        }
    }

    pub(super) fn place(&self, place: Place) -> String {
        match place {
            Place::Local(local) => format!("l{local}"),
            Place::Slot(slot) if self.plan.slots[slot.index()].life == Life::Step => format!("work.s{}", slot.0),
            Place::Slot(slot) => format!("data.{}", self.field(slot)),
        }
    }

    /// The type of a place that holds words in fewer than 64 bits.
    fn narrow_type(&self, place: Place) -> Option<&'static str> {
        let Place::Slot(slot) = place else { return None };
        Some(&self.plan.slots[slot.index()]).filter(|slot| slot.holds_state).map(|slot| self.storage(slot))
    }

    /// An expression that needs no brackets around it.
    fn value(&self, value: &Expr) -> String {
        let logic = |terms: &[Expr], operator, empty: bool| match terms {
            [] => empty.to_string(),
            _ if terms.len() <= 4 * MOST_NESTED_CALLS => {
                format!("({})", joined(terms.iter().map(|term| self.value(term)), operator))
            }
            _ => {
                let steps = terms.iter().map(|term| format!("let v = v{operator}{};", self.value(term)));
                format!("({{ let v = {empty}; {} v }})", joined(steps, " "))
            }
        };
        match value {
            Expr::Const(kind, word) => literal(*kind, *word),
            Expr::Read(place) if self.narrow_type(*place).is_some() => format!("u64::from({})", self.place(*place)),
            Expr::Read(place) => self.place(*place),
            Expr::Now => "work.clock.now".into(),
            Expr::Elapsed => "work.clock.elapsed".into(),
            Expr::EventValue(kind, index) => format!("{}::from_word(work.values[{index}])", kind_type(*kind)),
            Expr::Within(place, range) => format!("matches!({}, {})", self.place(*place), pattern(*range)),
            Expr::Chain(first, links) => self.chain(first, links),
            Expr::All(terms) => logic(terms, " && ", true),
            Expr::Any(terms) => logic(terms, " || ", false),
            Expr::Query(query, args) => {
                let answer = self.plan.outline.functions[query.index()].result().unwrap_or(Type::Bool);
                from_game(answer, &self.game_call(*query, args))
            }
            Expr::Random(kind, bounds) => {
                let (function, generator) =
                    (format!("{kind:?}").to_lowercase(), self.plan.outline.generator.map_or(0, |slot| slot.0));
                let (a, b) = (self.value(&bounds[0]), self.value(&bounds[1]));
                format!("({{ let (a, b) = ({a}, {b}); random::{function}(&mut data.s{generator}, a, b) }})")
            }
            Expr::Call(callee, argument) => self.call(*callee, argument),
        }
    }

    /// To look for recursion, rustc follows all direct calls from each function, but not those through a pointer.
    fn call(&self, callee: ProcId, argument: &Expr) -> String {
        let callee = if self.is_huge { format!("(p{callee} as Proc<G>)") } else { format!("p{callee}") };
        format!("{callee}({}, data, work, game)", self.value(argument))
    }

    fn chain(&self, first: &Expr, links: &[(Op, Option<Expr>)]) -> String {
        let apply = |left: String, (op, right): &(Op, Option<Expr>)| match right {
            Some(right) => format!("ops::{}({left}, {})", op.name(), self.value(right)),
            None => format!("ops::{}({left})", op.name()),
        };
        if links.len() <= MOST_NESTED_CALLS {
            return links.iter().fold(self.value(first), apply);
        }
        let steps = links.iter().map(|link| format!("let v = {};", apply("v".into(), link)));
        format!("({{ let v = {}; {} v }})", self.value(first), joined(steps, " "))
    }

    /// A value as the game takes it.
    fn argument(&self, value: &Expr, ty: Type) -> String {
        match (ty, value.constant()) {
            (Type::Str, Some(index)) => format!("\"{}\"", self.plan.strings[index as usize].escape_default()),
            (Type::Str, None) => format!("STRINGS[{} as usize]", self.value(value)),
            _ => for_game(ty, &self.value(value)),
        }
    }

    fn game_call(&self, function: FunctionId, args: &[Expr]) -> String {
        let params = self.plan.outline.functions[function.index()].params();
        let values = args.iter().zip(params).map(|(arg, &ty)| self.argument(arg, ty));
        method_call(&self.names.functions[function.index()], args, values)
    }

    /// The first of the `args` is the ticket.
    fn task_call(&self, method: &str, task: TaskId, args: &[Expr]) -> String {
        let task = &self.plan.outline.tasks[task.index()].signature;
        let ticket = format!("Ticket::from_bits({})", self.value(&args[0]));
        let values = args[1..].iter().zip(task.params()).map(|(arg, &ty)| self.argument(arg, ty));
        method_call(method, args, [ticket].into_iter().chain(values))
    }
}

/// The values are worked out first, since they may ask the game too.
fn method_call(name: &str, args: &[Expr], values: impl Iterator<Item = String>) -> String {
    let mut asks = false;
    args.iter().for_each(|arg| arg.each(&mut |part| asks |= matches!(part, Expr::Query(..) | Expr::Call(..))));
    if !asks {
        return format!("<G as Game>::{name}(game, {})", joined(values, ", "));
    }
    let fields = joined((0..args.len()).map(|at| format!("args.{at}")), ", ");
    format!("({{ let args = ({},); <G as Game>::{name}(game, {fields}) }})", joined(values, ", "))
}

//! Syntax trees to a model: places sub-charts, resolves names and checks types, collecting every error.
//!
//! A part with an error is left out and gives `None`, so that it causes no further ones.

mod body;
mod builtins;
mod constants;
mod declare;
mod definitions;
mod enums;
mod expr;
mod moves;
mod names;
mod operators;
mod patterns;
mod phrases;
mod place;
mod ranges;
mod remarks;
mod scope;
mod tasks;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use playchart_core::Type;
use playchart_core::outline::{EventId, FunctionId, InputId, RunId, StateId, TagId, TaskId, VarId};

use crate::diagnostic::{Diagnostic, Errors, abridged};
use crate::index::Mentions;
use crate::load::Unit;
use crate::model::Model;
use crate::source::Span;
use crate::syntax::ast;
pub use builtins::BUILT_IN_FUNCTIONS;
pub use enums::intern as intern_enum;
use names::{Joined, Local};

/// Checks the first unit. The model is whole only if no error was added.
pub(crate) fn check(units: &[Option<Unit>], errors: &mut Errors, mentions: &mut Mentions) -> Option<Model> {
    let mut checker = Checker {
        units,
        errors,
        mentions,
        model: Model::default(),
        copies: Vec::new(),
        bodies: Vec::new(),
        states: HashMap::new(),
        placed: HashMap::new(),
        events: HashMap::new(),
        private_events: HashMap::new(),
        enums: HashMap::new(),
        variants: HashMap::new(),
        tasks: HashMap::new(),
        runs: HashMap::new(),
        tags: HashMap::new(),
        definitions: definitions::Definitions::default(),
        wildcard_events: 0,
        functions: HashMap::new(),
        inputs: HashMap::new(),
        vars: HashMap::new(),
        own_vars: HashMap::new(),
        strings: HashMap::new(),
        push_failed: false,
        unsure: units.iter().flatten().flat_map(|unit| &unit.tree.unsure).map(String::as_str).collect(),
        unknowns: HashSet::new(),
        event_of_value: HashMap::new(),
        pops: Vec::new(),
        notes: remarks::Notes::default(),
        placed_bytes: 0,
        suggestion_budget: names::SUGGESTION_BUDGET,
    };
    checker.place_chart(units.first()?.as_ref()?)?;
    checker.agree_on_rate();
    checker.declare_enums();
    // These come first because they hide built-in functions, from constants too.
    checker.declare_functions();
    (0..checker.copies.len()).for_each(|copy| checker.evaluate_constants(copy));
    checker.declare_values_and_events();
    checker.declare_ranges();
    let items = checker.bodies.iter().flatten().flat_map(|body| body.items);
    checker.model.rules.reserve(items.filter(|item| matches!(item, ast::Item::Rule(_))).count());
    (0..checker.model.states.len() as u32).for_each(|state| checker.check_state(StateId(state)));
    checker.resolve_pops();
    checker.model.remarks = checker.remarks();
    if checker.mentions.is_kept() {
        checker.mention_joined();
    }
    Some(checker.model)
}

/// The index of a [`Copy`]; the chart that was asked for is 0.
type CopyId = usize;

/// A constant's type and its value in stored form.
type Stored = (Type, u64);

/// One file, placed once. Copies are numbered as states are, so those inside one are a range.
struct Copy<'a> {
    unit: &'a Unit,
    /// The state that stands for its chart.
    root: StateId,
    /// What its states' names start with.
    prefix: String,
    /// The copy that placed it, and with what arguments.
    user: Option<(CopyId, &'a ast::Name, &'a ast::Args)>,
    /// The last copy inside it, or itself.
    last: CopyId,
    /// A value is `None` after an error.
    constants: HashMap<&'a str, (Span, Option<Stored>)>,
    /// Whether a sub-chart that it needs is missing, so that any event, value or function might be declared.
    incomplete: bool,
}

/// Some of a state's items. A placed sub-chart has two such: the chart's own, then the user's.
#[derive(Clone, Copy)]
struct Body<'a> {
    copy: CopyId,
    items: &'a [ast::Item],
}

struct Checker<'a> {
    units: &'a [Option<Unit>],
    errors: &'a mut Errors,
    mentions: &'a mut Mentions,
    model: Model,
    copies: Vec<Copy<'a>>,
    /// For each state.
    bodies: Vec<Vec<Body<'a>>>,
    /// The states that each copy declares. `None` if it declares two of that name.
    states: HashMap<(CopyId, &'a str), (Span, Option<StateId>)>,
    /// The copy that each sub-chart's state holds. `None` if its chart is missing.
    placed: HashMap<StateId, Option<CopyId>>,
    events: HashMap<&'a str, Joined<EventId>>,
    private_events: HashMap<(CopyId, &'a str), EventId>,
    /// By their indices in the model.
    enums: HashMap<&'a str, Joined<usize>>,
    /// The position of each variant of each of those.
    variants: HashMap<(usize, &'a str), usize>,
    tasks: HashMap<&'a str, Joined<TaskId>>,
    runs: HashMap<(StateId, TaskId), RunId>,
    tags: HashMap<&'a str, Joined<TagId>>,
    definitions: definitions::Definitions<'a>,
    /// How many events all the `on *` rules list together.
    wildcard_events: usize,
    functions: HashMap<&'a str, Joined<FunctionId>>,
    inputs: HashMap<&'a str, Joined<InputId>>,
    /// The variables and `let`s of each name that a copy can see. None hides another, so their states are disjoint and ascending.
    vars: HashMap<(CopyId, &'a str), Vec<(StateId, Local)>>,
    /// The variables by the state that declares them.
    own_vars: HashMap<(StateId, &'a str), VarId>,
    strings: HashMap<&'a str, u64>,
    /// Some `push` names no state, so a `pop` that seems stranded may not be.
    push_failed: bool,
    /// Names whose declarations have errors, so that their absence is no error.
    unsure: HashSet<&'a str>,
    /// Where unknown names have been reported, so that no other copy looks for a suggestion again.
    unknowns: HashSet<Span>,
    /// For the name of an event's value, an event that has it.
    event_of_value: HashMap<&'a str, &'a str>,
    /// Each `pop` and `pop to` by its rule's index. Its state is known only once every `push` is.
    pops: Vec<(usize, Span)>,
    notes: remarks::Notes,
    placed_bytes: usize,
    suggestion_budget: usize,
}

impl Checker<'_> {
    /// Reports an error, and gives `None` for the part that has it.
    fn error<T>(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.errors.add(Diagnostic::at(span, message).help(help));
        None
    }

    fn report(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.error::<()>(span, message, help);
    }

    fn duplicate(&mut self, name: &ast::Name, what: &str, first: Span) {
        self.errors.add(duplicate(name, what, first));
    }

    /// A state's name, for a message.
    fn shown(&self, state: StateId) -> Cow<'_, str> {
        abridged(&self.model.state(state).name.text)
    }

    /// Reports each name that a list repeats.
    fn distinct<'n>(&mut self, names: impl IntoIterator<Item = &'n ast::Name>, what: &str) {
        let mut seen = HashMap::new();
        for name in names {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.duplicate(name, what, first);
            }
        }
    }
}

fn duplicate(name: &ast::Name, what: &str, first: Span) -> Diagnostic {
    let error = Diagnostic::at(name.span, format!("there is already {what} named `{}`", name.text));
    error.related(first, "the other one").help("rename or remove one of them")
}

/// Checks every item, even after one fails, so that all their errors are reported.
fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let (mut checked, mut is_whole) = (Vec::with_capacity(items.size_hint().0), true);
    checked.extend(items.inspect(|item| is_whole &= item.is_some()).flatten());
    is_whole.then_some(checked)
}

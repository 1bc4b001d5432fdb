//! Reads an XState machine from JSON or from its source, by the rules of version 4 or 5.

mod actions;
mod assign;
mod config;
mod context;
mod events;
mod find;
mod functions;
mod guards;
mod invoke;
mod keys;
mod survey;
mod targets;
mod transitions;
mod version;

use std::collections::{HashMap, HashSet};

use playchart_compiler::diagnostic::Diagnostic;
use playchart_compiler::source::Span;

use crate::draft::{Draft, Event, EventId, Format, Kind, ROOT, Rule, StateId, Stmt, VarId};
use crate::translate::{Language, Scope, overflow};
use crate::value::{Field, Value};
use config::Evaluator;
use context::Updates;
use find::Source;
pub use find::{Machine, in_json, in_program};
use survey::Survey;
pub use version::XStateVersion;

/// Each round of reading settles the variables that depend on those of the round before.
const MOST_ROUNDS: usize = 8;

/// What is known of a machine before it is read.
struct Input<'a> {
    config: &'a Value,
    context: Option<&'a Value>,
    /// By the key of their table, such as `guards`, and their name.
    implementations: HashMap<(&'a str, &'a str), &'a Value>,
    survey: Survey<'a>,
    /// `None` if it could be either. It is then read as version 5.
    version: Option<XStateVersion>,
    /// The actions and guards whose parameters cannot be arguments.
    irregular: HashSet<&'a str>,
}

struct Reader<'a> {
    input: &'a Input<'a>,
    draft: Draft,
    evaluator: Evaluator,
    scope: Scope,
    updates: Updates,
    /// The state whose children are the machine's. A chart cannot be parallel itself, so it may be one inside.
    top: StateId,
    /// The configuration and the id of each state.
    nodes: Vec<(StateId, &'a Value, String)>,
    by_id: HashMap<String, StateId>,
    by_key: HashMap<(StateId, &'a str), StateId>,
    tasks: invoke::Tasks,
    own_events: events::OwnEvents,
    tags: HashMap<&'a str, VarId>,
    /// The `let` of each named guard that a chart can express.
    lets: HashMap<String, VarId>,
    /// How many named actions or guards are being followed, one within the other.
    depth: usize,
}

pub fn read(machine: Machine, version: Option<XStateVersion>) -> Result<Draft, Diagnostic> {
    let mut evaluator = Evaluator::default();
    let (config, definition) = match machine.source {
        Source::Json(config, warnings) => {
            evaluator.warnings = warnings;
            (config, None)
        }
        Source::Program(definition) => (evaluator.evaluate(&definition.config)?, Some(definition)),
    };
    if config.is_unknown() || config.is_null() {
        let error = Diagnostic::at(machine.span, "the configuration of this machine is not a constant of this file");
        return Err(error.help("nothing is run and no other file is read, so import the file that writes it out"));
    }
    config.expect_object("a machine")?;
    if let Some(library) = definition.as_ref().and_then(|found| found.other_library.as_ref()) {
        let warning =
            Diagnostic::at(machine.span, format!("this is a machine of `{library}`, and is read by XState's rules"));
        evaluator.warnings.push(warning.help("check where that library differs"));
    }
    let tables = definition.iter().flat_map(|found| &found.implementations).map(|table| evaluator.evaluate(table));
    let tables = tables.collect::<Result<Vec<_>, _>>()?;
    let written = definition.as_ref().and_then(|found| found.context.as_ref().or(config.get("context")?.term.as_ref()));
    let context = written.map(|term| evaluator.evaluate(&context::first_value(term))).transpose()?;

    let survey = Survey::new(&config);
    let input = Input {
        config: &config,
        context: context.as_ref().or(config.get("context")),
        implementations: implementations(&tables),
        version: version.or_else(|| version::detect(&survey, definition.as_ref())),
        irregular: functions::irregular(&survey.uses),
        survey,
    };
    let mut draft = read_with_variables(&input)?;
    config.term.iter().try_for_each(|term| term.check_steps())?;
    evaluator.warnings.into_iter().for_each(|warning| draft.add_warning(warning));
    if draft.states[ROOT].name.is_empty() {
        draft.states[ROOT].name = machine.names.into_iter().find(|name| name != "(machine)").unwrap_or_default();
    }
    Ok(draft)
}

fn implementations(tables: &[Value]) -> HashMap<(&str, &str), &Value> {
    let kinds = tables.iter().flat_map(Value::fields);
    kinds.flat_map(|kind| kind.value.fields().iter().map(|named| ((&*kind.key, &*named.key), &named.value))).collect()
}

/// Only reading shows which fields of the context can be variables, so it starts with all and reads again with fewer.
fn read_with_variables(input: &Input<'_>) -> Result<Draft, Diagnostic> {
    let mut variables = context::candidates(input.context);
    for _ in 0..MOST_ROUNDS {
        let mut reader = Reader::read(input, &variables)?;
        let mut remaining = reader.updates.remaining(&variables);
        // What fits depends on the types, so they settle first.
        if remaining == variables {
            reader.updates.untranslated.extend(overflow::too_large(&reader.draft));
            remaining = reader.updates.remaining(&variables);
        }
        if remaining == variables {
            let fields = input.context.into_iter().flat_map(Value::fields);
            let places: HashMap<_, _> = fields.map(|field| (&*field.key, field.span)).collect();
            overflow::warn_of_growth(&mut reader.draft, |name| places.get(name).copied());
            return Ok(reader.draft);
        }
        variables = remaining;
    }
    Ok(Reader::read(input, &[])?.draft)
}

impl<'a> Reader<'a> {
    fn read(input: &'a Input<'a>, variables: &[context::Variable]) -> Result<Self, Diagnostic> {
        let context: &[&str] = if input.version == Some(XStateVersion::V4) { &[] } else { &["context"] };
        let scope = Scope { language: Language::EcmaScript, context: Some(context), ..Scope::default() };
        let (evaluator, updates, nodes, by_id, by_key, own_events, tags, lets) = Default::default();
        let (draft, tasks) = (Draft::new(Format::XState), invoke::Tasks::new(&input.survey));
        let mut reader = Self {
            input,
            draft,
            evaluator,
            scope,
            updates,
            top: ROOT,
            nodes,
            by_id,
            by_key,
            tasks,
            own_events,
            tags,
            lets,
            depth: 0,
        };
        reader.declare_variables(variables);
        reader.machine(input.config)?;
        reader.explain_context();
        reader.check_events();
        std::mem::take(&mut reader.evaluator.warnings)
            .into_iter()
            .for_each(|warning| reader.draft.add_warning(warning));
        Ok(reader)
    }

    fn is_version_4(&self) -> bool {
        self.input.version == Some(XStateVersion::V4)
    }

    fn implementation(&self, table: &str, name: &str) -> Option<&'a Value> {
        self.input.implementations.get(&(table, name)).copied()
    }

    /// The fields of an object. One that the file does not show gets a warning, and has none.
    fn object<'j>(&mut self, value: Option<&'j Value>, what: &str) -> Result<&'j [Field], Diagnostic> {
        match value {
            Some(value) if !self.skips_unknown(value) => value.expect_object(what),
            _ => Ok(&[]),
        }
    }

    /// Whether the file does not show a value, which then gets a warning.
    fn skips_unknown(&mut self, value: &Value) -> bool {
        let unknown = value.term.as_ref().filter(|_| value.is_unknown());
        unknown.inspect(|term| self.draft.add_warning(config::not_followed(term))).is_some()
    }

    fn machine(&mut self, machine: &'a Value) -> Result<(), Diagnostic> {
        let id = machine.get("id").or(machine.get("key")).filter(|id| id.code().is_none());
        let id = id.map(|id| id.expect_text("an `id`")).transpose()?;
        self.draft.states[ROOT].name = id.filter(|&id| id != "(machine)").unwrap_or_default().into();
        self.draft.states[ROOT].span = machine.span;
        if kind(machine)? == Kind::Parallel {
            let name = Some(self.draft.states[ROOT].name.clone()).filter(|name| !name.is_empty());
            self.top =
                self.draft.invent_state(ROOT, name.as_deref().unwrap_or("machine"), Kind::Parallel, machine.span)?;
        }
        let id = id.unwrap_or("(machine)");
        self.declare(ROOT, machine, id)?;
        let nodes = self.nodes.clone();
        nodes.iter().try_for_each(|(state, config, _)| self.initial(*state, config))?;
        // These get their names here, since `on` may mention them by key.
        for (state, config, id) in &nodes {
            self.completion(*state, config, id);
            self.invoke(*state, config, id)?;
        }
        nodes.iter().try_for_each(|(state, config, id)| self.body(*state, config, id))?;
        self.finish_when_done(machine.span)
    }

    fn declare(&mut self, state: StateId, config: &'a Value, path: &str) -> Result<(), Diagnostic> {
        let id = config
            .get("id")
            .filter(|id| id.code().is_none())
            .map(|id| id.expect_text("an `id`"))
            .transpose()?
            .unwrap_or(path);
        if self.by_id.insert(id.into(), state).is_some() {
            let message = format!("two states have the id `{id}`");
            self.draft.warn(self.draft.states[state].span, message, "as in XState, it names the later one");
        }
        self.nodes.push((state, config, id.into()));
        let parent = self.holder(state);
        let mut children = self.object(config.get("states"), "`states`")?;
        if let (Some(first), Some(kind @ ("atomic" | "final" | "history"))) =
            (children.first(), config.get("type").and_then(Value::text))
        {
            let message = format!("the states inside `{}` are left out", self.draft.states[state].name);
            self.draft.warn(first.span, message, format!("XState never enters them, since its `type` is `{kind}`"));
            children = &[];
        }
        for field in children {
            self.object(Some(&field.value), &format!("the state `{}`", field.key))?;
            let child = self.draft.add_state(parent, &field.key, kind(&field.value)?, field.span)?;
            self.by_key.insert((state, &field.key), child);
            self.declare(child, &field.value, &format!("{path}.{}", field.key))?;
        }
        Ok(())
    }

    /// The state of the draft that holds this one's children.
    fn holder(&self, state: StateId) -> StateId {
        if state == ROOT { self.top } else { state }
    }

    fn initial(&mut self, state: StateId, config: &'a Value) -> Result<(), Diagnostic> {
        if self.draft.is_history(state) {
            let owner = self.parent(state);
            let targets = config.get("target").map_or(&[][..], Value::items).iter();
            let targets = targets.map(|target| self.path_from(owner, target.expect_text("a target")?, target.span));
            self.draft.states[state].initial = targets.collect::<Result<_, _>>()?;
            return Ok(());
        }
        let (holder, span) = (self.holder(state), self.draft.states[state].span);
        let is_compound = !self.draft.is_parallel(holder) && !self.draft.states[holder].children.is_empty();
        let initial = config.get("initial");
        let target = initial.and_then(|initial| initial.get("target").unwrap_or(initial).items().first());
        match target {
            Some(target) if target.code().is_some() => _ = self.skips_unknown(target),
            Some(target)
                if target.is_imported() && self.path_to(target, state, target.text().unwrap_or_default()).is_err() =>
            {
                _ = self.skips_unknown(target)
            }
            Some(target) if is_compound => {
                let key = target.expect_text("`initial`")?;
                let child = self.by_key.get(&(state, key)).copied();
                self.draft.states[state].initial = vec![child.map_or_else(|| self.path_to(target, state, key), Ok)?];
                self.draft.states[state].initial_block =
                    self.actions(initial.and_then(|initial| initial.get("actions")))?;
            }
            Some(target) if !config.has("states") => {
                self.draft.warn(target.span, "this `initial` is left out", "the state has no states inside it");
            }
            None if is_compound && state != ROOT && self.is_version_4() => self.draft.start_in_no_child(state)?,
            None if is_compound => {
                let name = &self.draft.states[state].name;
                let message = format!("`{}` has no `initial`", if name.is_empty() { "(machine)" } else { name });
                self.draft.warn(span, message, "XState needs one; the chart starts in the first state");
            }
            _ => {}
        }
        Ok(())
    }

    /// The key of an event that XState makes itself, by the spelling of version 5, which that of 4 also finds.
    fn own_key(&self, key: &str) -> String {
        let spellings = [
            ("done.state.", "xstate.done.state."),
            ("done.invoke.", "xstate.done.actor."),
            ("error.platform.", "xstate.error.actor."),
        ];
        let respelled = spellings.iter().find_map(|(old, new)| Some(format!("{new}{}", key.strip_prefix(old)?)));
        respelled.filter(|key| self.is_version_4() && self.draft.event_keys.contains_key(key)).unwrap_or(key.into())
    }

    fn own_event(&mut self, key: &str, name: String, owner: StateId) -> EventId {
        self.draft.event_or(key, Event { name, invented: true, owner: Some(owner), ..Event::default() })
    }

    fn completion(&mut self, state: StateId, config: &Value, id: &str) {
        let (key, name) = (format!("xstate.done.state.{id}"), format!("{}_done", self.draft.states[state].name));
        let is_heard = config.has("onDone")
            || [&key["xstate.".len()..], "*"].iter().any(|on| self.input.survey.events.contains(on));
        if state != ROOT && self.draft.can_complete(state) {
            let event = self.own_event(&key, name, self.parent(state));
            self.draft.events[event].completes = Some(state);
        } else if self.is_version_4()
            && self.draft.states[state].kind == Kind::Final
            && self.parent(state) != ROOT
            && is_heard
        {
            // In version 4 a final state announces itself, and then its parent.
            let event = self.own_event(&key, name, self.parent(state));
            self.draft.states[state].enter.push(Stmt::Raise(event));
        }
    }

    /// A parallel machine ends when all its regions have, and a chart only in a final state of its own.
    fn finish_when_done(&mut self, span: Span) -> Result<(), Diagnostic> {
        if self.top != ROOT && self.draft.can_complete(self.top) {
            let targets = vec![self.draft.invent_state(ROOT, "finished", Kind::Final, span)?];
            let guard = Some(self.draft.is_done(self.top));
            self.draft.states[self.top].rules.push(Rule { span, force: true, guard, targets, ..Rule::default() });
        }
        Ok(())
    }
}

fn kind(config: &Value) -> Result<Kind, Diagnostic> {
    let history = config.get("history").filter(|history| history.truth() != Some(false));
    let as_history = Kind::History { deep: history.and_then(Value::text) == Some("deep") };
    let Some(named) = config.get("type") else {
        return Ok(match config.get("parallel").and_then(Value::truth) {
            Some(true) => Kind::Parallel,
            _ if history.is_some() && config.get("states").is_none_or(Value::is_empty) => as_history,
            _ => Kind::Plain,
        });
    };
    match named.text() {
        Some("atomic" | "compound") => Ok(Kind::Plain),
        Some("parallel") => Ok(Kind::Parallel),
        Some("final") => Ok(Kind::Final),
        Some("history") => Ok(as_history),
        _ => Err(named.is_not("the `type` of a state", "`atomic`, `compound`, `parallel`, `final` or `history`")),
    }
}

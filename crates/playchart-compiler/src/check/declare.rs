//! Declares inputs, events, actions, queries and variables, joining those of sub-charts to their users'.

use std::collections::HashMap;

use playchart_core::Type;
use playchart_core::outline::{EventId, FunctionId, InputId, StateId, VarId};

use super::names::{Joined, Local};
use super::scope::Scope;
use super::{Checker, CopyId, duplicate};
use crate::diagnostic::Diagnostic;
use crate::model::{Event, Expr, Function, Input, Name, Var};
use crate::source::Span;
use crate::syntax::ast::{self, Item};

pub(super) fn declared(name: &ast::Name) -> Name {
    Name { text: name.text.clone(), span: name.span }
}

/// Adds the names after a `was` to those that another file has given.
pub(super) fn add_earlier_names(known: &mut Vec<String>, was: &[ast::Name]) {
    known.extend(was.iter().map(|name| name.text.clone()));
    known.sort_unstable();
    known.dedup();
}

pub(super) fn same_types(a: &[(Name, Type)], b: &[(Name, Type)]) -> bool {
    a.iter().map(|param| param.1).eq(b.iter().map(|param| param.1))
}

/// How a declaration relates to earlier ones of its name.
pub(super) enum Join<Id> {
    New,
    /// Another file has it, and the two must agree.
    Shared(Id),
    /// This file has it already.
    Repeated(Id),
}

pub(super) fn join<'a, Id: Copy>(
    table: &mut HashMap<&'a str, Joined<Id>>,
    name: &'a str,
    copy: CopyId,
    next: Id,
) -> Join<Id> {
    let joined = table.entry(name).or_insert(Joined { id: next, copies: Vec::new() });
    let last = joined.copies.last().copied();
    joined.copies.push(copy);
    match last {
        None => Join::New,
        Some(last) if last == copy => Join::Repeated(joined.id),
        Some(_) => Join::Shared(joined.id),
    }
}

/// Takes back the last join, so that its copy's uses are not held to a declaration that it never made.
pub(super) fn withdraw<Id>(table: &mut HashMap<&str, Joined<Id>>, name: &str) {
    table.get_mut(name).and_then(|joined| joined.copies.pop());
}

impl<'a> Checker<'a> {
    /// The top-level items of every copy.
    pub(super) fn top_level(&self) -> impl Iterator<Item = (CopyId, &'a Item)> + use<'a> {
        let units: Vec<_> = self.copies.iter().map(|copy| copy.unit).collect();
        units.into_iter().enumerate().flat_map(|(copy, unit)| unit.tree.body.iter().map(move |item| (copy, item)))
    }

    pub(super) fn declare_functions(&mut self) {
        for (copy, item) in self.top_level() {
            match item {
                Item::Function(function) => _ = self.declare_function(copy, function),
                Item::Task(task) => _ = self.declare_task(copy, task),
                _ => {}
            }
        }
    }

    pub(super) fn declare_values_and_events(&mut self) {
        let mut events = Vec::new();
        for (copy, item) in self.top_level() {
            match item {
                Item::Input(input) => _ = self.declare_input(copy, input),
                Item::Tag(tag) => _ = self.declare_tag(copy, tag),
                Item::Event(event) => events.extend(self.declare_event(copy, event).map(|id| (copy, event, id))),
                _ => {}
            }
        }
        self.top_level().for_each(|(copy, item)| self.refuse_namesakes(copy, item));
        (0..self.model.states.len() as u32).for_each(|state| self.declare_vars(StateId(state)));
        self.check_definitions();
        // A buffer may read any value of its chart, so it comes last.
        events.into_iter().for_each(|(copy, event, id)| _ = self.check_buffer(copy, event, id));
    }

    /// Constants, inputs and tags share one name space, and so do events and tasks.
    fn refuse_namesakes(&mut self, copy: CopyId, item: &Item) {
        let input = |name| self.find_input(copy, name).map(|id| ("an input", self.model.inputs[id.index()].name.span));
        let tag = |name| self.find_tag(copy, name).map(|id| ("a tag", self.definitions.tags[id.index()].name.span));
        let task =
            |name| self.find_task(copy, name).map(|id| ("a task", self.model.tasks[id.index()].declared.name.span));
        let event = |name| self.find_event(copy, name).map(|id| ("an event", self.model.events[id.index()].name.span));
        let (name, other) = match item {
            Item::Const(name, _) => (name, input(&name.text).or_else(|| tag(&name.text))),
            Item::Tag(ast::Value { declared: ast::Param { name, .. }, .. }) => (name, input(&name.text)),
            Item::Task(ast::Task { declared: ast::Function { name, .. }, .. }) => (name, event(&name.text)),
            // A pair in one file is reported once, at the tag or the task.
            Item::Input(ast::Value { declared: ast::Param { name, .. }, .. }) => {
                (name, tag(&name.text).filter(|other| other.1.file != name.span.file))
            }
            Item::Event(ast::Event { name, .. }) => {
                (name, task(&name.text).filter(|other| other.1.file != name.span.file))
            }
            _ => return,
        };
        other.into_iter().for_each(|(what, first)| self.duplicate(name, what, first));
    }

    /// Ties each declaration that joins others by name to the first of them.
    pub(super) fn mention_joined(&mut self) {
        for (_, item) in self.top_level() {
            let model = &self.model;
            let (own, first) = match item {
                Item::Enum(ast::Enum { name: own, variants, .. }) => {
                    let first = self.enums.get(&*own.text).map(|joined| &model.enums[joined.id]);
                    let firsts = first.into_iter().flat_map(|first| &first.variants);
                    for (own, first) in variants.iter().map(|variant| &variant.name).zip(firsts) {
                        if first.span.file != own.span.file && first.text == own.text {
                            self.mentions.add(own.span, first.span);
                        }
                    }
                    (own, first.map(|first| &first.name))
                }
                Item::Task(ast::Task { declared: ast::Function { name: own, .. }, .. }) => {
                    (own, self.tasks.get(&*own.text).map(|joined| &model.tasks[joined.id.index()].declared.name))
                }
                Item::Tag(ast::Value { declared: ast::Param { name: own, .. }, .. }) => {
                    (own, self.tags.get(&*own.text).map(|joined| &model.tags[joined.id.index()].name))
                }
                Item::Event(ast::Event { name: own, is_private: false, .. }) => {
                    (own, self.events.get(&*own.text).map(|joined| &model.events[joined.id.index()].name))
                }
                Item::Function(ast::Function { name: own, .. }) => {
                    (own, self.functions.get(&*own.text).map(|joined| &model.functions[joined.id.index()].name))
                }
                Item::Input(ast::Value { declared: ast::Param { name: own, .. }, .. }) => {
                    (own, self.inputs.get(&*own.text).map(|joined| &model.inputs[joined.id.index()].name))
                }
                _ => continue,
            };
            // Two in one file are a mistake, which renaming one of them mends.
            if let Some(first) = first.filter(|first| first.span.file != own.span.file) {
                self.mentions.add(own.span, first.span);
            }
        }
    }

    pub(super) fn disagree(&mut self, name: &'a ast::Name, what: &str, first: Span) {
        self.unsure.insert(&name.text);
        let error = Diagnostic::at(name.span, format!("two charts disagree on the {what} of `{}`", name.text));
        self.errors.add(error.related(first, "the other one").help("they join by name, so declare it alike in both"));
    }

    /// `None` if some type does not exist; then uses of `owner` are not reported.
    fn params(&mut self, copy: CopyId, owner: &'a ast::Name, params: &[ast::Param]) -> Option<Vec<(Name, Type)>> {
        self.distinct(params.iter().map(|param| &param.name), "a parameter");
        params.iter().map(|param| Some((declared(&param.name), self.type_of(copy, owner, &param.ty)?))).collect()
    }

    fn declare_input(&mut self, copy: CopyId, input: &'a ast::Value) -> Option<()> {
        let name = &input.declared.name;
        let ty = self.type_of(copy, name, &input.declared.ty)?;
        let initial = input.initial.as_ref().map_or(Some(0), |value| self.constant(copy, value, ty));
        if initial.is_none() {
            self.unsure.insert(&name.text);
        }
        let initial = initial.unwrap_or(0);
        match join(&mut self.inputs, &name.text, copy, InputId(self.model.inputs.len() as u32)) {
            Join::New => {
                self.model.inputs.push(Input { name: declared(name), was: Vec::new(), ty, initial, range: None })
            }
            Join::Repeated(id) => self.duplicate(name, "an input", self.model.inputs[id.index()].name.span),
            Join::Shared(id) => match &self.model.inputs[id.index()] {
                first if first.ty != ty => {
                    self.disagree(name, "type", first.name.span);
                    withdraw(&mut self.inputs, &name.text);
                }
                first if first.initial != initial && !self.unsure.contains(&*name.text) => {
                    self.disagree(name, "first value", first.name.span);
                }
                _ => {}
            },
        }
        add_earlier_names(&mut self.model.inputs[self.inputs[&*name.text].id.index()].was, &input.was);
        Some(())
    }

    pub(super) fn signature(&mut self, copy: CopyId, function: &'a ast::Function) -> Option<Function> {
        let ast::Function { name, params, result, .. } = function;
        let (params, result) =
            (self.params(copy, name, params), result.as_ref().map(|ty| self.type_of(copy, name, ty)));
        Some(Function {
            name: declared(name),
            params: params?,
            result: result.map_or(Some(None), |ty| ty.map(Some))?,
            range: None,
        })
    }

    fn declare_function(&mut self, copy: CopyId, function: &'a ast::Function) -> Option<()> {
        let (name, own) = (&function.name, self.signature(copy, function)?);
        match join(&mut self.functions, &name.text, copy, FunctionId(self.model.functions.len() as u32)) {
            Join::New => self.model.functions.push(own),
            Join::Repeated(id) => {
                self.duplicate(name, "an action or query", self.model.functions[id.index()].name.span)
            }
            Join::Shared(id) => {
                let first = &self.model.functions[id.index()];
                if first.result != own.result || !same_types(&first.params, &own.params) {
                    self.disagree(name, "types", first.name.span);
                    withdraw(&mut self.functions, &name.text);
                }
            }
        }
        Some(())
    }

    /// Gives the event's id, and whether this is its first declaration.
    fn declare_event(&mut self, copy: CopyId, event: &'a ast::Event) -> Option<(EventId, bool)> {
        let (name, next) = (&event.name, EventId(self.model.events.len() as u32));
        self.event_of_value.extend(event.params.iter().map(|param| (&*param.name.text, &*name.text)));
        let params = self.params(copy, name, &event.params)?;
        let own_file = |id: &EventId| self.model.events[id.index()].name.span.file == name.span.file;
        let twin = self
            .find_event(copy, &name.text)
            .filter(|id| self.model.events[id.index()].is_private || event.is_private && own_file(id));
        let joined = match twin {
            Some(id) => Join::Repeated(id),
            None if event.is_private => {
                self.private_events.insert((copy, &name.text), next).map_or(Join::New, Join::Repeated)
            }
            None => join(&mut self.events, &name.text, copy, next),
        };
        match joined {
            Join::New => {
                let prefix = if event.is_private { &*self.copies[copy].prefix } else { "" };
                self.model.events.push(Event {
                    name: Name { text: [prefix, &name.text].concat(), span: name.span },
                    was: event.was.iter().map(|was| [prefix, &was.text].concat()).collect(),
                    is_private: event.is_private,
                    ranges: vec![None; params.len()],
                    params,
                    buffer: None,
                });
                return Some((next, true));
            }
            Join::Repeated(id) => self.duplicate(name, "an event", self.model.events[id.index()].name.span),
            Join::Shared(id) if same_types(&self.model.events[id.index()].params, &params) => {
                add_earlier_names(&mut self.model.events[id.index()].was, &event.was);
                return Some((id, false));
            }
            Join::Shared(id) => {
                self.disagree(name, "values", self.model.events[id.index()].name.span);
                withdraw(&mut self.events, &name.text);
            }
        }
        None
    }

    fn check_buffer(&mut self, copy: CopyId, event: &'a ast::Event, (id, is_first): (EventId, bool)) -> Option<()> {
        // The event outlives a sub-chart's state, so only the outermost chart's variables are in scope.
        let scope = Scope::new(copy, StateId::CHART);
        let buffer = match &event.buffer {
            Some(length) => Some(self.expect(length, Type::Duration, &scope).or_else(|| {
                self.unsure.insert(&event.name.text);
                None
            })?),
            None => None,
        };
        let buffer = buffer.map(|length| length.constant().map_or(length, |word| Expr::Const(Type::Duration, word)));
        let first = &mut self.model.events[id.index()];
        if is_first {
            first.buffer = buffer;
        } else if first.buffer != buffer && !self.unsure.contains(&*event.name.text) {
            let first = first.name.span;
            self.disagree(&event.name, "buffer", first);
        }
        Some(())
    }

    fn declare_vars(&mut self, state: StateId) {
        let start = self.model.vars.len() as u32;
        for body in self.bodies[state.index()].clone() {
            for item in body.items {
                match item {
                    Item::Var(var) => self.declare_var(body.copy, state, var),
                    Item::Let(name, value) => {
                        let local = Local::Let(self.definitions.add_let(body.copy, state, name, value));
                        self.name_local(body.copy, state, name, Some(local), None);
                    }
                    _ => {}
                }
            }
        }
        self.model.states[state.index()].vars = start..self.model.vars.len() as u32;
    }

    fn declare_var(&mut self, copy: CopyId, state: StateId, value: &'a ast::Value) {
        let (var, id) = (&value.declared, VarId(self.model.vars.len() as u32));
        self.refuse_range(var, "a `var`", "write an invariant instead, as in `always hp >= 0 && hp <= 100;`");
        // One with an error is kept but not named, so that the ids still follow the items.
        let ty = self.type_of(copy, &var.name, &var.ty);
        let stand_in = ty.unwrap_or(Type::Int);
        self.model.vars.push(Var {
            name: declared(&var.name),
            was: value.was.iter().map(|was| was.text.clone()).collect(),
            is_private: value.is_private,
            ty: stand_in,
            state,
            has_initial: value.initial.is_some(),
            initial: Expr::Const(stand_in, 0),
        });
        let twin = ty.and_then(|_| self.own_vars.insert((state, &var.name.text), id));
        let twin = twin.map(|twin| self.model.vars[twin.index()].name.span);
        self.name_local(copy, state, &var.name, ty.map(|_| Local::Var(id)), twin);
    }

    /// `twin` is where the state declares the name already, in a file that `copy` cannot see.
    fn name_local(
        &mut self,
        copy: CopyId,
        state: StateId,
        name: &'a ast::Name,
        local: Option<Local>,
        twin: Option<Span>,
    ) {
        if let Some(first) = twin.or_else(|| self.find_value(copy, state, &name.text).map(|found| found.1)) {
            let keyword = if let Some(Local::Let(_)) = local { "let" } else { "var" };
            let help = format!("rename one of them: a `{keyword}` cannot hide another value");
            return self.errors.add(duplicate(name, "a value", first).help(help));
        }
        let Some(local) = local else { return };
        self.vars.entry((copy, &name.text)).or_default().push((state, local));
        // One at a sub-chart's top level belongs to the user's state too, unless the user has a value of that name.
        if let Some((user, ..)) = self.copies[copy].user
            && self.copies[copy].root == state
            && self.find_value(user, state, &name.text).is_none()
        {
            self.vars.entry((user, &name.text)).or_default().push((state, local));
        }
    }
}

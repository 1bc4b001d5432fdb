//! What a name means where it is written, and what it may have been meant to be.

use playchart_core::Type;
use playchart_core::outline::{EventId, FunctionId, InputId, StateId, VarId};

use super::{Checker, CopyId, Stored};
use crate::diagnostic::{Diagnostic, closest};
use crate::model::Expr;
use crate::source::Span;
use crate::syntax::ast;

/// How many names may be compared for suggestions in all, so that many errors in a huge chart are still quick.
pub(super) const SUGGESTION_BUDGET: usize = 1_000_000;

/// A declaration that sub-charts share with their users.
pub(super) struct Joined<Id> {
    pub id: Id,
    /// The copies that declare it, ascending. It is visible in those and in their users.
    pub copies: Vec<CopyId>,
}

/// What a value's name stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Var(VarId),
    Input(InputId),
    /// `None` after an error in its definition.
    Constant(Option<Stored>),
}

impl<'a> Checker<'a> {
    fn visible<Id: Copy>(&self, copy: CopyId, joined: Option<&Joined<Id>>) -> Option<Id> {
        let joined = joined?;
        let first = joined.copies.get(joined.copies.partition_point(|&other| other < copy))?;
        (*first <= self.copies[copy].last).then_some(joined.id)
    }

    pub(super) fn find_function(&self, copy: CopyId, name: &str) -> Option<FunctionId> {
        self.visible(copy, self.functions.get(name))
    }

    pub(super) fn find_input(&self, copy: CopyId, name: &str) -> Option<InputId> {
        self.visible(copy, self.inputs.get(name))
    }

    /// The meaning of a value's name in a state, and where it is declared.
    pub(super) fn find_value(&self, copy: CopyId, state: StateId, name: &'a str) -> Option<(Meaning, Span)> {
        let var = |id: &VarId| &self.model.vars[id.index()];
        let nearest =
            self.vars.get(&(copy, name)).and_then(|ids| ids[..ids.partition_point(|id| var(id).state <= state)].last());
        if let Some(id) = nearest.filter(|id| self.model.contains(var(id).state, state)) {
            return Some((Meaning::Var(*id), var(id).name.span));
        }
        if let Some(&(span, value)) = self.copies[copy].constants.get(name) {
            return Some((Meaning::Constant(value), span));
        }
        let input = self.find_input(copy, name)?;
        Some((Meaning::Input(input), self.model.inputs[input.index()].name.span))
    }

    pub(super) fn read(&self, meaning: Meaning) -> Option<(Expr, Type)> {
        Some(match meaning {
            Meaning::Var(id) => (Expr::Var(id), self.model.vars[id.index()].ty),
            Meaning::Input(id) => (Expr::Input(id), self.model.inputs[id.index()].ty),
            Meaning::Constant(value) => value.map(|(ty, word)| (Expr::Const(ty, word), ty))?,
        })
    }

    pub(super) fn state_named(&mut self, copy: CopyId, name: &ast::Name) -> Option<StateId> {
        let prefix = &self.copies[copy].prefix;
        let found = if prefix.is_empty() {
            self.states.get(&name.text)
        } else {
            self.states.get(&[prefix, &*name.text].concat())
        };
        if found.is_some() {
            return found.copied();
        }
        if name.text == self.copies[copy].unit.tree.name.text {
            return self.error(
                name.span,
                format!("`{}` is the chart, not one of its states", name.text),
                "name a state inside it",
            );
        }
        let help = format!("declare it: `state {};`", name.text.rsplit('.').next().unwrap_or_default());
        self.unknown(copy, name, "state", |checker| checker.state_names(copy), &help)
    }

    fn state_names(&self, copy: CopyId) -> Vec<&str> {
        self.states.keys().filter_map(|name| name.strip_prefix(&self.copies[copy].prefix)).collect()
    }

    pub(super) fn event_named(&mut self, copy: CopyId, name: &ast::Name) -> Option<EventId> {
        self.visible(copy, self.events.get(&*name.text)).or_else(|| {
            let help = format!("declare it at the top level: `event {};`", name.text);
            self.unknown(copy, name, "event", |checker| checker.events.keys().copied().collect(), &help)
        })
    }

    /// Reports a value that is not in scope.
    pub(super) fn unknown_value<T>(&mut self, copy: CopyId, name: &ast::Name, extra: &[&'a str]) -> Option<T> {
        let text = &*name.text;
        let owner = self.vars.get(&(copy, text)).map(|ids| self.model.vars[ids[0].index()].state);
        let help = if let Some(owner) = owner {
            format!("it belongs to `{}`; move its `var` to a state around both", self.model.state(owner).name.text)
        } else if self.find_function(copy, text).is_some() {
            format!("call it with brackets: `{text}()`")
        } else if self.states.contains_key(text) {
            format!("to ask about the state, write `active({text})`")
        } else if self.model.events.iter().take(1000).any(|event| event.params.iter().any(|param| param.0.text == text))
        {
            format!("name an event's values in the rule: `on Event({text})`")
        } else {
            let help = "declare it with `var`, `input` or `const`";
            return self.unknown(copy, name, "value", |checker| checker.value_names(copy, extra), help);
        };
        self.error(name.span, format!("no value `{text}` here"), help)
    }

    fn value_names<'s>(&'s self, copy: CopyId, extra: &[&'s str]) -> Vec<&'s str> {
        let vars = self.vars.keys().filter(|key| key.0 == copy).map(|key| &key.1);
        vars.chain(self.inputs.keys()).chain(self.copies[copy].constants.keys()).chain(extra).copied().collect()
    }

    /// Reports a name that nothing declares, unless an earlier error may have hidden its declaration.
    pub(super) fn unknown<T>(
        &mut self,
        copy: CopyId,
        name: &ast::Name,
        what: &str,
        candidates: impl for<'s> FnOnce(&'s Self) -> Vec<&'s str>,
        help: &str,
    ) -> Option<T> {
        let first_part = name.text.split('.').next().unwrap_or_default();
        let copy = &self.copies[copy];
        if copy.incomplete || copy.unit.tree.unsure.contains(first_part) || self.untyped.contains(first_part) {
            return None;
        }
        let candidates = if self.suggestion_budget > 0 { candidates(self) } else { Vec::new() };
        let cost = candidates.len() * name.text.len().div_ceil(10).pow(2);
        let error = match closest(&name.text, candidates) {
            Some(meant) => Diagnostic::at(name.span, format!("no {what} `{}`; did you mean `{meant}`?", name.text)),
            None => Diagnostic::at(name.span, format!("no {what} `{}`", name.text)).help(help),
        };
        self.suggestion_budget = self.suggestion_budget.saturating_sub(cost);
        self.errors.add(error);
        None
    }
}

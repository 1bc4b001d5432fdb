//! Which fields of the `context` become variables: the numbers and truths whose every update a chart can express.

use std::collections::HashSet;

use playchart_compiler::source::Span;
use playchart_core::Type;

use super::Reader;
use super::keys::LONGEST_NOTE;
use crate::draft::{Expr, ROOT, Var, VarKind};
use crate::js::Term;
use crate::translate::number;
use crate::value::{Data, Value, shown_as_object};

#[derive(Clone, PartialEq)]
pub struct Variable {
    name: String,
    ty: Type,
    first: Expr,
}

/// What one reading of the machine found out about the fields.
#[derive(Default)]
pub struct Updates {
    pub translated: HashSet<String>,
    /// Those that get a fraction.
    pub fractions: HashSet<String>,
    /// Those that the game's code writes.
    pub untranslated: HashSet<String>,
    /// Some of the game's code may write any field.
    pub any_untranslated: bool,
    /// The first action whose code is not in the file.
    pub unknown_action: Option<(Span, String)>,
}

impl Updates {
    /// The variables that can stay so, each with a type that holds its values.
    pub fn remaining(&self, variables: &[Variable]) -> Vec<Variable> {
        let stays = |name: &String| {
            let is_the_chart_s = self.translated.contains(name) || self.unknown_action.is_none();
            is_the_chart_s && !self.any_untranslated && !self.untranslated.contains(name)
        };
        let typed = |old: &Variable| Variable {
            ty: if self.fractions.contains(&old.name) { Type::Float } else { old.ty },
            ..old.clone()
        };
        variables.iter().filter(|variable| stays(&variable.name)).map(typed).collect()
    }
}

/// The context, or if that is a function, what it returns.
pub fn first_value(context: &Term) -> Term {
    context.called_by_machine(None).and_then(|function| function.result()).unwrap_or_else(|| context.clone())
}

/// The numbers and truths of a program's context. JSON has lost the code that updates them.
pub fn candidates(context: Option<&Value>) -> Vec<Variable> {
    let fields = context.into_iter().filter(|context| context.term.is_some()).flat_map(Value::fields);
    let typed = fields.filter_map(|field| match &field.value.data {
        Data::Bool(truth) => Some((field, (Expr::truth(*truth), Type::Bool))),
        Data::Number(text) => Some((field, number(text)?)),
        _ => None,
    });
    typed.map(|(field, (first, ty))| Variable { name: field.key.clone(), ty, first }).collect()
}

impl Reader<'_> {
    pub(super) fn declare_variables(&mut self, variables: &[Variable]) {
        for Variable { name, ty, first } in variables.iter().cloned() {
            let var = Var { kind: VarKind::Var, name: name.clone(), invented: false, ty, value: Some(first) };
            self.scope.vars.insert(name, (self.draft.declare(var), ty));
        }
    }

    /// Warns of what the game keeps.
    pub(super) fn explain_context(&mut self) {
        let Some(context) = self.input.context.filter(|context| !context.is_empty()) else { return };
        let kept: Vec<_> = context.fields().iter().filter(|field| !self.scope.vars.contains_key(&field.key)).collect();
        if !kept.is_empty() || self.scope.vars.is_empty() {
            let shown = if kept.is_empty() { context.shown() } else { shown_as_object(kept.iter().copied()) };
            self.draft.states[ROOT]
                .notes
                .extend((shown.len() <= LONGEST_NOTE).then(|| format!("The game keeps the context {shown}")));
            let names: Vec<_> = kept.iter().take(5).map(|field| format!("`{}`", field.key)).collect();
            let message = match (self.scope.vars.is_empty(), kept.len() > names.len()) {
                (true, _) => "the `context` is left to the game".into(),
                (_, false) => format!("a part of the `context` is left to the game: {}", names.join(", ")),
                (_, true) => format!("a part of the `context` is left to the game: {} and more", names.join(", ")),
            };
            let help =
                "a chart keeps only 32-bit numbers and truths whose every update is plain arithmetic in this file";
            self.draft.warn(context.span, message, help);
        }
        if let Some((span, name)) = self.updates.unknown_action.as_ref().filter(|_| !self.scope.vars.is_empty()) {
            let help = "the game cannot change a variable, so if this or other such code changes the context, write that in the chart";
            self.draft.warn(*span, format!("the code of `{name}` is not in this file"), help);
        }
    }
}

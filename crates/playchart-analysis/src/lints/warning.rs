//! A warning, and what the lints need to word one.

use playchart_compiler::diagnostic::Diagnostic;
use playchart_compiler::model::{Model, Rule};
use playchart_compiler::source::Span;
use playchart_core::outline::StateId;

/// One finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// The lint, such as `unused`.
    pub name: &'static str,
    /// Where it is, in the model's sources.
    pub span: Span,
    /// What is wrong, and why it matters.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// Another place that has a part in it, and what that part is.
    pub related: Option<(Span, &'static str)>,
    /// The state that it lies in.
    pub(super) state: StateId,
}

impl Warning {
    /// The same in the form of an error, to be shown as one is.
    pub fn diagnostic(&self) -> Diagnostic {
        let Self { span, message, help, related, .. } = self.clone();
        Diagnostic { span: Some(span), message, help: Some(help), related }
    }

    /// Whether it says that something is never needed, which a chart that uses this one may disprove.
    pub fn depends_on_users(&self) -> bool {
        matches!(self.name, "unreachable-state" | "shadowed-rule" | "impossible-rule" | "unused")
    }

    /// It gets its name later.
    pub(super) fn new(span: Span, state: StateId, message: impl Into<String>, help: impl Into<String>) -> Self {
        // This abridges long names.
        let Diagnostic { message, help, .. } = Diagnostic::placeless(message.into()).help(help.into());
        Self { name: "", span, state, message, help: help.unwrap_or_default(), related: None }
    }

    pub(super) fn at_rule(rule: &Rule, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(rule.span, rule.source, message, help)
    }

    pub(super) fn related(self, span: Span, label: &'static str) -> Self {
        Self { related: Some((span, label)), ..self }
    }
}

/// Where a state's `initial` or `lock` is, or else its name.
pub fn keyword(model: &Model, state: StateId, word: &str) -> Span {
    let state = model.state(state);
    let is_it = |span: &&Span| &model.sources[span.file as usize].text()[span.range()] == word;
    *state.keywords.iter().find(is_it).unwrap_or(&state.name.span)
}

/// Such as "a, b and c", or with more than `most` of them "a, b and 7 more".
pub fn listed(items: impl Iterator<Item = String>, most: usize) -> String {
    let mut items: Vec<_> = items.collect();
    if items.len() > most {
        let more = items.split_off(most - 1).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

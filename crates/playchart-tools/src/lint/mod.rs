//! Finds what is legal in a chart but is most likely a mistake.

mod unused;

use playchart_compiler::model::Model;
use playchart_compiler::source::Span;

/// One finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
}

/// Every warning for a chart and its sub-charts, in the order of the files.
pub fn lint(model: &Model) -> Vec<Warning> {
    let mut warnings = unused::find(model);
    warnings.sort_by_key(|warning| warning.span);
    warnings
}

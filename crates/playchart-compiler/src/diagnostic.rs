//! Errors with their places, and how they are shown.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet, Title};

use crate::source::{Source, Span};

/// Past this many errors a file is surely not a chart, and reading on would only take time.
pub const MOST_ERRORS: usize = 1000;
/// How many bytes of a long line are shown on either side of an error.
const CONTEXT: usize = 100;
/// How many bytes of a long name a message quotes.
const LONGEST_QUOTE: usize = 120;

/// One error.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// Where it is, unless it concerns a whole file.
    pub span: Option<Span>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Another place that has a part in it, and what that part is.
    pub related: Option<(Span, &'static str)>,
}

impl Diagnostic {
    /// An error at a place.
    pub fn at(span: Span, message: impl Into<String>) -> Self {
        Self { span: Some(span), ..Self::placeless(message) }
    }

    /// An error about a whole file.
    pub fn placeless(message: impl Into<String>) -> Self {
        Self { span: None, message: with_short_quotes(message.into()), help: None, related: None }
    }

    /// Adds the remedy.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(with_short_quotes(help.into())), ..self }
    }

    /// Adds a second place.
    #[must_use]
    pub fn related(self, span: Span, label: &'static str) -> Self {
        Self { related: Some((span, label)), ..self }
    }

    /// The message with `file:line:column` and the line itself.
    pub fn render(&self, sources: &[Source], color: bool) -> String {
        self.render_under(Level::ERROR.primary_title(&self.message), sources, color)
    }

    /// The same as a warning of the lint `name`.
    pub fn render_warning(&self, name: &str, sources: &[Source], color: bool) -> String {
        self.render_under(Level::WARNING.primary_title(&self.message).id(name), sources, color)
    }

    fn render_under<'a>(&'a self, title: Title<'a>, sources: &'a [Source], color: bool) -> String {
        let mut group = Group::with_title(title);
        if let Some(span) = self.span {
            group = excerpt(group, sources, span, AnnotationKind::Primary, None);
        }
        if let Some((span, label)) = self.related {
            group = excerpt(group, sources, span, AnnotationKind::Context, Some(label));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        if color { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// The start of a name that is too long to quote whole.
pub(crate) fn abridged(name: &str) -> Cow<'_, str> {
    if name.len() <= LONGEST_QUOTE {
        return name.into();
    }
    format!("{}...", &name[..name.floor_char_boundary(LONGEST_QUOTE - 3)]).into()
}

/// Abridges whatever stands between backticks.
fn with_short_quotes(message: String) -> String {
    if message.len() <= LONGEST_QUOTE {
        return message;
    }
    let parts = message.split('`').enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { abridged(part) } else { part.into() }).collect::<Vec<_>>().join("`")
}

/// Hands the renderer one line at most, so that the time for each error does not grow with the file.
fn excerpt<'a>(
    group: Group<'a>,
    sources: &'a [Source],
    span: Span,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Group<'a> {
    let source = &sources[span.file as usize];
    let (text, line, number) = (source.text(), source.line_around(span.start), source.line_number(span.start) as usize);
    let start = span.start as usize;
    let from = text.ceil_char_boundary(line.start.max(start.saturating_sub(CONTEXT)));
    let to = text.floor_char_boundary(line.end.min(start + CONTEXT));
    let marked = kind.span(start - from..to.min(span.end as usize) - from).label(label);
    let snippet = Snippet::source(&text[from..to]).line_start(number).annotation(marked);
    if from == line.start {
        return group.element(snippet.path(&source.name));
    }
    group.element(Origin::path(&source.name).line(number).char_column(source.column(span.start))).element(snippet)
}

/// Collects errors, each once: a sub-chart is checked anew wherever it is placed.
#[derive(Debug, Default)]
pub(crate) struct Errors {
    seen: HashSet<Diagnostic>,
}

impl Errors {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        if !self.is_full() {
            self.seen.insert(diagnostic);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.seen.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.seen.len() >= MOST_ERRORS
    }

    pub fn into_report(self, sources: Vec<Source>) -> Report {
        let full = self.is_full();
        let mut diagnostics: Vec<_> = self.seen.into_iter().collect();
        diagnostics.sort_by(|a, b| (a.span, &a.message, &a.help).cmp(&(b.span, &b.message, &b.help)));
        diagnostics.extend(full.then(|| Diagnostic::placeless(format!("stopped after {MOST_ERRORS} errors"))));
        Report { diagnostics, sources }
    }
}

/// Every error of one compilation, in the order of the files.
#[derive(Clone, Debug)]
pub struct Report {
    /// The errors.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that their spans point into.
    pub sources: Vec<Source>,
}

impl Report {
    /// A file that could not be read at all.
    pub fn unreadable(name: impl fmt::Display, cause: &str) -> Self {
        Self { diagnostics: vec![Diagnostic::placeless(format!("cannot read {name}: {cause}"))], sources: Vec::new() }
    }

    /// All the errors, with an empty line between them.
    pub fn render(&self, color: bool) -> String {
        self.diagnostics.iter().map(|error| error.render(&self.sources, color)).collect::<Vec<_>>().join("\n\n")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Report {}

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 100;
    if typed.len() > LONGEST {
        return None;
    }
    let lower = typed.to_lowercase();
    let last_part = |name: &'a str| name.rsplit('.').next().unwrap_or(name);
    let allowed = (typed.chars().count() / 3).max(usize::from(typed.len() > 2));
    let distance = |name: &'a str| match last_part(name) == typed.rsplit('.').next().unwrap_or(typed) {
        true => 1,
        false if name.len().abs_diff(typed.len()) > 4 * allowed => usize::MAX,
        false => strsim::osa_distance(&lower, &name.to_lowercase()),
    };
    let candidates = candidates.into_iter().filter(|&name| name.len() <= 2 * LONGEST && name != typed);
    let best = candidates.map(|name| (distance(name), name)).min();
    best.filter(|&(distance, _)| distance <= allowed.max(usize::from(typed.contains('.')))).map(|(_, name)| name)
}

//! Renaming. A clash is found by checking the renamed charts: every name must refer to what it did.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use playchart_compiler::source::Span;
use playchart_compiler::syntax::{self, NAME_HELP};

use super::analysis::{Analysis, Project};
use super::references::Uses;
use super::scope::Scopes;
use super::symbol::{Symbol, SymbolKind};
use crate::text::{Splice, spliced, without_element, without_tokens};

/// The splices for each file of `uses`, by its key. The error says why the new name is refused.
///
/// The old name is kept in `was` if saves may hold it.
pub fn rename<'a>(
    project: &impl Project,
    uses: &'a Uses,
    new: &str,
    may_be_saved: bool,
) -> Result<BTreeMap<&'a Path, Vec<Splice>>, String> {
    let (old, new) = (&*uses.name, new.trim());
    if !syntax::is_name(new) {
        return Err(format!("`{new}` is not a name: {NAME_HELP}"));
    }
    if new == "_" {
        return Err("`_` cannot be the new name, since in a pattern it ignores a value".into());
    }
    if new == old {
        return Ok(BTreeMap::new());
    }
    let refuse = |cause| format!("cannot rename `{old}` to `{new}`: {cause}");
    let splices = splices(uses, new, may_be_saved).map_err(refuse)?;
    let renamed: Vec<_> =
        splices.iter().map(|(&key, splices)| (key, spliced(&uses.files[key].text, splices))).collect();
    let texts = renamed.iter().map(|(key, text)| (*key, &**text)).collect();
    let shifts = Shifts::new(&splices);
    for before in &uses.charts {
        shifts.compare(before, &Analysis::new(project, &before.files[0], &texts), [old, new]).map_err(refuse)?;
    }
    Ok(splices)
}

fn splices<'a>(uses: &'a Uses, new: &str, may_be_saved: bool) -> Result<BTreeMap<&'a Path, Vec<Splice>>, String> {
    let mut files = BTreeMap::new();
    for (key, found) in &uses.files {
        let spans = found.starts.iter().map(|&start| Span { file: 0, start, end: start + uses.name.len() as u32 });
        let mut splices: Vec<_> = spans.clone().map(|span| (span.range(), new.to_owned())).collect();
        if let Some(chart) = uses.charts.iter().find(|chart| chart.files[0].key == *key) {
            for symbol in spans.filter_map(|span| chart.symbol(span)).filter(|symbol| symbol.kind.is_saved()) {
                splices.extend(update_was(chart, symbol, new, may_be_saved)?);
            }
        }
        splices.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        files.insert(&**key, splices);
    }
    Ok(files)
}

/// For each file by its key, where each splice ends before and after they are made.
struct Shifts<'a>(BTreeMap<&'a Path, Vec<(usize, usize)>>);

impl<'a> Shifts<'a> {
    fn new(files: &BTreeMap<&'a Path, Vec<Splice>>) -> Self {
        let ends = |splices: &[Splice]| {
            let ends = splices.iter().scan((0, 0), |(old_end, new_end), (bytes, text)| {
                *new_end += bytes.start - std::mem::replace(old_end, bytes.end) + text.len();
                Some((*old_end, *new_end))
            });
            ends.collect()
        };
        Self(files.iter().map(|(&key, splices)| (key, ends(splices))).collect())
    }

    /// The file of a span, and where the span starts after the edits.
    fn moved(&self, chart: &Analysis, span: Span) -> (u32, u32) {
        let (ends, start) = (self.0.get(chart.key(span)).map_or(&[][..], Vec::as_slice), span.start as usize);
        let last = ends[..ends.partition_point(|&(old_end, _)| old_end <= start)].last();
        (span.file, last.map_or(start, |(old_end, new_end)| new_end + start - old_end) as u32)
    }

    /// Fails if the edits give a chart a new error, or change what either of the names refers to.
    fn compare(&self, before: &Analysis, after: &Analysis, names: [&str; 2]) -> Result<(), String> {
        let moved = |span| self.moved(before, span);
        let errors: HashSet<_> = before.index.errors.iter().map(|error| error.span.map(moved)).collect();
        let place = |span: Span| (span.file, span.start);
        if let Some(error) = after.index.errors.iter().find(|error| !errors.contains(&error.span.map(place))) {
            let at = error.span.map(|span| format!(" ({})", shown(after, span)));
            return Err(error.message.clone() + &at.unwrap_or_default());
        }
        // The compiler does not see a declaration that has an error of syntax, or that follows a grave one.
        if !after.index.errors.is_empty() {
            let scopes = Scopes::new(after, |name| name == names[1]);
            let mut named = after.symbols().filter(|symbol| symbol.text() == names[1]);
            if let Some(duplicate) = named.find_map(|symbol| scopes.duplicate(symbol)) {
                return Err(format!("that name would be declared twice ({})", shown(after, duplicate)));
            }
        }
        let meanings = before.mentions_of(names).into_iter().map(|it| (moved(it.span), moved(it.declaration)));
        let meanings: HashSet<_> = meanings.collect();
        // A name that was unknown may well mean the renamed thing.
        let changed = after.mentions_of(names).into_iter().find(|it| {
            !meanings.contains(&(place(it.span), place(it.declaration)))
                && !errors.contains(&Some(place(it.span)))
                && it.span != it.declaration
        });
        changed.map_or(Ok(()), |it| {
            let (at, declared) = (shown(after, it.span), shown(after, it.declaration));
            Err(format!("the name at {at} would come to mean the one declared at {declared}"))
        })
    }
}

fn shown(chart: &Analysis, span: Span) -> String {
    let source = chart.source(span.file);
    format!("{}:{}", source.name, source.line_number(span.start))
}

/// What a declaration's `was` needs when it gets a new name, since saves match by name.
fn update_was(chart: &Analysis, symbol: Symbol<'_>, new: &str, may_be_saved: bool) -> Result<Vec<Splice>, String> {
    let old = symbol.text();
    let may_clash =
        |other: &Symbol<'_>| other.kind == symbol.kind && other.scope() == symbol.scope() && *other != symbol;
    for other in chart.symbols().filter(may_clash) {
        // Two of one name are a mistake, and the other one keeps that name.
        if other.text() == old {
            return Ok(Vec::new());
        }
        if let Some(name) = other.earlier_names().map(|name| name.text()).find(|name| [new, old].contains(name)) {
            let (other, noun) = (other.text(), symbol.kind.noun());
            return Err(format!("`{other}` has `was {name}`, so a saved `{name}` could be either {noun}"));
        }
    }
    let earlier: Vec<_> = symbol.earlier_names().collect();
    let after = |node: syntax::Node<'_>, text| vec![(node.range().end..node.range().end, text)];
    Ok(match (&earlier[..], earlier.iter().find(|name| name.text() == new)) {
        // This undoes the last rename.
        ([only], Some(_)) => without_tokens(only.tree(), only.tokens().start - 1..only.tokens().end).collect(),
        ([.., last], Some(back)) if last == back || !may_be_saved => without_element(*back),
        _ if !may_be_saved || earlier.iter().any(|name| name.text() == old) => Vec::new(),
        (_, Some(back)) => vec![(back.range(), old.into())],
        // After an event or a variant, a comma would start the next one.
        ([.., last], None) if matches!(symbol.kind, SymbolKind::Event | SymbolKind::Variant) => {
            after(*last, format!(" was {old}"))
        }
        ([.., last], None) => after(*last, format!(", {old}")),
        ([], None) => after(symbol.name, format!(" was {old}")),
    })
}

//! Comments such as `// allow(unused, undone-move)`.

use std::iter::successors;
use std::ops::Range;

use foldhash::HashMap;
use playchart_compiler::diagnostic::closest;
use playchart_compiler::model::Model;
use playchart_compiler::source::Span;
use playchart_compiler::syntax::{self, Kind, Node, NodeKind, Tree};
use playchart_core::outline::StateId;

use super::warning::Warning;

pub struct Allowances<'m> {
    model: &'m Model,
    /// For each name, what it covers, in order. No span ends before the one ahead of it does.
    covered: HashMap<&'m str, Vec<Span>>,
}

impl<'m> Allowances<'m> {
    /// It also gives a warning for each name that is none of the `lints`.
    pub fn new(model: &'m Model, lints: &[&str]) -> (Self, Vec<Warning>) {
        let (mut covered, mut unknown) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        for (file, source) in (0..).zip(&model.sources).filter(|(_, source)| source.text().contains("allow")) {
            for (name, Range { start, end }) in names_in_file(source.text()) {
                covered.entry(name).or_default().push(Span { file, start, end });
                let start = (name.as_ptr().addr() - source.text().as_ptr().addr()) as u32;
                let span = Span { file, start, end: start + name.len() as u32 };
                unknown.extend((!lints.contains(&name)).then(|| unknown_name(span, name, lints)));
            }
        }
        for spans in covered.values_mut() {
            spans.sort_unstable();
            spans.dedup_by(|inner, outer| inner.file == outer.file && inner.end <= outer.end);
        }
        (Self { model, covered }, unknown)
    }

    /// A comment counts at the warning itself, and at each state that places the sub-chart in which it lies.
    pub fn allow(&self, warning: &Warning) -> bool {
        let Some(spans) = self.covered.get(warning.name) else { return false };
        let is_covered = |place: Span| {
            let before = &spans[..spans.partition_point(|span| (span.file, span.start) <= (place.file, place.start))];
            before.last().is_some_and(|span| span.file == place.file && place.start < span.end)
        };
        let outward = |&state: &StateId| (state != StateId::CHART).then(|| self.model.state(state).parent);
        let around = successors(Some(warning.state), outward).take_while(|&state| state != StateId::CHART);
        let mut placers = around.map(|state| self.model.state(state).name.span);
        is_covered(warning.span) || placers.any(|place| place.file != warning.span.file && is_covered(place))
    }
}

fn unknown_name(span: Span, name: &str, lints: &[&str]) -> Warning {
    let meant = closest(name, lints.iter().copied()).map(|meant| format!("did you mean `{meant}`?"));
    let help = meant.unwrap_or_else(|| format!("the lints are {}", lints.join(", ")));
    Warning::new(span, StateId::CHART, format!("there is no lint `{name}`, so this allows nothing"), help)
}

/// Each name that a comment allows, with what that covers.
fn names_in_file(text: &str) -> Vec<(&str, Range<u32>)> {
    // `line` is what a comment at the end of the current line covers.
    let (tree, mut line, mut names) = (Tree::parse(text), 0..0, Vec::new());
    for (index, token) in tree.tokens().iter().enumerate() {
        // One that a token follows in its line, as in `a, /* allow(unused) */ b`, is for that token.
        let mut is_trailing = index > 0 && (token.starts_line || token.kind == Kind::Mark(b'}'));
        for part in syntax::trivia(&text[tree.gap(index)]) {
            let next_item = || token.span.start..item_around(tree.owner(index)).span().end;
            names.extend(names_in(part).map(|name| (name, if is_trailing { line.clone() } else { next_item() })));
            is_trailing &= !part.contains('\n');
        }
        let end = if token.kind == Kind::Mark(b'{') { tree.owner(index).span().end } else { token.span.end };
        line = if token.starts_line { token.span.start..end } else { line.start..end.max(line.end) };
    }
    names
}

/// The names in a comment that starts with `allow(...)`.
fn names_in(comment: &str) -> impl Iterator<Item = &str> {
    let words = comment.trim_start_matches(['/', '*']).trim_start();
    let list = words.strip_prefix("allow").and_then(|rest| rest.trim_start().strip_prefix('(')?.split_once(')'));
    list.into_iter().flat_map(|list| list.0.split(',')).map(str::trim).filter(|name| !name.is_empty())
}

/// The item or statement that a node is part of, or else the whole file.
fn item_around(node: Node<'_>) -> Node<'_> {
    let is_list = |node: Node<'_>| matches!(node.kind(), NodeKind::Body | NodeKind::Block) || node.parent().is_none();
    node.ancestors().find(|node| node.parent().is_none_or(is_list)).unwrap_or(node)
}

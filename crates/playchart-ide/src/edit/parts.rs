//! The items of a file, and the parts of each that can be typed on their own.

use std::collections::HashMap;
use std::ops::Range;

use playchart_compiler::syntax::{Node, NodeKind, Tree, trivia};
use serde::{Deserialize, Serialize};

use super::At;
use super::document::Documents;
use super::layout::{children, dedented, indent_inside, indent_of, reindented};
use crate::names::{holder_of, item_of};
use crate::text::{Splice, is_comment, without_tokens};

/// How an editor shows an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ItemKind {
    /// The chart itself.
    Chart,
    /// A state of any kind.
    State,
    /// A rule.
    Rule,
    /// `enter { .. }` or its like.
    Hook,
    /// A declaration, a `run`, the setting of a tag, or text that does not parse.
    Other,
}

/// A part of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// What follows `was`.
    Was,
    /// Such as `force on Hit(damage)` or `when near for 1s`.
    Trigger,
    /// What follows `if`.
    Guard,
    /// What follows `->`.
    Move,
    /// What the braces of a rule or a hook hold.
    Block,
    /// All of an [`ItemKind::Other`] but its `;`.
    Whole,
}

/// The chart, or something that it or a state holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Item {
    /// What it is.
    pub kind: ItemKind,
    /// Of a chart or a state, its name.
    pub name: Option<String>,
    /// The index of the item that holds it.
    pub parent: Option<usize>,
    /// From its first token to its last.
    pub range: Range<usize>,
    /// The parts that can be set, each with its text, which is empty if it is absent.
    pub parts: Vec<(Part, String)>,
}

/// Every item of a file in written order, whatever errors it has.
pub fn items(text: &str) -> Vec<Item> {
    let (tree, mut indices, mut items) = (Tree::parse(text), HashMap::new(), Vec::new());
    let is_listed = |&node: &Node<'_>| {
        node.kind() == NodeKind::Chart
            || (holder_of(node).is_some() && item_of(node) == node && node.kind() != NodeKind::Body)
    };
    for node in tree.root().descendants().filter(is_listed).filter(|node| !node.range().is_empty()) {
        indices.insert(node, items.len());
        let parts = parts_of(node).iter().map(|&part| (part, text_of(node, part).unwrap_or_default())).collect();
        let parent = holder_of(node).and_then(|holder| indices.get(&holder)).copied();
        let kind = kind_of(node);
        let name = node.child(NodeKind::Name).filter(|_| matches!(kind, ItemKind::Chart | ItemKind::State));
        items.push(Item { kind, name: name.map(|name| name.text().into()), parent, range: node.range(), parts });
    }
    items
}

fn kind_of(item: Node<'_>) -> ItemKind {
    match item.kind() {
        NodeKind::Chart => ItemKind::Chart,
        NodeKind::State if !item.is_broken() => ItemKind::State,
        NodeKind::Rule if !item.is_broken() => ItemKind::Rule,
        NodeKind::Hook if !item.is_broken() => ItemKind::Hook,
        _ => ItemKind::Other,
    }
}

fn parts_of(item: Node<'_>) -> &'static [Part] {
    match (kind_of(item), item.child_that(NodeKind::is_trigger).map(Node::kind)) {
        (ItemKind::Chart | ItemKind::State, _) => &[Part::Was],
        (ItemKind::Rule, None | Some(NodeKind::When)) => &[Part::Trigger, Part::Move, Part::Block],
        (ItemKind::Rule, _) => &[Part::Trigger, Part::Guard, Part::Move, Part::Block],
        (ItemKind::Hook, _) => &[Part::Block],
        (ItemKind::Other, _) => &[Part::Whole],
    }
}

/// The end of the trigger of a rule, or of a bare `else`.
fn trigger_end(rule: Node<'_>) -> usize {
    rule.child_that(NodeKind::is_trigger).map_or(rule.range().start + rule.first_word().len(), |it| it.range().end)
}

/// For a part that follows a keyword: its node if it is there, that keyword, and where it would go.
fn clause(item: Node<'_>, part: Part) -> Option<(Option<Node<'_>>, &'static str, usize)> {
    let guard = item.child(NodeKind::Guard);
    Some(match part {
        Part::Was => (item.child(NodeKind::Was), "was", item.child(NodeKind::Name)?.range().end),
        Part::Guard => (guard, "if", trigger_end(item)),
        Part::Move => {
            let before = guard.or(item.child(NodeKind::Values)).map_or(trigger_end(item), |it| it.range().end);
            (item.child_that(NodeKind::is_move), "->", before)
        }
        Part::Trigger | Part::Block | Part::Whole => return None,
    })
}

/// The bytes of a clause after its keyword.
fn after_keyword(clause: Node<'_>) -> Range<usize> {
    clause.range().start + clause.first_word().len()..clause.range().end
}

fn text_of(item: Node<'_>, part: Part) -> Option<String> {
    let text = match part {
        Part::Was | Part::Guard | Part::Move => dedented(item, after_keyword(clause(item, part)?.0?)),
        Part::Trigger => dedented(item, item.range().start..trigger_end(item)),
        Part::Whole => dedented(item, item.range().start..item.range().end - usize::from(item.text().ends_with(';'))),
        Part::Block => {
            let block = item.child(NodeKind::Block)?;
            let inside = block.text().strip_prefix('{').unwrap_or(block.text());
            let indent = block.children().next().filter(|&first| indent_of(first) != indent_of(item)).map(indent_of);
            reindented(inside.strip_suffix('}').unwrap_or(inside), indent.unwrap_or(&indent_inside(item)), "")
        }
    };
    Some(text.trim().into())
}

/// Ends the line if the text ends in a `//` comment, so that code can follow it.
pub fn with_comment_ended(text: &str) -> String {
    if trivia(text).last().is_some_and(|last| last.starts_with("//")) { format!("{text}\n") } else { text.into() }
}

/// Items or statements, with the last `;` added if they parse no other way. `open` is what they stand in.
fn terminated(text: &str, open: &str) -> String {
    let wrapped = format!("chart C {{ {open}\n{text}\n{}", "}".repeat(1 + open.matches('{').count()));
    let parts: Vec<_> = trivia(text).collect();
    let code = parts.iter().rposition(|part| !is_comment(part) && !part.trim().is_empty());
    match code.filter(|&last| parts[last] != ";" && !Tree::parse(&wrapped).errors().is_empty()) {
        Some(last) => [&parts[..=last], &[";"], &parts[last + 1..]].concat().concat(),
        None => text.into(),
    }
}

/// The splices that give an item's part this text.
pub fn replacing(item: Node<'_>, part: Part, text: &str) -> Vec<Splice> {
    let inline = |text: &str| reindented(&with_comment_ended(text), "", indent_of(item));
    match (part, clause(item, part)) {
        (_, Some((Some(node), ..))) if text.is_empty() => without_tokens(item.tree(), node.tokens()).collect(),
        (_, Some((None, ..))) if text.is_empty() => Vec::new(),
        (_, Some((Some(node), ..))) => vec![(after_keyword(node), format!(" {}", inline(text)))],
        (_, Some((None, keyword, at))) => vec![(at..at, format!(" {keyword} {}", inline(text)))],
        (Part::Trigger, _) => vec![(item.range().start..trigger_end(item), inline(text))],
        (Part::Block, _) => vec![block(item, &terminated(text, "enter {"))],
        (Part::Whole, _) => vec![(item.range(), inline(&terminated(text, "")))],
        (Part::Was | Part::Guard | Part::Move, None) => Vec::new(),
    }
}

fn block(item: Node<'_>, statements: &str) -> Splice {
    let (tree, inside) = (item.tree(), indent_inside(item));
    let old = item.child(NodeKind::Block);
    let was_open = old.is_some_and(|old| old.text().contains('\n'));
    let new = match statements {
        "" if item.kind() == NodeKind::Rule => ";".into(),
        "" => "{}".into(),
        _ if !was_open && !with_comment_ended(statements).contains('\n') => format!("{{ {statements} }}"),
        _ => format!("{{\n{inside}{}\n{}}}", reindented(statements, "", &inside), indent_of(item)),
    };
    let end = item.range().end;
    match old {
        Some(old) if new == ";" && tree.text()[tree.gap(old.tokens().start)].trim().is_empty() => {
            (tree.gap(old.tokens().start).start..end, new)
        }
        Some(old) => (old.range(), new),
        None => (end - usize::from(item.text().ends_with(';'))..end, if new == ";" { new } else { format!(" {new}") }),
    }
}

pub fn set(documents: &mut Documents<'_>, at: At, part: Part, text: &str) -> Result<At, String> {
    let document = documents.get(at.file)?;
    let item = document.item(at.offset)?;
    if !parts_of(item).contains(&part) {
        return Err(format!("that item has no {}", format!("{part:?}").to_lowercase()));
    }
    if part == Part::Trigger && text.is_empty() {
        return Err("a rule needs a trigger, such as `on Hit` or `after 1s`".into());
    }
    if text_of(item, part).unwrap_or_default() != text {
        document.splice(replacing(item, part, text));
    }
    // The new text may start with a comment.
    let first = document.tree.tokens().iter().map(|token| token.span.start as usize).find(|&start| start >= at.offset);
    Ok(At { offset: first.unwrap_or(at.offset), ..at })
}

pub fn add_item(documents: &mut Documents<'_>, state: At, text: &str) -> Result<At, String> {
    let text = terminated(text, "");
    let alone = Tree::parse(&format!("chart C {{\n{text}\n}}"));
    let item = alone.root().child(NodeKind::Chart).and_then(|chart| children(chart).next());
    let kind = item.ok_or("type an item, such as `tag clip = \"run\"` or `var count: int`")?.kind();
    let document = documents.get(state.file)?;
    let holder = document.holder(state.offset)?;
    // What only a chart can declare goes there, whichever state is selected.
    let chart = holder.ancestors().find(|around| around.kind() == NodeKind::Chart).filter(|_| kind.is_top_level_only());
    let holder = chart.unwrap_or(holder).range().start;
    Ok(At { offset: document.insert(holder, None, kind, &text)?, ..state })
}

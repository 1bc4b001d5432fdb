//! The gestures on states.

use std::collections::{HashMap, HashSet};

use playchart_compiler::syntax::{NAME_HELP, Node, NodeKind, Tree, ast, is_name};

use super::delete::{links_into, unlink_after};
use super::document::{Documents, STALE};
use super::layout::{children, indent_of, reindented};
use super::project::InMemory;
use super::{At, StateKind};
use crate::names::{self, Symbol, Uses, holder_of, item_of, states_in, symbols};
use crate::text::{spliced, without_tokens};

const STATE: &[NodeKind] = &[NodeKind::State];

fn name_of(state: Node<'_>) -> Result<Node<'_>, String> {
    state.child(NodeKind::Name).filter(|name| !name.is_broken()).ok_or_else(|| "that state has no name".into())
}

fn refuse_taken(tree: &Tree, name: &str) -> Result<(), String> {
    if !is_name(name) {
        return Err(format!("`{name}` is not a name: {NAME_HELP}"));
    }
    match states_in(tree.root()).find(|state| state.text() == name || state.earlier_names().any(|it| it.text() == name))
    {
        Some(state) if state.text() == name => Err(format!("there is already a state named `{name}`")),
        Some(state) => Err(format!("`{}` has `was {name}`, so a saved `{name}` could be either state", state.text())),
        None => Ok(()),
    }
}

pub fn add(documents: &mut Documents<'_>, parent: At, name: &str) -> Result<At, String> {
    let document = documents.get(parent.file)?;
    refuse_taken(&document.tree, name)?;
    Ok(At { offset: document.insert(parent.offset, None, NodeKind::State, &format!("state {name};"))?, ..parent })
}

pub fn rename(documents: &mut Documents<'_>, at: At, new: &str, may_be_saved: bool) -> Result<At, String> {
    let document = documents.get(at.file)?;
    let (name, state) = (name_of(document.holder(at.offset)?)?.range().start, document.mark(at.offset));
    let project = InMemory(documents.project.0);
    let uses = Uses::of(&project, project.analyze(at.file), name).ok_or(STALE)?;
    for (key, splices) in names::rename(&project, &uses, new, may_be_saved)? {
        documents.get(project.index_of(key).ok_or(STALE)?)?.splice(splices);
    }
    Ok(At { offset: documents.get(at.file)?.offset(state)?, ..at })
}

pub fn set_kind(documents: &mut Documents<'_>, at: At, kind: StateKind) -> Result<At, String> {
    let document = documents.get(at.file)?;
    let old = document.item_of_kind(at.offset, STATE)?.first_word();
    let new = match kind {
        StateKind::State => "state",
        StateKind::Parallel => "parallel",
        StateKind::Final => "final",
    };
    document.splice(vec![(at.offset..at.offset + old.len(), new.into())]);
    Ok(at)
}

pub fn set_initial(documents: &mut Documents<'_>, at: At) -> Result<At, String> {
    let document = documents.get(at.file)?;
    let mark = document.mark(at.offset);
    let state = document.item_of_kind(at.offset, STATE)?;
    let (name, parent) = (name_of(state)?.name(), holder_of(state).ok_or(STALE)?);
    if parent.kind() == NodeKind::State && ast::StateKind::of(parent) == ast::StateKind::Parallel {
        return Err("a `parallel` state enters all of its children".into());
    }
    let is_first = children(parent).find(|item| item.kind() == NodeKind::State) == Some(state);
    let initial = children(parent).find(|item| item.kind() == NodeKind::Initial);
    match initial {
        // The states of a sub-chart come before those of the body.
        None if is_first && parent.child(NodeKind::SubChart).is_none() => {}
        None => _ = document.insert(parent.range().start, None, NodeKind::Initial, &format!("initial {name};"))?,
        Some(initial) => {
            // With `history`, it is the child for the first entry.
            let (first, text) = match initial.child(NodeKind::History) {
                Some(history) => {
                    let fallback = history.child(NodeKind::Fallback);
                    (fallback.map_or(history.tokens().end, |it| it.tokens().start), format!(" else {name}"))
                }
                None => (initial.tokens().start + 1, format!(" {name}")),
            };
            let (tree, end) = (initial.tree(), initial.tokens().end - usize::from(initial.text().ends_with(';')));
            let start = tree.gap(first).start;
            document.splice(without_tokens(tree, first..end).chain([(start..start, text)]).collect());
        }
    }
    Ok(At { offset: document.offset(mark)?, ..at })
}

pub fn duplicate(documents: &mut Documents<'_>, at: At, name: &str) -> Result<At, String> {
    documents.get(at.file)?.item_of_kind(at.offset, STATE)?;
    let chart = documents.project.analyze(at.file);
    let document = documents.get(at.file)?;
    let state = document.item(at.offset)?;
    refuse_taken(&document.tree, name)?;

    let all_names = symbols(&document.tree).flat_map(|it| it.earlier_names().chain([it.name])).map(Node::name);
    let mut taken: HashSet<_> = all_names.chain([name.into()]).collect();
    let mut new_name = |old: Symbol<'_>| {
        let stem = old.text().trim_end_matches(|last: char| last.is_ascii_digit());
        let mut numbered = (2..).map(|number| format!("{stem}{number}"));
        if old.node == state { Some(name.into()) } else { numbered.find(|name| taken.insert(name.clone())) }
    };
    let new_names: HashMap<_, _> = states_in(state).filter_map(|old| Some((old.name.span(), new_name(old)?))).collect();
    let mentions = chart.resolve_each(state.tokens());
    let renamed = mentions.filter_map(|it| Some((it.span.range(), new_names.get(&it.declaration)?.clone())));
    // No save holds the copy, so it gets no `was`.
    let earlier_names = state.descendants().filter(|node| node.kind() == NodeKind::Was);
    let mut splices: Vec<_> =
        earlier_names.flat_map(|was| without_tokens(was.tree(), was.tokens())).chain(renamed).collect();
    splices.sort_by_key(|(bytes, _)| bytes.start);
    let copy = spliced(&document.tree.text()[..state.range().end], &splices);
    let text = reindented(&copy[at.offset..], indent_of(state), "");

    let parent = holder_of(state).ok_or(STALE)?;
    let place = children(parent).position(|item| item == state).map(|index| index + 1);
    Ok(At { offset: document.insert(parent.range().start, place, NodeKind::State, &text)?, ..at })
}

pub fn relocate(documents: &mut Documents<'_>, at: At, parent: At, before: Option<At>) -> Result<At, String> {
    if [Some(parent), before].into_iter().flatten().any(|other| other.file != at.file) {
        return Err("a state cannot move into another file".into());
    }
    documents.get(at.file)?.item_of_kind(at.offset, STATE)?;
    let mut links = links_into(documents, at)?;
    let document = documents.get(at.file)?;
    let (state, holder) = (document.item(at.offset)?, document.holder(parent.offset)?);
    if holder.ancestors().any(|around| around == state) {
        return Err("a state cannot move into itself".into());
    }
    let next = before.map(|before| document.item(before.offset)).transpose()?;
    let place =
        next.map(|next| children(holder).position(|item| item == next).ok_or("that is not a place in this state"));
    let next_state =
        std::iter::successors(state.next_sibling(), |item| item.next_sibling()).find(|it| it.kind() == NodeKind::State);
    if holder_of(state) == Some(holder) && (next == Some(state) || next == next_state) {
        return Ok(at);
    }
    // An `initial` names only states inside its own, and its scores only children.
    links.retain(|link| {
        let name = document.tree.covering(link.offset..link.offset + 1);
        let (item, is_scored) = (item_of(name), name.parent().is_some_and(|it| it.kind() == NodeKind::Target));
        let stays_inside =
            holder.ancestors().take(if is_scored { 1 } else { usize::MAX }).any(|it| Some(it) == holder_of(item));
        link.file == at.file && item.kind() == NodeKind::Initial && !stays_inside
    });
    let place = place.transpose()?;
    let moved = unlink_after(documents, links, |documents| {
        let document = documents.get(at.file)?;
        let offset = document.relocate(at.offset..=at.offset, parent.offset, place)?;
        Ok(document.mark(offset))
    })?;
    Ok(At { offset: documents.get(at.file)?.offset(moved)?, ..at })
}

//! What the visual editor asks of a chart's text. Nothing is kept between calls, and the disk is never read.
//!
//! A gesture changes only the items that it is about, so comments and layout elsewhere stay byte for byte. A file that
//! had the standard layout keeps it. All offsets are in bytes, and all lines end in `\n`.

mod assist;
mod declare;
mod delete;
mod document;
mod highlight;
mod layout;
mod parts;
mod project;
mod rules;
mod states;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use assist::{Completion, Fix, Problem, complete, diagnostics};
#[cfg(feature = "lsp")]
pub(crate) use declare::Declaration;
use document::Documents;
pub use highlight::highlights;
pub use parts::{Item, ItemKind, Part, items};

/// The path and the text of a chart and of each file that it uses, the chart's own first.
pub type Files = [(String, String)];

/// An item, by where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct At {
    /// An index into the [`Files`].
    pub file: usize,
    /// The start of an [`Item::range`].
    pub offset: usize,
}

/// The keyword of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StateKind {
    /// `state`
    State,
    /// `parallel`
    Parallel,
    /// `final`
    Final,
}

/// One thing that a user does to a chart. Wherever a `parent` or a `state` holds items, it may be the chart itself.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
#[allow(missing_docs, reason = "each variant's comment names its fields")]
pub enum Gesture {
    /// Adds a state after the other children of `parent`.
    AddState { parent: At, name: String },
    /// Renames a state or the chart in every file, and updates its `was`.
    Rename { state: At, name: String },
    /// The same where no save can hold the old name, which is therefore not added to `was`.
    #[serde(skip)]
    RenameUnsaved { state: At, name: String },
    /// Copies a state. The states inside the copy get numbered names, and its rules lead to those.
    Duplicate { state: At, name: String },
    /// Deletes an item, but not the comments around it. A state takes the transitions into it along.
    Delete { item: At },
    /// Moves a state, with its comments, `before` a child of `parent` or else after the last.
    MoveState { state: At, parent: At, before: Option<At> },
    /// Makes a state the one that its parent enters.
    SetInitial { state: At },
    /// Changes the keyword of a state.
    SetKind { state: At, kind: StateKind },
    /// Adds `trigger -> target;` after a state's other rules.
    AddRule { state: At, trigger: String, target: String },
    /// Has a rule lead to another state.
    Redirect { rule: At, target: String },
    /// Moves a rule, with its `else` chain, `before` another of its state or else after the last.
    MoveRule { rule: At, before: Option<At> },
    /// Replaces a part of an item. An empty text removes that part.
    SetPart { item: At, part: Part, text: String },
    /// Adds one item, whose `;` may be left out, beside those of its kind.
    AddItem { state: At, text: String },
}

/// Replaces some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TextEdit {
    /// An index into the [`Files`].
    pub file: usize,
    /// In the text before any edit.
    pub range: Range<usize>,
    /// What takes its place.
    pub text: String,
}

/// What a gesture does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Applied {
    /// Disjoint and ascending.
    pub edits: Vec<TextEdit>,
    /// The item that it made or changed, in the edited text.
    pub select: Option<At>,
}

/// The edits for a gesture. Names and types are not checked, so it may use an event that is yet to be declared.
///
/// # Errors
/// Why it cannot be done, which includes any error of syntax that it would add.
pub fn apply(files: &Files, gesture: &Gesture) -> Result<Applied, String> {
    playchart_compiler::with_deep_stack(|| {
        let (documents, select) = perform(files, gesture)?;
        documents.refuse_new_errors()?;
        Ok(documents.finish(select))
    })
}

/// As [`apply`], for text that is still being typed, and so may add errors of syntax.
///
/// # Errors
/// Why it cannot be done.
pub fn draft(files: &Files, gesture: &Gesture) -> Result<Applied, String> {
    playchart_compiler::with_deep_stack(|| perform(files, gesture).map(|(documents, select)| documents.finish(select)))
}

fn perform<'a>(files: &'a Files, gesture: &Gesture) -> Result<(Documents<'a>, Option<At>), String> {
    let mut documents = Documents::new(files);
    let select = match gesture {
        Gesture::AddState { parent, name } => states::add(&mut documents, *parent, name.trim()),
        Gesture::Rename { state, name } => states::rename(&mut documents, *state, name, true),
        Gesture::RenameUnsaved { state, name } => states::rename(&mut documents, *state, name, false),
        Gesture::Duplicate { state, name } => states::duplicate(&mut documents, *state, name.trim()),
        Gesture::Delete { item } => return delete::delete(&mut documents, *item).map(|()| (documents, None)),
        Gesture::MoveState { state, parent, before } => states::relocate(&mut documents, *state, *parent, *before),
        Gesture::SetInitial { state } => states::set_initial(&mut documents, *state),
        Gesture::SetKind { state, kind } => states::set_kind(&mut documents, *state, *kind),
        Gesture::AddRule { state, trigger, target } => rules::add(&mut documents, *state, trigger, target),
        Gesture::Redirect { rule, target } => rules::redirect(&mut documents, *rule, target),
        Gesture::MoveRule { rule, before } => rules::reorder(&mut documents, *rule, *before),
        Gesture::SetPart { item, part: Part::Whole, text } if text.trim().is_empty() => {
            return perform(files, &Gesture::Delete { item: *item });
        }
        Gesture::SetPart { item, part, text } => parts::set(&mut documents, *item, *part, text.trim()),
        Gesture::AddItem { state, text } => parts::add_item(&mut documents, *state, text.trim()),
    };
    Ok((documents, Some(select?)))
}

//! The requests that change text: formatting, rename and quick fixes.

use std::collections::HashMap;
use std::ops::Range;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, RenameParams, TextDocumentPositionParams, TextEdit, Url,
    WorkspaceEdit,
};

use super::convert::Positions;
use super::error::RequestError;
use super::workspace::Workspace;
use crate::edit::Declaration;
use crate::names::{self, Analysis, Texts, Uses};

const NO_NAME: &str = "only a name that a chart declares can be renamed";

/// The formatter's result as edits of white space alone, which leave the cursor and the editor's marks in place.
pub fn format(workspace: &Workspace, uri: &Url) -> Result<Option<Vec<TextEdit>>, RequestError> {
    let document = workspace.document(uri)?;
    // The errors are on show already, and a refusal would interrupt every save.
    let Ok(new) = crate::format("", &document.text) else { return Ok(None) };
    let pairs = spaces(&document.text, usize::from(document.has_byte_order_mark)).zip(spaces(&new, 0));
    let changed =
        pairs.map(|(was, is)| (was, new[is].to_owned())).filter(|(was, is)| document.text[was.clone()] != *is);
    Ok(Some(Positions::new(&document.text).edits(changed, document.line_end)))
}

/// The white space, which may be none, before each other character from `start` on and before the end.
fn spaces(text: &str, start: usize) -> impl Iterator<Item = Range<usize>> {
    let others = text.match_indices(|character: char| !character.is_whitespace()).chain([(text.len(), "")]);
    others.scan(start, |start, (at, other)| Some(std::mem::replace(start, at + other.len())..at))
}

pub fn prepare_rename(workspace: &Workspace, at: TextDocumentPositionParams) -> Result<lsp_types::Range, RequestError> {
    let (chart, offset) = workspace.analyze(&at)?;
    let token = chart.token_at(offset).filter(|&token| chart.resolve(token).is_some());
    let bytes = chart.tree().tokens()[token.ok_or_else(|| RequestError::failed(NO_NAME))?].span.range();
    Ok(Positions::new(chart.tree().text()).range(bytes))
}

pub fn rename(workspace: &Workspace, params: RenameParams) -> Result<WorkspaceEdit, RequestError> {
    let (chart, offset) = workspace.analyze(&params.text_document_position)?;
    let uses = Uses::of(workspace, chart, offset).ok_or_else(|| RequestError::failed(NO_NAME))?;
    let mut changes = HashMap::new();
    for (key, splices) in names::rename(workspace, &uses, &params.new_name, true).map_err(RequestError::failed)? {
        let found = &uses.files[key];
        let uri = workspace.uri_of(&found.file).ok_or_else(|| RequestError::failed(format!("{key:?} has no URI")))?;
        changes.insert(uri, Positions::new(&found.text).edits(splices, "\n"));
    }
    Ok(WorkspaceEdit::new(changes))
}

/// Offers to declare each unknown name in a range.
pub fn quick_fixes(workspace: &Workspace, params: CodeActionParams) -> Result<Vec<CodeAction>, RequestError> {
    let (uri, document) = (&params.text_document.uri, workspace.document(&params.text_document.uri)?);
    let (chart, positions) = (Analysis::new(workspace, &document.file, &Texts::new()), Positions::new(&document.text));
    let asked = positions.offset(params.range.start)..positions.offset(params.range.end);
    let errors = chart.index.errors.iter().filter_map(|error| error.span).filter(|span| span.file == 0);
    let errors = errors.filter(|span| asked.start <= span.end as usize && span.start as usize <= asked.end);
    let actions = Declaration::for_errors(&chart, errors).into_iter().map(|(spans, declaration)| {
        let ranges: Vec<_> = spans.iter().map(|span| positions.range(span.range())).collect();
        let mended = params.context.diagnostics.iter().filter(|diagnostic| ranges.contains(&diagnostic.range));
        let edits = positions.edits(declaration.splices, document.line_end);
        CodeAction {
            title: declaration.title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(mended.cloned().collect()),
            edit: Some(WorkspaceEdit::new([(uri.clone(), edits)].into())),
            ..CodeAction::default()
        }
    });
    Ok(actions.collect())
}

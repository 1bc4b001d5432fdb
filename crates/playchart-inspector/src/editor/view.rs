//! What the page is told of the files. Its offsets count UTF-16 units, as JavaScript does, except for an item's `offset`.

use playchart_ide::edit::{self, At, Item};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::document::Document;
use super::workspace::Editor;

/// `page/editor/types.d.ts` describes it.
#[derive(Serialize)]
pub struct EditorView(Value);

/// Turns byte offsets into UTF-16 offsets. For each character beyond ASCII: where it ends, and the difference there.
struct Utf16(Vec<(usize, usize)>);

impl Utf16 {
    fn new(text: &str) -> Self {
        let wide = text.char_indices().filter(|(_, character)| !character.is_ascii());
        let differences = wide.scan(0, |difference, (at, character)| {
            *difference += character.len_utf8() - character.len_utf16();
            Some((at + character.len_utf8(), *difference))
        });
        Self(differences.collect())
    }

    fn of(&self, offset: usize) -> usize {
        offset - self.0[..self.0.partition_point(|wide| wide.0 <= offset)].last().map_or(0, |wide| wide.1)
    }
}

/// The innermost item around a byte.
fn item_at(items: &[Item], offset: usize) -> Option<usize> {
    let last = items.partition_point(|item| item.range.start <= offset).checked_sub(1);
    std::iter::successors(last, |&index| items[index].parent).find(|&index| offset < items[index].range.end)
}

impl Editor {
    /// The texts are left out if the page has those of this revision. `select` is a place to point out.
    pub fn view(&self, known: Option<u64>, select: Option<At>) -> EditorView {
        let select = select.map(|at| (at.file, Utf16::new(&self.documents[at.file].text).of(at.offset)));
        EditorView(json!({
            "revision": self.revision,
            "canUndo": self.history.can_undo(),
            "canRedo": self.history.can_redo(),
            "hasProblems": !self.problems.is_empty(),
            "losses": self.saves.unaccepted,
            "select": select,
            "files": self.documents.iter().map(|document| self.status(document)).collect::<Value>(),
            "content": (known != Some(self.revision)).then(|| self.content()),
        }))
    }

    fn status(&self, document: &Document) -> Value {
        let folder = self.documents[0].path.parent().unwrap_or(&document.path);
        let conflict = document.has_conflict.then(|| {
            match document.theirs().and_then(|bytes| playchart_compiler::text::read(&bytes[..])) {
                Ok((text, _)) => json!({ "theirs": text }),
                Err(cause) => json!({ "cause": cause }),
            }
        });
        json!({
            "name": document.path.strip_prefix(folder).unwrap_or(&document.path).display().to_string(),
            "isUsed": document.is_used,
            "isUnsaved": document.is_unsaved,
            "writeError": document.write_error,
            "conflict": conflict,
        })
    }

    fn content(&self) -> Value {
        let items: Vec<_> = self.documents.iter().map(|document| edit::items(&document.text)).collect();
        let units: Vec<_> = self.documents.iter().map(|document| Utf16::new(&document.text)).collect();
        let texts = self.documents.iter().zip(&items).zip(&units).map(|((document, items), units)| {
            let highlights = edit::highlights(&document.text).into_iter();
            let highlights = highlights.map(|(range, class)| json!([units.of(range.start), units.of(range.end), class]));
            let items = items.iter().map(|item| {
                let parts = item.parts.iter().map(|(part, text)| (format!("{part:?}").to_lowercase(), json!(text)));
                json!({
                    "kind": item.kind,
                    "parent": item.parent,
                    "offset": item.range.start,
                    "start": units.of(item.range.start),
                    "end": units.of(item.range.end),
                    "parts": parts.collect::<Map<_, _>>(),
                })
            });
            json!({ "text": document.text, "items": items.collect::<Value>(), "highlights": highlights.collect::<Value>() })
        });
        let problems = self.problems.iter().map(|problem| {
            json!({
                "file": problem.file,
                "start": units[problem.file].of(problem.range.start),
                "end": units[problem.file].of(problem.range.end),
                "message": problem.message,
                "help": problem.help,
                "fix": problem.fix.as_ref().map(|fix| &fix.title),
            })
        });
        let place = |anchor: &Option<At>| {
            json!(anchor.and_then(|at| Some(json!({ "file": at.file, "index": item_at(&items[at.file], at.offset)? }))))
        };
        json!({
            "texts": texts.collect::<Value>(),
            "problems": problems.collect::<Value>(),
            "states": self.anchors.states.iter().map(place).collect::<Value>(),
            "rules": self.anchors.rules.iter().map(place).collect::<Value>(),
        })
    }
}

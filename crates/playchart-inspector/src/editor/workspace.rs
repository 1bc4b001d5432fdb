//! A chart and the files that it uses, and every way in which they change.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use playchart_compiler::diagnostic::Report;
use playchart_compiler::model::Model;
use playchart_compiler::tidy;
use playchart_ide::edit::{self, At, Gesture, Problem, TextEdit};
use serde::Deserialize;

use super::anchors::Anchors;
use super::document::Document;
use super::history::{Change, History};
use super::saves::EarlierSaves;
use super::splice::between;

/// What the page can do to the files. A `revision` is that of the text which the user saw.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    Gesture {
        revision: u64,
        gesture: Gesture,
    },
    /// The whole text of a file, as it was typed.
    Type {
        revision: u64,
        file: usize,
        text: String,
    },
    /// Takes the remedy of the problem with this index.
    Fix {
        revision: u64,
        problem: usize,
    },
    Undo,
    Redo,
    /// Tries the writes that failed again.
    Save,
    /// Ends a conflict. Undo brings the other side back.
    Resolve {
        file: usize,
        mine: bool,
    },
    /// Accepts what saves would lose.
    Accept,
}

pub struct Editor {
    /// The chart's own is first. None is ever removed, so an index stays good.
    pub(super) documents: Vec<Document>,
    /// Counts the changes to the texts.
    pub(super) revision: u64,
    pub(super) history: History,
    pub(super) anchors: Anchors,
    pub(super) problems: Vec<Problem>,
    pub(super) saves: EarlierSaves,
    /// The files that a `use` names, but that were not there.
    missing: Vec<PathBuf>,
}

impl Editor {
    /// A file that is missing or blank starts with the text `starter`.
    pub fn open(path: &Path, starter: &str) -> Result<Self, Report> {
        let unreadable = |cause: String| Report::unreadable(path.display(), &cause);
        let (is_new, mut saves) = (path.symlink_metadata().is_err(), EarlierSaves::default());
        if is_new {
            playchart_files::write(path, starter.as_bytes()).map_err(|cause| unreadable(cause.to_string()))?;
        }
        let mut chart = Document::open(path).map_err(unreadable)?;
        if !is_new {
            saves.learn_names(&chart.text);
        }
        if chart.text.trim().is_empty() {
            // It is written with the first edit, since opening a file changes nothing.
            chart.set_bytes(chart.edited(&[(0..chart.text.len(), starter)])).map_err(unreadable)?;
        }
        let (history, anchors, problems, missing) = Default::default();
        Ok(Self { documents: vec![chart], revision: 0, history, anchors, problems, saves, missing })
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The path and the text of each document.
    pub fn files(&self) -> Vec<(String, String)> {
        self.documents.iter().map(|document| (document.path.display().to_string(), document.text.clone())).collect()
    }

    /// Checks the texts as they are here, and opens the files that they newly use.
    pub fn check(&mut self) -> Result<Model, Report> {
        self.documents[1..].iter_mut().for_each(|document| document.is_used = false);
        self.missing.clear();
        let checked = playchart_compiler::check_with(&self.documents[0].path.clone(), |path| self.read(path));
        self.problems = match &checked {
            Ok(_) => Vec::new(),
            Err(_) => edit::diagnostics(&self.files()),
        };
        checked
    }

    fn find(&self, path: &Path) -> Option<usize> {
        let real = path.canonicalize().ok();
        let is_same = |own: &Path| tidy(own) == tidy(path) || (real.is_some() && own.canonicalize().ok() == real);
        self.documents.iter().position(|document| is_same(&document.path))
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let index = match self.find(path) {
            Some(index) => index,
            None => {
                let real = path.canonicalize().inspect_err(|_| self.missing.push(path.into()))?;
                // Or typing a `use` would let the page read and write any file.
                if self.revision > 0 && real.extension().is_none_or(|it| !it.eq_ignore_ascii_case("chart")) {
                    return Err(io::Error::other("the editor opens only files whose names end in `.chart`"));
                }
                let document = Document::open(path).map_err(io::Error::other)?;
                self.saves.learn_names(&document.text);
                self.documents.push(document);
                self.documents.len() - 1
            }
        };
        self.documents[index].is_used = true;
        Ok(self.documents[index].text.clone().into_bytes())
    }

    /// Takes the model of the present texts as the last good chart.
    pub fn accept(&mut self, model: &Model) {
        let files: Vec<_> = model.sources.iter().map(|source| self.find(source.path.as_deref()?)).collect();
        self.anchors = Anchors::new(model, &files);
        self.saves.update(model);
    }

    /// Gives the place that the page is to select.
    pub fn carry_out(&mut self, edit: Edit) -> Result<Option<At>, String> {
        match edit {
            Edit::Gesture { revision, .. } | Edit::Fix { revision, .. } if revision != self.revision => {
                return Err("The text changed in the meantime, so nothing was done. Try again.".into());
            }
            Edit::Gesture { gesture, .. } => {
                let gesture = match gesture {
                    Gesture::Rename { state, name } if self.was_named_here(state) => {
                        Gesture::RenameUnsaved { state, name }
                    }
                    other => other,
                };
                let applied = edit::apply(&self.files(), &gesture)?;
                return self.apply(&applied.edits, false).map(|()| applied.select);
            }
            Edit::Fix { problem, .. } => {
                let fix = self.problems.get(problem).and_then(|problem| problem.fix.as_ref());
                self.apply(&fix.map(|fix| fix.edits.clone()).unwrap_or_default(), false)?;
            }
            Edit::Type { revision, file, text } => self.take_typed(revision, file, &text)?,
            Edit::Undo => return self.travel(History::undo),
            Edit::Redo => return self.travel(History::redo),
            Edit::Save => self.documents.iter_mut().filter(|document| document.is_unsaved).for_each(Document::save),
            Edit::Resolve { file, mine } => self.resolve(file, mine)?,
            Edit::Accept => self.saves.accept(),
        }
        Ok(None)
    }

    fn was_named_here(&self, state: At) -> bool {
        let mut items = self.documents.get(state.file).into_iter().flat_map(|document| edit::items(&document.text));
        let name = items.find(|item| item.range.start == state.offset).and_then(|item| item.name);
        name.is_some_and(|name| !self.saves.may_hold(&name))
    }

    fn editable(&mut self, file: usize) -> Result<&mut Document, String> {
        let document = self.documents.get_mut(file).filter(|document| document.is_used || document.is_unsaved);
        document.ok_or_else(|| "The chart does not use that file, so it cannot be edited here.".into())
    }

    fn take_typed(&mut self, revision: u64, file: usize, text: &str) -> Result<(), String> {
        let document = self.editable(file)?;
        if document.text == text {
            return Ok(());
        }
        // It was typed over a text that has been changed since.
        document.has_conflict |= revision < document.revision;
        let (range, text) = between(&document.text, text);
        self.apply(&[TextEdit { file, range, text: text.into() }], true)
    }

    /// Changes all the files or none, as one step of the history, and writes them.
    fn apply(&mut self, edits: &[TextEdit], is_typed: bool) -> Result<(), String> {
        let mut planned = Vec::new();
        for edits in edits.chunk_by(|a, b| a.file == b.file) {
            let (file, document) = (edits[0].file, self.editable(edits[0].file)?);
            let edits: Vec<_> = edits.iter().map(|edit| (edit.range.clone(), &*edit.text)).collect();
            let bytes = document.edited(&edits);
            playchart_compiler::text::read(&bytes[..])
                .map_err(|cause| format!("That text cannot be stored: {cause}."))?;
            planned.extend((bytes != document.bytes).then_some((file, bytes, edits)));
        }
        let mut step = Vec::new();
        for (file, bytes, edits) in planned {
            step.push(self.set_bytes(file, bytes, Some(&edits))?.0);
            self.documents[file].save();
        }
        self.history.record(step, is_typed);
        Ok(())
    }

    /// Gives the change, and where it ends in the new text. `edits` are those to the text, if they are known.
    fn set_bytes(
        &mut self,
        file: usize,
        bytes: Vec<u8>,
        edits: Option<&[(Range<usize>, &str)]>,
    ) -> Result<(Change, At), String> {
        let document = &mut self.documents[file];
        let (change, old) = (Change::new(file, &document.bytes, &bytes), document.text.clone());
        document.set_bytes(bytes)?;
        self.revision += 1;
        document.revision = self.revision;
        let whole = [between(&old, &document.text)];
        self.anchors.shift(file, edits.unwrap_or(&whole));
        Ok((change, At { file, offset: whole[0].0.start + whole[0].1.len() }))
    }

    fn travel(&mut self, step: fn(&mut History) -> Vec<Change>) -> Result<Option<At>, String> {
        let (changes, mut place) = (step(&mut self.history), None);
        for change in &changes {
            place = Some(self.set_bytes(change.file, change.applied_to(&self.documents[change.file].bytes), None)?.1);
        }
        changes.chunk_by(|a, b| a.file == b.file).for_each(|same| self.documents[same[0].file].save());
        Ok(place)
    }

    /// A step of the history that writes nothing.
    fn replace(&mut self, file: usize, bytes: Vec<u8>) -> Result<(), String> {
        if bytes != self.documents[file].bytes {
            let (change, _) = self.set_bytes(file, bytes, None)?;
            self.history.record(vec![change], false);
            self.saves.learn_names(&self.documents[file].text);
        }
        Ok(())
    }

    fn resolve(&mut self, file: usize, keeps_mine: bool) -> Result<(), String> {
        let Some(document) = self.documents.get(file).filter(|document| document.has_conflict) else { return Ok(()) };
        let mine = document.bytes.clone();
        match document.theirs() {
            Ok(theirs) => self.replace(file, theirs)?,
            Err(cause) if !keeps_mine => return Err(format!("The file cannot be read: {cause}.")),
            Err(_) => {}
        }
        if keeps_mine {
            self.replace(file, mine)?;
        }
        self.documents[file].has_conflict = false;
        self.documents[file].save();
        Ok(())
    }

    /// Takes in what other programs have done to the files. Gives whether there was anything.
    pub fn poll(&mut self) -> bool {
        let mut has_changed = self.missing.iter().any(|path| path.exists());
        self.revision += u64::from(has_changed);
        for file in 0..self.documents.len() {
            let document = &mut self.documents[file];
            if document.poll() {
                has_changed = true;
                if !document.has_conflict {
                    _ = document.theirs().and_then(|theirs| self.replace(file, theirs));
                }
            }
        }
        has_changed
    }
}

//! The saves that the chart made before the editor was opened: the names they may hold, and what edits drop from them.

use std::collections::HashSet;

use playchart::ChangeKind;
use playchart_compiler::model::Model;

#[derive(Default)]
pub struct EarlierSaves {
    /// Every word of the texts that came from outside the editor. It is empty for a chart that was started here.
    words: HashSet<String>,
    /// The first chart that had no errors.
    original: Option<Model>,
    /// The losses that the user has not accepted yet, as `playchart diff` words them.
    pub unaccepted: Vec<String>,
    accepted: HashSet<String>,
}

impl EarlierSaves {
    /// Takes in a text that the editor did not write. It goes by words, since errors may hide a declaration.
    pub fn learn_names(&mut self, text: &str) {
        let words = text.split(|sign: char| sign.is_whitespace() || (sign.is_ascii_punctuation() && sign != '_'));
        self.words.extend(words.filter(|word| !word.is_empty()).map(String::from));
    }

    pub fn may_hold(&self, name: &str) -> bool {
        self.words.contains(name)
    }

    pub fn update(&mut self, model: &Model) {
        if self.words.is_empty() {
            return;
        }
        let Some(original) = &self.original else { return self.original = Some(model.clone()) };
        self.unaccepted = match playchart_compiler::diff(original, model) {
            Ok(migration) => {
                let dropped = migration.changes().iter().filter(|change| change.kind() == ChangeKind::Dropped);
                dropped.map(ToString::to_string).collect()
            }
            Err(refusal) => vec![refusal.to_string()],
        };
        self.unaccepted.retain(|loss| !self.accepted.contains(loss));
    }

    pub fn accept(&mut self) {
        self.accepted.extend(self.unaccepted.drain(..));
    }
}

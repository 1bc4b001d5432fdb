//! The files of one compilation, and places in them.

use std::ops::Range;
use std::path::PathBuf;

/// Some bytes of one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The file's index among the sources. The file that was asked for is 0.
    pub file: u32,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// From the start of this to the end of `last`.
    #[must_use]
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.start), ..self }
    }

    /// Its bytes.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The text of one file.
#[derive(Clone, Debug)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// Where it was read, if it was.
    pub path: Option<PathBuf>,
    text: String,
    line_starts: Vec<u32>,
}

impl Source {
    /// Takes text whose lines end in `\n`.
    pub fn new(name: String, path: Option<PathBuf>, text: String) -> Self {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        Self { name, path, text, line_starts }
    }

    /// Its path, or else its name.
    pub fn shown_path(&self) -> String {
        self.path.as_ref().map_or_else(|| self.name.clone(), |path| path.display().to_string())
    }

    /// All of it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The number of the line that holds a byte, from 1.
    pub fn line_number(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The bytes of the line that holds a byte, without its `\n`.
    pub fn line_around(&self, offset: u32) -> Range<usize> {
        let next = self.line_number(offset) as usize;
        self.line_starts[next - 1] as usize..self.line_starts.get(next).map_or(self.text.len(), |&at| at as usize - 1)
    }

    /// The column of a byte, in characters from 1.
    pub fn column(&self, offset: u32) -> usize {
        self.text[self.line_around(offset).start..offset as usize].chars().count() + 1
    }
}

//! Where the text of a chart's files comes from.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::index::Unsaved;
use crate::text;

/// Gives the bytes of a file. Its path has no `.` in it, and `..` only at the start.
pub type Reader<'a> = &'a (dyn Fn(&Path) -> io::Result<Vec<u8>> + Sync);

#[derive(Clone, Copy)]
pub(crate) enum Files<'a> {
    Disk,
    /// The disk, except for what an editor holds.
    Edited(Unsaved<'a>),
    /// The disk is never touched.
    Given(Reader<'a>),
}

impl Files<'_> {
    /// The error is the cause, in words that follow the file's name.
    pub fn read(self, path: &Path) -> Result<String, String> {
        let read = match self {
            Self::Given(read) => text::read(&read(&tidy(path)).map_err(text::describe)?[..]),
            Self::Edited(unsaved) if let Some(text) = unsaved(path) => {
                return text::check_size(text.len()).map(|()| text::normalize(&text));
            }
            Self::Disk | Self::Edited(_) => text::read_file(path),
        };
        read.map(|(text, _)| text)
    }

    /// Whether it is a pipe, a terminal or the like, which can keep a reader waiting for ever.
    pub fn is_special(self, path: &Path) -> bool {
        !matches!(self, Self::Given(_)) && path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    /// The same for every way to name one file.
    pub fn identity(self, path: &Path) -> PathBuf {
        match self {
            Self::Given(_) => tidy(path),
            Self::Disk | Self::Edited(_) => path.canonicalize().unwrap_or_else(|_| path.into()),
        }
    }
}

/// Works out `.` and `..` with no look at the disk.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => _ = tidied.pop(),
            _ => tidied.push(part),
        }
    }
    tidied
}

/// Finds a file among the paths and texts of an earlier compilation.
pub(crate) fn find_among(sources: &[(impl AsRef<str>, impl AsRef<str>)], wanted: &Path) -> io::Result<Vec<u8>> {
    // A file that was reached through a link as well is there under one of its paths only.
    let likeness = |path: &str| {
        let path = tidy(Path::new(path));
        let pairs = path.components().rev().zip(wanted.components().rev());
        (path == wanted, pairs.take_while(|(a, b)| a == b).count())
    };
    let best = sources.iter().map(|(path, text)| (likeness(path.as_ref()), text.as_ref())).max_by_key(|it| it.0);
    best.filter(|best| best.0 > (false, 0)).map(|(_, text)| text.into()).ok_or(io::ErrorKind::NotFound.into())
}

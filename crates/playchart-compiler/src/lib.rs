//! The playchart compiler: text to a [`Model`], a model to a plan, and a plan to bytecode or Rust.
//!
//! Games depend on the `playchart` crate instead. This one serves our own crates, and may change in any release.

#![doc(hidden)]

mod check;
pub mod diagnostic;
mod diff;
mod files;
#[cfg(feature = "generate")]
mod generate;
pub mod index;
mod load;
mod lower;
pub mod model;
pub mod source;
mod specialize;
pub mod syntax;
pub mod text;
pub mod transitions;
pub mod watch;

use std::io;
use std::path::Path;

use playchart_core::digest::Digest;
use playchart_core::interpreter::Image;

pub use check::intern_enum;
use diagnostic::{Errors, Report};
pub use diff::diff;
use files::Files;
pub use files::{tidy, used_files};
#[cfg(feature = "generate")]
pub use generate::{Generated, Names, TaskNames, camel_case, generate, readable_plan, snake_case};
pub use lower::{kind_of, outline};
use model::Model;
use specialize::{Signals, specialize};

/// Where a chart's text is.
#[derive(Clone, Copy, Debug)]
pub enum Origin<'a> {
    /// In a file.
    File {
        /// Where it is.
        path: &'a Path,
        /// Messages name files relative to this folder, if they lie in it.
        relative_to: Option<&'a Path>,
    },
    /// In memory.
    Text {
        /// The chart.
        text: &'a str,
        /// What messages call it.
        name: &'a str,
        /// What its `use` lines are relative to. With none, it can have none.
        folder: Option<&'a Path>,
    },
}

impl<'a> Origin<'a> {
    /// A file, which messages name as it is given.
    pub fn file(path: &'a Path) -> Self {
        Self::File { path, relative_to: None }
    }

    /// Text that uses no file.
    pub fn text(text: &'a str) -> Self {
        Self::Text { text, name: "<text>", folder: None }
    }
}

/// Reads and checks a chart.
///
/// # Errors
/// Every error in it and in the files that it uses.
pub fn check(origin: Origin<'_>) -> Result<Model, Report> {
    with_deep_stack(|| analyze(origin))
}

/// Compiles a chart for the interpreter.
///
/// # Errors
/// As for [`check()`].
pub fn compile(origin: Origin<'_>) -> Result<Image, Report> {
    with_deep_stack(|| analyze(origin).map(|model| assemble(&model)))
}

/// Compiles a model for the interpreter. Call it inside [`with_deep_stack`].
pub fn assemble(model: &Model) -> Image {
    /// The specializer could not afford to look at more statements.
    const MOST_KEPT: usize = 50_000;
    /// In a chart with more states and rules, those would be too small a part to matter. The shortcuts reach all of it.
    const MOST_SPECIALIZED: usize = 8000;
    let kept = if model.states.len() + model.rules.len() <= MOST_SPECIALIZED { MOST_KEPT } else { 0 };
    let (mut plan, assembler) = lower::lower_and_assemble(model, kept);
    let bare = specialize(&mut plan, Signals::Removed);
    let mut image = Image::new(plan, assembler, &bare);
    if cfg!(feature = "sources") {
        image.sources = model.sources.iter().map(|source| (source.shown_path(), source.text().into())).collect();
    }
    image
}

/// Reads and checks a chart whose files come from `read`, and not from the disk.
///
/// `read` is called once for each file, on this thread. It gets `path` as it is. For a `use`, it gets the folder of the
/// file that has it, as that was spelt, and then the name in the `use`, with `/` between parts and `..` worked out.
///
/// # Errors
/// As for [`check()`].
pub fn check_with(path: &Path, mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>) -> Result<Model, Report> {
    with_deep_stack(|| analyze_from(Origin::file(path), Files::Given(&mut read)))
}

/// Checks a chart as [`check_with`] does, and compiles it.
///
/// # Errors
/// As for [`check()`].
pub fn compile_with(path: &Path, read: impl FnMut(&Path) -> io::Result<Vec<u8>>) -> Result<(Image, Model), Report> {
    with_deep_stack(|| check_with(path, read).map(|model| (assemble(&model), model)))
}

/// Checks again the files of an earlier compilation, each given as a path and a text, the chart's own first.
///
/// The paths may be those of another operating system.
///
/// # Errors
/// As for [`check()`].
pub fn check_again<T: AsRef<str>>(sources: &[(T, T)]) -> Result<Model, Report> {
    let root = sources.first().map_or("", |(path, _)| path.as_ref());
    check_with(Path::new(root), |path| files::read_among(sources, path))
}

/// Checks a chart as [`check_again`] does, and compiles it.
///
/// # Errors
/// As for [`check()`].
pub fn compile_again<T: AsRef<str>>(sources: &[(T, T)]) -> Result<(Image, Model), Report> {
    with_deep_stack(|| check_again(sources).map(|model| (assemble(&model), model)))
}

/// Compiles a model for calls with an observer, and no others. That takes much less time than [`compile()`].
pub fn observable(model: &Model) -> Image {
    with_deep_stack(|| {
        let (plan, assembler) = lower::lower_and_assemble(model, 0);
        Image::new(plan, assembler, &[])
    })
}

fn analyze(origin: Origin<'_>) -> Result<Model, Report> {
    analyze_from(origin, Files::Disk)
}

fn analyze_from(origin: Origin<'_>, files: Files<'_>) -> Result<Model, Report> {
    let mut errors = Errors::default();
    let load::Loaded { sources, units, .. } = load::load(origin, files, load::Purpose::Compiling, &mut errors)?;
    let mut revision = Digest::default();
    units.iter().flatten().for_each(|unit| revision.word(unit.tree.digest));
    match check::check(&units, &mut errors, &mut index::Mentions::default()) {
        Some(model) if errors.is_empty() => Ok(Model { sources, revision: revision.0, ..model }),
        _ => Err(errors.into_report(sources)),
    }
}

/// Runs `work` on this thread, with stack enough for the deepest chart. Calls inside `work` share that stack.
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    // Elsewhere only the pages that are used cost memory. WebAssembly pays for all, and keeps most locals off this stack.
    const BYTES: usize = if cfg!(target_family = "wasm") { 4 << 20 } else { 64 << 20 };
    stacker::maybe_grow(BYTES / 2, BYTES, work)
}

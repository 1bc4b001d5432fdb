//! Compiling text and files, and comparing the outcome.

use std::fs;
use std::path::{Path, PathBuf};

use playchart_compiler::diagnostic::{Diagnostic, Report};
use playchart_compiler::model::Model;
use playchart_compiler::{Origin, check, compile};
use tempfile::TempDir;

/// The model of a chart that must compile.
#[track_caller]
pub fn accept(origin: Origin<'_>) -> Model {
    if let Err(report) = compile(origin) {
        panic!("refused:\n{report}");
    }
    check(origin).unwrap()
}

#[track_caller]
pub fn refuse(origin: Origin<'_>) -> Report {
    compile(origin).map(drop).expect_err("the chart compiles")
}

/// An error's file, line and column.
pub fn place<'a>(report: &'a Report, error: &Diagnostic) -> Option<(&'a str, u32, usize)> {
    let span = error.span?;
    let source = &report.sources[span.file as usize];
    Some((&source.name, source.line_number(span.start), source.column(span.start)))
}

/// Each error as `file:line:column: message`.
#[track_caller]
pub fn errors(origin: Origin<'_>) -> Vec<String> {
    let report = refuse(origin);
    let summary = |error| match place(&report, error) {
        Some((file, line, column)) => format!("{file}:{line}:{column}: {}", error.message),
        None => error.message.clone(),
    };
    report.diagnostics.iter().map(summary).collect()
}

pub fn state_names(model: &Model) -> Vec<&str> {
    model.states[1..].iter().map(|state| &*state.name.text).collect()
}

/// A temporary folder of charts. The first is the one that is compiled.
pub struct Folder {
    folder: TempDir,
    first: PathBuf,
}

impl Folder {
    pub fn new(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, contents) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
        Self { first: folder.path().join(&files[0].0), folder }
    }

    pub fn origin(&self) -> Origin<'_> {
        Origin::File { path: &self.first, relative_to: Some(self.folder.path()) }
    }
}

/// A file beside these tests.
pub fn beside(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/front_end").join(name)
}

/// Compares with a file beside these tests. With `UPDATE_EXPECTED` set, rewrites the file instead.
#[track_caller]
pub fn assert_matches_file(name: &str, actual: &str) {
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        return fs::write(beside(name), actual).unwrap();
    }
    let expected = fs::read_to_string(beside(name)).unwrap();
    for (actual, expected) in actual.split("\n\n").zip(expected.split("\n\n")) {
        assert!(actual == expected, "{name} has\n{expected}\n\nbut the compiler gives\n{actual}");
    }
    assert_eq!(actual, expected);
}

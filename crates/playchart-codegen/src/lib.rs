//! Prints a chart as source code that needs no Rust and no library.
//!
//! ```text
//! Plan ─ translate ─┬─ link ─ the class that runs the chart ─┬─ cpp, csharp
//!           runtime ┘        saves ─ the class that saves it ─┤
//!                               Model ─ api ─ what a game sees ┘
//! ```
//!
//! The run time and the saves are written once, in the `.rs.in` files. A language adds a printer and its arithmetic.
//!
//! This crate serves the `playchart` command, and may change in any release.

#![doc(hidden)]

pub mod api;
mod code;
mod cpp;
mod csharp;
mod files;
mod library;
mod link;
mod printer;
mod reader;
mod runtime;
mod saves;
mod stored;
mod translate;
mod words;
mod writer;

use std::path::Path;

use playchart_compiler::diagnostic::{Diagnostic, Report};
use playchart_compiler::model::Model;
use playchart_compiler::{readable_plan, with_deep_stack};
use playchart_core::plan::Plan;

use api::{Api, Naming};
use code::Class;

/// What can be printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// One header of C++17.
    Cpp,
    /// One file of C# 9.
    CSharp,
}

/// The choices that a chart leaves open.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// In place of the one that is named after the chart.
    pub namespace: Option<&'a str>,
    /// The file that the code is for. `Live` finds the chart from there.
    pub output: Option<&'a Path>,
}

/// All that a printer works from.
struct Unit<'a> {
    model: &'a Model,
    plan: &'a Plan,
    api: &'a Api,
    core: Class,
    saves: Class,
    options: &'a Options<'a>,
}

impl Language {
    fn naming(self) -> &'static dyn Naming {
        match self {
            Self::Cpp => &cpp::Names,
            Self::CSharp => &csharp::Names,
        }
    }

    /// What a chart's parts are called in this language.
    ///
    /// # Errors
    /// Every pair of names that would be the same, or a namespace that cannot be one.
    pub fn api(self, model: &Model, options: &Options<'_>) -> Result<Api, Report> {
        let report = |diagnostics: Vec<Diagnostic>| Report { diagnostics, sources: model.sources.clone() };
        Api::new(model, self.naming(), options.namespace).map_err(report)
    }

    /// Prints a chart.
    ///
    /// # Errors
    /// As for [`Self::api`].
    pub fn generate(self, model: &Model, options: &Options<'_>) -> Result<String, Report> {
        let api = &self.api(model, options)?;
        Ok(with_deep_stack(|| {
            let plan = &readable_plan(model);
            let unit = Unit {
                model,
                plan,
                api,
                core: translate::class(model, plan),
                saves: saves::class(model, plan),
                options,
            };
            match self {
                Self::Cpp => cpp::header(&unit),
                Self::CSharp => csharp::file(&unit),
            }
        }))
    }
}

//! The formatter, the language server, and the text edits of the visual editor. All read the compiler's syntax tree.
//!
//! This crate serves the `playchart` command, and may change in any release.

#![doc(hidden)]
#![cfg_attr(not(feature = "lsp"), allow(dead_code, reason = "only the language server reads some fields"))]

mod completion;
pub mod edit;
mod format;
#[cfg(feature = "lsp")]
pub mod lsp;
mod names;
mod text;

pub use format::format;

//! What the `playchart` command does with charts. It serves that command, and may change in any release.

pub mod files;
mod format;
pub mod lint;
pub mod transcript;

pub use format::format;
pub use lint::lint;

//! What the `playchart` command does with charts. It serves that command, and may change in any release.

#![doc(hidden)]

pub mod coverage;
#[cfg_attr(not(feature = "draw"), allow(dead_code, reason = "some of it serves only pictures"))]
pub mod diagram;
pub mod diff;
#[cfg(feature = "draw")]
pub mod draw;
pub mod export;
pub mod files;
mod format;
#[cfg(feature = "import")]
pub mod import;
pub mod lint;
pub mod recording;
pub mod transcript;
pub mod verify;

pub use format::format;
pub use lint::lint;

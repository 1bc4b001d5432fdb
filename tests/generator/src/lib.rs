//! Seeded charts, scripts and edits that mix every feature of the language, for property tests.
//!
//! It serves the tests of playchart, and may change in any release.

#![doc(hidden)]

mod chart;
mod edit;
mod features;
mod refactor;
mod rng;
mod script;
mod tree;

pub use chart::chart;
pub use edit::edit;
pub use refactor::{RENAMED, regroup, rename, reorder, with_rewards, with_suffix};
pub use rng::Rng;
pub use script::script;
pub use tree::{Kind, Tree};

//! Seeded charts and scripts that mix every feature of the language, for property tests.

mod chart;
mod dice;
mod script;
mod tree;

pub use chart::chart;
pub use dice::Dice;
pub use script::script;
pub use tree::{Kind, Tree};

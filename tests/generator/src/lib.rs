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

/// A chart with `unused` more states, which it never enters.
///
/// # Panics
/// If the text does not end with the chart's brace.
pub fn padded(chart: &str, unused: usize) -> String {
    let filler: String = (0..unused).map(|at| format!("state U{at} {{ after 1s -> U{}; }}\n", at / 2)).collect();
    format!("{} state Unused {{ {filler} }} }}", chart.trim_end().strip_suffix('}').expect("it ends a chart"))
}

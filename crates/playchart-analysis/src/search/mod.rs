//! Explicit-state search: visits the snapshots of a state space, and notes where a goal fails.

mod budget;
mod explore;
mod graph;
mod novelty;
mod reachability;

pub use budget::{Budget, Limits, MOST_COUNTED, Stop};
pub use explore::{MOST_WORK_FOR_ONE, Purpose, Search, Violation};
pub use reachability::DeadEnds;

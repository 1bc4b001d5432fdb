//! A subject as a state space: from a snapshot, every call with every input, answer and draw.

mod abstraction;
mod calls;
mod choices;
mod clocks;
mod draws;
mod grid;
mod guesses;
mod harness;
mod layout;
mod oracle;
mod rewrite;
mod snapshot;

pub use abstraction::{Abstraction, Time};
pub use calls::{Call, Caveat, End, StateSpace};
pub use choices::Fork;
pub use draws::seed_for;
pub use harness::{Action, Harness, Moment};
pub use snapshot::{Answer, Snapshot, Stage};

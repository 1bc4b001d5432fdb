//! What a machine says of itself and of an event.

use core::fmt;

/// Where a machine is in its life. It displays in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Never started. `send`, `goto` and `tick` start it.
    Unstarted,
    /// Started, with active states.
    Running,
    /// Stopped by the game. Only `start` wakes it.
    Stopped,
    /// Stopped by entering a `final` child of the chart. Only `start` wakes it.
    Finished,
    /// Game code panicked inside a call; every running call now fails.
    Poisoned,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unstarted => "unstarted",
            Self::Running => "running",
            Self::Stopped => "stopped",
            Self::Finished => "finished",
            Self::Poisoned => "poisoned",
        })
    }
}

/// What became of an event at the moment that it was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// Some state reacted to it.
    Handled,
    /// It waits, because it is deferred or has a buffer.
    Held,
    /// Nothing wanted it, or the machine has stopped.
    Dropped,
}

//! All that matters of a machine between two calls, and its compact form.

use playchart_core::outline::FunctionId;
use serde::{Deserialize, Serialize};

use crate::subject::Place;

/// What an input or a query has given in this call.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Answer {
    pub function: usize,
    pub args: Vec<u64>,
    pub word: u64,
}

impl Answer {
    pub fn place(&self) -> Place {
        Place::Result(FunctionId(self.function as u32))
    }
}

/// Where a snapshot's words say whether one state is active or suspended.
#[derive(Clone, Copy)]
pub struct Status {
    pub cell: usize,
    pub first: u64,
    pub last: u64,
    pub suspended: Option<usize>,
}

impl Status {
    pub fn is_active(self, words: &[u64]) -> bool {
        self.first <= words[self.cell] && words[self.cell] <= self.last
    }

    pub fn is_suspended(self, words: &[u64]) -> bool {
        matches!(self.suspended, Some(at) if words[at] != 0)
    }

    pub fn is_alive(self, words: &[u64]) -> bool {
        self.is_active(words) || self.is_suspended(words)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    #[default]
    Unstarted,
    /// Between calls.
    Resting,
    /// In a tick of at most this length. It counts its steps that have set a brief timer.
    Ticking { length: u64, brief_steps: u64, has_old_inputs: bool },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Waiting {
    pub event: u32,
    pub values: Vec<u64>,
    /// What is left of its buffer.
    pub remaining: u64,
    pub is_deferred: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub stage: Stage,
    /// The slots, as the layout lists them.
    pub words: Vec<u64>,
    pub held: Vec<Waiting>,
    /// Inputs and answers that still have the values that they had, ascending.
    pub known_answers: Vec<Answer>,
}

impl Snapshot {
    /// Two snapshots have the same bytes exactly if they are the same.
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        *bytes = postcard::to_extend(self, std::mem::take(bytes)).expect("a list can always grow");
    }

    pub fn decode(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).expect("the bytes are those of a snapshot")
    }
}

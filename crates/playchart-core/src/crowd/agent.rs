//! Handles to agents, and how a game learns which one it acts for.

use crate::observe::{Observed, Observer};

/// One agent of a crowd. Once it is despawned the handle is stale, even after another agent takes its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Agent {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl Agent {
    /// Its place in the game's own arrays. Indices count up from zero, and those of despawned agents are used again.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// The handle as a number, such as for an `id`. It is never zero.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// The handle that gave this number. Any other number gives one that a crowd checks like any handle.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// A game that serves every agent of a crowd, one after another.
pub trait CrowdGame {
    /// Says that the actions and queries from here on are this agent's.
    ///
    /// `index` is where the agent's data is in the arrays that this game holds. It is [`Agent::index`], except in a
    /// parallel tick, where each game holds only a part of the arrays.
    fn act_for(&mut self, agent: Agent, index: usize);
}

impl CrowdGame for () {
    #[inline]
    fn act_for(&mut self, _: Agent, _: usize) {}
}

impl<G: CrowdGame + ?Sized, O: Observer + ?Sized> CrowdGame for Observed<'_, G, O> {
    fn act_for(&mut self, agent: Agent, index: usize) {
        Self::turn_to(self, agent).act_for(agent, index);
    }
}

/// How often a row has been filled or emptied, so odd while it has an agent. Three bytes keep an agent small.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Generation([u8; 3]);

impl Generation {
    #[inline]
    pub fn get(self) -> u32 {
        u32::from_le_bytes([self.0[0], self.0[1], self.0[2], 0])
    }

    #[inline]
    pub fn is_occupied(self) -> bool {
        self.0[0] & 1 == 1
    }

    /// Moves on by one. False once the count has run out, after which the row must never be filled again.
    pub fn advance(&mut self) -> bool {
        let [low, middle, high, overflow] = (self.get() + 1).to_le_bytes();
        self.0 = [low, middle, high];
        overflow == 0
    }
}

#[cfg(test)]
mod tests {
    use super::Generation;

    #[test]
    fn a_generation_runs_out_on_an_empty_row() {
        let mut generation = Generation([0xfe, 0xff, 0xff]);
        assert!(generation.advance() && generation.is_occupied());
        assert!(!generation.advance() && !generation.is_occupied());
    }
}

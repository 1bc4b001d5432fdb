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

    /// The handle that gave this number. Zero, like any number that no handle of a crowd gave, is stale there.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        let generation = (bits >> 32) as u32;
        // An even generation is an empty row's, and no row ever has the largest.
        Self { index: bits as u32, generation: if generation % 2 == 1 { generation } else { u32::MAX } }
    }
}

/// A game that serves every agent of a crowd, one after another.
pub trait CrowdGame {
    /// Says that the actions and queries from here on are this agent's.
    ///
    /// `index` is where the agent's data is in the arrays that this game holds. It is [`Agent::index`], except in a
    /// parallel tick, where each game holds only a part of the arrays.
    fn act_for(&mut self, agent: Agent, index: usize);

    /// A hint that a tick will soon act for the agent at `index`, among others that lie far apart. It may come twice.
    ///
    /// A prefetch instruction for that agent's data here hides its cache miss behind the visits before it. That pays
    /// once the game's arrays outgrow the cache.
    #[inline]
    fn prefetch(&self, index: usize) {
        _ = index;
    }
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Generation(pub(crate) [u8; 3]);

impl Generation {
    /// `None` if it does not fit.
    pub(crate) fn new(number: u32) -> Option<Self> {
        let [low, middle, high, rest] = number.to_le_bytes();
        (rest == 0).then_some(Self([low, middle, high]))
    }

    #[inline]
    pub(super) fn get(self) -> u32 {
        u32::from_le_bytes([self.0[0], self.0[1], self.0[2], 0])
    }

    #[inline]
    pub(super) fn is_occupied(self) -> bool {
        self.0[0] & 1 == 1
    }

    pub(super) fn next(self) -> Self {
        let [low, middle, high, _] = (self.get() + 1).to_le_bytes();
        Self([low, middle, high])
    }

    /// For a row that was just emptied: filling it again would bring its oldest handles back to life.
    pub(super) fn has_run_out(self) -> bool {
        self.get() == 0
    }
}

#[cfg(test)]
mod tests {
    use super::Generation;

    #[test]
    fn a_generation_runs_out_on_an_empty_row() {
        let last = Generation([0xfe, 0xff, 0xff]).next();
        assert!(last.is_occupied() && !last.has_run_out());
        assert!(!last.next().is_occupied() && last.next().has_run_out());
    }
}

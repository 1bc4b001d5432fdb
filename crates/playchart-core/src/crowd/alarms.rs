//! When the sleeping rows of a page must wake.
//!
//! Each row has one deadline, under a tree of lower bounds. Setting or cancelling a timer overwrites it, so memory
//! never grows; a bound that is left too low costs one look, which also mends it.

use alloc::vec::Vec;

use super::awake::{Awake, ones};
use crate::ops::NEVER;

/// Eight deadlines, in one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Group([u64; 8]);

impl Group {
    const EMPTY: Self = Self([NEVER; 8]);

    /// A bit for each deadline that is due, found without branches.
    #[inline(always)]
    fn due(&self, end: u64) -> u64 {
        self.0.iter().enumerate().fold(0, |due, (at, &deadline)| due | u64::from(deadline <= end) << at)
    }

    #[inline(always)]
    fn earliest(&self) -> u64 {
        self.0.into_iter().fold(NEVER, u64::min)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Alarms {
    /// For each row.
    rows: Vec<Group>,
    /// For each group of rows.
    groups: Vec<Group>,
    /// For each group of groups, which is one word of [`Awake`].
    words: Vec<u64>,
    earliest: u64,
}

impl Alarms {
    pub const fn new() -> Self {
        Self { rows: Vec::new(), groups: Vec::new(), words: Vec::new(), earliest: NEVER }
    }

    pub fn make_room(&mut self, rows: usize) {
        self.rows.resize(rows.div_ceil(8), Group::EMPTY);
        self.groups.resize(rows.div_ceil(64), Group::EMPTY);
        self.words.resize(rows.div_ceil(64), NEVER);
    }

    #[inline]
    pub fn of(&self, row: usize) -> u64 {
        self.rows[row / 8].0[row % 8]
    }

    #[inline]
    pub fn set(&mut self, row: usize, deadline: u64) {
        self.rows[row / 8].0[row % 8] = deadline;
        for bound in [&mut self.groups[row / 64].0[row / 8 % 8], &mut self.words[row / 64], &mut self.earliest] {
            *bound = deadline.min(*bound);
        }
    }

    #[inline]
    pub fn may_ring(&self, end: u64) -> bool {
        self.earliest <= end.min(NEVER - 1)
    }

    /// Wakes each row whose deadline is `end` or earlier, and forgets that deadline.
    #[inline]
    pub fn ring(&mut self, end: u64, awake: &mut Awake) {
        if !self.may_ring(end) {
            return;
        }
        let end = end.min(NEVER - 1);
        for (word, (bound, groups)) in self.words.iter_mut().zip(&mut self.groups).enumerate() {
            if *bound > end {
                continue;
            }
            for group in ones(groups.due(end)) {
                let rows = &mut self.rows[word * 8 + group];
                let due = rows.due(end);
                rows.0 = rows.0.map(|deadline| if deadline <= end { NEVER } else { deadline });
                groups.0[group % 8] = rows.earliest();
                awake.words[word % 64] |= due << (group * 8);
                awake.summary |= u64::from(due != 0) << word;
            }
            *bound = groups.earliest();
        }
        self.earliest = self.words.iter().copied().fold(NEVER, u64::min);
    }
}

//! When the sleeping rows of a page must wake.
//!
//! Each row has one deadline, under a tree of lower bounds. Setting or cancelling a timer overwrites it, so memory
//! never grows; a bound that is left too low costs one look, which also mends it.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::awake::Awake;
use crate::ops::NEVER;

/// Eight deadlines, in one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Group([u64; 8]);

impl Group {
    const EMPTY: Self = Self([NEVER; 8]);

    /// A bit for each deadline that is `end` or earlier, and the first that is later.
    #[inline(always)]
    fn due_and_next(&self, end: u64) -> (u64, u64) {
        let (mut due, mut next) = (0, NEVER);
        for (at, &deadline) in self.0.iter().enumerate() {
            due |= u64::from(deadline <= end) << at;
            next = select_unpredictable((deadline > end) & (deadline < next), deadline, next);
        }
        (due, next)
    }

    #[inline(always)]
    fn earliest(&self) -> u64 {
        self.0.into_iter().fold(NEVER, |first, deadline| select_unpredictable(deadline < first, deadline, first))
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

    /// Wakes each row whose deadline is `end` or earlier. The visit then sets its next one.
    #[inline]
    pub fn ring(&mut self, end: u64, awake: &mut Awake) {
        if !self.may_ring(end) {
            return;
        }
        let end = end.min(NEVER - 1);
        // Each pass has no branch that depends on what it reads, so that its cache misses overlap.
        let mut due_words = [0; 64];
        let words = list(&mut due_words, self.words.iter().enumerate().map(|(word, &bound)| (word, bound <= end)));
        let mut due_groups = [0; 64 * 8];
        let bounds = |word: usize| {
            self.groups[word].0.into_iter().enumerate().map(move |(at, bound)| (word * 8 + at, bound <= end))
        };
        let groups = list(&mut due_groups, words.iter().flat_map(|&word| bounds(word.into())));
        core::hint::black_box(groups.iter().fold(0, |all, &group| all ^ self.rows[usize::from(group)].0[0]));
        for group in groups.iter().map(|&group| usize::from(group)) {
            let (due, earliest) = self.rows[group].due_and_next(end);
            self.groups[group / 8].0[group % 8] = earliest;
            awake.words[group / 8 % 64] |= due << (group % 8 * 8);
            awake.summary |= u64::from(due != 0) << (group / 8);
        }
        words.iter().for_each(|&word| self.words[usize::from(word)] = self.groups[usize::from(word)].earliest());
        self.earliest = self.words.iter().copied().fold(NEVER, u64::min);
    }
}

/// The positions that are wanted, gathered without a branch.
#[inline(always)]
fn list<const N: usize>(room: &mut [u16; N], candidates: impl Iterator<Item = (usize, bool)>) -> &[u16] {
    let len = candidates.fold(0, |len, (at, wanted)| {
        room[len % N] = at as u16;
        len + usize::from(wanted)
    });
    &room[..len]
}

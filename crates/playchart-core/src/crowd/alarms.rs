//! When the sleeping rows of a page must wake.
//!
//! Each row has a two-byte *stamp*: its deadline in steps of about a millisecond from the page's base, rounded down.
//! Waking early is harmless, since the machine itself keeps the exact deadline, and the visit stamps it again. So a
//! deadline that is too far for a stamp costs one idle visit about every minute. Setting or cancelling a timer
//! overwrites the stamp, and memory never grows. Lower bounds for each 64 rows and for the page spare most of the scan.

use alloc::vec::Vec;

use super::awake::{Awake, gather, ones};
use super::prefetch;
use crate::ops::NEVER;

/// A step is 2 to this power nanoseconds.
const STEP_BITS: u32 = 20;

/// Signed, and counted up from the least value, because every processor with vectors can compare those.
type Stamp = i16;
const UNSET: Stamp = Stamp::MAX;
const FARTHEST: Stamp = UNSET - 1;

/// The stamps of the rows of one word of [`Awake`].
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Stamps([Stamp; 64]);

impl Stamps {
    /// Unsets those up to `limit`. Gives a bit for each of them, and the least of the others.
    #[inline(always)]
    fn take_due(&mut self, limit: Stamp) -> (u64, Stamp) {
        let due = self.0.map(|stamp| u8::from(stamp <= limit));
        self.0 = self.0.map(|stamp| if stamp <= limit { UNSET } else { stamp });
        (gather(due), self.0.into_iter().fold(UNSET, Stamp::min))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Alarms {
    /// The step of the least stamp.
    base: u64,
    stamps: Vec<Stamps>,
    /// No stamp of each word is less. One that is left too low costs one look, which also mends it.
    bounds: Stamps,
    earliest: Stamp,
}

impl Alarms {
    pub const fn new() -> Self {
        Self { base: 0, stamps: Vec::new(), bounds: Stamps([UNSET; 64]), earliest: UNSET }
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.stamps.clone_from(&source.stamps);
        (self.base, self.bounds, self.earliest) = (source.base, source.bounds, source.earliest);
    }

    pub fn make_room(&mut self, rows: usize) {
        self.stamps.resize(rows.div_ceil(64), Stamps([UNSET; 64]));
    }

    #[inline(always)]
    fn stamp(&self, moment: u64) -> Stamp {
        let steps = (moment >> STEP_BITS).saturating_sub(self.base).min(FARTHEST.abs_diff(Stamp::MIN).into());
        Stamp::MIN.wrapping_add_unsigned(steps as u16)
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, deadline: u64) {
        let stamp = core::hint::select_unpredictable(deadline == NEVER, UNSET, self.stamp(deadline));
        self.stamps[row / 64].0[row % 64] = stamp;
        for bound in [&mut self.bounds.0[row / 64 % 64], &mut self.earliest] {
            *bound = stamp.min(*bound);
        }
    }

    /// Hints that a row's stamp will soon be set.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        branches::prefetch_read_data::<_, 1>(self.stamps.as_ptr().cast::<Stamp>().wrapping_add(row));
    }

    #[inline]
    pub fn may_ring(&self, end: u64) -> bool {
        self.earliest <= self.stamp(end)
    }

    /// Wakes each row whose deadline may be `end` or earlier.
    #[inline(never)]
    pub fn ring(&mut self, end: u64, awake: &mut Awake) {
        let limit = self.stamp(end);
        let (words, _) = self.bounds.take_due(limit);
        ones(words).for_each(|word| prefetch(&self.stamps, word, 1));
        for word in ones(words) {
            let (due, bound) = self.stamps[word].take_due(limit);
            self.bounds.0[word] = bound;
            awake.words[word] |= due;
            awake.summary |= u64::from(due != 0) << word;
        }
        if limit >= 0 {
            // Half of the range has gone by. Every stamp that is left is above the limit.
            let (passed, all) = (limit.abs_diff(Stamp::MIN), self.stamps.iter_mut().chain([&mut self.bounds]));
            all.flat_map(|stamps| &mut stamps.0)
                .filter(|stamp| **stamp != UNSET)
                .for_each(|stamp| *stamp = stamp.wrapping_sub_unsigned(passed));
            self.base = end >> STEP_BITS;
        }
        self.earliest = self.bounds.0.into_iter().fold(UNSET, Stamp::min);
    }
}

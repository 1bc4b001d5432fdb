//! The rows of a page that the next tick visits.

use core::hint::select_unpredictable;
use core::ops::Range;

/// How many scattered rows a [`Cursor`] gives at once.
pub(super) const BATCH: usize = 64;

/// One bit for each row.
#[derive(Clone, Debug)]
pub(super) struct Awake {
    /// If false, no bit is set.
    pub maybe_any: bool,
    pub words: [u64; 64],
}

impl Awake {
    pub const NONE: Self = Self { maybe_any: false, words: [0; 64] };

    #[inline(always)]
    pub fn add(&mut self, row: usize) {
        self.words[row / 64 % 64] |= 1 << (row % 64);
        self.maybe_any = true;
    }

    #[inline(always)]
    pub fn remove(&mut self, row: usize) {
        self.words[row / 64 % 64] &= !(1 << (row % 64));
    }

    pub fn contains(&self, row: usize) -> bool {
        self.words[row / 64 % 64] >> (row % 64) & 1 == 1
    }

    /// A bit for each word that has any set.
    #[inline]
    pub fn summary(&self) -> u64 {
        gather(self.words.map(|word| u8::from(word != 0)))
    }

    /// Goes through the rows that are set now. Those that it has given may be removed meanwhile.
    #[inline]
    pub fn cursor(&mut self) -> Cursor {
        let words = self.summary();
        self.maybe_any = words != 0;
        Cursor { words, bits: self.words[words.trailing_zeros() as usize % 64] }
    }

    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }
}

/// One bit from each byte, which is zero or one.
#[inline(always)]
pub(super) fn gather(bytes: [u8; 64]) -> u64 {
    // The product has the low bits of eight bytes in its top byte.
    let eight = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks().0.iter().rev().fold(0, |bits, bytes| bits << 8 | eight(bytes))
}
pub(super) enum Batch<'a> {
    /// Whole words.
    Run(Range<usize>),
    Scattered(&'a [u16]),
}

pub(super) struct Cursor {
    /// The words still to go, and what is left of the first of them.
    words: u64,
    bits: u64,
}

impl Cursor {
    /// The next rows, ascending.
    #[inline(always)]
    pub fn next_batch<'a>(&mut self, awake: &Awake, batch: &'a mut [u16; BATCH]) -> Option<Batch<'a>> {
        let after = |words: u64| {
            (words & words.wrapping_sub(1), awake.words[(words & words.wrapping_sub(1)).trailing_zeros() as usize % 64])
        };
        let start = self.words.trailing_zeros() as usize * 64;
        let mut end = start;
        while self.bits == u64::MAX && self.words != 0 && self.words.trailing_zeros() as usize * 64 == end {
            (self.words, self.bits) = after(self.words);
            end += 64;
        }
        if end > start {
            return Some(Batch::Run(start..end));
        }
        let mut len = 0;
        while self.words != 0 && len < BATCH {
            batch[len] = (self.words.trailing_zeros() * 64 + self.bits.trailing_zeros()) as u16;
            len += 1;
            // Whether a word has another row is a toss-up, and a branch on that would cost more than a visit.
            let (left, (words, bits)) = (self.bits & self.bits.wrapping_sub(1), after(self.words));
            self.words = select_unpredictable(left == 0, words, self.words);
            self.bits = select_unpredictable(left == 0, bits, left);
        }
        (len > 0).then_some(Batch::Scattered(&batch[..len]))
    }
}

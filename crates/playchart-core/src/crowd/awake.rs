//! The rows of a page that the next tick visits.

/// One bit for each row, and above those one for each word that has any set.
#[derive(Clone, Debug)]
pub(super) struct Awake {
    pub summary: u64,
    pub words: [u64; 64],
}

impl Awake {
    pub const NONE: Self = Self { summary: 0, words: [0; 64] };

    #[inline]
    pub fn add(&mut self, row: usize) {
        self.words[row / 64 % 64] |= 1 << (row % 64);
        self.summary |= 1 << (row / 64 % 64);
    }

    #[inline]
    pub fn remove(&mut self, row: usize) {
        self.keep(row / 64 % 64, self.words[row / 64 % 64] & !(1 << (row % 64)));
    }

    /// Replaces a word by some of its bits.
    #[inline]
    pub fn keep(&mut self, word: usize, bits: u64) {
        self.words[word] = bits;
        self.summary &= !(u64::from(bits == 0) << word);
    }

    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }
}

/// The positions of the set bits, ascending.
#[inline(always)]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let at = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        at
    })
}

//! The rows of a page that the next tick visits.

/// One bit for each row.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Awake {
    /// A bit for each word that may have any set.
    pub summary: u64,
    pub words: [u64; 64],
}

impl Awake {
    pub const NONE: Self = Self { summary: 0, words: [0; 64] };

    #[inline(always)]
    pub fn add(&mut self, row: usize) {
        self.words[row / 64 % 64] |= 1 << (row % 64);
        self.summary |= 1 << (row / 64 % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, row: usize) {
        self.words[row / 64 % 64] &= !(1 << (row % 64));
    }

    pub fn contains(&self, row: usize) -> bool {
        self.words[row / 64 % 64] >> (row % 64) & 1 == 1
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

/// The positions of the set bits, ascending.
#[inline(always)]
pub(super) fn ones(bits: u64) -> impl Iterator<Item = usize> {
    let left = core::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    left.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
}

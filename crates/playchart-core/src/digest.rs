//! A 64-bit hash that is the same on every platform. Saves and checksums depend on every bit: never change it.

use crate::random;

/// The hash of what has been added so far. It finds accidents, not forgeries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(pub u64);

impl Digest {
    /// Each step is one-to-one, so a change to any single word changes the result.
    #[inline]
    pub fn word(&mut self, word: u64) {
        self.0 = random::draw(&mut (self.0 ^ word));
    }

    /// Adds some bytes, and their number.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        self.word(bytes.len() as u64);
        words.iter().for_each(|&word| self.word(u64::from_le_bytes(word)));
        self.word(rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
    }
}

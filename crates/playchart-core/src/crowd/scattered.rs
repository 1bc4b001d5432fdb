//! The awake rows of a page as a list, which a tick can look ahead in.

use super::PAGE;
use super::awake::{Awake, ones};

/// The rows of one page that a tick must visit.
pub(super) struct Scattered {
    /// Ascending, and no longer marked as awake. A crowd that is all asleep or all busy never fills this memory.
    rows: Option<[u16; PAGE]>,
    len: usize,
    /// A bit for each word whose rows are all awake. Those are not listed, and stay marked.
    pub full_words: u64,
}

impl Scattered {
    #[inline(always)]
    pub fn new() -> Self {
        Self { rows: None, len: 0, full_words: 0 }
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u16] {
        self.rows.as_ref().map_or(&[], |rows| &rows[..self.len])
    }

    pub fn clear(&mut self) {
        (self.len, self.full_words) = (0, 0);
    }

    /// Replaces the list.
    #[inline]
    pub fn take_from(&mut self, awake: &mut Awake) {
        if awake.words.iter().all(|&bits| bits == u64::MAX) {
            (self.len, self.full_words) = (0, u64::MAX);
            return;
        }
        #[expect(clippy::unnecessary_lazy_evaluations, reason = "the array is large")]
        let rows = self.rows.get_or_insert_with(|| [0; _]);
        let (mut len, mut full_words) = (0, 0);
        for word in ones(awake.summary) {
            let mut bits = awake.words[word];
            if bits == u64::MAX {
                full_words |= 1 << word;
                continue;
            }
            awake.words[word] = 0;
            // How many bits a word has is a toss-up, and a branch on that would cost more than writing one too many.
            loop {
                for _ in 0..2 {
                    rows[len % PAGE] = (word * 64) as u16 + bits.trailing_zeros() as u16;
                    len += usize::from(bits != 0);
                    bits &= bits.wrapping_sub(1);
                }
                if bits == 0 {
                    break;
                }
            }
        }
        (self.len, self.full_words, awake.summary) = (len, full_words, full_words);
    }
}

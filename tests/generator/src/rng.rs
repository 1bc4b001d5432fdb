//! A seeded random number generator.

/// Gives the same numbers on every run. The field is its state, which begins as the seed.
#[derive(Clone, Debug)]
pub struct Rng(pub u64);

impl Rng {
    /// A number below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        playchart_core::random::word(&mut self.0, 0, count as u64 - 1) as usize
    }

    /// True this many times in a hundred.
    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    /// One of the options, of which there must be some.
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// One of the options, if there are any.
    pub fn pick_any<T: Clone>(&mut self, options: impl IntoIterator<Item = T>) -> Option<T> {
        let options: Vec<_> = options.into_iter().collect();
        (!options.is_empty()).then(|| self.pick(&options))
    }
}

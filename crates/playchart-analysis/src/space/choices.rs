//! Depth-first enumeration of choices: runs one piece of code again and again, until it has gone every way.

/// A point at which the code could go several ways.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    taken: usize,
    pub ways: usize,
    /// Whether a player has no say in it: it stands for something that the search has left unknown.
    pub is_guess: bool,
}

/// The choices of one run. The next run repeats them up to the last that has a way left.
#[derive(Default)]
pub struct Choices {
    forks: Vec<Fork>,
    passed: usize,
}

impl Choices {
    /// A choice that is open to play.
    pub fn choose(&mut self, ways: usize) -> usize {
        self.fork(ways, false)
    }

    pub fn guess(&mut self, ways: usize) -> usize {
        self.fork(ways, true)
    }

    pub fn fork(&mut self, ways: usize, is_guess: bool) -> usize {
        if ways <= 1 {
            return 0;
        }
        if self.passed == self.forks.len() {
            self.forks.push(Fork { taken: 0, ways, is_guess });
        }
        self.passed += 1;
        self.forks[self.passed - 1].taken
    }

    /// Prepares the next run, if there is one. `close` is told of each fork that has now gone all its ways.
    pub fn advance(&mut self, mut close: impl FnMut(Fork)) -> bool {
        self.passed = 0;
        while let Some(done) = self.forks.pop_if(|fork| fork.taken + 1 == fork.ways) {
            close(done);
        }
        self.forks.last_mut().map(|fork| fork.taken += 1).is_some()
    }
}

//! Holds back a panic in one agent's game code until the other agents have had their turn.

// A program that can unwind has the standard library, even if it builds this crate as `no_std`.
#[cfg(panic = "unwind")]
extern crate std;

/// The first panic of a call to a crowd.
#[derive(Default)]
#[must_use = "a panic that is never resumed is lost"]
pub struct FirstPanic(#[cfg(panic = "unwind")] Option<alloc::boxed::Box<dyn core::any::Any + Send>>);

#[cfg(panic = "unwind")]
impl FirstPanic {
    /// Gives `None` if `work` panics. The caller then poisons the agents that it was for.
    #[inline(always)]
    pub fn catch<T>(&mut self, work: impl FnOnce() -> T) -> Option<T> {
        match std::panic::catch_unwind(core::panic::AssertUnwindSafe(work)) {
            Ok(result) => Some(result),
            Err(payload) => {
                self.0.get_or_insert(payload);
                None
            }
        }
    }

    /// Takes a later panic, unless it has one.
    #[inline]
    pub fn or(&mut self, later: Self) {
        self.0 = self.0.take().or(later.0);
    }

    /// Lets the panic go on to the game, if there was one.
    #[inline]
    pub fn resume(self) {
        if let Some(payload) = self.0 {
            std::panic::resume_unwind(payload);
        }
    }
}

#[cfg(not(panic = "unwind"))]
impl FirstPanic {
    /// A panic ends the program, so there is nothing to catch.
    #[inline(always)]
    pub fn catch<T>(&mut self, work: impl FnOnce() -> T) -> Option<T> {
        Some(work())
    }

    /// Does nothing.
    #[inline]
    pub fn or(&mut self, _later: Self) {}

    /// Does nothing.
    #[inline]
    pub fn resume(self) {}
}

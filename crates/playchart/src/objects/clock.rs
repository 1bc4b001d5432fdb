//! Game time as one state sees it.

use core::time::Duration;

/// What a hook knows of time. Only [`Machine::tick`](super::Machine::tick) advances it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    // Nanoseconds, so that a hook that ignores its clock pays for no conversion.
    time: u64,
    dt: u64,
}

impl Clock {
    #[inline]
    pub(super) fn new(time: u64, dt: u64) -> Self {
        Self { time, dt }
    }

    /// How long the state has been active, this tick included and time suspended left out.
    #[inline]
    pub fn time(self) -> Duration {
        Duration::from_nanos(self.time)
    }

    /// The length of this tick in `update`, and zero in any other hook.
    #[inline]
    pub fn dt(self) -> Duration {
        Duration::from_nanos(self.dt)
    }
}

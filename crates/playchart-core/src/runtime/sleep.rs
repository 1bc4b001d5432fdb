//! Skips the ticks of a single machine that has nothing to do, as a crowd does for its agents.

use super::{Clock, Execute, Needs, now, sleeps_until, snap};

/// For how long a machine's ticks will only move its clock. Its owner keeps this close at hand, and so need not
/// fetch the machine from memory. Any other call or changed input ends it.
#[derive(Clone, Copy, Debug)]
pub struct Sleep {
    /// A tick of at least this many nanoseconds is run. A longer sleep is taken in parts, which keeps this small.
    remaining: u32,
    /// [`Needs::snap`], or zero, or [`NO_CLOCK`]. A frame is at most a second long.
    frame: u32,
}

const NO_CLOCK: u32 = u32::MAX;

impl Sleep {
    /// The next tick must be run.
    pub const AWAKE: Self = Self { remaining: 0, frame: NO_CLOCK };

    #[inline(always)]
    pub(crate) fn of<B: Execute<G>, G: ?Sized>(
        chart: &B,
        data: &mut B::Data,
        work: &mut B::Work,
        game: &mut G,
    ) -> Self {
        let Some(alarm) = sleeps_until(chart, data, work, game) else { return Self::AWAKE };
        Self {
            remaining: alarm.saturating_sub(now::<B>(work)).try_into().unwrap_or(u32::MAX),
            frame: if chart.needs().clock { chart.needs().snap.unwrap_or(0) as u32 } else { NO_CLOCK },
        }
    }

    /// Does a tick of `dt` nanoseconds if the machine sleeps through it, and says whether it did.
    #[inline(always)]
    pub fn tick<'a>(&mut self, dt: u64, clock: impl FnOnce() -> Option<&'a mut Clock>) -> bool {
        if self.frame == NO_CLOCK {
            return self.remaining != 0;
        }
        let dt = snap(&Needs { snap: (self.frame != 0).then_some(self.frame.into()), ..Needs::NONE }, dt);
        let Some(clock) = clock().filter(|_| dt < self.remaining.into()) else { return false };
        self.remaining -= dt as u32;
        clock.now += dt;
        true
    }
}

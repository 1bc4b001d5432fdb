//! The ghosts as loops over a `Vec`.

use super::{Flip, Work, frames_of, period, sum_up};
use crate::benchmark::{Implementation, implementation};
use crate::checksum::Checksum;

const HUNTING: i32 = 1;
const TIMER: i32 = 5;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Roam = 2,
    Chase = 3,
    Evade = 4,
}

/// `extra` is what a variant of the workload adds.
pub(super) struct Ghost<T> {
    pub checksum: Checksum,
    state: State,
    blue: bool,
    sees_player: bool,
    extra: T,
}

impl<T> Ghost<T> {
    pub fn start([blue, sees_player]: [bool; 2], extra: T) -> Self {
        let mut ghost = Self { checksum: Checksum(0), state: State::Roam, blue, sees_player, extra };
        ghost.checksum.fold_all([HUNTING, State::Roam as i32]);
        ghost.think();
        ghost
    }

    #[inline(always)]
    pub fn flip(&mut self, is_blue: bool, value: bool) {
        *if is_blue { &mut self.blue } else { &mut self.sees_player } = value;
    }

    #[cfg(feature = "bevy")]
    pub fn is_chasing(&self) -> bool {
        self.state == State::Chase
    }

    /// Takes a transition if the inputs call for one. Returns whether it did.
    #[inline(always)]
    pub fn think(&mut self) -> bool {
        use State::*;
        match self.state {
            Roam if self.blue => self.go(Roam, Evade),
            Roam if self.sees_player => self.go(Roam, Chase),
            Chase if self.blue => self.go(Chase, Evade),
            Chase if !self.sees_player => self.go(Chase, Roam),
            Evade if !self.blue && self.sees_player => self.go(Evade, Chase),
            Evade if !self.blue => self.go(Evade, Roam),
            _ => return false,
        }
        true
    }

    #[inline(always)]
    fn go(&mut self, from: State, to: State) {
        self.checksum.fold(from as i32);
        if from == State::Evade || to == State::Evade {
            self.checksum.fold(HUNTING);
        }
        self.checksum.fold(to as i32);
        self.state = to;
    }
}

/// Starts the ghosts, and has `frame` run each of them once in every frame.
fn looping<'a, T: 'a>(
    work: &'a Work,
    extra: impl Fn(usize) -> T,
    frame: impl Fn(usize, &mut Ghost<T>) + 'a,
    result: impl Fn(&Ghost<T>) -> u32 + 'a,
) -> Box<dyn Implementation + 'a> {
    let start = |(index, &inputs)| Ghost::start(inputs, extra(index));
    let round = move |ghosts: &mut Vec<Ghost<T>>, round| {
        for flips in frames_of(&work.frames, round) {
            for flip in flips {
                ghosts[flip.agent as usize].flip(flip.is_blue, flip.value);
            }
            ghosts.iter_mut().enumerate().for_each(|(index, ghost)| frame(index, ghost));
        }
    };
    implementation(work.inputs.iter().enumerate().map(start).collect(), round, move |ghosts| {
        sum_up(ghosts.iter().map(&result))
    })
}

pub fn quiet(work: &Work) -> Box<dyn Implementation + '_> {
    looping(work, |_| (), |_, ghost| _ = ghost.think(), |ghost| ghost.checksum.0)
}

/// Looks only at the ghosts that were flipped, and fetches each ahead of time as a crowd does.
pub fn changed(work: &Work) -> Box<dyn Implementation + '_> {
    /// `CACHE` is zero for the first level, and one for the second.
    fn each<const CACHE: i32, const LOOKAHEAD: usize>(
        ghosts: &mut [Ghost<()>],
        flips: &[Flip<u32>],
        visit: impl Fn(&mut Ghost<()>, &Flip<u32>),
    ) {
        for (at, flip) in flips.iter().enumerate() {
            let ahead = flips.get(at + LOOKAHEAD).unwrap_or(flip);
            branches::prefetch_read_data::<_, CACHE>(ghosts.as_ptr().wrapping_add(ahead.agent as usize));
            visit(&mut ghosts[flip.agent as usize], flip);
        }
    }
    let round = |ghosts: &mut Vec<Ghost<()>>, round| {
        for flips in frames_of(&work.frames, round) {
            each::<1, 128>(ghosts, flips, |ghost, flip| ghost.flip(flip.is_blue, flip.value));
            each::<0, 32>(ghosts, flips, |ghost, _| _ = ghost.think());
        }
    };
    let ghosts = work.inputs.iter().map(|&inputs| Ghost::start(inputs, ())).collect();
    implementation(ghosts, round, |ghosts| sum_up(ghosts.iter().map(|ghost| ghost.checksum.0)))
}

/// The one branch is on whether the state changes, which it hardly ever does.
pub fn table(work: &Work) -> Box<dyn Implementation + '_> {
    // By state and inputs, as a table for any chart is, and hidden from the compiler as one that was loaded would be.
    let next = std::hint::black_box([[State::Roam, State::Chase, State::Evade, State::Evade]; 5]);
    let frame = move |_, ghost: &mut Ghost<()>| {
        let next = next[ghost.state as usize][usize::from(ghost.blue) * 2 + usize::from(ghost.sees_player)];
        if next != ghost.state {
            ghost.go(ghost.state, next);
        }
    };
    looping(work, |_| (), frame, |ghost| ghost.checksum.0)
}

/// Each ghost counts down the frames to its timer.
pub fn timers(work: &Work) -> Box<dyn Implementation + '_> {
    let frame = |index, ghost: &mut Ghost<u8>| {
        let moved = ghost.think();
        if ghost.state == State::Chase {
            ghost.extra = if moved { period(index) } else { ghost.extra } - 1;
            if ghost.extra == 0 {
                ghost.checksum.fold(TIMER);
                ghost.extra = period(index);
            }
        }
    };
    looping(work, period, frame, |ghost| ghost.checksum.0)
}

/// Each ghost has a position.
pub fn busy(work: &Work) -> Box<dyn Implementation + '_> {
    let frame = |_, ghost: &mut Ghost<i32>| {
        ghost.think();
        match ghost.state {
            State::Roam => ghost.extra += 1,
            State::Chase => ghost.extra += 3,
            State::Evade => ghost.extra -= 2,
        }
    };
    looping(work, |_| 0, frame, |ghost| ghost.checksum.0.wrapping_add_signed(ghost.extra))
}

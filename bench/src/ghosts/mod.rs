//! A million agents, with one input flipped on a hundredth of them each frame.

mod by_hand;
pub mod crowds;
#[cfg(feature = "bevy")]
pub mod in_bevy;

use playchart_generator::Rng;

use crate::benchmark::{Benchmark, Measurements, Settings};
use crate::checksum::sum_up;

pub const FRAMES_IN_A_ROUND: usize = 5;

/// A new value for one input of one agent.
#[derive(Clone, Copy)]
pub struct Flip<A> {
    agent: A,
    is_blue: bool,
    value: bool,
}

/// The workload, which is the same for every implementation.
pub struct Work {
    /// The first `blue` and `sees_player` of each agent. Half are true, as the flips would make it in the long run.
    inputs: Vec<[bool; 2]>,
    /// The flips of each frame, in random order.
    frames: Vec<Vec<Flip<u32>>>,
}

impl Work {
    pub fn new(agents: usize, rounds: usize) -> Self {
        let rng = &mut Rng(3);
        let inputs: Vec<_> = (0..agents).map(|_| [rng.percent(50), rng.percent(50)]).collect();
        let mut current = inputs.clone();
        let mut flip = |_| {
            let (agent, is_blue) = (rng.below(agents), rng.percent(50));
            let input = &mut current[agent][usize::from(!is_blue)];
            *input = !*input;
            Flip { agent: agent as u32, is_blue, value: *input }
        };
        Self {
            inputs,
            frames: (0..rounds * FRAMES_IN_A_ROUND).map(|_| (0..agents / 100).map(&mut flip).collect()).collect(),
        }
    }

    /// As `cpp/ghosts.cpp` reads it.
    pub fn as_words(&self) -> Vec<u32> {
        let inputs = self.inputs.iter().map(|&[blue, sees_player]| 2 * u32::from(blue) + u32::from(sees_player));
        let flips =
            self.frames.iter().flatten().map(|it| 4 * it.agent + 2 * u32::from(it.is_blue) + u32::from(it.value));
        [self.inputs.len() as u32].into_iter().chain(inputs).chain(flips).collect()
    }
}

fn frames_of<T>(frames: &[T], round: usize) -> &[T] {
    &frames[round * FRAMES_IN_A_ROUND..][..FRAMES_IN_A_ROUND]
}

/// How many frames there are between two firings of an agent's timer.
#[inline]
fn period(index: usize) -> u8 {
    16 + (index % 32) as u8
}

pub fn run(settings: &Settings, measurements: &mut Measurements) -> Result<(), String> {
    let rounds = if settings.check { 12 } else { settings.rounds(50) };
    let work = std::cell::LazyCell::new(|| Work::new(settings.size(1_000_000), rounds));
    for name in ["ghosts-quiet", "ghosts-timers", "ghosts-busy", "ghosts-threads"] {
        let implementations = match name {
            _ if !settings.wants(name) => continue,
            "ghosts-quiet" => vec![
                ("match", by_hand::quiet(&work)),
                ("table", by_hand::table(&work)),
                ("match, changed only", by_hand::changed(&work)),
                ("chart!", crowds::quiet(&work)),
                ("chart!, single sets", crowds::quiet_one_by_one(&work)),
                ("interpreter", crowds::loaded(&work)),
            ],
            "ghosts-timers" => vec![("match", by_hand::timers(&work)), ("chart!", crowds::timers(&work))],
            "ghosts-busy" => vec![("match", by_hand::busy(&work)), ("chart!", crowds::busy(&work))],
            _ => vec![("one thread", crowds::busy(&work)), ("two threads", crowds::busy_on_two_threads(&work))],
        };
        // A timer first fires after up to 47 frames, so the rounds before that are too easy to count.
        let warm_up = if settings.check { 0 } else { 10 };
        let wall_time = name == "ghosts-threads";
        Benchmark { name, unit: ("frame", FRAMES_IN_A_ROUND), rounds, warm_up, wall_time, implementations }
            .run(settings, measurements)?;
    }
    if settings.wants("ghosts-saves") {
        let (implementations, rounds) = (crowds::saving(&work), settings.rounds(5));
        Benchmark { name: "ghosts-saves", unit: ("crowd", 1), rounds, warm_up: 0, wall_time: false, implementations }
            .run(settings, measurements)?;
    }
    Ok(())
}

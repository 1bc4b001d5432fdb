//! Ten thousand agents that each get a new distance in every frame, which is how most games use a state machine.

mod by_hand;
mod charts;

use std::time::Duration;

use playchart_generator::Rng;

use crate::benchmark::{Benchmark, Implementation, Measurements, Settings, implementation};
use crate::checksum::{Checksum, sum_up};

const FRAME: Duration = Duration::from_nanos(16_666_667);
const FRAMES_IN_A_ROUND: usize = 20;
/// They are played forward and backward, again and again.
const RECORDED_FRAMES: usize = 120;
const FARTHEST: f32 = 40.0;

/// The game's own data for one sentry.
#[derive(Clone, Copy, Default)]
struct Body {
    checksum: Checksum,
    position: u32,
    heading: u32,
    accuracy: u32,
}

impl Body {
    #[inline(always)]
    fn walk(&mut self) {
        self.position = self.position.wrapping_add(3);
    }

    #[inline(always)]
    fn turn(&mut self) {
        self.heading = (self.heading + 7) % 256;
    }

    #[inline(always)]
    fn aim(&mut self) {
        self.accuracy = (self.accuracy + 1).min(1 << 20);
    }
}

/// Each sentry's distance in each frame. It is a random walk, so a few in a hundred change their state in a frame.
struct Distances(Vec<Vec<f32>>);

impl Distances {
    fn new(agents: usize) -> Self {
        let mut fraction = {
            let mut rng = Rng(4);
            move || rng.below(1 << 20) as f32 / (1 << 20) as f32
        };
        let first: Vec<_> = (0..agents).map(|_| FARTHEST * fraction()).collect();
        let mut walk = |distance: &f32| FARTHEST - (FARTHEST - (distance + 4.0 * fraction() - 2.0).abs()).abs();
        let frames = std::iter::successors(Some(first), |last| Some(last.iter().map(&mut walk).collect()));
        Self(frames.take(RECORDED_FRAMES).collect())
    }

    fn agents(&self) -> usize {
        self.0[0].len()
    }

    /// An implementation that has `frame` run all its `machines` once in every frame.
    fn play<'a, M: 'a>(
        &'a self,
        machines: M,
        frame: impl Fn(&mut M, &mut [Body], &[f32]) + 'a,
    ) -> Box<dyn Implementation + 'a> {
        let round = move |(machines, bodies): &mut (M, Vec<Body>), round: usize| {
            for count in round * FRAMES_IN_A_ROUND..(round + 1) * FRAMES_IN_A_ROUND {
                let last = RECORDED_FRAMES - 1;
                frame(machines, bodies, &self.0[(count % (2 * last)).abs_diff(last)]);
            }
        };
        let words = |body: &Body| [body.checksum.0, body.position, body.heading, body.accuracy];
        let bodies = vec![Body::default(); self.agents()];
        implementation((machines, bodies), round, move |(_, bodies)| sum_up(bodies.iter().flat_map(words)))
    }
}

pub fn run(settings: &Settings, measurements: &mut Measurements) -> Result<(), String> {
    if !settings.wants("sentries") {
        return Ok(());
    }
    let distances = Distances::new(settings.size(10_000));
    let implementations = vec![
        ("match", by_hand::looping(&distances)),
        ("chart!", charts::compiled(&distances)),
        ("chart!, a crowd", charts::compiled_crowd(&distances)),
        ("interpreter", charts::loaded(&distances)),
        ("interpreter, a crowd", charts::loaded_crowd(&distances)),
    ];
    Benchmark {
        name: "sentries",
        unit: ("agent and frame", distances.agents() * FRAMES_IN_A_ROUND),
        rounds: settings.rounds(100),
        warm_up: if settings.check { 0 } else { 2 },
        wall_time: false,
        implementations,
    }
    .run(settings, measurements)
}

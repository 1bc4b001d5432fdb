//! The sentries as a `match` in a loop.

use super::{Body, Distances, FRAME};
use crate::benchmark::Implementation;

const RELOAD_NANOSECONDS: u32 = 500_000_000;

#[derive(Clone, Copy)]
enum Sentry {
    New,
    Patrol,
    Alert,
    Attack { shots: i32, wait: u32 },
}

impl Sentry {
    #[inline(always)]
    fn think(&mut self, body: &mut Body, distance: f32, dt: u32) {
        loop {
            match self {
                Self::New => self.go(body, [1], Self::Patrol),
                Self::Patrol if distance < 20.0 => self.go(body, [1, 2], Self::Alert),
                Self::Patrol => return body.walk(),
                Self::Alert if distance > 24.0 => self.go(body, [2, 1], Self::Patrol),
                Self::Alert if distance < 8.0 => {
                    self.go(body, [2, 3], Self::Attack { shots: 0, wait: RELOAD_NANOSECONDS });
                }
                Self::Alert => return body.turn(),
                Self::Attack { .. } if distance > 10.0 => self.go(body, [3, 2], Self::Alert),
                Self::Attack { shots, wait } => {
                    if *wait <= dt {
                        *wait += RELOAD_NANOSECONDS;
                        *shots += 1;
                        body.checksum.fold(*shots);
                    }
                    *wait -= dt;
                    return body.aim();
                }
            }
        }
    }

    #[inline(always)]
    fn go<const N: usize>(&mut self, body: &mut Body, marks: [i32; N], to: Self) {
        body.checksum.fold_all(marks);
        *self = to;
    }
}

pub fn looping(distances: &Distances) -> Box<dyn Implementation + '_> {
    distances.play(vec![Sentry::New; distances.agents()], |sentries, bodies, distances| {
        let dt = std::hint::black_box(FRAME).subsec_nanos();
        for ((sentry, body), &distance) in sentries.iter_mut().zip(bodies).zip(distances) {
            sentry.think(body, distance, dt);
        }
    })
}

//! The sentries as single machines and as crowds.

use std::hint::black_box;

use playchart::{Agent, Call, Chart, Crowd, CrowdGame, Host, Machine, Member, Signature};

use super::{Body, Distances, FRAME};
use crate::benchmark::Implementation;

playchart::chart!("charts/sentry.chart");
const TEXT: &str = include_str!("../../charts/sentry.chart");

/// The game of a crowd. That of a single machine is its `Body`.
struct Camp<'a> {
    bodies: &'a mut [Body],
    current: usize,
}

impl CrowdGame for Camp<'_> {
    fn act_for(&mut self, _: Agent, index: usize) {
        self.current = index;
    }
}

macro_rules! game {
    ($game:ty, |$this:ident| $body:expr) => {
        impl sentry::Game for $game {
            fn mark(&mut $this, n: i32) {
                ($body).checksum.fold(n);
            }

            fn walk(&mut $this) {
                Body::walk($body);
            }

            fn turn(&mut $this) {
                Body::turn($body);
            }

            fn aim(&mut $this) {
                Body::aim($body);
            }
        }

        impl Host for $game {
            fn lookup(&self, signature: &Signature) -> Option<u32> {
                let actions = ["mark(int)", "walk()", "turn()", "aim()"];
                actions.iter().position(|&action| action == signature.to_string()).map(|id| id as u32)
            }

            #[inline]
            fn act(&mut self, call: Call<'_>) {
                match call.id() {
                    0 => sentry::Game::mark(self, call.arg(0)),
                    1 => sentry::Game::walk(self),
                    2 => sentry::Game::turn(self),
                    _ => sentry::Game::aim(self),
                }
            }
        }
    };
}

game!(Body, |self| self);
game!(Camp<'_>, |self| &mut self.bodies[self.current]);

fn chart() -> Chart {
    Chart::parse(TEXT).and_then(|chart| chart.bind(&Body::default())).expect("it compiles with `chart!`")
}

fn filled<M: Member>(mut crowd: Crowd<M>, distances: &Distances) -> Crowd<M> {
    (0..distances.agents()).for_each(|_| _ = crowd.spawn());
    crowd
}

pub fn compiled(distances: &Distances) -> Box<dyn Implementation + '_> {
    distances.play(vec![sentry::Machine::new(); distances.agents()], |machines, bodies, distances| {
        let dt = black_box(FRAME);
        for ((machine, body), &distance) in machines.iter_mut().zip(bodies).zip(distances) {
            machine.set(sentry::Input::Distance(distance));
            machine.tick(dt, body).expect("no fault");
        }
    })
}

pub fn loaded(distances: &Distances) -> Box<dyn Implementation + '_> {
    let chart = chart();
    let input = chart.input("distance").expect("the chart has it");
    distances.play(vec![Machine::new(&chart); distances.agents()], move |machines, bodies, distances| {
        let dt = black_box(FRAME);
        for ((machine, body), &distance) in machines.iter_mut().zip(bodies).zip(distances) {
            machine.set(input, distance).expect("it is a float");
            machine.tick(dt, body).expect("no fault");
        }
    })
}

pub fn compiled_crowd(distances: &Distances) -> Box<dyn Implementation + '_> {
    distances.play(filled(Crowd::<sentry::Machine>::new(), distances), |crowd, bodies, distances| {
        crowd.set_each(distances, sentry::Input::Distance);
        crowd.tick(black_box(FRAME), &mut Camp { bodies, current: 0 }).expect("no fault");
    })
}

pub fn loaded_crowd(distances: &Distances) -> Box<dyn Implementation + '_> {
    let chart = chart();
    let input = chart.input("distance").expect("the chart has it");
    let crowd = Crowd::of(&chart, &Body::default()).expect("the body has the actions");
    distances.play(filled(crowd, distances), move |crowd, bodies, distances| {
        crowd.set_each(input, distances).expect("they are floats");
        crowd.tick(black_box(FRAME), &mut Camp { bodies, current: 0 }).expect("no fault");
    })
}

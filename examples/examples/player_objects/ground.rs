//! The states on the ground.

use playchart::objects::{Builder, Clock, Move, Reply, State};

use crate::airborne::Airborne;
use crate::hero::{Hero, Input};

const RUN_SPEED: f32 = 5.0;

pub fn register(states: &mut Builder<Hero>) {
    states.register::<Ground>();
    states.register::<Idle>().under::<Ground>();
    states.register::<Run>().under::<Ground>();
    states.register::<Crouch>().under::<Ground>();
    states.register::<Attack>().under::<Ground>();
}

#[derive(Default)]
pub struct Ground;

impl State<Hero> for Ground {
    fn update(&mut self, hero: &mut Hero, clock: Clock) -> Option<Move> {
        hero.regain_stamina(clock.dt());
        None
    }

    fn handle(&mut self, input: &Input, _: &mut Hero, _: Clock) -> Reply {
        match input {
            Input::Jump => Reply::go::<Airborne>(),
            Input::Attack => Reply::go::<Attack>(),
            _ => Reply::Pass,
        }
    }
}

#[derive(Default)]
struct Idle;

impl State<Hero> for Idle {
    fn enter(&mut self, hero: &mut Hero) {
        hero.play("idle");
    }

    fn handle(&mut self, input: &Input, _: &mut Hero, _: Clock) -> Reply {
        match input {
            Input::Move => Reply::go::<Run>(),
            Input::Crouch => Reply::go::<Crouch>(),
            _ => Reply::Pass,
        }
    }
}

#[derive(Default)]
pub struct Run;

impl State<Hero> for Run {
    fn enter(&mut self, hero: &mut Hero) {
        hero.play("run");
    }

    fn update(&mut self, hero: &mut Hero, clock: Clock) -> Option<Move> {
        hero.advance(RUN_SPEED, clock.dt());
        None
    }

    fn handle(&mut self, input: &Input, _: &mut Hero, _: Clock) -> Reply {
        match input {
            Input::StopMove => Reply::go::<Idle>(),
            _ => Reply::Pass,
        }
    }
}

#[derive(Default)]
pub struct Crouch;

impl State<Hero> for Crouch {
    fn handle(&mut self, input: &Input, _: &mut Hero, _: Clock) -> Reply {
        match input {
            Input::Crouch => Reply::go::<Idle>(),
            _ => Reply::Pass,
        }
    }
}

#[derive(Default)]
struct Attack;

impl State<Hero> for Attack {
    fn handle(&mut self, input: &Input, _: &mut Hero, _: Clock) -> Reply {
        match input {
            Input::Done => Reply::go::<Idle>(),
            _ => Reply::Pass,
        }
    }
}

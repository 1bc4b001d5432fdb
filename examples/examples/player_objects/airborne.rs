//! The states in the air.

use playchart::objects::{Builder, Clock, Move, Reply, State};

use crate::ground::Ground;
use crate::hero::{Hero, Input};

const JUMP_SPEED: f32 = 6.0;

pub fn register(states: &mut Builder<Hero>) {
    states.register::<Airborne>();
    states.register::<Jump>().under::<Airborne>();
    states.register::<Fall>().under::<Airborne>();
    states.register::<AirDash>().under::<Airborne>();
}

#[derive(Default)]
pub struct Airborne;

impl State<Hero> for Airborne {
    fn update(&mut self, hero: &mut Hero, clock: Clock) -> Option<Move> {
        hero.apply_gravity(clock.dt());
        None
    }

    fn handle(&mut self, input: &Input, _: &mut Hero, _: Clock) -> Reply {
        match input {
            Input::Land => Reply::go::<Ground>(),
            Input::Dash => Reply::go::<AirDash>(),
            _ => Reply::Pass,
        }
    }

    fn exit(&mut self, hero: &mut Hero, _: Clock) {
        hero.rising_speed = 0.0;
    }
}

#[derive(Default)]
struct Jump;

impl State<Hero> for Jump {
    fn enter(&mut self, hero: &mut Hero) {
        hero.rising_speed = JUMP_SPEED;
    }

    fn handle(&mut self, input: &Input, _: &mut Hero, _: Clock) -> Reply {
        match input {
            Input::Apex => Reply::go::<Fall>(),
            _ => Reply::Pass,
        }
    }
}

#[derive(Default)]
struct Fall;

impl State<Hero> for Fall {}

#[derive(Default)]
struct AirDash;

impl State<Hero> for AirDash {
    fn handle(&mut self, input: &Input, _: &mut Hero, _: Clock) -> Reply {
        match input {
            Input::Done => Reply::go::<Fall>(),
            _ => Reply::Pass,
        }
    }
}

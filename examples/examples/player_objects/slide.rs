//! Crouching during a run starts a slide. This file holds the state, the way in and the way out.

use std::time::Duration;

use playchart::objects::{Builder, Clock, Move, Reply, State};

use crate::ground::{Crouch, Ground, Run};
use crate::hero::{Hero, Input};

const LENGTH: Duration = Duration::from_millis(400);
const FIRST_SPEED: f32 = 9.0;
const FRICTION: f32 = 15.0;

pub fn register(states: &mut Builder<Hero>) {
    states.register_with(|| Slide { speed: FIRST_SPEED }).under::<Ground>();
    states.on_event::<Run>(|input, _, _| match input {
        Input::Crouch => Reply::go::<Slide>(),
        _ => Reply::Pass,
    });
}

/// It needs no handler to be jumped out of: that event bubbles to `Ground`.
struct Slide {
    speed: f32,
}

impl State<Hero> for Slide {
    fn update(&mut self, hero: &mut Hero, clock: Clock) -> Option<Move> {
        hero.advance(self.speed, clock.dt());
        self.speed -= FRICTION * clock.dt().as_secs_f32();
        (clock.time() >= LENGTH).then(Move::go::<Crouch>)
    }
}

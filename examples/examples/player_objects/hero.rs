//! What the states act on, and the events that they hear.

use std::fmt;
use std::time::Duration;

use playchart::objects::Game;

const GRAVITY: f32 = 20.0;
const STAMINA_A_SECOND: f32 = 10.0;

#[derive(Clone, Copy, Debug)]
pub enum Input {
    Move,
    StopMove,
    Crouch,
    Attack,
    Done,
    Jump,
    Apex,
    Dash,
    Land,
}

#[derive(Default)]
pub struct Hero {
    position: f32,
    stamina: f32,
    pub rising_speed: f32,
}

impl Game for Hero {
    type Context<'frame> = Hero;
    type Event = Input;
}

impl Hero {
    pub fn play(&self, clip: &str) {
        println!("  plays {clip:?}");
    }

    pub fn advance(&mut self, speed: f32, dt: Duration) {
        self.position += speed * dt.as_secs_f32();
    }

    pub fn regain_stamina(&mut self, dt: Duration) {
        self.stamina += STAMINA_A_SECOND * dt.as_secs_f32();
    }

    pub fn apply_gravity(&mut self, dt: Duration) {
        self.rising_speed -= GRAVITY * dt.as_secs_f32();
    }
}

impl fmt::Display for Hero {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { position, stamina, rising_speed } = self;
        write!(f, "position {position:.1}, rising speed {rising_speed:.1}, stamina {stamina:.1}")
    }
}

//! The player in statig.

use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::n::*;
use super::{Event, Player};
use crate::checksum::Checksum;

pub struct Hero(Checksum);

#[state_machine(initial = "State::idle()")]
impl Hero {
    #[superstate(entry_action = "mark_ground", exit_action = "mark_ground")]
    fn ground(event: &Event) -> Outcome<State> {
        match event {
            Event::Attack => Transition(State::attack()),
            Event::Jump => Transition(State::jump()),
            _ => Super,
        }
    }

    #[state(superstate = "ground", entry_action = "mark_idle", exit_action = "mark_idle")]
    fn idle(event: &Event) -> Outcome<State> {
        match event {
            Event::Move => Transition(State::run()),
            Event::Crouch => Transition(State::crouch()),
            _ => Super,
        }
    }

    #[state(superstate = "ground", entry_action = "mark_run", exit_action = "mark_run")]
    fn run(event: &Event) -> Outcome<State> {
        if *event == Event::StopMove { Transition(State::idle()) } else { Super }
    }

    #[state(superstate = "ground", entry_action = "mark_crouch", exit_action = "mark_crouch")]
    fn crouch(event: &Event) -> Outcome<State> {
        if *event == Event::Crouch { Transition(State::idle()) } else { Super }
    }

    #[state(superstate = "ground", entry_action = "mark_attack", exit_action = "mark_attack")]
    fn attack(event: &Event) -> Outcome<State> {
        if *event == Event::Done { Transition(State::idle()) } else { Super }
    }

    #[superstate(entry_action = "mark_airborne", exit_action = "mark_airborne")]
    fn airborne(event: &Event) -> Outcome<State> {
        match event {
            Event::Dash => Transition(State::air_dash()),
            Event::Land => Transition(State::idle()),
            _ => Super,
        }
    }

    #[state(superstate = "airborne", entry_action = "mark_jump", exit_action = "mark_jump")]
    fn jump(event: &Event) -> Outcome<State> {
        if *event == Event::Apex { Transition(State::fall()) } else { Super }
    }

    #[state(superstate = "airborne", entry_action = "mark_fall", exit_action = "mark_fall")]
    fn fall() -> Outcome<State> {
        Super
    }

    #[state(superstate = "airborne", entry_action = "mark_air_dash", exit_action = "mark_air_dash")]
    fn air_dash(event: &Event) -> Outcome<State> {
        if *event == Event::Done { Transition(State::fall()) } else { Super }
    }

    #[action]
    fn mark_ground(&mut self) {
        self.0.fold(GROUND);
    }

    #[action]
    fn mark_idle(&mut self) {
        self.0.fold(IDLE);
    }

    #[action]
    fn mark_run(&mut self) {
        self.0.fold(RUN);
    }

    #[action]
    fn mark_crouch(&mut self) {
        self.0.fold(CROUCH);
    }

    #[action]
    fn mark_attack(&mut self) {
        self.0.fold(ATTACK);
    }

    #[action]
    fn mark_airborne(&mut self) {
        self.0.fold(AIRBORNE);
    }

    #[action]
    fn mark_jump(&mut self) {
        self.0.fold(JUMP);
    }

    #[action]
    fn mark_fall(&mut self) {
        self.0.fold(FALL);
    }

    #[action]
    fn mark_air_dash(&mut self) {
        self.0.fold(AIR_DASH);
    }
}

pub fn new() -> InitializedStateMachine<Hero> {
    Hero(Checksum(0)).uninitialized_state_machine().init()
}

impl Player for InitializedStateMachine<Hero> {
    type Event = Event;

    #[inline(always)]
    fn handle(&mut self, event: Event) {
        Self::handle(self, &event);
    }

    fn checksum(&self) -> Checksum {
        self.0
    }
}

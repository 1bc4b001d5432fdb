//! Faults come back as errors, and leave the machine as the language says.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use playchart::{Call, Chart, Fault, Host, Machine, Outcome, Signature, Status};

playchart::chart!("tests/charts/trouble.chart");
use trouble::{Event, State};

#[derive(Default)]
struct Game {
    exits: u32,
}

impl trouble::Game for Game {
    fn explode(&mut self) {
        self.exits += 1;
        panic!("a bug in the game");
    }
}

impl Host for Game {
    fn lookup(&self, _: &Signature) -> Option<u32> {
        Some(0)
    }

    fn act(&mut self, _: Call<'_>) {
        trouble::Game::explode(self);
    }
}

#[test]
fn a_fault_is_one_byte() {
    assert_eq!(size_of::<Result<(), Fault>>(), 1);
}

#[test]
fn a_cycle_names_its_states_and_can_be_left() {
    let (mut machine, game) = (trouble::Machine::new(), &mut Game::default());
    assert_eq!(machine.send(Event::Spin, game), Err(Fault::Unsettled));
    let error = machine.explain(Fault::Unsettled);
    assert!(error.to_string().contains("the cycle runs through Ping, Pong;"), "{error}");
    assert_eq!(machine.tick(Duration::ZERO, game), Err(Fault::Unsettled));
    assert_eq!(machine.send(Event::Reset, game), Ok(Outcome::Handled));
    assert!(machine.is(State::Calm));
}

#[test]
fn a_tick_passes_a_million_deadlines_at_most() {
    let (mut machine, game) = (trouble::Machine::new(), &mut Game::default());
    machine.goto(State::Buzzing, game).unwrap();
    assert_eq!(machine.tick(Duration::from_micros(1_000_001), game), Ok(()));
    assert_eq!(machine.tick(Duration::from_micros(1_000_002), game), Err(Fault::TooManyDeadlines));
    assert_eq!(machine.vars().buzzes(), 2_000_001);
}

#[test]
fn the_257th_held_event_is_a_fault() {
    let (mut machine, game) = (trouble::Machine::new(), &mut Game::default());
    assert!((0..256).all(|_| machine.send(Event::Later, game) == Ok(Outcome::Held)));
    assert_eq!(machine.send(Event::Later, game), Err(Fault::TooManyHeld));
}

#[test]
fn a_panic_poisons_a_compiled_machine_until_it_is_replaced() {
    let (mut machine, game) = (trouble::Machine::new(), &mut Game::default());
    machine.goto(State::Armed, game).unwrap();
    catch_unwind(AssertUnwindSafe(|| machine.send(Event::Reset, game))).unwrap_err();
    let later =
        [machine.start(game), machine.stop(game), machine.tick(Duration::ZERO, game), machine.goto(State::Calm, game)];
    assert_eq!((later, machine.send(Event::Reset, game)), ([Err(Fault::Poisoned); 4], Err(Fault::Poisoned)));
    assert_eq!((machine.status(), game.exits), (Status::Poisoned, 1));
    machine.clone_from(&trouble::Machine::new());
    assert_eq!(machine.send(Event::Later, game), Ok(Outcome::Held));
}

#[test]
fn a_panic_poisons_a_loaded_machine() {
    let chart = Chart::load("tests/charts/trouble.chart").unwrap();
    let (mut machine, game, reset) = (Machine::new(&chart), &mut Game::default(), chart.event("Reset").unwrap());
    machine.goto(chart.state("Armed").unwrap(), game).unwrap();
    catch_unwind(AssertUnwindSafe(|| machine.send(reset, &[], game))).unwrap_err();
    assert_eq!(
        [machine.start(game), machine.stop(game), machine.tick(Duration::ZERO, game)],
        [Err(Fault::Poisoned); 3]
    );
    assert_eq!((machine.send(reset, &[], game), game.exits), (Err(Fault::Poisoned), 1));
}

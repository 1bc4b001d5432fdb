use std::sync::Arc;
use std::time::Duration;

use playchart::objects::{Builder, Clock, Game, Machine, Move, Reply, State};

/// A game whose context borrows from the frame that makes it.
struct Scoring;

struct Frame<'a> {
    score: &'a mut u32,
}

impl Game for Scoring {
    type Context<'frame> = Frame<'frame>;
    type Event = Move;
}

#[derive(Default)]
struct Counter {
    count: u32,
}

impl State<Scoring> for Counter {
    fn update(&mut self, frame: &mut Frame<'_>, _: Clock) -> Option<Move> {
        self.count += 1;
        *frame.score += self.count;
        None
    }

    fn handle(&mut self, request: &Move, _: &mut Frame<'_>, _: Clock) -> Reply {
        Reply::Move(*request)
    }
}

#[derive(Default)]
struct Holder<T>(T);

impl<T: Send + Sync + 'static> State<Scoring> for Holder<T> {
    fn handle(&mut self, request: &Move, _: &mut Frame<'_>, _: Clock) -> Reply {
        Reply::Move(*request)
    }
}

struct Numbered<const N: usize>(String);

impl<const N: usize> State<Scoring> for Numbered<N> {
    fn name(&self) -> &str {
        &self.0
    }
}

fn counting_from(count: u32) -> Machine<Scoring> {
    let mut states = Builder::new();
    states.register_with(move || Counter { count });
    states.register::<Holder<()>>();
    states.build().unwrap()
}

fn count(machine: &Machine<Scoring>) -> Option<u32> {
    machine.state::<Counter>().map(|counter| counter.count)
}

#[test]
fn fields_survive_a_push_and_start_afresh_on_entry() {
    let frame = &mut Frame { score: &mut 0 };
    let mut machine = counting_from(10);
    machine.tick(Duration::ZERO, frame).unwrap();
    machine.send(Move::push::<Holder<()>>(), frame).unwrap();
    assert_eq!(count(&machine), None);
    machine.send(Move::pop(), frame).unwrap();
    assert_eq!(count(&machine), Some(11));
    machine.send(Move::go::<Counter>(), frame).unwrap();
    assert_eq!(count(&machine), Some(10));
}

#[test]
fn a_value_lives_from_entry_to_exit() {
    let frame = &mut Frame { score: &mut 0 };
    let resource = Arc::new(());
    let weak = Arc::downgrade(&resource);
    let mut states = Builder::new();
    states.register_with(move || Holder(weak.upgrade()));
    let mut machine = states.build().unwrap();
    assert_eq!(Arc::strong_count(&resource), 1);
    machine.start(frame).unwrap();
    assert_eq!(Arc::strong_count(&resource), 2);
    machine.stop(frame).unwrap();
    assert_eq!(Arc::strong_count(&resource), 1);
}

#[test]
fn a_machine_outlives_the_borrows_of_each_frame_and_crosses_threads() {
    let mut machine = counting_from(0);
    let frame = |machine: &mut Machine<Scoring>| {
        let mut score = 0;
        machine.tick(Duration::ZERO, &mut Frame { score: &mut score }).unwrap();
        score
    };
    assert_eq!(frame(&mut machine), 1);
    assert_eq!(std::thread::spawn(move || frame(&mut machine)).join().unwrap(), 2);
}

#[test]
fn a_name_is_the_type_without_its_path_unless_the_state_says_otherwise() {
    let mut states = Builder::new();
    states.register::<Holder<Counter>>();
    states.register_with(|| Numbered::<1>("one".into())).under::<Holder<Counter>>();
    states.register_with(|| Numbered::<2>("two".into())).under::<Numbered<1>>();
    let mut machine = states.build().unwrap();
    machine.start(&mut Frame { score: &mut 0 }).unwrap();
    assert_eq!(machine.active().collect::<Vec<_>>(), ["Holder<objects::values::Counter>", "one", "two"]);
}

#[test]
fn each_of_many_types_finds_its_own_state() {
    let frame = &mut Frame { score: &mut 0 };
    macro_rules! visit_all {
        ($($n:literal)*) => {
            let mut states = Builder::new();
            $(states.register_with(|| Numbered::<$n>($n.to_string()));)*
            let mut machine = states.build().unwrap();
            $(
                machine.transition_to::<Numbered<$n>>(frame).unwrap();
                assert_eq!(machine.active().collect::<String>(), $n.to_string());
            )*
        };
    }
    visit_all!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
}

//! Once warm, neither back end allocates for an event, a tick, a task, a tag or `can`.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use playchart::{Chart, Error, EventId, InputId, Machine, TagId, Ticket, Type, Value};
use playchart_conformance::{AnyResult, Compiled, Drivable, Group, Visitor, each_compiled};
use playchart_generator::Rng;
use playchart_script::transcript::Answers;

enum Call {
    Send(usize, Vec<Value<'static>>),
    Set(usize, Value<'static>),
    Tick(Duration),
    Can(usize, Vec<Value<'static>>),
    Finish(String, Option<Value<'static>>),
}

fn calls(chart: &Chart) -> Vec<Call> {
    let (outline, rng) = (&chart.image().outline, &mut Rng(3));
    let value = |rng: &mut Rng, ty| match ty {
        Type::Bool => Value::Bool(rng.percent(50)),
        Type::Int => Value::Int(rng.below(8) as i32),
        Type::Float => Value::Float(rng.below(30) as f32),
        Type::Enum(ty) => Value::Enum(rng.pick_any(ty.variants()).unwrap()),
        _ => Value::zero(ty),
    };
    let events = || (0..outline.events.len()).filter(|&event| !outline.event_details[event].is_private);
    let call = |_| {
        let (event, input) = (rng.pick_any(events()), rng.pick_any(0..outline.inputs.len()));
        let task = rng.pick_any(outline.tasks.iter().map(|task| &task.signature));
        let values =
            |rng: &mut Rng, event: usize| outline.events[event].params().iter().map(|&ty| value(rng, ty)).collect();
        match (rng.below(8), event, input, task) {
            (0 | 1, Some(event), ..) => Call::Send(event, values(rng, event)),
            (2, Some(event), ..) => Call::Can(event, values(rng, event)),
            (3 | 4, _, Some(input), _) => Call::Set(input, value(rng, outline.inputs[input].ty)),
            (5, .., Some(task)) => Call::Finish(task.name().into(), task.result().map(|ty| value(rng, ty))),
            _ => Call::Tick(Duration::from_millis(rng.pick(&[16, 120]))),
        }
    };
    (0..200).map(call).collect()
}

fn latest(answers: &Answers, task: &str) -> Ticket {
    answers.tickets(task).last().copied().unwrap_or(Ticket::from_bits(0))
}

/// An `Error` has a message, so a call that gives one may allocate. One that does not is made again, and counted.
fn excuse_error(mut call: impl FnMut() -> Result<bool, Error>) {
    let mut is_ok = false;
    allocation_counter::opt_out(|| is_ok = call().is_ok());
    if is_ok {
        _ = call();
    }
}

/// Plays the same calls from the same start twice, and counts the second time.
fn allocations_once_warm<M: Clone>(mut machine: M, mut play: impl FnMut(&mut M)) -> u64 {
    let fresh = machine.clone();
    play(&mut machine);
    let warm = || {
        machine.clone_from(&fresh);
        play(&mut machine);
    };
    allocation_counter::measure(warm).count_total
}

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocations_once_warm((), |()| drop(black_box(Box::new(1)))), 1);
}

#[test]
fn no_chart_allocates_once_warm() {
    struct Count;
    impl Visitor for Count {
        fn visit<M: Drivable>(&mut self, path: &Path, _: Group) {
            let chart = Chart::load(path).unwrap();
            let (calls, answers) = (calls(&chart), &mut Answers::new(&chart));
            let tags = 0..chart.image().outline.tags.len();
            let compiled = allocations_once_warm(Compiled::<M>::default().0, |machine| {
                answers.forget_tickets();
                for call in &calls {
                    match call {
                        Call::Send(event, values) => _ = machine.send(M::event(*event, values), answers),
                        Call::Set(input, value) => machine.set(M::input(*input, *value)),
                        Call::Tick(dt) => _ = machine.tick(*dt, answers),
                        Call::Can(event, values) => excuse_error(|| machine.can(M::event(*event, values), answers)),
                        Call::Finish(task, result) => {
                            _ = machine.finish(latest(answers, task).cast(), AnyResult(*result), answers)
                        }
                    }
                    tags.clone().for_each(|tag| _ = black_box(M::read_tag(machine.tags(), tag)));
                }
            });
            let loaded = allocations_once_warm(Machine::for_script(&chart.bind(answers).unwrap()), |machine| {
                answers.forget_tickets();
                for call in &calls {
                    match call {
                        Call::Send(event, values) => _ = machine.send(EventId(*event as u32), values, answers),
                        Call::Set(input, value) => machine.set(InputId(*input as u32), *value).unwrap(),
                        Call::Tick(dt) => _ = machine.tick(*dt, answers),
                        Call::Can(event, values) => {
                            excuse_error(|| machine.can(EventId(*event as u32), values, answers))
                        }
                        Call::Finish(task, result) => _ = machine.finish(latest(answers, task), *result, answers),
                    }
                    tags.clone().for_each(|tag| _ = black_box(machine.tag(TagId(tag as u32))));
                }
            });
            assert_eq!((compiled, loaded), (0, 0), "{}", path.display());
        }
    }
    each_compiled(&mut Count);
}

//! The State classes of C++ give the traces of Rust's State objects.
//!
//! `objects_trace.cpp` reads pairs of a word and a number. `new 0` begins a machine. `state N` is followed by its
//! parent, whether it catches a pop, and such a pair for each event. The other words are calls.

use std::fmt::Write;
use std::time::Duration;

use playchart_generator::Rng;

use crate::design::{Design, EVENTS, Node, Reaction, with_const};
use crate::toolchain::{Program, repository, with_each_compiler};

fn describe(design: &Design, input: &mut String) {
    *input += "new 0\n";
    for state in design.tree.states() {
        write!(input, "state {state} {} {}", design.tree.parents[state], u8::from(design.is_pushed(state))).unwrap();
        for reaction in design.reactions[state] {
            let (verb, target) = match reaction {
                Reaction::Pass => ("pass", 0),
                Reaction::Stay => ("stay", 0),
                Reaction::Go(target) => ("go", target),
                Reaction::Push(target) => ("push", target),
                Reaction::Pop => ("pop", 0),
            };
            write!(input, " {verb} {target}").unwrap();
        }
        input.push('\n');
    }
}

fn play(rng: &mut Rng, input: &mut String, lines: &mut Vec<String>) {
    let design = Design::new(rng);
    describe(&design, input);
    let mut machine = design.objects();
    for _ in 0..60 {
        let (event, target) = (rng.below(EVENTS), 1 + rng.below(design.tree.states().len()));
        let (verb, number, result) = match rng.below(30) {
            0..20 => ("send", event, machine.send(event, lines).map(|outcome| lines.push(format!("{outcome:?}")))),
            20..25 => ("tick", 10, machine.tick(Duration::from_millis(10), lines)),
            25 => ("stop", 0, machine.stop(lines)),
            26 => ("goto", target, with_const!(T = target, machine.transition_to::<Node<T>>(lines))),
            _ => ("start", 0, machine.start(lines)),
        };
        result.unwrap();
        writeln!(input, "{verb} {number}").unwrap();
    }
    // The destructor does this in C++.
    machine.stop(lines).unwrap();
}

pub fn check() {
    let (mut input, mut expected) = (String::new(), Vec::new());
    (0..200).for_each(|seed| play(&mut Rng(seed), &mut input, &mut expected));
    with_each_compiler(|compiler| {
        Program::build(compiler, &repository("tests/cpp/programs/objects.cpp"), &[]).run("");
        let found = Program::build(compiler, &repository("tests/cpp/programs/objects_trace.cpp"), &[]).run(&input);
        for (at, (found, expected)) in found.lines().zip(&expected).enumerate() {
            assert_eq!(found, expected, "line {at}, with {compiler}");
        }
        assert_eq!(found.lines().count(), expected.len());
    });
}

//! State objects run their hooks in the order of the equivalent chart.

use std::fmt::Write;
use std::time::Duration;

use playchart::{Chart, Machine, Note, Observed, Outcome};
use playchart_generator::Rng;
use playchart_script::transcript::Answers;
use proptest::prelude::*;

use crate::design::{Design, EVENTS, Node, Reaction, with_const};

/// The equivalent chart.
impl Design {
    fn text(&self, state: usize) -> String {
        let mut text = format!("state S{state} {{ update {{ at({state}, time + dt); }}\n");
        ["exit", "suspend", "resume"]
            .iter()
            .for_each(|hook| writeln!(text, "{hook} {{ at({state}, time); }}").unwrap());
        for (event, reaction) in self.reactions[state].iter().enumerate() {
            let movement = match reaction {
                Reaction::Pass => continue,
                Reaction::Stay => String::new(),
                Reaction::Go(target) => format!("-> S{target}"),
                Reaction::Push(target) => format!("-> push S{target}"),
                Reaction::Pop => "-> pop".into(),
            };
            writeln!(text, "on E{event} {movement};").unwrap();
        }
        text + &self.children_text(state) + "}\n"
    }

    fn children_text(&self, state: usize) -> String {
        self.tree.children(state).into_iter().map(|child| self.text(child)).collect()
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn objects_give_the_trace_of_the_equivalent_chart(seed: u64) {
        let rng = &mut Rng(seed);
        let design = Design::new(rng);
        let text = format!("chart Same {{ event E0, E1, E2, E3; action at(state: int, time: duration);\n{}}}", design.children_text(0));
        let chart = Chart::parse(&text).unwrap();
        let (mut objects, mut machine, mut answers) = (design.objects(), Machine::new(&chart), Answers::new(&chart));
        for number in 0..60 {
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            let mut observer = |note: Note<'_>| expected.extend((!matches!(note, Note::Taken(_) | Note::Dropped(_))).then(|| note.to_string()));
            let host = &mut Observed::new(&mut answers, &mut observer);
            let (event, target, dt) = (rng.below(EVENTS), 1 + rng.below(design.tree.states().len()), Duration::from_millis(10));
            let done = |()| Outcome::Handled;
            let results = match rng.below(30) {
                0..20 => [objects.send(event, &mut found), machine.send(chart.event(&format!("E{event}")).unwrap(), &[], host)],
                20..25 => [objects.tick(dt, &mut found), machine.tick(dt, host)].map(|result| result.map(done)),
                25 => [objects.stop(&mut found), machine.stop(host)].map(|result| result.map(done)),
                26 => {
                    let forced = with_const!(T = target, objects.transition_to::<Node<T>>(&mut found));
                    [forced, machine.goto(chart.state(&format!("S{target}")).unwrap(), host)].map(|result| result.map(done))
                }
                _ => [objects.start(&mut found), machine.start(host)].map(|result| result.map(done)),
            };
            prop_assert_eq!((results[0], objects.status(), found), (results[1], machine.status(), expected), "call {} of\n{}", number, text);
        }
    }
}

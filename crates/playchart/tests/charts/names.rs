//! A chart's names never meet Rust's or ours.

playchart::chart!("tests/charts/names.chart");

use r#type::{Event, Input, Machine, State};

#[derive(Default)]
struct Calls(Vec<String>);

impl r#type::Game for Calls {
    fn r#loop(&mut self, text: &str, number: i32, truth: bool) {
        self.0.push(format!("{text} {number} {truth}"));
    }

    fn super_(&mut self) {
        self.0.push("super".into());
    }

    fn send(&mut self) {
        self.0.push("send".into());
    }

    fn into(&mut self) {
        self.0.push("into".into());
    }

    fn r#yield(&mut self) -> i32 {
        9
    }
}

#[test]
fn keywords_and_other_scripts_work_everywhere() {
    let (mut machine, calls) = (Machine::new(), &mut Calls::default());
    machine.set(Input::Self_(true));
    machine.start(calls).unwrap();
    assert_eq!((machine.vars().option_type(), machine.vars().clone(), machine.vars().__()), (Some(4), 2, 3));
    machine.send(Event::r#match, calls).unwrap();
    assert_eq!(calls.0, ["a \"quote\", a {brace}, */ and\ta\n\\ 9 true", "super", "send", "into"]);
    assert!(machine.is(State::r#struct) && machine.inputs().見える());
    machine.send(Event::Self_, calls).unwrap();
    assert_eq!(machine.vars().дверь_открыта(), Some(true));
    machine.send(Event::Удар(10), calls).unwrap();
    assert_eq!((machine.vars().crate_(), State::Self_.to_string()), (17, "Self".into()));
    machine.send(Event::None, calls).unwrap();
    assert_eq!(machine.active().collect::<Vec<_>>(), [State::Machine, State::Machine_Game]);
    assert_eq!(
        (State::Machine_Game.to_string(), machine.vars().machine_game_count()),
        ("Machine.Game".into(), Some(5))
    );
}

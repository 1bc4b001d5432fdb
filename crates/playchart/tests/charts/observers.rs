//! The stream of notes, and the reasons why rules were not taken.

use playchart::{Chart, Machine, Note, Observed, Observer};

struct Curious(Vec<String>);

impl Observer for Curious {
    fn observe(&mut self, note: Note<'_>) {
        self.0.push(note.to_string());
    }

    fn wants_reasons(&self) -> bool {
        true
    }
}

/// The notes for the last of these events, on a chart that declares `A` and `B`. Its body starts on line 1.
fn notes(body: &str, events: &[&str]) -> Vec<String> {
    let chart = Chart::parse(&format!("chart C {{ event A, B; {body} }}")).unwrap();
    let (mut machine, mut observer) = (Machine::new(&chart), Curious(Vec::new()));
    machine.start(&mut ()).unwrap();
    for event in events {
        observer.0.clear();
        machine.send(chart.event(event).unwrap(), &[], &mut Observed::new(&mut (), &mut observer)).unwrap();
    }
    observer.0
}

#[test]
fn a_taken_rule_comes_with_its_source_targets_and_event() {
    let line_of_rule = line!() + 4;
    playchart::chart! {
        chart Pair {
            event Go, Other;
            state Start { on Other, Go -> Left, Right; }
            parallel Both { state Left; state Right; }
        }
    }
    let mut rules = Vec::new();
    let mut observer = |note: Note<'_>| {
        if let Note::Taken(rule) = note {
            rules.push(format!(
                "{} {:?} {:?} {}",
                rule.source(),
                rule.targets().collect::<Vec<_>>(),
                rule.event(),
                rule.line()
            ));
        }
    };
    pair::Machine::new().send(pair::Event::Go, &mut Observed::new(&mut (), &mut observer)).unwrap();
    assert_eq!(rules, [format!(r#"Start ["Left", "Right"] Some("Go") {line_of_rule}"#)]);
}

#[test]
fn an_outer_rule_is_outranked_before_anything_exits() {
    let found = notes("on A -> X;\n state X { on A if false -> X;\n on A -> Y; } state Y;", &["A"]);
    let expected = [
        "skip X on A -> X (line 2): its condition is false",
        "take X on A -> Y (line 3)",
        "skip C on A -> X (line 1): something that ranks higher answered first",
        "exit X",
        "enter Y",
    ];
    assert_eq!(found, expected);
}

#[test]
fn each_way_to_be_impossible_has_its_reason() {
    let has = |body: &str, events: &[&str], reason: &str| {
        let found = notes(body, events);
        assert!(found.iter().any(|note| note.ends_with(reason)), "{found:#?}");
    };
    has("on A -> Y; state X { state Inner { lock; } } state Y;", &["A"], ": Inner is locked");
    has("once on A {}", &["A", "A"], ": it was taken once already");
    has("state X { on A -> pop; on B -> push X; }", &["A"], ": there is nothing to pop to");
    has("on A {} after 1s {}", &["A"], ": its timer is not due");
    let chain = "on A {} when true -> X; else -> Y; state X; state Y;";
    has(chain, &["A"], "-> X (line 1): its targets are there already");
    has(chain, &["A"], "-> Y (line 1): an earlier condition of its chain is true");
    let regions = "parallel P { state L { on A -> X; }\n state R { force on A -> Y; } } state X; state Y;";
    has(regions, &["A"], "-> X (line 1): it clashes with R on A -> Y (line 2)");
}

#[test]
fn an_observer_inside_another_hears_what_it_would_alone() {
    playchart::chart! { chart C { event A, B; on A -> X; state X { on A if false -> X; on A -> Y; } state Y; } }
    let chart = Chart::parse("chart C { event A, B; on A -> X; state X { on A if false -> X; on A -> Y; } state Y; }");
    let (chart, kinds) =
        (chart.unwrap(), |notes: Vec<String>| Vec::from_iter(notes.iter().map(|it| it[..4].to_owned())));
    for is_compiled in [true, false] {
        let (mut inner, mut outer) = (Curious(Vec::new()), Vec::new());
        let mut listener = |note: Note<'_>| outer.push(note.to_string());
        let (mut game, event) = ((), chart.event("A").unwrap());
        let mut game = Observed::new(&mut game, &mut inner);
        let mut game = Observed::new(&mut game, &mut listener);
        match is_compiled {
            true => c::Machine::new().send(c::Event::A, &mut game).unwrap(),
            false => Machine::new(&chart).send(event, &[], &mut game).unwrap(),
        };
        assert_eq!(kinds(inner.0), ["ente", "skip", "take", "skip", "exit", "ente"]);
        assert_eq!(kinds(outer), ["ente", "take", "exit", "ente"]);
    }
}

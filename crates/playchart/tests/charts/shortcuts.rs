//! A machine with no observer takes shortcuts, which must change nothing. One with an observer takes none.

use std::time::Duration;

use playchart::{Call, Chart, Host, Machine, Note, Observed, Signature, Value};

const FLOATS: [f32; 9] = [f32::NEG_INFINITY, -30.0, -2.5, -0.0, 0.0, 2.5, 30.0, f32::INFINITY, f32::NAN];
const INTS: [i32; 6] = [i32::MIN, -3, 0, 3, i32::MAX - 1, i32::MAX];

#[derive(Default)]
struct Log(Vec<String>);

impl Host for Log {
    fn lookup(&self, _: &Signature) -> Option<u32> {
        Some(0)
    }

    fn act(&mut self, call: Call<'_>) {
        self.0.push(call.to_string());
    }
}

/// Sets `x` and `n` to every pair of values, and has `call` run the machine after each. Gives the actions.
fn both_ways(text: &str, call: impl Fn(&mut Machine, &mut dyn Host) -> String) -> Vec<String> {
    let chart = Chart::parse(text).unwrap();
    let [bare, observed] = [false, true].map(|is_observed| {
        let (mut machine, mut log, mut results) = (Machine::new(&chart), Log::default(), Vec::new());
        for (n, x) in INTS.into_iter().flat_map(|n| FLOATS.into_iter().flat_map(move |x| [(n, x), (n, -x)])) {
            machine.set(chart.input("x").unwrap(), x).unwrap();
            machine.set(chart.input("n").unwrap(), Value::Int(n)).unwrap();
            for _ in 0..3 {
                let result = match is_observed {
                    true => call(&mut machine, &mut Observed::new(&mut log, &mut |_: Note<'_>| {})),
                    false => call(&mut machine, &mut log),
                };
                results.push((result, machine.checksum()));
            }
        }
        (log.0, results)
    });
    assert_eq!(bare, observed, "{text}");
    bare.0
}

fn guards() -> impl Iterator<Item = String> {
    let operators = ["<", "<=", "==", "!=", ">=", ">"];
    let sides = [("x", "-2.5"), ("x", "0.0"), ("x", "2.5"), ("n", "-3"), ("n", "3")];
    operators.into_iter().flat_map(move |operator| sides.map(|(input, value)| format!("{input} {operator} {value}")))
}

#[test]
fn an_event_with_guards_and_sums() {
    for guard in guards() {
        let text = format!(
            "chart Switch {{
                event Flip; input x: float; input n: int; action count(n: int), show(x: float), say(text: str);
                state Off {{ exit {{ count(n + 2); }} on Flip if {guard} -> On; on Flip if n == 0 {{ say(\"stuck\"); }} }}
                state On {{ enter {{ show(x); count(n + -5); }} on Flip -> Idle; }}
                state Idle {{ on Flip -> Off {{ say(\"off\"); }} }}
            }}"
        );
        let flip = |it: &mut Machine, host: &mut dyn Host| {
            format!("{:?}", it.send(it.chart().event("Flip").unwrap(), &[], host))
        };
        assert!(both_ways(&text, flip).contains(&"say(\"off\")".into()), "`{guard}` never held");
    }
}

#[test]
fn a_tick_after_a_changed_input() {
    for guard in guards() {
        let text = format!(
            "chart Watch {{
                input x: float; input n: int; action count(n: int), walk(dt: duration), turn();
                state Far {{ update {{ walk(dt); }} when {guard} -> Near; }}
                state Near {{ update {{ turn(); count(n + 2); }} when !({guard}) -> Far; after 50ms if n > 0 {{ count(1); }} }}
            }}"
        );
        let actions = both_ways(&text, |it, host| format!("{:?}", it.tick(Duration::from_millis(20), host)));
        assert!(
            actions.contains(&"walk(20ms)".into()) && actions.contains(&"turn()".into()),
            "`{guard}` never changed"
        );
    }
}

playchart::chart! {
    chart Animal {
        input hurt: bool;
        input fed: bool;
        input night: bool;
        action mark(n: int);

        when hurt -> Hide;
        else when night && fed -> Sleep;
        else when !fed -> Hunt;

        state Awake {
            enter { mark(1); }
            exit { mark(2); }
            state Hunt { enter { mark(3); } when fed -> Play; }
            state Play { enter { mark(4); } }
        }
        state Sleep { enter { mark(5); } when !night -> Play; }
        state Hide { enter { mark(6); } when !hurt -> Awake; }
    }
}

impl animal::Game for Log {
    fn mark(&mut self, n: i32) {
        self.0.push(format!("mark({n})"));
    }
}

/// `chart!` turns so small a poll into a table.
#[test]
fn a_compiled_poll_follows_every_change_of_its_flags() {
    use animal::Input::{Fed, Hurt, Night};
    use playchart::Live;

    let (mut compiled, mut loaded) = (animal::Machine::new(), Live::<animal::Machine>::new());
    let (mut found, mut expected) = (Log::default(), Log::default());
    for bits in (0..512).flat_map(|three| [three, three >> 3, three >> 6]) {
        for input in [Hurt(bits & 1 != 0), Fed(bits & 2 != 0), Night(bits & 4 != 0)] {
            compiled.set(input);
            loaded.set(input);
        }
        compiled.tick(Duration::ZERO, &mut found).unwrap();
        loaded.tick(Duration::ZERO, &mut expected).unwrap();
        assert_eq!(compiled.checksum(), loaded.checksum());
    }
    assert_eq!(found.0, expected.0);
    assert!((1..=6).all(|n| found.0.contains(&format!("mark({n})"))));
}

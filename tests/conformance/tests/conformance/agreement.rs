//! A plan runs in three forms, and they must agree: as it is (the interpreter with an observer), specialized (the
//! interpreter without), and specialized and printed as Rust.

use std::path::Path;

use playchart::{Call, Chart, Host, Machine, Note, Observed, Signature, Ticket, Type, Value, VarId};
use playchart_conformance::{Compiled, Drivable, Group, Visitor, assert_same, each_compiled, trace};
use playchart_generator::{Rng, Tree, chart, padded, script};
use playchart_script::transcript::Session;
use proptest::prelude::*;

#[test]
fn compiled_charts_give_the_interpreter_s_trace_and_reasons() {
    struct Compare(usize);
    impl Visitor for Compare {
        fn visit<M: Drivable>(&mut self, path: &Path, group: Group) {
            let Group::Generated(seed) = group else { return };
            let chart = Chart::load(path).unwrap();
            for script_seed in 0..4 {
                let commands = script(seed, script_seed, 100);
                let (mut loaded, mut compiled) =
                    (Session::new(&chart), Session::with(&chart, Compiled::<M>::default()));
                (loaded.explains, compiled.explains) = (script_seed == 0, script_seed == 0);
                // A back end may skip a query whose answer it does not need.
                let told = |trace: String| {
                    trace.lines().filter(|line| !line.starts_with("  ask ")).collect::<Vec<_>>().join("\n")
                };
                let (found, expected) =
                    (trace(&mut compiled, &chart, &commands), trace(&mut loaded, &chart, &commands));
                assert_same(&told(found), &told(expected), &format!("{}, script {script_seed}", path.display()));
            }
            self.0 += 1;
        }
    }
    let mut compare = Compare(0);
    each_compiled(&mut compare);
    assert!(compare.0 > 0);
}

/// Writes down the actions and the tasks itself, keeps each ticket with its type of result, and
/// answers queries from their arguments and its own count.
#[derive(Default)]
struct Recorder(Vec<String>, Vec<(Ticket, Option<Type>)>);

impl Host for Recorder {
    fn lookup(&self, signature: &Signature) -> Option<u32> {
        Some(u32::from(signature.name() == "distance"))
    }

    fn lookup_task(&self, _: &Signature) -> Option<u32> {
        Some(0)
    }

    fn start(&mut self, task: Call<'_>, ticket: Ticket) {
        self.0.push(format!("run {task}"));
        self.1.push((ticket, task.signature().result()));
    }

    fn cancel(&mut self, task: Call<'_>, ticket: Ticket) {
        self.0.push(format!("cancel {task} {ticket:?}"));
    }

    fn act(&mut self, call: Call<'_>) {
        self.0.push(call.to_string());
    }

    fn ask(&mut self, call: Call<'_>) -> Value<'static> {
        match call.signature().result() {
            Some(Type::Enum(ty)) => ty.variants().cycle().nth(self.0.len()).unwrap().into(),
            _ if call.id() == 1 => Value::Int(call.arg::<i32>(0) % 4),
            _ => Value::Bool(self.0.len().is_multiple_of(3)),
        }
    }
}

/// One random call, and all that can be seen of its effect.
fn play(machine: &mut Machine, recorder: &mut Recorder, is_observed: bool, rng: &mut Rng, states: usize) -> String {
    let (task, observer) = (rng.pick_any(recorder.1.iter().copied().rev().take(3)), &mut |_: Note<'_>| {});
    let host: &mut dyn Host = if is_observed { &mut Observed::new(recorder, observer) } else { recorder };
    let chart = machine.chart().clone();
    let millis = |rng: &mut Rng| std::time::Duration::from_millis(rng.pick(&[0, 50, 100, 150, 450]));
    let result = match rng.below(20) {
        0..2 if let Some((ticket, result)) = task => machine.finish(ticket, result.map(Value::zero), host).map(Some),
        0..7 => machine.send(chart.event(rng.pick(&["A", "B", "C", "Early"])).unwrap(), &[], host).map(Some),
        7..9 => machine
            .send(chart.event("Hit").unwrap(), &[Value::Int(rng.below(3) as i32), millis(rng).into()], host)
            .map(Some),
        9..14 => machine.tick(millis(rng), host).map(|()| None),
        14..17 => machine.set(chart.input(rng.pick(&["p", "q"])).unwrap(), rng.percent(50)).map(|()| None),
        17 => machine.goto(chart.state(&format!("S{}", 1 + rng.below(states))).unwrap(), host).map(|()| None),
        18 if rng.percent(20) => machine.stop(host).map(|()| None),
        _ => machine.start(host).map(|()| None),
    };
    let vars: Vec<_> = (0..chart.image().outline.vars.len() as u32).map(|var| machine.var(VarId(var))).collect();
    format!("{:?} {machine:?} {vars:?}", result.map_err(|fault| machine.explain(fault)))
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn an_observer_changes_nothing(seed: u64) {
        let (text, states) = (chart(seed), Tree::of(seed).states().len());
        let chart = Chart::parse(&text).unwrap();
        let (mut bare, mut watched) = (Machine::for_script(&chart), Machine::for_script(&chart));
        let (mut bare_host, mut watched_host, mut rng) = (Recorder::default(), Recorder::default(), Rng(seed));
        for call in 0..80 {
            let found = play(&mut bare, &mut bare_host, false, &mut rng.clone(), states);
            let expected = play(&mut watched, &mut watched_host, true, &mut rng, states);
            prop_assert_eq!((found, bare.checksum()), (expected, watched.checksum()), "call {} of\n{}", call, text);
        }
        prop_assert_eq!(bare_host.0, watched_host.0, "{}", text);
    }
}

/// In a large chart only some procedures are specialized, and they call general ones that are kept as bytecode alone. In
/// a huge one none is.
#[test]
fn states_that_are_never_entered_change_nothing() {
    for (seed, unused) in (0..).zip([300, 600, 900, 7000, 8100, 8100].into_iter().chain([1500; 12])) {
        let (text, states) = (chart(seed), Tree::of(seed).states().len());
        let large = padded(&text, unused);
        let [found, expected] = [&large, &text].map(|text| {
            let mut machine = Machine::for_script(&Chart::parse(text).unwrap());
            let (mut host, mut rng) = (Recorder::default(), Rng(seed));
            let calls: Vec<_> = (0..80).map(|_| play(&mut machine, &mut host, false, &mut rng, states)).collect();
            (calls, host.0)
        });
        assert_eq!(found, expected, "{text}");
    }
}

/// The tables that find a state's answer to an event have a second level where few states answer it.
#[test]
fn an_event_reaches_states_that_lie_far_apart() {
    let answers = |state: usize, event: usize| state * (event + 1) % 701 < 3;
    let state = |at: usize| {
        let rules = (0..4).filter(|&event| answers(at, event)).map(|event| format!("on E{event} {{ mark({at}); }}"));
        format!("state S{at} {{ {} }}", rules.collect::<String>())
    };
    let states: String = (0..2500).map(state).collect();
    let chart = Chart::parse(&format!("chart Far {{ event E0, E1, E2, E3; action mark(n: int); {states} }}")).unwrap();
    let (mut machine, mut host) = (Machine::new(&chart), Recorder::default());
    for at in 0..2500 {
        machine.goto(chart.state(&format!("S{at}")).unwrap(), &mut host).unwrap();
        for event in 0..4 {
            machine.send(chart.event(&format!("E{event}")).unwrap(), &[], &mut host).unwrap();
            assert_eq!(std::mem::take(&mut host.0), Vec::from_iter(answers(at, event).then(|| format!("mark({at})"))));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    /// A condition with a query, which here is always false, stops a machine from skipping any settle.
    #[test]
    fn leaving_out_a_settle_changes_nothing(seed: u64) {
        let text = chart(seed);
        let restless = text.replacen("    input p", "query never() -> bool; once when never() { n = 0; } input p", 1);
        let [found, expected] = [&text, &restless].map(|text| {
            let chart = Chart::parse(text).unwrap();
            let mut session = Session::new(&chart);
            let traces = script(seed, 5, 60).into_iter().map(|command| trace(&mut session, &chart, &[command]));
            traces.take_while(|trace| !trace.contains("= Err")).collect::<String>()
        });
        assert_same(&found, &expected, &text);
    }
}

//! Holds `verify` to seeded random play on generated charts: whatever a play breaks must not be proved.
//!
//! The exact search would find most of those first and so hide an unsound abstraction, which is why each is also tried
//! alone. `PLAYCHART_VERIFIED` asks for more charts.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Duration;

use playchart::Chart;
use playchart_compiler::model::Model;
use playchart_compiler::transitions::StateTree;
use playchart_compiler::{Origin, check};
use playchart_generator::{Rng, Tree};
use playchart_script::transcript::{Session, is_output};

use super::DeadEnds;
use crate::search::{Budget, Limits, Purpose, Search};
use crate::space::{Abstraction, StateSpace, Time};
use crate::structure::{Facts, GameValues, always_settles};
use crate::subject::{Dependencies, Promise, Subject, promises_of, untimed, write_out};
use crate::verify::{Verdict, verify};

/// One frame of the generated charts.
const FRAME: u64 = 100_000_000;
const LIMITS: Limits = Limits { time: Duration::MAX, memory: usize::MAX, states: 1500 };
const MOST_WORK: u64 = 40_000;
const CLAIMS: usize = 10;

/// Each with its seed. Their charts have few enough states for a search to end soon.
static CASES: LazyLock<Vec<(u64, Case)>> = LazyLock::new(|| {
    let count = std::env::var("PLAYCHART_VERIFIED").map_or(40, |count| count.parse().unwrap());
    let seeds = (0..).filter(|&seed| (4..=9).contains(&Tree::of(seed).states().len()));
    seeds.take(count).map(|seed| (seed, Case::new(seed))).collect()
});

struct Case {
    /// A generated chart. Most are made small enough for a search to see all of them.
    text: String,
    is_small: bool,
    /// Each with its state.
    claims: Vec<(usize, String)>,
    /// For each claim that a play has made false, and after them for a fault: the fewest calls that it took.
    broken: BTreeMap<usize, usize>,
}

fn claim(rng: &mut Rng, text: &str, states: usize, is_about_n: bool) -> (usize, String) {
    let [own, a, b] = [(); 3].map(|()| 1 + rng.below(states));
    let length = rng.pick(&["100ms", "150ms", "300ms", "450ms"]);
    let optional = [
        ("tag busy", "!busy"),
        ("tag rank", "rank != 2"),
        ("var mood", "mood != Kind.Z"),
        ("ago(", "ago(A, B) > 200ms"),
    ];
    if let Some((_, claim)) = Some(rng.pick(&optional)).filter(|it| text.contains(it.0) && rng.percent(40)) {
        return (own, claim.into());
    }
    match rng.below(if is_about_n { 9 } else { 6 }) {
        0 | 1 => (own, format!("!active(S{a})")),
        2 => (own, format!("time {} {length}", rng.pick(&["<", "<=", "!="]))),
        3 => (own, format!("active(S{a}) || since(S{a}) > {length}")),
        4 => (own, format!("since(S{a}) <= since(S{b}) || since(S{a}) > 60s")),
        5 => (own, rng.pick(&["p", "!p", "q || p", "!ask()", "false"]).into()),
        6 => (own, format!("n < {}", 1 + rng.below(4))),
        7 => (own, format!("n % 3 != {}", rng.below(3))),
        _ => (0, format!("n != {}", rng.below(5) as i32 - 1)),
    }
}

impl Case {
    fn new(seed: u64) -> Self {
        let (mut text, rng, is_small) = (playchart_generator::chart(seed), &mut Rng(seed), !seed.is_multiple_of(4));
        // With one of each at most, deferred events do not pile up.
        let forgetful =
            ["A", "B", "C", "Early", "Hit"].map(|event| format!("also on {event} {{ discard {event}; }}")).concat();
        // An `on *` would take the twin's `Look`.
        text = text.replacen('{', &format!("{{ rate 10; {forgetful}"), 1).replace("on *", "on A, B, C, Early, Hit");
        if is_small {
            let changes = [
                ("damage: int,", "damage: int in 0..2,"),
                ("level: float", "level: float in 0.5..0.5 = 0.5"),
                ("-> float", "-> float in 0.0..4.0"),
                ("random(50ms, 300ms)", if seed % 2 == 1 { "250ms" } else { "50ms * random(1, 3)" }),
                ("50ms * (1 + n % 3)", if seed % 2 == 1 { "50ms" } else { "50ms * (1 + n % 3)" }),
                ("size: int);\n    input", "size: int in -1..1);\n    input"),
                ("hidden += 1;", "hidden = 1 - hidden;"),
                (" += 1;", " = (n + 1) % 4;"),
                ("n -= 1;", "n = max(n - 1, -1);"),
                ("n += damage;", "n = (n + damage) % 4;"),
            ];
            text = changes.into_iter().fold(text, |text, (from, to)| text.replace(from, to));
        }
        let (states, is_about_n) = (Tree::of(seed).states().len(), rng.percent(50));
        let claims = (0..CLAIMS).map(|_| claim(rng, &text, states, is_about_n)).collect();
        let mut case = Self { text, is_small, claims, broken: BTreeMap::new() };
        // A twin of the chart says which claims are false when it is sent `Look`, without any part of `verify`.
        let twin = case.with(|at, claim| Some(format!("also on Look if !({claim}) {{ fails({at}); }}")));
        let twin = Chart::parse(&twin.replacen('{', "{ event Look; action fails(claim: int);", 1)).unwrap();
        (0..12).for_each(|_| case.play(&twin, rng));
        case
    }

    /// The chart with an item for some of the claims, each on a line of its own that ends in the claim's number.
    fn with(&self, item: impl Fn(usize, &str) -> Option<String>) -> String {
        let mut text = self.text.clone();
        for (at, (state, claim)) in self.claims.iter().enumerate() {
            let start = if *state == 0 { "rate 10;".into() } else { self.header(*state) };
            if let Some(item) = item(at, claim).filter(|_| !start.starts_with("final")) {
                text = text.replacen(&start, &format!("{start}\n{item} // {at}\n"), 1);
            }
        }
        text
    }

    fn header(&self, state: usize) -> String {
        let headers = ["state", "parallel", "final"].map(|keyword| format!("{keyword} S{state} {{"));
        headers.into_iter().find(|header| self.text.contains(header)).unwrap()
    }

    fn command(&self, rng: &mut Rng) -> String {
        let (kind, answer) = (rng.pick(&["Kind.X", "Kind.Y", "Kind.Z"]), rng.percent(50));
        let optional = [
            ("run walk", "finish walk".into()),
            ("run seek", format!("finish seek {answer}")),
            ("run choose", format!("finish choose {kind}")),
            ("event Throw", format!("send Throw {kind} {}", rng.below(3) as i32 - 1)),
            ("input stance", format!("{} {kind}", if answer { "set stance" } else { "answer sense" })),
        ];
        let (needed, command) = &optional[rng.below(optional.len())];
        if self.text.contains(needed) && rng.percent(35) {
            return command.clone();
        }
        match rng.below(20) {
            0..6 => format!("send {}", rng.pick(&["A", "B", "C", "Early"])),
            6 => {
                format!("send Hit {} 120ms", if self.is_small { rng.below(3) as i32 } else { rng.below(9) as i32 - 3 })
            }
            7..14 => "tick 1 frame".into(),
            14 | 15 => format!("set {} {}", rng.pick(&["p", "q"]), rng.percent(50)),
            16 if !self.is_small => format!("set level {}", rng.pick(&["0", "0.5", "-2", "3.25"])),
            16 | 17 => format!("answer ask {}", rng.percent(50)),
            18 => format!("answer distance {}", rng.below(5)),
            _ => format!("seed {}", rng.below(1000)),
        }
    }

    fn play(&mut self, twin: &Chart, rng: &mut Rng) {
        let (mut session, mut calls, mut is_stale) = (Session::new(twin), 0, false);
        for step in 0..60 {
            let command = if step == 0 { "start".into() } else { self.command(rng) };
            let (mut output, mut printed) = (Vec::new(), Vec::new());
            let ended = session.execute(&command, &mut output).unwrap();
            is_stale |= command.starts_with("set");
            // A play finishes only running tasks. Any other `finish` does nothing but catch up with the inputs.
            let task = command.strip_prefix("finish ").and_then(|rest| rest.split(' ').next());
            let is_dropped = task.is_some_and(|task| output.ends_with(format!("dropped {task}\n").as_bytes()));
            if is_dropped && is_stale {
                return;
            }
            if is_dropped || !["start", "send", "tick", "finish"].iter().any(|call| command.starts_with(call)) {
                continue;
            }
            is_stale = false;
            calls += 1;
            let mut note =
                |goal| _ = self.broken.entry(goal).and_modify(|least| *least = calls.min(*least)).or_insert(calls);
            if let Err(fault) = ended {
                return if !fault.message.contains("are held") {
                    note(CLAIMS)
                };
            }
            session.execute("send Look", &mut printed).unwrap().unwrap();
            let printed = String::from_utf8(printed).unwrap();
            printed
                .lines()
                .filter_map(|line| line.strip_prefix("  call fails(")?.trim_end_matches(')').parse().ok())
                .for_each(note);
        }
    }
}

fn checked(text: &str) -> Model {
    check(Origin::text(text)).unwrap_or_else(|report| panic!("{report}"))
}

fn model(text: &str) -> Model {
    write_out(&checked(text)).unwrap()
}

fn subject(text: &str) -> Rc<Subject> {
    let model = model(text);
    Rc::new(Subject::new(model.clone(), promises_of(&model), false))
}

/// The number of the claim that a promise stands for, or of the goal that comes after them.
fn claim_of(text: &str, promise: Option<&Promise>) -> usize {
    let Some(promise) = promise else { return CLAIMS };
    text[promise.span.end as usize..].lines().next().unwrap().rsplit(' ').next().unwrap().parse().unwrap()
}

/// Each way to keep time, with every number abstract and with as few as can be.
fn abstractions(subject: &Subject) -> impl Iterator<Item = Abstraction> {
    let times = [Time::Classes, Time::Exact].into_iter().chain(Time::on_grid(subject));
    times.flat_map(|time| [0, 16].map(|most| Abstraction::exact(&[FRAME], most).coarse(subject, time, |_| 1)))
}

fn search(subject: &Rc<Subject>, abstraction: Abstraction, purpose: Purpose) -> Option<(Search, Budget)> {
    let mut search = Search::new(StateSpace::new(subject.clone(), abstraction, None)?, purpose);
    let mut budget = Budget::new(Limits { states: u64::MAX, ..LIMITS }, subject.model.vars.len());
    search.goals.iter_mut().for_each(|goal| goal.is_muted = true);
    search.effort = if purpose == Purpose::Shortest { MOST_WORK / 40 } else { MOST_WORK };
    search.run(MOST_WORK, None, &mut budget, &mut |_, _| false);
    search.is_exhaustive().then_some((search, budget))
}

/// Whether some snapshot that is taken for a dead end is none, in a search that is exhaustive.
fn has_a_way_out(search: &Search, known: &DeadEnds) -> bool {
    let (graph, mut found) = (search.graph.as_ref().unwrap(), false);
    let reaches = graph.may_reach(known.promise, &graph.sources(search.keys.len()), &vec![false; search.keys.len()]);
    search.each_signature(&known.abstract_vars, |node, it| found |= reaches[node] && known.signatures.contains(it));
    found
}

#[test]
fn no_abstraction_proves_what_play_has_broken() {
    let (mut seen_broken, mut proved) = (0, 0);
    for (seed, case) in CASES.iter() {
        let text = case.with(|_, claim| Some(format!("always {claim};")));
        let subject = subject(&text);
        for abstraction in abstractions(&subject) {
            let Some((search, _)) = search(&subject, abstraction.clone(), Purpose::Proof) else { continue };
            for (goal, status) in search.goals.iter().enumerate() {
                let claim = claim_of(&text, subject.probe.promises.get(goal));
                let is_broken = case.broken.contains_key(&claim);
                assert!(status.is_suspect || !is_broken, "seed {seed}, claim {claim}, {abstraction:?}\n{text}");
                seen_broken += usize::from(is_broken);
                proved += usize::from(!status.is_suspect);
            }
        }
    }
    assert!(seen_broken > 100 && proved > 100, "only {seen_broken} broken and {proved} proved");
}

#[test]
fn neither_structure_nor_a_part_of_the_chart_proves_what_play_has_broken() {
    let mut proofs = [0; 3];
    for (seed, case) in CASES.iter() {
        let text = case.with(|_, claim| Some(format!("always {claim};")));
        let (model, mut proved) = (model(&text), Vec::new());
        let (mut facts, tree) = (Facts::new(&model, GameValues::Declared), StateTree::new(&model));
        let (dependencies, settles) = (Dependencies::new(&tree), always_settles(&facts, FRAME));
        proved.extend(settles.then_some((0, CLAIMS)));
        for promise in promises_of(&model) {
            let claim = claim_of(&text, Some(&promise));
            proved.extend(facts.always_holds(promise.state, &promise.claim).then_some((0, claim)));
            for depth in
                [Some(0), Some(u32::MAX), None].into_iter().filter(|_| case.broken.contains_key(&claim) || claim < 2)
            {
                let (kept, own) = (dependencies.of(&promise, depth), vec![promise.clone()]);
                let subject = Rc::new(match depth {
                    Some(_) => untimed(&dependencies, kept, own),
                    None => Subject::new(dependencies.slice(&kept), own, false),
                });
                let abstraction = Abstraction::exact(&[FRAME], 16).coarse(&subject, Time::Exact, |_| 1);
                let holds = search(&subject, abstraction, Purpose::Proof).is_some_and(|it| !it.0.goals[0].is_suspect);
                proved.extend(holds.then_some((1 + usize::from(depth.is_none()), claim)));
            }
        }
        for (method, claim) in proved {
            assert!(!case.broken.contains_key(&claim), "seed {seed}, claim {claim}, method {method}\n{text}");
            proofs[method] += 1;
        }
    }
    assert!(proofs.iter().all(|&count| count > 10), "only {proofs:?} proofs");
}

#[test]
fn verify_breaks_what_play_has_broken_in_no_more_calls() {
    let mut compared = 0;
    for (seed, case) in CASES.iter() {
        let Some((&hardest, &calls)) = case.broken.iter().max_by_key(|(_, calls)| **calls) else { continue };
        let text = case.with(|at, claim| (at == hardest).then(|| format!("always {claim};")));
        match verify(&checked(&text), &[], LIMITS, &mut |_| {}).verdict {
            Verdict::Proved => panic!("seed {seed}\n{text}"),
            Verdict::Broken(found) if found.is_shortest => {
                let count = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
                    ["tick", frames, "frames"] => frames.parse().unwrap(),
                    ["start" | "send" | "tick" | "finish", ..] => 1,
                    _ => 0,
                };
                let used: usize = found.transcript.lines().filter(|line| !is_output(line)).map(count).sum();
                assert!(used <= calls, "seed {seed}: play took {calls} calls\n{text}\n{}", found.transcript);
                compared += 1;
            }
            Verdict::Broken(_) | Verdict::Unknown(_) => {}
        }
    }
    assert!(compared > 15, "only {compared} were compared");
}

/// Play cannot show that there is no way back, so here the abstractions are held to the exact search.
#[test]
fn the_abstractions_agree_with_the_exact_search_on_ways_back() {
    let (mut proofs, mut dead_ends) = (0, 0);
    for (seed, case) in CASES.iter().filter(|(_, case)| case.is_small) {
        let text = case.with(|at, claim| {
            Some(if at % 2 == 0 { format!("reachable {claim};") } else { format!("reachable !({claim});") })
        });
        let subject = subject(&text);
        let Some((mut exact, budget)) = search(&subject, Abstraction::exact(&[FRAME], 16), Purpose::Shortest) else {
            continue;
        };
        exact.judge_reachability(&[], &budget);
        for abstraction in abstractions(&subject) {
            let Some((mut coarse, _)) = search(&subject, abstraction.clone(), Purpose::Proof) else { continue };
            let found = coarse.judge_reachability(&[], &budget);
            for goal in (0..subject.probe.promises.len()).filter(|&goal| !coarse.goals[goal].is_suspect) {
                assert!(!exact.goals[goal].is_suspect, "seed {seed}, goal {goal}, {abstraction:?}\n{text}");
                proofs += 1;
            }
            dead_ends += found.len();
            assert!(found.iter().all(|dead_ends| !has_a_way_out(&exact, dead_ends)), "seed {seed}\n{text}");
        }
        // The part on which a promise depends gives the same answer as the whole.
        let model = model(&text);
        let facts = Facts::new(&model, GameValues::Declared);
        let dependencies = Dependencies::new(&facts.tree);
        for promise in promises_of(&model).into_iter().take(3).filter(|_| always_settles(&facts, FRAME)) {
            let (goal, part) = (promise.index, dependencies.slice(&dependencies.of(&promise, None)));
            let part = Rc::new(Subject::new(part, vec![promise], false));
            let Some((mut part, _)) = search(&part, Abstraction::exact(&[FRAME], 16), Purpose::Shortest) else {
                continue;
            };
            part.judge_reachability(&[], &budget);
            assert_eq!(part.goals[0].is_suspect, exact.goals[goal].is_suspect, "seed {seed}, goal {goal}\n{text}");
        }
    }
    assert!(proofs > 50 && dead_ends > 20, "only {proofs} proofs and {dead_ends} dead ends");
}

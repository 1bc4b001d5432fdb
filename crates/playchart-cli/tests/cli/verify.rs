//! `playchart verify`.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;
use crate::saved_forms::ENCODINGS;

const COUNTER: &str =
    "chart Counter {\n    event Up;\n    var n: int;\n    on Up { n += 1; }\n    always n < LIMIT;\n}\n";

fn counter(limit: &str) -> String {
    COUNTER.replace("LIMIT", limit)
}

/// Each chart gets what its first line says, and each counterexample replays.
fn assert_verdicts(folder: &str) {
    let (sandbox, folder) = (Sandbox::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder));
    let charts: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!charts.is_empty());
    for chart in charts {
        let (text, chart) = (fs::read_to_string(&chart).unwrap(), chart.to_str().unwrap());
        let ran = sandbox.run(&["verify", "--quiet", chart]);
        match text.lines().next().unwrap() {
            "// verify: holds" => {
                assert_eq!(ran.status, Some(0), "{chart}: {}", ran.stderr);
                assert!(ran.stdout.ends_with("proved: the chart always settles\n"));
            }
            "// verify: broken" => {
                let transcript = ran.fails(1, &["is broken"]).stdout;
                assert_eq!(sandbox.run_with_input(&["run", chart], &transcript).succeeds(), transcript);
            }
            other => panic!("{chart} starts with {other}"),
        }
    }
}

#[test]
fn the_cases() {
    assert_verdicts("tests/cases/verify");
    assert_verdicts("tests/cases/proofs");
}

#[test]
#[ignore = "needs ../shared"]
fn the_shared_cases() {
    assert_verdicts("../shared/cases/verify");
}

#[test]
fn a_broken_promise_is_shown_with_its_place_however_the_file_is_saved() {
    for form in ENCODINGS {
        let ran = Sandbox::empty().write("c.chart", form(&counter("2"))).run(&["verify", "c.chart"]);
        assert_eq!(
            ran.fails(1, &["the invariant `always n < 2` is broken", "c.chart:5:12"]).stdout,
            "# After this, the invariant `always n < 2` is false.\nstart\nsend Up\nsend Up\nstate\n  none\nget n\n  2\n"
        );
    }
}

#[test]
fn a_promise_of_a_sub_chart_is_checked_in_each_copy() {
    let sandbox = Sandbox::empty();
    sandbox.write("part.chart", "chart Part { const MOST = 1s; always time <= MOST; }").write(
        "c.chart",
        "use \"part.chart\"; chart C { state A = Part { after 1s -> B; } state B = Part(MOST: 50ms) { after 1s -> A; } }",
    );
    let ran = sandbox.run(&["verify", "-q", "c.chart"]).fails(1, &["`always time <= MOST` in B", "part.chart:1:38"]);
    assert!(ran.stdout.contains("tick 63 frames\n"), "{}", ran.stdout);
}

#[test]
fn a_proof_says_for_which_ticks_it_holds() {
    let race = "chart C { RATE always !active(Dead); state Run { after 120ms -> Dead; when time >= 101ms -> Safe; }
        state Safe; state Dead; }";
    let sandbox = Sandbox::empty();
    sandbox.write("any.chart", race.replace("RATE", "")).write("60.chart", race.replace("RATE", "rate 60;"));
    let ran = sandbox.run(&["verify", "any.chart"]).fails(1, &["is broken by ticks at 30 Hz"]);
    assert!(ran.stdout.contains("tick 33.333334ms x4\n"), "{}", ran.stdout);
    assert_eq!(
        sandbox.run(&["verify", "60.chart"]).succeeds(),
        "proved: `always !active(Dead)`, for ticks at 60 Hz\nproved: the chart always settles\n"
    );
}

#[test]
fn an_input_can_be_fixed() {
    let sandbox = Sandbox::empty();
    sandbox
        .write("c.chart", COUNTER.replace("on Up", "input most: int in 0..9; on Up if n < most").replace("LIMIT", "3"));
    sandbox.run(&["verify", "c.chart", "--set", "most=2"]).succeeds();
    let ran = sandbox.run(&["verify", "c.chart", "--set", "most=7"]).fails(1, &["is broken"]);
    assert!(ran.stdout.contains("\nset most 7\nstart\n"), "{}", ran.stdout);
    for (setting, message) in [("most", "INPUT=VALUE"), ("most=10", "range"), ("mots=1", "mots"), ("most=x", "`x`")] {
        sandbox.run(&["verify", "c.chart", "--set", setting]).fails(2, &[message]);
    }
}

#[test]
fn a_limit_gives_no_verdict() {
    let sandbox = Sandbox::empty();
    sandbox.write("c.chart", counter("2000000000"));
    let limits = [
        (["--state-limit", "9000"], "no verdict: the limit of 9000 states stopped the search"),
        (["--memory-limit", "1"], "no verdict: the memory limit of 1 MiB stopped the search"),
        (["--time-limit", "1.5s"], "searching: "),
    ];
    for ([option, value], message) in limits {
        let ran = sandbox.run(&["verify", "c.chart", option, value]).fails(3, &[message, "stopped the search"]);
        assert!(ran.stdout.starts_with("unknown: `always n < 2000000000`\n"), "{}", ran.stdout);
    }
}

#[test]
fn mistakes_in_the_command_line_or_the_chart_are_named() {
    let sandbox = Sandbox::with_lamp();
    sandbox.run(&["verify", "lamp.play"]).fails(2, &["write `playchart verify lamp.chart`"]);
    sandbox.run(&["verify", "lamp.chart", "--time-limit", "soon"]).fails(2, &["a number of seconds above zero"]);
    sandbox.run(&["verify", "none.chart"]).fails(1, &["cannot read none.chart"]);
    assert_eq!(
        sandbox.write("c.chart", COUNTER).run(&["verify", "c.chart"]).fails(1, &["no value `LIMIT`"]).stdout,
        ""
    );
    sandbox.run(&["verify", "lamp.chart"]).fails(0, &["makes no promise"]);
}

//! Searches that are stopped, and charts at the limits of the language.

use std::time::Duration;

use playchart_analysis::verify::{GoalReport, Limits, Verdict};

use crate::support::{LIMITS, broken, outcome, proved};

/// False, but only after two billion calls.
const FAR_AWAY: &str = "event Score; var n: int; on Score { n += 1; } always n < 2000000000;";

#[test]
fn a_search_that_is_stopped_says_by_what_and_proves_only_what_it_has() {
    let unlimited = Limits { states: u64::MAX, ..LIMITS };
    let cases = [
        (LIMITS, "the limit of 20000 states stopped the search"),
        (Limits { memory: 1 << 20, ..unlimited }, "the memory limit of 1 MiB stopped the search"),
        (Limits { time: Duration::from_millis(1), ..unlimited }, "the time limit of 0.001 s stopped the search"),
    ];
    for (limits, expected) in cases {
        let outcome = outcome(FAR_AWAY, limits);
        assert!(
            matches!(&outcome.verdict, Verdict::Unknown(reasons) if reasons[0].starts_with(expected)),
            "{outcome:?}"
        );
        assert_eq!(outcome.goals[0], GoalReport { text: "`always n < 2000000000`".into(), is_proved: false });
    }
    assert_eq!(
        outcome(FAR_AWAY, LIMITS).goals[1],
        GoalReport { text: "the chart always settles".into(), is_proved: true }
    );
}

#[test]
fn the_time_limit_ends_a_call_in_its_middle() {
    // One tick takes nearly a billion steps, and is within the limits of the language.
    let busy = "rate 1; private event Go; var n: int; every 0.001ms { n = 0; raise Go; }
        on Go if n < 900 { n += 1; raise Go; }";
    let outcome = outcome(busy, Limits { time: Duration::from_millis(200), ..LIMITS });
    assert!(matches!(&outcome.verdict, Verdict::Unknown(why) if why[0].starts_with("the time limit")), "{outcome:?}");
    assert!(!outcome.goals[0].is_proved);
}

#[test]
fn deep_and_long_charts_are_verified() {
    let nested = (0..199).map(|at| format!("state S{at} {{")).collect::<String>() + &"}".repeat(199);
    proved(&format!("{nested} always active(S198);"));
    let bracketed = format!("{}x{}", "(1 + ".repeat(190), ")".repeat(190));
    broken(&format!("input x: int in 0..9; always {bracketed} != 195;"), "set x 5; start");
    proved(&format!("input x: int in 0..2; always x{} >= 0;", " + x".repeat(20_000)));
}

#[test]
fn many_inputs_cost_only_as_much_as_is_read() {
    let declared: String = (0..40)
        .map(|at| format!("input x{at}: bool; state S{at} {{ on Go if x{at} -> S{}; }}", (at + 1) % 40))
        .collect();
    proved(&format!("event Go; {declared} reachable active(S0);"));
}

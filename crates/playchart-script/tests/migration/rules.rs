//! Each rule of a migration, with its exact transcript and report.

use std::cell::RefCell;
use std::fs;

use playchart::Chart;
use playchart_script::transcript::{Notice, Session};

use crate::execute;

thread_local!(static REPORT: RefCell<String> = const { RefCell::new(String::new()) });

/// `script` has `; ` between its commands, each followed by ` => ` and its output if it has any, with `, ` between lines.
pub fn check(old: &str, new: &str, script: &str, report: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let chart = |body| format!("chart C {{ event A, B, C, P; action say(n: int); input on: bool; {body} }}");
    fs::write(folder.path().join("new.chart"), chart(new)).unwrap();
    let mut session = Session::new(&Chart::parse(&chart(old)).unwrap());
    session.on_notice = |notice| match notice {
        Notice::Migrated(migration) => REPORT.set(migration.to_string()),
        Notice::Rejected(report) => panic!("{report}"),
    };
    for step in script.split(';').map(str::trim) {
        let (command, expected) = step.split_once(" => ").unwrap_or((step, ""));
        let reload = format!("reload {}", folder.path().join("new.chart").display());
        let (printed, is_whole) = execute(&mut session, if command == "reload" { &reload } else { command });
        assert!(is_whole, "{command}");
        if expected != "..." {
            assert_eq!(printed.lines().map(str::trim).collect::<Vec<_>>().join(", "), expected, "{command}");
        }
    }
    assert_eq!(REPORT.take().lines().collect::<Vec<_>>(), report);
}

#[test]
fn values_match_by_state_name_and_type() {
    check(
        "var kept: int; var retyped: int = 3; var widened: int = 3; var gone: bool; state S { var own: int; on A { kept = 7; own = 8; } }",
        "var fresh: int = kept0 + 1; const kept0 = 4; var retyped: bool; var widened: float = 0.5; var kept: int = 1;
         state T was S { var own: int; var later: int = own + kept; }",
        "send A => enter S; reload; get kept => 7; get retyped => false; get widened => 3.0; get fresh => 5; get T.own => 8; get T.later => 15",
        &[
            "dropped variable `retyped: int`: its type is now `bool`",
            "dropped variable `gone: bool`: the chart no longer has it",
            "added variable `fresh: int`: it has its first value",
            "added variable `retyped: bool`: it has its first value",
            "added variable `T.later: int`: it has its first value",
            "renamed state `S` to `T`",
        ],
    );
}

#[test]
fn a_changed_timer_counts_from_when_it_was_last_set() {
    check(
        "var n: int = 1; state S { every 100ms * n { say(1); } when on for 1s { say(2); } after 1s * n { say(3); } }",
        "var n: int = 1; state S { after 1s * n { say(3); } when on for 150ms { say(2); } every 90ms * n { say(1); }
         after 30ms { say(4); } }",
        "start => ...; tick 50ms; set on true; tick 100ms => call say(1); reload; tick 29ms; tick 1ms => call say(4);
         tick 9ms; tick 1ms => call say(1); tick 9ms; tick 1ms => call say(2)",
        &[
            "reset `for` timer 1 of `S`: its new length counts from when it was set",
            "reset `every` timer 1 of `S`: its new length counts from when it was set",
            "added `after` timer 2 of `S`: it counts from the migration",
        ],
    );
}

#[test]
fn an_unchanged_timer_is_not_evaluated_again() {
    let chart =
        |other| format!("var n: int = 1; on A {{ n = 9; }} state S {{ after 1s * n -> {other}; }} state {other};");
    check(&chart("T"), &chart("U"), "send A => ...; reload; tick 999ms; tick 1ms => exit S, enter U", &[]);
}

#[test]
fn a_timer_that_has_become_overdue_fires_at_the_next_call() {
    let chart = |length| format!("state S {{ after {length} -> T; }} state T;");
    let report = ["reset `after` timer 1 of `S`: its new length counts from when it was set"];
    check(
        &chart("1s"),
        &chart("100ms"),
        "tick 500ms => enter S; reload; send A => exit S, enter T, dropped A",
        &report,
    );
}

#[test]
fn spent_rules_stay_spent() {
    check(
        "state S { once on A { say(1); } once on B { say(2); } after 1ms { say(3); } }",
        "state S { once when on { say(0); } once on A { say(1); } once on B { say(2); } after 5ms { say(3); } }",
        "send A => ...; tick 1ms => call say(3); reload; send A => dropped A; send B => call say(2); tick 1s",
        &[],
    );
}

const PAUSE: &str = "on P -> push Pause; state Pause { on A -> pop; }";

#[test]
fn a_suspended_state_keeps_its_place_and_its_time() {
    check(
        &format!("state Play {{ after 1s {{ say(int(seconds(time) * 10)); }} }} {PAUSE}"),
        &format!("{PAUSE} state Game was Play {{ after 2s {{ say(int(seconds(time) * 10)); }} }}"),
        "tick 400ms => ...; send P => ...; tick 5s; reload; tick 5s; send A => exit Pause, resume Game; tick 1599ms;
         tick 1ms => call say(20)",
        &[
            "reset `after` timer 1 of `Game`: its new length counts from when it was set",
            "renamed state `Play` to `Game`",
        ],
    );
}

#[test]
fn a_stack_whose_top_is_gone_resumes_rather_than_restarts() {
    check(
        &format!("state Play {{ exit {{ say(1); }} }} {PAUSE}"),
        "state Play { on B -> push Menu; } state Menu;",
        "send P => ...; reload => exit Pause, resume Play",
        &["dropped state `Pause`: the chart no longer has it"],
    );
}

#[test]
fn a_suspended_state_enters_what_it_lacks_when_it_resumes() {
    check(
        &format!("parallel Play {{ state Legs {{ state Walk; }} }} {PAUSE}"),
        &format!("parallel Play {{ state Arms; state Legs {{ state Run; }} }} {PAUSE}"),
        "send P => ...; reload => exit Walk; save s; send A => exit Pause, resume Play, enter Arms, resume Legs, enter Run;
         load s; stop => exit Pause, exit Legs, exit Play",
        &[],
    );
}

#[test]
fn a_new_region_follows_the_initial_of_its_parent() {
    check(
        "parallel Both { state L { state L1; } state R; }",
        "parallel Both { initial N2; state L { state L2; } state N { state N1; state N2; } state R; }",
        "start => ...; reload => exit L1, enter L2, enter N, enter N2; state => L2 N2 R",
        &[
            "dropped state `L1`: the chart no longer has it",
            "added state `L2`: `L` enters it",
            "added state `N`: `Both` enters it",
        ],
    );
}

#[test]
fn one_region_stays_when_a_state_stops_being_parallel() {
    check(
        "parallel Both { state L; state R { state R1; } }",
        "state Both { state L; state R { state R1; } }",
        "start => ...; reload => exit R1, exit R; state => L",
        &[
            "dropped state `R`: it can no longer be where it was",
            "dropped state `R1`: it can no longer be where it was",
        ],
    );
}

#[test]
fn a_child_outlives_a_parent_that_is_taken_away_around_it() {
    check(
        "state Outer { exit { say(int(active(Inner))); } state Inner { var n: int = 1; on A { n = 2; } } }",
        "state Other; state Inner { var n: int = 1; }",
        "send A => ...; reload => exit Outer, call say(1); get Inner.n => 2",
        &["dropped state `Outer`: the chart no longer has it"],
    );
}

#[test]
fn history_follows_a_rename_and_falls_back_without_its_child() {
    let chart = |child| {
        format!(
            "state S {{ state First; {child} state Last; on B -> Away; }} state Away {{ on A -> history S else Last; }}"
        )
    };
    let (old, play) = (chart("state X;"), "goto X => ...; send B => ...; reload; send A => exit Away, enter S, enter");
    check(&old, &chart("state Y was X;"), &format!("{play} Y"), &[]);
    check(
        &old,
        &chart(""),
        &format!("{play} Last"),
        &["dropped the history of `S`: the child that it names is no longer there"],
    );
}

#[test]
fn what_is_newly_read_starts_at_the_migration() {
    check(
        "state Before { on A -> S; } state S { after 9s -> Before; }",
        "state Before; state S { after 9s -> Before; on B { say(int(seconds(time))); say(int(since(Before) > 1000s)); } }",
        "send A => ...; tick 3s; reload; tick 2s; send B => call say(2), call say(1)",
        &["added the `time` of `S`: it starts at zero"],
    );
}

#[test]
fn held_events_match_by_name_and_types() {
    check(
        "event Hit(n: int), Other(n: int), Jump buffer 100ms; state S { defer Hit, Other; }",
        "event Other(n: float), Jump buffer 5s, Hit(m: int); state S { defer Other; on Hit(m) { say(m); } }",
        "send Hit 4 => ...; send Other 5 => ...; send Jump => ...; tick 60ms; reload; tick 39ms => call say(4);
         tick 1ms => dropped Jump",
        &["dropped the waiting event `Other(int)`: the chart no longer has it"],
    );
}

#[test]
fn what_the_hooks_raise_waits_for_the_next_call() {
    check(
        "var n: int; state Old { exit { n = 5; raise A; } }",
        "var n: int; state New { enter { raise B; } on A { say(n); } on B { say(0); } }",
        "start => ...; reload => exit Old, enter New; save s; tick 0ms => call say(5), call say(0); load s;
         send C => call say(5), call say(0), dropped C",
        &[],
    );
}

#[test]
fn loading_an_old_save_enters_but_never_exits() {
    check(
        "state Old { exit { say(1); } }",
        "state New { enter { say(2); } exit { say(3); } }",
        "start => ...; save s; reload => ...; load s => enter New, call say(2)",
        &["dropped state `Old`: the chart no longer has it", "added state `New`: `C` enters it"],
    );
}

#[test]
fn a_machine_finishes_in_a_state_that_has_become_final() {
    check("state S;", "state T; final S;", "start => ...; reload => exit S, finished; state => none", &[]);
}

#[test]
fn a_machine_that_is_not_running_stays_so() {
    check("state S;", "state T;", "set on true; reload; state => none; get on => true; tick 0ms => enter T", &[]);
    check("state S;", "state T;", "start => ...; stop => ...; reload; tick 0ms; state => none", &[]);
}

#[test]
fn answers_outlast_a_reload() {
    check(
        "query far() -> bool; state S;",
        "query near() -> int; query far() -> bool; state S { on A if far() { say(near()); } }",
        "answer far true; start => ...; reload; answer near 3; send A => call say(3)",
        &[],
    );
}

#[test]
fn waiting_events_outlive_the_last_defer_and_the_last_raise() {
    check(
        "state S { defer A, B; state Old { exit { raise C; } } }",
        "state S { on A { say(1); } on C { say(3); } }",
        "send A => ...; send B => ...; save s; reload => exit Old; tick 0ms => call say(3), call say(1), dropped B;
         reload; load s; tick 0ms => call say(1), dropped B",
        &["dropped state `Old`: the chart no longer has it"],
    );
}

#[test]
fn a_child_that_replaces_the_top_of_a_stack_is_entered_as_if_pushed() {
    let chart =
        |initial, top| format!("initial {initial}; on A -> push Map; on B -> push Menu; state Play; state Map; {top}");
    let old = chart("Play", "state Menu { on C -> push Gone; } state Gone;");
    let play = "send A => ...; send B => ...; send C => ...; reload => exit Gone,";
    let gone = "dropped state `Gone`: the chart no longer has it";
    let script = format!("{play} enter New; stop => exit New, exit Menu, exit Map, exit Play");
    check(&old, &chart("New", "state Menu; state New;"), &script, &[gone, "added state `New`: `C` enters it"]);
    // The initial child is on the stack, and entering it afresh would lose it and all above it.
    let script = format!("{play} resume Menu; stop => exit Menu, exit Map, exit Play");
    check(&old, &chart("Map", "state Menu;"), &script, &[gone]);
}

#[test]
fn a_suspended_state_that_has_become_final_exits() {
    check(
        &format!("state Play; {PAUSE}"),
        &format!("state Other; final Play; {PAUSE}"),
        "send P => ...; reload => exit Play; send A => dropped A",
        &["dropped state `Play`: it can no longer be where it was"],
    );
}

#[test]
fn a_single_machine_counts_once_in_a_report() {
    check(
        "event X; state S { defer X; }",
        "state S;",
        "send X => ...; send X => ...; reload",
        &["dropped the waiting event `X()`: the chart no longer has it"],
    );
}

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const IDLE_EVENT: &str = "chart Idle {\n    /* é */ event Wave;\n    state A;\n}\n";

#[test]
fn valid_charts_pass() {
    assert_eq!(Sandbox::with_lamp().run(&["check", "."]).succeeds(), "1 passed, 0 failed\n");
}

#[test]
fn every_error_of_every_file_is_shown() {
    let sandbox = Sandbox::with_lamp();
    sandbox.write("a.chart", "chart A {\n    state Strike { on Hit -> Strik; }\n}\n");
    sandbox.write("more/b.chart", "chart B {\n    event Go\n    state S;\n}\n");
    let parts = ["a.chart:2:23", "a.chart:2:30", "did you mean `Strike`?", "b.chart:2:13", "gone.chart"];
    assert_eq!(sandbox.run(&["check", "gone.chart", "."]).fails(1, &parts).stdout, "1 passed, 3 failed\n");
}

#[test]
fn an_error_in_a_sub_chart_is_shown_once() {
    let sandbox = Sandbox::empty();
    sandbox.write("inner.chart", "chart Inner { state A { after 1s -> Gone; } }");
    sandbox.write("outer.chart", "use \"inner.chart\"; chart Outer { state B = Inner; }");
    let ran = sandbox.run(&["check", "."]).fails(1, &[]);
    assert_eq!(ran.stderr.matches("inner.chart:1:").count(), 1, "{}", ran.stderr);
    assert_eq!(ran.stdout, "0 passed, 2 failed\n");
}

#[test]
fn a_script_is_sent_to_test() {
    Sandbox::with_lamp().run(&["check", "lamp.play"]).fails(1, &["`playchart test lamp.play`"]);
}

#[test]
fn finding_nothing_is_an_error() {
    Sandbox::empty().run(&["check", "."]).fails(1, &["no .chart file"]);
}

#[test]
fn a_warning_fails_only_if_it_is_denied() {
    let sandbox = Sandbox::with_lamp();
    sandbox.write("idle.chart", IDLE_EVENT);
    let parts = ["warning[unused]: ", "idle.chart:2:19", "event Wave;", "help: add a rule", "// allow(unused)"];
    assert_eq!(sandbox.run(&["check", "."]).fails(0, &parts).stdout, "2 passed, 0 failed, 1 warning\n");
    let denied = sandbox.run(&["check", "--deny-warnings", "."]).fails(1, &parts);
    assert_eq!(denied.stdout, "1 passed, 1 failed, 1 warning\n");
    sandbox.write("idle.chart", IDLE_EVENT.replace("Wave;", "Wave; // allow(unused)"));
    assert_eq!(sandbox.run(&["check", "--deny-warnings", "."]).succeeds(), "2 passed, 0 failed\n");
}

#[test]
fn a_warning_in_a_sub_chart_is_shown_once() {
    let sandbox = Sandbox::empty();
    sandbox.write("parts/inner.chart", "chart Inner { state A { when true -> A; } }");
    sandbox.write("one/a.chart", "use \"../parts/inner.chart\"; chart A { state B = Inner; }");
    sandbox.write("b.chart", "use \"parts/inner.chart\"; chart B { parallel P { state L = Inner; state R = Inner; } }");
    let ran = sandbox.run(&["check", "."]).fails(0, &["inner.chart:1:25"]);
    assert_eq!(ran.stdout, "3 passed, 0 failed, 1 warning\n");
}

#[test]
fn a_state_that_only_the_user_enters_is_reachable() {
    let sandbox = Sandbox::empty();
    sandbox.write("inner.chart", "chart Inner { state A; state Side; }");
    sandbox.write("outer.chart", "use \"inner.chart\"; chart Outer { state B = Inner { after 1s -> B.Side; } }");
    assert_eq!(sandbox.run(&["check", "."]).succeeds(), "2 passed, 0 failed\n");
    sandbox.run(&["check", "inner.chart"]).fails(0, &["warning[unreachable-state]"]);
}

#[test]
fn json_holds_errors_and_warnings() {
    let sandbox = Sandbox::with_lamp();
    sandbox.write("idle.chart", IDLE_EVENT).write("twins.chart", "chart T { state A; state A; }");
    let ran = sandbox.run(&["check", "--format", "json", "gone.chart", "."]).fails(1, &[]);
    let all: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap();
    let [unreadable, warning, error] = &all[..] else { panic!("{ran:?}") };
    assert_eq!(ran.stderr, "");
    assert_eq!((&unreadable["file"], &unreadable["line"]), (&json!("gone.chart"), &Value::Null));
    let expected = json!({
        "severity": "warning", "name": "unused", "file": "idle.chart",
        "line": 2, "column": 19, "end_line": 2, "end_column": 23,
        "message": "no rule takes the event `Wave`, so sending or raising it does nothing",
        "help": "add a rule `on Wave`, or remove the event", "related": null,
    });
    assert_eq!(*warning, expected);
    assert_eq!(
        [&error["severity"], &error["column"], &error["related"]["column"]],
        [&json!("error"), &json!(26), &json!(17)]
    );
    assert_eq!(sandbox.run(&["check", "--format", "json", "lamp.chart"]).succeeds(), "[]\n");
}

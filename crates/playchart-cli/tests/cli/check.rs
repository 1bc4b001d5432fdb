use crate::sandbox::Sandbox;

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

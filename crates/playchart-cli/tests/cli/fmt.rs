use std::fs;

use crate::sandbox::{LAMP_CHART, LAMP_PLAY, Sandbox};
use crate::saved_forms::ENCODINGS;

/// The lamp's chart, with no indentation.
fn untidy() -> String {
    LAMP_CHART.replace("    ", "")
}

#[test]
fn folders_are_searched_and_only_what_differs_is_written() {
    let sandbox = Sandbox::with_lamp();
    sandbox.write("more/untidy.chart", untidy());
    let modified = || fs::metadata(sandbox.path("lamp.chart")).unwrap().modified().unwrap();
    let before = modified();
    let expected = format!("formatted more{}untidy.chart\n", std::path::MAIN_SEPARATOR);
    assert_eq!(sandbox.run(&["fmt"]).succeeds(), expected + "1 formatted, 1 unchanged, 0 failed\n");
    assert_eq!(sandbox.read("more/untidy.chart"), LAMP_CHART);
    assert_eq!(modified(), before);
    assert_eq!(sandbox.run(&["fmt", "--check"]).succeeds(), "2 passed, 0 failed\n");
}

#[test]
fn a_check_shows_the_first_difference_and_writes_nothing() {
    let sandbox = Sandbox::with_lamp();
    sandbox.write("un tidy.chart", untidy());
    let ran = sandbox.run(&["fmt", "--check", "."]).fails(1, &["un tidy.chart:2:1", "playchart fmt "]);
    assert_eq!(ran.stdout, "1 passed, 1 failed\n");
    assert_eq!(sandbox.read("un tidy.chart"), untidy());
    for ending in [LAMP_CHART.trim_end().into(), format!("{LAMP_CHART}\n")] {
        sandbox.write("lamp.chart", ending).run(&["fmt", "--check", "lamp.chart"]).fails(1, &["lamp.chart:"]);
    }
}

#[test]
fn a_file_that_does_not_parse_is_left_and_the_others_are_formatted() {
    let (sandbox, broken) = (Sandbox::empty(), "chart A {\nevent Go\nstate S { on Go -> ; } }");
    sandbox.write("a.chart", broken).write("b.chart", untidy());
    let ran = sandbox.run(&["fmt", ".", "gone.chart"]).fails(1, &["a.chart:2:9", "a.chart:3:17", "gone.chart"]);
    assert_eq!(ran.stdout, "formatted b.chart\n1 formatted, 0 unchanged, 2 failed\n");
    assert_eq!((&*sandbox.read("a.chart"), &*sandbox.read("b.chart")), (broken, LAMP_CHART));
}

#[test]
fn the_encoding_and_the_line_ends_are_kept() {
    for form in ENCODINGS {
        let sandbox = Sandbox::empty();
        let piped = sandbox.write("in", form(&untidy())).path("in");
        let piped = sandbox.command(&["fmt", "-"]).stdin(fs::File::open(piped).unwrap()).output().unwrap();
        assert_eq!(piped.stdout, form(LAMP_CHART));
        sandbox.write("lamp.chart", form(&untidy())).run(&["fmt"]).succeeds();
        assert_eq!(fs::read(sandbox.path("lamp.chart")).unwrap(), form(LAMP_CHART));
        sandbox.run(&["fmt", "--check"]).succeeds();
    }
}

#[test]
fn standard_input_goes_to_standard_output() {
    let sandbox = Sandbox::empty();
    assert_eq!(sandbox.run_with_input(&["fmt", "-"], untidy()).succeeds(), LAMP_CHART);
    assert_eq!(sandbox.run_with_input(&["fmt", "--check", "-"], LAMP_CHART).succeeds(), "");
    assert_eq!(sandbox.run_with_input(&["fmt", "--check", "-"], untidy()).fails(1, &["<stdin>:2:1"]).stdout, "");
    assert_eq!(sandbox.run_with_input(&["fmt", "-"], "chart {").fails(1, &["<stdin>:1:7"]).stdout, "");
    sandbox.run(&["fmt", "-", "."]).fails(2, &["`-`"]);
}

#[test]
fn a_read_only_file_and_a_script_are_refused() {
    let sandbox = Sandbox::with_lamp();
    let path = sandbox.write("lamp.chart", untidy()).path("lamp.chart");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    sandbox.run(&["fmt", "lamp.chart", "lamp.play"]).fails(1, &["read-only", "lamp.play is a script"]);
    assert_eq!((sandbox.read("lamp.chart"), &*sandbox.read("lamp.play")), (untidy(), LAMP_PLAY));
}

#[test]
fn the_starter_is_formatted() {
    let sandbox = Sandbox::empty();
    sandbox.run(&["new", "guard"]).succeeds();
    assert_eq!(sandbox.run(&["fmt", "--check"]).succeeds(), "1 passed, 0 failed\n");
}

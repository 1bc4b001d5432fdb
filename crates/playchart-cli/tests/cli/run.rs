use crate::sandbox::{LAMP_PLAY, Sandbox, stale_lamp_play};

#[test]
fn old_output_is_replaced() {
    let sandbox = Sandbox::with_lamp();
    sandbox.write("lamp.play", stale_lamp_play());
    assert_eq!(sandbox.run(&["run", "lamp.chart", "lamp.play"]).succeeds(), LAMP_PLAY);
}

#[test]
fn the_script_may_come_from_standard_input() {
    for arguments in [&["run", "lamp.chart"][..], &["run", "lamp.chart", "-"]] {
        assert_eq!(Sandbox::with_lamp().run_with_input(arguments, "start\n").succeeds(), "start\n  enter Off\n");
    }
}

#[test]
fn explain_adds_the_rules_that_are_taken() {
    let printed = Sandbox::with_lamp().run(&["run", "--explain", "lamp.chart", "lamp.play"]).succeeds();
    assert!(printed.contains("send Flip\n  take Off on Flip -> On (line 4)\n  exit Off\n"), "{printed}");
}

#[test]
fn a_mistake_ends_the_script_after_the_output_so_far() {
    let ran = Sandbox::with_lamp().run_with_input(&["run", "lamp.chart"], "start\nsend Flp\nstop\n");
    let ran = ran.fails(1, &["<stdin>:2:6", "send Flp", "did you mean `Flip`?"]);
    assert_eq!(ran.stdout, "start\n  enter Off\nsend Flp\n");
}

#[test]
fn a_chart_that_never_settles_is_a_fault_that_names_the_cycle() {
    let chart = "chart Loop { event Go; state Calm { on Go -> Ping; }
        state Ping { when true -> Pong; } state Pong { when true -> Ping; } }";
    let ran = Sandbox::empty().write("loop.chart", chart).run_with_input(&["run", "loop.chart"], "send Go\n");
    assert!(!ran.fails(1, &["never settles", "Ping", "Pong", "<stdin>:1:1"]).stderr.contains("Calm"));
}

#[test]
fn files_in_the_wrong_order_get_the_right_command() {
    for files in [&["lamp.play"][..], &["lamp.play", "lamp.chart"], &["lamp.chart", "lamp.chart"]] {
        Sandbox::with_lamp().run(&[&["run"], files].concat()).fails(2, &["`playchart run lamp.chart lamp.play`"]);
    }
}

#[test]
fn a_slip_in_a_script_is_named() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.chart", "chart A { input lit: bool; }");
    for (line, help) in [("set lit = true", "only spaces go between"), ("\x1b[32mstart\x1b[0m", "colour codes")] {
        sandbox.run_with_input(&["run", "a.chart"], line).fails(1, &[help]);
    }
}

use crate::sandbox::{LAMP_CHART, LAMP_PLAY, Sandbox, stale_lamp_play};

const UPDATE: &[&str] = &["test", "--update"];

#[test]
fn only_scripts_that_differ_are_rewritten() {
    let sandbox = Sandbox::with_lamp();
    let untidy = "chart lamp.chart\nstart\n\tenter Off ";
    sandbox.write("lamp.play", stale_lamp_play()).write("untidy.play", untidy);
    assert_eq!(sandbox.run(UPDATE).succeeds(), "updated lamp.play\nok      untidy.play\n2 passed, 0 failed\n");
    assert_eq!([sandbox.read("lamp.play"), sandbox.read("untidy.play")], [LAMP_PLAY, untidy]);
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 3);
}

#[track_caller]
fn assert_kept(chart: &str, script: &str, parts: &[&str]) {
    let sandbox = Sandbox::empty();
    sandbox.write("lamp.chart", chart).write("lamp.play", script).run(UPDATE).fails(1, parts);
    assert_eq!(sandbox.read("lamp.play"), script);
}

#[test]
fn a_script_that_ends_in_an_error_is_kept() {
    assert_kept(LAMP_CHART, "start\nsend Flop\nstop\n", &["lamp.play:2:6"]);
}

#[test]
fn an_indented_command_or_comment_is_kept() {
    assert_kept(LAMP_CHART, "start\n  enter Off\n  send Flip\n", &["lamp.play:3:1", "would delete it"]);
    assert_kept(LAMP_CHART, "start\n  # why\n", &["lamp.play:2:1", "would delete it"]);
}

#[test]
fn a_state_may_be_named_like_a_command() {
    let sandbox = Sandbox::empty();
    sandbox
        .write("a.chart", "chart A { state start; }")
        .write("a.play", "start\nstate\n  start\n")
        .run(UPDATE)
        .succeeds();
    assert_eq!(sandbox.read("a.play"), "start\n  enter start\nstate\n  start\n");
}

#[test]
fn a_transcript_past_the_limit_is_not_written() {
    let action = "a".repeat(1000);
    let chart = format!("chart Loud {{ action {action}(); update {{ {action}(); }} }}");
    assert_kept(&chart, "tick 1ms x20000\n", &["16 MiB"]);
    assert_kept(&chart, "start\ntick 1ms x10000000\nstop\n", &["16 MiB", "lamp.play:2:1"]);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::empty();
    sandbox.write("lamp.chart", LAMP_CHART).write("real/script", stale_lamp_play());
    let (real, link) = (sandbox.path("real/script"), sandbox.path("lamp.play"));
    symlink(&real, &link).unwrap();

    set_permissions(&real, Permissions::from_mode(0o444)).unwrap();
    sandbox.run(UPDATE).fails(1, &["read-only"]);
    assert_eq!(sandbox.read("real/script"), stale_lamp_play());

    set_permissions(&real, Permissions::from_mode(0o664)).unwrap();
    sandbox.run(UPDATE).succeeds();
    assert_eq!(sandbox.read("real/script"), LAMP_PLAY);
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o664);
    assert!(link.is_symlink());
}

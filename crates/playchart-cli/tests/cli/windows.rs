//! Paths and open files on Windows.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::time::Duration;

use crate::sandbox::{LAMP_CHART, LAMP_PLAY, Sandbox};

const FILE_SHARE_READ: u32 = 1;

#[test]
fn backslashes_and_wildcards_name_files() {
    let sandbox = Sandbox::empty();
    sandbox.write("ai/lamp.chart", LAMP_CHART).write("ai/torch.chart", LAMP_CHART).write("ai/lamp.play", LAMP_PLAY);
    assert_eq!(sandbox.run(&["run", r"ai\lamp.chart", r"AI\LAMP.PLAY"]).succeeds(), LAMP_PLAY);
    assert_eq!(sandbox.run(&["check", r"ai\*.chart"]).succeeds(), "2 passed, 0 failed\n");
}

#[test]
fn generated_code_names_a_chart_on_another_drive_by_its_whole_path() {
    let sandbox = Sandbox::with_lamp();
    let chart = sandbox.path("lamp.chart").display().to_string();
    // Under Wine, and on GitHub's machines, this is not on the drive of the temporary folder.
    let elsewhere = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let header = std::path::absolute(elsewhere.path().join("lamp.hpp")).unwrap();
    sandbox.run(&["generate", &chart, "--to", "cpp", "-o", header.to_str().unwrap()]).succeeds();

    let code = std::fs::read_to_string(&header).unwrap();
    let named = code.split('"').nth(1).unwrap();
    assert!(!named.contains('\\'), "{named}");
    assert_eq!(std::fs::read_to_string(header.with_file_name("").join(named)).unwrap(), LAMP_CHART);
}

#[test]
fn a_file_that_another_program_reads_for_a_moment_is_rewritten() {
    let sandbox = Sandbox::with_lamp();
    let reader = File::open(sandbox.path("lamp.chart")).unwrap();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(100));
        drop(reader);
    });
    playchart_files::replace(&sandbox.path("lamp.chart"), b"new").unwrap();
    assert_eq!(sandbox.read("lamp.chart"), "new");
}

#[test]
fn a_file_that_another_program_keeps_open_is_left_whole() {
    let (sandbox, untidy) = (Sandbox::empty(), LAMP_CHART.replace("    ", " "));
    let path = sandbox.write("lamp.chart", &untidy).path("lamp.chart");
    let _reader = File::options().read(true).share_mode(FILE_SHARE_READ).open(path).unwrap();
    sandbox.run(&["fmt", "lamp.chart"]).fails(1, &["lamp.chart", "another program keeps it open"]);
    assert_eq!(sandbox.read("lamp.chart"), untidy);
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

//! Paths as people write them on Windows.

use crate::sandbox::{LAMP_CHART, LAMP_PLAY, Sandbox};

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

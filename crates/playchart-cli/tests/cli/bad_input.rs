use crate::sandbox::Sandbox;

const READ_THE_CHART: [&[&str]; 3] = [&["run", "lamp.chart", "lamp.play"], &["test"], &["check", "lamp.chart"]];
const READ_THE_SCRIPT: [&[&str]; 2] = [&["run", "lamp.chart", "lamp.play"], &["test", "lamp.play"]];

fn unusable() -> [(Vec<u8>, &'static str); 4] {
    [
        (Vec::new(), "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".into(), "binary"),
        (b"caf\xe9\n".into(), "not UTF-8"),
        (vec![b'\n'; (16 << 20) + 1], "16 MiB"),
    ]
}

#[test]
fn unusable_and_missing_files_are_refused() {
    for (file, commands) in [("lamp.chart", &READ_THE_CHART[..]), ("lamp.play", &READ_THE_SCRIPT)] {
        let sandbox = Sandbox::with_lamp();
        for (contents, cause) in unusable() {
            sandbox.write(file, contents);
            for command in commands {
                sandbox.run(command).fails(1, &[file, cause]);
            }
        }
        std::fs::remove_file(sandbox.path(file)).unwrap();
        for command in commands {
            sandbox.run(command).fails(1, &[file, "there is no"]);
        }
    }
}

#[test]
fn unusable_standard_input_is_refused() {
    for (contents, cause) in unusable() {
        Sandbox::with_lamp().run_with_input(&["run", "lamp.chart"], contents).fails(1, &["<stdin>", cause]);
    }
}

#[test]
fn a_script_that_is_all_indented_is_refused() {
    for command in READ_THE_SCRIPT {
        Sandbox::with_lamp().write("lamp.play", "  start\n  stop\n").run(command).fails(1, &["every line is indented"]);
    }
}

#[test]
fn a_chart_that_is_too_deep_is_refused() {
    let chart = format!("chart Deep {{ {}", "state S { ".repeat(10_000));
    for command in READ_THE_CHART {
        Sandbox::with_lamp().write("lamp.chart", &chart).run(command).fails(1, &["200"]);
    }
}

#[test]
fn a_wrong_command_line_gives_status_2() {
    for arguments in [&[][..], &["play"], &["run"], &["check"], &["new"], &["test", "--updat"]] {
        assert_eq!(Sandbox::empty().run(arguments).fails(2, &["Usage:"]).stdout, "");
    }
}

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::sandbox::Sandbox;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn each_file_that_a_run_reads_sets_off_another() {
    let sandbox = Sandbox::empty();
    let (whole, script) = ("use \"part.chart\"; chart Whole { state W = Part; }", "start\n  enter W\n  enter W.A\n");
    sandbox.write("part.chart", "chart Part { state A; }").write("whole.chart", whole).write("whole.play", script);
    let mut command = sandbox.command(&["test", "--watch"]);
    let mut running = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let (lines, (sender, receiver)) = (BufReader::new(running.0.stdout.take().unwrap()).lines(), mpsc::channel());
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    // The limit only keeps a failure from hanging.
    let expect = |summary: &str| while receiver.recv_timeout(Duration::from_secs(60)).expect(summary) != summary {};
    expect("1 passed, 0 failed");

    sandbox.write("part.chart", "chart Part { state B; }");
    expect("0 passed, 1 failed");
    // This renames a new file over the old one, as many editors do.
    playchart_files::replace(&sandbox.path("whole.play"), script.replace("W.A", "W.B").as_bytes()).unwrap();
    expect("1 passed, 0 failed");
    fs::remove_file(sandbox.path("whole.chart")).unwrap();
    expect("0 passed, 1 failed");
    sandbox.write("whole.chart", whole);
    expect("1 passed, 0 failed");
    sandbox.write("part.play", "start\n  enter B\n");
    expect("2 passed, 0 failed");
}

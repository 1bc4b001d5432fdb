//! Implementations in other languages. Each is a process of its own, which is told when to run a round.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use playchart_codegen::{Language, Options};
use playchart_compiler::Origin;

use crate::benchmark::Implementation;

pub fn bench_folder(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
    time: Duration,
    checksum: u64,
}

impl Implementation for Process {
    fn round(&mut self, round: usize) {
        let mut line = String::new();
        writeln!(self.child.stdin.as_ref().expect("it is piped"), "{round}").expect("the implementation is running");
        self.output.read_line(&mut line).expect("the implementation is running");
        let mut numbers = line.split_whitespace().map(|number| number.parse().expect("it prints numbers"));
        self.time = Duration::from_nanos(numbers.next().expect("it prints a time"));
        self.checksum = numbers.next().expect("it prints a checksum");
    }

    fn checksum(&self) -> u64 {
        self.checksum
    }

    fn own_time(&self) -> Option<Duration> {
        Some(self.time)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // This closes its input, at whose end it stops.
        _ = self.child.wait();
    }
}

/// Writes the code of the player and the hero, in files with this extension.
pub fn generate(language: Language, folder: &Path, extension: &str) -> Result<(), Box<dyn std::error::Error>> {
    for name in ["player", "hero"] {
        let model = playchart_compiler::check(Origin::file(&bench_folder(&format!("charts/{name}.chart"))));
        let code = model.and_then(|model| language.generate(&model, &Options::default()));
        fs::write(folder.join(name).with_extension(extension), code.map_err(|report| report.to_string())?)?;
    }
    Ok(())
}

/// Starts the program once for each name, with the work in a file in the folder.
pub fn implementations(
    program: impl Fn() -> Command,
    folder: &Path,
    benchmark: &str,
    names: &[&'static str],
    work: &[u32],
) -> Vec<(&'static str, Box<dyn Implementation>)> {
    let file = folder.join(benchmark);
    fs::write(&file, Vec::from_iter(work.iter().flat_map(|word| word.to_ne_bytes()))).expect("the folder is ours");
    let start = |&name| {
        let started = program().args([benchmark, name]).arg(&file).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.expect("it was just built");
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        (name, Box::new(Process { child, output, time: Duration::ZERO, checksum: 0 }) as Box<dyn Implementation>)
    };
    names.iter().map(start).collect()
}

/// What a program printed, if it succeeded.
pub fn output_of(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

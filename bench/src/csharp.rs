//! The benchmarks in C#, on .NET 8 with its default settings.

use std::fs;
use std::path::Path;
use std::process::Command;

use playchart_codegen::Language;
use tempfile::TempDir;

use crate::benchmark::{Benchmark, Measurements, Settings};
use crate::process::{self, bench_folder, output_of};
use crate::{hero, player};

fn build(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    process::generate(Language::CSharp, folder, "cs")?;
    fs::copy(bench_folder("csharp/Benchmarks.csproj"), folder.join("Benchmarks.csproj"))?;
    let mut dotnet = Command::new("dotnet");
    dotnet.args(["build", "--disable-build-servers", "--configuration", "Release", "--output", "built"]);
    output_of(dotnet.arg(format!("-p:Sources={}", bench_folder("csharp").display())).current_dir(folder))?;
    Ok(())
}

pub fn run(settings: &Settings, measurements: &mut Measurements) -> Result<(), String> {
    let folder = TempDir::new().map_err(|error| error.to_string())?;
    build(folder.path()).map_err(|error| error.to_string())?;
    let mut benchmark = |name, unit, names: &[&'static str], work: &[u32]| {
        if !settings.wants(name) {
            return Ok(());
        }
        let program = || {
            let mut dotnet = Command::new("dotnet");
            dotnet.arg(folder.path().join("built/Benchmarks.dll"));
            dotnet
        };
        let implementations = process::implementations(program, folder.path(), name, names, work);
        // The JIT compiler needs the first rounds, and the best round counts.
        Benchmark { name, unit, rounds: settings.rounds(400), warm_up: 0, wall_time: false, implementations }
            .run(settings, measurements)
    };
    let (events, plays) = (player::script_as_words(settings), hero::plays_as_words(settings));
    let players = ["switch, state first", "switch, event first", "generated"];
    benchmark("csharp-player", ("event", events.len()), &players, &events)?;
    benchmark("csharp-hero", ("call", plays.len() / 2), &["hand-written", "generated"], &plays)
}

//! The benchmarks in C and C++.
//!
//! `CXX` names the compiler. Boost.SML takes part if that finds `boost/sml.hpp`, such as through `CPATH`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use playchart_codegen::Language;
use tempfile::TempDir;

use crate::benchmark::{Benchmark, Implementation, Measurements, Settings};
use crate::process::{self, bench_folder, output_of};
use crate::{ghosts, hero, player};

const PLAYERS: [&str; 8] = [
    "switch, state first",
    "switch, event first",
    "generated",
    "virtual classes",
    "State classes",
    "C library",
    "wrapper, lambdas",
    "wrapper, States",
];

/// Each way in: its name, its header, its type, and whether it has events of its own. The first is the baseline.
const SIZES: [(&str, &str, &str, bool); 6] = [
    ("switch", "by_hand", "EventFirst", false),
    ("generated", "generated", "Generated", true),
    ("State classes", "classes", "classes::Player", false),
    ("C library", "library", "library::Plain", true),
    ("wrapper, lambdas", "library", "library::Lambdas", true),
    ("Boost.SML", "with_sml", "with_sml::Player", false),
];

struct Build {
    folder: TempDir,
    library: PathBuf,
}

impl Build {
    /// Builds the library as the benchmark itself was built, and generates the headers.
    fn new() -> Result<Self, Box<dyn std::error::Error>> {
        let library = env::current_exe()?.with_file_name("libplaychart_c.a");
        let profile =
            library.parent().and_then(Path::file_name).filter(|&name| name != "debug").unwrap_or("dev".as_ref());
        let mut cargo = Command::new(env!("CARGO"));
        output_of(
            cargo.args(["build", "--package", "playchart-c", "--profile"]).arg(profile).current_dir(bench_folder("")),
        )?;
        let folder = TempDir::new()?;
        process::generate(Language::Cpp, folder.path(), "hpp")?;
        Ok(Self { folder, library })
    }

    fn compiler(&self) -> Command {
        let mut command = Command::new(env::var_os("CXX").unwrap_or("c++".into()));
        command.args(["-std=c++17", "-O2", "-falign-functions=64"]).current_dir(self.folder.path());
        command.arg("-I.").arg("-I").arg(bench_folder("../crates/playchart-c/include"));
        command.arg(format!("-DCHARTS={:?}", bench_folder("charts")));
        command
    }

    fn link(&self, command: &mut Command, name: &str) -> Result<PathBuf, String> {
        output_of(command.arg(&self.library).args(["-pthread", "-ldl", "-Wl,--gc-sections", "-o", name]))?;
        Ok(self.folder.path().join(name))
    }

    fn has_sml(&self) -> bool {
        output_of(self.compiler().arg("-E").arg(bench_folder("cpp/player/with_sml.hpp"))).is_ok()
    }

    fn implementations(
        &self,
        benchmark: &str,
        names: &[&'static str],
        work: &[u32],
    ) -> Vec<(&'static str, Box<dyn Implementation>)> {
        let folder = self.folder.path();
        process::implementations(|| Command::new(folder.join("benchmarks")), folder, benchmark, names, work)
    }

    fn sizes(&self, has_sml: bool, measurements: &mut Measurements) -> Result<(), String> {
        let mut baseline = None;
        for (name, header, player, own_events) in SIZES.into_iter().filter(|way| has_sml || way.0 != "Boost.SML") {
            let mut command = self.compiler();
            command.args([format!("-DHEADER=\"{header}.hpp\""), format!("-DPLAYER={player}")]);
            command
                .args([&format!("-DOWN_EVENTS={}", u8::from(own_events)), "-s"])
                .arg(bench_folder("cpp/player/size.cpp"));
            let size = fs::metadata(self.link(&mut command, "size")?).map_err(|error| error.to_string())?.len() as f64;
            measurements.add(
                "cpp-bytes",
                name,
                size - *baseline.get_or_insert(size),
                "bytes more than a switch, stripped",
            );
        }
        Ok(())
    }
}

pub fn run(settings: &Settings, measurements: &mut Measurements) -> Result<(), String> {
    let build = Build::new().map_err(|error| error.to_string())?;
    let sources = ["main.cpp", "player/implementations.cpp", "hero/implementations.cpp", "ghosts.cpp"];
    build.link(build.compiler().args(sources.map(|source| bench_folder("cpp").join(source))), "benchmarks")?;
    let has_sml = build.has_sml();
    if !has_sml {
        println!("Boost.SML is left out: put the folder that has boost/sml.hpp in CPATH");
    }

    let mut benchmark = |name, unit, rounds, implementations| {
        Benchmark { name, unit, rounds: settings.rounds(rounds), warm_up: 0, wall_time: false, implementations }
            .run(settings, measurements)
    };
    if settings.wants("cpp-player") {
        let (work, names) =
            (player::script_as_words(settings), PLAYERS.into_iter().chain(has_sml.then_some("Boost.SML")));
        benchmark(
            "cpp-player",
            ("event", work.len()),
            150,
            build.implementations("cpp-player", &Vec::from_iter(names), &work),
        )?;
    }
    if settings.wants("cpp-hero") {
        let work = hero::plays_as_words(settings);
        benchmark(
            "cpp-hero",
            ("call", work.len() / 2),
            200,
            build.implementations("cpp-hero", &["hand-written", "generated"], &work),
        )?;
    }
    if settings.wants("cpp-ghosts") {
        let work = ghosts::Work::new(settings.size(1_000_000), settings.rounds(30));
        let mut implementations = build.implementations("cpp-ghosts", &["C library"], &work.as_words());
        implementations.push(("from Rust", ghosts::crowds::loaded(&work)));
        Benchmark {
            name: "cpp-ghosts",
            unit: ("frame", ghosts::FRAMES_IN_A_ROUND),
            rounds: settings.rounds(30),
            warm_up: 0,
            wall_time: false,
            implementations,
        }
        .run(settings, measurements)?;
    }
    if settings.wants("cpp-bytes") && !settings.check {
        build.sizes(has_sml, measurements)?;
    }
    Ok(())
}

//! Measures playchart beside hand-written code and its peers. `docs/performance.md` gives the method.

mod alignment;
mod benchmark;
mod builds;
mod checksum;
mod cpp;
mod csharp;
mod ghosts;
mod hero;
mod load;
mod player;
mod plot;
mod process;
mod sentries;
mod sizes;
mod targets;

use std::process::ExitCode;

use benchmark::{Measurements, Settings};

const FLAGS: [&str; 6] = ["--check", "--xstate", "--cpp", "--csharp", "--builds", "--plot"];
const USAGE: &str = "usage: playchart-bench [FLAG]... [BENCHMARK [IMPLEMENTATION]]
  --check         only check that the implementations agree
  --xstate        also run XState 5, which needs Node.js and npm
  --cpp           also run those in C and C++, which need a C++ compiler
  --csharp        also run those in C#, which need .NET 8 on Linux
  --builds        also build small games, for their sizes and build times
  --plot          draw the sentries in docs/sentries.svg
  BENCHMARK       run only the benchmarks whose names contain this
  IMPLEMENTATION  run only this implementation, such as under a profiler";

fn main() -> ExitCode {
    let (flags, words): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|arg| arg.starts_with('-'));
    if words.len() > 2 || flags.iter().any(|flag| !FLAGS.contains(&flag.as_str())) {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    }
    let has = |name: &str| flags.iter().any(|flag| flag == name);
    let settings = Settings {
        check: has("--check"),
        filter: words.first().cloned().unwrap_or_default(),
        only: words.get(1).cloned(),
    };
    match run(&settings, has) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(settings: &Settings, has_flag: impl Fn(&str) -> bool) -> Result<(), String> {
    let measurements = &mut Measurements::default();
    player::run(settings, has_flag("--xstate"), measurements)?;
    player::guarded::run(settings, measurements)?;
    hero::run(settings, measurements)?;
    sentries::run(settings, measurements)?;
    ghosts::run(settings, measurements)?;
    #[cfg(feature = "bevy")]
    ghosts::in_bevy::run(settings, measurements)?;
    load::run(settings, measurements)?;
    if has_flag("--cpp") {
        cpp::run(settings, measurements)?;
    }
    if has_flag("--csharp") {
        csharp::run(settings, measurements)?;
    }
    if has_flag("--builds") {
        builds::run(measurements)?;
    }
    if has_flag("--plot") {
        let svg = plot::sentries(measurements).ok_or("the plot needs the times of the sentries")?;
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/sentries.svg");
        std::fs::write(path, svg).map_err(|error| format!("cannot write {path}: {error}"))?;
    }
    if !settings.check {
        sizes::run(settings, measurements);
        targets::report(measurements);
        alignment::warning().inspect(|warning| eprintln!("{warning}"));
    }
    Ok(())
}

#[test]
fn all_implementations_agree() {
    run(&Settings { check: true, filter: String::new(), only: None }, |_| false).unwrap();
}

//! Reads the command line, and opens the arcade's window.

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use playchart::inspect::Inspector;
use playchart_arcade::{Arcade, Recording, Setup, Window};

/// Three small games in which charts make every decision.
#[derive(Parser)]
struct Options {
    /// Follow this copy of the folder `charts`, not the original
    #[arg(long, value_name = "FOLDER")]
    charts: Option<PathBuf>,
    /// The size of the swarm
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    fireflies: u32,
    /// Listen for the inspector on this port, or on any for 0 [default: the inspector's own]
    #[arg(long)]
    port: Option<u16>,
    /// Print a character's states whenever they change, and each notice and problem
    #[arg(long)]
    trace: bool,
    /// Write what is played to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play this recording, then hand over to the keyboard
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Save every third step of the replay as a PNG file in this folder, then quit
    #[arg(long, value_name = "FOLDER", requires = "replay")]
    film: Option<PathBuf>,
}

/// Does something to a file, and names the file if that fails.
fn with_file<T>(
    path: Option<PathBuf>,
    action: impl Fn(&Path) -> Result<T, Box<dyn Error>>,
) -> Result<Option<T>, String> {
    path.map(|path| action(&path).map_err(|cause| format!("{}: {cause}", path.display()))).transpose()
}

fn prepare(options: Options) -> Result<Window, Box<dyn Error>> {
    let mut setup = Setup::default();
    setup.fireflies = options.fireflies as usize;
    if let Some(folder) = options.charts {
        setup.use_charts(&folder)?;
    }
    let replay = with_file(options.replay, |path| Ok(fs::read_to_string(path)?.parse::<Recording>()?))?;
    let record = with_file(options.record, |path| Ok(File::create(path)?))?;
    let film = with_file(options.film, |path| Ok(fs::create_dir_all(path).map(|()| path.to_owned())?))?;

    match options.port.map_or_else(Inspector::listen, Inspector::listen_on) {
        Ok(inspector) => setup.inspector = inspector,
        Err(error) => eprintln!("{error}; playing without it"),
    }
    if let Some(port) = setup.inspector.port() {
        println!("to watch the charts: playchart inspect --attach {port} --open");
    }
    Ok(Window { arcade: Arcade::new(setup), replay: replay.unwrap_or_default(), record, film, trace: options.trace })
}

fn main() -> ExitCode {
    match prepare(Options::parse()) {
        Ok(window) => {
            window.open();
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

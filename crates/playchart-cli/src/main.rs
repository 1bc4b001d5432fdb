//! The `playchart` command.

mod commands;
mod console;
mod failure;
mod inputs;
mod paths;
mod prompt;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;
use failure::Failure;

/// Runs, tests and checks state charts for games.
#[derive(Parser)]
#[command(name = "playchart", version, after_help = "To begin: playchart new guard")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    // The shells of Windows leave `*.chart` to the program.
    let outcome = match Arguments::try_parse_from(wild::args_os()) {
        Ok(arguments) => arguments.command.execute(),
        Err(mistake) if mistake.use_stderr() => {
            _ = mistake.print();
            Err(Failure::Usage)
        }
        Err(help) => console::written(help.print()),
    };
    outcome.map_or_else(ExitCode::from, |()| ExitCode::SUCCESS)
}

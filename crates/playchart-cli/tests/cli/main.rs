//! Runs the built command as a user does.

mod bad_input;
mod check;
mod completions;
mod coverage;
mod draw;
mod fmt;
mod generate;
mod import;
mod inspect;
mod lsp;
mod new;
mod reload;
mod run;
mod sandbox;
mod saved_forms;
mod streams;
mod test;
mod transcripts;
mod update;
mod verify;
mod watch;
#[cfg(windows)]
mod windows;

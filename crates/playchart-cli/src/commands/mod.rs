//! The subcommands, one in each file.

mod check;
mod completions;
mod diff;
mod draw;
mod edit;
mod export;
mod fmt;
mod generate;
mod import;
mod inspect;
mod lsp;
mod new;
mod run;
mod test;
mod verify;

use crate::failure::Failure;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a starter chart, and a script that tests it
    New(new::New),
    /// Run a script on a chart and print the transcript, or try a chart at a prompt
    Run(run::Run),
    /// Check that scripts still print the output that is written in them
    Test(test::Test),
    /// Report every error in charts, and warn of likely mistakes
    Check(check::Check),
    /// Say what an edit to a chart would do to the saves that players have
    Diff(diff::Diff),
    /// Prove a chart's invariants and goals, and that it always settles, or print a play that breaks one
    Verify(verify::Verify),
    /// Give charts the standard layout
    Fmt(fmt::Fmt),
    /// Serve an editor, as a language server on standard input and output
    Lsp(lsp::Lsp),
    /// Play a chart in the browser, or watch a running game: ask why not, rewind, edit and replay
    Inspect(inspect::Inspect),
    /// Edit a chart in the browser, as a picture and as text, and play it meanwhile
    Edit(edit::Edit),
    /// Draw a chart as an SVG or PNG picture
    Draw(draw::Draw),
    /// Print a chart as a Mermaid diagram or a Graphviz graph
    Export(export::Export),
    /// Write a chart as source code that needs no Rust and no library
    Generate(generate::Generate),
    /// Turn an XState, Unity Animator, Mermaid, PlantUML or SCXML file into a chart
    Import(import::Import),
    /// Print a script that completes this command in a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn execute(self) -> Result<(), Failure> {
        match self {
            Self::New(command) => command.execute(),
            Self::Run(command) => command.execute(),
            Self::Test(command) => command.execute(),
            Self::Check(command) => command.execute(),
            Self::Diff(command) => command.execute(),
            Self::Verify(command) => command.execute(),
            Self::Fmt(command) => command.execute(),
            Self::Lsp(command) => command.execute(),
            Self::Inspect(command) => command.execute(),
            Self::Edit(command) => command.execute(),
            Self::Draw(command) => command.execute(),
            Self::Export(command) => command.execute(),
            Self::Generate(command) => command.execute(),
            Self::Import(command) => command.execute(),
            Self::Completions(command) => command.execute(),
        }
    }
}

//! `playchart completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::failure::Failure;
use crate::{Arguments, console};

#[derive(clap::Args)]
pub struct Completions {
    /// The shell to write for
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<(), Failure> {
        // The generator panics if it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "playchart", &mut script);
        console::print(String::from_utf8_lossy(&script).trim_end())
    }
}

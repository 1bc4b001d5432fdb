//! The exit statuses other than success.

use std::process::ExitCode;

/// Why a command failed. Its message has been shown already.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    /// An invalid chart or script, a fault, a failed test, or a file that cannot be read or written.
    Error = 1,
    /// A wrong command line.
    Usage = 2,
    /// A `verify` that has neither a proof nor a counterexample.
    NoVerdict = 3,
}

impl From<Failure> for ExitCode {
    fn from(failure: Failure) -> Self {
        Self::from(failure as u8)
    }
}

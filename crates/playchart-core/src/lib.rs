//! The run time of playchart. Games depend on the `playchart` crate, which re-exports what they need.

#![no_std]

extern crate alloc;

mod error;
mod status;

pub use error::{Error, Fault};
pub use status::{Outcome, Status};

//! Hierarchical state machines for games.

#![no_std]

extern crate alloc;

pub mod objects;

pub use playchart_core::{Error, Fault, Outcome, Status};

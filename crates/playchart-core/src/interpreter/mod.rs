//! Runs a plan that was loaded at run time, as bytecode over one array of words.

mod assemble;
mod code;
mod column;
mod execute;
mod host;
mod image;
mod input;
mod shortcuts;
mod stand_in;

pub use assemble::Assembler;
pub use column::Rows;
pub use host::{Call, Glimpse, Host};
pub use image::{Bound, Image, Memory, Scratch};
pub use input::InputPlace;
pub use shortcuts::{PlainEvent, Reaction};
pub use stand_in::AsHost;

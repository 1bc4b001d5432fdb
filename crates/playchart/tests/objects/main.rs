//! State objects, held to the exact order of their hooks.

mod additions;
mod events;
mod faults;
mod lifecycle;
mod moves;
mod recorder;
mod registration;
mod stacks;
mod ticks;
mod values;

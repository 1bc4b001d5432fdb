//! Charts as a game uses them, compiled and loaded.

mod can;
mod crowd_panics;
mod enums_and_tags;
mod faults;
mod interface;
mod loaded;
mod names;
mod observers;
mod seeds;
mod shortcuts;
mod tasks;

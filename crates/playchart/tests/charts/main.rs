//! Charts as a game uses them, compiled and loaded.

mod faults;
mod interface;
mod loaded;
mod names;
mod observers;

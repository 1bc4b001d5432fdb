//! The plugin in a real, headless `App`. It is one binary, since each takes long to link.

#![allow(clippy::type_complexity, reason = "queries read best in full")]

mod actions;
mod assets;
mod despawning;
mod faults;
mod fort;
#[cfg(feature = "inspect")]
mod inspector;
mod limits;
mod loaded;
mod moving;
mod observing;
mod peers;
mod rollback;
mod running;
mod scenes;
mod sleeping;
mod tasks;
mod values;

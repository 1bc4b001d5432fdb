//! Three small games in which charts make every decision, and Rust does the physics, the input and the drawing.
//!
//! An [`Arcade`] needs no window: it takes one [`Input`] for each fixed step, and the same inputs always give the same
//! game. [`Window`] shows one.

mod actor;
mod arcade;
mod input;
mod keyboard;
mod maze;
mod platformer;
mod recording;
mod scene;
mod setup;
mod swarm;
mod view;
mod window;

use std::time::Duration;

pub use arcade::Arcade;
pub use input::{Button, Input};
pub use recording::Recording;
pub use setup::Setup;
pub use window::Window;

/// The game time that one input lasts.
const STEP: Duration = Duration::from_nanos(16_666_667);
/// The same, in seconds.
const DT: f32 = 1.0 / 60.0;
/// The size of the picture, which is scaled to fit the window.
const SCREEN: glam::Vec2 = glam::vec2(960.0, 540.0);

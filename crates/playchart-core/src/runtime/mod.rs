//! What must be decided while a machine runs: settling, ticks, the queue, held events and clashes.
//!
//! It is written once, over [`Backend`]. A compiled chart's [`Needs`] are constants, so whatever that chart does not
//! use is gone from its code.

mod backend;
mod backlog;
mod calls;
mod can;
mod choice;
mod clock;
mod cycle;
mod held;
mod inspect;
mod queue;
mod settle;
pub mod single;
mod sleep;
mod tick;

pub use backend::{Backend, Entry, Execute, Hook, Needs, Phase, Verdict, View};
pub use backlog::Backlog;
pub(crate) use calls::begin;
pub use calls::{finish, goto, send, set_input, settle, start, stop};
pub use can::can;
pub use choice::Choice;
pub use clock::Clock;
pub(crate) use clock::{now, set_time};
pub use cycle::Cycle;
#[cfg(feature = "save")]
pub(crate) use held::MOST_HELD;
pub use held::{Held, HeldEvent};
pub use inspect::{display, explain, is_active, read_tag, read_var, tag_word};
pub use queue::Queue;
pub(crate) use settle::{Call, exit_all};
pub use sleep::Sleep;
pub use tick::tick;
pub(crate) use tick::{Remainder, quick_tick, running_sleeps_until, sleeps_until, snap, tick_after_steps};

//! Hierarchical state machines for games.
//!
//! Write a character's behaviour as a short text chart, and [`chart!`] compiles it to plain Rust:
//!
//! ```
//! use std::time::Duration;
//!
//! playchart::chart! {
//!     chart Door {
//!         event Use;
//!         action creak();
//!
//!         state Closed { on Use -> Open; }
//!         state Open {
//!             enter { creak(); }
//!             after 3s -> Closed;
//!         }
//!     }
//! }
//!
//! struct Castle;
//! impl door::Game for Castle {
//!     fn creak(&mut self) {
//!         println!("creak");
//!     }
//! }
//!
//! fn main() -> Result<(), playchart::Error> {
//!     let mut machine = door::Machine::new();
//!     machine.send(door::Event::Use, &mut Castle)?;
//!     assert!(machine.is(door::State::Open));
//!     machine.tick(Duration::from_secs(3), &mut Castle)?;
//!     assert!(machine.is(door::State::Closed));
//!     Ok(())
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | compile a chart into the game | [`chart!`] |
//! | read a chart while the game runs | [`Chart`], [`Machine`] and a [`Host`] |
//! | edit a chart while the game runs | [`Live`], or [`Machine::reload`] |
//! | save a game, and load it after a patch | [`Save`] and [`Migration`] |
//! | run many agents on one chart | [`Crowd`] |
//! | make a chart from data while the game runs | [`builder`] |
//! | write states as Rust types, with no chart | [`objects`] |
//! | see what a machine does, and why | an [`Observer`] |
//! | watch a running game in the inspector | the module `inspect`, with the feature of that name |
//!
//! Without the default feature `load`, the crate is `no_std` and needs only `alloc`. The default feature `save` gives
//! a [`Save`] its binary and JSON forms. The feature `parallel` lets a crowd tick on rayon's threads.

#![cfg_attr(not(feature = "load"), no_std)]

extern crate alloc;

#[cfg(feature = "load")]
pub mod builder;
#[cfg(feature = "load")]
mod chart;
mod chart_enum;
mod crowd;
#[cfg(feature = "load")]
mod follow;
#[cfg(feature = "load")]
mod ids;
#[cfg(feature = "inspect")]
pub mod inspect;
#[cfg(feature = "load")]
mod live;
#[cfg(feature = "load")]
mod machine;
pub mod objects;
mod preview;

#[cfg(feature = "load")]
pub use chart::Chart;
#[cfg(feature = "parallel")]
pub use crowd::Arrays;
pub use crowd::Crowd;
#[cfg(feature = "load")]
pub use live::Live;
#[cfg(feature = "load")]
pub use machine::Machine;
pub use playchart_core::{
    Agent, Change, ChangeKind, Compiled, CrowdGame, EnumType, Error, Fault, Member, Migration, Note, Observed,
    Observer, Outcome, Reason, Rule, Save, StateMachine, Status, TaskResult, Ticket, Type, Typed, Value, Variant,
};
#[cfg(feature = "load")]
pub use playchart_core::{Call, EventId, Host, InputId, Signature, StateId, TagId, VarId};

/// Compiles a chart into a module of plain Rust.
///
/// | Form | Module |
/// |---|---|
/// | `chart!("charts/air_dash.chart")` | `pub mod air_dash`, for `chart AirDash`. The path starts at the crate's root |
/// | `chart!(pub mod moves = "charts/air_dash.chart")` | named, and as visible as you say |
/// | `chart! { chart Door { ... } }` | from the text itself, which may be named in the same way |
///
/// Editing the file rebuilds the crate, and a mistake in the chart is a compile error. The module holds:
///
/// | Item | Is |
/// |---|---|
/// | `Machine` | one running copy of the chart; a [`StateMachine`] |
/// | `Game` | a trait with one method for each action and query, and `start_x` and `cancel_x` for each task `x`. If there are none, `()` has it |
/// | `Event`, `Input`, `State` | enums, such as `Event::Hit(10)`, `Input::SeesPlayer(true)` and `State::Idle` |
/// | `Vars`, `Inputs`, `Tags` | what `vars()`, `inputs()` and `tags()` give, such as `machine.vars().hp()` |
/// | each `enum` of the chart | a Rust enum, such as `Damage::Fire` |
///
/// A variable of a state has that state's name in front, and is an `Option`: `vars().weapon_ammo()`. `Melee.Slash1`
/// becomes `Melee_Slash1`, a Rust keyword a raw identifier, and `self`, `Self`, `super`, `crate` and `_` gain a `_`. What
/// is `private` has no name in Rust.
#[macro_export]
macro_rules! chart {
    ($($input:tt)*) => {
        $crate::__private::chart! { ($crate) $($input)* }
    };
}

/// What generated code needs. None of it is promised.
#[doc(hidden)]
pub mod __private {
    pub use alloc::borrow::Cow;
    pub use alloc::string::String;
    pub use alloc::vec::Vec;
    pub use core::time::Duration;

    pub use playchart_core::crowd::{Columns, Generation, prefetch};
    pub use playchart_core::formula::{Formula, Operand, Step};
    pub use playchart_core::interface::{
        AnyEvent, AnyInput, AnyState, Generated, Instance, Operation, Original, Parts, Run, Slots, TypedView,
    };
    pub use playchart_core::observe::Signal;
    pub use playchart_core::outline::*;
    pub use playchart_core::runtime::*;
    pub use playchart_core::source::{Source, Stored, TagSource, Values};
    pub use playchart_core::{
        __calls as calls, Compiled, EnumType, Error, Fault, Member, Migration, Observed, Observer, Outcome, Save,
        StateMachine, Status, Ticket, Type, Typed, Word, ops, random, save, seeds,
    };
    pub use playchart_macros::chart;

    pub use crate::__chart_enum as chart_enum;
    pub use crate::preview::{QueriesOnly, preview};

    /// Runs one part of a huge switch as a function of its own.
    #[inline(never)]
    pub fn not_inlined(part: impl FnOnce() -> u32) -> u32 {
        part()
    }

    /// A word that needs no padding before it, which keeps the machines of a crowd small.
    #[derive(Clone, Copy, Debug)]
    #[repr(C, packed(4))]
    pub struct Packed(pub u64);
}

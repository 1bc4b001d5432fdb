//! playchart for C and C++. `include/playchart.h` is generated from this crate, and the repository's
//! `docs/c-and-cpp.md` is its manual.
//!
//! # Safety
//! Every `unsafe` function here has one contract: each pointer is null or good for what the header says of it, and
//! no `longjmp` leaves a callback. Handles, ids, tags and text are not trusted. Callbacks are `C-unwind`, so that an
//! exception that leaves one is not undefined: it ends the program at the wall that catches panics.

#![allow(non_camel_case_types, reason = "the names are the header's")]

// In the header's order.
mod version;

mod status;

mod value;

mod read;

mod chart;

mod machine;

mod crowd;

mod agent;

mod host;
mod ids;
mod observe;
mod pointers;
mod runner;
mod table;

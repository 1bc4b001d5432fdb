//! playchart for C and C++. `include/playchart.h` is generated from this crate, and `docs/c-and-cpp.md` is its manual.
//!
//! # Safety
//! Every `unsafe` function here has one contract: each pointer is null or good for what the header says of it, and
//! each callback returns. Handles, ids, tags and text are not trusted.

#![allow(non_camel_case_types, reason = "the names are the header's")]

// In the header's order.
mod status;

mod value;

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

//! The pages of the manual. Their Rust examples are this crate's doctests, so a path in `chart!` starts at its folder.

include!(concat!(env!("OUT_DIR"), "/pages.rs"));

//! States as plain Rust types.

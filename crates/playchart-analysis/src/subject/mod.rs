//! The *subject* of a search: a copy of a chart that asks for all that a game could vary, without what cannot matter.

mod dead_code;
mod place;
mod prepare;
mod probe;
mod regions;
mod roots;
mod samples;
mod untimed;
mod uses;
mod write_out;

pub use place::Place;
pub use prepare::{Role, Subject, add_function, picking};
pub use probe::{Probe, Promise, promises_of};
pub use regions::{Dependencies, Kept};
pub use roots::{Context, Sink, each_part, each_root, each_root_of, replace_comparisons};
pub use samples::Domain;
pub use untimed::untimed;
pub use write_out::{MOST_WRITTEN_OUT, substitute, write_out};

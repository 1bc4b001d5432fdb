//! The interval domain: sets of values, and arithmetic on them.

mod rank;
mod set;

pub use rank::{NAN, Partition, bounds_of, contains, count, every, example, kind_of, rank_of, word_at};
pub use set::{NORMAL_SPEED, TOP_SPEED, Values, answers, may_be_drawn, may_be_highest};

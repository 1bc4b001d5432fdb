//! `integer-division`: a quotient of two `int`s, where the fraction would count.

use playchart_core::outline::StateId;

use super::{Facts, Finding};

pub(super) fn find(facts: &Facts<'_>) -> Vec<Finding> {
    let message = "both sides of this `/` are `int`, so the fraction is dropped before it is used: `1 / 2` is 0";
    let help = "make one side a `float`, as in `float(a) / b` or `a / 2.0`; write `int(a / b)` to keep it whole";
    let divisions = facts.model.remarks.lost_fractions.iter();
    divisions.map(|&span| Finding::new(span, StateId::CHART, message, help)).collect()
}

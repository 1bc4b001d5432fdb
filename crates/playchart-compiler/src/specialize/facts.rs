//! What is known of places at one point of a program.

use playchart_core::ops::Op;
use playchart_core::plan::{Expr, Place, Range};

/// Facts are copied at every branch, so only the latest few are kept.
const MOST_FACTS: usize = 24;

/// For some places, the range that their word lies in.
#[derive(Clone, Debug, Default)]
pub(super) struct Facts(Vec<(Place, Range)>);

impl Facts {
    pub fn of(&self, place: Place) -> Range {
        self.0.iter().find(|fact| fact.0 == place).map_or(Range::ALL, |fact| fact.1)
    }

    pub fn set(&mut self, place: Place, range: Range) {
        self.0.retain(|fact| fact.0 != place);
        if range != Range::ALL {
            if self.0.len() == MOST_FACTS {
                self.0.remove(0);
            }
            self.0.push((place, range));
        }
    }

    pub fn retain(&mut self, keep: impl Fn(Place) -> bool) {
        self.0.retain(|fact| keep(fact.0));
    }

    /// Adds that a word lies in a range.
    pub fn narrow(&mut self, place: Place, range: Range) {
        self.set(place, self.of(place).overlap(range).unwrap_or(range));
    }

    /// Adds that a word lies outside a range, where that leaves one range.
    pub fn exclude(&mut self, place: Place, range: Range) {
        let known = self.of(place);
        match (range.low <= known.low, range.high >= known.high) {
            (true, false) => self.narrow(place, Range { low: range.high + 1, ..Range::ALL }),
            (false, true) => self.narrow(place, Range { high: range.low - 1, ..Range::ALL }),
            _ => {}
        }
    }

    /// Adds what follows from a condition having this value.
    pub fn assume(&mut self, condition: &Expr, truth: bool) {
        match condition {
            Expr::Within(place, range) if truth => self.narrow(*place, *range),
            Expr::Within(place, range) => self.exclude(*place, *range),
            Expr::Chain(first, links) if matches!(links[..], [(Op::Not, None)]) => self.assume(first, !truth),
            Expr::All(terms) if truth => terms.iter().for_each(|term| self.assume(term, true)),
            Expr::Any(terms) if !truth => terms.iter().for_each(|term| self.assume(term, false)),
            _ => {}
        }
    }
}

/// Where two paths meet, keeps what is true of both. `None` is a path that cannot be taken.
pub(super) fn join(into: &mut Option<Facts>, other: Option<Facts>) {
    match (into.as_mut(), other) {
        (_, None) => {}
        (None, other) => *into = other,
        (Some(facts), Some(other)) => facts.0.retain_mut(|(place, range)| {
            let theirs = other.of(*place);
            *range = Range { low: range.low.min(theirs.low), high: range.high.max(theirs.high) };
            *range != Range::ALL
        }),
    }
}

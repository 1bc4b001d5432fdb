//! One state, with all that it holds.

use super::body::{Body, body_methods};
use super::draft::Draft;
use super::{Initial, Rule};
use crate::Type;

/// A state, to be added to a [`Builder`](super::Builder) or to another state.
#[derive(Clone, Debug)]
#[must_use]
pub struct State {
    header: Draft,
    was: Draft,
    body: Body,
}

impl State {
    /// `state name`: one of its children is active at a time.
    pub fn new(name: impl AsRef<str>) -> Self {
        Self::of_kind("state ", name)
    }

    /// `parallel name`: all of its children are active together.
    pub fn parallel(name: impl AsRef<str>) -> Self {
        Self::of_kind("parallel ", name)
    }

    /// `final name`: it makes its parent `done`.
    pub fn final_state(name: impl AsRef<str>) -> Self {
        Self::of_kind("final ", name)
    }

    /// Adds a name that it had in an earlier version of the chart.
    pub fn was(self, name: impl AsRef<str>) -> Self {
        Self { was: self.was.joiner(" was ").state(name), ..self }
    }

    body_methods!();

    fn of_kind(keyword: &'static str, name: impl AsRef<str>) -> Self {
        Self { header: Draft::of(keyword).name(name), was: Draft::default(), body: Body::default() }
    }

    pub(super) fn add_to(self, parent: &mut Body) {
        parent.add_state(self.header.then(self.was), self.body);
    }
}

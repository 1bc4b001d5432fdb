//! How a state picks its first child.

use super::draft::Draft;

/// What follows `initial`. A state's name converts into one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Initial(pub(super) Draft);

impl Initial {
    /// `A, B`: states that lie in different regions.
    pub fn states(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(Draft::default().names(names, Draft::state))
    }

    /// `history`
    pub fn history() -> Self {
        Self(Draft::of("history"))
    }

    /// `deep history`
    pub fn deep_history() -> Self {
        Self(Draft::of("deep history"))
    }

    /// `else state`, after a history: where to start while there is none.
    pub fn or_else(self, state: impl AsRef<str>) -> Self {
        Self(self.0.syntax(" else ").state(state))
    }

    /// `best { child: score, ... }`
    pub fn best(scores: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        Self::scored("best { ", scores)
    }

    /// `random { child: weight, ... }`
    pub fn random(weights: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        Self::scored("random { ", weights)
    }

    fn scored(start: &'static str, scores: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        let scores =
            Draft::of(start).list(scores, |draft, (child, score)| draft.state(child).syntax(": ").expression(score));
        Self(scores.syntax(" }"))
    }
}

impl<T: AsRef<str>> From<T> for Initial {
    fn from(state: T) -> Self {
        Self::states([state])
    }
}

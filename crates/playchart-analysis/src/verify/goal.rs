//! What is known of one goal, and for which lengths of a tick.

use std::collections::BTreeMap;

use playchart_compiler::model::Model;

use crate::space::Caveat;

/// The longest tick that is tried, in nanoseconds.
pub const HITCH: u64 = 250_000_000;
/// The rates that are tried besides the chart's own, unless it declares that one.
const OTHER_RATES: [u64; 3] = [30, 64, 144];

/// One way in which a game may tick.
pub struct Cadence {
    pub name: String,
    /// Each tick has one of these lengths.
    pub lengths: Vec<u64>,
}

/// Those that a proof must cover. The chart's own comes first.
pub fn cadences(chart: &Model) -> Vec<Cadence> {
    const SECOND: u64 = 1_000_000_000;
    let steady = |rate: u64| Cadence { name: format!("{rate} Hz"), lengths: vec![SECOND.div_ceil(rate)] };
    let own = Cadence { lengths: vec![chart.frame], ..steady((SECOND + chart.frame / 2) / chart.frame) };
    if chart.has_rate {
        return vec![own];
    }
    let hitches = Cadence { name: format!("{} with hitches of 250 ms", own.name), lengths: vec![chart.frame, HITCH] };
    [own].into_iter().chain(OTHER_RATES.map(steady)).chain([hitches]).collect()
}

/// The ticks that a proof covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Those of one cadence, by its position.
    Cadence(usize),
    /// Any that are no longer than those of the cadences.
    Bounded,
    Any,
}

/// A promise, or that the chart settles.
#[derive(Clone, Default)]
pub struct Goal {
    pub proofs: Vec<Scope>,
    /// How it fails in a way that no counterexample shows, with the name of the place.
    pub caveat: Option<(Caveat, String)>,
    /// How many violations no script could follow.
    pub unconfirmed: u32,
    /// The numbers that were only sampled, by name: why, and the fewest calls of a play that has one.
    pub sampled: BTreeMap<String, (String, u32)>,
    /// Whether some call went too many ways to try them all.
    pub is_cut_short: bool,
}

impl Goal {
    pub fn is_proved_for(&self, cadence: usize) -> bool {
        self.proofs.iter().any(|&scope| !matches!(scope, Scope::Cadence(other) if other != cadence))
    }
}

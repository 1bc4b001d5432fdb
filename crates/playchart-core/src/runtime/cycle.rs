//! Remembers the end of a long settle, to name the states of a cycle afterwards.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::outline::{Outline, RuleId, StateId};

/// The rules of the late steps. It is one pointer wide, and stays null until some settle runs long.
#[derive(Clone, Debug, Default)]
pub struct Cycle(Option<Box<Rules>>);

#[derive(Clone, Debug, Default)]
struct Rules(Vec<RuleId>);

impl Cycle {
    /// An empty record.
    pub const fn new() -> Self {
        Self(None)
    }

    pub(super) fn clear(&mut self) {
        if let Some(rules) = &mut self.0 {
            rules.0.clear();
        }
    }

    pub(super) fn record(&mut self, rule: RuleId) {
        self.0.get_or_insert_default().0.push(rule);
    }

    /// The sources and targets of the rules that repeat, in written order.
    pub(super) fn states(&self, outline: &Outline) -> Vec<StateId> {
        let mut counts = BTreeMap::<RuleId, u32>::new();
        for &rule in self.0.iter().flat_map(|rules| &rules.0) {
            *counts.entry(rule).or_default() += 1;
        }
        // A rule that was taken once only led into the cycle, unless the cycle is too long to show twice.
        let least = if counts.values().any(|&count| count > 1) { 2 } else { 1 };
        let mut states = Vec::new();
        for (rule, _) in counts.into_iter().filter(|&(_, count)| count >= least) {
            let rule = &outline.rules[rule.index()];
            states.push(rule.source);
            states.extend(rule.targets.iter());
        }
        states.sort_unstable();
        states.dedup();
        if states.len() > 1 {
            states.retain(|&state| state != StateId::CHART);
        }
        states
    }
}

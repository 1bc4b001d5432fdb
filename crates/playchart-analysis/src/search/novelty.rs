//! How much a snapshot resembles those that a best-first search has seen.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use playchart_core::outline::VarId;

use crate::space::StateSpace;
use crate::subject::{Place, Subject};
use crate::values::{Partition, rank_of};

/// A *feature* is one word of a snapshot, with a number or an age reduced to its class.
pub struct Novelty {
    vars: Vec<Partition>,
    features: HashSet<(usize, u64)>,
    /// How often each combination of features has been seen, by its hash.
    combinations: HashMap<u64, u32>,
}

impl Novelty {
    pub fn new(subject: &Subject) -> Self {
        let places = (0..subject.model.vars.len() as u32).map(|var| Place::Var(VarId(var)));
        // The cut just above zero tells the two values of a `bool` apart, and shows when a counter has run out.
        let cuts = |place| subject.uses.cuts(place).chain([rank_of(subject.kind(place), 1)]);
        let vars = places.map(|place| Partition::new(subject.kind(place), cuts(place))).collect();
        Self { vars, features: HashSet::default(), combinations: HashMap::default() }
    }

    /// Zero if the snapshot that the last run has led to has a new feature, and more the more often its like has been seen.
    pub fn familiarity(&mut self, space: &StateSpace) -> u32 {
        let (words, vars) = (&space.to.words, space.layout.vars.clone());
        let states = words[..vars.start].iter().copied().enumerate();
        let classes = vars.zip(&self.vars).map(|(at, partition)| (at, partition.class_of(words[at]).low));
        let held = space.to.held.iter().map(|held| (words.len(), held.event.into()));
        let (mut hasher, mut is_new) = (FixedState::default().build_hasher(), false);
        for one in states.chain(classes).chain(space.layout.clocks.classes(words)).chain(held) {
            one.hash(&mut hasher);
            is_new |= self.features.insert(one);
        }
        let seen = self.combinations.entry(hasher.finish()).or_default();
        *seen += 1;
        if is_new { 0 } else { 1 + seen.ilog2() }
    }
}

//! Decides which of a machine's states stay where they are in a changed chart.
//!
//! From the outside in, a state stays if the chart has it, its parent there stays, and it can have the same place under
//! that parent. A child that is entered in place of the top of a stack goes there as if it were pushed.

use alloc::vec;
use alloc::vec::Vec;

use super::catalog::Catalog;
use super::fact::{Place, Record};
use super::matching::Matches;
use crate::outline::{Outline, StateId};

/// A state of the record that asks to stay. They sort by their parents, and then by who has the better claim.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    parent: StateId,
    has_moved: bool,
    place: Place,
    is_renamed: bool,
    state: StateId,
    saved: u32,
}

pub(super) struct Placement {
    claims: Vec<Claim>,
    /// The states that stay, a parent before its children and a stack from the top down.
    pub staying: Vec<(StateId, Place)>,
    /// By the chart's ids.
    pub places: Vec<Option<Place>>,
    /// By the catalog's ids.
    pub stays: Vec<bool>,
    /// The active states that lack a child, and the regions that are missing, in written order.
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    Childless(StateId),
    Region(StateId),
}

impl Gap {
    pub fn state(self) -> StateId {
        let (Self::Childless(state) | Self::Region(state)) = self;
        state
    }
}

impl Placement {
    pub fn new(catalog: &Catalog, outline: &Outline) -> Self {
        let (places, stays) = (vec![None; outline.states.len()], vec![false; catalog.states.len()]);
        Self { claims: Vec::new(), staying: Vec::new(), places, stays, gaps: Vec::new() }
    }

    pub fn decide(&mut self, record: &Record, catalog: &Catalog, matches: &Matches, outline: &Outline) {
        self.places.fill(None);
        self.stays.fill(false);
        self.staying.clear();
        self.gaps.clear();
        self.keep(StateId::CHART, 0, Place::Active);

        let mut claims = core::mem::take(&mut self.claims);
        claims.clear();
        claims.extend(record.alive().filter(|&(saved, _)| saved != 0).filter_map(|(saved, place)| {
            let (entry, state) = (&catalog.states[saved as usize], matches.states[saved as usize]?);
            let parent = outline.state(state).parent;
            let has_moved = matches.states[entry.parent as usize] != Some(parent);
            Some(Claim { parent, has_moved, place, is_renamed: entry.name != outline.state(state).name, state, saved })
        }));
        claims.sort_unstable();
        claims.chunk_by(|a, b| a.parent == b.parent).for_each(|siblings| self.choose_among(siblings, outline));
        self.claims = claims;
    }

    fn choose_among(&mut self, siblings: &[Claim], outline: &Outline) {
        let parent = siblings[0].parent;
        let Some(on_top) = self.places[parent.index()].map(Place::inside) else { return };
        let mut topmost = siblings.iter().filter(|claim| claim.place == on_top);
        if outline.state(parent).is_parallel {
            return topmost.for_each(|claim| _ = self.keep(claim.state, claim.saved, on_top));
        }
        let mut stack = siblings.iter().filter(|claim| claim.place.depth() > 0);
        match (topmost.next(), outline.state(parent).initial) {
            (Some(first), _) => _ = self.keep(first.state, first.saved, on_top),
            (None, Some(entering)) if on_top == Place::Active => {
                let above = stack.clone().enumerate().filter(|(_, claim)| claim.state == entering).last();
                above.into_iter().for_each(|(at, _)| _ = stack.nth(at));
            }
            // Which child will be entered is not known yet, and it might be any of these.
            (None, _) => return,
        }
        let mut depth = 1;
        for claim in stack {
            let state = outline.state(claim.state);
            let can_be_stacked = state.kept.below.is_some() && !(state.is_final && parent == StateId::CHART);
            depth += u32::from(can_be_stacked && self.keep(claim.state, claim.saved, Place::Suspended(depth)));
        }
    }

    /// False if another state, which has been merged with it, is there already.
    fn keep(&mut self, state: StateId, saved: u32, place: Place) -> bool {
        let is_free = self.places[state.index()].is_none();
        if is_free {
            (self.places[state.index()], self.stays[saved as usize]) = (Some(place), true);
            self.staying.push((state, place));
        }
        is_free
    }

    /// For a machine that is running. A suspended state gets what it lacks when it resumes.
    pub fn find_gaps(&mut self, outline: &Outline) {
        for &(id, _) in self.staying.iter().filter(|(_, place)| *place == Place::Active) {
            let is_missing = |child: &StateId| self.places[child.index()] != Some(Place::Active);
            if outline.state(id).is_parallel {
                self.gaps.extend(outline.children(id).filter(is_missing).map(Gap::Region));
            } else if outline.state(id).last != id && outline.children(id).all(|child| is_missing(&child)) {
                self.gaps.push(Gap::Childless(id));
            }
        }
        self.gaps.sort_unstable_by_key(|gap| gap.state());
    }
}

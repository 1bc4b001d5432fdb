//! Decides where a machine's states are in a changed chart.
//!
//! Each saved state that still exists claims a place, the innermost first, and takes the states around it along. A
//! claim fails if it needs another child of a parent that has one, unless it was on a stack and can be so again.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::catalog::Catalog;
use super::fact::{Place, Record};
use super::matching::Matches;
use crate::digest::Digest;
use crate::outline::{Outline, StateId};
use crate::status::Status;

/// How many decisions are kept. The agents of a crowd are mostly in a few sets of states.
const MOST_KEPT: usize = 1024;

/// A saved state that asks to stay. The better claim sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    /// How many states were above it, on its parent's stack and on those further out.
    buried: u32,
    /// Some state that was inside it still exists.
    is_outer: bool,
    has_moved: bool,
    /// It, or a state around it, has moved.
    is_displaced: bool,
    state: StateId,
    is_renamed: bool,
    saved: u32,
    /// The nearest saved state, itself or one around it, that lay under a sibling.
    stacked: Option<u32>,
}

/// A state of the migrated machine.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub state: StateId,
    pub place: Place,
    /// Where it was in the save. `None` if it is entered, around one that stays.
    pub before: Option<Place>,
}

/// What is known of each of the chart's states.
#[derive(Clone, Copy, Default)]
struct Node {
    /// Under how many siblings it lies, if it is placed.
    depth: Option<u32>,
    /// The depth for its next child.
    next_depth: u32,
    has_top: bool,
    /// Its stack moves up by one, since nothing can be entered on top of it.
    is_raised: bool,
    place: Option<Place>,
    before: Option<Place>,
}

/// What is known of each of the catalog's states.
#[derive(Clone, Copy, Default)]
struct Saved {
    place: Option<Place>,
    is_outer: bool,
    /// A claim has put a state on a stack in its stead.
    is_restacked: bool,
    stays: bool,
}

/// Where one set of saved states went.
struct Decision {
    is_running: bool,
    /// Each with whether it stays.
    alive: Vec<(u32, Place, bool)>,
    placed: Vec<Placed>,
    gaps: Vec<Gap>,
}

pub(super) struct Placement {
    /// By a hash of the saved states.
    decisions: BTreeMap<u64, Decision>,
    claims: Vec<Claim>,
    nodes: Vec<Node>,
    saved: Vec<Saved>,
    /// The catalog's states of the last record.
    alive: Vec<u32>,
    /// In written order.
    pub placed: Vec<Placed>,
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

/// A `final` child of the chart could never be resumed without ending the machine.
pub(super) fn can_be_stacked(outline: &Outline, id: StateId) -> bool {
    outline.state(id).kept.below.is_some() && !ends_machine(outline, id)
}

pub(super) fn ends_machine(outline: &Outline, id: StateId) -> bool {
    outline.state(id).is_final && outline.state(id).parent == StateId::CHART
}

impl Placement {
    pub fn new(catalog: &Catalog, outline: &Outline) -> Self {
        let (nodes, saved) =
            (vec![Node::default(); outline.states.len()], vec![Saved::default(); catalog.tables.states.len()]);
        let (decisions, claims, alive, placed, gaps) = Default::default();
        Self { decisions, claims, nodes, saved, alive, placed, gaps }
    }

    /// Where a state of the chart is, unless it is in neither the active states nor the suspended ones.
    pub fn place(&self, state: StateId) -> Option<Place> {
        self.nodes[state.index()].place
    }

    /// Whether a state of the catalog goes on without an exit.
    pub fn stays(&self, saved: u32) -> bool {
        self.saved[saved as usize].stays
    }

    /// Places the states of a record. Says whether they may differ from those of every earlier one.
    pub fn decide(&mut self, record: &Record, catalog: &Catalog, matches: &Matches, outline: &Outline) -> bool {
        self.placed.drain(..).for_each(|placed| self.nodes[placed.state.index()] = Node::default());
        self.alive.drain(..).for_each(|saved| self.saved[saved as usize] = Saved::default());
        self.gaps.clear();
        let is_running = record.phase.status() == Status::Running;
        let mut key = Digest(is_running.into());
        record.alive().for_each(|(saved, place)| key.word(u64::from(place.depth()) << 32 | u64::from(saved)));
        let is_same = |known: &&Decision| {
            known.is_running == is_running && record.alive().eq(known.alive.iter().map(|it| (it.0, it.1)))
        };
        if let Some(known) = self.decisions.get(&key.0).filter(is_same) {
            for &(saved, _, stays) in &known.alive {
                self.alive.push(saved);
                self.saved[saved as usize].stays = stays;
            }
            for &placed in &known.placed {
                self.placed.push(placed);
                self.nodes[placed.state.index()].place = Some(placed.place);
            }
            self.gaps.extend(known.gaps.iter().copied());
            return false;
        }
        self.place_all(record, catalog, matches, outline);
        if is_running {
            self.find_gaps(outline);
        }
        if self.decisions.len() < MOST_KEPT {
            let alive = record.alive().map(|(saved, place)| (saved, place, self.stays(saved))).collect();
            let (placed, gaps) = (self.placed.clone(), self.gaps.clone());
            self.decisions.insert(key.0, Decision { is_running, alive, placed, gaps });
        }
        true
    }

    fn place_all(&mut self, record: &Record, catalog: &Catalog, matches: &Matches, outline: &Outline) {
        self.add(StateId::CHART, 0);

        let mut claims = core::mem::take(&mut self.claims);
        self.list_claims(record, catalog, matches, outline, &mut claims);
        claims.iter().for_each(|claim| self.try_claim(claim, matches, outline));
        for claim in claims.drain(..) {
            let (node, saved) = (&mut self.nodes[claim.state.index()], &mut self.saved[claim.saved as usize]);
            // Of two states that were merged, only one stays.
            if node.depth.is_some() && node.before.is_none() {
                (node.before, saved.stays) = (saved.place, true);
            }
        }
        self.claims = claims;
        self.settle_places(outline);
    }

    fn list_claims(
        &mut self,
        record: &Record,
        catalog: &Catalog,
        matches: &Matches,
        outline: &Outline,
        claims: &mut Vec<Claim>,
    ) {
        let matched = |saved: u32| matches.states[saved as usize];
        for (saved, place) in record.alive() {
            self.alive.push(saved);
            self.saved[saved as usize].place = Some(place);
            if matched(saved).is_some() {
                catalog.ancestors(saved).for_each(|outer| self.saved[outer as usize].is_outer = true);
            }
        }
        let has_moved = |saved: u32| {
            matched(saved).is_none_or(|it| {
                matched(catalog.tables.states[saved as usize].parent) != Some(outline.state(it).parent)
            })
        };
        let depth = |saved: u32| self.saved[saved as usize].place.map_or(0, Place::depth);
        claims.extend(self.alive.iter().filter_map(|&saved| {
            let (state, lineage) = (matched(saved)?, || [saved].into_iter().chain(catalog.ancestors(saved)));
            Some(Claim {
                buried: lineage().map(depth).fold(0, u32::saturating_add),
                is_outer: self.saved[saved as usize].is_outer,
                has_moved: has_moved(saved),
                is_displaced: lineage().any(has_moved),
                state,
                is_renamed: catalog.name(saved) != outline.state(state).name,
                saved,
                stacked: lineage().find(|&saved| depth(saved) > 0),
            })
        }));
        claims.sort_unstable();
    }

    fn try_claim(&mut self, claim: &Claim, matches: &Matches, outline: &Outline) {
        let Some(outermost) = self.missing(claim.state, outline).last() else { return };
        let parent = outline.state(outermost).parent;
        let is_occupied = !outline.state(parent).is_parallel && self.nodes[parent.index()].next_depth > 0;
        let stacked = claim.stacked.filter(|&saved| !self.saved[saved as usize].is_restacked);
        let to_stack = stacked.and_then(|saved| {
            let stackable = || self.missing(claim.state, outline).filter(|&state| can_be_stacked(outline, state));
            let same = stackable().find(|&state| !is_occupied && Some(state) == matches.states[saved as usize]);
            same.or_else(|| stackable().last())
        });
        if (is_occupied && to_stack != Some(outermost)) || (claim.buried > 0 && ends_machine(outline, outermost)) {
            return;
        }
        stacked.into_iter().for_each(|saved| self.saved[saved as usize].is_restacked = true);
        for state in outline.lineage(claim.state).take_while(|&state| state != parent) {
            let around = &mut self.nodes[outline.state(state).parent.index()];
            let depth = if Some(state) == to_stack { around.next_depth.max(1) } else { 0 };
            (around.next_depth, around.has_top) = (depth + 1, around.has_top || depth == 0);
            self.add(state, depth);
        }
    }

    /// A state and those around it, as far as they are not placed.
    fn missing(&self, state: StateId, outline: &Outline) -> impl Iterator<Item = StateId> {
        outline.lineage(state).take_while(|state| self.nodes[state.index()].depth.is_none())
    }

    fn add(&mut self, state: StateId, depth: u32) {
        self.nodes[state.index()].depth = Some(depth);
        self.placed.push(Placed { state, place: Place::Active, before: None });
    }

    /// A stack whose top has exited gets its parent's initial child on top, as if that were pushed. Where that cannot
    /// be, the state that is uppermost takes the top.
    fn settle_places(&mut self, outline: &Outline) {
        self.placed.sort_unstable_by_key(|placed| placed.state);
        for placed in &mut self.placed {
            let (info, own) = (outline.state(placed.state), self.nodes[placed.state.index()]);
            let parent = self.nodes[info.parent.index()];
            placed.before = own.before;
            placed.place = match own.depth.unwrap_or(0).saturating_sub(parent.is_raised.into()) {
                0 => parent.place.map_or(Place::Active, Place::inside),
                depth => Place::Suspended(depth),
            };
            let can_enter = |child: StateId| self.nodes[child.index()].depth.is_none();
            let gets_initial = placed.place == Place::Active && info.initial.is_some_and(can_enter);
            let is_raised = !(own.has_top || gets_initial);
            self.nodes[placed.state.index()] = Node { place: Some(placed.place), is_raised, ..own };
        }
    }

    /// For a machine that is running. A suspended state gets what it lacks when it resumes.
    fn find_gaps(&mut self, outline: &Outline) {
        for id in self.placed.iter().filter(|placed| placed.place == Place::Active).map(|placed| placed.state) {
            let node = self.nodes[id.index()];
            if outline.state(id).is_parallel {
                let missing = outline.children(id).filter(|child| self.nodes[child.index()].place.is_none());
                self.gaps.extend(missing.map(Gap::Region));
            } else if outline.state(id).last != id && !node.has_top && !(node.is_raised && node.next_depth > 0) {
                self.gaps.push(Gap::Childless(id));
            }
        }
        self.gaps.sort_unstable_by_key(|gap| gap.state());
    }
}

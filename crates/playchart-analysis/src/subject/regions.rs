//! Finds the regions and variables on which a promise depends, and removes the others.

use std::collections::{BTreeSet, VecDeque};

use foldhash::{HashMap, HashSet};
use playchart_compiler::model::{Expr, Initial, Model, Move, Rule, Stmt};
use playchart_compiler::transitions::StateTree;
use playchart_core::outline::{EventId, StateId, VarId};

use super::probe::Promise;
use super::roots::{Sink, each_root_of, sort_rules};
use crate::structure::{each_statement, held_events};

/// A part of a chart that is either kept or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// The rules and hooks of a region, or of the chart, but for those of the regions inside it.
    Region(StateId),
    Var(VarId),
    /// When the event is raised, held and used up.
    Event(EventId),
    /// The moments in a tick at which the machine settles.
    Deadlines,
    /// How many draws are made, which a script's seeds depend on.
    Draws,
    /// The chance to settle with no time passing and no event, which the finish of any task gives.
    Settles,
}

pub type Kept = BTreeSet<Part>;

/// Why one part needs another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    /// Neither can be understood without the other.
    Always,
    /// It reads the other. An abstraction can guess the value instead.
    Reads,
    /// The other decides only when things happen, which an untimed abstraction leaves open.
    Timing,
}

pub struct Dependencies<'a, 'm> {
    pub tree: &'a StateTree<'m>,
    needs: HashMap<Part, Vec<(Part, Need)>>,
}

/// The regions whose active states decide a leaf of an expression.
pub fn regions_behind(tree: &StateTree<'_>, leaf: &Expr) -> Vec<StateId> {
    let all_within = |state| tree.subtree(state).map(|inner| tree.region(StateId(inner))).collect();
    match *leaf {
        Expr::Done(state) if tree.model.is_parallel(state) => all_within(state),
        Expr::GoingTo(state) => all_within(state),
        Expr::Active(state) | Expr::Done(state) | Expr::CameFrom(state) => vec![tree.region(state)],
        Expr::Since(state) | Expr::Time(state) => vec![tree.region(state)],
        Expr::Ago(sequence) => vec![tree.region(tree.model.sequences[sequence as usize].state)],
        _ => Vec::new(),
    }
}

impl<'a, 'm> Dependencies<'a, 'm> {
    pub fn new(tree: &'a StateTree<'m>) -> Self {
        let (mut all, mut model) = (Self { tree, needs: HashMap::default() }, tree.model.clone());
        for (id, state) in tree.model.each_state() {
            let region = all.region(id);
            all.add(region, all.region(state.parent), Need::Always);
            each_root_of(&mut model, id, &mut |value, sink, _| all.add_root(region, value, sink));
            if let Initial::Random(_) = state.initial {
                all.add(region, Part::Draws, Need::Timing);
                all.add(Part::Draws, region, Need::Timing);
            }
            for &event in &state.defers {
                // Too many held events end a play, whatever they are for.
                all.add(Part::Region(StateId::CHART), region, Need::Timing);
                all.add(region, Part::Event(event), Need::Timing);
            }
        }
        each_statement(tree.model, |stmt, site| {
            let events = match stmt {
                Stmt::Raise(event, _) => std::slice::from_ref(event),
                Stmt::Discard(events) => events,
                Stmt::Assign(..) | Stmt::Act(..) | Stmt::If(..) => &[],
            };
            events.iter().for_each(|&event| all.add(Part::Event(event), all.region(site.state()), Need::Timing));
        });
        let may_wait = held_events(tree.model);
        for (id, event) in (0..).map(EventId).zip(&tree.model.events) {
            if let Some(length) = &event.buffer {
                all.add(Part::Deadlines, Part::Event(id), Need::Timing);
                all.add_root(Part::Event(id), length, Sink::Length);
            }
        }
        let outranked = tree.model.rules.iter().filter(|rule| !rule.listens && !rule.force);
        let outranked = outranked.flat_map(|rule| rule.events().iter().map(|&event| (rule.source, event))).collect();
        tree.model.rules.iter().for_each(|rule| all.add_rule(rule, &may_wait, &outranked));
        all
    }

    fn region(&self, state: StateId) -> Part {
        Part::Region(self.tree.region(state))
    }

    fn add(&mut self, part: Part, needed: Part, need: Need) {
        self.needs.entry(part).or_default().extend((part != needed).then_some((needed, need)));
    }

    fn add_root(&mut self, owner: Part, value: &Expr, sink: Sink) {
        let reader = if let Sink::Var(var) = sink { Part::Var(var) } else { owner };
        self.add(reader, owner, Need::Always);
        for (needed, need) in self.reads(value, sink) {
            if sink != Sink::Argument {
                self.add(reader, needed, if matches!(sink, Sink::Pace(_)) { Need::Timing } else { need });
            }
            if needed == Part::Draws {
                self.add(Part::Draws, owner, Need::Timing);
            }
        }
    }

    fn reads(&self, value: &Expr, sink: Sink) -> Vec<(Part, Need)> {
        let (mut needs, events_of) = (Vec::new(), |at| self.tree.model.sequences[at as usize].events.iter());
        value.each(&mut |leaf| {
            needs.extend(regions_behind(self.tree, leaf).into_iter().map(|it| (Part::Region(it), Need::Reads)));
            match *leaf {
                Expr::Var(var) => needs.push((Part::Var(var), Need::Reads)),
                Expr::Random(..) => needs.push((Part::Draws, Need::Timing)),
                Expr::Ago(at) => needs.extend(events_of(at).map(|event| (Part::Event(event.0), Need::Timing))),
                _ => {}
            }
            // Any settle may find that such a value has changed.
            if matches!(sink, Sink::Condition | Sink::Score) {
                let (is_query, is_input) = (matches!(leaf, Expr::Query(..)), matches!(leaf, Expr::Input(_)));
                needs.extend((is_query || leaf.is_age()).then_some((Part::Deadlines, Need::Timing)));
                needs.extend((is_query || is_input).then_some((Part::Settles, Need::Timing)));
            }
        });
        needs
    }

    /// `outranked` has the events of the rules that give way to those inside their state.
    fn add_rule(&mut self, rule: &Rule, may_wait: &[bool], outranked: &HashSet<(StateId, EventId)>) {
        let (tree, source, region) = (self.tree, rule.source, self.region(rule.source));
        if rule.timer().is_some() {
            self.add(Part::Deadlines, region, Need::Timing);
        }
        for &event in rule.events() {
            self.add(region, Part::Event(event), Need::Timing);
            if may_wait[event.index()] {
                self.add(Part::Event(event), region, Need::Timing);
            }
            for outer in tree.outward(source).filter(|&outer| !rule.listens && outranked.contains(&(outer, event))) {
                self.add(self.region(outer), region, Need::Timing);
            }
        }
        for destination in rule.destinations() {
            // These depend on whether the target is active or suspended.
            if matches!(rule.movement, Some(Move::Best(..) | Move::PopTo(_))) {
                self.add(region, self.region(destination), Need::Always);
            }
            if tree.leaves(source, destination) {
                self.add(self.region(tree.model.common_ancestor(source, destination)), region, Need::Always);
                continue;
            }
            for state in tree.apart_from(destination, source) {
                self.add(self.region(state), region, Need::Always);
                self.add(region, self.region(state), Need::Always);
            }
        }
        for states in tree.left_beside(rule).iter().filter(|_| !rule.force) {
            tree.locks_in(states).iter().for_each(|&lock| self.add(region, self.region(lock), Need::Timing));
        }
    }

    /// With no `depth`, all that has any bearing on a promise. Otherwise what an untimed abstraction keeps, which follows
    /// that many readings beyond the promise's own.
    pub fn of(&self, promise: &Promise, depth: Option<u32>) -> Kept {
        let own = self.reads(&promise.claim, Sink::Condition).into_iter();
        let own = own.filter(|needed| depth.is_none() || needed.1 != Need::Timing).map(|needed| needed.0);
        let mut kept = Kept::new();
        self.keep(own.chain([self.region(promise.state)]), depth, &mut kept);
        // An event that the part does not name gives such a settle too.
        let events = (0..).map(EventId).zip(&self.tree.model.events);
        let mut others = events.filter(|(id, _)| !kept.contains(&Part::Event(*id)));
        if kept.contains(&Part::Settles) && others.all(|(_, event)| event.is_private) {
            self.keep(self.tree.model.runs.iter().map(|run| self.region(run.state)), depth, &mut kept);
        }
        kept
    }

    /// Adds some parts, and all that they need.
    fn keep(&self, parts: impl Iterator<Item = Part>, depth: Option<u32>, kept: &mut Kept) {
        let mut pending: VecDeque<_> = parts.map(|part| (part, 0)).collect();
        // The nearest parts come first, so each is taken at its least distance.
        while let Some((part, distance)) = pending.pop_front() {
            if !kept.insert(part) {
                continue;
            }
            for &(needed, need) in self.needs.get(&part).into_iter().flatten() {
                match (need, depth) {
                    (Need::Always, _) | (_, None) => pending.push_front((needed, distance)),
                    (Need::Reads, Some(depth)) if distance < depth => pending.push_back((needed, distance + 1)),
                    (Need::Reads | Need::Timing, Some(_)) => {}
                }
            }
        }
    }

    /// The chart with nothing left in the other regions but their states, and no buffer for the other events.
    pub fn slice(&self, kept: &Kept) -> Model {
        let mut model = self.tree.model.clone();
        let is_kept = |state| kept.contains(&self.region(state));
        for (_, state) in (0..).zip(&mut model.states).filter(|state| !is_kept(StateId(state.0))) {
            (state.lock, state.hooks, state.defers, state.pace) = Default::default();
            // Its runs keep their ids, but are never started.
            (state.initial, state.runs.end) = (Initial::First, state.runs.start);
        }
        for (id, event) in (0..).map(EventId).zip(&mut model.events) {
            event.buffer.take_if(|_| !kept.contains(&Part::Event(id)));
        }
        model.rules.retain(|rule| is_kept(rule.source));
        sort_rules(&mut model);
        model
    }
}

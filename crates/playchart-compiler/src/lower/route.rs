//! The paths of each transition, and how its targets are entered.
//!
//! An *aim* is one word that tells the entering states where to head: a state in its high half, and in its low half
//! how to enter that. The aims inside a subtree are thus a range, and one switch finds the child on the way.

use std::collections::HashMap;
use std::rc::Rc;

use playchart_core::outline::{StateId, VarId};
use playchart_core::plan::Range;

use crate::model::{History, Initial, Model, Move, Target};

pub(super) type Aim = u64;

/// What a state id is multiplied by to make its plain aim.
pub(super) const AIM_STRIDE: u64 = 1 << 32;
/// Added to a plain aim for deep history with no `else`. It is the same for every state, so it can be computed.
pub(super) const DEEP: u64 = 1;
const FIRST_VARIANT: u64 = 2;

/// Something other than a plain entry, done at the aim's state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum EntryMode {
    History(History),
    /// These variables start from a move's arguments.
    Arguments(Vec<VarId>),
    /// The state is parallel, and some of its regions have aims of their own, in written order.
    Fork(Vec<(StateId, Aim)>),
}

/// The way to some targets. If `state` is active, the branches are taken one by one instead.
#[derive(Clone, Debug)]
pub(super) struct Route {
    pub path: TransitionPath,
    pub branches: Vec<Route>,
}

/// The part of a move that starts under one active state.
#[derive(Clone, Copy, Debug)]
pub(super) struct TransitionPath {
    pub kind: PathKind,
    /// The state that restarts if it is active.
    pub state: StateId,
    pub aim: Aim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathKind {
    Go,
    Push,
    Replace,
    Pop,
    PopTo,
}

#[derive(Default)]
pub(super) struct Routes {
    /// For each rule, its move. A `best` has one for each target.
    pub of_rules: Vec<Rc<[Route]>>,
    /// For each state with an `initial` that names states, its aim.
    pub initial: HashMap<StateId, Aim>,
    /// For each state, by ascending aim.
    pub entry_modes: Vec<Vec<(Aim, EntryMode)>>,
    known: HashMap<(StateId, EntryMode), Aim>,
}

pub(super) fn plain(state: StateId) -> Aim {
    u64::from(state.0) * AIM_STRIDE
}

/// Every aim at or inside a state.
pub(super) fn aims_inside(model: &Model, state: StateId) -> Range {
    Range { low: plain(state), high: plain(model.state(state).last) + (AIM_STRIDE - 1) }
}

impl Routes {
    pub fn new(model: &Model) -> Self {
        let mut routes = Self { entry_modes: vec![Vec::new(); model.states.len()], ..Self::default() };
        for (id, state) in model.each_state() {
            if let Initial::States(states) = &state.initial {
                let targets: Vec<_> = states.iter().map(|&state| (state, plain(state))).collect();
                let aim = routes.fork(model, &targets).path.aim;
                routes.initial.insert(id, aim);
            }
        }
        routes.of_rules = model
            .rules
            .iter()
            .map(|rule| rule.movement.as_ref().map_or_else(Rc::default, |it| routes.of(model, it)))
            .collect();
        routes
    }

    fn of(&mut self, model: &Model, movement: &Move) -> Rc<[Route]> {
        let single = |kind, state, aim| Route { path: TransitionPath { kind, state, aim }, branches: Vec::new() };
        Rc::new([match movement {
            Move::Best(targets, ..) => {
                return targets.iter().map(|it| single(PathKind::Go, it.state, self.aim(it))).collect();
            }
            Move::Pop(state) => single(PathKind::Pop, *state, 0),
            Move::PopTo(target) => single(PathKind::PopTo, target.state, 0),
            Move::Replace(target) => single(PathKind::Replace, target.state, self.aim(target)),
            Move::Push(target) => single(PathKind::Push, target.state, self.aim(target)),
            Move::Go(targets, None) if let [target] = &targets[..] => {
                single(PathKind::Go, target.state, self.aim(target))
            }
            Move::Go(targets, reenter) => {
                let mut targets: Vec<_> = targets.iter().map(|target| (target.state, self.aim(target))).collect();
                targets.sort_unstable();
                let route = self.fork(model, &targets);
                reenter.map(|state| single(PathKind::Go, state, route.path.aim)).unwrap_or(route)
            }
        }])
    }

    fn aim(&mut self, target: &Target) -> Aim {
        let mut vars: Vec<_> = target.args.iter().map(|&(var, _)| var).collect();
        vars.sort_unstable();
        match target.history {
            Some(history) => self.variant(target.state, EntryMode::History(history)),
            None if vars.is_empty() => plain(target.state),
            None => self.variant(target.state, EntryMode::Arguments(vars)),
        }
    }

    /// The route to targets that lie in different regions, in written order.
    fn fork(&mut self, model: &Model, targets: &[(StateId, Aim)]) -> Route {
        let path = |state, aim| TransitionPath { kind: PathKind::Go, state, aim };
        let &[(first, _), .., (last, _)] = targets else {
            return Route { path: path(targets[0].0, targets[0].1), branches: Vec::new() };
        };
        let state = model.common_ancestor(first, last);
        let regions = &model.state(state).children;
        let region_of = |target: StateId| regions[regions.partition_point(|&region| region <= target) - 1];
        let groups = targets.chunk_by(|a, b| region_of(a.0) == region_of(b.0));
        let branches: Vec<_> = groups.map(|group| self.fork(model, group)).collect();
        let aims = branches.iter().map(|branch| (region_of(branch.path.state), branch.path.aim)).collect();
        Route { path: path(state, self.variant(state, EntryMode::Fork(aims))), branches }
    }

    fn variant(&mut self, state: StateId, mode: EntryMode) -> Aim {
        let entry_modes = &mut self.entry_modes[state.index()];
        *self.known.entry((state, mode.clone())).or_insert_with(|| {
            let aim = plain(state) + FIRST_VARIANT + entry_modes.len() as u64;
            entry_modes.push((aim, mode));
            aim
        })
    }
}

//! The states, rules and values that play can reach, and perhaps some more. A game's `goto` is not play.

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use playchart_compiler::model::{Expr, History, Initial, Model, Move, State, StateKind, Stmt};
use playchart_compiler::transitions::StateTree;
use playchart_core::outline::{EventId, RuleId, StateId, VarId};
use playchart_core::plan::{Kind, Range};

use super::estimate::{GameValues, estimate, known_from_tree, leaves};
use super::logic::{Logic, Term};
use super::readiness::{Readiness, chain};
use super::statements::raised_events;
use super::statements::{allowed_by, step_of, undisturbed};
use crate::values::{Values, kind_of, may_be_drawn, may_be_highest, rank_of};

/// A variable whose values have grown this often is taken to have any, so that its readers are not asked for ever.
const MOST_CHANGES: u8 = 12;

/// A job that has been looked at this often is assumed to succeed.
const MOST_LOOKS: u8 = 32;

/// The first two lists have an entry for each state.
pub struct Reach {
    pub entered: Vec<bool>,
    /// Whether an `initial`, or its place as the first child, leads to it.
    pub is_initial: Vec<bool>,
    /// For each rule, whether it can be taken.
    pub rules: Vec<bool>,
    /// For each event, whether a reachable block raises it.
    pub is_raised: Vec<bool>,
    game: GameValues,
    vars: Vec<Variable>,
    /// How many more children must be able to be done before it is.
    undone: Vec<usize>,
}

struct Variable {
    values: Values,
    /// The ranks to which the statements that take from it can lead, and those that add to it.
    floor: u64,
    ceiling: u64,
    changes: u8,
}

/// Something to look at, or to look at again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    Enter(StateId),
    /// The state is entered with no target inside it.
    Descend(StateId),
    Choose(StateId),
    Try(RuleId),
}

/// Something that can turn out to be possible after all, or to have more values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    Var(VarId),
    Entered(StateId),
    Done(StateId),
    Raised(EventId),
}

#[derive(Default)]
struct Worklist {
    pending: Vec<Job>,
    /// For each job that has been begun, how often it has been looked at.
    looks: HashMap<Job, u8>,
    /// The jobs whose outcome depends on each fact.
    waiting: HashMap<Fact, IndexSet<Job, FixedState>>,
    /// The states that are entered by shallow history, so that each child that was ever active is entered as a target is.
    recalled: HashSet<StateId>,
    /// For each parallel state, the regions that have so far been entered only towards a target.
    steered: HashMap<StateId, Vec<StateId>>,
}

struct Fixpoint<'a, 'm> {
    tree: &'a StateTree<'m>,
    reach: Reach,
    work: Worklist,
    is_undisturbed: Vec<bool>,
    may_be_raised: Vec<bool>,
}

impl Reach {
    pub fn new(tree: &StateTree<'_>, logic: &Logic<'_>, readiness: &Readiness, game: GameValues) -> Self {
        let model = tree.model;
        let needed = |(id, state): (_, &State)| if model.is_parallel(id) { state.children.len().max(1) } else { 1 };
        let unwritten = |kind| Variable { values: Values::none(kind), floor: u64::MAX, ceiling: 0, changes: 0 };
        let reach = Self {
            entered: vec![false; model.states.len()],
            is_initial: vec![false; model.states.len()],
            rules: vec![false; model.rules.len()],
            vars: model.vars.iter().map(|var| unwritten(kind_of(var.ty))).collect(),
            is_raised: vec![false; model.events.len()],
            undone: model.each_state().map(needed).collect(),
            game,
        };
        let (is_undisturbed, may_be_raised) = (undisturbed(tree), raised_events(model));
        let mut search = Fixpoint { tree, reach, work: Worklist::default(), is_undisturbed, may_be_raised };
        search.land(StateId::CHART, None);
        while let Some(job) = search.work.pending.pop() {
            match job {
                Job::Enter(state) => search.enter(state),
                Job::Descend(state) => search.descend(state),
                Job::Choose(state) => search.choose(state),
                Job::Try(id) if search.reach.rules[id.index()] || readiness.shadowed.contains(&id) => {}
                Job::Try(id) => search.try_rule(id, logic, readiness),
            }
        }
        search.reach
    }

    /// The values that a term can have while `at` is active.
    pub fn estimate(&self, tree: &StateTree<'_>, at: StateId, term: &Term) -> Values {
        term.estimate(tree.model, &|leaf| known_from_tree(tree, at, leaf).or_else(|| self.known(tree.model, leaf)))
    }

    /// The values that a leaf of an expression can ever have, if they are not all.
    pub fn known(&self, model: &Model, leaf: &Expr) -> Option<Values> {
        match *leaf {
            Expr::Var(var) => Some(self.vars[var.index()].values.clone()),
            Expr::Active(state) if !self.entered[state.index()] => Some(Values::only(Kind::Bool, 0)),
            Expr::Since(state) if !self.entered[state.index()] => Some(Values::only(Kind::Word, u64::MAX)),
            Expr::Done(state) if self.undone[state.index()] > 0 => Some(Values::only(Kind::Bool, 0)),
            _ => self.game.known(model, leaf),
        }
    }
}

impl Worklist {
    fn begin(&mut self, job: Job) {
        self.pending.extend((!self.looks.contains_key(&job)).then_some(job));
        self.looks.entry(job).or_default();
    }

    /// Counts a look at a job, and gives how many there were before.
    fn look(&mut self, job: Job) -> u8 {
        let looks = self.looks.entry(job).or_default();
        std::mem::replace(looks, looks.saturating_add(1))
    }

    fn wait<'e>(&mut self, job: Job, values: impl Iterator<Item = &'e Expr>, events: &[EventId]) {
        let facts = leaves(values).into_iter().filter_map(|leaf| match leaf {
            Expr::Var(var) => Some(Fact::Var(var)),
            Expr::Active(state) | Expr::Since(state) => Some(Fact::Entered(state)),
            Expr::Done(state) => Some(Fact::Done(state)),
            _ => None,
        });
        for fact in facts.chain(events.iter().copied().map(Fact::Raised)) {
            self.waiting.entry(fact).or_default().insert(job);
        }
    }

    fn wake(&mut self, fact: Fact) {
        self.pending.extend(self.waiting.remove(&fact).unwrap_or_default());
    }
}

impl Fixpoint<'_, '_> {
    fn enter(&mut self, id: StateId) {
        let (model, state) = (self.tree.model, self.tree.model.state(id));
        self.reach.entered[id.index()] = true;
        if self.work.recalled.contains(&state.parent) {
            self.work.begin(Job::Descend(id));
        }
        self.work.wake(Fact::Entered(id));
        for around in self.tree.outward(id).skip(1).filter(|_| state.kind == StateKind::Final) {
            let undone = &mut self.reach.undone[around.index()];
            let becomes_done = *undone == 1;
            *undone = undone.saturating_sub(1);
            if becomes_done {
                self.work.wake(Fact::Done(around));
            }
            if !becomes_done || !model.is_region(around) {
                break;
            }
        }
        state.vars.clone().for_each(|var| self.assign(VarId(var), &model.vars[var as usize].initial, None, None));
        state.hooks.iter().for_each(|hook| self.run(hook, None, None));
        state.rules.clone().for_each(|rule| self.work.begin(Job::Try(RuleId(rule))));
    }

    fn descend(&mut self, id: StateId) {
        let state = self.tree.model.state(id);
        match &state.initial {
            Initial::States(targets) => return self.head_for(id, targets),
            Initial::Best(..) | Initial::Random(_) => return self.choose(id),
            Initial::History(history) if !self.follow(id, *history) => return,
            Initial::History(_) | Initial::First => {}
        }
        let count = if self.tree.model.is_parallel(id) { usize::MAX } else { 1 };
        state.children.iter().take(count).for_each(|&child| self.head_for(id, &[child]));
    }

    /// Enters a state by its history. Gives whether its `initial` may still have the say.
    fn follow(&mut self, state: StateId, history: History) -> bool {
        if !history.deep && self.work.recalled.insert(state) {
            let children = self.tree.model.state(state).children.iter();
            children.filter(|it| self.reach.entered[it.index()]).for_each(|&it| self.work.begin(Job::Descend(it)));
        }
        history.fallback.inspect(|&fallback| self.head_for(state, &[fallback])).is_none()
    }

    /// Enters each child that `best` or `random` can pick.
    fn choose(&mut self, id: StateId) {
        let (model, initial) = (self.tree.model, &self.tree.model.state(id).initial);
        let (Initial::Best(_, scores) | Initial::Random(scores)) = initial else { return };
        let values = scores.iter().map(|score| estimate(model, &score.1, &|leaf| self.reach.known(model, leaf)));
        let winners = match self.work.look(Job::Choose(id)) {
            ..MOST_LOOKS if matches!(initial, Initial::Best(..)) => may_be_highest(&Vec::from_iter(values), false),
            ..MOST_LOOKS => may_be_drawn(&Vec::from_iter(values)),
            MOST_LOOKS => (0..scores.len()).collect(),
            _ => return,
        };
        winners.into_iter().for_each(|at| self.head_for(id, &[scores[at].0]));
        self.work.wait(Job::Choose(id), scores.iter().map(|score| &score.1), &[]);
    }

    /// Enters targets that are named from within a state that is being entered.
    fn head_for(&mut self, from: StateId, targets: &[StateId]) {
        let way = |&target| self.tree.outward(target).take_while(|&state| state != from);
        let mut way: Vec<_> = targets.iter().flat_map(way).collect();
        way.iter().for_each(|state| self.reach.is_initial[state.index()] = true);
        way.push(from);
        targets.iter().for_each(|&target| self.land(target, None));
        self.pass(way, targets);
    }

    fn try_rule(&mut self, id: RuleId, logic: &Logic<'_>, readiness: &Readiness) {
        let (tree, model, rule, reach) = (self.tree, self.tree.model, self.tree.model.rule(id), &self.reach);
        let may_come = |event: &EventId| !model.events[event.index()].is_private || reach.is_raised[event.index()];
        let domain = |term: &Term| Some(reach.estimate(tree, rule.source, term));
        if !rule.is_polled() && !rule.events().iter().any(may_come) {
            return self.work.wait(Job::Try(id), [].iter(), rule.events());
        }
        if self.work.look(Job::Try(id)) < MOST_LOOKS && !logic.may_hold(tree, readiness.applies(model, id), &domain) {
            return self.work.wait(Job::Try(id), chain(model, id).flat_map(|link| &model.rule(link).condition), &[]);
        }
        self.reach.rules[id.index()] = true;
        let guard = rule.condition.as_ref().map(|guard| (guard, true));
        // The values of an event keep to their ranges only if they come from the game.
        let event = rule.events().first().copied().filter(|event| !self.may_be_raised[event.index()]);
        self.run(&rule.block, guard, event);
        let together = match rule.movement {
            Some(Move::Pop(_) | Move::PopTo(_)) | None => return,
            Some(Move::Best(..)) => 1,
            Some(Move::Push(_) | Move::Replace(_) | Move::Go(..)) => usize::MAX,
        };
        for targets in rule.targets().chunks(together) {
            targets.iter().flat_map(|it| &it.args).for_each(|(var, value)| self.assign(*var, value, None, event));
            targets.iter().for_each(|target| self.land(target.state, target.history));
            let targets: Vec<_> = targets.iter().map(|target| target.state).collect();
            self.pass(targets.iter().flat_map(|&target| tree.way_to(rule, target)).collect(), &targets);
        }
    }

    fn land(&mut self, target: StateId, history: Option<History>) {
        if history.is_none_or(|history| self.follow(target, history)) {
            self.work.begin(Job::Descend(target));
        }
        self.work.begin(Job::Enter(target));
    }

    /// Enters the states on the way to some targets, and the regions beside that way.
    fn pass(&mut self, mut way: Vec<StateId>, targets: &[StateId]) {
        let model = self.tree.model;
        way.sort_unstable();
        way.dedup();
        let targets: HashSet<_> = targets.iter().collect();
        for &state in &way {
            self.work.begin(Job::Enter(state));
            if model.is_parallel(state) && !targets.contains(&state) {
                let regions = self.work.steered.entry(state).or_insert_with(|| model.state(state).children.clone());
                let beside: Vec<_> = regions.extract_if(.., |region| way.binary_search(region).is_err()).collect();
                beside.into_iter().for_each(|region| self.land(region, None));
            }
        }
    }

    /// `guard` is true as the block begins. It comes with whether it is a rule's, so that something may have come between.
    fn run(&mut self, block: &[Stmt], guard: Option<(&Expr, bool)>, event: Option<EventId>) {
        let mut written = HashSet::default();
        for stmt in block {
            match stmt {
                Stmt::Assign(var, value) => {
                    let guard = guard.filter(|&(_, is_of_rule)| !is_of_rule || self.is_undisturbed[var.index()]);
                    self.assign(*var, value, guard.filter(|_| !written.contains(var)).map(|guard| guard.0), event);
                }
                Stmt::If(arms, otherwise) => {
                    arms.iter().for_each(|(condition, then)| self.run(then, Some((condition, false)), event));
                    self.run(otherwise, None, event);
                }
                Stmt::Raise(event, _) => {
                    self.reach.is_raised[event.index()] = true;
                    self.work.wake(Fact::Raised(*event));
                }
                Stmt::Act(..) | Stmt::Discard(_) => {}
            }
            stmt.each(&mut |stmt| written.extend(if let Stmt::Assign(var, _) = stmt { Some(*var) } else { None }));
        }
    }

    /// What it adds to the variable's values does not depend on any other, so once is enough.
    fn assign(&mut self, var: VarId, value: &Expr, guard: Option<&Expr>, event: Option<EventId>) {
        let (model, game, variable) = (self.tree.model, self.reach.game, &mut self.reach.vars[var.index()]);
        let known = |leaf: &Expr| match (leaf, event) {
            (&Expr::EventValue(ty, at), Some(id)) => Some(game.of(ty, model.events[id.index()].ranges[at as usize])),
            _ => game.known(model, leaf),
        };
        let (kind, mut values) = (variable.values.kind, variable.values.clone());
        let step = step_of(var, value).map(|(op, adds, step)| (op, adds, estimate(model, step, &known)));
        match step.as_ref().and_then(|step| Some((step, step.2.finite_hull()?))) {
            Some((&(op, adds, ref step), Range { low, high })) => {
                let (is_negative, is_positive) = (low < rank_of(kind, 0), high > rank_of(kind, 0));
                let (may_fall, may_rise) = if adds { (is_negative, is_positive) } else { (is_positive, is_negative) };
                let results = allowed_by(guard, var, kind).apply(op, step).ordered_hull();
                variable.floor = results.filter(|_| may_fall).map_or(u64::MAX, |it| it.low).min(variable.floor);
                variable.ceiling = results.filter(|_| may_rise).map_or(0, |it| it.high).max(variable.ceiling);
            }
            None => values = values.union(&estimate(model, value, &known)),
        }
        if let Some(Range { low, high }) = values.ordered_hull() {
            let fallen = Range { low: variable.floor, high: high.max(variable.ceiling) };
            let risen = Range { low: low.min(variable.floor), high: variable.ceiling };
            values = values.union(&Values::of(kind, fallen)).union(&Values::of(kind, risen));
        }
        if values != variable.values && variable.changes <= MOST_CHANGES {
            variable.changes += 1;
            variable.values = if variable.changes > MOST_CHANGES { Values::all(kind) } else { values };
            self.work.wake(Fact::Var(var));
        }
    }
}

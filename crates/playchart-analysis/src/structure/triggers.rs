//! Which rules a step can make ready, with no time passing and no call of the game in between.
//!
//! A rule for no event that is not ready before a step and is ready after it always has an edge from a rule of that step.

use std::cell::{Cell, OnceCell};

use foldhash::{HashMap, HashSet};
use playchart_compiler::model::{Expr, HookKind, Move, Rule, StateKind, Stmt, Target, Trigger};
use playchart_core::outline::{EventId, RuleId, StateId, VarId};
use playchart_core::plan::Kind;

use super::Facts;
use super::by_state::ByState;
use super::estimate::{is_leaf, leaves, mentions};
use super::logic::{Formula, Term};
use super::statements::{Site, each_statement, each_write, held_events};
use crate::values::Values;

/// How many rules, states and parts of formulas may be looked at.
const FUEL: usize = 3_000_000;

/// What one rule's step can set off.
#[derive(Default)]
pub struct Effects {
    /// The polled rules that it can make ready, ascending.
    pub ready: Vec<RuleId>,
    /// The events that are raised on the way out, by its block, and on the way in, each with the state that raises it.
    pub raises: [Vec<(StateId, EventId)>; 3],
}

/// Something that a step does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Writes(VarId),
    Raises(EventId),
}

pub struct Triggers<'a, 'm> {
    pub facts: &'a Facts<'m>,
    /// For each rule, whether time must pass, or a task finish, between two times that it is taken. No edge leads to such a rule.
    pub is_delayed: Vec<bool>,
    /// For each event, the live rules that name it.
    pub handlers: Vec<Vec<RuleId>>,
    /// For each event, the polled rules that it can make ready through an `ago`.
    pub watchers: Vec<Vec<RuleId>>,
    /// For each polled rule, whether mere time can make it ready other than by its timer.
    pub reads_clock: Vec<bool>,
    /// Zero once the work is used up, and from then on edges may be missing.
    fuel: Cell<usize>,
    /// For each rule, whether it gets edges.
    pub is_polled: Vec<bool>,
    /// For each variable, whether a settle can write it.
    is_volatile: Vec<bool>,
    by_source: ByState<RuleId>,
    /// By the states whose exit can make them ready, and by those whose entry can.
    by_exit: ByState<RuleId>,
    by_entry: ByState<RuleId>,
    by_var: HashMap<VarId, Vec<RuleId>>,
    finals: ByState<()>,
    /// What the hooks on the way out of a state do, those on the way in, and each rule itself.
    on_leaving: ByState<Change>,
    on_arrival: ByState<Change>,
    of_rule: Vec<Vec<(StateId, Change)>>,
    effects: Vec<OnceCell<Effects>>,
}

/// Whether a leaf is an input or a part of the machine. A query has one answer for the same arguments throughout a call.
fn is_in_machine(part: &Expr) -> bool {
    is_leaf(part) && !matches!(part, Expr::Query(..))
}

impl<'a, 'm> Triggers<'a, 'm> {
    /// `is_polled` names the rules that get edges. It must hold for each rule for no event.
    pub fn new(facts: &'a Facts<'m>, is_delayed: impl Fn(RuleId) -> bool, is_polled: impl Fn(&Rule) -> bool) -> Self {
        let (model, rules) = (facts.model, facts.tree.each_rule());
        let finals = model.each_state().filter(|(_, state)| state.kind == StateKind::Final);
        let mut triggers = Self {
            is_delayed: rules.map(|(id, rule)| is_delayed(id) || matches!(rule.trigger, Trigger::Finish(_))).collect(),
            is_polled: model.rules.iter().map(|rule| !rule.listens && is_polled(rule)).collect(),
            handlers: vec![Vec::new(); model.events.len()],
            watchers: vec![Vec::new(); model.events.len()],
            reads_clock: vec![false; model.rules.len()],
            fuel: Cell::new(FUEL),
            is_volatile: model.vars.iter().map(|var| var.state != StateId::CHART).collect(),
            finals: finals.map(|(id, _)| (id, ())).collect(),
            of_rule: vec![Vec::new(); model.rules.len()],
            effects: model.rules.iter().map(|_| OnceCell::new()).collect(),
            facts,
            by_source: ByState::from_iter([]),
            by_exit: ByState::from_iter([]),
            by_entry: ByState::from_iter([]),
            by_var: HashMap::default(),
            on_leaving: ByState::from_iter([]),
            on_arrival: ByState::from_iter([]),
        };
        triggers.index_changes();
        triggers.index_readers();
        triggers
    }

    /// Says whether there was fuel left.
    pub fn spend(&self, work: usize) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(work));
        self.fuel.get() > 0
    }

    fn index_changes(&mut self) {
        let (facts, may_wait, mut all) = (self.facts, held_events(self.facts.model), Vec::new());
        each_write(facts.model, |var, _, site| all.push((site, Change::Writes(var))));
        each_statement(facts.model, |stmt, site| {
            all.extend(if let Stmt::Raise(event, _) = stmt { Some((site, Change::Raises(*event))) } else { None });
        });
        let comes_in_a_settle = |event: &EventId| facts.reach.is_raised[event.index()] || may_wait[event.index()];
        let (mut on_leaving, mut on_arrival) = (Vec::new(), Vec::new());
        for (site, change) in all.into_iter().filter(|it| facts.is_live(it.0)) {
            let (list, is_in_a_settle) = match site {
                Site::Hook(_, HookKind::Enter | HookKind::Resume) => (&mut on_arrival, true),
                // A state that is left in the middle of a tick gets its `update` first.
                Site::Hook(..) => (&mut on_leaving, true),
                Site::Block(id, rule) | Site::Argument(id, rule) => {
                    (&mut self.of_rule[id.index()], rule.is_polled() || rule.events().iter().any(comes_in_a_settle))
                }
            };
            list.push((site.state(), change));
            if let Change::Writes(var) = change {
                self.is_volatile[var.index()] |= is_in_a_settle;
            }
        }
        [self.on_leaving, self.on_arrival] = [on_leaving, on_arrival].map(ByState::from_iter);
    }

    fn index_readers(&mut self) {
        let (facts, tree) = (self.facts, &self.facts.tree);
        let (mut by_source, mut by_exit, mut by_entry) = (Vec::new(), Vec::new(), Vec::new());
        for (id, rule) in facts.live_rules() {
            rule.events().iter().for_each(|event| self.handlers[event.index()].push(id));
            if !self.is_polled[id.index()] {
                continue;
            }
            by_source.push((rule.source, id));
            if !rule.scores().is_empty() {
                by_entry.extend(rule.targets().iter().map(|target| (target.state, id)));
            }
            if (rule.is_satisfiable() || !rule.scores().is_empty()) && !tree.leaves_source(rule) {
                by_exit.extend(rule.targets().iter().map(|target| (target.state, id)));
            }
            let left = if rule.force { Vec::new() } else { tree.left_beside(rule) };
            let locks = left.iter().flat_map(|states| tree.locks_in(states)).take_while(|_| self.spend(1));
            let locks: Vec<_> = locks.copied().collect();
            by_exit.extend(locks.iter().map(|&lock| (lock, id)));
            let conditions = locks.iter().flat_map(|&lock| &facts.model.state(lock).lock);
            for leaf in self.leaves_of(id).into_iter().chain(leaves(conditions)) {
                let subjects = match leaf {
                    Expr::Active(state) | Expr::Since(state) => vec![state],
                    Expr::Done(state) => self.finals.within(&tree.inside(state)).iter().map(|end| end.0).collect(),
                    _ => Vec::new(),
                };
                self.spend(subjects.len());
                by_exit.extend(subjects.iter().map(|&state| (state, id)));
                by_entry.extend(subjects.iter().map(|&state| (state, id)));
                self.reads_clock[id.index()] |= leaf.is_age();
                match leaf {
                    Expr::Var(var) => self.by_var.entry(var).or_default().push(id),
                    // Only the last event of a list changes what `ago` gives.
                    Expr::Ago(sequence) if !self.is_delayed[id.index()] => {
                        let last = facts.model.sequences[sequence as usize].events.last();
                        let watchers = last.map(|last| &mut self.watchers[last.0.index()]);
                        watchers.into_iter().filter(|them| them.last() != Some(&id)).for_each(|them| them.push(id));
                    }
                    _ => {}
                }
            }
        }
        [self.by_source, self.by_exit, self.by_entry] = [by_source, by_exit, by_entry].map(ByState::from_iter);
    }

    /// What the scores of a rule and the conditions of its whole `else` chain read.
    fn leaves_of(&self, id: RuleId) -> Vec<Expr> {
        let rules = self.facts.model.rules[..=id.index()].iter().rev();
        let length = 1 + rules.clone().take_while(|rule| rule.continues && self.spend(2)).count();
        let mut leaves = leaves(rules.take(length).flat_map(|rule| rule.condition.iter().chain(rule.scores())));
        self.spend(leaves.len());
        leaves.retain(is_in_machine);
        leaves
    }

    /// What must be true for a rule's edges to count. A guard does not keep a deadline from passing, so it is left out.
    pub fn conditions(&self, id: RuleId) -> impl Iterator<Item = Formula> {
        let is_timer = matches!(self.facts.model.rule(id).trigger, Trigger::After(_) | Trigger::Every(_));
        self.facts.applies(id).filter(move |_| !is_timer)
    }

    /// `false` only if no one settle can find each formula true at some step.
    pub fn may_hold_in_one_settle(&self, formulas: &[Formula]) -> bool {
        self.spend(formulas.len());
        self.may_hold(formulas.iter().copied(), |leaf| match leaf {
            Expr::Var(var) => !self.is_volatile[var.index()],
            _ => matches!(leaf, Expr::Input(_)),
        })
    }

    /// Only the leaves that are steady have the same value in all the formulas.
    fn may_hold(&self, formulas: impl Iterator<Item = Formula>, is_steady: impl Fn(&Expr) -> bool) -> bool {
        let Facts { model, tree, logic, reach, .. } = self.facts;
        let domain = |term: &Term| {
            let is_fixed = !term.mentions(|part| is_in_machine(part) && !is_steady(part));
            is_fixed.then(|| term.estimate(model, &|leaf| reach.known(model, leaf)))
        };
        logic.may_hold(tree, formulas, &domain)
    }

    pub fn effects(&self, id: RuleId) -> &Effects {
        self.effects[id.index()].get_or_init(|| self.find_effects(id))
    }

    fn find_effects(&self, id: RuleId) -> Effects {
        let (model, tree, rule) = (self.facts.model, &self.facts.tree, self.facts.model.rule(id));
        let (left, entered) = (tree.exit_set(rule), tree.entry_set(rule));
        let is_entered = |state| self.spend(1) && tree.may_enter(rule, state);
        let phases = [
            self.on_leaving.among(&left).copied().collect(),
            self.of_rule[id.index()].clone(),
            self.on_arrival.among(&entered).copied().filter(|hook| is_entered(hook.0)).collect::<Vec<_>>(),
        ];
        let (mut effects, mut written) = (Effects::default(), HashSet::default());
        for (phase, raises) in phases.into_iter().zip(&mut effects.raises) {
            self.spend(phase.len() + left.len() + entered.len());
            for (state, change) in phase {
                match change {
                    Change::Raises(event) => raises.push((state, event)),
                    Change::Writes(var) => _ = written.insert(var),
                }
            }
        }

        let arrivals = self.by_source.among(&entered).filter(|found| is_entered(found.0));
        let mut ready = Vec::from_iter(arrivals.map(|found| found.1).filter(|&it| self.is_ready_on_entry(rule, it)));
        // These lie in a state that stays active through the step.
        let woken = (self.by_exit.among(&left).map(|found| found.1))
            .chain(self.by_entry.among(&entered).filter(|found| is_entered(found.0)).map(|found| found.1))
            .chain(written.iter().filter_map(|var| self.by_var.get(var)).flatten().copied())
            .chain(self.is_polled[id.index()].then_some(id))
            .take_while(|_| self.spend(1));
        let is_touched = |state: StateId| left.iter().chain(&entered).any(|states| states.contains(&state.0));
        let is_changed = |leaf: &Expr| match *leaf {
            Expr::Input(_) => false,
            Expr::Var(var) => written.contains(&var) || is_touched(model.vars[var.index()].state),
            Expr::Active(state) | Expr::Since(state) | Expr::Time(state) => is_touched(state),
            _ => true,
        };
        let is_rescored = rule.scores().iter().any(|it| mentions(it, |part| is_in_machine(part) && is_changed(part)));
        let stays_ready = stays_ready(rule) || is_rescored;
        ready.extend(woken.filter(|&next| self.may_stay(rule, model.rule(next).source) && (next != id || stays_ready)));
        ready.sort_unstable();
        ready.dedup();

        // If another rule of the step changes what the next one reads, that rule has an edge of its own.
        let may_follow = |&next: &RuleId| {
            self.leaves_of(next).iter().any(is_changed)
                || self.may_hold(self.conditions(id).chain(self.conditions(next)), |_| true)
        };
        ready.retain(|next| !self.is_delayed[next.index()] && self.spend(8) && may_follow(next));
        Effects { ready, ..effects }
    }

    /// Whether a state may be active all through a step that takes this rule.
    fn may_stay(&self, rule: &Rule, state: StateId) -> bool {
        let tree = &self.facts.tree;
        let is_elsewhere = |target: &Target| tree.exclusive(state, target.state);
        let is_left = if rule.scores().is_empty() {
            tree.model.contains(state, rule.source) && rule.destinations().any(|to| tree.leaves(state, to))
                || rule.targets().iter().any(is_elsewhere)
        } else {
            // Only a `when` is sure to take a `best`, and it may go to any one target that is not active.
            let is_there = |target: &Target| tree.implies(rule.source, target.state);
            rule.is_satisfiable() && rule.targets().iter().all(|target| is_there(target) || is_elsewhere(target))
        };
        !is_left && !tree.exclusive(state, rule.source)
    }

    /// Whether `next` may be ready as soon as a rule has entered or resumed its state.
    fn is_ready_on_entry(&self, rule: &Rule, next: RuleId) -> bool {
        let Facts { model, tree, logic, reach, .. } = self.facts;
        let source = model.rule(next).source;
        let may_be_done = || self.finals.within(&tree.inside(source)).iter().any(|end| tree.may_enter(rule, end.0));
        let known = |leaf: &Expr| match *leaf {
            Expr::Time(state) if state == source => Some(Values::only(Kind::Word, 0)),
            Expr::Done(state) if state == source && !may_be_done() => Some(Values::only(Kind::Bool, 0)),
            _ => reach.known(model, leaf),
        };
        matches!(rule.movement, Some(Move::Pop(_) | Move::PopTo(_)))
            || logic.may_hold(tree, self.conditions(next), &|term: &Term| Some(term.estimate(model, &known)))
    }

    /// The events that hooks raise, each with its state: on the way in, and on the way out or in an `update`.
    pub fn raised_by_hooks(&self) -> [Vec<(StateId, EventId)>; 2] {
        let raised = |it: &(_, Change)| if let Change::Raises(event) = it.1 { Some((it.0, event)) } else { None };
        let all = self.facts.tree.subtree(StateId::CHART);
        [&self.on_arrival, &self.on_leaving].map(|hooks| hooks.within(&all).iter().filter_map(raised).collect())
    }
}

/// Whether a rule can still be ready after it was taken, if its state stays active.
fn stays_ready(rule: &Rule) -> bool {
    match rule.trigger {
        Trigger::When | Trigger::WhenFor(_) => !rule.once && !rule.is_satisfiable(),
        Trigger::Every(_) => true,
        Trigger::On(_) => !rule.once,
        Trigger::After(_) | Trigger::Finish(_) => false,
    }
}

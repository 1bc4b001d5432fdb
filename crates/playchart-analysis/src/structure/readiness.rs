//! When each rule is ready, as formulas.

use foldhash::{HashMap, HashSet};
use playchart_compiler::model::{Expr, Model, Move, Rule, Trigger};
use playchart_compiler::transitions::StateTree;
use playchart_core::outline::{EventId, RuleId};
use playchart_core::plan::{Kind, Range};

use super::logic::{Formula, Logic, Term};
use crate::values::{NORMAL_SPEED, TOP_SPEED, Values};

/// How far back along an `else` chain the conditions count.
const LONGEST_CHAIN: usize = 16;

/// Each list has an entry for each rule, which holds while the rule's state is active.
#[derive(Default)]
pub struct Readiness {
    /// Its own condition.
    pub guards: Vec<Formula>,
    /// True whenever it is ready.
    pub necessary: Vec<Formula>,
    /// It is ready whenever this is true.
    pub sufficient: Vec<Formula>,
    pub is_stopped_by_any_inner_lock: Vec<bool>,
    /// What is never true while it is ready, and the rule that sees to that.
    pub excluded: Vec<Vec<(RuleId, Formula)>>,
    /// The rules that something else always outranks, where that is known.
    pub shadowed: HashSet<RuleId>,
}

/// A rule, and then the earlier ones of its `else` chain that count.
pub fn chain(model: &Model, rule: RuleId) -> impl Iterator<Item = RuleId> {
    let earlier = |&rule: &RuleId| model.rule(rule).continues.then(|| RuleId(rule.0 - 1));
    std::iter::successors(Some(rule), earlier).take(LONGEST_CHAIN)
}

fn at_least(low: u64) -> Values {
    Values::of(Kind::Word, Range { low, ..Range::ALL })
}

impl Readiness {
    pub fn new(tree: &StateTree<'_>, logic: &mut Logic<'_>) -> Self {
        let guard = |rule: &Rule| rule.condition.as_ref().map_or(Formula::TRUE, |guard| logic.condition(guard));
        let mut readiness = Self { guards: tree.model.rules.iter().map(guard).collect(), ..Self::default() };
        tree.each_rule().for_each(|(id, rule)| readiness.add(tree, logic, id, rule));
        readiness.add_lifetimes(tree, logic);
        readiness
    }

    /// A rule's condition, with the earlier ones of its chain false.
    pub fn applies(&self, model: &Model, rule: RuleId) -> impl Iterator<Item = Formula> {
        chain(model, rule)
            .map(move |link| if link == rule { self.guards[link.index()] } else { !self.guards[link.index()] })
    }

    fn add(&mut self, tree: &StateTree<'_>, logic: &mut Logic<'_>, id: RuleId, rule: &Rule) {
        let (model, leaves_source) = (tree.model, tree.leaves_source(rule));
        let mut necessary = vec![self.guards[id.index()]];
        // One that is spent, or has nothing to resume, is not ready; nor is there any telling when that is.
        let mut is_certain = tree.exits_source(rule) || (!rule.once && rule.timer().is_none());
        is_certain &= !matches!(rule.movement, Some(Move::Pop(_) | Move::PopTo(_))) && !rule.listens;
        // What a `best` does, and whether it is satisfied, depends on its scores.
        let is_scored = !rule.scores().is_empty() && !leaves_source;
        is_certain &= !(is_scored && rule.is_satisfiable());
        is_certain &= chain(model, id).last().is_some_and(|first| !model.rule(first).continues);

        if let Trigger::Finish(run) = rule.trigger {
            necessary.push(logic.is_true(Term::HasResult(run)));
        }
        let timer = self.timer(rule, id);
        is_certain &= timer.is_some() == rule.timer().is_some();
        necessary.extend(timer.map(|(clock, length)| logic.among(clock, at_least(length))));

        let left = if rule.force { Vec::new() } else { tree.left_beside(rule) };
        let locked: Vec<_> = left.into_iter().filter(|states| !tree.locks_in(states).is_empty()).collect();
        let swaps_child =
            !model.is_parallel(rule.source) && rule.destinations().all(|to| tree.parent(to) == rule.source);
        let any_inner_lock = locked == [tree.inside(rule.source)] && (leaves_source || swaps_child && !is_scored);
        is_certain &= any_inner_lock || locked.is_empty();
        necessary.extend(any_inner_lock.then(|| !logic.is_true(Term::LockInside(rule.source))));
        self.is_stopped_by_any_inner_lock.push(any_inner_lock);

        let mut sufficient: Vec<_> = self.applies(model, id).chain(necessary.iter().copied()).collect();
        if rule.is_satisfiable() && !leaves_source {
            let targets = rule.targets().iter().map(|target| target.state);
            let elsewhere = targets.filter(|&state| !tree.may_be_suspended(state));
            let absent: Vec<_> = elsewhere.map(|state| !logic.condition(&Expr::Active(state))).collect();
            sufficient.push(logic.any(absent));
        }
        self.necessary.push(logic.all(necessary));
        self.sufficient.push(if is_certain { logic.all(sufficient) } else { Formula::FALSE });
        self.excluded.push(chain(model, id).skip(1).map(|link| (link, self.guards[link.index()])).collect());
    }

    /// What a rule's timer measures, and its length if that is a constant.
    fn timer(&self, rule: &Rule, id: RuleId) -> Option<(Term, u64)> {
        let clock = match rule.trigger {
            Trigger::WhenFor(_) => Term::TrueFor(rule.source, self.guards[id.index()]),
            Trigger::After(_) | Trigger::Every(_) => Term::Value(Expr::Time(rule.source)),
            Trigger::On(_) | Trigger::Finish(_) | Trigger::When => return None,
        };
        Some((clock, rule.timer()?.constant()?))
    }

    /// A timer that nothing can hold up, and that exits its state, is the most that its clock ever shows.
    fn add_lifetimes(&mut self, tree: &StateTree<'_>, logic: &mut Logic<'_>) {
        let mut limits = HashMap::<Term, (u64, RuleId)>::default();
        let time = |state| Term::Value(Expr::Time(state));
        for (state, _) in tree.model.each_state() {
            let is_paced = |state| tree.model.state(state).pace.is_some();
            let inherited = limits.get(&time(tree.parent(state))).filter(|_| !is_paced(state));
            limits.extend(inherited.map(|&limit| (time(state), limit)));
            // A fast clock can pass a deadline by what it gains in one nanosecond.
            let overshoot = if tree.outward(state).any(is_paced) { TOP_SPEED / NORMAL_SPEED } else { 0 };
            for (id, rule) in tree.rules_of(state) {
                let is_unconditional = self.sufficient[id.index()] != Formula::FALSE
                    && !self.is_stopped_by_any_inner_lock[id.index()]
                    && (self.guards[id.index()] == Formula::TRUE || matches!(rule.trigger, Trigger::WhenFor(_)));
                if let Some((clock, length)) = self.timer(rule, id).filter(|_| is_unconditional) {
                    let limit = limits.entry(clock).or_insert((length, id));
                    *limit = (length, id).min(*limit);
                }
            }
            for (id, rule) in tree.rules_of(state) {
                let own_clock = self.timer(rule, id).map(|timer| timer.0).filter(|clock| *clock != time(state));
                for clock in [time(state)].into_iter().chain(own_clock) {
                    if let Some(&(length, rival)) = limits.get(&clock).filter(|limit| limit.1 != id) {
                        let later = at_least(length.saturating_add(overshoot + 1));
                        self.excluded[id.index()].push((rival, logic.among(clock, later)));
                    }
                }
            }
        }
    }
}

/// The events for which a rule is tried; just `None` unless it is an `on` rule.
pub fn events_of(rule: &Rule) -> impl Iterator<Item = Option<EventId>> {
    rule.events().iter().copied().map(Some).chain(rule.is_polled().then_some(None))
}

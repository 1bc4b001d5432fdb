//! Finds the rules that are never chosen, because something that ranks higher is ready whenever they are.

use foldhash::HashMap;
use playchart_compiler::model::{Expr, Initial, Model, Rule};
use playchart_compiler::transitions::StateTree;
use playchart_core::outline::{EventId, RuleId, StateId};

use super::estimate::{GameValues, known_from_tree, mentions};
use super::logic::{Formula, Logic, Term};
use super::readiness::{Readiness, chain, events_of};

/// Of more rules than this that outrank one, only the nearest are weighed together.
const MOST_RIVALS: usize = 16;

/// Why a rule is never chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// This rule is chosen instead, or leaves the state too soon.
    Rule(RuleId),
    /// This rule and others share all the cases.
    Rules(RuleId),
    /// The states inside take or defer the event.
    Inside,
    /// The states inside are locked.
    Locks,
}

/// A rule that is never chosen for this event, or for none.
pub type Shadow = (Option<EventId>, Cause);

/// Something that outranks a rule, and when it is sure to.
type Rival = (Cause, Formula);

/// The rules that outrank those still to come, each with what makes it ready.
#[derive(Default)]
struct Rivals {
    list: Vec<(RuleId, Formula)>,
    /// The place of the first with each formula.
    places: HashMap<Formula, usize>,
}

impl Rivals {
    fn push(&mut self, rule: RuleId, ready: Formula) {
        if ready != Formula::FALSE {
            self.places.entry(ready).or_insert(self.list.len());
            self.list.push((rule, ready));
        }
    }

    /// Forgets those that do not outrank the rules of the state that comes next.
    fn keep(&mut self, model: &Model, still_counts: impl Fn(&Rule) -> bool) {
        while let Some((_, ready)) = self.list.pop_if(|rival| !still_counts(model.rule(rival.0))) {
            if self.places[&ready] == self.list.len() {
                self.places.remove(&ready);
            }
        }
    }

    fn against(&self, guard: Formula) -> impl Iterator<Item = (Cause, Formula)> {
        let nearest = self.list.len().saturating_sub(MOST_RIVALS);
        let alike = [Formula::TRUE, guard].map(|ready| self.places.get(&ready).copied().filter(|&at| at < nearest));
        let places = alike.into_iter().flatten().chain(nearest..self.list.len());
        places.map(|at| (Cause::Rule(self.list[at].0), self.list[at].1))
    }
}

/// For each rule, the events for which it is never chosen.
pub fn shadows(tree: &StateTree<'_>, logic: &mut Logic<'_>, readiness: &Readiness) -> Vec<Vec<Shadow>> {
    let model = tree.model;
    let mut inside = Inside::new(tree, logic, readiness);
    let mut is_listened_to = vec![false; model.events.len()];
    let listeners = model.rules.iter().filter(|rule| rule.listens);
    listeners.flat_map(Rule::events).for_each(|event| is_listened_to[event.index()] = true);

    let mut shadows = vec![Vec::new(); model.rules.len()];
    let mut by_event = HashMap::<Option<EventId>, Rivals>::default();
    // An event is offered only while no rule for no event is ready, unless a query or an `ago` has changed.
    let mut polled = Rivals::default();
    for (state, _) in model.each_state() {
        let rules = tree.rules_of(state);
        let known = |it: &Expr| known_from_tree(tree, state, it).or_else(|| GameValues::AnyNumber.known(model, it));
        let domain = |term: &Term| Some(term.estimate(model, &known));
        polled.keep(model, |rival| model.contains(rival.source, state));
        for (id, _) in rules.clone().filter(|&(id, rule)| rule.is_polled() && !may_change_with_the_call(tree, id)) {
            polled.push(id, readiness.sufficient[id.index()]);
        }
        for (id, rule) in rules.clone().filter(|rule| rule.1.force).chain(rules.filter(|rule| !rule.1.force)) {
            let guard = readiness.guards[id.index()];
            for event in events_of(rule) {
                let excluded = readiness.excluded[id.index()].iter();
                let mut rivals: Vec<_> = excluded.map(|&(rival, formula)| (Cause::Rule(rival), formula)).collect();
                // The block of an `also on` may change what the conditions read before rules are chosen.
                if event.is_some_and(|event| !is_listened_to[event.index()]) {
                    rivals.extend(polled.against(guard));
                }
                if !rule.listens {
                    let earlier = by_event.entry(event).or_default();
                    earlier.keep(model, |it| it.source == state || it.force && model.contains(it.source, state));
                    rivals.extend(earlier.against(guard));
                    earlier.push(id, readiness.sufficient[id.index()]);
                }
                if !rule.listens && !rule.force {
                    rivals.push((Cause::Inside, inside.answer(logic, rule, Question::Takes(event))));
                }
                if readiness.is_stopped_by_any_inner_lock[id.index()] {
                    rivals.push((Cause::Locks, inside.answer(logic, rule, Question::IsLocked)));
                }
                let may_hold = |all: Vec<_>| logic.may_hold(tree, all.into_iter(), &domain);
                let cause = overrule(readiness.necessary[id.index()], rivals, may_hold);
                shadows[id.index()].extend(cause.map(|cause| (event, cause)));
            }
        }
    }
    shadows
}

/// Whether a rule's readiness depends on a query or an `ago`.
fn may_change_with_the_call(tree: &StateTree<'_>, rule: RuleId) -> bool {
    let mut conditions = chain(tree.model, rule).flat_map(|link| &tree.model.rule(link).condition);
    conditions.any(|condition| mentions(condition, |part| matches!(part, Expr::Query(..) | Expr::Ago(_))))
}

/// The cause, if a rule could be ready but never is without one of its rivals.
fn overrule(ready: Formula, mut rivals: Vec<Rival>, may_hold: impl Fn(Vec<Formula>) -> bool) -> Option<Cause> {
    rivals.retain(|rival| rival.1 != Formula::FALSE);
    let wins_over = |rivals: &[Rival]| may_hold([ready].into_iter().chain(rivals.iter().map(|it| !it.1)).collect());
    if rivals.is_empty() || wins_over(&rivals) || !wins_over(&[]) {
        return None;
    }
    if let Some(alone) = rivals.iter().find(|&&rival| !wins_over(&[rival])) {
        return Some(alone.0);
    }
    let last_needed = (0..rivals.len()).find(|&last| !wins_over(&rivals[..=last]))?;
    Some(match rivals[last_needed].0 {
        Cause::Rule(rule) => Cause::Rules(rule),
        other => other,
    })
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    /// Whether a rule is chosen for this event or for none, or the event is deferred.
    Takes(Option<EventId>),
    IsLocked,
}

/// A question to the states inside one, but perhaps for one child.
type Key = (StateId, Question, Option<StateId>);

/// What the states inside a state are sure to do, whichever of them is active.
struct Inside<'t, 'm> {
    tree: &'t StateTree<'m>,
    /// For each state, how many places outside it lead into it.
    ways_in: Vec<u32>,
    /// When a state itself says yes.
    own: HashMap<(StateId, Question), Vec<Formula>>,
    known: HashMap<Key, Formula>,
}

impl<'t, 'm> Inside<'t, 'm> {
    fn new(tree: &'t StateTree<'m>, logic: &mut Logic<'_>, readiness: &Readiness) -> Self {
        let mut own = HashMap::<_, Vec<_>>::default();
        for (id, state) in tree.model.each_state() {
            let mut add = |question, formula| own.entry((id, question)).or_default().push(formula);
            for (rule_id, rule) in tree.rules_of(id) {
                events_of(rule).for_each(|event| add(Question::Takes(event), readiness.sufficient[rule_id.index()]));
            }
            state.defers.iter().for_each(|&event| add(Question::Takes(Some(event)), Formula::TRUE));
            state.lock.iter().for_each(|lock| add(Question::IsLocked, logic.condition(lock)));
        }
        Self { tree, ways_in: count_ways_in(tree), own, known: HashMap::default() }
    }

    /// When the states inside a rule's own are sure to say yes. A child that only the rule leads to has no say.
    fn answer(&mut self, logic: &mut Logic<'_>, rule: &Rule, question: Question) -> Formula {
        let children = rule.targets().iter().filter_map(|it| self.tree.apart_from(it.state, rule.source).last());
        // With several events, one of them may lead there and the other then find the way free.
        let silent = children.filter(|_| rule.events().len() < 2).find(|child| self.ways_in[child.index()] == 1);
        self.within(logic, (rule.source, question, silent))
    }

    fn within(&mut self, logic: &mut Logic<'_>, key @ (state, question, silent): Key) -> Formula {
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let (is_parallel, mut answers) = (self.tree.model.is_parallel(state), Vec::new());
        for &child in &self.tree.model.state(state).children {
            let counts = self.ways_in[child.index()] > 0 && !self.tree.finishes(child) && Some(child) != silent;
            if is_parallel || counts && answers.last() != Some(&Formula::FALSE) {
                let inner = self.within(logic, (child, question, None));
                answers.push(logic.any(self.own.get(&(child, question)).into_iter().flatten().copied().chain([inner])));
            }
        }
        let answer = if is_parallel || answers.is_empty() { logic.any(answers) } else { logic.all(answers) };
        *self.known.entry(key).or_insert(answer)
    }
}

fn count_ways_in(tree: &StateTree<'_>) -> Vec<u32> {
    let mut ways_in = vec![0; tree.model.states.len()];
    let mut lead = |from, to| tree.apart_from(to, from).for_each(|state| ways_in[state.index()] += 1);
    for (id, state) in tree.model.each_state() {
        let first = state.children.first().copied();
        match &state.initial {
            Initial::First => first.into_iter().for_each(|first| lead(id, first)),
            Initial::States(states) => states.iter().for_each(|&inner| lead(id, inner)),
            Initial::History(history) => history.fallback.or(first).into_iter().for_each(|inner| lead(id, inner)),
            Initial::Best(_, scores) | Initial::Random(scores) => scores.iter().for_each(|score| lead(id, score.0)),
        }
    }
    for rule in &tree.model.rules {
        for target in rule.targets() {
            lead(rule.source, target.state);
            target.history.and_then(|history| history.fallback).into_iter().for_each(|to| lead(target.state, to));
        }
    }
    ways_in
}

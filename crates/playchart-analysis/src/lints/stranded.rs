//! `stranded-pop`: a way into a state that ends with `pop`, which leaves nothing to resume.

use std::collections::BTreeMap;

use playchart_compiler::model::{Move, Rule};
use playchart_core::observe::Signal;
use playchart_core::outline::{RuleId, StateId};

use super::transitions::{enters, shares_event, sibling_around};
use super::warning::Warning;
use super::witness::{Run, Suspicion, confirm, first_step};
use crate::structure::Facts;

/// How many states or rules around a pushed state are looked at, and how many of those states are played.
const MOST_LOOKED_AT: usize = 256;
const MOST_PLAYED: usize = 16;

pub fn find(facts: &Facts<'_>) -> Vec<Warning> {
    let (tree, pops) = (&facts.tree, lone_pops(facts));
    let (mut suspicions, mut warnings) = (Vec::new(), Vec::new());
    let strand = |warning: Warning, state| warning.related(pops[&state].span, "this is then never possible");
    for &state in pops.keys().filter(|state| facts.reach.is_initial[state.index()]) {
        let (name, parent) = (tree.name(state), tree.name(tree.parent(state)));
        let message = format!("`{parent}` can start in `{name}`, with nothing suspended, so its `pop` cannot leave it");
        let help = "start in another state with `initial`, or add a rule with a target after the `pop`, for that case";
        warnings.push(strand(Warning::new(facts.model.state(state).name.span, state, message, help), state));
    }
    let is_on_a_stack = facts.model.pushed_states();
    for (id, rule) in facts.live_rules().filter(|_| !pops.is_empty()) {
        let pushed = match &rule.movement {
            Some(Move::Push(target)) => Some(target.state),
            // It keeps the stack under the state that it replaces, if that can have one.
            Some(Move::Replace(target)) => Some(target.state).filter(|&state| {
                sibling_around(facts, state, rule.source).is_none_or(|replaced| is_on_a_stack[replaced.index()])
            }),
            Some(Move::PopTo(_)) => continue,
            Some(Move::Pop(_) | Move::Best(..) | Move::Go(..)) | None => None,
        };
        // A state that restarts keeps its stack, unless its parent restarts too.
        let way = rule.targets().iter().flat_map(|target| tree.way_to(rule, target.state));
        let mut plain = way.filter(|&state| Some(state) != pushed && pops.contains_key(&state));
        if let Some(state) = plain.find(|&state| enters(facts, rule, state, tree.parent(state))) {
            let name = tree.name(state);
            let message = format!("this enters `{name}` with nothing suspended, so its `pop` cannot leave it");
            let help =
                format!("enter it with `-> push {name}`, or add a rule with a target after the `pop`, for this case");
            warnings.push(strand(Warning::at_rule(rule, message, help), state));
        } else if let Some(state) = pushed.filter(|state| pops.contains_key(state)) {
            for place in places_outside_parent(facts, id, state) {
                let signals = [Signal::Exit(place), Signal::Enter(tree.parent(state))];
                let strands = move |after: &[_]| signals.iter().all(|signal| first_step(after).contains(signal));
                let warning = strand(describe_push(facts, rule, state, place), state);
                let judge = move |run: &Run<'_>| run.after(id).any(strands).then(|| warning.clone());
                suspicions.push(Suspicion::new(facts.model, vec![place, rule.source], &[id], judge));
            }
        }
    }
    [warnings, confirm(facts, facts.model, suspicions)].concat()
}

fn describe_push(facts: &Facts<'_>, rule: &Rule, state: StateId, place: StateId) -> Warning {
    let [name, parent, place] = [state, facts.tree.parent(state), place].map(|state| facts.tree.name(state));
    let message = format!(
        "in `{place}` this push suspends nothing, since `{parent}` is not active, so `pop` cannot leave `{name}`"
    );
    let help = format!(
        "write the rule inside `{parent}`, guard it with `active({parent})`, or move `{name}` out beside `{place}`"
    );
    Warning::at_rule(rule, message, help)
}

/// For each state with no rule that stands in for its `pop`s, the first of them.
fn lone_pops<'m>(facts: &Facts<'m>) -> BTreeMap<StateId, &'m Rule> {
    let mut pops = BTreeMap::<StateId, Vec<&Rule>>::new();
    for (_, rule) in facts.live_rules() {
        if let Some(Move::Pop(state)) = rule.movement {
            pops.entry(state).or_default().push(rule);
        }
    }
    let has_fallback = |state: StateId, pop: &Rule| {
        // An outer timer or `when` has its own reasons, but an outer rule for the same event is there for this case.
        let around = facts.tree.outward(pop.source).take_while(|&around| around >= state || !pop.is_polled());
        around.flat_map(|around| facts.tree.rules_of(around)).take(MOST_LOOKED_AT).any(|(id, rule)| {
            let leaves = rule.destinations().any(|to| facts.tree.exclusive(to, state));
            let is_alike = shares_event(rule, &[pop]) || (rule.is_polled() && pop.is_polled());
            facts.reach.rules[id.index()] && leaves && is_alike
        })
    };
    pops.retain(|&state, pops| !pops.iter().any(|pop| has_fallback(state, pop)));
    pops.into_iter().map(|(state, pops)| (state, pops[0])).collect()
}

/// Some states in which a push may be taken although the parent of its target is not active.
fn places_outside_parent(facts: &Facts<'_>, id: RuleId, state: StateId) -> Vec<StateId> {
    let (tree, source, parent) = (&facts.tree, facts.model.rule(id).source, facts.tree.parent(state));
    if tree.exclusive(source, parent) {
        return vec![source];
    }
    let outermost = tree.apart_from(parent, source).filter(|&around| !tree.implies(source, around)).last();
    let others = outermost.into_iter().flat_map(|it| tree.inside(tree.parent(it))).map(StateId);
    let others = others.filter(|&other| !facts.model.contains(parent, other)).take(MOST_LOOKED_AT);
    let leaves = others.filter(|&other| facts.reach.entered[other.index()] && tree.inside(other).is_empty());
    let places = leaves.filter(|&other| tree.exclusive(other, parent) && !tree.finishes(other));
    places.filter(|&place| facts.may_hold(place, facts.applies(id))).take(MOST_PLAYED).collect()
}

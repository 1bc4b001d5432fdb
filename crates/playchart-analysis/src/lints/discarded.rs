//! `discarded-stack`: a plain transition from a pushed state to the one that it suspended.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use playchart_compiler::model::{Move, Rule, StateKind, Trigger};
use playchart_core::outline::{RuleId, StateId};

use super::transitions::{MOST_RULES, shares_event, sibling_around, taken_in, takes_first};
use super::warning::Warning;
use crate::structure::Facts;

/// How many states a way back may try.
const MOST_DETOURS: usize = 16;

/// A plain transition, and the sibling of a pushed state to which it leads.
type Exit<'m> = (&'m Rule, StateId);

type Children<'m> = BTreeMap<StateId, Child<'m>>;

/// The rules that play can take and that concern one child of a state with a stack.
#[derive(Default)]
struct Child<'m> {
    pushes: Vec<&'m Rule>,
    pops: Vec<&'m Rule>,
    /// The plain transitions from it to a sibling.
    exits: Vec<Exit<'m>>,
    /// The plain transitions to it that are written around it or in another region, and so can leave any sibling.
    from_outside: Vec<RuleId>,
    /// Whether any plain transition leads to it.
    is_plain_target: bool,
}

pub fn find(facts: &Facts<'_>) -> Vec<Warning> {
    let all = children(facts);
    all.iter().filter(|(_, it)| !it.pushes.is_empty()).flat_map(|(&state, _)| check(facts, &all, state)).collect()
}

fn check<'m>(facts: &Facts<'m>, all: &Children<'m>, state: StateId) -> Vec<Warning> {
    let (model, Child { pushes, pops, exits, is_plain_target, .. }) = (facts.model, &all[&state]);
    let is_initial = |state: StateId| facts.reach.is_initial[state.index()];
    let pusher = |push: &&Rule| sibling_around(facts, state, push.source);
    // A rule outside its siblings can push it over any of them, and most often over the one in which they start.
    let is_over_any = pushes.iter().any(|push| pusher(push).is_none() && !model.contains(state, push.source));
    let siblings = model.state(facts.tree.parent(state)).children.iter().copied();
    let siblings = siblings.filter(|&it| is_over_any && model.state(it).kind != StateKind::Final);
    let usual = siblings.clone().take(MOST_RULES).min_by_key(|&it| !is_initial(it)).filter(|&it| it != state);
    let only = siblings.clone().find(|&it| it != state).filter(|_| siblings.take(3).count() == 2);
    // The states right beneath it, and all that can be further down.
    let direct: BTreeSet<_> = pushes.iter().filter_map(pusher).chain(only).collect();
    let (mut beneath, mut pending) = (BTreeSet::new(), Vec::from_iter(direct.clone()));
    while let Some(lower) = pending.pop().filter(|_| beneath.len() < MOST_RULES) {
        let pushes = all.get(&lower).map_or(&[][..], |lower| &lower.pushes).iter().take(MOST_RULES);
        if lower != state && beneath.insert(lower) {
            pending.extend(pushes.filter_map(pusher));
        }
    }

    let leads_back = |&(rule, to): &Exit<'m>| {
        let is_toggle = shares_event(rule, pushes);
        match pops.is_empty() {
            true => beneath.contains(&to) || is_over_any && is_toggle,
            false if pops.iter().take(MOST_RULES).any(|pop| shares_cause(facts, rule, pop)) => false,
            // Where `pop` would lead too, and its author knows `pop`, another event is taken to mean a restart.
            false if direct.contains(&to) && !rule.is_polled() => is_toggle,
            // If it can be entered with nothing suspended, it needs a way out other than `pop`.
            false if beneath.contains(&to) => is_toggle || !is_plain_target && !is_initial(state),
            false => is_over_any && is_toggle,
        }
    };
    let mut suspects: Vec<_> = exits.iter().copied().filter(leads_back).collect();
    if suspects.is_empty() && pops.is_empty() {
        let is_back = |to| beneath.contains(&to) || is_over_any && is_initial(to) && to != state;
        if let Some(warning) = detour(facts, all, state, is_back) {
            return vec![warning];
        }
        // Nothing ever resumes what is suspended, so the likeliest of the ways out was meant to.
        let has_life = |to| is_initial(to) || !model.state(to).rules.is_empty() || !model.state(to).children.is_empty();
        suspects.extend(exits.iter().filter(|it| is_over_any && has_life(it.1)).min_by_key(|it| !is_initial(it.1)));
    }
    // A rule outside it serves other states too. So it counts only if it toggles, or nothing else leads back.
    let is_only_way = suspects.is_empty() && pops.is_empty();
    let lower = direct.iter().copied().chain(usual).filter_map(|to| Some((to, all.get(&to)?)));
    for (to, id) in lower.flat_map(|(to, it)| it.from_outside.iter().map(move |&id| (to, id))).take(MOST_RULES) {
        let rule = model.rule(id);
        let is_taken = (rule.force || !takes_first(facts, state, rule)) && facts.may_hold(state, facts.applies(id));
        if is_taken && (is_only_way || shares_event(rule, pushes)) && !shares_event(rule, pops) {
            suspects.push((rule, to));
        }
    }

    let describe = |(rule, to): Exit<'m>| {
        let push = pushes.iter().take(MOST_RULES).find(|push| pusher(push) == Some(to)).unwrap_or(&pushes[0]);
        let (name, target) = (facts.tree.name(state), facts.tree.name(to));
        let pop =
            if beneath.contains(&to) && !direct.contains(&to) { format!("pop to {target}") } else { "pop".into() };
        let place = if model.contains(state, rule.source) { String::new() } else { format!(" in `{name}`") };
        let help = format!("write `-> {pop}`{place}; if a fresh start is meant, add `reenter {target}`");
        Warning::at_rule(rule, message(name, "", target), help).related(push.span, "the push")
    };
    suspects.into_iter().map(describe).collect()
}

fn message(state: &str, way: &str, to: &str) -> String {
    format!("this plain transition exits what `{state}` suspended, so {way}`{to}` starts afresh and does not resume")
}

/// The warning for the shortest way back through other siblings, unless a rule leads straight back.
fn detour(facts: &Facts<'_>, all: &Children<'_>, state: StateId, is_back: impl Fn(StateId) -> bool) -> Option<Warning> {
    let exits_of = |state| all.get(&state).into_iter().flat_map(|child| &child.exits).take(MOST_DETOURS).copied();
    // The first and the last transition of each way.
    let (mut pending, mut seen) = (VecDeque::from_iter(exits_of(state).map(|exit| (exit, exit))), BTreeSet::new());
    let ((rule, via), (back, to)) = loop {
        let (first, last) = pending.pop_front()?;
        if is_back(last.1) {
            break Some((first, last)).filter(|_| first.1 != last.1)?;
        } else if seen.len() < MOST_DETOURS && last.1 != state && seen.insert(last.1) {
            pending.extend(exits_of(last.1).map(|next| (first, next)));
        }
    };
    let [state, via, to] = [state, via, to].map(|state| facts.tree.name(state));
    let fresh = format!("if a fresh start is meant, enter `{state}` without `push`");
    let help = format!("make `{via}` a child of `{state}` and end with `-> pop`; {fresh}");
    let warning = Warning::at_rule(rule, message(state, &format!("after `{via}`, "), to), help);
    Some(warning.related(back.span, "this leads back"))
}

fn children<'m>(facts: &Facts<'m>) -> Children<'m> {
    let (model, tree) = (facts.model, &facts.tree);
    let (mut all, mut replacements) = (Children::new(), Vec::new());
    for (_, rule) in facts.live_rules() {
        match &rule.movement {
            Some(Move::Push(target)) => all.entry(target.state).or_default().pushes.push(rule),
            Some(Move::Pop(state)) => all.entry(*state).or_default().pops.push(rule),
            Some(Move::Replace(target)) => replacements.push((target.state, rule)),
            // It is a way back for each state in which it can be taken.
            Some(Move::PopTo(target)) => {
                let siblings = model.state(tree.parent(target.state)).children.iter().take(MOST_RULES);
                let own = sibling_around(facts, target.state, rule.source);
                let states = own.iter().chain(siblings.filter(|_| own.is_none()));
                states.for_each(|&state| all.entry(state).or_default().pops.push(rule));
            }
            Some(Move::Best(..) | Move::Go(..)) | None => {}
        }
    }
    // A state that replaces another lies over what that one did. The second pass follows those written out of order.
    for &(state, rule) in replacements.iter().chain(&replacements) {
        let replaced = sibling_around(facts, state, rule.source).and_then(|replaced| all.get(&replaced));
        let inherited: Vec<_> = replaced.iter().flat_map(|it| it.pushes.iter().copied().take(MOST_DETOURS)).collect();
        all.entry(state).or_default().pushes.extend(inherited);
    }
    for (id, rule) in facts.live_rules() {
        let Some(Move::Go(targets, None)) = &rule.movement else { continue };
        let within = taken_in(rule);
        // Arguments, like `reenter`, ask for a fresh start.
        for target in targets.iter().filter(|target| target.args.is_empty() && tree.may_be_suspended(target.state)) {
            for to in tree.apart_from(target.state, within).filter(|&to| tree.has_stack(tree.parent(to))) {
                all.entry(to).or_default().is_plain_target = true;
                match sibling_around(facts, to, within) {
                    _ if model.state(to).kind == StateKind::Final => {}
                    Some(left) => all.entry(left).or_default().exits.push((rule, to)),
                    // A `when` is satisfied while its target is suspended.
                    None if rule.is_satisfiable() || tree.exclusive(within, to) => {}
                    None => all.entry(to).or_default().from_outside.push(id),
                }
            }
        }
    }
    all
}

/// Whether a transition is written for the same occasion as a `pop`: as the other case of a guard, or for an empty stack.
fn shares_cause(facts: &Facts<'_>, rule: &Rule, pop: &Rule) -> bool {
    let is_alike = match (rule.timer(), pop.timer()) {
        (Some(length), Some(sooner)) => length == sooner || length.constant() >= sooner.constant(),
        (None, None) if rule.is_polled() => match (&rule.trigger, &pop.trigger) {
            (Trigger::Finish(run), Trigger::Finish(other)) => run == other,
            _ => pop.is_polled() && rule.condition == pop.condition,
        },
        _ => shares_event(rule, &[pop]),
    };
    is_alike && facts.model.contains(rule.source, pop.source)
}

//! What an edit would do to any save, from the two charts alone.

use alloc::collections::BTreeSet;

use super::catalog::{Namer, rules_of};
use super::matching::{Matches, check_name};
use super::report::{Finding, Findings, Migration};
use crate::error::Error;
use crate::outline::{Length, Outline, RuleId, StateId};

/// Every change that loading a save of `old` into `new` can report, for some machine that it concerns.
///
/// Each chart comes with whether it defers or buffers each of its events.
///
/// # Errors
/// If `new` would refuse those saves.
pub fn diff((old, waited): (&Outline, &[bool]), (new, waits): (&Outline, &[bool])) -> Result<Migration, Error> {
    check_name(&old.states[0].name, new)?;
    let catalog = Namer::complete(old).catalog;
    let matches = Matches::new(&catalog, new);
    let mut findings = Findings::default();
    let mut note = |applies: bool, finding| {
        if applies {
            findings.add(finding);
        }
    };
    let carried: BTreeSet<_> = matches.states.iter().flatten().copied().collect();

    for ((id, before), &found) in (0..).zip(old.states.iter()).zip(&matches.states) {
        let Some(state) = found else {
            note(true, Finding::Exited(id));
            continue;
        };
        let after = new.state(state);
        note(before.name != after.name, Finding::Renamed(id));
        note(matches.states[before.parent.index()] != Some(after.parent), Finding::Moved(id));
        note(before.kept.below.is_some() && after.kept.below.is_none(), Finding::Unstacked(id));
        note(before.is_parallel && !after.is_parallel, Finding::Serialized(id));
        note(!before.is_final && after.is_final && after.parent == StateId::CHART, Finding::NewlyFinal(state));
        note(before.last == StateId(id) && after.last != state && !after.is_parallel, Finding::NewChildren(state));
        for region in new.children(state).filter(|_| after.is_parallel) {
            note(!before.is_parallel || !carried.contains(&region), Finding::NewRegion(region));
        }
        note(before.kept.time && !after.kept.time, Finding::LostTime(id));
        note(!before.kept.time && after.kept.time, Finding::NewTime(state));
        note(before.kept.has_left.is_some() && after.kept.has_left.is_none(), Finding::LostSince(id));
        note(before.kept.has_left.is_none() && after.kept.has_left.is_some(), Finding::NewSince(state));
        note(before.kept.history.is_none() && after.kept.history.is_some(), Finding::NewHistory(state));
        let has_left_it = |child: StateId| matches.states[child.index()].is_none_or(|it| new.state(it).parent != state);
        let loses_a_child = !after.is_parallel && old.children(StateId(id)).any(has_left_it);
        note(
            before.kept.history.is_some() && (after.kept.history.is_none() || loses_a_child),
            Finding::LostHistory(id),
        );
    }

    let is_carried = |state: u32| matches.states[state as usize].is_some();
    (0..).zip(&matches.inputs).for_each(|(id, found)| note(found.is_none(), Finding::LostInput(id)));
    for (id, found) in (0..).zip(&matches.events).filter(|&(id, _)| waited[id as usize]) {
        note(found.is_none(), Finding::LostEvent(id));
        note(found.is_some_and(|event| !waits[event.index()]), Finding::Unheld(id));
    }
    for ((id, var), found) in (0..).zip(&catalog.vars).zip(&matches.vars) {
        note(found.is_none() && is_carried(var.state), Finding::LostVar(id));
    }
    let [inputs, vars] = [&matches.inputs, &matches.vars].map(|ids| BTreeSet::from_iter(ids.iter().flatten()));
    (0..new.inputs.len() as u32).for_each(|id| note(!inputs.contains(&id), Finding::NewInput(id)));
    for (id, var) in (0..).zip(new.vars.iter()) {
        note(!vars.contains(&id) && carried.contains(&var.state), Finding::NewVar(id));
    }

    // The catalog lists the rules in this order too.
    let lengths =
        old.rules.iter().zip(rules_of(old)).flat_map(|(rule, [_, once])| {
            rule.timer.map(|timer| Some(timer.length)).into_iter().chain(once.map(|_| None))
        });
    let mut timers = BTreeSet::new();
    for (((id, rule), found), length) in (0..).zip(&catalog.rules).zip(&matches.rules).zip(lengths) {
        note(found.is_none() && is_carried(rule.state), Finding::LostRule(id));
        if let Some((found, before)) = found.zip(length) {
            timers.insert(found);
            note(new.rules[found.index()].timer.is_some_and(|it| differs(before, it.length)), Finding::Retimed(found));
        }
    }
    for (id, rule) in (0..).map(RuleId).zip(new.rules.iter()) {
        note(rule.timer.is_some() && carried.contains(&rule.source) && !timers.contains(&id), Finding::NewTimer(id));
    }
    note(old.generator.is_some() && new.generator.is_none(), Finding::LostGenerator);
    note(old.generator.is_none() && new.generator.is_some(), Finding::NewGenerator);
    Ok(findings.into_report(&catalog, &matches, new))
}

fn differs(before: Length, after: Length) -> bool {
    match (before, after) {
        (Length::Fixed(a), Length::Fixed(b)) => a != b,
        (Length::Varying { formula: a, .. }, Length::Varying { formula: b, .. }) => a != b,
        _ => true,
    }
}

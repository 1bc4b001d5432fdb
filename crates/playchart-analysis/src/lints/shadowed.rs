//! `shadowed-rule`: a rule that something else always outranks.

use foldhash::HashSet;
use playchart_compiler::model::Rule;
use playchart_compiler::source::Span;

use super::warning::{Warning, listed};
use crate::structure::{Cause, Facts, events_of};

pub fn find(facts: &Facts<'_>) -> Vec<Warning> {
    let rules = || facts.tree.each_rule().filter(|(_, rule)| facts.reach.entered[rule.source.index()]);
    // A rule of a sub-chart is of use if it is in any copy.
    let mut of_use = HashSet::default();
    for (id, rule) in rules() {
        let shadows = &facts.shadows[id.index()];
        let free = events_of(rule).filter(|event| shadows.binary_search_by_key(event, |shadow| shadow.0).is_err());
        of_use.extend(free.map(|event| (rule.span, event)));
    }
    let mut warnings = Vec::new();
    for (id, rule) in rules() {
        let shadows = facts.shadows[id.index()].iter().filter(|shadow| !of_use.contains(&(rule.span, shadow.0)));
        let shadows: Vec<_> = shadows.collect();
        // An `on *` is meant to take only what the other rules leave.
        let is_meant = rule.is_wildcard && shadows.len() < rule.events().len();
        let Some(&&(_, cause)) = shadows.first().filter(|_| !is_meant) else { continue };
        let events = shadows.iter().filter_map(|shadow| shadow.0);
        let events = listed(events.map(|event| format!("`{}`", facts.model.events[event.index()].name.text)), 3);
        let scope = if shadows.len() < rule.events().len() { format!(" for {events}") } else { String::new() };
        let (why, help, related) = explain(facts, rule, cause);
        let warning = Warning::at_rule(rule, format!("this rule is never taken{scope}, because {why}"), help);
        warnings.push(Warning { related, ..warning });
    }
    warnings
}

type Related = Option<(Span, &'static str)>;

fn explain(facts: &Facts<'_>, rule: &Rule, cause: Cause) -> (String, &'static str, Related) {
    const OUTRANKED: &str = "another one is chosen first whenever it is ready";
    let state = facts.tree.name(rule.source);
    let rival = match cause {
        Cause::Rule(rival) | Cause::Rules(rival) => facts.model.rule(rival),
        Cause::Inside if rule.is_polled() => {
            let why = format!("a rule inside `{state}` is always ready before it");
            return (why, "inner rules come first; write `force` before it, or remove it", None);
        }
        Cause::Inside => {
            let why = format!("the states inside `{state}` always take or defer the event first");
            return (why, "write `force` to come before them, or `also on` to run a block as well; or remove it", None);
        }
        Cause::Locks => {
            let why = format!("whenever it is ready, a `lock` inside `{state}` stops it");
            return (why, "write `force` before it, or let the locks end with `lock while`", None);
        }
    };
    let (why, help) = if rival.timer().is_some() {
        ("a timer always leaves the state before then", "change one of the two times, or give that timer a guard")
    } else if rival.is_polled() && !rule.is_polled() {
        (
            "a `when` is taken before any event can find its guard true",
            "change its guard, or give the `when` a narrower condition",
        )
    } else if rule.continues && rival.source == rule.source && rival.force == rule.force {
        ("an earlier condition is true whenever its own is", "put the narrowest condition first, or remove it")
    } else if rival.force && !rule.force || rival.source != rule.source {
        (OUTRANKED, "`force` rules come first, from the outside in; give that one a guard, or remove this one")
    } else {
        (OUTRANKED, "the first ready rule wins; put this one first, give that one a guard, or join the two")
    };
    let label =
        if matches!(cause, Cause::Rule(_)) { "this one wins" } else { "this one and those before it leave no case" };
    (why.into(), help, Some((rival.span, label)))
}

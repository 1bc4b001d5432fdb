//! `unreachable-state` and `impossible-rule`: states and rules that no play reaches.
//!
//! A part of a sub-chart counts as reached if it is in any copy, since its constants may switch it off in another.

use foldhash::{HashMap, HashSet};
use playchart_compiler::model::{Expr, Initial, Rule};
use playchart_compiler::source::Span;
use playchart_core::outline::StateId;

use super::warning::{Warning, keyword};
use crate::structure::{Facts, known_from_tree};

pub fn states(facts: &Facts<'_>) -> Vec<Warning> {
    let (model, tree, entered) = (facts.model, &facts.tree, &facts.reach.entered);
    let reached = reached_states(facts);
    let mut ways_in = HashMap::<StateId, &Rule>::default();
    for rule in &model.rules {
        for target in rule.targets() {
            let way = tree.apart_from(target.state, rule.source).take_while(|state| !entered[state.index()]);
            way.for_each(|state| _ = ways_in.entry(state).or_insert(rule));
        }
    }
    let outermost = model.each_state().filter(|(_, state)| entered[state.parent.index()]);
    let unreached = outermost.filter(|(_, state)| !reached.contains(&state.name.span));
    let warning = |id: StateId| {
        let (name, span, parent) = (tree.name(id), model.state(id).name.span, tree.parent(id));
        let message = format!("no play can enter `{name}`, so nothing in it ever runs");
        let remedy = |first: &str| format!("{first}, or remove it; if only the game's `goto` leads here, allow this");
        match (ways_in.get(&id), &model.state(parent).initial) {
            (Some(rule), _) => {
                let label = match entered[rule.source.index()] {
                    true => "this leads there, but is never taken",
                    false => "this leads there, but from a state that is never entered",
                };
                Warning::new(span, id, message, remedy("open a way to it")).related(rule.span, label)
            }
            (None, Initial::Best(_, scores) | Initial::Random(scores)) if scores.iter().any(|it| it.0 == id) => {
                let warning = Warning::new(span, id, message, remedy("give it a score or a weight that can win"));
                warning.related(keyword(facts.model, parent, "initial"), "this never picks it")
            }
            (None, _) => Warning::new(span, id, message, remedy(&format!("add a rule with `-> {name}`"))),
        }
    };
    unreached.map(|(id, _)| warning(id)).collect()
}

fn reached_states(facts: &Facts<'_>) -> HashSet<Span> {
    let states = facts.model.states.iter().zip(&facts.reach.entered);
    states.filter(|state| *state.1).map(|state| state.0.name.span).collect()
}

pub fn rules(facts: &Facts<'_>) -> Vec<Warning> {
    let (model, reached) = (facts.model, reached_states(facts));
    let taken: HashSet<_> = facts.live_rules().map(|(_, rule)| rule.span).collect();
    let mut warnings = Vec::new();
    for (id, rule) in facts.tree.each_rule().filter(|(_, rule)| !taken.contains(&rule.span)) {
        let Some(condition) = &rule.condition else { continue };
        // The warning for an unreachable target points to the rule already.
        let is_reported = rule.targets().iter().any(|target| !reached.contains(&model.state(target.state).name.span));
        let may_hold = || facts.may_hold(rule.source, [facts.readiness.guards[id.index()]].into_iter());
        if is_reported || !facts.reach.entered[rule.source.index()] || has_switch(condition) || may_hold() {
            continue;
        }
        let mut why = "check its comparisons, and that something gives its variables the values it needs";
        condition.each(&mut |part| match part {
            Expr::Done(_) if facts.reach.known(model, part).is_some() => {
                why = "`done` needs a `final` child of this state, or of each of its regions, that can be entered";
            }
            Expr::Active(_) | Expr::Since(_) if known_from_tree(&facts.tree, rule.source, part).is_some() => {
                why = "the rule is tried only while its own state is active, which settles what it asks of another";
            }
            _ => {}
        });
        let message = "this rule is never taken, because its condition is never true";
        warnings.push(Warning::at_rule(rule, message, format!("correct the condition, or remove the rule: {why}")));
    }
    warnings
}

/// Whether a constant such as `DEBUG` has a say in a condition. Then it is false by design.
fn has_switch(condition: &Expr) -> bool {
    match condition {
        Expr::All(parts) | Expr::Any(parts) => parts.iter().any(has_switch),
        _ => condition.constant().is_some(),
    }
}

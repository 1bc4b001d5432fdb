//! `unhandled-result`: a result of a task that no rule takes, in a state that waits for it.

use playchart_compiler::model::{Expr, Rule, Trigger};
use playchart_core::outline::{RuleId, RunId, StateId};
use playchart_core::{Type, Value};

use super::transitions::leaves;
use super::warning::Warning;
use crate::structure::{Facts, GameValues, Term, task_of};
use crate::values::{Partition, Values, example, kind_of};

/// How many results are tried, and how many rules are looked at for another way out.
const MOST_TRIED: usize = 256;

pub fn find(facts: &Facts<'_>) -> Vec<Warning> {
    let (model, mut warnings) = (facts.model, Vec::new());
    for (id, run) in (0..).map(RunId).zip(&model.runs).filter(|(_, run)| facts.reach.entered[run.state.index()]) {
        let Some(ty) = task_of(model, id).result else { continue };
        let rules: Vec<_> = facts.tree.rules_of(run.state).filter(|(_, rule)| awaits(rule, id)).collect();
        if !rules.iter().any(|(_, rule)| rule.movement.is_some()) || has_other_way_out(facts, id) {
            continue;
        }
        if let Some(word) = unhandled(facts, id, ty, &rules) {
            let (task, state) = (&task_of(model, id).name.text, facts.tree.name(run.state));
            let result = Value::from_word(ty, word);
            let message = format!("no rule takes the result {result} of `{task}`, so `{state}` then waits for ever");
            let help = format!("add `on {task}({result}) -> ...`, or `on {task} -> ...` last for every other result");
            warnings.push(Warning::new(run.span, run.state, message, help));
        }
    }
    warnings
}

fn awaits(rule: &Rule, run: RunId) -> bool {
    matches!(rule.trigger, Trigger::Finish(other) if other == run)
}

/// Whether the state can move on with no event: by another rule of its own or inside it, or by a timer around it.
fn has_other_way_out(facts: &Facts<'_>, run: RunId) -> bool {
    let (model, tree, state) = (facts.model, &facts.tree, facts.model.runs[run.index()].state);
    let places = tree.outward(state).chain(tree.inside(state).map(StateId));
    places.flat_map(|place| tree.rules_of(place)).take(MOST_TRIED).any(|(id, rule)| {
        let is_near = rule.timer().is_some() || rule.is_polled() && model.contains(state, rule.source);
        facts.reach.rules[id.index()] && is_near && leaves(facts, rule, state) && !awaits(rule, run)
    })
}

/// A result for which every guard is false, whatever else it reads. One is tried on each side of each constant.
fn unhandled(facts: &Facts<'_>, run: RunId, ty: Type, rules: &[(RuleId, &Rule)]) -> Option<u64> {
    let (model, kind, leaf) = (facts.model, kind_of(ty), Expr::TaskResult(ty, run));
    let (range, mut constants) = (GameValues::Declared.known(model, &leaf)?.ordered_hull()?, vec![0]);
    let mut note = |part: &Expr| constants.extend(if let Expr::Const(_, word) = *part { Some(word) } else { None });
    rules.iter().flat_map(|(_, rule)| &rule.condition).for_each(|guard| guard.each(&mut note));
    let classes = Partition::around(kind, constants).split(range).into_iter().take(MOST_TRIED);
    classes.map(|class| example(kind, class)).find(|&word| {
        let known = |part: &Expr| (*part == leaf).then(|| Values::only(kind, word));
        let domain = |term: &Term| Some(term.estimate(model, &known));
        !rules.iter().any(|&(id, _)| facts.logic.may_hold(&facts.tree, facts.applies(id), &domain))
    })
}

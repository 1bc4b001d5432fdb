//! `zero-weights`: an `initial random` that can find no weight above zero.

use playchart_compiler::model::{Bounds, Expr, Initial, Model};
use playchart_core::outline::RuleId;
use playchart_core::plan::Kind;
use playchart_core::{Type, Word};

use super::warning::{Warning, keyword};
use super::witness::{Run, Suspicion, confirm};
use crate::structure::{ByState, Facts, estimate};
use crate::values::{kind_of, rank_of};

const MOST_WAYS_IN: usize = 8;

pub fn find(facts: &Facts<'_>) -> Vec<Warning> {
    let (model, mut suspicions) = (facts.model, Vec::new());
    let targets = facts.live_rules().flat_map(|(id, rule)| rule.targets().iter().map(move |it| (it.state, id)));
    let ways_in: ByState<RuleId> = targets.collect();
    let may_be_zero = |weight: &Expr| {
        let weights = estimate(model, weight, &|leaf| facts.reach.known(model, leaf)).ordered_hull();
        weights.is_some_and(|weights| weights.low <= rank_of(Kind::Float, 0))
    };
    for (id, state) in model.each_state().filter(|(id, _)| facts.reach.entered[id.index()]) {
        let Initial::Random(weights) = &state.initial else { continue };
        if !weights.iter().all(|weight| may_be_zero(&weight.1)) {
            continue;
        }
        // A guard on every way in can rule the case out.
        let mut ways: Vec<_> = ways_in.of(id).take(MOST_WAYS_IN).map(|&it| (model.rule(it).source, vec![it])).collect();
        if ways.is_empty() || facts.reach.is_initial[id.index()] {
            ways = vec![(id, Vec::new())];
        }
        let judge = move |run: &Run<'_>| {
            run.space.last_run().zero_weights.iter().find(|&&state| state == id)?;
            let (case, first) = (run.case(), facts.tree.name(weights[0].0));
            let message = format!("no weight is above zero{case}, and then `{first}` is entered every time");
            let help = "add a child with a small constant weight for that case, or a floor such as `max(weight, 0.01)`";
            Some(Warning::new(keyword(model, id, "initial"), id, message, help))
        };
        let suspicion = |(place, rules): (_, Vec<_>)| Suspicion::new(model, vec![place], &rules, judge);
        suspicions.extend(ways.into_iter().map(|way| suspicion(way).reading(weights.iter().map(|weight| &weight.1))));
    }
    if suspicions.is_empty() { Vec::new() } else { confirm(facts, &without_negatives(model.clone()), suspicions) }
}

/// Gives a range from zero up to each number from the game that has none, unless it starts below zero.
/// `1 + anger` can be zero, but hardly anyone means the parts of a weight to be negative.
fn without_negatives(mut model: Model) -> Model {
    let fill = |range: &mut Option<Bounds>, ty, first| {
        let high = match ty {
            Type::Int => 1_000_000_i32.to_word(),
            Type::Float => 1e6_f32.to_word(),
            _ => return,
        };
        let kind = kind_of(ty);
        if (rank_of(kind, 0)..=rank_of(kind, high)).contains(&rank_of(kind, first)) {
            range.get_or_insert(Bounds { low: 0, high });
        }
    };
    model.inputs.iter_mut().for_each(|input| fill(&mut input.range, input.ty, input.initial));
    model.functions.iter_mut().for_each(|it| fill(&mut it.range, it.result.unwrap_or(Type::Bool), 0));
    for event in &mut model.events {
        event.ranges.iter_mut().zip(&event.params).for_each(|(range, param)| fill(range, param.1, 0));
    }
    model
}

//! Puts a chart's `let`s, tags and `ago`s into the one form that the analyses know.

use foldhash::HashMap;
use playchart_compiler::model::{Expr, Model, Setting, Tag};
use playchart_core::outline::StateId;

use super::roots::{each_part, each_root};

/// How many terms all the uses of `let`s and tags may have together. Each use gets a copy.
pub const MOST_WRITTEN_OUT: u64 = 1_000_000;

/// The same chart with no `let`, and with one index for all the `ago`s that are always equal. A tag is left as a mere
/// choice among values: each setting names its state in its condition, where a walk finds it.
///
/// `None` if that is too large.
pub fn write_out(chart: &Model) -> Option<Model> {
    let mut model = Model { tags: Vec::new(), ..chart.clone() };
    let mut terms = 0;
    each_expression(&mut model, &mut |value| {
        value.walk(&mut |part| part.shared().inspect(|shared| terms += u64::from(shared.1.terms)).is_none());
    });
    if terms > MOST_WRITTEN_OUT {
        return None;
    }
    let (mut clocks, mut firsts) = (Vec::<StateId>::new(), HashMap::default());
    for (id, state) in chart.each_state() {
        clocks.push(clocks.get(state.parent.index()).copied().filter(|_| state.pace.is_none()).unwrap_or(id));
    }
    let sequences = (0..).zip(&chart.sequences);
    let first_alike: Vec<u32> =
        sequences.map(|(at, it)| *firsts.entry((clocks[it.state.index()], &it.events)).or_insert(at)).collect();
    substitute(&mut model, |part| match part {
        Expr::Ago(sequence) => Some(Expr::Ago(first_alike[*sequence as usize])),
        Expr::Tag(tag) => {
            let mut tag = Tag::clone(tag);
            for Setting { state, condition, .. } in &mut tag.settings {
                let is_active = Expr::Active(std::mem::replace(state, StateId::CHART));
                *condition = Some(Expr::All([is_active].into_iter().chain(condition.take()).collect()));
            }
            Some(Expr::Tag(tag.into()))
        }
        _ => None,
    });
    Some(model)
}

/// Replaces each part of an expression for which `by` gives another, in the promises too.
pub fn substitute(model: &mut Model, mut by: impl FnMut(&Expr) -> Option<Expr>) {
    each_expression(model, &mut |value| each_part(value, &mut |part| by(part).into_iter().for_each(|new| *part = new)));
}

/// Visits the roots and the promises.
fn each_expression(model: &mut Model, visit: &mut impl FnMut(&mut Expr)) {
    each_root(model, &mut |value, _, _| visit(value));
    model.states.iter_mut().flat_map(|state| &mut state.promises).for_each(|promise| visit(&mut promise.1));
}

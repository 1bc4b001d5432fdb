//! Removes the actions, and every value that has no bearing on a transition, a held event or a promise.

use foldhash::HashSet;
use playchart_compiler::model::{Expr, Initial, Model, Stmt};
use playchart_core::{Type, Word};

use super::place::Place;
use super::roots::{Sink, each_root, retain_statements};
use crate::structure::{leaves, mentions};

/// Values are followed through at most this many variables in a row.
pub const MOST_ROUNDS: usize = 32;

/// What is read by the code that is kept.
#[derive(Default, PartialEq)]
struct Live {
    places: HashSet<Place>,
    /// Whether any draw is. Then the others must stay too, since each moves the generator on.
    draws: bool,
}

fn is_draw(part: &Expr) -> bool {
    matches!(part, Expr::Random(..))
}

/// It begins with nothing live, and keeps more in each round until that reads nothing new, or else keeps all.
pub fn without_dead_code(model: &Model) -> Model {
    let mut live = Live::default();
    for _ in 0..MOST_ROUNDS {
        let mut kept = keeping(model, |place| live.places.contains(&place), live.draws);
        let draws = model.states.iter().any(|state| matches!(state.initial, Initial::Random(_)));
        let mut read = Live { draws, ..Live::default() };
        each_root(&mut kept, &mut |value, _, context| {
            value.each(&mut |part| read.places.extend(Place::read_by(part, context)));
            read.draws |= mentions(value, is_draw);
        });
        if read == live {
            return kept;
        }
        live = read;
    }
    keeping(model, |_| true, true)
}

fn keeping(model: &Model, is_live: impl Fn(Place) -> bool, keeps_draws: bool) -> Model {
    let mut kept = model.clone();
    each_root(&mut kept, &mut |value, sink, _| {
        let ty = match Place::written_by(sink) {
            Some(place) if !is_live(place) => place.ty(model),
            None if sink == Sink::Argument => Type::Id,
            _ => return,
        };
        let draws = if keeps_draws { leaves([&*value]).iter().filter(|it| is_draw(it)).count() } else { 0 };
        *value = filler(ty, draws);
    });
    let draws = |value: &Expr| keeps_draws && mentions(value, is_draw);
    retain_statements(&mut kept, &|stmt| match stmt {
        Stmt::Assign(var, value) => is_live(Place::Var(*var)) || draws(value),
        Stmt::Act(_, args) => args.iter().any(draws),
        Stmt::If(arms, otherwise) => !otherwise.is_empty() || arms.iter().any(|arm| !arm.1.is_empty() || draws(&arm.0)),
        Stmt::Raise(..) | Stmt::Discard(_) => true,
    });
    kept
}

/// A value that is always the same, and takes this many draws. A `float` is not zero, since there are two of those.
fn filler(ty: Type, draws: usize) -> Expr {
    let constant = Expr::Const(ty, if ty == Type::Float { 1.0_f32.to_word() } else { 0 });
    (0..draws).fold(constant.clone(), |value, _| Expr::Random(ty, Box::new([value, constant.clone()])))
}

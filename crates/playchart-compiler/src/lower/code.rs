//! Short ways to write the statements and values of a plan.

use playchart_core::outline::{SlotId, StateId};
use playchart_core::plan::{ARGUMENT, Expr, Local, Place, RESULT, Range, Stmt};

/// With room for a usual procedure. Growing it step by step would slow down the loading of a large chart.
pub(super) fn new_body() -> Vec<Stmt> {
    Vec::with_capacity(8)
}

pub(super) fn read(slot: SlotId) -> Expr {
    Expr::Read(Place::Slot(slot))
}

pub(super) fn set(slot: SlotId, value: Expr) -> Stmt {
    Stmt::Set(Place::Slot(slot), value)
}

pub(super) fn read_local(local: Local) -> Expr {
    Expr::Read(Place::Local(local))
}

pub(super) fn set_local(local: Local, value: Expr) -> Stmt {
    Stmt::Set(Place::Local(local), value)
}

pub(super) fn argument() -> Expr {
    read_local(ARGUMENT)
}

pub(super) fn give(value: Expr) -> Stmt {
    set_local(RESULT, value)
}

pub(super) fn state_word(state: StateId) -> Expr {
    Expr::word(state.0.into())
}

pub(super) fn is_zero(place: Place) -> Expr {
    Expr::Within(place, Range::only(0))
}

pub(super) fn is_set(local: Local) -> Expr {
    is_zero(Place::Local(local)).negated()
}

pub(super) fn only_if(condition: Expr, then: Vec<Stmt>) -> Stmt {
    Stmt::If(condition, then, Vec::new())
}

/// A switch on the argument, over ids in ascending order.
pub(super) fn by_argument(arms: impl IntoIterator<Item = (u32, Vec<Stmt>)>, otherwise: Vec<Stmt>) -> Stmt {
    let arms = arms.into_iter().filter(|(_, body)| !body.is_empty());
    Stmt::Switch(Place::Local(ARGUMENT), arms.map(|(id, body)| (Range::only(id.into()), body)).collect(), otherwise)
}

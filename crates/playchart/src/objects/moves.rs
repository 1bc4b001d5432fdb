//! What a hook asks of its machine.

use super::type_map::StateType;

/// A change of state that a hook asks for. The machine takes it after the hook has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "a transition is taken only if the hook returns it"]
pub struct Move(pub(super) MoveKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MoveKind {
    Go(&'static StateType),
    Push(&'static StateType),
    Replace(&'static StateType),
    Pop,
    PopTo(&'static StateType),
}

impl Move {
    /// Goes to `S` by the shortest way: active states around `S` stay, and `S` restarts if it is active.
    pub fn go<S: 'static>() -> Self {
        Self(MoveKind::Go(StateType::of::<S>()))
    }

    /// Enters `S` and suspends its active sibling, which keeps its fields and its time until a [`pop`](Self::pop).
    ///
    /// If `S` is itself suspended, it exits along with everything above it on the stack, and is entered afresh.
    /// If `S` is active, or its parent is not, this is the same as [`go`](Self::go).
    pub fn push<S: 'static>() -> Self {
        Self(MoveKind::Push(StateType::of::<S>()))
    }

    /// Does what [`push`](Self::push) does, but the active sibling of `S` exits. The suspended ones stay.
    pub fn replace<S: 'static>() -> Self {
        Self(MoveKind::Replace(StateType::of::<S>()))
    }

    /// Exits the active sibling of `S` and those that were suspended after `S`, and resumes `S`.
    ///
    /// Unless `S` is suspended and its parent is active, it is as if the hook had not asked.
    pub fn pop_to<S: 'static>() -> Self {
        Self(MoveKind::PopTo(StateType::of::<S>()))
    }

    /// Exits the nearest state, the one that asks or one around it, that has a suspended sibling, and resumes the
    /// sibling that was suspended last.
    ///
    /// With nothing to resume, it is as if the hook had not asked: an event bubbles on.
    /// [`Registration::catches_pop`](super::Registration::catches_pop) limits how far out the search goes.
    #[inline]
    pub fn pop() -> Self {
        Self(MoveKind::Pop)
    }
}

/// A state's answer to an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "a reply counts only if the hook returns it"]
#[non_exhaustive]
pub enum Reply {
    /// The event bubbles on to the parent.
    Pass,
    /// The event is used up, and the active states stay.
    Handled,
    /// The event is used up, and the machine takes this transition.
    Move(Move),
}

impl Reply {
    /// Handles the event with [`Move::go`].
    pub fn go<S: 'static>() -> Self {
        Self::Move(Move::go::<S>())
    }

    /// Handles the event with [`Move::push`].
    pub fn push<S: 'static>() -> Self {
        Self::Move(Move::push::<S>())
    }

    /// Handles the event with [`Move::replace`].
    pub fn replace<S: 'static>() -> Self {
        Self::Move(Move::replace::<S>())
    }

    /// Handles the event with [`Move::pop_to`], or passes it if `S` cannot resume.
    pub fn pop_to<S: 'static>() -> Self {
        Self::Move(Move::pop_to::<S>())
    }

    /// Handles the event with [`Move::pop`], or passes it if there is nothing to resume.
    #[inline]
    pub fn pop() -> Self {
        Self::Move(Move::pop())
    }
}

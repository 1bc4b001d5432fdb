//! The storage of one state, allocated once and reused for every entry.

use alloc::boxed::Box;
use core::any::Any;

use super::{Clock, Game, Move, Reply, State};

/// A state with its type erased. It has a value from `enter` to `exit`.
///
/// Each hook has a method here so that running one takes a single virtual call.
pub(super) trait Slot<G: Game>: Send + Sync {
    fn name(&self) -> Option<&str>;
    fn value(&self) -> Option<&dyn Any>;
    fn enter(&mut self, context: &mut G::Context<'_>);
    fn update(&mut self, context: &mut G::Context<'_>, clock: Clock) -> Option<Move>;
    fn handle(&mut self, event: &G::Event, context: &mut G::Context<'_>, clock: Clock) -> Reply;
    fn suspend(&mut self, context: &mut G::Context<'_>, clock: Clock);
    fn resume(&mut self, context: &mut G::Context<'_>, clock: Clock);
    fn exit(&mut self, context: &mut G::Context<'_>, clock: Clock);
}

pub(super) fn filled_by<G: Game, S: State<G>>(build: impl FnMut() -> S + Send + Sync + 'static) -> Box<dyn Slot<G>> {
    Box::new(TypedSlot { state: None, build })
}

struct TypedSlot<S, F> {
    state: Option<S>,
    build: F,
}

impl<G: Game, S: State<G>, F: FnMut() -> S + Send + Sync> Slot<G> for TypedSlot<S, F> {
    fn name(&self) -> Option<&str> {
        self.state.as_ref().map(S::name)
    }

    fn value(&self) -> Option<&dyn Any> {
        Some(self.state.as_ref()?)
    }

    fn enter(&mut self, context: &mut G::Context<'_>) {
        self.state.insert((self.build)()).enter(context);
    }

    fn update(&mut self, context: &mut G::Context<'_>, clock: Clock) -> Option<Move> {
        self.state.as_mut()?.update(context, clock)
    }

    fn handle(&mut self, event: &G::Event, context: &mut G::Context<'_>, clock: Clock) -> Reply {
        self.state.as_mut().map_or(Reply::Pass, |state| state.handle(event, context, clock))
    }

    fn suspend(&mut self, context: &mut G::Context<'_>, clock: Clock) {
        if let Some(state) = &mut self.state {
            state.suspend(context, clock);
        }
    }

    fn resume(&mut self, context: &mut G::Context<'_>, clock: Clock) {
        if let Some(state) = &mut self.state {
            state.resume(context, clock);
        }
    }

    fn exit(&mut self, context: &mut G::Context<'_>, clock: Clock) {
        if let Some(mut state) = self.state.take() {
            state.exit(context, clock);
        }
    }
}

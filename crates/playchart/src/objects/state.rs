//! The two traits that a game implements.

use core::any::type_name;

use super::{Clock, Move, Reply};

/// Names the types that the states of one machine share.
///
/// Implement it for the context itself, or for a marker type if the context holds borrows.
pub trait Game: 'static {
    /// What hooks act on. Each call lends it to the machine, so it may hold borrows that last for one `'frame`.
    type Context<'frame>: ?Sized;

    /// What [`Machine::send`](super::Machine::send) takes; `()` for a machine that is only ticked.
    type Event;
}

/// One state of a machine. Every method is optional.
///
/// A value is built for each entry and dropped after the matching exit, so its fields never outlive a visit.
/// It is `Send + Sync` so that its machine is, as an engine's components must be.
#[allow(unused_variables, reason = "the names of the parameters are documentation")]
pub trait State<G: Game>: Send + Sync + 'static {
    /// What [`Machine::active`](super::Machine::active) calls this state: by default, its type without the path.
    fn name(&self) -> &str {
        without_path(type_name::<Self>())
    }

    /// Runs when the state is entered, before any child is.
    fn enter(&mut self, context: &mut G::Context<'_>) {}

    /// Runs in every tick while the state is active, before the `update` of its child.
    ///
    /// Once every `update` has run, the machine takes the move of the innermost state that asked for one.
    fn update(&mut self, context: &mut G::Context<'_>, clock: Clock) -> Option<Move> {
        None
    }

    /// Answers an event that every active state inside this one has passed.
    fn handle(&mut self, event: &G::Event, context: &mut G::Context<'_>, clock: Clock) -> Reply {
        Reply::Pass
    }

    /// Runs when a push sets the state aside, after its child has been suspended.
    fn suspend(&mut self, context: &mut G::Context<'_>, clock: Clock) {}

    /// Runs when a pop brings the state back, before its child resumes.
    fn resume(&mut self, context: &mut G::Context<'_>, clock: Clock) {}

    /// Runs once for each `enter`, after all children have exited, and even if the state is suspended.
    fn exit(&mut self, context: &mut G::Context<'_>, clock: Clock) {}
}

fn without_path(type_name: &str) -> &str {
    // Generic arguments have paths of their own.
    let arguments = type_name.find('<').unwrap_or(type_name.len());
    type_name[..arguments].rfind("::").map_or(type_name, |separator| &type_name[separator + 2..])
}

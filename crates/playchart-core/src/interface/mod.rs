//! The one interface of every single machine: compiled, loaded, live or watched. It goes by ids.
//!
//! A call that runs the chart is an [`Operation`], which a machine or a crowd carries out without knowing which it is.
//! The methods that games see are written once, in [`calls!`](crate::__calls), on top of these traits.

mod arguments;
mod calls;
mod operation;
mod origin;
mod refusal;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{Debug, Display};

pub use arguments::{AnyEvent, AnyInput, AnyState, Slots, TypedView};
pub use operation::{Finish, Goto, Operation, RecordedCall, SendEvent, Start, Stop, Tick, TickAndSleep};
pub use origin::{IdMap, Origin};
pub use refusal::Refusal;

use crate::crowd::Columns;
use crate::error::{Error, Fault};
use crate::observe::Signal;
use crate::outline::{FunctionId, Outline, TaskId};
use crate::runtime::{Backend, Clock, Execute, View};
use crate::save::{Migration, Save};
use crate::source::{Source, TagSource};
use crate::status::{Outcome, Status};
use crate::ticket::Ticket;

/// A machine's back end, data and work.
pub type Parts<'a, B> = (&'a B, &'a <B as Backend>::Data, &'a <B as Backend>::Work);

/// What one machine of the type `M` keeps between calls, alone or in a crowd.
pub type Data<M> = <<M as Instance>::Backend as Backend>::Data;

/// The machine that `can` is asked of.
pub struct Original<'a, D> {
    /// Copies its data.
    pub copy_to: &'a dyn Fn(&mut D),
    /// What it keeps besides.
    pub view: View<'a>,
}

/// What every machine can do without a game. Games cannot name it, which seals the public traits.
pub trait Instance: Clone + Debug + Display + Send + Sync + 'static {
    /// What runs it.
    type Backend: Backend<Data: Clone>;
    /// What runs a crowd of such machines.
    type Chart: Columns<Data = Data<Self>>;
    /// What turns the game's ids into the chart's own.
    type Origin: Origin<Self::Chart, Self::Slots>;
    /// The data of the compiled chart whose types it has, or `()`.
    type Slots: Slots;

    /// The machine as the run time sees it.
    fn parts(&self) -> Parts<'_, Self::Backend>;
    /// Its origin.
    fn origin(&self) -> &Self::Origin;
    /// Where its states and values are read.
    fn source(&self) -> Source<'_, Self::Slots>;
    /// The path and text of each of the chart's files, for the inspector.
    fn files(origin: &Self::Origin) -> Vec<(String, String)>;
    /// The last call that it refused, if it keeps that.
    #[inline]
    fn refusal(&self) -> Option<&Refusal> {
        None
    }

    /// Its clock, for [`Sleep`](crate::runtime::Sleep). `None` if it has none, or if every tick must be run.
    #[inline]
    fn clock_mut(&mut self) -> Option<&mut Clock> {
        None
    }

    /// Writes an input.
    ///
    /// # Errors
    /// If the value does not fit.
    fn write_input(&mut self, input: impl AnyInput<Self::Slots>) -> Result<(), Fault>;
    /// Seeds the random generator.
    fn write_seed(&mut self, seed: u64);
    /// Replaces each `id` by what `map` gives.
    fn write_ids(&mut self, map: &mut dyn FnMut(u64) -> u64);
}

/// Where a machine is in its life.
#[inline(always)]
pub fn status<M: Instance>(machine: &M) -> Status {
    M::Backend::phase(machine.parts().1).status()
}

/// Where its tags are read.
#[inline(always)]
pub fn tag_source<M: Instance>(machine: &M) -> TagSource<'_, M::Slots> {
    let (chart, data, work) = machine.parts();
    TagSource { source: machine.source(), moment: (status(machine), chart.view(data, work).now) }
}

/// Adds the details to the fault that a machine last gave.
pub fn explain<M: Instance>(machine: &M, fault: Fault) -> Error {
    let ((chart, _, work), refusal) = (machine.parts(), machine.refusal());
    refusal.filter(|refusal| refusal.fault() == fault).map_or_else(|| chart.explain(work, fault), Refusal::error)
}

/// Whether a single machine would react to an event.
///
/// # Errors
/// As for its `can`.
pub fn can<M: Run<G>, G: ?Sized>(machine: &M, event: impl AnyEvent, game: &mut G) -> Result<bool, Error> {
    let (chart, data, work) = machine.parts();
    let original = Original { copy_to: &|copy: &mut Data<M>| copy.clone_from(data), view: chart.view(data, work) };
    M::preview(machine.origin(), original, event, game)
}

/// A machine that can run in the game `G`.
#[allow(clippy::missing_errors_doc, reason = "the public calls document them")]
pub trait Run<G: ?Sized>: Instance<Chart: Execute<G>> {
    /// Carries out any call that runs the chart.
    fn run<O: Operation>(&mut self, operation: O, game: &mut G) -> Result<O::Output, Fault>;

    /// Runs [`SendEvent`]. The interpreter has a shorter way for some events.
    #[inline(always)]
    fn run_send(&mut self, event: impl AnyEvent, game: &mut G) -> Result<Outcome, Fault> {
        self.run(SendEvent::new(event), game)
    }

    /// Sends an event to a copy of a machine or an agent of this origin, and lets it only ask the game queries.
    fn preview(
        origin: &Self::Origin,
        original: Original<'_, Data<Self>>,
        event: impl AnyEvent,
        game: &mut G,
    ) -> Result<bool, Error>;

    /// Replaces the machine by a saved one.
    fn run_load(&mut self, save: &Save, game: &mut G) -> Result<Migration, Error>;

    /// Takes up an edit to the chart's files, if there is one.
    #[inline]
    fn run_reload(&mut self, _game: &mut G) -> Result<Option<Migration>, Error> {
        Ok(None)
    }

    /// The origin of a crowd after an edit, if there is one.
    #[inline]
    fn next_edit(_: &mut Self::Origin, _game: &G) -> Result<Option<Self::Origin>, Error> {
        Ok(None)
    }

    /// Calls a compiled chart's action or query, for an interpreter that stands in for that chart.
    fn call_game(_game: &mut G, _function: FunctionId, _words: &[u64], _strings: &[String]) -> u64 {
        0
    }

    /// Starts one of its tasks in the same way, or with no `words` cancels it.
    fn call_task(_game: &mut G, _task: TaskId, _ticket: Ticket, _words: Option<&[u64]>, _strings: &[String]) {}

    /// Tells that game's observer, for the same interpreter.
    fn signal_game(_game: &mut G, _outline: &Outline, _signal: Signal) {}
}

/// What `chart!` knows of its chart.
pub trait Generated: Instance<Origin = ()> {
    /// Its names and shape.
    const OUTLINE: &'static Outline;
    /// Where it was when the game was built, unless it is inline.
    const FILE: Option<&'static str>;
    /// The path and text of each of its files.
    const SOURCES: &'static [(&'static str, &'static str)];
}

//! A compiled chart's types over an interpreted machine, so that an edit needs no rebuild.

mod compatibility;
mod remap;

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use playchart_core::interface::{AnyEvent, AnyInput, AnyState, Instance, Operation, Original, Parts, Refusal, Run};
use playchart_core::interpreter::{AsHost, Bound, Memory};
use playchart_core::runtime::Clock;
use playchart_core::source::Source;
pub(crate) use remap::{RemapCache, remap_ids};

use crate::follow::Follower;
use crate::ids::Ids;
use crate::{Chart, Compiled, Crowd, CrowdGame, Error, Fault, Machine, Member, Migration, Save, StateMachine, Typed};

/// Stands in for the machine `M` of a [`chart!`](crate::chart!), but interprets its file and takes up edits to it.
///
/// It has all of that machine's calls, events, inputs and states, and the same `Game`, so one alias can choose.
///
/// ```no_run
/// # playchart::chart! { chart Door { event Use; state Closed; } }
/// #[cfg(debug_assertions)]
/// type Door = playchart::Live<door::Machine>;
/// #[cfg(not(debug_assertions))]
/// type Door = door::Machine;
///
/// let mut door = Door::new();
/// loop {
///     match door.reload(&mut ()) {
///         Ok(None) => {}
///         Ok(Some(migration)) => print!("reloaded\n{migration}"),
///         Err(mistake) => eprintln!("{mistake}"),
///     }
///     door.tick(std::time::Duration::from_millis(16), &mut ())?;
/// }
/// # Ok::<(), playchart::Error>(())
/// ```
///
/// A state that an edit removes is never active, and one that it adds has no name in Rust.
pub struct Live<M> {
    pub(crate) machine: Machine,
    types: PhantomData<fn() -> M>,
}

impl<M: Compiled> Live<M> {
    /// A machine that follows the file from which `M` was compiled, where that was at the time. All that do so share
    /// one compiled copy of it.
    ///
    /// If that file is gone, has a mistake or needs a rebuild, the machine runs the text that `M` was compiled from,
    /// and its first `reload` gives the cause. An inline chart has no file, and never changes.
    pub fn new() -> Self {
        Self::on(&Self::own_chart())
    }

    /// The same, with its random generator seeded.
    pub fn with_seed(seed: u64) -> Self {
        Self { machine: Machine::with_seed(&Self::own_chart(), seed), types: PhantomData }
    }

    fn own_chart() -> Chart {
        let as_compiled = || {
            let (image, _) = playchart_compiler::compile_again(M::SOURCES).expect("it has compiled before");
            remap_ids(&Bound::new(Arc::new(image)), &Ids::new(M::OUTLINE), M::OUTLINE).expect("a chart fits itself")
        };
        Follower::open_live(M::FILE.map(Path::new), M::OUTLINE, as_compiled)
    }

    /// A machine that runs this chart in place of `M`'s. If it came from [`Chart::load`], that file is followed, from
    /// the edit that the live machines on it last took up.
    ///
    /// # Errors
    /// If it differs from `M`'s in a way that needs a rebuild.
    pub fn of(chart: &Chart) -> Result<Self, Error> {
        Ok(Self::on(&chart.for_live(M::OUTLINE, None)?))
    }

    /// Carries the machine over into another chart, as `reload` does after an edit.
    ///
    /// # Errors
    /// As for [`Self::of`], or if the machine is poisoned. It is then as it was.
    pub fn migrate<G: ?Sized>(&mut self, chart: &Chart, game: &mut G) -> Result<Migration, Error>
    where
        M: StateMachine<G>,
    {
        let chart = chart.for_live(M::OUTLINE, Some(&self.chart().version.ids))?;
        self.machine.migrate(&chart, &mut AsHost::<M, G>::new(game))
    }

    /// What the chart now calls a state, as its notes do. `None` if an edit has removed it.
    pub fn state_name(&self, state: M::State) -> Option<&str> {
        self.chart().state_name(state.state_id())
    }

    playchart_core::__calls!(typed: M::Event, M::Input, M::State, M::Vars<'_>, M::Inputs<'_>, M::Tags<'_>; where M: StateMachine<G>);

    fn on(chart: &Chart) -> Self {
        Self { machine: Machine::new(chart), types: PhantomData }
    }

    /// The chart as it is now.
    pub(crate) fn chart(&self) -> &Chart {
        self.machine.chart()
    }
}

/// With a live chart.
impl<M: Compiled> Crowd<Live<M>> {
    /// Carries every agent over into another chart, as [`Live::migrate`] does for one.
    ///
    /// # Errors
    /// The same.
    pub fn migrate<G: CrowdGame + ?Sized>(&mut self, chart: &Chart, game: &mut G) -> Result<Migration, Error>
    where
        M: StateMachine<G>,
    {
        let chart = chart.for_live(M::OUTLINE, Some(&self.origin.version.ids))?;
        Ok(self.migrate_to(chart, game))
    }
}

impl<M: Compiled> Default for Live<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Compiled> Member for Live<M> {}

impl<M: Compiled> Typed for Live<M> {
    type Event = M::Event;
    type Input = M::Input;
    type State = M::State;
    type Vars<'a> = M::Vars<'a>;
    type Inputs<'a> = M::Inputs<'a>;
    type Tags<'a> = M::Tags<'a>;

    const STATES: &'static [M::State] = M::STATES;
}

impl<M: Compiled + StateMachine<G>, G: ?Sized> StateMachine<G> for Live<M> {}

/// The game's ids of a live chart are those of the compiled one.
#[doc(hidden)]
impl<M: Compiled> Instance for Live<M> {
    type Backend = Bound;
    type Chart = Bound<M>;
    type Origin = Chart;
    type Slots = M::Slots;

    #[inline]
    fn parts(&self) -> Parts<'_, Bound> {
        self.machine.parts()
    }

    #[inline]
    fn origin(&self) -> &Chart {
        self.chart()
    }

    #[inline]
    fn source(&self) -> Source<'_, M::Slots> {
        Source::Live(self.chart(), self.machine.memory.stored())
    }

    fn files(chart: &Chart) -> Vec<(String, String)> {
        Machine::files(chart)
    }

    fn refusal(&self) -> Option<&Refusal> {
        self.machine.refusal()
    }

    #[inline]
    fn clock_mut(&mut self) -> Option<&mut Clock> {
        self.machine.clock_mut()
    }

    #[inline]
    fn write_input(&mut self, input: impl AnyInput<M::Slots>) -> Result<(), Fault> {
        self.machine.write_any(input)
    }

    fn write_seed(&mut self, seed: u64) {
        self.machine.seed(seed);
    }

    fn write_ids(&mut self, map: &mut dyn FnMut(u64) -> u64) {
        self.machine.write_ids(map);
    }
}

#[doc(hidden)]
impl<M: Compiled + StateMachine<G>, G: ?Sized> Run<G> for Live<M> {
    fn run<O: Operation>(&mut self, operation: O, game: &mut G) -> Result<O::Output, Fault> {
        self.machine.run(operation, &mut AsHost::<M, G>::new(game))
    }

    fn preview(
        chart: &Chart,
        original: Original<'_, Memory>,
        event: impl AnyEvent,
        game: &mut G,
    ) -> Result<bool, Error> {
        Machine::preview(chart, original, event, &mut AsHost::<M, G>::new(game))
    }

    fn run_load(&mut self, save: &Save, game: &mut G) -> Result<Migration, Error> {
        self.machine.load(save, &mut AsHost::<M, G>::new(game))
    }

    fn run_reload(&mut self, game: &mut G) -> Result<Option<Migration>, Error> {
        self.machine.reload(&mut AsHost::<M, G>::new(game))
    }

    fn next_edit(chart: &mut Chart, _: &G) -> Result<Option<Chart>, Error> {
        chart.next_edit(M::OUTLINE)
    }
}

impl<M> Clone for Live<M> {
    fn clone(&self) -> Self {
        Self { machine: self.machine.clone(), types: PhantomData }
    }

    fn clone_from(&mut self, source: &Self) {
        self.machine.clone_from(&source.machine);
    }
}

/// It gives the states by their names in the edited chart, those that Rust has no name for included.
impl<M> fmt::Display for Live<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.machine, f)
    }
}

impl<M> fmt::Debug for Live<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Live({:?})", self.machine)
    }
}

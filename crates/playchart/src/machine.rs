//! A machine that interprets a loaded chart.

use std::fmt;
use std::sync::Arc;

use playchart_core::interface::{AnyEvent, AnyInput, Instance, Operation, Original, Parts, Refusal, Run, SendEvent};
use playchart_core::interpreter::{Bound, Memory, Scratch};
use playchart_core::runtime::{self, Backend, View};
use playchart_core::source::{Source, Stored};
use playchart_core::{save, seeds};

use crate::preview::preview;
use crate::{
    Chart, Error, Fault, Host, InputId, Member, Migration, Outcome, Save, StateId, Status, TagId, Value, VarId,
};

/// Writes the methods of a loaded machine that a watched one has too.
macro_rules! loaded_calls {
    () => {
        playchart_core::__calls!(plain: pub,);
        playchart_core::__calls!(running: pub, [G], [G: $crate::Host + ?Sized]);

        /// Offers an event with its values, and settles.
        ///
        /// # Errors
        /// As for `start`, or if the values do not fit the event, or too many events are held.
        #[inline]
        pub fn send<G: $crate::Host + ?Sized>(
            &mut self,
            event: $crate::EventId,
            values: &[$crate::Value<'_>],
            game: &mut G,
        ) -> Result<Outcome, Fault> {
            self.run_send((event, values), game)
        }

        /// Ends the task that got this ticket, with its result if it has one, and settles.
        ///
        /// It gives `Dropped` if that task has finished already, or was cancelled.
        ///
        /// # Errors
        /// As for `send`, or if the result does not fit the task.
        pub fn finish<G: $crate::Host + ?Sized>(
            &mut self,
            ticket: $crate::Ticket,
            result: Option<$crate::Value<'static>>,
            game: &mut G,
        ) -> Result<Outcome, Fault> {
            self.run(playchart_core::interface::Finish(ticket, result), game)
        }

        /// Whether a rule would take this event now, or an `also on` hear it. Use it to grey out a button.
        ///
        /// The event goes to a copy of the machine, which asks the host its queries and calls nothing else.
        ///
        /// # Errors
        /// If the values or the host do not fit, the machine is poisoned, or it has to start or settle first and cannot.
        pub fn can<G: $crate::Host + ?Sized>(
            &self,
            event: $crate::EventId,
            values: &[$crate::Value<'_>],
            game: &mut G,
        ) -> Result<bool, Error> {
            playchart_core::interface::can(self, (event, values), game)
        }

        /// Moves to a state whatever is locked, and settles.
        ///
        /// # Errors
        /// As for `start`, or if the chart has no such state.
        pub fn goto<G: $crate::Host + ?Sized>(&mut self, state: $crate::StateId, game: &mut G) -> Result<(), Fault> {
            self.run(playchart_core::interface::Goto(state), game)
        }

        /// Writes an input. If that changes it, the next running call settles first.
        ///
        /// # Errors
        /// [`Fault::WrongValues`] if the value has another type. An `int` is taken for a `float`.
        #[inline(always)]
        pub fn set<'a>(&mut self, input: $crate::InputId, value: impl Into<$crate::Value<'a>>) -> Result<(), Fault> {
            self.write_input((input, value.into()))
        }
    };
}
#[cfg(feature = "inspect")]
pub(crate) use loaded_calls;

/// One running copy of a [`Chart`]. It is plain data, and borrows the [`Host`] for each call.
///
/// It behaves exactly as the machine that [`chart!`](crate::chart!) generates from the same text.
pub struct Machine {
    pub(crate) chart: Chart,
    pub(crate) memory: Memory,
    scratch: Scratch,
    /// The details of the last fault that the interpreter itself did not give.
    refusal: Option<Refusal>,
    /// In a script, a generator that a load or a reload newly needs starts at zero.
    is_scripted: bool,
}

impl Machine {
    /// A machine that starts at its first running call. If its chart draws, it gets a seed of its own.
    pub fn new(chart: &Chart) -> Self {
        Self::with_seed(chart, chart.outline().generator.map_or(0, |_| seeds::next()))
    }

    /// The same, with its random generator seeded.
    pub fn with_seed(chart: &Chart, seed: u64) -> Self {
        let mut memory = chart.image().memory();
        chart.image().seed(&mut memory, seed);
        Self { chart: chart.clone(), memory, scratch: Scratch::default(), refusal: None, is_scripted: false }
    }

    /// A machine that draws as a script's does: from seed 0, also if its chart only begins to draw after an edit.
    #[doc(hidden)]
    pub fn for_script(chart: &Chart) -> Self {
        Self { is_scripted: true, ..Self::with_seed(chart, 0) }
    }

    /// The chart that it runs.
    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    loaded_calls!();

    /// Whether a state is active.
    #[inline]
    pub fn is(&self, state: StateId) -> bool {
        self.chart.is_active(self.memory.stored(), state)
    }

    /// The active states, in written order.
    pub fn active(&self) -> impl Iterator<Item = StateId> + '_ {
        self.chart.states().filter(|&state| self.is(state))
    }

    /// A variable's value. One of a state is `None` unless that is active or suspended.
    pub fn var(&self, var: VarId) -> Option<Value<'static>> {
        self.chart.read_var(self.memory.stored(), var)
    }

    /// An input, as it was last set. `None` for an id that the chart lacks.
    pub fn input(&self, input: InputId) -> Option<Value<'static>> {
        self.chart.read_input(self.memory.stored(), input)
    }

    /// A tag, as the active states set it now. `None` for an id that the chart lacks.
    pub fn tag(&self, tag: TagId) -> Option<Value<'_>> {
        self.chart.read_tag(self.memory.stored(), (self.status(), self.scratch.clock.now), tag)
    }

    /// Carries the machine over into another chart, as a reload does. From then on it takes that chart's ids.
    ///
    /// # Errors
    /// If the host does not fit that chart, or the machine is poisoned. It is then as it was.
    pub fn migrate<H: Host + ?Sized>(&mut self, chart: &Chart, host: &mut H) -> Result<Migration, Error> {
        let mut new = self.successor(&chart.bind(host)?);
        // The old chart runs hooks only if it has run before, and then it is bound.
        let old = (self.chart.bound(), &mut self.memory, &mut self.scratch);
        let migration = save::migrate(old, (new.chart.bound(), &mut new.memory, &mut new.scratch), host)?;
        *self = new;
        Ok(migration)
    }

    #[doc(hidden)]
    pub fn __inside(&self) -> (Stored<'_>, View<'_>) {
        (self.memory.stored(), self.chart.bound().view(&self.memory, &self.scratch))
    }

    /// Makes the next running call settle first, as a changed input does.
    #[doc(hidden)]
    pub fn __unsettle(&mut self) {
        runtime::set_input(&mut false, true, &mut self.memory.phase);
    }

    /// Whether the next running call would settle first.
    #[doc(hidden)]
    #[inline]
    pub fn __is_stale(&self) -> bool {
        matches!(self.memory.phase, runtime::Phase::Stale | runtime::Phase::Backlogged)
    }

    /// Does that settle now.
    #[doc(hidden)]
    pub fn __settle<H: Host + ?Sized>(&mut self, host: &mut H) -> Result<(), Fault> {
        let result = runtime::settle(self.chart.bound(), &mut self.memory, &mut self.scratch, host);
        <Bound>::take_late_fault(&mut self.scratch).map_or(result, Err)
    }

    /// A new machine to migrate into. Its seed counts only if the migration brings no generator.
    fn successor(&self, chart: &Chart) -> Self {
        match self.chart.outline().generator {
            _ if self.is_scripted => Self::for_script(chart),
            Some(slot) => Self::with_seed(chart, self.chart.bound().read(&self.memory, slot)),
            None => Self::new(chart),
        }
    }

    #[inline(always)]
    fn ensure_bound<H: Host + ?Sized>(&mut self, host: &H) -> Result<(), Fault> {
        if self.chart.bound().is_complete() { Ok(()) } else { self.bind(host) }
    }

    #[cold]
    fn bind<H: Host + ?Sized>(&mut self, host: &H) -> Result<(), Fault> {
        self.chart = self.chart.bind(host).map_err(|error| Refusal::new(error).keep_in(&mut self.refusal))?;
        Ok(())
    }

    /// Writes an input of any chart's types.
    #[inline(always)]
    pub(crate) fn write_any<Slots>(&mut self, input: impl AnyInput<Slots>) -> Result<(), Fault> {
        let (place, word) = self.chart.check_input(input).map_err(|refusal| refusal.keep_in(&mut self.refusal))?;
        place.set(&mut self.memory, word);
        Ok(())
    }

    /// It is apart, so that the short way saves few registers.
    #[inline(never)]
    fn send_the_long_way<H: Host + ?Sized>(
        &mut self,
        send: SendEvent<impl AnyEvent>,
        host: &mut H,
    ) -> Result<Outcome, Fault> {
        self.run(send, host)
    }
}

impl Member for Machine {}

#[doc(hidden)]
impl Instance for Machine {
    type Backend = Bound;
    type Chart = Bound;
    type Origin = Chart;
    type Slots = ();

    #[inline]
    fn parts(&self) -> Parts<'_, Bound> {
        (self.chart.bound(), &self.memory, &self.scratch)
    }

    #[inline]
    fn origin(&self) -> &Chart {
        &self.chart
    }

    #[inline]
    fn source(&self) -> Source<'_, ()> {
        Source::Live(&self.chart, self.memory.stored())
    }

    fn files(chart: &Chart) -> Vec<(String, String)> {
        chart.image().sources.clone()
    }

    fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }

    #[inline]
    fn clock_mut(&mut self) -> Option<&mut runtime::Clock> {
        Some(&mut self.scratch.clock)
    }

    #[inline(always)]
    fn write_input(&mut self, input: impl AnyInput<()>) -> Result<(), Fault> {
        self.write_any(input)
    }

    fn write_seed(&mut self, seed: u64) {
        self.chart.image().seed(&mut self.memory, seed);
    }

    fn write_ids(&mut self, map: &mut dyn FnMut(u64) -> u64) {
        save::map_ids(self.chart.bound(), &mut self.memory, &mut self.scratch, map);
    }
}

#[doc(hidden)]
impl<H: Host + ?Sized> Run<H> for Machine {
    #[inline(always)]
    fn run<O: Operation>(&mut self, operation: O, host: &mut H) -> Result<O::Output, Fault> {
        let operation = operation.resolve(&self.chart, self.chart.outline());
        let operation = operation.map_err(|refusal| refusal.keep_in(&mut self.refusal))?;
        self.ensure_bound(host)?;
        let result = operation.run((self.chart.bound(), &mut self.memory, &mut self.scratch), host);
        if let Err(Fault::WrongValues) = result {
            self.refusal =
                operation.late_refusal(self.chart.outline(), |slot| self.chart.bound().read(&self.memory, slot));
        }
        <Bound>::take_late_fault(&mut self.scratch).map_or(result, Err)
    }

    #[inline(always)]
    fn run_send(&mut self, event: impl AnyEvent, host: &mut H) -> Result<Outcome, Fault> {
        let version = &*self.chart.version;
        if let Some(Some(plain)) = version.plain_events.get(event.event_id().index())
            && let Some(reaction) =
                plain.reaction(&self.memory).filter(|_| event.fits_no_parameters() && !host.__is_observed())
        {
            return version.bound.send_plain(plain, reaction, (&mut self.memory, &mut self.scratch), host);
        }
        self.send_the_long_way(SendEvent::new(event), host)
    }

    fn preview(
        chart: &Chart,
        original: Original<'_, Memory>,
        event: impl AnyEvent,
        host: &mut H,
    ) -> Result<bool, Error> {
        let chart = if chart.bound().is_complete() { chart } else { &chart.bind(host)? };
        preview((chart.bound(), chart), || chart.image().memory(), original, event, host)
    }

    fn run_load(&mut self, save: &Save, host: &mut H) -> Result<Migration, Error> {
        self.ensure_bound(host).map_err(|fault| self.explain(fault))?;
        let blank = self.successor(&self.chart).memory;
        save::load((self.chart.bound(), &mut self.memory, &mut self.scratch), blank, save, host)
    }

    fn run_reload(&mut self, host: &mut H) -> Result<Option<Migration>, Error> {
        // The edit is left for the first `reload` after a load has replaced the poisoned machine.
        if self.status() == Status::Poisoned {
            return Err(self.explain(Fault::Poisoned));
        }
        self.chart.next_edit(host)?.map(|chart| self.migrate(&chart, host)).transpose()
    }

    fn next_edit(chart: &mut Chart, host: &H) -> Result<Option<Chart>, Error> {
        chart.next_edit(host)
    }
}

impl Clone for Machine {
    fn clone(&self) -> Self {
        let mut copy = Self::with_seed(&self.chart, 0);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        // A panic may have left half a step behind, and the record of a cycle is of one chart.
        if self.status() == Status::Poisoned || !Arc::ptr_eq(&self.chart.version, &source.chart.version) {
            (self.chart, self.scratch) = (source.chart.clone(), Scratch::default());
        }
        self.memory.clone_from(&source.memory);
        self.scratch.copy_from(&source.scratch);
        self.is_scripted = source.is_scripted;
    }
}

/// The path to each innermost active state: `Alive > Body > Run, Alive > Guard > Open`.
impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        runtime::display(f, self.chart.outline(), self.status(), &|own| self.is(self.chart.ids().game_state(own)))
    }
}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let active: Vec<_> = self.active().filter_map(|state| self.chart.state_name(state)).collect();
        write!(f, "Machine({:?}, [{}])", self.status(), active.join(", "))
    }
}

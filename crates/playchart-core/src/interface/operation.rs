//! The calls that run a chart, as values. Each is a type of its own, so carrying one out costs no branch.

use alloc::vec;
use alloc::vec::Vec;

use super::{AnyEvent, IdMap, Refusal};
use crate::error::{Error, Fault};
use crate::outline::{EventId, Outline, SlotId, StateId};
use crate::runtime::{self, Backend, Execute, Sleep, View};
use crate::status::Outcome;
use crate::ticket::Ticket;
use crate::value::Value;

/// The back end, data and work of the machine that an operation is for.
type Target<'a, B> = (&'a B, &'a mut <B as Backend>::Data, &'a mut <B as Backend>::Work);
type Done<O> = Result<<O as Operation>::Output, Fault>;

/// One call that runs a chart. It is made with the game's ids, and must be resolved before any other use.
#[allow(clippy::missing_errors_doc, reason = "the public calls document them")]
pub trait Operation: Copy {
    /// What the call gives.
    type Output;

    /// Turns its ids into the chart's own, and checks its values.
    #[inline(always)]
    fn resolve(self, _ids: &impl IdMap, _outline: &Outline) -> Result<Self, Refusal> {
        Ok(self)
    }

    /// Runs a machine that has a clock of its own.
    fn run<B: Execute<G>, G: ?Sized>(self, machine: Target<'_, B>, game: &mut G) -> Done<Self>;

    /// Runs an agent, which shares its crowd's clock.
    #[inline(always)]
    fn run_agent<B: Execute<G>, G: ?Sized>(self, agent: Target<'_, B>, game: &mut G) -> Done<Self> {
        self.run(agent, game)
    }

    /// Says why running it gave [`Fault::WrongValues`], in the machine whose slots `read` gives.
    #[inline(always)]
    fn late_refusal(self, _outline: &Outline, _read: impl Fn(SlotId) -> u64) -> Option<Refusal> {
        None
    }

    /// The call as plain data.
    fn record(self, outline: &Outline) -> RecordedCall;
}

/// A call that was made, with the chart's own ids and with its values as words. The inspector replays these.
/// A result stays as the game gave it, since only the machine knows which task, and so which type, a ticket is for.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each is the call of that name")]
pub enum RecordedCall {
    Start,
    Stop,
    Tick { nanoseconds: u64 },
    Goto { state: u32 },
    Send { event: u32, words: Vec<u64> },
    Set { input: u32, word: u64 },
    Seed(u64),
    Finish { ticket: u64, result: Option<Value<'static>> },
}

/// `start`.
#[derive(Clone, Copy, Debug)]
pub struct Start;

impl Operation for Start {
    type Output = ();

    #[inline(always)]
    fn run<B: Execute<G>, G: ?Sized>(self, (chart, data, work): Target<'_, B>, game: &mut G) -> Done<Self> {
        runtime::start(chart, data, work, game)
    }

    #[inline(always)]
    fn run_agent<B: Execute<G>, G: ?Sized>(self, (chart, data, work): Target<'_, B>, game: &mut G) -> Done<Self> {
        runtime::begin(chart, data, work, game)
    }

    fn record(self, _: &Outline) -> RecordedCall {
        RecordedCall::Start
    }
}

/// `stop`.
#[derive(Clone, Copy, Debug)]
pub struct Stop;

impl Operation for Stop {
    type Output = ();

    #[inline(always)]
    fn run<B: Execute<G>, G: ?Sized>(self, (chart, data, work): Target<'_, B>, game: &mut G) -> Done<Self> {
        runtime::stop(chart, data, work, game)
    }

    fn record(self, _: &Outline) -> RecordedCall {
        RecordedCall::Stop
    }
}

/// `tick`, by this many nanoseconds. It is for single machines: a crowd ticks its agents together.
#[derive(Clone, Copy, Debug)]
pub struct Tick(pub u64);

impl Operation for Tick {
    type Output = ();

    #[inline(always)]
    fn run<B: Execute<G>, G: ?Sized>(self, (chart, data, work): Target<'_, B>, game: &mut G) -> Done<Self> {
        runtime::single::tick(chart, data, work, game, self.0)
    }

    fn record(self, _: &Outline) -> RecordedCall {
        RecordedCall::Tick { nanoseconds: self.0 }
    }
}

/// The same, and it tells for how long further ticks may be skipped.
#[derive(Clone, Copy, Debug)]
pub struct TickAndSleep(pub u64);

impl Operation for TickAndSleep {
    type Output = Sleep;

    #[inline(always)]
    fn run<B: Execute<G>, G: ?Sized>(self, (chart, data, work): Target<'_, B>, game: &mut G) -> Done<Self> {
        runtime::single::tick(chart, data, work, game, self.0)?;
        Ok(Sleep::of(chart, data, work, game))
    }

    fn record(self, outline: &Outline) -> RecordedCall {
        Tick(self.0).record(outline)
    }
}

/// `goto`.
#[derive(Clone, Copy, Debug)]
pub struct Goto(pub StateId);

impl Operation for Goto {
    type Output = ();

    #[inline]
    fn resolve(self, ids: &impl IdMap, outline: &Outline) -> Result<Self, Refusal> {
        ids.own_state(self.0).filter(|own| (1..outline.states.len()).contains(&own.index())).map(Self).ok_or_else(
            || {
                let chart = &outline.states[0].name;
                Refusal::new(Error::with_detail(
                    Fault::UnknownState,
                    format_args!("that state is not one of `{chart}`"),
                ))
            },
        )
    }

    #[inline(always)]
    fn run<B: Execute<G>, G: ?Sized>(self, (chart, data, work): Target<'_, B>, game: &mut G) -> Done<Self> {
        runtime::goto(chart, data, work, game, self.0)
    }

    fn record(self, _: &Outline) -> RecordedCall {
        RecordedCall::Goto { state: self.0.0 }
    }
}

/// `finish`, with the task's result if it has one.
#[derive(Clone, Copy, Debug)]
pub struct Finish(pub Ticket, pub Option<Value<'static>>);

impl Operation for Finish {
    type Output = Outcome;

    fn run<B: Execute<G>, G: ?Sized>(self, (chart, data, work): Target<'_, B>, game: &mut G) -> Done<Self> {
        runtime::finish(chart, data, work, game, self.0, |task| match (task.result(), self.1) {
            (Some(ty), Some(value)) => value.to_word(ty),
            (None, None) => Some(0),
            _ => None,
        })
    }

    /// Only the machine knows which task a ticket is for.
    fn late_refusal(self, outline: &Outline, read: impl Fn(SlotId) -> u64) -> Option<Refusal> {
        let is_active = |state| state == StateId::CHART || runtime::is_active(outline, &read, state);
        let run = outline.runs.iter().find(|run| read(run.ticket) == self.0.to_bits() && is_active(run.state))?;
        Some(Refusal::wrong_values(outline, "task", Some(outline.task_of(run))))
    }

    fn record(self, _: &Outline) -> RecordedCall {
        RecordedCall::Finish { ticket: self.0.to_bits(), result: self.1 }
    }
}

/// `send`.
#[derive(Clone, Copy, Debug)]
pub struct SendEvent<E> {
    id: EventId,
    event: E,
}

impl<E: AnyEvent> SendEvent<E> {
    /// Of this event.
    #[inline(always)]
    pub fn new(event: E) -> Self {
        Self { id: event.event_id(), event }
    }

    /// Runs [`runtime::can`] on a copy of a machine, in place of the whole `send`.
    ///
    /// # Errors
    /// The same.
    pub fn preview<B: Execute<G>, G: ?Sized>(
        self,
        copy: Target<'_, B>,
        original: View<'_>,
        game: &mut G,
    ) -> Result<bool, Fault> {
        let fill = self.event.writer(copy.0.outline(), self.id);
        runtime::can(copy, original, game, self.id, fill)
    }
}

impl<E: AnyEvent> Operation for SendEvent<E> {
    type Output = Outcome;

    #[inline(always)]
    fn resolve(self, ids: &impl IdMap, outline: &Outline) -> Result<Self, Refusal> {
        let is_public = |id: &EventId| !outline.event_details.get(id.index()).is_some_and(|event| event.is_private);
        let Some(id) = ids.own_event(self.id).filter(|id| E::IS_CHECKED || is_public(id)) else {
            return Err(Refusal::wrong_values(outline, "event", None));
        };
        if !self.event.fits(outline, id) {
            return Err(Refusal::wrong_values(outline, "event", outline.events.get(id.index()).map(|it| it as _)));
        }
        Ok(Self { id, ..self })
    }

    #[inline(always)]
    fn run<B: Execute<G>, G: ?Sized>(self, (chart, data, work): Target<'_, B>, game: &mut G) -> Done<Self> {
        runtime::single::send(chart, data, work, game, self.id, self.event.writer(chart.outline(), self.id))
    }

    #[inline(always)]
    fn run_agent<B: Execute<G>, G: ?Sized>(self, (chart, data, work): Target<'_, B>, game: &mut G) -> Done<Self> {
        runtime::send(chart, data, work, game, self.id, self.event.writer(chart.outline(), self.id))
    }

    fn record(self, outline: &Outline) -> RecordedCall {
        let mut words = vec![0; outline.events[self.id.index()].params().len()];
        self.event.writer(outline, self.id)(&mut words);
        RecordedCall::Send { event: self.id.0, words }
    }
}

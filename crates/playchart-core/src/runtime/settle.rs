//! Offering an event, and running rounds until nothing more happens.

use super::backlog::Leftovers;
use super::clock::now;
use super::{Backend, Entry, Execute, Held, Needs, Phase, Queue, Verdict, choice, is_active};
use crate::error::Fault;
use crate::formula::Evaluator;
use crate::observe::Signal;
use crate::outline::{EventId, RuleId, StateId};
use crate::status::Outcome;

const MOST_STEPS: u32 = 1000;
/// From here on, a settle records its rules.
const RECORDED_FROM_STEP: u32 = MOST_STEPS / 2;

/// One call in progress.
///
/// Its methods are all inlined, so it never exists in memory. What is not inlined takes the parts as arguments.
pub(crate) struct Call<'a, B: Execute<G>, G: ?Sized> {
    pub chart: &'a B,
    pub needs: &'a Needs,
    pub data: &'a mut B::Data,
    pub work: &'a mut B::Work,
    pub game: &'a mut G,
}

impl<'a, B: Execute<G>, G: ?Sized> Call<'a, B, G> {
    #[inline(always)]
    pub fn new(chart: &'a B, data: &'a mut B::Data, work: &'a mut B::Work, game: &'a mut G) -> Self {
        Self { chart, needs: chart.needs(), data, work, game }
    }

    #[inline(always)]
    pub fn held(&mut self) -> Option<(&mut Held, &mut [u64])> {
        if self.needs.held { self.chart.held(self.data, self.work) } else { None }
    }

    #[inline(always)]
    pub fn run(&mut self, entry: Entry, argument: u64) -> u64 {
        self.chart.run(entry, argument, self.data, self.work, self.game)
    }

    #[inline(always)]
    pub fn signal(&mut self, signal: Signal) {
        self.chart.signal(self.game, signal);
    }

    /// Chooses rules for an event or for none, and takes the step if there are any.
    #[inline(always)]
    fn choose(&mut self, event: Option<EventId>) -> Verdict {
        self.signal(Signal::Trying(event));
        if B::wants_reasons(self.game) {
            list_candidates(self.chart, self.data, self.game, event);
        }
        let mut verdict = Verdict(match event {
            Some(event) => self.run(Entry::Choose, event.0.into()),
            None => self.run(Entry::Poll, 0),
        });
        if self.needs.choice && verdict == Verdict::CHOSEN {
            match B::choice(self.work).and_then(|choice| choice.take_single()) {
                Some(rule) => {
                    self.run(Entry::Take, rule.0.into());
                    verdict = Verdict::taken(rule);
                }
                None => choice::step(self.chart, self.data, self.work, self.game),
            }
        }
        self.signal(Signal::Tried);
        verdict
    }

    /// Chooses rules for no event.
    #[inline(always)]
    pub(super) fn poll(&mut self) -> Verdict {
        let is_idle = !B::wants_reasons(self.game) && self.run(Entry::Screen, 0) != 0;
        if self.needs.polls && !is_idle { self.choose(None) } else { Verdict::NONE }
    }

    /// Offers an event whose values are in place. `count` is told of its hearing and of its step.
    #[inline(always)]
    pub fn offer(&mut self, event: EventId, mut count: impl FnMut(&mut B::Work, Verdict)) -> Result<Outcome, Fault> {
        if let Some((held, _)) = self.held() {
            held.forget_buffered(event);
        }
        let mut heard = false;
        if self.needs.listens {
            self.signal(Signal::Trying(Some(event)));
            let verdict = Verdict(self.run(Entry::Hear, event.0.into()));
            heard = verdict.is_step();
            if heard {
                count(self.work, verdict);
            }
        }
        let verdict = self.choose(Some(event));
        if verdict.is_step() {
            count(self.work, verdict);
            return Ok(Outcome::Handled);
        }
        let deferred = verdict == Verdict::DEFERRED;
        if self.needs.held && (deferred || self.run(Entry::HasBuffer, event.0.into()) != 0) {
            return hold(self.chart, self.data, self.work, self.game, event, deferred);
        }
        if heard {
            return Ok(Outcome::Handled);
        }
        self.signal(Signal::Dropped(event));
        Ok(Outcome::Dropped)
    }

    /// Tries the held events, oldest first, until one makes a step.
    #[inline(always)]
    fn retry_held(&mut self) -> Verdict {
        let (now, mut at) = (now::<B>(self.work), 0);
        while let Some((held, values)) = self.held().filter(|(held, _)| at < held.len()) {
            let event = held.begin_retry(at, values);
            let verdict = self.choose(Some(event));
            let Some((held, _)) = self.held() else { break };
            if verdict.is_step() {
                held.use_up();
                return verdict;
            }
            match held.end_retry(at, verdict == Verdict::DEFERRED, now) {
                true => at += 1,
                false => self.signal(Signal::Dropped(event)),
            }
        }
        Verdict::NONE
    }

    /// The same for events that nothing holds any more.
    #[inline(always)]
    fn try_once_more(&mut self, events: &mut Queue) -> Verdict {
        while let Some(event) = events.pop(self.chart.event_values(self.data, self.work)) {
            let verdict = self.choose(Some(event));
            if verdict.is_step() {
                return verdict;
            }
            self.signal(Signal::Dropped(event));
        }
        Verdict::NONE
    }

    /// The moment on the machine's clock at which a buffer ends, at the present speed of its own clock.
    #[inline(always)]
    pub fn buffer_deadline(chart: &B, data: &B::Data, now: u64, event: EventId, until: u64) -> u64 {
        let outline = chart.outline();
        let Some(clock) = chart.needs().paces.then(|| outline.event_details[event.index()].clock).flatten() else {
            return until;
        };
        Evaluator { outline, read: &|slot| chart.read(data, slot), now }
            .evaluate(outline.clocks[clock.index()].reach, until)
    }

    /// Adds what a migration's hooks have raised to the backlog, and says whether there is one.
    pub fn move_queue_to_backlog(&mut self) -> bool {
        if let Some((queue, _)) = self.chart.queue(self.data, self.work).filter(|(queue, _)| !queue.is_empty()) {
            let mut raised = core::mem::take(queue);
            B::backlog(self.work).events_mut().raised.append(&mut raised);
        }
        B::backlog(self.work).events().is_some()
    }

    #[inline(always)]
    pub(super) fn is_finishing(&self) -> bool {
        self.needs.finishes && B::phase(self.data) == Phase::Finishing
    }

    /// Whether the poll after this step can be left out. An observer that wants reasons is shown every poll.
    #[inline(always)]
    pub(super) fn is_last_step(&self, verdict: Verdict) -> bool {
        B::IS_SMALL && verdict.is_last() && !self.is_finishing() && !B::wants_reasons(self.game)
    }

    #[inline(always)]
    pub fn settle(&mut self) -> Result<(), Fault> {
        if self.needs.settles() {
            return if B::IS_SMALL {
                rounds(self.chart, self.data, self.work, self.game, None, 0)
            } else {
                shared_rounds(self.chart, self.data, self.work, self.game)
            };
        }
        if self.is_finishing() {
            exit_all(self.chart, self.data, self.work, self.game, Phase::Finished);
        }
        Ok(())
    }
}

#[inline(never)]
fn shared_rounds<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<(), Fault> {
    rounds(chart, data, work, game, None, 0)
}

/// The first settle after a migration that left events.
#[cold]
#[inline(never)]
pub(super) fn settle_backlog<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
) -> Result<(), Fault> {
    let mut leftovers = B::backlog(work).take();
    resume_rounds(chart, data, work, game, leftovers.as_deref_mut(), 0)
}

/// Goes on with a settle that has taken `steps`, or has events left from a migration.
#[inline(never)]
pub(super) fn resume_rounds<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    leftovers: Option<&mut Leftovers>,
    steps: u32,
) -> Result<(), Fault> {
    rounds(chart, data, work, game, leftovers, steps)
}

#[inline(always)]
fn rounds<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    mut leftovers: Option<&mut Leftovers>,
    mut steps: u32,
) -> Result<(), Fault> {
    let mut call = Call::new(chart, data, work, game);
    loop {
        if call.is_finishing() {
            exit_all(chart, call.data, call.work, call.game, Phase::Finished);
            return Ok(());
        }
        if steps > MOST_STEPS {
            return Err(Fault::Unsettled);
        }
        let mut verdict = call.poll();
        if !verdict.is_step() {
            if let Some(event) =
                leftovers.as_mut().and_then(|it| it.raised.pop(chart.event_values(call.data, call.work)))
            {
                call.offer(event, |work, verdict| count::<B>(&mut steps, work, verdict))?;
                continue;
            }
            if chart.queue(call.data, call.work).is_some_and(|(queue, _)| !queue.is_empty()) {
                steps = offer_raised(chart, call.data, call.work, call.game, steps)?;
                continue;
            }
            verdict = match &mut leftovers {
                Some(leftovers) if !leftovers.held.is_empty() => call.try_once_more(&mut leftovers.held),
                _ => call.retry_held(),
            };
            if !verdict.is_step() {
                return Ok(());
            }
        }
        count::<B>(&mut steps, call.work, verdict);
        if call.is_last_step(verdict) && leftovers.is_none() && steps <= MOST_STEPS {
            return Ok(());
        }
    }
}

/// Offers the oldest event of the queue, and gives the new count of steps. It is apart so that a settle saves few
/// registers.
#[inline(never)]
fn offer_raised<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    mut steps: u32,
) -> Result<u32, Fault> {
    if let Some(event) = chart.queue(data, work).and_then(|(queue, values)| queue.pop(values)) {
        Call::new(chart, data, work, game).offer(event, |work, verdict| count::<B>(&mut steps, work, verdict))?;
    }
    Ok(steps)
}

#[inline(always)]
fn count<B: Backend>(steps: &mut u32, work: &mut B::Work, verdict: Verdict) {
    *steps += 1;
    if *steps >= RECORDED_FROM_STEP {
        record::<B>(work, verdict, *steps == RECORDED_FROM_STEP);
    }
}

#[cold]
#[inline(never)]
fn record<B: Backend>(work: &mut B::Work, verdict: Verdict, first: bool) {
    if let Some(cycle) = B::cycle(work).filter(|_| first) {
        cycle.clear();
    }
    for at in 0.. {
        let rule = match verdict.rule() {
            Some(rule) => (at == 0).then_some(rule),
            None => B::choice(work).and_then(|choice| choice.taken.get(at).copied()),
        };
        let (Some(rule), Some(cycle)) = (rule, B::cycle(work)) else { return };
        cycle.record(rule);
    }
}

#[inline(always)]
fn hold<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    event: EventId,
    deferred: bool,
) -> Result<Outcome, Fault> {
    let until = chart.run(Entry::Buffer, event.0.into(), data, work, game);
    let count = chart.outline().events[event.index()].params().len();
    let deadline = Call::<B, G>::buffer_deadline(chart, data, now::<B>(work), event, until);
    if let Some((held, values)) = chart.held(data, work) {
        held.hold(event, &values[..count], (until, deadline), deferred)?;
    }
    chart.signal(game, Signal::Held(event));
    Ok(Outcome::Held)
}

#[cold]
fn list_candidates<B: Execute<G>, G: ?Sized>(chart: &B, data: &B::Data, game: &mut G, event: Option<EventId>) {
    for (id, rule) in (0..).zip(chart.outline().rules.iter()) {
        let triggered = event.map_or(rule.is_polled, |event| rule.events.contains(&event));
        if triggered
            && !rule.listens
            && (rule.source == StateId::CHART || is_active(chart.outline(), |slot| chart.read(data, slot), rule.source))
        {
            chart.signal(game, Signal::Candidate(RuleId(id)));
        }
    }
}

/// Exits every state, forgets every waiting event, and leaves the machine in `phase`.
#[cold]
#[inline(never)]
pub(crate) fn exit_all<B: Execute<G>, G: ?Sized>(
    chart: &B,
    data: &mut B::Data,
    work: &mut B::Work,
    game: &mut G,
    phase: Phase,
) {
    chart.run(Entry::Stop, 0, data, work, game);
    if let Some((queue, _)) = chart.queue(data, work) {
        queue.clear();
    }
    if let Some((held, _)) = chart.held(data, work) {
        held.clear();
    }
    B::backlog(work).take();
    if phase == Phase::Finished {
        chart.signal(game, Signal::Finished);
    }
    B::set_phase(data, phase);
}

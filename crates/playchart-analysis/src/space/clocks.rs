//! Time in a snapshot: ages and the time left until deadlines, so that what the clock reads does not matter.
//!
//! With [`Time::Classes`] an age keeps only its class, and a timer only whether it is still running. Each of them then moves on
//! independently, which covers whatever the real ones do together.

use std::collections::BTreeSet;

use playchart_compiler::model::{Expr, Model};
use playchart_core::formula::Evaluator;
use playchart_core::ops::NEVER;
use playchart_core::outline::{ClockId, Outline, SlotId, StateId};
use playchart_core::plan::{Kind, Range};

use super::abstraction::{HORIZON, JUST_SET_BRIEFLY, RUNNING, Time};
use super::choices::Choices;
use super::oracle::Oracle;
use super::snapshot::{Snapshot, Status};
use crate::structure::raised_events;
use crate::subject::Place;
use crate::values::{NORMAL_SPEED, Partition};

/// What every clock reads in a machine that is made from a snapshot. It leaves room for any age.
pub const NOW: u64 = 2 * HORIZON;

pub fn remaining(deadline: u64, now: u64) -> u64 {
    if deadline == NEVER { NEVER } else { deadline.saturating_sub(now) }
}

/// What a counter measures, and what its slot holds.
enum Measure {
    /// A `time`, by when its state was entered. Abstract time reads some `after`s off it, by their positions and lengths.
    Time(Vec<(usize, u64)>),
    /// A `since`, by whether its state was ever left.
    Since,
    /// The age of a mark of an `ago`, by one more than the mark. One that is not the first of its sequence is at least as
    /// old as the one before it. A raised event may copy that age in the middle of a tick, and not change its class.
    Mark { is_first: bool, may_be_copied: bool },
    /// What is left of a timer, by its deadline, which a suspension moves to another slot. It may be read off a `time`.
    Timer { paused: Option<SlotId>, follows_time: bool },
}

/// A word of a snapshot that changes with time alone.
struct Counter {
    measure: Measure,
    slot: SlotId,
    clock: Option<ClockId>,
    classes: Partition,
    /// Whether the abstraction or the chart takes all values of its last class alike.
    is_capped: bool,
    /// Its position among a snapshot's words, and that of its state's `since`.
    at: usize,
    since: Option<usize>,
    /// That of its state, and the slot for when that was left.
    status: Status,
    left: Option<SlotId>,
}

pub struct Clocks {
    counters: Vec<Counter>,
    /// For each state that has an `update` and a clock of its own, the slot from which its `dt` counts.
    pub updated: Vec<(Status, SlotId)>,
    /// For each such clock, whether it may stand still although the abstraction gives it a speed, as two slow paces
    /// together can. Their remainders are the last words of a snapshot.
    may_stall: Vec<bool>,
    /// That of each, in the last step of a tick of abstract time.
    pub speeds: Vec<u64>,
    pub time: Time,
    /// The position after its last word.
    pub end: usize,
}

impl Counter {
    fn is_timer(&self) -> bool {
        matches!(self.measure, Measure::Timer { .. })
    }

    /// Whether it is on its way to a deadline or to its last class.
    fn is_running(&self, words: &[u64]) -> bool {
        let is_counting = self.status.is_active(words) != matches!(self.measure, Measure::Since);
        is_counting && words[self.at] < self.classes.last_start() && (words[self.at] > 0 || !self.is_timer())
    }

    /// Gives it the age that stands for a class, which is above zero if it can be, so that a restart shows.
    fn set_class(&self, class: Range, words: &mut [u64]) {
        let is_never = class.high == NEVER && !matches!(self.measure, Measure::Time(_));
        words[self.at] = if is_never { NEVER } else { class.low.max(1).min(class.high) };
        for &(at, length) in self.afters() {
            if !matches!(words[at], 0 | NEVER) {
                words[at] = length.saturating_sub(words[self.at]);
            }
        }
    }

    fn afters(&self) -> &[(usize, u64)] {
        if let Measure::Time(afters) = &self.measure { afters } else { &[] }
    }
}

impl Clocks {
    /// Its words begin at `first`.
    pub fn new(outline: &Outline, statuses: &[Status], first: usize, model: &Model, oracle: &Oracle) -> Self {
        let (Oracle { subject, abstraction, .. }, mut counters) = (oracle, Vec::new());
        // A timer has no place. Its last class is "never".
        let counter = |place: Option<Place>, measure, slot, (state, clock): (StateId, _)| {
            let is_plain = |it| !subject.uses.is_opaque(it) && subject.uses.cuts(it).all(|cut| cut <= HORIZON);
            let classes =
                place.map_or_else(|| Partition::new(Kind::Word, [NEVER]), |it| abstraction.partition(subject, it));
            let is_capped = abstraction.time != Time::Exact || place.is_some_and(is_plain);
            let (status, left) = (statuses[state.index()], outline.state(state).kept.left);
            Counter { measure, slot, clock, classes, is_capped, at: 0, since: None, status, left }
        };
        for (id, state) in (0..).map(StateId).zip(outline.states.iter()) {
            let (own, start, mut afters) = ((id, state.clock), counters.len(), Vec::new());
            counters.extend(state.kept.has_left.map(|slot| counter(Some(Place::Since(id)), Measure::Since, slot, own)));
            for (rule, timer) in outline.rules_of(id).filter_map(|(rule, info)| Some((model.rule(rule), info.timer?))) {
                let length = abstraction.fixed_after(&rule.trigger);
                afters.extend(length.map(|length| (first + counters.len(), length)));
                let measure = Measure::Timer { paused: timer.paused, follows_time: length.is_some() };
                counters.push(counter(None, measure, timer.deadline, own));
            }
            if let Some(slot) = state.kept.entered.filter(|_| state.kept.time) {
                counters.push(counter(Some(Place::Time(id)), Measure::Time(afters), slot, own));
            }
            counters[start..].iter_mut().for_each(|it| it.since = state.kept.has_left.and(Some(first + start)));
        }
        // The outline lists the sequences that the chart reads, in the model's order.
        let (mut read, is_raised) = (BTreeSet::new(), raised_events(model));
        model.each_expr(&mut |part| read.extend(if let Expr::Ago(sequence) = *part { Some(sequence) } else { None }));
        for (id, info) in read.into_iter().zip(outline.sequences.iter()) {
            for (at, (&slot, (event, _))) in info.marks.iter().zip(&model.sequences[id as usize].events).enumerate() {
                let measure = Measure::Mark { is_first: at == 0, may_be_copied: at > 0 && is_raised[event.index()] };
                counters.push(counter(Some(Place::Ago(id)), measure, slot, (StateId::CHART, info.clock)));
            }
        }
        (first..).zip(&mut counters).for_each(|(at, counter)| counter.at = at);
        let states = statuses.iter().zip(outline.states.iter());
        let updated = states.filter_map(|(&status, state)| Some((status, state.clock.and(state.kept.woke)?))).collect();
        let is_nested = |id| id != StateId::CHART && outline.state(outline.state(id).parent).clock.is_some();
        let may_stall = outline.clocks.iter().map(|it| is_nested(it.state) && !abstraction.places.is_empty()).collect();
        let (speeds, end) = (vec![NORMAL_SPEED; outline.clocks.len()], first + counters.len() + outline.clocks.len());
        Self { counters, updated, may_stall, speeds, time: abstraction.time, end }
    }

    /// The words before its own must be filled in already.
    pub fn read(&self, machine: &Evaluator<'_>, words: &mut [u64]) {
        for (word, clock) in words[self.end - self.speeds.len()..].iter_mut().zip(machine.outline.clocks.iter()) {
            *word = machine.evaluate(clock.remainder, 0);
        }
        for Counter { measure, slot, clock, at, status, left, .. } in &self.counters {
            let (now, stored, is_active) = (machine.clock(*clock), (machine.read)(*slot), status.is_active(words));
            // A suspended state's clock stands where it was left.
            let own_now = left.filter(|_| !is_active).map_or(now, machine.read);
            words[*at] = match *measure {
                Measure::Mark { .. } => stored.checked_sub(1).map_or(NEVER, |mark| now - mark),
                Measure::Since if is_active || stored != 0 => now - own_now,
                Measure::Since => NEVER,
                Measure::Time(_) | Measure::Timer { .. } if !status.is_alive(words) => 0,
                Measure::Time(_) => own_now - stored,
                Measure::Timer { .. } if is_active => remaining(stored, now),
                Measure::Timer { paused, .. } => paused.map_or(0, |paused| remaining((machine.read)(paused), own_now)),
            };
        }
    }

    pub fn write(&self, outline: &Outline, words: &[u64], mut set: impl FnMut(SlotId, u64)) {
        for (&word, clock) in words[self.end - self.speeds.len()..].iter().zip(outline.clocks.iter()) {
            set(clock.base, NOW);
            set(clock.carry, word);
        }
        self.updated.iter().for_each(|&(_, woke)| set(woke, NOW));
        for &Counter { ref measure, slot, at, since, status, left, .. } in &self.counters {
            let (word, is_active) = (words[at], status.is_active(words));
            let own_now = NOW - since.map(|at| words[at]).filter(|&since| !is_active && since != NEVER).unwrap_or(0);
            left.into_iter().for_each(|left| set(left, own_now));
            match *measure {
                Measure::Time(_) => set(slot, own_now - word),
                Measure::Since => set(slot, (!is_active && word != NEVER).into()),
                Measure::Mark { .. } => set(slot, if word == NEVER { 0 } else { NOW - word + 1 }),
                Measure::Timer { .. } if is_active => set(slot, NOW.saturating_add(word)),
                Measure::Timer { paused: Some(slot), .. } => set(slot, own_now.saturating_add(word)),
                Measure::Timer { .. } => {}
            }
        }
    }

    /// Forgets what the chart or the abstraction cannot tell apart. Says whether an abstract timer has just been set briefly.
    pub fn round(&self, Snapshot { words, held, .. }: &mut Snapshot) -> bool {
        let (is_abstract, mut is_brief) = (self.time == Time::Classes, false);
        let mut round_timer = |remaining: &mut u64| {
            if is_abstract && !matches!(*remaining, 0 | NEVER) {
                is_brief |= std::mem::replace(remaining, RUNNING) == JUST_SET_BRIEFLY;
            }
        };
        for counter @ Counter { at, classes, .. } in &self.counters {
            match counter.measure {
                Measure::Timer { follows_time: false, .. } => round_timer(&mut words[*at]),
                Measure::Timer { .. } => {}
                _ if is_abstract || counter.is_capped && words[*at] >= classes.last_start() => {
                    counter.set_class(classes.class_of(words[*at]), words);
                }
                _ => {}
            }
        }
        held.iter_mut().for_each(|held| round_timer(&mut held.remaining));
        is_brief
    }

    /// Moves abstract time on by up to a tick, but past no deadline. Says whether it has come to one.
    pub fn pass(&self, outline: &Outline, tick: u64, snapshot: &mut Snapshot, choices: &mut Choices) -> bool {
        let (Snapshot { words, held, .. }, mut is_due) = (snapshot, false);
        let speed = |clock: Option<ClockId>| clock.map_or(NORMAL_SPEED, |clock| self.speeds[clock.index()]);
        let gain = |clock, length: u64| (length * speed(clock)).div_ceil(NORMAL_SPEED);
        let runs_out = |remaining: &mut u64, choices: &mut Choices| {
            *remaining == RUNNING && choices.guess(2) == 1 && std::mem::take(remaining) > 0
        };
        for counter @ &Counter { at, clock, .. } in self.counters.iter().filter(|it| speed(it.clock) > 0) {
            match counter.measure {
                _ if !counter.is_running(words) => continue,
                Measure::Timer { follows_time, .. } => {
                    is_due |= !follows_time && runs_out(&mut words[at], choices);
                    continue;
                }
                Measure::Mark { is_first: false, .. } => words[at] = words[at].max(words[at - 1]),
                Measure::Mark { .. } | Measure::Time(_) | Measure::Since => {}
            }
            let ahead = counter.afters().iter().filter(|after| !matches!(words[after.0], 0 | NEVER));
            let (class, first) = (counter.classes.class_of(words[at]), ahead.map(|after| after.1).min());
            // A fast clock can pass a deadline by less than it gains in one nanosecond.
            let limit = first.map_or(NEVER, |first| first + gain(clock, 1) - 1);
            let high = class.high.saturating_add(gain(clock, tick)).min(limit);
            let mut later = counter.classes.classes(Range { low: class.low + 1, high });
            counter.set_class(later.nth(choices.guess(later.len())).unwrap_or(class), words);
            is_due |= first.is_some_and(|first| words[at] >= first);
        }
        for held in held.iter_mut().filter(|held| speed(outline.event_details[held.event as usize].clock) > 0) {
            is_due |= runs_out(&mut held.remaining, choices);
        }
        is_due
    }

    /// The positions of the running counters that a step has not restarted. No play can tick for ever with one of them
    /// doing so. `after` is not rounded yet.
    pub fn progressing(&self, before: &[u64], after: &[u64]) -> impl Iterator<Item = usize> {
        let moves = |clock: ClockId| self.speeds[clock.index()] > 0 && !self.may_stall[clock.index()];
        let counts = move |it: &&Counter| match it.measure {
            Measure::Mark { may_be_copied: true, .. } | Measure::Timer { follows_time: true, .. } => false,
            _ => it.clock.is_none_or(moves) && it.is_running(after),
        };
        self.counters.iter().filter(counts).map(|it| it.at).filter(|&at| before[at] == after[at] && after[at] > 0)
    }

    /// A `time` or timer that stands still in a suspension would lose its place on a grid.
    pub fn fit_their_abstraction(&self) -> bool {
        let can_stand_still = |it: &Counter| it.status.suspended.is_some() && !matches!(it.measure, Measure::Since);
        !matches!(self.time, Time::OnGrid(_)) || !self.counters.iter().any(can_stand_still)
    }

    /// Visits the running counters and buffers, each with whether it counts down.
    pub fn each_running(&self, Snapshot { words, held, .. }: &mut Snapshot, mut visit: impl FnMut(&mut u64, bool)) {
        for counter in &self.counters {
            if counter.is_running(words) {
                visit(&mut words[counter.at], counter.is_timer());
            }
        }
        held.iter_mut().filter(|held| held.remaining != 0).for_each(|held| visit(&mut held.remaining, true));
    }

    /// The position and the class of each age.
    pub fn classes<'a>(&'a self, words: &'a [u64]) -> impl Iterator<Item = (usize, u64)> + 'a {
        self.counters.iter().filter(|it| !it.is_timer()).map(|age| (age.at, age.classes.class_of(words[age.at]).low))
    }
}

//! Reads a machine as facts, with no allocation.
//!
//! Only what the chart can still read is a fact. So two machines that will behave alike give the same facts, whatever
//! is left over in their slots and whichever back end runs them.

use super::fact::{Countdown, Fact, Place, phase_number};
use crate::digest::Digest;
use crate::ops::{NEVER, canonical};
use crate::outline::{EventId, Length, Outline, SlotId, StateId, TimerInfo, ValueInfo};
use crate::runtime::{Phase, View, is_active};
use crate::status::Status;
use crate::value::{Type, Word};

/// A machine between two calls.
pub(crate) struct Subject<'a> {
    pub outline: &'a Outline,
    pub phase: Phase,
    pub view: View<'a>,
    pub read: &'a dyn Fn(SlotId) -> u64,
}

type Emit<'a> = &'a mut dyn FnMut(Fact);

/// Processors disagree on the bits of a NaN, and the game may have given one.
fn portable(ty: Type, word: u64) -> u64 {
    if ty == Type::Float { canonical(f32::from_word(word)).to_word() } else { word }
}

impl Subject<'_> {
    pub fn hash(&self, digest: &mut Digest) {
        digest.word(phase_number(self.phase));
        if self.phase.status() != Status::Poisoned {
            self.each_fact(&mut |fact| fact.each_word(|word| digest.word(word)));
        }
        digest.word(0);
    }

    pub fn each_fact(&self, emit: Emit<'_>) {
        let outline = self.outline;
        outline.generator.into_iter().for_each(|slot| emit(Fact::Generator((self.read)(slot))));
        (0..).zip(outline.inputs.iter()).for_each(|(id, input)| emit(Fact::Input(id, self.value(input))));
        if self.phase.status() != Status::Running {
            emit(Fact::Alive(0, Place::Active));
            return self.vars(StateId::CHART, emit);
        }
        self.subtree(StateId::CHART, Place::Active, emit);
        let inactive = || outline.state_ids().filter(|&state| !is_active(outline, self.read, state));
        for state in inactive() {
            let kept = outline.state(state).kept;
            if self.get(kept.has_left) != 0 {
                emit(Fact::Since(state.0, self.view.now.saturating_sub(self.get(kept.left))));
            }
        }
        // The history of a state that has not exited is written again before anything reads it.
        for state in inactive().filter(|&state| self.get(outline.state(state).kept.suspended) == 0) {
            match self.get(outline.state(state).kept.history) {
                0 => {}
                child => emit(Fact::History(state.0, child as u32)),
            }
        }
        self.events(emit);
    }

    /// Zero for a slot that the chart does without.
    fn get(&self, slot: Option<SlotId>) -> u64 {
        slot.map_or(0, self.read)
    }

    fn value(&self, value: &ValueInfo) -> u64 {
        portable(value.ty, (self.read)(value.slot))
    }

    fn vars(&self, state: StateId, emit: Emit<'_>) {
        self.outline.vars_of(state).for_each(|(id, var)| emit(Fact::Var(id.0, self.value(var))));
    }

    /// A state and all that has not exited inside it, in the order in which they would.
    fn subtree(&self, id: StateId, place: Place, emit: Emit<'_>) {
        let (outline, state) = (self.outline, self.outline.state(id));
        if state.is_parallel {
            let mut last = state.last;
            while let Some(region) = outline.child_toward(id, last) {
                if place == Place::Active || self.get(outline.state(region).kept.suspended) != 0 {
                    self.subtree(region, place.inside(), emit);
                }
                last = StateId(region.0 - 1);
            }
        } else {
            let mut depth = 0;
            if place == Place::Active
                && let Some(child) = outline.child_toward(id, StateId((self.read)(state.cell) as u32))
            {
                self.subtree(child, place, emit);
                depth = 1;
            }
            let mut next = StateId(self.get(state.kept.top) as u32);
            while next != StateId::CHART {
                self.subtree(next, Place::Suspended(depth), emit);
                (next, depth) = (StateId(self.get(outline.state(next).kept.below) as u32), depth + 1);
            }
        }
        self.state(id, place, emit);
    }

    fn state(&self, id: StateId, place: Place, emit: Emit<'_>) {
        let kept = self.outline.state(id).kept;
        let now = if place == Place::Active { self.view.now } else { self.get(kept.left) };
        emit(Fact::Alive(id.0, place));
        if kept.time {
            emit(Fact::Time(id.0, now.saturating_sub(self.get(kept.entered))));
        }
        self.vars(id, emit);
        for (rule, timer) in self.outline.rules_of(id).filter_map(|(rule, info)| Some((rule, info.timer?))) {
            emit(Fact::Timer(rule.0, self.countdown(timer, place, now)));
        }
        let spent = self.outline.rules_of(id).filter(|(_, rule)| self.get(rule.spent) != 0);
        spent.for_each(|(rule, _)| emit(Fact::Spent(rule.0)));
    }

    fn countdown(&self, timer: TimerInfo, place: Place, now: u64) -> Option<Countdown> {
        let deadline = self.get(if place == Place::Active { Some(timer.deadline) } else { timer.paused });
        let length = match timer.length {
            Length::Fixed(length) => length,
            Length::Varying { slot, .. } => (self.read)(slot),
        };
        (deadline != NEVER).then(|| Countdown { elapsed: now.saturating_sub(deadline.saturating_sub(length)), length })
    }

    fn events(&self, emit: Emit<'_>) {
        let mut with_values = |fact, event: EventId, values: &mut dyn Iterator<Item = u64>| {
            emit(fact);
            let types = self.outline.events[event.index()].params();
            types.iter().zip(values).for_each(|(&ty, word)| emit(Fact::Argument(portable(ty, word))));
        };
        for held in self.view.held.into_iter().flat_map(|held| held.iter()) {
            let fact = Fact::Held(held.event.0, held.until.saturating_sub(self.view.now), held.deferred);
            with_values(fact, held.event, &mut held.values.iter().copied());
        }
        for (event, mut values) in self.view.raised.into_iter().flat_map(|queue| queue.iter()) {
            with_values(Fact::Raised(event.0), event, &mut values);
        }
    }
}

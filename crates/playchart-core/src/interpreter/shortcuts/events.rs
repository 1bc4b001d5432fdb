//! A short way through `send`, for a chart in which that is one choice of a rule and nothing else.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::likely::{LikelyPath, TreesInState};
use super::{Action, ENTRIES, NodeId, RangeTest};
use crate::interpreter::code::{Register, ZERO};
use crate::interpreter::{Bound, Host, Memory, Scratch};
use crate::outline::EventId;
use crate::runtime::{self, Backend, Phase, Verdict};
use crate::{Fault, Outcome};

/// The tables of all events may have this many reactions, and so many more for each rule.
const BASE_REACTIONS: usize = 4096;
const REACTIONS_FOR_A_RULE: usize = 8;

/// What an event is likely to do in one state.
#[derive(Clone, Debug)]
pub struct Reaction {
    /// If nothing is likely, one that fails.
    tests: Box<[RangeTest]>,
    actions: Arc<[Action]>,
    /// The chart's innermost state afterwards, which is all that it can change.
    leaf: u32,
    outcome: Outcome,
    /// It has no tests, and its actions only constants.
    is_constant: bool,
}

/// An event with no values, with its reactions for the states from `low` on.
#[derive(Clone, Debug)]
pub struct PlainEvent {
    id: EventId,
    /// The chart's own cell.
    cell: Register,
    low: u32,
    reactions: Box<[Reaction]>,
}

impl Reaction {
    fn new(state: TreesInState<'_>, root: NodeId) -> Self {
        let is_wanted = |path: &LikelyPath<'_>| {
            (path.steps().is_empty() || path.end.result != Verdict::NONE.0)
                && path.end.store.is_none_or(|(register, _)| register == state.cell)
                && !path.steps().iter().any(|step| step.test.reads_clock())
        };
        let Some(path) = state.likeliest(root, is_wanted) else {
            let (tests, actions) = ([RangeTest::NEVER].into(), Arc::default());
            return Self { tests, actions, leaf: state.leaf, outcome: Outcome::Dropped, is_constant: false };
        };
        Self {
            tests: path.steps().iter().map(|step| step.test).collect(),
            actions: path.end.actions.clone(),
            leaf: path.end.store.map_or(state.leaf, |(_, leaf)| leaf),
            outcome: if path.end.result == Verdict::NONE.0 { Outcome::Dropped } else { Outcome::Handled },
            is_constant: path.steps().is_empty() && path.end.actions.iter().all(|action| action.register == ZERO),
        }
    }
}

impl PlainEvent {
    /// What the event is likely to do to a machine. `None` unless that is settled.
    #[inline(always)]
    pub fn reaction(&self, memory: &Memory) -> Option<&Reaction> {
        let leaf = *memory.registers.get(self.cell as usize).filter(|_| memory.phase == Phase::Running)?;
        self.reactions.get((leaf as u32).wrapping_sub(self.low) as usize)
    }

    #[inline(always)]
    fn take<H: Host + ?Sized, const IS_CONSTANT: bool>(
        &self,
        reaction: &Reaction,
        chart: &Bound,
        Memory { phase, registers, .. }: &mut Memory,
        host: &mut H,
    ) -> Outcome {
        // Later loads may have to wait for the address of a store, so that must not depend on the reaction.
        (*phase, registers[self.cell as usize]) = (Phase::Busy, reaction.leaf.into());
        Action::run_all::<H, IS_CONSTANT>(&reaction.actions, &chart.image, registers, host);
        *phase = Phase::Running;
        reaction.outcome
    }
}

impl Bound {
    /// By event, those that can take the short way.
    pub fn plain_events(&self) -> Vec<Option<PlainEvent>> {
        let (outline, trees, cell) = (self.outline(), &self.shortcuts.trees, self.image.chart_cell());
        let mut room = BASE_REACTIONS + REACTIONS_FOR_A_RULE * outline.rules.len();
        let has_room_for_all = outline.states.len() * outline.events.len() <= room;
        let is_plain = self.needs.sends_plainly() && self.is_complete();
        let plain = |id: EventId| {
            let root = ENTRIES.len() + id.index();
            let switch = &trees.switches[root];
            let (low, len) = match has_room_for_all {
                true => (0, outline.states.len()),
                false => (switch.low, switch.children.len() << switch.shift),
            };
            room = room.checked_sub(len).filter(|_| is_plain && outline.events[id.index()].params().is_empty())?;
            let reaction = |leaf| Reaction::new(TreesInState { trees, cell, leaf }, root as NodeId);
            Some(PlainEvent { id, cell, low, reactions: (low..low + len as u32).map(reaction).collect() })
        };
        (0..outline.events.len() as u32).map(EventId).map(plain).collect()
    }

    /// Does a whole `send`, given what [`PlainEvent::reaction`] gave. The host must have no observer.
    ///
    /// # Errors
    /// As for any `send`.
    #[inline(always)]
    pub fn send_plain<H: Host + ?Sized>(
        &self,
        event: &PlainEvent,
        reaction: &Reaction,
        (memory, scratch): (&mut Memory, &mut Scratch),
        host: &mut H,
    ) -> Result<Outcome, Fault> {
        match reaction.is_constant {
            true => Ok(event.take::<H, true>(reaction, self, memory, host)),
            false => self.send_guarded(event, reaction, memory, scratch, host),
        }
    }

    /// It is apart, so that a constant reaction saves few registers.
    #[inline(never)]
    fn send_guarded<H: Host + ?Sized>(
        &self,
        event: &PlainEvent,
        reaction: &Reaction,
        memory: &mut Memory,
        scratch: &mut Scratch,
        host: &mut H,
    ) -> Result<Outcome, Fault> {
        // None of these tests reads the clock.
        match reaction.tests.iter().all(|test| test.holds(&memory.registers, 0)) {
            true => Ok(event.take::<H, false>(reaction, self, memory, host)),
            false => self.send_unlikely(event.id, memory, scratch, host),
        }
    }

    #[inline(never)]
    fn send_unlikely<H: Host + ?Sized>(
        &self,
        event: EventId,
        memory: &mut Memory,
        scratch: &mut Scratch,
        host: &mut H,
    ) -> Result<Outcome, Fault> {
        let result = runtime::single::send(self, memory, scratch, host, event, |_| {});
        Self::take_late_fault(scratch).map_or(result, Err)
    }
}

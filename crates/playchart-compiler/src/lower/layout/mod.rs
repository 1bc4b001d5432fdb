//! Decides what a machine stores. A chart gets a slot only for what it can read.
//!
//! Each region has one *cell*, which holds its innermost active state. States are numbered in written order, so "is
//! this state active" is one comparison of a cell with a range. A stack of suspended children is a linked list through
//! slots; a suspended parent keeps the child that was active on top of its own.

mod clocks;
mod survey;

use std::collections::HashMap;

use playchart_core::outline::{ClockId, Kept, SlotId, StateId};
use playchart_core::plan::{self, Kind, Life, Place, Range, Slot};
use playchart_core::runtime::Needs;

use super::values::kind_of;
use crate::model::{Expr, HookKind, Initial, Model, Move, Rule};
pub(super) use clocks::{ClockSlots, SequenceSlots};
use survey::Uses;

#[derive(Clone, Copy)]
pub(super) struct StateSlots {
    pub cell: SlotId,
    /// The values of the cell while it is active.
    pub range: Range,
    /// How many of those values it can have between steps.
    pub leaves: u32,
    /// The outermost state that shares its cell.
    pub region: StateId,
    pub kept: Kept,
    /// The clock that it goes by, unless that is the machine's.
    pub clock: Option<ClockId>,
    /// What `came_from` and `going_to` give for it in this step, if the chart asks.
    pub came_from: Option<SlotId>,
    pub going_to: Option<SlotId>,
    /// Whether some child is pushed, so that it can have a stack while it is active.
    pub stacks: bool,
    /// Whether it or a state inside it has a `lock`.
    pub has_locks: bool,
    /// Whether it or a state inside it has an `update`.
    pub has_updates: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RuleSlots {
    /// One of the [`Layout::deadlines`], while its state is active.
    pub deadline: Option<SlotId>,
    /// Its deadline while its state is suspended.
    pub paused: Option<SlotId>,
    /// How long its timer was set for, unless that is a constant.
    pub length: Option<SlotId>,
    pub spent: Option<SlotId>,
    pub best: Option<BestSlots>,
}

/// Where a rule's `best` is worked out.
#[derive(Clone, Copy)]
pub(super) struct BestSlots {
    /// The position of the target with the highest score. Once the scores are in, it is past the last if that is there
    /// already.
    pub winner: SlotId,
    pub highest: SlotId,
    pub next: SlotId,
    /// Whether the winner so far is active or suspended.
    pub is_there: SlotId,
}

/// See [`RunInfo`](playchart_core::outline::RunInfo).
#[derive(Clone, Copy)]
pub(super) struct RunSlots {
    pub ticket: SlotId,
    pub finished: SlotId,
    pub taken: SlotId,
    pub result: Option<SlotId>,
}

#[derive(Default)]
pub(super) struct Layout {
    pub slots: Vec<Slot>,
    pub needs: Needs,
    pub states: Vec<StateSlots>,
    pub rules: Vec<RuleSlots>,
    /// Those on the machine's clock. States that exclude each other share them, and one that is not in use is zero.
    deadlines: Vec<SlotId>,
    pub clocks: Vec<ClockSlots>,
    /// For each event, the clock of its buffer, unless that is the machine's.
    pub buffer_clocks: Vec<Option<ClockId>>,
    pub sequences: Vec<SequenceSlots>,
    /// For each of the model's sequences that the chart reads, its index among those.
    pub sequence_of: HashMap<u32, usize>,
    pub runs: Vec<RunSlots>,
    /// The last ticket.
    pub tickets: Option<SlotId>,
    pub inputs: Vec<SlotId>,
    pub vars: Vec<SlotId>,
    /// Where a move's argument for a variable waits while states exit.
    pub arguments: Vec<Option<SlotId>>,
    /// Whether one waits, for a variable that some move writes from a target inside its state. The others need no such
    /// flag, since the aim says it.
    pub has_argument: Vec<Option<SlotId>>,
    /// For each state with a `best` or `random` initial: two slots to work in, then one for each weight.
    pub score_slots: HashMap<StateId, Vec<SlotId>>,
    pub generator: Option<SlotId>,
    /// Whether a tick can stop on its way.
    pub has_deadlines: bool,
    /// Whether the chart reads `came_from` or `going_to`.
    pub describes_steps: bool,
}

impl Layout {
    pub fn new(model: &Model) -> Self {
        let mut layout = Self::default();
        let (uses, sequences) = layout.survey(model);
        layout.describes_steps = uses.iter().any(|uses| uses.came_from || uses.going_to);
        layout.inputs =
            model.inputs.iter().map(|input| layout.add(kind_of(input.ty), Life::Machine, input.initial)).collect();
        // With its first value there already, a variable of the chart can be read before the start.
        let first_value = |value: &Expr| value.constant().unwrap_or(0);
        layout.vars =
            model.vars.iter().map(|var| layout.add(kind_of(var.ty), Life::Run, first_value(&var.initial))).collect();
        layout.arguments = vec![None; model.vars.len()];
        layout.has_argument = vec![None; model.vars.len()];
        model.rules.iter().for_each(|rule| layout.add_rule(model, rule));
        model.each_state().for_each(|(id, _)| layout.add_state(model, id, &uses));
        for (id, state) in model.each_state().rev() {
            let own = layout.states[id.index()];
            let parent = &mut layout.states[state.parent.index()];
            parent.leaves += if own.region == id { 0 } else { own.leaves };
            parent.has_locks |= own.has_locks;
            parent.has_updates |= own.has_updates;
        }
        layout.add_shared_woke(model);
        layout.add_timers(model);
        layout.find_buffer_clocks(model);
        layout.add_marks(model, sequences);
        layout.add_runs(model);
        layout
    }

    fn add_rule(&mut self, model: &Model, rule: &Rule) {
        let mut slots = RuleSlots { spent: self.flag_if(rule.once), ..RuleSlots::default() };
        if let Some(Move::Best(_, ty, _)) = rule.movement {
            let [winner, highest, next, is_there] =
                [Kind::Word, kind_of(ty), kind_of(ty), Kind::Bool].map(|it| self.temporary(it));
            slots.best = Some(BestSlots { winner, highest, next, is_there });
        }
        self.rules.push(slots);
        for target in rule.targets() {
            for (id, var) in target.args.iter().map(|(var, _)| (var.index(), &model.vars[var.index()])) {
                if self.arguments[id].is_none() {
                    self.arguments[id] = Some(self.temporary(kind_of(var.ty)));
                }
                if self.has_argument[id].is_none() && var.state != target.state {
                    self.has_argument[id] = Some(self.temporary(Kind::Bool));
                }
            }
        }
    }

    fn add_runs(&mut self, model: &Model) {
        self.tickets = model.tasks.first().map(|_| self.add(Kind::Word, Life::Machine, 0));
        let (first, mut tickets) = (share(model, |state| model.state(state).runs.len(), |_| false), Vec::new());
        for (id, run) in (0..).zip(&model.runs) {
            let at = first[run.state.index()] + (id - model.state(run.state).runs.start) as usize;
            let ticket = self.shared_word(&mut tickets, at);
            let [finished, taken] = [(); 2].map(|()| self.add(Kind::Bool, Life::Run, 0));
            let result = model.tasks[run.task.index()].declared.result.map(|ty| self.add(kind_of(ty), Life::Run, 0));
            self.runs.push(RunSlots { ticket, finished, taken, result });
        }
    }

    fn add_state(&mut self, model: &Model, id: StateId, uses: &[Uses]) {
        let (state, own) = (model.state(id), uses[id.index()]);
        let (parent, around) = (self.states.get(state.parent.index()).copied(), uses[state.parent.index()]);
        let (cell, region) = match parent.filter(|_| !model.is_region(id)) {
            Some(parent) => (parent.cell, parent.region),
            None => (self.state_slot(), id),
        };
        let suspendable =
            parent.is_some_and(|parent| parent.kept.suspended.is_some() || around.pushed_children > own.pushed.into());
        let picks_child = !state.children.is_empty() && !model.is_parallel(id);
        let has_update = state.has_hook(HookKind::Update);
        let has_timers =
            model.rules[state.rules.start as usize..state.rules.end as usize].iter().any(|rule| rule.timer().is_some());
        let clock = self.add_clock(model, id, parent.and_then(|parent| parent.clock));
        let wakes = has_update && (clock.is_some() || self.can_be_entered_in_tick(id));
        let wakes_apart = suspendable || clock.is_some();
        let entered = self.word_if(own.time);
        let kept = Kept {
            suspended: self.flag_if(suspendable),
            top: (picks_child && (suspendable || own.pushed_children > 0)).then(|| self.state_slot()),
            below: (suspendable && around.pushed_children > 0).then(|| self.state_slot()),
            history: (own.history && !state.children.is_empty()).then(|| self.state_slot()),
            entered,
            woke: if wakes_apart { self.word_if(wakes) } else { entered.filter(|_| wakes) },
            left: self.word_if(own.since || (suspendable && (own.time || has_timers))),
            has_left: self.flag_if(own.since),
            time: own.time,
        };
        let slots = StateSlots {
            cell,
            range: Range { low: id.0.into(), high: if model.is_parallel(id) { id.0 } else { state.last.0 }.into() },
            leaves: (!picks_child).into(),
            region,
            kept,
            clock,
            came_from: own.came_from.then(|| self.temporary(Kind::Bool)),
            going_to: own.going_to.then(|| self.temporary(Kind::Bool)),
            stacks: own.pushed_children > 0,
            has_locks: state.lock.is_some() && parent.is_some(),
            has_updates: has_update,
        };
        self.states.push(slots);
        let (kind, count) = match &state.initial {
            Initial::Best(ty, _) => (kind_of(*ty), 2),
            Initial::Random(weights) => (Kind::Float, 2 + weights.len()),
            _ => return,
        };
        let score_slots = (0..count).map(|_| self.temporary(kind)).collect();
        self.score_slots.insert(id, score_slots);
    }

    /// Whether a deadline can enter it in the middle of a tick, so that its first `dt` is less than the whole tick.
    fn can_be_entered_in_tick(&self, state: StateId) -> bool {
        self.has_deadlines && state != StateId::CHART
    }

    /// Gives a `woke` to the states that still need one. They read it only while active, so they can share.
    fn add_shared_woke(&mut self, model: &Model) {
        let lacks_woke = |layout: &Self, id| {
            let has_update = model.state(id).has_hook(HookKind::Update);
            has_update && layout.can_be_entered_in_tick(id) && layout.of(id).kept.woke.is_none()
        };
        let (first, mut shared) = (share(model, |id| lacks_woke(self, id).into(), |_| false), Vec::new());
        for ((id, _), at) in model.each_state().zip(first) {
            if lacks_woke(self, id) {
                self.states[id.index()].kept.woke = Some(self.shared_word(&mut shared, at));
            }
        }
    }

    /// The slot for a number that [`share`] gave. `slots` has those made so far.
    fn shared_word(&mut self, slots: &mut Vec<SlotId>, number: usize) -> SlotId {
        slots.resize_with(slots.len().max(number + 1), || self.word());
        slots[number]
    }

    fn add(&mut self, kind: Kind, life: Life, initial: u64) -> SlotId {
        self.slots.push(Slot { kind, holds_state: false, life, initial });
        SlotId(self.slots.len() as u32 - 1)
    }

    fn state_slot(&mut self) -> SlotId {
        let slot = self.add(Kind::Word, Life::Run, 0);
        self.slots[slot.index()].holds_state = true;
        slot
    }

    fn word_if(&mut self, needed: bool) -> Option<SlotId> {
        needed.then(|| self.word())
    }

    fn word(&mut self) -> SlotId {
        self.add(Kind::Word, Life::Run, 0)
    }

    fn flag_if(&mut self, needed: bool) -> Option<SlotId> {
        needed.then(|| self.add(Kind::Bool, Life::Run, 0))
    }

    fn temporary(&mut self, kind: Kind) -> SlotId {
        self.add(kind, Life::Step, 0)
    }

    pub fn of(&self, state: StateId) -> StateSlots {
        self.states[state.index()]
    }

    pub fn is_active(&self, state: StateId) -> plan::Expr {
        let StateSlots { cell, range, .. } = self.of(state);
        if state == StateId::CHART { plan::Expr::boolean(true) } else { plan::Expr::Within(Place::Slot(cell), range) }
    }

    /// Whether a state is active or suspended.
    pub fn is_there(&self, state: StateId) -> plan::Expr {
        let suspended = self.of(state).kept.suspended.map(|flag| plan::Expr::Read(Place::Slot(flag)));
        plan::Expr::Any([self.is_active(state)].into_iter().chain(suspended).collect())
    }
}

/// Numbers things that exist only while their state is active, so that states which exclude each other use the same
/// numbers. Gives each state's first. A state that `starts_anew` numbers its subtree from zero, apart from the rest.
fn share(model: &Model, count: impl Fn(StateId) -> usize, starts_anew: impl Fn(StateId) -> bool) -> Vec<usize> {
    let mut most_at_once = vec![0; model.states.len()];
    for (id, state) in model.each_state().rev().filter(|&(id, _)| !starts_anew(id)) {
        let inside = state.children.iter().map(|child| most_at_once[child.index()]);
        most_at_once[id.index()] =
            count(id) + if model.is_parallel(id) { inside.sum() } else { inside.max().unwrap_or(0) };
    }
    let mut first = vec![0; model.states.len()];
    for (id, state) in model.each_state() {
        let mut next = first[id.index()] + count(id);
        for &child in state.children.iter().filter(|&&child| !starts_anew(child)) {
            first[child.index()] = next;
            next += if model.is_parallel(id) { most_at_once[child.index()] } else { 0 };
        }
    }
    first
}

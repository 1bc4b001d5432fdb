//! Which numbers and clocks a search keeps exactly, and which only by class.
//!
//! An *abstract* place keeps only the class of its value. Whatever is computed from it becomes a guess among all the
//! results that its class allows, so a search sees everything that the chart can do, and perhaps more.

use std::collections::BTreeSet;

use playchart_compiler::model::{Expr, Trigger};
use playchart_core::Type;
use playchart_core::ops::NEVER;
use playchart_core::outline::VarId;
use playchart_core::plan::Range;

use crate::subject::{Place, Role, Subject};
use crate::values::{NORMAL_SPEED, Partition, rank_of};

/// No `time`, `since` or `ago` is told apart beyond this, which is about 73 years.
pub const HORIZON: u64 = 1 << 61;
const MOST_HELD: u64 = 256;
/// Half of the deadlines that one tick may pass.
const DEADLINES_TO_SHARE: u64 = 500_000;
/// With more, they could pass that limit by firing only a few times each.
const MOST_ABSTRACT_TIMERS: usize = 50_000;
/// A finer grid would have as many states as exact time has.
const SHORTEST_STEP: u64 = 1_000_000;

// What is left of an abstract timer. The three differ so that a step's result shows which timers it has set.
pub const JUST_SET_BRIEFLY: u64 = 1;
pub const RUNNING: u64 = 2;
const JUST_SET: u64 = 3;

/// What an abstraction keeps of `time`, `since`, `ago`, timers and buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    Exact,
    /// The class of each, and nothing of how they relate.
    Classes,
    /// The whole steps of this length that each has, and the order in which they reach their next.
    OnGrid(u64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abstraction {
    pub time: Time,
    /// The lengths that a tick can have. Unless time is exact, each is only the most that the tick takes.
    pub ticks: Vec<u64>,
    /// The abstract places, but for clocks.
    pub places: BTreeSet<Place>,
    /// The largest range that is tried value by value.
    pub most_values: u64,
    /// Whether each run keeps which rules it has taken, and which states it has entered and exited.
    pub is_observed: bool,
    /// Timers that are all longer than this cannot make a tick pass too many deadlines.
    pub brief: u64,
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

/// What an abstract timer is set to, for a class of lengths.
pub fn abstract_length(class: Range) -> u64 {
    match class.low {
        same @ (0 | JUST_SET_BRIEFLY | NEVER) => same,
        _ => JUST_SET,
    }
}

impl Time {
    /// `None` unless there is no `pace`, all timers and buffers have constant lengths, and those and the compared ages lie
    /// on a coarse grid.
    pub fn on_grid(subject: &Subject) -> Option<Self> {
        let mut step = 0;
        for length in subject.lengths() {
            step = common_divisor(step, length.constant().filter(|&length| length < HORIZON)?);
        }
        let cuts = subject.uses.read.keys().filter(|place| place.is_clock()).flat_map(|&age| subject.uses.cuts(age));
        for cut in cuts.filter(|cut| (2..=HORIZON).contains(cut)) {
            // `time > 1s` changes a nanosecond after the grid, which is where the stretch between two steps begins.
            let [on, before] = [cut, cut - 1].map(|place| common_divisor(step, place));
            step = if step == 0 && cut % 1000 == 1 { before } else { on.max(before) };
        }
        let has_pace = subject.model.states.iter().any(|state| state.pace.is_some());
        (step >= SHORTEST_STEP && !has_pace).then_some(Self::OnGrid(step))
    }
}

impl Abstraction {
    /// None at all.
    pub fn exact(ticks: &[u64], most_values: u64) -> Self {
        let (time, places) = (Time::Exact, BTreeSet::new());
        Self { time, ticks: ticks.into(), places, most_values, is_observed: false, brief: JUST_SET }
    }

    /// Makes each number abstract that has more values than are tried. `values_seen` gives them for a variable.
    pub fn coarse(self, subject: &Subject, time: Time, values_seen: impl Fn(VarId) -> u64) -> Self {
        let is_wide = |place| subject.classes(place, subject.given_ranks(place), self.most_values).is_none();
        let is_given = |role| matches!(role, Role::Input(_) | Role::Query | Role::Draw(_));
        let is_number = |place: &Place| matches!(place.ty(&subject.model), Type::Int | Type::Float | Type::Duration);
        let places = subject.uses.read.keys().copied().filter(is_number).filter(|&place| match place {
            Place::Var(var) => values_seen(var) > self.most_values,
            Place::Value(event, _) if subject.model.events[event.index()].is_private => false,
            _ => !place.is_clock() && subject.role(place).is_none_or(is_given) && is_wide(place),
        });
        let deadlines = self.longest_tick(subject).saturating_mul(subject.lengths().count() as u64 + MOST_HELD);
        let brief = deadlines.div_ceil(DEADLINES_TO_SHARE).max(JUST_SET);
        Self { time, places: places.collect(), brief, ..self }
    }

    /// Whether its way to keep time also shows if a tick can pass too many deadlines.
    pub fn bounds_deadlines(&self, subject: &Subject) -> bool {
        let is_too_fine = matches!(self.time, Time::OnGrid(step) if step <= self.brief);
        self.time == Time::Exact || !is_too_fine && subject.lengths().count() <= MOST_ABSTRACT_TIMERS
    }

    /// On the fastest clock.
    pub fn longest_tick(&self, subject: &Subject) -> u64 {
        (self.ticks.iter().copied().fold(0, u64::max) * subject.top_speed).div_ceil(NORMAL_SPEED)
    }

    pub fn is_abstract(&self, place: Place) -> bool {
        if place.is_clock() { self.time != Time::Exact } else { self.places.contains(&place) }
    }

    /// The length of an `after` that is read off its state's `time`.
    pub fn fixed(&self, length: &Expr) -> Option<u64> {
        length.constant().filter(|&length| self.time == Time::Classes && length > self.brief && length < HORIZON)
    }

    pub fn fixed_after(&self, trigger: &Trigger) -> Option<u64> {
        if let Trigger::After(length) = trigger { self.fixed(length) } else { None }
    }

    /// The lengths that an abstract timer tells apart: none, brief, any other, and never.
    pub fn length_cuts(&self) -> [u64; 3] {
        [1, self.brief + 1, NEVER]
    }

    /// The classes of a place.
    pub fn partition(&self, subject: &Subject, place: Place) -> Partition {
        let (kind, mut cuts) = (subject.kind(place), Vec::from_iter(subject.uses.cuts(place)));
        let alone = |rank: u64| [rank, rank.saturating_add(1)];
        if let Place::Time(state) = place {
            let rules = subject.model.state(state).rules.clone().map(|rule| &subject.model.rules[rule as usize]);
            cuts.extend(rules.filter_map(|rule| self.fixed_after(&rule.trigger)).flat_map(alone));
        }
        if place.is_clock() {
            return Partition::new(kind, cuts.into_iter().filter(|&cut| cut <= HORIZON));
        }
        let given = subject.given_ranks(place);
        cuts.extend([given.low, given.high.saturating_add(1)]);
        if let Some(used) = subject.uses.read.get(&place).filter(|used| used.is_opaque) {
            cuts.extend(used.stored.iter().chain(&[0]).flat_map(|&word| alone(rank_of(kind, word))));
            cuts.extend(self.length_cuts().into_iter().filter(|_| place.ty(&subject.model) == Type::Duration));
        }
        Partition::new(kind, cuts)
    }
}

//! Proves from structure that a chart always settles, by bounding the steps of a settle and the deadlines of a tick.
//!
//! Each rule that is taken was ready from the start, or has a cause: an earlier step that made it ready or raised its
//! event. So a settle is a forest of causes, and its size is bounded by following [`Triggers`] from every root.

use std::collections::BTreeMap;

use playchart_compiler::model::{Expr, Rule};
use playchart_core::outline::{EventId, RuleId, StateId};

use super::Facts;
use super::estimate::{estimate, top_speeds};
use super::logic::Formula;
use super::statements::deferred_events;
use super::triggers::Triggers;
use crate::values::NORMAL_SPEED;

/// The limits of the language.
const MOST_STEPS: u64 = 1000;
const MOST_DEADLINES: u64 = 1_000_000;
const MOST_HELD: u64 = 256;
/// A timer is *brief* if it can run out more often than this in one tick.
const MOST_LAPS: u64 = 10_000;
/// How many edges a search for a cycle may follow, and how many conditions of a chain of causes are weighed together.
const MOST_EDGES: usize = 2000;
const MOST_ASSUMED: usize = 64;

/// `true` only if no call ends in the fault for too many steps or deadlines, in ticks of up to `tick` nanoseconds.
pub fn always_settles(facts: &Facts<'_>, tick: u64) -> bool {
    let model = facts.model;
    let known = |leaf: &Expr| facts.reach.known(model, leaf);
    let speeds = top_speeds(model, &known);
    // On the machine's clock.
    let shortest = |length: &Expr, speed: u64| {
        let least = estimate(model, length, &known).ordered_hull().map_or(u64::MAX, |lengths| lengths.low);
        (least / speed.div_ceil(NORMAL_SPEED)).max(least.min(1))
    };
    let timer = |rule: &Rule| Some(shortest(rule.timer()?, speeds[rule.source.index()]));
    let (timers, fastest) = (Vec::from_iter(model.rules.iter().map(timer)), speeds.iter().copied().fold(0, u64::max));
    let buffers: Vec<_> = model.events.iter().map(|event| Some(shortest(event.buffer.as_ref()?, fastest))).collect();
    let is_deferred = deferred_events(model);

    let brief = tick / MOST_LAPS;
    let laps = |length: u64| if length > brief { tick / length + 1 } else { 1 };
    let mut long_deadlines = 2 + timers.iter().flatten().map(|&length| laps(length)).sum::<u64>();
    for (buffer, &is_deferred) in buffers.iter().zip(&is_deferred) {
        long_deadlines += buffer.map_or(0, laps) * if is_deferred { MOST_HELD } else { 1 };
    }
    let is_brief = |length: &Option<u64>| length.is_some_and(|length| length <= brief);
    let brief_buffers: Vec<_> = buffers.iter().map(is_brief).collect();
    let has_brief = timers.iter().chain(&buffers).any(is_brief);

    // Deferred events count either as up to 256 roots, or as always there, so that their rules are polled ones.
    [false, true].into_iter().any(|are_polled| {
        let waits = |rule: &Rule| are_polled && rule.events().iter().any(|event| is_deferred[event.index()]);
        let size = |least: u64, measure| {
            let is_delayed = |id: RuleId| timers[id.index()].is_some_and(|length| length > least);
            let triggers = &Triggers::new(facts, is_delayed, |rule| rule.is_polled() || waits(rule));
            Bound::new(triggers, measure).of_all(&is_deferred, if are_polled { 0 } else { MOST_HELD })
        };
        let brief_deadlines = || if has_brief { size(brief, Measure::BriefDeadlines(&brief_buffers)) } else { Some(0) };
        // A satisfied `when ... for` is set once more after it is taken, which at most doubles the count.
        size(0, Measure::Steps).is_some_and(|steps| steps <= MOST_STEPS)
            && brief_deadlines().is_some_and(|each| long_deadlines.saturating_mul(1 + 2 * each) <= MOST_DEADLINES)
    })
}

/// A cycle of causes whose conditions agree, that goes through a rule and through no earlier one.
pub fn cycle_through(triggers: &Triggers<'_, '_>, rule: RuleId) -> Option<Vec<RuleId>> {
    let mut bound = Bound::new(triggers, Measure::Cycle(MOST_EDGES));
    (bound.of_rule(rule, false).is_none() && triggers.spend(0)).then_some(bound.path)
}

/// What is counted in a forest of causes.
enum Measure<'a> {
    /// Steps and heard events.
    Steps,
    /// The deadlines of brief timers, and of the buffers that are marked as brief.
    BriefDeadlines(&'a [bool]),
    /// Nothing: it only seeks a way back to the first rule, along at most this many more edges.
    Cycle(usize),
}

/// Each method gives `None` for a cycle, or if the work or the count is too large.
struct Bound<'a, 'm> {
    triggers: &'a Triggers<'a, 'm>,
    measure: Measure<'a>,
    /// The chain of causes that is being followed, and its conditions.
    path: Vec<RuleId>,
    assumed: Vec<Formula>,
}

/// The cost of something in a state, and whether it rules out the other such things of that state.
type Cost = (StateId, u64, bool);

impl<'a, 'm> Bound<'a, 'm> {
    fn new(triggers: &'a Triggers<'a, 'm>, measure: Measure<'a>) -> Self {
        Self { triggers, measure, path: Vec::new(), assumed: Vec::new() }
    }

    fn of_all(&mut self, is_deferred: &[bool], most_deferred: u64) -> Option<u64> {
        let (triggers, model) = (self.triggers, self.triggers.facts.model);
        let polled = triggers.facts.live_rules().filter(|(id, _)| triggers.is_polled[id.index()]);
        let polled: Vec<_> = polled.map(|(id, _)| id).collect();
        if let Measure::BriefDeadlines(_) = self.measure {
            // Every deadline can make these ready, so they must lead to no further one.
            let on_the_clock: Vec<_> = polled.iter().copied().filter(|id| triggers.reads_clock[id.index()]).collect();
            self.of_rules(&on_the_clock).filter(|&deadlines| deadlines == 0)?;
        }
        let (mut total, mut sent, mut deferred) = (self.of_rules(&polled)?, 0, 0);
        for raises in triggers.raised_by_hooks() {
            total += self.of_raises(&raises)?;
        }
        for (id, event) in (0..).map(EventId).zip(&model.events) {
            if !event.is_private {
                sent = sent.max(self.of_offer(id, true)?);
            }
            if is_deferred[id.index()] && most_deferred > 0 {
                deferred = deferred.max(self.of_handlers(id, false, false)?);
            } else if event.buffer.is_some() && !is_deferred[id.index()] {
                // A new event replaces the one in its buffer, so at most one of these waits.
                total += self.of_handlers(id, false, false)?;
            }
        }
        triggers.spend(0).then_some(total + sent + deferred * most_deferred)
    }

    /// Rules that are ready at the same moment.
    fn of_rules(&mut self, rules: &[RuleId]) -> Option<u64> {
        let facts = self.triggers.facts;
        let cost = |&id: &RuleId| {
            let rule = facts.model.rule(id);
            let is_only_one = matches!(self.measure, Measure::Steps) && facts.tree.exits_source(rule);
            Some((rule.source, self.of_rule(id, false)?, is_only_one))
        };
        let costs = rules.iter().map(cost).collect::<Option<_>>()?;
        self.worst_case(costs)
    }

    fn of_raises(&mut self, raises: &[(StateId, EventId)]) -> Option<u64> {
        let costs = raises.iter().map(|&(state, event)| Some((state, self.of_offer(event, false)?, false)));
        let costs = costs.collect::<Option<_>>()?;
        self.worst_case(costs)
    }

    fn of_offer(&mut self, event: EventId, is_sent: bool) -> Option<u64> {
        let buffer = u64::from(matches!(self.measure, Measure::BriefDeadlines(buffers) if buffers[event.index()]));
        let watched = self.of_rules(&self.triggers.watchers[event.index()])?;
        Some(buffer + watched + self.of_handlers(event, true, is_sent)? + self.of_handlers(event, false, is_sent)?)
    }

    /// The `also on` rules of an event, or else its others.
    fn of_handlers(&mut self, event: EventId, listens: bool, is_sent: bool) -> Option<u64> {
        let (triggers, model) = (self.triggers, self.triggers.facts.model);
        let handlers = triggers.handlers[event.index()].iter().filter(|&&id| model.rule(id).listens == listens);
        let costs = handlers.map(|&id| Some((model.rule(id).source, self.of_rule(id, is_sent)?, !listens)));
        let costs = costs.collect::<Option<_>>()?;
        self.worst_case(costs)
    }

    /// A rule with all that it causes. The guard for a sent event is not assumed, since its step may write any variable.
    fn of_rule(&mut self, id: RuleId, is_sent: bool) -> Option<u64> {
        let (triggers, known) = (self.triggers, self.assumed.len());
        if let (Measure::Cycle(edges), Some(&first)) = (&mut self.measure, self.path.first()) {
            *edges = edges.saturating_sub(usize::from(id > first));
            // A cycle with an earlier rule in it was sought from there.
            if id != first && (id < first || *edges == 0 || self.path.contains(&id)) {
                return Some(0);
            }
        }
        let conditions = triggers.conditions(id).filter(|&condition| !is_sent && condition != Formula::TRUE);
        self.assumed.extend(conditions.take(MOST_ASSUMED - known));
        if self.assumed.len() > known && !triggers.may_hold_in_one_settle(&self.assumed) {
            self.assumed.truncate(known);
            return Some(0);
        }
        if self.path.contains(&id) || self.path.len() as u64 > MOST_STEPS || !triggers.spend(1 + self.path.len() / 8) {
            return None;
        }
        self.path.push(id);
        let effects = triggers.effects(id);
        let mut total = self.of_rules(&effects.ready)?;
        for raises in &effects.raises {
            total += self.of_raises(raises)?;
        }
        self.path.pop();
        self.assumed.truncate(known);
        let has_brief_timer = triggers.facts.model.rule(id).timer().is_some() && !triggers.is_delayed[id.index()];
        let is_counted = matches!(self.measure, Measure::Steps) || has_brief_timer;
        Some(total + u64::from(is_counted)).filter(|&total| total <= MOST_DEADLINES)
    }

    /// The greatest sum of costs over any states that can be active or suspended together.
    fn worst_case(&self, costs: Vec<Cost>) -> Option<u64> {
        let tree = &self.triggers.facts.tree;
        // For each state: the sum of its own costs, the greatest of those that exclude each other, and its children's.
        let mut pending = BTreeMap::<StateId, [u64; 3]>::new();
        for (state, cost, is_exclusive) in costs.into_iter().filter(|cost| cost.1 > 0) {
            let [own, exclusive, _] = pending.entry(state).or_default();
            if is_exclusive { *exclusive = cost.max(*exclusive) } else { *own += cost }
        }
        // Children have higher ids, so each state is complete by the time that it is taken out.
        while let Some((state, sums)) = pending.pop_last() {
            let (total, parent) = (sums.iter().sum(), tree.parent(state));
            if !self.triggers.spend(1) || pending.is_empty() {
                return self.triggers.spend(0).then_some(total);
            }
            let [.., children] = pending.entry(parent).or_default();
            let are_together = tree.model.is_parallel(parent) || tree.has_stack(parent);
            *children = if are_together { *children + total } else { total.max(*children) };
        }
        Some(0)
    }
}

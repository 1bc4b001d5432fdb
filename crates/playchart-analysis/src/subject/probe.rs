//! Turns the promises into rules of the chart, so that the interpreter evaluates them like any condition.

use std::rc::Rc;

use playchart_compiler::model::{Event, Expr, Model, Name, PromiseKind, Rule, Trigger};
use playchart_compiler::source::Span;
use playchart_compiler::transitions::StateTree;
use playchart_core::ops::Op;
use playchart_core::outline::{EventId, StateId};

use super::roots::sort_rules;
use crate::structure::mentions;

/// One `always` or `reachable`.
#[derive(Clone, Debug)]
pub struct Promise {
    /// Its position among all the promises of its chart.
    pub index: usize,
    pub kind: PromiseKind,
    pub state: StateId,
    pub claim: Expr,
    pub span: Span,
    /// Whether it is about a top-level `final` state, and so would say nothing unless checked as the machine finishes.
    pub is_about_the_end: bool,
}

/// Two private events for each promise, each with an `also on` rule. Whether that runs is the answer to a question.
#[derive(Clone, Debug)]
pub struct Probe {
    pub promises: Rc<[Promise]>,
    first_event: usize,
}

pub fn nameless() -> Name {
    Name { text: String::new(), span: Span::default() }
}

/// A rule that takes some events and does nothing.
pub fn plain_rule(source: StateId, events: Vec<EventId>) -> Rule {
    Rule {
        source,
        force: false,
        once: false,
        listens: false,
        continues: false,
        is_wildcard: false,
        trigger: Trigger::On(events),
        condition: None,
        patterns: 0,
        movement: None,
        block: Vec::new(),
        span: Span::default(),
        phrases: None,
    }
}

impl Probe {
    /// With no promises it adds no rule, so the others keep their ids.
    pub fn add_to(model: &mut Model, promises: Vec<Promise>) -> Self {
        let probe = Self { promises: promises.into(), first_event: model.events.len() };
        for (at, promise) in probe.promises.iter().enumerate() {
            let (active, claim) = (Expr::Active(promise.state), promise.claim.clone());
            let conditions = match promise.kind {
                PromiseKind::Always => vec![Expr::All(vec![active, claim.then(Op::Not, None)])],
                PromiseKind::Reachable => vec![active, surely(model, claim, true)],
            };
            let (was, params, ranges) = Default::default();
            let event = Event { name: nameless(), was, is_private: true, params, ranges, buffer: None };
            model.events.extend([event.clone(), event]);
            for (condition, is_met) in conditions.into_iter().zip([false, true]) {
                let rule = plain_rule(StateId::CHART, vec![probe.event(at, is_met)]);
                model.rules.push(Rule { listens: true, condition: Some(condition), ..rule });
            }
        }
        sort_rules(model);
        probe
    }

    /// The event that asks whether a `reachable` is met, or else whether a promise is false while its state is active.
    /// A `reachable` must be asked the first before the second.
    pub fn event(&self, promise: usize, is_met: bool) -> EventId {
        EventId((self.first_event + 2 * promise + usize::from(is_met)) as u32)
    }
}

pub fn promises_of(model: &Model) -> Vec<Promise> {
    let (tree, chart_is_done, mut promises) = (StateTree::new(model), Expr::Done(StateId::CHART), Vec::new());
    let is_the_end = |part: &Expr| matches!(*part, Expr::Active(it) if tree.finishes(it)) || *part == chart_is_done;
    for (state, written) in model.each_state() {
        for (kind, claim, span) in written.promises.iter().cloned() {
            let is_about_the_end = tree.finishes(state) || mentions(&claim, is_the_end);
            promises.push(Promise { index: promises.len(), kind, state, claim, span, is_about_the_end });
        }
    }
    promises
}

/// Whether a claim is `wanted`, where a comparison that reads a variable or the `time` of an inactive state is neither
/// true nor false.
fn surely(model: &Model, claim: Expr, wanted: bool) -> Expr {
    let each = |terms: Vec<Expr>| terms.into_iter().map(|term| surely(model, term, wanted)).collect();
    match claim {
        Expr::All(terms) => (if wanted { Expr::All } else { Expr::Any })(each(terms)),
        Expr::Any(terms) => (if wanted { Expr::Any } else { Expr::All })(each(terms)),
        Expr::Chain(first, links) if links.iter().all(|link| link.0 == Op::Not) => {
            surely(model, *first, wanted == links.len().is_multiple_of(2))
        }
        _ => {
            // They all lie around the promise's state, so the last is the innermost.
            let mut owner = StateId::CHART;
            claim.walk(&mut |part| {
                match *part {
                    Expr::Var(var) => owner = owner.max(model.vars[var.index()].state),
                    Expr::Time(state) => owner = owner.max(state),
                    _ => {}
                }
                // A tag reads a state only while that is active.
                !matches!(part, Expr::Tag(_))
            });
            Expr::All(vec![Expr::Active(owner), if wanted { claim } else { claim.then(Op::Not, None) }])
        }
    }
}

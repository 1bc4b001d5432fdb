//! The coarsest abstraction of a chart: one with no time, no queue and no held events.
//!
//! A timer may run out at any moment, and any event may come whenever the machine has settled. Whatever is read of a
//! clock or of a removed part is a guess. So the result can do all that the chart can, and more. It may never settle, so
//! a search takes it one step at a time.

use std::collections::{BTreeMap, BTreeSet};

use playchart_compiler::model::{Expr, HookKind, Initial, Model, Move, Rule, Stmt, Trigger};
use playchart_compiler::transitions::StateTree;
use playchart_core::Type;
use playchart_core::ops::Op;
use playchart_core::outline::{EventId, StateId};

use super::dead_code::MOST_ROUNDS;
use super::prepare::{Subject, add_function};
use super::probe::{Promise, plain_rule};
use super::regions::{Dependencies, Kept, Part, regions_behind};
use super::roots::{Sink, each_part, each_root, replace_comparisons, retain_statements, sort_rules};
use crate::structure::{Site, each_write, held_events, is_leaf, mentions, raised_events, type_of};

struct Guesser<'a> {
    tree: &'a StateTree<'a>,
    /// The regions and variables whose values are known.
    kept: Kept,
    /// A query that gives either answer, each time anew.
    guess: Expr,
}

/// The subject for the `kept` parts of a chart.
pub fn untimed(dependencies: &Dependencies<'_, '_>, kept: Kept, mut promises: Vec<Promise>) -> Subject {
    let (tree, mut model) = (dependencies.tree, dependencies.slice(&kept));
    let mut guesser = Guesser { tree, kept, guess: add_function(&mut model.functions, Vec::new(), Type::Bool) };
    guesser.remove_time(&mut model);
    guesser.remove_waiting_events(&mut model);
    guesser.stand_in_for_regions(&mut model);
    sort_rules(&mut model);
    guesser.guess_unknown_values(&mut model);
    promises.iter_mut().for_each(|promise| _ = guesser.replace(&mut promise.claim));
    Subject::new(model, promises, true)
}

impl Guesser<'_> {
    fn maybe(&self, condition: Option<Expr>) -> Option<Expr> {
        Some(Expr::All(condition.into_iter().chain([self.guess.clone()]).collect()))
    }

    fn remove_time(&mut self, model: &mut Model) {
        for rule in &mut model.rules {
            if let Trigger::After(length) | Trigger::Every(length) | Trigger::WhenFor(length) = &mut rule.trigger {
                *length = Expr::Const(Type::Duration, 0);
                rule.condition = self.maybe(rule.condition.take());
            }
        }
        each_write(model, |var, _, site| {
            if let Site::Hook(_, HookKind::Update) = site {
                self.kept.remove(&Part::Var(var));
            }
        });
        for state in &mut model.states {
            (state.pace, state.hooks[HookKind::Update as usize]) = (None, Vec::new());
        }
    }

    fn remove_waiting_events(&self, model: &mut Model) {
        let whole = self.tree.model;
        for (event, _) in model.events.iter_mut().zip(raised_events(whole)).filter(|event| event.1) {
            event.is_private = false;
            event.ranges.fill(None);
        }
        retain_statements(model, &|stmt| !matches!(stmt, Stmt::Raise(..) | Stmt::Discard(_)));
        // A held event is not heard again when it is tried again.
        let held = held_events(whole);
        for rule in model.rules.iter_mut().filter(|it| it.listens && it.events().iter().any(|it| held[it.index()])) {
            rule.condition = self.maybe(rule.condition.take());
        }
        model.events.iter_mut().for_each(|event| event.buffer = None);
        // A `defer` still keeps its events from the states around it.
        for (id, state) in (0..).map(StateId).zip(&mut model.states).filter(|state| !state.1.defers.is_empty()) {
            model.rules.push(plain_rule(id, std::mem::take(&mut state.defers)));
        }
    }

    /// A removed region may still take an event before the states around it do, or stop their transitions by a `lock`.
    fn stand_in_for_regions(&self, model: &mut Model) {
        let (tree, mut taken) = (self.tree, BTreeMap::<StateId, BTreeSet<EventId>>::new());
        let is_removed = |&state: &StateId| !self.kept.contains(&Part::Region(tree.region(state)));
        for (id, state) in tree.model.each_state() {
            let Some(outermost) = tree.outward(id).take_while(is_removed).last() else { continue };
            if state.lock.is_some() {
                model.states[outermost.index()].lock = Some(self.guess.clone());
            }
            let events = tree.rules_of(id).filter(|rule| !rule.1.listens).flat_map(|rule| rule.1.events());
            taken.entry(outermost).or_default().extend(events.chain(&state.defers));
        }
        for (region, events) in taken {
            let around = || tree.outward(region).skip(1).flat_map(|state| tree.rules_of(state));
            let is_wanted = |event: &EventId| around().any(|(_, rule)| !rule.listens && rule.events().contains(event));
            let events: Vec<_> = events.into_iter().filter(is_wanted).collect();
            if !events.is_empty() {
                model.rules.push(Rule { condition: Some(self.guess.clone()), ..plain_rule(region, events) });
            }
        }
    }

    fn guess_unknown_values(&mut self, model: &mut Model) {
        // What is computed from an unknown variable is unknown too. Past a long chain of those, all are.
        for round in 0.. {
            let before = self.kept.len();
            each_root(model, &mut |value, sink, _| match sink {
                Sink::Var(var) if round > MOST_ROUNDS || !self.replace(&mut value.clone()) => {
                    self.kept.remove(&Part::Var(var));
                }
                _ => {}
            });
            if self.kept.len() == before {
                break;
            }
        }
        let any_score = || self.guess.clone().then(Op::BoolToInt, None);
        for state in &mut model.states {
            if let Initial::Best(_, scores) | Initial::Random(scores) = &mut state.initial
                && !scores.iter_mut().all(|score| self.replace(&mut score.1))
            {
                state.initial = Initial::Best(Type::Int, scores.iter().map(|score| (score.0, any_score())).collect());
            }
        }
        for rule in &mut model.rules {
            if let Some(Move::Best(_, ty, scores)) = &mut rule.movement
                && !scores.iter_mut().all(|score| self.replace(score))
            {
                *ty = Type::Int;
                scores.fill_with(any_score);
            }
        }
        // A number that is still unknown goes only to an action or to an unknown variable, and those are removed later.
        each_root(model, &mut |value, _, _| _ = self.replace(value));
    }

    fn is_unknown(&self, value: &Expr) -> bool {
        mentions(value, |leaf| match leaf {
            Expr::Time(_) | Expr::Since(_) | Expr::Ago(_) | Expr::Dt => true,
            Expr::Var(var) => !self.kept.contains(&Part::Var(*var)),
            _ => regions_behind(self.tree, leaf).into_iter().any(|region| !self.kept.contains(&Part::Region(region))),
        })
    }

    /// Replaces each `bool` that cannot be known by a guess. Says whether the value can now be worked out.
    fn replace(&self, value: &mut Expr) -> bool {
        each_part(value, &mut |part| {
            if is_leaf(part) && type_of(self.tree.model, part) == Type::Bool && self.is_unknown(part) {
                *part = self.guess.clone();
            }
            replace_comparisons(part, &|side| self.is_unknown(side), |_, _| self.guess.clone());
        });
        !self.is_unknown(value)
    }
}

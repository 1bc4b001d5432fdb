//! Choosing rules: `force` rules from the outside in, then all else from the inside out.

use std::collections::BTreeMap;

use playchart_core::observe::Signal;
use playchart_core::ops::{NEVER, Op};
use playchart_core::outline::{EventId, RuleId, StateId};
use playchart_core::plan::{Expr, Label, Local, Place, Stmt};
use playchart_core::runtime::Verdict;

use super::code::{give, is_set, is_zero, new_body, only_if, read, read_local, set_local, state_word};
use super::step::Probe;
use super::visit::Node;
use super::{Job, Lowering};
use crate::model::{Move, Target, Trigger};

/// How a state hands back the rule that it has chosen.
#[derive(Clone, Copy)]
struct Reply {
    /// The block that an answer ends.
    end: Label,
    /// Gathers the verdicts of regions that may answer together. With none, a chosen rule is taken on the spot.
    gathered: Option<Local>,
    /// Whether no state around has had its code doubled.
    may_copy: bool,
}

/// The rules and `defer`s that have a say in one choice, each in written order.
#[derive(Clone, Default)]
pub(super) struct Candidates {
    pub rules: Vec<RuleId>,
    pub deferrers: Vec<StateId>,
}

fn skip(signal: Signal, to: Label) -> Vec<Stmt> {
    vec![Stmt::Signal(signal), Stmt::Break(to)]
}

impl Lowering<'_> {
    pub(super) fn choose(&mut self, event: Option<EventId>) -> Vec<Stmt> {
        let (candidates, mut body) = match event {
            Some(event) => (self.by_event[event.index()].candidates.clone(), Vec::new()),
            None => {
                let rules = self.rules_where(|rule| rule.is_polled());
                (Candidates { rules, deferrers: Vec::new() }, self.watch_conditions())
            }
        };
        let mut states: Vec<_> = candidates.rules.iter().map(|&rule| self.model.rule(rule).source).collect();
        states.extend(&candidates.deferrers);
        states.sort();
        let reply = Reply { end: self.label(), gathered: None, may_copy: true };
        body.extend(self.answer(&Node::tree(self.model, states), &candidates, reply));
        for suspended in candidates.deferrers.iter().filter_map(|&state| self.layout.of(state).kept.suspended) {
            body.push(only_if(read(suspended), deliver(reply, Expr::word(Verdict::DEFERRED.0)).into()));
        }
        body.push(give(Expr::word(Verdict::NONE.0)));
        vec![Stmt::Block(reply.end, body)]
    }

    /// Sets and clears the timer of each `when c for D`.
    fn watch_conditions(&mut self) -> Vec<Stmt> {
        let rules = self.rules_where(|rule| matches!(rule.trigger, Trigger::WhenFor(_)));
        self.for_active_rules(&rules, |lowering, id| {
            let rule = lowering.model.rule(id);
            let (deadline, never) = (lowering.layout.rules[id.index()].deadline?, Expr::word(NEVER));
            let start = only_if(read(deadline).with(Op::WordEq, never), lowering.set_timer(id, true));
            Some(Stmt::If(lowering.value(rule.condition.as_ref()?), vec![start], lowering.set_timer(id, false)))
        })
    }

    fn answer(&mut self, node: &Node, candidates: &Candidates, reply: Reply) -> Vec<Stmt> {
        let own = self.rules_of(node.state, &candidates.rules);
        let mut body = Vec::new();
        self.attempt_all(own, true, reply, &mut body);
        if node.has_concurrent_insides(self.model) {
            body.extend(self.answer_together(node, candidates, reply));
        } else {
            body.extend(self.for_active_insides(node, |lowering, inner| lowering.answer(inner, candidates, reply)));
        }
        self.attempt_all(own, false, reply, &mut body);
        if candidates.deferrers.binary_search(&node.state).is_ok() {
            body.extend(deliver(reply, Expr::word(Verdict::DEFERRED.0)));
        }
        body
    }

    /// The answers of nodes that can be active at once.
    ///
    /// Nearly always one answers at most. So the region with the most states is asked last, and if the others were silent it
    /// takes its rule on the spot. That doubles its code, so it is done only at the outermost place.
    fn answer_together(&mut self, node: &Node, candidates: &Candidates, reply: Reply) -> Vec<Stmt> {
        let gathered = self.local();
        let gather = |lowering: &mut Self, inner: &Node| {
            let region = Reply { end: lowering.label(), gathered: Some(gathered), may_copy: false };
            vec![Stmt::Block(region.end, lowering.answer(inner, candidates, region))]
        };
        let cell = |lowering: &Self, inner: &Node| lowering.layout.of(inner.state).cell;
        let mut sizes = BTreeMap::new();
        node.inside.iter().for_each(|inner| *sizes.entry(cell(self, inner)).or_insert(0) += inner.size());
        let busiest = sizes.into_iter().max_by_key(|&(_, size)| size).filter(|_| reply.may_copy).map(|(cell, _)| cell);
        let mut body = vec![set_local(gathered, Expr::word(Verdict::NONE.0))];
        body.extend(self.for_active_insides(node, |lowering, inner| {
            if Some(cell(lowering, inner)) == busiest { Vec::new() } else { gather(lowering, inner) }
        }));
        let mut answered = self.for_active_insides(node, |lowering, inner| {
            if Some(cell(lowering, inner)) == busiest { gather(lowering, inner) } else { Vec::new() }
        });
        answered.extend(deliver(reply, read_local(gathered)));
        body.push(only_if(is_set(gathered), answered));
        body.extend(self.for_active_insides(node, |lowering, inner| match Some(cell(lowering, inner)) == busiest {
            true => lowering.answer(inner, candidates, Reply { may_copy: false, ..reply }),
            false => Vec::new(),
        }));
        body
    }

    /// Adds the attempts of the rules that are `force`, or else of the others.
    fn attempt_all(&mut self, rules: &[RuleId], force: bool, reply: Reply, body: &mut Vec<Stmt>) {
        let model = self.model;
        let chains = rules.chunk_by(|_, &next| model.rule(next).continues);
        for chain in chains.filter(|chain| model.rule(chain[0]).force == force) {
            let end = self.label();
            let attempts = match *chain {
                [only] => self.attempt(only, [end, end], reply),
                _ => chain
                    .iter()
                    .map(|&rule| {
                        let next = self.label();
                        Stmt::Block(next, self.attempt(rule, [next, end], reply))
                    })
                    .collect(),
            };
            body.push(Stmt::Block(end, attempts));
        }
    }

    /// Answers with the rule if it is ready. A true condition ends its `else` chain even if the rule is not possible.
    ///
    /// The labels are those of the blocks that end before the next rule, and after the chain.
    fn attempt(&mut self, id: RuleId, [next, chain]: [Label; 2], reply: Reply) -> Vec<Stmt> {
        let (rule, slots) = (self.model.rule(id), self.layout.rules[id.index()]);
        let mut body = new_body();
        body.extend(slots.spent.map(|spent| only_if(read(spent), skip(Signal::Spent(id), next))));
        if let Some(deadline) = slots.deadline {
            let is_due = read(deadline).with(Op::Due, self.now(rule.source));
            body.push(only_if(is_due.negated(), skip(Signal::NotDue(id), next)));
        }
        if let Trigger::Finish(run) = rule.trigger {
            body.push(only_if(self.has_result(run).negated(), skip(Signal::NotFinished(id), next)));
        }
        if let Some(condition) = rule.condition.as_ref().filter(|_| !matches!(rule.trigger, Trigger::WhenFor(_))) {
            body.push(only_if(self.value(condition).negated(), skip(Signal::ConditionFalse(id), next)));
        }
        body.extend(self.find_winner(id));
        body.extend(self.unless_satisfied(id, chain));
        body.extend(
            self.has_nothing_to_resume(id).map(|nothing| only_if(nothing, skip(Signal::EmptyStack(id), chain))),
        );
        body.extend(self.unless_locked(id, chain));
        if reply.gathered.is_some() {
            self.concurrent_rules.push(id);
            body.push(Stmt::Choose(id));
            body.extend(deliver(reply, Expr::word(Verdict::CHOSEN.0)));
        } else {
            match self.is_unspecialized && rule.events().len() <= 1 {
                true => self.take(id, &mut body),
                false => body.push(self.call(Job::Take(id))),
            }
            body.extend(deliver(reply, Expr::word(Verdict::taken(id).0)));
        }
        body
    }

    /// For a `pop` or a `pop to`, whether it is not possible.
    fn has_nothing_to_resume(&self, id: RuleId) -> Option<Expr> {
        let parent = |state| self.model.state(state).parent;
        let nothing = match *self.model.rule(id).movement.as_ref()? {
            Move::Pop(state) => self.layout.of(parent(state)).kept.top.map(|top| is_zero(Place::Slot(top))),
            Move::PopTo(Target { state, .. }) => (self.layout.of(state).kept.suspended)
                .map(|suspended| Expr::All(vec![read(suspended), self.layout.is_active(parent(state))]).negated()),
            Move::Push(_) | Move::Replace(_) | Move::Best(..) | Move::Go(..) => return None,
        };
        Some(nothing.unwrap_or(Expr::boolean(true)))
    }

    fn unless_satisfied(&mut self, id: RuleId, chain: Label) -> Option<Stmt> {
        let rule = Some(self.model.rule(id)).filter(|rule| rule.is_satisfiable())?;
        if let Some(best) = self.layout.rules[id.index()].best {
            return Some(only_if(read(best.is_there), skip(Signal::Satisfied(id), chain)));
        }
        let (unsatisfied, leaves_source) = (self.label(), self.local());
        let mut body = Vec::new();
        for target in rule.targets() {
            body.push(only_if(self.layout.is_there(target.state).negated(), vec![Stmt::Break(unsatisfied)]));
        }
        body.extend(self.for_paths(id, false, &mut |lowering, path| {
            let probe = lowering.ask(Job::ProbeWay(Probe::Includes, path.state), state_word(rule.source));
            vec![set_local(leaves_source, probe), only_if(is_set(leaves_source), vec![Stmt::Break(unsatisfied)])]
        }));
        body.extend(skip(Signal::Satisfied(id), chain));
        Some(Stmt::Block(unsatisfied, body))
    }

    fn unless_locked(&mut self, id: RuleId, chain: Label) -> Vec<Stmt> {
        let rule = self.model.rule(id);
        if rule.force || !self.layout.of(StateId::CHART).has_locks {
            return Vec::new();
        }
        let holder = self.local();
        self.for_paths(id, false, &mut |lowering, path| {
            let probe = lowering.ask(Job::ProbeWay(Probe::Lock, path.state), state_word(rule.source));
            vec![
                set_local(holder, probe),
                only_if(is_set(holder), vec![Stmt::SignalLocked(id, holder), Stmt::Break(chain)]),
            ]
        })
    }
}

/// Gives a verdict to whoever asked. Among regions a chosen rule outweighs a `defer`.
fn deliver(reply: Reply, verdict: Expr) -> [Stmt; 2] {
    let record = match reply.gathered {
        Some(gathered) => set_local(gathered, read_local(gathered).with(Op::WordMax, verdict)),
        None => give(verdict),
    };
    [record, Stmt::Break(reply.end)]
}

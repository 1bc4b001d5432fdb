//! Entering a state, and picking its child.

use std::collections::HashMap;

use playchart_core::observe::Signal;
use playchart_core::ops::Op;
use playchart_core::outline::{RuleId, StateId, VarId};
use playchart_core::plan::{ARGUMENT, Expr, Kind, Place, Range, Stmt};
use playchart_core::{Type, Word};

use super::best::least_score;
use super::code::{argument, is_zero, new_body, only_if, read, set, set_local, state_word};
use super::route::{AIM_STRIDE, Aim, DEEP, EntryMode, aims_inside, plain};
use super::{Job, Lowering};
use crate::model::{self, History, HookKind, Initial, StateKind, Trigger};

/// The most that a child can weigh, so that the weights of 50,000 still add up to a finite sum.
const MAX_WEIGHT: f32 = 1e33;

const AIM: Place = Place::Local(ARGUMENT);

fn aim_at(aim: Aim) -> Stmt {
    set_local(ARGUMENT, Expr::word(aim))
}

fn float(value: f32) -> Expr {
    Expr::Const(Kind::Float, value.to_word())
}

impl Lowering<'_> {
    pub(super) fn arrive(&mut self, state: StateId) -> Vec<Stmt> {
        let (parent, enter) = (self.model.state(state).parent, self.call_with(Job::Enter(state), argument()));
        if parent == StateId::CHART {
            return vec![enter];
        }
        vec![Stmt::If(
            self.layout.is_active(parent),
            vec![enter],
            vec![self.call_with(Job::Arrive(parent), argument())],
        )]
    }

    pub(super) fn enter(&mut self, id: StateId) -> Vec<Stmt> {
        let (state, slots) = (self.model.state(id), self.layout.of(id));
        let mut body = new_body();
        body.push(set(slots.cell, state_word(id)));
        let woke = slots.kept.woke.filter(|_| slots.kept.woke != slots.kept.entered);
        body.extend(slots.kept.entered.into_iter().chain(woke).map(|slot| set(slot, self.now(id))));
        body.extend(self.start_variables(id));
        body.extend((id != StateId::CHART).then_some(Stmt::Signal(Signal::Enter(id))));
        body.extend(self.hook(HookKind::Enter, id));
        for rule in state.rules.clone().map(RuleId) {
            let slots = self.layout.rules[rule.index()];
            body.extend(slots.spent.map(|spent| set(spent, Expr::boolean(false))));
            body.extend(self.set_timer(rule, !matches!(self.model.rule(rule).trigger, Trigger::WhenFor(_))));
        }
        body.extend(self.start_afresh(id));
        if state.kind == StateKind::Final && state.parent == StateId::CHART {
            body.push(Stmt::Finish);
        }
        if !state.children.is_empty() {
            body.push(self.resolve_aim(id));
            match self.model.is_parallel(id) {
                true => body.extend(self.enter_regions(id).into_iter().flat_map(|(_, entry)| entry)),
                false => body.push(self.enter_child(id)),
            }
        }
        body
    }

    pub(super) fn fill(&mut self, id: StateId) -> Vec<Stmt> {
        let (region, resolved) = (self.local(), self.label());
        let mut body = vec![set_local(region, argument()), Stmt::Block(resolved, self.aim_by_initial(id, resolved))];
        body.push(if self.model.is_parallel(id) {
            let arms = self.enter_regions(id).into_iter().map(|(id, entry)| (Range::only(id.0.into()), entry.into()));
            Stmt::Switch(Place::Local(region), arms.collect(), Vec::new())
        } else {
            self.enter_child(id)
        });
        body
    }

    fn start_variables(&mut self, state: StateId) -> Vec<Stmt> {
        let mut giving = HashMap::<VarId, Vec<Aim>>::new();
        for (aim, mode) in &self.routes.entry_modes[state.index()] {
            if let EntryMode::Arguments(vars) = mode {
                vars.iter().for_each(|&var| giving.entry(var).or_default().push(*aim));
            }
        }
        let vars = self.model.state(state).vars.clone();
        let start = |var: VarId| {
            let slot = self.layout.vars[var.index()];
            let afresh = set(slot, self.stored(&self.model.vars[var.index()].initial));
            if let Some((has_argument, taking)) = self.take_argument(var) {
                return Stmt::If(has_argument, taking, vec![afresh]);
            }
            let Some((aims, given)) = giving.get(&var).zip(self.layout.arguments[var.index()]) else { return afresh };
            let arms = aims.iter().map(|&aim| (Range::only(aim), vec![set(slot, read(given))]));
            Stmt::Switch(AIM, arms.collect(), vec![afresh])
        };
        vars.map(VarId).map(start).collect()
    }

    /// For a variable with a flag: whether an argument waits for it, and the code that takes that.
    pub(super) fn take_argument(&self, var: VarId) -> Option<(Expr, Vec<Stmt>)> {
        let (flag, waiting) = self.layout.has_argument[var.index()].zip(self.layout.arguments[var.index()])?;
        Some((read(flag), vec![set(self.layout.vars[var.index()], read(waiting)), set(flag, Expr::boolean(false))]))
    }

    /// Turns an aim that does not lie inside the state yet into one that does, by history or `initial`.
    fn resolve_aim(&mut self, id: StateId) -> Stmt {
        let resolved = self.label();
        let stay = || vec![Stmt::Break(resolved)];
        let inside = Range { low: plain(id) + AIM_STRIDE, ..aims_inside(self.model, id) };
        let deep = History { deep: true, fallback: None };
        let mut arms = vec![(Range::only(plain(id) + DEEP), self.aim_by_history(id, deep, resolved))];
        for (aim, mode) in &self.routes.entry_modes[id.index()] {
            match mode {
                EntryMode::History(history) => {
                    arms.push((Range::only(*aim), self.aim_by_history(id, *history, resolved)))
                }
                EntryMode::Fork(_) => arms.push((Range::only(*aim), stay())),
                EntryMode::Arguments(_) => {}
            }
        }
        arms.push((inside, stay()));
        arms.retain(|(_, body)| !body.is_empty());
        let mut body = vec![Stmt::Switch(AIM, arms, Vec::new())];
        body.extend(self.aim_by_initial(id, resolved));
        Stmt::Block(resolved, body)
    }

    fn aim_by_initial(&mut self, id: StateId, resolved: u32) -> Vec<Stmt> {
        let first = aim_at(plain(self.model.state(id).children[0]));
        match &self.model.state(id).initial {
            Initial::First => vec![first],
            Initial::States(_) => vec![aim_at(self.routes.initial[&id])],
            Initial::History(history) => {
                self.aim_by_history(id, *history, resolved).into_iter().chain([first]).collect()
            }
            Initial::Best(ty, scores) => self.best(id, *ty, scores),
            Initial::Random(weights) => self.draw(id, weights),
        }
    }

    /// Aims by history and breaks out, unless there is neither a history nor a fallback.
    fn aim_by_history(&self, state: StateId, history: History, resolved: u32) -> Vec<Stmt> {
        let Some(last_child) = self.layout.of(state).kept.history else { return Vec::new() };
        let depth = if history.deep { DEEP } else { 0 };
        let remembered = match self.model.is_parallel(state) {
            true => Expr::word(plain(state) + depth),
            false => read(last_child).with(Op::WordMul, Expr::word(AIM_STRIDE)).with(Op::WordAdd, Expr::word(depth)),
        };
        let never_exited = history.fallback.map_or(Vec::new(), |to| vec![aim_at(plain(to)), Stmt::Break(resolved)]);
        vec![Stmt::If(
            is_zero(Place::Slot(last_child)),
            never_exited,
            vec![set_local(ARGUMENT, remembered), Stmt::Break(resolved)],
        )]
    }

    fn best(&mut self, state: StateId, ty: Type, scores: &[(StateId, model::Expr)]) -> Vec<Stmt> {
        let [highest, next] = [0, 1].map(|at| self.layout.score_slots[&state][at]);
        let greater = if ty == Type::Float { Op::FloatGt } else { Op::IntGt };
        let mut body = vec![set(highest, least_score(ty)), aim_at(plain(scores[0].0))];
        for (child, score) in scores {
            body.push(set(next, self.value(score)));
            body.push(only_if(
                read(next).with(greater, read(highest)),
                vec![set(highest, read(next)), aim_at(plain(*child))],
            ));
        }
        body
    }

    /// Lays the weights end to end, draws one point, and takes the last child with some weight that starts by then.
    fn draw(&mut self, state: StateId, weights: &[(StateId, model::Expr)]) -> Vec<Stmt> {
        let [sum, point] = [0, 1].map(|at| self.layout.score_slots[&state][at]);
        let add = |weight| set(sum, read(sum).with(Op::FloatAdd, read(weight)));
        let (mut weigh, mut pick) =
            (vec![set(sum, float(0.0))], vec![set(sum, float(0.0)), aim_at(plain(weights[0].0))]);
        for ((child, value), at) in weights.iter().zip(2..) {
            let weight = self.layout.score_slots[&state][at];
            let value = self.value(value).with(Op::FloatMax, float(0.0)).with(Op::FloatMin, float(MAX_WEIGHT));
            weigh.extend([set(weight, value), add(weight)]);
            let reached = [read(weight).with(Op::FloatGt, float(0.0)), read(sum).with(Op::FloatLe, read(point))];
            pick.extend([only_if(Expr::All(reached.into()), vec![aim_at(plain(*child))]), add(weight)]);
        }
        weigh.push(set(point, Expr::Random(Kind::Float, Box::new([float(0.0), read(sum)]))));
        weigh.extend(pick);
        weigh
    }

    fn enter_child(&mut self, state: StateId) -> Stmt {
        let model = self.model;
        let arm = |&child| (aims_inside(model, child), vec![self.call_with(Job::Enter(child), argument())]);
        Stmt::Switch(AIM, model.state(state).children.iter().map(arm).collect(), Vec::new())
    }

    /// A region ignores an aim that is not inside it, so most are simply handed the parent's.
    fn enter_regions(&mut self, state: StateId) -> Vec<(StateId, [Stmt; 2])> {
        let (own_aim, mut body) = (self.local(), Vec::new());
        let arm = |aim, own| (Range::only(aim), vec![set_local(own_aim, Expr::word(own))]);
        let mut forks = HashMap::<StateId, Vec<_>>::new();
        for (aim, mode) in &self.routes.entry_modes[state.index()] {
            if let EntryMode::Fork(branches) = mode {
                branches.iter().for_each(|&(region, own)| forks.entry(region).or_default().push(arm(*aim, own)));
            }
        }
        for &region in &self.model.state(state).children {
            let deep = self.layout.of(region).kept.history.map(|_| arm(plain(state) + DEEP, plain(region) + DEEP));
            let arms = deep.into_iter().chain(forks.remove(&region).unwrap_or_default()).collect();
            let aim = Stmt::Switch(AIM, arms, vec![set_local(own_aim, argument())]);
            body.push((region, [aim, self.call_with(Job::Enter(region), Expr::Read(Place::Local(own_aim)))]));
        }
        body
    }
}

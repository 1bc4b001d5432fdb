//! Finds when the passing of time alone can matter to a machine that has settled.

use playchart_core::ops::Op;
use playchart_core::outline::{SlotId, StateId};
use playchart_core::plan::{self, ARGUMENT};

use super::Lowering;
use super::code::{argument, give, is_set, only_if, read};
use super::visit::Node;
use crate::model::{Expr, HookKind, Model, Rule, State, Stmt};

/// Up to this many thresholds are simply all tested in every tick, which is quicker than asking which states are active.
const FEW_THRESHOLDS: usize = 8;

/// How a condition can change with no step, no input and no deadline.
#[derive(Clone, Default)]
struct Drift {
    /// It compares `time` or `since` with a constant, and can change only when that is passed.
    thresholds: Vec<(Expr, u64)>,
    /// It can change in any tick.
    any_time: bool,
    asks: bool,
}

impl Drift {
    fn of<'a>(conditions: impl IntoIterator<Item = &'a Expr>) -> Self {
        let (mut drift, mut clock_reads) = (Self::default(), 0);
        for condition in conditions {
            condition.each(&mut |part| {
                clock_reads += usize::from(is_age(part));
                drift.asks |= matches!(part, Expr::Query(..));
                drift.thresholds.extend(threshold(part));
            });
        }
        drift.any_time = drift.asks || clock_reads > drift.thresholds.len();
        drift
    }

    fn exists(&self) -> bool {
        self.any_time || !self.thresholds.is_empty()
    }
}

fn is_age(value: &Expr) -> bool {
    matches!(value, Expr::Time(_) | Expr::Since(_))
}

fn threshold(value: &Expr) -> Option<(Expr, u64)> {
    use Op::*;
    let Expr::Chain(left, links) = value else { return None };
    let (WordEq | WordNe | WordLt | WordLe | WordGt | WordGe, Some(right)) = links.first()? else { return None };
    let (age, limit) =
        if is_age(left) { (&**left, right) } else { (Some(right).filter(|right| is_age(right))?, &**left) };
    Some((age.clone(), limit.constant()?))
}

/// Whether time can only turn a guard false, as with `since(Ground) < 80ms`. That never lets a held event through.
fn is_window(guard: &Expr) -> bool {
    matches!(guard, Expr::Chain(age, links) if is_age(age) && matches!(links[..], [(Op::WordLt | Op::WordLe, Some(Expr::Const(..)))]))
}

/// The conditions of a state that a settle looks at: all of them if events are held, else those of polled rules.
fn conditions<'a>(model: &'a Model, state: &'a State, polls: bool, holds: bool) -> impl Iterator<Item = &'a Expr> {
    let rules = model.rules[state.rules.start as usize..state.rules.end as usize].iter();
    let is_retried = move |rule: &Rule| holds && !rule.listens && !rule.condition.as_ref().is_some_and(is_window);
    let tried = rules.filter(move |rule| rule.events().is_empty() || is_retried(rule));
    tried.filter_map(|rule| rule.condition.as_ref()).chain(state.lock.as_ref().filter(|_| polls || holds))
}

/// Whether a settle may ask a query.
pub(super) fn asks(model: &Model, polls: bool, holds: bool) -> bool {
    model.states.iter().any(|state| Drift::of(conditions(model, state, polls, holds)).asks)
}

fn update_changes_machine(state: &State) -> bool {
    let mut changes = false;
    for stmt in &state.hooks[HookKind::Update as usize] {
        stmt.each(&mut |stmt| changes |= matches!(stmt, Stmt::Assign(..) | Stmt::Raise(..) | Stmt::Discard(_)));
    }
    changes
}

impl Lowering<'_> {
    fn drift(&self, state: &State, holds: bool) -> Drift {
        Drift::of(conditions(self.model, state, self.layout.needs.polls, holds))
    }

    pub(super) fn restless(&mut self) -> Vec<plan::Stmt> {
        let check = |state: &State| match self.drift(state, false).exists() || state.has_hook(HookKind::Update) {
            true => Some(plan::Expr::boolean(true)),
            false => (self.layout.needs.held && self.drift(state, true).exists()).then(|| is_set(ARGUMENT)),
        };
        self.any_active(self.model.states.iter().map(check).collect())
    }

    pub(super) fn stirred(&mut self) -> Vec<plan::Stmt> {
        let mut drifts: Vec<_> =
            self.model.states.iter().map(|state| self.drift(state, self.layout.needs.held)).collect();
        if drifts.iter().map(|drift| drift.thresholds.len()).sum::<usize>() <= FEW_THRESHOLDS {
            // One of a state that is not active only causes a settle that finds nothing.
            drifts[0].thresholds = drifts.iter_mut().flat_map(|drift| std::mem::take(&mut drift.thresholds)).collect();
        }
        let check = |(state, drift): (&State, Drift)| match drift.any_time || update_changes_machine(state) {
            true => Some(plan::Expr::boolean(true)),
            false => self.any_passed(&drift.thresholds),
        };
        self.any_active(self.model.states.iter().zip(drifts).map(check).collect())
    }

    /// Whether some age was at its limit during the tick whose length is the argument.
    fn any_passed(&self, thresholds: &[(Expr, u64)]) -> Option<plan::Expr> {
        let origin = |age: &Expr| match *age {
            Expr::Time(state) => self.layout.of(state).kept.entered,
            Expr::Since(state) => self.layout.of(state).kept.left,
            _ => None,
        };
        let mut marks: Vec<(SlotId, u64)> =
            thresholds.iter().filter_map(|(age, limit)| Some((origin(age)?, *limit))).collect();
        marks.sort_unstable();
        marks.dedup();
        let passed = |(origin, limit)| {
            let age = plan::Expr::Now.with(Op::WordSub, read(origin));
            age.with(Op::Beyond, plan::Expr::word(limit)).with(Op::WordLe, argument())
        };
        (!marks.is_empty()).then(|| plan::Expr::Any(marks.into_iter().map(passed).collect()))
    }

    /// Gives one if the check of some active state is true. There is no code at all if no state has one.
    fn any_active(&mut self, mut checks: Vec<Option<plan::Expr>>) -> Vec<plan::Stmt> {
        let (model, found, always) = (self.model, self.label(), Some(plan::Expr::boolean(true)));
        // Where it holds whichever children are active, the code need not look at them.
        for (id, state) in model.each_state().rev().filter(|(_, state)| !state.children.is_empty()) {
            let mut children = state.children.iter().map(|child| checks[child.index()] == always);
            if if model.is_parallel(id) { children.any(|holds| holds) } else { children.all(|holds| holds) } {
                checks[id.index()] = always.clone();
            }
        }
        let states: Vec<_> = model.each_state().map(|(id, _)| id).filter(|id| checks[id.index()].is_some()).collect();
        if states.is_empty() {
            return Vec::new();
        }
        let yes = vec![give(plan::Expr::word(1)), plan::Stmt::Break(found)];
        let mut check =
            |_: &mut Self, id: StateId| Vec::from_iter(checks[id.index()].take().map(|it| only_if(it, yes.clone())));
        let mut body = self.visit(&Node::tree(model, states), &mut check);
        body.push(give(plan::Expr::word(0)));
        vec![plan::Stmt::Block(found, body)]
    }
}

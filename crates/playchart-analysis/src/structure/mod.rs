//! Static analysis: what the model of a chart shows without running it.
//!
//! Every answer errs only towards "this may happen", so a claim that something never happens is proved. The model must
//! have its `let`s and tags [written out](crate::subject::write_out).

use playchart_compiler::model::{Expr, Model, Rule};
use playchart_compiler::transitions::StateTree;
use playchart_core::outline::{RuleId, StateId};

mod by_state;
mod estimate;
mod logic;
mod reach;
mod readiness;
mod shadows;
mod statements;
mod termination;
mod triggers;

pub use by_state::ByState;
pub use estimate::{GameValues, estimate, is_leaf, known_from_tree, leaves, mentions, task_of, top_speeds, type_of};
pub use logic::{Formula, Term};
pub use readiness::{chain, events_of};
pub use shadows::Cause;
pub use statements::{Site, each_statement, each_write, held_events, raised_events, step_of};
pub use termination::{always_settles, cycle_through};
pub use triggers::Triggers;

/// The static analyses of one chart, worked out once.
pub struct Facts<'m> {
    pub model: &'m Model,
    pub tree: StateTree<'m>,
    pub logic: logic::Logic<'m>,
    pub readiness: readiness::Readiness,
    /// For each rule. They assume that no value is NaN, so proofs go without them.
    pub shadows: Vec<Vec<shadows::Shadow>>,
    pub reach: reach::Reach,
}

impl<'m> Facts<'m> {
    pub fn new(model: &'m Model, game: GameValues) -> Self {
        let (tree, mut logic) = (StateTree::new(model), logic::Logic::new(model));
        let mut readiness = readiness::Readiness::new(&tree, &mut logic);
        let shadows = match game {
            GameValues::AnyNumber => shadows::shadows(&tree, &mut logic, &readiness),
            GameValues::Declared => vec![Vec::new(); model.rules.len()],
        };
        let shadowed = tree.each_rule().filter(|(id, rule)| shadows[id.index()].len() == events_of(rule).count());
        readiness.shadowed = shadowed.map(|rule| rule.0).collect();
        let reach = reach::Reach::new(&tree, &logic, &readiness, game);
        Self { model, tree, logic, readiness, shadows, reach }
    }

    /// The rules that play can take.
    pub fn live_rules(&self) -> impl Iterator<Item = (RuleId, &'m Rule)> + Clone {
        self.tree.each_rule().filter(|(id, _)| self.reach.rules[id.index()])
    }

    /// Whether play can run what is written there.
    pub fn is_live(&self, site: Site<'_>) -> bool {
        match site {
            Site::Hook(state, _) => self.reach.entered[state.index()],
            Site::Block(rule, _) | Site::Argument(rule, _) => self.reach.rules[rule.index()],
        }
    }

    /// What is true whenever a rule is taken.
    pub fn applies(&self, rule: RuleId) -> impl Iterator<Item = Formula> {
        self.readiness.applies(self.model, rule)
    }

    /// `false` only if the formulas are never true together while `at` is active.
    pub fn may_hold(&self, at: StateId, formulas: impl Iterator<Item = Formula>) -> bool {
        let domain = |term: &Term| Some(self.reach.estimate(&self.tree, at, term));
        self.logic.may_hold(&self.tree, formulas, &domain)
    }

    /// `true` only if a condition is true whenever `at` is active.
    pub fn always_holds(&mut self, at: StateId, condition: &Expr) -> bool {
        let broken = !self.logic.condition(condition);
        !self.reach.entered[at.index()] || !self.may_hold(at, [broken].into_iter())
    }
}

//! Proves that some conditions cannot all hold at once.

use std::ops::Not;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use playchart_compiler::model::{Expr, Model};
use playchart_compiler::transitions::StateTree;
use playchart_core::ops::Op;
use playchart_core::outline::{RunId, StateId};
use playchart_core::plan::{Kind, Range};
use smallvec::SmallVec;

use super::estimate::{estimate, mentions, type_of};
use crate::values::{Values, answers, kind_of};

/// How many parts of formulas one question may look at. Past that, the answer is "they may hold".
const FUEL: usize = 200;
/// A longer chain of operations is not taken apart.
const LONGEST_CHAIN: usize = 32;

/// Something that has one value at each moment. Different terms count as independent, but for those of `active`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Value(Expr),
    /// How two values compare: 0 for less, 1 for equal, 2 for greater, 3 if one is NaN.
    Order(Expr, Expr),
    /// How long a condition has been true in a state.
    TrueFor(StateId, Formula),
    /// Whether the `lock` of some active state inside this one holds.
    LockInside(StateId),
    /// Whether a task has finished, and no rule has been taken for that.
    HasResult(RunId),
}

/// A condition. Those that are written alike are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Formula {
    node: u32,
    negated: bool,
}

impl Formula {
    pub const TRUE: Self = Self { node: 0, negated: false };
    pub const FALSE: Self = Self { node: 0, negated: true };
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    All(Vec<Formula>),
    /// A term, the values for which this is true, and the rest.
    Among(u32, [Values; 2]),
}

/// Gives the values that a term can have, or `None` if each mention of it may have another.
pub type Domain<'a> = &'a dyn Fn(&Term) -> Option<Values>;

pub struct Logic<'m> {
    model: &'m Model,
    terms: IndexSet<Term, FixedState>,
    nodes: IndexSet<Node, FixedState>,
}

impl<'m> Logic<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, terms: IndexSet::default(), nodes: IndexSet::from_iter([Node::All(Vec::new())]) }
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let mut parts: Vec<_> = parts.into_iter().filter(|&part| part != Formula::TRUE).collect();
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [Formula::FALSE, ..] => Formula::FALSE,
            [only] => only,
            _ => Formula { node: self.nodes.insert_full(Node::All(parts)).0 as u32, negated: false },
        }
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        !self.all(parts.into_iter().map(Not::not))
    }

    pub fn among(&mut self, term: Term, values: Values) -> Formula {
        let (term, rest) = (self.terms.insert_full(term).0 as u32, values.complement());
        Formula { node: self.nodes.insert_full(Node::Among(term, [values, rest])).0 as u32, negated: false }
    }

    pub fn is_true(&mut self, term: Term) -> Formula {
        self.among(term, Values::only(Kind::Bool, 1))
    }

    pub fn condition(&mut self, condition: &Expr) -> Formula {
        if let Some(word) = condition.constant() {
            return if word == 0 { Formula::FALSE } else { Formula::TRUE };
        }
        match condition {
            Expr::All(parts) | Expr::Any(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.condition(part)).collect();
                if matches!(condition, Expr::All(_)) { self.all(parts) } else { self.any(parts) }
            }
            Expr::Tag(tag) => {
                let first = if tag.initial == 0 { Formula::FALSE } else { Formula::TRUE };
                tag.settings.iter().fold(first, |before, setting| {
                    let applies = setting.condition.as_ref().map_or(Formula::TRUE, |it| self.condition(it));
                    let value = self.condition(&setting.value);
                    let cases = [self.all([applies, value]), self.all([!applies, before])];
                    self.any(cases)
                })
            }
            _ => self.operation(condition).unwrap_or_else(|| self.is_true(Term::Value(condition.clone()))),
        }
    }

    /// A negation or a comparison.
    fn operation(&mut self, condition: &Expr) -> Option<Formula> {
        let Expr::Chain(first, links) = condition else { return None };
        let ((op, right), earlier) = links.split_last().filter(|_| links.len() <= LONGEST_CHAIN)?;
        let left = if earlier.is_empty() { (**first).clone() } else { Expr::Chain(first.clone(), earlier.to_vec()) };
        let Some(right) = right else { return (*op == Op::Not).then(|| !self.condition(&left)) };
        if let Op::BoolEq | Op::BoolNe = op {
            let (a, b) = (self.condition(&left), self.condition(right));
            let alike = [self.all([a, b]), self.all([!a, !b])];
            return Some(if *op == Op::BoolEq { self.any(alike) } else { !self.any(alike) });
        }
        let (mut answers, mut sides) = (answers(*op)?, [left, right.clone()]);
        let is_known_mirrored = self.terms.contains(&Term::Order(right.clone(), sides[0].clone()));
        if sides[0].constant().is_some() || right.constant().is_none() && is_known_mirrored {
            sides.reverse();
            answers.swap(0, 2);
        }
        let (kind, [left, right]) = (kind_of(type_of(self.model, &sides[0])), sides);
        Some(match right.constant() {
            Some(word) => self.among(Term::Value(left), Values::compared(kind, word, answers)),
            None => self.among(Term::Order(left, right), orders(&answers)),
        })
    }

    /// `false` only if the formulas cannot all be true together.
    pub fn may_hold(&self, tree: &StateTree<'_>, formulas: impl Iterator<Item = Formula>, domain: Domain<'_>) -> bool {
        let mut pending: SmallVec<_> = formulas.collect();
        pending.reverse();
        let (fuel, choices, narrowed) = (FUEL + pending.len(), SmallVec::new(), SmallVec::new());
        Solver { logic: self, tree, domain, pending, choices, narrowed, fuel }.is_satisfiable()
    }
}

/// The values of a [`Term::Order`] whose places in a list are true.
fn orders(are_possible: &[bool]) -> Values {
    let possible = (0..).zip(are_possible).filter(|order| *order.1);
    possible.fold(Values::none(Kind::Word), |all, order| all.union(&Values::of(Kind::Word, Range::only(order.0))))
}

struct Solver<'a> {
    logic: &'a Logic<'a>,
    tree: &'a StateTree<'a>,
    domain: Domain<'a>,
    /// What must hold, and has not been looked at.
    pending: SmallVec<[Formula; 32]>,
    /// What can hold in several ways: for each, formulas of which one must be false.
    choices: SmallVec<[&'a [Formula]; 32]>,
    /// The values that are left to terms. A later entry overrides an earlier one.
    narrowed: SmallVec<[(u32, Values); 8]>,
    fuel: usize,
}

impl Solver<'_> {
    /// Narrows terms by all that must hold, and only then tries each way through one choice.
    fn is_satisfiable(&mut self) -> bool {
        while let Some(formula) = self.pending.pop() {
            let Some(fuel) = self.fuel.checked_sub(1) else { return true };
            self.fuel = fuel;
            let is_open = match &self.logic.nodes[formula.node as usize] {
                Node::All(parts) if formula.negated => {
                    self.choices.push(parts);
                    !parts.is_empty()
                }
                Node::All(parts) => {
                    self.pending.extend(parts.iter().copied().take(fuel));
                    true
                }
                Node::Among(term, sides) => self.narrow(*term, &sides[usize::from(formula.negated)]),
            };
            if !is_open {
                return false;
            }
        }
        let Some(parts) = self.choices.pop() else { return true };
        let (choices, narrowed) = (self.choices.len(), self.narrowed.len());
        for &part in parts {
            self.pending.push(!part);
            if self.is_satisfiable() {
                return true;
            }
            self.pending.clear();
            self.choices.truncate(choices);
            self.narrowed.truncate(narrowed);
        }
        self.choices.push(parts);
        false
    }

    /// Gives whether any value is left.
    fn narrow(&mut self, term: u32, to: &Values) -> bool {
        let left = match self.narrowed.iter().rfind(|known| known.0 == term) {
            Some(known) => known.1.intersection(to),
            None => match (self.domain)(&self.logic.terms[term as usize]) {
                Some(all) => all.intersection(to),
                None => return true,
            },
        };
        let is_open = !left.is_empty() && !self.contradicts_the_tree(term, &left);
        self.narrowed.push((term, left));
        is_open
    }

    /// Whether a term is an `active` whose value cannot go with that of an earlier one.
    fn contradicts_the_tree(&self, term: u32, values: &Values) -> bool {
        let activity = |term: u32, values: &Values| match self.logic.terms[term as usize] {
            Term::Value(Expr::Active(state)) => Some((state, values.contains(1))),
            _ => None,
        };
        let Some((state, is_active)) = activity(term, values) else { return false };
        let mut earlier = self.narrowed.iter().filter_map(|known| activity(known.0, &known.1));
        earlier.any(|(other, is_other_active)| match (is_active, is_other_active) {
            (true, true) => self.tree.exclusive(state, other),
            (true, false) => self.tree.implies(state, other),
            (false, true) => self.tree.implies(other, state),
            (false, false) => false,
        })
    }
}

impl Term {
    /// Whether any part of its expressions is of some kind.
    pub fn mentions(&self, is_it: impl Fn(&Expr) -> bool) -> bool {
        match self {
            Self::Value(value) => mentions(value, is_it),
            Self::Order(left, right) => mentions(left, &is_it) || mentions(right, &is_it),
            Self::TrueFor(..) | Self::LockInside(_) | Self::HasResult(_) => false,
        }
    }

    /// At least the values that it can have. `known` may narrow those of the leaves of its expressions.
    pub fn estimate(&self, model: &Model, known: &dyn Fn(&Expr) -> Option<Values>) -> Values {
        match self {
            Self::Value(value) => estimate(model, value, known),
            Self::Order(left, right) => orders(&estimate(model, left, known).orders(&estimate(model, right, known))),
            Self::TrueFor(..) => Values::all(Kind::Word),
            Self::LockInside(_) | Self::HasResult(_) => Values::all(Kind::Bool),
        }
    }
}

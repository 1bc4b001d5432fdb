//! What is computed from abstract places: a guess among all the results that their classes allow.

use std::cell::RefCell;
use std::rc::Rc;

use playchart_compiler::model::{Expr, Model};
use playchart_core::Word;
use playchart_core::ops::Op;
use playchart_core::outline::VarId;
use playchart_core::plan::{Kind, Range};
use smallvec::SmallVec;

use super::abstraction::abstract_length;
use super::choices::Choices;
use crate::structure::estimate;
use crate::values::{NAN, NORMAL_SPEED, Partition, Values, answers, every, example, may_be_highest, rank_of, word_at};

/// With more scores that can win, every tie among them is too much to try.
const MOST_TIED: usize = 5;

/// What a guess makes of the values of its expressions.
pub enum Question {
    /// Whether two values compare in this way.
    Compare(Op),
    /// Which of the scores are the highest.
    Best,
    /// The class of a value that is written to an abstract place. For `+=` and `-=` on an `int` variable it has the
    /// operation, and the two operands as its expressions.
    Store(Rc<Partition>, Option<VarId>, Option<Op>),
    /// A `pace` of zero, or else one that is at least the value.
    Pace,
    /// The length of an abstract timer, by these classes.
    Length(Partition),
}

/// A query that stands for some expressions, and gets their leaves as its first arguments.
pub struct Guess {
    pub question: Question,
    pub values: Vec<Expr>,
    /// For each leaf, its kind, and its classes if it is abstract.
    pub leaves: Vec<(Kind, Option<Rc<Partition>>)>,
    /// Guesses with the same identity and arguments are about the same values, and must agree within a call.
    pub identity: Option<usize>,
    pub reads_var: bool,
}

/// The guesses of one run.
#[derive(Default)]
pub struct Guesses {
    /// The abstract variables that it has written: `true` if each time surely higher, `false` if surely lower.
    pub trends: Vec<(VarId, Option<bool>)>,
    /// The positions of the scores or weights that have won last. Several can tie.
    pub picked: Vec<usize>,
    /// Each with its identity, its arguments and whether it reads a variable.
    made: Vec<(usize, Vec<u64>, bool, usize)>,
}

impl Guesses {
    /// Gives one if the first position is among the winners.
    pub fn pick(&mut self, winners: impl IntoIterator<Item = usize>) -> u64 {
        self.picked.clear();
        self.picked.extend(winners);
        self.picked.contains(&0).into()
    }

    pub fn answer(&mut self, model: &Model, guess: &Guess, args: &[u64], choices: &mut Choices) -> u64 {
        let leaves = RefCell::new(guess.leaves.iter().zip(args));
        let next_leaf = |_: &Expr| match leaves.borrow_mut().next()? {
            ((kind, Some(classes)), &word) => Some(Values::of(*kind, classes.class_of(word))),
            ((kind, None), &word) => Some(Values::only(*kind, word)),
        };
        let sets: SmallVec<[_; 2]> = guess.values.iter().map(|value| estimate(model, value, &next_leaf)).collect();
        match &guess.question {
            &Question::Compare(op) => {
                let by_order = answers(op).into_iter().flatten().zip(sets[0].orders(&sets[1]));
                let possible: SmallVec<[_; 4]> = by_order.filter(|order| order.1).map(|order| order.0).collect();
                let is_open = possible.contains(&true) && possible.contains(&false);
                possible[if is_open { self.guess(guess, args, possible.len(), choices) } else { 0 }].into()
            }
            Question::Best => {
                let rivals = may_be_highest(&sets, true);
                if guess.identity.is_none() || rivals.len() > MOST_TIED {
                    return self.pick([rivals[choices.guess(rivals.len())]]);
                }
                // Which of those that tie wins depends on the active states, so the guess is of all that do.
                let tied = 1 + self.guess(guess, args, (1 << rivals.len()) - 1, choices);
                self.pick((0..).zip(rivals).filter(|(bit, _)| tied >> bit & 1 == 1).map(|rival| rival.1))
            }
            &Question::Store(ref classes, var, step) => {
                let rises = step.and_then(|op| rises(&sets[0], op, &sets[1]));
                match self.trends.iter_mut().find(|trend| Some(trend.0) == var) {
                    Some(trend) => trend.1 = trend.1.filter(|&so_far| Some(so_far) == rises),
                    None => self.trends.extend(var.map(|var| (var, rises))),
                }
                self.made.retain(|&(_, _, reads_var, _)| !reads_var);
                let values = step.map_or_else(|| sets[0].clone(), |op| sets[0].apply(op, &sets[1]));
                guess_class(classes, &values, choices).map_or(word_at(Kind::Float, NAN), |it| example(classes.kind, it))
            }
            Question::Pace => {
                let Range { low, high } = sets[0].pace_factors();
                let stops = high == 0 || low == 0 && choices.guess(2) == 0;
                let pace = if stops { 0 } else { high.div_ceil(NORMAL_SPEED) };
                if sets[0].kind == Kind::Float { (pace as f32).to_word() } else { pace }
            }
            Question::Length(classes) => guess_class(classes, &sets[0], choices).map_or(0, abstract_length),
        }
    }

    /// One of some ways: the same as before, if that was about the same values.
    fn guess(&mut self, guess: &Guess, args: &[u64], ways: usize, choices: &mut Choices) -> usize {
        let known = self.made.iter().find(|made| Some(made.0) == guess.identity && made.1 == args).map(|made| made.3);
        known.unwrap_or_else(|| {
            let way = choices.guess(ways);
            self.made.extend(guess.identity.map(|identity| (identity, args.into(), guess.reads_var, way)));
            way
        })
    }
}

/// One of the classes that a value may be in; `None` for NaN.
fn guess_class(partition: &Partition, values: &Values, choices: &mut Choices) -> Option<Range> {
    let mut classes = partition.classes(values.ordered_hull()?);
    classes.nth(choices.guess(classes.len() + usize::from(values.may_be_nan())))
}

/// Whether an `int` to which a step is added, or from which one is subtracted, surely rises or surely falls.
fn rises(old: &Values, op: Op, step: &Values) -> Option<bool> {
    let (old, step, zero, all) = (old.ordered_hull()?, step.ordered_hull()?, rank_of(Kind::Int, 0), every(Kind::Int));
    let rises = (step.low > zero || step.high < zero).then_some(step.low > zero)? == (op == Op::IntAdd);
    // At the end of its range an `int` stays where it is.
    (if rises { old.high < all.high } else { old.low > all.low }).then_some(rises)
}

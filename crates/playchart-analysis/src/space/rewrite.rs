//! Rewrites a chart for an abstraction: whatever reads an abstract place becomes a query, which the oracle answers by guessing.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use playchart_compiler::model::{Expr, Function, Initial, Model, Move};
use playchart_core::Type;
use playchart_core::ops::Op;
use playchart_core::plan::Kind;

use super::abstraction::{Abstraction, Time, abstract_length};
use super::guesses::{Guess, Question};
use crate::structure::{is_leaf, step_of, type_of};
use crate::subject::{
    Context, Place, Role, Sink, Subject, add_function, each_part, each_root, picking, replace_comparisons,
};
use crate::values::{Partition, kind_of};

/// Each pass makes the places abstract that the last one stored an abstract value in.
const MOST_PASSES: usize = 50;

/// What the oracle must know of a rewritten chart.
#[derive(Default)]
pub struct Added {
    /// For each function after those of the subject.
    pub guesses: Vec<Guess>,
    /// The queries that are asked with abstract arguments somewhere, so that nothing is known of their answers.
    pub guessed: HashSet<Place>,
}

struct Rewriter<'a> {
    subject: &'a Subject,
    abstraction: &'a Abstraction,
    functions: Vec<Function>,
    added: Added,
    partitions: HashMap<Place, Rc<Partition>>,
    /// A number for each list of expressions that are compared, as a pair or as scores.
    identities: HashMap<(Vec<Expr>, bool), usize>,
    /// The exact places that get abstract values, and `None` if a timer or a `pace` does.
    tainted: Vec<Option<Place>>,
    /// That of the expression in hand.
    context: Context,
}

/// It adds to the abstraction each place that must become abstract too. `None` if that does not fit the chart, as when it
/// has exact time but a timer's length is abstract.
pub fn rewrite(subject: &Subject, abstraction: &mut Abstraction) -> Option<(Model, Added)> {
    abstraction.bounds_deadlines(subject).then_some(())?;
    for _ in 0..MOST_PASSES {
        let (added, partitions, identities, tainted, context) = Default::default();
        let (mut model, functions) = (subject.model.clone(), subject.model.functions.clone());
        let mut pass = Rewriter { subject, abstraction, functions, added, partitions, identities, tainted, context };
        each_root(&mut model, &mut |value, sink, context| pass.root(value, sink, context));
        pass.all_scores(&mut model);
        let Rewriter { functions, added, tainted, .. } = pass;
        if tainted.is_empty() {
            // A machine keeps a state's `time` only if something reads it.
            for rule in model.rules.iter_mut().filter(|rule| abstraction.fixed_after(&rule.trigger).is_some()) {
                let is_true = Expr::Time(rule.source).then(Op::WordGe, Some(Expr::Const(Type::Duration, 0)));
                rule.condition = Some(Expr::All([is_true].into_iter().chain(rule.condition.take()).collect()));
            }
            return Some((Model { functions, ..model }, added));
        }
        abstraction.places.extend(tainted.into_iter().collect::<Option<Vec<_>>>()?);
    }
    None
}

impl Abstraction {
    /// Whether only the class of a value is known. Its comparisons must have been replaced.
    fn hides(&self, value: &Expr, context: Context) -> bool {
        let mut is_hidden = false;
        value.walk(&mut |part| {
            is_hidden |= match part {
                Expr::Random(..) => true,
                Expr::Dt => self.time != Time::Exact,
                _ => Place::read_by(part, context).is_some_and(|place| self.is_abstract(place)),
            };
            !is_leaf(part)
        });
        is_hidden
    }
}

impl Rewriter<'_> {
    fn partition(&mut self, place: Place) -> Rc<Partition> {
        self.partitions.entry(place).or_insert_with(|| self.abstraction.partition(self.subject, place).into()).clone()
    }

    fn root(&mut self, value: &mut Expr, sink: Sink, context: Context) {
        let (abstraction, is_condition) = (self.abstraction, matches!(sink, Sink::Condition | Sink::Score));
        self.context = context;
        each_part(value, &mut |part| {
            self.query(part);
            let ask = |op, sides| self.ask(Question::Compare(op), sides, Type::Bool, is_condition);
            replace_comparisons(part, &|side| abstraction.hides(side, context), ask);
        });
        let (is_hidden, in_classes) = (abstraction.hides(value, context), abstraction.time == Time::Classes);
        let mut values = vec![value.clone()];
        let (question, ty) = match (sink, Place::written_by(sink)) {
            (_, Some(place)) if abstraction.is_abstract(place) => {
                let (var, is_int) = (place.var(), self.subject.kind(place) == Kind::Int);
                let step = var.filter(|_| is_int).and_then(|var| step_of(var, value));
                values = var.zip(step).map_or(values, |(var, step)| vec![Expr::Var(var), step.2.clone()]);
                (Question::Store(self.partition(place), var, step.map(|it| it.0)), place.ty(&self.subject.model))
            }
            (Sink::After, _) if abstraction.fixed(value).is_some() => return,
            (Sink::After | Sink::Length, _) if in_classes => {
                let classes = Partition::new(Kind::Word, abstraction.length_cuts());
                if let Some(length) = value.constant() {
                    return *value = Expr::Const(Type::Duration, abstract_length(classes.class_of(length)));
                }
                (Question::Length(classes), Type::Duration)
            }
            (Sink::Pace(ty), _) if is_hidden && in_classes => (Question::Pace, ty),
            (Sink::Score | Sink::Argument, _) => return,
            (_, place) => return self.tainted.extend(is_hidden.then_some(place)),
        };
        *value = self.ask(question, values, ty, false);
    }

    /// An abstract draw is a `random` again, which interval arithmetic understands.
    fn query(&mut self, part: &mut Expr) {
        let Expr::Query(function, args) = part else { return };
        let place = Place::Result(*function);
        let is_hidden = args.iter().any(|arg| self.abstraction.hides(arg, self.context));
        if !matches!(self.subject.role(place), Some(Role::Draw(_))) {
            self.added.guessed.extend(is_hidden.then_some(place));
        } else if is_hidden || self.abstraction.is_abstract(place) {
            *part = Expr::Random(place.ty(&self.subject.model), Box::new([args[0].clone(), args[1].clone()]));
        }
    }

    fn all_scores(&mut self, model: &mut Model) {
        for state in &mut model.states {
            if let Initial::Best(ty, scores) = &mut state.initial {
                self.scores(ty, scores.iter_mut().map(|score| &mut score.1).collect(), false);
            }
        }
        for rule in &mut model.rules {
            self.context = rule.events().first().copied();
            let is_polled = rule.is_satisfiable();
            if let Some(Move::Best(_, ty, scores)) = &mut rule.movement {
                self.scores(ty, scores.iter_mut().collect(), is_polled);
            }
        }
    }

    /// With an abstract score, the winners are a guess. A `when` must get the same guess again, or it would never rest.
    fn scores(&mut self, ty: &mut Type, scores: Vec<&mut Expr>, is_polled: bool) {
        if scores.iter().any(|score| self.abstraction.hides(score, self.context)) {
            *ty = Type::Int;
            let first =
                self.ask(Question::Best, scores.iter().map(|it| (**it).clone()).collect(), Type::Int, is_polled);
            scores.into_iter().zip(picking(first, self.subject.picked)).for_each(|(score, value)| *score = value);
        }
    }

    /// Adds a guess, and gives the call of it.
    fn ask(&mut self, question: Question, values: Vec<Expr>, ty: Type, is_condition: bool) -> Expr {
        let Self { subject, abstraction, context, .. } = *self;
        // The arguments of a query come after the leaves, and tell its answers apart.
        let (mut args, mut leaves, mut keys) = (Vec::new(), Vec::new(), Vec::new());
        // A guess is volatile if the same arguments may stand for another value the next time.
        let (mut reads_var, mut is_volatile) = (false, false);
        let is_plain = |arg: &Expr| match *arg {
            _ if abstraction.hides(arg, context) => false,
            Expr::Query(inner, _) => matches!(subject.role(Place::Result(inner)), Some(Role::Input(_))),
            _ => matches!(arg, Expr::Const(..) | Expr::Var(_) | Expr::EventValue(..)),
        };
        let mut visit = |part: &Expr| {
            let place = Place::read_by(part, context).filter(|&place| abstraction.is_abstract(place));
            let (mut arg, mut classes) = (part.clone(), place.map(|place| self.partition(place)));
            match (part, place) {
                (Expr::Dt, _) if abstraction.time != Time::Exact => {
                    let part_of_a_tick = Partition::new(Kind::Word, [abstraction.longest_tick(subject) + 1]);
                    (arg, classes, is_volatile) = (Expr::Const(Type::Duration, 0), Some(part_of_a_tick.into()), true);
                }
                (Expr::Query(_, own), Some(_)) if own.iter().all(is_plain) => keys.extend_from_slice(own),
                (_, Some(Place::Result(_) | Place::Value(..) | Place::Ago(_))) => is_volatile = true,
                (Expr::Random(..), _) => is_volatile = true,
                _ => reads_var |= matches!(place, Some(Place::Var(_))),
            }
            let is_argument = is_leaf(part) && !matches!(part, Expr::Random(..));
            args.extend(is_argument.then_some(arg));
            leaves.extend(is_argument.then(|| (kind_of(type_of(&subject.model, part)), classes)));
            !is_argument
        };
        values.iter().for_each(|value| value.walk(&mut visit));
        // Outside a condition, a variable may change between the guess of its new value and the storing of it.
        let (is_best, next) = (matches!(question, Question::Best), self.identities.len());
        let is_steady = !is_volatile && (is_condition || !reads_var && !is_best);
        let identity = is_steady.then(|| *self.identities.entry((values.clone(), is_best)).or_insert(next));
        self.added.guesses.push(Guess { question, values, leaves, identity, reads_var });
        add_function(&mut self.functions, [args, keys].concat(), ty)
    }
}

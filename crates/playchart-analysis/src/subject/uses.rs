//! Which values of each place the chart can tell apart.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use playchart_compiler::model::{Expr, Model};
use playchart_core::ops::Op;
use playchart_core::plan::{Kind, Range};
use playchart_core::{Type, Word};

use super::place::Place;
use super::roots::{Context, Sink, each_part, each_root};
use crate::structure::{estimate, is_leaf, type_of};
use crate::values::{Partition, Values, answers, every, kind_of};

/// The cuts of a longer expression are not sought.
const MOST_TERMS: u32 = 32;
/// How many ranges may be tried for each class of a result. Halving finds one cut of a duration with 128.
const TRIES_FOR_A_CLASS: usize = 200;
const MOST_TRIES: usize = 20_000;
const MOST_NEARBY: usize = 12;

/// How the chart uses one place, and every place that it is copied to.
#[derive(Clone, Debug, Default)]
pub struct Use {
    /// The ranks at which some comparison with a constant changes its answer.
    pub cuts: BTreeSet<u64>,
    /// Whether it is used in some other way too. If not, two values with no cut between them act alike.
    pub is_opaque: bool,
    /// Ranks at which something that is computed from it passes a cut, while each variable has its first value.
    pub hints: BTreeSet<u64>,
    /// The constants that are stored in it.
    pub stored: BTreeSet<u64>,
    /// Some constants of the expressions that mention it, and then those of the other places in them.
    pub nearby: IndexSet<u64, FixedState>,
}

#[derive(Default)]
pub struct Uses {
    /// Only the places that are read.
    pub read: BTreeMap<Place, Use>,
    pub reads_dt: bool,
}

/// A whole expression, and the place to which it is written.
type Root = (Expr, Option<Place>, Context);

impl Uses {
    pub fn of(model: &mut Model) -> Self {
        let (mut uses, mut roots) = (Self::default(), Vec::new());
        each_root(model, &mut |value, sink, context| {
            roots.push((value.clone(), Place::written_by(sink), context));
            if sink == Sink::Pace(Type::Float) {
                // From here up a clock surely moves.
                let slowest = Expr::Const(Type::Float, 0.001_f32.to_word());
                roots.push((value.clone().then(Op::FloatGe, Some(slowest)), None, None));
            }
        });
        roots.iter().for_each(|root| uses.note(model, root));
        uses.follow_copies(&roots);
        (0..3).for_each(|round| roots.iter().for_each(|root| uses.add_constants(model, root, round > 0)));
        roots.into_iter().for_each(|root| uses.add_hints(model, root));
        uses
    }

    pub fn is_opaque(&self, place: Place) -> bool {
        self.read.get(&place).is_some_and(|it| it.is_opaque)
    }

    pub fn cuts(&self, place: Place) -> impl Iterator<Item = u64> {
        self.read.get(&place).into_iter().flat_map(|it| it.cuts.iter().copied())
    }

    fn note(&mut self, model: &Model, &(ref value, sink, context): &Root) {
        // The leaf that comes next in the walk, if it is only copied or only compared with a constant.
        let mut explained = sink.and(Place::read_by(value, context));
        value.each(&mut |part| {
            self.reads_dt |= *part == Expr::Dt;
            if let Some((place, cuts)) = comparison_cuts(model, part, context) {
                self.read.entry(place).or_default().cuts.extend(cuts);
                explained = Some(place);
            } else if let Some(place) = Place::read_by(part, context) {
                self.read.entry(place).or_default().is_opaque |= explained.take() != Some(place);
            }
        });
    }

    /// A place is used in every way in which its copies are.
    fn follow_copies(&mut self, roots: &[Root]) {
        let mut sources = BTreeMap::<Place, Vec<Place>>::new();
        for (to, from) in roots.iter().filter_map(|(value, sink, context)| sink.zip(Place::read_by(value, *context))) {
            sources.entry(to).or_default().push(from);
        }
        let mut pending: BTreeSet<_> = sources.keys().copied().collect();
        while let Some(to) = pending.pop_first() {
            let Some(Use { cuts, is_opaque, .. }) = self.read.get(&to).cloned() else { continue };
            for &from in sources.get(&to).into_iter().flatten() {
                let source = self.read.entry(from).or_default();
                let before = (source.cuts.len(), source.is_opaque);
                source.cuts.extend(&cuts);
                source.is_opaque |= is_opaque;
                pending.extend((before != (source.cuts.len(), source.is_opaque)).then_some(from));
            }
        }
    }

    fn add_constants(&mut self, model: &Model, &(ref value, sink, context): &Root, with_neighbours: bool) {
        let (mut places, mut constants) = (BTreeSet::from_iter(sink), Vec::new());
        value.walk(&mut |part| {
            places.extend(Place::read_by(part, context));
            part.constant().map(|word| constants.push((type_of(model, part), word))).is_none()
        });
        for (&place, used) in places.iter().filter_map(|it| self.read.get_key_value(it)).filter(|_| with_neighbours) {
            constants.extend(used.nearby.iter().map(|&word| (place.ty(model), word)));
        }
        for place in places {
            let (Some(used), own) = (self.read.get_mut(&place), place.ty(model)) else { continue };
            let convert = |&(ty, word): &_| match (ty, own) {
                (Type::Int, Type::Float) => Some(Op::Widen.apply(word, 0)),
                _ => (ty == own).then_some(word),
            };
            used.stored.extend(value.constant());
            used.nearby.extend(constants.iter().filter_map(convert).take(MOST_NEARBY));
            used.nearby.truncate(MOST_NEARBY);
        }
    }

    /// Reads an expression once more with every variable at its first value. That gives 63 for `hp -= a` and `hp != 37`.
    fn add_hints(&mut self, model: &Model, (mut value, sink, context): Root) {
        each_part(&mut value, &mut |part| {
            if let Expr::Var(var) = *part
                && let Some(word) = model.vars[var.index()].initial.constant()
            {
                *part = Expr::Const(model.vars[var.index()].ty, word);
            }
        });
        let classes = sink.map(|to| Partition::new(kind_of(to.ty(model)), self.cuts(to)));
        let mut found = Vec::from_iter(classes.and_then(|classes| cuts(model, &value, context, &classes)));
        value.each(&mut |part| found.extend(comparison_cuts(model, part, context)));
        found.into_iter().for_each(|(place, hints)| self.read.entry(place).or_default().hints.extend(hints));
    }
}

/// The cuts of the first comparison in a chain of operations.
fn comparison_cuts(model: &Model, part: &Expr, context: Context) -> Option<(Place, Vec<u64>)> {
    let Expr::Chain(first, links) = part else { return None };
    let at = links.iter().position(|link| answers(link.0).is_some())?;
    cuts(model, &Expr::Chain(first.clone(), links[..=at].into()), context, &Partition::new(Kind::Bool, [1]))
}

/// For an expression with one leaf, such as `abs(2 * x + 1) > 85`: that place, and the ranks of it at which the result
/// passes from one class to another. It halves each range for which interval arithmetic gives several classes.
fn cuts(model: &Model, value: &Expr, context: Context, results: &Partition) -> Option<(Place, Vec<u64>)> {
    let (mut places, mut constants) = (Vec::new(), Vec::new());
    value.walk(&mut |part| {
        places.extend((is_leaf(part) || part.shared().is_some()).then(|| Place::read_by(part, context)));
        constants.extend(if let Expr::Const(_, word) = *part { Some(word) } else { None });
        !is_leaf(part)
    });
    let [Some(place)] = places[..] else { return None };
    let kind = Some(kind_of(place.ty(model))).filter(|_| value.summary().terms <= MOST_TERMS)?;
    // Most cuts lie at a constant, and are then found with no halving.
    let mut pending = Partition::around(kind, constants).split(every(kind));
    let (mut cuts, mut last) = (Vec::new(), None);
    for _ in 0..MOST_TRIES.min(TRIES_FOR_A_CLASS * results.classes(every(results.kind)).len()) {
        let Some(range @ Range { low, high }) = pending.pop() else { return Some((place, cuts)) };
        let values = estimate(model, value, &|_| Some(Values::of(kind, range)));
        let mut classes = results.classes(values.ordered_hull().filter(|_| !values.may_be_nan()).unwrap_or(Range::ALL));
        match (classes.next(), classes.next()) {
            (Some(class), None) => cuts.extend(last.replace(class).filter(|&last| last != class).map(|_| high + 1)),
            _ if low == high => return None,
            _ => pending.extend([Range { low, high: low.midpoint(high) }, Range { low: low.midpoint(high) + 1, high }]),
        }
    }
    None
}

//! The values to try for something that the game or the generator gives.

use foldhash::HashSet;
use playchart_core::plan::{Kind, Range};
use playchart_core::{Type, Word};

use super::place::Place;
use super::prepare::{Role, Subject};
use crate::values::{NAN, Partition, contains, count, example, rank_of, word_at};

const MILLISECOND: u64 = 1_000_000;

/// The values that a search gives to one place.
#[derive(Clone, Debug)]
pub struct Domain {
    pub values: Vec<u64>,
    /// Whether some value that is left out may act differently from all of these.
    pub is_sampled: bool,
}

impl Subject {
    /// The values of something that the game gives. A range of up to `most` is tried whole if it must be. An abstract
    /// place gets one value for each of its classes.
    pub fn domain(&self, place: Place, most: u64, abstract_classes: Option<Partition>) -> Domain {
        let (ty, ranks, usual) = (place.ty(&self.model), self.given_ranks(place), self.usual(place));
        let (kind, is_read) = (self.kind(place), self.uses.read.contains_key(&place));
        let member = |class: Range| match ty {
            _ if contains(class, rank_of(kind, usual)) => usual,
            Type::Id => class.low,
            _ => example(kind, class),
        };
        let most = if matches!(ty, Type::Enum(_)) { u64::MAX } else { most };
        let (mut values, is_sampled) = match (abstract_classes, self.classes(place, ranks, most)) {
            _ if !is_read => (vec![member(ranks)], false),
            _ if ty == Type::Bool => (vec![0, 1], false),
            _ if ty == Type::Id && self.uses.is_opaque(place) => self.ids(),
            (Some(all), _) => (all.classes(ranks).map(|class| example(kind, class)).collect(), false),
            (None, Some(classes)) => (classes.into_iter().map(member).collect(), false),
            (None, None) => (self.samples(place, ranks), true),
        };
        values.extend((is_read && ty == Type::Float && self.bounds(place).is_none()).then(|| word_at(kind, NAN)));
        values.sort_by_key(|&word| word != usual);
        Domain { values, is_sampled }
    }

    /// Why a place was only sampled by a search that tries up to `most` values, and what helps.
    pub fn why_sampled(&self, place: Place, most: u64) -> String {
        let why = match (self.role(place), place.ty(&self.model), self.bounds(place)) {
            (Some(Role::Draw(_)), ..) => format!(", since it has more than {most} outcomes"),
            (_, Type::Id, _) => ", since there is no bound on how many ids matter at once".into(),
            (_, _, Some(_)) => format!(", since its range has more than {most} values"),
            (_, Type::Int, None) => "; declare its range, as in `int in 0..10`".into(),
            (_, ty, None) => format!("; a narrow range, as in `{ty} in low..high`, may be enough for a proof"),
        };
        format!("{} was only sampled{why}", self.name(place))
    }

    /// Parts of `ranks` whose values act alike, unless there would be more than `most` of one value each.
    pub fn classes(&self, place: Place, ranks: Range, most: u64) -> Option<Vec<Range>> {
        let kind = self.kind(place);
        if !self.uses.is_opaque(place) {
            return Some(Partition::new(kind, self.uses.cuts(place)).split(ranks));
        }
        // The two zeros of a `float` have one rank, but dividing tells them apart.
        let is_listable = kind != Kind::Float || !contains(ranks, rank_of(kind, 0));
        (is_listable && count(ranks) <= most).then(|| (ranks.low..=ranks.high).map(Range::only).collect())
    }

    /// Values around each constant that the place has to do with.
    pub fn samples(&self, place: Place, ranks: Range) -> Vec<u64> {
        let (kind, used) = (self.kind(place), &self.uses.read[&place]);
        let partition = Partition::new(kind, used.cuts.iter().chain(&used.hints).copied());
        let mut words = vec![self.usual(place)];
        words.extend(partition.split(ranks).into_iter().map(|class| example(kind, class)));
        for &constant in [0].iter().chain(&used.nearby) {
            let (int, float) = (i32::from_word(constant), f32::from_word(constant));
            words.extend(match kind {
                Kind::Int => [int, int.saturating_add(1), int.saturating_sub(1), int.wrapping_neg()].map(Word::to_word),
                Kind::Float => [float, float + 1.0, float - 1.0, 0.0 - float].map(Word::to_word),
                _ => [constant, constant.saturating_add(MILLISECOND), constant.saturating_sub(MILLISECOND), 0],
            });
        }
        words.extend(used.cuts.iter().flat_map(|&cut| [cut, cut.saturating_sub(1)]).map(|rank| word_at(kind, rank)));
        // The very ends of a type would give counterexamples that nobody believes, and waits that no search sees out.
        let has_ends = self.bounds(place).is_some() || matches!(self.role(place), Some(Role::Draw(_)));
        words.extend(match kind {
            _ if has_ends => [ranks.low, ranks.high].map(|rank| word_at(kind, rank)),
            Kind::Int => [1_000_000, -1_000_000].map(Word::to_word),
            Kind::Float => [1e6_f32, -1e6].map(Word::to_word),
            _ => [self.model.frame, 1000 * MILLISECOND],
        });
        let mut seen = HashSet::default();
        words.retain(|&word| contains(ranks, rank_of(kind, word)) && seen.insert(word));
        words
    }

    /// Ids can only be equal or not, so it is enough to have one for each place that can hold one, and zero.
    fn ids(&self) -> (Vec<u64>, bool) {
        let (model, mut holders, mut is_unbounded) = (&self.model, 0, false);
        for (&place, _) in self.uses.read.iter().filter(|(place, used)| place.ty(model) == Type::Id && used.is_opaque) {
            holders += 1;
            match place {
                Place::Value(event, _) => {
                    holders += u64::from(model.events[event.index()].buffer.is_some());
                    is_unbounded |= model.states.iter().any(|state| state.defers.contains(&event));
                }
                Place::Result(query) => is_unbounded |= !model.functions[query.index()].params.is_empty(),
                _ => {}
            }
        }
        ((0..=holders).collect(), is_unbounded)
    }

    /// The value that a script gives without a line for it.
    pub fn usual(&self, place: Place) -> u64 {
        if let Some(Role::Input(input)) = self.role(place) { self.model.inputs[input.index()].initial } else { 0 }
    }
}

//! Ranks, and classes of them. A *rank* is a value's position among all values of its kind, so that the same code serves
//! every kind.

use playchart_compiler::model::Bounds;
use playchart_core::plan::{Kind, Range};
use playchart_core::{Type, Word};

/// The rank of zero, for an `int` and for a `float` of either sign.
const MIDDLE: u64 = 1 << 31;
const INFINITY: u64 = 0x7f80_0000;
/// The rank of NaN, which is past that of every other `float`.
pub const NAN: u64 = MIDDLE + INFINITY + 1;

pub fn kind_of(ty: Type) -> Kind {
    match ty {
        Type::Bool => Kind::Bool,
        Type::Int | Type::Enum(_) => Kind::Int,
        Type::Float => Kind::Float,
        _ => Kind::Word,
    }
}

/// The ranks of the declared range of a value, or for an enum those of its variants.
pub fn bounds_of(ty: Type, declared: Option<Bounds>) -> Option<Range> {
    let all = if let Type::Enum(ty) = ty { Bounds { low: 0, high: ty.variants().len() as u64 - 1 } } else { declared? };
    Some(Range { low: rank_of(kind_of(ty), all.low), high: rank_of(kind_of(ty), all.high) })
}

pub fn rank_of(kind: Kind, word: u64) -> u64 {
    match kind {
        Kind::Int => word ^ MIDDLE,
        Kind::Float if word & !MIDDLE > INFINITY => NAN,
        Kind::Float if word & MIDDLE == 0 => MIDDLE + word,
        Kind::Float => MIDDLE - (word & !MIDDLE),
        _ => word,
    }
}

pub fn word_at(kind: Kind, rank: u64) -> u64 {
    match kind {
        Kind::Int => rank ^ MIDDLE,
        Kind::Float if rank == NAN => f32::NAN.to_word(),
        Kind::Float if rank >= MIDDLE => rank - MIDDLE,
        Kind::Float => MIDDLE | (MIDDLE - rank),
        _ => rank,
    }
}

/// The ranks of every value but NaN.
pub fn every(kind: Kind) -> Range {
    match kind {
        Kind::Bool => Range { low: 0, high: 1 },
        Kind::Int => Range { low: 0, high: u32::MAX.into() },
        Kind::Float => Range { low: MIDDLE - INFINITY, high: MIDDLE + INFINITY },
        _ => Range::ALL,
    }
}

pub fn contains(range: Range, rank: u64) -> bool {
    range.covers(Range::only(rank))
}

pub fn count(range: Range) -> u64 {
    (range.high - range.low).saturating_add(1)
}

/// A value of the range that reads well in a script: near zero, and round if it can be.
pub fn example(kind: Kind, range: Range) -> u64 {
    let nearest = rank_of(kind, 0).clamp(range.low, range.high);
    let rounded = match kind {
        Kind::Float => {
            let value = f32::from_word(word_at(kind, nearest));
            let away_from_zero = |scale: f32| (value.abs() * scale).ceil().copysign(value) / scale;
            [1.0, 10.0, 1000.0].map(|scale| rank_of(kind, away_from_zero(scale).to_word()))
        }
        Kind::Word => [1_000_000, 1000, 1].map(|unit| nearest.checked_next_multiple_of(unit).unwrap_or(nearest)),
        _ => [nearest; 3],
    };
    word_at(kind, rounded.into_iter().find(|&rank| contains(range, rank)).unwrap_or(nearest))
}

/// Each class is a range of ranks. NaN is a class of its own.
#[derive(Clone, Debug)]
pub struct Partition {
    pub kind: Kind,
    /// The first rank of each class, ascending.
    starts: Vec<u64>,
}

impl Partition {
    /// A class starts at each cut.
    pub fn new(kind: Kind, cuts: impl IntoIterator<Item = u64>) -> Self {
        let all = every(kind);
        let mut starts: Vec<_> = cuts.into_iter().filter(|&cut| cut > all.low && cut <= all.high).collect();
        starts.push(all.low);
        starts.extend((kind == Kind::Float).then_some(NAN));
        starts.sort_unstable();
        starts.dedup();
        Self { kind, starts }
    }

    /// Each of some values is a class by itself.
    pub fn around(kind: Kind, words: impl IntoIterator<Item = u64>) -> Self {
        let ranks = words.into_iter().map(|word| rank_of(kind, word));
        Self::new(kind, ranks.flat_map(|rank| [rank, rank.saturating_add(1)]))
    }

    /// The part of each class that lies in a range.
    pub fn split(&self, range: Range) -> Vec<Range> {
        self.classes(range).filter_map(|class| class.overlap(range)).collect()
    }

    pub fn class_of(&self, word: u64) -> Range {
        self.class(self.position(rank_of(self.kind, word)))
    }

    /// The classes that have a rank in this range.
    pub fn classes(&self, within: Range) -> impl ExactSizeIterator<Item = Range> {
        (self.position(within.low)..self.position(within.high) + 1).map(|at| self.class(at))
    }

    pub fn last_start(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    fn position(&self, rank: u64) -> usize {
        self.starts.partition_point(|&start| start <= rank) - 1
    }

    fn class(&self, at: usize) -> Range {
        let low = self.starts[at];
        Range { low, high: self.starts.get(at + 1).map_or(every(self.kind).high.max(low), |next| next - 1) }
    }
}

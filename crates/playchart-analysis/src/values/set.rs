//! Sets of values, and arithmetic on them. The ends of a set go through the language's own operations.

use playchart_core::Word;
use playchart_core::ops::Op::{self, *};
use playchart_core::plan::{Kind, Range};
use smallvec::{SmallVec, smallvec};

use super::rank::{NAN, contains, every, rank_of, word_at};

/// The speed of the machine's clock and the greatest that a `pace` can give, in thousandths.
pub const NORMAL_SPEED: u64 = 1000;
pub const TOP_SPEED: u64 = 1_000_000;

/// For a comparison of numbers, durations or ids: its answers if the left side is less, equal, greater, and if a side is NaN.
pub fn answers(op: Op) -> Option<[bool; 4]> {
    Some(match op {
        IntEq | FloatEq | WordEq => [false, true, false, false],
        IntNe | FloatNe | WordNe => [true, false, true, true],
        IntLt | FloatLt | WordLt => [true, false, false, false],
        IntLe | FloatLe | WordLe => [true, true, false, false],
        IntGt | FloatGt | WordGt => [false, false, true, false],
        IntGe | FloatGe | WordGe => [false, true, true, false],
        _ => return None,
    })
}

/// A set of values of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Values {
    pub kind: Kind,
    /// Ascending ranges of ranks that do not touch.
    runs: SmallVec<[Range; 2]>,
}

impl Values {
    pub fn none(kind: Kind) -> Self {
        Self { kind, runs: SmallVec::new() }
    }

    pub fn of(kind: Kind, ranks: Range) -> Self {
        if ranks.low <= ranks.high { Self { kind, runs: smallvec![ranks] } } else { Self::none(kind) }
    }

    pub fn only(kind: Kind, word: u64) -> Self {
        Self::of(kind, Range::only(rank_of(kind, word)))
    }

    /// Every value but NaN.
    pub fn ordered(kind: Kind) -> Self {
        Self::of(kind, every(kind))
    }

    pub fn all(kind: Kind) -> Self {
        Self::of(kind, if kind == Kind::Float { Range { high: NAN, ..every(kind) } } else { every(kind) })
    }

    /// The values for which a comparison with `word` is true, given its [`answers`].
    pub fn compared(kind: Kind, word: u64, answers: [bool; 4]) -> Self {
        let (rank, all) = (rank_of(kind, word), every(kind));
        let below = rank.checked_sub(1).map(|high| Range { high, ..all });
        let above = rank.checked_add(1).map(|low| Range { low, ..all });
        let sides = [below, Some(Range::only(rank)), above, (kind == Kind::Float).then_some(Range::only(NAN))];
        let answers = if contains(all, rank) { answers } else { [answers[3]; 4] };
        let accepted = sides.into_iter().zip(answers).filter_map(|(side, is_true)| side.filter(|_| is_true));
        accepted.fold(Self::none(kind), |values, side| values.union(&Self::of(kind, side)))
    }

    /// The smallest range that has all of these words.
    fn around(kind: Kind, words: impl IntoIterator<Item = u64>) -> Self {
        let ranks = words.into_iter().map(|word| rank_of(kind, word));
        let (low, high) = ranks.fold((u64::MAX, 0), |(low, high), rank| (low.min(rank), high.max(rank)));
        if kind == Kind::Float && high == NAN { Self::all(kind) } else { Self::of(kind, Range { low, high }) }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn contains(&self, word: u64) -> bool {
        self.runs.iter().any(|&run| contains(run, rank_of(self.kind, word)))
    }

    pub fn may_be_nan(&self) -> bool {
        self.kind == Kind::Float && self.runs.last().is_some_and(|run| run.high == NAN)
    }

    /// The ranks from its least value to its greatest, NaN aside.
    pub fn ordered_hull(&self) -> Option<Range> {
        let mut ordered = self.runs.iter().filter_map(|run| run.overlap(every(self.kind)));
        let first = ordered.next()?;
        Some(Range { high: ordered.next_back().unwrap_or(first).high, ..first })
    }

    /// The same, unless it may be NaN or infinite.
    pub fn finite_hull(&self) -> Option<Range> {
        let is_finite = |word| self.kind != Kind::Float || f32::from_word(word).is_finite();
        self.ordered_hull().filter(|_| self.ends().is_some_and(|ends| ends.into_iter().all(is_finite)))
    }

    /// Its least and greatest value, unless it may be NaN.
    fn ends(&self) -> Option<[u64; 2]> {
        let hull = self.ordered_hull().filter(|_| !self.may_be_nan())?;
        Some([hull.low, hull.high].map(|rank| word_at(self.kind, rank)))
    }

    fn spans_zero(&self) -> bool {
        self.ordered_hull().is_some_and(|hull| contains(hull, rank_of(self.kind, 0)))
    }

    pub fn complement(&self) -> Self {
        let all = Self::all(self.kind).runs[0];
        let starts = [Some(all.low)].into_iter().chain(self.runs.iter().map(|run| run.high.checked_add(1)));
        let ends = self.runs.iter().map(|run| run.low.checked_sub(1)).chain([Some(all.high)]);
        let gaps = starts.zip(ends).filter_map(|(low, high)| Some(Range { low: low?, high: high? }));
        Self { kind: self.kind, runs: gaps.filter(|gap| gap.low <= gap.high).collect() }
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let both = self.runs.iter().flat_map(|a| other.runs.iter().filter_map(|&b| a.overlap(b)));
        Self { kind: self.kind, runs: both.collect() }
    }

    pub fn union(&self, other: &Self) -> Self {
        self.complement().intersection(&other.complement()).complement()
    }

    /// For a set of `bool`s: what `then` has if it may be true, and what `otherwise` has if it may be false.
    pub fn select(&self, then: Self, otherwise: Self) -> Self {
        match (self.contains(1), self.contains(0)) {
            (true, true) => then.union(&otherwise),
            (true, false) => then,
            (false, _) => otherwise,
        }
    }

    /// The factors, in thousandths, that these values give as a `pace`.
    pub fn pace_factors(&self) -> Range {
        let times = if self.kind == Kind::Float { TimeMulFloat } else { TimeMulInt };
        let factors = Self::only(Kind::Word, NORMAL_SPEED).apply(times, self).ordered_hull().unwrap_or(Range::only(0));
        Range { low: factors.low.min(TOP_SPEED), high: factors.high.min(TOP_SPEED) }
    }

    /// What `random` may give between a value of this and one of `other`.
    pub fn drawn(&self, other: &Self) -> Self {
        match self.finite_hull().zip(other.finite_hull()) {
            Some((a, b)) => Self::of(self.kind, Range { low: a.low.min(b.low), high: a.high.max(b.high) }),
            None => Self::all(self.kind),
        }
    }

    /// What an operation may give. One on a single value ignores `right`, which must then be this set again.
    pub fn apply(&self, op: Op, right: &Self) -> Self {
        let kind = op.result();
        if self.is_empty() || right.is_empty() {
            return Self::none(kind);
        }
        if let Some(answers) = answers(op) {
            let by_order = answers.into_iter().zip(self.orders(right));
            return Self::around(kind, by_order.filter(|order| order.1).map(|order| order.0.into()));
        }
        let Some(([a, b], [c, d])) = self.ends().zip(right.ends()) else { return Self::all(kind) };
        let corners = [(a, c), (a, d), (b, c), (b, d)].map(|(left, right)| op.apply(left, right));
        let zero_times_infinity = |a: &Self, b: &Self| a.spans_zero() && b.finite_hull().is_none();
        match op {
            IntAbs | FloatAbs if self.spans_zero() => Self::around(kind, corners.into_iter().chain([0])),
            IntDiv | FloatDiv | TimeDivInt | TimeDivFloat | TimeRatio if right.spans_zero() => Self::all(kind),
            FloatMul if zero_times_infinity(self, right) || zero_times_infinity(right, self) => Self::all(kind),
            IntRem | WordRem if a == b && c == d => Self::around(kind, corners),
            IntRem => {
                let most = [c, d].map(|end| i32::from_word(end).unsigned_abs()).into_iter().max().unwrap_or(0);
                let most = most.saturating_sub(1).cast_signed();
                Self::around(kind, [a, b, 0].map(|end| i32::from_word(end).clamp(-most, most).to_word()))
            }
            WordRem => Self::around(kind, [0, b.min(d.saturating_sub(1))]),
            _ => Self::around(kind, corners),
        }
    }

    /// Whether a value of this may be less than one of `other`, equal to it, greater, or unordered because of a NaN.
    pub fn orders(&self, other: &Self) -> [bool; 4] {
        let both = self.ordered_hull().zip(other.ordered_hull());
        [
            both.is_some_and(|(a, b)| a.low < b.high),
            both.is_some_and(|(a, b)| a.overlap(b).is_some()),
            both.is_some_and(|(a, b)| a.high > b.low),
            self.may_be_nan() || other.may_be_nan(),
        ]
    }
}

/// The positions of the scores that can be the highest. Unless `any_tie_wins`, a tie goes to the first.
pub fn may_be_highest(scores: &[Values], any_tie_wins: bool) -> Vec<usize> {
    let ends = |it: &Values| (it.finite_hull().map_or(0, |it| it.low), it.ordered_hull().map_or(0, |it| it.high));
    let hulls = || scores.iter().map(ends).enumerate();
    // The score that is always reached, and the first position to reach it.
    let (first, (floor, _)) = hulls().rev().max_by_key(|(_, (low, _))| *low).unwrap_or_default();
    let may_win = |&(at, (_, high)): &_| high > floor || high == floor && (any_tie_wins || at <= first);
    hulls().filter(may_win).map(|winner| winner.0).collect()
}

/// The positions of the weights that a draw can pick. With none above zero, it picks the first.
pub fn may_be_drawn(weights: &[Values]) -> Vec<usize> {
    let hulls = || weights.iter().map(|weight| weight.finite_hull().unwrap_or(Range::ALL));
    let zero = rank_of(Kind::Float, 0);
    let may_win = |&(at, hull): &(usize, Range)| hull.high > zero || at == 0 && hulls().all(|it| it.low <= zero);
    hulls().enumerate().filter(may_win).map(|winner| winner.0).collect()
}

#[cfg(test)]
#[path = "../../tests/internal/arithmetic.rs"]
mod tests;

//! The outcomes of a call's draws, and the seeds that give them.

use foldhash::HashMap;
use playchart_core::ops::Op;
use playchart_core::plan::{Kind, Range};
use playchart_core::{Word, random};

use super::choices::Choices;
use crate::subject::{Place, Role, Subject};
use crate::values::{Values, contains, count, example, rank_of};

/// The language counts no weight as more than this.
const MOST_WEIGHT: f32 = 1e33;
/// A sample is followed by the real draws of this many seeds.
const SEEDS_FOR_A_SAMPLE: usize = 2;
const TRIES_FOR_A_SAMPLE: u64 = 1000;
const MOST_REMEMBERED_OUTCOMES: usize = 100_000;

/// Results of one draw, each with the bits that give it or one that acts alike.
struct Outcomes {
    each: Vec<(u64, Range)>,
    is_sampled: bool,
}

#[derive(Default)]
pub struct Draws {
    /// The bits that each draw of this call needs.
    pub wanted: Vec<Range>,
    /// Set at the first sampled draw. The rest of the call follows it, so that the samples do occur together.
    pub seed: Option<u64>,
    /// Has each call follow this from its first draw on.
    pub fixed_seed: Option<u64>,
    /// The largest range that is tried value by value.
    pub most_values: u64,
    pub work: u64,
    /// By the place and its bounds or weights.
    outcomes: HashMap<(Place, Vec<u64>), Outcomes>,
    remembered_outcomes: usize,
}

fn number(kind: Kind, [a, b]: [u64; 2], bits: u64) -> u64 {
    let generator = &mut giving(bits);
    match kind {
        Kind::Int => random::int(generator, Word::from_word(a), Word::from_word(b)).to_word(),
        Kind::Float => random::float(generator, Word::from_word(a), Word::from_word(b)).to_word(),
        _ => random::word(generator, a, b),
    }
}

fn numbers(subject: &Subject, place: Place, bounds: [u64; 2], most: u64) -> Outcomes {
    let kind = subject.kind(place);
    let rank = |bits| rank_of(kind, number(kind, bounds, bits));
    let results = Values::only(kind, bounds[0]).drawn(&Values::only(kind, bounds[1]));
    let Some(ranks) = results.finite_hull() else {
        let each = [0, u64::MAX / 2, u64::MAX].map(|bits| (number(kind, bounds, bits), Range::only(bits)));
        return Outcomes { each: each.into(), is_sampled: true };
    };
    if let Some(classes) = subject.classes(place, ranks, most) {
        let each = classes.into_iter().filter_map(|class| Some((example(kind, class), bits_for(class, rank)?)));
        return Outcomes { each: each.collect(), is_sampled: false };
    }
    // A `float` that is drawn lies on a grid, so a sample moves up to the next point of that.
    let samples = subject.samples(place, ranks).into_iter().map(|word| rank_of(kind, word));
    let firsts = samples.filter_map(|low| Some(bits_for(Range { low, ..ranks }, rank)?.low)).chain([u64::MAX / 2]);
    let each = firsts.filter_map(|bits| Some((number(kind, bounds, bits), bits_for(Range::only(rank(bits)), rank)?)));
    Outcomes { each: each.collect(), is_sampled: true }
}

/// The positions of the children that an `initial random` can pick. Each has a share of the sum of the weights.
fn children(weights: &[u64]) -> Outcomes {
    let (mut sum, mut shares) = (0.0, Vec::new());
    for (child, &weight) in (0..).zip(weights) {
        let weight = f32::from_word(Op::FloatMax.apply(weight, 0)).min(MOST_WEIGHT);
        shares.extend((weight > 0.0).then_some((sum, child)));
        sum += weight;
    }
    let picked = |bits| {
        let point = random::float(&mut giving(bits), 0.0, sum);
        shares[..shares.partition_point(|share| share.0 <= point)].last().map_or(0, |share| share.1)
    };
    let each = (0..weights.len() as u64).filter_map(|child| Some((child, bits_for(Range::only(child), picked)?)));
    Outcomes { each: each.collect(), is_sampled: false }
}

impl Draws {
    pub fn clear(&mut self) {
        self.wanted.clear();
        self.seed = self.fixed_seed;
        if self.remembered_outcomes > MOST_REMEMBERED_OUTCOMES {
            (self.outcomes, self.remembered_outcomes) = Default::default();
        }
    }

    /// The result of `random(a, b)` or the position that some weights pick, and whether that is only a sample.
    pub fn draw(&mut self, subject: &Subject, place: Place, args: &[u64], choices: &mut Choices) -> (u64, bool) {
        let outcomes = self.outcomes.entry((place, args.into())).or_insert_with(|| {
            let (is_number, most) = (matches!(subject.role(place), Some(Role::Draw(_))), self.most_values);
            let outcomes = if is_number { numbers(subject, place, [args[0], args[1]], most) } else { children(args) };
            self.remembered_outcomes += outcomes.each.len() + args.len();
            self.work += outcomes.each.len() as u64 / 4;
            outcomes
        });
        if let Some(seed) = self.seed {
            let bits = bits(&mut advanced(seed, self.wanted.len()));
            self.wanted.push(Range::only(bits));
            let listed = outcomes.each.iter().find(|outcome| contains(outcome.1, bits)).map(|outcome| outcome.0);
            return (
                listed.unwrap_or_else(|| number(subject.kind(place), [args[0], args[1]], bits)),
                outcomes.is_sampled,
            );
        }
        let (word, bits) = outcomes.each[choices.choose(outcomes.each.len())];
        self.wanted.push(bits);
        if outcomes.is_sampled {
            self.seed = seeds(&self.wanted, TRIES_FOR_A_SAMPLE).nth(choices.choose(SEEDS_FOR_A_SAMPLE));
        }
        (word, outcomes.is_sampled)
    }
}

const SMALL_SEEDS: u64 = 200;
/// Tries that are less likely than this to find a seed are not made.
const LEAST_HOPE: f64 = 0.1;

/// The 64 bits of the next draw.
fn bits(generator: &mut u64) -> u64 {
    random::word(generator, 0, u64::MAX)
}

/// What each draw adds to the generator.
fn stride() -> u64 {
    let mut generator = 0;
    bits(&mut generator);
    generator
}

/// The generator after some draws.
fn advanced(seed: u64, draws: usize) -> u64 {
    seed.wrapping_add(stride().wrapping_mul(draws as u64))
}

/// The generator whose next draw has these bits. Each step of SplitMix64 can be undone.
fn giving(bits: u64) -> u64 {
    const INVERSES: [u64; 2] = [0x3196_42b2_d24d_8ec3, 0x96de_1b17_3f11_9089];
    let unshift = |word: u64, by: u32| word ^ word >> by ^ word >> (2 * by);
    let word = unshift(unshift(bits, 31).wrapping_mul(INVERSES[0]), 27).wrapping_mul(INVERSES[1]);
    unshift(word, 30).wrapping_sub(stride())
}

/// The bits of a draw for which a result that rises with them lies in a range.
fn bits_for(results: Range, result: impl Fn(u64) -> u64) -> Option<Range> {
    // The first bits whose result is past a limit, or one more than any.
    let first = |is_past: &dyn Fn(u64) -> bool| {
        let (mut low, mut high) = (0, 1_u128 << 64);
        while low < high {
            let middle = u128::midpoint(low, high);
            if is_past(result(middle as u64)) { high = middle } else { low = middle + 1 }
        }
        low
    };
    let (low, past) = (first(&|it| it >= results.low), first(&|it| it > results.high));
    (low < past).then(|| Range { low: low as u64, high: (past - 1) as u64 })
}

/// Seeds for which the bits of each draw in turn lie in its range. All `tries` get the rarest draw right.
fn seeds(wanted: &[Range], tries: u64) -> impl Iterator<Item = u64> {
    let (rarest, &range) =
        wanted.iter().enumerate().min_by_key(|(_, range)| count(**range)).unwrap_or((0, &Range::ALL));
    let earlier_draws = advanced(0, rarest);
    let aimed = (0..tries).map(move |mut scatter| {
        let bits = random::word(&mut scatter, range.low, range.high);
        giving(bits).wrapping_sub(earlier_draws)
    });
    aimed.filter(|&seed| fits(seed, wanted))
}

/// One such seed, and a small one if it can be, since those read better.
pub fn seed_for(wanted: &[Range], tries: u64) -> Option<u64> {
    let shares = || wanted.iter().map(|&range| count(range) as f64 / u64::MAX as f64);
    let chance = shares().product::<f64>() / shares().fold(1.0, f64::min);
    let mut found = (0..SMALL_SEEDS).filter(|&seed| fits(seed, wanted)).chain(seeds(wanted, tries));
    (chance * tries as f64 >= LEAST_HOPE).then(|| found.next())?
}

fn fits(mut seed: u64, wanted: &[Range]) -> bool {
    wanted.iter().all(|&range| contains(range, bits(&mut seed)))
}

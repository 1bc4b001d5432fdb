//! The outcomes of a call's draws, and what they ask of a seed.

use std::collections::HashMap;

use playchart_core::plan::{Kind, Range};
use playchart_core::{Word, random};

use super::scales::Scales;
use super::seeds::{advanced, bits, bits_for, giving, seeds};
use super::trail::Trail;
use crate::verify::numbers::{Span, contains, example, rank_of};
use crate::verify::study::{Place, Study};

/// A sample is followed by the real draws of this many seeds.
const SEEDS_FOR_A_SAMPLE: usize = 2;
const TRIES_FOR_A_SAMPLE: u64 = 1000;
const MOST_REMEMBERED_OUTCOMES: usize = 100_000;
/// About how often the interpreter is asked where one child's share begins.
const WORK_FOR_A_CHILD: u64 = 24;

/// Results of one draw, each with the bits that give it or one that acts alike.
struct Outcomes {
    each: Vec<(u64, Range)>,
    is_sampled: bool,
}

#[derive(Default)]
pub(in crate::verify) struct Draws {
    /// The bits that each draw of this call needs.
    pub wanted: Vec<Range>,
    /// Set at the first sampled draw. The rest of the call follows it, so that the samples do occur together.
    pub seed: Option<u64>,
    /// Has each call follow this from its first draw on.
    pub fixed_seed: Option<u64>,
    pub work: u64,
    /// By their number of children.
    scales: HashMap<usize, Scales>,
    /// By the place and its arguments.
    remembered: HashMap<(Place, Vec<u64>), Outcomes>,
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

fn numbers(study: &Study, place: Place, bounds: [u64; 2], most: u64) -> Outcomes {
    let kind = study.kind(place);
    let rank = |bits| rank_of(kind, number(kind, bounds, bits));
    let span = Span::only(kind, bounds[0]).drawn(Span::only(kind, bounds[1]));
    let Some(ranks) = span.ranks.filter(|_| span.is_finite()) else {
        let each = [0, u64::MAX / 2, u64::MAX].map(|bits| (number(kind, bounds, bits), Range::only(bits)));
        return Outcomes { each: each.into(), is_sampled: true };
    };
    if let Some(classes) = study.classes(place, ranks, most) {
        let each = classes.into_iter().filter_map(|class| Some((example(kind, class), bits_for(class, rank)?)));
        return Outcomes { each: each.collect(), is_sampled: false };
    }
    // A `float` that is drawn lies on a grid, so a sample moves up to the next point of that.
    let samples = study.samples(place, ranks).into_iter().map(|word| rank_of(kind, word));
    let firsts = samples.filter_map(|low| Some(bits_for(Range { low, ..ranks }, rank)?.low)).chain([u64::MAX / 2]);
    let each = firsts.filter_map(|bits| Some((number(kind, bounds, bits), bits_for(Range::only(rank(bits)), rank)?)));
    Outcomes { each: each.collect(), is_sampled: true }
}

impl Draws {
    pub fn clear(&mut self) {
        self.wanted.clear();
        self.seed = self.fixed_seed;
    }

    pub fn skip(&mut self, draws: usize) {
        self.wanted.extend(std::iter::repeat_n(Range::ALL, draws));
    }

    /// The result of `random(a, b)`, and whether it is only a sample.
    pub fn number(
        &mut self,
        study: &Study,
        place: Place,
        bounds: [u64; 2],
        most: u64,
        trail: &mut Trail,
    ) -> (u64, bool) {
        let real = |bits| number(study.kind(place), bounds, bits);
        self.draw(place, &bounds, trail, |_| numbers(study, place, bounds, most), real)
    }

    /// The position of the child that these weights pick.
    pub fn child(&mut self, place: Place, weights: &[u64], trail: &mut Trail) -> u64 {
        let children = |draws: &mut Self| {
            let scales = draws.scales.entry(weights.len()).or_insert_with(|| Scales::new(weights.len()));
            let each = scales.outcomes(weights);
            draws.work += WORK_FOR_A_CHILD * (each.len() as u64 - 1);
            Outcomes { each, is_sampled: false }
        };
        self.draw(place, weights, trail, children, |_| 0).0
    }

    fn draw(
        &mut self,
        place: Place,
        args: &[u64],
        trail: &mut Trail,
        outcomes: impl FnOnce(&mut Self) -> Outcomes,
        real: impl FnOnce(u64) -> u64,
    ) -> (u64, bool) {
        if self.remembered_outcomes > MOST_REMEMBERED_OUTCOMES {
            (self.remembered, self.remembered_outcomes) = Default::default();
        }
        let key = (place, args.to_vec());
        let outcomes = match self.remembered.get(&key) {
            Some(outcomes) => outcomes,
            None => {
                let outcomes = outcomes(self);
                self.remembered_outcomes += outcomes.each.len();
                self.remembered.entry(key).or_insert(outcomes)
            }
        };
        if let Some(seed) = self.seed {
            let bits = bits(&mut advanced(seed, self.wanted.len()));
            self.wanted.push(Range::only(bits));
            let listed = outcomes.each.iter().find(|outcome| contains(outcome.1, bits));
            return (listed.map_or_else(|| real(bits), |outcome| outcome.0), outcomes.is_sampled);
        }
        let (word, bits) = outcomes.each[trail.choose(outcomes.each.len())];
        self.wanted.push(bits);
        if outcomes.is_sampled {
            self.seed = seeds(&self.wanted, TRIES_FOR_A_SAMPLE).nth(trail.choose(SEEDS_FOR_A_SAMPLE));
        }
        (word, outcomes.is_sampled)
    }
}

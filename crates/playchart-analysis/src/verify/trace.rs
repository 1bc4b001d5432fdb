//! A search keeps only the snapshots on the way to a violation. This finds the calls between them again.

use foldhash::HashMap;
use playchart_core::plan::Range;

use crate::search::{MOST_WORK_FOR_ONE, Search, Violation};
use crate::space::{Answer, Call, End, Moment, Stage, StateSpace, seed_for};

/// How many seeds are tried for each candidate for a step, and then for the best one if none had any.
const TRIES: [u64; 2] = [200, 5_000_000];
/// The work for a better call, once one is known.
const WORK_FOR_A_BETTER: u64 = 50_000;

/// One call, with all that the game and the generator give to it.
pub struct Step {
    pub call: Call,
    pub answers: Vec<Answer>,
    pub seed: Option<u64>,
    /// The bits of its draws, while they lack a seed.
    lacking: Option<Vec<Range>>,
}

/// Whether the last run is one that is sought.
type Wanted<'a> = &'a dyn Fn(&StateSpace, End) -> bool;

/// `None` if no seed was found for the draws of some call, or time ran out.
pub fn trace(search: &mut Search, violation: Violation) -> Option<Vec<Step>> {
    let (path, dead_end) = (search.path_to(violation.from), violation.to.map(|to| search.keys[to as usize].clone()));
    let (space, settles) = (&mut search.space, search.goals.len() - 1);
    let breaks = |space: &StateSpace, end: End| match (space.harness.monitor.failure_of(violation.goal), &dead_end) {
        _ if violation.goal == settles => end == End::Unsettled,
        (Some(_), Some(key)) => end == End::Running && space.key == **key,
        (Some(moment), None) => violation.length.is_inside == matches!(moment, Moment::Inside(_)),
        (None, _) => false,
    };
    // The last value of each input and query that has had one.
    let (mut given, mut steps) = (HashMap::default(), Vec::new());
    for (at, from) in path.iter().enumerate() {
        let wanted = |space: &StateSpace, end| match path.get(at + 1) {
            Some(to) => end == End::Running && space.key == **to,
            None => breaks(space, end),
        };
        space.load(from);
        let mut step = cheapest(space, &given, MOST_WORK_FOR_ONE, &wanted)?;
        if let Some(draws) = step.lacking.take() {
            // With many draws, as in a loop, no seed gives these very ones, but most may do as well.
            let until = space.work() + MOST_WORK_FOR_ONE / 100;
            let by_luck = (0..TRIES[0]).find_map(|seed| {
                space.next_run().draws.fixed_seed = Some(seed);
                cheapest(space, &given, until.checked_sub(space.work())?, &wanted)
            });
            space.next_run().draws.fixed_seed = None;
            step = by_luck.or_else(|| Some(Step { seed: Some(seed_for(&draws, TRIES[1])?), ..step }))?;
        }
        given.extend(step.answers.iter().map(|answer| (answer.function, answer.word)));
        steps.push(step);
    }
    Some(steps)
}

/// Of the calls that are wanted, the one that takes the fewest other commands.
fn cheapest(space: &mut StateSpace, given: &HashMap<usize, u64>, most_work: u64, wanted: Wanted<'_>) -> Option<Step> {
    space.next_run().choices = Default::default();
    let (started, mut tries, mut best) = (space.work(), 0, None::<((bool, usize), Step)>);
    loop {
        let end = space.run();
        if wanted(space, end) && space.caveat().is_none() {
            let (answers, draws) = (space.last_run().answers.clone(), &space.last_run().draws);
            let is_free = draws.wanted.iter().all(|&bits| bits == Range::ALL);
            let seed = draws.seed.or_else(|| (!is_free).then(|| seed_for(&draws.wanted, TRIES[0]))?);
            let lacking = (!is_free && seed.is_none()).then(|| draws.wanted.clone());
            tries += if is_free { 0 } else { TRIES[0] };
            let before = |it: &Answer| given.get(&it.function).copied().unwrap_or(space.subject.usual(it.place()));
            let changes = answers.iter().filter(|answer| before(answer) != answer.word).count();
            let needs_settle = space.subject.asks && space.call.sets_inputs && space.from.stage == Stage::Resting;
            let price = (lacking.is_some(), 2 * changes + usize::from(needs_settle));
            if best.as_ref().is_none_or(|best| price < best.0) {
                best = Some((price, Step { call: space.call.clone(), answers, seed, lacking }));
            }
        }
        let work = space.work() - started + tries / 10;
        let is_enough = best.as_ref().is_some_and(|best| best.0 == (false, 0) || work > WORK_FOR_A_BETTER);
        if is_enough || work > most_work || end == End::Late || !space.next_run().choices.advance(drop) {
            return best.map(|best| best.1);
        }
    }
}

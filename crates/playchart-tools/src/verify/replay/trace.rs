//! A search keeps only the snapshots on the way to a lead. This finds the calls between them again.

use playchart_core::Fault;
use playchart_core::plan::Range;

use crate::verify::budget::Budget;
use crate::verify::search::{Lead, MOST_WORK_FOR_ONE, Search};
use crate::verify::study::Role;
use crate::verify::world::{Answer, Call, End, Moment, World, fits, seeds};

/// Seeds below this are tried first, since they read better.
const SMALL_SEEDS: u64 = 200;
/// How many seeds are tried for each candidate for a step, and then for the best one if none had any.
const TRIES: [u64; 2] = [200, 5_000_000];

/// One call, with all that the game and the generator give to it.
pub(super) struct Step {
    pub call: Call,
    pub answers: Vec<Answer>,
    pub seed: Option<u64>,
}

fn seed_for(wanted: &[Range], tries: u64) -> Option<u64> {
    (0..SMALL_SEEDS).find(|&seed| fits(seed, wanted)).or_else(|| seeds(wanted, tries).next())
}

/// `None` if no seed was found for the draws of some call.
pub(super) fn trace(search: &mut Search<'_>, lead: Lead, budget: &Budget) -> Option<Vec<Step>> {
    let (path, dead_end) = (search.path_to(lead.from), lead.to.map(|to| search.key(to).to_vec()));
    let (world, settles) = (&mut search.world, search.goals.len() - 1);
    let usual =
        |role: &Role| if let Role::Input(input) = role { world.study.model.inputs[input.index()].initial } else { 0 };
    let (mut given, mut steps) = (Vec::from_iter(world.study.roles.iter().map(usual)), Vec::new());
    for pair in path.windows(2) {
        let arrives = |world: &World<'_>, end| end == End::Running && world.key == *pair[1];
        steps.push(step(world, &pair[0], &mut given, budget, arrives)?);
    }
    let breaks = |world: &World<'_>, end| {
        let failing =
            world.oracle.findings.list.iter().find(|finding| finding.promise == lead.goal && !finding.is_true);
        match (failing, &dead_end) {
            _ if lead.goal == settles => matches!(end, End::Fault(fault) if fault != Fault::TooManyHeld),
            (Some(_), Some(key)) => end == End::Running && world.key == *key,
            (Some(finding), None) => lead.length.is_inside == matches!(finding.moment, Moment::Inside(_)),
            (None, _) => false,
        }
    };
    steps.push(step(world, path.last()?, &mut given, budget, breaks)?);
    Some(steps)
}

/// Of the calls that are `wanted`, the one that takes the fewest other commands. `given` has the value of each function.
fn step(
    world: &mut World<'_>,
    from: &[u8],
    given: &mut [u64],
    budget: &Budget,
    wanted: impl Fn(&World<'_>, End) -> bool,
) -> Option<Step> {
    world.load(from);
    let (started, mut best) = (world.work(), None::<((bool, usize), Step, Vec<Range>)>);
    loop {
        let end = world.run();
        if wanted(world, end) && world.oddity().is_none() {
            let (answers, draws) = (&world.oracle.answers, &world.oracle.draws);
            let is_free = draws.wanted.iter().all(|&bits| bits == Range::ALL);
            let seed = draws.seed.or_else(|| seed_for(&draws.wanted, TRIES[0]).filter(|_| !is_free));
            let changes = answers.iter().filter(|answer| given[answer.function] != answer.word).count();
            let stirs = world.study.asks && world.call.sets_inputs && !from.is_empty();
            let price = (!is_free && seed.is_none(), 2 * changes + usize::from(stirs));
            if best.as_ref().is_none_or(|best| price < best.0) {
                best = Some((
                    price,
                    Step { call: world.call.clone(), answers: answers.clone(), seed },
                    draws.wanted.clone(),
                ));
            }
        }
        let work = world.work() - started;
        let is_enough = |price| price == (false, 0) || work > MOST_WORK_FOR_ONE / 100 || !budget.has_time();
        if best.as_ref().is_some_and(|best| is_enough(best.0))
            || work > MOST_WORK_FOR_ONE
            || !world.oracle.trail.advance(drop)
        {
            break;
        }
    }
    let ((lacks_seed, _), mut step, wanted) = best?;
    if lacks_seed {
        step.seed = Some(seed_for(&wanted, TRIES[1])?);
    }
    step.answers.iter().for_each(|answer| given[answer.function] = answer.word);
    Some(step)
}

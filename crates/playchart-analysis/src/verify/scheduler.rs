//! Gives the searches their turns, until every goal is proved, one is broken, or a limit is reached.
//!
//! Turns are measured in work rather than time, so the same chart gets the same answer unless time runs out.

use std::time::Duration;

use playchart_compiler::model::Model;

use super::goal::{Goal, Scope};
use super::jobs::{Job, MOST_VALUES};
use super::validator::{Play, confirm};
use crate::search::{Budget, Purpose, Stop};

/// The parts that are searched at once have about this many states together, counting all those of the chart for each.
const MOST_STATES_AT_ONCE: usize = 100_000;
const FIRST_TURN: u64 = 2000;
const LONGEST_TURN: u64 = 100_000;
/// A counterexample in the chart's own frames reads best. So while that search goes on, the other cadences wait for this
/// many rounds, and then get only every fourth.
const HEAD_START: u64 = 12;
/// After this many violations that no script could follow, a goal gives no more.
const MOST_UNCONFIRMED: u32 = 8;

/// How far the searches have come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Since they began.
    pub elapsed: Duration,
    /// How many snapshots they have found.
    pub states: u64,
    /// About how many bytes they take.
    pub memory: usize,
    /// How many goals are proved, and how many there are.
    pub proved: (usize, usize),
    /// Whether a goal is known to be broken, so that only a shorter play is being looked for.
    pub is_broken: bool,
}

/// What the searches have found, whether or not they are still there.
#[derive(Default)]
pub struct Results {
    pub goals: Vec<Goal>,
    /// How many cadences a proof must cover.
    pub cadences: usize,
    pub broken: Option<Play>,
    /// The position of the cadence of its ticks.
    pub cadence: usize,
    /// Among the values that were tried.
    pub is_shortest: bool,
    pub stop: Option<Stop>,
    pub most_held: usize,
    /// Every play of this many calls has been tried.
    pub depth: u32,
}

impl Results {
    pub fn is_proved(&self, goal: &Goal) -> bool {
        (0..self.cadences).all(|cadence| goal.is_proved_for(cadence))
    }

    /// Whether a job can still prove a goal, or shorten the counterexample.
    fn needs(&self, job: &Job) -> bool {
        let mut goals = job.goals.iter().map(|&goal| &self.goals[goal]);
        let is_alike = job.purpose != Purpose::Proof && job.cadence() == self.cadence;
        match (&self.broken, job.scope) {
            (Some(play), _) => is_alike && job.goals.contains(&play.goal),
            (None, Scope::Cadence(cadence)) => goals.any(|goal| !goal.is_proved_for(cadence)),
            (None, _) => goals.any(|goal| !self.is_proved(goal)),
        }
    }

    /// If the job's search is exhaustive, its graph must have been judged since.
    fn take_in(&mut self, job: &Job) {
        let (Some(search), subject, settles) = (&job.search, &job.subject, self.goals.len() - 1) else { return };
        self.most_held = self.most_held.max(search.most_held);
        for (&at, status) in job.goals.iter().zip(&search.goals) {
            let goal = &mut self.goals[at];
            let is_doubtful = status.is_suspect || at == settles && search.space.progress.may_be_endless;
            if search.is_exhaustive() && !is_doubtful && !goal.proofs.contains(&job.scope) {
                goal.proofs.push(job.scope);
            }
            goal.caveat = goal.caveat.take().or(status.caveat.map(|caveat| (caveat, subject.name(caveat.place))));
            if job.purpose == Purpose::Shortest {
                goal.is_cut_short |= search.is_cut_short;
                for (&place, &calls) in &search.sampled {
                    let first_time = || (subject.why_sampled(place, MOST_VALUES), calls);
                    let least = &mut goal.sampled.entry(subject.name(place)).or_insert_with(first_time).1;
                    *least = calls.min(*least);
                }
            }
        }
    }
}

pub struct Scheduler<'a> {
    pub budget: Budget,
    pub results: Results,
    /// The chart as it was written, with its fixed inputs.
    pub chart: &'a Model,
    /// The jobs for each part of the chart that is being searched.
    pub parts: Vec<Vec<Job>>,
}

impl Scheduler<'_> {
    pub fn run(&mut self, mut planned: impl Iterator<Item = Vec<Job>>, progress: &mut dyn FnMut(&Progress)) {
        let (most_parts, mut work) = (MOST_STATES_AT_ONCE.div_ceil(self.chart.states.len()), FIRST_TURN);
        for round in 0.. {
            let room = if self.results.broken.is_none() { most_parts - self.parts.len() } else { 0 };
            self.parts.extend(planned.by_ref().take(room).take_while(|_| self.budget.has_time()));
            if self.is_over() || self.parts.is_empty() {
                return;
            }
            for part in 0..self.parts.len() {
                // Whether any search has had work in this round, and whether one in the chart's own cadence or in all has.
                let (mut is_busy, mut is_ahead) = (false, false);
                for at in 0..self.parts[part].len() {
                    let (job, is_first) = (&self.parts[part][at], self.parts[part][at].cadence() == 0);
                    let awaits_first = job.goals.iter().any(|&goal| !self.results.goals[goal].is_proved_for(0));
                    if !is_first && is_ahead && awaits_first && (round < HEAD_START || round % 4 != 0) {
                        continue;
                    }
                    self.budget.bytes_elsewhere -= job.bytes();
                    let has_worked = self.take_turn(part, at, work);
                    self.budget.bytes_elsewhere += self.parts[part][at].bytes();
                    (is_busy, is_ahead) = (is_busy || has_worked, is_ahead || has_worked && is_first);
                    if self.is_over() {
                        return;
                    }
                    let (Results { goals, broken, .. }, budget) = (&self.results, &self.budget);
                    let proved = (goals.iter().filter(|goal| self.results.is_proved(goal)).count(), goals.len());
                    let (elapsed, states, memory) = (budget.elapsed(), budget.states, budget.bytes_elsewhere);
                    progress(&Progress { elapsed, states, memory, proved, is_broken: broken.is_some() });
                }
                if !is_busy {
                    self.budget.bytes_elsewhere -= self.parts[part].drain(..).map(|job| job.bytes()).sum::<usize>();
                }
            }
            self.parts.retain(|jobs| !jobs.is_empty());
            work = LONGEST_TURN.min(work + work / 2);
        }
    }

    /// Whether there is an answer, or a limit has been reached. Short of memory, it ends only the largest search.
    fn is_over(&mut self) -> bool {
        let Self { results, budget, parts, .. } = self;
        let can_shorten = |job: &Job| job.purpose == Purpose::Shortest && job.search.is_some() && results.needs(job);
        let is_answered = match results.broken {
            Some(_) if results.is_shortest || !parts.iter().flatten().any(can_shorten) => true,
            Some(_) => budget.elapsed() > budget.limits.time / 2,
            None => results.goals.iter().all(|goal| results.is_proved(goal)),
        };
        let Some(stop) = budget.stop(0).filter(|_| !is_answered) else { return is_answered };
        results.stop = Some(stop);
        if let Some(largest) = parts.iter_mut().flatten().max_by_key(|job| job.bytes()) {
            budget.bytes_elsewhere -= largest.bytes();
            largest.give_up();
        }
        stop != Stop::Memory
    }

    /// Says whether the job had anything to do.
    fn take_turn(&mut self, part: usize, at: usize, work: u64) -> bool {
        let (results, budget, jobs) = (&mut self.results, &mut self.budget, &mut self.parts[part]);
        // The search for the shortest play comes just before, and once it has ended it has seen all that this one can.
        let is_covered = jobs[at].purpose == Purpose::BestFirst
            && jobs[at - 1].search.as_ref().is_some_and(|search| search.is_over() && !search.is_cut_short);
        let job = &mut jobs[at];
        if is_covered || !results.needs(job) {
            job.give_up();
        }
        job.prepare(budget);
        if job.purpose != Purpose::Proof {
            return self.search_exactly(part, at, work);
        }
        let Some(search) = &mut job.search else { return false };
        search.run(work * job.share, None, budget, &mut |_, _| false);
        if search.is_exhaustive() {
            job.dead_ends.extend(search.judge_reachability(&[], budget));
        }
        let mut hopeful = job.goals.iter().zip(&search.goals).filter(|(_, status)| !status.is_suspect);
        let is_over = search.is_over() || hopeful.all(|(&goal, _)| results.is_proved(&results.goals[goal]));
        results.take_in(job);
        job.search.take_if(|_| is_over);
        true
    }

    fn search_exactly(&mut self, part: usize, at: usize, work: u64) -> bool {
        let (results, budget, jobs) = (&mut self.results, &mut self.budget, &mut self.parts[part]);
        let Some(mut search) = jobs[at].search.take() else { return false };
        let (job, is_for_shortest) = (&jobs[at], jobs[at].purpose == Purpose::Shortest);
        // To know that a moment has a way back, a search may have to look far beyond it.
        let best = results.broken.as_ref().map(|play| play.violation);
        let known = best.filter(|best| !is_for_shortest || best.to.is_none()).map(|best| best.length);
        let (was_over, work_before) = (search.is_over(), search.space.work());
        search.run(work * job.share, known, budget, &mut |_, _| false);
        let has_worked = search.space.work() > work_before;

        let provers = jobs.iter().filter(|other| other.scope == job.scope || !matches!(other.scope, Scope::Cadence(_)));
        let (dead_ends, mut judged) = (Vec::from_iter(provers.flat_map(|other| &other.dead_ends)), job.judged);
        let is_last = search.is_over() || budget.stop(search.bytes()).is_some();
        if search.keys.len() >= 2 * judged.0 || dead_ends.len() > judged.1 || is_last && !was_over {
            judged = (search.keys.len(), dead_ends.len());
            search.judge_reachability(&dead_ends, budget);
        }
        if let Some(violation) = search.violation.take().filter(|it| best.is_none_or(|best| it.length < best.length)) {
            let goal = job.goals[violation.goal];
            if let Some(play) = confirm(self.chart, &mut search, violation, goal, budget) {
                (results.broken, results.cadence) = (Some(play), job.cadence());
            } else if budget.has_time() {
                results.goals[goal].unconfirmed += 1;
                search.goals[violation.goal].is_muted = results.goals[goal].unconfirmed >= MOST_UNCONFIRMED;
            }
        }
        if is_for_shortest {
            if job.cadence() == 0 && !search.is_over() {
                results.depth = search.horizon().calls.saturating_sub(2);
            }
            results.is_shortest = results.broken.as_ref().is_some_and(|Play { goal, violation, .. }| {
                let status = job.goals.iter().zip(&search.goals).find(|it| it.0 == goal).map(|it| it.1);
                let least = if violation.to.is_some() { status.map(|it| it.undecided) } else { Some(search.horizon()) };
                least.is_some_and(|least| violation.length <= least) && results.goals[*goal].unconfirmed == 0
            });
        }
        (jobs[at].search, jobs[at].judged) = (Some(search), judged);
        results.take_in(&jobs[at]);
        has_worked
    }
}

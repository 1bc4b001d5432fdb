//! Proves a chart's promises and that it always settles, or finds a play that breaks one. What structure does not
//! show is left to searches.
//!
//! | Module | Job |
//! |---|---|
//! | `jobs` | plans a search for each part of the chart, abstraction and tick length |
//! | `scheduler` | gives the searches their turns |
//! | `trace`, `validator` | turn a violation into a script, and try that on the chart as written |
//! | `report` | puts the results into words |

mod goal;
mod jobs;
mod report;
mod scheduler;
mod trace;
mod validator;

use playchart_compiler::model::{Bounds, Expr, Input, Model};
use playchart_core::outline::InputId;

use self::goal::{Goal, Scope, cadences};
use self::jobs::plan;
use self::report::Reporter;
pub use self::report::{Counterexample, GoalReport, Outcome, Verdict};
pub use self::scheduler::Progress;
use self::scheduler::{Results, Scheduler};
use crate::search::Budget;
pub use crate::search::Limits;
use crate::structure::{Facts, GameValues, always_settles};
use crate::subject::{Dependencies, promises_of, substitute, write_out};

/// Verifies a chart, with some of its inputs `fixed` to values in stored form. `progress` is called many times a second.
pub fn verify(chart: &Model, fixed: &[(InputId, u64)], limits: Limits, progress: &mut dyn FnMut(&Progress)) -> Outcome {
    playchart_compiler::with_deep_stack(|| {
        let (budget, mut tuned) = (Budget::new(limits, chart.vars.len()), chart.clone());
        for &(id, word) in fixed {
            let input = &mut tuned.inputs[id.index()];
            (input.initial, input.range) = (word, Some(Bounds { low: word, high: word }));
        }
        let Some(mut model) = write_out(&tuned) else { return Outcome::too_large() };
        let constant = |&(id, word): &(InputId, u64)| Expr::Const(chart.inputs[id.index()].ty, word);
        substitute(&mut model, |part| fixed.iter().find(|fixed| *part == Expr::Input(fixed.0)).map(constant));
        let (promises, cadences) = (promises_of(&model), cadences(&model));
        let longest_tick = cadences.iter().flat_map(|cadence| cadence.lengths.iter().copied()).fold(0, u64::max);

        let mut facts = Facts::new(&model, GameValues::Declared);
        let mut holds: Vec<_> = promises.iter().map(|it| facts.always_holds(it.state, &it.claim)).collect();
        let settles = always_settles(&facts, longest_tick);
        holds.push(settles);
        let goal = |&holds: &bool| Goal { proofs: Vec::from_iter(holds.then_some(Scope::Any)), ..Goal::default() };
        let goals = holds.iter().map(goal).collect();
        let results = Results { goals, cadences: cadences.len(), ..Results::default() };

        let open: Vec<_> = promises.iter().filter(|promise| !holds[promise.index]).cloned().collect();
        let (dependencies, settles) = (Dependencies::new(&facts.tree), (!settles).then_some(promises.len()));
        let planned = plan(&dependencies, (&open, settles), &cadences, &budget);
        let mut scheduler = Scheduler { budget, results, chart: &tuned, parts: Vec::new() };
        scheduler.run(planned, progress);
        let Scheduler { results, budget, .. } = &scheduler;
        Reporter { chart, fixed, promises: &promises, cadences: &cadences, results, budget }.outcome()
    })
}

/// Whether a value in stored form lies in an input's declared range.
pub fn is_in_range(input: &Input, word: u64) -> bool {
    GameValues::Declared.of(input.ty, input.range).contains(word)
}

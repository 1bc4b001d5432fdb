//! Turns a violation into a script, and tries that on the chart as it was written. Only a play that fails there is shown.

use std::time::{Duration, Instant};

use playchart::Chart;
use playchart_compiler::model::{Input, Model};
use playchart_core::outline::{FunctionId, InputId};
use playchart_core::runtime::{Backend, Phase};
use playchart_core::{Fault, Type, Value, Word};
use playchart_script::Command;
use playchart_script::transcript::Answers;

use super::trace::{Step, trace};
use crate::search::{Budget, Search, Violation};
use crate::space::{Action, Harness, Moment};
use crate::subject::{Probe, Role, Subject, promises_of};
use crate::values::{bounds_of, kind_of, word_at};

/// A counterexample.
pub struct Play {
    pub goal: usize,
    pub violation: Violation,
    pub commands: Vec<Command>,
    /// When the last call breaks the goal, and the message of the fault in which it ends.
    pub moment: Moment,
    pub fault: Option<String>,
    /// The chart as it was written, and how long the play takes on it.
    pub chart: Chart,
    pub took: Duration,
}

struct Validator<'a> {
    model: &'a Model,
    subject: &'a Subject,
    goal: usize,
    violation: Violation,
    chart: Chart,
    /// The chart with nothing changed but a probe for the goal.
    harness: Harness<Answers>,
}

/// `goal` is the position of the violated one among those of the `model`.
pub fn confirm(model: &Model, search: &mut Search, violation: Violation, goal: usize, budget: &Budget) -> Option<Play> {
    let (mut steps, subject) = (trace(search, violation)?, &search.space.subject);
    let (chart, mut probed) = (Chart::from_image(playchart_compiler::assemble(model)), model.clone());
    let probe = Probe::add_to(&mut probed, promises_of(model).into_iter().skip(goal).take(1).collect());
    let harness = Harness::new(&probed, probe, Answers::new(&chart), budget.deadline());
    let mut validator = Validator { model, subject, goal, violation, chart, harness };
    // An extra settle can change what happens only if it asks a query. Otherwise it only adds a moment to look at.
    let (never, early) = (steps.len(), if subject.asks { 0 } else { steps.len() - 1 });
    let mut tried = [never, early].into_iter().skip(usize::from(subject.asks && violation.to.is_some()));
    let (settle_from, found) = tried.find_map(|from| Some((from, validator.play(&steps, from)?)))?;
    let Moment::Inside(elapsed) = found.moment else { return Some(found) };
    steps.last_mut()?.call.action = Action::Tick(elapsed);
    validator.play(&steps, settle_from).filter(|shortened| shortened.moment == Moment::End).or(Some(found))
}

impl Validator<'_> {
    /// The play, if its last call leaves the goal unmet. From the step at `settle_from` on, one that sets the inputs anew
    /// but changes none changes one and changes it back, since only a change makes a machine settle first.
    fn play(&mut self, steps: &[Step], settle_from: usize) -> Option<Play> {
        let &mut Self { model, subject, goal, violation, ref chart, ref mut harness } = self;
        let (image, outline, started) = (harness.chart.image.clone(), &chart.image().outline, Instant::now());
        (harness.memory, harness.monitor.host) = (image.memory(), Answers::new(chart));
        let mut inputs: Vec<_> = model.inputs.iter().map(|input| input.initial).collect();
        let (mut answered, mut commands, mut played) = (vec![0; subject.roles.len()], Vec::new(), Ok(()));
        for (at, Step { call, answers, seed, .. }) in steps.iter().enumerate() {
            played.ok()?;
            let mut changes = changed_inputs(subject, &steps[at..], &mut inputs);
            if call.sets_inputs && changes.is_empty() && at >= settle_from.max(1) {
                let mut all = (0..).map(InputId).zip(&model.inputs).zip(&inputs);
                let other = all.find_map(|((id, input), &word)| Some([(id, another(input, word)?), (id, word)]));
                changes.extend(other.into_iter().flatten());
            }
            for (id, word) in changes {
                image.input_place(id).set(&mut harness.memory, word);
                commands.push(Command::set(outline, id, word)?);
            }
            for answer in answers.iter().filter(|answer| subject.roles[answer.function] == Role::Query) {
                let (query, ty) = (FunctionId(answer.function as u32), model.functions[answer.function].result?);
                if std::mem::replace(&mut answered[answer.function], answer.word) != answer.word {
                    harness.monitor.host.set(query, Value::from_word(ty, answer.word));
                    commands.push(Command::answer(outline, query, &[answer.word])?);
                }
            }
            commands.extend(seed.inspect(|&seed| image.seed(&mut harness.memory, seed)).map(Command::Seed));
            commands.push(match call.action {
                Action::Start => Command::Start,
                Action::Send(event) => Command::send(outline, event, &call.values)?,
                Action::Tick(length) => Command::Tick(Duration::from_nanos(length), 1),
                Action::Finish(run) => {
                    let task = outline.task_of(&outline.runs[run.index()]);
                    let tickets = harness.monitor.host.tickets(task.name());
                    let start = tickets.iter().position(|&ticket| ticket == harness.ticket(run))? + 1;
                    let result = task.result().zip(call.values.first()).map(|(ty, &word)| Value::from_word(ty, word));
                    Command::Finish(task.name().into(), Some(start).filter(|&start| start < tickets.len()), result)
                }
            });
            harness.begin(0);
            played = harness.call(call.action, &call.values, harness.memory.phase == Phase::Stale);
        }
        if played.is_ok() {
            harness.look(Moment::End);
        }
        let fault = played.err().filter(|&fault| fault != Fault::TooManyHeld);
        let is_about_settling = violation.goal == subject.probe.promises.len();
        let moment = if is_about_settling { fault.and(Some(Moment::End)) } else { harness.monitor.failure_of(0) };
        let moment = moment.filter(|_| !harness.monitor.meter.is_late)?;
        let fault = fault.map(|fault| harness.chart.explain(&harness.scratch, fault).to_string());
        Some(Play { goal, violation, commands, moment, fault, chart: chart.clone(), took: started.elapsed() })
    }
}

/// What the first of some steps must set. An input that a later call reads without setting any must have its value by now.
fn changed_inputs(subject: &Subject, steps: &[Step], inputs: &mut [u64]) -> Vec<(InputId, u64)> {
    let sharing = (0..).zip(steps).take_while(|(at, step)| step.call.sets_inputs == (*at == 0));
    let read = sharing.flat_map(|(_, step)| &step.answers).filter_map(|answer| match subject.roles[answer.function] {
        Role::Input(input) => Some((input, answer.word)),
        _ => None,
    });
    read.filter(|&(input, word)| std::mem::replace(&mut inputs[input.index()], word) != word).collect()
}

/// A value in an input's range other than `word`, if there is one.
fn another(input: &Input, word: u64) -> Option<u64> {
    let one = if input.ty == Type::Float { 1.0_f32.to_word() } else { 1 };
    let ranks = bounds_of(input.ty, input.range).map(|ranks| [ranks.low, ranks.high]);
    let ends = ranks.map_or([0, one], |ends| ends.map(|rank| word_at(kind_of(input.ty), rank)));
    ends.into_iter().find(|&other| other != word)
}

//! The game as a search plays it: it answers each query in every way, one run after another.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;
use playchart_compiler::model::Model;
use playchart_core::observe::Signal;
use playchart_core::outline::{FunctionId, Outline, StateId};
use playchart_core::{Call, Host, Signature, Type, Value, Word};

use super::abstraction::Abstraction;
use super::choices::Choices;
use super::draws::Draws;
use super::guesses::Guesses;
use super::rewrite::Added;
use super::snapshot::Answer;
use crate::subject::{Domain, Place, Role, Subject};

/// What the game and the generator have given in one run, and what they have seen.
#[derive(Default)]
pub struct Run {
    pub choices: Choices,
    pub answers: Vec<Answer>,
    pub draws: Draws,
    pub guesses: Guesses,
    /// Whether the inputs are as an earlier call left them. A player then has no say in one that is first read now.
    pub has_old_inputs: bool,
    /// What it has taken a sample of.
    pub sampled: BTreeSet<Place>,
    /// Only for an observed search: the rules that it has taken or found locked out, and the states that it has entered
    /// and exited. `Tried` marks a choice that took no rule.
    pub signals: Vec<Signal>,
    /// The states whose `initial random` has found no weight above zero.
    pub zero_weights: Vec<StateId>,
    has_taken: bool,
    args: Vec<u64>,
    /// Kept from run to run.
    domains: HashMap<Place, Domain>,
}

pub struct Oracle {
    pub subject: Rc<Subject>,
    pub abstraction: Abstraction,
    pub added: Added,
    pub run: Run,
}

impl Run {
    /// Forgets the last run, but for its choices and the answers.
    pub fn begin(&mut self) {
        self.draws.clear();
        self.guesses = Guesses::default();
        self.sampled.clear();
        self.signals.clear();
        self.zero_weights.clear();
    }
}

impl Oracle {
    /// It knows a function by its index, and takes any 64 bits as an argument.
    pub fn declare(model: &mut Model) {
        let tasks = model.tasks.iter_mut().map(|task| &mut task.declared);
        for (index, function) in model.functions.iter_mut().chain(tasks).enumerate() {
            function.name.text = index.to_string();
            function.params.iter_mut().for_each(|param| param.1 = Type::Id);
        }
    }

    /// One of the values that the game can give to a place.
    pub fn give(&mut self, place: Place, is_guess: bool) -> u64 {
        let (most, Self { subject, abstraction, run, .. }) = (self.abstraction.most_values, self);
        let classes = || abstraction.is_abstract(place).then(|| abstraction.partition(subject, place));
        let domain = run.domains.entry(place).or_insert_with(|| subject.domain(place, most, classes()));
        run.sampled.extend(domain.is_sampled.then_some(place));
        domain.values[run.choices.fork(domain.values.len(), is_guess)]
    }

    fn answer(&mut self, function: usize) -> u64 {
        let (subject, run, place) = (&self.subject, &mut self.run, Place::Result(FunctionId(function as u32)));
        let Some(&role) = subject.roles.get(function) else {
            let guess = &self.added.guesses[function - subject.roles.len()];
            return run.guesses.answer(&subject.model, guess, &run.args, &mut run.choices);
        };
        let is_guessed = role == Role::Guess || self.added.guessed.contains(&place);
        match role {
            Role::Picked => run.guesses.picked.contains(&(run.args[0] as usize)).into(),
            Role::Weigh(_) if is_guessed => run.guesses.pick([run.choices.guess(run.args.len())]),
            Role::Draw(_) | Role::Weigh(_) => {
                let (word, is_sampled) = run.draws.draw(subject, place, &run.args, &mut run.choices);
                run.sampled.extend(is_sampled.then_some(place));
                let Role::Weigh(state) = role else { return word };
                run.zero_weights.extend(run.args.iter().all(|&weight| f32::from_word(weight) <= 0.0).then_some(state));
                run.guesses.pick([word as usize])
            }
            _ if is_guessed => self.give(place, true),
            // An input or a query has one value in a call, for the same arguments.
            Role::Guess | Role::Input(_) | Role::Query => {
                let known = run.answers.iter().find(|known| known.function == function && known.args == run.args);
                known.map(|known| known.word).unwrap_or_else(|| {
                    let word = self.give(place, self.run.has_old_inputs && role != Role::Query);
                    self.run.answers.push(Answer { function, args: self.run.args.clone(), word });
                    word
                })
            }
        }
    }
}

impl Host for Oracle {
    fn lookup(&self, signature: &Signature) -> Option<u32> {
        signature.name().parse().ok()
    }

    fn lookup_task(&self, signature: &Signature) -> Option<u32> {
        self.lookup(signature)
    }

    fn act(&mut self, _: Call<'_>) {}

    fn ask(&mut self, call: Call<'_>) -> Value<'static> {
        self.run.args.clear();
        self.run.args.extend((0..call.signature().params().len()).map(|at| call.arg::<u64>(at)));
        Value::from_word(call.signature().result().unwrap_or(Type::Bool), self.answer(call.id() as usize))
    }

    fn __is_observed(&self) -> bool {
        self.abstraction.is_observed
    }

    fn __signal(&mut self, _: &Outline, signal: Signal) {
        let run = &mut self.run;
        match signal {
            _ if !self.abstraction.is_observed => {}
            Signal::Trying(_) => run.has_taken = false,
            Signal::Tried if run.has_taken => {}
            Signal::Taken(_) | Signal::Tried | Signal::Enter(_) | Signal::Exit(_) | Signal::Locked(..) => {
                run.has_taken |= matches!(signal, Signal::Taken(_));
                run.signals.push(signal);
            }
            _ => {}
        }
    }
}

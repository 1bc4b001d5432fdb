//! What a script drives.

use std::time::Duration;

use playchart::{Error, EventId, Fault, InputId, Machine, Observed, Observer, StateId, Status, Value, VarId};

use super::Answers;

/// The game and the observer of a script.
pub type Stage<'a> = Observed<'a, Answers, dyn Observer + 'a>;

/// A machine of either back end, addressed by the ids of its loaded chart. Each method is [`Machine`]'s of that name.
#[allow(missing_docs, clippy::missing_errors_doc, reason = "`Machine` documents them")]
pub trait Subject: Clone {
    fn start(&mut self, stage: &mut Stage<'_>) -> Result<(), Fault>;
    fn stop(&mut self, stage: &mut Stage<'_>) -> Result<(), Fault>;
    fn goto(&mut self, state: StateId, stage: &mut Stage<'_>) -> Result<(), Fault>;
    fn send(&mut self, event: EventId, values: &[Value<'_>], stage: &mut Stage<'_>) -> Result<(), Fault>;
    fn tick(&mut self, dt: Duration, stage: &mut Stage<'_>) -> Result<(), Fault>;
    fn set(&mut self, input: InputId, value: Value<'_>) -> Result<(), Fault>;
    fn seed(&mut self, seed: u64);
    fn active(&self) -> Vec<StateId>;
    fn var(&self, var: VarId) -> Option<Value<'static>>;
    fn input(&self, input: InputId) -> Option<Value<'static>>;
    fn status(&self) -> Status;
    fn explain(&self, fault: Fault) -> Error;
}

impl Subject for Machine {
    fn start(&mut self, stage: &mut Stage<'_>) -> Result<(), Fault> {
        self.start(stage)
    }

    fn stop(&mut self, stage: &mut Stage<'_>) -> Result<(), Fault> {
        self.stop(stage)
    }

    fn goto(&mut self, state: StateId, stage: &mut Stage<'_>) -> Result<(), Fault> {
        self.goto(state, stage)
    }

    fn send(&mut self, event: EventId, values: &[Value<'_>], stage: &mut Stage<'_>) -> Result<(), Fault> {
        self.send(event, values, stage).map(drop)
    }

    fn tick(&mut self, dt: Duration, stage: &mut Stage<'_>) -> Result<(), Fault> {
        self.tick(dt, stage)
    }

    fn set(&mut self, input: InputId, value: Value<'_>) -> Result<(), Fault> {
        self.set(input, value)
    }

    fn seed(&mut self, seed: u64) {
        self.seed(seed);
    }

    fn active(&self) -> Vec<StateId> {
        self.active().collect()
    }

    fn var(&self, var: VarId) -> Option<Value<'static>> {
        self.var(var)
    }

    fn input(&self, input: InputId) -> Option<Value<'static>> {
        self.input(input)
    }

    fn status(&self) -> Status {
        self.status()
    }

    fn explain(&self, fault: Fault) -> Error {
        self.explain(fault)
    }
}

//! One agent of a crowd under a script.

use std::time::Duration;

use playchart::{
    Agent, Chart, Crowd, Error, EventId, Fault, InputId, Machine, Member, Migration, Outcome, Save, StateId, Status,
    TagId, Ticket, Value, VarId,
};
use playchart_script::transcript::{Answers, ScriptHost, Subject};

use crate::{AnyResult, Compiled, Drivable};

/// The only agent of a crowd. `Single` is the subject that it must behave as: a [`Machine`], or a [`Compiled`] one.
#[derive(Debug)]
pub struct InCrowd<M: Member, Single> {
    crowd: Crowd<M>,
    agent: Agent,
    single: std::marker::PhantomData<Single>,
}

impl<M: Member, Single> InCrowd<M, Single> {
    fn spawn(mut crowd: Crowd<M>) -> Self {
        let agent = crowd.spawn();
        crowd.seed(agent, 0).unwrap();
        Self { crowd, agent, single: std::marker::PhantomData }
    }
}

impl InCrowd<Machine, Machine> {
    /// On the interpreter. The crowd's clock does not start with the agent's.
    pub fn loaded(chart: &Chart) -> Self {
        let answers = &mut Answers::new(chart);
        let mut crowd = Crowd::of(chart, answers).unwrap();
        crowd.tick(HEAD_START, answers).unwrap();
        Self::spawn(crowd)
    }
}

impl<M: Drivable> InCrowd<M, Compiled<M>> {
    /// The same, compiled.
    pub fn compiled(chart: &Chart) -> Self {
        let mut crowd = Crowd::<M>::new();
        crowd.tick(HEAD_START, &mut Answers::new(chart)).unwrap();
        Self::spawn(crowd)
    }
}

const HEAD_START: Duration = Duration::from_nanos(1_234_567_891);

macro_rules! same_for_both {
    () => {
        fn start(&mut self, host: &mut ScriptHost<'_>) -> Result<(), Fault> {
            self.crowd.start(self.agent, host)
        }

        fn stop(&mut self, host: &mut ScriptHost<'_>) -> Result<(), Fault> {
            self.crowd.stop(self.agent, host)
        }

        fn tick(&mut self, dt: Duration, host: &mut ScriptHost<'_>) -> Result<(), Fault> {
            self.crowd.tick(dt, host)
        }

        fn seed(&mut self, seed: u64) {
            self.crowd.seed(self.agent, seed).unwrap();
        }

        fn status(&self) -> Status {
            self.crowd.status(self.agent).unwrap()
        }

        fn explain(&self, fault: Fault) -> Error {
            self.crowd.explain(fault)
        }

        fn save(&self) -> Result<Save, Error> {
            self.crowd.save()
        }

        fn load(&mut self, save: &Save, host: &mut ScriptHost<'_>) -> Result<Migration, Error> {
            self.crowd.load(save, host)
        }

        fn checksum(&self) -> u64 {
            self.crowd.checksum()
        }
    };
}

impl Subject for InCrowd<Machine, Machine> {
    same_for_both!();

    fn goto(&mut self, state: StateId, host: &mut ScriptHost<'_>) -> Result<(), Fault> {
        self.crowd.goto(self.agent, state, host)
    }

    fn send(&mut self, event: EventId, values: &[Value<'_>], host: &mut ScriptHost<'_>) -> Result<(), Fault> {
        self.crowd.send(self.agent, event, values, host).map(drop)
    }

    fn can(&self, event: EventId, values: &[Value<'_>], host: &mut ScriptHost<'_>) -> Result<bool, Error> {
        self.crowd.can(self.agent, event, values, host)
    }

    fn finish(
        &mut self,
        ticket: Ticket,
        result: Option<Value<'static>>,
        host: &mut ScriptHost<'_>,
    ) -> Result<Outcome, Fault> {
        self.crowd.finish(self.agent, ticket, result, host)
    }

    fn set(&mut self, input: InputId, value: Value<'_>) -> Result<(), Fault> {
        self.crowd.set(self.agent, input, value)
    }

    fn active(&self) -> Vec<StateId> {
        self.crowd.active(self.agent).collect()
    }

    fn var(&self, var: VarId) -> Option<Value<'static>> {
        self.crowd.var(self.agent, var)
    }

    fn input(&self, input: InputId) -> Option<Value<'static>> {
        self.crowd.input(self.agent, input)
    }

    fn tag(&self, tag: TagId) -> Option<Value<'_>> {
        self.crowd.tag(self.agent, tag)
    }

    fn migrate(&mut self, chart: &Chart, host: &mut ScriptHost<'_>) -> Result<Migration, Error> {
        self.crowd.migrate(chart, host)
    }
}

impl<M: Drivable> Subject for InCrowd<M, Compiled<M>> {
    same_for_both!();

    fn goto(&mut self, state: StateId, host: &mut ScriptHost<'_>) -> Result<(), Fault> {
        self.crowd.goto(self.agent, M::STATES[state.index() - 1], host)
    }

    fn send(&mut self, event: EventId, values: &[Value<'_>], host: &mut ScriptHost<'_>) -> Result<(), Fault> {
        self.crowd.send(self.agent, M::event(event.index(), values), host).map(drop)
    }

    fn can(&self, event: EventId, values: &[Value<'_>], host: &mut ScriptHost<'_>) -> Result<bool, Error> {
        self.crowd.can(self.agent, M::event(event.index(), values), host)
    }

    fn finish(
        &mut self,
        ticket: Ticket,
        result: Option<Value<'static>>,
        host: &mut ScriptHost<'_>,
    ) -> Result<Outcome, Fault> {
        self.crowd.finish(self.agent, ticket.cast(), AnyResult(result), host)
    }

    fn set(&mut self, input: InputId, value: Value<'_>) -> Result<(), Fault> {
        self.crowd.set(self.agent, M::input(input.index(), value))
    }

    fn active(&self) -> Vec<StateId> {
        (1..)
            .zip(M::STATES)
            .filter(|&(_, &state)| self.crowd.is(self.agent, state))
            .map(|(id, _)| StateId(id))
            .collect()
    }

    fn var(&self, var: VarId) -> Option<Value<'static>> {
        M::read_var(self.crowd.vars(self.agent)?, var.index())
    }

    fn input(&self, input: InputId) -> Option<Value<'static>> {
        M::read_input(self.crowd.inputs(self.agent)?, input.index())
    }

    fn tag(&self, tag: TagId) -> Option<Value<'_>> {
        M::read_tag(self.crowd.tags(self.agent)?, tag.index())
    }
}

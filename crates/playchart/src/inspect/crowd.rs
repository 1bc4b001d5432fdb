//! A watched crowd has the calls of the crowd itself.

use playchart_core::interface::{AnyInput, Operation, RecordedCall, Run, Stop, Tick};
use playchart_core::runtime::Execute;

use super::subject::Sealed;
use super::{Traced, Watched};
use crate::crowd::calls::{crowd_calls, loaded_crowd_calls, typed_crowd_calls};
use crate::{
    Agent, Crowd, CrowdGame, Error, Fault, Host, InputId, Machine, Member, Migration, StateMachine, Typed, Value,
};

/// Any crowd.
impl<M: Member> Watched<Crowd<M>> {
    /// Gives an agent a name to be found by. Otherwise it has the crowd's name and its index, as in `ghosts 12`.
    pub fn name(&mut self, agent: Agent, name: impl Into<String>) {
        self.recorder.name(agent, name.into());
    }

    /// Calls [`Crowd::spawn`].
    pub fn spawn(&mut self) -> Agent {
        self.inner.spawn()
    }

    /// Seeds one agent's random generator.
    ///
    /// # Errors
    /// For a stale handle.
    pub fn seed(&mut self, agent: Agent, seed: u64) -> Result<(), Fault> {
        self.record_plain(Some(agent), |_| Some(RecordedCall::Seed(seed)), |inner| inner.seed(agent, seed))
    }

    crowd_calls!(M::Chart: Execute<G> + for<'a> Execute<Traced<'a, G>>);
}

/// A crowd of a chart from [`chart!`](crate::chart!), compiled or live.
impl<M: Typed> Watched<Crowd<M>> {
    typed_crowd_calls!(M: StateMachine<G> + for<'a> StateMachine<Traced<'a, G>>);
}

/// A crowd of a loaded chart.
impl Watched<Crowd<Machine>> {
    loaded_crowd_calls!();
}

impl<M: Member> Watched<Crowd<M>> {
    #[inline]
    fn run<G: CrowdGame + ?Sized, O: Operation>(
        &mut self,
        agent: Agent,
        operation: O,
        game: &mut G,
    ) -> Result<O::Output, Fault>
    where
        M::Chart: Execute<G> + for<'a> Execute<Traced<'a, G>>,
    {
        record!(self, Some(agent), game, operation, |inner| inner.run(agent, operation, game))
    }

    fn run_all<G: CrowdGame + ?Sized>(&mut self, operation: impl Operation, game: &mut G) -> Result<(), Fault>
    where
        M::Chart: Execute<G> + for<'a> Execute<Traced<'a, G>>,
    {
        record!(self, None, game, operation, |inner| inner.run_all(operation, game))
    }

    fn tick_all<G: CrowdGame + ?Sized>(&mut self, dt: u64, game: &mut G) -> Result<(), Fault>
    where
        M::Chart: Execute<G> + for<'a> Execute<Traced<'a, G>>,
    {
        record!(self, None, game, Tick(dt), |inner| inner.tick_all(dt, game))
    }

    fn remove<G: CrowdGame + ?Sized>(&mut self, agent: Agent, game: &mut G) -> Result<(), Fault>
    where
        M::Chart: Execute<G> + for<'a> Execute<Traced<'a, G>>,
    {
        record!(self, Some(agent), game, Stop, |inner| inner.remove(agent, game))
    }

    #[inline]
    fn write(&mut self, agent: Agent, input: impl AnyInput<M::Slots>) -> Result<(), Fault> {
        self.record_plain(Some(agent), move |inner| inner.describe_set(input), move |inner| inner.write(agent, input))
    }

    #[inline]
    fn write_all<T: Copy, I: AnyInput<M::Slots>>(
        &mut self,
        items: impl IntoIterator<Item = (Agent, T)>,
        input: impl Fn(T) -> I,
    ) -> Result<(), Fault> {
        if !self.recorder.is_following() {
            return self.inner.write_all(items, input);
        }
        items.into_iter().map(|(agent, item)| self.write(agent, input(item))).fold(Ok(()), Result::and)
    }

    #[inline]
    fn write_each<T: Copy, I: AnyInput<M::Slots>>(
        &mut self,
        values: &[T],
        input: impl Fn(T) -> I,
    ) -> Result<(), Fault> {
        if !self.recorder.is_following() {
            return self.inner.write_each(values, input);
        }
        let agents: Vec<_> = self.inner.agents().take_while(|agent| agent.index() < values.len()).collect();
        agents.into_iter().try_for_each(|agent| self.write(agent, input(values[agent.index()])))
    }

    fn take_edit<G: CrowdGame + ?Sized>(&mut self, game: &mut G) -> Result<Option<Migration>, Error>
    where
        M: Run<G>,
    {
        Ok(self.inner.take_edit(game)?.inspect(|_| self.jump()))
    }
}

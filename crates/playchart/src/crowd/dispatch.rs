//! The few private methods to which all of a crowd's calls come down. A watched crowd has the same, and records them.

use playchart_core::crowd::{Columns, CrowdStorage};
use playchart_core::interface::{AnyEvent, AnyInput, Data, Operation, Origin, Original, Refusal, Run};
use playchart_core::runtime::{Backend, Execute};
use playchart_core::source::Source;

use super::Crowd;
use crate::{Agent, CrowdGame, Error, Fault, Member, Migration};

impl<M: Member> Crowd<M> {
    pub(crate) fn on(origin: M::Origin) -> Self {
        Self { storage: CrowdStorage::new(origin.backend()), origin, refusal: None }
    }

    #[inline]
    pub(crate) fn source(&self, agent: Agent) -> Option<Source<'_, M::Slots>> {
        self.storage.find(agent).map(|(column, row)| self.origin.source_at(column, row))
    }

    #[inline]
    pub(crate) fn run<G: CrowdGame + ?Sized, O: Operation>(
        &mut self,
        agent: Agent,
        operation: O,
        game: &mut G,
    ) -> Result<O::Output, Fault>
    where
        M::Chart: Execute<G>,
    {
        let operation = self.resolve(Some(agent), operation)?;
        let result = self.storage.run(agent, operation, game);
        if let Err(Fault::WrongValues) = result
            && let Some((column, row)) = self.storage.find(agent)
        {
            let chart = &self.storage.chart;
            self.refusal = operation.late_refusal(chart.outline(), |slot| chart.read_at(column, row, slot));
        }
        result
    }

    pub(crate) fn run_all<G: CrowdGame + ?Sized>(
        &mut self,
        operation: impl Operation,
        game: &mut G,
    ) -> Result<(), Fault>
    where
        M::Chart: Execute<G>,
    {
        let operation = self.resolve(None, operation)?;
        self.storage.run_all(operation, game)
    }

    pub(crate) fn preview<G: CrowdGame + ?Sized>(
        &self,
        agent: Agent,
        event: impl AnyEvent,
        game: &mut G,
    ) -> Result<bool, Error>
    where
        M: Run<G>,
    {
        let ((column, row), view) =
            self.storage.find(agent).zip(self.storage.view(agent)).ok_or(Fault::UnknownAgent)?;
        game.act_for(agent, agent.index());
        let copy_to = &|copy: &mut Data<M>| self.storage.chart.copy_row(column, row, copy);
        M::preview(&self.origin, Original { copy_to, view }, event, game)
    }

    #[inline]
    pub(crate) fn tick_all<G: CrowdGame + ?Sized>(&mut self, dt: u64, game: &mut G) -> Result<(), Fault>
    where
        M::Chart: Execute<G>,
    {
        self.storage.tick(dt, game)
    }

    pub(crate) fn remove<G: CrowdGame + ?Sized>(&mut self, agent: Agent, game: &mut G) -> Result<(), Fault>
    where
        M::Chart: Execute<G>,
    {
        self.storage.despawn(agent, game)
    }

    #[inline]
    pub(crate) fn write(&mut self, agent: Agent, input: impl AnyInput<M::Slots>) -> Result<(), Fault> {
        Self::write_in(&mut self.storage, (&self.origin, &mut self.refusal), agent, input)
    }

    /// An item becomes an input only when its turn has come, so that the items that wait stay small.
    #[inline]
    pub(crate) fn write_all<T: Copy, I: AnyInput<M::Slots>>(
        &mut self,
        items: impl IntoIterator<Item = (Agent, T)>,
        input: impl Fn(T) -> I,
    ) -> Result<(), Fault> {
        self.storage.change_all(
            items,
            #[inline(always)]
            |storage, agent, item| Self::write_in(storage, (&self.origin, &mut self.refusal), agent, input(item)),
        )
    }

    #[inline]
    pub(crate) fn write_each<T: Copy, I: AnyInput<M::Slots>>(
        &mut self,
        values: &[T],
        input: impl Fn(T) -> I,
    ) -> Result<(), Fault> {
        self.storage.change_each(
            values,
            #[inline(always)]
            |column, row, value| {
                self.origin.write_at(column, row, input(value)).map_err(|refusal| refusal.keep_in(&mut self.refusal))
            },
        )
    }

    #[inline(always)]
    fn write_in(
        storage: &mut CrowdStorage<M::Chart>,
        (origin, refusal): (&M::Origin, &mut Option<Refusal>),
        agent: Agent,
        input: impl AnyInput<M::Slots>,
    ) -> Result<(), Fault> {
        storage.change(
            agent,
            #[inline(always)]
            |_, column, row| origin.write_at(column, row, input).map_err(|it| it.keep_in(refusal)),
        )
    }

    pub(crate) fn take_edit<G: CrowdGame + ?Sized>(&mut self, game: &mut G) -> Result<Option<Migration>, Error>
    where
        M: Run<G>,
    {
        Ok(M::next_edit(&mut self.origin, game)?.map(|edited| self.migrate_to(edited, game)))
    }

    pub(crate) fn migrate_to<G: CrowdGame + ?Sized>(&mut self, origin: M::Origin, game: &mut G) -> Migration
    where
        M::Chart: Execute<G>,
    {
        // This comes first, since the agents migrate even if a hook panics.
        self.origin = origin;
        self.storage.migrate(self.origin.backend(), game)
    }

    #[inline(always)]
    fn resolve<O: Operation>(&mut self, agent: Option<Agent>, operation: O) -> Result<O, Fault> {
        operation.resolve(&self.origin, self.storage.chart.outline()).map_err(|refusal| {
            self.storage.refuse(agent.map(|agent| (agent, refusal.error())));
            refusal.keep_in(&mut self.refusal)
        })
    }
}

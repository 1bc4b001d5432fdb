//! A crowd's calls in a compiled chart's own types.

use playchart_core::interface::{Origin, TypedView};
use playchart_core::source::TagSource;

use super::Crowd;
use super::calls::typed_crowd_calls;
use crate::{Agent, CrowdGame, Error, Fault, Migration, StateMachine, Typed};

impl<M: Typed + Default> Default for Crowd<M> {
    fn default() -> Self {
        Self::new()
    }
}

/// With a chart from [`chart!`](crate::chart!), compiled or live.
impl<M: Typed> Crowd<M> {
    /// A crowd with no agents.
    pub fn new() -> Self
    where
        M: Default,
    {
        Self::like(&M::default())
    }

    /// A crowd with no agents, on the chart that `machine` runs. This is for one from `Live::of`.
    pub fn like(machine: &M) -> Self {
        Self::on(machine.origin().clone())
    }

    typed_crowd_calls!(M: StateMachine<G>);

    /// Whether an agent would react to this event now, as a single machine's `can` says.
    ///
    /// # Errors
    /// The same, or for a stale handle.
    pub fn can<G: CrowdGame + ?Sized>(&self, agent: Agent, event: M::Event, game: &mut G) -> Result<bool, Error>
    where
        M: StateMachine<G>,
    {
        self.preview(agent, event, game)
    }

    /// Whether an agent is in a state. A stale handle is in none.
    #[inline]
    pub fn is(&self, agent: Agent, state: M::State) -> bool {
        self.source(agent).is_some_and(|source| source.is(state))
    }

    /// An agent's active states, in written order.
    pub fn active(&self, agent: Agent) -> impl Iterator<Item = M::State> {
        M::STATES.iter().copied().filter(move |&state| self.is(agent, state))
    }

    /// An agent's variables; `None` for a stale handle.
    #[inline]
    pub fn vars(&self, agent: Agent) -> Option<M::Vars<'_>> {
        self.source(agent).map(TypedView::of)
    }

    /// An agent's inputs, as they were last set; `None` for a stale handle.
    #[inline]
    pub fn inputs(&self, agent: Agent) -> Option<M::Inputs<'_>> {
        self.source(agent).map(TypedView::of)
    }

    /// An agent's tags, which it need not be awake to give; `None` for a stale handle.
    #[inline]
    pub fn tags(&self, agent: Agent) -> Option<M::Tags<'_>> {
        Some(TagSource { source: self.source(agent)?, moment: (self.status(agent)?, self.storage.now()) }.into())
    }

    /// The agents that are in a state, by ascending index. It looks at every agent.
    pub fn agents_in(&self, state: M::State) -> impl Iterator<Item = Agent> {
        self.storage.select(move |column, row| self.origin.source_at(column, row).is(state))
    }

    /// How many agents are in a state. It looks at every agent.
    pub fn count(&self, state: M::State) -> usize {
        self.agents_in(state).count()
    }
}

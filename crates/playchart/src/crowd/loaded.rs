//! A crowd's calls by the ids of a loaded chart.

use playchart_core::interpreter::Rows;

use super::Crowd;
use super::calls::loaded_crowd_calls;
use crate::{
    Agent, Chart, CrowdGame, Error, EventId, Fault, Host, InputId, Machine, Migration, StateId, TagId, Value, VarId,
};

/// With a loaded [`Chart`].
impl Crowd<Machine> {
    /// A crowd with no agents, which will run in this host.
    ///
    /// # Errors
    /// Names each action and query that the host lacks.
    pub fn of<H: Host + ?Sized>(chart: &Chart, host: &H) -> Result<Self, Error> {
        chart.bind(host).map(Self::on)
    }

    /// The chart that it runs.
    pub fn chart(&self) -> &Chart {
        &self.origin
    }

    loaded_crowd_calls!();

    /// Whether an agent would react to this event now, as a single machine's `can` says.
    ///
    /// # Errors
    /// The same, or for a stale handle.
    pub fn can<H: Host + CrowdGame + ?Sized>(
        &self,
        agent: Agent,
        event: EventId,
        values: &[Value<'_>],
        host: &mut H,
    ) -> Result<bool, Error> {
        self.preview(agent, (event, values), host)
    }

    /// Whether an agent is in a state. A stale handle is in none.
    pub fn is(&self, agent: Agent, state: StateId) -> bool {
        self.storage.find(agent).is_some_and(|(rows, row)| self.is_at(rows, row, state))
    }

    /// An agent's active states, in written order.
    pub fn active(&self, agent: Agent) -> impl Iterator<Item = StateId> {
        self.origin.states().filter(move |&state| self.is(agent, state))
    }

    /// One variable of an agent, as [`Machine::var`] gives it; `None` for a stale handle too.
    pub fn var(&self, agent: Agent, var: VarId) -> Option<Value<'static>> {
        let (rows, row) = self.storage.find(agent)?;
        self.origin.read_var(self.origin.image().stored_at(rows, row), var)
    }

    /// One input of an agent, as it was last set; `None` for a stale handle.
    pub fn input(&self, agent: Agent, input: InputId) -> Option<Value<'static>> {
        let (rows, row) = self.storage.find(agent)?;
        self.origin.read_input(self.origin.image().stored_at(rows, row), input)
    }

    /// One tag of an agent, which need not be awake to give it; `None` for a stale handle.
    pub fn tag(&self, agent: Agent, tag: TagId) -> Option<Value<'_>> {
        let ((rows, row), moment) = (self.storage.find(agent)?, (self.status(agent)?, self.storage.now()));
        self.origin.read_tag(self.origin.image().stored_at(rows, row), moment, tag)
    }

    /// The agents that are in a state, by ascending index. It looks at every agent.
    pub fn agents_in(&self, state: StateId) -> impl Iterator<Item = Agent> {
        self.storage.select(move |rows, row| self.is_at(rows, row, state))
    }

    /// How many agents are in a state. It looks at every agent.
    pub fn count(&self, state: StateId) -> usize {
        self.agents_in(state).count()
    }

    /// Carries every agent over into another chart, as [`Machine::migrate`] does for one.
    ///
    /// # Errors
    /// The same.
    pub fn migrate<H: Host + CrowdGame + ?Sized>(&mut self, chart: &Chart, host: &mut H) -> Result<Migration, Error> {
        Ok(self.migrate_to(chart.bind(host)?, host))
    }

    /// An agent's slots and its clock, for the C library.
    #[doc(hidden)]
    pub fn __stored(&self, agent: Agent) -> Option<(playchart_core::source::Stored<'_>, u64)> {
        self.storage.find(agent).map(|(rows, row)| (self.origin.image().stored_at(rows, row), self.storage.now()))
    }

    fn is_at(&self, rows: &Rows, row: usize, state: StateId) -> bool {
        self.origin.is_active(self.origin.image().stored_at(rows, row), state)
    }
}

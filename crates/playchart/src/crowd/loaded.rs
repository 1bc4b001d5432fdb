//! A crowd's calls by the ids of a loaded chart.

use playchart_core::crowd::{Columns, Herd};
use playchart_core::interpreter::Rows;
use playchart_core::outline::Outline;
use playchart_core::runtime::{self, Backend};

use super::Crowd;
use crate::{
    Agent, Chart, CrowdGame, Error, EventId, Fault, Host, InputId, Machine, Outcome, StateId, Value, VarId, checked,
};

/// With a loaded [`Chart`].
impl Crowd<Machine> {
    /// A crowd with no agents, which will run in this host.
    ///
    /// # Errors
    /// Names each action and query that the host lacks.
    pub fn of<H: Host + ?Sized>(chart: &Chart, host: &H) -> Result<Self, Error> {
        Ok(Self { herd: Herd::new(chart.bound.to_host(host)?) })
    }

    /// Writes one agent's input. If that changes it, the agent wakes.
    ///
    /// # Errors
    /// For a stale handle, or [`Fault::WrongValues`] if the value has another type.
    #[inline]
    pub fn set<'a>(&mut self, agent: Agent, input: InputId, value: impl Into<Value<'a>>) -> Result<(), Fault> {
        let (slot, word) = checked::input(self.outline(), input, value.into()).or(Err(Fault::WrongValues))?;
        self.herd.change(agent, |chart, rows, row| chart.set_input_at(rows, row, slot, word))
    }

    /// Offers an event to one agent, which settles.
    ///
    /// # Errors
    /// The agent's fault, or [`Fault::WrongValues`] if the values do not fit the event.
    pub fn send<H: Host + CrowdGame + ?Sized>(
        &mut self,
        agent: Agent,
        event: EventId,
        values: &[Value<'_>],
        host: &mut H,
    ) -> Result<Outcome, Fault> {
        let fill = checked::event(self.outline(), event, values).or(Err(Fault::WrongValues))?;
        self.herd.send(agent, event, fill, host)
    }

    /// Sends an event to every agent, by ascending index.
    ///
    /// # Errors
    /// As for [`Self::tick`], or [`Fault::WrongValues`] if the values do not fit the event.
    pub fn broadcast<H: Host + CrowdGame + ?Sized>(
        &mut self,
        event: EventId,
        values: &[Value<'_>],
        host: &mut H,
    ) -> Result<(), Fault> {
        let fill = checked::event(self.outline(), event, values).or(Err(Fault::WrongValues))?;
        self.herd.broadcast(event, fill, host)
    }

    /// Moves one agent to a state whatever is locked.
    ///
    /// # Errors
    /// The agent's fault, or [`Fault::UnknownState`].
    pub fn goto<H: Host + CrowdGame + ?Sized>(
        &mut self,
        agent: Agent,
        state: StateId,
        host: &mut H,
    ) -> Result<(), Fault> {
        checked::state(self.outline(), state)?;
        self.herd.goto(agent, state, host)
    }

    /// Whether an agent is in a state. A stale handle is in none.
    pub fn is(&self, agent: Agent, state: StateId) -> bool {
        self.herd.find(agent).is_some_and(|(rows, row)| self.is_at(rows, row, state))
    }

    /// An agent's active states, in written order.
    pub fn active(&self, agent: Agent) -> impl Iterator<Item = StateId> {
        self.outline().state_ids().filter(move |&state| self.is(agent, state))
    }

    /// One variable of an agent, as [`Machine::var`] gives it; `None` for a stale handle too.
    pub fn var(&self, agent: Agent, var: VarId) -> Option<Value<'static>> {
        let (rows, row) = self.herd.find(agent)?;
        runtime::read_var(self.outline(), |slot| self.herd.chart.read_at(rows, row, slot), var)
    }

    /// The agents that are in a state, by ascending index. It looks at every agent.
    pub fn agents_in(&self, state: StateId) -> impl Iterator<Item = Agent> {
        self.herd.select(move |rows, row| self.is_at(rows, row, state))
    }

    /// How many agents are in a state. It looks at every agent.
    pub fn count(&self, state: StateId) -> usize {
        self.agents_in(state).count()
    }

    #[inline]
    fn outline(&self) -> &Outline {
        self.herd.chart.outline()
    }

    fn is_at(&self, rows: &Rows, row: usize, state: StateId) -> bool {
        runtime::is_active(self.outline(), |slot| self.herd.chart.read_at(rows, row, slot), state)
    }
}

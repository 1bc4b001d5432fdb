//! The calls that are recorded. Each is that of the machine or crowd inside, and is written as a line of a script.

#![allow(clippy::missing_errors_doc, reason = "the calls that they wrap document them")]

use std::time::Duration;

use playchart_core::runtime::Plays;

use super::tap::Tape;
use super::{Watchable, Watched};
use crate::{
    Agent, Chart, Compiled, Crowd, CrowdGame, EventId, Fault, Host, InputId, Live, Machine, Observed, Outcome, StateId,
    StateMachine, Typed, Value,
};

/// Makes a call, with the game observed if the inspector follows an agent that it is for.
macro_rules! recorded {
    ($this:ident, $agent:expr, $line:expr, $game:ident => $call:expr) => {{
        let result = match $this.tap.begin(&$this.inner, $agent) {
            None => $call,
            Some(mut tape) => {
                let $game = &mut Observed::new($game, &mut tape);
                let result = $call;
                $this.tap.end(tape, $line);
                result
            }
        };
        $this.publish();
        result
    }};
}

/// A machine with a compiled chart's types.
pub trait Named: Typed {
    type Base: Compiled<Event = Self::Event, Input = Self::Input, State = Self::State>;
}

impl<M: Compiled> Named for M {
    type Base = M;
}

impl<M: Compiled> Named for Live<M> {
    type Base = M;
}

fn tick_line(dt: Duration) -> String {
    format!("tick {}", Value::Duration(dt))
}

fn send_line<'a>(event: &str, values: impl IntoIterator<Item = Value<'a>>) -> String {
    values.into_iter().fold(format!("send {event}"), |line, value| format!("{line} {value}"))
}

fn typed_send_line<M: Compiled>(event: M::Event) -> String {
    let signature = &M::__OUTLINE.events[M::__event_id(&(), event).index()];
    let mut words = vec![0; signature.params().len()];
    M::__event_values(event, &mut words);
    send_line(signature.name(), signature.params().iter().zip(words).map(|(&ty, word)| Value::from_word(ty, word)))
}

fn typed_set_line<M: Compiled>(input: M::Input) -> String {
    let (id, word) = M::__input(input);
    let input = &M::__OUTLINE.inputs[id.index()];
    format!("set {} {}", input.name, Value::from_word(input.ty, word))
}

// For an id that the chart lacks the call does nothing, and so does an empty line.

fn loaded_send_line(chart: &Chart, event: EventId, values: &[Value<'_>]) -> String {
    let line = |own: EventId| send_line(chart.outline().events[own.index()].name(), values.iter().copied());
    chart.ids().event(event).map(line).unwrap_or_default()
}

fn loaded_set_line(chart: &Chart, input: InputId, value: Value<'_>) -> String {
    let name = chart.ids().input(input).map(|input| &chart.outline().inputs[input.own.index()].name);
    name.map(|name| format!("set {name} {value}")).unwrap_or_default()
}

fn loaded_goto_line(chart: &Chart, state: StateId) -> String {
    chart.state_name(state).map(|name| format!("goto {name}")).unwrap_or_default()
}

/// A machine from [`chart!`](crate::chart!), compiled or live.
impl<M: Named + Watchable> Watched<M> {
    /// See [`Typed::set`].
    pub fn set(&mut self, input: M::Input) {
        let tape = self.tap.begin(&self.inner, None);
        self.inner.set(input);
        tape.into_iter().for_each(|tape| self.tap.end(tape, typed_set_line::<M::Base>(input)));
        self.publish();
    }

    /// See [`StateMachine::start`].
    pub fn start<G: ?Sized>(&mut self, game: &mut G) -> Result<(), Fault>
    where
        M: StateMachine<G> + for<'a> StateMachine<Observed<'a, G, Tape>>,
    {
        recorded!(self, None, "start".into(), game => self.inner.start(game))
    }

    /// See [`StateMachine::send`].
    pub fn send<G: ?Sized>(&mut self, event: M::Event, game: &mut G) -> Result<Outcome, Fault>
    where
        M: StateMachine<G> + for<'a> StateMachine<Observed<'a, G, Tape>>,
    {
        recorded!(self, None, typed_send_line::<M::Base>(event), game => self.inner.send(event, game))
    }

    /// See [`StateMachine::tick`].
    pub fn tick<G: ?Sized>(&mut self, dt: Duration, game: &mut G) -> Result<(), Fault>
    where
        M: StateMachine<G> + for<'a> StateMachine<Observed<'a, G, Tape>>,
    {
        recorded!(self, None, tick_line(dt), game => self.inner.tick(dt, game))
    }

    /// See [`StateMachine::goto`].
    pub fn goto<G: ?Sized>(&mut self, state: M::State, game: &mut G) -> Result<(), Fault>
    where
        M: StateMachine<G> + for<'a> StateMachine<Observed<'a, G, Tape>>,
    {
        recorded!(self, None, format!("goto {state}"), game => self.inner.goto(state, game))
    }

    /// See [`StateMachine::stop`].
    pub fn stop<G: ?Sized>(&mut self, game: &mut G) -> Result<(), Fault>
    where
        M: StateMachine<G> + for<'a> StateMachine<Observed<'a, G, Tape>>,
    {
        recorded!(self, None, "stop".into(), game => self.inner.stop(game))
    }
}

/// A machine of a loaded chart.
impl Watched<Machine> {
    /// See [`Machine::set`].
    pub fn set<'a>(&mut self, input: InputId, value: impl Into<Value<'a>>) -> Result<(), Fault> {
        let (value, tape) = (value.into(), self.tap.begin(&self.inner, None));
        self.inner.set(input, value)?;
        tape.into_iter().for_each(|tape| self.tap.end(tape, loaded_set_line(self.inner.chart(), input, value)));
        self.publish();
        Ok(())
    }

    /// See [`Machine::start`].
    pub fn start<H: Host + ?Sized>(&mut self, host: &mut H) -> Result<(), Fault> {
        recorded!(self, None, "start".into(), host => self.inner.start(host))
    }

    /// See [`Machine::send`].
    pub fn send<H: Host + ?Sized>(
        &mut self,
        event: EventId,
        values: &[Value<'_>],
        host: &mut H,
    ) -> Result<Outcome, Fault> {
        recorded!(self, None, loaded_send_line(self.inner.chart(), event, values), host => self.inner.send(event, values, host))
    }

    /// See [`Machine::tick`].
    pub fn tick<H: Host + ?Sized>(&mut self, dt: Duration, host: &mut H) -> Result<(), Fault> {
        recorded!(self, None, tick_line(dt), host => self.inner.tick(dt, host))
    }

    /// See [`Machine::goto`].
    pub fn goto<H: Host + ?Sized>(&mut self, state: StateId, host: &mut H) -> Result<(), Fault> {
        recorded!(self, None, loaded_goto_line(self.inner.chart(), state), host => self.inner.goto(state, host))
    }

    /// See [`Machine::stop`].
    pub fn stop<H: Host + ?Sized>(&mut self, host: &mut H) -> Result<(), Fault> {
        recorded!(self, None, "stop".into(), host => self.inner.stop(host))
    }
}

/// Any crowd.
impl<M: crate::Member> Watched<Crowd<M>>
where
    Crowd<M>: Watchable,
{
    /// See [`Crowd::spawn`].
    pub fn spawn(&mut self) -> Agent {
        self.inner.spawn()
    }
}

/// A crowd of a chart from [`chart!`](crate::chart!), compiled or live.
impl<M: Named> Watched<Crowd<M>>
where
    Crowd<M>: Watchable,
{
    /// See [`Crowd::set`].
    pub fn set(&mut self, agent: Agent, input: M::Input) -> Result<(), Fault> {
        let tape = self.tap.begin(&self.inner, Some(agent));
        self.inner.set(agent, input)?;
        tape.into_iter().for_each(|tape| self.tap.end(tape, typed_set_line::<M::Base>(input)));
        Ok(())
    }

    /// See [`Crowd::send`].
    pub fn send<G: CrowdGame + ?Sized>(&mut self, agent: Agent, event: M::Event, game: &mut G) -> Result<Outcome, Fault>
    where
        M: StateMachine<G> + for<'a> StateMachine<Observed<'a, G, Tape>>,
    {
        recorded!(self, Some(agent), typed_send_line::<M::Base>(event), game => self.inner.send(agent, event, game))
    }

    /// See [`Crowd::broadcast`].
    pub fn broadcast<G: CrowdGame + ?Sized>(&mut self, event: M::Event, game: &mut G) -> Result<(), Fault>
    where
        M: StateMachine<G> + for<'a> StateMachine<Observed<'a, G, Tape>>,
    {
        recorded!(self, None, typed_send_line::<M::Base>(event), game => self.inner.broadcast(event, game))
    }

    /// See [`Crowd::tick`].
    pub fn tick<G: CrowdGame + ?Sized>(&mut self, dt: Duration, game: &mut G) -> Result<(), Fault>
    where
        M::Chart: Plays<G> + for<'a> Plays<Observed<'a, G, Tape>>,
    {
        recorded!(self, None, tick_line(dt), game => self.inner.tick(dt, game))
    }
}

/// A crowd of a loaded chart.
impl Watched<Crowd<Machine>> {
    /// See [`Crowd::set`].
    pub fn set<'a>(&mut self, agent: Agent, input: InputId, value: impl Into<Value<'a>>) -> Result<(), Fault> {
        let (value, tape) = (value.into(), self.tap.begin(&self.inner, Some(agent)));
        self.inner.set(agent, input, value)?;
        tape.into_iter().for_each(|tape| self.tap.end(tape, loaded_set_line(self.inner.chart(), input, value)));
        Ok(())
    }

    /// See [`Crowd::send`].
    pub fn send<H: Host + CrowdGame + ?Sized>(
        &mut self,
        agent: Agent,
        event: EventId,
        values: &[Value<'_>],
        host: &mut H,
    ) -> Result<Outcome, Fault> {
        let line = |crowd: &Crowd<Machine>| loaded_send_line(crowd.chart(), event, values);
        recorded!(self, Some(agent), line(&self.inner), host => self.inner.send(agent, event, values, host))
    }

    /// See [`Crowd::broadcast`].
    pub fn broadcast<H: Host + CrowdGame + ?Sized>(
        &mut self,
        event: EventId,
        values: &[Value<'_>],
        host: &mut H,
    ) -> Result<(), Fault> {
        let line = |crowd: &Crowd<Machine>| loaded_send_line(crowd.chart(), event, values);
        recorded!(self, None, line(&self.inner), host => self.inner.broadcast(event, values, host))
    }

    /// See [`Crowd::tick`].
    pub fn tick<H: Host + CrowdGame + ?Sized>(&mut self, dt: Duration, host: &mut H) -> Result<(), Fault> {
        recorded!(self, None, tick_line(dt), host => self.inner.tick(dt, host))
    }
}

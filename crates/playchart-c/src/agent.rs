//! The calls on one agent of a crowd.

use playchart::{Agent, Fault, Value};

use crate::crowd::{CrowdRunner, pc_crowd};
use crate::ids::{Var, pc_event, pc_state, pc_var};
use crate::pointers::{fill, give, offer};
use crate::runner::{found, pc_outcome, pc_phase, with_host};
use crate::status::{Result, guard, pc_status};
use crate::value::{pc_value, with_values};

/// One agent of a crowd. It is stale once it is despawned, even after another takes its index.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct pc_agent {
    pub crowd: pc_crowd,
    /// Never zero. It means the same agent in any crowd that is loaded or copied from this one, so a game can save it.
    pub id: u64,
}

impl pc_agent {
    fn with<T>(self, borrow: impl FnOnce(&mut CrowdRunner, Agent) -> Result<T>) -> Result<T> {
        let agent = Agent::from_bits(self.id);
        self.crowd.with(|it| if it.inner.contains(agent) { borrow(it, agent) } else { Err(Fault::UnknownAgent.into()) })
    }

    fn run(self, call: impl FnOnce(&mut CrowdRunner, Agent) -> Result) -> pc_status {
        guard(|| self.with(call))
    }
}

/// An agent's place in the game's own arrays. Indices count up from zero, and those of despawned agents are used
/// again. This only reads the handle, so a callback may call it.
#[unsafe(no_mangle)]
pub extern "C" fn pc_agent_index(agent: pc_agent) -> usize {
    Agent::from_bits(agent.id).index()
}

/// Runs its exits and removes it. Each other `pc_agent_` call does what the `pc_machine_` call of its name does.
#[unsafe(no_mangle)]
pub extern "C" fn pc_agent_despawn(agent: pc_agent) -> pc_status {
    agent.run(|it, agent| with_host!(it, |host| it.inner.despawn(agent, host)).map_err(|fault| it.explain(fault)))
}

/// Enters the chart afresh, unless it is running.
#[unsafe(no_mangle)]
pub extern "C" fn pc_agent_start(agent: pc_agent) -> pc_status {
    agent.run(|it, agent| with_host!(it, |host| it.inner.start(agent, host)).map_err(|fault| it.explain(fault)))
}

/// Exits every state. It stays in the crowd.
#[unsafe(no_mangle)]
pub extern "C" fn pc_agent_stop(agent: pc_agent) -> pc_status {
    agent.run(|it, agent| with_host!(it, |host| it.inner.stop(agent, host)).map_err(|fault| it.explain(fault)))
}

/// Offers an event with its values, and settles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_agent_send(
    agent: pc_agent,
    event: pc_event,
    values: *const pc_value,
    count: usize,
    outcome: *mut pc_outcome,
) -> pc_status {
    let send = |values: &[Value<'_>]| {
        agent.with(|it, agent| {
            let event = it.lineage.event(event)?;
            let outcome = with_host!(it, |host| it.inner.send(agent, event, values, host));
            let explain = |fault| it.explain_values(fault, |machine| machine.send(event, values, &mut ()).err());
            outcome.map(Into::into).map_err(explain)
        })
    };
    unsafe { offer(outcome, || with_values(values, count, send)) }
}

/// Moves to a state whatever is locked, and settles.
#[unsafe(no_mangle)]
pub extern "C" fn pc_agent_goto(agent: pc_agent, state: pc_state) -> pc_status {
    agent.run(|it, agent| {
        let state = it.lineage.state(state)?;
        with_host!(it, |host| it.inner.goto(agent, state, host)).map_err(|fault| it.explain(fault))
    })
}

/// Writes an input.
#[unsafe(no_mangle)]
pub extern "C" fn pc_agent_set(agent: pc_agent, input: pc_var, value: pc_value) -> pc_status {
    agent.run(|it, agent| {
        let (input, value) = (it.lineage.input(input)?, value.read()?);
        let set = it.inner.set(agent, input, value);
        set.map_err(|fault| it.explain_values(fault, |machine| machine.set(input, value).err()))
    })
}

/// Reads an input or a variable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_agent_get(agent: pc_agent, var: pc_var, value: *mut pc_value) -> pc_status {
    let get = |it: &mut CrowdRunner, agent| match it.lineage.var(var)? {
        Var::Input(input) => found(it.inner.input(agent, input)),
        Var::Own(var) => found(it.inner.var(agent, var)),
    };
    unsafe { give(value, || agent.with(get)) }
}

/// Seeds its random generator.
#[unsafe(no_mangle)]
pub extern "C" fn pc_agent_seed(agent: pc_agent, seed: u64) -> pc_status {
    agent.run(|it, agent| Ok(it.inner.seed(agent, seed)?))
}

/// Says whether a state is active.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_agent_is(agent: pc_agent, state: pc_state, active: *mut bool) -> pc_status {
    unsafe { give(active, || agent.with(|it, agent| Ok(it.inner.is(agent, it.lineage.state(state)?)))) }
}

/// Lists the active states in written order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_agent_active(
    agent: pc_agent,
    states: *mut pc_state,
    capacity: usize,
    count: *mut usize,
) -> pc_status {
    let list = |it: &mut CrowdRunner, agent| unsafe {
        fill(states, capacity, it.inner.active(agent).map(|id| it.lineage.give_state(id)))
    };
    unsafe { give(count, || agent.with(list)) }
}

/// Says where it is in its life.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_agent_phase(agent: pc_agent, phase: *mut pc_phase) -> pc_status {
    unsafe { give(phase, || agent.with(|it, agent| Ok(it.inner.status(agent).ok_or(Fault::UnknownAgent)?.into()))) }
}

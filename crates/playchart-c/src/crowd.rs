//! The calls on a whole crowd.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::time::Duration;

use playchart::{Agent, Crowd, Fault, InputId, Machine, Value};

use crate::agent::pc_agent;
use crate::bindings::{Bindings, pc_binding};
use crate::chart::pc_chart;
use crate::handles::Table;
use crate::ids::{pc_event, pc_state, pc_var};
use crate::inspector::pc_inspector;
use crate::observer::pc_observer;
use crate::pointers::{items, write_list, write_optional, write_result};
use crate::runner::{Runner, on_subject, pc_bytes, pc_format};
use crate::status::pc_status::{PC_BAD_HANDLE, PC_FAULT};
use crate::status::{Failure, Result, pc_status, to_status};
use crate::value::pc_type::{PC_BOOL, PC_FLOAT, PC_INT};
use crate::value::{Values, enums, pc_value};

/// Many agents that run one chart, each as a machine would. A tick visits only those that have something to do.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct pc_crowd {
    pub bits: u64,
}

pub type CrowdRunner = Runner<Crowd<Machine>>;

static CROWDS: Table<CrowdRunner> = Table::new("crowd");

impl pc_crowd {
    #[inline(always)]
    pub fn with<T>(self, borrow: impl FnOnce(&mut CrowdRunner) -> Result<T>) -> Result<T> {
        CROWDS.with(self.bits, borrow)
    }

    fn agent(self, agent: Agent) -> pc_agent {
        pc_agent { crowd: self, id: agent.to_bits() }
    }
}

impl CrowdRunner {
    /// For a fault of the chart, it says which agents had one.
    #[cold]
    pub fn explain(&self, fault: Fault) -> Failure {
        match self.subject.faults() {
            [(agent, error), others @ ..] if error.fault() == Some(fault) && !is_refusal(fault) => {
                let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
                PC_FAULT.because(format_args!("agent {}{others}: {error}", agent.index()))
            }
            _ => self.subject.explain(fault).into(),
        }
    }

    fn set_all<'a>(
        &mut self,
        input: InputId,
        values: impl Iterator<Item = (&'a pc_agent, impl Into<Value<'static>> + Copy)>,
    ) -> Result {
        let inputs = values.map(|(agent, value)| (Agent::from_bits(agent.id), input, value));
        on_subject!(&mut self.subject, |inner| inner.set_all(inputs)).map_err(|fault| self.explain(fault))
    }

    pub fn tick(&mut self, nanoseconds: u64) -> Result {
        let dt = Duration::from_nanos(nanoseconds);
        on_subject!(self, |crowd, host| crowd.tick(dt, host)).map_err(|fault| self.explain(fault))
    }
}

fn is_refusal(fault: Fault) -> bool {
    matches!(fault, Fault::WrongValues | Fault::UnknownState | Fault::UnknownAgent)
}

/// Makes a crowd with no agents. Each `pc_crowd_` call does what the `pc_machine_` call of its name does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_create(
    chart: pc_chart,
    bindings: *const pc_binding,
    count: usize,
    crowd: *mut pc_crowd,
) -> pc_status {
    let create = |bindings| {
        let (chart, ids) = chart.bind(&bindings)?;
        let crowd = pc_crowd { bits: CROWDS.insert(Runner::new(Crowd::of(&chart, &bindings)?, ids, bindings))? };
        crowd.with(|it| {
            it.bindings.agent.crowd = crowd;
            Ok(crowd)
        })
    };
    unsafe { write_result(crowd, || create(Bindings::new(bindings, count)?)) }
}

/// Frees a crowd and its agents. No exit runs, so stop it first.
#[unsafe(no_mangle)]
pub extern "C" fn pc_crowd_destroy(crowd: pc_crowd) -> pc_status {
    to_status(|| CROWDS.remove(crowd.bits))
}

/// Gives a new handle to the chart that it runs now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_chart(crowd: pc_crowd, chart: *mut pc_chart) -> pc_status {
    unsafe { write_result(chart, || crowd.with(|it| it.export_chart())) }
}

/// Sets the one observer of all its agents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_observe(
    crowd: pc_crowd,
    kinds: u32,
    observer: pc_observer,
    data: *mut c_void,
) -> pc_status {
    to_status(|| crowd.with(|it| it.observe(kinds, observer, data)))
}

/// Adds an agent with a random stream of its own. It starts at its first event or tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_spawn(crowd: pc_crowd, agent: *mut pc_agent) -> pc_status {
    unsafe {
        write_result(agent, || crowd.with(|it| Ok(crowd.agent(on_subject!(&mut it.subject, |inner| inner.spawn())))))
    }
}

/// Seeds the generator whose draws are the seeds of the agents spawned from now on. Crowds that are not seeded
/// draw differently.
#[unsafe(no_mangle)]
pub extern "C" fn pc_crowd_seed_spawns(crowd: pc_crowd, seed: u64) -> pc_status {
    to_status(|| {
        crowd.with(|it| {
            it.subject.seed_spawns(seed);
            Ok(())
        })
    })
}

/// Names the game's array that the callbacks use, with one item of `stride` bytes for each `pc_agent_index`. A tick then
/// has the processor fetch an agent's item before it visits that agent, which speeds up a large crowd.
///
/// It is only a hint. The library never reads the array, so one that has since moved or been freed does no harm.
#[unsafe(no_mangle)]
pub extern "C" fn pc_crowd_prefetch(crowd: pc_crowd, array: *const c_void, stride: usize) -> pc_status {
    to_status(|| {
        crowd.with(|it| {
            it.bindings.prefetched = (array.addr(), stride);
            Ok(())
        })
    })
}

/// Sends an event to every agent, by ascending index. A fault of one does not keep it from the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_broadcast(
    crowd: pc_crowd,
    event: pc_event,
    values: *const pc_value,
    count: usize,
) -> pc_status {
    let broadcast = |it: &mut CrowdRunner| {
        let (event, values) = (it.ids.event(event)?, &unsafe { Values::read(values, count, it.subject.chart()) }?);
        on_subject!(it, |inner, host| inner.broadcast(event, values, host)).map_err(|fault| it.explain(fault))
    };
    to_status(|| crowd.with(broadcast))
}

/// Moves game time on for every agent, by ascending index. A fault of one does not keep it from the others.
#[unsafe(no_mangle)]
pub extern "C" fn pc_crowd_tick(crowd: pc_crowd, nanoseconds: u64) -> pc_status {
    to_status(|| crowd.with(|it| it.tick(nanoseconds)))
}

/// Exits every state of every agent, by ascending index. They stay in the crowd.
#[unsafe(no_mangle)]
pub extern "C" fn pc_crowd_stop(crowd: pc_crowd) -> pc_status {
    let stop = |it: &mut CrowdRunner| {
        Vec::from_iter(it.subject.agents()).into_iter().try_for_each(|agent| {
            on_subject!(it, |inner, host| inner.stop(agent, host)).map_err(|fault| it.explain(fault))
        })
    };
    to_status(|| crowd.with(stop))
}

/// Writes one input of many agents, each with its own value. That is faster than `pc_agent_set` for each.
/// If an agent or a value is wrong, the others are set all the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_set_all(
    crowd: pc_crowd,
    input: pc_var,
    agents: *const pc_agent,
    values: *const pc_value,
    count: usize,
) -> pc_status {
    let set_all = |it: &mut CrowdRunner| {
        let input = it.ids.input(input)?;
        let (agents, values) = unsafe { (items(agents, count, "agents")?, items(values, count, "values")?) };
        let (pairs, is_own) = (agents.iter().zip(values), |agent: &pc_agent| agent.crowd.bits == crowd.bits);
        let all_are = |ty| pairs.clone().all(|(agent, value)| is_own(agent) && value.has_type(ty));
        // The commonest types get loops of their own, which check nothing more.
        if all_are(PC_FLOAT) {
            return it.set_all(input, pairs.map(|(agent, value)| (agent, unsafe { value.r#as.real })));
        } else if all_are(PC_BOOL) {
            return it.set_all(input, pairs.map(|(agent, value)| (agent, value.as_bool())));
        } else if all_are(PC_INT) {
            return it.set_all(input, pairs.map(|(agent, value)| (agent, unsafe { value.r#as.integer })));
        }
        let (chart, mut wrong) = (it.subject.chart().clone(), Ok(()));
        let checked = pairs.filter_map(|(agent, value)| {
            let value = match is_own(agent) {
                true => unsafe { value.read(enums(&chart)) },
                false => Err(PC_BAD_HANDLE.because("an agent is not of this crowd")),
            };
            Some((agent, value.map_err(|failure| wrong = Err(failure)).ok()?))
        });
        it.set_all(input, checked).and(wrong)
    };
    to_status(|| crowd.with(set_all))
}

/// Lists its agents by ascending index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_agents(
    crowd: pc_crowd,
    agents: *mut pc_agent,
    capacity: usize,
    count: *mut usize,
) -> pc_status {
    unsafe {
        write_result(count, || {
            crowd.with(|it| write_list(agents, capacity, it.subject.agents().map(|id| crowd.agent(id))))
        })
    }
}

/// Lists the agents that are in a state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_agents_in(
    crowd: pc_crowd,
    state: pc_state,
    agents: *mut pc_agent,
    capacity: usize,
    count: *mut usize,
) -> pc_status {
    let list = |it: &mut CrowdRunner| unsafe {
        write_list(agents, capacity, it.subject.agents_in(it.ids.state(state)?).map(|id| crowd.agent(id)))
    };
    unsafe { write_result(count, || crowd.with(list)) }
}

/// Lists the agents that had a fault in the last call that ran any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_faults(
    crowd: pc_crowd,
    agents: *mut pc_agent,
    capacity: usize,
    count: *mut usize,
) -> pc_status {
    let list = |it: &mut CrowdRunner| unsafe {
        write_list(agents, capacity, it.subject.faults().iter().map(|&(id, _)| crowd.agent(id)))
    };
    unsafe { write_result(count, || crowd.with(list)) }
}

/// Saves every agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_save(
    crowd: pc_crowd,
    format: MaybeUninit<pc_format>,
    save: *mut pc_bytes,
) -> pc_status {
    unsafe { write_result(save, || crowd.with(|it| it.save(format))) }
}

/// Replaces every agent by the saved ones, each of which keeps its `id`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_load(
    crowd: pc_crowd,
    bytes: *const u8,
    size: usize,
    report: *mut *const c_char,
) -> pc_status {
    unsafe { write_optional(report, || crowd.with(|it| it.load(bytes, size))) }
}

/// Takes up an edit to the chart's files, for every agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_reload(crowd: pc_crowd, report: *mut *const c_char) -> pc_status {
    unsafe { write_optional(report, || crowd.with(|it| it.reload())) }
}

/// Carries every agent over into another chart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_migrate(crowd: pc_crowd, chart: pc_chart, report: *mut *const c_char) -> pc_status {
    unsafe { write_optional(report, || crowd.with(|it| it.migrate(chart))) }
}

/// Makes it the same as another, for rollback.
#[unsafe(no_mangle)]
pub extern "C" fn pc_crowd_copy(crowd: pc_crowd, source: pc_crowd) -> pc_status {
    to_status(|| CrowdRunner::copy(&CROWDS, crowd.bits, source.bits))
}

/// Gives a hash of exactly what a save holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_checksum(crowd: pc_crowd, checksum: *mut u64) -> pc_status {
    unsafe { write_result(checksum, || crowd.with(|it| Ok(it.subject.checksum()))) }
}

/// Shows it to the inspector under a name, until it is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_watch(crowd: pc_crowd, inspector: pc_inspector, name: *const c_char) -> pc_status {
    to_status(|| crowd.with(|it| unsafe { it.watch(inspector, name) }))
}

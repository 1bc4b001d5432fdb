//! The calls on a whole crowd.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::time::Duration;

use playchart::{Agent, Crowd, Fault, Machine, Value};

use crate::agent::pc_agent;
use crate::chart::pc_chart;
use crate::host::{Bindings, pc_binding};
use crate::ids::{pc_event, pc_state};
use crate::observe::{Listener, pc_observer};
use crate::pointers::{fill, give, offer};
use crate::runner::{Runner, pc_bytes, pc_format, read_save, with_host};
use crate::status::pc_status::{PC_BAD_CHART, PC_BAD_SAVE, PC_FAULT};
use crate::status::{Failure, Result, guard, pc_status};
use crate::table::Table;
use crate::value::{pc_value, with_values};

/// Many agents that run one chart, each as a machine would. A tick visits only those that have something to do.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct pc_crowd {
    pub bits: u64,
}

pub type CrowdRunner = Runner<Crowd<Machine>>;

static CROWDS: Table<CrowdRunner> = Table::new("crowd");

impl pc_crowd {
    pub fn with<T>(self, borrow: impl FnOnce(&mut CrowdRunner) -> Result<T>) -> Result<T> {
        CROWDS.with(self.bits, borrow)
    }

    fn agent(self, agent: Agent) -> pc_agent {
        pc_agent { crowd: self, id: agent.to_bits() }
    }
}

impl CrowdRunner {
    pub fn explain(&self, fault: Fault) -> Failure {
        match self.inner.faults() {
            [(agent, error), others @ ..] if error.fault() == Some(fault) => {
                let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
                PC_FAULT.because(format_args!("agent {}{others}: {error}", agent.index()))
            }
            _ => fault.into(),
        }
    }

    /// For a call with values. A crowd does not say why it refused them, but a machine does, before it runs anything.
    pub fn explain_values(&self, fault: Fault, repeat: impl FnOnce(&mut Machine) -> Option<Fault>) -> Failure {
        if fault != Fault::WrongValues {
            return self.explain(fault);
        }
        let mut machine = Machine::new(self.inner.chart());
        let fault = repeat(&mut machine).unwrap_or(fault);
        machine.explain(fault).into()
    }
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
        let (chart, lineage) = chart.bind(&bindings)?;
        let crowd = pc_crowd { bits: CROWDS.insert(Runner::new(Crowd::of(&chart, &bindings)?, lineage, bindings))? };
        crowd.with(|it| {
            it.bindings.agent.crowd = crowd;
            Ok(crowd)
        })
    };
    unsafe { give(crowd, || create(Bindings::new(bindings, count)?)) }
}

/// Frees a crowd and its agents. No exit runs.
#[unsafe(no_mangle)]
pub extern "C" fn pc_crowd_destroy(crowd: pc_crowd) -> pc_status {
    guard(|| CROWDS.remove(crowd.bits))
}

/// Gives a new handle to the chart that it runs now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_chart(crowd: pc_crowd, chart: *mut pc_chart) -> pc_status {
    unsafe { give(chart, || crowd.with(|it| pc_chart::new(it.inner.chart().clone(), it.lineage))) }
}

/// Sets the one observer of all its agents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_observe(
    crowd: pc_crowd,
    kinds: u32,
    observer: pc_observer,
    data: *mut c_void,
) -> pc_status {
    guard(|| {
        crowd.with(|it| {
            it.listener = Listener::new(kinds, observer, data, pc_agent { crowd, id: 0 });
            Ok(())
        })
    })
}

/// Adds an agent with a random stream of its own. It starts at its first event or tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_spawn(crowd: pc_crowd, agent: *mut pc_agent) -> pc_status {
    unsafe { give(agent, || crowd.with(|it| Ok(crowd.agent(it.inner.spawn())))) }
}

/// Seeds the generator whose draws are the seeds of the agents spawned from now on. It starts at zero.
#[unsafe(no_mangle)]
pub extern "C" fn pc_crowd_seed_spawns(crowd: pc_crowd, seed: u64) -> pc_status {
    guard(|| {
        crowd.with(|it| {
            it.inner.seed_spawns(seed);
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
    let broadcast = |values: &[Value<'_>]| {
        crowd.with(|it| {
            let event = it.lineage.event(event)?;
            with_host!(it, |host| it.inner.broadcast(event, values, host))
                .map_err(|fault| it.explain_values(fault, |machine| machine.send(event, values, &mut ()).err()))
        })
    };
    guard(|| unsafe { with_values(values, count, broadcast) })
}

/// Moves game time on for every agent, by ascending index. A fault of one does not keep it from the others.
#[unsafe(no_mangle)]
pub extern "C" fn pc_crowd_tick(crowd: pc_crowd, nanoseconds: u64) -> pc_status {
    let dt = Duration::from_nanos(nanoseconds);
    guard(|| crowd.with(|it| with_host!(it, |host| it.inner.tick(dt, host)).map_err(|fault| it.explain(fault))))
}

/// Lists its agents by ascending index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_agents(
    crowd: pc_crowd,
    agents: *mut pc_agent,
    capacity: usize,
    count: *mut usize,
) -> pc_status {
    unsafe { give(count, || crowd.with(|it| fill(agents, capacity, it.inner.agents().map(|id| crowd.agent(id))))) }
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
        fill(agents, capacity, it.inner.agents_in(it.lineage.state(state)?).map(|id| crowd.agent(id)))
    };
    unsafe { give(count, || crowd.with(list)) }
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
        fill(agents, capacity, it.inner.faults().iter().map(|&(id, _)| crowd.agent(id)))
    };
    unsafe { give(count, || crowd.with(list)) }
}

/// Saves every agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_save(
    crowd: pc_crowd,
    format: MaybeUninit<pc_format>,
    save: *mut pc_bytes,
) -> pc_status {
    unsafe { give(save, || crowd.with(|it| it.lend_save(&it.inner.save()?, format))) }
}

/// Replaces every agent by the saved ones, each of which keeps its `id`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_load(
    crowd: pc_crowd,
    bytes: *const u8,
    size: usize,
    report: *mut *const c_char,
) -> pc_status {
    let load = |it: &mut CrowdRunner| {
        let save = unsafe { read_save(bytes, size) }?;
        let migration = with_host!(it, |host| it.inner.load(&save, host));
        it.lend_report(migration.map(Some), PC_BAD_SAVE)
    };
    unsafe { offer(report, || crowd.with(load)) }
}

/// Takes up an edit to the chart's files, for every agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_reload(crowd: pc_crowd, report: *mut *const c_char) -> pc_status {
    let reload = |it: &mut CrowdRunner| {
        let migration = with_host!(it, |host| it.inner.reload(host));
        it.lend_report(migration, PC_BAD_CHART)
    };
    unsafe { offer(report, || crowd.with(reload)) }
}

/// Carries every agent over into another chart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_migrate(crowd: pc_crowd, chart: pc_chart, report: *mut *const c_char) -> pc_status {
    let migrate = |it: &mut CrowdRunner| {
        let (chart, lineage) = chart.bind(&it.bindings)?;
        let migration = with_host!(it, |host| it.inner.migrate(&chart, host));
        it.lend_report(migration.map(Some), PC_BAD_CHART).inspect(|_| it.lineage = lineage)
    };
    unsafe { offer(report, || crowd.with(migrate)) }
}

/// Makes it the same as another, for rollback.
#[unsafe(no_mangle)]
pub extern "C" fn pc_crowd_copy(crowd: pc_crowd, source: pc_crowd) -> pc_status {
    guard(|| Runner::copy(&CROWDS, crowd.bits, source.bits))
}

/// Gives a hash of exactly what a save holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_crowd_checksum(crowd: pc_crowd, checksum: *mut u64) -> pc_status {
    unsafe { give(checksum, || crowd.with(|it| Ok(it.inner.checksum()))) }
}

//! The calls on one machine.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::time::Duration;

use playchart::{Fault, Machine};

use crate::agent::pc_agent;
use crate::chart::pc_chart;
use crate::host::{Bindings, pc_binding};
use crate::ids::{Var, pc_event, pc_state, pc_var};
use crate::observe::{Listener, pc_observer};
use crate::pointers::{fill, give, offer};
use crate::runner::{Runner, found, pc_bytes, pc_format, pc_outcome, pc_phase, read_save, with_host};
use crate::status::pc_status::{PC_BAD_CHART, PC_BAD_SAVE};
use crate::status::{Failure, Result, guard, pc_status};
use crate::table::Table;
use crate::value::{pc_value, with_values};

/// One running copy of a chart.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct pc_machine {
    pub bits: u64,
}

static MACHINES: Table<Runner<Machine>> = Table::new("machine");

impl pc_machine {
    fn with<T>(self, borrow: impl FnOnce(&mut Runner<Machine>) -> Result<T>) -> Result<T> {
        MACHINES.with(self.bits, borrow)
    }

    fn run(self, call: impl FnOnce(&mut Runner<Machine>) -> Result) -> pc_status {
        guard(|| self.with(call))
    }
}

impl Runner<Machine> {
    fn explain(&self, fault: Fault) -> Failure {
        self.inner.explain(fault).into()
    }
}

/// Makes a machine that starts at its first send, tick or goto. It copies the bindings, which must cover the chart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_create(
    chart: pc_chart,
    bindings: *const pc_binding,
    count: usize,
    machine: *mut pc_machine,
) -> pc_status {
    let create = |bindings| {
        let (chart, lineage) = chart.bind(&bindings)?;
        Ok(pc_machine { bits: MACHINES.insert(Runner::new(Machine::new(&chart), lineage, bindings))? })
    };
    unsafe { give(machine, || create(Bindings::new(bindings, count)?)) }
}

/// Frees a machine. No exit runs, so stop it first.
#[unsafe(no_mangle)]
pub extern "C" fn pc_machine_destroy(machine: pc_machine) -> pc_status {
    guard(|| MACHINES.remove(machine.bits))
}

/// Gives a new handle, to be destroyed, to the chart that it runs now. That has the names that a reload added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_chart(machine: pc_machine, chart: *mut pc_chart) -> pc_status {
    unsafe { give(chart, || machine.with(|it| pc_chart::new(it.inner.chart().clone(), it.lineage))) }
}

/// Sets its one observer, which hears the `pc_note_kind`s in `kinds`. A null one hears nothing and costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_observe(
    machine: pc_machine,
    kinds: u32,
    observer: pc_observer,
    data: *mut c_void,
) -> pc_status {
    machine.run(|it| {
        it.listener = Listener::new(kinds, observer, data, pc_agent::default());
        Ok(())
    })
}

/// Enters the chart afresh, unless it is running. Inputs and the random generator are kept.
#[unsafe(no_mangle)]
pub extern "C" fn pc_machine_start(machine: pc_machine) -> pc_status {
    machine.run(|it| with_host!(it, |host| it.inner.start(host)).map_err(|fault| it.explain(fault)))
}

/// Exits every state.
#[unsafe(no_mangle)]
pub extern "C" fn pc_machine_stop(machine: pc_machine) -> pc_status {
    machine.run(|it| with_host!(it, |host| it.inner.stop(host)).map_err(|fault| it.explain(fault)))
}

/// Offers an event with its values, and settles. `outcome` may be null, and so may `values` if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_send(
    machine: pc_machine,
    event: pc_event,
    values: *const pc_value,
    count: usize,
    outcome: *mut pc_outcome,
) -> pc_status {
    let send = |values: &[playchart::Value<'_>]| {
        machine.with(|it| {
            let event = it.lineage.event(event)?;
            with_host!(it, |host| it.inner.send(event, values, host)).map(Into::into).map_err(|fault| it.explain(fault))
        })
    };
    unsafe { offer(outcome, || with_values(values, count, send)) }
}

/// Moves game time on: fires the timers on the way, runs each `update`, and settles.
#[unsafe(no_mangle)]
pub extern "C" fn pc_machine_tick(machine: pc_machine, nanoseconds: u64) -> pc_status {
    let dt = Duration::from_nanos(nanoseconds);
    machine.run(|it| with_host!(it, |host| it.inner.tick(dt, host)).map_err(|fault| it.explain(fault)))
}

/// Moves to a state whatever is locked, and settles.
#[unsafe(no_mangle)]
pub extern "C" fn pc_machine_goto(machine: pc_machine, state: pc_state) -> pc_status {
    machine.run(|it| {
        let state = it.lineage.state(state)?;
        with_host!(it, |host| it.inner.goto(state, host)).map_err(|fault| it.explain(fault))
    })
}

/// Writes an input. If that changes it, the next send, tick or goto settles first.
#[unsafe(no_mangle)]
pub extern "C" fn pc_machine_set(machine: pc_machine, input: pc_var, value: pc_value) -> pc_status {
    machine.run(|it| it.inner.set(it.lineage.input(input)?, value.read()?).map_err(|fault| it.explain(fault)))
}

/// Reads an input or a variable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_get(machine: pc_machine, var: pc_var, value: *mut pc_value) -> pc_status {
    let get = |it: &mut Runner<Machine>| match it.lineage.var(var)? {
        Var::Input(input) => found(it.inner.input(input)),
        Var::Own(var) => found(it.inner.var(var)),
    };
    unsafe { give(value, || machine.with(get)) }
}

/// Seeds the random generator.
#[unsafe(no_mangle)]
pub extern "C" fn pc_machine_seed(machine: pc_machine, seed: u64) -> pc_status {
    machine.run(|it| {
        it.inner.seed(seed);
        Ok(())
    })
}

/// Says whether a state is active. One that an edit removed never is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_is(machine: pc_machine, state: pc_state, active: *mut bool) -> pc_status {
    unsafe { give(active, || machine.with(|it| Ok(it.inner.is(it.lineage.state(state)?)))) }
}

/// Lists the active states in written order, a parent before its children.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_active(
    machine: pc_machine,
    states: *mut pc_state,
    capacity: usize,
    count: *mut usize,
) -> pc_status {
    unsafe {
        give(count, || machine.with(|it| fill(states, capacity, it.inner.active().map(|id| it.lineage.give_state(id)))))
    }
}

/// Says where it is in its life.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_phase(machine: pc_machine, phase: *mut pc_phase) -> pc_status {
    unsafe { give(phase, || machine.with(|it| Ok(it.inner.status().into()))) }
}

/// Saves all that decides what it does next. The bytes are good until it is saved again or destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_save(
    machine: pc_machine,
    format: MaybeUninit<pc_format>,
    save: *mut pc_bytes,
) -> pc_status {
    unsafe { give(save, || machine.with(|it| it.lend_save(&it.inner.save()?, format))) }
}

/// Replaces it by a save of either format. No hook runs, except for states that an edit to the chart makes it enter.
///
/// The report has a line for each thing that such an edit changed. It is good until the next load, reload or migrate,
/// or until the machine is destroyed. `report` may be null, here and in those calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_load(
    machine: pc_machine,
    bytes: *const u8,
    size: usize,
    report: *mut *const c_char,
) -> pc_status {
    let load = |it: &mut Runner<Machine>| {
        let save = unsafe { read_save(bytes, size) }?;
        let migration = with_host!(it, |host| it.inner.load(&save, host));
        it.lend_report(migration.map(Some), PC_BAD_SAVE)
    };
    unsafe { offer(report, || machine.with(load)) }
}

/// Takes up an edit to the chart's files; call it once a frame. The report is null if there was none.
///
/// It fails once for each edit that has a mistake or lacks a binding, and the old chart runs on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_reload(machine: pc_machine, report: *mut *const c_char) -> pc_status {
    let reload = |it: &mut Runner<Machine>| {
        let migration = with_host!(it, |host| it.inner.reload(host));
        it.lend_report(migration, PC_BAD_CHART)
    };
    unsafe { offer(report, || machine.with(reload)) }
}

/// Carries it over into another chart, as a reload does. From then on it takes that chart's ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_migrate(
    machine: pc_machine,
    chart: pc_chart,
    report: *mut *const c_char,
) -> pc_status {
    let migrate = |it: &mut Runner<Machine>| {
        let (chart, lineage) = chart.bind(&it.bindings)?;
        let migration = with_host!(it, |host| it.inner.migrate(&chart, host));
        it.lend_report(migration.map(Some), PC_BAD_CHART).inspect(|_| it.lineage = lineage)
    };
    unsafe { offer(report, || machine.with(migrate)) }
}

/// Makes it the same as another that binds the same signatures, for rollback. No hook runs, and each keeps its own
/// callbacks and observer.
#[unsafe(no_mangle)]
pub extern "C" fn pc_machine_copy(machine: pc_machine, source: pc_machine) -> pc_status {
    guard(|| Runner::copy(&MACHINES, machine.bits, source.bits))
}

/// Gives a hash of exactly what a save holds, the same on every platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pc_machine_checksum(machine: pc_machine, checksum: *mut u64) -> pc_status {
    unsafe { give(checksum, || machine.with(|it| Ok(it.inner.checksum()))) }
}

//! A model to a plan. This is where the rules of the language are implemented, and the only place.
//!
//! Every procedure here is general: it asks the machine which states are active rather than knowing. Each state and
//! each rule has a fixed number of them, so the plan grows in step with the chart. Speed is the specializer's job.

mod best;
mod choose;
mod clocks;
mod code;
mod describe;
mod dispatch;
mod enter;
mod entries;
mod formulas;
mod layout;
mod leave;
mod marks;
mod migrate;
mod pure;
mod route;
mod screen;
mod step;
mod step_flags;
mod tasks;
mod values;
mod visit;
mod wake;

use std::collections::HashMap;

use playchart_core::interpreter::Assembler;
use playchart_core::outline::{EventId, Outline, RuleId, RunId, StateId};
use playchart_core::plan::{Expr, Label, Local, Plan, Proc, ProcId, Program, Stmt};
use playchart_core::runtime::Entry;

use crate::model::{self, HookKind, Model};
use layout::Layout;
use pure::Pure;
use route::{Routes, TransitionPath};
use step::Probe;
pub use values::kind_of;

/// A little more than most charts have.
const INSTRUCTIONS_FOR_A_STATE_OR_RULE: usize = 32;
const PROCS_FOR_A_STATE: usize = 6;

/// Works a model out into its plan.
#[cfg(feature = "generate")]
pub fn lower(model: &Model) -> Plan {
    Lowering { screens: true, ..Lowering::new(model) }.plan(usize::MAX, |_, _| {})
}

/// The same, and assembles each procedure as soon as it can be.
///
/// Only the first `most_kept` statements stay in the plan. A large chart's would take ten times the memory of its
/// bytecode, and each walk through them would miss the cache.
pub fn lower_and_assemble(model: &Model, most_kept: usize) -> (Plan, Assembler) {
    let lowering = Lowering { is_unspecialized: most_kept == 0, ..Lowering::new(model) };
    let Layout { needs, slots, generator, .. } = &lowering.layout;
    let instructions = INSTRUCTIONS_FOR_A_STATE_OR_RULE * (model.states.len() + model.rules.len());
    let mut assembler = Assembler::new(needs, slots.len(), *generator, instructions);
    (lowering.plan(most_kept, |id, proc| assembler.add(id, proc)), assembler)
}

/// The outline that a model's plan would have.
pub fn outline(model: &Model) -> Outline {
    Lowering::new(model).outline()
}

/// A procedure, named by what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Job {
    Entry(Entry),
    /// Chooses rules for one event.
    Choose(EventId),
    /// Takes a rule as a whole step.
    Take(RuleId),
    Prepare(RuleId),
    Block(RuleId),
    /// Runs a hook. The argument of `update` is its `dt`.
    Hook(HookKind, StateId),
    /// Enters a state whose parent is active, and goes on toward the aim that it is given.
    Enter(StateId),
    /// Enters a state and the inactive ones around it, toward the aim that it is given.
    Arrive(StateId),
    /// Enters a child of an active state by its `initial`. If the state is parallel, that is the given region.
    Fill(StateId),
    Exit(StateId),
    Suspend(StateId),
    Resume(StateId),
    /// Exits a state that is suspended.
    ExitSuspended(StateId),
    /// `Exit`, `Suspend`, `Resume` or `ExitSuspended` for the child that is active or on top of the stack.
    ExitChild(StateId),
    SuspendChild(StateId),
    ResumeChild(StateId),
    ExitTopOfStack(StateId),
    /// Exits what a plain move to a state must exit.
    ExitForTransition(StateId),
    /// Suspends or exits what a push of a state must.
    LeaveForPush(StateId),
    /// Looks at what a move to a state would leave.
    ProbeWay(Probe, StateId),
    /// Looks at an active state and what is active inside it.
    ProbeState(Probe, StateId),
    /// Looks at what is active inside a state.
    ProbeInside(Probe, StateId),
    /// Exits what a `replace` by a state must.
    Replace(StateId),
    /// Exits what lies above a suspended state.
    ExitAbove(StateId),
    /// Starts the task of a `run`, unless it has finished.
    Start(RunId),
    /// Cancels it, if it is running.
    Cancel(RunId),
    /// Makes `came_from` and `going_to` false.
    NoStep,
    /// Notes that this step goes to a state, or to the top of a state's stack.
    GoingTo(StateId),
    GoingToTop(StateId),
    Value(Pure),
}

impl Job {
    /// Its kind and the index of its subject. Neighbouring states get neighbouring keys, which a hash would scatter.
    fn key(self) -> (usize, usize) {
        let probes = |first: usize, probe: Probe| 32 + first * Probe::COUNT + probe as usize;
        match self {
            Self::Entry(entry) => (0, entry as usize),
            Self::Choose(event) => (1, event.index()),
            Self::Take(rule) => (2, rule.index()),
            Self::Prepare(rule) => (3, rule.index()),
            Self::Block(rule) => (4, rule.index()),
            Self::Enter(state) => (5, state.index()),
            Self::Arrive(state) => (6, state.index()),
            Self::Fill(state) => (7, state.index()),
            Self::Exit(state) => (8, state.index()),
            Self::Suspend(state) => (9, state.index()),
            Self::Resume(state) => (10, state.index()),
            Self::ExitSuspended(state) => (11, state.index()),
            Self::ExitChild(state) => (12, state.index()),
            Self::SuspendChild(state) => (13, state.index()),
            Self::ResumeChild(state) => (14, state.index()),
            Self::ExitTopOfStack(state) => (15, state.index()),
            Self::ExitForTransition(state) => (16, state.index()),
            Self::LeaveForPush(state) => (17, state.index()),
            Self::Replace(state) => (18, state.index()),
            Self::ExitAbove(state) => (19, state.index()),
            Self::Start(run) => (20, run.index()),
            Self::Cancel(run) => (21, run.index()),
            Self::NoStep => (22, 0),
            Self::GoingTo(state) => (23, state.index()),
            Self::GoingToTop(state) => (24, state.index()),
            Self::Value(Pure::Done(state)) => (25, state.index()),
            Self::Value(Pure::Since(state)) => (26, state.index()),
            Self::Value(Pure::Shared(at)) => (27, at),
            Self::Value(Pure::Ago(at)) => (28, at),
            Self::Value(Pure::Reading(clock)) => (29, clock.index()),
            Self::Value(Pure::Remainder(clock)) => (30, clock.index()),
            Self::Value(Pure::Reach(clock)) => (31, clock.index()),
            Self::ProbeWay(probe, state) => (probes(0, probe), state.index()),
            Self::ProbeState(probe, state) => (probes(1, probe), state.index()),
            Self::ProbeInside(probe, state) => (probes(2, probe), state.index()),
            Self::Hook(kind, state) => (32 + 3 * Probe::COUNT + kind as usize, state.index()),
        }
    }
}

struct Lowering<'a> {
    model: &'a Model,
    layout: Layout,
    routes: Routes,
    /// Whether to write [`Entry::Screen`]. As bytecode it would be slower than the poll that it spares.
    screens: bool,
    /// No specializer will see the plan. So a rule that is tried in one place is also taken there, with no call.
    is_unspecialized: bool,
    by_event: Vec<entries::EventUsers>,
    /// By [`Job::key`].
    ids: Vec<Vec<Option<ProcId>>>,
    /// Every job that is called, by id, and whether its procedure is written.
    jobs: Vec<(Job, bool)>,
    /// The `let`s and tags that have a procedure, and their indices by [`model::Expr::shared`].
    shared: Vec<model::Expr>,
    shared_ids: HashMap<usize, usize>,
    /// How many locals and labels the procedure in hand has.
    locals: u32,
    labels: u32,
    /// The rules that may be chosen together with another region's.
    concurrent_rules: Vec<RuleId>,
    /// The paths of those rules, by number.
    paths: Vec<TransitionPath>,
}

/// The work on one procedure, before and after that on all that it calls.
enum Work {
    Write(ProcId),
    Finish { id: ProcId, is_kept: bool },
}

impl<'a> Lowering<'a> {
    fn new(model: &'a Model) -> Self {
        let layout = Layout::new(model);
        Self {
            model,
            routes: Routes::new(model),
            by_event: entries::index_by_event(model, &layout),
            layout,
            screens: false,
            is_unspecialized: false,
            ids: Vec::new(),
            jobs: Vec::new(),
            shared: Vec::new(),
            shared_ids: HashMap::new(),
            locals: 0,
            labels: 0,
            concurrent_rules: Vec::new(),
            paths: Vec::new(),
        }
    }

    /// Writes the procedures depth first, and shows each to `finished` after all that it calls. Those for whose
    /// statements there is no `room` are then emptied.
    fn plan(mut self, mut room: usize, mut finished: impl FnMut(ProcId, &Proc)) -> Plan {
        let mut program = Program::default();
        program.procs.reserve(PROCS_FOR_A_STATE * self.model.states.len() + self.model.rules.len());
        let mut order = entries::IN_ORDER;
        if self.is_unspecialized {
            // It reaches the states in written order, which misses the cache much less than the order of the events.
            order.sort_by_key(|&entry| entry != Entry::Goto);
        }
        for entry in order {
            let root = self.is_needed(entry).then(|| self.id(Job::Entry(entry)));
            program.entries.extend(root.map(|root| (entry, root)));
            let mut pending = Vec::from_iter(root.map(Work::Write));
            while let Some(task) = pending.pop() {
                match task {
                    Work::Write(id) => {
                        if std::mem::replace(&mut self.jobs[id as usize].1, true) {
                            continue;
                        }
                        let proc = self.proc(self.jobs[id as usize].0);
                        let is_kept = proc.size <= room;
                        room = room.saturating_sub(proc.size);
                        pending.push(Work::Finish { id, is_kept });
                        pending.extend(proc.callees.iter().rev().copied().map(Work::Write));
                        program.procs.resize_with(self.jobs.len(), Proc::default);
                        program.procs[id as usize] = proc;
                    }
                    Work::Finish { id, is_kept } => {
                        if !self.is_unspecialized {
                            program.add_stored_states_of_callees(id);
                        }
                        let proc = &mut program.procs[id as usize];
                        finished(id, proc);
                        if !is_kept {
                            proc.empty_out();
                        }
                    }
                }
            }
        }
        self.layout.needs.choice = !self.concurrent_rules.is_empty();
        let (outline, Layout { needs, slots, .. }) = (self.outline(), self.layout);
        Plan {
            outline,
            needs,
            slots,
            strings: self.model.strings.clone(),
            constants: self.model.constants.clone(),
            program,
        }
    }

    fn proc(&mut self, job: Job) -> Proc {
        (self.locals, self.labels) = (2, 0);
        let body = self.body(job);
        Proc::new(self.locals, body, &self.layout.slots)
    }

    fn body(&mut self, job: Job) -> Vec<Stmt> {
        match job {
            Job::Entry(entry) => self.entry(entry),
            Job::Choose(event) => self.choose(Some(event)),
            Job::Take(rule) => {
                let mut body = code::new_body();
                self.take(rule, &mut body);
                body
            }
            Job::Prepare(rule) => self.prepare(rule),
            Job::Block(rule) => self.block(&self.model.rule(rule).block),
            Job::Hook(kind, state) => self.block(&self.model.state(state).hooks[kind as usize]),
            Job::Enter(state) => self.enter(state),
            Job::Arrive(state) => self.arrive(state),
            Job::Fill(state) => self.fill(state),
            Job::Exit(state) => self.exit(state),
            Job::Suspend(state) => self.suspend(state),
            Job::Resume(state) => self.resume(state),
            Job::ExitSuspended(state) => self.exit_suspended(state),
            Job::ExitChild(state) => self.for_active_child(state, Job::Exit),
            Job::SuspendChild(state) => self.for_active_child(state, Job::Suspend),
            Job::ResumeChild(state) => self.resume_child(state),
            Job::ExitTopOfStack(state) => self.for_top_of_stack(state, Job::ExitSuspended, Vec::new()),
            Job::ExitForTransition(state) => self.exit_for_transition(state),
            Job::LeaveForPush(state) => self.leave_for_push(state, Job::SuspendChild),
            Job::Replace(state) => self.leave_for_push(state, Job::ExitChild),
            Job::ExitAbove(state) => self.exit_above(state),
            Job::ProbeWay(probe, state) => self.probe_way(probe, state),
            Job::ProbeState(probe, state) => self.probe_state(probe, state),
            Job::ProbeInside(probe, state) => self.probe_inside(probe, state),
            Job::Start(run) => self.start_task(run),
            Job::Cancel(run) => self.cancel_task(run),
            Job::NoStep => self.describe_step(false),
            Job::GoingTo(state) => self.going_to(state),
            Job::GoingToTop(state) => self.going_to_top(state),
            Job::Value(pure) => self.pure_body(pure),
        }
    }

    fn id(&mut self, job: Job) -> ProcId {
        let (kind, subject) = job.key();
        self.ids.resize(self.ids.len().max(kind + 1), Vec::new());
        let ids = &mut self.ids[kind];
        ids.resize(ids.len().max(subject + 1), None);
        *ids[subject].get_or_insert_with(|| {
            self.jobs.push((job, false));
            self.jobs.len() as ProcId - 1
        })
    }

    fn call(&mut self, job: Job) -> Stmt {
        self.call_with(job, Expr::word(0))
    }

    fn call_with(&mut self, job: Job, argument: Expr) -> Stmt {
        Stmt::Call(self.id(job), argument)
    }

    fn ask(&mut self, job: Job, argument: Expr) -> Expr {
        Expr::Call(self.id(job), Box::new(argument))
    }

    fn hook(&mut self, kind: HookKind, state: StateId) -> Option<Stmt> {
        self.model.state(state).has_hook(kind).then(|| self.call(Job::Hook(kind, state)))
    }

    fn local(&mut self) -> Local {
        self.locals += 1;
        self.locals - 1
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels - 1
    }
}

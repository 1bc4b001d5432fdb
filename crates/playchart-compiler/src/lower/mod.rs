//! A model to a plan. This is where the rules of the language are implemented, and the only place.
//!
//! Every procedure here is general: it asks the machine which states are active rather than knowing. Each state and
//! each rule has a fixed number of them, so the plan grows in step with the chart. Speed is the specializer's job.

mod choose;
mod code;
mod describe;
mod dispatch;
mod enter;
mod entries;
mod layout;
mod leave;
mod migrate;
mod rest;
mod route;
mod step;
mod values;
mod visit;

use std::collections::HashMap;

use playchart_core::outline::{EventId, Outline, RuleId, StateId};
use playchart_core::plan::{Expr, Label, Local, Plan, Proc, ProcId, Program, Stmt};
use playchart_core::runtime::Entry;

use crate::model::{HookKind, Model};
use layout::Layout;
use route::{Leg, Routes};
use step::Probe;
#[cfg(feature = "generate")]
pub(crate) use values::kind_of;

/// Works a model out into its plan.
pub fn lower(model: &Model) -> Plan {
    let mut lowering = Lowering {
        model,
        layout: Layout::new(model),
        routes: Routes::new(model),
        by_event: entries::index_by_event(model),
        ids: HashMap::new(),
        wanted: Vec::new(),
        locals: 0,
        labels: 0,
        rivals: Vec::new(),
        legs: Vec::new(),
    };
    let program = lowering.program();
    let Lowering { mut layout, rivals, .. } = lowering;
    layout.needs.choice = !rivals.is_empty();
    layout.into_plan(model, program)
}

/// The outline that a model's plan would have.
pub fn outline(model: &Model) -> Outline {
    describe::outline(model, &Layout::new(model))
}

/// A procedure, named by what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    Abandon(StateId),
    /// `Exit`, `Suspend`, `Resume` or `Abandon` for the child that is active or on top of the stack.
    ExitChild(StateId),
    SuspendChild(StateId),
    ResumeChild(StateId),
    AbandonChild(StateId),
    /// Exits what a plain move to a state must exit.
    ClearWay(StateId),
    /// Suspends or exits what a push of a state must.
    MakeRoom(StateId),
    /// Looks at what a move to a state would leave.
    ProbeWay(Probe, StateId),
    /// Looks at an active state and what is active inside it.
    ProbeState(Probe, StateId),
    /// Looks at what is active inside a state.
    ProbeInside(Probe, StateId),
    Done(StateId),
    Since(StateId),
}

struct Lowering<'a> {
    model: &'a Model,
    layout: Layout,
    routes: Routes,
    by_event: Vec<entries::EventUsers>,
    ids: HashMap<Job, ProcId>,
    /// Every job that is called, by id. Bodies are written in this order, which spares a deep recursion.
    wanted: Vec<Job>,
    /// How many locals and labels the procedure in hand has.
    locals: u32,
    labels: u32,
    /// The rules that may be chosen together with another region's.
    rivals: Vec<RuleId>,
    /// The legs of those rules, by number.
    legs: Vec<Leg>,
}

impl Lowering<'_> {
    fn program(&mut self) -> Program {
        let mut program = Program::default();
        for entry in entries::IN_ORDER {
            if self.is_needed(entry) {
                program.entries.push((entry, self.id(Job::Entry(entry))));
            }
            while let Some(&job) = self.wanted.get(program.procs.len()) {
                (self.locals, self.labels) = (2, 0);
                let body = self.body(job);
                program.procs.push(Proc::new(self.locals, body));
            }
        }
        program
    }

    fn body(&mut self, job: Job) -> Vec<Stmt> {
        match job {
            Job::Entry(entry) => self.entry(entry),
            Job::Choose(event) => self.choose(Some(event)),
            Job::Take(rule) => self.take(rule),
            Job::Prepare(rule) => self.prepare(rule),
            Job::Block(rule) => self.block(&self.model.rule(rule).block),
            Job::Hook(kind, state) => self.block(&self.model.state(state).hooks[kind as usize]),
            Job::Enter(state) => self.enter(state),
            Job::Arrive(state) => self.arrive(state),
            Job::Fill(state) => self.fill(state),
            Job::Exit(state) => self.exit(state),
            Job::Suspend(state) => self.suspend(state),
            Job::Resume(state) => self.resume(state),
            Job::Abandon(state) => self.abandon(state),
            Job::ExitChild(state) => self.for_active_child(state, Job::Exit),
            Job::SuspendChild(state) => self.for_active_child(state, Job::Suspend),
            Job::ResumeChild(state) => self.resume_child(state),
            Job::AbandonChild(state) => self.for_top_of_stack(state, Job::Abandon, Vec::new()),
            Job::ClearWay(state) => self.clear_way(state),
            Job::MakeRoom(state) => self.make_room(state),
            Job::ProbeWay(probe, state) => self.probe_way(probe, state),
            Job::ProbeState(probe, state) => self.probe_state(probe, state),
            Job::ProbeInside(probe, state) => self.probe_inside(probe, state),
            Job::Done(state) => self.done_body(state),
            Job::Since(state) => self.since_body(state),
        }
    }

    fn id(&mut self, job: Job) -> ProcId {
        *self.ids.entry(job).or_insert_with(|| {
            self.wanted.push(job);
            self.wanted.len() as ProcId - 1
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

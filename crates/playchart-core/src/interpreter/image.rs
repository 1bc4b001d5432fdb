//! An assembled chart, and the memory of a machine that runs it.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::assemble::Assembler;
use super::code::{Code, EVENT_VALUES, NOW, Register, Routine};
use super::column::Packing;
use super::execute::execute;
use super::host::Host;
use super::shortcuts::{self, NodeId, Shortcuts, TracedShortcuts, Trees};
use crate::error::{Error, Fault};
use crate::observe::Signal;
use crate::outline::{Commas, Outline, Signature, SlotId, StateId};
use crate::plan::{Constant, Life, Plan, ProcId, Slot};
use crate::runtime::{
    Backend, Backlog, Choice, Clock, Cycle, Entry, Execute, Held, Needs, Phase, Queue, Verdict, View, explain,
};
use crate::source::Stored;
use crate::value::{Type, Value};

/// A plan as bytecode.
#[derive(Debug)]
pub struct Image {
    /// The chart's names and shape.
    pub outline: Outline,
    /// The chart's constants.
    pub constants: Vec<Constant>,
    /// The path and text of each of its files, if the compiler keeps them for the inspector.
    pub sources: Vec<(String, String)>,
    pub(super) strings: Vec<String>,
    /// The parts of the run time that it uses.
    pub needs: Needs,
    slots: Vec<Slot>,
    /// The register of the first slot.
    pub(super) base: usize,
    pub(super) packing: Packing,
    pub(super) code: Code,
    pub(super) trees: Trees,
}

impl Image {
    /// Of a plan whose own procedures the assembler has, and whose `bare` entries do the same as its own with no observer.
    pub fn new(plan: Plan, assembler: Assembler, bare: &[(Entry, ProcId)]) -> Self {
        let base = assembler.base as usize;
        let mut code = assembler.finish(&plan.program, bare);
        let Plan { outline, needs, slots, strings, constants, .. } = plan;
        let trees = Trees::new(&mut code, &outline, base as Register..(base + slots.len()) as Register);
        let packing = Packing::new(&slots, outline.states.len());
        Self { outline, constants, sources: Vec::new(), packing, strings, needs, slots, base, code, trees }
    }

    /// The memory of a machine that has never started.
    pub fn memory(&self) -> Memory {
        let mut registers = vec![0; self.code.registers as usize];
        registers[self.base..].iter_mut().zip(&self.slots).for_each(|(register, slot)| *register = slot.initial);
        Memory { phase: Phase::Unstarted, registers, held: self.needs.held.then(|| Box::new(Held::new())) }
    }

    /// A slot of a single machine or of a crowd's.
    #[inline]
    pub fn read(&self, machine: Stored<'_>, slot: SlotId) -> u64 {
        match machine {
            Stored::Registers(registers) => registers[self.base + slot.index()],
            Stored::Row(row) => self.packing.field(slot).read(row),
        }
    }

    /// A value in stored form, which may be one of the chart's strings.
    #[inline]
    pub fn value(&self, ty: Type, word: u64) -> Value<'_> {
        if ty == Type::Str { Value::Str(&self.strings[word as usize]) } else { Value::from_word(ty, word) }
    }

    /// The register of the chart's own cell, which has its innermost state unless regions lie in between.
    pub(super) fn chart_cell(&self) -> Register {
        self.base as Register + self.outline.state(StateId::CHART).cell.0
    }

    pub(super) fn slot_registers(&self) -> core::ops::Range<Register> {
        self.base as Register..(self.base + self.slots.len()) as Register
    }

    /// Seeds the random generator, if the chart has one.
    pub fn seed(&self, memory: &mut Memory, seed: u64) {
        if let Some(slot) = self.outline.generator {
            memory.registers[self.base + slot.index()] = seed;
        }
    }
}

/// An image, with the numbers by which a host wants to be called.
///
/// `M` is `()` if it runs in a [`Host`], or else the compiled machine in whose game it runs.
#[derive(Debug)]
pub struct Bound<M = ()> {
    /// The chart.
    pub image: Arc<Image>,
    pub(super) host_ids: Box<[u32]>,
    pub(super) shortcuts: Shortcuts,
    /// The image's, one pointer nearer.
    pub(super) needs: Needs,
    is_complete: bool,
    game: PhantomData<fn() -> M>,
}

impl<M> Clone for Bound<M> {
    fn clone(&self) -> Self {
        self.for_game()
    }
}

impl<M> Bound<M> {
    /// The same, for another kind of game that takes the same numbers.
    pub fn for_game<N>(&self) -> Bound<N> {
        let (image, host_ids, shortcuts) = (self.image.clone(), self.host_ids.clone(), self.shortcuts.clone());
        Bound { image, host_ids, shortcuts, needs: self.needs, is_complete: self.is_complete, game: PhantomData }
    }

    #[inline(always)]
    pub(super) fn run_in<H: Host + ?Sized>(
        &self,
        entry: Entry,
        argument: u64,
        memory: &mut Memory,
        scratch: &mut Scratch,
        host: &mut H,
    ) -> u64 {
        // Bytecode has no screen, which would be slower than the poll that it spares.
        if entry == Entry::Screen {
            return 0;
        }
        if host.__is_observed() {
            return self.run_observed(entry, argument, memory, scratch, host);
        }
        let Some(root) = shortcuts::root(entry, argument) else {
            let routine = self.image.code.bare[entry as usize];
            return routine.map_or(0, |routine| execute(self, routine, argument, memory, scratch, host));
        };
        let (ticks, registers, mut node) = (&self.shortcuts.ticks, &mut memory.registers[..], root as NodeId);
        if matches!(entry, Entry::Update | Entry::NeedsTicks) {
            let Some(register) = ticks.arguments[root] else { return 0 };
            registers[register.get() as usize] = argument;
        }
        match ticks.row(registers).map(|row| (entry, row)) {
            None | Some((Entry::Choose, _)) => {}
            Some((Entry::Poll, row)) => match row.poll(registers, scratch.clock.now) {
                Some(next) => node = next,
                None => return Verdict::NONE.0,
            },
            Some((Entry::Update, row)) if row.update(&self.image, registers, host) => return 0,
            Some((Entry::Update, _)) => {}
            Some((_, row)) => {
                if let Some(result) = row.result(root) {
                    return result;
                }
            }
        }
        self.walk_tree((entry, node), argument, memory, scratch, host)
    }

    #[inline(always)]
    pub(super) fn update_if_idle_in<H: Host + ?Sized>(
        &self,
        dt: u64,
        memory: &mut Memory,
        now: u64,
        host: &mut H,
    ) -> bool {
        let (ticks, registers) = (&self.shortcuts.ticks, &mut memory.registers[..]);
        let Some(row) = ticks.row(registers).filter(|row| !host.__is_observed() && row.poll(registers, now).is_none())
        else {
            return false;
        };
        if let Some(register) = ticks.update_argument() {
            registers[register.get() as usize] = dt;
        }
        row.update(&self.image, registers, host)
    }

    #[inline(never)]
    fn walk_tree<H: Host + ?Sized>(
        &self,
        (entry, node): (Entry, NodeId),
        argument: u64,
        memory: &mut Memory,
        scratch: &mut Scratch,
        host: &mut H,
    ) -> u64 {
        let (registers, now) = (&mut memory.registers[..], scratch.clock.now);
        match self.shortcuts.end(node, registers, now) {
            Ok(end) => end.run(&self.image, registers, host),
            Err(address) => {
                let routine = Routine { address, ..self.image.code.bare[entry as usize].unwrap_or_default() };
                execute(self, routine, argument, memory, scratch, host)
            }
        }
    }

    #[inline]
    fn run_observed<H: Host + ?Sized>(
        &self,
        entry: Entry,
        argument: u64,
        memory: &mut Memory,
        scratch: &mut Scratch,
        host: &mut H,
    ) -> u64 {
        if entry == Entry::Choose && host.__glimpses_only_states() {
            memory.registers[NOW as usize] = scratch.clock.now;
            let traced = scratch.traced.get_or_insert_default();
            if let Some(verdict) = traced.take(self, argument, &mut memory.registers, host) {
                return verdict;
            }
        }
        let routine = self.image.code.observed[entry as usize];
        routine.map_or(0, |routine| execute(self, routine, argument, memory, scratch, host))
    }
}

impl Bound {
    /// Not yet bound to any host. It may run only if [`Self::is_complete`].
    pub fn new(image: Arc<Image>) -> Self {
        Self::with_ids(image, Box::default())
    }

    fn with_ids(image: Arc<Image>, host_ids: Box<[u32]>) -> Self {
        let is_complete = host_ids.len() == image.outline.functions.len() + image.outline.tasks.len();
        let shortcuts = Shortcuts::new(&image, is_complete.then_some(&host_ids));
        Self { shortcuts, needs: image.needs, is_complete, image, host_ids, game: PhantomData }
    }

    /// Whether it has the numbers that this host gives.
    pub fn fits<H: Host + ?Sized>(&self, host: &H) -> bool {
        self.look_up(host).map(|(_, id)| id).eq(self.host_ids.iter().copied().map(Some))
    }

    /// The actions and queries, and then the tasks, each with the host's number for it.
    fn look_up<H: Host + ?Sized>(&self, host: &H) -> impl Iterator<Item = (&Signature, Option<u32>)> {
        let Outline { functions, tasks, .. } = &self.image.outline;
        let tasks = tasks.iter().map(|task| (&task.signature, host.lookup_task(&task.signature)));
        functions.iter().map(|function| (function, host.lookup(function))).chain(tasks)
    }

    /// Whether every action, query and task has its number.
    #[inline]
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Looks up every action, query and task.
    ///
    /// # Errors
    /// Names all that the host lacks.
    pub fn to_host<H: Host + ?Sized>(&self, host: &H) -> Result<Self, Error> {
        let (mut host_ids, mut missing) = (Vec::new(), Vec::new());
        let mut asked = "lookup_task";
        for (at, (signature, id)) in self.look_up(host).enumerate() {
            if id.is_none() && at < self.image.outline.functions.len() {
                asked = "lookup";
            }
            match id {
                Some(id) => host_ids.push(id),
                None => missing.push(format!("`{signature}`")),
            }
        }
        if !missing.is_empty() {
            let (chart, missing) = (&self.image.outline.states[0].name, Commas(missing.iter()));
            let detail = format!("{chart} declares {missing}, for which `Host::{asked}` gave nothing");
            return Err(Error::with_detail(Fault::Unbound, detail));
        }
        Ok(Self::with_ids(self.image.clone(), host_ids.into()))
    }
}

/// What one interpreted machine keeps between calls.
#[derive(Debug)]
pub struct Memory {
    /// Its phase.
    pub phase: Phase,
    pub(super) registers: Vec<u64>,
    /// It is there if the chart holds events. A copy may keep an empty one, from a machine of another chart.
    pub(super) held: Option<Box<Held>>,
}

impl Memory {
    /// Its slots.
    #[inline]
    pub fn stored(&self) -> Stored<'_> {
        Stored::Registers(&self.registers)
    }

    /// It frees nothing, since `can` copies the machines of all charts into one memory.
    pub(super) fn copy_held(&mut self, source: Option<&Held>) {
        match (&mut self.held, source) {
            (Some(held), Some(source)) => (**held).clone_from(source),
            (Some(held), None) => held.clear(),
            (None, source) => self.held = source.cloned().map(Box::new),
        }
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self { phase: self.phase, registers: self.registers.clone(), held: self.held.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.phase = source.phase;
        self.registers.clone_from(&source.registers);
        self.copy_held(source.held.as_deref());
    }
}

/// What interpreted machines can share, since they run one at a time.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    /// Game time.
    pub clock: Clock,
    pub(super) queue: Queue,
    backlog: Backlog,
    pub(super) choice: Option<Box<Choice>>,
    cycle: Cycle,
    traced: Option<Box<TracedShortcuts>>,
    pub(super) late_fault: Option<Fault>,
    /// The index of the last query that the host answered with the wrong type.
    pub(super) wrongly_answered: u32,
}

impl Scratch {
    /// Copies the parts that outlive a call.
    #[inline]
    pub fn copy_from(&mut self, source: &Self) {
        self.clock = source.clock;
        self.backlog.clone_from(&source.backlog);
    }
}

impl<M> Backend for Bound<M> {
    type Data = Memory;
    type Work = Scratch;

    #[inline]
    fn outline(&self) -> &Outline {
        &self.image.outline
    }

    #[inline]
    fn needs(&self) -> &Needs {
        &self.needs
    }

    #[inline]
    fn phase(memory: &Memory) -> Phase {
        memory.phase
    }

    #[inline]
    fn set_phase(memory: &mut Memory, phase: Phase) {
        memory.phase = phase;
    }

    #[inline]
    fn read(&self, memory: &Memory, slot: SlotId) -> u64 {
        memory.registers[self.image.base + slot.index()]
    }

    #[inline]
    fn write(&self, memory: &mut Memory, slot: SlotId, word: u64) {
        memory.registers[self.image.base + slot.index()] = word;
    }

    fn reset(&self, memory: &mut Memory) {
        let slots = memory.registers[self.image.base..].iter_mut().zip(&self.image.slots);
        slots.filter(|(_, slot)| slot.life != Life::Machine).for_each(|(register, _)| *register = 0);
    }

    #[inline]
    fn clock(scratch: &mut Scratch) -> Option<&mut Clock> {
        Some(&mut scratch.clock)
    }

    #[inline]
    fn event_values<'a>(&self, memory: &'a mut Memory, _: &'a mut Scratch) -> &'a mut [u64] {
        &mut memory.registers[EVENT_VALUES as usize..]
    }

    #[inline]
    fn queue<'a>(&self, memory: &'a mut Memory, scratch: &'a mut Scratch) -> Option<(&'a mut Queue, &'a mut [u64])> {
        self.needs().queue.then(|| (&mut scratch.queue, &mut memory.registers[EVENT_VALUES as usize..]))
    }

    #[inline]
    fn held<'a>(&self, memory: &'a mut Memory, _: &'a mut Scratch) -> Option<(&'a mut Held, &'a mut [u64])> {
        let held = memory.held.as_mut().filter(|_| self.needs.held)?;
        Some((held, &mut memory.registers[EVENT_VALUES as usize..]))
    }

    fn view<'a>(&self, memory: &'a Memory, scratch: &'a Scratch) -> View<'a> {
        View { now: scratch.clock.now, held: memory.held.as_deref(), backlog: Some(&scratch.backlog) }
    }

    #[inline]
    fn backlog(scratch: &mut Scratch) -> &mut Backlog {
        &mut scratch.backlog
    }

    #[inline]
    fn choice(scratch: &mut Scratch) -> Option<&mut Choice> {
        Some(scratch.choice.get_or_insert_default())
    }

    fn cycle(scratch: &mut Scratch) -> Option<&mut Cycle> {
        Some(&mut scratch.cycle)
    }

    fn explain(&self, scratch: &Scratch, fault: Fault) -> Error {
        match self.outline().functions.get(scratch.wrongly_answered as usize).filter(|_| fault == Fault::WrongAnswer) {
            Some(query) => Error::with_detail(fault, format_args!("the query is `{query}`")),
            None => explain(self.outline(), Some(&scratch.cycle), fault),
        }
    }

    #[inline]
    fn take_late_fault(scratch: &mut Scratch) -> Option<Fault> {
        // Looking first spares a store in every call.
        scratch.late_fault?;
        core::hint::cold_path();
        scratch.late_fault.take()
    }
}

impl<H: Host + ?Sized> Execute<H> for Bound {
    #[inline(always)]
    fn run(&self, entry: Entry, argument: u64, memory: &mut Memory, scratch: &mut Scratch, host: &mut H) -> u64 {
        self.run_in(entry, argument, memory, scratch, host)
    }

    #[inline(always)]
    fn update_if_idle(&self, dt: u64, memory: &mut Memory, scratch: &mut Scratch, host: &mut H) -> bool {
        self.update_if_idle_in(dt, memory, scratch.clock.now, host)
    }

    #[inline(always)]
    fn signal(&self, host: &mut H, signal: Signal) {
        host.__signal(&self.image.outline, signal);
    }

    #[inline(always)]
    fn is_observed(host: &H) -> bool {
        host.__is_observed()
    }

    #[inline(always)]
    fn wants_reasons(host: &H) -> bool {
        host.__wants_reasons()
    }
}

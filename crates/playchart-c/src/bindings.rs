//! Passes a chart's actions, queries and tasks to C functions.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;

use playchart::{Agent, Call, CrowdGame, Error, Fault, Host, Signature, Ticket, Type, Value};
use playchart_core::interpreter::Glimpse;
use playchart_core::observe::Signal;

use crate::agent::pc_agent;
use crate::hooks::Hooks;
use crate::pointers::{append, c_string, items, text};
use crate::status::pc_status::{PC_BAD_ARGUMENT, PC_UNBOUND};
use crate::status::{Failure, Result, pc_status};
use crate::value::{Texts, pc_value};
use pc_call_kind::*;

/// Names one start of a task. A machine or a crowd never gives out the same one twice, and never zero.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct pc_ticket {
    pub bits: u64,
}

/// What a callback is called for.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum pc_call_kind {
    PC_CALL_ACTION = 0,
    PC_CALL_QUERY = 1,
    /// To start a task. When its work is done, pass the ticket to `pc_machine_finish`, after this call.
    PC_CALL_RUN = 2,
    /// To give up the work that was started with the ticket. The call has no values.
    PC_CALL_CANCEL = 3,
}

/// One call of an action, a query or a task. It and all that it points to are good until the callback returns.
#[repr(C)]
pub struct pc_call {
    /// Such as "play".
    pub name: *const c_char,
    /// As many as are declared, of the declared types.
    pub values: *const pc_value,
    pub count: usize,
    /// Whom it is for, in a crowd; else null.
    pub agent: pc_agent,
    /// A query writes its answer here. It starts as the zero of the declared type; otherwise as PC_VOID.
    /// The name of a variant must last until the machine's call returns.
    pub answer: pc_value,
    pub kind: pc_call_kind,
    /// Of a task; else null.
    pub ticket: pc_ticket,
}

/// Does an action, answers a query, or starts or cancels a task.
pub type pc_callback = Option<unsafe extern "C-unwind" fn(data: *mut c_void, call: *mut pc_call)>;

/// What to call for an action, a query or a task. One that the chart does not declare is passed over.
#[repr(C)]
pub struct pc_binding {
    /// Its declaration without the parameters' names: "play(str, float)" or "distance(id) -> float". A task has two:
    /// "run find_path(id) -> bool" and "cancel find_path". Other spaces do not matter. "*" stands for all that have no
    /// binding of their own.
    pub signature: *const c_char,
    pub callback: pc_callback,
    /// Handed to the callback.
    pub data: *mut c_void,
}

struct Binding {
    signature: String,
    /// The name in the signature. "*" has none.
    name: Option<CString>,
    callback: unsafe extern "C-unwind" fn(*mut c_void, *mut pc_call),
    data: *mut c_void,
}

// SAFETY: nothing here reads `data`. It goes to the callback, on the threads that the game chose.
unsafe impl Send for Binding {}
unsafe impl Sync for Binding {}

/// The host of one machine or crowd.
#[derive(Default)]
pub struct Bindings {
    /// Sorted by signature, so that the same signatures in any order have the same numbers.
    sorted: Arc<[Binding]>,
    /// The signatures that were looked up and not found, until the failure is explained.
    missing: RefCell<BTreeSet<String>>,
    pub agent: pc_agent,
    /// The address and the stride of the game's array of agents.
    pub prefetched: (usize, usize),
    pub hooks: Option<Hooks>,
    pub texts: Texts,
    /// Room for the values and the text of one call.
    values: Vec<pc_value>,
    strings: Vec<u8>,
}

// SAFETY: the pointers in `values` point into `strings`, and are read only during a call.
unsafe impl Send for Bindings {}

/// Drops every space but the one after the `run` or `cancel` of a task.
fn normalized(signature: &str) -> String {
    match Vec::from_iter(signature.split_whitespace())[..] {
        [verb @ ("run" | "cancel"), name, ref rest @ ..] if !name.starts_with('(') => {
            format!("{verb} {name}{}", rest.concat())
        }
        ref words => words.concat(),
    }
}

/// The bare name in a signature that is normalized.
fn name_in(signature: &str) -> &str {
    let head = signature.split('(').next().unwrap_or_default();
    head.rsplit(' ').next().unwrap_or_default()
}

/// What a call has besides its name and its values.
#[derive(Clone, Copy)]
struct Purpose {
    binding: u32,
    kind: pc_call_kind,
    ticket: pc_ticket,
    answer: pc_value,
}

impl Purpose {
    #[inline(always)]
    fn new(binding: u32, kind: pc_call_kind, ticket: u64) -> Self {
        Self { binding, kind, ticket: pc_ticket { bits: ticket }, answer: pc_value::default() }
    }
}

impl Bindings {
    pub unsafe fn new(bindings: *const pc_binding, count: usize) -> Result<Self> {
        let copy = |binding: &pc_binding| {
            // SAFETY: the crate's contract.
            let signature = normalized(unsafe { text(binding.signature, "signature") }?);
            let missing = || PC_BAD_ARGUMENT.because(format_args!("the callback for `{signature}` is null"));
            let name = (signature != "*").then(|| c_string(name_in(&signature).into()));
            Ok(Binding { callback: binding.callback.ok_or_else(missing)?, name, signature, data: binding.data })
        };
        // SAFETY: the crate's contract.
        let mut sorted = unsafe { items(bindings, count, "bindings") }?.iter().map(copy).collect::<Result<Vec<_>>>()?;
        sorted.sort_by(|a, b| a.signature.cmp(&b.signature));
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].signature == pair[1].signature) {
            return Err(PC_BAD_ARGUMENT.because(format_args!("`{}` is bound twice", pair[0].signature)));
        }
        Ok(Self { sorted: sorted.into(), ..Self::default() })
    }

    /// The same callbacks, for another thread.
    pub fn share(&self) -> Self {
        Self { sorted: self.sorted.clone(), agent: self.agent, prefetched: self.prefetched, ..Self::default() }
    }

    /// Whether a chart that is bound to one is bound to the other.
    pub fn is_like(&self, other: &Self) -> bool {
        self.sorted.iter().map(|binding| &binding.signature).eq(other.sorted.iter().map(|binding| &binding.signature))
    }

    /// The failure for an error of a call that may have bound a chart. `otherwise` is for one that is no fault.
    pub fn explain(&self, error: &Error, otherwise: pc_status) -> Failure {
        let missing = self.missing.take();
        if error.fault() != Some(Fault::Unbound) {
            return otherwise.or_fault(error);
        }
        let line = |wanted: &String| {
            let is_namesake = |binding: &&Binding| binding.signature.split('(').next() == wanted.split('(').next();
            let namesake = self.sorted.iter().find(is_namesake);
            let hint = namesake.map(|binding| format!("; `{}` does not fit it", binding.signature));
            format!("the chart declares `{wanted}`, for which there is no binding{}", hint.unwrap_or_default())
        };
        PC_UNBOUND.because(Vec::from_iter(missing.iter().map(line)).join("\n"))
    }

    fn find(&self, signature: String) -> Option<u32> {
        let find = |wanted: &str| self.sorted.binary_search_by(|binding| binding.signature.as_str().cmp(wanted)).ok();
        let found = find(&normalized(&signature)).or_else(|| find("*"));
        if found.is_none() {
            self.missing.borrow_mut().insert(signature);
        }
        found?.try_into().ok()
    }

    /// The usual call, with a few values and no text, copies nothing to the heap. `None` if this is not one.
    #[inline(always)]
    fn call_plainly(&self, call: Call<'_>, purpose: Purpose) -> Option<pc_value> {
        let (binding, (types, words)) = (&self.sorted[purpose.binding as usize], call.__words());
        let mut values = [const { MaybeUninit::uninit() }; 4];
        let name = binding.name.as_ref().filter(|_| words.len() <= values.len())?;
        for ((place, &ty), &word) in values.iter_mut().zip(types).zip(words) {
            place.write(pc_value::from_word(ty, word)?);
        }
        Some(binding.call(name.as_ptr(), (values.as_ptr().cast(), words.len()), self.agent, purpose))
    }

    fn call(&mut self, call: Call<'_>, purpose: Purpose) -> pc_value {
        self.call_plainly(call, purpose).unwrap_or_else(|| self.call_with_text(call, purpose))
    }

    /// Apart, so that the usual action need not keep its `Purpose` in memory.
    #[cold]
    #[inline(never)]
    fn act_with_text(&mut self, call: Call<'_>) {
        self.call_with_text(call, Purpose::new(call.id(), PC_CALL_ACTION, 0));
    }

    #[inline(never)]
    fn call_with_text(&mut self, call: Call<'_>, purpose: Purpose) -> pc_value {
        let Self { sorted, agent, values, strings, .. } = self;
        let (binding, name) = (&sorted[purpose.binding as usize], call.signature().name());
        // With all the room there at the start, no pointer into the buffer goes stale.
        let mut room = name.len() + 1;
        for value in call.args() {
            pc_value::new(value, |parts| {
                room += parts.iter().map(|part| part.len()).sum::<usize>() + 1;
                std::ptr::null()
            });
        }
        strings.clear();
        strings.reserve(room);
        values.clear();
        values.extend(call.args().map(|value| pc_value::new(value, |parts| append(strings, parts))));
        let name = binding.name.as_ref().map_or_else(|| append(strings, &[name]), |name| name.as_ptr());
        binding.call(name, (values.as_ptr(), values.len()), *agent, purpose)
    }
}

impl Binding {
    #[inline(always)]
    fn call(
        &self,
        name: *const c_char,
        (values, count): (*const pc_value, usize),
        agent: pc_agent,
        purpose: Purpose,
    ) -> pc_value {
        let Purpose { kind, ticket, answer, .. } = purpose;
        let mut call = pc_call { name, values, count, agent, answer, kind, ticket };
        // SAFETY: the crate's contract. The machine is busy, so the callback cannot reach what the call points to.
        unsafe { (self.callback)(self.data, &raw mut call) };
        call.answer
    }
}

impl Host for Bindings {
    fn lookup(&self, signature: &Signature) -> Option<u32> {
        self.find(signature.to_string())
    }

    /// The number holds those of both its bindings.
    fn lookup_task(&self, signature: &Signature) -> Option<u32> {
        let (run, cancel) = (self.find(format!("run {signature}")), self.find(format!("cancel {}", signature.name())));
        run?.checked_mul(self.sorted.len().try_into().ok()?)?.checked_add(cancel?)
    }

    #[inline(always)]
    fn act(&mut self, call: Call<'_>) {
        if self.call_plainly(call, Purpose::new(call.id(), PC_CALL_ACTION, 0)).is_none() {
            // Only the copy is written to memory, and only here.
            self.act_with_text(std::hint::black_box(call));
        }
    }

    fn ask(&mut self, call: Call<'_>) -> Value<'static> {
        let ty = call.signature().result().unwrap_or(Type::Bool);
        let answer = pc_value::new(Value::zero(ty), |parts| self.texts.keep(parts));
        let answer = self.call(call, Purpose { answer, ..Purpose::new(call.id(), PC_CALL_QUERY, 0) });
        let enums = if let Type::Enum(ty) = ty { Some(ty) } else { None };
        // No query gives text, so the machine reports an answer that makes no sense as one of the wrong type.
        // SAFETY: the crate's contract.
        unsafe { answer.read(enums.as_slice()) }.unwrap_or(Value::Str(""))
    }

    fn start(&mut self, task: Call<'_>, ticket: Ticket) {
        self.call(task, Purpose::new(task.id() / self.sorted.len() as u32, PC_CALL_RUN, ticket.to_bits()));
    }

    fn cancel(&mut self, task: Call<'_>, ticket: Ticket) {
        self.call(task, Purpose::new(task.id() % self.sorted.len() as u32, PC_CALL_CANCEL, ticket.to_bits()));
    }

    #[inline(always)]
    fn __is_observed(&self) -> bool {
        self.hooks.is_some()
    }

    #[inline(always)]
    fn __glimpses_only_states(&self) -> bool {
        self.hooks.is_some()
    }

    #[inline(always)]
    fn __glimpse(&mut self, signal: Signal, machine: Glimpse<'_>) {
        if let Some(hooks) = &self.hooks {
            hooks.call(signal, machine, &self.texts);
        }
    }
}

impl CrowdGame for Bindings {
    fn act_for(&mut self, agent: Agent, _: usize) {
        self.agent.id = agent.to_bits();
    }

    #[inline]
    fn prefetch(&self, index: usize) {
        let (address, stride) = self.prefetched;
        if address != 0 {
            let item = address.wrapping_add(index.wrapping_mul(stride));
            branches::prefetch_read_data::<u8, 1>(std::ptr::without_provenance(item));
        }
    }
}

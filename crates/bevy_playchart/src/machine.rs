//! The machine inside a component: compiled or interpreted, and perhaps watched. All have one interface, by ids.

use std::fmt;
use std::time::Duration;

#[cfg(feature = "inspect")]
use playchart::inspect::{Inspector, Watched};
use playchart::{Error, Fault, Migration, Observed, Observer, Save, Status, Ticket, Value};
use playchart_core::interface::{
    self, AnyInput, Finish, Goto, IdMap, Instance, Operation, Refusal, Run, Start, Stop, TickAndSleep,
};
use playchart_core::outline::{Outline, SlotId, StateId};
use playchart_core::runtime::{Backend, Clock, Sleep};
use playchart_core::save;
use playchart_core::source::{Source, TagSource};

use crate::arguments::{Argument, Arguments, EventWith, Name};
use crate::calls::Call;
use crate::kind::{ChartKind, Interprets, Naming, Slots};

pub type Cells<K> = <Slots<K> as interface::Slots>::Cells;

/// The rarer forms are boxed, so that compiled machines lie close together.
#[derive(Clone)]
pub enum AnyMachine<K: ChartKind> {
    Compiled(K::Compiled),
    #[cfg(feature = "asset")]
    Interpreted(Box<K::Interpreted>),
    #[cfg(feature = "inspect")]
    WatchedCompiled(Box<Watched<K::Compiled>>),
    #[cfg(feature = "inspect")]
    WatchedInterpreted(Box<Watched<K::Interpreted>>),
}

/// Runs the same code on whichever form a machine has. A closure will not do, since each form has another type.
macro_rules! in_any_form {
    ($any:expr, |$machine:ident| $code:expr) => {
        in_any_form!(@ $any, $machine, $code,)
    };
    ($any:expr, |mut $machine:ident| $code:expr) => {
        in_any_form!(@ $any, $machine, $code, mut)
    };
    (@ $any:expr, $machine:ident, $code:expr, $($mutable:tt)?) => {
        match $any {
            AnyMachine::Compiled($machine) => $code,
            #[cfg(feature = "asset")]
            AnyMachine::Interpreted(boxed) => {
                let $machine = &$($mutable)? **boxed;
                $code
            }
            #[cfg(feature = "inspect")]
            AnyMachine::WatchedCompiled(boxed) => {
                let $machine = &$($mutable)? **boxed;
                $code
            }
            #[cfg(feature = "inspect")]
            AnyMachine::WatchedInterpreted(boxed) => {
                let $machine = &$($mutable)? **boxed;
                $code
            }
        }
    };
}

impl<K: ChartKind> AnyMachine<K> {
    pub fn unstarted() -> Self {
        Self::Compiled(K::Naming::unstarted())
    }

    /// Of the chart that it runs now.
    pub fn outline(&self) -> &Outline {
        in_any_form!(self, |machine| machine.parts().0.outline())
    }

    pub fn chart_name(&self) -> &str {
        &self.outline().states[0].name
    }

    /// What that chart calls a state. An edit may have renamed or removed it.
    pub fn state_name(&self, state: StateId) -> Option<&str> {
        let own = in_any_form!(self, |machine| machine.origin().own_state(state))?;
        Some(&self.outline().state(own).name)
    }

    pub fn has_tasks(&self) -> bool {
        !self.outline().runs.is_empty()
    }

    /// The length of a frame, if the chart counts them.
    pub fn counted_frame(&self) -> Option<Duration> {
        in_any_form!(self, |machine| machine.parts().0.needs().snap).map(Duration::from_nanos)
    }

    #[inline]
    pub fn source(&self) -> Source<'_, Slots<K>> {
        in_any_form!(self, |machine| machine.source())
    }

    #[inline]
    pub fn tag_source(&self) -> TagSource<'_, Slots<K>> {
        in_any_form!(self, |machine| interface::tag_source(machine))
    }

    /// Which states are active, in a form that is quick to compare. An interpreted chart has no such form.
    #[inline(always)]
    pub fn cells(&self) -> Option<Cells<K>> {
        match self.source() {
            Source::Own(data) => Some(interface::Slots::cells(data)),
            Source::Live(..) => None,
        }
    }

    fn read(&self, slot: SlotId) -> u64 {
        in_any_form!(self, |machine| machine.parts().0.read(machine.parts().1, slot))
    }

    pub fn status(&self) -> Status {
        in_any_form!(self, |machine| interface::status(machine))
    }

    pub fn explain(&self, fault: Fault) -> Error {
        in_any_form!(self, |machine| interface::explain(machine, fault))
    }

    pub fn save(&self) -> Result<Save, Error> {
        in_any_form!(self, |machine| {
            let (chart, data, work) = machine.parts();
            save::save(chart, data, work)
        })
    }

    pub fn checksum_with(&self, map: &mut dyn FnMut(u64) -> u64) -> u64 {
        in_any_form!(self, |machine| {
            let (chart, data, work) = machine.parts();
            save::checksum_with(chart, data, work, map)
        })
    }

    #[inline(always)]
    pub fn clock_mut(&mut self) -> Option<&mut Clock> {
        in_any_form!(self, |mut machine| machine.clock_mut())
    }

    pub fn map_ids(&mut self, map: &mut dyn FnMut(u64) -> u64) {
        in_any_form!(self, |mut machine| machine.write_ids(map));
    }

    #[inline]
    pub fn write_input(&mut self, input: impl AnyInput<Slots<K>>) -> Result<(), Fault> {
        in_any_form!(self, |mut machine| machine.write_input(input))
    }

    pub fn set(&mut self, name: &str, argument: &Argument) -> Result<(), Error> {
        let (id, outline) = (K::Naming::input_id(self, name)?, self.outline());
        let own =
            in_any_form!(&*self, |machine| machine.origin().own_input(id)).map(|own| &outline.inputs[own.index()]);
        let Some(word) = own.and_then(|own| argument.to_word(own.ty)) else {
            let declared = own.map(|own| format!("{}: {}", own.name, own.ty));
            return Err(Refusal::wrong_values(outline, "input", declared.as_ref().map(|it| it as _)).error());
        };
        self.write_input((id, word)).map_err(|fault| self.explain(fault))
    }

    /// The name and value of each input.
    pub fn inputs(&self) -> impl Iterator<Item = (Name, Value<'static>)> {
        self.outline().inputs.iter().filter_map(move |input| {
            // After an edit, the game may know it by an earlier name or not at all.
            let name =
                [&input.name].into_iter().chain(&*input.was).find(|name| K::Naming::input_id(self, name).is_ok())?;
            Some((name.clone(), Value::from_word(input.ty, self.read(input.slot))))
        })
    }

    /// Shows it to the inspector, under this name in place of any other.
    #[cfg(feature = "inspect")]
    pub fn watch(&mut self, inspector: &Inspector, name: String) {
        *self = match std::mem::replace(self, Self::unstarted()) {
            Self::Compiled(machine) => Self::WatchedCompiled(inspector.watch(name, machine).into()),
            Self::WatchedCompiled(old) => Self::WatchedCompiled(inspector.watch(name, old.into_inner()).into()),
            Self::Interpreted(machine) => Self::WatchedInterpreted(inspector.watch(name, *machine).into()),
            Self::WatchedInterpreted(old) => Self::WatchedInterpreted(inspector.watch(name, old.into_inner()).into()),
        };
    }
}

impl<K: ChartKind> fmt::Display for AnyMachine<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        in_any_form!(self, |machine| fmt::Display::fmt(machine, f))
    }
}

/// The calls that need the game. It is a trait so that other code can ask for all their bounds at once.
pub trait CallsInto<G>: Interprets<G> {
    /// `dt` is in nanoseconds.
    fn tick(machine: &mut AnyMachine<Self>, dt: u64, game: &mut G) -> Result<Sleep, Fault>;
    fn call(machine: &mut AnyMachine<Self>, call: Call, game: &mut G) -> Result<Option<Migration>, Error>;
    fn can(machine: &AnyMachine<Self>, event: (Name, Arguments), game: &mut G) -> Result<bool, Error>;
}

/// The bounds with an observer are the inspector's. They always hold, and are here with or without that feature, so
/// that turning it on breaks no generic code.
impl<K: Interprets<G>, G> CallsInto<G> for K
where
    K::Compiled: Run<G> + for<'a> Run<Observed<'a, G, dyn Observer>>,
    K::Interpreted: Run<G> + for<'a> Run<Observed<'a, G, dyn Observer>>,
{
    #[inline(always)]
    fn tick(machine: &mut AnyMachine<K>, dt: u64, game: &mut G) -> Result<Sleep, Fault> {
        match machine {
            AnyMachine::Compiled(machine) => Run::<G>::run(machine, TickAndSleep(dt), game),
            #[cfg(feature = "asset")]
            AnyMachine::Interpreted(machine) => out_of_line(|| Run::<G>::run(&mut **machine, TickAndSleep(dt), game)),
            // The inspector records every tick.
            #[cfg(feature = "inspect")]
            AnyMachine::WatchedCompiled(machine) => {
                out_of_line(|| Run::<G>::run(&mut **machine, interface::Tick(dt), game)).map(|()| Sleep::AWAKE)
            }
            #[cfg(feature = "inspect")]
            AnyMachine::WatchedInterpreted(machine) => {
                out_of_line(|| Run::<G>::run(&mut **machine, interface::Tick(dt), game)).map(|()| Sleep::AWAKE)
            }
        }
    }

    fn call(any: &mut AnyMachine<K>, call: Call, game: &mut G) -> Result<Option<Migration>, Error> {
        macro_rules! run {
            ($operation:expr) => {{
                let operation = $operation;
                in_any_form!(&mut *any, |mut machine| Run::<G>::run(machine, operation, game)).map(drop)
            }};
        }
        let result = match call {
            Call::Start => run!(Start),
            Call::Stop => run!(Stop),
            Call::Goto(name) => run!(Goto(K::Naming::state_id(any, &name)?)),
            Call::Send(name, arguments) => {
                run!(interface::SendEvent::new(EventWith(K::Naming::event_id(any, &name)?, &arguments)))
            }
            Call::Finish(ticket, result) => {
                let finish = Finish(Ticket::from_bits(ticket), result);
                let result = run!(finish);
                // A compiled machine keeps no details, since only an untyped finish can have the wrong type.
                if result == Err(Fault::WrongValues)
                    && let Some(refusal) = finish.late_refusal(any.outline(), |slot| any.read(slot))
                {
                    return Err(refusal.error());
                }
                result
            }
            Call::Set(name, argument) => return any.set(&name, &argument).map(|()| None),
            Call::Seed(seed) => {
                in_any_form!(any, |mut machine| machine.write_seed(seed));
                return Ok(None);
            }
            Call::Load(save) => {
                return in_any_form!(any, |mut machine| Run::<G>::run_load(machine, &save, game)).map(Some);
            }
            #[cfg(feature = "asset")]
            Call::Migrate(chart) => {
                let machine = match any {
                    AnyMachine::Interpreted(machine) => &mut **machine,
                    #[cfg(feature = "inspect")]
                    AnyMachine::WatchedInterpreted(machine) => &mut ***machine,
                    _ => unreachable!("a machine with an asset is interpreted"),
                };
                return K::migrate(machine, &chart, game).map(Some);
            }
        };
        result.map(|()| None).map_err(|fault| any.explain(fault))
    }

    fn can(any: &AnyMachine<K>, (name, arguments): (Name, Arguments), game: &mut G) -> Result<bool, Error> {
        let event = EventWith(K::Naming::event_id(any, &name)?, &arguments);
        in_any_form!(any, |machine| interface::can::<_, G>(machine, event, game))
    }
}

/// Keeps code out of the loop over compiled machines.
#[cfg(feature = "asset")]
#[inline(never)]
fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

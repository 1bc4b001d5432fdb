//! How a loaded chart reaches the game.

use alloc::string::String;
use core::fmt;

use super::code::{EVENT_VALUES, NOW};
use super::image::Image;
use crate::enums::Variant;
use crate::observe::{Observed, Observer, Signal};
use crate::outline::{Commas, FunctionId, Outline, Signature, TaskId};
use crate::source::Stored;
use crate::ticket::Ticket;
use crate::value::{Type, Value, Word};

/// The game, as a loaded chart sees it: it does the actions and the tasks, and answers the queries.
///
/// The host gives each of them a number of its own choosing, once, and is called by that number from then on. A chart
/// with none of them takes `&mut ()`.
pub trait Host {
    /// The number by which this host wants to be called for an action or a query, or `None` if it has no such thing.
    ///
    /// Match on the whole signature as text, such as `"play(str)"`, and a chart that declares other types is refused
    /// before it runs.
    fn lookup(&self, signature: &Signature) -> Option<u32>;

    /// Does an action.
    fn act(&mut self, call: Call<'_>);

    /// Answers a query. It must change nothing, since a machine may skip a call whose answer it does not need.
    ///
    /// The default gives the zero of the query's type.
    fn ask(&mut self, call: Call<'_>) -> Value<'static> {
        Value::zero(call.signature().result().unwrap_or(Type::Bool))
    }

    /// Does for a task what [`Self::lookup`] does for an action. A host that has tasks also needs `start` and `cancel`.
    fn lookup_task(&self, _signature: &Signature) -> Option<u32> {
        None
    }

    /// Starts a task. When its work is done, the game hands the ticket to the machine's `finish`.
    fn start(&mut self, _task: Call<'_>, _ticket: Ticket) {}

    /// Gives up the work that was started with this ticket. The call has no values.
    fn cancel(&mut self, _task: Call<'_>, _ticket: Ticket) {}

    #[doc(hidden)]
    #[inline(always)]
    fn __is_observed(&self) -> bool {
        false
    }

    #[doc(hidden)]
    #[inline(always)]
    fn __wants_reasons(&self) -> bool {
        false
    }

    #[doc(hidden)]
    #[inline(always)]
    fn __signal(&mut self, _outline: &Outline, _signal: Signal) {}

    /// Whether all that it observes is `__glimpse`, for a state's entry, exit, suspension and resumption.
    #[doc(hidden)]
    #[inline(always)]
    fn __glimpses_only_states(&self) -> bool {
        false
    }

    /// Comes before each signal that the chart's own code gives.
    #[doc(hidden)]
    #[inline(always)]
    fn __glimpse(&mut self, _signal: Signal, _machine: Glimpse<'_>) {}
}

/// A machine in the middle of a call.
#[derive(Clone, Copy)]
pub struct Glimpse<'a>(pub(super) &'a [u64]);

impl<'a> Glimpse<'a> {
    /// Its clock.
    pub fn now(self) -> u64 {
        self.0[NOW as usize]
    }

    /// A value of the event that is being tried.
    pub fn event_value(self, index: u32) -> u64 {
        self.0[(EVENT_VALUES + index) as usize]
    }

    /// Its slots.
    pub fn stored(self) -> Stored<'a> {
        Stored::Registers(self.0)
    }
}

impl Host for () {
    fn lookup(&self, _: &Signature) -> Option<u32> {
        None
    }

    fn act(&mut self, _: Call<'_>) {}
}

/// One call of an action, a query or a task. It prints as `play("idle")`.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub(super) id: u32,
    /// The tasks are numbered after the actions and queries.
    pub(super) function: FunctionId,
    /// One for each word. It is here as well as in the signature so that reading a value needs no look-up.
    pub(super) types: &'a [Type],
    pub(super) words: &'a [u64],
    pub(super) image: &'a Image,
}

impl<'a> Call<'a> {
    /// The number that [`Host::lookup`] or [`Host::lookup_task`] gave for it.
    #[inline]
    pub fn id(self) -> u32 {
        self.id
    }

    /// Its declaration.
    #[inline]
    pub fn signature(self) -> &'a Signature {
        let outline = &self.image.outline;
        outline.functions.get(self.function.index()).unwrap_or_else(|| &outline.tasks[self.task().index()].signature)
    }

    fn task(self) -> TaskId {
        TaskId(self.function.0 - self.image.outline.functions.len() as u32)
    }

    /// Its values.
    #[inline]
    pub fn args(self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone {
        self.types.iter().zip(self.words).map(move |(&ty, &word)| self.image.value(ty, word))
    }

    /// One value, as `bool`, `i32`, `f32`, `Duration`, `u64` (an `id`), `&str` or [`Variant`].
    ///
    /// # Panics
    /// If the declaration has no parameter of that type at `index`. [`Host::lookup`] is the place to rule that out.
    #[inline]
    #[track_caller]
    pub fn arg<T: Argument<'a>>(self, index: usize) -> T {
        if let Some(&word) = self.words.get(index)
            && let Some(&ty) = self.types.get(index)
            && T::fits(ty)
        {
            return T::decode(ty, word, &self.image.strings);
        }
        no_such_parameter(self.image, self.function, index, T::TYPE)
    }

    /// The types of its values, and those values in stored form.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __words(self) -> (&'a [Type], &'a [u64]) {
        (self.types, self.words)
    }

    /// Lends the values as a slice, with no allocation unless there are very many.
    fn with_values<T>(self, borrow: impl FnOnce(&[Value<'a>]) -> T) -> T {
        let mut values = [Value::Bool(false); 16];
        let Some(values) = values.get_mut(..self.words.len()) else {
            return borrow(&self.args().collect::<alloc::vec::Vec<_>>());
        };
        values.iter_mut().zip(self.args()).for_each(|(place, value)| *place = value);
        borrow(values)
    }
}

/// A Rust type that [`Call::arg`] can give. It cannot be named, so the list can grow.
pub trait Argument<'a> {
    /// What a chart calls it.
    const TYPE: &'static str;

    fn fits(ty: Type) -> bool;
    fn decode(ty: Type, word: u64, strings: &'a [String]) -> Self;
}

macro_rules! arguments {
    ($($rust:ty: $name:literal, $fits:pat, $decode:expr;)*) => {$(
        impl<'a> Argument<'a> for $rust {
            const TYPE: &'static str = $name;

            #[inline]
            fn fits(ty: Type) -> bool {
                matches!(ty, $fits)
            }

            #[inline]
            fn decode(ty: Type, word: u64, strings: &'a [String]) -> Self {
                let decode: fn(Type, u64, &'a [String]) -> Self = $decode;
                decode(ty, word, strings)
            }
        }
    )*};
}

arguments! {
    bool: "bool", Type::Bool, |_, word, _| Word::from_word(word);
    i32: "int", Type::Int, |_, word, _| Word::from_word(word);
    f32: "float", Type::Float, |_, word, _| Word::from_word(word);
    core::time::Duration: "duration", Type::Duration, |_, word, _| Word::from_word(word);
    u64: "id", Type::Id, |_, word, _| word;
    &'a str: "str", Type::Str, |_, word, strings| &strings[word as usize];
    Variant: "enum", Type::Enum(_), |ty, word, _| Value::from_word(ty, word).try_into().expect("the type fits");
}

/// It takes no [`Call`], which would then have to be in memory for every action.
#[cold]
#[track_caller]
fn no_such_parameter(image: &Image, function: FunctionId, index: usize, wanted: &str) -> ! {
    let call = Call { id: 0, function, types: &[], words: &[], image };
    panic!("`{}` has no parameter {index} of type `{wanted}`", call.signature())
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.signature().name(), Commas(self.args()))
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Call({self})")
    }
}

impl<H: Host + ?Sized, O: Observer + ?Sized> Host for Observed<'_, H, O> {
    fn lookup(&self, signature: &Signature) -> Option<u32> {
        Self::game(self).lookup(signature)
    }

    fn act(&mut self, call: Call<'_>) {
        call.with_values(|values| Observed::act(self, &call.image.outline, call.function, values, |h| h.act(call)));
    }

    fn ask(&mut self, call: Call<'_>) -> Value<'static> {
        // The observer hears the answer as the chart takes it.
        let ask = |host: &mut H| {
            let answer = host.ask(call);
            call.signature().result().and_then(|ty| answer.in_type(ty)).unwrap_or(answer)
        };
        call.with_values(|values| Observed::ask(self, &call.image.outline, call.function, values, ask))
    }

    fn lookup_task(&self, signature: &Signature) -> Option<u32> {
        Self::game(self).lookup_task(signature)
    }

    fn start(&mut self, task: Call<'_>, ticket: Ticket) {
        let (outline, run) = (&task.image.outline, (task.task(), ticket));
        task.with_values(|values| Observed::task(self, outline, run, Some(values), |host| host.start(task, ticket)));
    }

    fn cancel(&mut self, task: Call<'_>, ticket: Ticket) {
        Observed::task(self, &task.image.outline, (task.task(), ticket), None, |host| host.cancel(task, ticket));
    }

    fn __is_observed(&self) -> bool {
        true
    }

    fn __wants_reasons(&self) -> bool {
        Self::wants_reasons(self) || Self::game(self).__wants_reasons()
    }

    fn __signal(&mut self, outline: &Outline, signal: Signal) {
        Self::signal(self, outline, signal);
        Self::game_mut(self).__signal(outline, signal);
    }

    fn __glimpse(&mut self, signal: Signal, machine: Glimpse<'_>) {
        Self::game_mut(self).__glimpse(signal, machine);
    }
}

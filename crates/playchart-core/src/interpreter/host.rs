//! How a loaded chart reaches the game.

use alloc::string::String;
use core::fmt;

use super::code::{EVENT_VALUES, NOW};
use super::image::Image;
use crate::observe::{Observed, Observer, Signal};
use crate::outline::{Commas, FunctionId, Outline, Signature};
use crate::source::Stored;
use crate::value::{Type, Value, Word};

/// The game, as a loaded chart sees it: it does the actions and answers the queries.
///
/// The host gives each of them a number of its own choosing, once, and is called by that number from then on. A chart
/// with no actions or queries takes `&mut ()`.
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

/// One call of an action or a query. It prints as `play("idle")`.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub(super) id: u32,
    pub(super) function: FunctionId,
    /// One for each word. It is here as well as in the signature so that reading a value needs no look-up.
    pub(super) types: &'a [Type],
    pub(super) words: &'a [u64],
    pub(super) image: &'a Image,
}

impl<'a> Call<'a> {
    /// The number that [`Host::lookup`] gave for it.
    #[inline]
    pub fn id(self) -> u32 {
        self.id
    }

    /// Its declaration.
    #[inline]
    pub fn signature(self) -> &'a Signature {
        &self.image.outline.functions[self.function.index()]
    }

    /// Its values.
    #[inline]
    pub fn args(self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone {
        let strings = &self.image.strings;
        self.types.iter().zip(self.words).map(move |(&ty, &word)| decode(strings, ty, word))
    }

    /// One value, as `bool`, `i32`, `f32`, `Duration`, `u64` (an `id`) or `&str`.
    ///
    /// # Panics
    /// If the declaration has no parameter of that type at `index`. [`Host::lookup`] is the place to rule that out.
    #[inline]
    #[track_caller]
    pub fn arg<T: Argument<'a>>(self, index: usize) -> T {
        match self.types.get(index).zip(self.words.get(index)) {
            Some((&ty, &word)) if ty == T::TYPE => T::decode(word, &self.image.strings),
            _ => no_such_parameter(self.image, self.function, index, T::TYPE),
        }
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
    const TYPE: Type;
    fn decode(word: u64, strings: &'a [String]) -> Self;
}

macro_rules! arguments {
    ($($rust:ty: $ty:ident),*) => {$(
        impl Argument<'_> for $rust {
            const TYPE: Type = Type::$ty;

            #[inline]
            fn decode(word: u64, _: &[String]) -> Self {
                Word::from_word(word)
            }
        }
    )*};
}
arguments!(bool: Bool, i32: Int, f32: Float, core::time::Duration: Duration, u64: Id);

impl<'a> Argument<'a> for &'a str {
    const TYPE: Type = Type::Str;

    #[inline]
    fn decode(word: u64, strings: &'a [String]) -> Self {
        &strings[word as usize]
    }
}

#[cold]
#[track_caller]
fn no_such_parameter(image: &Image, function: FunctionId, index: usize, wanted: Type) -> ! {
    let signature = &image.outline.functions[function.index()];
    panic!("`{signature}` has no parameter {index} of type `{wanted}`")
}

#[inline]
fn decode(strings: &[String], ty: Type, word: u64) -> Value<'_> {
    match ty {
        Type::Str => Value::Str(Argument::decode(word, strings)),
        _ => Value::from_word(ty, word),
    }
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
        call.with_values(|values| Observed::ask(self, &call.image.outline, call.function, values, |h| h.ask(call)))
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
}

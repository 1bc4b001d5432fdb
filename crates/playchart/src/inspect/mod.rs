//! Lets `playchart inspect --attach` watch a running game. It needs the feature `inspect`.
//!
//! ```no_run
//! use playchart::inspect::Inspector;
//! # playchart::chart! { chart Door { event Use; state Closed { on Use -> Open; } state Open; } }
//!
//! let inspector = Inspector::listen()?;
//! let mut gate = inspector.watch("gate", door::Machine::new());
//!
//! gate.send(door::Event::Use, &mut ())?;
//! assert!(gate.is(door::State::Open));
//! # Ok::<(), playchart::Error>(())
//! ```
//!
//! The inspector can only look. A thread of its own serves it, and the game never waits for that thread's socket.

/// Makes a call that takes `$game`, and records it as `$operation` if the inspector wants that.
///
/// It is a macro because the game of a recorded call has another type: it has an observer beside it.
macro_rules! record {
    ($watched:ident, $agent:expr, $game:ident, $operation:expr, |$inner:ident| $call:expr) => {{
        if !$watched.recorder.is_wanted() {
            let $inner = &mut $watched.inner;
            return $call;
        }
        $watched.record(
            $agent,
            move |inner| inner.describe($operation),
            move |$inner, trace| match trace {
                None => $call,
                Some(trace) => {
                    let $game = &mut Traced::new($game, trace);
                    $call
                }
            },
        )
    }};
}

mod census;
mod crowd;
mod lines;
mod link;
mod listener;
mod machine;
#[cfg(feature = "parallel")]
mod parallel;
mod recorder;
mod subject;
#[doc(hidden)]
pub mod wire;

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};
use std::{fmt, io, thread};

use playchart_core::interface::RecordedCall;

// No lock here that two threads want is held over game code or a socket.
use crate::follow::lock;
use crate::{Agent, Error, Fault, Observed, Observer};
use link::Registry;
use listener::Listener;
use recorder::{Recorder, Trace};
use subject::Sealed;

/// A game whose calls are being recorded.
type Traced<'a, G> = Observed<'a, G, dyn Observer>;

/// The game's end of the link. It listens for as long as it, or anything that it watches, is alive.
///
/// The default one listens nowhere, so `Inspector::listen().unwrap_or_default()` goes on when the port is taken.
#[derive(Clone)]
pub struct Inspector {
    registry: Arc<Registry>,
    port: Option<u16>,
}

impl Default for Inspector {
    fn default() -> Self {
        Self { registry: Registry::new().0, port: None }
    }
}

impl Inspector {
    /// Listens on loopback, at the port that `playchart inspect --attach` tries: 7437.
    ///
    /// # Errors
    /// If that port is taken.
    pub fn listen() -> Result<Self, Error> {
        Self::listen_on(wire::PORT)
    }

    /// Listens on loopback at this port, or at any free one for 0.
    ///
    /// # Errors
    /// If the port is taken.
    pub fn listen_on(port: u16) -> Result<Self, Error> {
        let open = || -> io::Result<Self> {
            let listener = Listener::open(port)?;
            let (port, (registry, reports)) = (Some(listener.port()?), Registry::new());
            let watched = Arc::downgrade(&registry);
            thread::Builder::new()
                .name("playchart inspect".into())
                .spawn(move || link::serve(listener, &watched, &reports))?;
            Ok(Self { registry, port })
        };
        open().map_err(|cause| Error::new(format_args!("cannot listen for the inspector on port {port}: {cause}")))
    }

    /// The port at which it listens, if it does.
    pub fn port(&self) -> Option<u16> {
        self.port
    }

    /// Shows a machine or a crowd to the inspector, under a name, until it and its clones are dropped.
    pub fn watch<T: Watchable>(&self, name: impl Into<String>, subject: T) -> Watched<T> {
        let shared_copy = (self.port.is_some() && !subject.is_crowd()).then(|| Arc::new(Mutex::new(subject.clone())));
        let entry = self.registry.register(name.into(), shared_copy.clone().map(|shared_copy| shared_copy as _));
        Watched { inner: subject, shared_copy, recorder: Recorder::new(self.registry.clone(), entry) }
    }
}

/// A compiled, loaded or [`Live`](crate::Live) machine, or a [`Crowd`](crate::Crowd) of them. Nothing else can be one.
pub trait Watchable: Sealed {}

impl<T: Sealed> Watchable for T {}

/// A machine or a crowd that the inspector can see, and that is used just as before.
///
/// It has all the methods of what it holds, and is a [`StateMachine`](crate::StateMachine) if that is one. The calls
/// that are listed here are recorded. Any other change, through `DerefMut`, shows as a jump at the next of them.
///
/// While no inspector is attached, a call costs one more test of a flag.
///
/// A clone is the same agent to the inspector, which shows whichever was called last. So a game may roll back to one,
/// and the recording jumps there. For a copy that is not watched, clone what it holds.
pub struct Watched<T> {
    inner: T,
    /// A copy of a single machine as its last call left it, since the next one may be long in coming.
    shared_copy: Option<Arc<Mutex<T>>>,
    recorder: Recorder,
}

impl<T> Watched<T> {
    /// Ends the watch.
    pub fn into_inner(self) -> T {
        self.inner
    }
}

impl<T: Watchable> Watched<T> {
    /// Makes a call to one agent, or to all. It gets a trace if the inspector follows an agent that it is for.
    #[cold]
    #[inline(never)]
    fn record<R>(
        &mut self,
        agent: Option<Agent>,
        describe: impl FnOnce(&T) -> Option<RecordedCall>,
        call: impl FnOnce(&mut T, Option<&mut Trace>) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        let mut trace = self.recorder.begin(&self.inner, agent);
        let line = trace.as_ref().and_then(|trace| lines::describe(describe(&self.inner)?, &self.inner, trace.agent));
        let result = call(&mut self.inner, trace.as_mut());
        if let Some(trace) = trace {
            self.recorder.end(&self.inner, trace, line, result.is_ok());
        }
        self.publish();
        result
    }

    /// For a call that takes no game.
    #[inline]
    fn record_plain(
        &mut self,
        agent: Option<Agent>,
        describe: impl FnOnce(&T) -> Option<RecordedCall>,
        call: impl FnOnce(&mut T) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        match self.recorder.is_wanted() {
            true => self.record(agent, describe, |inner, _| call(inner)),
            false => call(&mut self.inner),
        }
    }

    /// After the machine was replaced.
    fn jump(&mut self) {
        if self.recorder.is_wanted() {
            self.recorder.jump(&self.inner);
            self.publish();
        }
    }

    fn publish(&mut self) {
        match &self.shared_copy {
            Some(copy) => lock(copy).clone_from(&self.inner),
            None => self.recorder.count_some(&self.inner),
        }
        self.recorder.note_published();
    }
}

impl<T> Deref for Watched<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.inner
    }
}

impl<T: Watchable> DerefMut for Watched<T> {
    fn deref_mut(&mut self) -> &mut T {
        if self.recorder.is_wanted() {
            self.publish();
            self.recorder.lose_track(&self.inner);
        }
        &mut self.inner
    }
}

impl<T: Clone> Clone for Watched<T> {
    fn clone(&self) -> Self {
        Self { inner: self.inner.clone(), shared_copy: self.shared_copy.clone(), recorder: self.recorder.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.inner.clone_from(&source.inner);
        (self.shared_copy, self.recorder) = (source.shared_copy.clone(), source.recorder.clone());
    }
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector").field("port", &self.port).finish_non_exhaustive()
    }
}

impl<T: fmt::Debug> fmt::Debug for Watched<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}

impl<T: fmt::Display> fmt::Display for Watched<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}

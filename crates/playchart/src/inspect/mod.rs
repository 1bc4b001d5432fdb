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

mod calls;
mod census;
mod door;
mod lines;
mod link;
#[cfg(feature = "parallel")]
mod parallel;
mod subject;
mod tap;
mod typed;
#[doc(hidden)]
pub mod wire;

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};
use std::{fmt, io, thread};

// No lock here that two threads want is held over game code or a socket.
use crate::follow::lock;
use crate::{Agent, Error, Fault};
use door::Door;
use link::Hub;
use subject::Sealed;
use tap::{Tap, Tape};

/// The game's end of the link. It listens for as long as it, or anything that it watches, is alive.
///
/// The default one listens nowhere, so `Inspector::listen().unwrap_or_default()` goes on when the port is taken.
#[derive(Clone)]
pub struct Inspector {
    hub: Arc<Hub>,
    port: Option<u16>,
}

impl Default for Inspector {
    fn default() -> Self {
        Self { hub: Hub::new().0, port: None }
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
            let door = Door::open(port)?;
            let (port, (hub, reports)) = (Some(door.port()?), Hub::new());
            let watched = Arc::downgrade(&hub);
            thread::Builder::new()
                .name("playchart inspect".into())
                .spawn(move || link::serve(door, &watched, &reports))?;
            Ok(Self { hub, port })
        };
        open().map_err(|cause| Error::new(format_args!("cannot listen for the inspector on port {port}: {cause}")))
    }

    /// The port at which it listens, if it does.
    pub fn port(&self) -> Option<u16> {
        self.port
    }

    /// Shows a machine or a crowd to the inspector, under a name, until it and its clones are dropped.
    pub fn watch<T: Watchable>(&self, name: impl Into<String>, subject: T) -> Watched<T> {
        let mirror = (self.port.is_some() && !subject.is_crowd()).then(|| Arc::new(Mutex::new(subject.clone())));
        let post = self.hub.register(name.into(), mirror.clone().map(|mirror| mirror as _));
        Watched { inner: subject, mirror, tap: Tap::new(self.hub.clone(), post) }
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
/// A clone is the same agent to the inspector, which shows whichever was called last. So a game may roll back to one,
/// and the recording jumps there. For a copy that is not watched, clone what it holds.
pub struct Watched<T> {
    inner: T,
    /// A copy of a lone machine as its last call left it, since the next one may be long in coming.
    mirror: Option<Arc<Mutex<T>>>,
    tap: Tap,
}

impl<T> Watched<T> {
    /// Ends the watch.
    pub fn into_inner(self) -> T {
        self.inner
    }
}

impl<T: Watchable> Watched<T> {
    /// Makes a call to one agent, or to all. It gets a tape if the inspector follows an agent that it is for.
    #[inline]
    fn record<R>(
        &mut self,
        agent: Option<Agent>,
        line: impl FnOnce(&T) -> String,
        call: impl FnOnce(&mut T, Option<&mut Tape>) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        let mut tape = self.tap.begin(&self.inner, agent);
        let result = call(&mut self.inner, tape.as_mut());
        if let Some(tape) = tape {
            self.tap.end(&self.inner, tape, line(&self.inner), result.as_ref().err().copied());
        }
        self.publish();
        result
    }

    /// For a call to a lone machine that takes no game and cannot fail.
    fn record_plain(&mut self, line: impl FnOnce(&T) -> String, call: impl FnOnce(&mut T)) {
        _ = self.record(None, line, |inner, _| {
            call(inner);
            Ok(())
        });
    }

    /// After the machine was replaced.
    fn jump(&mut self) {
        self.tap.jump(&self.inner);
        self.publish();
    }

    #[inline]
    fn publish(&mut self) {
        match &self.mirror {
            Some(mirror) => lock(mirror).clone_from(&self.inner),
            None => self.tap.count_some(&self.inner),
        }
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
        self.publish();
        self.tap.lose_track(&self.inner);
        &mut self.inner
    }
}

impl<T: Clone> Clone for Watched<T> {
    fn clone(&self) -> Self {
        Self { inner: self.inner.clone(), mirror: self.mirror.clone(), tap: self.tap.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.inner.clone_from(&source.inner);
        (self.mirror, self.tap) = (source.mirror.clone(), source.tap.clone());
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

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
mod link;
mod subject;
mod tap;
#[doc(hidden)]
pub mod wire;

use std::net::{Ipv4Addr, TcpListener};
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io, thread};

use crate::{Agent, Crowd, Error, Member};
use link::Hub;
use subject::Subject;
use tap::Tap;

/// The game's end of the link. It listens for as long as it, or anything that it watches, is alive.
#[derive(Clone)]
pub struct Inspector {
    hub: Arc<Hub>,
    port: u16,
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
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            let (port, (hub, reports)) = (listener.local_addr()?.port(), Hub::new());
            let watched = Arc::downgrade(&hub);
            thread::Builder::new()
                .name("playchart inspect".into())
                .spawn(move || link::serve(&listener, &watched, &reports))?;
            Ok(Self { hub, port })
        };
        open().map_err(|cause| Error::new(format_args!("cannot listen for the inspector on port {port}: {cause}")))
    }

    /// The port at which it listens.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Shows a machine or a crowd to the inspector, under a name, until it is dropped.
    pub fn watch<T: Watchable>(&self, name: impl Into<String>, subject: T) -> Watched<T> {
        let mirror = (!subject.is_crowd()).then(|| Arc::new(Mutex::new(subject.clone())));
        let post = self.hub.register(name.into(), mirror.clone().map(|mirror| mirror as _));
        Watched { inner: subject, mirror, tap: Tap::new(self.hub.clone(), post) }
    }
}

/// A compiled, loaded or [`Live`](crate::Live) machine, or a [`Crowd`] of them.
pub trait Watchable: Subject + Clone {}

impl<T: Subject + Clone> Watchable for T {}

/// A machine or a crowd that the inspector can see. It has all the methods of what it holds.
///
/// The running calls that are listed here are recorded. Any other change, such as a `load`, a `reload` or a `par_tick`,
/// shows in the recording as a jump.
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

impl<M: Member> Watched<Crowd<M>> {
    /// Gives an agent a name to be found by. Otherwise it has the crowd's name and its index, as in `ghosts 12`.
    pub fn name(&mut self, agent: Agent, name: impl Into<String>) {
        self.tap.names.insert(agent.index(), (agent, name.into()));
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

impl<T: Watchable> Watched<T> {
    fn publish(&mut self) {
        match &self.mirror {
            Some(mirror) => lock(mirror).clone_from(&self.inner),
            None => self.tap.count_some(&self.inner),
        }
    }
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Inspector(port {})", self.port)
    }
}

impl<T: fmt::Debug> fmt::Debug for Watched<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}

/// No lock here is held over game code or a socket.
fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! The thread that talks to the inspector, and what it shares with the game.

use std::io;
use std::net::TcpStream;
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::census::{Census, CrowdCount, Names};
use super::listener::Listener;
use super::lock;
use super::subject::{ALONE, Subject};
use super::wire::{self, Follow, Group, Report, Request, Search, Update, Wire};

/// Once this much waits to be written, calls go unrecorded.
const MOST_QUEUED_BYTES: usize = 1 << 20;
const MOST_GROUPS: usize = 100;
/// How many calls are published with no inspector attached, so that a machine which is set up and left alone is seen.
const FIRST_CALLS: u64 = 16;
const BETWEEN_ACCEPTS: Duration = Duration::from_millis(50);

/// A single machine's copy, which can be copied again so that no lock is held while it is read.
pub trait SharedCopy: Send + Sync {
    fn copy(&self) -> Box<dyn Subject>;
}

impl<T: Subject + Clone> SharedCopy for Mutex<T> {
    fn copy(&self) -> Box<dyn Subject> {
        Box::new(lock(self).clone())
    }
}

/// One watched machine or crowd, with its clones.
#[derive(Default)]
pub struct Entry {
    pub id: u64,
    pub name: String,
    /// A crowd has none, and counts itself.
    shared_copy: Option<Arc<dyn SharedCopy>>,
    /// Whether the game's calls go through the recorder.
    pub is_wanted: AtomicBool,
    /// Whether the game may have made calls since it last published.
    pub is_outdated: AtomicBool,
    times_published: AtomicU64,
    pub count: Mutex<CrowdCount>,
    pub wants_census: AtomicBool,
    pub census: Mutex<Option<Group>>,
    /// Zero unless `agent` is followed.
    pub ticket: AtomicU64,
    pub agent: AtomicU64,
    pub is_present: AtomicBool,
    /// Counts what is done to `agent`, so that a clone can tell that another has gone on without it.
    pub turns: AtomicU64,
    /// The ticket and the revision of the last chart that was sent.
    pub told: Mutex<(u64, u64)>,
}

/// Everything that is watched, and the reports that wait for the inspector.
pub struct Registry {
    is_attached: AtomicBool,
    entries: Mutex<Vec<Weak<Entry>>>,
    next_id: AtomicU64,
    search: Mutex<Search>,
    reports: Sender<Vec<u8>>,
    queued_bytes: AtomicUsize,
}

impl Registry {
    pub fn new() -> (Arc<Self>, Receiver<Vec<u8>>) {
        let ((reports, receiver), (entries, next_id, search, queued_bytes)) = (channel(), Default::default());
        (Arc::new(Self { is_attached: false.into(), entries, next_id, search, reports, queued_bytes }), receiver)
    }

    pub fn register(&self, name: String, shared_copy: Option<Arc<dyn SharedCopy>>) -> Arc<Entry> {
        let entry = Arc::new(Entry { id: self.next_id.fetch_add(1, Relaxed), name, shared_copy, ..Entry::default() });
        entry.is_wanted.store(true, Relaxed);
        let mut entries = lock(&self.entries);
        if entries.len() == entries.capacity() {
            entries.retain(|entry| entry.strong_count() > 0);
            let alive = entries.len();
            entries.reserve(alive);
        }
        entries.push(Arc::downgrade(&entry));
        entry
    }

    /// Lets the game's calls go unseen from now on, unless an inspector is attached.
    pub fn note_published(&self, entry: &Entry) {
        entry.is_outdated.store(false, Release);
        if entry.times_published.fetch_add(1, Relaxed) < FIRST_CALLS || self.is_attached.load(SeqCst) {
            return;
        }
        entry.is_outdated.store(true, Release);
        // No recorder can go on from what it knew.
        entry.turns.fetch_add(1, Relaxed);
        entry.is_wanted.store(false, SeqCst);
        // An inspector may have attached since the test above.
        entry.is_wanted.fetch_or(self.is_attached.load(SeqCst), SeqCst);
    }

    fn attach(&self) {
        self.is_attached.store(true, SeqCst);
        self.entries().iter().for_each(|entry| entry.is_wanted.store(true, SeqCst));
    }

    /// Queues an update, unless too much waits already.
    pub fn report(&self, ticket: u64, update: Update) -> bool {
        if self.queued_bytes.load(Relaxed) > MOST_QUEUED_BYTES {
            return false;
        }
        let bytes = wire::encode(&Report::Followed(ticket, update));
        self.queued_bytes.fetch_add(bytes.len(), Relaxed);
        self.reports.send(bytes).is_ok()
    }

    pub fn is_drained(&self) -> bool {
        self.queued_bytes.load(Relaxed) < MOST_QUEUED_BYTES / 16
    }

    pub fn search(&self) -> Search {
        lock(&self.search).clone()
    }

    fn entries(&self) -> Vec<Arc<Entry>> {
        let entries = lock(&self.entries).clone();
        entries.iter().filter_map(Weak::upgrade).collect()
    }

    fn drain(&self, reports: &Receiver<Vec<u8>>) -> Vec<u8> {
        let mut bytes = Vec::new();
        while bytes.len() < MOST_QUEUED_BYTES
            && let Ok(report) = reports.try_recv()
        {
            bytes.extend_from_slice(&report);
        }
        self.queued_bytes.fetch_sub(bytes.len(), Relaxed);
        bytes
    }

    fn census(&self, search: &Search) -> Vec<Group> {
        let (mut crowds, mut charts) = (Vec::new(), Vec::<Census>::new());
        for entry in self.entries() {
            let Some(machine) = entry.shared_copy.as_ref().map(|shared_copy| shared_copy.copy()) else {
                let uncounted = || Group { name: entry.name.clone(), ..Group::default() };
                crowds.push(lock(&entry.census).clone().unwrap_or_else(uncounted));
                entry.wants_census.store(true, Relaxed);
                continue;
            };
            let outline = machine.outline();
            let at = charts.iter().position(|census| census.revision == outline.revision).unwrap_or_else(|| {
                charts.push(Census::new(&outline.states[0].name, outline, search));
                charts.len() - 1
            });
            charts[at].add_page(&*machine, 0, &entry, &Names::new());
        }
        charts.into_iter().map(|census| census.group).chain(crowds).take(MOST_GROUPS).collect()
    }
}

/// Serves one inspector after another, until the game has dropped everything.
pub fn serve(mut listener: Listener, registry: &Weak<Registry>, reports: &Receiver<Vec<u8>>) {
    while registry.strong_count() > 0 {
        match listener.admit() {
            // However it ends, the inspector will try again.
            Some(stream) => _ = serve_one(stream, registry, reports),
            None => thread::sleep(BETWEEN_ACCEPTS),
        }
        if let Some(registry) = registry.upgrade() {
            registry.is_attached.store(false, SeqCst);
            registry.drain(reports);
        }
    }
}

fn serve_one(stream: TcpStream, registry: &Weak<Registry>, reports: &Receiver<Vec<u8>>) -> io::Result<()> {
    let (mut wire, mut followed, mut heard) = (Wire::new(stream, wire::MOST_REQUEST_BYTES)?, None, Instant::now());
    registry.upgrade().inspect(|registry| registry.attach());
    while heard.elapsed() < wire::PATIENCE {
        let request = wire.receive::<Request>()?.pop();
        let Some(registry) = registry.upgrade() else { break };
        let mut bytes = registry.drain(reports);
        if let Some(Request { search, follow }) = request {
            heard = Instant::now();
            followed = followed.filter(|it: &Followed| {
                it.entry.strong_count() > 0 && follow.as_ref().map(|it| it.ticket) == Some(it.ticket)
            });
            followed = followed.or_else(|| Followed::begin(&registry, follow.as_ref()?, &mut bytes));
            let is_present =
                followed.as_ref().and_then(|it| it.entry.upgrade()).is_some_and(|it| it.is_present.load(Relaxed));
            bytes.extend(wire::encode(&Report::Census(registry.census(&search), is_present)));
            *lock(&registry.search) = search;
        }
        drop(registry);
        wire.send(&bytes)?;
    }
    Ok(())
}

/// The game records for as long as this lives.
struct Followed {
    entry: Weak<Entry>,
    ticket: u64,
}

impl Followed {
    fn begin(registry: &Registry, &Follow { ticket, ref target }: &Follow, bytes: &mut Vec<u8>) -> Option<Self> {
        let named = registry.entries().into_iter().filter(|entry| entry.name == target.post_name);
        let entry = named.min_by_key(|entry| entry.id != target.post)?;
        if let Some(machine) =
            entry.shared_copy.as_ref().filter(|_| !entry.is_outdated.load(SeqCst)).map(|shared_copy| shared_copy.copy())
        {
            let snapshot = machine.snapshot(ALONE).map(|save| Update::Snapshot(save.to_bytes()));
            for update in [Update::Chart(machine.sources())].into_iter().chain(snapshot) {
                bytes.extend(wire::encode(&Report::Followed(ticket, update)));
            }
        }
        entry.is_present.store(true, Relaxed);
        entry.agent.store(u64::from(target.generation) << 32 | u64::from(target.index), Relaxed);
        entry.ticket.store(ticket, Release);
        Some(Self { entry: Arc::downgrade(&entry), ticket })
    }
}

impl Drop for Followed {
    fn drop(&mut self) {
        self.entry.upgrade().into_iter().for_each(|entry| entry.ticket.store(0, Release));
    }
}

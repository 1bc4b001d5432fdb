//! The thread that talks to the inspector, and what it shares with the game.

use std::io;
use std::net::TcpStream;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::census::{Census, Names, Tally};
use super::door::Door;
use super::lock;
use super::subject::{ALONE, Subject};
use super::wire::{self, Follow, Group, Report, Request, Search, Update, Wire};

/// Once this much waits to be written, calls go unrecorded.
const MOST_QUEUED_BYTES: usize = 1 << 20;
const MOST_GROUPS: usize = 100;
const BETWEEN_ACCEPTS: Duration = Duration::from_millis(50);

/// A lone machine's copy, which can be copied again so that no lock is held while it is read.
pub trait Mirror: Send + Sync {
    fn copy(&self) -> Box<dyn Subject>;
}

impl<T: Subject + Clone> Mirror for Mutex<T> {
    fn copy(&self) -> Box<dyn Subject> {
        Box::new(lock(self).clone())
    }
}

/// One watched machine or crowd, with its clones.
#[derive(Default)]
pub struct Post {
    pub id: u64,
    pub name: String,
    /// A crowd has none, and counts itself.
    mirror: Option<Arc<dyn Mirror>>,
    pub tally: Mutex<Tally>,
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

pub struct Hub {
    posts: Mutex<Vec<Weak<Post>>>,
    next_id: AtomicU64,
    search: Mutex<Search>,
    reports: Sender<Vec<u8>>,
    queued_bytes: AtomicUsize,
}

impl Hub {
    pub fn new() -> (Arc<Self>, Receiver<Vec<u8>>) {
        let ((reports, receiver), (posts, next_id, search, queued_bytes)) = (channel(), Default::default());
        (Arc::new(Self { posts, next_id, search, reports, queued_bytes }), receiver)
    }

    pub fn register(&self, name: String, mirror: Option<Arc<dyn Mirror>>) -> Arc<Post> {
        let post = Arc::new(Post { id: self.next_id.fetch_add(1, Relaxed), name, mirror, ..Post::default() });
        let mut posts = lock(&self.posts);
        if posts.len() == posts.capacity() {
            posts.retain(|post| post.strong_count() > 0);
            let alive = posts.len();
            posts.reserve(alive);
        }
        posts.push(Arc::downgrade(&post));
        post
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

    fn posts(&self) -> Vec<Arc<Post>> {
        let posts = lock(&self.posts).clone();
        posts.iter().filter_map(Weak::upgrade).collect()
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
        for post in self.posts() {
            let Some(machine) = post.mirror.as_ref().map(|mirror| mirror.copy()) else {
                let uncounted = || Group { name: post.name.clone(), ..Group::default() };
                crowds.push(lock(&post.census).clone().unwrap_or_else(uncounted));
                post.wants_census.store(true, Relaxed);
                continue;
            };
            let outline = machine.outline();
            let at = charts.iter().position(|census| census.revision == outline.revision).unwrap_or_else(|| {
                charts.push(Census::new(&outline.states[0].name, outline, search));
                charts.len() - 1
            });
            charts[at].add_page(&*machine, 0, &post, &Names::new());
        }
        charts.into_iter().map(|census| census.group).chain(crowds).take(MOST_GROUPS).collect()
    }
}

/// Serves one inspector after another, until the game has dropped everything.
pub fn serve(mut door: Door, hub: &Weak<Hub>, reports: &Receiver<Vec<u8>>) {
    while hub.strong_count() > 0 {
        match door.admit() {
            // However it ends, the inspector will try again.
            Some(stream) => _ = converse(stream, hub, reports),
            None => thread::sleep(BETWEEN_ACCEPTS),
        }
        hub.upgrade().into_iter().for_each(|hub| _ = hub.drain(reports));
    }
}

fn converse(stream: TcpStream, hub: &Weak<Hub>, reports: &Receiver<Vec<u8>>) -> io::Result<()> {
    let (mut wire, mut followed, mut heard) = (Wire::new(stream, wire::MOST_REQUEST_BYTES)?, None, Instant::now());
    while heard.elapsed() < wire::PATIENCE {
        let request = wire.receive::<Request>()?.pop();
        let Some(hub) = hub.upgrade() else { break };
        let mut bytes = hub.drain(reports);
        if let Some(Request { search, follow }) = request {
            heard = Instant::now();
            followed = followed.filter(|it: &Followed| {
                it.post.strong_count() > 0 && follow.as_ref().map(|it| it.ticket) == Some(it.ticket)
            });
            followed = followed.or_else(|| Followed::begin(&hub, follow.as_ref()?, &mut bytes));
            let is_present =
                followed.as_ref().and_then(|it| it.post.upgrade()).is_some_and(|it| it.is_present.load(Relaxed));
            bytes.extend(wire::encode(&Report::Census(hub.census(&search), is_present)));
            *lock(&hub.search) = search;
        }
        drop(hub);
        wire.send(&bytes)?;
    }
    Ok(())
}

/// The game records for as long as this lives.
struct Followed {
    post: Weak<Post>,
    ticket: u64,
}

impl Followed {
    fn begin(hub: &Hub, &Follow { ticket, ref target }: &Follow, bytes: &mut Vec<u8>) -> Option<Self> {
        let named = hub.posts().into_iter().filter(|post| post.name == target.post_name);
        let post = named.min_by_key(|post| post.id != target.post)?;
        if let Some(machine) = post.mirror.as_ref().map(|mirror| mirror.copy()) {
            let snapshot = machine.snapshot(ALONE).map(|save| Update::Snapshot(save.to_bytes()));
            for update in [Update::Chart(machine.sources())].into_iter().chain(snapshot) {
                bytes.extend(wire::encode(&Report::Followed(ticket, update)));
            }
        }
        post.is_present.store(true, Relaxed);
        post.agent.store(u64::from(target.generation) << 32 | u64::from(target.index), Relaxed);
        post.ticket.store(ticket, Release);
        Some(Self { post: Arc::downgrade(&post), ticket })
    }
}

impl Drop for Followed {
    fn drop(&mut self) {
        self.post.upgrade().into_iter().for_each(|post| post.ticket.store(0, Release));
    }
}

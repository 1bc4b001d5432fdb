//! Follows the files of a chart, and compiles each edit once for all of its machines.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use playchart_compiler::watch::Watch;
use playchart_core::interpreter::{Bound, Image};
use playchart_core::outline::Outline;

use crate::chart::Version;
use crate::ids::Ids;
use crate::{Chart, Error, Host, live};

/// One user's place in the edits of a chart.
#[derive(Clone)]
pub(crate) struct Follower {
    edits: Arc<Mutex<Edits>>,
    /// The number of the last one that it has heard of.
    seen: u64,
}

struct Edits {
    watch: Watch,
    /// The chart that the game was compiled with, if it was.
    compiled: Option<&'static Outline>,
    /// The last that was good, with its number.
    good: (u64, Arc<Version>),
    /// A later one that was not.
    bad: Option<(u64, Error)>,
}

/// The files that live machines follow. Each is shared, since a game makes such machines one at a time.
static LIVE: Mutex<Vec<LiveFile>> = Mutex::new(Vec::new());
type LiveFile = (PathBuf, &'static Outline, Weak<Mutex<Edits>>);

/// Nothing here is left half done by a panic in a host's `lookup`.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn next_version(image: Image, ids: &Ids, compiled: Option<&Outline>) -> Result<Arc<Version>, Error> {
    let (ids, bound) = (Arc::new(ids.followed_by(&image.outline)), Bound::new(Arc::new(image)));
    let Some(compiled) = compiled else { return Ok(Version::new(bound, ids)) };
    live::check_edit(compiled, &bound.image.outline, &ids)?;
    Ok(Version::new(bound.to_host(compiled)?, ids))
}

impl Follower {
    pub fn open(path: &Path, compiled: Option<&'static Outline>) -> Result<Chart, Error> {
        let mut watch = Watch::new(path);
        let image = watch.compile().map_err(Error::new)?;
        let version = match compiled {
            Some(outline) => next_version(image, &Ids::new(outline), compiled)?,
            None => Version::first(image),
        };
        let edits = Arc::new(Mutex::new(Edits { watch, compiled, good: (0, version.clone()), bad: None }));
        Ok(Chart { version, follower: Some(Self { edits, seen: 0 }) })
    }

    /// Gives the last good edit if the file is being followed already.
    pub fn open_live(path: &Path, compiled: &'static Outline) -> Result<Chart, Error> {
        let (key, mut live) = (std::path::absolute(path).unwrap_or_else(|_| path.into()), lock(&LIVE));
        live.retain(|entry| entry.2.strong_count() > 0);
        let known = live.iter().find(|entry| entry.0 == key && std::ptr::eq(entry.1, compiled));
        if let Some(edits) = known.and_then(|entry| entry.2.upgrade()) {
            let (seen, version) = lock(&edits).good.clone();
            return Ok(Chart { version, follower: Some(Self { edits, seen }) });
        }
        let chart = Self::open(path, Some(compiled))?;
        live.extend(chart.follower.as_ref().map(|follower| (key, compiled, Arc::downgrade(&follower.edits))));
        Ok(chart)
    }
}

impl Edits {
    fn look(&mut self) {
        let Some(compiled) = self.watch.poll() else { return };
        let number = 1 + self.bad.as_ref().map_or(self.good.0, |bad| bad.0);
        match compiled.map_err(Error::new).and_then(|image| next_version(image, &self.good.1.ids, self.compiled)) {
            Ok(version) => (self.good, self.bad) = ((number, version), None),
            Err(error) => self.bad = Some((number, error)),
        }
    }
}

impl Chart {
    /// The chart after the last good edit that this copy has not heard of, bound to the host; else the last bad one.
    pub(crate) fn next_edit<H: Host + ?Sized>(&mut self, host: &H) -> Result<Option<Self>, Error> {
        let Some(follower) = &mut self.follower else { return Ok(None) };
        let mut edits = lock(&follower.edits);
        edits.look();
        if follower.seen < edits.good.0 {
            follower.seen = edits.good.0;
            // The next machine will most likely have the same host, and can share this.
            edits.good.1 = edits.good.1.to_host(host)?;
            return Ok(Some(Self { version: edits.good.1.clone(), follower: Some(follower.clone()) }));
        }
        let Some((number, error)) = edits.bad.as_ref().filter(|bad| follower.seen < bad.0) else { return Ok(None) };
        follower.seen = *number;
        Err(error.clone())
    }
}

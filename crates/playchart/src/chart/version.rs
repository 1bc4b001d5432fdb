//! What all the machines of one text of a chart share.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};

use playchart_core::interpreter::{Bound, Image};

use crate::follow::lock;
use crate::ids::Ids;
use crate::live::RemapCache;
use crate::{Error, EventId, Host};

/// One text of a chart, compiled.
pub(crate) struct ChartVersion {
    pub bound: Bound,
    pub ids: Arc<Ids>,
    /// By the game's id, whether an event can take the short way through `send`. There the id must be the chart's own
    /// too, so that nothing waits for this table.
    pub plain: Box<[bool]>,
    pub remapped: RemapCache,
    /// The outline's strings, once a live machine has read a `str` tag.
    texts: OnceLock<Box<[&'static str]>>,
}

impl ChartVersion {
    pub fn new(bound: Bound, ids: Arc<Ids>) -> Arc<Self> {
        let is_plain =
            |own: &EventId| bound.is_plain(*own) && !bound.image.outline.event_details[own.index()].is_private;
        let plain = (0..).zip(ids.events()).map(|(id, own)| own.filter(is_plain) == Some(EventId(id))).collect();
        Arc::new(Self { bound, ids, plain, remapped: RemapCache::default(), texts: OnceLock::new() })
    }

    pub fn first(image: Image) -> Arc<Self> {
        let ids = Arc::new(Ids::new(&image.outline));
        Self::new(Bound::new(Arc::new(image)), ids)
    }

    pub fn to_host<H: Host + ?Sized>(self: &Arc<Self>, host: &H) -> Result<Arc<Self>, Error> {
        Ok(if self.bound.fits(host) { self.clone() } else { Self::new(self.bound.to_host(host)?, self.ids.clone()) })
    }

    /// The text that the word of a `str` tag stands for.
    pub fn text(&self, word: u64) -> &'static str {
        let strings = self.bound.image.outline.strings.iter();
        self.texts.get_or_init(|| strings.map(|text| intern(text)).collect())[word as usize]
    }
}

/// A compiled chart's text lasts as long as the program, so that of a live one must too. Each is kept only once.
fn intern(text: &str) -> &'static str {
    static KNOWN: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut known = lock(&KNOWN);
    known.get(text).copied().unwrap_or_else(|| {
        let kept = &*String::from(text).leak();
        known.insert(kept);
        kept
    })
}

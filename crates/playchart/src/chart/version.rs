//! What all the machines of one text of a chart share.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};

use playchart_core::interpreter::{Bound, Image, InputPlace, PlainEvent};

use crate::follow::lock;
use crate::ids::Ids;
use crate::live::RemapCache;
use crate::{Error, EventId, Host, InputId};

/// One text of a chart, compiled.
pub(crate) struct ChartVersion {
    pub bound: Bound,
    pub ids: Arc<Ids>,
    /// By the game's id, the events that can take the short way through `send`.
    pub plain_events: Box<[Option<PlainEvent>]>,
    /// By the game's id.
    inputs: Box<[Option<InputPlace>]>,
    pub remapped: RemapCache,
    /// The outline's strings, once a live machine has read a `str` tag.
    texts: OnceLock<Box<[&'static str]>>,
}

impl ChartVersion {
    pub fn new(bound: Bound, ids: Arc<Ids>) -> Arc<Self> {
        let is_public = |own: &EventId| !bound.image.outline.event_details[own.index()].is_private;
        let mut by_own_id = bound.plain_events();
        let plain_events = ids.events().map(|own| by_own_id[own.filter(is_public)?.index()].take()).collect();
        let inputs = ids.inputs().map(|own| Some(bound.image.input_place(own?))).collect();
        Arc::new(Self { bound, ids, plain_events, inputs, remapped: RemapCache::default(), texts: OnceLock::new() })
    }

    pub fn first(image: Image) -> Arc<Self> {
        let ids = Arc::new(Ids::new(&image.outline));
        Self::new(Bound::new(Arc::new(image)), ids)
    }

    #[inline(always)]
    pub fn input(&self, id: InputId) -> Option<&InputPlace> {
        self.inputs.get(id.index())?.as_ref()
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

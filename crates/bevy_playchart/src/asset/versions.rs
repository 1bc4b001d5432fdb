//! Fits each revision of an asset to the game once, for all of its machines.

use std::collections::HashMap;
use std::sync::Arc;

use bevy_asset::{AssetId, AssetPath, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use playchart::{Chart, Error};

use super::ChartAsset;
use crate::kind::{ChartKind, Names, Naming};
use crate::machine::AnyMachine;

/// Where a machine's chart comes from.
#[derive(Clone)]
pub(crate) struct Source<K: ChartKind> {
    pub handle: Handle<ChartAsset>,
    /// What is yet to be loaded as `handle`. A scene is read with no asset server at hand.
    pub unloaded: Option<AssetPath<'static>>,
    /// The one that it runs, once there is one.
    pub version: Option<Arc<ChartVersion<K>>>,
    /// A machine that ran through a rename remembers it, although the version may no longer say `was`.
    pub own_names: Option<Arc<Names<K>>>,
    /// The [`ChartVersions::epoch`] in which it was last up to date.
    pub epoch: u32,
}

impl<K: ChartKind> Source<K> {
    pub fn new(handle: Handle<ChartAsset>) -> Self {
        Self { handle, unloaded: None, version: None, own_names: None, epoch: 0 }
    }

    pub fn for_new_machine(&self) -> Self {
        Self { unloaded: self.unloaded.clone(), ..Self::new(self.handle.clone()) }
    }

    pub fn path(&self) -> Option<&AssetPath<'static>> {
        self.unloaded.as_ref().or(self.handle.path())
    }

    pub fn is_same_asset(&self, other: &Self) -> bool {
        self.path() == other.path() && (self.path().is_some() || self.handle == other.handle)
    }

    pub fn names(&self) -> Option<&Names<K>> {
        self.own_names.as_deref().or_else(|| Some(&self.version.as_ref()?.names))
    }
}

/// A revision that the game can run.
pub(crate) struct ChartVersion<K: ChartKind> {
    pub chart: Chart,
    revision: u64,
    /// A machine that has not started, for new ones to copy.
    pub fresh: AnyMachine<K>,
    pub names: Names<K>,
}

struct Latest<K: ChartKind> {
    /// What the asset was when this epoch began, or when a machine first asked for it.
    seen_revision: u64,
    tried_revision: Option<u64>,
    good: Option<Arc<ChartVersion<K>>>,
}

#[derive(SystemParam)]
pub(crate) struct ChartVersions<'w, 's, K: ChartKind> {
    assets: Option<Res<'w, Assets<ChartAsset>>>,
    server: Option<Res<'w, AssetServer>>,
    latest: Local<'s, HashMap<AssetId<ChartAsset>, Latest<K>>>,
    edits: Local<'s, u32>,
}

impl<K: ChartKind> ChartVersions<'_, '_, K> {
    /// Begins a new epoch if an asset that a machine has asked for has changed or gone, and says so.
    ///
    /// It compares revisions, since Bevy forgets a change that came in a pause.
    pub fn look_for_edits(&mut self) -> bool {
        let mut is_edited = false;
        self.latest.retain(|&id, latest| {
            let revision = self.assets.as_ref().and_then(|assets| assets.get(id)).map(|asset| asset.revision);
            is_edited |= revision != Some(latest.seen_revision);
            revision.inspect(|&revision| latest.seen_revision = revision).is_some()
        });
        *self.edits += u32::from(is_edited);
        is_edited
    }

    /// A machine that is up to date with its asset need not look at it until this changes. It is never zero.
    pub fn epoch(&self) -> u32 {
        *self.edits + 1
    }

    /// Whether this source is loaded, and so an edit to it will begin a new epoch.
    pub fn is_following(&self, source: &Source<K>) -> bool {
        self.latest.contains_key(&source.handle.id())
    }

    /// The last good version, unless the source has it. The first machine to meet a revision that does not `fit` is
    /// also told why.
    pub fn newer_than(
        &mut self,
        source: &mut Source<K>,
        fit: impl FnOnce(&Chart) -> Result<K::Interpreted, Error>,
    ) -> (Option<Arc<ChartVersion<K>>>, Option<Error>) {
        if let Some(server) = &self.server
            && let Some(path) = source.unloaded.take()
        {
            source.handle = server.load(path);
        }
        let Some(asset) = self.assets.as_ref().and_then(|assets| assets.get(&source.handle)) else {
            return (None, None);
        };
        let untried = Latest { seen_revision: asset.revision, tried_revision: None, good: None };
        let latest = self.latest.entry(source.handle.id()).or_insert(untried);
        let mut refusal = None;
        if latest.tried_revision.replace(asset.revision) != Some(asset.revision) {
            match fit(asset) {
                Ok(fresh) => {
                    let fresh = AnyMachine::Interpreted(fresh.into());
                    let (chart, revision) = (asset.chart.clone(), asset.revision);
                    latest.good =
                        Some(Arc::new(ChartVersion { chart, revision, names: K::Naming::names(&fresh), fresh }));
                }
                Err(error) => refusal = Some(error),
            }
        }
        let own_revision = source.version.as_ref().map(|version| version.revision);
        (latest.good.as_ref().filter(|good| Some(good.revision) != own_revision).cloned(), refusal)
    }
}

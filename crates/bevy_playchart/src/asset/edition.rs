//! Fits each revision of an asset to the game once, for all of its machines.

use std::collections::HashMap;
use std::sync::Arc;

use bevy_asset::{AssetId, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use playchart::{Chart, Error};

use super::ChartAsset;
use crate::kind::{ChartKind, Engine, Names};

/// Where a machine's chart comes from.
#[derive(Clone)]
pub(crate) struct Source<K: ChartKind> {
    pub handle: Handle<ChartAsset>,
    /// The one that it runs, once there is one.
    pub edition: Option<Arc<Edition<K>>>,
    /// A machine that ran through a rename remembers it, although the edition may no longer say `was`.
    pub own_names: Option<Arc<Names<K>>>,
}

impl<K: ChartKind> Source<K> {
    pub fn names(&self) -> Option<&Names<K>> {
        self.own_names.as_deref().or_else(|| Some(&self.edition.as_ref()?.names))
    }
}

/// A revision that the game can run.
pub(crate) struct Edition<K: ChartKind> {
    pub chart: Chart,
    revision: u64,
    /// A machine that has not started, for new ones to copy.
    pub fresh: K::Engine,
    pub names: Names<K>,
}

struct Latest<K: ChartKind> {
    tried_revision: Option<u64>,
    good: Option<Arc<Edition<K>>>,
}

#[derive(SystemParam)]
pub(crate) struct Editions<'w, 's, K: ChartKind> {
    assets: Option<Res<'w, Assets<ChartAsset>>>,
    latest: Local<'s, HashMap<AssetId<ChartAsset>, Latest<K>>>,
}

impl<K: ChartKind> Editions<'_, '_, K> {
    pub fn forget_unloaded(&mut self) {
        if let Some(assets) = self.assets.as_ref().filter(|assets| assets.is_changed()) {
            self.latest.retain(|&id, _| assets.contains(id));
        }
    }

    /// The last good edition, unless the source has it. The first machine to meet a revision that does not `fit` is
    /// also told why.
    pub fn newer_than(
        &mut self,
        source: &Source<K>,
        fit: impl FnOnce(&Chart) -> Result<K::Engine, Error>,
    ) -> (Option<Arc<Edition<K>>>, Option<Error>) {
        let Some(asset) = self.assets.as_ref().and_then(|assets| assets.get(&source.handle)) else {
            return (None, None);
        };
        if source.edition.as_ref().is_some_and(|edition| edition.revision == asset.revision) {
            return (None, None);
        }
        let latest = self.latest.entry(source.handle.id()).or_insert(Latest { tried_revision: None, good: None });
        let mut refusal = None;
        if latest.tried_revision.replace(asset.revision) != Some(asset.revision) {
            match fit(asset) {
                Ok(fresh) => {
                    let (chart, revision) = (asset.chart.clone(), asset.revision);
                    latest.good = Some(Arc::new(Edition { chart, revision, names: fresh.names(), fresh }));
                }
                Err(error) => refusal = Some(error),
            }
        }
        let own_revision = source.edition.as_ref().map(|edition| edition.revision);
        (latest.good.as_ref().filter(|good| Some(good.revision) != own_revision).cloned(), refusal)
    }
}

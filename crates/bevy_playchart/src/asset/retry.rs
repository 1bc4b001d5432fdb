//! Loads a broken chart again when a file that it uses is fixed.
//!
//! Bevy learns what an asset depends on only from a load that succeeds. So while a chart is broken, the files that it
//! uses are held as assets of their own, which Bevy does follow.

use std::collections::HashMap;
use std::io;

use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetEvent, AssetId, AssetLoadError, AssetLoadFailedEvent, AssetLoader, AssetPath, AssetServer, Assets,
    Handle, LoadContext,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

use super::ChartAsset;
use super::loader::CompileErrors;

#[derive(Asset, TypePath)]
pub(super) struct UsedFile(Vec<u8>);

#[derive(TypePath)]
pub(super) struct UsedFileLoader;

impl AssetLoader for UsedFileLoader {
    type Asset = UsedFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> io::Result<UsedFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(UsedFile(bytes))
    }
}

pub(super) struct Broken {
    path: AssetPath<'static>,
    /// Each with the bytes that it had when the chart was last tried.
    used: Vec<(Handle<UsedFile>, Option<Vec<u8>>)>,
}

pub(super) fn retry_mended_charts(
    server: Res<AssetServer>,
    files: Res<Assets<UsedFile>>,
    mut failures: MessageReader<AssetLoadFailedEvent<ChartAsset>>,
    mut file_events: MessageReader<AssetEvent<UsedFile>>,
    mut broken: Local<HashMap<AssetId<ChartAsset>, Broken>>,
) {
    for failure in failures.read() {
        let AssetLoadError::AssetLoaderError(cause) = &failure.error else { continue };
        let Some(errors) = cause.error().downcast_ref::<CompileErrors>() else { continue };
        let used = errors.used.iter().map(|(path, bytes)| (server.load(path), bytes.clone())).collect();
        broken.insert(failure.id, Broken { path: failure.path.clone(), used });
    }
    broken.retain(|&id, _| server.get_load_state(id).is_some_and(|state| !state.is_loaded()));
    for event in file_events.read() {
        let (AssetEvent::Added { id } | AssetEvent::Modified { id }) = *event else { continue };
        let Some(UsedFile(now)) = files.get(id) else { continue };
        for chart in broken.values() {
            if chart.used.iter().any(|(file, tried)| file.id() == id && tried.as_ref() != Some(now)) {
                server.reload(&chart.path);
            }
        }
    }
}

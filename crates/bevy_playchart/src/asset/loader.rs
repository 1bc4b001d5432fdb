//! Reads a chart and the files that it uses through the asset server.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fmt, io};

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use playchart::{Chart, Error};

use super::ChartAsset;

#[derive(TypePath)]
pub(super) struct ChartLoader;

/// The bytes of each file that was asked for, or why there are none.
type Files = HashMap<PathBuf, Result<Vec<u8>, String>>;

/// Why a chart did not load.
#[derive(Debug)]
pub(super) struct Mistakes {
    error: Error,
    /// The files that it uses, as they were read.
    pub used: Vec<(AssetPath<'static>, Option<Vec<u8>>)>,
}

impl AssetLoader for ChartLoader {
    type Asset = ChartAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ChartAsset, BevyError> {
        let (root, mut bytes) = (context.path().clone(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let (mut files, mut used) = (Files::from([(root.path().into(), Ok(bytes))]), Vec::new());
        // The compiler cannot wait for a file, so it is run again each time that it has named some more.
        loop {
            let (error, unread) = match compile(root.path(), &files) {
                Ok(chart) => return Ok(chart.into()),
                Err(failure) => failure,
            };
            if unread.is_empty() {
                return Err(Mistakes { error, used }.into());
            }
            for path in unread {
                let asset = AssetPath::from_path_buf(path.clone()).with_source(root.source().clone_owned());
                let bytes = if asset.is_unapproved() {
                    Err("it lies outside the assets".into())
                } else {
                    let bytes = context.read_asset_bytes(&asset).await.map_err(|cause| cause.to_string());
                    used.push((asset, bytes.clone().ok()));
                    bytes
                };
                files.insert(path, bytes);
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["chart"]
    }
}

/// A failure comes with the files that were wanted and have not been asked for yet.
fn compile(root: &Path, files: &Files) -> Result<Chart, (Error, Vec<PathBuf>)> {
    let unread = Mutex::new(Vec::new());
    let read = |path: &Path| match files.get(path) {
        Some(bytes) => bytes.clone().map_err(io::Error::other),
        None => {
            unread.lock().into_iter().for_each(|mut unread| unread.push(path.into()));
            Err(io::ErrorKind::NotFound.into())
        }
    };
    Chart::load_with(root, read).map_err(|error| (error, unread.into_inner().unwrap_or_default()))
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}", self.error)
    }
}

impl std::error::Error for Mistakes {}

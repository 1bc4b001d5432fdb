//! A chart's files, as generated code names them. No path of the computer that generates it goes into the code.

use std::path::{self, Path, PathBuf};

use playchart_compiler::tidy;

use crate::Unit;

pub struct Files {
    /// The chart's own, from the folder of the generated file.
    pub path: String,
    /// Each file's name from the chart's folder, and its text. The chart's own is first.
    pub texts: Vec<(String, String)>,
}

/// The way to `file` from the folder of `from`, with `/` between the parts. From another drive it is the whole path.
fn relative(from: &Path, file: &Path) -> String {
    let absolute = |path: &Path| tidy(&path::absolute(path).unwrap_or_else(|_| path.into()));
    let (from, file) = (absolute(from), absolute(file));
    let way = from.parent().and_then(|folder| pathdiff::diff_paths(&file, folder)).unwrap_or(file);
    way.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

impl Files {
    pub fn of(unit: &Unit<'_>) -> Self {
        let sources = &unit.model.sources;
        let paths = Vec::from_iter(sources.iter().map(|it| it.path.clone().unwrap_or_else(|| PathBuf::from(&it.name))));
        // Git may have changed the ends of lines.
        let texts = sources
            .iter()
            .zip(&paths)
            .map(|(source, path)| (relative(&paths[0], path), source.text().replace("\r\n", "\n")));
        Self { path: relative(unit.options.output.unwrap_or(&paths[0]), &paths[0]), texts: texts.collect() }
    }
}

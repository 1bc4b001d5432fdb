//! Checks each code block by its language, and refuses one in a language that has no check.

use std::fs;
use std::path::PathBuf;

use playchart::{Chart, Save};
use playchart_analysis::lint;
use playchart_compiler::Origin;
use playchart_compiler::source::Source;
use playchart_script::transcript::{self, Session};
use tempfile::TempDir;

use crate::page::{Block, repository};

/// Nothing here runs these.
const OTHER_LANGUAGES: &[&str] = &["c", "cmake", "cpp", "csharp", "js", "json", "lua", "sh", "text", "toml", "xml"];

/// Goes through the blocks of one page in order.
pub struct Reader {
    /// Has each chart so far as `name.chart`, for a later `use` or `reload`.
    folder: TempDir,
    last_chart: Option<PathBuf>,
}

impl Reader {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), last_chart: None }
    }

    pub fn check(&mut self, block: &Block) -> Result<(), String> {
        let code = block.code.as_str();
        if let Some(file) = &block.excerpt_of {
            check_excerpt(code, file)?;
        }
        match (block.info.as_str(), &block.excerpt_of) {
            ("chart", Some(file)) => {
                self.load(repository(file), None)?;
                let script = fs::read_to_string(repository(file).with_extension("play"));
                script.map_or(Ok(()), |script| self.replay(&script))
            }
            ("chart", None) => {
                let path = self.folder.path().join(format!("{}.chart", chart_name(code).unwrap_or("").to_lowercase()));
                fs::write(&path, code).unwrap();
                self.load(path, code.lines().next().and_then(|line| line.strip_prefix("// finds: ")))
            }
            ("play", None) => self.replay(code),
            // The tests of that file check it.
            ("play" | "rust,ignore", Some(_)) => Ok(()),
            // These are doctests.
            ("rust" | "rust,no_run" | "rust,compile_fail", _) => Ok(()),
            ("json", _) if code.contains("\"format\"") => {
                Save::from_bytes(code.as_bytes()).map(drop).map_err(|error| error.to_string())
            }
            ("text", _) if looks_runnable(code) => Err("mark this block as `chart`, `play` or `rust`".into()),
            (language, _) if OTHER_LANGUAGES.contains(&language) => Ok(()),
            (language, _) => Err(format!("no test checks a block marked `{language}`")),
        }
    }

    fn load(&mut self, path: PathBuf, expected_warning: Option<&str>) -> Result<(), String> {
        let checked = playchart_compiler::check(Origin::file(&path));
        self.last_chart = Some(path);
        let warnings = lint(&checked.map_err(|report| report.to_string())?);
        if !warnings.iter().map(|warning| warning.name).eq(expected_warning) {
            let messages: Vec<_> = warnings.iter().map(|warning| &warning.message).collect();
            return Err(format!("the chart's warnings are {messages:?}"));
        }
        Ok(())
    }

    fn replay(&self, script: &str) -> Result<(), String> {
        let path = self.last_chart.as_ref().ok_or("there is no chart above this transcript")?;
        let (chart, mut printed) = (Chart::load(path).map_err(|error| error.to_string())?, Vec::new());
        let source = Source::new(String::new(), Some(path.with_extension("play")), script.into());
        let ended = transcript::run(&mut Session::new(&chart), &source, &mut printed);
        ended.map_err(|error| format!("the script stops: {error:?}"))?;
        if printed != script.as_bytes() {
            return Err(format!("the script prints\n{}", String::from_utf8_lossy(&printed)));
        }
        Ok(())
    }
}

/// An excerpt is a run of the file's lines, at any indentation.
fn check_excerpt(code: &str, file: &str) -> Result<(), String> {
    let whole = fs::read_to_string(repository(file)).map_err(|error| format!("`{file}`: {error}"))?;
    let unindented = |text: &str| text.lines().fold(String::from("\n"), |lines, line| lines + line.trim() + "\n");
    unindented(&whole).contains(&unindented(code)).then_some(()).ok_or(format!("`{file}` does not have these lines"))
}

fn chart_name(code: &str) -> Option<&str> {
    code.lines().find_map(|line| line.strip_prefix("chart ")?.split_whitespace().next())
}

fn looks_runnable(code: &str) -> bool {
    code.lines().any(|line| ["chart ", "state ", "fn ", "  enter "].iter().any(|start| line.starts_with(start)))
        && !code.contains('→')
}

//! Follows the links that stay in the repository.

use std::fs;

use crate::page::{Link, Page};

pub fn check(page: &Page, link: &Link) -> Result<(), String> {
    if link.target.starts_with("https://") || link.target.starts_with("http://") {
        return Ok(());
    }
    let (file, anchor) = link.target.split_once('#').unwrap_or((&link.target, ""));
    let path = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
    if !path.exists() {
        return Err(format!("there is no file `{file}`"));
    }
    if !anchor.is_empty() && !Page::read(&path).anchors.iter().any(|found| found == anchor) {
        return Err(format!("there is no heading for `{}`", link.target));
    }

    // A name that links to a Rust file is defined there, unless it is the file's own.
    let name = link.code.rsplit("::").next().unwrap();
    if file.ends_with(".rs") && !name.is_empty() && !file.ends_with(name) {
        let source = fs::read_to_string(&path).unwrap();
        let words: Vec<_> = source.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        if !words.windows(2).any(|pair| ["fn", "struct", "enum", "trait"].contains(&pair[0]) && pair[1] == name) {
            return Err(format!("`{file}` does not define `{name}`"));
        }
    }
    Ok(())
}

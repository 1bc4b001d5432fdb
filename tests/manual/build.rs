//! Finds the pages, and hands each to rustdoc, which merges their Rust examples into one program.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut pages = Vec::new();
    // `cargo package` builds a copy that has no repository around it.
    if root.join("tests/manual").is_dir() {
        find_pages(&root, "", &mut pages);
    }
    pages.sort();

    // Watching the root would watch `target` too.
    println!("cargo::rerun-if-changed={}", root.join("docs").display());
    let mut code =
        format!("/// Every page, from the root of the repository.\npub const PAGES: &[&str] = &{pages:?};\n");
    for page in &pages {
        let path = root.join(page);
        println!("cargo::rerun-if-changed={}", path.display());
        // The Bevy crate compiles its own examples, so that this one need not build Bevy.
        if page != "docs/bevy.md" && !page.starts_with("crates/bevy_playchart/") {
            let module = page.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
            writeln!(code, "#[cfg(doctest)]\n#[doc = include_str!({path:?})]\nmod {module} {{}}").unwrap();
        }
    }
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("pages.rs"), code).unwrap();
}

/// A page is a Markdown file at the root or under `docs`, or a README anywhere. Links are not followed.
fn find_pages(root: &Path, folder: &str, pages: &mut Vec<String>) {
    for entry in fs::read_dir(root.join(folder)).unwrap().map(Result::unwrap) {
        let (name, kind) = (entry.file_name().to_string_lossy().into_owned(), entry.file_type().unwrap());
        if kind.is_dir() && !name.starts_with('.') && !["target", "node_modules", "build"].contains(&name.as_str()) {
            find_pages(root, &format!("{folder}{name}/"), pages);
        } else if kind.is_file()
            && name.ends_with(".md")
            && (folder.is_empty() || folder.starts_with("docs/") || name == "README.md")
        {
            pages.push(format!("{folder}{name}"));
        }
    }
}

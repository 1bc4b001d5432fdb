//! Tests the manual's pages against the product.
//!
//! | A block marked | Must |
//! |---|---|
//! | `chart` | compile with no warning, or with the one that a first line `// finds: NAME` expects |
//! | `play` | be a transcript of the chart above it |
//! | `rust` | pass as a doctest |
//!
//! Under a comment `<!-- from PATH -->`, a block must be an excerpt of that file, and only there can it be `rust,ignore`.
//! If that file is a chart with a `.play` beside it, the script must be its transcript.

mod blocks;
mod links;
mod page;

use page::{Page, repository};
use playchart_manual::PAGES;

fn mistakes(page: &Page) -> Vec<String> {
    let mut reader = blocks::Reader::new();
    let blocks = page.blocks.iter().map(|block| (block.line, reader.check(block)));
    let links = page.links.iter().map(|link| (link.line, links::check(page, link)));
    blocks.chain(links).filter_map(|(line, checked)| Some(format!("{line}: {}", checked.err()?))).collect()
}

#[test]
fn every_block_and_link_is_right() {
    assert!(PAGES.contains(&"README.md") && PAGES.contains(&"docs/tutorial.md"));
    let mut report = String::new();
    for name in PAGES {
        report.extend(mistakes(&Page::read(&repository(name))).iter().map(|mistake| format!("{name}:{mistake}\n")));
    }
    assert!(report.is_empty(), "\n{report}");
}

#[test]
fn the_readme_leads_to_every_page() {
    let links = Page::read(&repository("README.md")).links;
    for name in PAGES.iter().filter(|name| name.starts_with("docs/")) {
        assert!(links.iter().any(|link| link.target == *name), "the README does not link to {name}");
    }
}

#[test]
fn the_bevy_crate_compiles_the_page_that_is_left_to_it() {
    let source = std::fs::read_to_string(repository("crates/bevy_playchart/src/lib.rs")).unwrap_or_default();
    let includes_it = source.lines().any(|line| line.contains("include_str!") && line.contains("docs/bevy.md"));
    assert_eq!(includes_it, PAGES.contains(&"docs/bevy.md"));
}

#[test]
fn each_kind_of_mistake_is_found() {
    let lamp = "```chart\nchart Lamp { state Off; }\n```\n";
    for (text, expected) in [
        ("```chart\nchart Lamp { initial On; state Off; }\n```", "1: error"),
        ("```chart\nchart Lamp { event Flip; state Off; }\n```", "1: the chart's warnings"),
        ("```chart\n// finds: unused\nchart Lamp { state Off; }\n```", "1: the chart's warnings"),
        ("- a list\n\n  ~~~chart\n  chart {\n  ~~~", "3: error"),
        ("```play\nstart\n```", "1: there is no chart"),
        (&format!("{lamp}```play\nstart\n  enter On\n```"), "4: the script prints"),
        (&format!("{lamp}```play\nsend Flip\n```"), "4: the script stops"),
        (&lamp.replacen("chart", "text", 1), "1: mark this block"),
        (&lamp.replacen("chart", "chrat", 1), "1: no test checks"),
        ("```\nunmarked\n```", "1: no test checks"),
        ("    indented", "1: no test checks"),
        ("```rust,ignore\nskipped();\n```", "1: no test checks"),
        ("<!-- from tests/manual/build.rs -->\n```rust,ignore\nskipped();\n```", "2: `tests/manual/build.rs` does not"),
        ("```json\n{ \"format\": 1 }\n```", "1: "),
        ("[gone](gone.md)", "1: there is no file"),
        ("[`undefined`]", "1: there is no file"),
        ("<img src=\"gone.svg\">", "1: there is no file"),
        ("[gone](docs/tutorial.md#gone)", "1: there is no heading"),
        ("[`find`](tests/manual/build.rs)", "1: `tests/manual/build.rs` does not define"),
    ] {
        let found = mistakes(&Page::parse(&repository("README.md"), text));
        assert!(found.len() == 1 && found[0].starts_with(expected), "{text}\n{found:?}");
    }
}

#[test]
fn anchors_are_those_of_github() {
    let page = Page::parse(&repository("README.md"), "# `when` and `else`\n## C and C++\n## `no_std`\n## C and C++");
    assert_eq!(page.anchors, ["when-and-else", "c-and-c", "no_std", "c-and-c-1"]);
}

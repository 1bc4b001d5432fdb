//! Lists the public interface from the rendered docs, which hold exactly what is promised: re-exports are followed there,
//! and hidden items left out. `.ci/interface` renders them first.

use std::path::Path;
use std::{env, fs};

use html5gum::{Token, Tokenizer};

/// Each listing's name, and the folder of its pages.
const CRATES: &[(&str, &str)] =
    &[("playchart", "playchart"), ("bevy_playchart", "bevy_playchart"), ("generated", "playchart_interface")];

/// The text of an element that declares something, with the heading of the page's section that it is in.
struct Declaration {
    section: String,
    tag: String,
    text: String,
}

fn declarations(html: &str) -> Vec<Declaration> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let (mut found, mut section) = (Vec::new(), String::new());
    let (mut open, mut is_in_toggle) = (None::<Declaration>, false);
    for Ok(token) in Tokenizer::new(html) {
        match (token, &mut open) {
            (Token::StartTag(tag), None) => {
                let attribute = |name: &str| tag.attributes.get(name.as_bytes()).map(|it| text(it)).unwrap_or_default();
                let (name, class) = (text(&tag.name), attribute("class"));
                if name == "h2" && class.contains("section-header") {
                    section = attribute("id");
                } else if class == "code-header" || class.contains("item-decl") {
                    open = Some(Declaration { section: section.clone(), tag: name, text: String::new() });
                }
            }
            (Token::StartTag(tag), Some(open)) => {
                is_in_toggle |= *tag.name == b"summary";
                open.text.extend((*tag.name == b"div").then_some('\n'));
            }
            (Token::String(part), Some(open)) if !is_in_toggle => open.text += &text(&part),
            (Token::EndTag(tag), Some(declaration)) if *tag.name == declaration.tag.as_bytes() => {
                found.extend(open.take());
            }
            (Token::EndTag(tag), Some(open)) => {
                is_in_toggle &= *tag.name != b"summary";
                open.text.extend((*tag.name == b"div").then_some('\n'));
            }
            _ => {}
        }
    }
    found
}

fn on_one_line(text: &str) -> String {
    let line = text.replace('ⓘ', "").split_whitespace().collect::<Vec<_>>().join(" ");
    line.replace("( ", "(").replace(", )", ")").trim_end_matches(',').into()
}

/// One item: its declaration, then its `impl` blocks in sorted order.
fn list_page(html: &str) -> String {
    let (mut item, mut blocks) = (Vec::new(), Vec::<Vec<String>>::new());
    for Declaration { section, tag, text } in declarations(html) {
        let line = on_one_line(&text);
        match (&*section, &*tag) {
            (_, "pre") => item.extend(text.lines().filter(|line| !line.trim().is_empty()).map(String::from)),
            ("implementations" | "trait-implementations", "h3") => blocks.push(vec![line]),
            ("synthetic-implementations", "h3") if line.contains("Send for") || line.contains("Sync for") => {
                blocks.push(vec![line]);
            }
            ("implementations", "h4") => blocks.last_mut().unwrap().push(format!("    {line}")),
            ("trait-implementations", "h4") if line.starts_with("type ") => {
                blocks.last_mut().unwrap().push(format!("    {line}"));
            }
            _ => {}
        }
    }
    blocks.iter_mut().for_each(|block| block[1..].sort());
    blocks.sort();
    item.into_iter().chain(blocks.into_iter().flatten()).map(|line| line + "\n").collect()
}

fn list_module(folder: &Path, module: &str) -> String {
    let entries = fs::read_dir(folder).unwrap_or_else(|cause| panic!("{}: {cause}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort_by_key(|path| (path.is_dir(), path.clone()));
    let list = |path: &std::path::PathBuf| {
        let name = path.file_name()?.to_str()?;
        if path.is_dir() {
            return Some(list_module(path, &format!("{module}::{name}")));
        }
        // A page that only redirects declares nothing.
        let item = name.strip_suffix(".html")?.split_once('.')?.1;
        let page = list_page(&fs::read_to_string(path).unwrap());
        (!page.is_empty()).then(|| format!("// {module}::{item}\n{page}\n"))
    };
    paths.iter().filter_map(list).collect()
}

#[test]
#[ignore = "it reads the rendered docs"]
fn the_public_interface_is_as_listed() {
    let docs = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("doc");
    for (name, folder) in CRATES {
        let (actual, path) = (list_module(&docs.join(folder), name), format!("{name}.txt"));
        if env::var_os("UPDATE").is_some() {
            fs::write(&path, &actual).unwrap();
        }
        let listed = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let difference =
            listed.lines().chain(["(the end)"]).zip(actual.lines().chain(["(the end)"])).find(|it| it.0 != it.1);
        if let Some((listed, actual)) = difference {
            panic!(
                "{path} has\n    {listed}\nwhere the docs have\n    {actual}\nIf that is meant: UPDATE=1 .ci/interface"
            );
        }
    }
}

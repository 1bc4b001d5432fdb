//! Reads a page as GitHub does.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    pub links: Vec<Link>,
    pub anchors: Vec<String>,
}

pub struct Block {
    pub line: usize,
    /// What follows the opening fence.
    pub info: String,
    pub code: String,
    /// The file that a comment `<!-- from PATH -->` just above it names.
    pub excerpt_of: Option<String>,
}

pub struct Link {
    pub line: usize,
    pub target: String,
    /// What its text has in backticks.
    pub code: String,
}

impl Page {
    pub fn read(path: &Path) -> Self {
        Self::parse(path, &fs::read_to_string(path).unwrap())
    }

    pub fn parse(path: &Path, text: &str) -> Self {
        let mut page = Self { path: path.to_owned(), ..Self::default() };
        let (mut words, mut code) = (String::new(), String::new());
        let parser = Parser::new_with_broken_link_callback(text, Options::ENABLE_TABLES, Some(undefined_reference));
        for (event, range) in parser.into_offset_iter() {
            let above = &text[..range.start];
            let line = || above.matches('\n').count() + 1;
            match event {
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::End(TagEnd::Heading(_)) => page.add_anchor(&words),
                Event::Start(Tag::CodeBlock(kind)) => {
                    words.clear();
                    let info = if let CodeBlockKind::Fenced(info) = kind { info.into_string() } else { String::new() };
                    page.blocks.push(Block { line: line(), info, code: String::new(), excerpt_of: file_named(above) });
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.last_mut().unwrap().code.clone_from(&words),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    code.clear();
                    page.links.push(Link { line: line(), target: dest_url.into_string(), code: String::new() });
                }
                Event::End(TagEnd::Link) => page.links.last_mut().unwrap().code.clone_from(&code),
                Event::Html(html) | Event::InlineHtml(html) => {
                    let targets = ["src=\"", "srcset=\"", "href=\""].iter().flat_map(|key| html.split(key).skip(1));
                    let targets = targets.map(|rest| rest.split('"').next().unwrap().to_owned());
                    page.links.extend(targets.map(|target| Link { line: line(), target, code: String::new() }));
                }
                Event::Text(text) => words += &text,
                Event::Code(text) => {
                    words += &text;
                    code = text.into_string();
                }
                _ => {}
            }
        }
        page
    }

    fn add_anchor(&mut self, heading: &str) {
        let mut plain = heading.to_lowercase().replace(' ', "-");
        plain.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        let numbered = (1..).map(|number| format!("{plain}-{number}"));
        let anchor = [plain.clone()].into_iter().chain(numbered).find(|anchor| !self.anchors.contains(anchor));
        self.anchors.extend(anchor);
    }
}

/// Makes it a link to nowhere, unless it is only words in brackets.
fn undefined_reference(link: BrokenLink<'_>) -> Option<(CowStr<'_>, CowStr<'_>)> {
    (link.link_type != LinkType::Shortcut || link.reference.starts_with('`')).then_some((link.reference, "".into()))
}

fn file_named(above: &str) -> Option<String> {
    let comment = above.trim_end().lines().next_back()?.trim();
    Some(comment.strip_prefix("<!-- from ")?.strip_suffix(" -->")?.to_owned())
}

//! The SVG elements that a picture is made of.

use playchart_core::outline::RuleId;

use super::geometry::{Point, Rect, point};
use super::text::{Block, ICON_WIDTH, Paragraph};
use crate::diagram::escape_xml;
use crate::diagram::phrase::Tone;

/// Ten pixels wide and twelve high, from the top left corner of a line of text.
const PADLOCK: &str = "m1.6 6.8v-1.4a3.2 3.2 0 0 1 6.4 0v1.4h.4a1.2 1.2 0 0 1 1.2 1.2v4a1.2 1.2 0 0 1-1.2 1.2h-7.2\
    a1.2 1.2 0 0 1-1.2-1.2v-4a1.2 1.2 0 0 1 1.2-1.2zm1.4 0h3.6v-1.4a1.8 1.8 0 0 0-3.6 0z";

/// A plus in a square, placed in the same way.
const PLUS: &str = "m.5 3.5h9v9h-9zm2 4.5h5m-2.5-2.5v5";

/// A name and a value.
pub type Attribute = (&'static str, String);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
}

/// To a tenth of a pixel.
pub fn number(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}

pub fn rect(class: &str, rect: Rect, radius: f64) -> String {
    let [x, y, width, height] = [rect.at.x, rect.at.y, rect.size.x, rect.size.y].map(number);
    format!(r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#)
}

pub fn rule_attribute(rules: &[RuleId]) -> Option<Attribute> {
    let ids: Vec<String> = rules.iter().map(|rule| rule.0.to_string()).collect();
    (!ids.is_empty()).then(|| ("data-rule", ids.join(" ")))
}

pub fn group(attributes: &[Attribute], inside: &str) -> String {
    let attributes: String = attributes.iter().map(|(name, value)| format!(r#" {name}="{value}""#)).collect();
    format!("<g{attributes}>{inside}</g>")
}

/// `at` is the block's top left corner, or the middle of its top.
pub fn block(block: &Block, mut at: Point, align: Align) -> String {
    let mut svg = String::new();
    for next in &block.paragraphs {
        svg += &paragraph(next, at, align);
        at.y += next.size.y;
    }
    svg
}

fn paragraph(paragraph: &Paragraph, mut at: Point, align: Align) -> String {
    let mut svg =
        paragraph.whole.as_ref().map_or(String::new(), |whole| format!("<title>{}</title>", escape_xml(whole)));
    if let Some(tone) = paragraph.icon {
        let (class, outline) = if tone == Tone::Lock { ("padlock", PADLOCK) } else { ("plus", PLUS) };
        svg += &format!(r#"<path class="{class}" d="M{} {}{outline}"/>"#, number(at.x), number(at.y));
        at = at + point(ICON_WIDTH, 0.0);
    }
    let line_height = paragraph.size.y / paragraph.lines.len() as f64;
    let anchor = if align == Align::Centre { r#" text-anchor="middle""# } else { "" };
    for (index, line) in paragraph.lines.iter().enumerate() {
        let x = at.x + if index == 0 { 0.0 } else { paragraph.hang };
        let baseline = at.y + line_height * (index as f64 + 0.77);
        svg += &format!(r#"<text x="{}" y="{}"{anchor}>"#, number(x), number(baseline));
        svg.extend(line.iter().map(|(tone, text)| run(*tone, text)));
        svg += "</text>";
    }
    let rules = rule_attribute(&paragraph.rules);
    if rules.is_none() && paragraph.whole.is_none() { svg } else { group(rules.as_slice(), &svg) }
}

fn run(tone: Tone, text: &str) -> String {
    let class = match tone {
        Tone::Plain => return escape_xml(text),
        Tone::Title => "title",
        Tone::Event => "event",
        Tone::Quiet | Tone::Folded => "quiet",
        Tone::Force => "force-word",
        Tone::Stack => "stack-word",
        Tone::Lock => "lock-word",
    };
    format!(r#"<tspan class="{class}">{}</tspan>"#, escape_xml(text))
}

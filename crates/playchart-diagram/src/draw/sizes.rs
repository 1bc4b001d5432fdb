//! The text of each node and edge, and the room that it needs.

use super::geometry::{Point, point};
use super::text::{Block, HANG};
use crate::diagram::phrase::{Phrase, Tone, abridge};
use crate::diagram::{Diagram, Node, Shape};

/// Between a box's border and its text.
pub const INSET: Point = point(14.0, 9.0);
/// Between a title and the notes under it.
pub const TITLE_GAP: f64 = 3.0;
const LABEL_MARGIN: Point = point(4.0, 2.0);
const MAX_NOTES: usize = 12;
const MAX_LABEL_PHRASES: usize = 5;

/// A diagram with its text measured. The lists run parallel to its nodes and edges.
pub struct Measured<'a> {
    pub diagram: &'a Diagram,
    pub captions: Vec<Caption>,
    pub labels: Vec<Block>,
}

/// The text in a node.
#[derive(Clone)]
pub struct Caption {
    pub title: Block,
    pub notes: Block,
}

impl<'a> Measured<'a> {
    pub fn new(diagram: &'a Diagram) -> Self {
        let labels =
            diagram.edges.iter().map(|edge| Block::new(&abridge(edge.label.clone(), MAX_LABEL_PHRASES), 170.0, 0.0));
        Self { diagram, captions: diagram.nodes.iter().map(Caption::new).collect(), labels: labels.collect() }
    }

    /// The least size of a node, leaving its children aside.
    pub fn node_size(&self, node: usize) -> Point {
        let text = self.captions[node].size();
        match self.diagram.nodes[node].shape {
            Shape::Page => Point::default(),
            Shape::Initial => point(12.0, 12.0),
            Shape::History => point(26.0, 26.0),
            Shape::Choice | Shape::Any | Shape::Pop => point(text.x + 22.0, 22.0),
            Shape::Final => point((text.x + 2.0 * INSET.x + 8.0).max(72.0), text.y + 2.0 * INSET.y + 6.0),
            _ => point((text.x + 2.0 * INSET.x).max(72.0), text.y + 2.0 * INSET.y),
        }
    }

    pub fn label_size(&self, edge: usize) -> Option<Point> {
        let label = &self.labels[edge];
        (!label.paragraphs.is_empty()).then(|| label.size + LABEL_MARGIN * 2.0)
    }
}

impl Caption {
    fn new(node: &Node) -> Self {
        let tone = match node.shape {
            Shape::History | Shape::Choice => Tone::Event,
            Shape::Any => Tone::Quiet,
            Shape::Pop => Tone::Stack,
            _ => Tone::Title,
        };
        let title = (!node.title.is_empty()).then(|| Phrase::new(tone, &node.title));
        let notes_width = if node.children.is_empty() { 220.0 } else { 340.0 };
        Self {
            title: Block::new(title.as_slice(), 300.0, 0.0),
            notes: Block::new(&abridge(node.notes.clone(), MAX_NOTES), notes_width, HANG),
        }
    }

    pub fn size(&self) -> Point {
        let (title, notes) = (self.title.size, self.notes.size);
        point(title.x.max(notes.x), title.y + if notes.y > 0.0 { TITLE_GAP + notes.y } else { 0.0 })
    }
}

//! What the layout knows of each node before it is placed, and what makes one arrangement better than another.

use super::arrangement::Arrangement;
use super::geometry::{Padding, Point, Rect, point};
use super::memory::{self, LayoutMemory, Place, RunCache};
use super::order::Order;
use super::sizes::Measured;
use crate::diagram::Shape;

/// Between a node's border and its children.
const MARGIN: f64 = 18.0;
pub const REGION_GAP: f64 = 10.0;
/// How much dearer an arrangement is if its boxes have moved by as much as they are spread.
const DRIFT_COST: f64 = 4.0;

/// Its lists run parallel to the diagram's nodes.
pub struct Parts<'a> {
    pub measured: &'a Measured<'a>,
    pub order: &'a Order,
    /// The least size of a leaf, and of a closed node once its inside is arranged.
    pub sizes: Vec<Point>,
    /// The edges of which it is the container, and those that come to it from inside.
    pub edges_in: Vec<Vec<usize>>,
    /// How many edges end at its near side, and at its far side.
    pub degrees: Vec<[usize; 2]>,
    pub open: Vec<bool>,
    /// Whether its inside runs in the direction that suits it less.
    pub turned: Vec<bool>,
    /// A name that outlasts edits.
    pub keys: Vec<String>,
    /// Where it was in the layout before, if it was there.
    pub before: Vec<Option<Place>>,
    pub runs: &'a RunCache,
    /// The width of the window over its height. With none, the picture is for a document.
    pub aspect: Option<f64>,
}

impl<'a> Parts<'a> {
    pub fn new(measured: &'a Measured<'a>, order: &'a Order, aspect: Option<f64>, memory: &'a LayoutMemory) -> Self {
        let (diagram, count) = (measured.diagram, measured.diagram.nodes.len());
        let keys = memory::keys(diagram);
        let mut parts = Self {
            measured,
            order,
            sizes: (0..count).map(|node| measured.node_size(node)).collect(),
            edges_in: vec![Vec::new(); count],
            degrees: vec![[0; 2]; count],
            open: vec![false; count],
            turned: vec![false; count],
            before: keys.iter().map(|key| memory.places.get(key).copied()).collect(),
            keys,
            runs: &memory.runs,
            aspect,
        };
        for (index, edge) in diagram.edges.iter().enumerate() {
            let container = diagram.container(edge);
            parts.edges_in[if diagram.encloses(edge.to, edge.from) { edge.to } else { container }].push(index);
            for (end, is_far) in [(edge.from, !order.backward[index]), (edge.to, order.backward[index])] {
                parts.degrees[end][usize::from(is_far)] += 1;
                diagram.crossed(edge, end).for_each(|around| parts.open[around] = true);
            }
        }
        // Closing a node would rearrange its inside.
        for (node, before) in parts.before.iter().enumerate() {
            parts.open[node] |=
                before.is_some_and(|it| it.is_open == Some(true)) && !diagram.nodes[node].children.is_empty();
        }
        parts
    }

    pub fn padding(&self, node: usize) -> Padding {
        let (side, top) = match self.measured.diagram.nodes[node].shape {
            Shape::Page => (12.0, 12.0),
            Shape::Parallel if !self.open[node] => (REGION_GAP, self.measured.node_size(node).y),
            _ => (MARGIN, self.measured.node_size(node).y + 4.0),
        };
        Padding { top, left: side, right: side, bottom: side }
    }

    /// The area of a size, made greater the less it has the wanted shape.
    pub fn bulk(&self, size: Point) -> f64 {
        let Point { x, y } = size + point(60.0, 80.0);
        // In a document a large picture is shrunk to the width of the text, so there it is better upright.
        let ideal = self.aspect.unwrap_or((1000.0 / (x * y).sqrt()).clamp(0.8, 1.3));
        x * y * (x / y / ideal).max(ideal * y / x).sqrt()
    }

    /// The factor, at least one, by which moving these nodes from their earlier places raises a cost.
    pub fn drift_factor(&self, boxes: impl Iterator<Item = (usize, Rect)>) -> f64 {
        let moves: Vec<_> = boxes.filter_map(|(node, rect)| Some((self.before[node]?.rect, rect))).collect();
        1.0 + DRIFT_COST * memory::drift(&moves)
    }

    pub fn cost(&self, arrangement: &Arrangement) -> f64 {
        (self.bulk(arrangement.size) + arrangement.edge_cost()) * self.drift_factor(arrangement.boxes.iter().copied())
    }

    /// The cost of the whole picture. In a window, what counts is how far it must shrink to fit.
    pub fn page_cost(&self, whole: &Arrangement) -> f64 {
        let Point { x, y } = whole.size;
        self.aspect.map_or_else(|| self.cost(whole), |aspect| (x * x / aspect).max(y * y * aspect) + whole.edge_cost())
    }
}

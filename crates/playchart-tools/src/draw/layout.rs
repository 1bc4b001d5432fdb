//! Where everything goes.
//!
//! A node whose border no edge crosses is *closed*. Its inside is arranged alone, in the direction that suits it, and is
//! then one plain box to the nodes around it. The inside of an open node is arranged together with its surroundings.

use std::collections::HashMap;

use super::elk::{Flow, Padding, Run};
use super::geometry::{Point, Rect, point};
use super::sizes::{INSET, Measured};
use super::tiles;
use crate::diagram::{PAGE, Shape};

/// Between a node's border and its children.
const MARGIN: f64 = 18.0;
/// With more nodes and edges than this, speed comes before trying alternatives.
const LARGE: usize = 300;

/// The finished layout. Its lists run parallel to the diagram's nodes and edges.
pub struct Layout {
    pub boxes: Vec<Rect>,
    /// How far the caption of a node with children is moved to the right, out of the way of edges.
    pub indents: Vec<f64>,
    pub routes: Vec<Route>,
}

#[derive(Clone, Default)]
pub struct Route {
    pub points: Vec<Point>,
    pub label: Option<Rect>,
}

/// The inside of a closed node, down to the next closed ones, relative to its own corner.
#[derive(Default)]
pub struct Arrangement {
    pub size: Point,
    pub boxes: Vec<(usize, Rect)>,
    pub indents: Vec<(usize, f64)>,
    pub routes: Vec<(usize, Route)>,
}

/// What is known of each node before it is placed.
pub struct Parts<'a> {
    pub measured: &'a Measured<'a>,
    /// The least size of a leaf, and of a closed node once its inside is arranged.
    pub sizes: Vec<Point>,
    /// The edges of which it is the container.
    pub edges_in: Vec<Vec<usize>>,
    /// How many edges start or end at it.
    pub degrees: Vec<usize>,
    pub is_large: bool,
    open: Vec<bool>,
}

pub fn lay_out(measured: &Measured<'_>) -> Result<Layout, String> {
    let (nodes, edges) = (&measured.diagram.nodes, &measured.diagram.edges);
    let mut parts = Parts::new(measured);
    let mut insides = Vec::new();
    for node in (0..nodes.len()).rev() {
        if !parts.open[node] && !nodes[node].children.is_empty() {
            let inside = parts.arrange(node)?;
            parts.sizes[node] = parts.size_around(node, &inside);
            insides.push((node, inside));
        }
    }
    let mut layout = Layout {
        boxes: vec![Rect { at: Point::default(), size: parts.sizes[PAGE] }; nodes.len()],
        indents: vec![0.0; nodes.len()],
        routes: vec![Route::default(); edges.len()],
    };
    for (node, inside) in insides.into_iter().rev() {
        let outer = layout.boxes[node];
        let origin = outer.at + point((outer.size.x - inside.size.x) / 2.0, parts.padding(node).top);
        inside.boxes.iter().for_each(|&(node, rect)| layout.boxes[node] = rect.moved(origin));
        inside.indents.iter().for_each(|&(node, indent)| layout.indents[node] = indent);
        for (edge, Route { points, label }) in inside.routes {
            let points = points.into_iter().map(|point| point + origin).collect();
            layout.routes[edge] = Route { points, label: label.map(|label| label.moved(origin)) };
        }
    }
    Ok(layout)
}

impl<'a> Parts<'a> {
    fn new(measured: &'a Measured<'a>) -> Self {
        let (diagram, count) = (measured.diagram, measured.diagram.nodes.len());
        let mut parts = Self {
            measured,
            sizes: (0..count).map(|node| measured.node_size(node)).collect(),
            edges_in: vec![Vec::new(); count],
            degrees: vec![0; count],
            is_large: count + diagram.edges.len() > LARGE,
            open: vec![false; count],
        };
        for (index, edge) in diagram.edges.iter().enumerate() {
            let container = diagram.container(edge);
            // ELK counts an edge to a state around its source as lying in that state.
            let outward = diagram.lineage(edge.from).skip(1).any(|around| around == edge.to);
            parts.edges_in[if outward { edge.to } else { container }].push(index);
            for end in [edge.from, edge.to] {
                parts.degrees[end] += 1;
                let crossed = diagram.lineage(end).skip(1).take_while(|&around| around != container);
                crossed.for_each(|around| parts.open[around] = true);
            }
        }
        parts
    }

    fn padding(&self, node: usize) -> Padding {
        let (side, top) = match self.measured.diagram.nodes[node].shape {
            Shape::Page => (12.0, 12.0),
            Shape::Parallel => (tiles::GAP, self.measured.node_size(node).y),
            _ => (MARGIN, self.measured.node_size(node).y + 4.0),
        };
        Padding { top, left: side, right: side, bottom: side }
    }

    fn size_around(&self, node: usize, inside: &Arrangement) -> Point {
        let Padding { top, left, right, bottom } = self.padding(node);
        point((left + inside.size.x + right).max(self.sizes[node].x).ceil(), (top + inside.size.y + bottom).ceil())
    }

    /// The better of two directions.
    fn arrange(&self, root: usize) -> Result<Arrangement, String> {
        let node = &self.measured.diagram.nodes[root];
        if self.edges_in[root].is_empty() && !node.children.iter().any(|&child| self.open[child]) {
            let least_width = self.sizes[root].x - 2.0 * self.padding(root).left;
            return Ok(tiles::arrange(&node.children, &self.sizes, least_width));
        }
        match self.arrange_toward(root, Flow::Down) {
            Ok(down) if self.is_large && down.boxes.len() > 40 => Ok(down),
            Ok(down) => Ok(match self.arrange_toward(root, Flow::Right) {
                Ok(right) if ugliness(&right) < ugliness(&down) => right,
                _ => down,
            }),
            Err(_) => self.arrange_toward(root, Flow::Right),
        }
    }

    /// ELK knows nothing of captions, so an open node that leaves its own no clear room is widened for another run.
    fn arrange_toward(&self, root: usize, flow: Flow) -> Result<Arrangement, String> {
        let mut paddings = HashMap::new();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            for &child in self.measured.diagram.nodes[node].children.iter().filter(|&&child| self.open[child]) {
                paddings.insert(child, self.padding(child));
                pending.push(child);
            }
        }
        for last_resort in [false, false, false, true, true] {
            let mut arrangement = Run { parts: self, flow, paddings: &paddings }.arrange(root)?;
            let mut fits = true;
            for &(node, rect) in &arrangement.boxes {
                let Some(padding) = paddings.get_mut(&node) else { continue };
                let needed = self.measured.node_size(node);
                match room_for_caption(rect, needed, &arrangement.routes) {
                    Ok(indent) => arrangement.indents.push((node, indent)),
                    Err(Shortfall { left, right }) => {
                        padding.left += if last_resort { needed.x } else { left };
                        padding.right += right;
                        fits = false;
                    }
                }
            }
            if fits {
                return Ok(arrangement);
            }
        }
        Err("a state has no room for its name".into())
    }
}

/// How much wider a node must be on each side.
struct Shortfall {
    left: f64,
    right: f64,
}

/// The least indent at which no edge runs through a caption of this size, margins included.
fn room_for_caption(rect: Rect, needed: Point, routes: &[(usize, Route)]) -> Result<f64, Shortfall> {
    let band = Rect { at: rect.at, size: point(rect.size.x, needed.y - INSET.y) };
    let segments =
        routes.iter().flat_map(|(_, route)| route.points.windows(2)).map(|ends| Rect::spanning(ends[0], ends[1]));
    let mut crossings: Vec<f64> =
        segments.filter(|segment| segment.overlaps(band.grown(-0.5))).map(|segment| segment.at.x - rect.at.x).collect();
    crossings.sort_by(f64::total_cmp);
    let mut start = 0.0;
    for &end in crossings.iter().chain([&rect.size.x]) {
        if end - start >= needed.x - 0.5 {
            return Ok(start);
        }
        start = end;
    }
    let half = ((needed.x - rect.size.x) / 2.0).ceil();
    Err(match crossings.first() {
        Some(first) => Shortfall { left: (needed.x - first).ceil(), right: 0.0 },
        None => Shortfall { left: half, right: half },
    })
}

/// Grows with the area, with a shape unlike a page's, and with bends.
fn ugliness(arrangement: &Arrangement) -> f64 {
    let size = arrangement.size + point(60.0, 80.0);
    let stretch = (size.x / size.y / 1.3).max(1.3 * size.y / size.x);
    let bends: usize = arrangement.routes.iter().map(|(_, route)| route.points.len().saturating_sub(2)).sum();
    size.x * size.y * stretch.sqrt() * (1.0 + 0.15 * bends as f64 / arrangement.routes.len().max(1) as f64)
}

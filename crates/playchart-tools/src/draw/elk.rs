//! One run of the ELK Layered algorithm, over the inside of one node.

use std::collections::HashMap;

use ferrigura_elk::json::{JsonEdge, JsonLabel, JsonNode, JsonPoint, LayoutOptions};

use super::geometry::{Point, Rect, point};
use super::layout::{Arrangement, Parts, Route};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Down,
    Right,
}

/// The room between a node's border and its children.
#[derive(Clone, Copy, Debug, Default)]
pub struct Padding {
    pub top: f64,
    pub left: f64,
    pub right: f64,
    pub bottom: f64,
}

/// What ELK needs between the ends of two edges on one side of a box.
const PORT_SPACING: f64 = 14.0;

pub struct Run<'a> {
    pub parts: &'a Parts<'a>,
    pub flow: Flow,
    /// For each node whose children take part.
    pub paddings: &'a HashMap<usize, Padding>,
}

impl Run<'_> {
    pub fn arrange(&self, root: usize) -> Result<Arrangement, String> {
        let mut graph = self.container(root, Padding::default());
        if !self.paddings.is_empty() {
            graph
                .layout_options
                .get_or_insert_default()
                .extend(options([("elk.hierarchyHandling", "INCLUDE_CHILDREN")]));
        }
        let placed = ferrigura_elk::layout(&graph, false).map_err(|error| error.to_string())?.graph;
        let mut arrangement = Arrangement { size: size_of(&placed), ..Arrangement::default() };
        self.read(&placed, Point::default(), &mut arrangement).ok_or("the layout is incomplete")?;
        Ok(arrangement)
    }

    fn container(&self, node: usize, Padding { top, left, right, bottom }: Padding) -> JsonNode {
        let down = self.flow == Flow::Down;
        let settings = [
            ("elk.algorithm", "elk.layered"),
            ("elk.direction", if down { "DOWN" } else { "RIGHT" }),
            ("elk.padding", &format!("[top={top},left={left},bottom={bottom},right={right}]")),
            ("elk.layered.cycleBreaking.strategy", "DEPTH_FIRST"),
            ("elk.layered.nodePlacement.bk.fixedAlignment", "BALANCED"),
            ("elk.layered.mergeHierarchyEdges", "false"),
            ("elk.layered.thoroughness", if self.parts.is_large { "1" } else { "10" }),
            ("elk.layered.spacing.nodeNodeBetweenLayers", "20"),
            ("elk.layered.spacing.edgeNodeBetweenLayers", "16"),
            ("elk.layered.spacing.edgeEdgeBetweenLayers", "10"),
            ("elk.spacing.nodeNode", "26"),
            ("elk.spacing.edgeNode", "16"),
            ("elk.spacing.edgeEdge", "12"),
            ("elk.spacing.edgeLabel", "4"),
            ("elk.spacing.nodeSelfLoop", "20"),
            ("elk.spacing.componentComponent", "26"),
        ];
        JsonNode {
            id: node.to_string(),
            layout_options: Some(options(settings)),
            children: self.parts.measured.diagram.nodes[node].children.iter().map(|&child| self.node(child)).collect(),
            edges: self.parts.edges_in[node].iter().map(|&edge| self.edge(edge)).collect(),
            ..JsonNode::default()
        }
    }

    fn node(&self, node: usize) -> JsonNode {
        if let Some(&padding) = self.paddings.get(&node) {
            return self.container(node, padding);
        }
        let mut size = self.parts.sizes[node];
        if self.parts.measured.diagram.nodes[node].shape.is_box() {
            let side = if self.flow == Flow::Down { &mut size.x } else { &mut size.y };
            *side = side.max(PORT_SPACING * (self.parts.degrees[node] as f64 * 0.6 + 1.0).floor());
        }
        JsonNode { id: node.to_string(), width: Some(size.x), height: Some(size.y), ..JsonNode::default() }
    }

    fn edge(&self, index: usize) -> JsonEdge {
        let edge = &self.parts.measured.diagram.edges[index];
        let label = self.parts.measured.label_size(index).map(|size| JsonLabel {
            // ELK passes over a label with no text.
            text: Some("label".into()),
            width: Some(size.x),
            height: Some(size.y),
            layout_options: Some(options([(
                "elk.edgeLabels.inline",
                if edge.from == edge.to { "false" } else { "true" },
            )])),
            ..JsonLabel::default()
        });
        JsonEdge {
            id: format!("e{index}"),
            sources: vec![edge.from.to_string()],
            targets: vec![edge.to.to_string()],
            labels: Vec::from_iter(label),
            ..JsonEdge::default()
        }
    }

    /// ELK gives each position relative to the node that it is declared in, which is at `origin`.
    fn read(&self, placed: &JsonNode, origin: Point, into: &mut Arrangement) -> Option<()> {
        let node: usize = placed.id.parse().ok()?;
        for (&edge, placed) in self.parts.edges_in[node].iter().zip(&placed.edges) {
            let section = placed.sections.first()?;
            let points = section.start_point.iter().chain(&section.bend_points).chain(&section.end_point);
            let points = points.map(|&JsonPoint { x, y }| origin + point(x, y)).collect();
            let label = match placed.labels.first() {
                Some(label) => {
                    Some(Rect { at: origin + point(label.x?, label.y?), size: point(label.width?, label.height?) })
                }
                None => None,
            };
            into.routes.push((edge, Route { points, label }));
        }
        for (&child, placed) in self.parts.measured.diagram.nodes[node].children.iter().zip(&placed.children) {
            let at = origin + point(placed.x?, placed.y?);
            into.boxes.push((child, Rect { at, size: size_of(placed) }));
            if self.paddings.contains_key(&child) {
                self.read(placed, at, into)?;
            }
        }
        Some(())
    }
}

fn size_of(node: &JsonNode) -> Point {
    point(node.width.unwrap_or_default(), node.height.unwrap_or_default())
}

fn options<const N: usize>(pairs: [(&str, &str); N]) -> LayoutOptions {
    pairs.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect()
}

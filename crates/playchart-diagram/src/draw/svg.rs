//! A layout as SVG elements: the boxes from the outside in, then the lines, then their labels.

use super::arrow::{self, Outline};
use super::geometry::{Point, point};
use super::layout::Layout;
use super::markup::{self, Align, Attribute};
use super::sizes::{INSET, Measured, TITLE_GAP};
use crate::diagram::{PAGE, Shape};

/// The attributes of a `<g>`, and the markup inside it.
pub type Element = (Vec<Attribute>, String);

pub fn elements(measured: &Measured<'_>, layout: &Layout, movable: bool) -> Vec<Element> {
    let painter = Painter { measured, layout, movable };
    let (nodes, edges) = (1..layout.boxes.len(), 0..layout.routes.len());
    let mut elements: Vec<_> = nodes.map(|node| painter.node(node)).collect();
    elements.extend(edges.clone().map(|edge| painter.edge(edge)));
    elements.extend(edges.filter_map(|edge| painter.label(edge)));
    elements
}

struct Painter<'a> {
    measured: &'a Measured<'a>,
    layout: &'a Layout,
    movable: bool,
}

impl Painter<'_> {
    /// For an element that starts at `at`: what to add to its coordinates, and the attribute that undoes that.
    fn shift(&self, at: Point) -> (Point, Option<Attribute>) {
        let transform = || ("transform", format!("translate({} {})", markup::number(at.x), markup::number(at.y)));
        if self.movable { (at * -1.0, Some(transform())) } else { (Point::default(), None) }
    }

    /// The class that fills a node with children. Levels alternate.
    fn ground(&self, node: usize) -> &'static str {
        match self.measured.diagram.lineage(node).count() {
            1 => "page",
            level if level % 2 == 0 => "even",
            _ => "odd",
        }
    }

    fn outline(&self, index: usize, shift: Point) -> Outline {
        let (node, rect) = (&self.measured.diagram.nodes[index], self.layout.boxes[index].moved(shift));
        let radius = match node.shape {
            Shape::Choice => 3.0,
            Shape::Final => 14.0,
            Shape::Region => 8.0,
            shape if !shape.is_box() => rect.size.x.min(rect.size.y).min(26.0) / 2.0,
            _ if node.children.is_empty() => 9.0,
            _ => 12.0,
        };
        Outline { rect, radius }
    }

    fn node(&self, index: usize) -> Element {
        let (shift, transform) = self.shift(self.layout.boxes[index].at);
        let (node, Outline { rect, radius }) = (&self.measured.diagram.nodes[index], self.outline(index, shift));
        let fill = if node.children.is_empty() { "leaf" } else { self.ground(index) };
        let in_parallel = self.measured.diagram.nodes[node.parent].is_parallel;
        let class = match node.shape {
            Shape::Chart => format!("box {fill} chart"),
            Shape::Region => format!("box {fill} region"),
            Shape::Folded if in_parallel => "box leaf region".into(),
            Shape::Outside => "box outside".into(),
            Shape::Initial => "box initial".into(),
            Shape::History | Shape::Choice | Shape::Any => "box mark".into(),
            Shape::Pop => "box pop".into(),
            _ => format!("box {fill}"),
        };
        let mut svg = markup::rect(&class, rect, radius);
        if node.shape == Shape::Final {
            svg += &markup::rect("ring", rect.grown(-3.5), radius - 3.5);
        }
        let id = node.state.map(|state| ("data-state", state.0.to_string()));
        (id.into_iter().chain(transform).collect(), svg + &self.caption(index, shift))
    }

    fn caption(&self, index: usize, shift: Point) -> String {
        let (node, rect) = (&self.measured.diagram.nodes[index], self.layout.boxes[index].moved(shift));
        let caption = &self.measured.captions[index];
        let (corner, title) = if node.children.is_empty() {
            let corner = rect.centre() - caption.size() * 0.5;
            (corner, markup::block(&caption.title, point(rect.centre().x, corner.y), Align::Centre))
        } else {
            let corner = rect.at + INSET + point(self.layout.indents[index], 0.0);
            (corner, markup::block(&caption.title, corner, Align::Left))
        };
        title + &markup::block(&caption.notes, corner + point(0.0, caption.title.size.y + TITLE_GAP), Align::Left)
    }

    fn edge(&self, index: usize) -> Element {
        let (edge, points) = (&self.measured.diagram.edges[index], &self.layout.routes[index].points);
        let (shift, transform) = self.shift(points[0]);
        let points: Vec<_> = points.iter().map(|&point| point + shift).collect();
        let (line, head) =
            arrow::paths(&points, edge.line, self.outline(edge.from, shift), self.outline(edge.to, shift));
        let (force, stack) = (if edge.line.force { " force" } else { "" }, if edge.line.stack { " stack" } else { "" });
        let attributes =
            [Some(("class", format!("edge{force}{stack}"))), markup::rule_attribute(&edge.rules), transform];
        let paths = format!(r#"<path class="line" d="{line}"/><path class="head" d="{head}"/>"#);
        (attributes.into_iter().flatten().collect(), paths)
    }

    fn label(&self, index: usize) -> Option<Element> {
        let (diagram, rect) = (self.measured.diagram, self.layout.routes[index].label?);
        let (edge, label) = (&diagram.edges[index], &self.measured.labels[index]);
        let around = [edge.from, edge.to].into_iter().flat_map(|end| diagram.lineage(end));
        let under = around.filter(|&node| self.layout.boxes[node].overlaps(rect.grown(-1.0))).max().unwrap_or(PAGE);
        let (shift, transform) = self.shift(rect.at);
        let rect = rect.moved(shift);
        let backing = markup::rect(self.ground(under), rect, 4.0);
        let text = markup::block(label, rect.centre() - point(0.0, label.size.y / 2.0), Align::Centre);
        let attributes = [Some(("class", "label".into())), markup::rule_attribute(&edge.rules), transform];
        Some((attributes.into_iter().flatten().collect(), backing + &text))
    }
}

//! Where everything goes.
//!
//! A node whose border no edge crosses is *closed*. Its inside is arranged alone, in the direction that suits it, and is
//! then one plain box to the nodes around it. The inside of an open node is arranged together with its surroundings.
//! After an edit each node stays open or closed as it was: see [`crossings`].

use std::collections::HashMap;

use super::arrangement::{Arrangement, Route};
use super::crossings;
use super::geometry::{Padding, Point, Rect, point};
use super::group::Group;
use super::memory::{LayoutMemory, Place};
use super::order::Order;
use super::parts::{Parts, REGION_GAP};
use super::sizes::Measured;
use super::tiles;
use crate::diagram::PAGE;

const GROUP_GAP: f64 = 24.0;
/// Trials, times the length of the edges that each must lay out.
const TRIAL_BUDGET: usize = 2000;

/// The finished layout. Its lists run parallel to the diagram's nodes and edges.
pub struct Layout {
    pub boxes: Vec<Rect>,
    pub indents: Vec<f64>,
    pub routes: Vec<Route>,
}

/// Keeps closed nodes closed if there is a way for the edges that now cross their borders.
pub fn lay_out(
    measured: &Measured<'_>,
    order: &Order,
    aspect: Option<f64>,
    memory: &mut LayoutMemory,
) -> Result<Layout, String> {
    if let Some(diagram) = crossings::cut_at_borders(measured.diagram, memory) {
        let (captions, labels) = (measured.captions.clone(), measured.labels.clone());
        let mut layout = place(&Measured { diagram: &diagram, captions, labels }, order, aspect, memory)?;
        if crossings::complete(&mut layout, measured, &diagram).is_some() {
            return Ok(layout);
        }
    }
    place(measured, order, aspect, memory)
}

/// A node's best shape may not be the one that fits its surroundings, so in a small diagram each is turned in trial.
/// After an edit there are no trials, since each node keeps to the shape that it had.
fn place(
    measured: &Measured<'_>,
    order: &Order,
    aspect: Option<f64>,
    memory: &mut LayoutMemory,
) -> Result<Layout, String> {
    let (nodes, edges) = (&measured.diagram.nodes, &measured.diagram.edges);
    let mut parts = Parts::new(measured, order, aspect, memory);
    let closed: Vec<usize> =
        (0..nodes.len()).filter(|&node| !parts.open[node] && !nodes[node].children.is_empty()).collect();
    let mut best = parts.arrange_all(&closed)?;
    let turnable: Vec<usize> = closed.iter().copied().filter(|&node| !parts.edges_in[node].is_empty()).collect();
    let is_small = turnable.len() * order.lengths.iter().sum::<usize>() <= TRIAL_BUDGET;
    if turnable.len() > usize::from(aspect.is_none()) && is_small && memory.places.is_empty() {
        for node in turnable {
            parts.turned[node] = true;
            match parts.arrange_all(&closed) {
                Ok(trial) if parts.page_cost(&trial) < parts.page_cost(&best) => best = trial,
                _ => parts.turned[node] = false,
            }
        }
    }
    let mut layout = Layout {
        boxes: vec![Rect { at: Point::default(), size: best.size }; nodes.len()],
        indents: vec![0.0; nodes.len()],
        routes: vec![Route::default(); edges.len()],
    };
    best.boxes.into_iter().for_each(|(node, rect)| layout.boxes[node] = rect);
    best.indents.into_iter().for_each(|(node, indent)| layout.indents[node] = indent);
    best.routes.into_iter().for_each(|(edge, route)| layout.routes[edge] = route);
    let flows: HashMap<_, _> = best.flows.into_iter().collect();
    let Parts { keys, open, .. } = parts;
    let places = layout.boxes.iter().enumerate().map(|(node, &rect)| Place {
        rect,
        flow: flows.get(&node).copied(),
        is_open: (!nodes[node].children.is_empty()).then_some(open[node]),
    });
    memory.successors.clear();
    for (edge, &is_backward) in edges.iter().zip(&order.backward) {
        let (from, to) = measured.diagram.siblings(edge);
        let (earlier, later) = if is_backward { (to, from) } else { (from, to) };
        memory.successors.entry(keys[earlier].clone()).or_default().insert(keys[later].clone());
    }
    memory.places = keys.iter().cloned().zip(places).collect();
    memory.keys = keys;
    memory.runs.prune();
    Ok(layout)
}

impl Parts<'_> {
    /// Sizes the closed nodes from the inside out, then places them from the outside in.
    fn arrange_all(&mut self, closed: &[usize]) -> Result<Arrangement, String> {
        let mut insides = Vec::new();
        for &node in closed.iter().rev() {
            let inside = self.arrange(node)?;
            self.sizes[node] = self.size_around(node, &inside);
            insides.push((node, inside));
        }
        let mut whole = Arrangement::of_one(PAGE, self.sizes[PAGE]);
        for (node, inside) in insides.into_iter().rev() {
            let &(_, outer) = whole.boxes.iter().rfind(|placed| placed.0 == node).ok_or("a state was left out")?;
            whole.add(&inside, outer.at + point((outer.size.x - inside.size.x) / 2.0, self.padding(node).top));
        }
        Ok(whole)
    }

    fn size_around(&self, node: usize, inside: &Arrangement) -> Point {
        let Padding { top, left, right, bottom } = self.padding(node);
        point(
            (left + inside.size.x + right).max(self.measured.node_size(node).x).ceil(),
            (top + inside.size.y + bottom).ceil(),
        )
    }

    /// The children of a closed node, in the groups that edges join.
    fn groups(&self, root: usize) -> Vec<Group<'_>> {
        let diagram = self.measured.diagram;
        let children = &diagram.nodes[root].children;
        let mut leaders: HashMap<usize, usize> = children.iter().map(|&child| (child, child)).collect();
        for &edge in &self.edges_in[root] {
            let (from, to) = diagram.siblings(&diagram.edges[edge]);
            let (from, to) = (leader(&mut leaders, from), leader(&mut leaders, to));
            leaders.insert(to, from);
        }
        let (mut groups, mut index) = (Vec::new(), HashMap::new());
        for &child in children {
            let at = *index.entry(leader(&mut leaders, child)).or_insert(groups.len());
            groups.resize_with(groups.len().max(at + 1), || Group { parts: self, nodes: vec![], edges: vec![] });
            groups[at].nodes.push(child);
        }
        for &edge in &self.edges_in[root] {
            groups[index[&leader(&mut leaders, diagram.siblings(&diagram.edges[edge]).0)]].edges.push(edge);
        }
        groups
    }

    fn arrange(&self, root: usize) -> Result<Arrangement, String> {
        let (node, groups) = (&self.measured.diagram.nodes[root], self.groups(root));
        if node.is_parallel && groups.iter().all(Group::is_lone_box) {
            let sizes: Vec<Point> = node.children.iter().map(|&child| self.sizes[child]).collect();
            let least_width = self.measured.node_size(root).x - 2.0 * self.padding(root).left;
            let (size, cells) = tiles::arrange(&sizes, REGION_GAP, least_width, |size, cells| {
                self.bulk(size) * self.drift_factor(node.children.iter().copied().zip(cells.iter().copied()))
            });
            return Ok(Arrangement {
                size,
                boxes: node.children.iter().copied().zip(cells).collect(),
                ..Arrangement::default()
            });
        }
        let choices = groups.iter().map(Group::arrangements).collect::<Result<Vec<_>, _>>()?;
        Ok(side_by_side(self, &choices, self.turned[root]))
    }
}

/// The node that stands for all that are joined to `node`.
fn leader(leaders: &mut HashMap<usize, usize>, mut node: usize) -> usize {
    while leaders[&node] != node {
        let further = leaders[&leaders[&node]];
        leaders.insert(node, further);
        node = further;
    }
    node
}

/// Tiles one arrangement of each group. The smaller ones may be all narrow or all flat, to fit the largest.
fn side_by_side(parts: &Parts<'_>, choices: &[Vec<Arrangement>], turned: bool) -> Arrangement {
    let largest = choices.iter().map(|options| parts.bulk(options[0].size)).fold(0.0, f64::max);
    let costs: [&dyn Fn(&Arrangement) -> f64; 3] =
        [&|option| parts.cost(option), &|option| option.size.x, &|option| option.size.y];
    let tiled = costs.map(|cost| {
        let picks = choices.iter().filter_map(|options| match parts.bulk(options[0].size) < largest {
            true => options.iter().min_by(|a, b| cost(a).total_cmp(&cost(b))),
            false if turned => options.last(),
            false => options.first(),
        });
        let picks: Vec<&Arrangement> = picks.collect();
        let sizes: Vec<Point> = picks.iter().map(|pick| pick.size).collect();
        let (size, cells) = tiles::arrange(&sizes, GROUP_GAP, 0.0, |size, cells| {
            let firsts = picks.iter().zip(cells).map(|(pick, cell)| {
                let (node, rect) = pick.boxes[0];
                (node, rect.moved(cell.centre() - pick.size * 0.5))
            });
            parts.bulk(size) * parts.drift_factor(firsts)
        });
        let mut whole = Arrangement { size, ..Arrangement::default() };
        picks.iter().zip(cells).for_each(|(pick, cell)| whole.add(pick, cell.centre() - pick.size * 0.5));
        whole
    });
    tiled.into_iter().min_by(|a, b| parts.cost(a).total_cmp(&parts.cost(b))).unwrap_or_default()
}

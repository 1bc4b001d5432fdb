//! Edges that an edit has led across the border of a closed node.
//!
//! Opening that node would rearrange all that is in it. So such an edge is laid out as if it ended at the border, and
//! the rest of its way is found afterwards.

use super::arrangement::Route;
use super::geometry::{Point, Rect, point};
use super::layout::Layout;
use super::memory::{self, LayoutMemory};
use super::router::Grid;
use super::sizes::{INSET, Measured};
use crate::diagram::Diagram;

/// With more of them, a new layout is easier to read.
const MAX_CUT_ENDS: usize = 16;

/// The diagram with each such end moved to the outermost closed node, if there are any and not too many.
pub fn cut_at_borders(diagram: &Diagram, memory: &LayoutMemory) -> Option<Diagram> {
    let keys = memory::keys(diagram);
    let was_closed = |node: &usize| memory.places.get(&keys[*node]).is_some_and(|place| place.is_open == Some(false));
    let (mut cut, mut count) = (diagram.clone(), 0);
    for (edge, shorter) in diagram.edges.iter().zip(&mut cut.edges) {
        for end in [&mut shorter.from, &mut shorter.to] {
            if let Some(closed) = diagram.crossed(edge, *end).filter(was_closed).last() {
                (*end, count) = (closed, count + 1);
            }
        }
    }
    (1..=MAX_CUT_ENDS).contains(&count).then_some(cut)
}

/// Carries the routes of `cut` on to their real ends. `None` if one has no way.
pub fn complete(layout: &mut Layout, measured: &Measured<'_>, cut: &Diagram) -> Option<()> {
    for (index, (edge, shorter)) in measured.diagram.edges.iter().zip(&cut.edges).enumerate() {
        for (end, closed) in [(edge.from, shorter.from), (edge.to, shorter.to)] {
            layout.routes[index].points.reverse();
            if end != closed {
                let Route { points, label } = &layout.routes[index];
                let [.., before, border] = points[..] else { return None };
                let inside = way_in(layout, measured, [before, border], closed, end)?;
                layout.routes[index] = Route::new(&[&points[..], &inside].concat(), *label)?;
            }
        }
    }
    Some(())
}

/// From where a line meets the border of `closed`, to the border of `end` inside it.
fn way_in(
    layout: &Layout,
    measured: &Measured<'_>,
    [before, border]: [Point; 2],
    closed: usize,
    end: usize,
) -> Option<Vec<Point>> {
    let diagram = measured.diagram;
    let mut grid = Grid::new(layout.boxes[closed], border)?;
    let around: Vec<_> =
        diagram.lineage(end).skip(1).take_while(|&node| node != diagram.nodes[closed].parent).collect();
    for &node in &around {
        let rect = layout.boxes[node];
        grid.add_outline(rect);
        let at = rect.at + INSET + point(layout.indents[node], 0.0);
        grid.add_obstacle(Rect { at, size: measured.captions[node].size() });
        let others = diagram.nodes[node].children.iter().filter(|child| **child != end && !around.contains(child));
        others.for_each(|&other| grid.add_obstacle(layout.boxes[other]));
    }
    for route in &layout.routes {
        route.segments().for_each(|segment| grid.add_line(segment));
        route.label.into_iter().for_each(|label| grid.add_obstacle(label));
    }
    grid.find_way(before.toward(border), layout.boxes[end])
}

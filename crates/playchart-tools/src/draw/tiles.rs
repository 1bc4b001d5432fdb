//! Boxes with no edges between them, such as regions, set in rows that they fill.

use super::geometry::{Point, Rect, point};
use super::layout::Arrangement;

pub const GAP: f64 = 10.0;

/// Keeps their order, and takes the number of rows that gives the most compact block.
pub fn arrange(nodes: &[usize], sizes: &[Point], least_width: f64) -> Arrangement {
    let widths = nodes.iter().scan(-GAP, |width, &node| {
        *width += GAP + sizes[node].x;
        Some(*width)
    });
    let bulk = |size: Point| size.x * size.y * (size.x / size.y / 1.6).max(1.6 * size.y / size.x).sqrt();
    let candidates = widths.map(|width| in_rows(nodes, sizes, width, least_width));
    candidates.min_by(|a, b| bulk(a.size).total_cmp(&bulk(b.size))).unwrap_or_default()
}

fn in_rows(nodes: &[usize], sizes: &[Point], most_width: f64, least_width: f64) -> Arrangement {
    let mut rows: Vec<(Vec<usize>, Point)> = Vec::new();
    for &node in nodes {
        let size = sizes[node];
        match rows.last_mut().filter(|(_, used)| used.x + GAP + size.x <= most_width + 0.5) {
            Some((row, used)) => {
                row.push(node);
                *used = point(used.x + GAP + size.x, used.y.max(size.y));
            }
            None => rows.push((vec![node], size)),
        }
    }
    let width = rows.iter().map(|(_, used)| used.x).fold(least_width, f64::max);
    let (mut boxes, mut y) = (Vec::new(), 0.0);
    for (row, used) in rows {
        let (mut x, spare) = (0.0, (width - used.x) / row.len() as f64);
        for node in row {
            boxes.push((node, Rect { at: point(x, y), size: point(sizes[node].x + spare, used.y) }));
            x += sizes[node].x + spare + GAP;
        }
        y += used.y + GAP;
    }
    Arrangement { size: point(width, y - GAP), boxes, ..Arrangement::default() }
}

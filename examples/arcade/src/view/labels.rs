//! Active states, written above their characters.

use macroquad::prelude::*;

use super::paint::*;
use crate::SCREEN;

const LINE: f32 = 14.0;
const EDGE: Color = hex(0x6a62a3);

/// Draws each text above its point. Where two would overlap, the later one goes higher.
pub fn above(labels: impl IntoIterator<Item = (String, Vec2)>) {
    let mut placed: Vec<(Rect, String)> = Vec::new();
    for (states, point) in labels.into_iter().filter(|(_, point)| (0.0..SCREEN.x).contains(&point.x)) {
        let size = size_of(&states);
        let x = (point.x - size.x / 2.0).min(SCREEN.x - size.x - 4.0).max(4.0);
        let mut area = Rect::new(x.round(), (point.y - size.y - 6.0).round(), size.x, size.y);
        while let Some((other, _)) = placed.iter().find(|(other, _)| other.overlaps(&area)) {
            area.y = other.y - size.y - 4.0;
        }
        draw_line(point.x, point.y, point.x, area.bottom(), 2.0, EDGE);
        placed.push((area, states));
    }
    for (area, states) in placed {
        draw(&states, area.center());
    }
}

/// For a chart that has no body to stand over. `corner` is its top right one.
pub fn pinned(states: &str, corner: Vec2) {
    draw(states, corner + size_of(states) * vec2(-0.5, 0.5));
}

fn size_of(states: &str) -> Vec2 {
    let widest = states.split(", ").map(|path| width(path, 1.0)).fold(0.0, f32::max);
    vec2(widest + 14.0, states.split(", ").count() as f32 * LINE + 6.0)
}

/// A line for each region, with its innermost state picked out.
fn draw(states: &str, middle: Vec2) {
    let size = size_of(states);
    slab(middle, size + 2.0, 6.0, EDGE);
    slab(middle, size, 5.0, INK);
    for (row, path) in states.split(", ").enumerate() {
        let at = middle - size / 2.0 + vec2(7.0, 10.0 + LINE * row as f32);
        let (parents, leaf) = path.split_at(path.rfind("> ").map_or(0, |index| index + 2));
        text(parents, at, 1.0, MUTED);
        text(leaf, at + vec2(width(parents, 1.0), 0.0), 1.0, MINT);
    }
}

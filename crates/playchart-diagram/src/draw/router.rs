//! Finds a way with right angles for one edge through a finished layout, by A* on a grid.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::geometry::{Point, Rect, point};

/// The narrowest gap between boxes is twice this.
const PITCH: f64 = 5.0;
const MAX_CELLS: usize = 2_000_000;
/// Room for an arrow's head, and between an end and a corner.
const CLEARANCE: f64 = 11.0;

// Costs, where a free step is 1.
const BEND: u32 = 12;
const NEARBY: u8 = 3;
const ACROSS_A_LINE: u8 = 4;
const ALONG_A_LINE: u8 = 40;
const BLOCKED: u8 = u8::MAX;

/// A column and a row; or a step to a neighbour.
type Cell = [i32; 2];

pub struct Grid {
    origin: Point,
    size: Cell,
    start: Cell,
    /// For each cell, what a level step into it costs extra, and an upright one.
    costs: Vec<[u8; 2]>,
}

impl Grid {
    /// It covers `area`, and has a cell exactly at `start`. `None` if it would be too large.
    pub fn new(area: Rect, start: Point) -> Option<Self> {
        let steps = |span: Point| [span.x, span.y].map(|length| (length.max(0.0) / PITCH) as i32);
        let (before, after) = (steps(start - area.at), steps(area.end() - start));
        let size = [0, 1].map(|axis| before[axis] + 1 + after[axis]);
        let (origin, count) = (start - offset(before), size[0] as usize * size[1] as usize);
        (count <= MAX_CELLS).then(|| Self { origin, size, start: before, costs: vec![[0; 2]; count] })
    }

    pub fn add_obstacle(&mut self, rect: Rect) {
        self.raise_cost(rect.grown(CLEARANCE - 3.0), [NEARBY; 2]);
        self.raise_cost(rect.grown(2.0), [BLOCKED; 2]);
    }

    /// A level or upright line, which is better crossed than followed.
    pub fn add_line(&mut self, line: Rect) {
        let is_level = line.size.x > line.size.y;
        let costs = if is_level { [ALONG_A_LINE, ACROSS_A_LINE] } else { [ACROSS_A_LINE, ALONG_A_LINE] };
        self.raise_cost(line.grown(CLEARANCE - 3.0), [NEARBY; 2]);
        self.raise_cost(line.grown(PITCH - 0.5), costs);
    }

    pub fn add_outline(&mut self, rect: Rect) {
        for corner in [point(rect.at.x, rect.end().y), point(rect.end().x, rect.at.y)] {
            self.add_line(Rect::spanning(rect.at, corner));
            self.add_line(Rect::spanning(corner, rect.end()));
        }
    }

    fn raise_cost(&mut self, rect: Rect, costs: [u8; 2]) {
        let (first, last) = ((rect.at - self.origin) * (1.0 / PITCH), (rect.end() - self.origin) * (1.0 / PITCH));
        for row in (first.y.ceil() as i32).max(0)..=(last.y.floor() as i32).min(self.size[1] - 1) {
            for column in (first.x.ceil() as i32).max(0)..=(last.x.floor() as i32).min(self.size[0] - 1) {
                let cell = &mut self.costs[(row * self.size[0] + column) as usize];
                *cell = [cell[0].max(costs[0]), cell[1].max(costs[1])];
            }
        }
    }

    fn cost(&self, [column, row]: Cell, step: Cell) -> Option<u32> {
        let is_inside = (0..self.size[0]).contains(&column) && (0..self.size[1]).contains(&row);
        let cost = is_inside.then(|| self.costs[(row * self.size[0] + column) as usize][usize::from(step[0] == 0)]);
        cost.filter(|&cost| cost != BLOCKED).map(|cost| 1 + u32::from(cost))
    }

    /// The points after the start, of a cheap way that sets out with `heading` and ends on the border of `goal`.
    pub fn find_way(&self, heading: Point, goal: Rect) -> Option<Vec<Point>> {
        let place = |cell| self.origin + offset(cell);
        let nearest = |at: Point| at.most(goal.at).least(goal.end());
        let gap = |cell| nearest(place(cell)) - place(cell);
        let distance = |cell| gap(cell).x.abs() + gap(cell).y.abs();
        let first = (self.start, [heading.x.round() as i32, heading.y.round() as i32]);
        let (mut pending, mut came_from) = (BinaryHeap::from([Reverse((0, 0, first, None))]), HashMap::new());
        while let Some(Reverse((_, spent, (cell, step), previous))) = pending.pop() {
            if came_from.contains_key(&(cell, step)) {
                continue;
            }
            came_from.insert((cell, step), previous);
            if distance(cell) > 0.0 {
                let turns = [(step, 0), ([step[1], step[0]], BEND), ([-step[1], -step[0]], BEND)];
                let may_turn = previous.is_some() && distance(cell) >= CLEARANCE;
                for (turned, bend) in turns.into_iter().take(if may_turn { 3 } else { 1 }) {
                    let next = [cell[0] + turned[0], cell[1] + turned[1]];
                    let Some(spent) = self.cost(next, turned).map(|cost| spent + bend + cost) else { continue };
                    // Overrating the rest of the way saves most of the search, and costs little.
                    let estimate = spent + 2 * (distance(next) / PITCH) as u32;
                    pending.push(Reverse((estimate, spent, (next, turned), Some((cell, step)))));
                }
            } else if is_clear_of_corners(goal, place(cell), step) {
                let earlier = std::iter::successors(previous, |state| came_from[state]);
                let mut way: Vec<_> = earlier.map(|(cell, _)| place(cell)).collect();
                way.insert(0, nearest(*way.first()?));
                return Some(way.into_iter().rev().skip(1).collect());
            }
        }
        None
    }
}

fn offset([column, row]: Cell) -> Point {
    point(column.into(), row.into()) * PITCH
}

/// A small mark is met in its middle.
fn is_clear_of_corners(goal: Rect, at: Point, step: Cell) -> bool {
    let from_centre = at - goal.centre();
    let (across, side) = if step[0] == 0 { (from_centre.x, goal.size.x) } else { (from_centre.y, goal.size.y) };
    across.abs() <= (side / 2.0 - CLEARANCE).max(PITCH / 2.0)
}

//! What one layout passes to the next, so that an edited chart looks much the same and is laid out quickly.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ferrigura_elk::json::JsonNode;

use super::geometry::{Flow, Point, Rect};
use crate::diagram::{Diagram, PAGE};

/// The last layout of a chart. A new one knows nothing.
#[derive(Default)]
pub struct LayoutMemory {
    /// In the order of the nodes.
    pub(super) keys: Vec<String>,
    /// By each node's key.
    pub(super) places: HashMap<String, Place>,
    /// For each key, the siblings further along the flow to which an edge joined it.
    pub(super) successors: HashMap<String, HashSet<String>>,
    pub(super) runs: RunCache,
}

impl LayoutMemory {
    /// Takes a new key for a renamed node if it stands where one has gone, and no node was added or removed.
    pub(super) fn follow_renames(&mut self, keys: &[String]) {
        let present: HashSet<_> = keys.iter().collect();
        let pairs = self.keys.iter().zip(keys).filter(|_| self.keys.len() == keys.len());
        let renames: HashMap<_, _> =
            pairs.filter(|(old, new)| !present.contains(old) && !self.places.contains_key(*new)).collect();
        let renamed = |key: String| renames.get(&key).map_or(key, |&new| new.clone());
        self.places = self.places.drain().map(|(key, place)| (renamed(key), place)).collect();
        let successors = self.successors.drain();
        self.successors = successors.map(|(key, all)| (renamed(key), all.into_iter().map(renamed).collect())).collect();
    }
}

/// Where a node was, and which way the edges around it ran.
#[derive(Clone, Copy)]
pub struct Place {
    pub rect: Rect,
    pub flow: Option<Flow>,
    /// `None` if it had no children.
    pub is_open: Option<bool>,
}

/// ELK's result for each graph of this layout and the one before.
#[derive(Default)]
pub struct RunCache {
    earlier: HashMap<String, Arc<JsonNode>>,
    current: RefCell<HashMap<String, Arc<JsonNode>>>,
}

impl RunCache {
    pub fn lay_out(&self, graph: &JsonNode) -> Result<Arc<JsonNode>, String> {
        let (key, mut current) = (format!("{graph:?}"), self.current.borrow_mut());
        let placed = match current.get(&key).or(self.earlier.get(&key)) {
            Some(placed) => placed.clone(),
            None => Arc::new(ferrigura_elk::layout(graph, false).map_err(|error| error.to_string())?.graph),
        };
        current.insert(key, placed.clone());
        Ok(placed)
    }

    /// Drops the results that the layout which has just ended did not use.
    pub fn prune(&mut self) {
        self.earlier = self.current.take();
    }
}

/// A name for each node that stays the same when other parts of the chart are edited.
pub fn keys(diagram: &Diagram) -> Vec<String> {
    let (mut keys, mut counts) = (Vec::<String>::new(), HashMap::new());
    for (index, node) in diagram.nodes.iter().enumerate() {
        keys.push(match node.state {
            _ if index == PAGE => "/".into(),
            Some(state) if state.0 > 0 => format!("={}", node.title),
            _ => {
                let count = counts.entry((node.parent, node.shape)).and_modify(|count| *count += 1).or_insert(0);
                format!("{}/{:?}{count}", keys[node.parent], node.shape)
            }
        });
    }
    keys
}

/// How far boxes have moved against each other, on average, as a share of their spread. Each pair is an old and a new box.
pub fn drift(moves: &[(Rect, Rect)]) -> f64 {
    let count = moves.len().max(1) as f64;
    let mean = |of: &dyn Fn(&(Rect, Rect)) -> Point| {
        moves.iter().map(of).fold(Point::default(), |sum, next| sum + next) * (1.0 / count)
    };
    let (old_middle, new_middle) = (mean(&|pair| pair.0.centre()), mean(&|pair| pair.1.centre()));
    let (mut moved, mut spread) = (0.0, 0.0);
    for (old, new) in moves {
        moved += ((new.centre() - new_middle) - (old.centre() - old_middle)).length();
        spread += (old.centre() - old_middle).length();
    }
    moved / (spread + 40.0 * count)
}

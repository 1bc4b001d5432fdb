//! A chart as boxes, marks and arrows, with no positions yet. Pictures and Graphviz files are both made from this.

mod build;
pub mod phrase;
pub mod wording;

use std::collections::HashSet;

use playchart_core::outline::{RuleId, StateId};

use phrase::Phrase;

/// How much of a chart to show.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    /// Show only this state, and the states that it has rules to or from.
    pub focus: Option<StateId>,
    /// Show only this many levels of states, counted from the focus or the chart.
    pub depth: Option<usize>,
}

/// A view, and how to show it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Which part of the chart.
    pub view: View,
    /// States whose inside is hidden. The focus is always open.
    pub folded: HashSet<StateId>,
    /// Leave out all but the names of states, and the triggers and guards of transitions.
    pub brief: bool,
    /// The width of the space to fill, over its height. With none, the picture is shaped for a document.
    pub aspect: Option<f64>,
    /// Place each group by a `transform`, so that its markup is the same wherever an edit moves it.
    pub movable: bool,
}

#[derive(Clone)]
pub(crate) struct Diagram {
    /// A parent comes before its children, and the page is first.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

pub(crate) const PAGE: usize = 0;

#[derive(Clone)]
pub(crate) struct Node {
    pub shape: Shape,
    pub parent: usize,
    pub children: Vec<usize>,
    /// The state that it shows.
    pub state: Option<StateId>,
    pub is_parallel: bool,
    pub title: String,
    pub notes: Vec<Phrase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Page,
    Chart,
    State,
    Parallel,
    Region,
    Final,
    /// A state whose inside is not shown.
    Folded,
    /// A state beyond the focus.
    Outside,
    Initial,
    History,
    /// `best` or `random`.
    Choice,
    /// Where a state's rules into its own inside start: they apply whichever child is active.
    Any,
    Pop,
}

#[derive(Clone)]
pub(crate) struct Edge {
    pub from: usize,
    pub to: usize,
    pub line: Line,
    /// The rules that it stands for. The way to a first child has none.
    pub rules: Vec<RuleId>,
    pub label: Vec<Phrase>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Line {
    pub force: bool,
    /// Whether it is a `push`, a `replace` or a `pop`.
    pub stack: bool,
}

impl Shape {
    /// Whether it shows a state, and is no small mark.
    pub fn is_box(self) -> bool {
        !matches!(self, Self::Initial | Self::History | Self::Choice | Self::Any | Self::Pop)
    }
}

impl Node {
    pub fn new(shape: Shape, parent: usize, title: String) -> Self {
        Self { shape, parent, children: Vec::new(), state: None, is_parallel: false, title, notes: Vec::new() }
    }
}

impl Diagram {
    /// A node, then each node around it up to the page.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node != PAGE).then(|| self.nodes[node].parent))
    }

    /// Whether `inner` lies strictly inside `outer`.
    pub fn encloses(&self, outer: usize, inner: usize) -> bool {
        self.lineage(inner).skip(1).any(|around| around == outer)
    }

    /// The two children of an edge's container that are or hold its ends. They may be the same.
    pub fn siblings(&self, edge: &Edge) -> (usize, usize) {
        let (mut from, mut to) = (edge.from, edge.to);
        while self.nodes[from].parent != self.nodes[to].parent {
            let deeper = if self.nodes[from].parent > self.nodes[to].parent { &mut from } else { &mut to };
            *deeper = self.nodes[*deeper].parent;
        }
        (from, to)
    }

    /// The innermost node that has both ends of an edge strictly inside it.
    pub fn container(&self, edge: &Edge) -> usize {
        self.nodes[self.siblings(edge).0].parent
    }

    /// The nodes whose borders an edge crosses on its way from one end, innermost first.
    pub fn crossed(&self, edge: &Edge, end: usize) -> impl Iterator<Item = usize> {
        let container = self.container(edge);
        self.lineage(end).skip(1).take_while(move |&around| around != container)
    }
}

/// For SVG, and for the labels of Graphviz.
pub(crate) fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

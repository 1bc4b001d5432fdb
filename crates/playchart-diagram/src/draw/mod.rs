//! Pictures of charts, as SVG or PNG.
//!
//! In the SVG, a state's group has a `data-state` attribute with its id in the [`Model`]. A rule's arrow, label or line of
//! text has `data-rule`, with spaces between the ids where it stands for several: select with `[data-rule~="3"]`.

mod arrangement;
mod arrow;
mod columns;
mod crossings;
mod elk;
mod font;
mod geometry;
mod group;
mod layout;
mod markup;
mod memory;
mod order;
mod parts;
mod png;
mod router;
mod sizes;
mod straighten;
mod svg;
mod text;
mod theme;
mod tiles;

use std::collections::HashSet;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use playchart_compiler::model::Model;

pub use self::png::Png;
use crate::diagram::wording::{Trees, Wording};
use crate::diagram::{Diagram, Options, PAGE, View, escape_xml};
use geometry::{Point, Rect};
pub use memory::LayoutMemory;
use order::Order;
use sizes::Measured;
pub use svg::Element;
pub use theme::Theme;

const MAX_STATES: usize = 2000;
const MAX_ARROWS: usize = 50_000;

/// A chart that has been laid out.
pub struct Picture {
    title: String,
    size: Point,
    elements: Vec<Element>,
    arrowless: usize,
}

/// Why there is no picture. A smaller [`View`] is the remedy for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The view holds this many states.
    TooManyStates(usize),
    /// It has too many arrows, or too many long ones that cannot be written as text.
    TooTangled,
    /// A PNG would have this size.
    TooManyPixels {
        /// In pixels.
        width: u64,
        /// In pixels.
        height: u64,
    },
    /// A library gave up, for this reason.
    Failed(String),
}

impl Picture {
    /// Lays out a view of a chart. The result is the same on every machine.
    ///
    /// # Errors
    /// If the view is too large.
    pub fn new(model: &Model, view: View) -> Result<Self, Refusal> {
        Self::with_options(model, &Options { view, ..Options::default() }, &mut LayoutMemory::default())
    }

    /// The same with every option. The picture stays close to the one in `memory`, and takes its place there.
    ///
    /// # Errors
    /// If the view is too large.
    pub fn with_options(model: &Model, options: &Options, memory: &mut LayoutMemory) -> Result<Self, Refusal> {
        let (trees, mut arrowless) = (&Trees::new(model), HashSet::new());
        let (diagram, order) = loop {
            let diagram = Diagram::new(Wording { model, trees }, options, &arrowless);
            let states = diagram.nodes.iter().filter(|node| node.state.is_some_and(|state| state.0 > 0)).count();
            if states > MAX_STATES {
                return Err(Refusal::TooManyStates(states));
            }
            if diagram.edges.len() > MAX_ARROWS {
                return Err(Refusal::TooTangled);
            }
            memory.follow_renames(&memory::keys(&diagram));
            let order = Order::new(&diagram, memory);
            match order.tangle(&diagram).ok_or(Refusal::TooTangled)? {
                tangle if tangle.is_empty() => break (diagram, order),
                tangle => arrowless.extend(tangle),
            }
        };
        let measured = Measured::new(&diagram);
        let layout =
            with_deep_stack(|| layout::lay_out(&measured, &order, options.aspect, memory)).map_err(Refusal::Failed)?;
        Ok(Self {
            title: model.states[0].name.text.clone(),
            size: layout.boxes[PAGE].size,
            elements: svg::elements(&measured, &layout, options.movable),
            arrowless: arrowless.len(),
        })
    }

    /// How many transitions are written inside their states, because their arrows would have made a maze.
    pub fn arrowless(&self) -> usize {
        self.arrowless
    }

    /// A whole SVG document, with its font in it.
    pub fn svg(&self, theme: Theme) -> String {
        let needs_full = self.groups().chars().any(|character| !font::is_basic(character) && font::has(character));
        self.document(&(theme.style_sheet() + &font_faces(needs_full)))
    }

    /// The size and the bare elements, for a page that has the [`page_style`].
    pub fn parts(&self) -> ([f64; 2], &[Element]) {
        ([self.size.x, self.size.y], &self.elements)
    }

    fn groups(&self) -> String {
        self.elements.iter().map(|(attributes, inside)| markup::group(attributes, inside) + "\n").collect()
    }

    fn document(&self, style: &str) -> String {
        let (Point { x: width, y: height }, title) = (self.size, escape_xml(&self.title));
        let page = markup::rect("page", Rect { at: Point::default(), size: self.size }, 0.0);
        let groups = self.groups();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"playchart\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"The state chart {title}\">\n\
             <style>\n{style}</style>\n{page}\n{groups}</svg>\n"
        )
    }
}

/// The CSS with which a page shows any picture, in the theme that its reader prefers.
pub fn page_style() -> String {
    let [light, dark] = [Theme::Light, Theme::Dark].map(Theme::style_sheet);
    format!("{light}@media (prefers-color-scheme: dark){{\n{dark}}}\n{}", font_faces(true))
}

fn font_faces(full: bool) -> String {
    let faces = font::FACES.iter().map(|face| {
        let (family, weight) = (font::FAMILY, face.weight);
        let data = STANDARD.encode(if full { face.full } else { face.basic });
        format!("@font-face{{font-family:{family};font-weight:{weight};src:url(data:font/otf;base64,{data})}}\n")
    });
    faces.collect()
}

/// ELK recurses along paths and into nested states. A panic in it becomes an error.
fn with_deep_stack<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    stacker::grow(256 << 20, || catch_unwind(AssertUnwindSafe(work)))
        .unwrap_or_else(|_| Err("the layout failed".into()))
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyStates(count) => write!(f, "it has {count} states, and a picture holds {MAX_STATES}"),
            Self::TooTangled => f.write_str("it has too many arrows"),
            Self::TooManyPixels { width, height } => write!(f, "a PNG of it would be {width} by {height} pixels"),
            Self::Failed(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for Refusal {}

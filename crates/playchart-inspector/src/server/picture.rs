//! The picture of a chart, as the page has folded it.

use playchart::StateId;
use playchart_diagram::diagram::{Options, View};
use playchart_diagram::draw::{LayoutMemory, Picture};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::recording::ChartVersion;

/// The depths to try, when a chart is too large to draw whole.
const DEPTHS: [Option<usize>; 4] = [None, Some(3), Some(2), Some(1)];

#[derive(Deserialize)]
pub struct PictureRequest {
    /// The version of the chart that the ids are from.
    pub chart: u64,
    focus: u32,
    folded: Vec<u32>,
    brief: bool,
    aspect: f64,
    /// Whether to stay close to the last picture.
    steady: bool,
}

/// The size and the SVG elements, or `null` if the chart is too large.
pub fn draw(version: &ChartVersion, request: &PictureRequest, memory: &mut LayoutMemory) -> Value {
    if !request.steady {
        *memory = LayoutMemory::default();
    }
    let focus = Some(StateId(request.focus)).filter(|id| (1..version.model.states.len()).contains(&id.index()));
    let picture = DEPTHS.into_iter().find_map(|depth| {
        let options = Options {
            view: View { focus, depth },
            folded: request.folded.iter().copied().map(StateId).collect(),
            brief: request.brief,
            aspect: Some(request.aspect.clamp(0.2, 5.0)),
            movable: true,
        };
        Picture::with_options(&version.model, &options, memory).ok()
    });
    json!(picture.as_ref().map(Picture::parts))
}

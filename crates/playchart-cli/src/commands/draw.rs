//! `playchart draw`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use playchart::StateId;
use playchart_compiler::diagnostic::{Diagnostic, closest};
use playchart_compiler::model::Model;
use playchart_diagram::diagram::{Options, View};
use playchart_diagram::draw::{LayoutMemory, Picture, Refusal, Theme};

use crate::failure::Failure;
use crate::paths::has_extension;
use crate::{console, inputs};

const NOTICE: &str = "The layout is by ferrigura-elk, a port of the Eclipse Layout Kernel under EPL-2.0, whose source is \
    at https://github.com/sebastian-software/ferrigura. The font is Inter, under OFL-1.1.";

#[derive(clap::Args)]
#[command(after_long_help = NOTICE)]
pub struct Draw {
    /// The .chart file
    chart: PathBuf,
    /// The picture to write: a .svg or a .png file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The colours
    #[arg(long, value_enum, default_value_t = Colours::Light)]
    theme: Colours,
    /// Show only this many levels of states, and fold up what lies deeper
    #[arg(long, value_name = "LEVELS")]
    depth: Option<NonZeroUsize>,
    /// Show only this state, its inside, and the states that it has rules to or from
    #[arg(long, value_name = "STATE")]
    focus: Option<String>,
    /// Hide the inside of this state. It may be given several times
    #[arg(long, value_name = "STATE")]
    fold: Vec<String>,
    /// Show only the names of states, and the triggers and guards of transitions
    #[arg(long)]
    brief: bool,
    /// Lay the chart out for a screen of this shape, such as 16:9
    #[arg(long, value_name = "WIDTH:HEIGHT", value_parser = aspect)]
    aspect: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Colours {
    Light,
    Dark,
}

fn aspect(text: &str) -> Result<f64, &'static str> {
    let sides =
        text.split_once(':').and_then(|(width, height)| width.parse::<f64>().ok().zip(height.parse::<f64>().ok()));
    let aspect = sides.map(|(width, height)| width / height).filter(|aspect| (0.1..=10.0).contains(aspect));
    aspect.ok_or("write two numbers such as 16:9, of which neither is more than ten times the other")
}

impl Draw {
    pub fn execute(self) -> Result<(), Failure> {
        let is_png = has_extension(&self.output, "png");
        if !is_png && !has_extension(&self.output, "svg") {
            let mistake = Diagnostic::placeless(format!("cannot tell the format of {}", self.output.display()));
            return Err(console::usage_error(mistake.help("end its name in `.svg` or `.png`")));
        }
        let theme = match self.theme {
            Colours::Light => Theme::Light,
            Colours::Dark => Theme::Dark,
        };
        let model = inputs::model(&self.chart)?;
        let picture = Picture::with_options(&model, &self.options(&model)?, &mut LayoutMemory::default())
            .map_err(|refusal| self.refuse(&refusal))?;
        if picture.arrowless() > 0 {
            console::message(format_args!(
                "note: {} transitions are written inside their states, since their arrows would make a maze; `--focus` or `--depth` shows less at once",
                picture.arrowless()
            ));
        }
        if !is_png {
            return super::export::write(&self.output, picture.svg(theme).as_bytes());
        }
        let png = picture.png(theme).map_err(|refusal| self.refuse(&refusal))?;
        if !png.missing.is_empty() {
            let some: String = png.missing.iter().take(10).collect();
            console::message(format_args!(
                "warning: no font on this machine has some of the chart's characters ({some}); install one, or write an SVG"
            ));
        }
        super::export::write(&self.output, &png.bytes)
    }

    fn options(&self, model: &Model) -> Result<Options, Failure> {
        let focus = self.focus.as_ref().map(|name| self.state(model, name)).transpose()?;
        Ok(Options {
            view: View { focus, depth: self.depth.map(NonZeroUsize::get) },
            folded: self.fold.iter().map(|name| self.state(model, name)).collect::<Result<_, _>>()?,
            brief: self.brief,
            aspect: self.aspect,
            movable: false,
        })
    }

    fn state(&self, model: &Model, name: &str) -> Result<StateId, Failure> {
        // From the back, because a state may have the chart's own name.
        if let Some((id, _)) = model.each_state().rfind(|(_, state)| state.name.text == name) {
            return Ok(id);
        }
        let help = match closest(name, model.states.iter().map(|state| &*state.name.text)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`--focus` and `--fold` take the name of a state, and `--depth 1` draws the outermost ones".into(),
        };
        let mistake = Diagnostic::placeless(format!("{} has no state named `{name}`", self.chart.display()));
        Err(console::usage_error(mistake.help(help)))
    }

    fn refuse(&self, refusal: &Refusal) -> Failure {
        let other_way = if matches!(refusal, Refusal::TooManyPixels { .. }) { ", or write an SVG" } else { "" };
        let error = Diagnostic::placeless(format!("cannot draw {}: {refusal}", self.chart.display()));
        console::error(error.help(format!("draw less of it with `--depth LEVELS` or `--focus STATE`{other_way}")))
    }
}

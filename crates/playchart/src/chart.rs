//! A chart that was read while the game runs.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use playchart_compiler::Origin;
use playchart_compiler::diagnostic::closest;
use playchart_core::interpreter::{Bound, Image};
use playchart_core::outline::Outline;

use crate::{Error, EventId, Host, InputId, StateId, VarId};

/// A checked chart, ready to run in any number of [`Machine`](crate::Machine)s. A clone shares it.
///
/// ```
/// use playchart::{Call, Chart, Host, Machine, Signature};
///
/// struct Speaker(Vec<String>);
///
/// impl Host for Speaker {
///     fn lookup(&self, signature: &Signature) -> Option<u32> {
///         (signature.to_string() == "play(str)").then_some(0)
///     }
///
///     fn act(&mut self, call: Call<'_>) {
///         self.0.push(call.arg::<&str>(0).to_owned());
///     }
/// }
///
/// let text = r#"chart Bell { event Pull; action play(sound: str); on Pull { play("ding"); } }"#;
/// let mut speaker = Speaker(Vec::new());
/// let chart = Chart::parse(text)?.bind(&speaker)?;
/// let pull = chart.event("Pull")?;
///
/// Machine::new(&chart).send(pull, &[], &mut speaker)?;
/// assert_eq!(speaker.0, ["ding"]);
/// # Ok::<(), playchart::Error>(())
/// ```
#[derive(Clone)]
pub struct Chart {
    pub(crate) bound: Arc<Bound>,
    names: Arc<OnceLock<[HashMap<String, u32>; 4]>>,
}

/// The name spaces in which a game looks things up.
#[derive(Clone, Copy)]
enum Space {
    State,
    Event,
    Input,
    Var,
}

impl Chart {
    /// Reads a chart from its text.
    ///
    /// # Errors
    /// Every mistake in it, each with its line. Text has no folder, so a `use` is one.
    pub fn parse(text: &str) -> Result<Self, Error> {
        playchart_compiler::compile(Origin::text(text)).map(Self::from_image).map_err(Error::new)
    }

    /// Reads a chart from a file, with the files that it uses.
    ///
    /// # Errors
    /// Why a file cannot be read, or every mistake in them, each with its line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        playchart_compiler::compile(Origin::file(path.as_ref())).map(Self::from_image).map_err(Error::new)
    }

    #[doc(hidden)]
    pub fn from_image(image: Image) -> Self {
        Self { bound: Arc::new(Bound::new(Arc::new(image))), names: Arc::default() }
    }

    /// Looks up the chart's actions and queries in a host, once for all of its machines.
    ///
    /// A machine whose chart is not bound does this for itself, in its first running call.
    ///
    /// # Errors
    /// Names each one that the host lacks.
    pub fn bind<H: Host + ?Sized>(&self, host: &H) -> Result<Self, Error> {
        Ok(Self { bound: Arc::new(self.bound.to_host(host)?), names: self.names.clone() })
    }

    /// The name after `chart`.
    pub fn name(&self) -> &str {
        &self.outline().states[0].name
    }

    /// The state of this name, which is dotted inside a sub-chart.
    ///
    /// # Errors
    /// If there is none.
    pub fn state(&self, name: &str) -> Result<StateId, Error> {
        self.find(Space::State, name).map(StateId)
    }

    /// The event of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn event(&self, name: &str) -> Result<EventId, Error> {
        self.find(Space::Event, name).map(EventId)
    }

    /// The input of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn input(&self, name: &str) -> Result<InputId, Error> {
        self.find(Space::Input, name).map(InputId)
    }

    /// The variable of this name: `hp` at the top level, or `Weapon.ammo` in a state.
    ///
    /// # Errors
    /// If there is none.
    pub fn var(&self, name: &str) -> Result<VarId, Error> {
        self.find(Space::Var, name).map(VarId)
    }

    /// The name of a state, or `None` for an id that this chart lacks.
    pub fn state_name(&self, state: StateId) -> Option<&str> {
        self.outline().states.get(state.index()).map(|state| &*state.name)
    }

    #[doc(hidden)]
    pub fn image(&self) -> &Image {
        &self.bound.image
    }

    pub(crate) fn outline(&self) -> &Outline {
        &self.image().outline
    }

    fn find(&self, space: Space, name: &str) -> Result<u32, Error> {
        let names = &self.names.get_or_init(|| index(self.outline()))[space as usize];
        names.get(name).copied().ok_or_else(|| {
            let what = ["state", "event", "input", "variable"][space as usize];
            Error::new(match closest(name, names.keys().map(String::as_str)) {
                Some(meant) => format!("no {what} `{name}`; did you mean `{meant}`?"),
                None => format!("no {what} `{name}` in the chart `{}`", self.name()),
            })
        })
    }
}

fn index(outline: &Outline) -> [HashMap<String, u32>; 4] {
    let vars = outline.vars.iter().map(|var| match var.state {
        StateId::CHART => var.name.to_string(),
        state => format!("{}.{}", outline.state(state).name, var.name),
    });
    [
        outline.state_ids().map(|state| (outline.state(state).name.to_string(), state.0)).collect(),
        outline.events.iter().map(|event| event.name().to_owned()).zip(0..).collect(),
        outline.inputs.iter().map(|input| input.name.to_string()).zip(0..).collect(),
        vars.zip(0..).collect(),
    ]
}

impl fmt::Debug for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Chart({})", self.name())
    }
}

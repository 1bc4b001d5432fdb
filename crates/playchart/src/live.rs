//! A compiled chart's types over an interpreted machine, so that an edit needs no rebuild.

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::time::Duration;

use playchart_core::interpreter::{AsHost, Bound, Rows};
use playchart_core::outline::{Outline, ValueInfo};

use crate::follow::Follower;
use crate::ids::Ids;
use crate::{
    Chart, Compiled, Error, EventId, Fault, InputId, Machine, Member, Migration, Outcome, Save, StateId, StateMachine,
    Status, Typed, VarId,
};

/// Stands in for the machine `M` of a [`chart!`](crate::chart!), but interprets its file and takes up edits to it.
///
/// It has the same events, inputs, states and `Game`, so code that is generic over [`StateMachine`] runs either.
///
/// ```no_run
/// # playchart::chart! { chart Door { event Use; state Closed; } }
/// let mut machine = playchart::Live::<door::Machine>::new()?;
/// loop {
///     match machine.reload(&mut ()) {
///         Ok(None) => {}
///         Ok(Some(migration)) => print!("reloaded\n{migration}"),
///         Err(mistake) => eprintln!("{mistake}"),
///     }
///     machine.tick(std::time::Duration::from_millis(16), &mut ())?;
/// }
/// # Ok::<(), playchart::Error>(())
/// ```
///
/// A state that an edit removes is never active, and one that it adds has no name in Rust.
pub struct Live<M> {
    pub(crate) machine: Machine,
    types: PhantomData<fn() -> M>,
}

impl<M: Compiled> Live<M> {
    /// A machine that follows the file from which `M` was compiled, where that was at the time.
    ///
    /// # Errors
    /// If the chart is inline, or as for [`Self::from_file`].
    pub fn new() -> Result<Self, Error> {
        let name = &M::__OUTLINE.states[0].name;
        let inline =
            || Error::new(format_args!("the chart `{name}` is written inline; move it to a file to edit it live"));
        Self::from_file(M::__FILE.ok_or_else(inline)?)
    }

    /// A machine that follows this file. All that do so share one compiled copy of it.
    ///
    /// # Errors
    /// If the file cannot be read, has a mistake, or differs from `M`'s in a way that needs a rebuild.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self { machine: Machine::new(&Follower::open_live(path.as_ref(), M::__OUTLINE)?), types: PhantomData })
    }

    /// Takes up an edit to the chart or to a file that it uses, if there is one, and says what it changed.
    ///
    /// Call it once a frame, wherever a change of chart is welcome.
    ///
    /// # Errors
    /// Once for each edit that has a mistake or needs a rebuild. The old chart then runs on.
    pub fn reload<G: ?Sized>(&mut self, game: &mut G) -> Result<Option<Migration>, Error>
    where
        M: StateMachine<G>,
    {
        self.machine.reload(&mut AsHost::<M, G>::new(game))
    }

    /// The chart as it is now.
    pub(crate) fn chart(&self) -> &Chart {
        self.machine.chart()
    }
}

/// Writes each call once, as a method of its own and for its trait.
macro_rules! calls {
    ($(fn $name:ident$(<$game:ident>)?($($params:tt)*) ($($arg:ident),*) $(-> $result:ty)?;)*) => {
        #[allow(clippy::missing_errors_doc, reason = "the traits document them")]
        impl<M: Compiled> Live<M> {$(
            #[doc = concat!("As for a compiled machine: see `", stringify!($name), "` in [`Typed`] or [`StateMachine`].")]
            #[inline]
            pub fn $name$(<$game: ?Sized>)?($($params)*) $(-> $result)? where $(M: StateMachine<$game>)? {
                calls!(@trait $name $($game)?)($($arg),*)
            }
        )*}
    };
    (@trait $name:ident) => { <Self as Typed>::$name };
    (@trait $name:ident $game:ident) => { <Self as StateMachine<$game>>::$name };
}

calls! {
    fn start<G>(&mut self, game: &mut G) (self, game) -> Result<(), Fault>;
    fn send<G>(&mut self, event: M::Event, game: &mut G) (self, event, game) -> Result<Outcome, Fault>;
    fn tick<G>(&mut self, dt: Duration, game: &mut G) (self, dt, game) -> Result<(), Fault>;
    fn goto<G>(&mut self, state: M::State, game: &mut G) (self, state, game) -> Result<(), Fault>;
    fn stop<G>(&mut self, game: &mut G) (self, game) -> Result<(), Fault>;
    fn load<G>(&mut self, save: &Save, game: &mut G) (self, save, game) -> Result<Migration, Error>;
    fn set(&mut self, input: M::Input) (self, input);
    fn seed(&mut self, seed: u64) (self, seed);
    fn is(&self, state: M::State) (self, state) -> bool;
    fn active(&self) (self) -> impl Iterator<Item = M::State>;
    fn vars(&self) (self) -> M::Vars<'_>;
    fn inputs(&self) (self) -> M::Inputs<'_>;
    fn status(&self) (self) -> Status;
    fn explain(&self, fault: Fault) (self, fault) -> Error;
    fn save(&self) (self) -> Result<Save, Error>;
    fn checksum(&self) (self) -> u64;
}

/// The game's ids of a live chart are those of the compiled one.
fn state_id<M: Compiled>(state: M::State) -> StateId {
    M::__state_id(&(), state).unwrap_or(StateId::CHART)
}

impl<M: Compiled> Member for Live<M> {
    type Chart = Bound<M>;
    type Origin = Chart;
}

impl<M: Compiled> Typed for Live<M> {
    type Event = M::Event;
    type Input = M::Input;
    type State = M::State;
    type Vars<'a> = M::Vars<'a>;
    type Inputs<'a> = M::Inputs<'a>;

    const STATES: &'static [M::State] = M::STATES;

    fn set(&mut self, input: M::Input) {
        let (id, word) = M::__input(input);
        let Machine { chart, memory, .. } = &mut self.machine;
        chart.ids().input(id).into_iter().for_each(|input| chart.image().set_input(memory, input.slot, word));
    }

    fn seed(&mut self, seed: u64) {
        self.machine.seed(seed);
    }

    fn is(&self, state: M::State) -> bool {
        self.machine.is(state_id::<M>(state))
    }

    fn vars(&self) -> M::Vars<'_> {
        M::__views_of(self.chart(), self.machine.memory.stored()).0
    }

    fn inputs(&self) -> M::Inputs<'_> {
        M::__views_of(self.chart(), self.machine.memory.stored()).1
    }

    fn status(&self) -> Status {
        self.machine.status()
    }

    fn explain(&self, fault: Fault) -> Error {
        self.machine.explain(fault)
    }

    fn save(&self) -> Result<Save, Error> {
        self.machine.save()
    }

    fn checksum(&self) -> u64 {
        self.machine.checksum()
    }

    fn __event_id(chart: &Chart, event: M::Event) -> EventId {
        chart.ids().event(M::__event_id(&(), event)).expect("an edit that removes an event is refused")
    }

    fn __event_values(event: M::Event, values: &mut [u64]) {
        M::__event_values(event, values);
    }

    fn __state_id(chart: &Chart, state: M::State) -> Option<StateId> {
        chart.ids().state(state_id::<M>(state))
    }

    fn __set(chart: &Chart, rows: &mut Rows, row: usize, input: M::Input) -> bool {
        let (id, word) = M::__input(input);
        chart.ids().input(id).is_some_and(|input| chart.image().set_input_at(rows, row, input.slot, word))
    }

    fn __is(chart: &Chart, rows: &Rows, row: usize, state: M::State) -> bool {
        chart.is_active(chart.image().stored_at(rows, row), state_id::<M>(state))
    }

    fn __views<'a>(chart: &'a Chart, rows: &'a Rows, row: usize) -> (M::Vars<'a>, M::Inputs<'a>) {
        M::__views_of(chart, chart.image().stored_at(rows, row))
    }
}

impl<M: Compiled + StateMachine<G>, G: ?Sized> StateMachine<G> for Live<M> {
    fn start(&mut self, game: &mut G) -> Result<(), Fault> {
        self.machine.start(&mut AsHost::<M, G>::new(game))
    }

    fn send(&mut self, event: M::Event, game: &mut G) -> Result<Outcome, Fault> {
        let id = Self::__event_id(self.chart(), event);
        self.machine.send_own(id, |_, words| M::__event_values(event, words), &mut AsHost::<M, G>::new(game))
    }

    fn tick(&mut self, dt: Duration, game: &mut G) -> Result<(), Fault> {
        self.machine.tick(dt, &mut AsHost::<M, G>::new(game))
    }

    fn goto(&mut self, state: M::State, game: &mut G) -> Result<(), Fault> {
        self.machine.goto(state_id::<M>(state), &mut AsHost::<M, G>::new(game))
    }

    fn stop(&mut self, game: &mut G) -> Result<(), Fault> {
        self.machine.stop(&mut AsHost::<M, G>::new(game))
    }

    fn load(&mut self, save: &Save, game: &mut G) -> Result<Migration, Error> {
        self.machine.load(save, &mut AsHost::<M, G>::new(game))
    }
}

impl<M> Clone for Live<M> {
    fn clone(&self) -> Self {
        Self { machine: self.machine.clone(), types: PhantomData }
    }

    fn clone_from(&mut self, source: &Self) {
        self.machine.clone_from(&source.machine);
    }
}

impl<M> fmt::Debug for Live<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Live({:?})", self.machine)
    }
}

/// Refuses an edit that the game's compiled code cannot follow. `ids` lead from the compiled chart to the edited one.
pub(crate) fn check_edit(compiled: &Outline, edited: &Outline, ids: &Ids) -> Result<(), Error> {
    let mut causes = Vec::new();
    let mut compare = |what: &str, before: String, after: Option<String>| match after {
        None => causes.push(format!("the {what} `{before}` is gone")),
        Some(after) if after != before => causes.push(format!("the {what} `{before}` is now `{after}`")),
        Some(_) => {}
    };
    for (id, event) in (0..).zip(compiled.events.iter()) {
        compare("event", event.to_string(), ids.event(EventId(id)).map(|own| edited.events[own.index()].to_string()));
    }
    let declared = |value: &ValueInfo, ty| format!("{}: {ty}", compiled.full_name(value));
    for (id, input) in (0..).zip(compiled.inputs.iter()) {
        compare("input", declared(input, input.ty), ids.input(InputId(id)).map(|now| declared(input, now.ty)));
    }
    // The variables of a state that is gone are simply never there.
    let has_state = |var: &ValueInfo| var.state == StateId::CHART || ids.state(var.state).is_some();
    for (id, var) in (0..).zip(compiled.vars.iter()).filter(|(_, var)| has_state(var)) {
        let now = ids.var(VarId(id)).map(|own| declared(var, edited.vars[own.index()].ty));
        compare("variable", declared(var, var.ty), now);
    }
    for function in edited.functions.iter().filter(|function| !compiled.functions.contains(function)) {
        let what = if function.result().is_some() { "query" } else { "action" };
        causes.push(match compiled.functions.iter().find(|before| before.name() == function.name()) {
            Some(before) => format!("the {what} `{before}` is now `{function}`"),
            None => format!("the {what} `{function}` is new"),
        });
    }
    if causes.is_empty() {
        return Ok(());
    }
    let name = &edited.states[0].name;
    Err(Error::new(format_args!("rebuild the game to take up this edit to `{name}`: {}", causes.join("; "))))
}

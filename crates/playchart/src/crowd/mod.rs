//! Many agents on one chart: the calls that are the same for a compiled chart and a loaded one.

pub(crate) mod calls;
mod dispatch;
#[cfg(feature = "load")]
mod loaded;
#[cfg(feature = "parallel")]
mod parallel;
mod typed;

use core::fmt;

use playchart_core::crowd::{Columns, CrowdStorage, Page, Tick};
use playchart_core::interface::Refusal;
use playchart_core::runtime::{self, Backend, Execute};

use crate::{Agent, CrowdGame, Error, Fault, Member, Migration, Save, Status};
#[cfg(feature = "parallel")]
pub use parallel::Arrays;

/// Many agents that run one chart, each exactly as a single machine would.
///
/// `M` is the `Machine` of a [`chart!`](crate::chart!), a `Live` one, or the one for loaded charts. A tick visits only
/// the agents that have something to do: a changed input, a deadline, an `update`, or a condition on time or a query.
///
/// ```
/// use playchart::{Agent, Crowd, CrowdGame};
/// use std::time::Duration;
///
/// playchart::chart! {
///     chart Sheep {
///         input scared: bool;
///         action run(dt: duration);
///
///         state Graze { when scared -> Flee; }
///         state Flee {
///             update { run(dt); }
///             when !scared for 2s -> Graze;
///         }
///     }
/// }
///
/// struct Field {
///     positions: Vec<f32>,
///     current: usize,
/// }
///
/// impl CrowdGame for Field {
///     fn act_for(&mut self, _: Agent, index: usize) {
///         self.current = index;
///     }
/// }
///
/// impl sheep::Game for Field {
///     fn run(&mut self, dt: Duration) {
///         self.positions[self.current] += 4.0 * dt.as_secs_f32();
///     }
/// }
///
/// fn main() -> Result<(), playchart::Error> {
///     let mut flock = Crowd::<sheep::Machine>::new();
///     let agents: Vec<Agent> = (0..1000).map(|_| flock.spawn()).collect();
///     let mut field = Field { positions: vec![0.0; 1000], current: 0 };
///
///     flock.set(agents[7], sheep::Input::Scared(true))?;
///     flock.tick(Duration::from_millis(500), &mut field)?;
///     assert_eq!(field.positions[7], 2.0);
///     assert_eq!((flock.count(sheep::State::Flee), flock.awake()), (1, 1));
///     Ok(())
/// }
/// ```
///
/// A panic in game code poisons the agent that it was for. The call serves the other agents first, and then the panic
/// goes on to the caller. Ticks and broadcasts pass over a poisoned agent until it is despawned.
pub struct Crowd<M: Member> {
    pub(crate) storage: CrowdStorage<M::Chart>,
    pub(crate) origin: M::Origin,
    /// The last call whose ids or values did not fit the chart.
    refusal: Option<Refusal>,
}

/// With any chart. The bound `Execute<G>` means that `G` implements the chart's `Game`, or `Host` for a loaded one. In
/// generic code, `M: StateMachine<G>` implies it.
impl<M: Member> Crowd<M> {
    /// Adds an agent, with a random stream of its own. It starts at its first event or tick, so there is time to set
    /// its inputs and to make room for it in the game's arrays.
    pub fn spawn(&mut self) -> Agent {
        self.storage.spawn()
    }

    calls::crowd_calls!(M::Chart: Execute<G>);

    /// Each agent that had a fault in the last running call, with the details, by ascending index.
    pub fn faults(&self) -> &[(Agent, Error)] {
        self.storage.faults()
    }

    /// Adds the details to the fault that the last call gave, such as the declaration that its values did not fit.
    pub fn explain(&self, fault: Fault) -> Error {
        let refused = self.refusal.as_ref().filter(|refusal| refusal.fault() == fault).map(Refusal::error);
        let first = || self.faults().iter().map(|(_, error)| error).find(|error| error.fault() == Some(fault)).cloned();
        refused.or_else(first).unwrap_or_else(|| fault.into())
    }

    /// Seeds one agent's random generator.
    ///
    /// # Errors
    /// For a stale handle.
    pub fn seed(&mut self, agent: Agent, seed: u64) -> Result<(), Fault> {
        self.storage.change(agent, |chart, column, row| {
            chart.seed(column, row, seed);
            Ok(false)
        })
    }

    /// Seeds the generator whose draws are the seeds of the agents spawned from now on.
    pub fn seed_spawns(&mut self, seed: u64) {
        self.storage.seed_spawns(seed);
    }

    /// Where an agent is in its life; `None` for a stale handle.
    pub fn status(&self, agent: Agent) -> Option<Status> {
        self.storage.status(agent)
    }

    /// Displays an agent as a single machine is displayed, as in `Wild > Rest > Dark`; `None` for a stale handle.
    pub fn display(&self, agent: Agent) -> Option<impl fmt::Display> {
        let (chart, status, (column, row)) = (&self.storage.chart, self.status(agent)?, self.storage.find(agent)?);
        let is = move |state| runtime::is_active(chart.outline(), |slot| chart.read_at(column, row, slot), state);
        Some(fmt::from_fn(move |f| runtime::display(f, chart.outline(), status, &is)))
    }

    /// Whether a handle is still good.
    pub fn contains(&self, agent: Agent) -> bool {
        self.storage.find(agent).is_some()
    }

    /// Every agent, by ascending index.
    pub fn agents(&self) -> impl Iterator<Item = Agent> {
        self.storage.select(|_, _| true)
    }

    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.storage.count()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many agents the next tick visits, besides those that have a deadline in it.
    pub fn awake(&self) -> usize {
        self.storage.count_awake()
    }

    /// All that decides what the agents do next, and which handles are good. A poisoned agent is saved as stopped.
    ///
    /// # Errors
    /// Never. It gives a `Result` so that crowds and single machines are saved alike.
    pub fn save(&self) -> Result<Save, Error> {
        self.storage.save()
    }

    /// Replaces every agent by the saved ones, which keep their handles. It says what an edit to the chart has changed.
    ///
    /// No hook runs, except for the states that such an edit makes an agent enter. The game is told of every agent, so
    /// restore its own arrays first.
    ///
    /// # Errors
    /// If the save is of another chart or of a single machine, or its states are illegal. The crowd is then as it was.
    pub fn load<G: CrowdGame + ?Sized>(&mut self, save: &Save, game: &mut G) -> Result<Migration, Error>
    where
        M::Chart: Execute<G>,
    {
        self.storage.load(save, game)
    }

    /// A hash of exactly what a save holds. It looks at every agent, and allocates nothing.
    pub fn checksum(&self) -> u64 {
        self.storage.checksum()
    }

    /// Moves the clock on, and leaves it to `run` to give each page its `tick` or its `miss`, on any thread.
    #[doc(hidden)]
    pub fn tick_pages(
        &mut self,
        dt: core::time::Duration,
        run: impl FnOnce(&M::Chart, &mut [Page<M::Chart>], Tick),
    ) -> Result<(), Fault> {
        self.storage.tick_with(playchart_core::Word::to_word(dt), run)
    }
}

impl<M: Member> Clone for Crowd<M> {
    fn clone(&self) -> Self {
        Self { storage: self.storage.clone(), origin: self.origin.clone(), refusal: None }
    }

    fn clone_from(&mut self, source: &Self) {
        self.storage.clone_from(&source.storage);
        self.origin.clone_from(&source.origin);
    }
}

impl<M: Member> fmt::Debug for Crowd<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Crowd({}, {} agents)", self.storage.chart.outline().states[0].name, self.len())
    }
}

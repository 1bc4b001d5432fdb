//! The plugin for one kind of chart, and its system sets.

use std::any::type_name;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use bevy_app::{App, Last, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::SystemParam;

use crate::kind::{ChartKind, Names, Naming, RunsIn};
use crate::lifecycle::Inbox;
use crate::machine::AnyMachine;
use crate::markers::{self, Marker};
use crate::rollback::Restoring;
use crate::{clock, notifications, systems, tasks};

/// Runs every [`StateChart<K>`](crate::StateChart). Add one for each `K`.
///
/// `G` does the chart's actions and answers its queries. It is any system parameter that implements the chart's `Game`,
/// or [`Host`](playchart::Host) for `Loaded`; see [`ChartEntity`](crate::ChartEntity). A chart with neither needs none.
///
/// `G` cannot have a query for `StateChart<K>` itself, which the plugin is changing: use a [`ChartEvent`](crate::ChartEvent)
/// to reach another such machine, and a [marker](Self::with_marker) to see its state.
/// Exits outside a turn run in observers, which have `Local`s of its own.
pub struct ChartPlugin<K: ChartKind, G = ()> {
    schedule: InternedScheduleLabel,
    is_on_real_time: bool,
    markers: Vec<Marker<K>>,
    #[cfg(feature = "ggrs")]
    has_rollback: bool,
    game: PhantomData<fn() -> G>,
}

/// Runs the machines in `Update`, on virtual time.
impl<K: ChartKind, G> Default for ChartPlugin<K, G> {
    fn default() -> Self {
        Self {
            schedule: Update.intern(),
            is_on_real_time: false,
            markers: Vec::new(),
            #[cfg(feature = "ggrs")]
            has_rollback: false,
            game: PhantomData,
        }
    }
}

impl<K: ChartKind, G> ChartPlugin<K, G> {
    /// Runs the machines in this schedule and on its `Time`, which in `FixedUpdate` is fixed time.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Runs the machines on real time, and while the game is paused, as a menu needs. Use a schedule that runs once in
    /// each frame.
    #[must_use]
    pub fn on_real_time(self) -> Self {
        Self { is_on_real_time: true, ..self }
    }

    /// Runs the machines in bevy_ggrs's `GgrsSchedule`, rolls them back with their markers, and adds them to its checksum.
    #[cfg(feature = "ggrs")]
    #[must_use]
    pub fn with_rollback(self) -> Self {
        Self { has_rollback: true, ..self.in_schedule(bevy_ggrs::GgrsSchedule) }
    }

    /// Keeps a `C` on each entity while this state is active, so that a query can ask for `With<C>`.
    ///
    /// Give the same `C` for several states to have it in any of them. Two plugins must not share one on an entity.
    #[must_use]
    pub fn with_marker<C: Component + Default>(mut self, state: impl Into<K::State>) -> Self {
        markers::add::<K, C>(&mut self.markers, state.into());
        self
    }
}

impl<K, G> Plugin for ChartPlugin<K, G>
where
    K: ChartKind + for<'w, 's> RunsIn<G::Item<'w, 's>>,
    G: SystemParam + 'static,
{
    fn build(&self, app: &mut App) {
        let is_first = !app.world().contains_resource::<Settings<K>>();
        assert!(is_first, "`{}` has a `ChartPlugin` already, and a second would tick it twice", type_name::<K>());
        app.insert_resource(Settings::<K> {
            is_on_real_time: self.is_on_real_time,
            #[cfg(feature = "ggrs")]
            is_in_ggrs: self.schedule == bevy_ggrs::GgrsSchedule.intern(),
            is_listening: false,
            markers: self.markers.as_slice().into(),
            names: K::Naming::names(&AnyMachine::unstarted()),
            inbox: Inbox::new(),
            seeds_given: AtomicU64::new(0),
        });
        notifications::listen_if_observed::<K>(app.world_mut());
        let turns = clock::next_tick::<K>.pipe(systems::take_turns::<K, G>);
        app.init_resource::<Restoring>()
            .configure_sets(self.schedule, ChartSet::<K>::default().in_set(ChartSystems))
            .add_systems(self.schedule, turns.in_set(ChartSet::<K>::default()))
            .add_observer(systems::exit_on_discard::<K, G>)
            .add_systems(Last, systems::request_sweep::<K>)
            .add_observer(systems::sweep::<K, G>)
            .add_observer(systems::sweep_after_restore::<K>)
            .add_observer(systems::forward_event::<K>)
            .add_observer(notifications::on_new_observer::<K>);
        if !self.markers.is_empty() {
            app.add_observer(markers::follow::<Insert, K>).add_observer(markers::follow::<Remove, K>);
        }
        tasks::register(app);
        self.support_ggrs(app);
        #[cfg(feature = "reflect")]
        app.register_type::<crate::StateChart<K>>();
        #[cfg(feature = "asset")]
        crate::asset::register(app);
        #[cfg(feature = "inspect")]
        app.add_systems(Last, crate::inspect::watch_machines::<K>);
    }

    /// `AssetPlugin` may have been added after this one.
    #[cfg(feature = "asset")]
    fn finish(&self, app: &mut App) {
        crate::asset::register(app);
    }
}

impl<K: ChartKind, G> ChartPlugin<K, G> {
    #[cfg(feature = "ggrs")]
    fn support_ggrs(&self, app: &mut App) {
        if app.world().resource::<Settings<K>>().is_in_ggrs {
            crate::rollback::ggrs::follow_rollbacks::<K>(app);
        }
        if self.has_rollback {
            crate::rollback::ggrs::add_snapshots::<K>(app);
        }
    }

    /// Peers would drift apart, with nothing to say why.
    #[cfg(not(feature = "ggrs"))]
    fn support_ggrs(&self, app: &mut App) {
        if format!("{:?}", self.schedule) == "GgrsSchedule" {
            let message = "a chart runs in `GgrsSchedule`; turn on bevy_playchart's feature `ggrs`";
            app.add_systems(bevy_app::Startup, move || -> Result { Err(BevyError::warning(message)) });
        }
    }
}

/// What the plugin's systems need to know of it.
#[derive(Resource)]
pub(crate) struct Settings<K: ChartKind> {
    pub is_on_real_time: bool,
    #[cfg(feature = "ggrs")]
    pub is_in_ggrs: bool,
    /// Whether any observer wants the machines' notes.
    pub is_listening: bool,
    pub markers: Arc<[Marker<K>]>,
    /// Those of the compiled chart.
    pub names: Names<K>,
    pub inbox: Arc<Inbox<K>>,
    pub seeds_given: AtomicU64,
}

/// The set in which all machines take their turns. It holds every [`ChartSet`] of its schedule.
#[derive(SystemSet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ChartSystems;

/// The set in which the machines of one kind take their turns, as in `ChartSet::<door::Machine>::default()`.
#[derive(SystemSet)]
pub struct ChartSet<K: ChartKind>(PhantomData<K>);

// Derives would ask the same of `K`.

impl<K: ChartKind> Default for ChartSet<K> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<K: ChartKind> Clone for ChartSet<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: ChartKind> Copy for ChartSet<K> {}

impl<K: ChartKind> PartialEq for ChartSet<K> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<K: ChartKind> Eq for ChartSet<K> {}

impl<K: ChartKind> Hash for ChartSet<K> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<K: ChartKind> fmt::Debug for ChartSet<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ChartSet<{}>", type_name::<K>())
    }
}

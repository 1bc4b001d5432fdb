//! The plugin for one kind of chart, and its system sets.

use std::any::type_name;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::SystemParam;

use crate::kind::{ChartKind, Engine, Names, RunsIn};
use crate::markers::{self, Marker};
use crate::rollback::Restoring;
use crate::{ChartEvent, StateChart, notices, run};

/// Runs every [`StateChart<K>`]. Add one for each `K`.
///
/// `G` does the chart's actions and answers its queries. It is any system parameter that implements the chart's `Game`,
/// or [`Host`](playchart::Host) for `Loaded`; see [`ChartEntity`](crate::ChartEntity). A chart with neither needs none.
///
/// `G` cannot have a query for `StateChart<K>` itself, which the plugin is changing: use a [`ChartEvent`] to reach
/// another such machine, and a [marker](Self::with_marker) to see its state. Exits on despawn run in an observer, which
/// has `Local`s of its own.
pub struct ChartPlugin<K: ChartKind, G = ()> {
    schedule: InternedScheduleLabel,
    is_on_real_time: bool,
    markers: Vec<Marker<K>>,
    game: PhantomData<fn() -> G>,
}

/// Runs the machines in `Update`, on virtual time.
impl<K: ChartKind, G> Default for ChartPlugin<K, G> {
    fn default() -> Self {
        Self { schedule: Update.intern(), is_on_real_time: false, markers: Vec::new(), game: PhantomData }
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
        let is_first = !app.world().contains_resource::<Setup<K>>();
        assert!(is_first, "`{}` has a `ChartPlugin` already, and a second would tick it twice", type_name::<K>());
        app.insert_resource(Setup::<K> {
            is_on_real_time: self.is_on_real_time,
            is_listening: !self.markers.is_empty(),
            markers: self.markers.as_slice().into(),
            names: K::Engine::default().names(),
        });
        notices::listen_if_observed::<K>(app.world_mut());
        let turns = run::tick_length::<K>.pipe(run::take_turns::<K, G>);
        app.init_resource::<Restoring>()
            .configure_sets(self.schedule, ChartSet::<K>::default().in_set(ChartSystems))
            .add_systems(self.schedule, turns.in_set(ChartSet::<K>::default()))
            .add_observer(run::exit_on_discard::<K, G>)
            .add_observer(pass_on::<K>)
            .add_observer(notices::on_new_observer::<K>);
        if !self.markers.is_empty() {
            app.add_observer(markers::follow::<Insert, K>).add_observer(markers::follow::<Remove, K>);
        }
        #[cfg(feature = "asset")]
        crate::asset::register(app);
        #[cfg(feature = "inspect")]
        app.add_systems(bevy_app::Last, crate::inspect::watch_machines::<K>);
    }

    /// `AssetPlugin` may have been added after this one.
    #[cfg(feature = "asset")]
    fn finish(&self, app: &mut App) {
        crate::asset::register(app);
    }
}

fn pass_on<K: ChartKind>(sent: On<ChartEvent<K>>, mut charts: Query<&mut StateChart<K>, Allow<Disabled>>) {
    if let Ok(mut chart) = charts.get_mut(sent.entity) {
        chart.send(sent.event.clone());
    }
}

/// What the plugin's systems need to know of it.
#[derive(Resource)]
pub(crate) struct Setup<K: ChartKind> {
    pub is_on_real_time: bool,
    /// Whether any marker or observer wants the machines' notes.
    pub is_listening: bool,
    pub markers: Arc<[Marker<K>]>,
    /// Those of the compiled chart.
    pub names: Names<K>,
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

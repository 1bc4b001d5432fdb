//! Asks a machine whether it would take an event.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use playchart::Error;

use crate::entity::Game;
use crate::{ChartKind, RunsIn, StateChart, systems};

/// A system parameter that asks machines whether they would take an event, as for greying out a button.
///
/// `K` and `G` are those of the [`ChartPlugin`](crate::ChartPlugin). It reads every `StateChart<K>`, and has the access
/// of `G`, which answers the chart's queries.
#[derive(SystemParam)]
pub struct ChartProbe<'w, 's, K: ChartKind, G: SystemParam + 'static = ()> {
    game: Game<'w, 's, K, G>,
    charts: Query<'w, 's, &'static StateChart<K>>,
}

impl<'w, 's, K: RunsIn<G::Item<'w, 's>>, G: SystemParam + 'static> ChartProbe<'w, 's, K, G> {
    /// As [`StateChart::can`]. It is `false` for an entity that has no such machine, or is disabled.
    ///
    /// # Errors
    /// The same, or if `G` is not available.
    pub fn can(&mut self, entity: Entity, event: impl Into<K::Event>) -> Result<bool, Error> {
        let Ok(chart) = self.charts.get(entity) else { return Ok(false) };
        let param = self.game.param.as_mut().map_err(|cause| Error::new(systems::explain::<G>(cause)))?;
        self.game.caller.set(entity, chart);
        chart.can(event, &mut **param)
    }
}

//! Shows the game's machines to the inspector.

use bevy_ecs::prelude::*;
use playchart::inspect::Inspector;

use crate::StateChart;
use crate::kind::ChartKind;

/// Insert this resource, and `playchart inspect --attach` sees every machine, by its entity's [`Name`] or else its id.
///
/// ```no_run
/// # use bevy::prelude::*;
/// use bevy_playchart::{ChartInspector, playchart::inspect::Inspector};
///
/// App::new().insert_resource(ChartInspector(Inspector::listen()?));
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Resource, Clone, Debug)]
pub struct ChartInspector(pub Inspector);

pub(crate) fn watch_machines<K: ChartKind>(
    inspector: If<Res<ChartInspector>>,
    mut charts: Query<(Entity, &mut StateChart<K>)>,
    names: Query<Ref<Name>>,
) {
    for (entity, mut chart) in &mut charts {
        let (chart, name) = (chart.bypass_change_detection(), names.get(entity).ok());
        let is_renamed = name.as_ref().is_some_and(Ref::is_changed);
        if !chart.is_waiting() && (chart.details.watched_as != Some(entity) || is_renamed || inspector.is_changed()) {
            let ChartInspector(link) = &**inspector;
            chart.wake().watch(link, name.map_or_else(|| entity.to_string(), |name| name.to_string()));
            chart.details.watched_as = Some(entity);
        }
    }
}

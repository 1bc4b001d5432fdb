//! A crowd that follows its chart's file.

use playchart_core::crowd::Herd;
use playchart_core::interpreter::{AsHost, Bound};
use playchart_core::runtime::Plays;

use super::Crowd;
use crate::{Chart, Compiled, CrowdGame, Error, Host, Live, Machine, Member, Migration, StateMachine};

/// `chart` is bound to the game already.
fn migrate<M, K, G>(crowd: &mut Crowd<M>, chart: Chart, game: &mut G) -> Result<Migration, Error>
where
    M: Member<Chart = Bound<K>, Origin = Chart>,
    Bound<K>: Plays<G>,
    G: CrowdGame + ?Sized,
{
    let migration = crowd.herd.migrate(chart.bound().for_game(), game)?;
    crowd.origin = chart;
    Ok(migration)
}

impl Crowd<Machine> {
    /// Takes up an edit to the chart's files for every agent, as [`Machine::reload`] does for one.
    ///
    /// # Errors
    /// The same.
    pub fn reload<H: Host + CrowdGame + ?Sized>(&mut self, host: &mut H) -> Result<Option<Migration>, Error> {
        self.origin.next_edit(host)?.map(|chart| migrate(self, chart, host)).transpose()
    }

    /// Carries every agent over into another chart, as [`Machine::migrate`] does for one.
    ///
    /// # Errors
    /// The same.
    pub fn migrate<H: Host + CrowdGame + ?Sized>(&mut self, chart: &Chart, host: &mut H) -> Result<Migration, Error> {
        migrate(self, chart.bind(host)?, host)
    }
}

impl<M: Compiled> Crowd<Live<M>> {
    /// A crowd with no agents, which follows the same file as `machine`.
    pub fn like(machine: &Live<M>) -> Self {
        let chart = machine.chart().clone();
        Self { herd: Herd::new(chart.bound().for_game()), origin: chart }
    }

    /// Takes up an edit to the chart's files for every agent, as [`Live::reload`] does for one.
    ///
    /// # Errors
    /// The same.
    pub fn reload<G: CrowdGame + ?Sized>(&mut self, game: &mut G) -> Result<Option<Migration>, Error>
    where
        M: StateMachine<G>,
    {
        self.origin.next_edit(&AsHost::<M, G>::new(game))?.map(|chart| migrate(self, chart, game)).transpose()
    }
}

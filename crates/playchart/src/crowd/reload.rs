//! A crowd that follows its chart's file.

use playchart_core::crowd::Herd;
use playchart_core::interpreter::AsHost;

use super::Crowd;
use crate::{Chart, Compiled, CrowdGame, Error, Host, Live, Machine, Migration, StateMachine};

impl Crowd<Machine> {
    /// Takes up an edit to the chart's files for every agent, as [`Machine::reload`] does for one.
    ///
    /// # Errors
    /// The same.
    pub fn reload<H: Host + CrowdGame + ?Sized>(&mut self, host: &mut H) -> Result<Option<Migration>, Error> {
        self.herd.check()?;
        self.origin.next_edit(host)?.map(|chart| self.migrate(&chart, host)).transpose()
    }

    /// Carries every agent over into another chart, as [`Machine::migrate`] does for one.
    ///
    /// # Errors
    /// The same.
    pub fn migrate<H: Host + CrowdGame + ?Sized>(&mut self, chart: &Chart, host: &mut H) -> Result<Migration, Error> {
        let chart = chart.bind(host)?.after(&self.herd.chart);
        self.herd.migrate(chart.bound().clone(), host).inspect(|_| self.origin = chart)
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
        self.herd.check()?;
        let Some(chart) = self.origin.next_edit(&AsHost::<M, G>::new(game))? else { return Ok(None) };
        let chart = chart.after(&self.herd.chart);
        self.herd.migrate(chart.bound().for_game(), game).inspect(|_| self.origin = chart).map(Some)
    }
}

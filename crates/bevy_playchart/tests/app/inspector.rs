//! Speaks to the game as `playchart inspect --attach` does.

use std::net::{Ipv4Addr, TcpStream};

use bevy::prelude::*;
use bevy_playchart::playchart::inspect::Inspector;
use bevy_playchart::playchart::inspect::wire::{self, Follow, Found, Report, Request, Update, Wire};
use bevy_playchart::prelude::*;

use crate::assets::{Folder, load};
use crate::fort::{Event, Play, SENTRY, Sentry, app_with, plugin};
use crate::loaded::loaded_sentry;

struct Link(Wire, Request);

impl Link {
    fn to(app: &mut App) -> Self {
        let inspector = Inspector::listen_on(0).unwrap();
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, inspector.port().unwrap())).unwrap();
        app.insert_resource(ChartInspector(inspector));
        Self(Wire::new(stream, wire::MOST_REPORT_BYTES).unwrap(), Request::default())
    }

    fn wait_for(&mut self, app: &mut App, mut is_wanted: impl FnMut(Report) -> bool) {
        app.wait_until(|_| {
            self.0.send(&wire::encode(&self.1)).unwrap();
            self.0.receive().unwrap().into_iter().any(&mut is_wanted)
        });
    }

    /// Waits until the agents are exactly these, and have started.
    fn find(&mut self, app: &mut App, names: &[&str]) -> Vec<Found> {
        let mut found = Vec::new();
        self.wait_for(app, |report| {
            let Report::Census(groups, ..) = report else { return false };
            found = groups.into_iter().flat_map(|group| group.found).collect();
            found.sort_by_key(|agent: &Found| agent.name.clone());
            found.iter().map(|agent| &agent.name).eq(names) && found.iter().all(|agent| agent.leaves == ["Idle"])
        });
        found
    }

    /// Follows an agent, and checks that a hit is recorded with the game's answer to the query that it causes.
    fn records_a_hit(&mut self, app: &mut App, agent: Found, hit: impl FnOnce(&mut App)) {
        self.1.follow = Some(Follow { ticket: agent.target.post + 1, target: agent.target });
        let mut has_text = false;
        self.wait_for(app, |report| {
            has_text |= matches!(&report, Report::Followed(_, Update::Chart(files)) if files[0].1 == SENTRY);
            has_text && matches!(report, Report::Followed(_, Update::Call(line, ..)) if line == "tick 100ms")
        });
        hit(app);
        self.wait_for(app, |report| match report {
            Report::Followed(_, Update::Call(line, asked, ..)) => line == "send Hit 7" && asked[0].0 == "armour()",
            _ => false,
        });
    }
}

#[test]
fn compiled_and_asset_machines_are_found_and_followed() {
    let folder = Folder::with(&[("sentry.chart", SENTRY)]);
    let mut app = app_with((folder.plugin(), plugin()));
    app.log_events::<Sentry>();
    let (ann, asset) = (app.spawn_sentry("ann"), load(&app, "sentry.chart"));
    let bob = app.world_mut().spawn((Name::new("bob"), StateChart::<Sentry>::from_asset(asset))).id();
    let mut link = Link::to(&mut app);
    for (agent, entity) in link.find(&mut app, &["ann", "bob"]).into_iter().zip([ann, bob]) {
        link.records_a_hit(&mut app, agent, |app| app.sentry(entity).send(Event::Hit(7)));
        assert_eq!(app.sentry(entity).vars().hp(), 93);
    }
    folder.write("sentry.chart", &SENTRY.replace("calm", "phew"));
    link.wait_for(
        &mut app,
        |report| matches!(report, Report::Followed(_, Update::Chart(files)) if files[0].1.contains("phew")),
    );
}

#[test]
fn a_loaded_machine_is_found_and_followed() {
    let (_folder, mut app, ann) = loaded_sentry(SENTRY);
    let mut link = Link::to(&mut app);
    let agent = link.find(&mut app, &["ann"]).remove(0);
    link.records_a_hit(&mut app, agent, |app| app.chart::<Loaded>(ann).send(NamedEvent::new("Hit").with(7)));
}

#[test]
fn the_list_follows_names_clones_and_despawns() {
    let mut app = app_with(plugin());
    let (ann, bob) = (app.spawn_sentry("ann"), app.spawn_sentry("bob"));
    let mut link = Link::to(&mut app);
    link.find(&mut app, &["ann", "bob"]);

    let copy = app.sentry(ann).clone();
    let unnamed = app.world_mut().spawn(copy).id();
    app.world_mut().entity_mut(ann).insert(Name::new("anne"));
    app.world_mut().despawn(bob);
    link.find(&mut app, &[&unnamed.to_string(), "anne"]);
}

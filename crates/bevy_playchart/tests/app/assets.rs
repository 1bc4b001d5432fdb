//! Charts from real files, which Bevy's own watcher follows.

use std::fs;

use bevy::asset::AssetLoadFailedEvent;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_playchart::playchart::{Chart, Status};
use bevy_playchart::prelude::*;
use tempfile::TempDir;

use crate::fort::{Alert, Event, Input, Play, SENTRY, Sentry, State, app_with, handled_errors, plugin};

pub struct Folder(TempDir);

#[derive(Resource, Default)]
struct Failures(Vec<String>);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join("assets").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn plugin(&self) -> impl Plugin {
        let file_path = self.0.path().join("assets").to_str().unwrap().to_owned();
        move |app: &mut App| {
            let record = |mut failed: MessageReader<AssetLoadFailedEvent<ChartAsset>>, mut all: ResMut<Failures>| {
                all.0.extend(failed.read().map(|failure| failure.error.to_string()));
            };
            app.add_plugins(AssetPlugin { file_path: file_path.clone(), ..default() })
                .init_resource::<Failures>()
                .add_systems(Last, record);
        }
    }
}

pub fn load(app: &App, path: &'static str) -> Handle<ChartAsset> {
    app.world().resource::<AssetServer>().load(path)
}

fn next_failure(app: &mut App) -> String {
    app.wait_until(|app| !app.world().resource::<Failures>().0.is_empty());
    app.world_mut().resource_mut::<Failures>().0.drain(..).next_back().unwrap()
}

fn spawn(app: &mut App, name: &'static str) -> Entity {
    let chart = StateChart::<Sentry>::from_asset(load(app, "sentry.chart"));
    app.world_mut().spawn((Name::new(name), chart)).id()
}

fn wait_for_start(app: &mut App, entity: Entity) {
    app.wait_until(|app| app.sentry(entity).status() == Status::Running);
}

/// A sentry that has been hit, and is alert.
fn running_sentry() -> (Folder, App, Entity) {
    let folder = Folder::with(&[("sentry.chart", SENTRY)]);
    let mut app = app_with((folder.plugin(), plugin().with_marker::<Alert>(State::Alert)));
    let ann = spawn(&mut app, "ann");
    app.sentry(ann).send(Event::Hit(30));
    app.sentry(ann).set(Input::Sees(true));
    wait_for_start(&mut app, ann);
    app.log_events::<Sentry>();
    app.take_log();
    (folder, app, ann)
}

fn log_of_reload(app: &mut App) -> Vec<String> {
    let mut log = Vec::new();
    app.wait_until(|app| {
        log.extend(app.take_log());
        log.iter().any(|line| line == "migrated")
    });
    log
}

#[test]
fn calls_wait_for_the_asset() {
    let mut app = app_with((plugin(), AssetPlugin { watch_for_changes_override: Some(false), ..default() }));
    // The chart's plugin came before the asset server, and finds it now.
    app.finish();
    let handle = app.world().resource::<Assets<ChartAsset>>().reserve_handle();
    let ann = app.world_mut().spawn((Name::new("ann"), StateChart::<Sentry>::from_asset(handle.clone()))).id();
    app.world_mut().trigger(ChartEvent::<Sentry>::new(ann, Event::Hit(30)));
    app.sentry(ann).set(Input::Sees(true));
    app.frames(50);
    assert_eq!(app.sentry(ann).status(), Status::Unstarted);
    assert!(app.sentry(ann).save().is_err() && app.take_log().is_empty());

    let chart = Chart::parse(&SENTRY.replace("hp: int = 100", "hp: int = 50")).unwrap();
    app.world_mut().resource_mut::<Assets<ChartAsset>>().insert(&handle, chart.into()).unwrap();
    app.update();
    assert_eq!(app.sentry(ann).vars().hp(), 20);
    assert!(app.sentry(ann).is(State::Alert));
}

#[test]
fn a_machine_that_goes_before_its_asset_comes_runs_nothing() {
    let mut app = app_with(plugin());
    let ann = app.world_mut().spawn(StateChart::<Sentry>::from_asset(Handle::default())).id();
    app.sentry(ann).send(Event::Kill);
    app.update();
    app.world_mut().despawn(ann);
    assert!(app.take_log().is_empty() && handled_errors().is_empty());
}

#[test]
fn an_edit_saved_by_rename_is_taken_up_with_the_machine_as_it_was() {
    let (folder, mut app, ann) = running_sentry();
    let edited = SENTRY.replace("calm", "phew").replace('\n', "\r\n");
    folder.write("sentry.tmp", &format!("\u{feff}{edited}"));
    let assets = folder.0.path().join("assets");
    fs::rename(assets.join("sentry.tmp"), assets.join("sentry.chart")).unwrap();
    assert_eq!(log_of_reload(&mut app), ["migrated"]);
    assert_eq!(app.sentry(ann).vars().hp(), 70);
    app.world_mut().despawn(ann);
    assert_eq!(app.take_log()[..2], ["ann: phew", "ann: gone"]);
}

#[test]
fn a_state_that_an_edit_removes_exits_and_loses_its_marker() {
    let (folder, mut app, ann) = running_sentry();
    assert!(app.world().entity(ann).contains::<Alert>());
    folder.write("sentry.chart", &SENTRY.replace("Alert", "Wary"));
    let log = log_of_reload(&mut app);
    assert_eq!(log, ["ann: calm", "exit Alert", "enter Idle", "migrated", "exit Idle"]);
    assert!(!app.world().entity(ann).contains::<Alert>());
}

#[test]
fn a_renamed_state_keeps_its_name_in_rust() {
    let (folder, mut app, ann) = running_sentry();
    folder.write("sentry.chart", &SENTRY.replace("-> Alert", "-> Wary").replace("state Alert", "state Wary was Alert"));
    assert_eq!(log_of_reload(&mut app), ["migrated"]);
    folder.write("sentry.chart", &SENTRY.replace("Alert", "Wary"));
    assert_eq!(log_of_reload(&mut app), ["migrated"]);
    assert!(app.world().entity(ann).contains::<Alert>());
    app.sentry(ann).set(Input::Sees(false));
    app.update();
    assert!(app.take_log().contains(&"exit Alert".into()) && !app.world().entity(ann).contains::<Alert>());
}

#[test]
fn a_broken_edit_is_reported_and_the_old_chart_runs_on() {
    let (folder, mut app, ann) = running_sentry();
    folder.write("sentry.chart", &SENTRY.replace("-> Cooling", "-> Coolng"));
    let failure = next_failure(&mut app);
    assert!(failure.contains("sentry.chart:23") && failure.contains("Coolng"), "{failure}");

    let bob = spawn(&mut app, "bob");
    app.sentry(ann).set(Input::Sees(false));
    app.update();
    assert!(app.sentry(ann).is(State::Cooling) && app.sentry(bob).is(State::Idle));

    folder.write("sentry.chart", SENTRY);
    log_of_reload(&mut app);
}

#[test]
fn an_edit_that_needs_a_rebuild_is_reported_once_and_the_old_chart_runs_on() {
    let (folder, mut app, ann) = running_sentry();
    folder.write("sentry.chart", &SENTRY.replace("say", "tell"));
    let mut errors = Vec::new();
    app.wait_until(|_| {
        errors = handled_errors();
        !errors.is_empty()
    });
    assert!(errors.len() == 1 && errors[0].to_string().contains("rebuild"), "{errors:?}");

    let bob = spawn(&mut app, "bob");
    app.frames(3);
    assert!(app.sentry(ann).is(State::Alert) && app.sentry(bob).is(State::Idle));
    assert!(handled_errors().is_empty());
}

#[test]
fn an_edit_in_a_long_pause_is_taken_up_after_it() {
    let (_folder, mut app, ann) = running_sentry();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let (handle, edited) = (app.sentry(ann).asset().unwrap().clone(), Chart::parse(SENTRY).unwrap());
    app.world_mut().resource_mut::<Assets<ChartAsset>>().insert(&handle, edited.into()).unwrap();
    app.frames(10);
    assert!(app.take_log().is_empty());
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    app.update();
    assert_eq!(app.take_log(), ["migrated"]);
}

#[test]
fn an_edit_while_an_entity_is_disabled_is_applied_afterwards() {
    let (_folder, mut app, ann) = running_sentry();
    let (handle, edited) = (app.sentry(ann).asset().unwrap().clone(), Chart::parse(SENTRY).unwrap());
    app.world_mut().entity_mut(ann).insert(Disabled);
    app.world_mut().resource_mut::<Assets<ChartAsset>>().insert(&handle, edited.into()).unwrap();
    app.frames(3);
    app.world_mut().entity_mut(ann).remove::<Disabled>();
    app.update();
    assert_eq!(app.take_log(), ["migrated"]);
}

const KNIGHT: &str = r#"use "../parts/arm.chart"; chart Knight { state Left = Arm; }"#;
const ARM: &str = r#"use "hand.chart"; chart Arm { state Hand = Hand; }"#;

fn knight_in(folder: &Folder) -> (App, Entity) {
    let mut app = app_with((folder.plugin(), ChartPlugin::<Loaded>::default()));
    let chart = StateChart::<Loaded>::from_asset(load(&app, "units/knight.chart"));
    let knight = app.world_mut().spawn(chart).id();
    (app, knight)
}

fn write_hand_and_wait(folder: &Folder, app: &mut App, knight: Entity, state: &str) {
    folder.write("parts/hand.chart", &format!("chart Hand {{ state {state}; }}"));
    app.wait_until(|app| app.chart::<Loaded>(knight).is(&format!("Left.Hand.{state}")));
}

#[test]
fn an_edit_to_a_used_file_reloads_its_user() {
    let hand = "chart Hand { state Open; }";
    let folder = Folder::with(&[("units/knight.chart", KNIGHT), ("parts/arm.chart", ARM), ("parts/hand.chart", hand)]);
    let (mut app, knight) = knight_in(&folder);
    app.wait_until(|app| app.chart::<Loaded>(knight).is("Left.Hand.Open"));
    write_hand_and_wait(&folder, &mut app, knight, "Shut");
}

#[test]
fn the_uses_of_a_file_in_utf16_are_followed() {
    let folder = Folder::with(&[("units/knight.chart", KNIGHT), ("parts/hand.chart", "chart Hand { state Open; }")]);
    let arm = Vec::from_iter(format!("\u{feff}{ARM}").encode_utf16().flat_map(u16::to_le_bytes));
    fs::write(folder.0.path().join("assets/parts/arm.chart"), arm).unwrap();
    let (mut app, knight) = knight_in(&folder);
    app.wait_until(|app| app.chart::<Loaded>(knight).is("Left.Hand.Open"));
}

#[test]
fn a_chart_that_never_loaded_does_once_a_used_file_is_mended() {
    for hand in [None, Some(("parts/hand.chart", "chart Hand { state }"))] {
        let files = [("units/knight.chart", KNIGHT), ("parts/arm.chart", ARM)].into_iter().chain(hand);
        let folder = Folder::with(&files.collect::<Vec<_>>());
        let (mut app, knight) = knight_in(&folder);
        let failure = next_failure(&mut app);
        assert!(failure.contains("hand.chart"), "{failure}");
        write_hand_and_wait(&folder, &mut app, knight, "Open");
    }
}

#[test]
fn a_use_cannot_leave_the_assets() {
    let knight = KNIGHT.replace("../parts", "../..");
    let folder = Folder::with(&[("units/knight.chart", &knight), ("../arm.chart", "chart Arm { state Up; }")]);
    let failure = next_failure(&mut knight_in(&folder).0);
    assert!(failure.contains("outside the assets"), "{failure}");
}

#[test]
fn charts_that_use_each_other_are_refused() {
    let arm = r#"use "../units/knight.chart"; chart Arm { state Up = Knight; }"#;
    let folder = Folder::with(&[("units/knight.chart", KNIGHT), ("parts/arm.chart", arm)]);
    let failure = next_failure(&mut knight_in(&folder).0);
    assert!(failure.contains("itself"), "{failure}");
}

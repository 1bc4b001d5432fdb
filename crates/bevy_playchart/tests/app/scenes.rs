//! Machines in scenes, and the entities that they hold.
//!
//! Bevy's own scenes need its cameras and meshes, which take long to build. So these tests make the same calls on the
//! type registry as `DynamicWorld` does.

use std::any::TypeId;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::relationship::RelationshipHookMode;
use bevy::prelude::*;
use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_playchart::ChartKind;
use bevy_playchart::playchart::{Status, Value};
use bevy_playchart::prelude::*;
use serde::de::DeserializeSeed;

use crate::assets::{Folder, load};
use crate::fort::{Alert, Event, Fort, Input, Play, SENTRY, Sentry, State, app_with, handled_errors, plugin};
use crate::loaded::loaded_sentry;

pub fn extract<K: ChartKind>(app: &App, entity: Entity) -> Box<dyn PartialReflect> {
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let component = registry.get_type_data::<ReflectComponent>(TypeId::of::<StateChart<K>>()).unwrap();
    component.reflect(app.world().entity(entity)).unwrap().reflect_clone().unwrap()
}

fn to_text(app: &App, component: &dyn PartialReflect) -> String {
    ron::to_string(&ReflectSerializer::new(component, &app.world().resource::<AppTypeRegistry>().read())).unwrap()
}

fn from_text(app: &App, text: &str) -> Box<dyn PartialReflect> {
    let registry = app.world().resource::<AppTypeRegistry>().read();
    ReflectDeserializer::new(&registry).deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap()
}

pub fn write(app: &mut App, entity: Entity, component: &dyn PartialReflect, map: &mut impl EntityMapper) {
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let (registry, id) = (registry.read(), component.get_represented_type_info().unwrap().type_id());
    let (reflect, mut entity) =
        (registry.get_type_data::<ReflectComponent>(id).unwrap(), app.world_mut().entity_mut(entity));
    reflect.apply_or_insert_mapped(&mut entity, component, &registry, map, RelationshipHookMode::Skip);
}

fn spawn_from(app: &mut App, text: &str, map: &mut impl EntityMapper) -> Entity {
    let (entity, component) = (app.world_mut().spawn(Name::new("bob")).id(), from_text(app, text));
    write(app, entity, &*component, map);
    entity
}

fn alert_sentry() -> (App, Entity) {
    let mut app = app_with(plugin().with_marker::<Alert>(State::Alert));
    let ann = app.spawn_sentry("ann");
    app.sentry(ann).set(Input::Sees(true));
    app.sentry(ann).send(Event::Hit(30));
    app.update();
    app.take_log();
    (app, ann)
}

#[test]
fn a_machine_carries_on_in_another_app_with_the_calls_that_waited() {
    let (mut old, ann) = alert_sentry();
    old.sentry(ann).send(Event::Hit(5));
    let text = to_text(&old, &*extract::<Sentry>(&old, ann));

    let mut app = app_with(plugin().with_marker::<Alert>(State::Alert));
    let bob = spawn_from(&mut app, &text, &mut ());
    assert_eq!(to_text(&app, &*extract::<Sentry>(&app, bob)), text, "nothing is lost before its first turn");
    assert_eq!(app.sentry(bob).save().unwrap(), old.sentry(ann).save().unwrap());
    app.update();
    old.update();
    assert_eq!(app.sentry(bob).vars().hp(), 65);
    assert_eq!(app.sentry(bob).checksum(), old.sentry(ann).checksum());
    assert!(app.world().entity(bob).contains::<Alert>() && app.take_log().is_empty());
}

#[test]
fn a_scene_that_is_written_over_a_machine_runs_no_hooks() {
    let (mut app, ann) = alert_sentry();
    let scene = extract::<Sentry>(&app, ann);
    app.sentry(ann).set(Input::Sees(false));
    app.sentry(ann).send(Event::Hit(5));
    app.update();
    app.take_log();
    write(&mut app, ann, &*scene, &mut ());
    app.update();
    assert_eq!(app.sentry(ann).vars().hp(), 70);
    assert!(app.world().entity(ann).contains::<Alert>() && app.take_log().is_empty());
    app.world_mut().despawn(ann);
    assert_eq!(app.take_log(), ["ann: calm", "ann: gone"]);
}

#[test]
fn the_stored_form_keeps_loading() {
    let text = r#"{"bevy_playchart::StateChart<app::fort::sentry::Machine>": (
        calls: [Seed(3), Start, Set("sees", Bool(true)), Send("Hit", [Int(4)]), Goto("Cooling"), Send("Gone", [])],
    )}"#;
    let mut app = app_with(plugin());
    let bob = spawn_from(&mut app, text, &mut ());
    app.update();
    assert_eq!((app.sentry(bob).vars().hp(), app.sentry(bob).is(State::Cooling)), (96, true));
    assert!(matches!(&handled_errors()[..], [error] if error.to_string().contains("no event `Gone`")));
}

#[test]
fn a_machine_finds_its_asset_again() {
    let folder = Folder::with(&[("sentry.chart", &SENTRY.replace("calm", "phew"))]);
    let mut old = app_with((folder.plugin(), plugin()));
    let chart = StateChart::<Sentry>::from_asset(load(&old, "sentry.chart"));
    let ann = old.world_mut().spawn(chart).id();
    old.sentry(ann).set(Input::Sees(true));
    old.wait_until(|old| old.sentry(ann).is(State::Alert));

    let mut app = app_with((folder.plugin(), plugin()));
    let bob = spawn_from(&mut app, &to_text(&old, &*extract::<Sentry>(&old, ann)), &mut ());
    app.wait_until(|app| app.sentry(bob).status() == Status::Running);
    app.world_mut().despawn(bob);
    assert_eq!(app.take_log(), ["bob: phew", "bob: gone"]);
}

#[test]
fn a_loaded_machine_does_too() {
    let (folder, mut old, ann) = loaded_sentry(SENTRY);
    old.chart::<Loaded>(ann).send(NamedEvent::new("Hit").with(11));
    old.wait_until(|old| old.chart::<Loaded>(ann).is("Idle"));
    let text = to_text(&old, &*extract::<Loaded>(&old, ann));
    assert!(text.contains("bevy_playchart::StateChart<bevy_playchart::Loaded<()>>"), "{text}");

    let mut app = app_with((folder.plugin(), ChartPlugin::<Loaded, Fort>::default()));
    let bob = spawn_from(&mut app, &text, &mut ());
    app.wait_until(|app| app.chart::<Loaded>(bob).var("hp") == Some(Value::Int(90)));
}

#[test]
fn each_copy_of_a_machine_that_has_had_no_turn_draws_differently() {
    chart! { chart Die { var roll: int; enter { roll = random(1, 1000000); } } }
    let mut app = app_with(ChartPlugin::<die::Machine>::default());
    let model = app.world_mut().spawn(StateChart::<die::Machine>::new()).id();
    let text = to_text(&app, &*extract::<die::Machine>(&app, model));
    let rng = [model, spawn_from(&mut app, &text, &mut ()), spawn_from(&mut app, &text, &mut ())];
    app.update();
    let [a, b, c] = rng.map(|die| app.chart::<die::Machine>(die).vars().roll());
    assert!(a != b && b != c && a != c);
}

chart! {
    chart Hound {
        event Smell(whom: id), Call(by: id) buffer 10s, Whistle(by: id), Drop;
        input master: id;
        input kennel: id;
        var prey: id;
        var caller: id;
        var whistler: id;

        on Smell(whom) { prey = whom; }
        on Whistle(by) { whistler = by; }
        state Busy { on Drop -> Free; }
        state Free { on Call(by) { caller = by; } }
    }
}
type Hound = hound::Machine;

/// It holds one entity in a variable, an input, a held event and a waiting call, and the plain number 7.
fn hound_of(friend: Entity, app: &mut App) -> Entity {
    let (friend, mut chart) = (friend.to_bits(), StateChart::<Hound>::new());
    chart.set(hound::Input::Master(friend));
    chart.set(hound::Input::Kennel(7));
    chart.send(hound::Event::Smell(friend));
    chart.send(hound::Event::Call(friend));
    let hound = app.world_mut().spawn(chart).id();
    app.update();
    app.chart::<Hound>(hound).send(hound::Event::Whistle(friend));
    hound
}

#[track_caller]
fn assert_holds(app: &mut App, hound: Entity, friend: Entity) {
    app.chart::<Hound>(hound).send(hound::Event::Drop);
    app.update();
    let chart = app.chart::<Hound>(hound);
    let held = [chart.vars().prey(), chart.inputs().master(), chart.vars().caller(), chart.vars().whistler()];
    assert_eq!((held, chart.inputs().kennel()), ([friend.to_bits(); 4], 7));
}

#[test]
fn entities_are_mapped_in_a_scene_and_in_place() {
    let mut app = app_with(ChartPlugin::<Hound>::default());
    let [then, now] = [(); 2].map(|()| app.world_mut().spawn_empty().id());
    let (hound, mut map) = (hound_of(then, &mut app), EntityHashMap::from_iter([(then, now)]));
    let text = to_text(&app, &*extract::<Hound>(&app, hound));
    bevy::ecs::entity::MapEntities::map_entities(&mut *app.chart::<Hound>(hound), &mut map);
    let copy = spawn_from(&mut app, &text, &mut map);
    [hound, copy].into_iter().for_each(|hound| assert_holds(&mut app, hound, now));
}

#[test]
fn a_checksum_does_not_depend_on_how_entities_are_numbered() {
    let checksums = [1, 9].map(|count| {
        let mut app = app_with(ChartPlugin::<Hound>::default());
        let friend = app.world_mut().spawn_batch(vec![Name::new("rock"); count]).collect::<Vec<_>>()[count - 1];
        let hound = hound_of(friend, &mut app);
        let chart = app.chart::<Hound>(hound);
        (chart.checksum(), chart.checksum_with(|id| id))
    });
    assert!(checksums[0].0 == checksums[1].0 && checksums[0].1 != checksums[1].1);
}

//! Charts with no `chart!`, by name.

use bevy::prelude::*;
use bevy_playchart::playchart::{Call, Host, Signature, Status, Value};
use bevy_playchart::prelude::*;

use crate::assets::{Folder, load};
use crate::fort::{Alert, Armour, Fort, Play, SENTRY, app_with, handled_errors, sentry};

impl Host for Fort<'_, '_> {
    fn lookup(&self, signature: &Signature) -> Option<u32> {
        ["say(str)", "armour() -> int"].contains(&&*signature.to_string()).then_some(0)
    }

    fn act(&mut self, call: Call<'_>) {
        sentry::Game::say(self, call.arg(0));
    }

    fn ask(&mut self, _: Call<'_>) -> Value<'static> {
        sentry::Game::armour(self).into()
    }
}

pub fn loaded_sentry(text: &str) -> (Folder, App, Entity) {
    let folder = Folder::with(&[("sentry.chart", text)]);
    let mut app = app_with((folder.plugin(), ChartPlugin::<Loaded, Fort>::default().with_marker::<Alert>("Alert")));
    let chart = StateChart::<Loaded>::from_asset(load(&app, "sentry.chart"));
    let ann = app.world_mut().spawn((Name::new("ann"), Armour(1), chart)).id();
    (folder, app, ann)
}

fn wait_for_start(app: &mut App, entity: Entity) {
    app.wait_until(|app| app.chart::<Loaded>(entity).status() == Status::Running);
}

#[test]
fn it_runs_by_name() {
    let (_folder, mut app, ann) = loaded_sentry(SENTRY);
    app.log_events::<Loaded>();
    app.world_mut().trigger(ChartEvent::<Loaded>::new(ann, NamedEvent::new("Hit").with(11)));
    app.chart::<Loaded>(ann).set("sees", true);
    assert_eq!(app.chart::<Loaded>(ann).var("hp"), None);
    wait_for_start(&mut app, ann);

    let chart = app.chart::<Loaded>(ann);
    assert_eq!((chart.var("hp"), chart.input("sees")), (Some(Value::Int(90)), Some(Value::Bool(true))));
    assert_eq!(chart.active().collect::<Vec<_>>(), ["Alive", "Alert"]);
    assert!(app.world().entity(ann).contains::<Alert>());
    assert_eq!(app.take_log(), ["ann: born", "enter Alive", "enter Idle", "exit Idle", "enter Alert"]);

    app.chart::<Loaded>(ann).goto("Cooling");
    app.world_mut().despawn(ann);
    assert_eq!(app.take_log()[..2], ["ann: calm", "ann: gone"]);
}

#[test]
fn an_edit_may_add_an_event() {
    let (folder, mut app, ann) = loaded_sentry(SENTRY);
    wait_for_start(&mut app, ann);
    folder.write(
        "sentry.chart",
        &SENTRY.replace("event Stun;", "var mp: int; event Heal; on Heal { hp += 5; } event Stun;"),
    );
    app.wait_until(|app| app.chart::<Loaded>(ann).var("mp").is_some());
    app.chart::<Loaded>(ann).send("Heal");
    app.update();
    assert_eq!(app.chart::<Loaded>(ann).var("hp"), Some(Value::Int(105)));
}

#[test]
fn each_wrong_call_is_reported_and_the_next_is_made() {
    let (_folder, mut app, ann) = loaded_sentry(SENTRY);
    wait_for_start(&mut app, ann);
    let mut chart = app.chart::<Loaded>(ann);
    chart.set("sees", 3);
    chart.set("seas", true);
    chart.send("Hit");
    chart.send("Kil");
    chart.goto("Nowhere");
    chart.send("Stun");
    app.update();

    let errors: Vec<_> = handled_errors().iter().map(ToString::to_string).collect();
    let causes = ["`sees: bool`", "did you mean `sees`", "`Hit(int)`", "did you mean `Kill`", "no state `Nowhere`"];
    assert!(errors.len() == 5 && errors.iter().zip(causes).all(|(error, cause)| error.contains(cause)), "{errors:#?}");
    assert!(app.chart::<Loaded>(ann).is("Stunned"));
}

#[test]
fn a_chart_that_the_host_cannot_serve_is_reported_and_waits_for_an_edit() {
    let (folder, mut app, ann) = loaded_sentry(&SENTRY.replace("say", "sing"));
    app.wait_until(|_| handled_errors().iter().any(|error| error.to_string().contains("sing(str)")));
    assert_eq!(app.chart::<Loaded>(ann).status(), Status::Unstarted);
    folder.write("sentry.chart", SENTRY);
    wait_for_start(&mut app, ann);
}

#[test]
fn two_kinds_share_an_entity_and_not_their_events() {
    struct Second;
    let (_folder, mut app, ann) = loaded_sentry(SENTRY);
    ChartPlugin::<Loaded<Second>, Fort>::default().build(&mut app);
    let second = StateChart::<Loaded<Second>>::from_asset(load(&app, "sentry.chart"));
    app.world_mut().entity_mut(ann).insert(second);
    app.world_mut().trigger(ChartEvent::<Loaded<Second>>::new(ann, "Stun"));
    wait_for_start(&mut app, ann);
    assert!(app.chart::<Loaded>(ann).is("Idle") && app.chart::<Loaded<Second>>(ann).is("Stunned"));
}

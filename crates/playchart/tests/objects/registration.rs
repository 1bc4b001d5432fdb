use playchart::objects::{Builder, Reply};

use crate::recorder::*;

fn refusal(register: impl FnOnce(&mut Builder<Recorder>)) -> String {
    let mut states = Builder::new();
    register(&mut states);
    states.build().unwrap_err().to_string().replace("objects::recorder::", "")
}

#[test]
fn a_machine_needs_a_state() {
    assert_eq!(refusal(|_| {}), "the machine has no states: register at least one");
}

#[test]
fn a_state_is_registered_once() {
    let message = refusal(|states| {
        states.register::<Idle>();
        states.register_with(|| Idle);
    });
    assert_eq!(message, "`Idle` is registered twice: remove one, or give the second state a type of its own");
}

#[test]
fn a_parent_is_registered() {
    let message = refusal(|states| {
        states.register::<Idle>().under::<Ground>();
    });
    assert_eq!(message, "`Idle` is placed under `Ground`, which is not registered: register the parent first");
}

#[test]
fn a_parent_comes_before_its_children() {
    let message = refusal(|states| {
        states.register::<Idle>().under::<Ground>();
        states.register::<Ground>().under::<Idle>();
    });
    assert_eq!(message, "`Idle` is placed under `Ground`, which is registered after it: register the parent first");
}

#[test]
fn a_state_is_not_its_own_parent() {
    let message = refusal(|states| {
        states.register::<Idle>().under::<Idle>();
    });
    assert_eq!(message, "`Idle` is placed under `Idle`, which is the same state: choose another parent");
}

#[test]
fn the_subject_of_an_addition_is_registered() {
    let message = refusal(|states| {
        states.register::<Idle>();
        states.on_event::<Run>(|_, _, _| Reply::Pass);
    });
    assert_eq!(message, "`on_event` adds to `Run`, which is not registered: register it too");

    let message = refusal(|states| {
        states.register::<Idle>();
        states.on_update::<Run>(|_, _| None);
    });
    assert_eq!(message, "`on_update` adds to `Run`, which is not registered: register it too");
}

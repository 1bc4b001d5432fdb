use playchart::objects::{Move, Reply};
use playchart::{Outcome, Status};

use crate::recorder::*;

#[test]
fn start_enters_first_children_once() {
    let mut rig = Rig::unstarted(states());
    assert_eq!((rig.machine.status(), rig.active().as_str()), (Status::Unstarted, ""));
    rig.start().and(rig.start()).unwrap();
    assert_eq!(rig.trace(), "enter Ground, enter Idle");
    assert_eq!(rig.machine.status(), Status::Running);
}

#[test]
fn the_first_event_tick_or_transition_starts_the_machine() {
    let mut rig = Rig::unstarted(states());
    rig.send("Idle", Reply::Handled).unwrap();
    assert_eq!(rig.trace(), "enter Ground, enter Idle, handle Idle");

    let mut rig = Rig::unstarted(states());
    rig.tick(1, &[]).unwrap();
    assert_eq!(rig.trace(), "enter Ground, enter Idle, update Ground, update Idle");

    let mut rig = Rig::unstarted(states());
    rig.transition_to::<Run>().unwrap();
    assert_eq!(rig.trace(), "enter Ground, enter Idle, exit Idle, enter Run");
}

#[test]
fn stop_exits_active_and_suspended_states_once() {
    let mut rig = Rig::new();
    rig.take("Idle", Move::push::<Run>());
    rig.take("Run", Move::push::<Air>());
    rig.stop().and(rig.stop()).unwrap();
    assert_eq!(rig.trace(), "exit Jump, exit Air, exit Run, exit Idle, exit Ground");
    assert_eq!((rig.machine.status(), rig.active().as_str()), (Status::Stopped, ""));
}

#[test]
fn a_stopped_machine_runs_no_hook() {
    let mut rig = Rig::new();
    rig.stop().unwrap();
    rig.trace();
    assert_eq!(rig.send("Idle", Reply::Handled), Ok(Outcome::Dropped));
    rig.tick(1, &[]).and(rig.transition_to::<Run>()).unwrap();
    assert_eq!((rig.machine.status(), rig.trace().as_str()), (Status::Stopped, ""));
}

#[test]
fn stopping_a_new_machine_leaves_it_new_as_with_a_chart() {
    let mut rig = Rig::unstarted(states());
    rig.stop().unwrap();
    assert_eq!((rig.machine.status(), rig.trace().as_str()), (Status::Unstarted, ""));
}

#[test]
fn a_stopped_machine_starts_over() {
    let mut rig = Rig::new();
    rig.take("Idle", Move::go::<Strike>());
    rig.take("Strike", Move::push::<Menu>());
    rig.stop().unwrap();
    rig.trace();
    rig.start().unwrap();
    assert_eq!(rig.trace(), "enter Ground, enter Idle");
    assert_eq!(rig.send("Idle", Reply::pop()), Ok(Outcome::Dropped));
}

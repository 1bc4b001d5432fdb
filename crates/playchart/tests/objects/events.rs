use playchart::Outcome;
use playchart::objects::Reply;

use crate::recorder::*;

#[test]
fn an_event_bubbles_until_it_is_handled() {
    let mut rig = Rig::new();
    rig.transition_to::<Attack>().unwrap();
    rig.trace();
    assert_eq!(rig.send("Attack", Reply::Handled), Ok(Outcome::Handled));
    assert_eq!(rig.trace(), "handle Windup, handle Attack");
}

#[test]
fn an_event_that_every_active_state_passes_is_dropped() {
    let mut rig = Rig::new();
    assert_eq!(rig.send("Air", Reply::Handled), Ok(Outcome::Dropped));
    assert_eq!(rig.trace(), "handle Idle, handle Ground");
}

#[test]
fn a_move_uses_the_event_up() {
    let mut rig = Rig::new();
    assert_eq!(rig.send("Idle", Reply::go::<Run>()), Ok(Outcome::Handled));
    assert_eq!(rig.trace(), "handle Idle, exit Idle, enter Run");
}

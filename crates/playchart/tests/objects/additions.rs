use playchart::objects::{Move, Reply};

use crate::recorder::*;

/// `Idle` with one added handler and one added update for each name, in order.
fn with_additions(additions: [(&'static str, Option<Move>); 2]) -> Rig {
    let mut states = states();
    for (name, request) in additions {
        states.on_event::<Idle>(move |_, recorder, clock| {
            recorder.record("handle", name, clock);
            request.map_or(Reply::Pass, Reply::Move)
        });
        states.on_update::<Idle>(move |recorder, clock| {
            recorder.record("update", name, clock);
            request
        });
    }
    Rig::started(states)
}

#[test]
fn added_handlers_are_asked_first_and_added_updates_run_last() {
    let mut rig = with_additions([("early", None), ("late", None)]);
    rig.tick(5, &[]).unwrap();
    assert_eq!(rig.timed_trace()[1..], ["update Idle 5 5", "update early 5 5", "update late 5 5"]);
    rig.send("Idle", Reply::Handled).unwrap();
    assert_eq!(rig.timed_trace(), ["handle late 5 0", "handle early 5 0", "handle Idle 5 0"]);
}

#[test]
fn the_latest_addition_that_can_move_wins() {
    for (late, expected) in [(Move::go::<Menu>(), "Menu"), (Move::pop(), "Ground Run")] {
        let additions = [("early", Some(Move::go::<Run>())), ("late", Some(late))];

        let mut rig = with_additions(additions);
        rig.send("Idle", Reply::go::<Air>()).unwrap();
        assert_eq!(rig.active(), expected);

        let mut rig = with_additions(additions);
        rig.tick(1, &[("Idle", Move::go::<Air>())]).unwrap();
        assert_eq!(rig.active(), expected);
    }
}

#[test]
fn additions_run_only_while_their_state_is_active() {
    let mut rig = with_additions([("early", None), ("late", None)]);
    rig.transition_to::<Menu>().unwrap();
    rig.trace();
    rig.send("Menu", Reply::Pass).unwrap();
    rig.tick(1, &[]).unwrap();
    assert_eq!(rig.trace(), "handle Menu, update Menu");
}

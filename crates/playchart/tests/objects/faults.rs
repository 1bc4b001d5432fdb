use std::panic::{AssertUnwindSafe, catch_unwind};

use playchart::objects::{Move, Reply};
use playchart::{Fault, Status};

use crate::recorder::*;

#[test]
fn an_unregistered_target_leaves_the_machine_as_it_was() {
    let mut rig = Rig::new();
    assert_eq!(rig.send("Idle", Reply::go::<Unregistered>()), Err(Fault::UnknownState));
    assert_eq!(rig.send("Idle", Reply::push::<Unregistered>()), Err(Fault::UnknownState));
    assert_eq!(rig.tick(1, &[("Idle", Move::go::<Unregistered>())]), Err(Fault::UnknownState));
    assert_eq!(rig.transition_to::<Unregistered>(), Err(Fault::UnknownState));
    assert_eq!(rig.trace(), "handle Idle, handle Idle, update Ground, update Idle");
    assert_eq!(rig.take("Idle", Move::go::<Run>()), "exit Idle, enter Run");
}

#[test]
fn a_transition_to_an_unregistered_state_does_not_start_the_machine() {
    let mut rig = Rig::unstarted(states());
    assert_eq!(rig.transition_to::<Unregistered>(), Err(Fault::UnknownState));
    assert_eq!(rig.machine.status(), Status::Unstarted);
}

#[test]
fn the_explanation_names_the_asker_the_target_and_the_remedy() {
    let mut rig = Rig::new();
    let fault = rig.send("Ground", Reply::go::<Unregistered>()).unwrap_err();
    let error = rig.machine.explain(fault);
    assert_eq!(error.fault(), Some(Fault::UnknownState));
    assert_eq!(
        error.to_string(),
        "a move names a state that this machine does not have; `objects::recorder::Ground` asked for \
         `objects::recorder::Unregistered`: pass it to `Builder::register` before building the machine"
    );

    let fault = rig.transition_to::<Unregistered>().unwrap_err();
    assert!(rig.machine.explain(fault).to_string().contains("`transition_to` asked for"));
}

#[test]
fn a_panic_in_any_hook_poisons_the_machine() {
    let hooks =
        ["enter Ground", "update Idle", "handle Idle", "suspend Idle", "exit Run", "resume Idle", "exit Ground"];
    for hook in hooks {
        let mut rig = Rig::unstarted(states());
        rig.recorder.panics_at = Some(hook);
        let play = || {
            rig.tick(1, &[])?;
            rig.send("Idle", Reply::push::<Run>())?;
            rig.send("Run", Reply::pop())?;
            rig.stop()
        };
        assert!(catch_unwind(AssertUnwindSafe(play)).is_err(), "{hook}");
        rig.trace();

        assert_eq!(rig.machine.status(), Status::Poisoned, "{hook}");
        let sent = rig.send("Idle", Reply::Handled).map(drop);
        let results = [sent, rig.start(), rig.tick(1, &[]), rig.transition_to::<Run>(), rig.stop()];
        assert_eq!(results, [Err(Fault::Poisoned); 5], "{hook}");
        assert_eq!((rig.trace().as_str(), rig.active().as_str()), ("", ""), "{hook}");
        assert!(!rig.machine.is::<Ground>(), "{hook}");
    }
}

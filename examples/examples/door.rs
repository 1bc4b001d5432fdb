//! A door with no actions, so the game only sends events and reads the state.

use std::time::Duration;

use door::{Event, Input};

playchart::chart!("charts/door.chart");

const STEP: Duration = Duration::from_millis(100);

fn main() -> Result<(), playchart::Error> {
    let mut door = door::Machine::new();
    for event in [Event::Lock, Event::Use, Event::Unlock(3), Event::Unlock(7), Event::Use] {
        let outcome = door.send(event, &mut ())?;
        println!("{event:?}: {outcome:?}, and the door is {}", state(&door));
    }

    println!("A cart stands in the doorway for five seconds.");
    door.set(Input::Blocked(true));
    wait(&mut door, Duration::from_secs(5))?;

    println!("It rolls on.");
    door.set(Input::Blocked(false));
    wait(&mut door, STEP)?;

    // `Closing` defers this event, so the door locks as soon as it has shut.
    println!("Lock: {:?}", door.send(Event::Lock, &mut ())?);
    wait(&mut door, Duration::from_secs(1))?;
    Ok(())
}

fn wait(door: &mut door::Machine, length: Duration) -> Result<(), playchart::Fault> {
    for _ in 0..length.as_millis() / STEP.as_millis() {
        let before = state(door);
        door.tick(STEP, &mut ())?;
        if !door.is(before) {
            println!("  the door is {}", state(door));
        }
    }
    Ok(())
}

fn state(door: &door::Machine) -> door::State {
    door.active().last().expect("a door that has started is in some state")
}

//! A platformer's player as State objects. What all ground or air states share is written once, in their parent.
//!
//! Nothing but this file and `slide.rs` knows of `Slide`, which shows how to add a state without editing another.

mod airborne;
mod ground;
mod hero;
mod slide;

use std::time::Duration;

use playchart::Outcome;
use playchart::objects::Builder;

use hero::{Hero, Input};

const FRAME: Duration = Duration::from_millis(16);

/// Each input, and the number of frames until the next.
const SCRIPT: [(Input, u32); 13] = [
    (Input::Move, 10),
    (Input::Jump, 10),
    (Input::StopMove, 8),
    (Input::Apex, 5),
    (Input::Dash, 5),
    (Input::Done, 10),
    (Input::Land, 5),
    (Input::Attack, 10),
    (Input::Done, 5),
    (Input::Move, 10),
    (Input::Crouch, 20),
    (Input::StopMove, 10),
    (Input::Crouch, 1),
];

fn main() -> Result<(), playchart::Error> {
    let mut states = Builder::new();
    ground::register(&mut states);
    airborne::register(&mut states);
    slide::register(&mut states);
    let mut machine = states.build()?;

    let mut hero = Hero::default();
    println!("start");
    machine.start(&mut hero)?;
    for (input, frames) in SCRIPT {
        println!("{input:?}");
        if machine.send(input, &mut hero)? == Outcome::Dropped {
            println!("  ignored");
        }
        for _ in 0..frames {
            machine.tick(FRAME, &mut hero)?;
        }
        println!("  {:?} later in {}: {hero}", FRAME * frames, machine.active().collect::<Vec<_>>().join("/"));
    }
    Ok(machine.stop(&mut hero)?)
}

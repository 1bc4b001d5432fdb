//! A combo from buffered presses, then a jump that a stun interrupts. An observer logs what the machine does.

use std::time::Duration;

use hero::Event;
use playchart::{Note, Observed};

playchart::chart!("charts/hero.chart");

const FRAME: Duration = Duration::from_millis(10);

#[derive(Default)]
struct Arena {
    damage_dealt: i32,
}

impl hero::Game for Arena {
    fn slash(&mut self, power: i32) {
        self.damage_dealt += power;
    }

    fn shoot(&mut self) {
        self.damage_dealt += 3;
    }

    fn leap(&mut self) {}
    fn freeze_pose(&mut self) {}
    fn thaw_pose(&mut self) {}
}

/// What the player and the enemies do, by frame.
fn event_at(frame: u32) -> Option<Event> {
    match frame {
        10 | 20 | 45 => Some(Event::Attack),
        120 => Some(Event::Jump),
        130 => Some(Event::Hit(30)),
        140 | 200 => Some(Event::Fire),
        _ => None,
    }
}

fn main() -> Result<(), playchart::Error> {
    let mut arena = Arena::default();
    let mut hero = hero::Machine::new();
    hero.start(&mut arena)?;

    for frame in 0..230 {
        let mut log = |note: Note<'_>| {
            if !matches!(note, Note::Taken(_) | Note::Exit(_)) {
                println!("frame {frame:3}  {note}");
            }
        };
        // This stands in for the game in any call. A call that is given the game itself pays nothing for observers.
        let mut observed = Observed::new(&mut arena, &mut log);
        if let Some(event) = event_at(frame) {
            hero.send(event, &mut observed)?;
        }
        hero.tick(FRAME, &mut observed)?;
    }

    let vars = hero.vars();
    println!("hp {}, ammo {}, damage dealt {}", vars.hp(), vars.weapon_ammo().unwrap_or(0), arena.damage_dealt);
    Ok(())
}

//! A hero walks past a monster. The chart asks the game how far off the hero is, and tells it what to do.

use std::time::Duration;

playchart::chart!("charts/monster.chart");

const FRAME: Duration = Duration::from_millis(100);

struct Dungeon {
    hero: f32,
    monster: f32,
    hero_health: i32,
}

impl monster::Game for Dungeon {
    fn hero_distance(&mut self) -> f32 {
        (self.hero - self.monster).abs()
    }

    fn patrol(&mut self) {
        self.monster -= 0.125;
    }

    fn strike(&mut self) {
        self.hero_health -= 10;
        println!("  the monster strikes, and the hero has {} health", self.hero_health);
    }
}

fn main() -> Result<(), playchart::Error> {
    let mut dungeon = Dungeon { hero: 0.0, monster: 20.0, hero_health: 100 };
    let mut monster = monster::Machine::new();

    for second in 1..=8 {
        for _ in 0..10 {
            dungeon.hero += 0.5;
            monster.tick(FRAME, &mut dungeon)?;
        }
        let doing = if monster.is(monster::State::Fight) { "fights" } else { "patrols" };
        println!("{second}s: the hero is at {:.1}; the monster {doing} at {:.1}", dungeon.hero, dungeon.monster);
    }
    Ok(())
}

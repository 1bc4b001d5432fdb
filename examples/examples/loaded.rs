//! The `monster` example with its chart read at run time, so that an edit to the chart needs no rebuild.

use std::time::Duration;

use playchart::{Call, Chart, Host, Machine, Signature, Value};

const FRAME: Duration = Duration::from_millis(100);

const HERO_DISTANCE: u32 = 0;
const PATROL: u32 = 1;
const STRIKE: u32 = 2;

struct Dungeon {
    hero: f32,
    monster: f32,
    hero_health: i32,
}

impl Host for Dungeon {
    fn lookup(&self, signature: &Signature) -> Option<u32> {
        match signature.to_string().as_str() {
            "hero_distance() -> float" => Some(HERO_DISTANCE),
            "patrol()" => Some(PATROL),
            "strike()" => Some(STRIKE),
            _ => None,
        }
    }

    fn act(&mut self, call: Call<'_>) {
        match call.id() {
            PATROL => self.monster -= 0.125,
            STRIKE => {
                self.hero_health -= 10;
                println!("  the monster strikes, and the hero has {} health", self.hero_health);
            }
            _ => unreachable!("`lookup` knows no other action"),
        }
    }

    fn ask(&mut self, call: Call<'_>) -> Value<'static> {
        match call.id() {
            HERO_DISTANCE => (self.hero - self.monster).abs().into(),
            _ => unreachable!("`lookup` knows no other query"),
        }
    }
}

fn main() -> Result<(), playchart::Error> {
    let mut dungeon = Dungeon { hero: 0.0, monster: 20.0, hero_health: 100 };
    // Binding fails here, before the game starts, if the chart needs something that the host lacks.
    let chart = Chart::load(concat!(env!("CARGO_MANIFEST_DIR"), "/charts/monster.chart"))?.bind(&dungeon)?;
    let fight = chart.state("Fight")?;
    let mut monster = Machine::new(&chart);

    for second in 1..=8 {
        for _ in 0..10 {
            dungeon.hero += 0.5;
            monster.tick(FRAME, &mut dungeon)?;
        }
        let doing = if monster.is(fight) { "fights" } else { "patrols" };
        println!("{second}s: the hero is at {:.1}; the monster {doing} at {:.1}", dungeon.hero, dungeon.monster);
    }
    Ok(())
}

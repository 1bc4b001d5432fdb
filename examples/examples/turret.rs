//! A drone flies past a turret that loses power for a moment. The barrel spins down however the attack ends.

use std::time::Duration;

use turret::Input;

playchart::chart!("charts/turret.chart");

const FRAME: Duration = Duration::from_millis(50);
const DRONE_SPEED: f32 = 12.0;

#[derive(Default)]
struct Barrel {
    now: Duration,
    shots: u32,
}

impl turret::Game for Barrel {
    fn spin_up(&mut self) {
        println!("{:.2}s  the barrel spins up", self.now.as_secs_f32());
    }

    fn spin_down(&mut self) {
        println!("{:.2}s  the barrel spins down", self.now.as_secs_f32());
    }

    fn fire(&mut self) {
        self.shots += 1;
        println!("{:.2}s  shot {}", self.now.as_secs_f32(), self.shots);
    }
}

fn main() -> Result<(), playchart::Error> {
    let mut barrel = Barrel::default();
    let mut turret = turret::Machine::new();
    let blackout = Duration::from_millis(1700)..Duration::from_millis(2400);

    while barrel.now < Duration::from_secs(4) {
        let drone = DRONE_SPEED * barrel.now.as_secs_f32() - 25.0;
        turret.set(Input::Distance(drone.abs()));
        turret.set(Input::Powered(!blackout.contains(&barrel.now)));
        turret.tick(FRAME, &mut barrel)?;
        barrel.now += FRAME;
    }
    turret.stop(&mut barrel)?;
    Ok(())
}

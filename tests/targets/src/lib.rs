//! One play of compiled charts that must end in the same checksum everywhere. `.ci/targets` builds and compares it.

#![no_std]

#[cfg(not(target_os = "none"))]
extern crate std;

#[cfg(not(target_os = "none"))]
mod loaded;

use core::time::Duration;

use playchart::{Crowd, Error, Save};

playchart::chart!(mod hero = "hero.chart");
playchart::chart!(mod drifter = "drifter.chart");

struct Digest(u64);

impl Digest {
    fn add(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    /// Also reads it back.
    fn add_save(&mut self, bytes: &[u8]) -> Result<Save, Error> {
        bytes.iter().for_each(|&byte| self.add(byte.into()));
        Save::from_bytes(bytes)
    }
}

impl hero::Game for Digest {
    fn leap(&mut self) {
        self.add(1);
    }

    fn slash(&mut self, power: i32) {
        self.add(power as u64);
    }

    fn shoot(&mut self) {
        self.add(3);
    }

    fn freeze_pose(&mut self) {}
    fn thaw_pose(&mut self) {}
}

/// Gives a hash of the actions, of some saves and of every frame's checksums.
///
/// # Errors
/// If a machine has a fault, or refuses its own save.
pub fn play(seed: u64) -> Result<u64, Error> {
    use hero::Event::{Attack, Dash, Fire, Hit, Jump};

    let (mut digest, mut rng) = (Digest(0), Digest(seed));
    let (mut hero, mut flock) = (hero::Machine::new(), Crowd::<drifter::Machine>::new());
    flock.seed_spawns(seed);
    let agents = [(); 8].map(|()| flock.spawn());
    for frame in 0..1000 {
        rng.add(frame);
        let roll = rng.0 >> 32;
        let (agent, dt) = (agents[roll as usize % 8], Duration::from_nanos(10_000_000 + roll % 9_000_000));
        match roll % 31 {
            choice @ 0..5 => _ = hero.send([Jump, Attack, Dash, Fire, Hit(3)][choice as usize], &mut digest)?,
            5..8 => hero.set(hero::Input::Grounded(roll % 3 > 0)),
            8..20 => _ = flock.send(agent, drifter::Event::Gust((roll % 1000) as f32 / 77.0, rng.0), &mut ())?,
            20..23 => _ = flock.send(agent, drifter::Event::Rest, &mut ())?,
            23 => _ = flock.load(&digest.add_save(&flock.save()?.to_bytes())?, &mut ())?,
            24 => _ = flock.load(&digest.add_save(flock.save()?.to_json().as_bytes())?, &mut ())?,
            _ => {}
        }
        hero.tick(dt, &mut digest)?;
        flock.tick(dt, &mut ())?;
        digest.add(hero.checksum());
        digest.add(flock.checksum());
    }
    #[cfg(not(target_os = "none"))]
    loaded::patch(&mut digest)?;
    Ok(digest.0)
}

/// What JavaScript calls.
#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "no other symbol has this name")]
#[unsafe(no_mangle)]
pub extern "C" fn checksum_after_play(seed: u64) -> u64 {
    reload_with_no_files_and_no_clock().unwrap();
    play(seed).unwrap()
}

/// A live machine runs the text that it was built with, and finds no edits.
#[cfg(target_family = "wasm")]
fn reload_with_no_files_and_no_clock() -> Result<(), Error> {
    let (mut hero, digest) = (playchart::Live::<hero::Machine>::new(), &mut Digest(0));
    assert!(hero.reload(digest).is_err(), "the first reload says that the file cannot be read");
    assert!(hero.reload(digest)?.is_none());
    hero.send(hero::Event::Jump, digest)?;
    assert!(hero.is(hero::State::Airborne));
    Ok(())
}

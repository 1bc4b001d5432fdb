//! The hero as a programmer would write it for speed: an enum and one deadline for each region.

use super::Play;
use crate::checksum::{Checksum, FREEZE, LEAP, SHOOT, THAW};

const MS: u64 = 1_000_000;
const NEVER: u64 = u64::MAX;

const GROUND: i32 = 3;
const COMBO: i32 = 6;
const FINISHED: i32 = 10;
const AIRBORNE: i32 = 11;

#[derive(Clone, Copy, PartialEq)]
enum Body {
    Idle = 4,
    Run = 5,
    Slash1 = 7,
    Slash2 = 8,
    Slash3 = 9,
    Jump = 12,
    Fall = 13,
    AirDash = 14,
    Stunned = 15,
}

#[derive(Clone, Copy, PartialEq)]
enum Weapon {
    Ready = 17,
    Cooling = 18,
    Reloading = 19,
}

#[derive(Clone, Copy, PartialEq)]
enum Press {
    Jump,
    Attack,
}

pub struct Hero {
    now: u64,
    started: bool,
    changed: bool,
    grounded: bool,
    moving: bool,
    hp: i32,
    body: Body,
    body_entered: u64,
    body_deadline: u64,
    dashed: bool,
    coyote_until: u64,
    /// The stunned state, its deadline, and when it was stunned.
    interrupted: (Body, u64, u64),
    weapon: Weapon,
    weapon_deadline: u64,
    ammo: i32,
    /// When each buffered press runs out, or zero; and which was pressed first.
    buffers: [u64; 2],
    older: Press,
}

impl Default for Hero {
    fn default() -> Self {
        Self {
            now: 0,
            started: false,
            changed: true,
            grounded: true,
            moving: false,
            hp: 100,
            body: Body::Idle,
            body_entered: 0,
            body_deadline: NEVER,
            dashed: false,
            coyote_until: 0,
            interrupted: (Body::Idle, NEVER, 0),
            weapon: Weapon::Ready,
            weapon_deadline: NEVER,
            ammo: 2,
            buffers: [0; 2],
            older: Press::Jump,
        }
    }
}

impl super::Hero for Hero {
    #[inline(always)]
    fn play(&mut self, play: Play, sum: &mut Checksum) {
        match play {
            Play::Grounded(value) => self.changed |= std::mem::replace(&mut self.grounded, value) != value,
            Play::Moving(value) => self.changed |= std::mem::replace(&mut self.moving, value) != value,
            _ if self.changed => {
                self.catch_up(sum);
                self.act(play, sum);
            }
            _ => self.act(play, sum),
        }
    }
}

impl Hero {
    fn catch_up(&mut self, sum: &mut Checksum) {
        if !std::mem::replace(&mut self.started, true) {
            sum.fold_all([1, 2, GROUND, Body::Idle as i32, 16, Weapon::Ready as i32]);
        }
        self.changed = false;
        self.settle(sum);
    }

    #[inline(always)]
    fn act(&mut self, play: Play, sum: &mut Checksum) {
        match play {
            Play::Tick(dt) => self.pass(dt.as_nanos() as u64, sum),
            Play::Jump => self.press(Press::Jump, 100 * MS, sum),
            Play::Attack => self.press(Press::Attack, 150 * MS, sum),
            Play::Dash if matches!(self.body, Body::Jump | Body::Fall | Body::AirDash) && !self.dashed => {
                self.dashed = true;
                self.switch(Body::AirDash, 150 * MS, sum);
            }
            Play::Fire if self.weapon == Weapon::Ready && self.body != Body::Stunned => {
                sum.fold_all([Weapon::Ready as i32, SHOOT, Weapon::Cooling as i32]);
                (self.weapon, self.weapon_deadline, self.ammo) = (Weapon::Cooling, self.now + 200 * MS, self.ammo - 1);
            }
            Play::Hit(damage) => self.stun(damage, sum),
            _ => return,
        }
        self.settle(sum);
    }

    #[inline(always)]
    fn pass(&mut self, dt: u64, sum: &mut Checksum) {
        let end = self.now + dt;
        loop {
            let buffers = self.buffers.map(|until| if until == 0 { NEVER } else { until });
            let deadline = self.body_deadline.min(self.weapon_deadline).min(buffers[0]).min(buffers[1]);
            self.now = deadline.min(end);
            if deadline >= end {
                return;
            }
            self.settle(sum);
        }
    }

    fn settle(&mut self, sum: &mut Checksum) {
        loop {
            let weapon = match self.weapon {
                Weapon::Cooling if self.ammo == 0 => Some(Weapon::Reloading),
                _ => (self.weapon_deadline <= self.now).then_some(Weapon::Ready),
            };
            let Some(weapon) = weapon else {
                if self.poll_body(sum) || self.retry_presses(sum) {
                    continue;
                }
                return;
            };
            sum.fold(self.weapon as i32);
            self.poll_body(sum);
            sum.fold(weapon as i32);
            if self.weapon == Weapon::Reloading {
                self.ammo = 2;
            }
            self.weapon_deadline = if weapon == Weapon::Reloading { self.now + 1000 * MS } else { NEVER };
            self.weapon = weapon;
        }
    }

    #[inline(always)]
    fn poll_body(&mut self, sum: &mut Checksum) -> bool {
        let due = self.body_deadline <= self.now;
        match self.body {
            Body::Idle if self.moving => self.switch(Body::Run, NEVER, sum),
            Body::Run if !self.moving => self.switch(Body::Idle, NEVER, sum),
            Body::Slash1 | Body::Slash2 | Body::Slash3 if due => self.finish_combo(sum),
            Body::Idle | Body::Run | Body::Slash1 | Body::Slash2 if !self.grounded && !self.is_locked() => {
                self.leave_ground(Body::Fall, NEVER, sum);
            }
            Body::Jump | Body::AirDash if due => self.switch(Body::Fall, NEVER, sum),
            Body::Fall if self.grounded => {
                sum.fold_all([Body::Fall as i32, AIRBORNE, GROUND]);
                self.enter(Body::Idle, NEVER, sum);
            }
            Body::Stunned if due => self.recover(sum),
            _ => return false,
        }
        true
    }

    fn is_locked(&self) -> bool {
        self.body == Body::Slash3
            || (matches!(self.body, Body::Slash1 | Body::Slash2) && self.now - self.body_entered < 200 * MS)
    }

    fn press(&mut self, press: Press, buffer: u64, sum: &mut Checksum) {
        self.buffers[press as usize] = if self.try_press(press, sum) { 0 } else { self.now + buffer };
        self.older = if press == Press::Jump { Press::Attack } else { Press::Jump };
    }

    #[inline(always)]
    fn retry_presses(&mut self, sum: &mut Checksum) -> bool {
        if self.buffers == [0; 2] {
            return false;
        }
        let order = if self.older == Press::Jump { [Press::Jump, Press::Attack] } else { [Press::Attack, Press::Jump] };
        order.into_iter().any(|press| {
            let taken = self.buffers[press as usize] != 0 && self.try_press(press, sum);
            if taken || self.buffers[press as usize] <= self.now {
                self.buffers[press as usize] = 0;
            }
            taken
        })
    }

    fn try_press(&mut self, press: Press, sum: &mut Checksum) -> bool {
        match (press, self.body) {
            (Press::Jump, Body::Idle | Body::Run | Body::Slash1 | Body::Slash2) if !self.is_locked() => {
                self.leave_ground(Body::Jump, 300 * MS, sum);
            }
            (Press::Jump, Body::Fall) if self.now <= self.coyote_until => self.switch(Body::Jump, 300 * MS, sum),
            (Press::Attack, Body::Idle | Body::Run) => {
                sum.fold_all([self.body as i32, COMBO]);
                self.enter(Body::Slash1, 400 * MS, sum);
            }
            (Press::Attack, Body::Slash1) if !self.is_locked() => self.switch(Body::Slash2, 400 * MS, sum),
            (Press::Attack, Body::Slash2) if !self.is_locked() => self.switch(Body::Slash3, 600 * MS, sum),
            _ => return false,
        }
        true
    }

    #[inline(always)]
    fn enter(&mut self, body: Body, lasts: u64, sum: &mut Checksum) {
        sum.fold(body as i32);
        match body {
            Body::Slash1 => sum.fold(1),
            Body::Slash2 => sum.fold(2),
            Body::Slash3 => sum.fold(5),
            Body::Jump => sum.fold(LEAP),
            _ => {}
        }
        (self.body, self.body_entered, self.body_deadline) = (body, self.now, self.now.saturating_add(lasts));
    }

    #[inline(always)]
    fn switch(&mut self, body: Body, lasts: u64, sum: &mut Checksum) {
        sum.fold(self.body as i32);
        self.enter(body, lasts, sum);
    }

    fn finish_combo(&mut self, sum: &mut Checksum) {
        sum.fold_all([self.body as i32, FINISHED, FINISHED, COMBO]);
        self.enter(Body::Idle, NEVER, sum);
    }

    #[inline(always)]
    fn leave_ground(&mut self, body: Body, lasts: u64, sum: &mut Checksum) {
        sum.fold(self.body as i32);
        if matches!(self.body, Body::Slash1 | Body::Slash2) {
            sum.fold(COMBO);
        }
        sum.fold_all([GROUND, AIRBORNE]);
        (self.coyote_until, self.dashed) = (self.now + 80 * MS, false);
        self.enter(body, lasts, sum);
    }

    fn stun(&mut self, damage: i32, sum: &mut Checksum) {
        self.hp = self.hp.saturating_sub(damage);
        match self.body {
            Body::Stunned => sum.fold(Body::Stunned as i32),
            body => self.interrupted = (body, self.body_deadline, self.now),
        }
        if self.body == Body::Jump {
            sum.fold(FREEZE);
        }
        sum.fold(Body::Stunned as i32);
        (self.body, self.body_deadline) = (Body::Stunned, self.now + 10 * MS * damage as u64);
    }

    fn recover(&mut self, sum: &mut Checksum) {
        let (body, deadline, since) = self.interrupted;
        sum.fold(Body::Stunned as i32);
        if body == Body::Jump {
            sum.fold(THAW);
        }
        self.body_entered += self.now - since;
        (self.body, self.body_deadline) = (body, deadline.saturating_add(self.now - since));
    }
}

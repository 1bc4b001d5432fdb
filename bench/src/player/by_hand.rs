//! The player as a hand-written `match`: on the state first, and on the event first.

use super::n::*;
use super::{Event, Player};
use crate::checksum::Checksum;

#[derive(Clone, Copy)]
enum Leaf {
    Idle = IDLE as isize,
    Run = RUN as isize,
    Crouch = CROUCH as isize,
    Attack = ATTACK as isize,
    Jump = JUMP as isize,
    Fall = FALL as isize,
    AirDash = AIR_DASH as isize,
}

/// What a workload adds to the plain player.
pub trait Variant: Copy {
    /// The guard of every rule.
    fn allows(self) -> bool;
    /// What a state's entry and exit fold into the checksum.
    fn number(self, state: i32) -> i32;
}

impl Variant for () {
    #[inline(always)]
    fn allows(self) -> bool {
        true
    }

    #[inline(always)]
    fn number(self, state: i32) -> i32 {
        state
    }
}

struct Machine<V> {
    leaf: Leaf,
    checksum: Checksum,
    variant: V,
}

impl<V: Variant> Machine<V> {
    fn new(variant: V) -> Self {
        let mut checksum = Checksum(0);
        checksum.fold_all([GROUND, IDLE].map(|state| variant.number(state)));
        Self { leaf: Leaf::Idle, checksum, variant }
    }

    /// Exits and enters `states`, and ends in `to`.
    #[inline(always)]
    fn take<const N: usize>(&mut self, states: [i32; N], to: Leaf) {
        if self.variant.allows() {
            self.checksum.fold_all(states.map(|state| self.variant.number(state)));
            self.leaf = to;
        }
    }

    /// Exits `from` and enters its sibling.
    #[inline(always)]
    fn go(&mut self, from: Leaf, to: Leaf) {
        self.take([from as i32, to as i32], to);
    }

    #[inline(always)]
    fn jump(&mut self, from: Leaf) {
        self.take([from as i32, GROUND, AIRBORNE, JUMP], Leaf::Jump);
    }

    #[inline(always)]
    fn land(&mut self, from: Leaf) {
        self.take([from as i32, AIRBORNE, GROUND, IDLE], Leaf::Idle);
    }

    #[inline(always)]
    fn on_ground(&mut self, leaf: Leaf, event: Event) {
        match event {
            Event::Attack => self.go(leaf, Leaf::Attack),
            Event::Jump => self.jump(leaf),
            _ => {}
        }
    }

    #[inline(always)]
    fn in_air(&mut self, leaf: Leaf, event: Event) {
        match event {
            Event::Dash => self.go(leaf, Leaf::AirDash),
            Event::Land => self.land(leaf),
            _ => {}
        }
    }
}

/// Copies differ in where their machine lies, so that the compiler does not merge their code.
#[repr(C)]
pub struct StateFirst<V, const COPY: usize>([u64; COPY], Machine<V>);

impl<V: Variant, const COPY: usize> StateFirst<V, COPY> {
    pub fn new(variant: V) -> Self {
        Self([0; COPY], Machine::new(variant))
    }
}

impl<V: Variant, const COPY: usize> Player for StateFirst<V, COPY> {
    type Event = Event;

    #[inline(always)]
    fn handle(&mut self, event: Event) {
        use Leaf::*;
        let machine = &mut self.1;
        match (machine.leaf, event) {
            (Idle, Event::Move) => machine.go(Idle, Run),
            (Idle, Event::Crouch) => machine.go(Idle, Crouch),
            (Idle, _) => machine.on_ground(Idle, event),
            (Run, Event::StopMove) => machine.go(Run, Idle),
            (Run, _) => machine.on_ground(Run, event),
            (Crouch, Event::Crouch) => machine.go(Crouch, Idle),
            (Crouch, _) => machine.on_ground(Crouch, event),
            (Attack, Event::Done) => machine.go(Attack, Idle),
            (Attack, _) => machine.on_ground(Attack, event),
            (Jump, Event::Apex) => machine.go(Jump, Fall),
            (Jump, _) => machine.in_air(Jump, event),
            (Fall, _) => machine.in_air(Fall, event),
            (AirDash, Event::Done) => machine.go(AirDash, Fall),
            (AirDash, _) => machine.in_air(AirDash, event),
        }
    }

    fn checksum(&self) -> Checksum {
        self.1.checksum
    }
}

pub struct EventFirst<V>(Machine<V>);

impl<V: Variant> EventFirst<V> {
    pub fn new(variant: V) -> Self {
        Self(Machine::new(variant))
    }
}

impl<V: Variant> Player for EventFirst<V> {
    type Event = Event;

    #[inline(always)]
    fn handle(&mut self, event: Event) {
        use Leaf::*;
        let machine = &mut self.0;
        match (event, machine.leaf) {
            (Event::Move, Idle) => machine.go(Idle, Run),
            (Event::StopMove, Run) => machine.go(Run, Idle),
            (Event::Crouch, Idle) => machine.go(Idle, Crouch),
            (Event::Crouch, Crouch) => machine.go(Crouch, Idle),
            (Event::Attack, leaf @ (Idle | Run | Crouch | Attack)) => machine.go(leaf, Attack),
            (Event::Done, Attack) => machine.go(Attack, Idle),
            (Event::Done, AirDash) => machine.go(AirDash, Fall),
            (Event::Jump, leaf @ (Idle | Run | Crouch | Attack)) => machine.jump(leaf),
            (Event::Apex, Jump) => machine.go(Jump, Fall),
            (Event::Dash, leaf @ (Jump | Fall | AirDash)) => machine.go(leaf, AirDash),
            (Event::Land, leaf @ (Jump | Fall | AirDash)) => machine.land(leaf),
            _ => {}
        }
    }

    fn checksum(&self) -> Checksum {
        self.0.checksum
    }
}

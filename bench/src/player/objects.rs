//! The player as State objects.

use playchart::objects::{Builder, Clock, Game, Machine, Reply, State};

use super::n::*;
use super::{Event, Player};
use crate::checksum::Checksum;

impl Game for Checksum {
    type Context<'frame> = Self;
    type Event = Event;
}

macro_rules! states {
    ($($name:ident $n:ident $(in $parent:ident)? { $($event:ident -> $target:ident),* })*) => {
        $(
            #[derive(Default)]
            struct $name;

            impl State<Checksum> for $name {
                fn enter(&mut self, checksum: &mut Checksum) {
                    checksum.fold($n);
                }

                fn exit(&mut self, checksum: &mut Checksum, _: Clock) {
                    checksum.fold($n);
                }

                fn handle(&mut self, event: &Event, _: &mut Checksum, _: Clock) -> Reply {
                    match event {
                        $(Event::$event => Reply::go::<$target>(),)*
                        _ => Reply::Pass,
                    }
                }
            }
        )*

        pub fn new() -> (Machine<Checksum>, Checksum) {
            let mut states = Builder::new();
            $(states.register::<$name>()$(.under::<$parent>())?;)*
            (states.build().expect("each state is registered once"), Checksum(0))
        }
    };
}

states! {
    Ground GROUND { Attack -> Attack, Jump -> Airborne }
    Idle IDLE in Ground { Move -> Run, Crouch -> Crouch }
    Run RUN in Ground { StopMove -> Idle }
    Crouch CROUCH in Ground { Crouch -> Idle }
    Attack ATTACK in Ground { Done -> Idle }
    Airborne AIRBORNE { Dash -> AirDash, Land -> Ground }
    Jump JUMP in Airborne { Apex -> Fall }
    Fall FALL in Airborne {}
    AirDash AIR_DASH in Airborne { Done -> Fall }
}

impl Player for (Machine<Checksum>, Checksum) {
    type Event = Event;

    #[inline(always)]
    fn handle(&mut self, event: Event) {
        self.0.send(event, &mut self.1).expect("no fault");
    }

    fn checksum(&self) -> Checksum {
        self.1
    }
}

//! One machine, one call for each event.

mod boxed;
mod by_hand;
pub mod guarded;
mod objects;
mod with_sml;
mod with_statig;
mod xstate;

use std::hint::black_box;

use playchart::{Chart, Fault, Machine, Outcome};
use playchart_generator::Rng;

use crate::benchmark::{Benchmark, Implementation, Measurements, Settings, implementation};
use crate::checksum::Checksum;
use chart::Event;

playchart::chart!(pub mod chart = "charts/player.chart");
pub const TEXT: &str = include_str!("../../charts/player.chart");

/// The number of each state.
mod n {
    pub const GROUND: i32 = 1;
    pub const IDLE: i32 = 2;
    pub const RUN: i32 = 3;
    pub const CROUCH: i32 = 4;
    pub const ATTACK: i32 = 5;
    pub const AIRBORNE: i32 = 6;
    pub const JUMP: i32 = 7;
    pub const FALL: i32 = 8;
    pub const AIR_DASH: i32 = 9;
}

const EVENTS: [Event; 9] = {
    use Event::*;
    [Move, StopMove, Crouch, Attack, Done, Jump, Apex, Dash, Land]
};

/// Each of its events causes a transition, and it ends in the state where it began.
const SCRIPT: [Event; 16] = {
    use Event::*;
    [Move, StopMove, Crouch, Crouch, Attack, Done, Move, Jump, Apex, Dash, Done, Land, Jump, Dash, Done, Land]
};

/// A started machine with its checksum.
trait Player {
    /// Its own type for an event.
    type Event: Copy;

    fn handle(&mut self, event: Self::Event);
    fn checksum(&self) -> Checksum;
}

#[inline(never)]
fn handle<P: Player>(player: &mut P, event: P::Event) {
    player.handle(event);
}

fn playing<'a, P: Player + 'a>(player: P, events: &'a [P::Event]) -> Box<dyn Implementation + 'a> {
    let round = move |player: &mut P, _| black_box(events).iter().for_each(|&event| handle(player, event));
    implementation(player, round, |player| player.checksum().0.into())
}

impl chart::Game for Checksum {
    fn mark(&mut self, n: i32) {
        self.fold(n);
    }
}

/// Ours can fail, so the call that is not inlined gives a result, and the loop checks it.
fn sending<'a, M: 'a, E: Copy>(
    machine: M,
    events: &'a [E],
    send: impl Fn(&mut M, E, &mut Checksum) -> Result<Outcome, Fault> + Copy + 'a,
) -> Box<dyn Implementation + 'a> {
    #[inline(never)]
    fn call<M, E, R>(player: &mut (M, Checksum), event: E, send: impl Fn(&mut M, E, &mut Checksum) -> R) -> R {
        send(&mut player.0, event, &mut player.1)
    }
    let round = move |player: &mut _, _| {
        black_box(events).iter().for_each(|&event| _ = call(player, event, send).expect("no fault"));
    };
    implementation((machine, Checksum(0)), round, |player| player.1.0.into())
}

pub fn run(settings: &Settings, with_xstate: bool, measurements: &mut Measurements) -> Result<(), String> {
    let (count, rng) = (settings.size(320_000), &mut Rng(1));
    let script: Vec<_> = SCRIPT.into_iter().cycle().take(count).collect();
    let random: Vec<_> = (0..count).map(|_| rng.pick(&EVENTS)).collect();
    let chart = Chart::parse(TEXT).map_err(|error| error.to_string())?;
    let ids = EVENTS.map(|event| chart.event(&format!("{event:?}")).expect("the chart has its own events"));
    for (name, events) in [("player-script", &script), ("player-random", &random)] {
        if !settings.wants(name) {
            continue;
        }
        let loaded_events: Vec<_> = events.iter().map(|&event| ids[event as usize]).collect();
        let implementations = vec![
            ("match, state first", playing(by_hand::StateFirst::<_, 0>::new(()), events)),
            ("match, a copy", playing(by_hand::StateFirst::<_, 1>::new(()), events)),
            ("match, event first", playing(by_hand::EventFirst::new(()), events)),
            ("chart!", sending(chart::Machine::new(), events, |machine, event, game| machine.send(event, game))),
            ("statig", playing(with_statig::new(), events)),
            ("stateforward-sml", playing(with_sml::new(), events)),
            (
                "interpreter",
                sending(Machine::new(&chart), &loaded_events, |machine, id, host| machine.send(id, &[], host)),
            ),
            ("Box<dyn State>", playing(boxed::Boxed::new(), events)),
            ("State objects", playing(objects::new(), events)),
        ];
        Benchmark {
            name,
            unit: ("event", count),
            rounds: settings.rounds(150),
            warm_up: 0,
            wall_time: false,
            implementations,
        }
        .run(settings, measurements)?;
        if with_xstate {
            measurements.add(name, "XState 5", xstate::time(&events[..count / 10])?, "ns for each event");
        }
    }
    Ok(())
}

/// The script, for another language.
pub fn script_as_words(settings: &Settings) -> Vec<u32> {
    SCRIPT.into_iter().cycle().take(settings.size(320_000)).map(|event| event as u32).collect()
}

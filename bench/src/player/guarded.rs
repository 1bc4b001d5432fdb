//! The player with guards and a variable, alone and as the last group of a large chart.

use std::fmt::Write;
use std::hint::black_box;

use playchart::{Chart, Machine};

use super::by_hand::{EventFirst, StateFirst};
use super::{EVENTS, Event, SCRIPT, playing, sending};
use crate::benchmark::{Benchmark, Measurements, Settings};

playchart::chart!(mod chart = "charts/guarded.chart");
const TEXT: &str = include_str!("../../charts/guarded.chart");

impl chart::Game for crate::checksum::Checksum {
    fn mark(&mut self, n: i32) {
        self.fold(n);
    }
}

/// The input and the variable of the chart, for the hand-written players.
#[derive(Clone, Copy)]
pub struct Guarded {
    stamina: f32,
    bonus: i32,
}

impl super::by_hand::Variant for Guarded {
    #[inline(always)]
    fn allows(self) -> bool {
        self.stamina > 0.0
    }

    #[inline(always)]
    fn number(self, state: i32) -> i32 {
        self.bonus + state
    }
}

/// Groups of ten states, each a parent around a copy of the chart's nine. It starts in the last group.
fn large(states: usize) -> String {
    let (declarations, group) = TEXT.split_at(TEXT.find("state Ground").expect("the chart has it"));
    let groups = states / 10;
    let mut text = format!("{declarations}initial Group{};\n", groups - 1);
    for id in 0..groups {
        let rename = |line: &str| match line.trim_start().starts_with("state ") {
            true => line.replace(" {", &format!("{id} {{")),
            false if line.contains("->") => line.replace(';', &format!("{id};")),
            false => line.into(),
        };
        // The brace that ends the chart ends the group.
        let lines: Vec<_> = group.lines().map(rename).collect();
        writeln!(text, "state Group{id} {{\n{}", lines.join("\n")).expect("a string takes any text");
    }
    text + "}\n"
}

pub fn run(settings: &Settings, measurements: &mut Measurements) -> Result<(), String> {
    if !settings.wants("guarded") {
        return Ok(());
    }
    let script: Vec<_> = SCRIPT.into_iter().cycle().take(settings.size(320_000)).collect();
    let parse = |text| Chart::parse(text).map_err(|error| error.to_string());
    let large = large(settings.size(2000));
    let charts = [parse(TEXT)?, parse(&large)?];
    let id = |event: &Event| charts[0].event(&format!("{event:?}")).expect("the chart has it");
    let (ids, typed) = (EVENTS.each_ref().map(id), {
        use chart::Event::*;
        [Move, StopMove, Crouch, Attack, Done, Jump, Apex, Dash, Land]
    });
    let (by_id, by_type): (Vec<_>, Vec<_>) = script.iter().map(|&it| (ids[it as usize], typed[it as usize])).unzip();
    let loaded = |chart| sending(Machine::new(chart), &by_id, |machine, id, host| machine.send(id, &[], host));
    let guarded = black_box(Guarded { stamina: 1.0, bonus: 100 });
    let implementations = vec![
        ("match, state first", playing(StateFirst::<_, 0>::new(guarded), &script)),
        ("match, event first", playing(EventFirst::new(guarded), &script)),
        ("chart!", sending(chart::Machine::new(), &by_type, |machine, event, game| machine.send(event, game))),
        ("interpreter", loaded(&charts[0])),
        ("interpreter, large", loaded(&charts[1])),
    ];
    let (unit, rounds) = (("event", script.len()), settings.rounds(150));
    Benchmark { name: "guarded", unit, rounds, warm_up: 0, wall_time: false, implementations }
        .run(settings, measurements)
}

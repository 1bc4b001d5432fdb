//! Scripts for the generated charts.

use crate::features::{Feature, Features};
use crate::{Rng, Tree};

/// Commands for the chart of `chart_seed`. None of them is a mistake, but the chart may answer with a fault.
pub fn script(chart_seed: u64, seed: u64, length: usize) -> Vec<String> {
    let (states, features) = (Tree::of(chart_seed).states(), Features::of(chart_seed));
    let rng = &mut Rng(seed ^ chart_seed.rotate_left(32));
    let (enums, tags) = (features.has(Feature::Enums), features.has(Feature::Tags));
    let command = |_| match rng.below(100) {
        0..9 if features.has(Feature::Tasks) => finish(rng, enums),
        9..12 if enums => format!("{} {}", rng.pick(&["set stance", "answer sense"]), kind(rng)),
        12..15 if tags => {
            format!("get {}", rng.pick(&["busy", "rank", "clip", "slow", "element"][..4 + usize::from(enums)]))
        }
        0..42 => format!("send {}", event(rng, enums)),
        42..45 => format!("can {}", event(rng, enums)),
        45..68 => format!("tick {}", rng.pick(&["0ms", "1 frame", "16.666666ms", "50ms", "100ms", "150ms", "450ms"])),
        68..78 => format!("set {} {}", rng.pick(&["p", "q"]), rng.percent(50)),
        78..81 => format!("set level {}", rng.pick(&["0", "0.5", "-2", "3.25"])),
        81..85 => format!("answer ask {}", rng.percent(50)),
        85..87 => format!("answer distance {}", rng.below(5)),
        87..92 => format!("goto S{}", 1 + rng.below(states.len())),
        92..94 => "start".into(),
        94 => rng.pick(&["stop", "seed 7"]).into(),
        95..98 => "state".into(),
        _ => "get n".into(),
    };
    (0..length).map(command).collect()
}

fn kind(rng: &mut Rng) -> &'static str {
    rng.pick(&["Kind.X", "Kind.Y", "Kind.Z"])
}

fn event(rng: &mut Rng, enums: bool) -> String {
    match rng.below(10) {
        0 if enums => format!("Throw {} {}", kind(rng), rng.pick(&[-1, 0, 1])),
        1 | 2 => format!("Hit {} {}", rng.below(4), rng.pick(&["0ms", "120ms"])),
        _ => rng.pick(&["A", "B", "C", "Early"]).into(),
    }
}

fn finish(rng: &mut Rng, enums: bool) -> String {
    let run = if rng.percent(20) { format!("#{}", 1 + rng.below(3)) } else { String::new() };
    match rng.below(5) {
        0 if enums => format!("finish choose{run} {}", kind(rng)),
        1 | 2 => format!("finish seek{run} {}", rng.percent(50)),
        _ => format!("finish walk{run}"),
    }
}

//! Scripts for the generated charts, which all declare the same events, inputs and queries.

use crate::{Dice, Tree};

/// Commands for the chart of `chart_seed`. None of them is a mistake, but the chart may answer with a fault.
pub fn script(chart_seed: u64, seed: u64, length: usize) -> Vec<String> {
    let (states, dice) = (Tree::of(chart_seed).states(), &mut Dice(seed ^ chart_seed.rotate_left(32)));
    let command = |_| match dice.below(100) {
        0..34 => format!("send {}", dice.pick(&["A", "B", "C", "Early"])),
        34..42 => format!("send Hit {} {}", dice.below(4), dice.pick(&["0ms", "120ms"])),
        42..66 => format!("tick {}", dice.pick(&["0ms", "1 frame", "16.666666ms", "50ms", "100ms", "150ms", "450ms"])),
        66..77 => format!("set {} {}", dice.pick(&["p", "q"]), dice.percent(50)),
        77..80 => format!("set level {}", dice.pick(&["0", "0.5", "-2", "3.25"])),
        80..85 => format!("answer ask {}", dice.percent(50)),
        85..87 => format!("answer distance {}", dice.below(5)),
        87..92 => format!("goto S{}", 1 + dice.below(states.len())),
        92..94 => "start".into(),
        94 => dice.pick(&["stop", "seed 7"]).into(),
        95..98 => "state".into(),
        _ => "get n".into(),
    };
    (0..length).map(command).collect()
}

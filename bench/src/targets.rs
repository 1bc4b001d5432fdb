//! The performance targets, as ratios between measurements.

use crate::benchmark::Measurements;

/// The largest allowed ratio of our time to that of the fastest baseline.
struct Target {
    name: &'static str,
    benchmark: &'static str,
    ours: &'static str,
    baselines: &'static [&'static str],
    at_most: f64,
}

const MATCHES: &[&str] = &["match, state first", "match, event first"];
const SWITCHES: &[&str] = &["switch, state first", "switch, event first"];

const fn target(
    name: &'static str,
    benchmark: &'static str,
    ours: &'static str,
    baselines: &'static [&'static str],
    at_most: f64,
) -> Target {
    Target { name, benchmark, ours, baselines, at_most }
}

const TARGETS: &[Target] = &[
    target("compiled-script", "player-script", "chart!", MATCHES, 1.05),
    target("compiled-random", "player-random", "chart!", MATCHES, 1.05),
    target("compiled-statig", "player-script", "chart!", &["statig"], 0.80),
    target("compiled-hero", "hero", "chart!", &["hand-written"], 1.20),
    target("loaded-script", "player-script", "interpreter", MATCHES, 3.0),
    target("loaded-guarded", "guarded", "interpreter", MATCHES, 4.0),
    target("loaded-large", "guarded", "interpreter, large", &["interpreter"], 1.3),
    target("loaded-hero", "hero", "interpreter", &["chart!"], 3.0),
    target("objects-script", "player-script", "State objects", &["Box<dyn State>"], 0.80),
    target("sentries-compiled", "sentries", "chart!", &["match"], 1.10),
    target("sentries-crowd", "sentries", "chart!, a crowd", &["match"], 1.00),
    target("sentries-loaded", "sentries", "interpreter", &["match"], 3.5),
    target("crowd-changed", "ghosts-quiet", "chart!", &["match, changed only"], 2.0),
    target("crowd-quiet", "ghosts-quiet", "chart!", &["match"], 0.06),
    target("crowd-timers", "ghosts-timers", "chart!", &["match"], 0.17),
    target("crowd-busy", "ghosts-busy", "chart!", &["match"], 1.05),
    target("crowd-threads", "ghosts-threads", "two threads", &["one thread"], 0.70),
    target("crowd-loaded", "ghosts-quiet", "interpreter", &["match"], 0.20),
    target("crowd-bytes", "bytes", "ghost in a crowd", &[], 8.0),
    target("crowd-load", "ghosts-saves", "load", &["save"], 1.5),
    target("load-growth", "load", "10,000 states", &["1,000 states"], 13.0),
    target("bevy-ghosts", "bevy-ghosts", "chart!", &["match"], 1.0),
    target("bevy-markers", "bevy-markers", "chart!", &["match"], 1.25),
    target("bevy-asset", "bevy-ghosts", "asset", &["match"], 3.0),
    target("cpp-script", "cpp-player", "generated", SWITCHES, 1.20),
    target("cpp-hero", "cpp-hero", "generated", &["hand-written"], 1.20),
    target("cpp-objects", "cpp-player", "State classes", &["virtual classes"], 1.25),
    target("c-script", "cpp-player", "C library", SWITCHES, 8.0),
    target("cpp-loaded", "cpp-player", "wrapper, lambdas", SWITCHES, 10.0),
    target("cpp-attached", "cpp-player", "wrapper, States", SWITCHES, 20.0),
    target("csharp-script", "csharp-player", "generated", SWITCHES, 1.5),
    target("csharp-hero", "csharp-hero", "generated", &["hand-written"], 1.5),
    target("c-crowd", "cpp-ghosts", "C library", &["from Rust"], 1.5),
];

/// Prints the noise floor, any miss, and last one line for each target that was measured.
pub fn report(measurements: &Measurements) {
    let ratio = |benchmark, ours, baselines: &[&'static str]| {
        let baselines: Option<Vec<_>> =
            baselines.iter().map(|baseline| measurements.get(benchmark, baseline)).collect();
        Some(measurements.get(benchmark, ours)? / baselines?.into_iter().reduce(f64::min).unwrap_or(1.0))
    };
    println!();
    if let Some(noise) = ratio("player-script", "match, a copy", &MATCHES[..1]) {
        println!("noise floor: a copy of one match takes {noise:.3} of its time");
    }
    let measured: Vec<_> = TARGETS
        .iter()
        .filter_map(|target| Some((target, ratio(target.benchmark, target.ours, target.baselines)?)))
        .collect();
    for (target, ratio) in measured.iter().filter(|(target, ratio)| *ratio > target.at_most) {
        println!("missed: {} is {ratio:.3}, and its target {}", target.name, target.at_most);
    }
    measured.iter().for_each(|(target, ratio)| println!("ratio {} {ratio:.3}", target.name));
}

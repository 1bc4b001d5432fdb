//! The charts and scripts that generated code is held to.

use std::fs;
use std::path::Path;

use playchart_generator::Rng;

use crate::scripts::Case;
use crate::toolchain::repository;

/// Each costs about two seconds to build. `PLAYCHART_COMPILED` asks for another number.
const RANDOM_CHARTS: u64 = 6;

/// Every transcript of the repository, and some random charts.
pub fn own(scratch: &Path) -> Vec<Case> {
    let folders = ["examples/charts", "tests/cases/rules", "tests/cases/sub-charts", "tests/cases/wide"];
    let mut cases = Vec::from_iter(folders.iter().flat_map(|folder| Case::all_in(&repository(folder))));
    cases.push(Case::new(&repository("tests/cpp/charts/arithmetic.chart"), arithmetic(), false));
    for seed in 0..std::env::var("PLAYCHART_COMPILED").map_or(RANDOM_CHARTS, |count| count.parse().unwrap()) {
        let path = scratch.join(format!("random{seed}.chart"));
        fs::write(&path, playchart_generator::chart(seed)).unwrap();
        // A load must leave nothing behind that a later call could find.
        let commands = playchart_generator::script(seed, 0, 120);
        cases.push(Case::new(
            &path,
            commands.chunks(10).map(|some| some.join("\n") + "\nsave s\nload s\n").collect(),
            false,
        ));
    }
    cases
}

/// The transcripts of the folders that `PLAYCHART_CASES` lists.
pub fn further() -> Vec<Case> {
    let folders = std::env::var_os("PLAYCHART_CASES").expect("PLAYCHART_CASES lists no folder");
    std::env::split_paths(&folders).flat_map(|folder| Case::all_in(&folder)).collect()
}

/// Gives every operation the values at the edges of their types, and floats of every size.
fn arithmetic() -> String {
    let ints = ["0", "1", "-1", "7", "-2", "46341", "2147483647", "-2147483648"];
    let times = [
        "0ms",
        "0.000001ms",
        "0.000003ms",
        "1s",
        "16.666667ms",
        "4294.967297ms",
        "9223372036854.775809ms",
        "18446744073709.551615ms",
    ];
    let rng = &mut Rng(16);
    let float = |rng: &mut Rng| match rng.below(3) {
        0 => rng.pick(&[0.0, 0.5, 1.0, -1.0, 0.1, 3.0, 2147483648.0, f32::MAX, f32::from_bits(1)]),
        _ => f32::from_bits((40 + rng.below(170) as u32) << 23 | rng.below(1 << 23) as u32),
    };
    let line = |_| {
        let (ints, floats, times) =
            ([rng.pick(&ints), rng.pick(&ints)], [float(rng), float(rng)], [rng.pick(&times), rng.pick(&times)]);
        format!("send Go {} {:.60} {:.60} {}\n", ints.join(" "), floats[0], floats[1], times.join(" "))
    };
    (0..600).map(line).collect()
}

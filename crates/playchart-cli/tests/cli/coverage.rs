use crate::sandbox::{LAMP_CHART, Sandbox};

#[test]
fn what_no_script_reaches_is_listed() {
    let sandbox = Sandbox::empty();
    sandbox.write("lamp.chart", LAMP_CHART).write("lamp.play", "start\n  enter Off\n");
    sandbox.write("other.chart", "chart Other { state A; }");
    let expected = "ok      lamp.play

lamp.chart: 1 of 2 states, 0 of 2 rules
  lamp.chart:4:17: never taken in Off: on Flip -> On
  lamp.chart:5:11: never entered: On
  lamp.chart:7:9: never taken in On: on Flip -> Off
other.chart: no script ran it

1 passed, 0 failed
";
    assert_eq!(sandbox.run(&["test", "--coverage"]).succeeds(), expected);
}

#[test]
fn the_scripts_of_one_chart_count_together() {
    let sandbox = Sandbox::with_lamp();
    sandbox.write("more/back.play", "chart ../lamp.chart\ngoto On\nsend Flip\n");
    let printed = sandbox.run(&["test", "--coverage", "--update"]).succeeds();
    assert!(printed.ends_with("\n\nlamp.chart: 2 of 2 states, 2 of 2 rules\n\n2 passed, 0 failed\n"), "{printed}");
}

#[test]
fn each_copy_of_a_sub_chart_and_each_kind_of_rule_counts() {
    let sandbox = Sandbox::empty();
    sandbox
        .write("part.chart", "chart Part { event Go; action act(); also on Go { act(); } state A { after 1s -> A; } }");
    sandbox.write("whole.chart", "use \"part.chart\"; chart Whole { state L = Part; state R = Part; }");
    sandbox.write("whole.play", "send Go\ntick 1s\n");
    let printed = sandbox.run(&["test", "--coverage", "--update"]).succeeds();
    let missed: Vec<_> = printed.lines().filter_map(|line| Some(line.split_once(": never ")?.1)).collect();
    assert_eq!(missed, ["entered: R", "taken in R: also on Go", "entered: R.A", "taken in R.A: after 1s -> A"]);
}

#[test]
fn what_follows_a_reload_counts_for_the_new_chart() {
    let sandbox = Sandbox::empty();
    sandbox.write("lamp.chart", LAMP_CHART).write("new.chart", LAMP_CHART);
    sandbox.write("lamp.play", "start\nreload new.chart\nsend Flip\n");
    let ran = sandbox.run(&["test", "--coverage", "--update"]).fails(0, &[]);
    for counts in ["lamp.chart: 1 of 2 states, 0 of 2 rules", "new.chart: 2 of 2 states, 1 of 2 rules"] {
        assert!(ran.stdout.contains(counts), "{ran:?}");
    }
}

//! `reload` in scripts, and `playchart diff`.

use crate::sandbox::Sandbox;

const OLD: &str = "chart Guard { var hp: int; state Windup { after 1s -> Strike; } state Strike; }";

fn with_edit(new: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("old.chart", OLD).write("in here/new #2.chart", new);
    sandbox
}

#[test]
fn a_reload_is_relative_to_its_script_and_reports_on_standard_error() {
    let sandbox = with_edit("chart Guard { var hp: int; state Strike; }");
    let script = "start\n  enter Windup\nreload new #2.chart # cut\n  exit Windup\n  enter Strike\n";
    let ran = sandbox.write("in here/a.play", script).run(&["run", "old.chart", "in here/a.play"]);
    assert_eq!((ran.status, &*ran.stdout), (Some(0), script));
    assert_eq!(
        ran.stderr,
        "dropped state `Windup`: the chart no longer has it\nadded state `Strike`: `Guard` enters it\n"
    );
}

#[test]
fn a_broken_chart_is_rejected_with_its_errors_but_a_missing_one_ends_the_script() {
    let sandbox = with_edit("chart Guard { state Strike }");
    let ran = sandbox.run_with_input(&["run", "old.chart"], "reload in here/new #2.chart\nreload nwe.chart\nstate\n");
    let ran = ran.fails(1, &["new #2.chart:1:", "there is no file nwe.chart"]);
    assert_eq!(ran.stdout, "reload in here/new #2.chart\n  rejected\nreload nwe.chart\n");
}

#[test]
fn diff_lists_what_an_edit_does() {
    let diff = |new: &str, flags: &[&str]| {
        with_edit(new).run(&[&["diff", "old.chart", "in here/new #2.chart"], flags].concat())
    };
    assert_eq!(
        diff(&OLD.replace("Strike;", "Strike; // tidy\n"), &[]).succeeds(),
        "every save carries over as it is\n"
    );

    let tuned = OLD.replace("Windup { after 1s", "Raise was Windup { after 2s");
    let expected = "reset `after` timer 1 of `Raise`: its new length counts from when it was set\n\
                    renamed state `Windup` to `Raise`\n";
    assert_eq!(diff(&tuned, &["--deny-drops"]).succeeds(), expected);

    let lossy = "chart Guard { var hp: bool; state Fight { state Strike; } }";
    let expected = "dropped state `Windup`: the chart no longer has it\n\
                    dropped variable `hp: int`: its type is now `bool`\n\
                    added state `Fight`: `Guard` enters it\n\
                    added variable `hp: bool`: it has its first value\n";
    assert_eq!(diff(lossy, &[]).succeeds(), expected);
    diff(lossy, &["--deny-drops"]).fails(1, &["drops something", "was"]);
    diff(&OLD.replace("Guard", "Sentry"), &[]).fails(1, &["chart Sentry was Guard"]);
    diff("chart Guard {", &[]).fails(1, &["new #2.chart:1:"]);
}

#[test]
fn deny_drops_fails_whenever_a_reload_drops_something() {
    let mut drops = 0;
    for seed in 0..20 {
        let (old, rng) = (playchart_generator::chart(seed), &mut playchart_generator::Rng(seed));
        let new = playchart_generator::edit(&old, rng, 100);
        let script = playchart_generator::script(seed, 0, 10).join("\n") + "\nreload new.chart\n";
        let sandbox = Sandbox::empty();
        sandbox.write("old.chart", &old).write("new.chart", &new);
        if sandbox
            .run_with_input(&["run", "old.chart"], &script)
            .stderr
            .lines()
            .any(|line| line.starts_with("dropped "))
        {
            sandbox.run(&["diff", "old.chart", "new.chart", "--deny-drops"]).fails(1, &["drops something"]);
            drops += 1;
        }
    }
    assert!(drops > 0);
}

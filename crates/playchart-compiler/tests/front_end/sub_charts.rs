//! `use`, and placing one chart in another.

use playchart_compiler::model::{HookKind, Model};

use crate::support::{Folder, accept, errors, state_names};

/// `main.chart` uses `sub.chart`, and has its items on line 2. So has the other.
fn pair(user: &str, sub: &str) -> Folder {
    let user = format!("use \"sub.chart\"; chart Main {{\n{user}\n}}");
    Folder::new(&[("main.chart", user), ("sub.chart", format!("chart Sub {{\n{sub}\n}}"))])
}

#[track_caller]
fn assert_errors(cases: &[(&str, &str, &[&str])]) {
    for &(user, sub, expected) in cases {
        assert_eq!(errors(pair(user, sub).origin()), expected, "{user}\n{sub}");
    }
}

fn constants(model: &Model) -> Vec<(&str, u64)> {
    model.constants.iter().map(|constant| (&*constant.name, constant.word)).collect()
}

#[test]
fn nested_copies_have_dotted_names_and_paths_are_relative_to_their_file() {
    let folder = Folder::new(&[
        ("main.chart", r#"use "moves/a.chart"; chart Main { initial X.Y.Z; state X = A { state Own; } }"#),
        ("moves/a.chart", r#"use "b.chart"; chart A { initial Y.Z; state Y = B; }"#),
        ("moves/b.chart", "chart B { state Z was Old; }"),
    ]);
    let model = accept(folder.origin());
    assert_eq!(state_names(&model), ["X", "X.Y", "X.Y.Z", "Own"]);
    assert_eq!(model.states[3].was, ["X.Y.Old"]);
}

#[test]
fn a_diamond_reads_its_shared_file_once() {
    let folder = Folder::new(&[
        (
            "main.chart",
            r#"use "l.chart"; use "./l.chart"; use "d/r.chart"; chart M { state L = L; state R = R; on E; }"#,
        ),
        ("l.chart", r#"use "base.chart"; chart L { state B = Base; }"#),
        ("d/r.chart", r#"use "../base.chart"; chart R { state B = Base; }"#),
        ("base.chart", "chart Base { event E; }"),
    ]);
    let model = accept(folder.origin());
    assert_eq!((model.sources.len(), model.events.len()), (4, 1));
    assert_eq!(state_names(&model), ["L", "L.B", "R", "R.B"]);
}

#[test]
fn declarations_join_by_name() {
    let shared = "event E(n: int) buffer 1s; input i: int = 2; action f(n: int); query q() -> bool;";
    let renamed = "event E(m: int) buffer 500ms * 2; input i: int = 1 + 1; action f(m: int); query q() -> bool;";
    for user in [shared, ""] {
        let user = format!("{user} state A = Sub; state B = Sub; on E(n) if q() {{ f(n + i); }}");
        let model = accept(pair(&user, renamed).origin());
        assert_eq!((model.events.len(), model.inputs.len(), model.functions.len()), (1, 1, 2));
    }
}

#[test]
fn joined_declarations_must_agree() {
    let cases = [
        ("event E(n: int);", "event E; enter { raise E; }", "2:7", "values of `E`"),
        ("event E buffer 1s;", "event E;", "2:7", "buffer of `E`"),
        ("event E buffer 1s;", "event E buffer 2s;", "2:7", "buffer of `E`"),
        ("input i: int;", "input i: bool; lock while i;", "2:7", "type of `i`"),
        ("input i: int = 1;", "input i: int;", "2:7", "first value of `i`"),
        ("action f(n: int);", "action f(); enter { f(); }", "2:8", "types of `f`"),
        ("action f();", "query f() -> bool; lock while f();", "2:7", "types of `f`"),
    ];
    for (user, sub, place, what) in cases {
        let errors = errors(pair(&format!("{user} state A = Sub; state B = Sub;"), sub).origin());
        assert_eq!(errors, [format!("sub.chart:{place}: two charts disagree on the {what}")]);
    }
}

#[test]
fn a_sub_chart_sees_nothing_of_its_user() {
    let user = "event E; var v: bool; const K = true; input i: bool; action f(); state A = Sub; state B;";
    let expected = ["4: no event `E`", "9: no value `v`", "14: no value `K`", "19: no value `i`", "24: no state `B`"];
    let mut expected = expected.map(|error| format!("sub.chart:2:{error}")).to_vec();
    expected.push("sub.chart:2:28: no action `f`".into());
    assert_eq!(errors(pair(user, "on E if v && K && i -> B { f(); }").origin()), expected);
}

#[test]
fn arguments_replace_constants_in_each_copy() {
    let folder = pair("const K = 5; state A = Sub(N: K + 1); state B = Sub;", "const TWICE = N * 2; const N = 1;");
    assert_eq!(
        constants(&accept(folder.origin())),
        [("K", 5), ("A.N", 6), ("A.TWICE", 12), ("B.N", 1), ("B.TWICE", 2)]
    );
}

#[test]
fn arguments_must_fit() {
    let sub = "const WINDUP = 1s;";
    assert_errors(&[
        ("state A = Sub(WINDUPP: 2s);", sub, &["main.chart:2:15: no constant `WINDUPP`; did you mean `WINDUP`?"]),
        ("state A = Sub(WINDUP: true);", sub, &["main.chart:2:23: expected a `duration`, found a `bool`"]),
        ("state A = Sub(WINDUP: i); input i: duration;", sub, &["main.chart:2:23: no constant `i`"]),
        (
            "state A = Sub(WINDUP: 1s, WINDUP: 2s);",
            sub,
            &["main.chart:2:27: there is already an argument named `WINDUP`"],
        ),
    ]);
}

#[test]
fn the_body_adds_to_the_sub_chart() {
    let user = "state A = Sub { enter { n = 2; } after 2s -> A(n: 3); }";
    let model = accept(pair(user, "var n: int; enter { n = 1; } after 1s;").origin());
    assert_eq!(model.states[1].hooks[HookKind::Enter as usize].len(), 2);
    assert_eq!(model.rules.iter().map(|rule| rule.span.file).collect::<Vec<_>>(), [1, 0]);
    assert_errors(&[
        ("state A = Sub { lock; }", "lock;", &["main.chart:2:17: this state has one `lock` already"]),
        (
            "state A = Sub { initial A.S; }",
            "initial S; state S;",
            &["main.chart:2:17: this state has one `initial` already"],
        ),
        ("state A = Sub { var n: int; }", "var n: int;", &["main.chart:2:21: there is already a value named `n`"]),
        ("final A = Sub;", "state S;", &["main.chart:2:7: a `final` state cannot hold a sub-chart"]),
    ]);
}

#[test]
fn rates_must_agree_where_they_matter() {
    for sub in ["rate 30; after 1 frame;", "after 1s;"] {
        assert_eq!(accept(pair("rate 30; state A = Sub;", sub).origin()).frame, 33_333_334);
    }
    assert!(accept(pair("state A = Sub;", "after 1 frame;").origin()).counts_frames);
    assert_errors(&[
        ("state A = Sub;", "rate 30;", &["main.chart:2:11: `Sub` has a rate of 30, but this chart has 60"]),
        (
            "state A = Sub; rate 30;",
            "after 1 frame;",
            &["main.chart:2:11: `Sub` has a rate of 60, but this chart has 30"],
        ),
    ]);
}

#[test]
fn a_mistake_is_reported_once_and_causes_no_other() {
    assert_errors(&[
        ("state A = Sub; state B = Sub;", "initial Z;", &["sub.chart:2:9: no state `Z`"]),
        ("state A = Sub; state A = Sub;", "state S;", &["main.chart:2:22: there is already a state named `A`"]),
        ("state A = Sub; on E -> A.S;", "event E(n); state S;", &["sub.chart:2:10: expected `:`, found `)`"]),
        (
            "state A = Sub(1); on E -> A.S;",
            "event E; state S;",
            &["main.chart:2:15: expected the name of an argument, found `1`"],
        ),
        ("input i: int = x; state A = Sub;", "input i: int = 1;", &["main.chart:2:16: no constant `x`"]),
        ("event E buffer x; state A = Sub;", "event E buffer 1s;", &["main.chart:2:16: no value `x`"]),
        (
            "state A = Sub; initial Slash;",
            "state Slash;",
            &["main.chart:2:24: no state `Slash`; did you mean `A.Slash`?"],
        ),
        (
            "state A = Sbu; state B = Other; on E -> A.S, A(n: 1), Z;",
            "event E; var n: int; state S;",
            &[
                "main.chart:2:11: no chart `Sbu`; did you mean `Sub`?",
                "main.chart:2:26: no chart `Other`",
                "main.chart:2:55: no state `Z`",
            ],
        ),
    ]);
}

#[test]
fn a_missing_file_hides_only_what_it_could_declare() {
    let folder = Folder::new(&[
        ("main.chart", "use \"mid.chart\"; chart Main {\nstate M = Mid; on Deep -> M.G.S; initial Z; }"),
        ("mid.chart", r#"use "gone.chart"; chart Mid { state G = Gone; }"#),
    ]);
    let expected = ["main.chart:2:42: no state `Z`", "mid.chart:1:5: cannot read `gone.chart`: there is no such file"];
    assert_eq!(errors(folder.origin()), expected);
}

#[test]
fn a_cycle_names_its_files() {
    let folder = Folder::new(&[
        ("a.chart", r#"use "b.chart"; chart A { state S = B; }"#),
        ("b.chart", r#"use "c.chart"; chart B { state S = C; }"#),
        ("c.chart", r#"use "./b.chart"; chart C { state S = B; }"#),
    ]);
    assert_eq!(errors(folder.origin()), ["c.chart:1:5: a cycle of `use`: b.chart -> c.chart -> b.chart"]);
    let folder = Folder::new(&[("a.chart", r#"use "a.chart"; chart A { state S = A; }"#)]);
    assert_eq!(errors(folder.origin()), ["a.chart:1:5: a cycle of `use`: a.chart -> a.chart"]);
}

#[test]
fn a_placed_name_must_mean_one_chart() {
    let folder = Folder::new(&[
        ("main.chart", r#"use "a.chart"; use "b.chart"; chart Main { state S = Sub; }"#),
        ("a.chart", "chart Sub {}"),
        ("b.chart", "chart Sub {}"),
    ]);
    assert_eq!(errors(folder.origin()), ["main.chart:1:20: two used files have a chart named `Sub`"]);
}

use crate::sandbox::Sandbox;

#[test]
fn any_file_name_gives_a_starter_that_passes() {
    let cases = [
        ("guard", "guard", "Guard"),
        ("boss-fight.chart", "boss-fight", "BossFight"),
        ("foes/deep/2nd enemy", "foes/deep/2nd enemy", "Chart2ndEnemy"),
        ("v1.2", "v1.2", "V12"),
        ("дверь", "дверь", "Дверь"),
        ("!!", "!!", "Chart"),
    ];
    for (typed, stem, name) in cases {
        let sandbox = Sandbox::empty();
        assert!(sandbox.run(&["new", typed]).succeeds().contains("playchart run "));
        assert!(sandbox.read(&format!("{stem}.chart")).contains(&format!("\nchart {name} {{\n")), "{typed}");
        assert!(sandbox.run(&["test", &format!("{stem}.play")]).succeeds().ends_with("1 passed, 0 failed\n"));
    }
}

#[test]
fn neither_file_is_written_if_one_exists() {
    for (taken, other) in [("a.chart", "a.play"), ("a.play", "a.chart")] {
        let sandbox = Sandbox::empty();
        sandbox.write(taken, "mine").run(&["new", "a"]).fails(1, &[&format!("{taken} exists")]);
        assert_eq!(sandbox.read(taken), "mine");
        assert!(!sandbox.path(other).exists());
    }
}

#[test]
fn a_folder_is_not_a_name() {
    for typed in [".", "..", "foes/", ".chart"] {
        Sandbox::empty().run(&["new", typed]).fails(2, &["does not end in a name"]);
    }
}

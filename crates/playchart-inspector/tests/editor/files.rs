//! Which files are written, and that no text is lost.

use std::fs;

use playchart_ide::edit::{Gesture, ItemKind};
use playchart_inspector::editor::{Edit, Editor};
use serde_json::json;

use crate::Opened;

const LAMP: &str = "chart Lamp {\n    state Off;\n}\n";

fn lamp() -> Opened {
    Opened::new(&[("lamp.chart", LAMP.as_bytes())])
}

#[test]
fn opening_changes_nothing_even_in_a_blank_file() {
    let mut opened = Opened::new(&[("new.chart", b"\r\n")]);
    assert!(!opened.look_at_disk());
    assert_eq!(opened.on_disk("new.chart"), "\r\n");
    opened.add_state("Idle");
    assert_eq!(opened.on_disk("new.chart"), "chart New {\r\n    state Idle;\r\n}\r\n");
}

#[test]
fn a_gesture_keeps_mixed_line_ends_around_it() {
    let mut opened = Opened::new(&[("c.chart", b"chart C {\r\n    state A;\n    state B;\r\n    state D;\n}\r\n")]);
    opened.gesture(Gesture::Rename { state: opened.items(ItemKind::State)[1], name: "E".into() }).unwrap();
    assert_eq!(opened.on_disk("c.chart"), "chart C {\r\n    state A;\n    state E was B;\r\n    state D;\n}\r\n");
}

#[test]
fn another_programs_change_appears_and_can_be_undone() {
    let (mut opened, theirs) = (lamp(), LAMP.replace("Off", "Dark"));
    fs::write(opened.path("lamp.chart"), &theirs).unwrap();
    let stale = Gesture::Delete { item: opened.items(ItemKind::State)[0] };
    assert!(opened.look_at_disk());
    assert_eq!(opened.text(), theirs);
    assert!(opened.edit(Edit::Gesture { revision: 0, gesture: stale }).unwrap_err().contains("changed"));
    opened.edit(Edit::Undo).unwrap();
    assert_eq!(opened.on_disk("lamp.chart"), LAMP);
}

#[test]
fn a_conflict_writes_nothing_until_it_is_settled_and_undo_brings_the_other_side() {
    for keeps_mine in [true, false] {
        let (mut opened, theirs) = (lamp(), LAMP.replace("Off", "Dark"));
        fs::write(opened.path("lamp.chart"), &theirs).unwrap();
        opened.add_state("On");
        let mine = opened.text();
        opened.look_at_disk();
        assert_eq!(opened.view()["files"][0]["conflict"], json!({ "theirs": theirs }));
        assert_eq!(opened.on_disk("lamp.chart"), theirs);

        let [chosen, other] = if keeps_mine { [mine, theirs] } else { [theirs, mine] };
        opened.edit(Edit::Resolve { file: 0, mine: keeps_mine }).unwrap();
        assert_eq!(opened.on_disk("lamp.chart"), chosen);
        opened.edit(Edit::Undo).unwrap();
        assert_eq!(opened.on_disk("lamp.chart"), other);
    }
}

#[test]
fn typing_over_a_text_that_has_changed_since_is_a_conflict() {
    let (mut opened, theirs) = (lamp(), LAMP.replace("Off", "Dark"));
    fs::write(opened.path("lamp.chart"), &theirs).unwrap();
    opened.look_at_disk();
    opened.edit(Edit::Type { revision: 0, file: 0, text: format!("// Mine\n{LAMP}") }).unwrap();
    assert_eq!(opened.view()["files"][0]["conflict"], json!({ "theirs": theirs }));
    assert_eq!(opened.on_disk("lamp.chart"), theirs);
}

#[test]
fn a_file_that_is_deleted_or_read_only_keeps_its_text_here() {
    let mut opened = lamp();
    let path = opened.path("lamp.chart");
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut locked = writable.clone();
    locked.set_readonly(true);
    fs::set_permissions(&path, locked).unwrap();
    opened.add_state("On");
    assert_eq!(opened.view()["files"][0]["writeError"], "it is read-only");
    assert_eq!(opened.on_disk("lamp.chart"), LAMP);

    fs::set_permissions(&path, writable).unwrap();
    opened.edit(Edit::Save).unwrap();
    assert!(opened.on_disk("lamp.chart").contains("state On;"));

    fs::remove_file(&path).unwrap();
    opened.look_at_disk();
    assert_eq!(opened.view()["files"][0]["conflict"], json!({ "cause": "there is no such file" }));
    opened.edit(Edit::Resolve { file: 0, mine: true }).unwrap();
    assert!(opened.on_disk("lamp.chart").contains("state On;"));
}

#[test]
fn only_the_chart_and_the_charts_that_it_uses_are_opened_and_written() {
    let (user, part) = ("use \"part.chart\";\nchart C { state A = Part; }\n", "chart Part { state X; }\n");
    let mut opened =
        Opened::new(&[("c.chart", user.as_bytes()), ("part.chart", part.as_bytes()), ("notes.txt", b"private")]);
    opened.type_text(1, &part.replace('X', "Y")).unwrap();
    assert_eq!(opened.on_disk("part.chart"), part.replace('X', "Y"));

    opened.type_text(0, "use \"notes.txt\";\nchart C { state A; }\n").unwrap();
    assert!(!opened.view().to_string().contains("private"));
    for file in [1, 2] {
        assert!(opened.type_text(file, "").unwrap_err().contains("does not use that file"));
    }
    assert_eq!(opened.on_disk("notes.txt"), "private");
}

#[test]
fn what_saves_would_lose_is_told_until_it_is_undone_or_accepted() {
    let mut opened = Opened::new(&[("c.chart", b"chart C { state A; state B { var gold: int; } }")]);
    opened.gesture(Gesture::Rename { state: opened.items(ItemKind::State)[1], name: "Shop".into() }).unwrap();
    assert_eq!(opened.view()["losses"], json!([]));
    for ending in [Edit::Undo, Edit::Accept] {
        opened.gesture(Gesture::Delete { item: opened.items(ItemKind::Other)[0] }).unwrap();
        assert!(opened.view()["losses"][0].as_str().unwrap().contains("gold"));
        opened.edit(ending).unwrap();
        assert_eq!(opened.view()["losses"], json!([]));
    }
}

fn rename_last_state(opened: &mut Opened, name: &str) {
    let state = opened.items(ItemKind::State).pop().unwrap();
    opened.gesture(Gesture::Rename { state, name: name.into() }).unwrap();
}

#[test]
fn a_rename_keeps_in_was_only_the_names_that_a_save_may_hold() {
    let mut opened = Opened::new(&[("c.chart", b"chart C { state A was Y, Z; }")]);
    for (name, declared) in [("B", "B was Y, Z, A;"), ("D", "D was Y, Z, A;"), ("Y", "Y was Z, A;")] {
        rename_last_state(&mut opened, name);
        assert_eq!(opened.text(), format!("chart C {{ state {declared} }}"));
    }
    opened.add_state("Typo");
    rename_last_state(&mut opened, "Shop");
    assert!(opened.text().contains("state Shop;"));

    fs::write(opened.path("c.chart"), "chart C { state Theirs; }").unwrap();
    opened.look_at_disk();
    rename_last_state(&mut opened, "Mine");
    assert_eq!(opened.text(), "chart C { state Mine was Theirs; }");
}

#[test]
fn a_chart_that_was_started_here_has_no_saves_to_lose() {
    let folder = tempfile::tempdir().unwrap();
    let editor = Editor::open(&folder.path().join("c.chart"), "chart C {\n}\n").unwrap();
    let mut opened = Opened { folder, editor };
    opened.add_state("Typo");
    rename_last_state(&mut opened, "Idle");
    assert_eq!(opened.on_disk("c.chart"), "chart C {\n    state Idle;\n}\n");
    assert_eq!(opened.view()["losses"], json!([]));
}

//! Which regroupings `diff` calls a loss.

use playchart::ChangeKind;
use playchart_compiler::{Origin, check, diff};

fn drops(old: &str, new: &str) -> Vec<String> {
    let model = |body| check(Origin::text(&format!("chart C {{ event P; {body} }}"))).unwrap();
    let migration = diff(&model(old), &model(new)).unwrap();
    let dropped = migration.changes().iter().filter(|change| change.kind() == ChangeKind::Dropped);
    dropped.map(|change| change.to_string().split('`').nth(1).unwrap().into()).collect()
}

#[test]
fn new_parents_lose_nothing() {
    let none: [&str; 0] = [];
    assert_eq!(drops("state A; state B;", "state X { state A; } state Y { state B; }"), none);
    assert_eq!(drops("parallel R { state A; state B; }", "parallel R { state X { state A; } state B; }"), none);
    assert_eq!(
        drops("on P -> push M; state A; state B; state M;", "on P -> push M; state X { state A; state B; } state M;"),
        none
    );
    assert_eq!(drops("on P -> push M; state A; state M;", "on P -> push M; state X { state A; state M; }"), none);
}

#[test]
fn a_parent_is_lost_to_a_child_that_moves_out() {
    assert_eq!(drops("state A { state B; state C; }", "state A { state C; } state B;"), ["A"]);
}

#[test]
fn regions_that_now_exclude_each_other_are_lost() {
    assert_eq!(
        drops("parallel R { state A; state B; state C; }", "parallel R { state X { state A; state B; } state C; }"),
        ["A", "B"]
    );
}

#[test]
fn a_state_is_lost_if_nothing_can_be_pushed_on_it_any_more() {
    assert_eq!(drops("on P -> push M; state A; state M;", "on P -> push M; state A; state X { state M; }"), ["A"]);
}

#[test]
fn a_variable_is_lost_in_the_states_that_it_has_moved_out_of() {
    assert_eq!(drops("var n: int; state A; state B;", "state A { var n: int; } state B;"), ["n: int"]);
}

//! Numbers and ids that come from the game.

use crate::support::{broken, commands, counterexample, proved, unknown};

fn safe(declared: &str, rule: &str) -> String {
    format!("{declared} always !active(Open); state Shut {{ {rule} -> Open; }} state Open;")
}

#[test]
fn a_single_magic_value_is_found() {
    broken(&safe("event Try(code: int);", "on Try(code) if code == 4711"), "start; send Try 4711");
    broken(&safe("event Try(code: int);", "on Try(code) if 3 * code + 1 == -299"), "start; send Try -100");
    broken(&safe("input x: float;", "when x > 0.25 && x < 0.26"), "set x 0.251; start");
    broken(&safe("input x: float;", "when x == 1.0 / 3.0"), "set x 0.33333334; start");
    broken(&safe("query wait() -> duration;", "when wait() == 1 frame"), "answer wait 16.666667ms; start");
    broken(&safe("input a: int; input b: int;", "when a == 7 && b == -9"), "set a 7; set b -9; start");
}

#[test]
fn it_is_found_on_both_sides_of_an_abs() {
    let guess = |rest| safe("event Try(x: int);", &format!("on Try(x) if abs(x * 2 + 1) == 85 && {rest}"));
    broken(&guess("x > 0"), "start; send Try 42");
    broken(&guess("x < 0"), "start; send Try -43");
    proved(&guess("x != 42 && x != -43"));
}

#[test]
fn it_is_found_through_variables_and_raised_events() {
    let relay = "event Say(n: int), Heard(m: int in 0..0); on Say(n) { raise Heard(n); }";
    broken(&safe(relay, "on Heard(m) if m == 99"), "start; send Say 99");
    let sum = "event Try(code: int); var x: int; on Try(code) { x = code + 5; }";
    broken(&safe(sum, "when x == 1239"), "start; send Try 1234");
    let secret = "event Try(code: int), Next; var secret: int = 815; on Next { secret += 1; }";
    broken(&safe(secret, "on Try(code) if code == secret"), "start; send Try 815");
}

#[test]
fn a_number_is_sampled_where_it_takes_a_variable_from_its_first_value_to_a_limit() {
    let hit = |block, claim| format!("event E(a: int); var hp: int = 100; on E(a) {{ {block} }} always {claim};");
    broken(&hit("hp -= a;", "hp != 37"), "start; send E 63");
    broken(&hit("hp = max(hp - a * 7, 0);", "hp != 9"), "start; send E 13");
    broken("event E(a: float); var hp: float = 100; on E(a) { hp -= a; } always hp != 37.25;", "start; send E 62.75");
}

#[test]
fn a_play_is_called_shortest_only_if_no_shorter_one_had_a_sample() {
    let found = counterexample(
        "event Grow, Try(a: int); var secret: int = 500; always !active(Open);
        state Young { on Grow -> Old { secret *= 3; } } state Old { on Try(a) if a * 2 == secret - 1498 -> Open; } state Open;",
    );
    assert_eq!((&*commands(&found), found.is_shortest), ("start; send Grow; send Try 1", false));
    assert!(found.error.help.unwrap().ends_with("only among the values that were sampled for `a` of `Try`"));
}

#[test]
fn a_number_that_is_only_compared_with_constants_needs_no_range() {
    proved(&safe("event Try(code: int);", "on Try(code) if code > 5 && code < 6"));
    proved(&safe("event Try(code: int);", "on Try(code) if code * 2 == 7 && code < 1000"));
}

#[test]
fn a_range_is_tried_whole_and_no_further() {
    let square = |range| safe(&format!("event Try(x: int {range});"), "on Try(x) if x * x == 5329");
    broken(&square("in 0..73"), "start; send Try 73");
    proved(&square("in 0..72"));
    let no_square = |range| square(range).replace("5329", "5330");
    unknown(&no_square(""), "`x` of `Try` was only sampled");
    unknown(&no_square("in 0..100000"), "its range has more than 65536 values");
    proved(&safe("input x: float in 0.0..1.0; query q() -> int in 1..3;", "when x > 1.0 || q() == 0"));
}

#[test]
fn bounds_that_arithmetic_keeps_are_proved_for_any_number_of_values() {
    proved("event Score; var n: int; on Score { n += 1; } always n >= 0;");
    let health = |range| {
        format!(
            "event Heal(by: float {range}); var hp: float = 50.0; on Heal(by) {{ hp = min(hp + by, 100.0); }} always hp >= 0.0;"
        )
    };
    proved(&health("in 0.0..20.0"));
    broken(&health(""), "start; send Heal -51.0");
}

#[test]
fn opposite_comparisons_of_two_unknowns_settle() {
    let chase = |back| {
        format!(
            "input a: int; input b: int; state Far {{ when a < b -> Near; }} state Near {{ when a {back} b -> Far; }}"
        )
    };
    proved(&chase(">="));
    broken(&chase("<="), "set b 1; start");
}

#[test]
fn nan_gives_no_proof_unless_a_range_rules_it_out() {
    let turret = |range| {
        format!(
            "input far: float {range};
            state Idle {{ when far <= 15.0 -> Fire; }}
            state Fire {{ when far > 15.0 -> Idle; always far <= 15.0; }}"
        )
    };
    unknown(&turret(""), "fails if `far` is NaN");
    proved(&turret("in 0.0..1000.0"));
}

#[test]
fn ids_need_only_differ() {
    let aim = |claim| {
        format!(
            "event See(who: id); var a: id; var b: id; var none: id; on See(who) if who != a {{ b = a; a = who; }} always {claim};"
        )
    };
    broken(&aim("a == none || b == none || a == b"), "start; send See 1; send See 2");
    proved(&aim("a != b || a == none"));
}

#[test]
fn a_query_has_one_answer_in_a_call_for_the_same_arguments() {
    proved(&safe("query sees(n: int) -> bool;", "when sees(1) && !sees(1)"));
    unknown(&safe("query sees(n: int) -> bool;", "when sees(1) && !sees(2)"), "`sees()` gives two answers in one call");
    broken(&safe("query sees(n: int) -> bool;", "when sees(1) && sees(2)"), "answer sees true; start");
}

#[test]
fn values_that_nothing_depends_on_are_left_out() {
    proved(
        "event Hit(damage: int); action show(n: int); var total: int; var best: int;
        on Hit(damage) { total += damage * damage; if total > best { best = total; show(best); } }",
    );
}

//! Draws, and the seeds that give them.

use crate::support::{counterexample, ends_with, proved, unknown};

#[test]
fn every_outcome_is_tried_and_gets_a_seed() {
    let roll = |drawn, claim| format!("event Roll; var n: int; on Roll {{ n = {drawn}; }} always {claim};");
    ends_with(&roll("random(1, 1000000000)", "n != 123456789"), "123456789");
    ends_with(&roll("random(1, 20) + random(1, 20) + random(1, 20)", "n != 60"), "60");
    proved(&roll("random(1, 6) + random(1, 6)", "n <= 12 && n != 1"));
}

#[test]
fn a_seed_is_found_for_one_chance_in_six_billion_and_for_the_ends_of_a_range() {
    let rolls = |claim| format!("var a: int = random(1, 6); var b: int = random(1, 1000000000); always {claim};");
    ends_with(&rolls("a != 6 || b != 777"), "777");
    ends_with(&rolls("b != 1"), "1");
    ends_with(&rolls("b != 1000000000"), "1000000000");
}

#[test]
fn draws_that_nothing_reads_still_count_toward_a_seed() {
    let items = "action play(clip: int); var tint: float = random(0.0, 1.0); var n: int;
        enter { play(random(1, 3)); if random(0, 1) == 1 { play(random(1, 9)); } n = random(1, 5000); }
        always n != 4321;";
    ends_with(items, "4321");
}

#[test]
fn a_child_is_drawn_only_if_it_has_weight() {
    let pick = |weight| {
        format!("initial random {{ A: 1000, B: {weight}, C: 1 }}; state A; state B; state C; always !active(B);")
    };
    ends_with(&pick("0.01"), "B");
    ends_with(&pick("1.0 / 0.0"), "B");
    proved(&pick("0"));
    proved(&pick("-1"));
}

#[test]
fn each_of_many_children_is_drawn() {
    let each = |item: &str| (0..40).map(|at| item.replace('#', &at.to_string())).collect::<String>();
    let pick =
        |child| format!("initial random {{ {} }}; {} always !active({child});", each("C#: # % 3,"), each("state C#;"));
    ["C1", "C20", "C38"].into_iter().for_each(|child| ends_with(&pick(child), child));
    ["C0", "C21", "C39"].into_iter().for_each(|child| proved(&pick(child)));
}

#[test]
fn timers_of_random_length_are_covered() {
    let guard = |rest| {
        format!("state Rest {{ after random(1s, 2s) -> Walk; {rest} }} state Walk {{ after random(1s, 3s) -> Rest; }}")
    };
    proved(&guard("reachable active(Walk);"));
    ends_with(&guard("always time < 1.9s;"), "Rest");
    let pair = "parallel P {
        state L { state A { after random(100ms, 200ms) -> B; } state B; }
        state R { state X { after random(100ms, 200ms) -> Y; } state Y; }
    } always !(active(B) && active(X));";
    assert!(counterexample(pair).transcript.contains("\nseed "));
}

#[test]
fn a_loop_that_draws_a_thousand_times_gets_a_seed() {
    let found =
        counterexample("input p: bool; state W { initial random { A: 1, B: 2 }; when p -> W; state A; state B; }");
    assert!(found.error.message.contains("never settles"), "{found:?}");
}

#[test]
fn luck_that_no_seed_was_found_for_is_no_proof() {
    let items = "var a: int = random(1, 2000000000); var b: int = random(1, 2000000000); always a != 5 || b != 6;";
    unknown(items, "no seed was found");
}

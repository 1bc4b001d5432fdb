//! Charts that are long, tangled, deep or huge.

use playchart_compiler::model::Model;
use playchart_diagram::diagram::View;
use playchart_diagram::draw::{Picture, Refusal, Theme};
use playchart_generator::Rng;

use crate::geometry::draw_and_check;
use crate::reading::{model, state};

fn chart(count: usize, item: impl FnMut(usize) -> String) -> Model {
    model(&format!("chart Large {{ event A, B, C; {} }}", (0..count).map(item).collect::<String>()))
}

#[test]
fn a_long_chain_is_folded_into_columns() {
    let model =
        chart(200, |at| format!("state S{at} {{ on A -> S{}; on B -> S{}; }}", (at + 1) % 200, at.saturating_sub(2)));
    let picture = draw_and_check(&model, View::default(), "chain");
    assert!(picture.page.bottom < 2.0 * picture.page.right, "{:?}", picture.page);
    assert_eq!(picture.arrows.len(), 401);
}

#[test]
fn the_longest_arrows_of_a_maze_become_text() {
    let mut rng = Rng(1);
    let model = chart(200, |at| format!("state S{at} {{ on A -> S{}; on B -> S{}; }}", (at + 1) % 200, rng.below(200)));
    let arrowless = Picture::new(&model, View::default()).unwrap().arrowless();
    let picture = draw_and_check(&model, View::default(), "maze");
    assert!((1..200).contains(&arrowless), "{arrowless}");
    assert_eq!(picture.shapes.iter().map(|shape| shape.text.matches(" → S").count()).sum::<usize>(), arrowless);
}

#[test]
fn a_choice_among_a_long_chain_draws() {
    let scores: String = (0..200).map(|at| format!("S{at}: {at}, ")).collect();
    let first = |at| {
        if at == 0 { format!("initial best {{ {} }};", scores.trim_end_matches([',', ' '])) } else { String::new() }
    };
    let model = chart(200, |at| format!("{} state S{at} {{ on A -> S{}; }}", first(at), (at + 1) % 200));
    assert!(draw_and_check(&model, View::default(), "choice").labels.len() >= 200);
}

#[test]
fn arrows_between_many_nested_states_are_tidy() {
    let mut rng = Rng(2);
    let mut leaf = |group, at| {
        let (next, far) = ((at + 1) % 9, (rng.below(20), rng.below(9)));
        format!("state S{group}_{at} {{ on A -> S{group}_{next}; on B -> S{}_{}; }}", far.0, far.1)
    };
    let model =
        chart(20, |group| format!("state G{group} {{ {} }}", (0..9).map(|at| leaf(group, at)).collect::<String>()));
    draw_and_check(&model, View::default(), "groups");
}

#[test]
fn the_deepest_chart_draws_from_a_small_stack() {
    let opening: String = (0..200).map(|at| format!("state S{at} {{ on A -> S{}; ", at * 7 % 200)).collect();
    let model = model(&format!("chart Deep {{ event A; {opening}{} }}", "}".repeat(200)));
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(move || drop(draw_and_check(&model, View::default(), "deep"))).unwrap().join().unwrap();
}

#[test]
fn many_rules_between_two_states_share_an_arrow() {
    let model = model(&format!(
        "chart Many {{ input n: int; state A {{ {} }} state B; }}",
        (0..5000).map(|n| format!("when n == {n} -> B;")).collect::<String>()
    ));
    let picture = Picture::new(&model, View::default()).unwrap().svg(Theme::Light);
    assert_eq!(picture.matches("class=\"edge").count(), 2);
    assert!(picture.contains("and 4996 more"));
}

#[test]
fn a_huge_chart_is_refused_but_a_part_of_it_draws() {
    let model = chart(50_000, |at| format!("state S{at} {{ on A -> S0; }}"));
    assert_eq!(Picture::new(&model, View::default()).err(), Some(Refusal::TooManyStates(50_000)));
    let picture = draw_and_check(&model, View { focus: Some(state(&model, "S0")), depth: None }, "huge");
    assert!(picture.joins(picture.titled("other states"), picture.titled("S0")));
}

#[test]
fn a_giant_png_is_refused() {
    let hooks =
        ["enter", "exit", "update", "suspend", "resume"].map(|hook| format!("{hook} {{ {} }}", "raise A; ".repeat(25)));
    let picture =
        Picture::new(&chart(2000, |at| format!("state S{at} {{ {} }}", hooks.concat())), View::default()).unwrap();
    assert!(matches!(picture.png(Theme::Light), Err(Refusal::TooManyPixels { .. })));
}

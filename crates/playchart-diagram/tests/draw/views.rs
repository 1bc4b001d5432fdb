//! Showing less than a whole chart.

use playchart_compiler::model::Model;
use playchart_diagram::diagram::{Options, View};
use playchart_diagram::draw::{LayoutMemory, Picture};

use crate::geometry::{check_geometry, check_rules, check_text, seeds};
use crate::reading::{Reading, model, model_at, repository, state};

fn hero(focus: Option<&str>, depth: Option<usize>) -> Reading {
    let model = model_at("examples/charts/hero.chart");
    Reading::of(&model, View { focus: focus.map(|name| state(&model, name)), depth })
}

fn names(picture: &Reading) -> Vec<&str> {
    picture.shapes.iter().filter(|shape| shape.state.is_some()).filter_map(|shape| shape.text.lines().next()).collect()
}

#[test]
fn depth_folds_states_and_lifts_their_arrows() {
    assert_eq!(names(&hero(None, Some(1))), ["Hero", "Alive", "Dead"]);
    let picture = hero(None, Some(3));
    let (ground, airborne) = (picture.titled("Ground"), picture.titled("Airborne"));
    assert_eq!(ground.text, "Ground\n7 states inside");
    assert!(picture.labelled("Jump\nwhen !grounded").joins(ground, airborne));
    assert!(picture.labelled("when grounded").joins(airborne, ground));
    assert!(!picture.svg.contains("moving"));
}

#[test]
fn focus_shows_a_state_and_its_neighbours() {
    let picture = hero(Some("Airborne"), None);
    assert_eq!(names(&picture), ["Airborne", "Jump", "Fall", "AirDash", "Ground"]);
    assert_eq!(picture.titled("Ground").class, "box outside");
    assert!(picture.labelled("when grounded").joins(picture.titled("Fall"), picture.titled("Ground")));
}

#[test]
fn depth_counts_from_the_focus() {
    assert_eq!(names(&hero(Some("Ground"), Some(1))), ["Ground", "Idle", "Run", "Combo", "Jump", "Fall"]);
}

fn draw(model: &Model, options: &Options, memory: &mut LayoutMemory) -> Reading {
    let picture = Reading::of_picture(&Picture::with_options(model, options, memory).unwrap());
    check_geometry(model, &picture, &format!("{options:?}"));
    picture
}

#[test]
fn any_state_folds_and_a_brief_picture_has_no_notes() {
    let model = model_at("examples/charts/hero.chart");
    let options = Options { folded: [state(&model, "Ground")].into(), brief: true, ..Options::default() };
    let picture = draw(&model, &options, &mut LayoutMemory::default());
    assert_eq!(picture.titled("Ground").text, "Ground\n7 states inside");
    assert_eq!(picture.titled("Jump").text, "Jump");
    assert!(!names(&picture).contains(&"Idle"));
}

#[test]
fn the_layout_follows_the_shape_of_the_window() {
    let model = model_at("examples/charts/hero.chart");
    let [upright, flat] = [0.5, 2.5].map(|aspect| {
        let options = Options { aspect: Some(aspect), ..Options::default() };
        let page = draw(&model, &options, &mut LayoutMemory::default()).page;
        page.right / page.bottom
    });
    assert!(upright < 0.9 && flat > 1.4, "{upright} and {flat}");
}

#[test]
fn after_an_edit_states_move_less_than_in_a_fresh_layout() {
    let text = std::fs::read_to_string(repository("examples/charts/hero.chart")).unwrap();
    let (old, options) = (model(&text), Options { aspect: Some(1.5), ..Options::default() });
    let mut memory = LayoutMemory::default();
    let first = draw(&old, &options, &mut memory);
    assert_eq!(draw(&old, &options, &mut memory).svg, first.svg);
    let distance = |picture: &Reading| -> f64 {
        let boxes = names(&first).into_iter().map(|name| (first.titled(name).rect, picture.titled(name).rect));
        boxes.map(|(old, new)| (old.left - new.left).hypot(old.top - new.top)).sum()
    };
    let (mut steady, mut fresh) = (0.0, 0.0);
    for (name, target) in [("Idle", "Combo"), ("Fall", "Jump"), ("Cooling", "Reloading"), ("Run", "Stunned")] {
        let opening = format!("state {name} {{");
        let new = model(&text.replace(&opening, &format!("state New {{ after 1s -> {target}; }} {opening}")));
        assert_eq!(new.states.len(), old.states.len() + 1);
        let mut memory = LayoutMemory::default();
        draw(&old, &options, &mut memory);
        steady += distance(&draw(&new, &options, &mut memory));
        fresh += distance(&draw(&new, &options, &mut LayoutMemory::default()));
    }
    assert!(steady < fresh * 0.5, "{steady} against {fresh}");
}

/// Where each state in `Combo` is, from the corner of that one.
fn inside_combo(picture: &Reading, combo: &str) -> [(i64, i64); 4] {
    let corner = picture.titled(combo).rect;
    let boxes = ["Slash1", "Slash2", "Slash3", "Finished"].map(|name| picture.titled(name).rect);
    boxes.map(|rect| ((rect.left - corner.left).round() as i64, (rect.top - corner.top).round() as i64))
}

#[test]
fn the_first_arrow_across_a_border_moves_nothing_inside_it() {
    let text = std::fs::read_to_string(repository("examples/charts/hero.chart")).unwrap();
    let options = Options { aspect: Some(1.5), ..Options::default() };
    for (source, target) in [("Slash2", "Fall"), ("Idle", "Slash3"), ("Slash1", "Dead"), ("Slash3", "Combo")] {
        let (opening, mut memory) = (format!("state {source} {{"), LayoutMemory::default());
        let before = inside_combo(&draw(&model(&text), &options, &mut memory), "Combo");
        let edited = text.replace(&opening, &format!("{opening} on Dash -> {target};"));
        for combo in ["Combo", "Chain"] {
            let model = model(&edited.replace("Combo", combo));
            let picture = draw(&model, &options, &mut memory);
            check_rules(&model, &picture, source);
            check_text(&picture, source);
            assert_eq!(inside_combo(&picture, combo), before, "{source} to {target}");
        }
    }
}

#[test]
fn generated_charts_stay_tidy_as_their_rules_come_and_go() {
    for seed in seeds().step_by(10) {
        let (whole, options) = (model(&playchart_generator::chart(seed)), Options::default());
        let mut bare = whole.clone();
        bare.states.iter_mut().for_each(|state| state.rules = 0..0);
        bare.rules.clear();
        let mut memory = LayoutMemory::default();
        draw(&bare, &options, &mut memory);
        let picture = draw(&whole, &options, &mut memory);
        check_rules(&whole, &picture, &format!("seed {seed}"));
        let mut memory = LayoutMemory::default();
        draw(&whole, &options, &mut memory);
        draw(&bare, &options, &mut memory);
    }
}

#[test]
fn a_new_initial_state_does_not_turn_a_cycle_over() {
    let ring = "state A { after 1s -> B; } state B { after 1s -> C; } state C { after 1s -> A; }";
    let mut memory = LayoutMemory::default();
    for first in ["", "state New { after 1s -> C; }"] {
        let picture = draw(&model(&format!("chart Ring {{ {first} {ring} }}")), &Options::default(), &mut memory);
        let [a, b, c] = ["A", "B", "C"].map(|name| picture.titled(name).rect);
        assert!((a.bottom < b.top && b.bottom < c.top) || (a.right < b.left && b.right < c.left), "{first}");
    }
}

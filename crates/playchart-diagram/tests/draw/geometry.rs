//! What must hold of every picture.

use std::fs;

use playchart_compiler::model::{Model, Move};
use playchart_core::outline::{RuleId, StateId};
use playchart_diagram::diagram::View;
use resvg::usvg::{self, FontdbResolver, Resolvers, fontdb};

use crate::reading::{NEXT_LINE, Reading, Rect, Shape, model, model_at, repository};

pub fn draw_and_check(model: &Model, view: View, case: &str) -> Reading {
    let picture = Reading::of(model, view);
    let case = &format!("{case}, {view:?}");
    check_geometry(model, &picture, case);
    if view.depth.is_none() && view.focus.is_none() {
        check_rules(model, &picture, case);
    }
    picture
}

pub fn check_geometry(model: &Model, picture: &Reading, case: &str) {
    check_boxes(model, picture, case);
    check_labels(picture, case);
    check_arrows(picture, case);
}

fn holds_others(picture: &Reading, outer: &Shape) -> bool {
    picture.shapes.iter().any(|inner| !std::ptr::eq(inner, outer) && outer.rect.contains(inner.rect))
}

fn check_boxes(model: &Model, picture: &Reading, case: &str) {
    for (index, a) in picture.shapes.iter().enumerate() {
        assert!(picture.page.contains(a.rect), "{case}: {a:?} is off the page");
        for b in &picture.shapes[index + 1..] {
            let nested = match a.state.zip(b.state) {
                _ if a.class.contains("outside") || b.class.contains("outside") => false,
                Some((outer, inner)) => model.contains(outer, inner),
                None => a.state.is_some() && a.rect.overlaps(b.rect) && !a.class.contains("leaf"),
            };
            let fits = if nested { a.rect.grown(-4.0).contains(b.rect) } else { !a.rect.overlaps(b.rect) };
            assert!(fits, "{case}: {a:?} and {b:?}");
        }
    }
}

fn check_labels(picture: &Reading, case: &str) {
    for (index, label) in picture.labels.iter().enumerate() {
        assert!(picture.page.contains(label.rect), "{case}: {label:?} is off the page");
        for other in &picture.labels[index + 1..] {
            assert!(!label.rect.overlaps(other.rect), "{case}: {label:?} overlaps {other:?}");
        }
        for shape in picture.shapes.iter().filter(|shape| shape.rect.overlaps(label.rect)) {
            assert!(
                shape.rect.contains(label.rect) && holds_others(picture, shape),
                "{case}: {label:?} overlaps {shape:?}"
            );
        }
        let through: Vec<_> = picture.arrows.iter().filter(|arrow| arrow.passes(label.rect)).collect();
        assert!(
            through.len() <= 1 && through.iter().all(|arrow| arrow.rules == label.rules),
            "{case}: {through:?} crosses {label:?}"
        );
        let is_near =
            picture.arrows.iter().any(|arrow| arrow.rules == label.rules && arrow.passes(label.rect.grown(8.0)));
        assert!(is_near, "{case}: {label:?} is far from its arrow");
    }
}

fn check_arrows(picture: &Reading, case: &str) {
    let leaves: Vec<&Shape> = picture.shapes.iter().filter(|shape| !holds_others(picture, shape)).collect();
    for arrow in &picture.arrows {
        let is_square = arrow
            .points
            .windows(2)
            .all(|ends| (ends[0].0 - ends[1].0).abs() < 0.2 || (ends[0].1 - ends[1].1).abs() < 0.2);
        assert!(is_square, "{case}: {arrow:?} slants");
        for end in [arrow.points[0], arrow.tip()] {
            assert!(picture.shapes.iter().any(|shape| shape.has_on_border(end)), "{case}: {arrow:?} ends nowhere");
        }
        for leaf in &leaves {
            assert!(!arrow.passes(leaf.rect.grown(-5.5)), "{case}: {arrow:?} runs through {leaf:?}");
        }
    }
}

/// Every state and rule is there, and an arrow joins a rule's states, or marks that lie in them.
pub fn check_rules(model: &Model, picture: &Reading, case: &str) {
    let shape = |state| picture.shape(state).unwrap_or_else(|| panic!("{case}: no {state:?}"));
    let mark_in = |state, word: &str, end| {
        let is_it = |mark: &Shape| mark.state.is_none() && mark.text.starts_with(word) && mark.has_on_border(end);
        picture.shapes.iter().any(|mark| is_it(mark) && shape(state).rect.contains(mark.rect))
    };
    assert_eq!(picture.shapes.iter().filter(|shape| shape.state.is_some()).count(), model.states.len(), "{case}");
    for id in 0..model.rules.len() as u32 {
        assert!(picture.rules.contains(&id), "{case}: rule {id} is missing");
        let rule = model.rule(RuleId(id));
        let arrows: Vec<_> = picture.arrows.iter().filter(|arrow| arrow.rules.contains(&id)).collect();
        for arrow in &arrows {
            let start = arrow.points[0];
            assert!(
                shape(rule.source).has_on_border(start) || mark_in(rule.source, "any", start),
                "{case}: start of {arrow:?}"
            );
            if let Some(Move::Pop(popped)) = rule.movement {
                assert!(mark_in(model.state(popped).parent, "pop", arrow.tip()), "{case}: end of {arrow:?}");
            }
        }
        for target in rule.targets() {
            let by_history = target.history.is_some() && !model.state(target.state).children.is_empty();
            let arrives =
                |end| if by_history { mark_in(target.state, "H", end) } else { shape(target.state).has_on_border(end) };
            let is_written = arrows.is_empty() && shape(rule.source).text.contains('→');
            assert!(is_written || arrows.iter().any(|arrow| arrives(arrow.tip())), "{case}: end of rule {id}");
        }
    }
}

/// Has a renderer set the text, to see whether it was measured rightly.
pub fn check_text(picture: &Reading, case: &str) {
    let font = FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        for weight in ["Regular", "SemiBold"] {
            let path = format!("crates/playchart-diagram/src/draw/fonts/Inter-{weight}-full.otf");
            fonts.load_font_data(fs::read(repository(&path)).unwrap());
        }
        fonts
    });
    let resolvers = Resolvers { font: &font, ..Resolvers::default() };
    let tree = usvg::Tree::from_str(&picture.svg, &usvg::Options::default(), &resolvers).unwrap();
    let mut lines = Vec::new();
    collect_lines(tree.root(), &mut lines);
    let shapes = picture.shapes.iter().map(|shape| (shape.rect, &shape.text, false));
    let owners = shapes.chain(picture.labels.iter().map(|label| (label.rect, &label.text, true)));
    let owners =
        owners.filter(|owner| !owner.1.is_empty()).flat_map(|owner| owner.1.split(NEXT_LINE).map(move |_| owner));
    assert_eq!(lines.len(), picture.svg.matches("<text ").count(), "{case}");
    for (index, (&line, (rect, text, is_label))) in lines.iter().zip(owners).enumerate() {
        assert!(rect.contains(line), "{case}: {text:?} spills out of its box");
        assert!(!lines[..index].iter().any(|other| other.overlaps(line)), "{case}: {text:?} overlaps other text");
        assert!(
            is_label || !picture.arrows.iter().any(|arrow| arrow.passes(line)),
            "{case}: an arrow crosses {text:?}"
        );
    }
}

fn collect_lines(group: &usvg::Group, lines: &mut Vec<Rect>) {
    for node in group.children() {
        match node {
            usvg::Node::Group(group) => collect_lines(group, lines),
            usvg::Node::Text(text) => {
                let rect = text.abs_bounding_box();
                let [left, top, right, bottom] = [rect.left(), rect.top(), rect.right(), rect.bottom()].map(f64::from);
                lines.push(Rect { left, top, right, bottom });
            }
            _ => {}
        }
    }
}

pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("PROPTEST_CASES").map_or(60, |cases| cases.parse().unwrap())
}

#[test]
fn the_games_and_the_awkward_charts_are_tidy() {
    for folder in ["examples/charts", "tests/export/charts"] {
        let names =
            fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        for name in names.filter(|name| name.ends_with(".chart")) {
            check_text(&draw_and_check(&model_at(&format!("{folder}/{name}")), View::default(), &name), &name);
        }
    }
}

#[test]
fn generated_charts_are_tidy() {
    for seed in seeds() {
        let case = format!("seed {seed}");
        let picture = draw_and_check(&model(&playchart_generator::chart(seed)), View::default(), &case);
        if seed % 4 == 0 {
            check_text(&picture, &case);
        }
    }
}

#[test]
fn views_of_generated_charts_are_tidy() {
    for seed in seeds() {
        let model = model(&playchart_generator::chart(seed));
        let (focus, depth) = (Some(StateId(seed as u32 % model.states.len() as u32)), Some(1 + seed as usize % 2));
        for view in [View { focus, depth: None }, View { focus: None, depth }, View { focus, depth }] {
            draw_and_check(&model, view, &format!("seed {seed}"));
        }
    }
}

//! Random gestures on generated charts.

use std::collections::BTreeSet;
use std::ops::Range;

use playchart_compiler::syntax::{NodeKind, Tree, trivia};
use playchart_generator::Rng;
use playchart_ide::edit::{self, At, Gesture, Item, ItemKind, Part, StateKind};

use crate::{edited, one_file};

/// The chart with odd white space, and with comments that all differ.
fn commented(text: &str, rng: &mut Rng) -> String {
    let (tree, mut result) = (Tree::parse(text), String::new());
    for token in 0..tree.tokens().len() {
        result += &match rng.below(60) {
            0 => format!(" // c{token}\n"),
            1 => format!("\n// c{token} }}\n\t"),
            2 => format!(" /* c{token} */"),
            3 => format!("\n\n/* c{token}\n  é */ "),
            4 => "\n".into(),
            5 => "  ".into(),
            _ => text[tree.gap(token)].into(),
        };
        result += tree.token_text(token);
    }
    result
}

/// Each comment with its offset.
fn comments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let parts = trivia(text).scan(0, |at, part| Some((std::mem::replace(at, *at + part.len()), part)));
    parts.filter(|(_, part)| part.starts_with("//") || part.starts_with("/*"))
}

fn at(item: &Item) -> At {
    At { file: 0, offset: item.range.start }
}

/// One that the editor would offer, so that it must not be refused.
fn gesture(text: &str, fresh_name: String, rng: &mut Rng) -> Option<Gesture> {
    let (items, tree) = (edit::items(text), Tree::parse(text));
    let of_kind = |kind: ItemKind| items.iter().filter(move |item| item.kind == kind);
    let state = rng.pick_any(of_kind(ItemKind::State))?;
    let holder = rng.pick_any(of_kind(ItemKind::State).chain([&items[0]]))?;
    let rule = rng.pick_any(of_kind(ItemKind::Rule));
    let parent = |item: &Item| item.parent.map(|parent| &items[parent]);
    let target = tree.covering(state.range.clone()).child(NodeKind::Name)?.name();
    Some(match rng.below(12) {
        0 => Gesture::AddState { parent: at(holder), name: fresh_name },
        1 => Gesture::Rename { state: at(state), name: fresh_name },
        2 => Gesture::Duplicate { state: at(state), name: fresh_name },
        3 => Gesture::Delete { item: at(state) },
        4 => Gesture::Delete { item: at(rng.pick_any(&items[1..])?) },
        5 if !state.range.contains(&holder.range.start) => {
            let children = of_kind(ItemKind::State).filter(|child| parent(child) == Some(holder));
            let before = rng.pick_any(children.map(at).map(Some).chain([None]))?;
            Gesture::MoveState { state: at(state), parent: at(holder), before }
        }
        6 if !text[parent(state)?.range.clone()].starts_with("parallel") => Gesture::SetInitial { state: at(state) },
        6 => Gesture::SetKind { state: at(state), kind: rng.pick(&[StateKind::State, StateKind::Final]) },
        7 => {
            let trigger = rng.pick(&["on E0", "after 1s // soon", "force when true"]).into();
            Gesture::AddRule { state: at(holder), trigger, target }
        }
        8 => {
            let rule = rule.filter(|rule| {
                let inside = tree.covering(rule.range.clone()).descendants();
                inside.filter(|node| matches!(node.kind(), NodeKind::Target | NodeKind::History)).count() == 1
            });
            Gesture::Redirect { rule: at(rule?), target }
        }
        9 => {
            let others = of_kind(ItemKind::Rule).filter(|other| Some(other.parent) == rule.map(|rule| rule.parent));
            Gesture::MoveRule { rule: at(rule?), before: rng.pick_any(others.map(at).map(Some).chain([None]))? }
        }
        10 => {
            let item = rng.pick_any(&items)?;
            let part = rng.pick_any(item.parts.iter().map(|part| part.0))?;
            let text = match part {
                Part::Was => rng.pick(&["", &fresh_name]).into(),
                Part::Guard => rng.pick(&["", "time > 1s", "true // always"]).into(),
                Part::Block => rng.pick(&["", "raise E0", "// Twice.\nraise E0;\nraise E0; // end"]).into(),
                Part::Whole => rng.pick(&["", "lock", "always true // sure"]).into(),
                Part::Trigger | Part::Move => return None,
            };
            Gesture::SetPart { item: at(item), part, text }
        }
        _ => {
            let text = rng.pick(&["lock", "event New", "exit {}", "// Why.\nvar n: int", "tag up", "run walk()"]);
            Gesture::AddItem { state: at(holder), text: text.into() }
        }
    })
}

/// What a gesture deletes or types over.
fn deleted(text: &str, gesture: &Gesture) -> Vec<Range<usize>> {
    let (Gesture::Delete { item } | Gesture::SetPart { item, .. }) = gesture else { return Vec::new() };
    let (items, tree) = (edit::items(text), Tree::parse(text));
    let item = items.iter().find(|other| at(other) == *item).unwrap();
    if item.kind != ItemKind::State && item.kind != ItemKind::Chart {
        return vec![item.range.clone()];
    }
    let node = tree.covering(item.range.clone());
    if matches!(gesture, Gesture::SetPart { .. }) {
        return Vec::from_iter(node.child(NodeKind::Was).map(|was| was.range()));
    }
    let states = node.descendants().filter(|node| node.kind() == NodeKind::State);
    let names: Vec<_> = states.map(|state| state.child(NodeKind::Name).unwrap().text()).collect();
    let leads_into_it = |other: &&Item| {
        let mut inside = tree.covering(other.range.clone()).descendants();
        matches!(other.kind, ItemKind::Rule | ItemKind::Other)
            && inside.any(|node| node.kind() == NodeKind::StateRef && names.contains(&node.text()))
    };
    items.iter().filter(leads_into_it).chain([item]).map(|item| item.range.clone()).collect()
}

fn is_standard(text: &str) -> bool {
    playchart_ide::format("", text).is_ok_and(|standard| standard == text)
}

/// Gives the text after a gesture.
fn check(before: &str, gesture: &Gesture) -> Result<String, String> {
    // A draft is not refused for errors of syntax, so it shows whether the gesture makes any.
    let applied = edit::draft(&one_file(before), gesture)?;
    let after = edited(&one_file(before), &applied.edits).remove(0).1;
    let fail = |cause: String| Err(format!("{cause}\n{:#?}\n{after}", applied.edits));
    if let Some(error) = Tree::parse(&after).errors().first() {
        return fail(error.message.clone());
    }
    let (kept, deleted) = (BTreeSet::from_iter(comments(&after).map(|it| it.1)), deleted(before, gesture));
    let is_lost = |(at, comment): &(usize, &str)| !kept.contains(comment) && !deleted.iter().any(|it| it.contains(at));
    if let Some((_, comment)) = comments(before).find(is_lost) {
        return fail(format!("lost {comment}"));
    }
    if applied.select.is_some_and(|selected| !edit::items(&after).iter().any(|item| at(item) == selected)) {
        return fail(format!("no item is at {:?}", applied.select));
    }
    if is_standard(before) && !is_standard(&after) {
        return fail("the standard layout is gone".into());
    }
    let is_unknown_target = |problem: &edit::Problem| {
        problem.message.starts_with("no state")
            && Tree::parse(&after).covering(problem.range.clone()).kind() == NodeKind::StateRef
    };
    let problems = edit::diagnostics(&one_file(&after));
    if let Some(problem) = problems.iter().find(|problem| is_unknown_target(problem)) {
        return fail(problem.message.clone());
    }
    let keeps_meaning = matches!(gesture, Gesture::Rename { .. } | Gesture::MoveRule { .. });
    if keeps_meaning && !problems.is_empty() && edit::diagnostics(&one_file(before)).is_empty() {
        return fail("it no longer compiles".into());
    }
    Ok(after)
}

#[test]
fn the_text_always_parses_and_keeps_its_comments() {
    let mut done = 0;
    for seed in 0..std::env::var("PROPTEST_CASES").map_or(40, |count| count.parse().unwrap()) {
        let mut rng = Rng(seed);
        let mut text = commented(&playchart_generator::chart(seed), &mut rng);
        if seed % 3 == 0 {
            text = playchart_ide::format("", &text).unwrap();
        }
        for step in 0..25 {
            let Some(gesture) = gesture(&text, format!("New{step}x"), &mut rng) else { continue };
            text = check(&text, &gesture).unwrap_or_else(|cause| panic!("{text}\nseed {seed}: {gesture:?}: {cause}"));
            done += 1;
        }
    }
    assert!(done > 500, "{done}");
}

#[test]
fn no_damage_to_the_text_makes_a_gesture_panic() {
    const DEBRIS: [&str; 10] = ["", "{", "}", "(", ";", "\"", "/*", " state ", " else ", "😀"];
    for seed in 0..std::env::var("PROPTEST_CASES").map_or(60, |count| count.parse().unwrap()) {
        let (mut rng, mut text) = (Rng(seed), playchart_generator::chart(seed));
        for _ in 0..=rng.below(12) {
            let start = text.floor_char_boundary(rng.below(text.len() + 1));
            let end = text.floor_char_boundary(start + rng.pick(&[0, 1, 4, 30]));
            text.replace_range(start..end, rng.pick(&DEBRIS));
        }
        let (files, errors) = (one_file(&text), Tree::parse(&text).errors().len());
        assert!(edit::diagnostics(&files).len() >= errors.min(1));
        for gesture in (0..15).filter_map(|_| gesture(&text, "New".into(), &mut rng)) {
            if let Ok(applied) = edit::apply(&files, &gesture) {
                assert!(Tree::parse(&edited(&files, &applied.edits)[0].1).errors().len() <= errors, "seed {seed}");
            }
        }
    }
}

//! Random gestures on generated charts, in each form in which people save them.

use std::fs;

use playchart_compiler::syntax::Tree;
use playchart_generator::Rng;
use playchart_ide::edit::{Gesture, ItemKind, Part, StateKind};
use playchart_inspector::editor::Edit;

use crate::Opened;

fn stored(text: &str, form: u64) -> Vec<u8> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    match form % 5 {
        0 => text.into(),
        1 => marked.into(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        3 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.replacen('\n', "\r\n", 7).into(),
    }
}

fn random_gesture(opened: &Opened, rng: &mut Rng, name: String) -> Option<Gesture> {
    let [states, rules] = [ItemKind::State, ItemKind::Rule].map(|kind| opened.items(kind));
    let (state, parent, rule) = (rng.pick_any(states.clone())?, rng.pick(&states), rng.pick_any(rules)?);
    Some(match rng.below(10) {
        0 => Gesture::AddState { parent, name },
        1 => Gesture::Rename { state, name },
        2 => Gesture::Duplicate { state, name },
        3 => Gesture::Delete { item: rng.pick(&[state, rule]) },
        4 => Gesture::MoveState { state, parent, before: None },
        5 => Gesture::SetInitial { state },
        6 => Gesture::SetKind { state, kind: rng.pick(&[StateKind::State, StateKind::Parallel, StateKind::Final]) },
        7 => Gesture::AddRule { state, trigger: "after 1s".into(), target: name },
        8 => Gesture::MoveRule { rule, before: None },
        _ => Gesture::SetPart { item: rule, part: Part::Block, text: "// größer 😀\nsay(\"ß\")".into() },
    })
}

#[test]
fn undo_and_redo_restore_every_byte() {
    let mut changes = 0;
    for seed in 0..20 {
        let text = format!("// Wächter 😀\n{}", playchart_generator::chart(seed));
        let (mut opened, mut rng) = (Opened::new(&[("c.chart", &stored(&text, seed))]), Rng(seed));
        let path = opened.path("c.chart");
        let mut versions = vec![stored(&text, seed)];
        for turn in 0..10 {
            let Some(gesture) = random_gesture(&opened, &mut rng, format!("Neu{turn}ß")) else { break };
            _ = opened.gesture(gesture);
            assert!(Tree::parse(&opened.text()).errors().is_empty(), "seed {seed}");
            let bytes = fs::read(&path).unwrap();
            assert_eq!(playchart_compiler::text::read(&bytes[..]).unwrap().0, opened.text(), "seed {seed}");
            // Mixed line ends have no one right form.
            assert!(seed % 5 == 4 || bytes == stored(&opened.text(), seed), "seed {seed}");
            versions.push(bytes);
        }
        versions.dedup();
        changes += versions.len() - 1;
        for version in versions.iter().rev().skip(1) {
            opened.edit(Edit::Undo).unwrap();
            assert!(fs::read(&path).unwrap() == *version, "seed {seed}");
        }
        for version in &versions[1..] {
            opened.edit(Edit::Redo).unwrap();
            assert!(fs::read(&path).unwrap() == *version, "seed {seed}");
        }
    }
    assert!(changes > 100, "only {changes} gestures changed a file");
}

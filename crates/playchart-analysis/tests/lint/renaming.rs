//! No lint goes by what a name says.

use std::collections::BTreeMap;

use playchart_analysis::lint;
use playchart_compiler::Origin;
use playchart_compiler::model::Model;
use playchart_generator::Rng;

use crate::tables::{marked_charts, unmark};

/// Words that could pass for a hint of what a name means, and some that could not.
const WORDS: [&str; 14] =
    ["hp", "damage", "Hit", "Restart", "Quit", "Dead", "gold", "cost", "ratio", "row", "Flinch", "vida", "golpe", "zz"];

fn model(text: &str) -> Model {
    playchart_compiler::check(Origin::text(text)).unwrap_or_else(|report| panic!("{report}"))
}

/// Whole words, and each other character alone.
fn pieces(text: &str) -> impl Iterator<Item = &[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.as_bytes().chunk_by(move |a, b| is_letter(a) && is_letter(b))
}

fn renamed(text: &str, rng: &mut Rng) -> String {
    let model = model(text);
    let names = (model.states.iter().map(|it| &it.name))
        .chain(model.events.iter().flat_map(|it| it.params.iter().map(|param| &param.0).chain([&it.name])))
        .chain(model.functions.iter().map(|it| &it.name))
        .chain(model.tasks.iter().map(|it| &it.declared.name))
        .chain(model.tags.iter().map(|it| &it.name))
        .chain(model.inputs.iter().map(|it| &it.name))
        .chain(model.vars.iter().map(|it| &it.name));
    let new: BTreeMap<_, _> =
        names.enumerate().map(|(at, name)| (&*name.text, format!("{}_{at}", rng.pick(&WORDS)))).collect();
    let pieces = pieces(text).map(|piece| String::from_utf8_lossy(piece));
    pieces.map(|piece| new.get(&*piece).cloned().unwrap_or(piece.into_owned())).collect()
}

/// Each lint, with the number of pieces before its place.
fn warnings(text: &str) -> Vec<(&'static str, usize)> {
    lint(&model(text)).iter().map(|it| (it.name, pieces(&text[..it.span.start as usize]).count())).collect()
}

#[test]
fn no_renaming_changes_the_warnings() {
    let tables = marked_charts().into_iter().map(|chart| unmark(&chart).0);
    for (seed, text) in (0..).zip(tables.chain((0..30).map(playchart_generator::chart))) {
        let other = renamed(&text, &mut Rng(seed));
        assert_ne!(text, other);
        assert_eq!(warnings(&text), warnings(&other), "{text}\n{other}");
    }
}

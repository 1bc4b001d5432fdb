use std::fs;
use std::path::{Path, PathBuf};

use playchart::Chart;
use playchart_compiler::source::Source;
use playchart_compiler::syntax::{Tree, trivia};
use playchart_generator::Rng;
use playchart_script::transcript::{self, Session};

use crate::formatted;

const SPACES: [&str; 6] = [" ", "  ", "\t", "\n", "\n\n\n", "\u{a0}"];
const COMMENTS: [&str; 8] =
    ["/* a */", "/**/", "/* é // 字 */", "/* two\n  lines */", "// b\n", "//\n", "// { \" /*  \n", "\n// own line\n"];

/// Every chart in a folder or under it.
pub fn charts_in(folder: &Path) -> Vec<(PathBuf, String)> {
    let (mut charts, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "chart") {
            charts.push((path.clone(), fs::read_to_string(path).unwrap()));
        }
    }
    assert!(!charts.is_empty(), "{}", folder.display());
    charts
}

/// The tokens and the comments of a text, in order. `None` if it does not parse.
fn contents(text: &str) -> Option<Vec<&str>> {
    let parts = trivia(text).map(str::trim_end).filter(|part| !part.is_empty());
    Tree::parse(text).errors().is_empty().then(|| parts.collect())
}

fn is_comment(part: &str) -> bool {
    part.starts_with("//") || part.starts_with("/*")
}

/// The same tokens, with white space between every two and comments in some of the gaps.
fn scrambled(text: &str, rng: &mut Rng, comment_chance: usize) -> String {
    let mut scrambled = String::new();
    for token in contents(text).unwrap().into_iter().filter(|part| !is_comment(part)).chain([""]) {
        scrambled += rng.pick(&SPACES);
        while rng.percent(comment_chance) {
            scrambled.extend([rng.pick(&COMMENTS), if rng.percent(50) { rng.pick(&SPACES) } else { "" }]);
        }
        scrambled += token;
    }
    scrambled
}

/// Formats a text, and holds the result to all that can be told from the text alone.
fn checked(text: &str) -> String {
    let once = formatted(text);
    assert!(contents(&once) == contents(text), "tokens or comments changed:\n{text}\n{once}");
    let twice = formatted(&once);
    assert!(twice == once, "not stable:\n{once}\n{twice}");
    assert!(!once.contains(" \n") && !once.contains("\n\n\n") && once == once.trim().to_owned() + "\n", "{once}");
    once
}

fn check_scrambled(text: &str, rng: &mut Rng) -> Vec<String> {
    let [bare, other, few, many] = [0, 0, 3, 50].map(|chance| checked(&scrambled(text, rng, chance)));
    assert_eq!(bare.replace("\n\n", "\n"), other.replace("\n\n", "\n"), "only empty lines are the author's");
    vec![checked(text), bare, few, many]
}

fn check_cases(folder: &str) {
    for (_, text) in charts_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)) {
        match contents(&text) {
            Some(_) => _ = check_scrambled(&text, &mut Rng(text.len() as u64)),
            None => assert!(playchart_ide::format("broken.chart", &text).is_err()),
        }
    }
}

#[test]
fn every_case_keeps_its_contents_and_is_stable() {
    check_cases("../../tests/cases");
    check_cases("../../examples/charts");
}

#[test]
#[ignore = "reads the folder `shared` beside the repository"]
fn every_shared_case_keeps_its_contents_and_is_stable() {
    check_cases("../../../shared/cases");
}

/// The sample has the long lines, and each level of indentation breaks them elsewhere.
#[test]
fn long_lines_keep_their_contents_and_are_stable() {
    let sample = include_str!("untidy.chart");
    let (head, body) = sample.split_once("state Empty").unwrap();
    for seed in 0..75 {
        let depth = seed as usize % 25;
        let text = [head, &"state Outer {".repeat(depth), "state Empty", body, &"}".repeat(depth)].concat();
        check_scrambled(&text, &mut Rng(seed));
    }
}

#[test]
fn generated_charts_keep_their_meaning() {
    for seed in 0..60 {
        let script = Source::new(String::new(), None, playchart_generator::script(seed, seed, 40).join("\n"));
        let transcript = |text: &str| {
            let mut printed = Vec::new();
            let ended = transcript::run(&mut Session::new(&Chart::parse(text).unwrap()), &script, &mut printed);
            (String::from_utf8(printed).unwrap(), ended.is_ok())
        };
        let text = playchart_generator::chart(seed);
        let expected = transcript(&text);
        for result in check_scrambled(&text, &mut Rng(seed)) {
            assert_eq!(transcript(&result), expected, "seed {seed}");
        }
    }
}

use playchart_compiler::syntax::{Kind, Token, Tree};
use playchart_generator::Rng;
use serde_json::json;

use super::KNIGHT;
use super::editor::{Editor, edited, errors, labels, offset};

const FILE: &str = "generated.chart";

/// Some of a text's words.
fn some_words(text: &str, rng: &mut Rng, count: usize) -> Vec<Token> {
    let mut words = Tree::parse(text).tokens().to_vec();
    words.retain(|token| token.kind == Kind::Name);
    (0..count).map(|_| rng.pick(&words)).collect()
}

#[test]
fn every_word_of_a_chart_is_offered_where_it_stands() {
    let mut editor = Editor::new();
    for seed in 0..8 {
        let text = playchart_generator::chart(seed);
        editor.open(FILE, &text);
        for word in some_words(&text, &mut Rng(seed), 50) {
            let (start, end) = (word.span.start as usize, word.span.end as usize);
            let definition = editor.ask_at("definition", FILE, start, json!({})).unwrap();
            let is_new = !definition.is_null() && offset(&text, &definition["range"]["start"]) == start;
            let offers = editor.ask_at("completion", FILE, end, json!({})).unwrap();
            assert!(is_new || labels(&offers).contains(&&text[start..end]), "{}\n{:?}", &text[..end], labels(&offers));
        }
    }
}

/// With no `chart`, the compiler makes nothing of a file.
#[test]
fn names_mean_the_same_with_no_help_from_the_compiler() {
    let mut editor = Editor::new();
    for seed in 0..8 {
        let text = playchart_generator::chart(seed);
        editor.open(FILE, &text);
        editor.open("broken.chart", &text.replacen("chart", "?????", 1));
        for word in some_words(&text, &mut Rng(seed), 80).into_iter().filter(|word| word.span.start > 15) {
            let start = word.span.start as usize;
            let [whole, broken] =
                [FILE, "broken.chart"].map(|name| editor.ask_at("definition", name, start, json!({})));
            assert_eq!(broken.unwrap()["range"], whole.unwrap()["range"], "{}", &text[..word.span.end as usize]);
        }
    }
}

#[test]
fn renames_keep_what_a_chart_does() {
    let mut editor = Editor::new();
    for seed in 0..8 {
        let text = playchart_generator::chart(seed);
        let script = playchart_generator::script(seed, seed, 30).join("\n");
        let transcript = |editor: &Editor, chart: &str, script: &str| {
            editor.sandbox.write("run", chart).run_with_input(&["run", "run"], script).stdout
        };
        let expected = transcript(&editor, &text, &script);
        assert!(expected.contains("  enter "), "{expected}");
        for word in some_words(&text, &mut Rng(seed), 16) {
            editor.open(FILE, &text);
            let (old, start) = (&text[word.span.range()], word.span.start as usize);
            let answer = editor.ask_at("rename", FILE, start, json!({ "newName": "Ω𝓷" }));
            if editor.ask_at("definition", FILE, start, json!({})).unwrap().is_null() {
                assert!(answer.is_err());
                continue;
            }
            let renamed = edited(&text, &answer.unwrap()["changes"][editor.uri(FILE)]);
            assert_eq!(errors(editor.open(FILE, &renamed)).len(), 0);
            let words = script.split_inclusive([' ', '\n', '.', '#']);
            let words = words.map(|word| {
                if word.trim_end_matches([' ', '\n', '.', '#']) == old {
                    word.replace(old, "Ω𝓷")
                } else {
                    word.into()
                }
            });
            // A parameter may share its name with something that the script names.
            let scripts = [words.collect(), script.clone()];
            let is_same = |script: &String| transcript(&editor, &renamed, script).replace("Ω𝓷", old) == expected;
            assert!(scripts.iter().any(is_same), "seed {seed}: {old}");
        }
    }
}

#[test]
fn no_damage_to_a_file_breaks_a_request() {
    const DEBRIS: [&str; 14] = ["", "{", "}", "(", ")", ";", ".", ",", "\"", "/*", "\n", " state ", " was ", "😀"];
    let mut editor = Editor::with_knight();
    for seed in 0..120 {
        let (mut rng, mut text) = (Rng(seed), KNIGHT.to_owned());
        for _ in 0..=rng.below(6) {
            let start = text.floor_char_boundary(rng.below(text.len() + 1));
            let length = rng.pick(&[0, 0, 1, 4, 30, 300]);
            text.replace_range(start..text.floor_char_boundary(start + length), rng.pick(&DEBRIS));
        }
        for diagnostic in editor.open("knight.chart", &text) {
            assert!(offset(&text, &diagnostic["range"]["start"]) <= offset(&text, &diagnostic["range"]["end"]));
        }
        for method in ["completion", "definition", "hover", "documentSymbol", "references", "rename", "formatting"] {
            let at = text.floor_char_boundary(rng.below(text.len() + 1));
            if let Err(error) = editor.ask_at(method, "knight.chart", at, json!({ "newName": "New" })) {
                assert_eq!((method, &error["code"]), ("rename", &json!(-32803)), "{text}");
            }
        }
    }
}

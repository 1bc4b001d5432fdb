use serde_json::{Value, json};

use super::editor::{Editor, edited};

fn edits(text: &str) -> Value {
    let mut editor = Editor::new();
    editor.open("a.chart", text);
    editor.ask_at("formatting", "a.chart", 0, json!({ "options": { "tabSize": 8, "insertSpaces": false } })).unwrap()
}

#[test]
fn only_white_space_is_edited_and_line_ends_are_kept() {
    let untidy = "  chart É{/* 😀 */\n\n\tevent 𝓐 ,B;state C\n{on 𝓐->Nowhere;}// é  \n}\n\n";
    let tidy = "chart É { /* 😀 */\n    event 𝓐, B;\n    state C { on 𝓐 -> Nowhere; } // é\n}\n";
    let forms: [fn(&str) -> String; 3] =
        [|text| text.into(), |text| text.replace('\n', "\r\n"), |text| format!("\u{feff}{text}")];
    for form in forms {
        let found = edits(&form(untidy));
        assert_eq!(edited(&form(untidy), &found), form(tidy));
        assert!(found.as_array().unwrap().iter().all(|edit| edit["newText"].as_str().unwrap().trim().is_empty()));
        assert_eq!(edits(&form(tidy)), json!([]));
    }
}

#[test]
fn a_file_that_does_not_parse_is_left() {
    assert_eq!(edits("chart A{state B{on}}"), Value::Null);
}

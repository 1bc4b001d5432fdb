use serde_json::{Value, json};

use super::editor::Editor;
use crate::sandbox::Sandbox;

#[test]
fn a_session_starts_and_ends_as_the_protocol_says() {
    let mut editor = Editor::launch(Sandbox::empty());
    assert_eq!(editor.request("shutdown", Value::Null).unwrap_err()["code"], -32002);
    let capabilities = &editor.initialize(json!({}))["capabilities"];
    for feature in ["completion", "definition", "hover", "documentSymbol", "references", "rename", "documentFormatting"]
    {
        assert!(!capabilities[format!("{feature}Provider")].is_null(), "{feature}");
    }
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err()["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.status(), Some(0));
}

#[test]
fn any_other_end_is_a_failure() {
    let mut editor = Editor::new();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.status(), Some(1));
    assert_eq!(Editor::new().status(), Some(1));
    Sandbox::empty().run_with_input(&["lsp"], "Content-Length: 3\r\n\r\n{{{").fails(1, &["cannot talk to the editor"]);
}

#[test]
fn a_bad_request_costs_only_its_answer() {
    let mut editor = Editor::with_knight();
    let at = |uri: String| json!({ "textDocument": { "uri": uri }, "position": { "line": 999, "character": 999 } });
    assert_eq!(editor.request("textDocument/colors", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({ "position": 3 })).unwrap_err()["code"], -32602);
    assert_eq!(editor.request("textDocument/hover", at(editor.uri("closed.chart"))).unwrap_err()["code"], -32803);
    editor.notify("$/cancelRequest", json!({ "id": 1 }));
    assert_eq!(editor.request("textDocument/hover", at(editor.uri("knight.chart"))), Ok(Value::Null));
}

#[test]
fn the_server_asks_to_hear_of_charts_that_change_on_disk() {
    let mut editor = Editor::launch(Sandbox::empty());
    editor.initialize(json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } }));
    let request = editor.wait_for(|message| message["method"] == "client/registerCapability");
    assert_eq!(request["params"]["registrations"][0]["registerOptions"]["watchers"][0]["globPattern"], "**/*.chart");
}

//! A client that shares no code with the server.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use super::{KNIGHT, SWING, SWING_FILE};
use crate::sandbox::Sandbox;

/// Marks the cursor in a piece of text.
pub const CURSOR: char = '‸';

/// VS Code spells `file:///C:/` as `file:///c%3A/`, in the addresses that it sends and in those that it gets.
fn respell_drives(text: String) -> String {
    ('A'..='Z').fold(text, |text, drive| {
        text.replace(&format!("file:///{drive}:"), &format!("file:///{}%3A", drive.to_ascii_lowercase()))
    })
}

pub struct Editor {
    pub sandbox: Sandbox,
    server: Child,
    incoming: Receiver<Value>,
    /// The open files, by name.
    texts: HashMap<String, String>,
    /// The last diagnostics, by URI.
    published: HashMap<String, Vec<Value>>,
    counter: u32,
}

impl Editor {
    /// With a server that has been told nothing yet.
    pub fn launch(sandbox: Sandbox) -> Self {
        let mut command = sandbox.command(&["lsp", "--stdio"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, incoming)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                if let Some(lines) = header.strip_suffix("\r\n\r\n") {
                    let mut body = vec![0; lines.strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
                    output.read_exact(&mut body).unwrap();
                    _ = sender.send(serde_json::from_str(&respell_drives(String::from_utf8(body).unwrap())).unwrap());
                    header.clear();
                }
            }
        });
        Self { sandbox, server, incoming, texts: HashMap::new(), published: HashMap::new(), counter: 0 }
    }

    /// Gives the result of `initialize`.
    pub fn initialize(&mut self, capabilities: Value) -> Value {
        let params = json!({ "rootUri": self.uri(""), "capabilities": capabilities });
        let result = self.request("initialize", params).unwrap();
        self.notify("initialized", json!({}));
        result
    }

    pub fn new() -> Self {
        let mut editor = Self::launch(Sandbox::empty());
        editor
            .initialize(json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } }));
        editor
    }

    /// With `knight.chart` open, and its sub-chart on disk.
    pub fn with_knight() -> Self {
        let mut editor = Self::new();
        editor.sandbox.write(SWING_FILE, SWING);
        editor.open("knight.chart", KNIGHT);
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        if name.starts_with("untitled:") {
            return name.into();
        }
        let path = self.sandbox.path(name).to_str().unwrap().replace('\\', "/");
        let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~:".contains(&byte) {
            true => char::from(byte).into(),
            false => format!("%{byte:02X}"),
        };
        respell_drives(format!("file:///{}", path.trim_start_matches('/').bytes().map(escape).collect::<String>()))
    }

    /// The one of these files that a URI names.
    pub fn name_of(&self, uri: &str) -> String {
        let escaped = uri.strip_prefix(&self.uri("")).unwrap_or(uri);
        escaped.replace("%20", " ").replace("%C3%A9", "é")
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Passes over other messages.
    #[track_caller]
    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.incoming.recv_timeout(Duration::from_secs(30)).expect("the server is silent");
            if let Some(list) = message["params"]["diagnostics"].as_array() {
                self.published.insert(message["params"]["uri"].as_str().unwrap().into(), list.clone());
            }
            if wanted(&message) {
                return message;
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.counter += 1;
        self.send(json!({ "id": self.counter, "method": method, "params": params }));
        let id = self.counter;
        let mut response = self.wait_for(|message| message["id"] == id && message["method"].is_null());
        if response["error"].is_null() { Ok(response["result"].take()) } else { Err(response["error"].take()) }
    }

    /// Closes the server's input, and gives its exit status.
    pub fn status(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }

    /// The open text, or else the one on disk.
    pub fn text(&self, name: &str) -> String {
        self.texts.get(name).cloned().unwrap_or_else(|| self.sandbox.read(name))
    }

    /// Opens a file with this text, or replaces its text, and gives its diagnostics.
    pub fn open(&mut self, name: &str, text: &str) -> Vec<Value> {
        self.counter += 1;
        let mut document = json!({ "uri": self.uri(name), "version": self.counter });
        if self.texts.insert(name.into(), text.into()).is_some() {
            self.notify(
                "textDocument/didChange",
                json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
            );
        } else {
            (document["text"], document["languageId"]) = (text.into(), "playchart".into());
            self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        }
        self.latest_diagnostics()
    }

    /// Replaces the first `old`, one keystroke after another, and gives the diagnostics.
    pub fn type_over(&mut self, name: &str, old: &str, new: &str) -> Vec<Value> {
        let start = self.text(name).find(old).unwrap();
        let keys = new.char_indices().map(|(at, key)| (start + at..start + at, key.to_string()));
        for (bytes, key) in [(start..start + old.len(), String::new())].into_iter().chain(keys) {
            let text = self.texts.get_mut(name).unwrap();
            let range = json!({ "start": position(text, bytes.start), "end": position(text, bytes.end) });
            text.replace_range(bytes, &key);
            self.counter += 1;
            let (document, change) =
                (json!({ "uri": self.uri(name), "version": self.counter }), json!({ "range": range, "text": key }));
            self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
        }
        self.latest_diagnostics()
    }

    pub fn close(&mut self, name: &str) {
        self.texts.remove(name);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    fn latest_diagnostics(&mut self) -> Vec<Value> {
        let version = self.counter;
        let message = self.wait_for(|message| message["params"]["version"] == version);
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// Waits until a file is reported to have this many errors.
    #[track_caller]
    pub fn wait_for_errors(&mut self, name: &str, count: usize) -> Vec<Value> {
        loop {
            match self.published.get(&self.uri(name)).cloned().map(errors) {
                Some(found) if found.len() == count => return found,
                _ => _ = self.wait_for(|_| true),
            }
        }
    }

    /// Asks about the first place whose surroundings are `around`, which holds the cursor.
    #[track_caller]
    pub fn ask(&mut self, method: &str, name: &str, around: &str, more: Value) -> Result<Value, Value> {
        let start = self.text(name).find(&around.replace(CURSOR, "")).unwrap_or_else(|| panic!("no {around}"));
        self.ask_at(method, name, start + around.find(CURSOR).unwrap(), more)
    }

    pub fn ask_at(&mut self, method: &str, name: &str, offset: usize, mut params: Value) -> Result<Value, Value> {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["position"] = position(&self.text(name), offset);
        self.request(&format!("textDocument/{method}"), params)
    }

    /// The line of a location, with its range in `«` and `»`.
    pub fn shown(&self, location: &Value) -> String {
        marked(&self.text(&self.name_of(location["uri"].as_str().unwrap())), &location["range"])
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub fn errors(mut diagnostics: Vec<Value>) -> Vec<Value> {
    diagnostics.retain(|diagnostic| diagnostic["severity"] == 1);
    diagnostics
}

pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

/// Panics unless the position is one between two characters of the text.
pub fn offset(text: &str, position: &Value) -> usize {
    let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let units: Vec<_> = text.split('\n').nth(line).unwrap().trim_end_matches('\r').encode_utf16().collect();
    start + String::from_utf16(&units[..character]).unwrap().len()
}

pub fn marked(text: &str, range: &Value) -> String {
    let (start, end) = (offset(text, &range["start"]), offset(text, &range["end"]));
    let (before, after) = (text[..start].rsplit('\n').next().unwrap(), text[end..].split('\n').next().unwrap());
    format!("{before}«{}»{after}", &text[start..end]).trim().into()
}

pub fn edited(text: &str, edits: &Value) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for edit in edits.as_array().unwrap() {
        result.extend([&text[copied..offset(text, &edit["range"]["start"])], edit["newText"].as_str().unwrap()]);
        copied = offset(text, &edit["range"]["end"]);
    }
    result + &text[copied..]
}

pub fn labels(completions: &Value) -> Vec<&str> {
    completions.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect()
}

//! The objects of a Unity asset. Each is a YAML document, under a line that YAML parsers do not all accept.

use std::collections::HashMap;

use playchart_compiler::diagnostic::Diagnostic;
use playchart_compiler::source::Span;
use saphyr_parser::{Event, Parser};

use crate::draft::span;
use crate::embedded::lines;
use crate::value::{Data, Field, Value};

pub const HEADER: &str = "--- !u!";
/// Unity's own objects nest about six deep.
const MOST_NESTING: usize = 100;

pub struct Object<'a> {
    pub id: &'a str,
    pub class: &'a str,
    /// The line with its class, where all messages about it point.
    pub span: Span,
    pub value: Value,
}

pub struct Asset<'a> {
    pub objects: Vec<Object<'a>>,
    by_id: HashMap<&'a str, usize>,
}

impl<'a> Asset<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Diagnostic> {
        let headers: Vec<_> = lines(text, 0..text.len()).filter(|(_, line)| line.starts_with(HEADER)).collect();
        let ends = headers.iter().skip(1).map(|(at, _)| *at).chain([text.len()]);
        let mut objects = Vec::new();
        for (&(at, header), end) in headers.iter().zip(ends) {
            let id = header.split_whitespace().find_map(|word| word.strip_prefix('&')).unwrap_or_default();
            let body = text[at + header.len()..end].trim_start();
            let class = body.split([':', '\n']).next().unwrap_or_default();
            let place = span(end - body.len()..end - body.len() + class.len());
            // Other objects, such as a behaviour's own data, may hold anything.
            let document = if class.starts_with("Animator") { document(body, place)? } else { name_only(body, place) };
            objects.push(Object { id, class, span: place, value: document });
        }
        let by_id = objects.iter().enumerate().map(|(index, object)| (object.id, index)).collect();
        Ok(Self { objects, by_id })
    }

    /// The object that a `{fileID: 1}` refers to, if it is in this file.
    pub fn find(&self, reference: Option<&Value>) -> Option<&Object<'a>> {
        let id = reference.filter(|reference| reference.get("guid").is_none())?.get("fileID")?.text()?;
        Some(&self.objects[*self.by_id.get(id)?])
    }
}

/// Whether a `{fileID: 1}` refers to anything, in this file or another.
pub fn is_set(reference: Option<&Value>) -> bool {
    text(reference, "fileID").is_some_and(|id| id != "0")
}

pub fn text<'v>(owner: Option<&'v Value>, key: &str) -> Option<&'v str> {
    owner?.get(key)?.text()
}

pub fn number(owner: &Value, key: &str) -> Option<f32> {
    text(Some(owner), key)?.parse().ok().filter(|number: &f32| number.is_finite())
}

pub fn is_on(owner: &Value, key: &str) -> bool {
    number(owner, key).is_some_and(|number| number != 0.0)
}

pub fn list<'v>(owner: &'v Value, key: &str) -> &'v [Value] {
    owner.get(key).filter(|list| !list.is_empty()).map_or(&[], Value::items)
}

/// An object's `m_Name`, or for a behaviour that has none, its class or the GUID of its script.
fn name_only(body: &str, place: Span) -> Value {
    let after = |key| {
        body.lines()
            .find_map(|line| line.split_once(key))
            .map(|(_, rest)| rest.split(',').next().unwrap_or(rest).trim())
    };
    let name =
        ["m_Name:", "m_EditorClassIdentifier:", "guid:"].into_iter().filter_map(after).find(|name| !name.is_empty());
    let value = Value::new(Data::Text(name.unwrap_or_default().into()), place);
    Value::new(Data::Object(vec![Field { key: "m_Name".into(), span: place, value }]), place)
}

/// The value under the class's name. Every scalar is a text, and an empty one is null.
fn document(body: &str, place: Span) -> Result<Value, Diagnostic> {
    // The items so far of each open collection, where a mapping's keys and values alternate.
    let mut open = vec![Vec::new()];
    for event in Parser::new_from_str(body) {
        let (event, _) = event.map_err(|error| {
            let before: usize =
                body.split_inclusive('\n').take(error.marker().line().saturating_sub(1)).map(str::len).sum();
            let at = place.start as usize + before.min(body.trim_end().len());
            Diagnostic::at(span(at..at), format!("malformed YAML: {}", error.info()))
        })?;
        let data = match event {
            Event::MappingStart(..) | Event::SequenceStart(..) if open.len() > MOST_NESTING => {
                return Err(Diagnostic::at(place, format!("this nests deeper than the limit of {MOST_NESTING}")));
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Data::List(open.pop().unwrap_or_default()),
            Event::MappingEnd => mapping(fields(open.pop().unwrap_or_default())),
            Event::Scalar(text, ..) if !matches!(&*text, "" | "~") => Data::Text(text.into()),
            Event::Scalar(..) | Event::Alias(_) => Data::Null,
            _ => continue,
        };
        if let Some(items) = open.last_mut() {
            items.push(Value::new(data, place));
        }
    }
    let root = open.pop().and_then(|mut documents| documents.pop()).map(|root| root.data);
    let inside = if let Some(Data::Object(mut fields)) = root { fields.pop() } else { None };
    Ok(inside.map_or(Value::new(Data::Null, place), |field| field.value))
}

/// Unity 5 writes a list of pairs as a mapping that repeats the key `data`.
fn mapping(fields: Vec<Field>) -> Data {
    if !fields.is_empty() && fields.iter().all(|field| field.key == "data") {
        return Data::List(fields.into_iter().map(|field| field.value).collect());
    }
    Data::Object(fields)
}

fn fields(alternating: Vec<Value>) -> Vec<Field> {
    let mut items = alternating.into_iter();
    let next = || {
        let (key, value) = (items.next()?, items.next()?);
        Some(Field { key: key.text().unwrap_or_default().into(), span: key.span, value })
    };
    std::iter::from_fn(next).collect()
}

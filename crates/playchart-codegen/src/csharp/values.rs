//! A chart's values as a C# game has them, and as the class stores them.

use std::fmt::Write;

use playchart_compiler::camel_case as pascal_case;
use playchart_core::Type;

use crate::api::Api;
use crate::stored::Conversions;

/// A string literal. Anything but plain ASCII is escaped, so that no code page can change it and no line ends in it.
pub fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => literal.extend(['\\', byte.into()]),
            Ok(b'\n') => literal += "\\n",
            Ok(byte @ b' '..=b'~') => literal.push(byte.into()),
            _ => _ = write!(literal, "\\u{unit:04x}"),
        }
    }
    literal + "\""
}

/// As the chart's own namespace names it.
pub fn game_type(api: &Api, ty: Type) -> &str {
    match ty {
        Type::Duration => "Duration",
        Type::Enum(ty) => &api.enum_of(ty).name,
        _ => stored_type(ty),
    }
}

/// As `Detail` names it, whose own types may hide an enum.
pub fn full_type(api: &Api, ty: Type) -> String {
    match ty {
        Type::Enum(_) => format!("global::{}.{}", api.namespace, game_type(api, ty)),
        _ => game_type(api, ty).into(),
    }
}

/// In which the class passes it to its host.
pub fn stored_type(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        Type::Int | Type::Enum(_) => "int",
        Type::Float => "float",
        Type::Str => "string",
        _ => "ulong",
    }
}

pub fn stored_to_game(api: &Api, ty: Type, value: &str) -> String {
    match ty {
        Type::Duration => format!("new Duration({value})"),
        Type::Enum(_) => format!("({}){value}", full_type(api, ty)),
        _ => value.into(),
    }
}

pub fn game_to_stored(ty: Type, value: &str) -> String {
    match ty {
        Type::Duration => format!("{value}.Nanoseconds"),
        Type::Enum(ty) => format!("Detail.Ops.Variant((int){value}, {})", ty.variants().len()),
        _ => value.into(),
    }
}

pub const WORDS: Conversions = Conversions(|name| format!("Detail.Ops.{}", pascal_case(name)));

pub fn game_to_word(ty: Type, value: &str) -> String {
    WORDS.stored_to_word(ty, &game_to_stored(ty, value))
}

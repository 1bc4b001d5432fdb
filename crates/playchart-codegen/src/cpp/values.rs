//! A chart's values as a C++ game has them, and as the class stores them.

use std::fmt::Write;

use playchart_core::Type;

use crate::api::Api;
use crate::stored::Conversions;

/// A string literal. Anything but plain ASCII is escaped, so that no compiler or code page can change it.
pub fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        match byte {
            b'"' | b'\\' | b'?' => literal.extend(['\\', byte.into()]),
            b'\n' => literal += "\\n",
            b' '..=b'~' => literal.push(byte.into()),
            _ => _ = write!(literal, "\\{byte:03o}"),
        }
    }
    literal + "\""
}

pub fn game_type(api: &Api, ty: Type) -> String {
    match ty {
        Type::Bool => "bool".into(),
        Type::Int => "::std::int32_t".into(),
        Type::Float => "float".into(),
        Type::Duration => "::playchart::ExactDuration".into(),
        Type::Str => "const char*".into(),
        Type::Enum(ty) => format!("::{}::{}", api.namespace, api.enum_of(ty).name),
        _ => "::std::uint64_t".into(),
    }
}

/// In which the class passes it to its host.
pub fn stored_type(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        Type::Int | Type::Enum(_) => "std::int32_t",
        Type::Float => "float",
        Type::Str => "const char*",
        _ => "Word",
    }
}

pub fn stored_to_game(api: &Api, ty: Type, value: &str) -> String {
    match ty {
        Type::Duration => format!("detail::ops::to_duration({value})"),
        Type::Enum(_) => format!("static_cast<{}>({value})", game_type(api, ty)),
        _ => value.into(),
    }
}

pub fn game_to_stored(api: &Api, ty: Type, value: &str) -> String {
    match ty {
        Type::Duration => format!("detail::ops::from_duration({value})"),
        Type::Enum(it) => format!("detail::ops::variant<{}>({value}, {})", game_type(api, ty), it.variants().len()),
        _ => value.into(),
    }
}

pub const WORDS: Conversions = Conversions(|name| format!("detail::ops::{name}"));

pub fn game_to_word(api: &Api, ty: Type, value: &str) -> String {
    WORDS.stored_to_word(ty, &game_to_stored(api, ty, value))
}

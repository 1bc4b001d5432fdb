//! Conversions between a value as a generated class stores it and its 64 bits, in any language.

use playchart_core::Type;

/// Spells the name of a function of a language's `ops`, such as `to_int`.
pub struct Conversions(pub fn(&str) -> String);

impl Conversions {
    pub fn word_to_stored(&self, ty: Type, word: &str) -> String {
        match ty {
            Type::Bool => format!("{word} != 0"),
            Type::Int | Type::Enum(_) => format!("{}({word})", self.0("to_int")),
            Type::Float => format!("{}({word})", self.0("to_float")),
            _ => word.into(),
        }
    }

    pub fn stored_to_word(&self, ty: Type, value: &str) -> String {
        let name = match ty {
            Type::Bool => "from_bool",
            Type::Int | Type::Enum(_) => "from_int",
            Type::Float => "from_float",
            _ => return value.into(),
        };
        format!("{}({value})", self.0(name))
    }
}

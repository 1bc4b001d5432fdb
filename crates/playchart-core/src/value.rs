//! The values of the language, and how they are written.

use core::fmt::{self, Write};
use core::time::Duration;

use crate::enums::{EnumType, Variant};
use crate::error::Error;

/// The type of a variable, an input, a parameter or a query's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// `true` or `false`.
    Bool,
    /// A 32-bit signed integer.
    Int,
    /// A 32-bit float.
    Float,
    /// Game time, in unsigned 64-bit nanoseconds.
    Duration,
    /// 64 opaque bits, such as an entity.
    Id,
    /// Text. A machine passes it on, and never stores it.
    Str,
    /// An `enum` of the chart.
    Enum(&'static EnumType),
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::Duration => "duration",
            Self::Id => "id",
            Self::Str => "str",
            Self::Enum(ty) => ty.name(),
        })
    }
}

/// A value of any [`Type`]. It prints as it does in a transcript.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i32),
    /// A `float`.
    Float(f32),
    /// A `duration`.
    Duration(Duration),
    /// An `id`.
    Id(u64),
    /// A `str`.
    Str(&'a str),
    /// A variant of an `enum`.
    Enum(Variant),
}

impl Value<'_> {
    /// The value that a variable of this type starts with.
    pub fn zero(ty: Type) -> Self {
        Self::from_word(ty, 0)
    }

    /// The type of this value.
    pub fn ty(self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Duration(_) => Type::Duration,
            Self::Id(_) => Type::Id,
            Self::Str(_) => Type::Str,
            Self::Enum(variant) => Type::Enum(variant.ty()),
        }
    }

    #[cold]
    fn is_no(self, wanted: Type) -> Error {
        Error::new(format_args!("expected a value of type `{wanted}`, found the `{}` {self}", self.ty()))
    }

    /// Text is not stored in a word, so a `str` comes back empty.
    #[doc(hidden)]
    #[inline]
    pub fn from_word(ty: Type, word: u64) -> Self {
        match ty {
            Type::Bool => Self::Bool(Word::from_word(word)),
            Type::Int => Self::Int(Word::from_word(word)),
            Type::Float => Self::Float(Word::from_word(word)),
            Type::Duration => Self::Duration(Word::from_word(word)),
            Type::Id => Self::Id(word),
            Type::Str => Self::Str(""),
            Type::Enum(ty) => Self::Enum(Variant::new(ty, word)),
        }
    }

    /// This value as one of type `ty`: a widened `int`, or the variant of the same name in an edited enum.
    #[doc(hidden)]
    pub fn in_type(self, ty: Type) -> Option<Self> {
        Some(Self::from_word(ty, self.to_word(ty)?))
    }

    /// This value as a word of type `ty`, if it is one or widens to one.
    #[doc(hidden)]
    #[inline]
    pub fn to_word(self, ty: Type) -> Option<u64> {
        Some(match (self, ty) {
            (Self::Bool(value), Type::Bool) => value.to_word(),
            (Self::Int(value), Type::Int) => value.to_word(),
            (Self::Int(value), Type::Float) => crate::ops::widen(value).to_word(),
            (Self::Float(value), Type::Float) => value.to_word(),
            (Self::Duration(value), Type::Duration) => value.to_word(),
            (Self::Id(value), Type::Id) => value,
            (Self::Enum(variant), Type::Enum(ty)) => variant.in_type(ty)?.index() as u64,
            _ => return None,
        })
    }
}

macro_rules! conversions {
    ($($variant:ident($rust:ty)),*) => {$(
        impl<'a> From<$rust> for Value<'a> {
            #[inline]
            fn from(value: $rust) -> Self {
                Self::$variant(value)
            }
        }

        impl<'a> TryFrom<Value<'a>> for $rust {
            type Error = Error;

            #[inline]
            fn try_from(value: Value<'a>) -> Result<Self, Error> {
                match value {
                    Value::$variant(inner) => Ok(inner),
                    other => Err(other.is_no(Type::$variant)),
                }
            }
        }
    )*};
}
conversions!(Bool(bool), Int(i32), Float(f32), Duration(Duration), Id(u64), Str(&'a str));

impl From<Variant> for Value<'_> {
    #[inline]
    fn from(variant: Variant) -> Self {
        Self::Enum(variant)
    }
}

impl TryFrom<Value<'_>> for Variant {
    type Error = Error;

    #[inline]
    fn try_from(value: Value<'_>) -> Result<Self, Error> {
        match value {
            Value::Enum(variant) => Ok(variant),
            other => Err(Error::new(format_args!("expected a variant of an enum, found the `{}` {other}", other.ty()))),
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) if value % 1.0 == 0.0 => write!(f, "{value}.0"),
            Self::Float(value) => write!(f, "{value}"),
            Self::Duration(value) => write_milliseconds(f, value.to_word()),
            Self::Id(value) => write!(f, "{value}"),
            Self::Str(text) => write_quoted(f, text),
            Self::Enum(variant) => write!(f, "{variant}"),
        }
    }
}

fn write_milliseconds(f: &mut fmt::Formatter<'_>, nanos: u64) -> fmt::Result {
    let (whole, mut fraction, mut width) = (nanos / 1_000_000, nanos % 1_000_000, 6);
    if fraction == 0 {
        return write!(f, "{whole}ms");
    }
    while fraction.is_multiple_of(10) {
        fraction /= 10;
        width -= 1;
    }
    write!(f, "{whole}.{fraction:0width$}ms")
}

fn write_quoted(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(f, "\\{character}")?,
            '\n' => f.write_str("\\n")?,
            '\t' => f.write_str("\\t")?,
            other => f.write_char(other)?,
        }
    }
    f.write_char('"')
}

/// A Rust type that is stored in 64 bits wherever values of every type share a place.
pub trait Word: Copy {
    /// The stored form.
    fn to_word(self) -> u64;
    /// The value of a stored form.
    fn from_word(word: u64) -> Self;
}

#[inline(always)]
fn nanoseconds(duration: Duration) -> u64 {
    // Every tick passes here, and this much cannot overflow.
    if duration.as_secs() <= u32::MAX.into() {
        return duration.as_secs() * 1_000_000_000 + u64::from(duration.subsec_nanos());
    }
    core::hint::cold_path();
    u64::try_from(duration.as_nanos()).unwrap_or(u64::MAX)
}

macro_rules! words {
    ($($rust:ty: |$value:ident| $to:expr, |$word:ident| $from:expr;)*) => {$(
        impl Word for $rust {
            #[inline(always)]
            fn to_word(self) -> u64 {
                let $value = self;
                $to
            }

            #[inline(always)]
            fn from_word($word: u64) -> Self {
                $from
            }
        }
    )*};
}
words! {
    bool: |value| value.into(), |word| word != 0;
    u8: |value| value.into(), |word| word as u8;
    u16: |value| value.into(), |word| word as u16;
    i32: |value| value.cast_unsigned().into(), |word| word as i32;
    f32: |value| value.to_bits().into(), |word| f32::from_bits(word as u32);
    u64: |value| value, |word| word;
    Duration: |value| nanoseconds(value), |word| Duration::from_nanos(word);
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::string::ToString;

    #[test]
    fn values_print_as_in_a_transcript() {
        let cases = [
            (Value::Float(2.0), "2.0"),
            (Value::Float(-0.0), "-0.0"),
            (Value::Float(1e20), "100000000000000000000.0"),
            (Value::Float(1e-7), "0.0000001"),
            (Value::Float(f32::NEG_INFINITY), "-inf"),
            (Value::Duration(Duration::from_secs(2)), "2000ms"),
            (Value::Duration(Duration::from_nanos(16_666_667)), "16.666667ms"),
            (Value::Duration(Duration::from_micros(50)), "0.05ms"),
            (Value::Duration(Duration::MAX), "18446744073709.551615ms"),
            (Value::Str("a \"b\"\n"), r#""a \"b\"\n""#),
        ];
        for (value, text) in cases {
            assert_eq!(value.to_string(), text);
        }
    }
}

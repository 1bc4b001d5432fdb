//! The language's values, as C holds them.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use playchart::{Chart, EnumType, Type, Value, Variant};

use crate::pointers::{c_string, items, text};
use crate::status::Result;
use crate::status::pc_status::PC_BAD_ARGUMENT;
use pc_type::*;

/// Which member of a `pc_payload` is in use.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum pc_type {
    /// No value: the answer of an action, or the result of a call that failed.
    PC_VOID = 0,
    PC_BOOL = 1,
    PC_INT = 2,
    PC_FLOAT = 3,
    PC_DURATION = 4,
    PC_ID = 5,
    PC_STR = 6,
    PC_ENUM = 7,
}

// C can put any bits in a `bool` or an enum, which `MaybeUninit` allows for. The header shows the bare type.

/// A value without its type.
#[repr(C)]
#[derive(Clone, Copy)]
pub union pc_payload {
    pub boolean: MaybeUninit<bool>,
    pub integer: i32,
    pub real: f32,
    pub duration: u64,
    pub id: u64,
    /// Only the chart gives these: in a `pc_call`, or as a tag.
    pub str: *const c_char,
    /// As the chart writes it, such as "Damage.Fire". So it keeps its meaning when an edit reorders the enum.
    pub variant: *const c_char,
}

/// A value of a chart.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct pc_value {
    pub r#type: MaybeUninit<pc_type>,
    pub r#as: pc_payload,
}

impl Default for pc_value {
    fn default() -> Self {
        Self { r#type: MaybeUninit::new(PC_VOID), r#as: pc_payload { id: 0 } }
    }
}

impl pc_value {
    /// The bytes that `write` leaves alone are zero.
    fn with(ty: pc_type, write: impl FnOnce(&mut pc_payload)) -> Self {
        let mut value = Self { r#type: MaybeUninit::new(ty), ..Self::default() };
        write(&mut value.r#as);
        value
    }

    /// Of a value in the form that machines store. `None` if it needs text.
    #[inline(always)]
    pub fn from_word(ty: Type, word: u64) -> Option<Self> {
        let ty = match ty {
            Type::Bool => PC_BOOL,
            Type::Int => PC_INT,
            Type::Float => PC_FLOAT,
            Type::Duration => PC_DURATION,
            Type::Id => PC_ID,
            _ => return None,
        };
        // Each member lies at the start of the union.
        let id = match ty {
            PC_BOOL if cfg!(target_endian = "big") => word << 56,
            PC_INT | PC_FLOAT if cfg!(target_endian = "big") => word << 32,
            _ => word,
        };
        Some(Self { r#type: MaybeUninit::new(ty), r#as: pc_payload { id } })
    }

    /// `keep` stores a text that comes in parts.
    pub fn new(value: Value<'_>, keep: impl FnOnce(&[&str]) -> *const c_char) -> Self {
        match value {
            Value::Bool(value) => pc_bool(MaybeUninit::new(value)),
            Value::Int(value) => pc_int(value),
            Value::Float(value) => pc_float(value),
            Value::Duration(value) => pc_duration(to_nanoseconds(value)),
            Value::Id(value) => pc_id(value),
            Value::Str(text) => Self::with(PC_STR, |payload| payload.str = keep(&[text])),
            Value::Enum(variant) => pc_enum(keep(&[variant.ty().name(), ".", variant.name()])),
            _ => Self::default(),
        }
    }

    #[inline]
    pub unsafe fn read(&self, enums: &[&'static EnumType]) -> Result<Value<'static>> {
        // SAFETY: the tag is read as an integer, and any bits are valid for the members that are read. The name of a
        // variant is under the crate's contract.
        unsafe {
            Ok(match self.r#type.as_ptr().cast::<i32>().read() {
                tag if tag == PC_BOOL as i32 => Value::Bool(self.as_bool()),
                tag if tag == PC_INT as i32 => Value::Int(self.r#as.integer),
                tag if tag == PC_FLOAT as i32 => Value::Float(self.r#as.real),
                tag if tag == PC_DURATION as i32 => Value::Duration(Duration::from_nanos(self.r#as.duration)),
                tag if tag == PC_ID as i32 => Value::Id(self.r#as.id),
                tag if tag == PC_ENUM as i32 => Value::Enum(find_variant(enums, text(self.r#as.variant, "variant")?)?),
                tag => return Err(PC_BAD_ARGUMENT.because(format_args!("a chart takes no value of type {tag}"))),
            })
        }
    }

    #[inline]
    pub fn as_bool(&self) -> bool {
        // SAFETY: it is read as an integer, and every member fills the first byte.
        unsafe { self.r#as.boolean.as_ptr().cast::<u8>().read() != 0 }
    }

    pub fn is_void(&self) -> bool {
        self.has_type(PC_VOID)
    }

    #[inline]
    pub fn has_type(&self, ty: pc_type) -> bool {
        // SAFETY: the tag is read as an integer.
        unsafe { self.r#type.as_ptr().cast::<i32>().read() == ty as i32 }
    }
}

/// A name that `was` gives counts too, so that a game outlasts a rename.
#[inline(never)]
fn find_variant(enums: &[&'static EnumType], name: &str) -> Result<Variant> {
    let found = name.split_once('.').and_then(|(ty, variant)| enums.iter().find_map(|it| it.successor(ty, variant)));
    found.ok_or_else(|| {
        PC_BAD_ARGUMENT.because(format_args!("the chart has no variant `{name}`; write it as `Enum.Variant`"))
    })
}

pub fn to_nanoseconds(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// An event's values, with no allocation unless there are many.
pub struct Values {
    few: [Value<'static>; 8],
    many: Vec<Value<'static>>,
    count: usize,
}

impl Values {
    pub unsafe fn read(values: *const pc_value, count: usize, chart: &Chart) -> Result<Self> {
        // SAFETY: the crate's contract.
        let given = unsafe { items(values, count, "values") }?.iter().map(|value| unsafe { value.read(enums(chart)) });
        let mut read = Self { few: [Value::Bool(false); _], many: Vec::new(), count };
        if count > read.few.len() {
            read.many = given.collect::<Result<_>>()?;
        } else {
            for (place, value) in read.few.iter_mut().zip(given) {
                *place = value?;
            }
        }
        Ok(read)
    }
}

impl Deref for Values {
    type Target = [Value<'static>];

    fn deref(&self) -> &Self::Target {
        self.few.get(..self.count).unwrap_or(&self.many)
    }
}

#[inline]
pub fn enums(chart: &Chart) -> &[&'static EnumType] {
    &chart.image().outline.enums
}

/// The texts that reads of one machine or crowd have given out. There are only as many as its charts have.
#[derive(Default)]
pub struct Texts(Mutex<Vec<CString>>);

impl Texts {
    pub fn keep(&self, parts: &[&str]) -> *const c_char {
        let (mut sorted, bytes) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), || parts.iter().flat_map(|part| part.bytes()));
        let at = sorted.binary_search_by(|text| text.as_bytes().iter().copied().cmp(bytes())).unwrap_or_else(|at| {
            sorted.insert(at, c_string(parts.concat()));
            at
        });
        sorted[at].as_ptr()
    }
}

/// A `bool`.
#[unsafe(no_mangle)]
pub extern "C" fn pc_bool(value: MaybeUninit<bool>) -> pc_value {
    pc_value::with(PC_BOOL, |payload| payload.boolean = value)
}

/// An `int`, which is also taken where a `float` is declared.
#[unsafe(no_mangle)]
pub extern "C" fn pc_int(value: i32) -> pc_value {
    pc_value::with(PC_INT, |payload| payload.integer = value)
}

/// A `float`.
#[unsafe(no_mangle)]
pub extern "C" fn pc_float(value: f32) -> pc_value {
    pc_value::with(PC_FLOAT, |payload| payload.real = value)
}

/// A `duration`.
#[unsafe(no_mangle)]
pub extern "C" fn pc_duration(nanoseconds: u64) -> pc_value {
    pc_value::with(PC_DURATION, |payload| payload.duration = nanoseconds)
}

/// An `id`.
#[unsafe(no_mangle)]
pub extern "C" fn pc_id(value: u64) -> pc_value {
    pc_value::with(PC_ID, |payload| payload.id = value)
}

/// A variant of an `enum`, such as "Damage.Fire". The text must last for as long as the value is used.
#[unsafe(no_mangle)]
pub extern "C" fn pc_enum(variant: *const c_char) -> pc_value {
    pc_value::with(PC_ENUM, |payload| payload.variant = variant)
}

/// An engine's seconds, to the nearest nanosecond. Zero for a negative number or a NaN.
#[unsafe(no_mangle)]
pub extern "C" fn pc_seconds(seconds: f64) -> u64 {
    (seconds * 1e9).round() as u64
}

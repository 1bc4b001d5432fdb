//! The arithmetic of the language, written once.
//!
//! Generated code calls these functions by name; the interpreter and the constant folder reach them through [`Op`].

use crate::plan::Kind;
use crate::value::Word;

trait HasKind {
    const KIND: Kind;
}
impl HasKind for bool {
    const KIND: Kind = Kind::Bool;
}
impl HasKind for i32 {
    const KIND: Kind = Kind::Int;
}
impl HasKind for f32 {
    const KIND: Kind = Kind::Float;
}
impl HasKind for u64 {
    const KIND: Kind = Kind::Word;
}

macro_rules! operations {
    ($($op:ident $name:ident($a:ident: $left:ty $(, $b:ident: $right:ty)?) -> $result:ty = $body:expr;)*) => {
        /// An operation on one value or two. Each is a function of this module too.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $(#[doc = concat!("[`", stringify!($name), "()`]")] $op,)*
        }

        impl Op {
            /// Applies it to stored values. An operation on one value ignores `right`.
            #[inline]
            pub fn apply(self, left: u64, right: u64) -> u64 {
                match self {
                    $(Self::$op => $name(Word::from_word(left) $(, <$right>::from_word(right))?).to_word(),)*
                }
            }

            /// The name of its function.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$op => stringify!($name),)*
                }
            }

            /// What it takes.
            pub fn operands(self) -> (Kind, Option<Kind>) {
                match self {
                    $(Self::$op => (<$left>::KIND, None $(.or(Some(<$right>::KIND)))?),)*
                }
            }

            /// What it gives.
            pub fn result(self) -> Kind {
                match self {
                    $(Self::$op => <$result>::KIND,)*
                }
            }
        }

        $(
            #[doc = concat!("`", stringify!($body), "`")]
            #[inline(always)]
            pub fn $name($a: $left $(, $b: $right)?) -> $result {
                $body
            }
        )*
    };
}

operations! {
    Not not(a: bool) -> bool = !a;
    // Unlike `&&` and `||`, these need no branch.
    Both both(a: bool, b: bool) -> bool = a & b;
    Either either(a: bool, b: bool) -> bool = a | b;
    BoolEq bool_eq(a: bool, b: bool) -> bool = a == b;
    BoolNe bool_ne(a: bool, b: bool) -> bool = a != b;
    BoolToInt bool_to_int(a: bool) -> i32 = a.into();

    IntNeg int_neg(a: i32) -> i32 = a.saturating_neg();
    IntAbs int_abs(a: i32) -> i32 = a.saturating_abs();
    IntAdd int_add(a: i32, b: i32) -> i32 = a.saturating_add(b);
    IntSub int_sub(a: i32, b: i32) -> i32 = a.saturating_sub(b);
    IntMul int_mul(a: i32, b: i32) -> i32 = a.saturating_mul(b);
    IntDiv int_div(a: i32, b: i32) -> i32 = if b == 0 { 0 } else { a.saturating_div(b) };
    IntRem int_rem(a: i32, b: i32) -> i32 = a.checked_rem(b).unwrap_or(0);
    IntMin int_min(a: i32, b: i32) -> i32 = a.min(b);
    IntMax int_max(a: i32, b: i32) -> i32 = a.max(b);
    IntEq int_eq(a: i32, b: i32) -> bool = a == b;
    IntNe int_ne(a: i32, b: i32) -> bool = a != b;
    IntLt int_lt(a: i32, b: i32) -> bool = a < b;
    IntLe int_le(a: i32, b: i32) -> bool = a <= b;
    IntGt int_gt(a: i32, b: i32) -> bool = a > b;
    IntGe int_ge(a: i32, b: i32) -> bool = a >= b;
    Widen widen(a: i32) -> f32 = a as f32;

    FloatNeg float_neg(a: f32) -> f32 = -a;
    FloatAbs float_abs(a: f32) -> f32 = a.abs();
    FloatAdd float_add(a: f32, b: f32) -> f32 = a + b;
    FloatSub float_sub(a: f32, b: f32) -> f32 = a - b;
    FloatMul float_mul(a: f32, b: f32) -> f32 = a * b;
    FloatDiv float_div(a: f32, b: f32) -> f32 = a / b;
    // `f32::min` and `f32::max` may give either zero of two, depending on the platform.
    FloatMin float_min(a: f32, b: f32) -> f32 = if b < a || a.is_nan() { b } else { a };
    FloatMax float_max(a: f32, b: f32) -> f32 = if b > a || a.is_nan() { b } else { a };
    FloatEq float_eq(a: f32, b: f32) -> bool = a == b;
    FloatNe float_ne(a: f32, b: f32) -> bool = a != b;
    FloatLt float_lt(a: f32, b: f32) -> bool = a < b;
    FloatLe float_le(a: f32, b: f32) -> bool = a <= b;
    FloatGt float_gt(a: f32, b: f32) -> bool = a > b;
    FloatGe float_ge(a: f32, b: f32) -> bool = a >= b;
    FloatToInt float_to_int(a: f32) -> i32 = a as i32;
    // Platforms disagree on the bits of a NaN, so a float passes through this before it is stored or handed out.
    Canonical canonical(a: f32) -> f32 = if a.is_nan() { f32::from_bits(0x7fc0_0000) } else { a };

    WordAdd word_add(a: u64, b: u64) -> u64 = a.saturating_add(b);
    WordSub word_sub(a: u64, b: u64) -> u64 = a.saturating_sub(b);
    WordMul word_mul(a: u64, b: u64) -> u64 = a.saturating_mul(b);
    WordDiv word_div(a: u64, b: u64) -> u64 = a.checked_div(b).unwrap_or(0);
    WordRem word_rem(a: u64, b: u64) -> u64 = a.checked_rem(b).unwrap_or(0);
    WordMin word_min(a: u64, b: u64) -> u64 = a.min(b);
    WordMax word_max(a: u64, b: u64) -> u64 = a.max(b);
    WordEq word_eq(a: u64, b: u64) -> bool = a == b;
    WordNe word_ne(a: u64, b: u64) -> bool = a != b;
    WordLt word_lt(a: u64, b: u64) -> bool = a < b;
    WordLe word_le(a: u64, b: u64) -> bool = a <= b;
    WordGt word_gt(a: u64, b: u64) -> bool = a > b;
    WordGe word_ge(a: u64, b: u64) -> bool = a >= b;

    TimeMulInt time_mul_int(a: u64, b: i32) -> u64 = a.saturating_mul(at_least_zero(b));
    IntMulTime int_mul_time(a: i32, b: u64) -> u64 = time_mul_int(b, a);
    TimeDivInt time_div_int(a: u64, b: i32) -> u64 = a.checked_div(at_least_zero(b)).unwrap_or(0);
    TimeMulFloat time_mul_float(a: u64, b: f32) -> u64 = scale(a, b, false);
    FloatMulTime float_mul_time(a: f32, b: u64) -> u64 = scale(b, a, false);
    TimeDivFloat time_div_float(a: u64, b: f32) -> u64 = scale(a, b, true);
    TimeRatio time_ratio(a: u64, b: u64) -> f32 = if b == 0 { 0.0 } else { (a as f64 / b as f64) as f32 };
    Seconds seconds(a: u64) -> f32 = (a as f64 / 1e9) as f32;
    // A procedure gives a word, so a value passes through these on its way out and in. They change no bit.
    BoolToWord bool_to_word(a: bool) -> u64 = a.to_word();
    IntToWord int_to_word(a: i32) -> u64 = a.to_word();
    FloatToWord float_to_word(a: f32) -> u64 = a.to_word();
    WordToInt word_to_int(a: u64) -> i32 = i32::from_word(a);
    WordToFloat word_to_float(a: u64) -> f32 = f32::from_word(a);

    // A word as a set of small numbers.
    HasBit has_bit(a: u64, b: u64) -> bool = a >> (b % 64) & 1 == 1;

    // A deadline against the clock.
    Due due(a: u64, b: u64) -> bool = a <= b.min(NEVER - 1);
    IfLater if_later(a: u64, b: u64) -> u64 = core::hint::select_unpredictable(a > b, a, NEVER);
    UnlessPast unless_past(a: u64, b: u64) -> u64 = core::hint::select_unpredictable(a >= b, a, NEVER);
}

/// The deadline of a timer that is spent or not set, and of one beyond the end of the clock.
pub const NEVER: u64 = u64::MAX;

#[inline]
fn at_least_zero(factor: i32) -> u64 {
    u64::try_from(factor).unwrap_or(0)
}

/// Multiplies or divides in integers, since a float cannot hold every duration. A half rounds up.
fn scale(nanos: u64, factor: f32, divide: bool) -> u64 {
    if nanos == 0 || factor.is_nan() || factor <= 0.0 {
        return 0;
    }
    // Every f32 is a normal f64, whose low 29 bits of mantissa are zero. Infinity acts as a huge number.
    let bits = f64::from(factor).to_bits();
    let mantissa = u128::from((bits & ((1 << 52) - 1) | 1 << 52) >> 29);
    let exponent = (bits >> 52) as i32 - 1023 - 23;
    let (top, bottom, shift) = match divide {
        true => (u128::from(nanos), mantissa, -exponent),
        false => (u128::from(nanos) * mantissa, 1, exponent),
    };
    let distance = shift.unsigned_abs();
    let (top, bottom) = match shift >= 0 {
        true if distance >= top.leading_zeros() => return u64::MAX,
        true => (top << distance, bottom),
        false if distance >= bottom.leading_zeros() => return 0,
        false => (top, bottom << distance),
    };
    u64::try_from((top + bottom / 2) / bottom).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_saturate_and_never_fail() {
        assert_eq!(int_div(i32::MIN, -1), i32::MAX);
        assert_eq!((int_div(-7, 2), int_rem(-7, 2)), (-3, -1));
        assert_eq!((int_div(7, 0), int_rem(7, 0), int_rem(i32::MIN, -1)), (0, 0, 0));
        assert_eq!((int_abs(i32::MIN), int_neg(i32::MIN)), (i32::MAX, i32::MAX));
        assert_eq!((float_to_int(-2.9), float_to_int(1e30), float_to_int(f32::NAN)), (-2, i32::MAX, 0));
    }

    #[test]
    fn durations_scale_to_the_nearest_nanosecond() {
        assert_eq!(time_mul_float(1_000_000_000, 0.1), 100_000_001);
        assert_eq!(time_mul_float(3, 0.5), 2);
        assert_eq!(time_mul_float(u64::MAX - 1, 1.0), u64::MAX - 1);
        assert_eq!(time_div_float(u64::MAX - 1, 2.0), u64::MAX / 2);
        assert_eq!(time_div_float(2_000_000_000, 3.0), 666_666_667);
        assert_eq!(time_div_float(1, 0.25), 4);
    }

    #[test]
    fn durations_stay_in_range_for_any_factor() {
        for factor in [0.0, -1.0, f32::NAN, f32::NEG_INFINITY] {
            assert_eq!((time_mul_float(5, factor), time_div_float(5, factor)), (0, 0));
        }
        for huge in [f32::MAX, f32::INFINITY] {
            assert_eq!((time_mul_float(1, huge), time_div_float(u64::MAX, huge)), (u64::MAX, 0));
        }
        let tiny = f32::from_bits(1);
        assert_eq!((time_mul_float(u64::MAX, tiny), time_div_float(1, tiny)), (0, u64::MAX));
        assert_eq!((time_mul_int(5, -1), time_div_int(5, -1), time_div_int(5, 0)), (0, 0, 0));
    }
}

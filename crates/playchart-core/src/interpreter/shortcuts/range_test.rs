//! Comparisons in one form, which needs no jump on the operation: whether a word lies in a range.

use crate::interpreter::code::{ELAPSED, Instruction, NOW, Register, ZERO};
use crate::ops::{NEVER, Op};
use crate::plan::Kind;

const SIGN: u64 = 1 << 31;
const INFINITY: u64 = f32::INFINITY.to_bits() as u64;

/// The range goes on from zero if it passes the greatest word.
#[derive(Clone, Copy, Debug)]
pub(super) struct RangeTest {
    register: Register,
    /// All ones if the word is a deadline. Then what is tested is the time that is left.
    clock_mask: u64,
    low: u64,
    span: u64,
}

/// Two tests that must both hold. Only a comparison of floats can need the second, to rule out NaN.
pub(super) type Tests = (RangeTest, Option<RangeTest>);

impl RangeTest {
    pub const ALWAYS: Self = Self::between(ZERO, 0, 0);
    pub const NEVER: Self = Self::between(ZERO, 1, 1);

    const fn between(register: Register, low: u64, high: u64) -> Self {
        Self { register, clock_mask: 0, low, span: high.wrapping_sub(low) }
    }

    pub fn reads_clock(&self) -> bool {
        self.clock_mask != 0
    }

    /// The range must leave out some word.
    pub fn negated(self) -> Self {
        Self { low: self.low.wrapping_add(self.span + 1), span: !self.span - 1, ..self }
    }

    #[inline(always)]
    pub fn holds(&self, registers: &[u64], now: u64) -> bool {
        let passed = now.min(NEVER - 1) & self.clock_mask;
        registers[self.register as usize].saturating_sub(passed).wrapping_sub(self.low) <= self.span
    }

    /// The tests of a conditional jump, and the answer on which it jumps.
    pub fn of(jump: Instruction) -> Option<(Tests, bool)> {
        let ((tests, truth), expect) = match jump {
            Instruction::Branch { from, low, span, inside, .. } => {
                (((Self::between(from, low, low + u64::from(span)), None), true), inside)
            }
            Instruction::CompareWord { op, left, right, expect, .. } => (Self::with_constant(op, left, right)?, expect),
            Instruction::Compare { op: Op::Due, left, right: NOW, expect, .. } => {
                (((Self::due(left), None), true), expect)
            }
            _ => return None,
        };
        // Only the bytecode fills those registers.
        (tests.0.register > ELAPSED).then_some((tests, truth == expect))
    }

    fn due(register: Register) -> Self {
        Self { clock_mask: !0, ..Self::between(register, 0, 0) }
    }

    /// Also gives the answer that means that the comparison is true. `None` if no value makes a difference.
    fn with_constant(op: Op, register: Register, word: u64) -> Option<(Tests, bool)> {
        use Op::*;
        let (int, float) = (i128::from(word as i32), i128::from(word % SIGN));
        // Each value has a rank. These are the least and the greatest of all, and of those that equal the constant.
        let ([least, greatest], [first, last]) = match op {
            IntEq | IntNe | IntLt | IntLe | IntGt | IntGe => ([i32::MIN, i32::MAX].map(i128::from), [int; 2]),
            WordEq | WordNe | WordLt | WordLe | WordGt | WordGe => ([0, u64::MAX.into()], [word.into(); 2]),
            FloatEq | FloatNe | FloatLt | FloatLe | FloatGt | FloatGe if word % SIGN <= INFINITY => {
                let equal = if float == 0 { [-1, 0] } else { [if word < SIGN { float } else { !float }; 2] };
                ([!i128::from(INFINITY), INFINITY.into()], equal)
            }
            _ => return None,
        };
        let (low, high) = match op {
            IntLt | WordLt | FloatLt => (least, first - 1),
            IntLe | WordLe | FloatLe => (least, last),
            IntGt | WordGt | FloatGt => (last + 1, greatest),
            IntGe | WordGe | FloatGe => (first, greatest),
            _ => (first, last),
        };
        let tests = match op.operands().0 {
            _ if low > high || high - low == u64::MAX.into() => return None,
            Kind::Float => Self::of_floats(register, low, high),
            Kind::Int if high - low == u32::MAX.into() => return None,
            Kind::Int => (Self::between(register, (low as u32).into(), (high as u32).into()), None),
            Kind::Bool | Kind::Word | Kind::Str => (Self::between(register, low as u64, high as u64), None),
        };
        Some((tests, !matches!(op, IntNe | WordNe | FloatNe)))
    }

    /// For the floats with ranks from `low` to `high`. A negative one has the inverted bits of its size as its rank.
    fn of_floats(register: Register, low: i128, high: i128) -> Tests {
        let word = |rank: i128| if rank < 0 { SIGN | !rank as u64 } else { rank as u64 };
        let (between, low_word, high_word) = (|low, high| Self::between(register, low, high), word(low), word(high));
        match (low < 0, high < 0) {
            (false, _) => (between(low_word, high_word), None),
            (true, true) => (between(high_word, low_word), None),
            // As words, the positive ones and the negative ones are two ranges. The first test takes in one gap too.
            (true, false) if high_word == INFINITY => (between(0, low_word), Some(between(SIGN, high_word))),
            (true, false) => (between(SIGN, high_word), Some(between(0, low_word))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Word;

    #[test]
    fn a_test_agrees_with_its_operation() {
        use Op::*;
        let ints = [i32::MIN, i32::MIN + 1, -2, -1, 0, 1, 2, i32::MAX - 1, i32::MAX].map(Word::to_word);
        let words = [0, 1, 2, 1 << 31, u32::MAX.into(), 1 << 32, 1 << 63, NEVER - 1, NEVER];
        let floats = [0.0, f32::from_bits(1), 1.0, 1.0_f32.next_up(), f32::MAX, f32::INFINITY, f32::NAN]
            .map(|float| [float.to_word(), (-float).to_word()]);
        let kinds: [(&[Op], &[u64]); 3] = [
            (&[IntEq, IntNe, IntLt, IntLe, IntGt, IntGe], &ints),
            (&[WordEq, WordNe, WordLt, WordLe, WordGt, WordGe, Due], &words),
            (&[FloatEq, FloatNe, FloatLt, FloatLe, FloatGt, FloatGe], floats.as_flattened()),
        ];
        let mut checked = 0;
        for (op, values) in kinds.into_iter().flat_map(|(ops, values)| ops.iter().map(move |&op| (op, values))) {
            for (a, b) in values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))) {
                let due = Some(((RangeTest::due(0), None), true));
                if let Some(((first, second), truth)) = if op == Due { due } else { RangeTest::with_constant(op, 0, b) }
                {
                    let holds = first.holds(&[a], b) && second.is_none_or(|second| second.holds(&[a], b));
                    assert_eq!(holds == truth, op.apply(a, b) != 0, "{op:?} of {a:#x} and {b:#x}");
                    assert_ne!(first.negated().holds(&[a], b), first.holds(&[a], b), "{op:?} of {a:#x} and {b:#x}");
                    checked += 1;
                }
            }
        }
        assert!(checked > 1800, "only {checked} comparisons have a test");
    }
}

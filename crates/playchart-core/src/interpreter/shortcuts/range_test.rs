//! Comparisons in one form, which needs no jump on the operation: whether a key lies in a range.

use crate::interpreter::code::{ELAPSED, Instruction, NOW, Register};
use crate::ops::{NEVER, Op};

/// Reverses the order of the negative floats, so that all floats sort as signed integers do.
const FLOAT_FLIP: u32 = 0x7fff_ffff;

#[derive(Clone, Copy, Debug)]
pub(super) struct RangeTest {
    register: Register,
    /// The bits to invert in a word whose low half is negative.
    flip: u32,
    /// Zero if the clock is a second upper bound for the key, and else all ones.
    ignores_clock: u64,
    low: u64,
    span: u64,
}

#[inline(always)]
fn key(word: u64, flip: u32) -> u64 {
    word ^ u64::from((word as i32 >> 31) as u32 & flip)
}

impl RangeTest {
    pub const ALWAYS: Self = Self { register: 0, flip: 0, ignores_clock: !0, low: 0, span: !0 };

    #[inline(always)]
    pub fn holds(&self, registers: &[u64], now: u64) -> bool {
        let span = self.span.min(now | self.ignores_clock);
        key(registers[self.register as usize], self.flip).wrapping_sub(self.low) <= span
    }

    /// The test of a conditional jump, and the answer on which it jumps.
    pub fn of(jump: Instruction) -> Option<(Self, bool)> {
        let ((test, truth), expect) = match jump {
            Instruction::Branch { from, low, span, inside, .. } => {
                ((Self { register: from, flip: 0, ignores_clock: !0, low, span: span.into() }, true), inside)
            }
            Instruction::CompareWord { op, left, right, expect, .. } => (Self::with_constant(op, left, right)?, expect),
            Instruction::Compare { op: Op::Due, left, right: NOW, expect, .. } => ((Self::due(left), true), expect),
            _ => return None,
        };
        // Only the bytecode fills those registers.
        (test.register > ELAPSED).then_some((test, truth == expect))
    }

    fn due(register: Register) -> Self {
        Self { register, flip: 0, ignores_clock: 0, low: 0, span: NEVER - 1 }
    }

    /// Also gives the answer that means that the comparison is true. `None` if no key makes a difference.
    fn with_constant(op: Op, register: Register, word: u64) -> Option<(Self, bool)> {
        use Op::*;
        let signed = |word, flip| i128::from(key(word, flip) as i32);
        let float = |value: f32| signed(value.to_bits().into(), FLOAT_FLIP);
        let value = f32::from_bits(word as u32);
        // The least and greatest key of all, and of those that equal the constant.
        let (flip, [least, greatest], [first, last]) = match op {
            IntEq | IntNe | IntLt | IntLe | IntGt | IntGe => {
                (0, [i32::MIN, i32::MAX].map(i128::from), [signed(word, 0); 2])
            }
            WordEq | WordNe | WordLt | WordLe | WordGt | WordGe => (0, [0, u64::MAX.into()], [word.into(); 2]),
            FloatEq | FloatNe | FloatLt | FloatLe | FloatGt | FloatGe if !value.is_nan() => {
                let equal = if value == 0.0 { [-0.0, 0.0] } else { [value; 2] };
                (FLOAT_FLIP, [f32::NEG_INFINITY, f32::INFINITY].map(float), equal.map(float))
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
        let truth = !matches!(op, IntNe | WordNe | FloatNe);
        // As words, the negative keys come after the others. A range across zero is then all but one range.
        let (low, high, truth) = match (low < 0, high < 0) {
            (true, false) => (high + 1, low + (1 << 32) - 1, !truth),
            (true, true) => (low + (1 << 32), high + (1 << 32), truth),
            _ => (low, high, truth),
        };
        (low <= high)
            .then(|| (Self { register, flip, ignores_clock: !0, low: low as u64, span: (high - low) as u64 }, truth))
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
                let test = if op == Due { Some((RangeTest::due(0), true)) } else { RangeTest::with_constant(op, 0, b) };
                if let Some((test, truth)) = test {
                    assert_eq!(test.holds(&[a], b) == truth, op.apply(a, b) != 0, "{op:?} of {a:#x} and {b:#x}");
                    checked += 1;
                }
            }
        }
        assert!(checked > 1800, "only {checked} comparisons have a test");
    }
}

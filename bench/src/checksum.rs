//! The checksum that every implementation's actions update, so that their work can be compared.

use playchart::{Call, Host, Signature};

/// The numbers of the states that were entered and exited, folded in order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checksum(pub u32);

impl Checksum {
    #[inline(always)]
    pub fn fold(&mut self, n: i32) {
        self.0 = self.0.wrapping_mul(31).wrapping_add_signed(n);
    }

    #[inline(always)]
    pub fn fold_all<const N: usize>(&mut self, numbers: [i32; N]) {
        numbers.into_iter().for_each(|n| self.fold(n));
    }
}

/// One number for the results of many agents.
pub fn sum_up(values: impl Iterator<Item = u32>) -> u64 {
    values.fold(0, |sum, value| sum.wrapping_mul(1_000_003).wrapping_add(value.into()))
}

/// What the hero's own actions fold in, besides `slash`, which folds its power.
pub const LEAP: i32 = 21;
pub const SHOOT: i32 = 22;
pub const FREEZE: i32 = 23;
pub const THAW: i32 = 24;

impl Host for Checksum {
    fn lookup(&self, signature: &Signature) -> Option<u32> {
        let actions = ["mark(int)", "slash(int)", "leap()", "shoot()", "freeze_pose()", "thaw_pose()"];
        actions.iter().position(|&action| action == signature.to_string()).map(|id| id as u32)
    }

    #[inline]
    fn act(&mut self, call: Call<'_>) {
        self.fold(match call.id() {
            0 | 1 => call.arg(0),
            2 => LEAP,
            3 => SHOOT,
            4 => FREEZE,
            _ => THAW,
        });
    }
}

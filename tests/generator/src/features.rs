//! The parts of the language that a generated chart uses.

use crate::Rng;

/// What a chart may use. Each has only some, so that plans which lack a part of the run time are tested too.
#[derive(Clone, Copy)]
pub(crate) enum Feature {
    Time,
    Polls,
    Stacks,
    Locks,
    Held,
    Raises,
    Updates,
    History,
    Draws,
    Queries,
    Enums,
    Patterns,
    Private,
    Lets,
    Tags,
    Tasks,
    Pace,
    Ago,
    /// `replace`, `pop to`, `best`, arguments for an outer state, `came_from` and `going_to`.
    MoreMoves,
}

#[derive(Clone, Copy)]
pub(crate) struct Features([bool; Feature::MoreMoves as usize + 1]);

impl Features {
    /// Those of the chart of this seed. One chart in five has none from `Enums` on.
    pub fn of(seed: u64) -> Self {
        let rng = &mut Rng(seed.rotate_left(17) ^ 0xfea7);
        let (earlier, later) = (rng.pick(&[35, 70, 95]), rng.pick(&[0, 30, 60, 60, 90]));
        Self(std::array::from_fn(|at| rng.percent(if at < Feature::Enums as usize { earlier } else { later })))
    }

    pub fn has(self, feature: Feature) -> bool {
        self.0[feature as usize]
    }
}

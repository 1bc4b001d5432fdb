//! A crowd's tick on rayon's threads.

use core::time::Duration;

use playchart_core::Word;
use playchart_core::crowd::{Columns, PAGE, Page, Tick, tick_pages};
use playchart_core::runtime::Plays;

use super::Crowd;
use crate::{CrowdGame, Fault, Member};

/// A game's data with one element for each agent index, which a parallel tick cuts into parts: a slice, or a tuple.
pub trait Arrays: Send + Sized {
    /// The elements before `index`, and the rest. `index` may lie past the end.
    fn split_at(self, index: usize) -> (Self, Self);
}

impl<T: Send> Arrays for &mut [T] {
    fn split_at(self, index: usize) -> (Self, Self) {
        self.split_at_mut(index.min(self.len()))
    }
}

impl<T: Sync> Arrays for &[T] {
    fn split_at(self, index: usize) -> (Self, Self) {
        <[T]>::split_at(self, index.min(self.len()))
    }
}

impl Arrays for () {
    fn split_at(self, _: usize) -> (Self, Self) {
        ((), ())
    }
}

macro_rules! tuples {
    ($(($($array:ident $at:tt),+))*) => {$(
        impl<$($array: Arrays),+> Arrays for ($($array,)+) {
            fn split_at(self, index: usize) -> (Self, Self) {
                let halves = ($(self.$at.split_at(index),)+);
                (($(halves.$at.0,)+), ($(halves.$at.1,)+))
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

impl<M: Member> Crowd<M> {
    /// Does what [`Self::tick`] does, on the threads of the current rayon pool. Needs the feature `parallel`.
    ///
    /// The game's `arrays` are cut along with the agents, and `game` makes a game for each part. The parts are the same
    /// for any number of threads, and so is the result. [`CrowdGame::act_for`] gives each agent's index in its part.
    ///
    /// # Errors
    /// As for [`Self::tick`].
    pub fn par_tick<A: Arrays, G: CrowdGame>(
        &mut self,
        dt: Duration,
        arrays: A,
        game: impl Fn(A) -> G + Sync,
    ) -> Result<(), Fault>
    where
        M::Chart: Plays<G>,
    {
        self.herd.tick_with(dt.to_word(), |chart, _, pages, tick| divide(chart, pages, tick, arrays, &game))
    }
}

fn divide<B: Columns + Plays<G>, A: Arrays, G: CrowdGame>(
    chart: &B,
    pages: &mut [Page<B>],
    tick: Tick,
    arrays: A,
    game: &(impl Fn(A) -> G + Sync),
) {
    match pages {
        [] => {}
        [page] if page.is_asleep(tick) => {}
        [_] => tick_pages(pages, chart, &mut chart.worker(), &mut game(arrays), tick),
        _ => {
            let (first, second) = pages.split_at_mut(pages.len() / 2);
            let parts = arrays.split_at(first.len() * PAGE);
            rayon::join(|| divide(chart, first, tick, parts.0, game), || divide(chart, second, tick, parts.1, game));
        }
    }
}

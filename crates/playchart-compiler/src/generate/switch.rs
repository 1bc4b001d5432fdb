//! A plan's switches.
//!
//! The Rust compiler makes a jump table of most matches, and a processor predicts its indirect jump badly unless the
//! calls before it repeat exactly. A few comparisons are predicted from just the branches that matter to them, such as
//! the one that made the last move. So a small switch is printed as a binary search.

use std::fmt::{self, Formatter};

use playchart_core::plan::{Place, Range, Stmt};

use super::Printer;
use super::procs::pattern;

/// With more arms than this, a search is too deep to beat a table.
const MOST_SEARCHED_ARMS: usize = 16;
/// So few arms are tested one after another.
const FEW_ARMS: usize = 2;

type Arm<'a> = (Range, &'a [Stmt]);

impl Printer<'_> {
    pub(super) fn switch(
        &self,
        out: &mut Formatter<'_>,
        place: Place,
        arms: &[(Range, Vec<Stmt>)],
        otherwise: &[Stmt],
    ) -> fmt::Result {
        let word = self.place(place);
        let mut arms: Vec<Arm<'_>> = arms.iter().map(|(range, body)| (*range, &body[..])).collect();
        let ways = arms.len() + usize::from(!otherwise.is_empty());
        // Where it is inlined, a match on the event often becomes a look-up with no branch at all.
        let may_vanish = matches!(place, Place::Local(_)) && self.offers_only_in_send();
        if may_vanish || !(FEW_ARMS + 1..=MOST_SEARCHED_ARMS).contains(&ways) {
            return self.matching(out, &word, &arms, "", otherwise);
        }
        if let Some(low) =
            arms.iter().try_fold(0, |next, (range, _)| range.high.checked_add(1).filter(|_| range.low == next))
        {
            // They leave no gaps, so comparisons alone find the arm.
            arms.push((Range { low, ..Range::ALL }, otherwise));
            return search(out, &word, &arms, 1, &|out, last| self.block(out, last[0].1));
        }
        let label = self.searches.replace(self.searches.get() + 1);
        let leave = format!("break 's{label};");
        writeln!(out, "'s{label}: {{")?;
        search(out, &word, &arms, FEW_ARMS, &|out, last| self.matching(out, &word, last, &leave, &[]))?;
        self.block(out, otherwise)?;
        writeln!(out, "}}")
    }

    /// A plain `match`, with `end` after each arm.
    fn matching(
        &self,
        out: &mut Formatter<'_>,
        word: &str,
        arms: &[Arm<'_>],
        end: &str,
        otherwise: &[Stmt],
    ) -> fmt::Result {
        writeln!(out, "match {word} {{")?;
        for &(range, body) in arms {
            writeln!(out, "{} => {{", pattern(range))?;
            self.block(out, body)?;
            writeln!(out, "{end}}}")?;
        }
        self.braced(out, "_ =>", otherwise)?;
        writeln!(out, "}}")
    }
}

/// Halves the arms until there are `most` at most, and has `last` print those.
fn search(
    out: &mut Formatter<'_>,
    word: &str,
    arms: &[Arm<'_>],
    most: usize,
    last: &dyn Fn(&mut Formatter<'_>, &[Arm<'_>]) -> fmt::Result,
) -> fmt::Result {
    if arms.len() <= most {
        return last(out, arms);
    }
    let (below, above) = arms.split_at(arms.len() / 2);
    writeln!(out, "if {word} < {} {{", above[0].0.low)?;
    search(out, word, below, most, last)?;
    writeln!(out, "}} else {{")?;
    search(out, word, above, most, last)?;
    writeln!(out, "}}")
}

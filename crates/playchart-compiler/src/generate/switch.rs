//! A plan's switches.
//!
//! The Rust compiler makes a jump table of most matches, and a processor predicts its indirect jump badly unless the
//! calls before it repeat exactly. A few comparisons are predicted from just the branches that matter to them, such as
//! the one that made the last move. So a small switch is printed as a binary search.
//!
//! The Rust compiler's time for one function grows faster than its length. So a huge switch is cut into closures.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use playchart_core::plan::{Label, Place, Range, Stmt};

use super::Printer;
use super::procs::pattern;

/// With more arms than this, a search is too deep to beat a table.
const MOST_SEARCHED_ARMS: usize = 16;
/// So few arms are tested one after another.
const FEW_ARMS: usize = 2;
/// A switch with more arms is cut into parts that have this many.
const MOST_ARMS_IN_A_PART: usize = 48;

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
        if arms.len() > 2 * MOST_ARMS_IN_A_PART {
            return self.in_parts(out, &word, &arms, otherwise);
        }
        let ways = arms.len() + usize::from(!otherwise.is_empty());
        // Where it is inlined, a match on the event often becomes a look-up with no branch at all.
        let may_vanish = matches!(place, Place::Local(_)) && self.plan.needs.offers_only_in_send();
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

    /// Each part gives 0 if it has no arm for the word, 1 after an arm, or 2 more than the label to which that broke.
    fn in_parts(&self, out: &mut Formatter<'_>, word: &str, arms: &[Arm<'_>], otherwise: &[Stmt]) -> fmt::Result {
        writeln!(out, "match match {word} {{")?;
        for part in arms.chunks(MOST_ARMS_IN_A_PART) {
            let labels = outer_labels(part);
            let range = Range { low: part[0].0.low, high: part[part.len() - 1].0.high };
            writeln!(out, "{} => not_inlined(|| {{", pattern(range))?;
            labels.iter().try_for_each(|label| writeln!(out, "'b{label}: {{"))?;
            self.matching(out, word, part, "return 1;", &[])?;
            writeln!(out, "return 0;")?;
            labels.iter().rev().try_for_each(|label| writeln!(out, "}}\nreturn {};", label + 2))?;
            writeln!(out, "}}),")?;
        }
        writeln!(out, "_ => 0,\n}} {{")?;
        self.braced(out, "0 =>", otherwise)?;
        outer_labels(arms).iter().try_for_each(|label| writeln!(out, "{} => break 'b{label},", label + 2))?;
        writeln!(out, "_ => {{}}\n}}")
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

/// The blocks around some arms to which those break.
fn outer_labels(arms: &[Arm<'_>]) -> Vec<Label> {
    let (mut broken, mut inner) = (BTreeSet::new(), BTreeSet::new());
    for stmt in arms.iter().flat_map(|arm| arm.1) {
        stmt.each(&mut |stmt| match stmt {
            Stmt::Break(label) => _ = broken.insert(*label),
            Stmt::Block(label, _) => _ = inner.insert(*label),
            _ => {}
        });
    }
    broken.difference(&inner).copied().collect()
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

//! Simplifies a value by what is known.

use playchart_core::ops::Op;
use playchart_core::plan::{Expr, Kind, Place};

use super::facts::Facts;
use super::{Frame, Specializer, TooBig};

impl Specializer<'_> {
    pub(super) fn fold_all(&mut self, values: &[Expr], frame: &Frame, facts: &Facts) -> Result<Vec<Expr>, TooBig> {
        values.iter().map(|value| self.fold(value, frame, facts)).collect()
    }

    pub(super) fn fold(&mut self, value: &Expr, frame: &Frame, facts: &Facts) -> Result<Expr, TooBig> {
        self.spend(1)?;
        Ok(match value {
            Expr::Const(..) | Expr::Now | Expr::Elapsed | Expr::EventValue(..) => value.clone(),
            Expr::Read(place) => match facts.of(frame.place(*place)) {
                known if known.low == known.high => Expr::Const(self.kind_of(*place), known.low),
                _ => Expr::Read(frame.place(*place)),
            },
            Expr::Within(place, range) => match facts.of(frame.place(*place)) {
                known if range.covers(known) => Expr::boolean(true),
                known if range.overlap(known).is_none() => Expr::boolean(false),
                _ => Expr::Within(frame.place(*place), *range),
            },
            Expr::Chain(first, links) => {
                self.spend(links.len())?;
                let mut left = self.fold(first, frame, facts)?;
                for (op, right) in links {
                    let right = right.as_ref().map(|right| self.fold(right, frame, facts)).transpose()?;
                    left = match left.constant().zip(right.as_ref().map_or(Some(0), Expr::constant)) {
                        Some((a, b)) => Expr::Const(op.result(), op.apply(a, b)),
                        None if *op == Op::Not => left.negated(),
                        None => left.then(*op, right),
                    };
                }
                left
            }
            Expr::All(terms) => self.fold_logic(terms, false, frame, facts)?,
            Expr::Any(terms) => self.fold_logic(terms, true, frame, facts)?,
            Expr::Query(query, args) => Expr::Query(*query, self.fold_all(args, frame, facts)?),
            Expr::Random(kind, bounds) => Expr::Random(
                *kind,
                Box::new([self.fold(&bounds[0], frame, facts)?, self.fold(&bounds[1], frame, facts)?]),
            ),
            // A call inside a value only reads, so it costs no facts.
            Expr::Call(callee, argument) => {
                Expr::Call(self.request(*callee), Box::new(self.fold(argument, frame, facts)?))
            }
        })
    }

    fn kind_of(&self, place: Place) -> Kind {
        if let Place::Slot(slot) = place { self.plan.slots[slot.index()].kind } else { Kind::Word }
    }

    /// `decisive` is the truth that ends the evaluation: false for `All`, true for `Any`.
    fn fold_logic(&mut self, terms: &[Expr], decisive: bool, frame: &Frame, facts: &Facts) -> Result<Expr, TooBig> {
        let mut kept = Vec::new();
        for term in terms {
            match self.fold(term, frame, facts)? {
                term if term == Expr::boolean(!decisive) => {}
                term if term == Expr::boolean(decisive) => {
                    if !kept.iter().any(draws) {
                        kept.clear();
                    }
                    kept.push(term);
                    break;
                }
                term => kept.push(term),
            }
        }
        Ok(match kept.len() {
            0 => Expr::boolean(!decisive),
            1 => kept.remove(0),
            _ if decisive => Expr::Any(kept),
            _ => Expr::All(kept),
        })
    }
}

/// Whether evaluating it moves the random generator, which is the only effect that a value can have.
pub(super) fn draws(value: &Expr) -> bool {
    let mut found = false;
    value.each(&mut |part| found |= matches!(part, Expr::Random(..)));
    found
}

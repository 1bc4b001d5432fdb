//! Finds what is legal in a chart but is most likely a mistake.
//!
//! A claim that something *never* happens is proved from structure. A claim that it *can* happen is first suspected from
//! structure, and then seen on the interpreter by `witness`.

mod allow;
mod arguments;
mod discarded;
mod division;
mod locked;
mod loops;
mod renamed;
mod results;
mod shadowed;
mod stale;
mod stranded;
mod transitions;
mod undone;
mod unreachable;
mod unused;
mod warning;
mod weights;
mod witness;

use playchart_compiler::model::Model;

use self::allow::Allowances;
pub use self::warning::Warning;
use crate::structure::{Facts, GameValues};
use crate::subject::write_out;

enum Lint {
    /// It looks at the declarations as they are written.
    Names(fn(&Model) -> Vec<Warning>),
    /// It looks at what the chart can do.
    Behaviour(fn(&Facts<'_>) -> Vec<Warning>),
}

const LINTS: [(&str, Lint); 15] = [
    ("unreachable-state", Lint::Behaviour(unreachable::states)),
    ("shadowed-rule", Lint::Behaviour(shadowed::find)),
    ("impossible-rule", Lint::Behaviour(unreachable::rules)),
    ("unused", Lint::Names(unused::find)),
    ("endless-loop", Lint::Behaviour(loops::find)),
    ("discarded-stack", Lint::Behaviour(discarded::find)),
    ("stranded-pop", Lint::Behaviour(stranded::find)),
    ("integer-division", Lint::Behaviour(division::find)),
    ("locked-damage", Lint::Behaviour(locked::find)),
    ("undone-move", Lint::Behaviour(undone::find)),
    ("zero-weights", Lint::Behaviour(weights::find)),
    ("missing-argument", Lint::Behaviour(arguments::find)),
    ("stale-timer", Lint::Behaviour(stale::find)),
    ("unhandled-result", Lint::Behaviour(results::find)),
    ("ignored-was", Lint::Names(renamed::find)),
];

/// Every warning for a chart and its sub-charts that no comment allows, in the order of the files.
pub fn lint(model: &Model) -> Vec<Warning> {
    playchart_compiler::with_deep_stack(|| {
        let (names, written_out) = (LINTS.map(|lint| lint.0), write_out(model));
        let facts = written_out.as_ref().map(|model| Facts::new(model, GameValues::AnyNumber));
        let find = |lint| match lint {
            Lint::Names(find) => find(model),
            Lint::Behaviour(find) => facts.as_ref().map(find).unwrap_or_default(),
        };
        let (allowances, unknown) = Allowances::new(model, &names);
        let found = LINTS.map(|(name, lint)| (name, find(lint))).into_iter().chain([("unused", unknown)]);
        let found = found.flat_map(|(name, all)| all.into_iter().map(move |warning| Warning { name, ..warning }));
        let mut warnings: Vec<_> = found.filter(|warning| !allowances.allow(warning)).collect();
        warnings.sort_by_key(|warning| (warning.span, warning.name));
        // The copies of a sub-chart share their places.
        warnings.dedup_by_key(|warning| (warning.span, warning.name));
        warnings
    })
}

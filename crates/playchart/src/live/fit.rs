//! Gives a loaded chart the ids of a compiled one, if the game's code can follow the difference.

use std::sync::{Arc, Mutex};

use playchart_core::interpreter::Bound;
use playchart_core::outline::{Outline, ValueInfo};

use crate::chart::Version;
use crate::follow::{Follower, lock};
use crate::ids::Ids;
use crate::{Chart, Error, EventId, InputId, StateId, VarId};

/// `ids` lead from the compiled chart to the one that the game ran last.
pub(crate) fn fit(edited: &Bound, ids: &Ids, compiled: &Outline) -> Result<Arc<Version>, Error> {
    let ids = ids.followed_by(&edited.image.outline);
    check_edit(compiled, &edited.image.outline, &ids)?;
    Ok(Version::new(edited.to_host(compiled)?, Arc::new(ids)))
}

/// What a chart has been fitted to, so that machines which take it up one at a time share the work and the memory.
#[derive(Default)]
pub(crate) struct Fitted(Mutex<Vec<Fitting>>);

const MOST_FITTINGS: usize = 8;

struct Fitting {
    compiled: &'static Outline,
    after: Option<Arc<Ids>>,
    version: Arc<Version>,
}

impl Chart {
    /// This chart for a live machine, whose ids are `after` if it has run another.
    pub(super) fn fitted_to(&self, compiled: &'static Outline, after: Option<&Arc<Ids>>) -> Result<Self, Error> {
        let mut fitted = lock(&self.version.fitted.0);
        let known = fitted.iter().find(|known| {
            let is_result = after.is_some_and(|ids| Arc::ptr_eq(ids, &known.version.ids));
            std::ptr::eq(known.compiled, compiled)
                && (is_result || known.after.as_ref().map(Arc::as_ptr) == after.map(Arc::as_ptr))
        });
        let version = match known {
            Some(known) => known.version.clone(),
            None => {
                let version =
                    fit(self.bound(), &after.cloned().unwrap_or_else(|| Ids::new(compiled).into()), compiled)?;
                // A game that goes to and fro between two charts has new ids each time.
                if fitted.len() == MOST_FITTINGS {
                    fitted.remove(0);
                }
                fitted.push(Fitting { compiled, after: after.cloned(), version: version.clone() });
                version
            }
        };
        drop(fitted);
        let Some(path) = self.follower.as_ref().and_then(Follower::path) else {
            return Ok(Self { version, follower: None });
        };
        // A new machine joins the others on that file. One that migrates has asked for this very chart.
        let shared = Follower::open_live(Some(&path), compiled, || version.clone());
        Ok(if after.is_none() { shared } else { Self { version, follower: shared.follower.map(Follower::caught_up) } })
    }
}

/// Refuses an edit that the game's compiled code cannot follow. `ids` lead from the compiled chart to the edited one.
fn check_edit(compiled: &Outline, edited: &Outline, ids: &Ids) -> Result<(), Error> {
    let mut causes = Vec::new();
    let mut compare = |what: &str, before: String, after: Option<String>| match after {
        None => causes.push(format!("the {what} `{before}` is gone")),
        Some(after) if after != before => causes.push(format!("the {what} `{before}` is now `{after}`")),
        Some(_) => {}
    };
    for (id, event) in (0..).zip(compiled.events.iter()) {
        compare("event", event.to_string(), ids.event(EventId(id)).map(|own| edited.events[own.index()].to_string()));
    }
    let declared = |value: &ValueInfo, ty| format!("{}: {ty}", compiled.full_name(value));
    for (id, input) in (0..).zip(compiled.inputs.iter()) {
        compare("input", declared(input, input.ty), ids.input(InputId(id)).map(|now| declared(input, now.ty)));
    }
    // The variables of a state that is gone are simply never there.
    let has_state = |var: &ValueInfo| var.state == StateId::CHART || ids.state(var.state).is_some();
    for (id, var) in (0..).zip(compiled.vars.iter()).filter(|(_, var)| has_state(var)) {
        let now = ids.var(VarId(id)).map(|own| declared(var, edited.vars[own.index()].ty));
        compare("variable", declared(var, var.ty), now);
    }
    for function in edited.functions.iter().filter(|function| !compiled.functions.contains(function)) {
        let what = if function.result().is_some() { "query" } else { "action" };
        causes.push(match compiled.functions.iter().find(|before| before.name() == function.name()) {
            Some(before) => format!("the {what} `{before}` is now `{function}`"),
            None => format!("the {what} `{function}` is new"),
        });
    }
    if causes.is_empty() {
        return Ok(());
    }
    let name = &edited.states[0].name;
    Err(Error::new(format_args!("rebuild the game to take up this edit to `{name}`: {}", causes.join("; "))))
}

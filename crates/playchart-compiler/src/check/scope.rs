//! What an expression may use, where it stands.

use std::collections::HashMap;

use playchart_core::outline::{StateId, VarId};

use super::operators::Typed;
use super::{Checker, CopyId};
use crate::model::Summary;
use crate::source::Span;

/// The names that a rule gives to its event's values or its task's result, with their places. After an error such a
/// name stands for nothing.
pub(super) type Bindings<'a> = HashMap<&'a str, (Option<Typed>, Span)>;

#[derive(Clone, Copy)]
pub(super) struct Scope<'a, 's> {
    pub copy: CopyId,
    pub state: StateId,
    pub bindings: Option<&'s Bindings<'a>>,
    pub site: Site,
    /// Only constants are allowed.
    pub constant: bool,
    /// A back end may evaluate it any number of times, so it must not draw.
    pub is_condition: bool,
}

/// The part of a chart that an expression is in, where that allows or forbids something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Other,
    /// The first value of this variable. That one and later ones have none yet.
    FirstValue(VarId),
    Update,
    /// Any other hook.
    StepHook,
    /// The block of a rule that has a move.
    Transition,
    Score,
    Let,
    TagSetting,
    Pace,
    TaskArguments,
}

/// What some sites forbid.
#[derive(Clone, Copy)]
pub(super) enum Use {
    Random,
    Query,
    Clock,
    Tag,
    /// `came_from` or `going_to`.
    Step,
}

impl Scope<'_, '_> {
    pub fn new(copy: CopyId, state: StateId) -> Self {
        Self { copy, state, bindings: None, site: Site::Other, constant: false, is_condition: false }
    }

    pub fn constant(copy: CopyId) -> Self {
        Self { constant: true, ..Self::new(copy, StateId::CHART) }
    }

    pub fn at(self, site: Site) -> Self {
        Self { site, ..self }
    }

    pub fn binding(&self, name: &str) -> Option<&(Option<Typed>, Span)> {
        self.bindings?.get(name)
    }

    /// If it forbids this use: where that is, and what to do.
    fn forbids(&self, used: Use) -> Option<(&'static str, &'static str)> {
        const DRAW_FIRST: &str = "draw into a `var`, and use that here";
        Some(match (used, self.site) {
            (Use::Random, Site::Let) => ("in a `let`", "a `let` is worked out at each use; draw into a `var` instead"),
            (Use::Random, Site::TagSetting) => ("in a tag's setting", DRAW_FIRST),
            (Use::Random, Site::Pace) => ("in a `pace`", DRAW_FIRST),
            (Use::Random, Site::Score) => ("in a score of a rule's `best`", DRAW_FIRST),
            (Use::Random, Site::TaskArguments) => ("in the arguments of a `run`", DRAW_FIRST),
            (Use::Random, _) if self.is_condition => (
                "in a guard, a `when`, a `lock`, an `always` or a `reachable`",
                "a condition is looked at again and again; draw into a `var` in `enter`, and test that",
            ),
            (Use::Query, Site::TagSetting) => {
                ("in a tag's setting", "a tag is read with no game at hand; use an `input`")
            }
            (Use::Query, Site::Pace) => ("in a `pace`", "have the game write the value to an `input`"),
            (Use::Clock, Site::Pace) => {
                ("in a `pace`", "a speed changes only in a step; have a timer change a `var` or a state")
            }
            (Use::Tag, Site::FirstValue(_)) => ("in a variable's first value", "assign it in `enter` instead"),
            (Use::Tag, Site::Transition) => (
                "in the block of a rule that has a transition",
                "the states have exited by then; pass the value to the target as an argument",
            ),
            (Use::Step, site) if site != Site::StepHook => {
                ("here", "use it in `enter`, `exit`, `suspend` or `resume`; elsewhere there is `active(State)`")
            }
            _ => return None,
        })
    }
}

impl Checker<'_> {
    /// Reports `what` if the scope forbids it.
    pub(super) fn permit(
        &mut self,
        used: Use,
        what: impl FnOnce() -> String,
        span: Span,
        scope: &Scope<'_, '_>,
    ) -> Option<()> {
        scope
            .forbids(used)
            .map_or(Some(()), |(site, help)| self.error(span, format!("{} is not allowed {site}", what()), help))
    }

    /// The same for all that a `let` or a tag reads.
    pub(super) fn permit_all(&mut self, name: &str, summary: Summary, span: Span, scope: &Scope<'_, '_>) -> Option<()> {
        let uses = [
            (summary.asks, Use::Query, "a query"),
            (summary.reads_clock, Use::Clock, "`time`, `since` or `ago`"),
            (summary.reads_tag, Use::Tag, "a tag"),
        ];
        for (_, used, what) in uses.into_iter().filter(|it| it.0) {
            self.permit(used, || format!("`{name}` reads {what}, which"), span, scope)?;
        }
        match (scope.site, summary.last_var) {
            (Site::FirstValue(own), Some(read)) if read >= own => {
                let message =
                    format!("`{name}` reads `{}`, which has no value yet", self.model.vars[read.index()].name.text);
                self.error(span, message, "a `var` starts from earlier ones only; move it up")
            }
            _ => Some(()),
        }
    }
}

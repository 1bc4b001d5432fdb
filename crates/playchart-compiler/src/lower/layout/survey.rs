//! Finds what a chart uses, of the run time and of each state.

use std::collections::BTreeSet;

use playchart_core::plan::{Kind, Life};
use playchart_core::runtime::Needs;

use super::Layout;
use crate::lower::wake;
use crate::model::{Expr, History, Initial, Model, Move, StateKind, Stmt, Trigger};

/// What the chart reads of one state.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    pub time: bool,
    pub since: bool,
    pub came_from: bool,
    pub going_to: bool,
    pub history: bool,
    pub deep_history: bool,
    pub pushed: bool,
    pub pushed_children: u32,
}

impl Layout {
    /// Gives what it reads of each state, and the sequences that it reads.
    pub(super) fn survey(&mut self, model: &Model) -> (Vec<Uses>, BTreeSet<u32>) {
        let mut uses = vec![Uses::default(); model.states.len()];
        let (mut draws, mut queue, mut sequences) = (false, false, BTreeSet::new());
        model.each_stmt(&mut |stmt| queue |= matches!(stmt, Stmt::Raise(..)));
        model.each_expr(&mut |value| match *value {
            Expr::Time(state) => uses[state.index()].time = true,
            Expr::Since(state) => uses[state.index()].since = true,
            Expr::CameFrom(state) => uses[state.index()].came_from = true,
            Expr::GoingTo(state) => uses[state.index()].going_to = true,
            Expr::Ago(sequence) => _ = sequences.insert(sequence),
            Expr::Random(..) => draws = true,
            _ => {}
        });
        let uses_history = |uses: &mut Uses, history: History| {
            uses.history = true;
            uses.deep_history |= history.deep;
        };
        for rule in &model.rules {
            for target in rule.targets() {
                target.history.into_iter().for_each(|history| uses_history(&mut uses[target.state.index()], history));
                uses[target.state.index()].pushed |= matches!(rule.movement, Some(Move::Push(_)));
            }
        }
        for (id, state) in model.each_state() {
            match state.initial {
                Initial::History(history) => uses_history(&mut uses[id.index()], history),
                Initial::Random(_) => draws = true,
                _ => {}
            }
            if uses[state.parent.index()].deep_history {
                uses_history(&mut uses[id.index()], History { deep: true, fallback: None });
            }
            uses[state.parent.index()].pushed_children += u32::from(uses[id.index()].pushed);
        }
        self.generator = draws.then(|| self.add(Kind::Word, Life::Machine, 0));

        let timers = model.rules.iter().any(|rule| rule.timer().is_some());
        let buffers = model.events.iter().any(|event| event.buffer.is_some());
        self.has_deadlines = timers || buffers;
        let polls = model.rules.iter().any(|rule| rule.is_polled());
        let (paces, marks) = (model.states.iter().any(|state| state.pace.is_some()), !sequences.is_empty());
        let held = buffers || model.states.iter().any(|state| !state.defers.is_empty());
        self.needs = Needs {
            clock: self.has_deadlines || paces || marks || uses.iter().any(|uses| uses.time || uses.since),
            timers,
            delays: model.rules.iter().any(|rule| matches!(rule.trigger, Trigger::WhenFor(_))),
            paces,
            polls,
            wakes: false,
            listens: marks || model.rules.iter().any(|rule| rule.listens),
            asks: (marks && (polls || held)) || wake::asks(model, polls, held),
            queue,
            held,
            buffers,
            choice: false,
            finishes: model.states[0].children.iter().any(|&child| model.state(child).kind == StateKind::Final),
            snap: model.counts_frames.then_some(model.frame),
            event_values: model.events.iter().map(|event| event.params.len()).max().unwrap_or(0),
        };
        (uses, sequences)
    }
}

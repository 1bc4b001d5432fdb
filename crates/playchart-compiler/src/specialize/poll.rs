//! Tunes a poll that is small enough to be copied into each settle.
//!
//! After an input has changed, the processor guesses wrong at about every second branch of a poll. So one that tests
//! `bool` inputs becomes a single switch on those and the state together, where it can be wrong only once.

use std::collections::BTreeSet;

use playchart_core::ops::Op;
use playchart_core::outline::{SlotId, StateId};
use playchart_core::plan::{Expr, Kind, Life, Place, Plan, Proc, ProcId, RESULT, Range, Stmt};
use playchart_core::runtime::{Entry, Verdict};

use super::facts::Facts;
use super::prune::prune;
use super::{Path, Signals, Specializer};

const MOST_STATEMENTS: usize = 150;

/// Says whether the poll of a specialized plan is small. If so, it becomes a table or else loses its screen.
pub fn tune_small_poll(plan: &mut Plan) -> bool {
    let poll = plan.program.entries.iter().find(|entry| entry.0 == Entry::Poll).map(|entry| entry.1 as usize);
    if !plan.needs.offers_only_in_send() || !poll.is_none_or(|id| is_small(&plan.program.procs[id])) {
        return false;
    }
    plan.program.entries.retain(|entry| entry.0 != Entry::Screen);
    for id in plan.program.callees_first(&plan.program.entries) {
        plan.program.add_stored_states_of_callees(id);
    }
    if let Some(id) = poll
        && let Some((table, screen)) = tabulate(plan, &plan.program.procs[id])
    {
        plan.program.entries.push((Entry::Screen, plan.program.procs.len() as ProcId));
        plan.program.procs.push(screen);
        plan.program.procs[id] = table;
    }
    true
}

/// Signals do not count, since the Rust compiler removes them.
fn is_small(poll: &Proc) -> bool {
    let mut statements = 0;
    poll.each_stmt(&mut |stmt| statements += usize::from(!matches!(stmt, Stmt::Signal(_))));
    statements <= MOST_STATEMENTS
}

/// The poll as one switch, and a screen that tests one bit. `None` if it tests no flag, or would not stay small.
fn tabulate(plan: &Plan, poll: &Proc) -> Option<(Proc, Proc)> {
    let (states, flags) = (&plan.outline.states, tested_flags(plan, poll));
    if flags.is_empty() || states.len() > 64_usize.unbounded_shr(flags.len() as u32) {
        return None;
    }
    let cell = plan.outline.state(StateId::CHART).cell;
    let leaves = (0..states.len() as u32).filter(|&id| plan.outline.is_chart_leaf(StateId(id)));
    let key = Place::Local(poll.locals);
    let mut specializer = Specializer {
        copies: (0..plan.program.procs.len() as ProcId).map(Some).collect(),
        locals: poll.locals + 1,
        ..Specializer::new(plan, Signals::Kept, 0)
    };
    let (mut arms, mut next_keys, mut idle_keys) = (Vec::new(), Vec::new(), 0);
    for word in leaves.flat_map(|leaf| u64::from(leaf) << flags.len()..u64::from(leaf + 1) << flags.len()) {
        let mut facts = Facts::default();
        facts.set(Place::Slot(cell), Range::only(word >> flags.len()));
        for (bit, &flag) in flags.iter().rev().enumerate() {
            facts.set(Place::Slot(flag), Range::only(word >> bit & 1));
        }
        let Path { body, facts } = specializer.whole(poll, facts);
        idle_keys |= u64::from(finds_nothing(&prune(plan, body.clone(), true, false))) << word;
        let leaf = facts.map(|facts| facts.of(Place::Slot(cell))).filter(|leaf| leaf.low == leaf.high);
        let next_key = leaf.map(|leaf| (leaf.low << flags.len()) + word % (1 << flags.len()));
        // An arm that keeps its key may have taken no step.
        next_keys.push(next_key.filter(|&next_key| next_key != word));
        arms.push((Range::only(word), body));
    }
    // An arm that always moves to an idle key says so, which spares the settle its last poll.
    for ((_, body), next) in arms.iter_mut().zip(next_keys) {
        if next.is_some_and(|next| idle_keys >> next & 1 == 1) {
            let result = Place::Local(RESULT);
            body.push(Stmt::Set(result, Expr::Read(result).with(Op::WordAdd, Expr::word(Verdict::LAST))));
        }
    }
    let read = |slot| Expr::Read(Place::Slot(slot));
    let word = flags.iter().fold(read(cell), |word, &flag| {
        word.with(Op::WordMul, Expr::word(2)).with(Op::WordAdd, read(flag).then(Op::BoolToWord, None))
    });
    let is_idle = Expr::word(idle_keys).with(Op::HasBit, word.clone()).then(Op::BoolToWord, None);
    let screen = prune(plan, vec![Stmt::Set(Place::Local(RESULT), is_idle)], true, false);
    let table = prune(plan, vec![Stmt::Set(key, word), Stmt::Switch(key, arms, Vec::new())], poll.returns, false);
    is_small(&table).then_some((table, screen))
}

fn finds_nothing(poll: &Proc) -> bool {
    let nothing = Stmt::Set(Place::Local(RESULT), Expr::word(Verdict::NONE.0));
    poll.body.iter().all(|stmt| matches!(stmt, Stmt::Signal(_)) || *stmt == nothing)
}

/// The `bool` inputs that its branches depend on. Nothing changes an input during a call.
fn tested_flags(plan: &Plan, poll: &Proc) -> Vec<SlotId> {
    let mut flags = BTreeSet::new();
    let mut note = |part: &Expr| {
        if let Expr::Read(Place::Slot(id)) = *part
            && let slot = &plan.slots[id.index()]
            && (slot.kind, slot.life) == (Kind::Bool, Life::Machine)
        {
            flags.insert(id);
        }
    };
    poll.each_stmt(&mut |stmt| {
        if let Stmt::If(condition, ..) = stmt {
            condition.each(&mut note);
        }
    });
    flags.into_iter().collect()
}

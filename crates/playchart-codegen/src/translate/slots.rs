//! A plan's slots as fields, named so that they make sense in a debugger.

use std::collections::{BTreeSet, HashSet};

use playchart_core::outline::{Length, SlotId, StateId};
use playchart_core::plan::{Life, Plan, Slot};

use crate::code::{Expr, Field, Function, Inline, Shape, Stmt, Ty};
use crate::words::normalized;

pub fn slot_type(slot: &Slot) -> Ty {
    if slot.holds_state { Ty::State } else { slot.kind.into() }
}

/// Each begins with a word that no field of the run time begins with.
pub fn names(plan: &Plan) -> Vec<String> {
    let outline = &plan.outline;
    let mut names = vec![None; plan.slots.len()];
    let mut name = |slot: Option<SlotId>, role: &str, of: &str| {
        if let Some(slot) = slot {
            names[slot.index()].get_or_insert_with(|| normalized(&format!("{role}_{of}")));
        }
    };
    // States that exclude each other share some slots, so those are named for none of them.
    let region = |state| &outline.state(region_of(plan, state)).name;
    for (id, state) in (0..).map(StateId).zip(outline.states.iter()) {
        let kept = state.kept;
        name(Some(state.cell), "active_in", &state.name);
        name(kept.suspended, "is_suspended", &state.name);
        name(kept.top, "stack_of", &state.name);
        name(kept.below, "below", &state.name);
        name(kept.history, "history_of", &state.name);
        name(kept.entered, "entered", &state.name);
        name(kept.woke, "woke_in", region(id));
        name(kept.left, "left", &state.name);
        name(kept.has_left, "has_left", &state.name);
    }
    outline.inputs.iter().for_each(|input| name(Some(input.slot), "input", &input.name));
    outline.vars.iter().for_each(|var| name(Some(var.slot), "var", &outline.full_name(var)));
    for rule in outline.rules.iter() {
        let source = &outline.state(rule.source).name;
        name(rule.spent, "is_spent_in", source);
        let Some(timer) = &rule.timer else { continue };
        name(Some(timer.deadline), "deadline_in", region(rule.source));
        name(timer.paused, "paused_deadline_of", source);
        name(if let Length::Varying { slot, .. } = timer.length { Some(slot) } else { None }, "length_in", source);
    }
    for run in outline.runs.iter() {
        let task = format!("{}_in_{}", outline.task_of(run).name(), outline.state(run.state).name);
        name(Some(run.ticket), "ticket_in", region(run.state));
        name(Some(run.finished), "has_finished", &task);
        name(Some(run.taken), "was_taken", &task);
        name(run.result, "result_of", &task);
    }
    for clock in outline.clocks.iter() {
        name(Some(clock.base), "clock_of", &outline.state(clock.state).name);
        name(Some(clock.carry), "clock_remainder_of", &outline.state(clock.state).name);
    }
    outline.sequences.iter().flat_map(|it| it.marks.iter()).for_each(|&mark| name(Some(mark), "ago", "mark"));
    name(outline.tickets, "last", "ticket");
    name(outline.generator, "random", "generator");

    let mut taken = HashSet::new();
    let unique = |(number, name): (usize, Option<String>)| {
        let mut name = name.unwrap_or_else(|| format!("slot_{number}"));
        while !taken.insert(name.clone()) {
            name = format!("{name}_{number}");
        }
        name
    };
    names.into_iter().enumerate().map(unique).collect()
}

fn region_of(plan: &Plan, mut state: StateId) -> StateId {
    while state != StateId::CHART && !plan.outline.state(plan.outline.state(state).parent).is_parallel {
        state = plan.outline.state(state).parent;
    }
    state
}

pub fn fields(plan: &Plan, names: &[String]) -> Vec<Field> {
    let field = |(slot, name): (&Slot, &String)| Field {
        name: name.clone(),
        shape: Shape::Single(slot_type(slot), Expr::Const(slot_type(slot), slot.initial)),
    };
    plan.slots.iter().zip(names).map(field).collect()
}

/// A function that gives the value for its `id`, or zero.
pub fn selector(name: &str, values: Vec<(Expr, u64)>) -> Function {
    let arms = values.into_iter().map(|(value, id)| (Expr::word(id), vec![Stmt::Return(Some(value))]));
    Function {
        name: name.into(),
        params: vec![("id".into(), Ty::Word)],
        result: Some(Ty::Word),
        body: switch_on_id(arms.collect()).into_iter().chain([Stmt::Return(Some(Expr::word(0)))]).collect(),
        ..Function::default()
    }
}

fn switch_on_id(arms: Vec<(Expr, Vec<Stmt>)>) -> Option<Stmt> {
    (!arms.is_empty()).then(|| Stmt::Switch(Expr::Local("id".into()), arms, Vec::new()))
}

/// The functions by which slots are reached by number. Given a constant, each comes down to one field.
pub fn accessors(plan: &Plan, names: &[String]) -> Vec<Function> {
    let field = |slot: SlotId| (Expr::Field(names[slot.index()].clone()), slot_type(&plan.slots[slot.index()]));
    let reader = |name, slots: &[(SlotId, u64)], inline| {
        let values = slots.iter().map(|&(slot, id)| (field(slot).0.into_word(&field(slot).1), id));
        Function { is_public: true, inline, ..selector(name, values.collect()) }
    };
    let writer = |name: &str, slots: &[(SlotId, u64)], inline| {
        let store = |slot| Stmt::Set(field(slot).0, Expr::Local("word".into()).word_as(&field(slot).1));
        let arms = slots.iter().map(|&(slot, id)| (Expr::word(id), vec![store(slot)]));
        let params = vec![("id".into(), Ty::Word), ("word".into(), Ty::Word)];
        let body = Vec::from_iter(switch_on_id(arms.collect()));
        Function { name: name.into(), params, body, is_public: true, inline, ..Function::default() }
    };
    let living =
        |life| (0..plan.slots.len() as u32).map(SlotId).filter(move |slot| plan.slots[slot.index()].life == life);
    let by_number = |slots: BTreeSet<SlotId>| Vec::from_iter(slots.into_iter().map(|slot| (slot, slot.0.into())));
    let lasting = by_number(living(Life::Machine).chain(living(Life::Run)).collect());
    let cells = by_number(plan.outline.states.iter().map(|state| state.cell).collect());
    let inputs = Vec::from_iter(plan.outline.inputs.iter().map(|input| input.slot).zip(0..));
    let vars = Vec::from_iter(plan.outline.vars.iter().map(|var| var.slot).zip(0..));
    vec![
        reader("read_slot", &lasting, Inline::Maybe),
        writer("write_slot", &lasting, Inline::Maybe),
        reader("read_cell", &cells, Inline::Always),
        reader("read_input", &inputs, Inline::Always),
        writer("write_input", &inputs, Inline::Always),
        reader("read_var", &vars, Inline::Always),
        Function {
            name: "reset_slots".into(),
            docs: vec!["Forgets all but the inputs, the generator and the last ticket.".into()],
            body: living(Life::Run).map(|slot| Stmt::Set(field(slot).0, Expr::Const(field(slot).1, 0))).collect(),
            ..Function::default()
        },
    ]
}

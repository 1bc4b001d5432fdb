//! `missing-argument`: a way into a state that leaves out a variable which another way gives it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use playchart_compiler::model::{Expr, History, Initial, Move, Rule, Stmt, Target};
use playchart_core::Type;
use playchart_core::outline::{RuleId, StateId, VarId};

use super::transitions::{enters, leaves, takes_first};
use super::warning::{Warning, keyword};
use crate::structure::{self, ByState, Facts, mentions};
use crate::subject::each_root_of;

/// How many variables are compared with one way in, and how many rules may be a state's way out.
const MOST_COMPARED: usize = 64;

/// A variable with no `=`, which gets its value from the transitions into its state.
struct Parameter<'m> {
    id: VarId,
    /// A rule that gives it.
    giver: &'m Rule,
    /// The innermost state that holds all that reads it.
    reader: StateId,
    /// Whether it is a `bool` or an enum that moves only switch on, so that leaving it out means "off".
    is_option: bool,
}

pub fn find(facts: &Facts<'_>) -> Vec<Warning> {
    let (model, tree) = (facts.model, &facts.tree);
    let parameters = parameters(facts);
    let mut warnings = Vec::new();
    let mut report = |parameter: &Parameter<'_>, way: &str, span, state| {
        let var = &model.vars[parameter.id.index()];
        let (name, owner, zero) = (&var.name.text, tree.name(var.state), playchart_core::Value::zero(var.ty));
        let message = format!("{way} enters `{owner}` without `{name}`, so that starts as {zero}");
        let help = match way {
            "history" => format!("history keeps no variables: declare `{name}` further out, or use `push` and `pop`"),
            _ => format!("enter it with `({name}: ...)`, or give `{name}` a first value with `=`"),
        };
        warnings.push(Warning::new(span, state, message, help).related(parameter.giver.span, "this gives it"));
    };
    let recalled = |state: StateId, history: History| {
        let is_recalled = move |owner| history.deep || tree.parent(owner) == state && !model.is_parallel(state);
        let inside = parameters.within(&tree.inside(state)).iter().take(MOST_COMPARED);
        inside.filter(move |it| is_recalled(it.0) && may_exit_in(facts, state, it.1.reader)).map(|it| &it.1)
    };
    for (id, state) in model.each_state().filter(|(id, _)| facts.reach.entered[id.index()]) {
        if let Initial::History(history) = state.initial {
            recalled(id, history).for_each(|it| report(it, "history", keyword(model, id, "initial"), id));
        }
        let is_initial = |it: &&Parameter<'_>| [id, it.reader].iter().all(|it| facts.reach.is_initial[it.index()]);
        for parameter in parameters.of(id).filter(|it| !it.is_option && is_initial(it)) {
            report(parameter, &format!("starting `{}`", tree.name(state.parent)), state.name.span, id);
        }
    }
    let entries = facts.live_rules().filter(|(_, rule)| !matches!(rule.movement, Some(Move::PopTo(_))));
    for (rule, target) in entries.flat_map(|(_, rule)| rule.targets().iter().map(move |target| (rule, target))) {
        let by_history = target.history.into_iter().flat_map(|history| recalled(target.state, history));
        by_history.for_each(|it| report(it, "history", rule.span, rule.source));
        let entered = entered_by(facts, rule, target);
        let all = entered.iter().flat_map(|&state| parameters.of(state)).take(MOST_COMPARED);
        let is_entered = |state: StateId| entered.contains(&state) || facts.reach.is_initial[state.index()];
        let is_read = |reader| !tree.exclusive(reader, target.state) && is_entered(reader);
        let missing = all.filter(|it| !it.is_option && !gives(rule, target, it.id) && is_read(it.reader));
        missing.for_each(|it| report(it, "this transition", rule.span, rule.source));
    }
    warnings
}

fn parameters<'m>(facts: &Facts<'m>) -> ByState<Parameter<'m>> {
    let (model, mut found) = (facts.model, BTreeMap::<VarId, Parameter<'m>>::new());
    for (_, rule) in facts.live_rules() {
        for target in rule.targets().iter().filter(|target| !target.args.is_empty()) {
            let entered = entered_by(facts, rule, target);
            for &(id, ref value) in &target.args {
                let var = &model.vars[id.index()];
                // A state that restarts itself with `count + 1` is meant to begin at zero.
                if !var.has_initial && entered.contains(&var.state) && !model.contains(var.state, rule.source) {
                    let is_option = matches!(var.ty, Type::Bool | Type::Enum(_));
                    let parameter =
                        found.entry(id).or_insert(Parameter { id, giver: rule, reader: var.state, is_option });
                    parameter.is_option &= value.constant().is_some_and(|word| word != 0);
                }
            }
        }
    }
    if found.is_empty() {
        return ByState::from_iter([]);
    }
    // One that a statement fills in has a use for "none yet".
    model.each_stmt(&mut |stmt| match stmt {
        Stmt::Assign(var, value) if !mentions(value, |part| *part == Expr::Var(*var)) => _ = found.remove(var),
        _ => {}
    });
    let (mut readers, mut copy) = (HashMap::<Expr, StateId>::default(), model.clone());
    for (state, _) in model.each_state() {
        let widen = |reader: &mut _| *reader = model.common_ancestor(*reader, state);
        let mut read = |leaf| _ = readers.entry(leaf).and_modify(widen).or_insert(state);
        each_root_of(&mut copy, state, &mut |value, _, _| structure::leaves([&*value]).into_iter().for_each(&mut read));
    }
    let read = |it: Parameter<'m>| Some(Parameter { reader: *readers.get(&Expr::Var(it.id))?, ..it });
    found.into_values().filter_map(read).map(|it| (model.vars[it.id.index()].state, it)).collect()
}

/// The states on the way to a target that a rule may have to enter, and the regions beside that way.
fn entered_by(facts: &Facts<'_>, rule: &Rule, target: &Target) -> Vec<StateId> {
    let (model, tree) = (facts.model, &facts.tree);
    let mut entered: Vec<_> = tree.way_to(rule, target.state).filter(|&it| enters(facts, rule, it, it)).collect();
    let parallels = entered.iter().filter(|&&state| state != target.state && model.is_parallel(state));
    let regions: Vec<_> = parallels.flat_map(|&state| &model.state(state).children).take(MOST_COMPARED).collect();
    entered.extend(regions);
    entered
}

/// The targets of a `best` are alternatives. Those of any other transition are entered together.
fn gives(rule: &Rule, target: &Target, var: VarId) -> bool {
    let together = if rule.scores().is_empty() { rule.targets() } else { std::slice::from_ref(target) };
    together.iter().flat_map(|target| &target.args).any(|argument| argument.0 == var)
}

/// Whether `outer` can exit while `inner` is active, so that its history leads there.
fn may_exit_in(facts: &Facts<'_>, outer: StateId, inner: StateId) -> bool {
    let (model, tree) = (facts.model, &facts.tree);
    let is_locked = |rule: &Rule| {
        let mut around = tree.apart_from(inner, rule.source).flat_map(|state| &model.state(state).lock);
        around.any(|lock| lock.constant() == Some(1))
    };
    let is_way_out = |&(id, rule): &(RuleId, &Rule)| {
        let is_outranked = !model.contains(inner, rule.source) && takes_first(facts, inner, rule);
        leaves(facts, rule, outer)
            && !tree.exclusive(rule.source, inner)
            && (rule.force || !is_locked(rule) && !is_outranked)
            && facts.may_hold(inner, facts.applies(id))
    };
    let places = tree.outward(inner).chain(tree.inside(inner).map(StateId));
    let rules = places.flat_map(|state| tree.rules_of(state)).filter(|(id, _)| facts.reach.rules[id.index()]);
    let is_among_regions = tree.region(inner) != StateId::CHART;
    let from_regions = facts.live_rules().filter(|_| is_among_regions).take(16 * MOST_COMPARED);
    facts.reach.entered[inner.index()] && rules.take(MOST_COMPARED).chain(from_regions).any(|rule| is_way_out(&rule))
}

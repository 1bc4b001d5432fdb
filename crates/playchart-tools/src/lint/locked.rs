//! `locked-damage`: harm that is done in the block of a rule, and so is lost when a `lock` stops the rule's move.

use playchart_compiler::model::{Expr, Model, Rule, StateKind, Stmt};
use playchart_core::observe::Signal;
use playchart_core::ops::Op;
use playchart_core::outline::{RuleId, StateId};

use super::analysis::example::Wish;
use super::analysis::stage::{Scene, Take};
use super::{Facts, Finding};

const MOST_LOCKS: usize = 8;
/// What games call the things that a blow takes away, and the taking.
const HARM_WORDS: [&str; 12] =
    ["hp", "health", "hitpoints", "life", "lives", "hearts", "shield", "armor", "armour", "damage", "dmg", "hurt"];
const BLOW_WORDS: [&str; 6] = ["hit", "damage", "damaged", "hurt", "struck", "wound"];

pub(super) fn find(facts: &Facts<'_>) -> Vec<Finding> {
    let (model, tree) = (facts.model, &facts.tree);
    let (mut stage, mut findings, vital) = (facts.stage(), Vec::new(), vital_variables(facts));
    for (id, rule) in facts.live_rules().filter(|(_, rule)| !rule.force && !rule.events().is_empty()) {
        let Some(harm) = harm_in(model, rule, &vital) else { continue };
        let left = tree.left_beside(rule);
        let holders = tree.locks.some(&left, rule.source, MOST_LOCKS).map(|lock| lock.0);
        let mut holders =
            holders.filter(|&holder| facts.reach.entered[holder.index()] && !waits_in(facts, rule, holder));
        let holder = holders.find(|&holder| {
            let wish = |condition| Wish { condition, truth: true, is_later: false };
            let wishes = model.state(holder).lock.iter().map(wish).collect();
            let scene = Scene { rule: id, cast: Vec::new(), place: Some(holder), wishes };
            stage.play(scene, &|_| true, |take| is_lost(model, take, id, holder).then_some(())).is_some()
        });
        if let Some(holder) = holder {
            let (state, event) = (tree.name(holder), &model.events[rule.events()[0].index()].name.text);
            let message =
                format!("while `{state}` is locked this rule is not taken at all, so `{event}` does not {harm}");
            let help = format!("move the block to `also on {event} {{ ... }}`, which no lock stops; or write `force`");
            let finding = Finding::at_rule(rule, message, help);
            findings.push(finding.related(facts.keyword(holder, "lock"), "this stops the block along with the move"));
        }
    }
    findings
}

/// For each variable, whether a `force when` or the way to a `final` state depends on it.
fn vital_variables(facts: &Facts<'_>) -> Vec<bool> {
    let mut vital = vec![false; facts.model.vars.len()];
    for (_, rule) in facts.live_rules().filter(|(_, rule)| rule.events().is_empty()) {
        let ends = rule.targets().iter().any(|target| facts.model.state(target.state).kind == StateKind::Final);
        for condition in rule.condition.iter().filter(|_| rule.force || ends) {
            condition.each(&mut |part| {
                if let Expr::Var(var) = part {
                    vital[var.index()] = true;
                }
            });
        }
    }
    vital
}

/// What a block does that looks like damage, rather than like the cost or the effect of its move.
fn harm_in(model: &Model, rule: &Rule, vital: &[bool]) -> Option<String> {
    let is_blow = rule.events().iter().any(|event| has_word(&model.events[event.index()].name.text, &BLOW_WORDS));
    let from_event = |value: &Expr| mentions(value, |part| matches!(part, Expr::EventValue(..)));
    let mut harm = None;
    let mut look = |stmt: &Stmt| match stmt {
        Stmt::Assign(var, value) => {
            let (name, itself) = (&model.vars[var.index()].name.text, Expr::Var(*var));
            // What the guard asks for first is a price, which is rightly paid only with the move.
            let is_price = rule.condition.as_ref().is_some_and(|guard| mentions(guard, |part| *part == itself));
            let looks_like_harm = is_blow
                || has_word(name, &HARM_WORDS) && mentions(value, subtracts)
                || (from_event(value) || vital[var.index()]) && mentions(value, subtracts);
            if mentions(value, |part| *part == itself) && looks_like_harm && (is_blow || !is_price) {
                harm.get_or_insert_with(|| format!("change `{name}`"));
            }
        }
        Stmt::Act(action, args) => {
            let name = &model.functions[action.index()].name.text;
            let takes_harm = has_word(name, &HARM_WORDS) && (is_blow || has_word(name, &["take", "lose", "hurt"]));
            if takes_harm || (is_blow && args.iter().any(from_event)) {
                harm.get_or_insert_with(|| format!("call `{name}`"));
            }
        }
        Stmt::Raise(event, args) => {
            let name = &model.events[event.index()].name.text;
            if has_word(name, &HARM_WORDS) && (is_blow || args.iter().any(from_event)) {
                harm.get_or_insert_with(|| format!("raise `{name}`"));
            }
        }
        Stmt::Discard(_) | Stmt::If(..) => {}
    };
    rule.block.iter().for_each(|stmt| stmt.each(&mut look));
    harm
}

fn mentions(value: &Expr, is_it: impl Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    value.each(&mut |part| found |= is_it(part));
    found
}

fn subtracts(value: &Expr) -> bool {
    matches!(value, Expr::Chain(_, links) if links.iter().any(|link| matches!(link.0, Op::IntSub | Op::FloatSub)))
}

/// Whether a name in `snake_case` or `CamelCase` has one of these words.
fn has_word(name: &str, words: &[&str]) -> bool {
    let (mut spaced, mut after_lowercase) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((letter.is_uppercase() && after_lowercase).then_some('_'));
        spaced.extend(letter.to_lowercase());
        after_lowercase = letter.is_lowercase();
    }
    spaced.split('_').any(|word| words.contains(&word))
}

/// Whether the events are deferred there, and so come back when the lock has ended.
fn waits_in(facts: &Facts<'_>, rule: &Rule, holder: StateId) -> bool {
    let defers =
        |event| facts.tree.outward(holder).any(|state| facts.model.state(state).defers.binary_search(event).is_ok());
    rule.events().iter().all(defers)
}

/// Whether the lock stopped the rule, and no later rule of its state or one around that stood in for it.
fn is_lost(model: &Model, take: &Take, rule: RuleId, holder: StateId) -> bool {
    let Some(at) = take.signals.iter().position(|signal| *signal == Signal::Locked(rule, holder)) else { return false };
    let (rule, rest) = (model.rule(rule), take.signals[at..].iter());
    let stands_in = |other: &Rule| !other.events().is_empty() && model.contains(other.source, rule.source);
    let mut same_choice = rest.take_while(|signal| matches!(signal, Signal::Locked(..) | Signal::Taken(_)));
    !same_choice.any(|signal| matches!(*signal, Signal::Taken(other) if stands_in(model.rule(other))))
}

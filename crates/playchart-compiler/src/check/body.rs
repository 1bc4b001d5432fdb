//! What a state holds: first values, hooks, locks, promises and rules.

use std::collections::HashMap;

use playchart_core::Type;
use playchart_core::outline::{StateId, VarId};

use super::definitions::Definition;
use super::names::Meaning;
use super::patterns::Matched;
use super::scope::{Scope, Site};
use super::{Checker, CopyId, all};
use crate::diagnostic::Diagnostic;
use crate::model::{Expr, HookKind, Rule, StateKind, Stmt, Trigger};
use crate::source::Span;
use crate::syntax::ast::{self, Item, Prefix};

impl<'a> Checker<'a> {
    pub(super) fn check_state(&mut self, state: StateId) {
        let first_rule = self.model.rules.len() as u32;
        let mut vars = self.model.state(state).vars.clone().map(VarId);
        let mut singles = HashMap::new();
        self.check_runs(state);
        for at in 0..self.bodies[state.index()].len() {
            let body = self.bodies[state.index()][at];
            let scope = Scope::new(body.copy, state);
            for item in body.items {
                self.at_most_once(item, body.copy, &mut singles);
                match item {
                    Item::Var(value) => _ = vars.next().and_then(|id| self.first_value(id, value, scope)),
                    _ => _ = self.item(item, scope),
                }
            }
        }
        let checked = &mut self.model.states[state.index()];
        checked.rules = first_rule..self.model.rules.len() as u32;
        checked.defers.sort_unstable();
        checked.defers.dedup();
    }

    /// A sub-chart and its user may each have a hook of one kind, but there is one `initial`, `lock` and `pace` in all.
    fn at_most_once(&mut self, item: &Item, copy: CopyId, seen: &mut HashMap<(&str, CopyId), Span>) {
        let (key, span) = match *item {
            Item::Initial(_, span) => (("initial", 0), span),
            Item::Lock(_, span) => (("lock", 0), span),
            Item::Pace(_, span) => (("pace", 0), span),
            Item::Hook(kind, _, span) => ((kind.keyword(), copy), span),
            _ => return,
        };
        if let Some(first) = seen.insert(key, span) {
            let error = Diagnostic::at(span, format!("this state has one `{}` already", key.0));
            self.errors.add(error.related(first, "the other one").help("join the two into one"));
        }
    }

    fn first_value(&mut self, id: VarId, value: &'a ast::Value, scope: Scope<'a, '_>) -> Option<()> {
        let scope = scope.at(Site::FirstValue(id));
        if self.find_type(scope.copy, &value.declared.ty).is_none() {
            return self.survey(&value.initial, &scope);
        }
        self.model.vars[id.index()].initial = self.stored(id, value.initial.as_ref()?, &scope)?;
        Some(())
    }

    fn item(&mut self, item: &'a Item, scope: Scope<'a, '_>) -> Option<()> {
        let at = scope.state.index();
        if let Item::Initial(_, keyword) | Item::Lock(_, keyword) | Item::Pace(_, keyword) | Item::Hook(.., keyword) =
            item
        {
            self.model.states[at].keywords.push(*keyword);
        }
        match item {
            Item::Initial(initial, span) => self.model.states[at].initial = self.initial(initial, *span, &scope)?,
            Item::Lock(None, _) => self.model.states[at].lock = Some(Expr::Const(Type::Bool, 1)),
            Item::Lock(Some(condition), _) => self.model.states[at].lock = self.condition(condition, &scope),
            Item::Pace(speed, _) => self.model.states[at].pace = self.number(speed, &scope.at(Site::Pace)),
            Item::Defer(events) => {
                let events = self.event_list(&scope, events)?;
                self.model.states[at].defers.extend(events);
            }
            Item::Promise(kind, claim) => {
                let promise = (*kind, self.condition(claim, &scope)?, claim.span);
                self.model.states[at].promises.push(promise);
            }
            Item::Hook(kind, block, _) => {
                let block =
                    self.block(block, &scope.at(if *kind == HookKind::Update { Site::Update } else { Site::StepHook }));
                let hook = &mut self.model.states[at].hooks[*kind as usize];
                hook.reserve_exact(block.len());
                hook.extend(block);
            }
            Item::Rule(rule) => self.rule(rule, scope),
            _ => {}
        }
        Some(())
    }

    /// Adds the rule even if parts of it fail, so that a `push` in it still accounts for a `pop` elsewhere.
    fn rule(&mut self, rule: &'a ast::Rule, scope: Scope<'a, '_>) {
        if self.model.state(scope.state).kind == StateKind::Final {
            self.report(
                rule.span,
                "a `final` state has no rules",
                "write it in the parent, with `when done` if need be",
            );
        }
        let (trigger, Matched { mut comparisons, bindings }) = self.trigger(rule, &scope);
        let (trigger, scope) = (trigger.unwrap_or(Trigger::When), Scope { bindings: Some(&bindings), ..scope });
        let continues = rule.prefix == Some(Prefix::Else);
        let movement = rule.movement.as_ref().and_then(|movement| self.movement(movement, &scope));
        let (guard, patterns) =
            (rule.condition.as_ref().and_then(|guard| self.condition(guard, &scope)), comparisons.len());
        let mut checked = Rule {
            source: scope.state,
            force: rule.prefix == Some(Prefix::Force)
                || (continues && self.model.rules.last().is_some_and(|r| r.force)),
            once: rule.prefix == Some(Prefix::Once),
            listens: rule.prefix == Some(Prefix::Also),
            continues,
            trigger,
            condition: if patterns == 0 {
                guard
            } else {
                comparisons.extend(guard);
                Some(Expr::All(comparisons))
            },
            patterns,
            movement,
            block: self
                .block(&rule.block, &scope.at(if rule.movement.is_some() { Site::Transition } else { Site::Other })),
            span: rule.span,
            is_wildcard: matches!(rule.trigger, ast::Trigger::OnAny(_)),
            phrases: None,
        };
        checked.phrases = (checked.once || checked.timer().is_some()).then(|| self.phrases_of_rule(rule, &scope));
        self.model.rules.push(checked);
    }

    fn trigger(&mut self, rule: &'a ast::Rule, scope: &Scope<'a, '_>) -> (Option<Trigger>, Matched<'a>) {
        let trigger = match &rule.trigger {
            ast::Trigger::On(names, patterns) => return self.on(rule, (names, patterns), scope),
            ast::Trigger::OnAny(span) => self.every_event(*span, scope).map(Trigger::On),
            ast::Trigger::When(None) => Some(Trigger::When),
            ast::Trigger::When(Some(length)) => self.expect(length, Type::Duration, scope).map(Trigger::WhenFor),
            ast::Trigger::After(length) => self.expect(length, Type::Duration, scope).map(Trigger::After),
            ast::Trigger::Every(length) => self.expect(length, Type::Duration, scope).map(Trigger::Every),
        };
        (trigger, Matched::default())
    }

    /// A value for a variable.
    pub(super) fn stored(&mut self, var: VarId, value: &'a ast::Expr, scope: &Scope<'a, '_>) -> Option<Expr> {
        self.expect(value, self.model.vars[var.index()].ty, scope).inspect(|_| self.notes.store(var, value.span))
    }

    fn block(&mut self, block: &'a [ast::Stmt], scope: &Scope<'a, '_>) -> Vec<Stmt> {
        let mut checked = Vec::with_capacity(block.len());
        checked.extend(block.iter().filter_map(|stmt| self.statement(stmt, scope)));
        checked
    }

    fn statement(&mut self, stmt: &'a ast::Stmt, scope: &Scope<'a, '_>) -> Option<Stmt> {
        Some(match stmt {
            ast::Stmt::Assign(name, operator, value) => {
                let Some(id) = self.assignable(name, scope) else { return self.infer(value, scope).and(None) };
                let ty = self.model.vars[id.index()].ty;
                let Some(operator) = *operator else { return Some(Stmt::Assign(id, self.stored(id, value, scope)?)) };
                let (operand, span) = (self.infer(value, scope)?, name.span.to(value.span));
                let result = self.operate(operator, (Expr::Var(id), ty), operand, span)?;
                self.notes.store(id, span);
                Stmt::Assign(id, self.convert(result, ty, value.span)?)
            }
            ast::Stmt::Call(name, args) => match self.called(scope.copy, name) {
                Some(id) if self.model.functions[id.index()].result.is_none() => {
                    Stmt::Act(id, self.function_args(id, name, args, scope)?)
                }
                Some(_) => {
                    let help = "use its answer in a condition or a value, or declare it as an `action`";
                    return self.error(name.span, format!("the query `{}` does nothing by itself", name.text), help);
                }
                None => {
                    self.survey::<()>(args, scope);
                    return self.unknown_action(scope.copy, name);
                }
            },
            ast::Stmt::Raise(name, args) => {
                let id = self.event_named(scope, &name.text, name.span);
                let types = id.and_then(|id| self.fitting(name, args.len(), |model| &model.events[id.index()].params));
                let args = self.arguments_of(types, args, scope)?;
                Stmt::Raise(id?, args)
            }
            ast::Stmt::Discard(names) => Stmt::Discard(self.event_list(scope, names)?),
            ast::Stmt::If(arms, otherwise) => {
                let arms = all(arms.iter().map(|(condition, block)| {
                    self.expect(condition, Type::Bool, scope).zip(Some(self.block(block, scope)))
                }));
                let otherwise = self.block(otherwise, scope);
                Stmt::If(arms?, otherwise)
            }
        })
    }

    fn assignable(&mut self, name: &'a ast::Name, scope: &Scope<'a, '_>) -> Option<VarId> {
        let text = &*name.text;
        let (what, help) = match self.value_named(scope, text, name.span) {
            _ if scope.binding(text).is_some() => ("a value of the event", "copy it into a `var`"),
            Some(Meaning::Var(id)) => return Some(id),
            Some(Meaning::Input(_)) => ("an input", "only the game writes an input; declare it with `var` instead"),
            Some(Meaning::Constant(_)) => ("a constant", "declare it with `var` instead"),
            Some(Meaning::Defined(Definition::Let(_))) => {
                ("a `let`", "a `let` stores nothing; declare it with `var` instead")
            }
            Some(Meaning::Defined(Definition::Tag(_))) => {
                ("a tag", "a state sets one outside any block, with `tag name = value;`")
            }
            None if matches!(text, "time" | "done" | "dt") => ("built in", "declare a `var` of your own"),
            None => return self.unknown_value(scope, name),
        };
        self.error(name.span, format!("cannot assign to `{text}`: it is {what}"), help)
    }
}

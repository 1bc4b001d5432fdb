//! Targets, histories and `initial`.

use playchart_core::Type;
use playchart_core::outline::{StateId, VarId};

use super::expr::Scope;
use super::operators::convert;
use super::{Checker, CopyId, all};
use crate::model::{Expr, History, Initial, Move, Target};
use crate::source::Span;
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn push(&mut self, target: &'a ast::Target, scope: &Scope<'a, '_>) -> Option<Move> {
        let checked = self.target(target, scope);
        self.push_failed |= checked.is_none();
        let checked = checked?;
        if self.model.is_region(checked.state) {
            let message = format!("`{}` is a region, so it has no sibling to suspend", target.state.text);
            self.report(target.state.span, message, "push a state inside it instead");
        }
        Some(Move::Push(checked))
    }

    pub(super) fn go(
        &mut self,
        targets: &'a [ast::Target],
        reenter: Option<&ast::Name>,
        scope: &Scope<'a, '_>,
    ) -> Option<Move> {
        let checked = all(targets.iter().map(|target| self.target(target, scope)));
        let restarted = reenter.map(|name| Some((self.state_named(scope.copy, name)?, name)));
        let checked = checked?;
        self.in_different_regions(checked.iter().map(|target| target.state).zip(targets.iter().map(|t| t.state.span)))?;
        let Some(restarted) = restarted else { return Some(Move::Go(checked, None)) };
        let (restarted, name) = restarted?;
        if let Some(outside) = checked.iter().find(|target| !self.model.contains(restarted, target.state)) {
            let message = format!("`{}` does not contain the target `{}`", name.text, self.shown(outside.state));
            return self.error(name.span, message, "`reenter` names the target, or a state around every target");
        }
        Some(Move::Go(checked, Some(restarted)))
    }

    /// In written order, it is enough that each lies beside the next.
    fn in_different_regions(&mut self, states: impl Iterator<Item = (StateId, Span)>) -> Option<()> {
        let mut states: Vec<_> = states.collect();
        states.sort_unstable();
        for (&(a, _), &(b, span)) in states.iter().zip(&states[1..]) {
            let around = self.model.common_ancestor(a, b);
            if around == a || !self.model.is_parallel(around) {
                let message = format!("`{}` and `{}` are not in different regions", self.shown(a), self.shown(b));
                return self.error(span, message, "name one state at most in each region of a `parallel` state");
            }
        }
        Some(())
    }

    fn target(&mut self, target: &'a ast::Target, scope: &Scope<'a, '_>) -> Option<Target> {
        let Some(state) = self.state_named(scope.copy, &target.state) else {
            if let Some(fallback) = target.history.as_ref().and_then(|history| history.fallback.as_ref()) {
                self.state_named(scope.copy, fallback);
            }
            return self.survey(target.args.iter().map(|(_, value)| value), scope);
        };
        self.distinct(target.args.iter().map(|(name, _)| name), "an argument");
        let args = target.args.iter().filter_map(|(name, value)| self.argument(state, name, value, scope)).collect();
        let history = target.history.as_ref().and_then(|history| self.history(scope.copy, state, history));
        Some(Target { state, args, history })
    }

    fn argument(
        &mut self,
        state: StateId,
        name: &'a ast::Name,
        value: &'a ast::Expr,
        scope: &Scope<'a, '_>,
    ) -> Option<(VarId, Expr)> {
        let Some(&id) = self.own_vars.get(&(state, &*name.text)) else {
            self.survey::<()>([value], scope);
            if self.placed.get(&state) == Some(&None) {
                return None;
            }
            let help = format!("an argument gives the first value of a `var` of `{}`", self.shown(state));
            let vars = self.model.state(state).vars.clone();
            let vars = vars.start as usize..vars.end as usize;
            return self.unknown(
                name,
                "variable",
                |c| c.model.vars[vars].iter().map(|var| &*var.name.text).collect(),
                &help,
            );
        };
        self.mentions.add(name.span, self.model.vars[id.index()].name.span);
        Some((id, self.stored(id, value, scope)?))
    }

    fn history(&mut self, copy: CopyId, owner: StateId, history: &ast::History) -> Option<History> {
        let fallback = match &history.fallback {
            Some(name) => Some(self.descendant(copy, owner, name)?),
            None => None,
        };
        Some(History { deep: history.deep, fallback })
    }

    fn descendant(&mut self, copy: CopyId, owner: StateId, name: &ast::Name) -> Option<StateId> {
        let state = self.state_named(copy, name)?;
        if state == owner || !self.model.contains(owner, state) {
            let owner = self.shown(owner);
            let (message, help) =
                (format!("`{}` is not inside `{owner}`", name.text), format!("name a state inside `{owner}`"));
            return self.error(name.span, message, help);
        }
        Some(state)
    }

    pub(super) fn initial(&mut self, initial: &'a ast::Initial, span: Span, scope: &Scope<'a, '_>) -> Option<Initial> {
        Some(match initial {
            ast::Initial::History(history) => Initial::History(self.history(scope.copy, scope.state, history)?),
            ast::Initial::States(names) => {
                let mut states = all(names.iter().map(|name| self.descendant(scope.copy, scope.state, name)))?;
                self.in_different_regions(states.iter().copied().zip(names.iter().map(|name| name.span)))?;
                states.sort_unstable();
                Initial::States(states)
            }
            _ if self.model.is_parallel(scope.state) => {
                let help = "a `parallel` state enters all of its children; choose inside a region";
                return self.error(span, "`best` and `random` cannot choose among regions", help);
            }
            ast::Initial::Best(scores) => {
                self.scores(scores, Type::Int, scope).map(|(ty, all)| Initial::Best(ty, all))?
            }
            ast::Initial::Random(weights) => Initial::Random(self.scores(weights, Type::Float, scope)?.1),
        })
    }

    /// Children with numbers that are all of one type, which is `least` unless some number is a `float`.
    fn scores(
        &mut self,
        scores: &'a ast::Args,
        least: Type,
        scope: &Scope<'a, '_>,
    ) -> Option<(Type, Vec<(StateId, Expr)>)> {
        self.distinct(scores.iter().map(|(name, _)| name), "a child");
        let whole = scores.first().zip(scores.last()).map(|(first, last)| first.1.span.to(last.1.span));
        let scores = all(scores.iter().map(|(name, score)| {
            let child = self.state_named(scope.copy, name).and_then(|child| match self.model.state(child).parent {
                parent if parent == scope.state => Some(child),
                _ => {
                    let message = format!("`{}` is not a child of `{}`", name.text, self.shown(scope.state));
                    self.error(name.span, message, "`best` and `random` choose among the states directly inside")
                }
            });
            let score = match self.infer(score, scope)? {
                number @ (_, Type::Int) => number,
                other => (self.convert(other, Type::Float, score.span)?, Type::Float),
            };
            Some((child?, score))
        }))?;
        let ty = if scores.iter().any(|(_, score)| score.1 == Type::Float) { Type::Float } else { least };
        whole.filter(|_| ty == Type::Float).into_iter().for_each(|whole| self.notes.widen(whole));
        Some((ty, scores.into_iter().map(|(child, score)| Some((child, convert(score, ty)?))).collect::<Option<_>>()?))
    }

    /// Finds the state that each `pop` exits: the nearest that some rule pushes.
    pub(super) fn resolve_pops(&mut self) {
        let mut pushed = vec![None; self.model.states.len()];
        for rule in &self.model.rules {
            if let Some(Move::Push(target)) = &rule.movement {
                pushed[target.state.index()] = Some(target.state);
            }
        }
        for (id, state) in self.model.each_state() {
            pushed[id.index()] = pushed[id.index()].or(pushed[state.parent.index()]);
        }
        let a_push_failed = self.push_failed || self.unsure.contains("push");
        for (rule, span) in std::mem::take(&mut self.pops) {
            let source = self.model.rules[rule].source;
            match pushed[source.index()] {
                Some(state) => self.model.rules[rule].movement = Some(Move::Pop(state)),
                None if a_push_failed => {}
                None => {
                    let message = format!("`pop` in `{}`, which no rule pushes", self.shown(source));
                    self.report(
                        span,
                        message,
                        "enter it, or a state around it, with `-> push State`; or name a target",
                    );
                }
            }
        }
    }
}

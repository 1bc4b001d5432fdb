//! Rules, their transitions, and tasks.

use super::{Scope, Writer};
use crate::features::Feature;

impl Writer {
    pub(super) fn with_args(&mut self, source: usize, target: usize) -> String {
        let reach = if self.maybe(Feature::MoreMoves, 40) { usize::MAX } else { 1 };
        let owners = self.tree.chain(target).take(reach).filter(|&around| self.has_var[around]);
        let vars = owners.map(|around| format!("v{around}")).chain((reach > 1).then(|| "n".into()));
        match self.rng.pick_any(vars).filter(|_| self.rng.percent(60)) {
            Some(var) => format!("S{target}({var}: {} % 7 + 10)", self.var(source)),
            None => format!("S{target}"),
        }
    }

    pub(super) fn target(&mut self, source: usize, target: usize) -> String {
        match self.maybe(Feature::History, 25) {
            true => format!("{}history S{target}{}", self.rng.pick(&["", "deep "]), self.fallback(target)),
            false => self.with_args(source, target),
        }
    }

    fn movement(&mut self, state: usize) -> String {
        let sibling = self.rng.pick(&self.tree.children(self.tree.parents[state]));
        let target = if self.rng.percent(50) { sibling } else { self.any_state() };
        let other = match self.rng.below(if self.has(Feature::MoreMoves) { 15 } else { 10 }) {
            0..3 => self.tree.chain(state).any(|around| self.pushed[around]).then(|| "pop".into()),
            3 => self.pushed[target].then(|| format!("push S{target}")),
            4 => self.several(None),
            5 => self.rng.pick_any(self.tree.chain(target)).map(|around| format!("S{target} reenter S{around}")),
            10 => {
                let pushed = self.rng.pick_any(self.tree.states().filter(|&other| self.pushed[other]));
                pushed.map(|pushed| format!("replace {}", self.with_args(state, pushed)))
            }
            11 | 12 => {
                let siblings = self.tree.children(self.tree.parents[target]);
                siblings.iter().any(|&other| other != target && self.pushed[other]).then(|| format!("pop to S{target}"))
            }
            13 | 14 => Some(self.best(state, target)),
            _ => None,
        };
        format!(" -> {}", other.unwrap_or_else(|| self.target(state, target)))
    }

    fn best(&mut self, state: usize, first: usize) -> String {
        let mut targets = vec![first];
        for other in [self.any_state(), self.any_state()] {
            targets.extend(Some(other).filter(|other| !targets.contains(other)));
        }
        let mut option = |&target: &usize| {
            let score = match self.rng.below(3) {
                0 => format!("float({})", self.condition(Scope::of(state))),
                _ => self.rng.pick(&["1", "0.5", "level", "n % 3"]).into(),
            };
            format!("{}: {score}", self.with_args(state, target))
        };
        format!("best {{ {} }}", targets.iter().map(&mut option).collect::<Vec<_>>().join(", "))
    }

    /// A transition, with or without a block.
    fn transition(&mut self, state: usize) -> String {
        let end =
            if self.rng.percent(35) { format!(" {}", self.block(Scope::transition(state), 1)) } else { ";".into() };
        self.movement(state) + &end
    }

    /// What follows a trigger: a transition, or only a block.
    fn effect(&mut self, state: usize) -> String {
        if self.rng.percent(75) { self.transition(state) } else { format!(" {}", self.block(Scope::of(state), 1)) }
    }

    fn force(&mut self) -> &'static str {
        if self.rng.percent(12) { "force " } else { "" }
    }

    pub(super) fn rule(&mut self, state: usize) -> String {
        let (force, effect, scope) = (self.force(), self.effect(state), Scope::of(state));
        let (polls, timers) = (self.has(Feature::Polls), self.has(Feature::Time) && self.has(Feature::Polls));
        match self.rng.below(23) {
            0..3 if timers => format!("{force}after {}{}{effect}", self.duration(), self.guard(state, 25)),
            3 if timers => format!("{force}every {}{}{effect}", self.duration(), self.guard(state, 25)),
            4 if timers => format!("{force}when {} for {}{effect}", self.condition(scope), self.duration()),
            5 if polls => format!("once when {}{effect}", self.condition(scope)),
            6 if polls => format!("{force}when {}{}", self.condition(scope), self.transition(state)),
            7 if polls && self.rng.percent(50) => {
                let last =
                    if self.rng.percent(75) { format!(" when {}", self.condition(scope)) } else { String::new() };
                let first = format!("{force}when {}{}", self.condition(scope), self.transition(state));
                format!("{first} else{last}{};", self.movement(state))
            }
            8 => format!("also on {}{} {}", self.event(), self.guard(state, 30), self.block(scope, 1)),
            9 => format!("once on {}{}{effect}", self.event(), self.guard(state, 30)),
            10 => {
                let block = "{ n += damage; measure(damage, stun); }";
                format!("{force}on Hit(damage, stun) if damage > 0{} {block}", self.movement(state))
            }
            11 => format!("{force}on A, C{effect}"),
            12 | 13 if self.has(Feature::Patterns) => {
                format!("{force}on {}{}{effect}", self.pattern(), self.guard(state, 30))
            }
            14 if self.has(Feature::Patterns) => format!("{force}on *{}{effect}", self.guard(state, 80)),
            15 if self.has(Feature::Enums) => format!("{force}on Throw(kind, _) if kind != mood {{ mood = kind; }}"),
            _ => format!("{force}on {}{}{effect}", self.event(), self.guard(state, 30)),
        }
    }

    /// The state's `run` lines, each with the rules for its end.
    pub(super) fn tasks(&mut self, state: usize) -> Vec<String> {
        let (mut items, scope) = (Vec::new(), Scope::of(state));
        if self.maybe(Feature::Tasks, 25) {
            let run = format!("run walk({}, {})", self.var(state), self.text_value(scope));
            match self.rng.below(4) {
                0 => items.push(run + ";"),
                1 => items.extend([run + ";", self.rule_for_task(state, "walk")]),
                _ => items.push(run + &self.effect(state)),
            }
        }
        if self.maybe(Feature::Tasks, 20) {
            let second = self.rng.pick(&["seek(false)", "seek(_)", "seek"]);
            items.extend([
                "run seek();".into(),
                self.rule_for_task(state, "seek(true)"),
                self.rule_for_task(state, second),
            ]);
        }
        if self.has(Feature::Enums) && self.maybe(Feature::Tasks, 10) {
            items.extend([format!("run choose({});", self.kind(scope)), self.rule_for_task(state, "choose(Kind.Z)")]);
            items.push("on choose(chosen) { mood = chosen; }".into());
        }
        items
    }

    fn rule_for_task(&mut self, state: usize, pattern: &str) -> String {
        format!("{}on {pattern}{}{}", self.force(), self.guard(state, 30), self.effect(state))
    }
}

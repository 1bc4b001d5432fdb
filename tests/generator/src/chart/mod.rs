//! The text of a generated chart: here its states, and what each holds besides rules.

mod code;
mod declarations;
mod rules;

use std::fmt::Write;

use crate::features::{Feature, Features};
use crate::{Kind, Rng, Tree};
use code::Scope;

struct Writer {
    rng: Rng,
    tree: Tree,
    features: Features,
    /// For each state, whether some rule pushes it, whether it has a variable `vN`, and whether it has a `let lN`.
    pushed: Vec<bool>,
    has_var: Vec<bool>,
    has_let: Vec<bool>,
    text: String,
}

/// A valid chart. One in a few never settles after some script.
pub fn chart(seed: u64) -> String {
    let (tree, features, mut rng) = (Tree::of(seed), Features::of(seed), Rng(!seed));
    let mut some = |may: &dyn Fn(usize) -> bool| -> Vec<bool> {
        (0..tree.parents.len()).map(|state| state > 0 && may(state) && rng.percent(25)).collect()
    };
    let pushed = some(&|state| features.has(Feature::Stacks) && !tree.is_region(state));
    let (has_var, has_let) = (some(&|_| true), some(&|_| features.has(Feature::Lets)));
    let text = format!("chart Generated {{\n{}", declarations::declarations(features));
    let mut writer = Writer { rng, tree, features, pushed, has_var, has_let, text };
    writer.body(0, 1);
    writer.text + "}\n"
}

impl Writer {
    fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    fn maybe(&mut self, feature: Feature, chance: usize) -> bool {
        self.has(feature) && self.rng.percent(chance)
    }

    fn line(&mut self, depth: usize, line: &str) {
        writeln!(self.text, "{:1$}{line}", "", 4 * depth).expect("a string takes any text");
    }

    fn any_state(&mut self) -> usize {
        1 + self.rng.below(self.tree.states().len())
    }

    fn body(&mut self, state: usize, depth: usize) {
        let mut items = self.settings(state);
        items.extend(self.tags(state));
        for hook in ["enter", "exit", "suspend", "resume"] {
            items.extend(self.rng.percent(20).then(|| format!("{hook} {}", self.block(Scope::hook(state), 1))));
        }
        let dt = if self.rng.percent(70) { "measure(level, dt); " } else { "" };
        if self.maybe(Feature::Updates, 25) {
            items.push(format!("update {{ {dt}{} }}", self.statement(Scope::of(state), 1)));
        }
        if self.tree.kinds[state] != Kind::Final {
            items.extend(self.tasks(state));
            (0..self.rng.below(4)).for_each(|_| items.push(self.rule(state)));
        }
        for target in self.tree.children(state).into_iter().filter(|&child| self.pushed[child]).collect::<Vec<_>>() {
            let (force, event) = (self.rng.pick(&["", "force "]), self.event());
            items.push(format!(
                "{force}on {event}{} -> push {};",
                self.guard(state, 60),
                self.with_args(state, target)
            ));
        }
        items.iter().for_each(|item| self.line(depth, item));
        for child in self.tree.children(state) {
            let keyword = ["state", "parallel", "final"][self.tree.kinds[child] as usize];
            self.line(depth, &format!("{keyword} S{child} {{"));
            self.body(child, depth + 1);
            self.line(depth, "}");
        }
    }

    fn settings(&mut self, state: usize) -> Vec<String> {
        let mut items = Vec::from_iter(self.has_var[state].then(|| format!("var v{state}: int = n % 5;")));
        if self.has_let[state] {
            items.push(format!("let l{state} = {};", self.condition(Scope::formula(state))));
        }
        items.extend(self.initial(state).map(|initial| format!("initial {initial};")));
        if self.maybe(Feature::Locks, 15) {
            items.push(if self.rng.percent(20) {
                "lock;".into()
            } else {
                format!("lock while {};", self.condition(Scope::of(state)))
            });
        }
        items.extend(self.maybe(Feature::Held, 15).then(|| format!("defer {};", self.event())));
        items.extend(self.maybe(Feature::Pace, 20).then(|| format!("pace {};", self.pace(state))));
        items
    }

    fn pace(&mut self, state: usize) -> String {
        match self.rng.below(10) {
            0 | 1 if self.has(Feature::Tags) => "slow".into(),
            2 => format!("float(!active(S{}))", self.any_state()),
            3 => format!("0.25 + float({} % 2)", self.var(state)),
            _ => self.rng.pick(&["0.5", "2", "0.3335", "float(q)", "level"]).into(),
        }
    }

    /// Only `rank` reads another tag, so none reads itself. `slow` reads nothing that a `pace` may not.
    fn tags(&mut self, state: usize) -> Vec<String> {
        let mut items = Vec::new();
        for tag in 0..if self.has(Feature::Enums) { 5 } else { 4 } {
            if !self.maybe(Feature::Tags, 15) {
                continue;
            }
            let condition = self.condition(Scope::formula(state));
            let only_if = if self.rng.percent(40) { format!(" if {condition}") } else { String::new() };
            items.push(match tag {
                0 if only_if.is_empty() && self.rng.percent(50) => format!("tag busy = {condition};"),
                0 => format!("tag busy{only_if};"),
                1 => format!("tag rank = {} + int(busy){only_if};", self.var(state)),
                2 => format!("tag clip = {}{only_if};", self.text_value(Scope::formula(state))),
                3 => format!("tag slow = {};", self.rng.pick(&["0.0 if p", "0.25", "3 if q"])),
                _ => format!("tag element = {}{only_if};", self.kind(Scope::formula(state))),
            });
        }
        items
    }

    fn initial(&mut self, state: usize) -> Option<String> {
        let (children, inside) = (self.tree.children(state), self.tree.inside(state));
        let named = self
            .rng
            .pick_any(inside.iter().copied().filter(|&inner| state > 0 || self.tree.kinds[inner] != Kind::Final))?;
        let picks = self.tree.kinds[state] == Kind::State && state > 0;
        let scores = |score: fn(usize) -> String| {
            children.iter().map(|&child| format!("S{child}: {}", score(child))).collect::<Vec<_>>()
        };
        Some(match self.rng.below(12) {
            0 => format!("S{named}"),
            1 => self.several(Some(state))?,
            2 | 3 if self.has(Feature::History) => {
                format!("{}history{}", self.rng.pick(&["", "deep "]), self.fallback(state))
            }
            4 if picks => format!("best {{ {} }}", scores(|child| format!("n % {}", 2 + child % 4)).join(", ")),
            5 if picks && self.has(Feature::Draws) => {
                format!("random {{ {} }}", scores(|child| format!("level + {}", child % 3)).join(", "))
            }
            _ => return None,
        })
    }

    fn fallback(&mut self, state: usize) -> String {
        let inner = self.rng.pick_any(self.tree.inside(state)).filter(|_| self.rng.percent(40));
        inner.map_or(String::new(), |inner| format!(" else S{inner}"))
    }

    /// Targets in different regions, which lie inside `within` if that is given and may have arguments if not.
    fn several(&mut self, within: Option<usize>) -> Option<String> {
        let places = self.tree.inside(within.unwrap_or(0)).into_iter().chain(within);
        let parallel = self.rng.pick_any(places.filter(|&state| self.tree.kinds[state] == Kind::Parallel))?;
        let mut targets = Vec::new();
        self.in_regions(parallel, &mut targets);
        if self.rng.percent(30) {
            targets.reverse();
        }
        let mut name = |&target: &usize| if within.is_some() { format!("S{target}") } else { self.target(0, target) };
        (!targets.is_empty()).then(|| targets.iter().map(&mut name).collect::<Vec<_>>().join(", "))
    }

    fn in_regions(&mut self, parallel: usize, targets: &mut Vec<usize>) {
        for region in self.tree.children(parallel) {
            match self.rng.pick(&[self.tree.inside(region), vec![region]].concat()) {
                _ if self.rng.percent(15) => {}
                inner if self.tree.kinds[inner] == Kind::Parallel && self.rng.percent(70) => {
                    self.in_regions(inner, targets)
                }
                inner => targets.push(inner),
            }
        }
    }
}

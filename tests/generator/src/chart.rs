//! The text of a generated chart.

use std::fmt::Write;

use crate::{Dice, Kind, Tree};

const DECLARATIONS: &str = "    input p: bool;
    input q: bool = true;
    input level: float;
    var n: int = 0;
    const PAUSE = 150ms;
    query ask() -> bool;
    query distance(to: int) -> float;
    action note(at: str, n: int, time: duration), measure(x: float, d: duration);
";

/// What a chart may use. Each has only some, so that plans which lack a part of the run time are tested too.
#[derive(Clone, Copy)]
enum Feature {
    Time,
    Polls,
    Stacks,
    Locks,
    Held,
    Raises,
    Updates,
    History,
    Draws,
    Queries,
}

struct Writer {
    dice: Dice,
    tree: Tree,
    features: [bool; 10],
    /// For each state, whether some rule pushes it, and whether it has a variable `vN`.
    pushed: Vec<bool>,
    has_var: Vec<bool>,
    text: String,
}

/// A valid chart. One in a few never settles after some script.
pub fn chart(seed: u64) -> String {
    let (tree, mut dice) = (Tree::of(seed), Dice(!seed));
    let richness = dice.pick(&[35, 70, 95]);
    let features = [(); 10].map(|()| dice.percent(richness));
    let stacks = features[Feature::Stacks as usize];
    let pushed = (0..tree.parents.len())
        .map(|state| stacks && state > 0 && !tree.is_region(state) && dice.percent(25))
        .collect();
    let has_var = (0..tree.parents.len()).map(|state| state > 0 && dice.percent(25)).collect();
    let mut writer = Writer { dice, tree, features, pushed, has_var, text: String::new() };
    let buffer = if writer.has(Feature::Held) && writer.has(Feature::Time) { " buffer PAUSE" } else { "" };
    writer.text = format!(
        "chart Generated {{\n    event A, B, C, Early{buffer}, Hit(damage: int, stun: duration);\n{DECLARATIONS}"
    );
    writer.body(0, 1);
    writer.text + "}\n"
}

impl Writer {
    fn has(&self, feature: Feature) -> bool {
        self.features[feature as usize]
    }

    fn maybe(&mut self, feature: Feature, chance: usize) -> bool {
        self.has(feature) && self.dice.percent(chance)
    }

    fn line(&mut self, depth: usize, line: &str) {
        writeln!(self.text, "{:1$}{line}", "", 4 * depth).expect("a string takes any text");
    }

    fn any_state(&mut self) -> usize {
        1 + self.dice.below(self.tree.states().len())
    }

    fn body(&mut self, state: usize, depth: usize) {
        let mut items = self.declarations(state);
        for hook in ["enter", "exit", "suspend", "resume"] {
            items.extend(self.dice.percent(20).then(|| format!("{hook} {}", self.block(state, 1))));
        }
        let dt = if self.dice.percent(70) { "measure(level, dt); " } else { "" };
        items
            .extend(self.maybe(Feature::Updates, 25).then(|| format!("update {{ {dt}{} }}", self.statement(state, 1))));
        if self.tree.kinds[state] != Kind::Final {
            (0..self.dice.below(4)).for_each(|_| items.push(self.rule(state)));
        }
        for target in self.tree.children(state).into_iter().filter(|&child| self.pushed[child]).collect::<Vec<_>>() {
            let (force, event) = (self.dice.pick(&["", "force "]), self.event());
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

    fn declarations(&mut self, state: usize) -> Vec<String> {
        let mut items = Vec::from_iter(self.has_var[state].then(|| format!("var v{state}: int = n % 5;")));
        items.extend(self.initial(state).map(|initial| format!("initial {initial};")));
        if self.maybe(Feature::Locks, 15) {
            items.push(if self.dice.percent(20) {
                "lock;".into()
            } else {
                format!("lock while {};", self.condition(state))
            });
        }
        items.extend(self.maybe(Feature::Held, 15).then(|| format!("defer {};", self.event())));
        items
    }

    fn initial(&mut self, state: usize) -> Option<String> {
        let (children, inside) = (self.tree.children(state), self.tree.inside(state));
        let named = self
            .dice
            .pick_any(inside.iter().copied().filter(|&inner| state > 0 || self.tree.kinds[inner] != Kind::Final))?;
        let picks = self.tree.kinds[state] == Kind::State && state > 0;
        let scores = |score: fn(usize) -> String| {
            children.iter().map(|&child| format!("S{child}: {}", score(child))).collect::<Vec<_>>()
        };
        Some(match self.dice.below(12) {
            0 => format!("S{named}"),
            1 => self.several(Some(state))?,
            2 | 3 if self.has(Feature::History) => {
                format!("{}history{}", self.dice.pick(&["", "deep "]), self.fallback(state))
            }
            4 if picks => format!("best {{ {} }}", scores(|child| format!("n % {}", 2 + child % 4)).join(", ")),
            5 if picks && self.has(Feature::Draws) => {
                format!("random {{ {} }}", scores(|child| format!("level + {}", child % 3)).join(", "))
            }
            _ => return None,
        })
    }

    fn fallback(&mut self, state: usize) -> String {
        let inner = self.dice.pick_any(self.tree.inside(state)).filter(|_| self.dice.percent(40));
        inner.map_or(String::new(), |inner| format!(" else S{inner}"))
    }

    /// Targets in different regions, which lie inside `within` if that is given and may have arguments if not.
    fn several(&mut self, within: Option<usize>) -> Option<String> {
        let places = self.tree.inside(within.unwrap_or(0)).into_iter().chain(within);
        let parallel = self.dice.pick_any(places.filter(|&state| self.tree.kinds[state] == Kind::Parallel))?;
        let mut targets = Vec::new();
        self.in_regions(parallel, &mut targets);
        if self.dice.percent(30) {
            targets.reverse();
        }
        let mut name = |&target: &usize| if within.is_some() { format!("S{target}") } else { self.target(0, target) };
        (!targets.is_empty()).then(|| targets.iter().map(&mut name).collect::<Vec<_>>().join(", "))
    }

    fn in_regions(&mut self, parallel: usize, targets: &mut Vec<usize>) {
        for region in self.tree.children(parallel) {
            match self.dice.pick(&[self.tree.inside(region), vec![region]].concat()) {
                _ if self.dice.percent(15) => {}
                inner if self.tree.kinds[inner] == Kind::Parallel && self.dice.percent(70) => {
                    self.in_regions(inner, targets)
                }
                inner => targets.push(inner),
            }
        }
    }

    fn event(&mut self) -> &'static str {
        self.dice.pick(&["A", "B", "C", "Early", "Hit"])
    }

    fn duration(&mut self) -> &'static str {
        match self.maybe(Feature::Draws, 15) {
            true => "random(50ms, 300ms)",
            false => self.dice.pick(&["100ms", "PAUSE", "200ms", "350ms", "3 frames", "50ms * (1 + n % 3)"]),
        }
    }

    fn condition(&mut self, state: usize) -> String {
        let other = self.any_state();
        match self.dice.below(12) {
            0 | 1 if self.has(Feature::Time) => format!("time >= {}", self.dice.pick(&["100ms", "250ms"])),
            2 if self.has(Feature::Time) => format!("since(S{other}) > 200ms"),
            3 if self.has(Feature::Queries) => self.dice.pick(&["ask()", "distance(n) < level"]).into(),
            4 => format!("active(S{other})"),
            5 => format!("!active(S{other}) && q"),
            6 => "done".into(),
            7 => format!("{} % 3 == 1", self.var(state)),
            8 => "p || level > 1".into(),
            _ => self.dice.pick(&["p", "!p", "!q", "p && !q"]).into(),
        }
    }

    fn guard(&mut self, state: usize, chance: usize) -> String {
        if self.dice.percent(chance) { format!(" if {}", self.condition(state)) } else { String::new() }
    }

    fn var(&mut self, state: usize) -> String {
        let own = self.tree.chain(state).filter(|&around| self.has_var[around]);
        self.dice.pick_any(own).map_or("n".into(), |around| format!("v{around}"))
    }

    fn statement(&mut self, state: usize, nesting: usize) -> String {
        let time = if self.has(Feature::Time) { "time" } else { "0ms" };
        match self.dice.below(12) {
            0 if self.has(Feature::Raises) => format!("raise {};", self.dice.pick(&["A", "B", "Early"])),
            1 if self.has(Feature::Raises) => "raise Hit(n % 3, 20ms);".into(),
            2 if self.has(Feature::Held) => "discard A, Early, Hit;".into(),
            3 if self.has(Feature::Draws) => "n = random(0, 9); measure(random(level, 2), PAUSE * level);".into(),
            4 if nesting > 0 => {
                let (first, second) = (self.condition(state), self.condition(state));
                format!(
                    "if {first} {} else if {second} {} else {{ n -= 1; }}",
                    self.block(state, 0),
                    self.block(state, 0)
                )
            }
            5 | 6 => format!("{} += 1;", self.var(state)),
            _ => format!("note(\"S{state}\", {}, {time});", self.var(state)),
        }
    }

    fn block(&mut self, state: usize, nesting: usize) -> String {
        format!("{{ {} }}", self.statement(state, nesting))
    }

    fn with_args(&mut self, source: usize, target: usize) -> String {
        match self.has_var[target] && self.dice.percent(60) {
            true => format!("S{target}(v{target}: {} + 10)", self.var(source)),
            false => format!("S{target}"),
        }
    }

    fn target(&mut self, source: usize, target: usize) -> String {
        match self.maybe(Feature::History, 25) {
            true => format!("{}history S{target}{}", self.dice.pick(&["", "deep "]), self.fallback(target)),
            false => self.with_args(source, target),
        }
    }

    fn movement(&mut self, state: usize) -> String {
        let sibling = self.dice.pick(&self.tree.children(self.tree.parents[state]));
        let target = if self.dice.percent(50) { sibling } else { self.any_state() };
        let other = match self.dice.below(10) {
            0..3 => self.tree.chain(state).any(|around| self.pushed[around]).then(|| "pop".into()),
            3 => self.pushed[target].then(|| format!("push S{target}")),
            4 => self.several(None),
            5 => self.dice.pick_any(self.tree.chain(target)).map(|around| format!("S{target} reenter S{around}")),
            _ => None,
        };
        format!(" -> {}", other.unwrap_or_else(|| self.target(state, target)))
    }

    fn rule(&mut self, state: usize) -> String {
        let movement = self.movement(state);
        let end = if self.dice.percent(35) { format!(" {}", self.block(state, 1)) } else { ";".into() };
        let optional =
            if self.dice.percent(75) { format!("{movement}{end}") } else { format!(" {}", self.block(state, 1)) };
        let force = if self.dice.percent(12) { "force " } else { "" };
        let timers = self.has(Feature::Time) && self.has(Feature::Polls);
        match self.dice.below(20) {
            0..3 if timers => format!("{force}after {}{}{optional}", self.duration(), self.guard(state, 25)),
            3 if timers => format!("{force}every {}{}{optional}", self.duration(), self.guard(state, 25)),
            4 if timers => format!("{force}when {} for {}{optional}", self.condition(state), self.duration()),
            5 if self.has(Feature::Polls) => format!("once when {}{optional}", self.condition(state)),
            6 if self.has(Feature::Polls) => format!("{force}when {}{movement}{end}", self.condition(state)),
            7 if self.has(Feature::Polls) && self.dice.percent(50) => {
                let last =
                    if self.dice.percent(75) { format!(" when {}", self.condition(state)) } else { String::new() };
                format!("{force}when {}{movement}{end} else{last}{};", self.condition(state), self.movement(state))
            }
            8 => format!("also on {}{} {}", self.event(), self.guard(state, 30), self.block(state, 1)),
            9 => format!("once on {}{}{optional}", self.event(), self.guard(state, 30)),
            10 => {
                format!("{force}on Hit(damage, stun) if damage > 0{movement} {{ n += damage; measure(damage, stun); }}")
            }
            11 => format!("{force}on A, C{optional}"),
            _ => format!("{force}on {}{}{optional}", self.event(), self.guard(state, 30)),
        }
    }
}

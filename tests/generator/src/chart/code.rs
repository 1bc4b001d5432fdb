//! Expressions and statements.

use super::Writer;
use crate::features::Feature;

/// The state in which some code is written, and what it may read there.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    state: usize,
    tags: bool,
    /// Queries, and the `let`s of states.
    anything: bool,
    /// `came_from` and `going_to`.
    step: bool,
}

impl Scope {
    pub fn of(state: usize) -> Self {
        Self { state, tags: true, anything: true, step: false }
    }

    /// Any hook but `update`.
    pub fn hook(state: usize) -> Self {
        Self { step: true, ..Self::of(state) }
    }

    /// The block of a rule that has a transition.
    pub fn transition(state: usize) -> Self {
        Self { tags: false, ..Self::of(state) }
    }

    /// A `let` or the setting of a tag.
    pub fn formula(state: usize) -> Self {
        Self { anything: false, ..Self::transition(state) }
    }
}

impl Writer {
    pub(super) fn event(&mut self) -> &'static str {
        match self.rng.below(12) {
            0 if self.has(Feature::Enums) => "Throw",
            1 if self.has(Feature::Private) => "Secret",
            _ => self.rng.pick(&["A", "B", "C", "Early", "Hit"]),
        }
    }

    /// An event with patterns that bind nothing.
    pub(super) fn pattern(&mut self) -> &'static str {
        match self.rng.below(4) {
            0 | 2 if self.has(Feature::Enums) => {
                self.rng.pick(&["Throw(Kind.X, _)", "Throw(Kind.Z, 1)", "Throw(_, -1)"])
            }
            1 if self.has(Feature::Patterns) => "Hit(ONE, _)",
            _ => self.rng.pick(&["Hit(2, _)", "Hit(_, 120ms)", "Hit(_, _)"]),
        }
    }

    pub(super) fn duration(&mut self) -> &'static str {
        match self.maybe(Feature::Draws, 15) {
            true => "random(50ms, 300ms)",
            false => self.rng.pick(&["100ms", "PAUSE", "200ms", "350ms", "3 frames", "50ms * (1 + n % 3)"]),
        }
    }

    pub(super) fn condition(&mut self, scope: Scope) -> String {
        let (state, other) = (scope.state, self.any_state());
        if scope.step && self.maybe(Feature::MoreMoves, 50) {
            return format!("{}(S{other})", self.rng.pick(&["came_from", "going_to"]));
        }
        match self.rng.below(18) {
            0 | 1 if self.has(Feature::Time) => format!("time >= {}", self.rng.pick(&["100ms", "250ms"])),
            2 if self.has(Feature::Time) => format!("since(S{other}) > 200ms"),
            3 if self.has(Feature::Queries) && scope.anything => {
                self.rng.pick(&["ask()", "distance(n) < level"]).into()
            }
            4 => format!("active(S{other})"),
            5 => format!("!active(S{other}) && q"),
            6 => "done".into(),
            7 => format!("{} % 3 == 1", self.var(state)),
            8 => "p || level > 1".into(),
            9 if self.has(Feature::Enums) => format!("mood {} {}", self.rng.pick(&["==", "!="]), self.kind(scope)),
            10 if self.has(Feature::Tags) && scope.tags => self.rng.pick(&["busy", "!busy", "rank % 2 == 0"]).into(),
            11 | 12 if self.has(Feature::Ago) => self.ago(),
            13 if self.has(Feature::Lets) => {
                let own = self.tree.chain(state).filter(|&around| scope.anything && self.has_let[around]);
                self.rng.pick_any(own).map_or("odd".into(), |around| format!("l{around}"))
            }
            14 if self.has(Feature::Private) => "hidden % 2 == 0".into(),
            _ => self.rng.pick(&["p", "!p", "!q", "p && !q"]).into(),
        }
    }

    fn ago(&mut self) -> String {
        let length = 1 + self.rng.below(3);
        let events: Vec<_> =
            (0..length).map(|_| if self.rng.percent(25) { self.pattern() } else { self.event() }).collect();
        format!("ago({}) {}", events.join(", "), self.rng.pick(&["< 200ms", "<= 30 frames", ">= 120ms"]))
    }

    pub(super) fn guard(&mut self, state: usize, chance: usize) -> String {
        if self.rng.percent(chance) { format!(" if {}", self.condition(Scope::of(state))) } else { String::new() }
    }

    pub(super) fn var(&mut self, state: usize) -> String {
        let own = self.tree.chain(state).filter(|&around| self.has_var[around]);
        self.rng.pick_any(own).map_or("n".into(), |around| format!("v{around}"))
    }

    /// A value of the enum.
    pub(super) fn kind(&mut self, scope: Scope) -> &'static str {
        match self.rng.below(6) {
            0 if self.has(Feature::Queries) && scope.anything => "sense(mood)",
            1 if self.has(Feature::Tags) && scope.tags => "element",
            _ => self.rng.pick(&["Kind.X", "Kind.Y", "Kind.Z", "stance"]),
        }
    }

    /// A `str`.
    pub(super) fn text_value(&mut self, scope: Scope) -> String {
        match self.rng.below(5) {
            0 if self.has(Feature::Lets) => self.rng.pick(&["WORD", "label"]).into(),
            1 if self.has(Feature::Tags) && scope.tags => "clip".into(),
            _ => format!("\"S{}\"", scope.state),
        }
    }

    pub(super) fn statement(&mut self, scope: Scope, nesting: usize) -> String {
        let (state, time) = (scope.state, if self.has(Feature::Time) { "time" } else { "0ms" });
        match self.rng.below(16) {
            0 if self.has(Feature::Raises) => format!("raise {};", self.rng.pick(&["A", "B", "Early"])),
            1 if self.has(Feature::Raises) => "raise Hit(n % 3, 20ms);".into(),
            2 if self.has(Feature::Held) => "discard A, Early, Hit;".into(),
            3 if self.has(Feature::Draws) => "n = random(0, 9); measure(random(level, 2), PAUSE * level);".into(),
            4..7 if nesting > 0 => {
                let (first, second) = (self.condition(scope), self.condition(scope));
                let blocks = [(); 2].map(|()| self.block(scope, 0));
                format!("if {first} {} else if {second} {} else {{ n -= 1; }}", blocks[0], blocks[1])
            }
            7 | 8 => format!("{} += 1;", self.var(state)),
            9 if self.has(Feature::Enums) => format!("mood = {}; feel(mood);", self.kind(scope)),
            10 if self.has(Feature::Private) && self.has(Feature::Raises) => {
                "hidden += 1; raise Secret(hidden);".into()
            }
            11 if self.has(Feature::Ago) => "measure(0, ago(A, B));".into(),
            _ => format!("note({}, {}, {time});", self.text_value(scope), self.var(state)),
        }
    }

    pub(super) fn block(&mut self, scope: Scope, nesting: usize) -> String {
        format!("{{ {} }}", self.statement(scope, nesting))
    }
}

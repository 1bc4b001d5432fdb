//! Seeded state machines with the features that SCXML and XState share, and plays for them.

use playchart_generator::Rng;

pub const EVENTS: [&str; 5] = ["a", "b", "c", "c.x", "c.y"];
pub const GUARDS: [&str; 3] = ["g0", "g1", "g2"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    State,
    Parallel,
    Final,
    Shallow,
    Deep,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    /// An event, `c.*` or `*`.
    On(&'static str),
    Always,
    Done,
    After(usize),
}

#[derive(Clone, Debug)]
pub enum Action {
    Call(String),
    Raise(&'static str),
}

#[derive(Debug)]
pub struct Transition {
    pub trigger: Trigger,
    pub guard: Option<&'static str>,
    pub targets: Vec<usize>,
    /// It is of the kind that is not the format's default: internal, or re-entering.
    pub is_marked: bool,
    pub actions: Vec<Action>,
}

#[derive(Debug, Default)]
pub struct Node {
    pub kind: Kind,
    pub parent: usize,
    /// Without the history state.
    pub children: Vec<usize>,
    pub history: Option<usize>,
    /// A child, or the history state; of a history state, its default.
    pub initial: Option<usize>,
    pub initial_actions: Vec<Action>,
    pub entry: Vec<Action>,
    pub exit: Vec<Action>,
    pub transitions: Vec<Transition>,
}

/// The nodes in document order. The first is the machine, and each is named `s` and its number.
pub struct Sketch(pub Vec<Node>);

/// The answers to the guards, and then an event, or else some milliseconds.
pub struct Step {
    pub answers: [bool; 3],
    pub event: Result<&'static str, usize>,
}

impl Sketch {
    /// Half of the machines lack each of the harder features, so that the rest get their turn.
    pub fn new(rng: &mut Rng, may_be_parallel: bool, has_timers: bool) -> Self {
        let kind = if may_be_parallel && rng.percent(25) { Kind::Parallel } else { Kind::State };
        let mut sketch = Self(vec![Node { kind, ..Node::default() }]);
        sketch.grow(rng, 0, 0);
        let [raises, wildcards, eventless, timers] = [40, 30, 50, 50].map(|chance| rng.percent(chance));
        let actions = |rng: &mut Rng, name: String, chance| {
            let call = rng.percent(chance).then_some(Action::Call(name));
            call.into_iter().chain((raises && rng.percent(5)).then(|| Action::Raise(rng.pick(&EVENTS)))).collect()
        };
        for id in 1..sketch.0.len() {
            if sketch.0[id].initial.is_some() && rng.percent(15) {
                sketch.0[id].initial_actions = vec![Action::Call(format!("first{id}"))];
            }
            if sketch.is_history(id) {
                continue;
            }
            sketch.0[id].entry = actions(rng, format!("enter{id}"), 40);
            sketch.0[id].exit = actions(rng, format!("exit{id}"), 30);
            for index in 0..if sketch.0[id].kind == Kind::Final { 0 } else { rng.below(4) } {
                let trigger = match rng.below(12) {
                    0 if eventless => Trigger::Always,
                    1 if wildcards => Trigger::On(rng.pick(&["*", "c.*"])),
                    // No two states have delays that could add up to the same moment.
                    2 | 3 if timers && has_timers => Trigger::After(100_000 + id * id * 101),
                    4..=7 if sketch.can_finish(id) => Trigger::Done,
                    _ => Trigger::On(rng.pick(&EVENTS)),
                };
                let guard = rng.percent(if trigger == Trigger::Always { 85 } else { 35 }).then(|| rng.pick(&GUARDS));
                let targets = if rng.percent(90) { sketch.targets(rng, id) } else { Vec::new() };
                let actions = actions(rng, format!("take{id}_{index}"), 50);
                sketch.0[id].transitions.push(Transition {
                    trigger,
                    guard,
                    targets,
                    is_marked: rng.percent(25),
                    actions,
                });
            }
        }
        sketch
    }

    fn grow(&mut self, rng: &mut Rng, parent: usize, depth: usize) {
        let is_parallel = self.0[parent].kind == Kind::Parallel;
        for index in 0..2 + rng.below(2) {
            let (id, has_children) =
                (self.0.len(), depth < 3 && rng.percent(if is_parallel { 80 } else { 45 - 12 * depth }));
            let kind = match has_children {
                true if rng.percent(30) => Kind::Parallel,
                false if !is_parallel && index > 0 && rng.percent(if depth == 0 { 5 } else { 40 }) => Kind::Final,
                _ => Kind::State,
            };
            self.0.push(Node { kind, parent, ..Node::default() });
            self.0[parent].children.push(id);
            if has_children {
                self.grow(rng, id, depth + 1);
            }
        }
        let children = self.0[parent].children.clone();
        self.0[parent].initial =
            (!is_parallel).then(|| if rng.percent(70) { children[0] } else { rng.pick(&children) });
        if parent != 0 && rng.percent(30) {
            let (id, kind) = (self.0.len(), rng.pick(&[Kind::Shallow, Kind::Deep]));
            let inside = (parent + 1..id).filter(|&inner| !self.is_history(inner));
            let initial = rng.pick_any(inside);
            self.0.push(Node { kind, parent, initial, ..Node::default() });
            self.0[parent].history = Some(id);
            if !is_parallel && rng.percent(25) {
                self.0[parent].initial = Some(id);
            }
        }
    }

    fn targets(&self, rng: &mut Rng, source: usize) -> Vec<usize> {
        let all = 1..self.0.len();
        let near =
            all.clone().filter(|&other| self.0[other].parent == self.0[source].parent && !self.is_history(other));
        let first = if rng.percent(50) { rng.pick_any(near) } else { rng.pick_any(all.clone()) }.unwrap();
        let beside = all.filter(|&other| {
            let around = self.outward(first).find(|&outer| self.contains(outer, other)).unwrap();
            let apart =
                |target: usize| target != around && !(self.is_history(target) && self.0[target].parent == around);
            self.0[around].kind == Kind::Parallel && apart(first) && apart(other)
        });
        [first].into_iter().chain(rng.pick_any(beside).filter(|_| rng.percent(15))).collect()
    }

    fn can_finish(&self, id: usize) -> bool {
        let mut children = self.0[id].children.iter();
        match self.0[id].kind {
            Kind::Parallel => children.all(|&region| self.can_finish(region)),
            _ => children.any(|&child| self.0[child].kind == Kind::Final),
        }
    }

    pub fn is_history(&self, id: usize) -> bool {
        matches!(self.0[id].kind, Kind::Shallow | Kind::Deep)
    }

    /// The node, and then each around it.
    pub fn outward(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&inner| (inner != 0).then(|| self.0[inner].parent))
    }

    pub fn contains(&self, outer: usize, inner: usize) -> bool {
        self.outward(inner).any(|id| id == outer)
    }
}

/// Answers change only with an event, since XState looks at no guard while time passes.
pub fn play(rng: &mut Rng) -> Vec<Step> {
    let mut answers = [false; 3];
    let step = |_| {
        if rng.percent(20) {
            return Step { answers, event: Err(20_000 + rng.below(150_000)) };
        }
        answers = [(); 3].map(|()| rng.percent(35));
        Step { answers, event: Ok(rng.pick(&EVENTS)) }
    };
    (0..40).map(step).collect()
}

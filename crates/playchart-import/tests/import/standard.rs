//! Seeded SCXML against a plain interpreter, written after the algorithm in the W3C's standard.

use std::collections::{BTreeSet, HashMap, VecDeque};

use playchart_generator::Rng;

use crate::sketch::{Action, EVENTS, GUARDS, Kind, Sketch, Transition, Trigger, play};
use crate::support::{Outcome, Player, cases, imported, spelled};

const MOST_STEPS: usize = 200;

#[test]
fn a_chart_with_no_warning_does_what_the_standard_says() {
    let mut compared = 0;
    for seed in 0..cases(200) {
        let rng = &mut Rng(seed);
        let sketch = Sketch::new(rng, false, false);
        let file = format!("<scxml initial=\"s{}\">{}</scxml>", sketch.0[0].initial.unwrap(), inside(&sketch, 0));
        let result = imported(&file);
        if !result.warnings.is_empty() {
            continue;
        }
        let (mut player, mut standard) = (Player::new(&result.chart), Standard::new(&sketch));
        let Some(expected) = standard.start() else { continue };
        assert_eq!(player.run("start"), Ok(expected), "seed {seed}\n{file}\n{}", result.chart);
        for (index, step) in play(rng).into_iter().enumerate() {
            let Some(event) = step.event.ok().filter(|event| player.hears(&spelled(event))) else { continue };
            GUARDS.iter().zip(step.answers).for_each(|(guard, answer)| player.answer(guard, answer));
            let Some(expected) = standard.send(event, step.answers) else { break };
            let outcome = player.run(&format!("send {}", spelled(event)));
            assert_eq!(
                outcome,
                Ok(expected),
                "seed {seed}, step {index}, {event} {:?}\n{file}\n{}",
                step.answers,
                result.chart
            );
            compared += 1;
        }
    }
    assert!(compared > cases(200) * EVENTS.len() as u64, "{compared}");
}

fn descriptor(source: usize, trigger: &Trigger) -> String {
    match trigger {
        Trigger::On(event) => (*event).into(),
        Trigger::Done => format!("done.state.s{source}"),
        _ => String::new(),
    }
}

fn content(actions: &[Action]) -> String {
    let element = |action: &Action| match action {
        Action::Call(name) => format!("<script>{name}()</script>"),
        Action::Raise(event) => format!("<raise event=\"{event}\"/>"),
    };
    actions.iter().map(element).collect()
}

fn inside(sketch: &Sketch, id: usize) -> String {
    let (node, mut text) = (&sketch.0[id], String::new());
    if let Some(initial) = node.initial.filter(|_| id != 0) {
        let transition = format!("<transition target=\"s{initial}\">{}</transition>", content(&node.initial_actions));
        text += &if sketch.is_history(id) { transition } else { format!("<initial>{transition}</initial>") };
    }
    for (hook, actions) in [("onentry", &node.entry), ("onexit", &node.exit)].iter().filter(|hook| !hook.1.is_empty()) {
        text += &format!("<{hook}>{}</{hook}>", content(actions));
    }
    for Transition { trigger, guard, targets, is_marked, actions } in &node.transitions {
        let targets: Vec<_> = targets.iter().map(|target| format!("s{target}")).collect();
        let (event, guard, targets) = (descriptor(id, trigger), guard.unwrap_or(""), targets.join(" "));
        let kind = if *is_marked { "internal" } else { "external" };
        text += &format!("\n<transition event=\"{event}\" cond=\"{guard}\" target=\"{targets}\" type=\"{kind}\">");
        text += &format!("{}</transition>", content(actions));
    }
    for &child in node.children.iter().chain(&node.history) {
        let (tag, more) = match sketch.0[child].kind {
            Kind::State => ("state", ""),
            Kind::Parallel => ("parallel", ""),
            Kind::Final => ("final", ""),
            Kind::Shallow => ("history", ""),
            Kind::Deep => ("history", " type=\"deep\""),
        };
        text += &format!("\n<{tag} id=\"s{child}\"{more}>{}</{tag}>", inside(sketch, child));
    }
    text
}

/// A transition with its source.
type Enabled<'a> = (usize, &'a Transition);

#[derive(Default)]
struct Entry {
    states: BTreeSet<usize>,
    by_default: BTreeSet<usize>,
    default_histories: BTreeSet<usize>,
}

struct Standard<'a> {
    sketch: &'a Sketch,
    active: BTreeSet<usize>,
    recorded: HashMap<usize, Vec<usize>>,
    queue: VecDeque<String>,
    answers: [bool; 3],
    calls: Vec<String>,
}

impl<'a> Standard<'a> {
    fn new(sketch: &'a Sketch) -> Self {
        let (active, recorded, queue, answers, calls) = Default::default();
        Self { sketch, active, recorded, queue, answers, calls }
    }

    fn start(&mut self) -> Option<Outcome> {
        let mut entry = Entry::default();
        self.descend(self.sketch.0[0].initial?, &mut entry);
        self.enter(entry);
        self.settle()
    }

    fn send(&mut self, event: &str, answers: [bool; 3]) -> Option<Outcome> {
        self.answers = answers;
        self.step(self.select(Some(event)));
        self.settle()
    }

    /// `None` if it does not.
    fn settle(&mut self) -> Option<Outcome> {
        for _ in 0..MOST_STEPS {
            if let Some(last) = self.active.first().copied().filter(|&top| self.sketch.0[top].kind == Kind::Final) {
                self.execute(&self.sketch.0[last].exit);
                self.active.clear();
            }
            let mut enabled = self.select(None);
            if enabled.is_empty() {
                let Some(event) = self.queue.pop_front() else {
                    let mut leaves: Vec<_> = self.leaves().map(|leaf| format!("s{leaf}")).collect();
                    leaves.sort();
                    return Some(Outcome { leaves, calls: std::mem::take(&mut self.calls) });
                };
                enabled = self.select(Some(&event));
            }
            self.step(enabled);
        }
        None
    }

    fn leaves(&self) -> impl Iterator<Item = usize> {
        self.active.iter().copied().filter(|&state| self.sketch.0[state].children.is_empty())
    }

    fn select(&self, event: Option<&str>) -> Vec<Enabled<'a>> {
        let is_enabled = |&(source, transition): &Enabled<'a>| {
            let listed = descriptor(source, &transition.trigger);
            let takes = |event| {
                listed == "*" || format!("{event}.").starts_with(&format!("{}.", listed.trim_end_matches(".*")))
            };
            let passes = |guard| self.answers[GUARDS.iter().position(|&each| each == guard).unwrap()];
            event.map_or(listed.is_empty(), takes) && transition.guard.is_none_or(passes)
        };
        let (sketch, mut seen, mut kept) = (self.sketch, Vec::new(), Vec::<Enabled<'a>>::new());
        for leaf in self.leaves() {
            let own = |state: usize| sketch.0[state].transitions.iter().map(move |transition| (state, transition));
            let Some(new) = sketch.outward(leaf).flat_map(own).find(is_enabled) else { continue };
            let conflicts = |old: &Enabled<'a>| !self.exit_set(*old).is_disjoint(&self.exit_set(new));
            let preempts = |old: &Enabled<'a>| old.0 != new.0 && sketch.contains(old.0, new.0);
            if !seen.contains(&new.0) && kept.iter().all(|old| !conflicts(old) || preempts(old)) {
                kept.retain(|old| !conflicts(old));
                kept.push(new);
            }
            seen.push(new.0);
        }
        kept
    }

    fn effective(&self, targets: &[usize]) -> Vec<usize> {
        let of = |&target: &usize| match self.sketch.is_history(target) {
            true => self.recorded.get(&target).cloned().unwrap_or(Vec::from_iter(self.sketch.0[target].initial)),
            false => vec![target],
        };
        targets.iter().flat_map(of).collect()
    }

    fn domain(&self, (source, transition): Enabled<'a>) -> usize {
        let targets = self.effective(&transition.targets);
        let holds_all = |&outer: &usize| {
            self.sketch.0[outer].kind == Kind::State
                && targets.iter().all(|&to| to != outer && self.sketch.contains(outer, to))
        };
        let internal = Some(source).filter(|_| transition.is_marked);
        internal.into_iter().chain(self.sketch.outward(source).skip(1)).find(holds_all).unwrap()
    }

    fn exit_set(&self, enabled: Enabled<'a>) -> BTreeSet<usize> {
        let domain = self.domain(enabled);
        let exits =
            |&state: &usize| !enabled.1.targets.is_empty() && state != domain && self.sketch.contains(domain, state);
        self.active.iter().copied().filter(exits).collect()
    }

    fn step(&mut self, enabled: Vec<Enabled<'a>>) {
        let sketch = self.sketch;
        let exits: BTreeSet<_> = enabled.iter().flat_map(|&each| self.exit_set(each)).collect();
        for (state, history) in exits.iter().filter_map(|&state| Some((state, sketch.0[state].history?))) {
            let states = match sketch.0[history].kind {
                Kind::Deep => self.leaves().filter(|&leaf| sketch.contains(state, leaf)).collect(),
                _ => self.active.iter().copied().filter(|&child| sketch.0[child].parent == state).collect(),
            };
            self.recorded.insert(history, states);
        }
        for state in exits.iter().rev() {
            self.execute(&sketch.0[*state].exit);
            self.active.remove(state);
        }
        enabled.iter().for_each(|(_, transition)| self.execute(&transition.actions));
        let mut entry = Entry::default();
        for &each in &enabled {
            each.1.targets.iter().for_each(|&target| self.descend(target, &mut entry));
            self.effective(&each.1.targets).into_iter().for_each(|to| self.ascend(to, self.domain(each), &mut entry));
        }
        self.enter(entry);
    }

    fn descend(&self, state: usize, entry: &mut Entry) {
        let node = &self.sketch.0[state];
        if self.sketch.is_history(state) {
            entry.default_histories.extend((!self.recorded.contains_key(&state)).then_some(state));
            let states = self.effective(&[state]);
            states.iter().for_each(|&inner| self.descend(inner, entry));
            return states.iter().for_each(|&inner| self.ascend(inner, node.parent, entry));
        }
        entry.states.insert(state);
        if let Some(initial) = node.initial {
            entry.by_default.insert(state);
            self.descend(initial, entry);
        }
        self.fill_regions(state, entry);
    }

    fn ascend(&self, state: usize, until: usize, entry: &mut Entry) {
        for outer in self.sketch.outward(state).skip(1).take_while(|&outer| outer != until) {
            entry.states.insert(outer);
            self.fill_regions(outer, entry);
        }
    }

    fn fill_regions(&self, state: usize, entry: &mut Entry) {
        for &region in self.sketch.0[state].children.iter().filter(|_| self.sketch.0[state].kind == Kind::Parallel) {
            if !entry.states.iter().any(|&inner| self.sketch.contains(region, inner)) {
                self.descend(region, entry);
            }
        }
    }

    fn enter(&mut self, entry: Entry) {
        let sketch = self.sketch;
        for &state in &entry.states {
            let node = &sketch.0[state];
            self.active.insert(state);
            self.execute(&node.entry);
            let by_history = node.history.filter(|history| entry.default_histories.contains(history));
            for default in entry.by_default.get(&state).copied().into_iter().chain(by_history) {
                self.execute(&sketch.0[default].initial_actions);
            }
            if node.kind == Kind::Final && node.parent != 0 {
                // The standard's text has this go on outward, though its algorithm stops after one parallel state.
                let outer = sketch.outward(node.parent).skip(1);
                let done = outer.take_while(|&outer| sketch.0[outer].kind == Kind::Parallel && self.is_done(outer));
                let events: Vec<_> =
                    [node.parent].into_iter().chain(done).map(|id| format!("done.state.s{id}")).collect();
                self.queue.extend(events);
            }
        }
    }

    fn is_done(&self, state: usize) -> bool {
        let mut children = self.sketch.0[state].children.iter();
        match self.sketch.0[state].kind {
            Kind::Parallel => children.all(|&region| self.is_done(region)),
            _ => children.any(|child| self.sketch.0[*child].kind == Kind::Final && self.active.contains(child)),
        }
    }

    fn execute(&mut self, actions: &[Action]) {
        for action in actions {
            match action {
                Action::Call(name) => self.calls.push(name.clone()),
                Action::Raise(event) => self.queue.push_back((*event).into()),
            }
        }
    }
}

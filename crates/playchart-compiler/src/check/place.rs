//! Builds the tree of states, with a copy of each sub-chart in its place.

use std::collections::HashMap;

use playchart_core::outline::StateId;

use super::{Body, Checker, Copy, CopyId, duplicate};
use crate::diagnostic::Diagnostic;
use crate::load::Unit;
use crate::model::{Initial, Name, State, StateKind};
use crate::source::Span;
use crate::syntax::literal::{DEFAULT_RATE, frame_length};
use crate::syntax::{MOST_NESTING, ast};
use crate::text::MOST_BYTES;

const MOST_STATES: usize = 50_000;
/// Sub-charts of sub-charts multiply, so a few small files could otherwise fill the memory.
const MOST_PLACED_BYTES: usize = 4 * MOST_BYTES;

impl<'a> Checker<'a> {
    /// `None` if a limit was passed, after which nothing else is checked.
    pub(super) fn place_chart(&mut self, unit: &'a Unit) -> Option<()> {
        let name = Name { text: unit.tree.name.text.clone(), span: unit.tree.name.span };
        let was = unit.tree.was.iter().map(|name| name.text.clone()).collect();
        self.add_state(name, StateKind::Plain, StateId::CHART, was);
        self.place_copy(unit, StateId::CHART, String::new(), None, 0)
    }

    fn add_state(&mut self, name: Name, kind: StateKind, parent: StateId, was: Vec<String>) -> StateId {
        let id = StateId(self.model.states.len() as u32);
        self.model.states.push(State {
            name,
            was,
            kind,
            parent,
            last: id,
            children: Vec::new(),
            vars: 0..0,
            rules: 0..0,
            runs: 0..0,
            pace: None,
            initial: Initial::First,
            lock: None,
            defers: Vec::new(),
            hooks: Default::default(),
            keywords: Vec::new(),
            promises: Vec::new(),
        });
        self.bodies.push(Vec::with_capacity(1));
        id
    }

    fn place_copy(
        &mut self,
        unit: &'a Unit,
        root: StateId,
        prefix: String,
        user: Option<(CopyId, &'a ast::Name, &'a ast::Args)>,
        depth: u32,
    ) -> Option<()> {
        let (copy, states) = (self.copies.len(), count_states(&unit.tree.body).min(MOST_STATES));
        self.model.states.reserve(states);
        self.states.reserve(states);
        let constants = HashMap::new();
        self.copies.push(Copy { unit, root, prefix, user, last: copy, constants, incomplete: false });
        self.place_children(root, Body { copy, items: &unit.tree.body }, depth)?;
        self.copies[copy].last = self.copies.len() - 1;
        Some(())
    }

    fn place_children(&mut self, parent: StateId, body: Body<'a>, depth: u32) -> Option<()> {
        self.bodies[parent.index()].push(body);
        for item in body.items {
            if let ast::Item::State(state) = item {
                self.place_state(state, parent, body.copy, depth + 1)?;
            }
        }
        self.model.states[parent.index()].last = StateId(self.model.states.len() as u32 - 1);
        Some(())
    }

    fn place_state(&mut self, state: &'a ast::State, parent: StateId, copy: CopyId, depth: u32) -> Option<()> {
        let span = state.name.span;
        self.count(span, depth, self.copies[copy].prefix.len().saturating_mul(1 + state.was.len()))?;
        let full = |name: &ast::Name| [&*self.copies[copy].prefix, &name.text].concat();
        let (text, was) = (full(&state.name), state.was.iter().map(full).collect());
        let sub_chart = state.sub_chart.as_ref().map(|(chart, args)| (self.used_chart(copy, chart), chart, args));
        let kind = self.kind_of(state, sub_chart.and_then(|(unit, ..)| unit));
        let id = self.add_state(Name { text, span }, kind, parent, was);
        self.count(span, depth, 0)?;
        self.model.states[parent.index()].children.push(id);
        self.name_state(copy, &state.name, id);
        match self.model.state(parent).kind {
            StateKind::Final => self.report(span, "a `final` state has no children", "make its parent a plain `state`"),
            StateKind::Parallel if kind == StateKind::Final => {
                self.report(span, "a `final` state cannot be a region", "put it inside one of the regions");
            }
            _ => {}
        }
        match sub_chart {
            Some((Some(unit), chart, args)) => {
                let text = self.model.state(id).name.text.clone();
                let names = unit.tree.body.iter().filter(|item| matches!(item, ast::Item::Const(..))).count();
                self.count(span, depth, unit.bytes.saturating_add(names.saturating_mul(text.len())))?;
                let inner = self.copies.len();
                self.placed.insert(id, Some(inner));
                self.place_copy(unit, id, text + ".", Some((copy, chart, args)), depth)?;
                self.copies[copy].incomplete |= self.copies[inner].incomplete;
            }
            Some((None, ..)) => {
                self.placed.insert(id, None);
                self.copies[copy].incomplete = true;
            }
            None => {}
        }
        self.place_children(id, Body { copy, items: &state.body }, depth)
    }

    /// A sub-chart that does not fit a `final` state is the mistake of its user, and is reported there.
    fn kind_of(&mut self, state: &ast::State, sub_chart: Option<&Unit>) -> StateKind {
        let does_not_fit = |item: &ast::Item| matches!(item, ast::Item::State(_) | ast::Item::Rule(_));
        if state.kind == StateKind::Final && sub_chart.is_some_and(|unit| unit.tree.body.iter().any(does_not_fit)) {
            self.report(state.name.span, "a `final` state cannot hold a sub-chart", "make it a plain `state`");
            return StateKind::Plain;
        }
        state.kind
    }

    fn name_state(&mut self, copy: CopyId, name: &'a ast::Name, id: StateId) {
        let (first, meaning) = self.states.entry((copy, &name.text)).or_insert((name.span, Some(id)));
        if *first != name.span {
            *meaning = None;
            let help = "rename one of them: states need different names, even under different parents";
            self.errors.add(duplicate(name, "a state", *first).help(help));
        }
    }

    fn count(&mut self, span: Span, depth: u32, bytes: usize) -> Option<()> {
        self.placed_bytes = self.placed_bytes.saturating_add(bytes);
        let message = if self.model.states.len() - 1 > MOST_STATES {
            "the chart has more states than the limit of 50,000".into()
        } else if depth > MOST_NESTING {
            format!("states nest deeper than the limit of {MOST_NESTING}")
        } else if self.placed_bytes > MOST_PLACED_BYTES {
            "the copies of the sub-charts are larger than the limit of 64 MiB".into()
        } else {
            return Some(());
        };
        self.error(span, message, "this counts every copy of every sub-chart; split the chart into several")
    }

    fn used_chart(&mut self, copy: CopyId, name: &ast::Name) -> Option<&'a Unit> {
        let user = self.copies[copy].unit;
        let Some(used) = user.charts.get(&name.text) else {
            if user.lacks_a_chart {
                return None;
            }
            let help = "name its file at the top: `use \"file.chart\";`";
            return self.unknown(name, "chart", |_| user.charts.keys().map(String::as_str).collect(), help);
        };
        if let Some(rival) = used.rival {
            let error = Diagnostic::at(rival, format!("two used files have a chart named `{}`", name.text));
            self.errors.add(error.related(used.span, "the other one").help("rename one of the charts"));
            return None;
        }
        self.notes.needed.insert(used.span);
        self.units[used.file].as_ref().inspect(|unit| self.mentions.add(name.span, unit.tree.name.span))
    }

    /// A sub-chart with no `rate` and no frames fits any user.
    pub(super) fn agree_on_rate(&mut self) {
        let mut chart_rate = DEFAULT_RATE;
        for copy in 0..self.copies.len() {
            let Copy { unit, user, .. } = self.copies[copy];
            let mut declared = None;
            for item in &unit.tree.body {
                let &ast::Item::Rate(rate, span) = item else { continue };
                if let Some((_, first)) = declared.replace((rate, span)) {
                    let error = Diagnostic::at(span, "the chart has a `rate` already").related(first, "the other one");
                    self.errors.add(error.help("remove one of them"));
                }
            }
            let counts_frames = declared.is_some() || unit.tree.has_frames;
            let rate = declared.map_or(DEFAULT_RATE, |(rate, _)| rate);
            self.model.counts_frames |= counts_frames;
            self.model.has_rate |= declared.is_some();
            match user {
                None => chart_rate = rate,
                Some((_, name, _)) if counts_frames && rate != chart_rate => {
                    let message = format!("`{}` has a rate of {rate}, but this chart has {chart_rate}", name.text);
                    self.report(name.span, message, "declare the same `rate` in both files; a file with none has 60");
                }
                Some(_) => {}
            }
        }
        self.model.frame = frame_length(chart_rate);
    }
}

/// How many states some items declare, at any depth.
fn count_states(items: &[ast::Item]) -> usize {
    items.iter().map(|item| if let ast::Item::State(state) = item { 1 + count_states(&state.body) } else { 0 }).sum()
}

//! The declared names that fit a place. Those of the chart's own file come from its outline, which outlasts errors.

use std::collections::HashSet;

use playchart_compiler::model::{self, State};
use playchart_compiler::source::Span;

use super::analysis::Analysis;
use super::context::{Context, Names};
use super::items::Items;
use super::outline::{self, Sort, Symbol};

/// A declaration that may be named at some place.
pub struct Candidate<'a> {
    pub name: &'a str,
    pub sort: Sort,
    pub declaration: Span,
}

impl<'a> Candidate<'a> {
    fn new(name: &'a model::Name, sort: Sort) -> Self {
        Self { name: &name.text, sort, declaration: name.span }
    }
}

impl Analysis {
    /// Of two that share a name and a name space, only the one that hides the other.
    pub fn candidates(&self, context: &Context) -> Vec<Candidate<'_>> {
        use Sort::*;
        let around: HashSet<_> = self.items.outward(context.item).collect();
        let visible = |sorts: &[Sort]| self.visible(&around, sorts);
        let mut found = match &context.names {
            Names::None => Vec::new(),
            Names::Unknown => visible(&[State, Event, EventValue, Variable, Constant, Input, Action, Query]),
            Names::States(prefix) => {
                let states = visible(&[State]).into_iter();
                states.filter_map(|state| Some(Candidate { name: state.name.strip_prefix(prefix)?, ..state })).collect()
            }
            Names::Inside { only_children } => self.inside(context.item, *only_children),
            Names::Events => visible(&[Event]),
            Names::Values => visible(&[EventValue, Variable, Constant, Input, Query]),
            Names::Constants => visible(&[Constant]),
            Names::Statements => visible(&[Variable, Action]),
            Names::Charts => self.in_used_files(Chart, |_| true),
            Names::ConstantsOf(chart) => self.in_used_files(Constant, |name| name == chart),
            Names::VariablesOf(state) => self.variables_of(state),
            Names::ValuesOf(event) => {
                let events = self.index.model.events.iter().filter(|declared| declared.name.text == *event);
                events.flat_map(|event| &event.params).map(|(name, _)| Candidate::new(name, EventValue)).collect()
            }
        };
        let space = |sort| match sort {
            EventValue | Variable | Constant => Input,
            other => other,
        };
        let mut seen = HashSet::new();
        found.retain(|found| seen.insert((found.name, space(found.sort))));
        found
    }

    fn own(&self, symbol: &Symbol) -> Candidate<'_> {
        let declaration = self.items.tokens[symbol.name].span;
        Candidate { name: self.items.text(symbol.name), sort: symbol.sort, declaration }
    }

    fn own_where(&self, sort: Sort, wanted: impl Fn(&Symbol) -> bool) -> Vec<Candidate<'_>> {
        let symbols = self.symbols.iter().filter(|symbol| symbol.sort == sort && wanted(symbol));
        symbols.map(|symbol| self.own(symbol)).collect()
    }

    fn parent(&self, symbol: &Symbol) -> Option<usize> {
        self.items.all[symbol.item].parent
    }

    /// The item that declares a state of the model, if it is in the chart's own file.
    fn item_of(&self, state: &State) -> Option<usize> {
        let span = Some(state.name.span).filter(|span| span.file == 0)?;
        Some(self.items.owners[self.items.token_from(span.start)?])
    }

    /// What may be named inside the items `around`.
    fn visible(&self, around: &HashSet<usize>, sorts: &[Sort]) -> Vec<Candidate<'_>> {
        let (model, mut found) = (&self.index.model, Vec::new());
        for &sort in sorts {
            found.extend(self.own_where(sort, |symbol| match sort {
                Sort::EventValue => around.contains(&symbol.item),
                Sort::Variable => self.parent(symbol).is_some_and(|state| around.contains(&state)),
                _ => true,
            }));
            let names: Vec<_> = match sort {
                Sort::State => model.states.iter().map(|state| &state.name).collect(),
                Sort::Event => model.events.iter().map(|event| &event.name).collect(),
                Sort::Input => model.inputs.iter().map(|input| &input.name).collect(),
                Sort::Action | Sort::Query => {
                    let fits = |function: &&model::Function| function.result.is_some() == (sort == Sort::Query);
                    model.functions.iter().filter(fits).map(|function| &function.name).collect()
                }
                Sort::Variable => {
                    let is_around = |state| self.item_of(model.state(state)).is_some_and(|item| around.contains(&item));
                    model.vars.iter().filter(|var| is_around(var.state)).map(|var| &var.name).collect()
                }
                _ => Vec::new(),
            };
            found.extend(names.into_iter().filter(|name| name.span.file != 0).map(|name| Candidate::new(name, sort)));
        }
        found
    }

    /// The states inside the one that holds an `initial`.
    fn inside(&self, initial: Option<usize>, only_children: bool) -> Vec<Candidate<'_>> {
        let (model, owner) = (&self.index.model, self.items.outward(initial).nth(1));
        let mut found = self.own_where(Sort::State, |symbol| match only_children {
            true => self.parent(symbol) == owner,
            false => self.items.outward(self.parent(symbol)).any(|item| Some(item) == owner),
        });
        if let Some((id, _)) = model.each_state().find(|(_, state)| owner.is_some() && self.item_of(state) == owner) {
            let placed = model.each_state().filter(|&(inner, state)| {
                state.name.span.file != 0 && if only_children { state.parent == id } else { model.contains(id, inner) }
            });
            found.extend(placed.map(|(_, state)| Candidate::new(&state.name, Sort::State)));
        }
        found
    }

    fn variables_of(&self, name: &str) -> Vec<Candidate<'_>> {
        let model = &self.index.model;
        let state = self.symbols.iter().find(|state| state.sort == Sort::State && self.items.text(state.name) == name);
        let mut found = self.own_where(Sort::Variable, |var| state.is_some_and(|it| self.parent(var) == Some(it.item)));
        let placed =
            model.vars.iter().filter(|var| var.name.span.file != 0 && model.state(var.state).name.text == name);
        found.extend(placed.map(|var| Candidate::new(&var.name, Sort::Variable)));
        found
    }

    /// The symbols of one sort in the used files whose chart's name is `wanted`.
    fn in_used_files(&self, sort: Sort, wanted: impl Fn(&str) -> bool) -> Vec<Candidate<'_>> {
        let mut found = Vec::new();
        for &(_, file) in self.index.uses.iter().filter(|(span, _)| span.file == 0) {
            let items = Items::new(self.source(file).text());
            let symbols = outline::symbols(&items);
            if symbols.iter().any(|chart| chart.sort == Sort::Chart && wanted(items.text(chart.name))) {
                found.extend(symbols.iter().filter(|symbol| symbol.sort == sort).map(|symbol| {
                    let declaration = Span { file, ..items.tokens[symbol.name].span };
                    Candidate { name: self.text(declaration), sort, declaration }
                }));
            }
        }
        found
    }
}

//! Makes the subject of a search from a chart.

use playchart_compiler::model::{Expr, Function, Initial, Model, Rule};
use playchart_core::Type;
use playchart_core::ops::NEVER;
use playchart_core::outline::{FunctionId, InputId, StateId, VarId};
use playchart_core::plan::{Kind, Range};

use super::dead_code::without_dead_code;
use super::place::Place;
use super::probe::{Probe, Promise, nameless};
use super::roots::{Sink, each_root};
use super::uses::Uses;
use super::write_out::substitute;
use crate::structure::{GameValues, task_of, top_speeds};
use crate::values::{bounds_of, every, kind_of, rank_of};

/// What one of the copy's functions stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A query of the chart, or an action, which does nothing here.
    Query,
    /// Gives either `bool`, each time anew.
    Guess,
    Input(InputId),
    /// One `random(a, b)`, with its ranks if both are constants.
    Draw(Option<Range>),
    /// Takes the weights of what was an `initial random`, and picks a child. See [`picking`].
    Weigh(StateId),
    /// Takes a position, and gives one if that was picked.
    Picked,
}

pub struct Subject {
    /// The copy. It reads no input and draws nothing: it has a query for each of those.
    pub model: Model,
    pub probe: Probe,
    /// For each function of the copy.
    pub roles: Vec<Role>,
    /// The function whose role is [`Role::Picked`].
    pub picked: FunctionId,
    pub uses: Uses,
    /// Whether the game can change some input, and so have the machine settle before its next call.
    pub has_inputs: bool,
    /// Whether it asks one of the chart's own queries, so that one more settle can find something new.
    pub asks: bool,
    /// Whether it is [untimed](super::untimed).
    pub is_untimed: bool,
    /// That of its fastest clock, in thousandths.
    pub top_speed: u64,
}

/// Declares a query, and gives a call of it.
pub fn add_function(functions: &mut Vec<Function>, args: Vec<Expr>, result: Type) -> Expr {
    // An `id` is any 64 bits, so values of every type pass as they are stored.
    let params = vec![(nameless(), Type::Id); args.len()];
    functions.push(Function { name: nameless(), params, result: Some(result), range: None });
    Expr::Query(FunctionId(functions.len() as u32 - 1), args)
}

/// Scores by which a `best` goes where the search wants. The `first` picks, and each is one if its position was picked.
pub fn picking(first: Expr, picked: FunctionId) -> impl Iterator<Item = Expr> {
    [first].into_iter().chain((1..).map(move |at| Expr::Query(picked, vec![Expr::Const(Type::Id, at)])))
}

/// A variable that only ever has one constant is that constant.
fn fold_fixed_vars(model: &mut Model) {
    let mut fixed: Vec<_> = model.vars.iter().map(|var| Some((var.ty, var.initial.constant()?))).collect();
    each_root(model, &mut |value, sink, _| {
        if let Sink::Var(var) = sink {
            fixed[var.index()].take_if(|fixed| value.constant() != Some(fixed.1));
        }
    });
    let constant = |var: &VarId| fixed[var.index()].map(|(ty, word)| Expr::Const(ty, word));
    substitute(model, |part| if let Expr::Var(var) = part { constant(var) } else { None });
}

/// Replaces each input, draw and `initial random` by queries, which the search answers in every way.
fn ask_for_everything(model: &mut Model, roles: &mut Vec<Role>) -> FunctionId {
    let (mut functions, picked) = (std::mem::take(&mut model.functions), FunctionId(roles.len() as u32));
    let mut ask = |role, args, ty, range| {
        let call = add_function(&mut functions, args, ty);
        functions[roles.len()].range = range;
        roles.push(role);
        call
    };
    ask(Role::Picked, vec![Expr::Const(Type::Id, 0)], Type::Int, None);
    let inputs = (0..).map(InputId).zip(&model.inputs);
    let inputs: Vec<_> = inputs.map(|(id, it)| ask(Role::Input(id), Vec::new(), it.ty, it.range)).collect();
    for (id, state) in (0..).map(StateId).zip(&mut model.states) {
        if let Initial::Random(weights) = &mut state.initial {
            let (children, weights): (Vec<_>, _) = std::mem::take(weights).into_iter().unzip();
            let scores = picking(ask(Role::Weigh(id), weights, Type::Int, None), picked);
            state.initial = Initial::Best(Type::Int, children.into_iter().zip(scores).collect());
        }
    }
    substitute(model, |part| match part {
        Expr::Input(input) => Some(inputs[input.index()].clone()),
        Expr::Random(ty, bounds) => {
            let [a, b] = bounds.each_ref().map(|bound| Some(rank_of(kind_of(*ty), bound.constant()?)));
            let ranks = a.zip(b).map(|(a, b)| Range { low: a.min(b), high: a.max(b) });
            Some(ask(Role::Draw(ranks), bounds.to_vec(), *ty, None))
        }
        _ => None,
    });
    model.functions = functions;
    picked
}

impl Subject {
    /// The last function of a model that `is_untimed` is its guess.
    pub fn new(mut model: Model, promises: Vec<Promise>, is_untimed: bool) -> Self {
        let mut roles = vec![Role::Query; model.functions.len() - usize::from(is_untimed)];
        roles.extend(is_untimed.then_some(Role::Guess));
        let probe = Probe::add_to(&mut model, promises);
        let speeds = top_speeds(&model, &|leaf| GameValues::Declared.known(&model, leaf));
        let top_speed = speeds.into_iter().fold(0, u64::max);
        let has_inputs = model.inputs.iter().any(|input| input.range.is_none_or(|range| range.low != range.high));
        fold_fixed_vars(&mut model);
        let mut model = without_dead_code(&model);
        let picked = ask_for_everything(&mut model, &mut roles);
        let uses = Uses::of(&mut model);
        let asks = uses.read.keys().any(|place| matches!(place, Place::Result(it) if roles[it.index()] == Role::Query));
        Self { model, probe, roles, picked, uses, has_inputs, asks, is_untimed, top_speed }
    }

    /// Whether the length of a tick can matter.
    pub fn has_time(&self) -> bool {
        !self.is_untimed && (self.reads_clock() || self.lengths().next().is_some())
    }

    /// Those of its timers and buffers.
    pub fn lengths(&self) -> impl Iterator<Item = &Expr> {
        let buffers = self.model.events.iter().flat_map(|event| &event.buffer);
        self.model.rules.iter().filter_map(Rule::timer).chain(buffers)
    }

    pub fn reads_clock(&self) -> bool {
        self.uses.reads_dt || self.uses.read.keys().any(|place| place.is_clock())
    }

    pub fn kind(&self, place: Place) -> Kind {
        kind_of(place.ty(&self.model))
    }

    /// The declared range of a value that comes from the game.
    pub fn bounds(&self, place: Place) -> Option<Range> {
        let declared = match place {
            Place::Value(event, at) => self.model.events[event.index()].ranges[at as usize],
            Place::Result(function) => self.model.functions[function.index()].range,
            Place::TaskResult(run) => task_of(&self.model, run).range,
            Place::Var(_) | Place::Time(_) | Place::Since(_) | Place::Ago(_) => None,
        };
        bounds_of(place.ty(&self.model), declared)
    }

    /// The ranks of what the game or the generator can give, but for NaN. The longest duration stands for "never".
    pub fn given_ranks(&self, place: Place) -> Range {
        let drawn = if let Some(Role::Draw(ranks)) = self.role(place) { ranks } else { None };
        let is_duration = place.ty(&self.model) == Type::Duration;
        let all = if is_duration { Range { low: 0, high: NEVER - 1 } } else { every(self.kind(place)) };
        self.bounds(place).or(drawn).unwrap_or(all)
    }

    pub fn role(&self, place: Place) -> Option<Role> {
        if let Place::Result(function) = place { self.roles.get(function.index()).copied() } else { None }
    }

    /// What messages call a place.
    pub fn name(&self, place: Place) -> String {
        let model = &self.model;
        match (place, self.role(place)) {
            (Place::Var(var), _) => format!("`{}`", model.vars[var.index()].name.text),
            (Place::Value(event, at), _) => {
                let event = &model.events[event.index()];
                format!("`{}` of `{}`", event.params[at as usize].0.text, event.name.text)
            }
            (_, Some(Role::Input(input))) => format!("`{}`", model.inputs[input.index()].name.text),
            (Place::Result(query), Some(Role::Query)) => format!("`{}()`", model.functions[query.index()].name.text),
            (Place::Result(_), _) => "`random()`".into(),
            (Place::TaskResult(run), _) => format!("the result of `{}`", task_of(model, run).name.text),
            (Place::Ago(_), _) => "`ago()`".into(),
            (Place::Time(state), _) => format!("the `time` of `{}`", model.state(state).name.text),
            (Place::Since(state), _) => format!("`since({})`", model.state(state).name.text),
        }
    }
}

//! Following names, members and calls of simple functions to the code that gives their value.

use std::rc::Rc;

use playchart_compiler::diagnostic::Diagnostic;
use playchart_compiler::source::Span;

use super::tree::{Kind, NodeId, ScopeId, Tree, UNDEFINED};
use crate::draft::span;

/// How many names, members and calls may lie between a term and its value.
const MOST_DEPTH: usize = 64;
/// Constants that each use the last one twice would take for ever to follow.
const MOST_STEPS: usize = 4_000_000;

/// A node, with the arguments of the functions that it is inside.
#[derive(Clone, Debug)]
pub struct Term {
    tree: Rc<Tree>,
    node: NodeId,
    frame: Option<Rc<Frame>>,
}

/// One call of a function.
#[derive(Debug)]
struct Frame {
    function: ScopeId,
    /// `None` for one that a running machine gives.
    arguments: Vec<Option<Term>>,
    /// The call, if the file makes it.
    call: Option<Term>,
    outer: Option<Rc<Frame>>,
}

/// A part of an object, after its spreads are followed.
pub enum Property {
    Keyed {
        key: Term,
        value: Term,
    },
    /// A spread of something that is not written out in the file.
    Unknown(Term),
}

impl Term {
    pub(super) fn root(tree: Tree) -> Self {
        Self { node: tree.nodes.len() - 1, tree: tree.into(), frame: None }
    }

    fn at(&self, node: NodeId) -> Self {
        Self { node, ..self.clone() }
    }

    /// The same for every term of one node.
    pub fn id(&self) -> usize {
        self.node
    }

    pub fn kind(&self) -> &Kind {
        &self.tree.nodes[self.node].kind
    }

    pub fn span(&self) -> Span {
        let range = &self.tree.nodes[self.node].range;
        span(self.tree.offset + range.start..self.tree.offset + range.end)
    }

    pub fn text(&self) -> &str {
        &self.tree.text[self.tree.nodes[self.node].range.clone()]
    }

    pub fn children(&self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        self.tree.nodes[self.node].children.iter().map(|&child| self.at(child))
    }

    /// `undefined` if there is no such child.
    pub fn child(&self, position: usize) -> Self {
        self.at(self.tree.nodes[self.node].children.get(position).copied().unwrap_or(UNDEFINED))
    }

    /// The term and all inside it, in written order.
    pub fn descendants(&self) -> impl Iterator<Item = Self> + use<> {
        let mut pending = vec![self.clone()];
        std::iter::from_fn(move || pending.pop().inspect(|next| pending.extend(next.children().rev())))
    }

    /// What this assigns to or changes in place.
    pub fn written(&self) -> Option<Self> {
        self.tree.written_by(self.node).map(|target| self.at(target))
    }

    /// Every name that the file binds to one value, with that value.
    pub fn constants(&self) -> impl Iterator<Item = (&str, Self)> {
        let bindings = self.tree.scopes.iter().flat_map(|scope| &scope.names);
        bindings.filter_map(|(name, binding)| Some((&**name, self.at(binding.value?))))
    }

    /// Its name, if it is one that the file never declares.
    pub fn global_name(&self) -> Option<&str> {
        let Kind::Name(name, scope) = self.kind() else { return None };
        self.tree.binding(name, *scope).is_none().then_some(name)
    }

    /// Whether following the file's constants has been given up, so that what was found may be incomplete.
    pub fn is_exhausted(&self) -> bool {
        self.tree.steps.get() > MOST_STEPS
    }

    pub fn check_steps(&self) -> Result<(), Diagnostic> {
        let error = || Diagnostic::at(self.span(), "the constants of this program expand past the limit");
        if self.step() { Ok(()) } else { Err(error()) }
    }

    /// Counts a step, and says whether it may be taken.
    fn step(&self) -> bool {
        self.tree.steps.update(|steps| steps + 1);
        !self.is_exhausted()
    }

    /// The code that gives its value, as far as constants lead.
    pub fn resolved(&self) -> Self {
        self.resolve(0)
    }

    fn resolve(&self, depth: usize) -> Self {
        let next = (depth < MOST_DEPTH && self.step()).then(|| self.follow(depth + 1)).flatten();
        next.map_or_else(|| self.clone(), |next| next.resolve(depth + 1))
    }

    fn follow(&self, depth: usize) -> Option<Self> {
        match self.kind() {
            Kind::Name(name, scope) => {
                let binding = self.tree.binding(name, *scope)?;
                let value = self.at(binding.value?);
                let is_unknown = binding.is_mutated && matches!(value.resolve(depth).kind(), Kind::Object | Kind::List);
                (!is_unknown).then_some(value)
            }
            Kind::Parameter(function, position) => {
                self.frame_of(*function)?.arguments.get(*position).cloned().unwrap_or(Some(self.at(UNDEFINED)))
            }
            Kind::Default => match self.child(0).resolve(depth) {
                value if *value.kind() == Kind::Null => Some(self.child(1)),
                value => (!matches!(value.kind(), Kind::Member | Kind::Parameter(..))).then_some(value),
            },
            Kind::Conditional => match self.child(0).resolve(depth).kind() {
                Kind::Bool(true) => Some(self.child(1)),
                Kind::Bool(false) | Kind::Null => Some(self.child(2)),
                _ => None,
            },
            Kind::Member => self.child(0).resolve(depth).member(&self.child(1).string_at(depth)?, depth),
            Kind::Call if self.child(0).text() == "Object.freeze" => Some(self.child(1)),
            Kind::Call => self.called_at(depth)?.result(),
            _ => None,
        }
    }

    /// The function of the file that a call runs, with its arguments.
    pub fn called_function(&self) -> Option<Self> {
        self.called_at(0)
    }

    fn called_at(&self, depth: usize) -> Option<Self> {
        let arguments =
            self.children().skip(1).map(|argument| (*argument.kind() != Kind::Spread).then_some(Some(argument)));
        self.child(0).resolve(depth).enter(arguments.collect::<Option<_>>()?, Some(self.clone()))
    }

    fn frame_of(&self, function: ScopeId) -> Option<&Frame> {
        std::iter::successors(self.frame.as_deref(), |frame| frame.outer.as_deref())
            .find(|frame| frame.function == function)
    }

    fn member(&self, name: &str, depth: usize) -> Option<Self> {
        if *self.kind() == Kind::List {
            let is_plain = self.children().all(|item| *item.kind() != Kind::Spread && self.step());
            return name.parse().ok().filter(|_| is_plain).map(|position| self.child(position));
        }
        for property in self.properties_at(depth)?.into_iter().rev() {
            let Property::Keyed { key, value } = property else { return None };
            if key.string_at(depth)? == name {
                return Some(value);
            }
        }
        Some(self.at(UNDEFINED))
    }

    /// The value of a key, if it is an object that is written out and has that key.
    pub fn get(&self, key: &str) -> Option<Self> {
        let has_key = |property| match property {
            Property::Keyed { key: written, value } => (written.string()? == key).then_some(value),
            Property::Unknown(_) => None,
        };
        self.properties()?.into_iter().rev().find_map(has_key).filter(|value| *value.resolved().kind() != Kind::Null)
    }

    /// The parts of an object that is written out.
    pub fn properties(&self) -> Option<Vec<Property>> {
        self.resolved().properties_at(0)
    }

    fn properties_at(&self, depth: usize) -> Option<Vec<Property>> {
        if *self.kind() != Kind::Object || depth > MOST_DEPTH {
            return None;
        }
        let mut properties = Vec::new();
        for part in self.children().take_while(Self::step) {
            if *part.kind() == Kind::Property {
                properties.push(Property::Keyed { key: part.child(0), value: part.child(1) });
                continue;
            }
            let spread = part.child(0).resolve(depth + 1);
            if *spread.kind() != Kind::Null {
                properties.extend(spread.properties_at(depth + 1).unwrap_or(vec![Property::Unknown(part.child(0))]));
            }
        }
        Some(properties)
    }

    /// Its value as a string, if that is constant.
    pub fn string(&self) -> Option<String> {
        self.string_at(0)
    }

    fn string_at(&self, depth: usize) -> Option<String> {
        self.joined(depth, &|_| None)
    }

    /// The same, where `stand_in` may give a string for a part that is not constant.
    pub fn string_with(&self, stand_in: &dyn Fn(&Self) -> Option<String>) -> Option<String> {
        self.joined(0, stand_in)
    }

    fn joined(&self, depth: usize, stand_in: &dyn Fn(&Self) -> Option<String>) -> Option<String> {
        const LONGEST: usize = 10_000;
        let value = self.resolve(depth);
        match (value.kind(), value.number_at(depth)) {
            _ if depth > MOST_DEPTH || self.is_exhausted() => None,
            (_, Some(number)) => Some(number.to_string()),
            (Kind::Text(text), _) => Some(text.clone()),
            (Kind::Template | Kind::Binary("+"), _) => {
                let parts = value.children().map(|part| part.joined(depth + 1, stand_in));
                parts.collect::<Option<String>>().filter(|text| text.len() <= LONGEST)
            }
            _ => stand_in(&value),
        }
    }

    /// Its value as a number, if that is constant.
    pub fn number(&self) -> Option<f64> {
        self.number_at(0)
    }

    fn number_at(&self, depth: usize) -> Option<f64> {
        let value = self.resolve(depth);
        let operand = |position| value.child(position).number_at(depth + 1);
        match value.kind() {
            _ if depth > MOST_DEPTH || self.is_exhausted() => None,
            Kind::Number(number) => Some(*number),
            Kind::Unary("-") => Some(-operand(0)?),
            Kind::Binary("+") => Some(operand(0)? + operand(1)?),
            Kind::Binary("-") => Some(operand(0)? - operand(1)?),
            Kind::Binary("*") => Some(operand(0)? * operand(1)?),
            Kind::Binary("/") => Some(operand(0)? / operand(1)?),
            Kind::Binary("**") => Some(operand(0)?.powf(operand(1)?)),
            Kind::Call if value.child(0).text() == "Math.pow" => Some(operand(1)?.powf(operand(2)?)),
            _ => None,
        }
    }

    /// What a chain such as `a.b.c` starts from, and its keys.
    pub fn path(&self) -> (Self, Vec<String>) {
        let (mut start, mut keys) = (self.resolved(), Vec::new());
        while *start.kind() == Kind::Member
            && let Some(key) = start.child(1).string()
        {
            keys.insert(0, key);
            start = start.child(0).resolved();
        }
        (start, keys)
    }

    /// The last name in a reference to something from outside the file: `raise` in `xstate.raise`.
    pub fn outside_name(&self) -> Option<String> {
        let (start, mut keys) = self.path();
        match start.kind() {
            Kind::Import { name, .. } => keys.pop().or(Some(name.clone())),
            Kind::Call => keys.pop(),
            _ => start.global_name().map(|name| keys.pop().unwrap_or(name.into())),
        }
    }

    /// A function as a running machine calls it. The second argument is known if `params` is given.
    pub fn called_by_machine(&self, params: Option<&Self>) -> Option<Self> {
        self.resolved().enter(vec![None, params.cloned(), None], None)
    }

    /// The outermost functions in this code or in the constants that it names, as a running machine calls them.
    pub fn machine_functions(&self) -> Vec<Self> {
        let (mut functions, mut pending) = (Vec::new(), vec![self.clone()]);
        while let Some(term) = pending.pop().filter(Self::step) {
            let value = term.resolved();
            match value.called_by_machine(None) {
                Some(function) => functions.push(function),
                None => pending.extend(value.children().rev()),
            }
        }
        functions
    }

    /// Its position, if it is an argument that a running machine gives.
    pub fn machine_argument(&self) -> Option<usize> {
        let Kind::Parameter(function, position) = *self.kind() else { return None };
        self.frame_of(function)?.arguments.get(position)?.is_none().then_some(position)
    }

    fn enter(&self, arguments: Vec<Option<Self>>, call: Option<Self>) -> Option<Self> {
        let Kind::Function(function) = *self.kind() else { return None };
        let frame = Frame { function, arguments, call, outer: self.frame.clone() };
        Some(Self { frame: Some(frame.into()), ..self.clone() })
    }

    /// What a function returns, if it does nothing else but declare constants.
    pub fn result(&self) -> Option<Self> {
        let first = self.children().find(|statement| *statement.kind() != Kind::Declaration)?;
        (*first.kind() == Kind::Return).then(|| first.child(0))
    }

    /// The calls in the file that lead to this term, innermost first. They tell apart the copies of one piece of code.
    pub fn calls(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |term| term.frame.as_ref()?.call.as_ref()).skip(1)
    }
}

//! The game's functions that stand for named or inline code, and their arguments.

use std::collections::{HashMap, HashSet};

use playchart_compiler::diagnostic::Diagnostic;
use playchart_core::Type;

use super::Reader;
use crate::draft::{Argument, Expr, Function};
use crate::js::{Kind, Term};
use crate::names::summary;
use crate::translate::number;
use crate::translate::overflow::fits;
use crate::value::{Data, Field, Value, shown_as_object};

/// How many named actions or guards may lead from one to the next.
const MOST_DEPTH: usize = 40;

/// An action or a guard, as one place in the machine uses it.
pub struct Use {
    pub function: Function,
    pub arguments: Vec<Argument>,
    /// The code of its `params`.
    pub params: Option<Term>,
}

impl Use {
    pub fn of(function: Function) -> Self {
        Self { function, arguments: Vec::new(), params: None }
    }

    /// Code with no name of the machine's gets that of its constant, or else its own first words.
    pub fn inline(code: &Term) -> Self {
        let value = code.resolved();
        let function = match (code.kind(), value.kind()) {
            (Kind::Name(name, _), _) if code.calls().next().is_none() => Function::named(name),
            (_, Kind::Function(_)) if *code.kind() != Kind::Call => {
                let body = value.result().or(value.children().find(|statement| !statement.text().is_empty()));
                invented(body.as_ref().map_or("nothing", Term::text))
            }
            _ => invented(code.text()),
        };
        Self::of(function)
    }
}

fn invented(code: &str) -> Function {
    let code = code[..code.floor_char_boundary(200)].replace("context.", "").replace("ctx.", "");
    Function { name: summary(&code), invented: true, ..Function::default() }
}

impl Reader<'_> {
    /// A use by name. Each parameter is an argument, or if they are irregular, all together are one text.
    pub(super) fn named_use(&self, config: &Value, what: &str) -> Result<Use, Diagnostic> {
        let name = name(config).ok_or_else(|| config.is_not(what, "a name, or an object with a `type`"))?;
        let mut function =
            match name.split_once("=>").or(name.strip_prefix("function").and_then(|it| it.split_once('{'))) {
                Some((_, body)) => Function::for_code(summary(body), name),
                // `hero.reset` and `boss.reset` from other files have one name, and are two functions.
                None => Function {
                    note: config.is_imported().then(|| config.shown()).filter(|code| code != name),
                    ..Function::named(name)
                },
            };
        let arguments = match config.get("params").and_then(Value::code) {
            Some(code) => {
                function.note = Some(format!("params: {}", shown(code)));
                self.variables_read(code)
            }
            None => {
                let plain = params(config).map(argument).collect::<Option<_>>();
                let together = || vec![("params".into(), Type::Str, Expr::string(&shown_as_object(params(config))))];
                plain.filter(|_| !self.input.irregular.contains(name)).unwrap_or_else(together)
            }
        };
        let params = config.get("params").and_then(|params| params.term.as_ref()).filter(|_| !self.is_version_4());
        let computed = |params: &Term| params.called_by_machine(None).and_then(|function| function.result());
        Ok(Use { function, arguments, params: params.map(|params| computed(params).unwrap_or(params.clone())) })
    }

    /// The function of a use, with its code as a comment. It is given the variables that the code reads.
    pub(super) fn with_code(&self, used: Use, code: &Term) -> (Function, Vec<Argument>) {
        let note = used.function.note.into_iter().chain([shown(code)]).collect::<Vec<_>>().join("\n");
        (Function { note: Some(note), ..used.function }, joined(used.arguments, self.variables_read(code)))
    }

    /// Reads something that a name stands for, which may itself be a name.
    pub(super) fn follow<T>(
        &mut self,
        config: &Value,
        read: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        config.term.iter().try_for_each(Term::check_steps)?;
        if self.depth == MOST_DEPTH {
            return Err(Diagnostic::at(config.span, "this refers to itself, or nests too deep"));
        }
        self.depth += 1;
        read(self).inspect(|_| self.depth -= 1)
    }

    pub(super) fn variables_read(&self, code: &Term) -> Vec<Argument> {
        let (mut fields, mut pending) = (Vec::new(), code.machine_functions());
        while let Some(term) = pending.pop() {
            match self.context_field(&term) {
                Some(Some(field)) => fields.push(field),
                Some(None) => return self.all_variables(),
                // Naming a part of the context is not yet a use of it.
                None if *term.kind() == Kind::Declaration => {
                    pending.extend(term.children().filter(|value| !is_given(value)))
                }
                None if is_given(&term) => {}
                None => pending.extend(term.children()),
            }
        }
        self.variables(fields.iter())
    }

    pub(super) fn all_variables(&self) -> Vec<Argument> {
        self.variables(self.scope.vars.keys())
    }

    fn variables<'n>(&self, names: impl Iterator<Item = &'n String>) -> Vec<Argument> {
        let mut found: Vec<_> = names.filter_map(|name| self.scope.vars.get_key_value(name)).collect();
        found.sort_by_key(|(_, (var, _))| *var);
        found.dedup();
        found.into_iter().map(|(name, &(var, ty))| (name.clone(), ty, Expr::Var(var))).collect()
    }

    /// `Some` for a term in the context: its field, or `None` for the whole context.
    pub(super) fn context_field(&self, term: &Term) -> Option<Option<String>> {
        let ((start, keys), way) = (term.path(), self.scope.context.unwrap_or_default());
        let leads_there = start.machine_argument() == Some(0) && keys.iter().zip(way).all(|(key, step)| key == step);
        leads_there.then(|| keys.into_iter().nth(way.len()))
    }
}

/// Whether it is an argument from the machine, or a part of one.
fn is_given(term: &Term) -> bool {
    term.path().0.machine_argument().is_some()
}

/// Arguments with no name twice.
pub fn joined(mut arguments: Vec<Argument>, more: Vec<Argument>) -> Vec<Argument> {
    let given: HashSet<_> = arguments
        .iter()
        .filter_map(|(_, _, value)| if let Expr::Var(var) = value { Some(*var) } else { None })
        .collect();
    arguments.extend(more.into_iter().filter(|(_, _, value)| !matches!(value, Expr::Var(var) if given.contains(var))));
    arguments
}

/// The code, and the calls that made this copy of it.
pub fn shown(code: &Term) -> String {
    let value = code.resolved();
    let calls =
        value.calls().map(|call| format!("\nfrom {}", call.text().split_whitespace().collect::<Vec<_>>().join(" ")));
    std::iter::once(value.text().to_owned()).chain(calls).collect()
}

/// Version 4 has them beside the `type`.
fn params(config: &Value) -> impl Iterator<Item = &Field> {
    let given = config.fields().iter().filter(|field| field.key != "type" && !field.value.is_empty());
    given.flat_map(|field| match (&*field.key, &field.value.data) {
        ("params", Data::Object(params)) => params,
        _ => std::slice::from_ref(field),
    })
}

pub fn name(config: &Value) -> Option<&str> {
    config.get("type").unwrap_or(config).text()
}

/// The actions and guards whose parameters are not plain, or not alike wherever they are used.
pub fn irregular<'a>(uses: &[&'a Value]) -> HashSet<&'a str> {
    let (mut shapes, mut irregular) = (HashMap::new(), HashSet::new());
    let written_out = uses.iter().filter(|config| config.get("params").and_then(Value::code).is_none());
    for (config, name) in written_out.filter_map(|config| Some((config, name(config)?))) {
        let shape: Option<Vec<_>> = params(config).map(|param| argument(param).map(widened)).collect();
        if shape.is_none() || *shapes.entry(name).or_insert_with(|| shape.clone()) != shape {
            irregular.insert(name);
        }
    }
    irregular
}

/// The type that an argument shares with other calls: `float` for a whole number, if that holds it.
fn widened((key, ty, value): Argument) -> (String, Type) {
    let is_small = matches!(value, Expr::Literal(text) if text.parse().is_ok_and(|whole| fits(whole, Type::Float)));
    (key, if ty == Type::Int && is_small { Type::Float } else { ty })
}

fn argument(param: &Field) -> Option<Argument> {
    let (value, ty) = match &param.value.data {
        Data::Bool(truth) => (Expr::truth(*truth), Type::Bool),
        Data::Number(text) => number(text)?,
        Data::Text(text) if !param.value.is_imported() => (Expr::string(text), Type::Str),
        _ => return None,
    };
    Some((param.key.clone(), ty, value))
}

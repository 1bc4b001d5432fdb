//! Code in a file: what a chart can express is translated, and the rest is left to the game.

pub mod overflow;
mod snippet;
mod values;

use std::collections::{HashMap, HashSet};

use playchart_core::Type;

use crate::draft::{Argument, Draft, Expr, Function, StateId, Stmt, VarId};
use crate::js::Term;
use crate::names::{condition_summary, summary};
pub use snippet::{Language, has_assignment_sign, is_nothing, is_word, words};
pub use values::{Typed, common, number};

/// What the names in code mean.
#[derive(Default)]
pub struct Scope {
    pub language: Language,
    pub vars: HashMap<String, (VarId, Type)>,
    /// The keys that lead from a function's first argument to the variables. With `None` they are global names.
    pub context: Option<&'static [&'static str]>,
    pub states: HashMap<String, StateId>,
}

impl Scope {
    /// The code as a chart's expression, if all of it is one.
    pub fn value(&self, code: &str) -> Option<Typed> {
        self.translate(&self.language.parse(code)?)
    }

    /// The code as a condition, with a query for each part that a chart cannot express.
    pub fn condition(&self, draft: &mut Draft, code: &str) -> Expr {
        let mut ask = |part: &Term| Some(self.query(draft, part.text(), Type::Bool));
        let translated = self.language.parse(code).and_then(|term| self.logic(&term, 0, &mut ask));
        translated.unwrap_or_else(|| self.query(draft, code, Type::Bool))
    }

    /// A term as a condition, if a chart can express all of it.
    pub fn whole_condition(&self, term: &Term) -> Option<Expr> {
        self.logic(term, 0, &mut |_| None)
    }

    pub fn query(&self, draft: &mut Draft, code: &str, result: Type) -> Expr {
        draft.ask(self.function_for(code, condition_summary), result, self.arguments(code))
    }

    pub fn action(&self, draft: &mut Draft, code: &str) -> Stmt {
        draft.call(self.function_for(code, summary), self.arguments(code))
    }

    /// A bare name or call keeps its name.
    fn function_for(&self, code: &str, summary: fn(&str) -> String) -> Function {
        let code = code.trim().trim_end_matches(';');
        let name = code.trim_end_matches("()");
        if !words(name).eq([name]) || name.starts_with(|first: char| first.is_ascii_digit()) {
            return Function::for_code(summary(code), code);
        }
        Function { note: (self.language != Language::Prose).then(|| code.into()), ..Function::named(name) }
    }

    /// The chart's variables that code mentions. The game cannot read them during a call, so it is given them.
    pub fn arguments(&self, code: &str) -> Vec<Argument> {
        let mut seen = HashSet::new();
        let chains = code.split(|character| !is_word(character) && character != '.');
        let roots = chains.filter_map(|chain| chain.split('.').next());
        let vars = roots.filter_map(|word| self.vars.get_key_value(word).filter(|_| seen.insert(word)));
        vars.map(|(name, &(var, ty))| (name.clone(), ty, Expr::Var(var))).collect()
    }
}

//! Which data become the chart's variables: the numbers and truths that only the chart would write.

use std::collections::{HashMap, HashSet};

use playchart_core::Type;
use roxmltree::Node;

use super::Reader;
use super::markup::{given, place, source, tag, text};
use crate::draft::{Var, VarKind};
use crate::translate::{Language, Scope, common, is_nothing, overflow, words};

/// A type reaches one more variable in each round. If they have not settled by then, every number is a `float`.
const MOST_ROUNDS: usize = 8;

pub fn location<'a>(assign: Node<'a, '_>) -> Option<&'a str> {
    given(assign, "location").or_else(|| given(assign, "name"))
}

/// The code of a `<data>` or `<assign>`, unless it has none or holds XML.
pub fn assigned(node: Node<'_, '_>) -> Option<String> {
    let inside = || Some(text(node).trim().to_owned()).filter(|code| !code.is_empty());
    given(node, "expr").map(String::from).or_else(inside)
}

/// What the elements do with data.
#[derive(Default)]
struct Uses {
    /// Each name with a value that it is given.
    writes: Vec<(String, String)>,
    /// The names that the game's code may write, or that hold what a chart cannot.
    foreign: HashSet<String>,
}

impl Uses {
    fn add(&mut self, node: Node<'_, '_>, language: Language) {
        let is_beyond_a_chart = |code: &str| language.is_structured(code) || language.has_wide_number(code);
        let mut give_up = |code: &str| self.foreign.extend(words(code).map(String::from));
        let expressions = ["cond", "expr"].into_iter().filter_map(|name| node.attribute(name));
        let tests_for_nothing = |code| words(code).any(|word| is_nothing(word) || word == "typeof");
        expressions.filter(|code| language.may_write(code) || tests_for_nothing(code)).for_each(&mut give_up);
        given(node, "cond").iter().flat_map(|code| language.names_of_strings(code)).for_each(|name| give_up(&name));
        give_up(node.attribute("idlocation").unwrap_or_default());
        match tag(node) {
            Some(kind @ ("data" | "assign")) => {
                let name = if kind == "data" { given(node, "id") } else { location(node) }.unwrap_or_default();
                let holds_more = given(node, "src").is_some() || node.children().any(|child| tag(child).is_some());
                match assigned(node) {
                    Some(code) if !is_beyond_a_chart(&code) && words(name).eq([name]) => {
                        self.writes.push((name.into(), code))
                    }
                    None if kind == "data" && !holds_more && node.first_element_child().is_none() => {}
                    _ => give_up(words(name).next().unwrap_or_default()),
                }
            }
            Some("script") => match language.assignments(&text(node)) {
                Some(all) => {
                    all.iter().filter(|(_, code)| is_beyond_a_chart(code)).for_each(|(name, _)| give_up(name));
                    self.writes.extend(all);
                }
                None => give_up(&text(node)),
            },
            Some("foreach" | "invoke") => {
                for inner in node.descendants() {
                    let written = ["item", "index"].into_iter().filter_map(|name| inner.attribute(name));
                    written.chain(location(inner).filter(|_| tag(inner) == Some("assign"))).for_each(&mut give_up);
                    give_up(&if tag(inner) == Some("script") { text(inner) } else { String::new() });
                }
            }
            _ => {}
        }
    }

    /// The type of each declared name that has one throughout.
    fn types(&mut self, declared: &HashSet<&str>, scope: &mut Scope) -> HashMap<String, Type> {
        let has_settled =
            (0..MOST_ROUNDS).any(|_| !self.merge_translated(declared, scope) && !self.widen_untranslated(scope));
        let safe = |ty| if ty == Type::Int && !has_settled { Type::Float } else { ty };
        scope.vars.drain().map(|(name, (_, ty))| (name, safe(ty))).collect()
    }

    /// Gives each variable a type that holds the values that a chart can work out. Says whether any type changed.
    fn merge_translated(&mut self, declared: &HashSet<&str>, scope: &mut Scope) -> bool {
        let mut changed = false;
        for (name, code) in self.writes.iter().filter(|(name, _)| declared.contains(&**name)) {
            let Some((_, ty)) = scope.value(code).filter(|_| !self.foreign.contains(name)) else { continue };
            let known = scope.vars.get(name).map(|var| var.1);
            let merged = common(known.unwrap_or(ty), ty);
            changed |= merged != known;
            match merged {
                Some(ty) => _ = scope.vars.insert(name.clone(), (0, ty)),
                None => _ = (scope.vars.remove(name), self.foreign.insert(name.clone())),
            }
        }
        changed
    }

    /// A number that the game works out may have a fraction. Says whether any type changed.
    fn widen_untranslated(&self, scope: &mut Scope) -> bool {
        let mut changed = false;
        for (name, code) in &self.writes {
            let is_int = scope.vars.get(name).is_some_and(|var| var.1 == Type::Int);
            if is_int && scope.value(code).is_none() && !scope.language.is_whole_number(code) {
                scope.vars.insert(name.clone(), (0, Type::Float));
                changed = true;
            }
        }
        changed
    }
}

impl<'a, 'i> Reader<'a, 'i> {
    pub(super) fn declare_data(&mut self, elements: &[Node<'a, 'i>]) {
        let mut uses = Uses { foreign: self.too_large.clone(), ..Uses::default() };
        elements.iter().for_each(|&node| uses.add(node, self.scope.language));
        let data = elements.iter().copied().filter(|&node| tag(node) == Some("data"));
        let (mut declared, mut repeated) = (HashSet::new(), HashSet::new());
        for name in data.clone().filter_map(|node| given(node, "id")) {
            repeated.extend((!declared.insert(name)).then_some(name));
        }
        let types = uses.types(&(&declared - &repeated), &mut self.scope);
        for node in data {
            let name = given(node, "id").unwrap_or_default();
            if types.get(name).and_then(|&ty| self.variable(node, name, ty)).is_none() {
                let is_bare = node.attributes().len() == 1 && node.first_element_child().is_none();
                self.draft.note(match assigned(node) {
                    Some(code) => format!("The game keeps {name} = {code}"),
                    None => format!("The game keeps {}", if is_bare { name } else { source(node) }),
                });
                let help = "a chart keeps only 32-bit numbers and truths that no script touches; code that uses it is the game's";
                self.draft.warn(place(node), format!("the data `{name}` is left to the game"), help);
            }
        }
    }

    pub(super) fn warn_of_growth(&mut self) {
        let data = self.elements[0].descendants().filter(|&node| tag(node) == Some("data"));
        let places: HashMap<_, _> = data.filter_map(|node| Some((given(node, "id")?, place(node)))).collect();
        overflow::warn_of_growth(&mut self.draft, |name| places.get(name).copied());
    }

    fn variable(&mut self, node: Node<'a, 'i>, name: &str, ty: Type) -> Option<()> {
        let first = match assigned(node) {
            Some(code) => {
                let is_late = given(self.elements[0], "binding") == Some("late");
                let is_in_a_state = node.parent().and_then(|model| model.parent()) != Some(self.elements[0]);
                if is_late && is_in_a_state && !self.scope.arguments(&code).is_empty() {
                    let help = "SCXML's late binding works it out when its state is first entered";
                    self.draft.warn(place(node), format!("`{name}` gets its first value when the chart starts"), help);
                }
                Some(self.scope.value(&code).filter(|value| common(value.1, ty) == Some(ty))?.0)
            }
            None => None,
        };
        self.scope.vars.insert(name.into(), (self.draft.vars.len(), ty));
        self.draft.vars.push(Var { kind: VarKind::Var, name: name.into(), invented: false, ty, value: first });
        Some(())
    }
}

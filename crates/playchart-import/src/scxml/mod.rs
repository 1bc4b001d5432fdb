//! Reads SCXML, as <https://www.w3.org/TR/scxml/> defines it.

mod content;
mod data;
mod markup;
mod send;
mod transitions;
mod xml;

use std::collections::{HashMap, HashSet};

use playchart_compiler::diagnostic::Diagnostic;
use roxmltree::{Node, NodeId};

use crate::draft::{Draft, Event, Format, Function, Kind, ROOT, Rule, StateId, Stmt, Trigger};
use crate::names::summary;
use crate::translate::{Language, Scope, overflow};
use markup::{given, own_elements, place, place_of, remark, source, tag};

struct Reader<'a, 'i> {
    draft: Draft,
    scope: Scope,
    /// The element of each state, indexed as the draft's states are.
    elements: Vec<Node<'a, 'i>>,
    states: HashMap<NodeId, StateId>,
    /// The foreign elements that stand directly in a state, where nothing is executed.
    decorations: HashSet<(Option<&'a str>, &'a str)>,
    sends: send::Sends<'a, 'i>,
    /// The data that an earlier reading found to need more than 32 bits.
    too_large: HashSet<String>,
}

pub fn read(text: &str) -> Result<Draft, Diagnostic> {
    let document = xml::parse(text)?;
    let root = document.root_element();
    if root.tag_name().name() != "scxml" {
        let message = format!("this XML is not SCXML: it starts with `<{}>`", root.tag_name().name());
        return Err(Diagnostic::at(place(root), message).help("an SCXML file starts with `<scxml>`"));
    }
    if tag(root).is_none() {
        let error = Diagnostic::at(place(root), "this `<scxml>` is not in SCXML's namespace");
        return Err(error.help("write `xmlns=\"http://www.w3.org/2005/07/scxml\"`"));
    }
    let mut reader = Reader::read(root, HashSet::new())?;
    let too_large = overflow::too_large(&reader.draft);
    if !too_large.is_empty() {
        reader = Reader::read(root, too_large.into_iter().collect())?;
    }
    reader.warn_of_growth();
    Ok(reader.draft)
}

impl<'a, 'i> Reader<'a, 'i> {
    fn read(root: Node<'a, 'i>, too_large: HashSet<String>) -> Result<Self, Diagnostic> {
        let is_ecmascript = given(root, "datamodel").is_none_or(|model| model.to_lowercase().starts_with("ecmascript"));
        let language = if is_ecmascript { Language::EcmaScript } else { Language::Other };
        let (draft, scope) = (Draft::new(Format::Scxml), Scope { language, ..Scope::default() });
        let (elements, states) = (vec![root], [(root.id(), ROOT)].into());
        let (decorations, sends) = Default::default();
        let mut reader = Self { draft, scope, elements, states, decorations, sends, too_large };
        reader.machine(root)?;
        Ok(reader)
    }

    fn machine(&mut self, root: Node<'a, 'i>) -> Result<(), Diagnostic> {
        self.draft.states[ROOT].name = given(root, "name").unwrap_or_default().into();
        self.draft.states[ROOT].span = place(root);
        self.draft.states[ROOT].notes = root.document().root().children().filter_map(remark).collect();
        self.declare_children(ROOT)?;
        if self.draft.states[ROOT].children.is_empty() {
            return Err(Diagnostic::at(place(root), "this `<scxml>` has no states"));
        }
        let elements = own_elements(root);
        elements.iter().for_each(|&element| self.check_attributes(element));
        self.declare_data(&elements);
        self.plan_sends(&elements);
        (0..self.elements.len()).try_for_each(|state| self.initial(state))?;
        // These come first, since a transition anywhere may name their events.
        for state in (0..self.elements.len())
            .filter(|&state| matches!(self.draft.states[state].kind, Kind::Plain | Kind::Parallel))
            .collect::<Vec<_>>()
        {
            let invokes = self.elements[state].children().filter(|&child| tag(child) == Some("invoke"));
            invokes.for_each(|node| self.invoke(state, node));
        }
        (0..self.elements.len()).try_for_each(|state| self.body(state))?;
        for state in 1..self.elements.len() {
            if self.draft.can_complete(state) {
                let event = self.draft.event(&format!("done.state.{}", self.draft.states[state].name));
                self.draft.events[event].completes.get_or_insert(state);
            }
        }
        Ok(())
    }

    fn declare_children(&mut self, parent: StateId) -> Result<(), Diagnostic> {
        for node in self.elements[parent].children().filter(Node::is_element) {
            let kind = match tag(node) {
                Some("state") => Kind::Plain,
                Some("parallel") => Kind::Parallel,
                Some("final") => Kind::Final,
                Some("history") => Kind::History { deep: either(node, "shallow", "deep")? },
                Some(_) => continue,
                None => {
                    self.decorations.insert((node.tag_name().namespace(), node.tag_name().name()));
                    continue;
                }
            };
            let state = match given(node, "id") {
                Some(id) => self.named_state(parent, id, kind, node)?,
                None => self.draft.invent_state(parent, "unnamed", kind, place(node))?,
            };
            self.elements.push(node);
            self.states.insert(node.id(), state);
            if matches!(kind, Kind::Plain | Kind::Parallel) {
                self.declare_children(state)?;
            }
        }
        Ok(())
    }

    fn named_state(
        &mut self,
        parent: StateId,
        id: &str,
        kind: Kind,
        node: Node<'a, 'i>,
    ) -> Result<StateId, Diagnostic> {
        let state = self.draft.add_state(parent, id, kind, place(node))?;
        match self.scope.states.insert(id.into(), state) {
            None => Ok(state),
            Some(first) => Err(Diagnostic::at(place_of(node, "id"), format!("two states have the id `{id}`"))
                .related(place_of(self.elements[first], "id"), "the other one")),
        }
    }

    fn body(&mut self, state: StateId) -> Result<(), Diagnostic> {
        let (kind, mut remarks) = (self.draft.states[state].kind, Vec::new());
        for node in self.elements[state].children() {
            remarks.extend(remark(node));
            match (tag(node), kind) {
                (Some("transition"), Kind::History { .. }) | (Some("initial"), Kind::Plain) => {}
                (_, Kind::History { .. }) => self.pass_over(node),
                (Some("transition"), Kind::Plain | Kind::Parallel) => {
                    let mut rule = self.transition(state, node)?;
                    rule.notes = std::mem::take(&mut remarks);
                    self.draft.states[state].rules.push(rule);
                }
                (Some("onentry"), _) => {
                    let block = self.block(node)?;
                    self.draft.states[state].enter.extend(block);
                }
                (Some("onexit"), _) => {
                    let block = self.block(node)?;
                    self.draft.states[state].exit.extend(block);
                }
                (Some("script"), _) if state == ROOT => {
                    let block = self.script(node);
                    self.draft.states[ROOT].enter.extend(block);
                }
                (Some("datamodel"), _) => {
                    node.children().filter(|&child| tag(child) != Some("data")).for_each(|child| self.pass_over(child));
                }
                (Some("invoke"), Kind::Plain | Kind::Parallel) => {}
                (Some("donedata"), Kind::Final) => {
                    self.draft.warn(place(node), "`<donedata>` is left out", "being done carries no values in a chart");
                }
                _ => match self.states.get(&node.id()) {
                    Some(&child) => {
                        let noted = self.draft.anchor(child);
                        self.draft.states[noted].notes.append(&mut remarks);
                    }
                    None => self.pass_over(node),
                },
            }
        }
        self.draft.states[state].notes.append(&mut remarks);
        Ok(())
    }

    fn invoke(&mut self, state: StateId, node: Node<'a, 'i>) {
        let named = ["id", "src"].into_iter().find_map(|attribute| given(node, attribute));
        let name = summary(named.unwrap_or(&self.draft.states[state].name));
        // A machine that is written inside is too long for a comment.
        let holds_a_machine = node.descendants().any(|inner| tag(inner) == Some("scxml"));
        let code = source(node);
        if holds_a_machine {
            let help = "the task stands for it; import it from a file of its own";
            self.draft.warn(place(node), "the machine inside this `<invoke>` is left out", help);
        }
        let code = if holds_a_machine { code.split_inclusive('>').next().unwrap_or(code) } else { code };
        let task = self.draft.run(state, Function::for_code(name.clone(), code), self.scope.arguments(code));
        // With no `id` the platform makes one up, so only a prefix of the event can be heard.
        let id = given(node, "id").map_or_else(|| format!("{name}.{}", node.id().get()), String::from);
        let event = Event { name: format!("{name}_done"), invented: true, owner: Some(state), ..Event::default() };
        let block = vec![Stmt::Raise(self.draft.event_or(&format!("done.invoke.{id}"), event))];
        let rule = Rule { span: place(node), trigger: Trigger::Finish(task, None), block, ..Rule::default() };
        self.draft.states[state].rules.push(rule);
        if given(node, "autoforward") == Some("true") {
            let help = "the game must hand each event to the task as well";
            self.draft.warn(place_of(node, "autoforward"), "`autoforward` is left to the game", help);
        }
        for finalize in node.children().filter(|&child| tag(child) == Some("finalize")) {
            let help = "the game must do that before it sends an event of the task";
            self.draft.warn(place(finalize), "`<finalize>` is left to the game", help);
        }
    }
}

/// Whether an element's `type` is `other` and not `usual`.
fn either(node: Node<'_, '_>, usual: &str, other: &str) -> Result<bool, Diagnostic> {
    match given(node, "type") {
        Some(kind) if kind != usual && kind != other => {
            let message = format!("`{kind}` is not a type of `<{}>`", node.tag_name().name());
            Err(Diagnostic::at(place_of(node, "type"), message).help(format!("write `{usual}` or `{other}`")))
        }
        kind => Ok(kind == Some(other)),
    }
}

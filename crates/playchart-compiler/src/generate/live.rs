//! The game's compiled types as ids and words: for the run time, and for `Live` to run an edited chart with them.

use std::fmt::{self, Formatter};
use std::path::Path;

use playchart_core::Type;
use playchart_core::outline::{Signature, StateId};

use super::api::from_game;
use super::{Printer, TaskNames, joined};
use crate::Origin;
use crate::source::Source;

/// `is` is inlined at every use, so in a larger chart it reads the outline, and has no arm for each state.
const MOST_LISTED_STATES: usize = 256;

/// The values of a call that the interpreter makes, each after a comma.
fn arguments(signature: &Signature) -> String {
    let argument = |(at, &ty)| match ty == Type::Str {
        true => format!(", &strings[words[{at}] as usize]"),
        false => format!(", Word::from_word(words[{at}])"),
    };
    signature.params().iter().enumerate().map(argument).collect()
}

impl Printer<'_> {
    pub(super) fn live(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let file = self.model.sources[0].path.as_ref().and_then(|path| std::path::absolute(path).ok());
        let file = file.map_or("None".into(), |file| format!("Some(\"{}\")", file.to_string_lossy().escape_default()));
        writeln!(out, "pub(super) const FILE: Option<&str> = {file};")?;
        let path_of = |source: &Source| match (self.origin, &source.path) {
            // An inline chart is put where its `use` lines start.
            (Origin::Text { name, folder: Some(folder), .. }, None) => {
                folder.join(Path::new(name).file_name().unwrap_or(name.as_ref())).display().to_string()
            }
            _ => source.shown_path(),
        };
        // Being a constant, it is in no game that does not use it.
        let sources = self.model.sources.iter().map(|source| format!("({:?}, {:?})", path_of(source), source.text()));
        writeln!(out, "pub(super) const SOURCES: &[(&str, &str)] = &[{}];", joined(sources, ", "))?;

        let inputs = self.names.input_variants.iter().enumerate();
        let arms = inputs.map(|(id, name)| format!("super::Input::{name}(value) => (InputId({id}), value.to_word()),"));
        writeln!(out, "#[inline]\npub(super) fn input(input: super::Input) -> (InputId, u64) {{")?;
        writeln!(out, "match input {{\n{}\n}}\n}}", joined(arms, "\n"))?;

        let functions = self.names.functions.iter().zip(self.plan.outline.functions.iter()).enumerate();
        let arms = functions.map(|(id, (name, signature))| {
            let args = arguments(signature);
            let end = if signature.result().is_some() { ".to_word()" } else { "; 0" };
            format!("{id} => {{ <G as Game>::{name}(game{args}){end} }}")
        });
        writeln!(
            out,
            "pub(super) fn call<G: Game + ?Sized>(game: &mut G, id: u32, words: &[u64], strings: &[String]) -> u64 {{"
        )?;
        writeln!(out, "match id {{\n{}\n_ => 0,\n}}\n}}", joined(arms, "\n"))?;

        let tasks = self.names.tasks.iter().zip(self.plan.outline.tasks.iter()).enumerate();
        let arms = tasks.map(|(id, (TaskNames { start, cancel, .. }, task))| {
            let start = format!("<G as Game>::{start}(game, ticket.cast(){})", arguments(&task.signature));
            format!("({id}, Some(words)) => {start},\n({id}, None) => <G as Game>::{cancel}(game, ticket.cast()),")
        });
        let params = "game: &mut G, id: u32, ticket: Ticket, words: Option<&[u64]>, strings: &[String]";
        writeln!(out, "pub(super) fn call_task<G: Game + ?Sized>({params}) {{")?;
        writeln!(out, "match (id, words) {{\n{}\n_ => {{}}\n}}\n}}", joined(arms, "\n"))
    }

    /// From the game's enums to ids and slots.
    pub(super) fn conversions(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (outline, names) = (&self.plan.outline, self.names);
        writeln!(
            out,
            "#[inline(always)]\npub(super) fn state_id(state: super::State) -> StateId {{ StateId(state as u32 + 1) }}"
        )?;
        let mut function = |head: &str, on: &str, arms: &mut dyn Iterator<Item = String>| {
            writeln!(out, "#[inline(always)]\npub(super) fn {head} {{\nmatch {on} {{\n{}\n}}\n}}", joined(arms, "\n"))
        };
        let state = |id: StateId| format!("super::State::{}", names.states[id.index()]);
        let events = || names.events.iter().map(|(id, name)| (name, &outline.events[id.index()]));

        let is_listed = outline.states.len() <= MOST_LISTED_STATES;
        let listed = outline
            .state_ids()
            .filter(|_| is_listed)
            .map(|id| format!("{} => {},", state(id), self.is_active("data", id)));
        let looked_up = "_ => is_active(&OUTLINE, |slot| Chart.read(data, slot), state_id(state)),";
        let mut arms = listed.chain((!is_listed).then(|| looked_up.into()));
        function("is(data: &Data, state: super::State) -> bool", "state", &mut arms)?;
        let mut arms = names.events.iter().map(|(id, name)| format!("super::Event::{name} {{ .. }} => {id:?},"));
        function("event_id(event: super::Event) -> EventId", "event", &mut arms)?;
        let arms = events().filter(|(_, event)| !event.params().is_empty()).map(|(name, event)| {
            let each = |form: fn(usize) -> String| joined((0..event.params().len()).map(form), " ");
            let (fields, stores) =
                (each(|at| format!("v{at},")), each(|at| format!("values[{at}] = v{at}.to_word();")));
            format!("super::Event::{name}({fields}) => {{ {stores} }}")
        });
        function(
            "event_values(event: super::Event, values: &mut [u64])",
            "event",
            &mut arms.chain(["_ => {}".into()]),
        )?;
        // Inputs of one type share an arm, so that picking among them needs no branch.
        let mut inputs: Vec<_> = names.input_variants.iter().zip(outline.inputs.iter()).collect();
        inputs.sort_by_cached_key(|(_, input)| input.ty.to_string());
        let mut arms = inputs.chunk_by(|a, b| a.1.ty == b.1.ty).map(|alike| {
            let patterns = joined(alike.iter().map(|(name, _)| format!("super::Input::{name}(value)")), " | ");
            let slots = joined(
                alike.iter().map(|(name, input)| format!("super::Input::{name}(_) => &mut data.s{},", input.slot.0)),
                " ",
            );
            let value = from_game(alike[0].1.ty, "value");
            format!("{patterns} => set_input(match input {{ {slots} _ => return false }}, {value}, &mut data.phase),")
        });
        function("set(data: &mut Data, input: super::Input) -> bool", "input", &mut arms)?;

        let seed = self.plan.outline.generator.map_or(String::new(), |slot| format!("data.s{} = seed;", slot.0));
        writeln!(out, "pub(super) const fn seed(data: &mut Data, seed: u64) {{ {seed} }}")?;
        let generator = self.plan.outline.generator.map_or("0".into(), |slot| format!("data.s{}", slot.0));
        writeln!(out, "pub(super) fn generator(data: &Data) -> u64 {{ {generator} }}")?;
        let cells = std::collections::BTreeSet::from_iter(outline.states.iter().map(|state| state.cell.0));
        writeln!(out, "pub(super) type Cells = [u16; {}];", cells.len())?;
        let cells = joined(cells.iter().map(|cell| format!("data.s{cell} as u16")), ", ");
        writeln!(out, "#[inline] pub(super) fn cells(data: &Data) -> Cells {{ [{cells}] }}")?;
        writeln!(out, "pub(super) const STATES: &[super::State] = &[{}];", joined(outline.state_ids().map(state), ", "))
    }
}

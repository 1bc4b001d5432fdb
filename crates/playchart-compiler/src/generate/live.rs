//! What `Live` needs to run an edited chart with the game's compiled types.

use std::fmt::{self, Formatter};
use std::path::Path;

use playchart_core::Type;

use super::{Printer, joined};
use crate::Origin;
use crate::source::Source;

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
        writeln!(out, "pub(super) fn input(input: super::Input) -> (InputId, u64) {{")?;
        writeln!(out, "match input {{\n{}\n}}\n}}", joined(arms, "\n"))?;

        let functions = self.names.functions.iter().zip(self.plan.outline.functions.iter()).enumerate();
        let arms = functions.map(|(id, (name, signature))| {
            let args = signature.params().iter().enumerate().map(|(at, &ty)| match ty {
                Type::Str => format!(", &strings[words[{at}] as usize]"),
                _ => format!(", Word::from_word(words[{at}])"),
            });
            let end = if signature.result().is_some() { ".to_word()" } else { "; 0" };
            format!("{id} => {{ <G as Game>::{name}(game{}){end} }}", joined(args, ""))
        });
        writeln!(
            out,
            "pub(super) fn call<G: Game + ?Sized>(game: &mut G, id: u32, words: &[u64], strings: &[String]) -> u64 {{"
        )?;
        writeln!(out, "match id {{\n{}\n_ => 0,\n}}\n}}", joined(arms, "\n"))
    }
}

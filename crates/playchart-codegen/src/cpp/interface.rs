//! The typed names of one chart: its enums, events, inputs and getters.

use std::collections::HashSet;

use playchart_core::Type;

use super::class::unsigned_type;
use super::names::may_be_macro;
use super::values::{WORDS, game_to_word, game_type, stored_to_game};
use crate::Unit;
use crate::api::{Api, Value};
use crate::words::joined;
use crate::writer::Writer;

/// The second names of those that may be macros, each with its first.
fn aliases<'a>(names: impl Iterator<Item = &'a String> + Clone) -> Vec<(String, &'a String)> {
    let taken: HashSet<_> = names.clone().collect();
    let all = names.filter(|name| may_be_macro(name)).map(|name| (format!("{name}_"), name));
    all.filter(|(alias, _)| !taken.contains(alias)).collect()
}

fn enumeration(out: &mut Writer, head: &str, first: usize, names: &[String]) {
    let numbered = names
        .iter()
        .enumerate()
        .map(|(at, name)| if at == 0 && first != 0 { format!("{name} = {first}") } else { name.clone() });
    let aliases = aliases(names.iter()).into_iter().map(|(alias, name)| format!("{alias} = {name}"));
    out.list(format_args!("enum class {head}"), numbered.chain(aliases));
    out.blank();
}

/// A namespace of plain structs, each with its fields.
fn structs(out: &mut Writer, (namespace, docs): (&str, &str), structs: &[(&String, Vec<String>)]) {
    if structs.is_empty() {
        return;
    }
    out.line(format_args!("/// {docs}"));
    out.line(format_args!("namespace {namespace} {{"));
    for (name, fields) in structs {
        let fields = String::from_iter(fields.iter().map(|field| format!(" {field}{{}};")));
        out.line(format_args!("struct {name} {{{fields}{}}};", if fields.is_empty() { "" } else { " " }));
    }
    aliases(structs.iter().map(|it| it.0))
        .iter()
        .for_each(|(alias, name)| out.line(format_args!("using {alias} = {name};")));
    out.line(format_args!("}}  // namespace {namespace}"));
    out.blank();
}

pub fn types(out: &mut Writer, api: &Api) {
    enumeration(out, &format!("State : {}", unsigned_type(api.states.len() as u64 - 1)), 1, &api.states[1..]);
    api.enums.iter().for_each(|it| enumeration(out, &format!("{} : std::int32_t", it.name), 0, &it.variants));
    let field = |ty, name: &str| format!("{} {name}", game_type(api, ty));
    let events =
        api.events.iter().map(|event| (&event.name, event.params.iter().map(|it| field(it.ty, &it.name)).collect()));
    structs(out, ("event", "What `Send` and `Can` take."), &Vec::from_iter(events));
    let inputs = api.setters.iter().map(|input| (&input.name, vec![field(input.ty, "value")]));
    structs(out, ("input", "What `Set` takes."), &Vec::from_iter(inputs));
    let tickets = api.tickets.iter().map(|(name, _)| (name, vec![field(Type::Id, "bits")]));
    structs(
        out,
        ("ticket", "What the game gets when a task starts, and passes to `Finish`."),
        &Vec::from_iter(tickets),
    );
}

/// The classes that hold any event and any input.
pub fn unions(out: &mut Writer, unit: &Unit<'_>) {
    let api = unit.api;
    let union = |out: &mut Writer, name: &str, size: usize, constructors: Vec<(String, usize, Vec<String>)>| {
        out.line(format_args!("/// Any one of `{}::`, such as for a queue.", name.to_lowercase()));
        out.line(format_args!("class {name} {{\npublic:"));
        out.indented(|out| {
            for (ty, id, words) in constructors {
                let (given, words) = (if words.is_empty() { "" } else { " given" }, joined(words, ", "));
                let words = if words.is_empty() { words } else { format!("{{{words}}}") };
                out.line(format_args!(
                    "{name}(const {}::{ty}&{given}) : id_({id}), words_{{{words}}} {{}}",
                    name.to_lowercase()
                ));
            }
        });
        out.line("\nprivate:\n    template <class Backend>\n    friend class BasicMachine;\n");
        out.line(format_args!("    std::uint32_t id_;\n    std::array<detail::Word, {size}> words_;\n}};\n"));
    };
    let word = |ty, field: &str| game_to_word(api, ty, &format!("given.{field}"));
    let events = api
        .events
        .iter()
        .map(|it| (it.name.clone(), it.id, it.params.iter().map(|it| word(it.ty, &it.name)).collect()));
    union(out, "Event", unit.plan.needs.event_values, events.collect());
    union(out, "Input", 1, api.setters.iter().map(|it| (it.name.clone(), it.id, vec![word(it.ty, "value")])).collect());
}

pub fn views(out: &mut Writer, api: &Api) {
    view(out, api, ("Inputs", "input"), &api.inputs);
    view(out, api, ("Vars", "var"), &api.vars);
    view(out, api, ("Tags", "tag"), &api.tags);
}

fn view(out: &mut Writer, api: &Api, (name, kind): (&str, &str), values: &[Value]) {
    out.line(format_args!("/// What `{name}()` gives.\ntemplate <class Backend>"));
    out.braced(format_args!("struct {name}Of"), "};\n", |out| {
        for &Value { id, ref name, ty, is_optional } in values {
            let (value, ty) = match ty {
                Type::Str => (format!("backend_.read_text_{kind}({id})"), game_type(api, ty)),
                _ => (
                    stored_to_game(api, ty, &WORDS.word_to_stored(ty, &format!("backend_.read_{kind}({id})"))),
                    game_type(api, ty),
                ),
            };
            if !is_optional {
                out.line(format_args!("[[nodiscard]] {ty} {name}() const {{ return {value}; }}"));
                continue;
            }
            out.braced(format_args!("[[nodiscard]] std::optional<{ty}> {name}() const"), "}", |out| {
                out.line(format_args!("if (!backend_.has_var({id})) return std::nullopt;"));
                out.line(format_args!("return {value};"));
            });
        }
        for (alias, name) in aliases(values.iter().map(|value| &value.name)) {
            out.line(format_args!("[[nodiscard]] auto {alias}() const {{ return {name}(); }}"));
        }
        out.line("const Backend& backend_;");
    });
}

/// The overloads of `Finish`, as members of the machine.
pub fn finishes(api: &Api) -> String {
    let mut out = Writer::default();
    out.indented(|out| {
        for (task, (ticket, result)) in api.tickets.iter().enumerate() {
            let param = result.map(|ty| format!("{} result, ", game_type(api, ty))).unwrap_or_default();
            let word = result.map_or("0".into(), |ty| game_to_word(api, ty, "result"));
            out.line("/// Ends the task that has this ticket, and settles. It gives `Dropped` if that is not running.");
            out.line("template <class Game>");
            out.braced(
                format_args!("playchart::Outcome Finish(ticket::{ticket} task, {param}Game&& game)"),
                "}\n",
                |out| {
                    out.line(format_args!(
                        "return Reported(backend_.finish(detail::host_of(game), {task}, task.bits, {word}));"
                    ));
                },
            );
        }
    });
    out.text
}

//! The typed names of one chart: its enums, its game, its events, tickets and values.

use playchart_core::Type;

use super::values::{WORDS, game_to_word, game_type, literal, stored_to_game};
use super::{lines, summary};
use crate::Unit;
use crate::api::{Api, Method, Value};
use crate::words::joined;
use crate::writer::Writer;

pub fn types(out: &mut Writer, unit: &Unit<'_>) {
    let (api, outline) = (unit.api, &unit.plan.outline);
    summary(out, "The chart's states, in written order.");
    out.braced("public enum State", "}\n", |out| {
        for (id, (name, state)) in api.states.iter().zip(outline.states.iter()).enumerate().skip(1) {
            summary(out, format_args!("The state {}, in {}.", state.name, outline.state(state.parent).name));
            out.line(format_args!("{name} = {id},"));
        }
    });
    for it in &api.enums {
        summary(out, "An enum of the chart.");
        out.braced(format_args!("public enum {}", it.name), "}\n", |out| {
            for (name, variant) in it.variants.iter().zip(it.ty.variants()) {
                summary(out, format_args!("The chart's {variant}."));
                out.line(format_args!("{name},"));
            }
        });
    }
    game(out, unit);
    events(out, unit);
    tickets(out, api);
    view(out, api, ("sealed class", "Input", "inputs"), &api.inputs);
    view(out, api, ("readonly struct", "Var", "variables"), &api.vars);
    view(out, api, ("readonly struct", "Tag", "tags"), &api.tags);
}

fn params<'a>(api: &'a Api, params: &'a [Value]) -> impl Iterator<Item = String> {
    params.iter().map(|param| format!("{} {}", game_type(api, param.ty), param.name))
}

fn game(out: &mut Writer, unit: &Unit<'_>) {
    let (api, outline) = (unit.api, &unit.plan.outline);
    summary(out, "What the chart asks of the game. A method may read its machine, but not run or change it.");
    out.braced("public interface IGame", "}\n", |out| {
        for method in &api.methods {
            let task = |id: playchart_core::outline::TaskId| outline.tasks[id.index()].signature.name();
            let docs = match (method.id, method.result) {
                (Method::Function(id), None) => format!("Does the action {}.", outline.functions[id.index()].name()),
                (Method::Function(id), _) => format!("Answers the query {}.", outline.functions[id.index()].name()),
                (Method::Start(id), _) => format!("Starts the task {}. Pass the ticket to Finish later.", task(id)),
                (Method::Cancel(id), _) => format!("Gives up the task {} that has this ticket.", task(id)),
            };
            summary(out, docs);
            let ticket = api.ticket_of(method.id).map(|ticket| format!("Ticket.{ticket} ticket"));
            let params = joined(ticket.into_iter().chain(params(api, &method.params)), ", ");
            out.line(format_args!(
                "{} {}({params});",
                method.result.map_or("void", |ty| game_type(api, ty)),
                method.name
            ));
        }
    });
}

/// One struct holds any event, so that none is allocated or boxed.
fn events(out: &mut Writer, unit: &Unit<'_>) {
    let api = unit.api;
    let words = Vec::from_iter(
        (0..api.events.iter().map(|it| it.params.len()).max().unwrap_or(0)).map(|at| format!("word{at}_")),
    );
    let each = |piece: &dyn Fn(usize, &String) -> String| {
        String::from_iter(words.iter().enumerate().map(|(at, word)| piece(at, word)))
    };
    summary(out, "An event with its values, for Send and Can.");
    out.braced("public readonly struct Event", "}\n", |out| {
        for event in &api.events {
            let values =
                String::from_iter(event.params.iter().map(|it| format!(", {}", game_to_word(it.ty, &it.name))));
            let params = joined(params(api, &event.params), ", ");
            let params = if params.is_empty() { params } else { format!("({params})") };
            summary(out, format_args!("The event {}.", unit.plan.outline.events[event.id].name()));
            out.line(format_args!(
                "public static Event {}{params} => new Event({}{values});",
                event.name,
                event.id + 1
            ));
        }
        out.blank();
        summary(out, "The event's name in the chart.");
        out.line(format_args!(
            "public override string ToString() => number_ == 0 ? {} : Detail.Texts.Events[Id_()];\n",
            literal("")
        ));
        out.line("// One more than its id, so that the default value is no event.");
        out.line("readonly uint number_;");
        words.iter().for_each(|word| out.line(format_args!("readonly ulong {word};")));
        out.blank();
        out.braced(
            format_args!("Event(uint number{})", each(&|at, _| format!(", ulong word{at} = 0"))),
            "}\n",
            |out| {
                out.line("number_ = number;");
                words.iter().enumerate().for_each(|(at, word)| out.line(format_args!("{word} = word{at};")));
            },
        );
        out.line("internal ulong Id_() => number_ != 0 ? number_ - 1 : throw Detail.Ops.NoEvent();");
        out.line(format_args!(
            "internal ulong Word_(ulong at) => {}0;",
            each(&|at, word| format!("at == {at} ? {word} : "))
        ));
    });
}

fn tickets(out: &mut Writer, api: &Api) {
    if api.tickets.is_empty() {
        return;
    }
    summary(out, "What the game gets when a task starts, and passes to Finish. Each task has its own type.");
    out.braced("public static class Ticket", "}\n", |out| {
        api.tickets.iter().for_each(|(name, _)| lines(out, &include_str!("ticket.cs.in").replace("@NAME@", name)));
    });
}

/// Only the inputs are a class, since C# cannot assign to a property of a struct that another property gives.
fn view(out: &mut Writer, api: &Api, (shape, kind, meaning): (&str, &str, &str), values: &[Value]) {
    summary(out, format_args!("The {meaning} of one machine."));
    out.braced(format_args!("public {shape} {kind}Values"), "}\n", |out| {
        out.line("readonly MachineBase machine;\n");
        out.line(format_args!("internal {kind}Values(MachineBase machine) => this.machine = machine;"));
        for &Value { id, ref name, ty, is_optional } in values {
            let value = match ty {
                Type::Str => format!("machine.ReadText{kind}({id})"),
                _ => stored_to_game(api, ty, &WORDS.word_to_stored(ty, &format!("machine.Read{kind}({id})"))),
            };
            let (word, ty) = (game_to_word(ty, "value"), game_type(api, ty));
            out.blank();
            if kind == "Input" {
                summary(out, "If setting it changes it, the next Send, Tick or Goto settles first.");
                out.braced(format_args!("public {ty} {name}"), "}", |out| {
                    out.line(format_args!("get => {value};"));
                    out.line(format_args!("set => machine.WriteInput({id}, {word});"));
                });
            } else if is_optional {
                summary(out, "Its value now, or null unless its state is active or suspended.");
                out.line(format_args!("public {ty}? {name} => machine.HasVar({id}) ? {value} : default({ty}?);"));
            } else {
                summary(out, "Its value now.");
                out.line(format_args!("public {ty} {name} => {value};"));
            }
        }
    });
}

/// The overloads of `Finish`, as members of the machine.
pub fn finishes(api: &Api) -> String {
    let mut out = Writer::default();
    out.indented(|out| {
        for (task, (ticket, result)) in api.tickets.iter().enumerate() {
            let param = result.map(|ty| format!("{} result, ", game_type(api, ty))).unwrap_or_default();
            let word = result.map_or("0".into(), |ty| game_to_word(ty, "result"));
            summary(out, "Ends the task that has this ticket, and settles. It gives Dropped if that is not running.");
            out.line(format_args!("public Outcome Finish(Ticket.{ticket} ticket, {param}IGame game) =>"));
            out.line(format_args!("    RunFinish(HostOf(game), {task}, ticket.Bits, {word});\n"));
        }
    });
    out.text
}

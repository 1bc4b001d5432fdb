//! What `Live` must know of a chart to run it in the C library.

use playchart_compiler::camel_case as pascal_case;
use playchart_core::Type;

use super::values::{WORDS, literal};
use super::{lines, summary};
use crate::Unit;
use crate::files::Files;
use crate::library::{Declared, declarations};
use crate::words::joined;
use crate::writer::Writer;

fn type_of(ty: Type) -> String {
    match ty {
        Type::Enum(ty) => format!("LiveType.Enum({})", joined(ty.variants().map(|it| literal(&it.to_string())), ", ")),
        _ => format!("LiveType.{}", pascal_case(&ty.to_string())),
    }
}

fn declared(Declared { name, params, result }: &Declared<'_>) -> String {
    let types = [result.map_or("LiveType.Void".into(), type_of)].into_iter().chain(params.iter().copied().map(type_of));
    format!("new Declared({}, {})", literal(name), joined(types, ", "))
}

pub fn print(out: &mut Writer, unit: &Unit<'_>) {
    out.line("using global::Playchart.Interop;\n");
    summary(out, "Passes the library's callbacks to the game.");
    out.braced("internal sealed class LiveHost : ILiveHost", "}", |out| {
        lines(out, include_str!("live_host.cs.in"));
        out.blank();
        out.braced("public ulong Call(int method, ulong[] words, string[] texts)", "}\n", |out| {
            out.braced("switch (method)", "}", |out| {
                dispatch(out, unit);
                out.line("default: return 0;");
            });
        });
        out.line("// The chart as it was when this file was generated.");
        out.braced("public static readonly ChartDescription Chart = new ChartDescription", "};", |out| {
            describe(out, unit)
        });
    });
}

fn describe(out: &mut Writer, unit: &Unit<'_>) {
    let (outline, files) = (&unit.plan.outline, Files::of(unit));
    out.line("Failure = (fault, message) => new ChartException((Fault)fault, message),");
    out.line("GeneratedFile = ThisFile(),");
    out.line(format_args!("Path = {},", literal(&files.path)));
    out.line("States = Texts.States,");
    out.line(format_args!("FirstTask = {},", outline.functions.len()));
    for (name, list) in declarations(outline) {
        out.braced(format_args!("{} = new Declared[]", pascal_case(name)), "},", |out| {
            list.iter().for_each(|item| out.line(format_args!("{},", declared(item))));
        });
    }
    out.braced("Files =", "},", |out| {
        for (name, text) in &files.texts {
            out.braced(format_args!("[{}] = new string[]", literal(name)), "},", |out| {
                text.split_inclusive('\n').for_each(|line| out.line(format_args!("{},", literal(line))));
            });
        }
    });
}

fn dispatch(out: &mut Writer, unit: &Unit<'_>) {
    for (number, method) in unit.api.methods.iter().enumerate() {
        let ticket = unit.api.ticket_of(method.id).map(|_| Type::Id);
        let types = ticket.into_iter().chain(method.params.iter().map(|it| it.ty)).enumerate();
        let args = types.map(|(at, ty)| {
            WORDS.word_to_stored(ty, &format!("{}[{at}]", if ty == Type::Str { "texts" } else { "words" }))
        });
        let call = format!("host.Call{}({})", method.name, joined(args, ", "));
        out.line(match method.result {
            Some(ty) => format!("case {number}: return {};", WORDS.stored_to_word(ty, &call)),
            None => format!("case {number}: {call}; return 0;"),
        });
    }
}

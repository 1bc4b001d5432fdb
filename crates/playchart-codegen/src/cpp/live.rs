//! What `Live` must know of a chart to run it in the C library.

use playchart_core::Type;

use super::values::{WORDS, literal};
use crate::Unit;
use crate::files::Files;
use crate::library::{Declared, declarations};
use crate::words::joined;
use crate::writer::Writer;

fn type_of(ty: Type) -> String {
    match ty {
        Type::Enum(ty) => {
            format!("{{PC_ENUM, {{{}}}}}", joined(ty.variants().map(|it| literal(&it.to_string())), ", "))
        }
        _ => format!("{{PC_{}, {{}}}}", ty.to_string().to_uppercase()),
    }
}

fn declared(Declared { name, params, result }: &Declared<'_>) -> String {
    let result = result.map_or("{PC_VOID, {}}".into(), type_of);
    format!("{{{}, {{{}}}, {result}}}", literal(name), joined(params.iter().copied().map(type_of), ", "))
}

pub fn description(out: &mut Writer, unit: &Unit<'_>) {
    out.line("/// The chart as it was when this file was generated.");
    out.braced("struct LiveChart", "};", |out| {
        out.braced("static playchart::live::Description describe()", "}\n", |out| describe(out, unit));
        out.line("template <class Host>");
        out.braced(
            "static Word call(Host host, std::size_t method, const playchart::live::Argument* values)",
            "}",
            |out| {
                out.braced("switch (method)", "}", |out| {
                    dispatch(out, unit);
                    out.line("default: return 0;");
                });
            },
        );
    });
}

fn describe(out: &mut Writer, unit: &Unit<'_>) {
    let (outline, files) = (&unit.plan.outline, Files::of(unit));
    out.line("playchart::live::Description chart;");
    out.line("chart.header = __FILE__;");
    out.line(format_args!("chart.path = {};", literal(&files.path)));
    out.line("chart.states.assign(kStateNames.begin(), kStateNames.end());");
    out.line(format_args!("chart.first_task = {};", outline.functions.len()));
    for (name, list) in declarations(outline) {
        out.list(format_args!("chart.{name} ="), list.iter().map(declared));
    }
    for (name, text) in &files.texts {
        // Some compilers limit the length of one literal.
        out.braced(format_args!("chart.files[{}] =", literal(name)), "};", |out| {
            text.split_inclusive('\n').for_each(|line| out.line(format_args!("{},", literal(line))));
        });
    }
    out.line("return chart;");
}

fn dispatch(out: &mut Writer, unit: &Unit<'_>) {
    for (number, method) in unit.api.methods.iter().enumerate() {
        let types =
            unit.api.ticket_of(method.id).map(|_| Type::Id).into_iter().chain(method.params.iter().map(|it| it.ty));
        let args = types.enumerate().map(|(at, ty)| {
            WORDS.word_to_stored(ty, &format!("values[{at}].{}", if ty == Type::Str { "text" } else { "word" }))
        });
        let call = format!("host.call_{}({})", method.name, joined(args, ", "));
        out.line(match method.result {
            Some(ty) => format!("case {number}: return {};", WORDS.stored_to_word(ty, &call)),
            None => format!("case {number}: {call}; return 0;"),
        });
    }
}

//! Compiles every case and some generated charts with `chart!`, each with the glue that lets a script drive it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use playchart_compiler::model::{Function, Model};
use playchart_compiler::{Names, Origin, TaskNames};
use playchart_core::Type;

/// Each costs about a quarter of a second to build. `PLAYCHART_COMPILED` asks for another number.
const GENERATED_CHARTS: u64 = 48;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let mut cases = Vec::new();
    let mut add_folder = |folder: &str, group: &str| {
        println!("cargo::rerun-if-changed={}", root.join(folder).display());
        let mut charts: Vec<_> =
            fs::read_dir(root.join(folder)).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
        charts.retain(|chart| {
            chart.extension().is_some_and(|end| end == "chart") && chart.with_extension("play").exists()
        });
        charts.sort();
        cases.extend(charts.into_iter().map(|chart| (chart, format!("Group::{group}"))));
    };
    for folder in
        ["examples/charts", "tests/cases/rules", "tests/cases/sub-charts", "tests/cases/edges", "tests/cases/wide"]
    {
        add_folder(folder, "Own");
    }
    if env::var_os("CARGO_FEATURE_SHARED").is_some() {
        ["games", "rules", "sub-charts", "random", "wide", "wide-random"]
            .iter()
            .for_each(|name| add_folder(&format!("../shared/cases/{name}"), "Shared"));
    }
    // The scripts here name their charts.
    let patches = fs::read_dir(root.join("tests/cases/patches")).unwrap().map(|entry| entry.unwrap().path());
    let mut patches: Vec<_> = patches.filter(|path| path.extension().is_some_and(|end| end == "chart")).collect();
    patches.sort();
    cases.extend(patches.into_iter().map(|chart| (chart, "Group::Patch".into())));
    println!("cargo::rerun-if-changed={}", root.join("tests/cases/patches").display());
    println!("cargo::rerun-if-env-changed=PLAYCHART_COMPILED");
    for seed in 0..env::var("PLAYCHART_COMPILED").map_or(GENERATED_CHARTS, |count| count.parse().unwrap()) {
        let chart = out.join(format!("generated{seed}.chart"));
        // A huge chart is printed in another way.
        let text = playchart_generator::chart(seed);
        fs::write(&chart, if seed == 1 { playchart_generator::padded(&text, 600) } else { text }).unwrap();
        cases.push((chart, format!("Group::Generated({seed})")));
    }

    let (mut code, mut list) = (String::new(), String::new());
    for (id, (path, group)) in cases.iter().enumerate() {
        let model = playchart_compiler::check(Origin::file(path)).unwrap_or_else(|report| panic!("{report}"));
        let generated = playchart_compiler::generate(Origin::file(path)).unwrap_or_else(|report| panic!("{report}"));
        // Lints skip a macro's output, so every second chart is written to a file that they do check.
        let module = match id % 2 {
            0 => format!("playchart::chart!(pub mod chart = {path:?});"),
            _ => format!("/// The chart.\npub mod chart {{\nuse playchart as __playchart;\n{}\n}}", generated.items),
        };
        let glue = game(&model, &generated.names) + &by_id(&model, &generated.names);
        writeln!(code, "/// One case.\npub mod case{id} {{\n{module}\n{glue}\n}}").unwrap();
        writeln!(list, "visitor.visit::<case{id}::chart::Machine>(Path::new({path:?}), {group});").unwrap();
    }
    writeln!(
        code,
        "/// Shows the visitor every compiled chart.\npub fn each_compiled(visitor: &mut impl Visitor) {{\n{list}}}"
    )
    .unwrap();
    fs::write(out.join("cases.rs"), code).unwrap();
}

fn rust_type(ty: Type) -> String {
    match ty {
        Type::Bool => "bool".into(),
        Type::Int => "i32".into(),
        Type::Float => "f32".into(),
        Type::Duration => "std::time::Duration".into(),
        Type::Id => "u64".into(),
        Type::Str => "&str".into(),
        declared => format!("chart::{}", Names::enum_for(&declared.to_string())),
    }
}

/// Implements the chart's `Game` for a script's answers.
fn game(model: &Model, names: &Names) -> String {
    let params =
        |of: &Function| of.params.iter().map(|param| format!(", _: {}", rust_type(param.1))).collect::<String>();
    let mut methods = String::new();
    for (id, (function, name)) in model.functions.iter().zip(&names.functions).enumerate() {
        let body =
            function.result.map_or("{}".into(), |ty| format!("-> {} {{ crate::answer(self, {id}) }}", rust_type(ty)));
        writeln!(methods, "fn {name}(&mut self{}) {body}", params(function)).unwrap();
    }
    for (task, TaskNames { start, cancel, .. }) in model.tasks.iter().map(|task| &task.declared).zip(&names.tasks) {
        let ticket = format!("playchart::Ticket<{}>", task.result.map_or("()".into(), rust_type));
        let body = format!("self.keep_ticket({:?}, ticket.cast());", task.name.text);
        writeln!(methods, "fn {start}(&mut self, ticket: {ticket}{}) {{ {body} }}", params(task)).unwrap();
        writeln!(methods, "fn {cancel}(&mut self, _: {ticket}) {{}}").unwrap();
    }
    format!("impl chart::Game for crate::Answers {{\n{methods}}}")
}

/// One `match` arm for each name.
fn arms<'a>(names: impl Iterator<Item = (usize, &'a String)>, arm: impl Fn(usize, &str) -> String) -> String {
    names.map(|(id, name)| format!("{id} => {},\n", arm(id, name))).collect()
}

fn by_id(model: &Model, names: &Names) -> String {
    let events = arms(names.events.iter().map(|(id, name)| (id.index(), name)), |id, name| {
        let fields: String =
            (0..model.events[id].params.len()).map(|at| format!("crate::typed(values[{at}]),")).collect();
        if fields.is_empty() { format!("chart::Event::{name}") } else { format!("chart::Event::{name}({fields})") }
    });
    let inputs =
        arms(names.input_variants.iter().enumerate(), |_, name| format!("chart::Input::{name}(crate::typed(value))"));
    let getter = |_, name: &str| format!("Some(view.{name}().into())");
    let (getters, tags) =
        (arms(names.input_getters.iter().enumerate(), getter), arms(names.tags.iter().enumerate(), getter));
    let vars =
        arms(names.vars.iter().map(|(id, name)| (id.index(), name)), |id, name| match model.vars[id].state.index() {
            0 => getter(id, name),
            _ => format!("view.{name}().map(Into::into)"),
        });
    let value = "Option<crate::Value<'static>>";
    format!(
        "#[allow(unused_variables, clippy::match_single_binding, reason = \"a chart may have none of a kind\")]
        impl crate::ById for chart::Machine {{
            fn event(id: usize, values: &[crate::Value<'_>]) -> chart::Event {{ match id {{ {events} _ => unreachable!() }} }}
            fn input(id: usize, value: crate::Value<'_>) -> chart::Input {{ match id {{ {inputs} _ => unreachable!() }} }}
            fn read_input(view: chart::Inputs<'_>, id: usize) -> {value} {{ match id {{ {getters} _ => None }} }}
            fn read_var(view: chart::Vars<'_>, id: usize) -> {value} {{ match id {{ {vars} _ => None }} }}
            fn read_tag(view: chart::Tags<'_>, id: usize) -> {value} {{ match id {{ {tags} _ => None }} }}
        }}"
    )
}

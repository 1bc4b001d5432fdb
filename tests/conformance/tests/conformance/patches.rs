//! A patch does the same to a save in every back end, alone and in a crowd.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use playchart::{Chart, Machine};
use playchart_compiler::source::Source;
use playchart_conformance::{Compiled, Drivable, Group, InCrowd, Visitor, assert_same, each_compiled};
use playchart_script::transcript::{self, Session, Subject};

/// Each script, with the path of its chart.
fn scripts() -> Vec<(Source, PathBuf)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../cases/patches");
    let paths = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let chart = folder.join(transcript::chart_named_by(&text).unwrap());
        (Source::new(path.display().to_string(), Some(path), text), chart)
    };
    let scripts: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "play")).map(read).collect();
    assert!(scripts.len() >= 4);
    scripts
}

fn run<S: Subject>(session: &mut Session<S>, script: &Source) -> String {
    let mut printed = Vec::new();
    transcript::run(session, script, &mut printed).unwrap();
    String::from_utf8(printed).unwrap()
}

#[test]
fn on_the_interpreter() {
    for (script, chart) in scripts() {
        let chart = &Chart::load(chart).unwrap();
        assert_same(&run(&mut Session::with(chart, Machine::for_script(chart)), &script), script.text(), "alone");
        assert_same(&run(&mut Session::with(chart, InCrowd::loaded(chart)), &script), script.text(), "in a crowd");
    }
}

/// Runs lines on a new machine. Gives their transcript, and a `restore` of the machine after each line.
type Build = Box<dyn Fn(&[String]) -> (Vec<String>, Vec<String>)>;

fn build<S: Subject>(path: &Path, machine: impl Fn(&Chart) -> S + 'static) -> Build {
    let chart = Chart::load(path).unwrap();
    Box::new(move |lines| {
        let mut session = Session::with(&chart, machine(&chart));
        let run = |line: &String| {
            let mut printed = Vec::new();
            session.execute(line, &mut printed).unwrap().unwrap();
            let restore = playchart_script::Command::Restore(session.machine().save().unwrap().into());
            (String::from_utf8(printed).unwrap(), restore.to_string())
        };
        lines.iter().map(run).unzip()
    })
}

/// By the name of a chart's file: a single machine of it, and a crowd.
#[derive(Default)]
struct Builds(BTreeMap<String, [Build; 2]>);

impl Visitor for Builds {
    fn visit<M: Drivable>(&mut self, path: &Path, group: Group) {
        if group == Group::Patch {
            let builds = [build(path, |_| Compiled::<M>::default()), build(path, InCrowd::<M, _>::compiled)];
            self.0.insert(path.file_name().unwrap().to_str().unwrap().into(), builds);
        }
    }
}

/// A compiled machine cannot reload. So at that line the old build saves, and the new one loads the save.
#[test]
fn from_one_build_of_a_game_to_the_next() {
    let mut builds = Builds::default();
    each_compiled(&mut builds);
    for (script, _) in scripts() {
        let text = script.text();
        let lines: Vec<_> = text.lines().filter(|line| !transcript::is_output(line)).map(String::from).collect();
        let (before, after) = lines.split_at(lines.iter().position(|line| line.starts_with("reload ")).unwrap());
        let files = [transcript::chart_named_by(text), transcript::charts_reloaded_by(text).next()];
        let [old, new] = files.map(|file| &builds.0[file.unwrap()]);
        for (old, new) in old.iter().zip(new) {
            let (mut printed, restores) = old(before);
            let carry_over = |line: &String| match line.split_once(' ') {
                Some(("reload", _)) => restores[before.len() - 1].clone(),
                Some(("load", slot)) => {
                    restores[before.iter().position(|it| *it == format!("save {slot}")).unwrap()].clone()
                }
                _ => line.clone(),
            };
            printed.extend(new(&Vec::from_iter(after.iter().map(carry_over))).0);
            let found: String = lines.iter().zip(printed).map(|(line, output)| format!("{line}\n{output}")).collect();
            assert_same(&found, text, "compiled");
        }
    }
}

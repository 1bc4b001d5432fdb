//! Imported charts against XState itself. They need `npm ci` in `tests/xstate`.

use std::collections::{HashMap, HashSet};
use std::io::{Seek, Write};
use std::process::Command;

use playchart_generator::Rng;
use playchart_import::Imported;
use serde_json::{Map, Value, json};

use crate::sketch::{Action, GUARDS, Kind, Sketch, Trigger, play};
use crate::support::{Player, cases, imported, spelled};

/// A machine with a play for it, as `drive.js` reads them.
pub struct Trial {
    pub label: String,
    pub chart: String,
    pub compares_calls: bool,
    pub input: Value,
}

/// Holds each chart to XState at every step, and gives the number of steps.
pub fn compare(trials: &[Trial]) -> usize {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(json!(trials.iter().map(|trial| &trial.input).collect::<Vec<_>>()).to_string().as_bytes()).unwrap();
    input.rewind().unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/xstate/drive.js");
    let output = Command::new("node").arg(script).env("NODE_ENV", "production").stdin(input).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let seen: Vec<Vec<Value>> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(seen.len(), trials.len());
    trials.iter().zip(&seen).map(|(trial, seen)| replay(trial, seen)).sum()
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap().into()).collect()
}

fn can_fail(chart: &str, task: &str) -> bool {
    chart.lines().any(|line| line.contains(&format!("task {task}(")) && line.contains(") -> bool;"))
}

fn replay(trial: &Trial, seen: &[Value]) -> usize {
    let (mut player, mut names, mut log) = (Player::new(&trial.chart), HashMap::new(), String::new());
    let machine = &trial.input["machine"];
    name_states(machine, &[], machine["id"].as_str().unwrap(), &mut names, &mut HashSet::new());
    for (delay, length) in trial.input["delays"].as_object().unwrap() {
        player.answer(&spelled(delay), format!("{length}ms"));
    }
    for (step, seen) in trial.input["steps"].as_array().unwrap().iter().zip(seen) {
        step["answers"].as_object().unwrap().iter().for_each(|(guard, answer)| {
            // A program's inline guard is `() => ask.name`.
            [spelled(guard), format!("ask_{guard}")].iter().for_each(|query| player.answer(query, answer));
        });
        let command = match (step["send"].as_str(), step["tick"].as_u64()) {
            (Some(event), _) => format!("send {}", spelled(event)),
            _ if step["finish"].is_string() => {
                let task = spelled(step["finish"].as_str().unwrap());
                let result = if can_fail(&trial.chart, &task) { step["succeeds"].to_string() } else { String::new() };
                format!("finish {task} {result}")
            }
            (_, Some(time)) => format!("tick {time}ms"),
            _ => "start".into(),
        };
        log += &format!("{command} {} gives {seen}\n", step["answers"]);
        let context = || {
            format!(
                "{}\n{log}{}\n{}",
                trial.label,
                trial.input["source"].as_str().map_or(machine.to_string(), String::from),
                trial.chart
            )
        };
        let outcome = player.run(&command).unwrap_or_else(|fault| panic!("{fault}: {}", context()));
        let paths = seen["leaves"].as_array().unwrap().iter().filter(|_| seen["done"] == false);
        let mut leaves: Vec<_> =
            paths.map(|path| names.get(&texts(path)).cloned().unwrap_or(path.to_string())).collect();
        leaves.sort();
        assert_eq!(outcome.leaves, leaves, "{}", context());
        let mut calls: Vec<_> = outcome.calls.iter().map(|call| call.trim_start_matches("act_")).collect();
        let mut expected = texts(&seen["calls"]);
        // The order in which version 4 visits regions changes as the machine runs.
        if trial.input["version"] == 4 && trial.chart.contains("parallel") {
            calls.sort_unstable();
            expected.sort_unstable();
        }
        assert!(!trial.compares_calls || calls == expected, "{outcome:?}: {}", context());
        let fields = seen["context"].as_object().filter(|_| trial.input["source"].is_string() && seen["done"] == false);
        for (field, value) in fields.into_iter().flatten() {
            assert_eq!(player.output(&format!("get {field}")).unwrap(), [value.to_string()], "{field}: {}", context());
        }
    }
    seen.len()
}

/// The chart's name for each path, by the documented rule.
fn name_states(
    config: &Value,
    path: &[String],
    parent: &str,
    names: &mut HashMap<Vec<String>, String>,
    taken: &mut HashSet<String>,
) {
    for (key, child) in
        config["states"].as_object().into_iter().flatten().filter(|(_, child)| child["type"] != "history")
    {
        let name = [spelled(key), spelled(&format!("{parent}_{key}"))]
            .into_iter()
            .find(|name| taken.insert(name.clone()))
            .unwrap();
        let path = [path, std::slice::from_ref(key)].concat();
        name_states(child, &path, &name, names, taken);
        names.insert(path, name);
    }
}

fn actions(actions: &[Action]) -> Value {
    let action = |action: &Action| match action {
        Action::Call(name) => json!(name),
        Action::Raise(event) => json!({ "type": "xstate.raise", "event": { "type": event } }),
    };
    actions.iter().map(action).collect()
}

fn path(sketch: &Sketch, source: usize, target: usize) -> String {
    let keys = |from: usize| {
        let inward: Vec<_> = sketch.outward(target).take_while(|&id| id != from).map(|id| format!("s{id}")).collect();
        inward.into_iter().rev().collect::<Vec<_>>().join(".")
    };
    match sketch.0[source].parent {
        _ if target != source && sketch.contains(source, target) => format!(".{}", keys(source)),
        parent if target != parent && sketch.contains(parent, target) => keys(parent),
        _ => format!("#m.{}", keys(0)),
    }
}

fn config(sketch: &Sketch, id: usize, version: u8) -> Value {
    let node = &sketch.0[id];
    if sketch.is_history(id) {
        let target = path(sketch, node.parent, node.initial.unwrap());
        let history = if node.kind == Kind::Deep { "deep" } else { "shallow" };
        return json!({ "type": "history", "history": history, "target": target[1..] });
    }
    let mut config = json!({ "entry": actions(&node.entry), "exit": actions(&node.exit) });
    match (node.kind, node.initial) {
        (Kind::Parallel, _) => config["type"] = "parallel".into(),
        (Kind::Final, _) => config["type"] = "final".into(),
        (_, Some(initial)) => config["initial"] = format!("s{initial}").into(),
        _ => {}
    }
    for each in &node.transitions {
        let mut transition = json!({ "actions": actions(&each.actions) });
        let targets: Vec<_> = each.targets.iter().map(|&target| path(sketch, id, target)).collect();
        if each.is_marked && !targets.is_empty() {
            match version {
                4 => transition["internal"] = (each.targets == [id]).into(),
                _ => transition["reenter"] = true.into(),
            }
        }
        if !targets.is_empty() {
            transition["target"] = targets.into();
        }
        if let Some(guard) = each.guard {
            transition[if version == 4 { "cond" } else { "guard" }] = guard.into();
        }
        let list = match &each.trigger {
            Trigger::On(event) => &mut config["on"][event],
            Trigger::Always => &mut config["always"],
            Trigger::Done => &mut config["onDone"],
            Trigger::After(delay) => &mut config["after"][delay.to_string()],
        };
        *list = list.as_array().into_iter().flatten().cloned().chain([transition]).collect();
    }
    let children = node.children.iter().chain(&node.history);
    config["states"] = children.map(|&child| (format!("s{child}"), self::config(sketch, child, version))).collect();
    config
}

/// Takes out wildcards, and what version 4 answers with states that cannot be active together.
fn for_version_4(sketch: &mut Sketch) {
    for id in 0..sketch.0.len() {
        let parent = sketch.0[id].parent;
        if sketch.is_history(id) {
            sketch.0[id].initial = Some(sketch.0[parent].children[1]);
            sketch.0[parent].initial = sketch.0[parent].initial.map(|_| sketch.0[parent].children[0]);
        }
        let region = sketch.outward(id).find(|&outer| sketch.0[sketch.0[outer].parent].kind == Kind::Parallel);
        let mut transitions = std::mem::take(&mut sketch.0[id].transitions);
        transitions.retain(|each| {
            let stays = |&target: &usize| sketch.contains(region.unwrap_or(0), target);
            !matches!(each.trigger, Trigger::On("*" | "c.*")) && each.targets.iter().all(stays)
        });
        sketch.0[id].transitions = transitions;
    }
}

/// Writes a machine as a program for a version.
pub type Programmer = fn(&Value, u8, &mut Rng) -> String;

/// `None` if the import warns that the chart differs.
pub fn generated(seed: u64, version: u8, programmer: Option<Programmer>) -> Option<Trial> {
    let rng = &mut Rng(seed);
    let mut sketch = Sketch::new(rng, true, true);
    if version == 4 {
        for_version_4(&mut sketch);
    }
    let mut machine = config(&sketch, 0, version);
    machine["id"] = "m".into();
    if version == 4 {
        machine["predictableActionArguments"] = true.into();
    }
    let source = programmer.map(|write| write(&machine, version, rng));
    // These machines hide transitions behind others on purpose, which changes no meaning.
    let is_exact =
        |result: &Imported| result.warnings.iter().all(|warning| warning.message.contains("are never taken"));
    let result = Some(imported(source.clone().unwrap_or(machine.to_string()))).filter(is_exact)?;
    let player = Player::new(&result.chart);
    let answers = |answers: [bool; 3]| {
        GUARDS.iter().map(|&guard| guard.into()).zip(answers.map(Value::Bool)).collect::<Map<_, _>>()
    };
    let (mut steps, mut last) = (vec![json!({ "answers": answers([false; 3]) })], [false; 3]);
    let tasks: Vec<_> =
        result.chart.lines().filter_map(|line| line.trim().strip_prefix("task ")?.split('(').next()).collect();
    for step in play(rng) {
        if let Some(task) = rng.pick_any(tasks.iter().copied()).filter(|_| rng.percent(30)) {
            let succeeds = rng.percent(50) || !can_fail(&result.chart, task);
            steps.push(json!({ "answers": answers(last), "finish": task, "succeeds": succeeds }));
        }
        match step.event {
            Ok(event) if player.hears(&spelled(event)) => {
                last = step.answers;
                steps.push(json!({ "answers": answers(last), "send": event }));
            }
            Ok(_) => {}
            Err(time) => steps.push(json!({ "answers": answers(last), "tick": time })),
        }
    }
    let input = json!({ "version": version, "machine": machine, "source": source, "delays": {}, "steps": steps });
    Some(Trial {
        label: format!("seed {seed}"),
        chart: result.chart,
        compares_calls: version == 5 || programmer.is_some(),
        input,
    })
}

#[test]
#[ignore = "needs Node.js"]
fn a_chart_with_no_warning_does_what_xstate_5_does() {
    let trials: Vec<_> = (0..cases(500)).filter_map(|seed| generated(seed, 5, None)).collect();
    let steps = compare(&trials);
    println!("{} machines, {steps} steps", trials.len());
    assert!(steps as u64 > 8 * cases(500), "{steps}");
}

#[test]
#[ignore = "needs Node.js"]
fn a_chart_with_no_warning_has_the_states_of_xstate_4() {
    let trials: Vec<_> = (0..cases(300)).filter_map(|seed| generated(seed, 4, None)).collect();
    let steps = compare(&trials);
    println!("{} machines, {steps} steps", trials.len());
    assert!(steps as u64 > 4 * cases(300), "{steps}");
}

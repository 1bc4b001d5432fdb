//! Other people's files, in a folder `shared` beside the repository.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use playchart_generator::Rng;
use serde_json::{Map, Value, json};

use crate::real_xstate::{Trial, compare};
use crate::support::{Player, imported, spelled};

fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus")
}

/// The file, the class and the expectation of each test.
fn index() -> Vec<(PathBuf, String, String)> {
    let index = fs::read_to_string(corpus().join("index.tsv")).unwrap();
    let rows = index.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    rows.map(|row| (corpus().join(row[0]), row[1].into(), row[2].into())).collect()
}

fn wild(format: &str) -> Vec<PathBuf> {
    let files: BTreeSet<_> =
        fs::read_dir(corpus().join("wild").join(format)).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(!files.is_empty());
    files.into_iter().collect()
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn every_exact_test_gives_its_states() {
    let exact: Vec<_> = index().into_iter().filter(|(_, class, _)| class == "exact").collect();
    assert!(!exact.is_empty());
    for (path, _, expectation) in exact {
        let chart = imported(fs::read(&path).unwrap()).chart;
        let mut player = Player::new(&chart);
        if expectation == "pass" {
            let lines = player.output("start").unwrap();
            assert!(lines.contains(&"enter pass".into()) && lines.ends_with(&["finished".into()]), "{path:?}\n{chart}");
            continue;
        }
        let script = read_json(&path.with_extension("json"));
        let script = if expectation == "top" { &script } else { &script[&expectation] };
        let events = script["events"].as_array().unwrap().iter();
        let sends = events.map(|step| {
            (format!("send {}", spelled(step["event"]["name"].as_str().unwrap())), &step["nextConfiguration"])
        });
        for (command, expected) in [("start".into(), &script["initialConfiguration"])].into_iter().chain(sends) {
            let mut leaves: Vec<_> =
                expected.as_array().unwrap().iter().map(|id| spelled(id.as_str().unwrap())).collect();
            leaves.sort();
            assert_eq!(player.run(&command).map(|outcome| outcome.leaves), Ok(leaves), "{path:?}: {command}\n{chart}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_other_file_gives_a_valid_chart() {
    let beyond = index().into_iter().filter(|(_, class, _)| class != "exact").map(|(path, ..)| path);
    for path in beyond.chain(["scxml", "mermaid", "xstate"].into_iter().flat_map(wild)) {
        Player::new(&imported(fs::read(&path).unwrap()).chart);
    }
}

/// The names that a machine uses.
#[derive(Default)]
struct Vocabulary {
    events: BTreeSet<String>,
    /// With whether any state takes its failure.
    services: BTreeMap<String, bool>,
    guards: BTreeSet<String>,
    delays: BTreeSet<String>,
}

impl Vocabulary {
    fn add_state(&mut self, config: &Value) {
        let keys = |key: &str| config[key].as_object().into_iter().flatten().map(|(key, _)| key.clone());
        self.events.extend(keys("on").filter(|event| !event.is_empty()));
        self.delays.extend(keys("after").filter(|delay| delay.parse::<f64>().is_err()));
        if let Some(source) = config["invoke"]["src"].as_str().filter(|source| !source.starts_with("inline:")) {
            *self.services.entry(source.into()).or_default() |= !config["invoke"]["onError"].is_null();
        }
        config["states"].as_object().into_iter().flatten().for_each(|(_, child)| self.add_state(child));
    }

    fn add_guards(&mut self, value: &Value) {
        for guard in [&value["guard"], &value["cond"]] {
            self.guards.extend(guard.as_str().or(guard["type"].as_str()).map(String::from));
        }
        let fields = value.as_object().into_iter().flat_map(Map::values);
        fields.chain(value.as_array().into_iter().flatten()).for_each(|inner| self.add_guards(inner));
    }
}

#[test]
#[ignore = "needs ../shared and Node.js"]
fn every_xstate_file_has_the_states_of_xstate_5() {
    const STEPS: usize = 300;
    let mut trials = Vec::new();
    for path in wild("xstate") {
        let (machine, chart) = (read_json(&path), imported(fs::read(&path).unwrap()).chart);
        let mut words = Vocabulary::default();
        words.add_state(&machine);
        words.add_guards(&machine);
        let (events, services) = (Vec::from_iter(&words.events), Vec::from_iter(&words.services));
        for rng in (0..10).map(Rng).collect::<Vec<_>>().iter_mut() {
            let label = format!("{path:?}, seed {}", rng.0);
            let delays: Map<_, _> =
                words.delays.iter().map(|delay| (delay.clone(), json!(500 + rng.below(4000)))).collect();
            let mut steps = vec![json!({ "answers": {} })];
            while steps.len() < STEPS {
                let answers: Map<_, _> =
                    words.guards.iter().map(|guard| (guard.clone(), json!(rng.percent(60)))).collect();
                steps.push(match rng.percent(15) {
                    true => json!({ "answers": steps[steps.len() - 1]["answers"], "tick": rng.below(6000) }),
                    false if !services.is_empty() && rng.percent(30) => {
                        let (service, can_fail) = rng.pick(&services);
                        json!({ "answers": steps[steps.len() - 1]["answers"], "finish": service, "succeeds": !can_fail || rng.percent(70) })
                    }
                    false => json!({ "answers": answers, "send": rng.pick(&events) }),
                });
            }
            let input = json!({ "version": 5, "machine": machine, "delays": delays, "steps": steps });
            trials.push(Trial { label, chart: chart.clone(), compares_calls: false, input });
        }
    }
    let steps = compare(&trials);
    assert!(steps > trials.len() * STEPS / 2, "{steps}");
}

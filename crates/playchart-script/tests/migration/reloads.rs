//! Whatever the edit, a reload ends in legal states, and every enter has one exit.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use playchart::{Agent, Chart, Crowd, Machine, Note, Observed, Save, StateId, Status};
use playchart_compiler::diff;
use playchart_compiler::{Origin, check};
use playchart_generator::{Rng, chart, edit, script};
use playchart_script::transcript::{Answers, Session};
use proptest::prelude::*;

use crate::{execute, loaded, seeded};

/// Some edits to `text` that leave it valid; now and then, another chart altogether.
fn edited(text: &str, rng: &mut Rng, fresh: &mut usize) -> String {
    if rng.percent(10) {
        return chart(rng.below(1000) as u64);
    }
    (0..4).fold(text.to_owned(), |text, _| {
        *fresh += 1;
        Some(edit(&text, rng, *fresh)).filter(|attempt| check(Origin::text(attempt)).is_ok()).unwrap_or(text)
    })
}

/// Whether each state that has been entered and has not exited is active, by what has been printed.
#[derive(Default)]
struct Lives(BTreeMap<String, bool>);

impl Lives {
    fn follow(&mut self, line: &str) {
        let Some((verb, state)) = line.trim().split_once(' ') else { return };
        let (before, expected): (_, &[_]) = match verb {
            "enter" => (self.0.insert(state.into(), true), &[None]),
            "resume" => (self.0.insert(state.into(), true), &[Some(false)]),
            "suspend" => (self.0.insert(state.into(), false), &[Some(true)]),
            "exit" => (self.0.remove(state), &[Some(true), Some(false)]),
            _ => return,
        };
        assert!(expected.contains(&before), "`{line}` while it is {before:?}");
    }

    /// The old chart's exits come first, under their old names.
    fn follow_reload(&mut self, printed: &str, new: &Chart) {
        let mut lines = printed.lines().peekable();
        while let Some(line) = lines.next_if(|line| !line.contains("enter ")) {
            // A machine that finishes at once exits under the new names.
            if line.strip_prefix("  exit ").is_some_and(|state| !self.0.contains_key(state)) {
                self.rename(new);
            }
            self.follow(line);
        }
        self.rename(new);
        lines.for_each(|line| self.follow(line));
    }

    fn rename(&mut self, new: &Chart) {
        let outline = &new.image().outline;
        let finder = playchart_core::save::Finder::new(outline);
        let name = |old: &String| finder.state(old).map_or(old.clone(), |state| outline.state(state).name.to_string());
        self.0 = self.0.iter().map(|(old, &is_active)| (name(old), is_active)).collect();
    }
}

fn assert_legal(machine: &Machine, lives: &Lives) {
    let outline = &machine.chart().image().outline;
    let names: BTreeSet<_> = machine.active().map(|state| &*outline.state(state).name).collect();
    assert_eq!(names, lives.0.iter().filter(|life| *life.1).map(|life| &**life.0).collect());
    for state in outline.state_ids().chain([StateId::CHART]) {
        let is_active = if state == StateId::CHART { machine.status() == Status::Running } else { machine.is(state) };
        let children = outline.children(state).count();
        let expected = if outline.state(state).is_parallel { children } else { children.min(1) };
        let found = outline.children(state).filter(|&child| machine.is(child)).count();
        assert_eq!(found, if is_active { expected } else { 0 }, "children of {}", outline.state(state).name);
    }
}

/// The part of a report's line before its reason.
fn subjects(migration: &playchart::Migration) -> Vec<String> {
    migration
        .changes()
        .iter()
        .map(|change| change.to_string().rsplit_once(": ").map_or(change.to_string(), |it| it.0.into()))
        .collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn states_stay_legal_and_enters_match_exits(seed: u64) {
        let (folder, mut text, rng, fresh) = (tempfile::tempdir().unwrap(), chart(seed), &mut Rng(seed), &mut 100);
        let (mut session, mut lives) = (Session::new(&Chart::parse(&text).unwrap()), Lives::default());
        for round in 0..5 {
            for command in script(seed, round, 15) {
                let (printed, is_whole) = execute(&mut session, &command);
                printed.lines().for_each(|line| lives.follow(line));
                assert_legal(session.machine(), &lives);
                if !is_whole && printed.len() > 1000 {
                    break;
                }
            }
            let (save, old) = (session.machine().save().unwrap(), text.clone());
            text = edited(&text, rng, fresh);
            fs::write(folder.path().join("new.chart"), &text).unwrap();
            let (printed, is_whole) = execute(&mut session, &format!("reload {}", folder.path().join("new.chart").display()));
            prop_assert!(is_whole && !printed.contains("rejected"));
            lives.follow_reload(&printed, session.chart());
            assert_legal(session.machine(), &lives);

            // What the new chart keeps is a good save of it, and a load is the same migration without the exits.
            let after = Save::from_bytes(session.machine().save().unwrap().to_json()).unwrap();
            prop_assert_eq!(loaded(session.chart(), &after).0.checksum(), session.machine().checksum());
            let (machine, migration, _) = loaded(session.chart(), &save);
            if old != text && printed.is_empty() && !text.contains("ask()") && !text.contains("distance(n)") {
                prop_assert_eq!(machine.save().unwrap().to_json(), after.to_json(), "from\n{}\nto\n{}", old, text);
            }
            let [old_model, new_model] = [&old, &text].map(|text| check(Origin::text(text)).unwrap());
            let foreseen = subjects(&diff(&old_model, &new_model).unwrap());
            prop_assert!(migration.is_empty() || !foreseen.is_empty(), "{}from\n{}\nto\n{}", migration, old, text);
            for subject in subjects(&migration).iter().filter(|it| !it.contains(" state `") || it.starts_with("renamed")) {
                // Whether a history or a waiting event is lost can also depend on the exits.
                let is_certain = !subject.contains("waiting") && !subject.contains("since(") && !subject.contains("history");
                prop_assert!(!is_certain || foreseen.contains(subject), "{} in {:?}\nfrom\n{}\nto\n{}", subject, foreseen, old, text);
            }
        }
        execute(&mut session, "stop").0.lines().for_each(|line| lives.follow(line));
        prop_assert!(lives.0.is_empty(), "{:?}", lives.0);
    }

    #[test]
    fn an_agent_migrates_as_a_single_machine_does(seed: u64) {
        let (mut text, rng, fresh) = (chart(seed), &mut Rng(seed), &mut 100);
        let mut chart = Chart::parse(&text).unwrap();
        let mut answers = Answers::new(&chart);
        let mut crowd = Crowd::of(&chart, &answers).unwrap();
        crowd.seed_spawns(0);
        let mut alone: Vec<(Agent, Machine)> = (0..3).map(|_| (crowd.spawn(), Machine::for_script(&chart))).collect();
        for step in 0..40 {
            // A chart that has just begun to draw seeds its agents differently.
            for (agent, machine) in &mut alone {
                crowd.seed(*agent, step).unwrap();
                machine.seed(step);
            }
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            let note = |lines: &mut Vec<_>, note: Note<'_>| {
                lines.extend((!matches!(note, Note::Agent(_) | Note::Query(..))).then(|| note.to_string()));
            };
            let (in_crowd, in_machines) = (&mut |it: Note<'_>| note(&mut found, it), &mut |it: Note<'_>| note(&mut expected, it));
            let is_whole = match rng.below(8) {
                0 => {
                    let new = edited(&text, rng, fresh);
                    let draws = |text: &str| text.contains("random");
                    if draws(&new) && !draws(&text) {
                        continue;
                    }
                    (chart, text) = (Chart::parse(&new).unwrap(), new);
                    answers.adopt(&chart);
                    crowd.migrate(&chart, &mut Observed::new(&mut answers, in_crowd)).unwrap();
                    for (_, machine) in &mut alone {
                        machine.migrate(&chart, &mut Observed::new(&mut answers, in_machines)).unwrap();
                    }
                    let save = Save::from_bytes(crowd.save().unwrap().to_json()).unwrap();
                    prop_assert!(crowd.load(&save, &mut answers).unwrap().is_empty());
                    true
                }
                1..4 => {
                    let dt = std::time::Duration::from_millis(rng.pick(&[0, 50, 200]));
                    alone.iter_mut().for_each(|(_, it)| _ = it.tick(dt, &mut Observed::new(&mut answers, in_machines)));
                    crowd.tick(dt, &mut Observed::new(&mut answers, in_crowd)).is_ok()
                }
                _ => {
                    let (event, (agent, machine)) = (chart.event(rng.pick(&["A", "B", "C", "Early"])).unwrap(), &mut alone[rng.below(3)]);
                    _ = machine.send(event, &[], &mut Observed::new(&mut answers, in_machines));
                    crowd.send(*agent, event, &[], &mut Observed::new(&mut answers, in_crowd)).is_ok()
                }
            };
            prop_assert_eq!(found, expected, "step {} on\n{}", step, text);
            if !is_whole {
                break;
            }
        }
    }
}

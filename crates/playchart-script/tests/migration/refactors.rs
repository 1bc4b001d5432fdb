//! An edit that only reorders, regroups or renames with `was` loses nothing and repeats nothing.

use std::fs;

use playchart::{ChangeKind, Chart};
use playchart_compiler::{Origin, check, diff};
use playchart_generator::{RENAMED, Rng, chart, regroup, rename, reorder, script, with_rewards, with_suffix};
use playchart_script::transcript::Session;
use proptest::prelude::*;

use crate::{execute, seeded};

/// What the game can tell of a command: all that it prints, but for the states, which a regrouping changes.
fn effects(printed: &str) -> String {
    let is_state =
        |line: &str| ["enter ", "exit ", "suspend ", "resume "].iter().any(|verb| line.trim().starts_with(verb));
    printed.lines().filter(|line| !is_state(line)).map(|line| line.replace(RENAMED, "") + "\n").collect()
}

/// Plays `old`, and carries the machine over into `new`, in which `renamed` have new names. Gives the later effects.
///
/// It gives nothing if the machine has a fault before that, since a settle that was cut short has no right ending.
fn play(seed: u64, old: &str, (new, renamed): (&str, &[String]), loads: bool) -> Option<String> {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::new(&Chart::parse(old).unwrap()));
    for command in script(seed, 0, 25) {
        execute(&mut session, &command).1.then_some(())?;
    }
    let path = folder.path().join("new.chart");
    fs::write(&path, new).unwrap();
    let reload = format!("reload {}", path.display());
    // Only a load into another version makes the next call settle first. A reload always does.
    let carry_over = if loads { vec!["save old", &reload, "load old", &reload] } else { vec![&*reload] };
    let later = script(seed, 1, 40).into_iter().map(|command| with_suffix(&command, renamed));
    let mut seen = String::new();
    for command in carry_over.into_iter().map(String::from).chain(later) {
        let (printed, is_whole) = execute(&mut session, &command);
        let verb = command.split(' ').next().unwrap();
        seen += &format!("{verb}: {is_whole}\n{}", if is_whole { effects(&printed) } else { String::new() });
        if !is_whole {
            break;
        }
    }
    Some(seen)
}

fn assert_no_difference(seed: u64, old: &str, new: &str, renamed: &[String]) {
    let [before, after] = [old, new].map(|text| check(Origin::text(text)).unwrap_or_else(|report| panic!("{report}")));
    let expected = diff(&before, &after).unwrap();
    let loses =
        expected.changes().iter().any(|change| matches!(change.kind(), ChangeKind::Dropped | ChangeKind::Reset));
    assert!(!loses, "{expected}from\n{old}\nto\n{new}");
    for loads in [false, true] {
        let (found, expected) = (play(seed, old, (new, renamed), loads), play(seed, old, (old, &[]), loads));
        let [found, expected] = [found, expected].map(Option::unwrap_or_default);
        let line = found.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count();
        let [a, b] = [&found, &expected].map(|it| it.lines().skip(line.saturating_sub(3)).take(8).collect::<Vec<_>>());
        assert!(found == expected, "seed {seed}, loads: {loads}\n{a:#?}\nin place of\n{b:#?}\nfrom\n{old}\nto\n{new}");
    }
}

fn rewarding_chart(seed: u64) -> (String, Rng) {
    let mut rng = Rng(seed);
    (with_rewards(&chart(seed), &mut rng), rng)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn reordering_rules_that_do_not_compete(seed: u64) {
        let (old, rng) = &mut rewarding_chart(seed);
        assert_no_difference(seed, old, &reorder(old, rng), &[]);
    }

    #[test]
    fn regrouping(seed: u64) {
        let (old, rng) = &mut rewarding_chart(seed);
        assert_no_difference(seed, old, &regroup(old, seed, rng), &[]);
    }

    #[test]
    fn renaming_with_was(seed: u64) {
        let (old, rng) = &mut rewarding_chart(seed);
        let (new, renamed) = rename(old, seed, rng);
        assert_no_difference(seed, old, &new, &renamed);
    }

    #[test]
    fn all_three_at_once(seed: u64) {
        let (old, rng) = &mut rewarding_chart(seed);
        let (new, renamed) = rename(&regroup(&reorder(old, rng), seed, rng), seed, rng);
        assert_no_difference(seed, old, &new, &renamed);
    }
}

#[test]
fn the_comparison_sees_a_rename_with_no_was() {
    let differs = |seed| {
        let (old, rng) = &mut rewarding_chart(seed);
        let (new, renamed) = rename(old, seed, rng);
        let careless = renamed
            .iter()
            .fold(new, |text, name| text.replace(&format!("{name}{RENAMED} was {name}"), &format!("{name}{RENAMED}")));
        play(seed, old, (&careless, &renamed), true) != play(seed, old, (old, &[]), true)
    };
    assert!((0..10).filter(|&seed| differs(seed)).count() >= 4);
}

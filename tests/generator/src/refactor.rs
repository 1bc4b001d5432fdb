//! Edits to a generated chart that do not change what it does: reordering, regrouping and renaming.

use crate::edit::{blocks, is_word, words};
use crate::{Kind, Rng, Tree};

/// What [`rename`] adds to each name that it changes.
pub const RENAMED: &str = "Renamed";

/// Rules of each kind that has a state of its own. No two are ever ready at the same moment, and each is seen to pay.
const REWARDS: [&str; 10] = [
    "after 130.001ms",
    "after 290.003ms",
    "every 170.007ms",
    "every 410.019ms",
    "when q for 110.031ms",
    "when q for 230.063ms",
    "once when n % 4 == 1 && level == 0",
    "once when n % 4 == 2 && level == 0",
    "once on A",
    "once on B",
];

fn lines_of(text: &str) -> Vec<String> {
    text.lines().map(String::from).collect()
}

/// The chart with more timers and `once` rules, which a migration must not take for one another.
pub fn with_rewards(text: &str, rng: &mut Rng) -> String {
    let mut lines = lines_of(text);
    for head in lines.iter_mut().filter(|line| line.trim_start().starts_with("state ")) {
        for (amount, trigger) in REWARDS.iter().enumerate().filter(|_| rng.percent(50)) {
            *head += &format!("\n{trigger} {{ note(\"reward\", {amount}, 0ms); }}");
        }
    }
    lines.join("\n") + "\n"
}

/// The events of an `on` rule, or none for a rule that is chosen for no event. `None` if the line is no rule.
fn events_of(line: &str) -> Option<Vec<&'static str>> {
    let rule = ["force ", "once ", "also "].iter().fold(line.trim(), |rule, prefix| rule.trim_start_matches(prefix));
    let (keyword, rest) = rule.split_once(' ')?;
    let trigger = [" if ", " -> ", " {"].iter().fold(rest, |trigger, end| trigger.split(end).next().unwrap_or(trigger));
    let is_named = |event: &&str| trigger == "*" || words(trigger).any(|piece| is_word(piece, event));
    match keyword {
        "on" => Some(["A", "B", "C", "Early", "Hit", "Throw", "Secret"].into_iter().filter(is_named).collect()),
        "when" | "after" | "every" => Some(Vec::new()),
        _ => None,
    }
}

/// Whether two lines are rules whose order cannot matter.
fn commute(first: &str, second: &str) -> bool {
    let Some((ours, theirs)) = events_of(first).zip(events_of(second)) else { return false };
    match ours.is_empty() && theirs.is_empty() {
        true => first.contains("reward") && second.contains("reward"),
        false => ours.iter().all(|event| !theirs.contains(event)),
    }
}

/// Shuffles the rules of each state, but never moves one past another with which it competes.
pub fn reorder(text: &str, rng: &mut Rng) -> String {
    let mut lines = lines_of(text);
    for _ in 0..20 * lines.len() {
        let at = rng.below(lines.len() - 1);
        if commute(&lines[at], &lines[at + 1]) {
            lines.swap(at, at + 1);
        }
    }
    lines.join("\n") + "\n"
}

/// Puts some states of the chart of this seed in new parents, where no rule can tell.
pub fn regroup(text: &str, seed: u64, rng: &mut Rng) -> String {
    let (tree, mut lines) = (Tree::of(seed), lines_of(text));
    for state in tree.states().filter(|&state| tree.kinds[state] != Kind::Final && !tree.is_region(state)) {
        let name = format!("S{state}");
        // These need the state to be the child of a certain parent.
        let is_pinned = text.lines().any(|line| {
            let pins = ["push ", "replace ", "pop to ", "going_to(", "initial best", "initial random"];
            pins.iter().any(|pin| line.contains(pin)) && words(line).any(|piece| is_word(piece, &name))
        });
        let block = blocks(&lines).into_iter().find(|block| block.name == name);
        if let Some(block) = block.filter(|_| !is_pinned && rng.percent(50)) {
            lines.insert(block.lines.end, "}".into());
            lines.insert(block.lines.start, format!("state Group{state} {{"));
        }
    }
    lines.join("\n") + "\n"
}

/// Renames some of the chart's parts, each with a `was`. Gives the new text, and the old names.
pub fn rename(text: &str, seed: u64, rng: &mut Rng) -> (String, Vec<String>) {
    let top_level = ["Hit", "Throw", "Secret", "p", "stance", "mood", "hidden", "walk", "seek", "Kind", "Z"];
    let of_states = Tree::of(seed).states().flat_map(|state| [format!("S{state}"), format!("v{state}")]);
    let names: Vec<_> = top_level.map(String::from).into_iter().chain(of_states).filter(|_| rng.percent(50)).collect();
    let mut renamed = with_suffix(text, &names);
    for name in &names {
        // A top-level name is declared before it is used.
        let keywords: &[_] =
            if top_level.contains(&&**name) { &[" "] } else { &["state ", "parallel ", "final ", "var "] };
        for declaration in keywords.iter().map(|keyword| format!("{keyword}{name}{RENAMED}")) {
            renamed = renamed.replacen(&declaration, &format!("{declaration} was {name}"), 1);
        }
    }
    (renamed, names)
}

/// A chart or a command with [`RENAMED`] after each of these names. Text in quotes stays as it is.
pub fn with_suffix(text: &str, names: &[String]) -> String {
    let rename = |piece: &str| match names.iter().find(|name| is_word(piece, name) && !piece.ends_with('"')) {
        Some(name) => format!("{name}{RENAMED}{}", &piece[name.len()..]),
        None => piece.into(),
    };
    words(text).map(rename).collect()
}

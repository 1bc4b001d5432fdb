//! Counts the agents in each state, and finds those that a search asks for.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::atomic::Ordering::Acquire;

use playchart_core::outline::Outline;

use super::link::Entry;
use super::subject::Subject;
use super::wire::{Found, Group, Search, Target};
use crate::{Agent, StateId};

const MOST_FOUND: usize = 40;
const MOST_LEAVES: usize = 8;

/// By index, so that a name does not outlast its row.
pub type Names = HashMap<usize, (Agent, String)>;

/// What a crowd and its clones keep between calls.
#[derive(Default)]
pub struct CrowdCount {
    pub names: Names,
    /// A census with its next page.
    pub under_way: Option<(Census, usize)>,
}

pub struct Census {
    pub group: Group,
    /// Of the chart that it is about.
    pub revision: u64,
    /// In lower case.
    text: String,
    /// For each state, whether its name has the text, and whether it is the state that was asked for.
    matches: Vec<(bool, bool)>,
    any_state: bool,
}

impl Census {
    pub fn new(name: &str, outline: &Outline, search: &Search) -> Self {
        let (text, mut depths) = (search.text.trim().to_lowercase(), vec![0]);
        let states = outline.states[1..].iter().map(|state| {
            let depth = depths[state.parent.index()];
            depths.push(depth + 1);
            (state.name.to_string(), depth, 0)
        });
        let matches = outline.states.iter().map(|it| (it.name.to_lowercase().contains(&text), it.name == search.state));
        let (chart, matches) = (outline.states[0].name.to_string(), matches.collect());
        let group = Group { name: name.into(), chart, states: states.collect(), ..Group::default() };
        Self { group, revision: outline.revision, text, matches, any_state: search.state.is_empty() }
    }

    /// False if there is no such page.
    pub fn add_page(&mut self, subject: &dyn Subject, page: usize, entry: &Entry, names: &Names) -> bool {
        let (outline, mut leaves, mut name) = (subject.outline(), Vec::new(), String::new());
        // The states of a single machine that has run unseen are unknown until its next call.
        let is_known = subject.is_crowd() || !entry.is_outdated.load(Acquire);
        subject.visit(page, &mut |agent, is_active| {
            let (mut next, mut has_text, mut in_state) = (1, false, self.any_state);
            leaves.clear();
            while let Some(state) = outline.states.get(next) {
                if !(is_known && is_active(StateId(next as u32))) {
                    next = state.last.index() + 1;
                    continue;
                }
                self.group.states[next - 1].2 += 1;
                (has_text, in_state) = (has_text || self.matches[next].0, in_state || self.matches[next].1);
                leaves.extend((state.last.index() == next).then_some(&state.name));
                next += 1;
            }
            self.group.agents += 1;
            if !in_state || self.group.has_more {
                return;
            }
            name.clear();
            _ = match names.get(&agent.index()).filter(|named| named.0 == agent) {
                Some((_, given)) => write!(name, "{given}"),
                None if subject.is_crowd() => write!(name, "{} {}", entry.name, agent.index()),
                None => write!(name, "{}", entry.name),
            };
            if has_text || name.to_lowercase().contains(&self.text) {
                let (index, generation) = (agent.to_bits() as u32, (agent.to_bits() >> 32) as u32);
                let target = Target { post: entry.id, post_name: entry.name.clone(), index, generation };
                let leaves = leaves.iter().take(MOST_LEAVES).map(ToString::to_string).collect();
                self.group.has_more = self.group.found.len() == MOST_FOUND;
                self.group.found.extend((!self.group.has_more).then(|| Found { target, name: name.clone(), leaves }));
            }
        })
    }
}

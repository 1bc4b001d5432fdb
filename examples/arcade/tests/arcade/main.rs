//! Plays the arcade with no window.

mod editing;
mod endings;
mod hero;
mod mashing;
mod menu;
mod recordings;
mod saving;

use std::collections::BTreeSet;

use playchart_arcade::{Arcade, Input, Recording, Setup};

/// The recordings win and lose with the full swarm too, which is slow without optimisation.
fn setup() -> Setup {
    let mut setup = Setup::default();
    setup.fireflies = 500;
    setup
}

fn inputs(text: &str) -> Vec<Input> {
    text.parse::<Recording>().unwrap().0
}

fn recording(name: &str) -> Vec<Input> {
    inputs(&std::fs::read_to_string(format!("{}/tests/recordings/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

/// An arcade, and each state that anyone in it has been in after a step.
struct Player {
    arcade: Arcade,
    seen: BTreeSet<(String, String)>,
}

impl Player {
    fn new(setup: Setup) -> Self {
        Self { arcade: Arcade::new(setup), seen: BTreeSet::new() }
    }

    fn replay(&mut self, inputs: &[Input]) -> &mut Self {
        for &input in inputs {
            self.arcade.step(input);
            self.seen.extend(self.arcade.states());
        }
        self
    }

    /// The lines of a recording, with `;` between them.
    fn play(&mut self, lines: &str) -> &mut Self {
        self.replay(&inputs(&lines.replace(';', "\n")))
    }

    fn states(&mut self, who: &str) -> String {
        self.arcade.states().into_iter().find(|(name, _)| name == who).unwrap_or_else(|| panic!("no {who}")).1
    }

    fn has_seen(&self, who: &str, state: &str) -> bool {
        let is_in = |states: &str| states.split([' ', ',']).any(|name| name == state);
        self.seen.iter().any(|(name, states)| name.starts_with(who) && is_in(states))
    }

    #[track_caller]
    fn assert_seen(&self, who: &str, states: &str) {
        let missing: Vec<_> = states.split(' ').filter(|state| !self.has_seen(who, state)).collect();
        assert!(missing.is_empty(), "{who} was never in {missing:?}");
    }

    fn snapshot(&mut self) -> Vec<Vec<u8>> {
        self.arcade.snapshot().unwrap()
    }
}

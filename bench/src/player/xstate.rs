//! The player in XState 5, in a Node.js process of its own.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::by_hand::EventFirst;
use super::{Event, Player};
use crate::process::output_of;

const ROUNDS: usize = 10;

/// Its best CPU time for one event, in nanoseconds, if its checksum is the `match`'s.
pub fn time(events: &[Event]) -> Result<f64, String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("xstate");
    output_of(Command::new("npm").args(["ci", "--omit=dev"]).current_dir(&folder))?;
    let list = tempfile::NamedTempFile::new().map_err(|error| error.to_string())?;
    fs::write(&list, events.iter().map(|event| format!("{event:?}\n")).collect::<String>())
        .map_err(|error| error.to_string())?;
    let printed =
        output_of(Command::new("node").arg("player.js").arg(list.path()).arg(ROUNDS.to_string()).current_dir(&folder))?;

    let mut reference = EventFirst::new(());
    (0..ROUNDS).flat_map(|_| events).for_each(|&event| reference.handle(event));
    match printed.trim().split_once(' ') {
        Some((checksum, time)) if checksum == reference.checksum().0.to_string() => {
            time.parse().map_err(|_| printed.clone())
        }
        _ => Err(format!("XState disagrees with the match, and printed: {printed}")),
    }
}

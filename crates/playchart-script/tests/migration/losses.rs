//! Whatever a load drops or resets, `diff` predicts.

use playchart::{Change, ChangeKind, Chart};
use playchart_compiler::{Origin, check, diff};
use playchart_generator::{Rng, chart, edit, script, with_rewards};
use playchart_script::transcript::Session;

use crate::{execute, loaded, seeded};

/// What became of what, without the reason.
fn subject(change: &Change) -> String {
    let text = change.to_string();
    text.rsplit_once(": ").map_or(&*text, |(subject, _)| subject).into()
}

#[test]
fn every_drop_and_every_reset() {
    let mut losses = 0;
    for seed in 0..seeded(120).cases.into() {
        let rng = &mut Rng(seed);
        let old = with_rewards(&chart(seed), rng);
        let new = (100..106).fold(old.clone(), |text, fresh| {
            Some(edit(&text, rng, fresh)).filter(|attempt| check(Origin::text(attempt)).is_ok()).unwrap_or(text)
        });
        let [before, after] = [&old, &new].map(|text| check(Origin::text(text)).unwrap());
        let expected: Vec<_> = diff(&before, &after).unwrap().changes().iter().map(subject).collect();
        let (mut session, edited) = (Session::new(&Chart::parse(&old).unwrap()), Chart::parse(&new).unwrap());
        for command in script(seed, 0, 30) {
            let is_whole = execute(&mut session, &command).1;
            let migration = loaded(&edited, &session.machine().save().unwrap()).1;
            for change in
                migration.changes().iter().filter(|it| matches!(it.kind(), ChangeKind::Dropped | ChangeKind::Reset))
            {
                assert!(
                    expected.contains(&subject(change)),
                    "seed {seed}: {change}\nis not in {expected:#?}\nfrom\n{old}\nto\n{new}"
                );
                losses += 1;
            }
            if !is_whole {
                break;
            }
        }
    }
    assert!(losses > 100, "only {losses} losses were tried");
}

//! What the default features add: parsing, `Live` and migration.

use core::time::Duration;
use std::string::ToString;

use playchart::{Chart, Error, Live};

use crate::{Digest, hero};

const HERO: &str = include_str!("../hero.chart");

/// Plays a parsed chart while it is edited, and then takes its save back to the compiled chart.
pub fn patch(digest: &mut Digest) -> Result<(), Error> {
    let damage = (digest.0 % 90) as i32;
    let mut live = Live::<hero::Machine>::of(&Chart::parse(HERO)?)?;
    live.send(hero::Event::Hit(damage), digest)?;
    live.goto(hero::State::Reloading, digest)?;

    let edited =
        HERO.replace("-> Reloading", "-> Refilling").replace("state Reloading", "state Refilling was Reloading");
    let edited = edited.replace("input moving", "var lives: int = 3; input moving");
    let migration = live.migrate(&Chart::parse(&edited)?, digest)?.to_string();
    assert!(
        migration.contains("renamed state `Reloading` to `Refilling`") && migration.contains("added variable `lives")
    );
    live.tick(Duration::from_millis(16), digest)?;
    assert!(live.is(hero::State::Reloading));
    digest.add(live.checksum());

    digest.add_save(live.save()?.to_json().as_bytes())?;
    let saved = digest.add_save(&live.save()?.to_bytes())?;
    let mut compiled = hero::Machine::new();
    assert!(compiled.load(&saved, digest)?.to_string().contains("dropped variable `lives"));
    assert_eq!(compiled.vars().hp(), 100 - damage);
    digest.add(compiled.checksum());

    assert!(Chart::parse("chart Broken {").is_err());
    Ok(())
}

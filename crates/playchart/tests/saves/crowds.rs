//! A crowd saves and loads whole.

use playchart::{Crowd, Save};

use crate::{Ears, HIT, busy_crowd, keeper, loaded_keeper, ms};

#[test]
fn handles_stay_good_or_stale_and_later_ones_are_the_same() {
    let ((mut crowd, agents), ears) = (busy_crowd(), &mut Ears::default());
    let mut other = Crowd::<keeper::Machine>::new();
    (0..9).for_each(|_| _ = other.spawn());
    other.load(&Save::from_bytes(crowd.save().unwrap().to_bytes()).unwrap(), ears).unwrap();
    assert!(ears.0.is_empty());
    assert_eq!((other.len(), other.awake()), (crowd.len(), crowd.awake()));
    agents.iter().for_each(|&agent| assert_eq!(other.status(agent), crowd.status(agent)));
    (0..4).for_each(|_| assert_eq!(other.spawn(), crowd.spawn()));
    assert_eq!(other.checksum(), crowd.checksum());
}

#[test]
fn a_crowd_of_several_pages_plays_on_in_the_other_back_end() {
    let (mut compiled, ears) = (Crowd::<keeper::Machine>::new(), &mut Ears::default());
    let agents: Vec<_> = (0..9000).map(|_| compiled.spawn()).collect();
    for (at, &agent) in agents.iter().enumerate() {
        match at % 7 {
            0 => compiled.despawn(agent, ears).unwrap(),
            1 => [keeper::Event::Next, keeper::Event::Next, HIT]
                .into_iter()
                .for_each(|it| _ = compiled.send(agent, it, ears)),
            _ if at % 1000 == 2 => compiled.tick(ms(9), ears).unwrap(),
            _ => {}
        }
    }
    let (mut loaded, save) = (Crowd::of(&loaded_keeper(), ears).unwrap(), compiled.save().unwrap());
    loaded.load(&save, ears).unwrap();
    assert_eq!(loaded.save().unwrap(), save);
    let (expected, found) = (&mut Ears::default(), &mut Ears::default());
    for _ in 0..4 {
        compiled.tick(ms(200), expected).unwrap();
        loaded.tick(ms(200), found).unwrap();
        assert_eq!(loaded.checksum(), compiled.checksum());
    }
    assert!(expected.0 == found.0 && found.0.len() > 9000);
}

#[test]
fn held_events_get_a_last_try_in_a_loaded_chart_that_holds_none() {
    let chart = |body| {
        playchart::Chart::parse(&format!("chart C {{ event A; action say(what: str, n: int); {body} }}")).unwrap()
    };
    let (old, new, ears) = (chart("defer A;"), chart(r#"on A { say("late", 0); }"#), &mut Ears::default());
    let (mut reloaded, mut loaded) = (Crowd::of(&old, ears).unwrap(), Crowd::of(&new, ears).unwrap());
    let agent = reloaded.spawn();
    reloaded.send(agent, old.event("A").unwrap(), &[], ears).unwrap();
    assert!(loaded.load(&reloaded.save().unwrap(), ears).unwrap().is_empty());
    assert!(reloaded.migrate(&new, ears).unwrap().is_empty() && ears.0.is_empty());
    [reloaded, loaded].iter_mut().for_each(|crowd| crowd.tick(ms(1), ears).unwrap());
    assert_eq!(ears.0, ["late 0"; 2]);
}

#[test]
fn agents_get_streams_of_their_own_from_a_chart_that_begins_to_draw() {
    let chart =
        |body| playchart::Chart::parse(&format!("chart C {{ action say(what: str, n: int); {body} }}")).unwrap();
    let ears = &mut Ears::default();
    let mut crowd = Crowd::of(&chart("state S;"), ears).unwrap();
    (0..3).for_each(|_| _ = crowd.spawn());
    crowd.tick(ms(1), ears).unwrap();
    let report = crowd.migrate(&chart(r#"state T { enter { say("", random(0, 999999)); } }"#), ears).unwrap();
    assert_eq!(report.changes()[0].to_string(), "dropped state `S`: the chart no longer has it (3 agents)");
    assert_eq!(std::collections::BTreeSet::from_iter(&ears.0).len(), 3);
}

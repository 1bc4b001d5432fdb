use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use playchart_arcade::Arcade;
use tempfile::TempDir;

use crate::{Player, setup};

/// A copy of one chart, for a test to edit.
struct Copy {
    folder: TempDir,
    path: PathBuf,
    original: String,
}

impl Copy {
    fn of(file: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(file);
        let original = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("charts").join(file)).unwrap();
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &original).unwrap();
        Self { folder, path, original }
    }

    fn player(&self) -> Player {
        let mut setup = setup();
        setup.use_charts(self.folder.path()).unwrap();
        Player::new(setup)
    }

    fn edit(&self, from: &str, to: &str) {
        assert!(self.original.contains(from));
        fs::write(&self.path, self.original.replace(from, to)).unwrap();
    }
}

#[track_caller]
fn reload_until(player: &mut Player, is_done: impl Fn(&mut Arcade) -> bool) {
    let began = Instant::now();
    while !is_done(&mut player.arcade) {
        assert!(began.elapsed() < Duration::from_secs(20), "the edit was not noticed");
        std::thread::sleep(Duration::from_millis(5));
        player.arcade.reload();
    }
}

#[test]
fn a_mistake_shows_until_it_is_mended_and_the_game_plays_on() {
    let ghost = Copy::of("maze/ghost.chart");
    let mut player = ghost.player();
    player.play("1 right; 1 confirm");

    ghost.edit("after wait -> Leave", "after wait -> Leaf");
    reload_until(&mut player, |arcade| !arcade.problems().is_empty());
    let problems = player.arcade.problems();
    assert!(matches!(&problems[..], [one] if one.contains("`Leaf`") && one.contains("ghost.chart:")), "{problems:?}");
    player.play("100").assert_seen("Rose", "Leave");
    assert_eq!(player.arcade.problems(), problems);

    // A state that the program was not built with.
    ghost.edit("state Wait { after wait -> Leave; }", "state Wait { after 0ms -> Nap; } state Nap;");
    reload_until(&mut player, |arcade| arcade.problems().is_empty());
    assert_eq!(player.arcade.notice(), Some("Reloaded Ember, Rose, Frost, Moss"));
    assert_eq!(player.play("1").states("Moss"), "Penned > Nap");
}

#[test]
fn a_scene_that_opens_on_a_broken_chart_still_follows_it() {
    let key = Copy::of("platformer/key.chart");
    let mut player = key.player();
    key.edit("state Used;", "state Used");
    player.play("1 confirm");
    reload_until(&mut player, |arcade| !arcade.problems().is_empty());
    assert_eq!(player.states("key"), "Stolen");

    key.edit("on Drop ->", "after 1ms ->");
    reload_until(&mut player, |arcade| arcade.problems().is_empty());
    assert_eq!(player.play("1").states("key"), "Loose");
}

#[test]
fn an_edit_reaches_every_agent_of_the_crowd() {
    let firefly = Copy::of("swarm/firefly.chart");
    let mut player = firefly.player();
    player.play("1 left; 1 confirm; 5");
    firefly.edit("on Dazzle -> Scatter;", "on Dazzle -> Scatter; when true -> Home;");
    reload_until(&mut player, |arcade| arcade.notice().is_some());
    assert_eq!(player.play("1").states("fireflies"), "Rest 0, Follow 0, Scatter 0, Home 500");
}

#[test]
fn a_chart_that_never_settles_is_a_problem_and_not_a_crash() {
    let door = Copy::of("platformer/door.chart");
    let mut player = door.player();
    player.play("1 confirm");
    door.edit("state Still { when hero_near -> Rattle; }", "state Still { when true -> Refused; }");
    reload_until(&mut player, |arcade| arcade.notice().is_some());
    player.play("10 right").assert_seen("hero", "Run");
    assert!(player.arcade.problems()[0].contains("Refused"));
}

use crate::{Player, setup};

#[test]
fn a_pause_loses_no_time_and_adds_none() {
    let (mut paused, mut straight) = (Player::new(setup()), Player::new(setup()));
    paused.play("1 confirm; 5; 10 right jump");
    let in_the_air = paused.snapshot();

    paused.play("1 escape right jump; 100 right jump");
    assert_eq!(paused.states("menu"), "Paused > Resume");
    assert!(paused.snapshot() == in_the_air);

    paused.play("1 escape right jump; 9 right jump");
    straight.play("1 confirm; 5; 20 right jump");
    assert!(paused.snapshot() != in_the_air);
    assert!(paused.snapshot() == straight.snapshot());
}

#[test]
fn the_list_of_keys_goes_back_to_whatever_pushed_it() {
    let mut player = Player::new(setup());
    assert_eq!(player.play("1 right; 1 help").states("menu"), "Keys");
    assert_eq!(player.play("1 escape").states("menu"), "Title > Maze");

    assert_eq!(player.play("1 confirm; 1 escape; 1 down; 1; 1 down; 1 confirm").states("menu"), "Keys");
    assert_eq!(player.play("1 escape").states("menu"), "Paused > ShowKeys");
    assert_eq!(player.play("1; 1 escape").states("menu"), "Playing");
}

#[test]
fn restart_begins_the_same_game_again() {
    let mut player = Player::new(setup());
    let start = player.play("1 confirm").snapshot();
    assert!(player.play("30 right").snapshot() != start);
    assert!(player.play("1 escape; 1 down; 1 confirm").snapshot() == start);
}

#[test]
fn leaving_returns_to_the_same_card_and_escape_then_quits() {
    let mut player = Player::new(setup());
    player.play("1 left; 1 confirm; 1 escape; 1 up; 1 confirm");
    assert_eq!(player.arcade.states(), [("menu".into(), "Title > Swarm".into())]);
    assert!(!player.arcade.has_quit());
    assert!(player.play("1 escape").arcade.has_quit());
}

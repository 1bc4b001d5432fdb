//! A ghost in a corridor. The game writes what it senses, and moves it by the state that the chart picks.

use std::time::Duration;

use ghost::{Input, State};

playchart::chart!("charts/ghost.chart");

const TURN: Duration = Duration::from_millis(250);
const PLAYER: i32 = 2;
const SIGHT: i32 = 5;
const CORRIDOR: i32 = 12;

fn main() -> Result<(), playchart::Error> {
    let mut ghost = ghost::Machine::new();
    let mut position = CORRIDOR - 1;
    let power_pill = 7..12;

    for turn in 0..16 {
        ghost.set(Input::SeesPlayer((position - PLAYER).abs() <= SIGHT));
        ghost.set(Input::Blue(power_pill.contains(&turn)));
        ghost.tick(TURN, &mut ())?;

        let toward_player = (PLAYER - position).signum();
        let (step, doing) = match ghost.active().last() {
            Some(State::Chase) => (toward_player, "chases"),
            Some(State::Evade) => (-toward_player, "flees"),
            _ => (-1, "roams"),
        };
        position += step;
        println!("{}  the ghost {doing}", draw(position));
    }
    Ok(())
}

fn draw(ghost: i32) -> String {
    let cell = |at| match at {
        _ if at == ghost => 'G',
        PLAYER => 'P',
        _ => '.',
    };
    (0..CORRIDOR).map(cell).collect()
}

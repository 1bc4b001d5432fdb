//! A monkey whose position lives in the chart. The game ticks it and draws what it reads.

use std::time::Duration;

playchart::chart!("charts/monkey.chart");

const FRAMES_A_SECOND: u32 = 10;
const CAGE: usize = 41;

fn main() -> Result<(), playchart::Error> {
    let mut monkey = monkey::Machine::new();
    for second in 1..=60 {
        for _ in 0..FRAMES_A_SECOND {
            monkey.tick(Duration::from_secs(1) / FRAMES_A_SECOND, &mut ())?;
        }
        if second % 4 == 0 {
            println!("{second:2}s |{}|", draw(&monkey));
        }
    }
    Ok(())
}

fn draw(monkey: &monkey::Machine) -> String {
    let sprite = match monkey.vars().step() {
        _ if monkey.is(monkey::State::Stop) => 'z',
        1.. => '>',
        _ => '<',
    };
    let column = (monkey.vars().position() + 100) as usize / 5;
    (0..CAGE).map(|at| if at == column { sprite } else { ' ' }).collect()
}

//! Opens a door again and again for a minute. Edit `charts/door.chart` meanwhile, and the door follows.

use std::time::Duration;

use playchart::{Live, Note, Observed};

playchart::chart!("charts/door.chart");

const FRAME: Duration = Duration::from_millis(20);

fn main() -> Result<(), playchart::Error> {
    let mut door = Live::<door::Machine>::new();
    let mut log = |note: Note<'_>| {
        if matches!(note, Note::Enter(_)) {
            println!("{note}");
        }
    };
    let mut no_game = ();
    let game = &mut Observed::new(&mut no_game, &mut log);

    for _ in 0..3000 {
        match door.reload(game) {
            Ok(None) => {}
            Ok(Some(migration)) => print!("reloaded\n{migration}"),
            Err(mistake) => eprintln!("{mistake}"),
        }
        if door.is(door::State::Closed) {
            door.send(door::Event::Use, game)?;
        }
        door.tick(FRAME, game)?;
        std::thread::sleep(FRAME);
    }
    Ok(())
}

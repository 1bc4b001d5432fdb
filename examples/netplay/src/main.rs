//! Plays five seconds of a match, and prints the effects as the first player hears them.

use std::thread;

use playchart_netplay::peer::Peer;
use playchart_netplay::{Error, bot, world};

fn main() -> Result<(), Error> {
    let [mut first, mut second] = Peer::pair(1)?;
    while first.frame() < 300 {
        for record in first.update(bot::buttons(0, first.frame()))? {
            for effect in record.effects {
                println!("frame {:3}  player {}  {}", record.frame, effect.player, effect.name);
            }
        }
        second.update(bot::buttons(1, second.frame()))?;
        thread::sleep(world::FRAME);
    }
    for (player, peer) in [first, second].iter().enumerate() {
        println!("player {player}: {} rollbacks withdrew {} effects", peer.rollbacks, peer.effects_withdrawn);
    }
    Ok(())
}

//! Prints the checksum after the play of each seed on the command line.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for seed in std::env::args().skip(1) {
        println!("{:016x}", playchart_targets::play(seed.parse()?)?);
    }
    Ok(())
}

//! Two players on `hero.chart`, in peer-to-peer GGRS sessions over a bad network.
//!
//! Read [`world`], which is the game, and then [`peer`], which rolls it back.

pub mod bot;
pub mod peer;
pub mod socket;
pub mod world;

/// A failure of the network, of GGRS or of a chart.
pub type Error = Box<dyn std::error::Error>;

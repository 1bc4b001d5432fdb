//! What the three games have in common.

use serde::{Deserialize, Serialize};

use crate::Setup;
use crate::actor::Role;
use crate::input::Controls;
use crate::maze::Maze;
use crate::platformer::Platformer;
use crate::swarm::Swarm;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Platformer,
    Maze,
    Swarm,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Won,
    Lost,
}

/// What the chart that keeps a game's rules has announced.
#[derive(Default, Serialize, Deserialize)]
pub struct Board {
    pub goal: String,
    pub ending: Option<Ending>,
}

pub enum Scene {
    Platformer(Box<Platformer>),
    Maze(Box<Maze>),
    Swarm(Box<Swarm>),
}

impl Scene {
    pub fn new(kind: Kind, setup: &Setup) -> Self {
        match kind {
            Kind::Platformer => Self::Platformer(Box::new(Platformer::new(setup))),
            Kind::Maze => Self::Maze(Box::new(Maze::new(setup))),
            Kind::Swarm => Self::Swarm(Box::new(Swarm::new(setup))),
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Platformer(_) => Kind::Platformer,
            Self::Maze(_) => Kind::Maze,
            Self::Swarm(_) => Kind::Swarm,
        }
    }

    pub fn step(&mut self, controls: Controls) {
        match self {
            Self::Platformer(game) => game.step(controls),
            Self::Maze(game) => game.step(controls),
            Self::Swarm(game) => game.step(controls),
        }
    }

    pub fn board(&self) -> &Board {
        match self {
            Self::Platformer(game) => &game.quest.body.board,
            Self::Maze(game) => &game.round.body.board,
            Self::Swarm(game) => &game.night.body,
        }
    }

    /// Everyone in the scene, always in the same order. Nothing that decides what happens next lies outside them.
    pub fn cast(&mut self) -> Vec<&mut dyn Role> {
        match self {
            Self::Platformer(game) => game.cast(),
            Self::Maze(game) => game.cast(),
            Self::Swarm(game) => game.cast(),
        }
    }
}

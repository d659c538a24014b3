//! What the referee asks of an engine, whatever protocol it speaks.

pub mod gomocup;
mod opening_dialogue;
pub mod random;
pub mod uci;

use serde::{Deserialize, Serialize};

use super::ForfeitCause;
use super::clock::Clock;
use super::complaints::SentSetting;
use super::played_game::Failure;
use super::process::{Process, Reply};
use crate::game::Position;
use crate::game::opening::{Action, Opening};
use crate::record::SearchNote;

/// What an engine says of itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct About {
    pub name: String,
    pub version: Option<String>,
}

impl About {
    pub fn is_fivefold(&self) -> bool {
        self.name.split(' ').next() == Some("Fivefold")
    }
}

/// A request to move, or to decide under an opening rule.
#[derive(Clone, Copy)]
pub struct MoveRequest<'a> {
    pub position: &'a Position,
    /// How the game began, if that was by an opening rule.
    pub opening: Option<&'a Opening>,
    pub clock: &'a Clock,
    pub opponents_clock: &'a Clock,
}

impl<'a> MoveRequest<'a> {
    /// The opening, if it is a step of that which is asked for.
    pub fn unfinished_opening(self) -> Option<&'a Opening> {
        self.opening.filter(|opening| opening.step().is_some())
    }
}

/// What an engine gives before its time is up.
pub struct Answer {
    /// Their points are on the board, but they may be illegal.
    pub actions: Vec<Action>,
    pub search: SearchNote,
}

/// After a failure, a player is of no more use.
pub trait Player {
    /// Gets ready for a game. It is called again for each later game, and may fail if the engine cannot play another.
    fn new_game(&mut self, seed: u64) -> Result<(), Failure>;

    /// What the engine is, if it will say. A game must have been started, and none is played afterwards.
    fn about(&mut self) -> Result<Option<About>, Failure>;

    /// Sets an option for the game that has been started.
    fn set_option(&mut self, setting: &SentSetting);

    fn answer(&mut self, request: MoveRequest) -> Result<Answer, Failure>;
}

/// The answer of an engine whose reply has been read. If that made no sense, the engine forfeits.
fn accept(
    process: &mut Process<impl Reply>,
    actions: Result<Vec<Action>, String>,
) -> Result<Answer, Failure> {
    process.has_accepted_settings();
    let actions = actions.map_err(|detail| process.forfeit(ForfeitCause::IllegalMove, detail))?;
    Ok(Answer { actions, search: process.search() })
}

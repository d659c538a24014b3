//! What a player may be refused.

use thiserror::Error;

use crate::game::opening::OpeningError;
use crate::grid::PointError;
use crate::record::PlayError;

/// Why a move or a request cannot be followed. The game stays as it was.
#[derive(Debug, Error)]
pub enum TurnError {
    #[error("the game is over: try undo, save, replay, new or quit")]
    GameOver,
    #[error("the opening must be finished first")]
    InOpening,
    #[error("the game has no opening rule")]
    NoOpening,
    #[error("{0} must wait for its turn")]
    OutOfTurn(String),
    #[error("there is nothing to {0}")]
    NothingTo(&'static str),
    #[error(transparent)]
    Point(#[from] PointError),
    #[error(transparent)]
    Opening(#[from] OpeningError),
    #[error(transparent)]
    Play(#[from] PlayError),
}

//! A game that people play, against the engine or each other: whose turn it is, the opening, undo, and saving.

mod error;
mod files;
mod game;
mod opening;
mod sides;

pub use error::TurnError;
pub use files::{AtStake, GameFiles, Saving};
pub use game::HumanGame;
pub use opening::OpeningPlay;
pub use sides::HumanSides;

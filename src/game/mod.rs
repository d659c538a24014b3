//! The rules of gomoku, renju and caro, written for clarity and not for speed.
//!
//! Referees and proof checkers rely on this module alone, and the engine's fast board is tested against it.
//! What is legal and what wins depends on where the stones are, never on the order in which they came.

mod colour;
mod judge;
pub mod opening;
mod position;
mod rule;
#[cfg(test)]
mod tests;
#[doc(hidden)]
pub mod zobrist;

pub use colour::{ByColour, Colour, ColourError};
pub use position::{Content, IllegalMove, Outcome, Position, Stone};
pub use rule::{Foul, Rule, RuleError};

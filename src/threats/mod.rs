//! The fast board. For every empty cell it knows what a stone there would make, and keeps that up to date.
//!
//! The knowledge is built in three layers:
//!
//! 1. A [`Pattern`] says what the stone makes along one line, such as an open three.
//! 2. A [`Combo`] is the unordered set of a cell's four patterns. Evaluation tables are indexed by it.
//! 3. A [`Threat`] is what the combo means tactically. The board keeps a bitboard for each.
//!
//! All of it follows from where the stones are, never from the order in which they came.

mod board;
mod combo;
mod defences;
mod effects;
mod fouls;
mod lines;
mod pattern;
mod shape;
pub mod spokes;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod verdict;

pub use board::{Board, Change, Step};
pub use combo::{Combo, Threat};
pub use defences::Pressure;
pub use lines::{Lines, Span};
pub use pattern::{Pattern, Patterns};
pub use shape::Shape;
pub use verdict::Verdict;

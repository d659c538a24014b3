//! Learning to evaluate, from the engine's own games alone.
//!
//! [`selfplay`] plays games and keeps their moves and scores. [`fit`] replays them into samples, and fits a
//! floating-point twin of the evaluator to the scores, the results and the moves that the search chose.

mod algebra;
mod dataset;
mod factors;
mod features;
pub mod fit;
mod game;
pub mod journals;
mod model;
mod muon;
mod network;
mod optimiser;
mod pass;
mod player;
mod pooling;
mod revisions;
mod sample;
mod segment_factors;
pub mod selfplay;
#[cfg(test)]
mod tests;
mod wander;

pub use dataset::{Dataset, DatasetError};
pub use game::SelfPlayGame;

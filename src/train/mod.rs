//! Learning to evaluate, from a teacher's [`labels`] and from the engine's own games.
//!
//! [`selfplay`] plays games and keeps their moves and scores. Both sources become [samples](sample), to which [`fit`] fits a
//! floating-point twin of the NNUE.

mod bags;
#[cfg(target_arch = "x86_64")]
mod bfloat16;
mod dataset;
mod factors;
pub mod fit;
mod game;
pub mod journals;
pub mod labels;
pub mod loss;
mod matrix;
mod model;
mod optimiser;
mod player;
mod product;
mod revisions;
pub mod sample;
pub mod selfplay;
mod tape;
#[cfg(test)]
mod tests;
mod wander;

pub use dataset::{Dataset, DatasetError};
pub use game::SelfPlayGame;

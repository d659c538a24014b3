//! How good a position looks, and which moves look promising, without any search.
//!
//! The search sees only an [`Evaluator`], which gives a value and a policy. Each is the sum of two models:
//! a linear [`table`] over the cells' combos, and a small [`network`] over the stones around each cell.

mod evaluator;
mod file;
pub mod network;
mod score;
pub mod table;
#[cfg(test)]
pub(crate) mod tests;
mod uncertainty;
mod weights;

pub use evaluator::{Evaluator, Logit};
pub use file::DecodeError;
pub use score::Score;
pub use uncertainty::{Swing, Uncertainty};
pub use weights::{Weights, WeightsError};

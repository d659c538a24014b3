//! How good a position looks, and which moves look promising, without any search.
//!
//! The search sees only an [`Evaluator`], which gives a value and a policy, so the model behind it can change.

mod evaluator;
mod score;
pub mod table;
mod weights;

pub use evaluator::{Evaluator, Logit};
pub use score::Score;
pub use weights::Weights;

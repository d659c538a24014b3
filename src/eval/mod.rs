//! The static eval and the move policy: how good a position looks, and which moves look promising, without any search.
//!
//! The search sees only an [`Evaluator`]. Behind it is the [`nnue`], or for weights of format versions 1 to 3, the
//! plain evaluator in `line_sums`.

mod evaluator;
mod favourites;
mod file;
mod line_sums;
pub mod nnue;
mod role;
mod score;
pub mod tensors;
#[cfg(test)]
pub(crate) mod tests;
mod uncertainty;
mod weights;
mod window;

pub use evaluator::{Evaluator, Prediction};
pub(crate) use favourites::FAVOURITES;
pub use file::DecodeError;
pub use score::Score;
pub use uncertainty::{Swing, Uncertainty};
pub use weights::{Weights, WeightsError};

/// How strongly the policy favours a move: the base-2 logarithm of its odds, up to a constant for the position.
pub type Logit = i32;
pub const LOGIT_UNITS_PER_BIT: Logit = 64;

/// What a network says of a position, for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Outputs {
    eval: Score,
    uncertainty: Uncertainty,
    /// In natural units. Some weights have not learned it.
    draw_logit: Option<f32>,
}

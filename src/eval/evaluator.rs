//! Follows a board, and gives its eval and policy on request.
//!
//! The board knows nothing of evaluation. The evaluator catches up with it only when asked, so the forced
//! lines that make up much of a search cost nothing here.

use bytemuck::{Pod, Zeroable};

use super::favourites::{FAVOURITES, Favourites};
use super::line_sums::LineSums;
use super::nnue::{Inference, NodeLogits};
use super::weights::Model;
use super::{Logit, Outputs, Score, Uncertainty, Weights};
use crate::grid::Cell;
use crate::threats::Board;

/// What one forward pass says of a position, packed for a cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Prediction {
    points: i16,
    /// How far the eval can be trusted.
    pub uncertainty: Uncertainty,
    favourites: Favourites,
    node_logits: NodeLogits,
}

impl Prediction {
    /// The static eval for the side to move.
    pub fn eval(&self) -> Score {
        Score::estimate(self.points.into())
    }

    /// The likeliest of the sensible moves, the best first. Where there are too few, the rest lie off the board.
    pub fn favourites(&self) -> [Cell; FAVOURITES] {
        self.favourites.cells()
    }
}

pub struct Evaluator<'w, const WORDS: usize>(Backend<'w, WORDS>);

enum Backend<'w, const WORDS: usize> {
    Nnue(Box<Inference<'w, WORDS>>),
    LineSums(&'w LineSums),
}

impl<'w, const WORDS: usize> Evaluator<'w, WORDS> {
    /// An evaluator for a `board` that was just set up, and for the lines played on it.
    pub fn new(weights: &'w Weights, board: &Board<WORDS>) -> Self {
        assert_eq!(board.ply(), 0, "the evaluator must see every move");
        Self(match &weights.model {
            Model::Nnue(network) => Backend::Nnue(Box::new(Inference::new(network, board))),
            Model::LineSums(network) => Backend::LineSums(network),
        })
    }

    /// The static eval for the side to move, and how far it can be trusted.
    pub fn evaluate(&mut self, board: &Board<WORDS>) -> (Score, Uncertainty) {
        let Outputs { eval, uncertainty, .. } = self.outputs(board).0;
        (eval, uncertainty)
    }

    /// The same, with what [`policy_of`](Self::policy_of) needs to spare itself a forward pass.
    pub fn predict(&mut self, board: &Board<WORDS>) -> Prediction {
        let (Outputs { eval, uncertainty, .. }, node_logits, favourites) = self.outputs(board);
        Prediction { points: eval.points() as i16, uncertainty, favourites, node_logits }
    }

    /// The chance that the game is drawn, from 0 to 1, if the weights have learned it.
    pub fn draw_chance(&mut self, board: &Board<WORDS>) -> Option<f64> {
        self.outputs(board).0.draw_logit.map(|logit| 1.0 / (1.0 + f64::from(-logit).exp()))
    }

    /// Writes the logit of a move on each of `cells`.
    pub fn policy(&mut self, board: &Board<WORDS>, cells: &[Cell], logits: &mut [Logit]) {
        let prediction = self.predict(board);
        self.policy_of(&prediction, board, cells, logits);
    }

    /// The same, given the position's `prediction`.
    pub fn policy_of(
        &mut self,
        prediction: &Prediction,
        board: &Board<WORDS>,
        cells: &[Cell],
        logits: &mut [Logit],
    ) {
        match &mut self.0 {
            Backend::Nnue(inference) => inference.policy(board, &prediction.node_logits, cells, logits),
            Backend::LineSums(network) => network.policy(board, cells, logits),
        }
    }

    fn outputs(&mut self, board: &Board<WORDS>) -> (Outputs, NodeLogits, Favourites) {
        match &mut self.0 {
            Backend::Nnue(inference) => inference.outputs(board),
            Backend::LineSums(network) => {
                (network.outputs(board), NodeLogits::zeroed(), Favourites::among(&[]))
            }
        }
    }
}

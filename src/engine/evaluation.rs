//! The network's view of a position, without any search.

use std::cmp::Reverse;

use super::{Engine, Score, WORDS};
use crate::eval::LOGIT_UNITS_PER_BIT;
use crate::eval::{Evaluator, Logit};
use crate::game::Position;
use crate::grid::{Bitboard, Cell, Point};
use crate::threats::{Board, Threat};

/// What the network makes of a position at a glance.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// An estimate for the side to move. It is never a forced result, however plain that may be.
    pub value: Score,
    /// How likely each move is to be the best, the likeliest first. The chances add up to 1, unless no move is legal.
    ///
    /// The moves are those that a search would try: a five, or else the answers to a threat, or else the points near
    /// a stone. On an empty board it is the centre.
    pub policy: Vec<(Point, f64)>,
}

impl Engine {
    /// The network's value and policy for `position`.
    ///
    /// ```
    /// use fivefold::engine::Engine;
    /// use fivefold::game::{Position, Rule};
    /// use fivefold::grid::Size;
    ///
    /// let size = Size::square(15)?;
    /// let position = Position::from_moves(size, Rule::Freestyle, &size.parse_points("h8a1i8a15")?)?;
    /// let evaluation = Engine::new().evaluate(&position);
    /// assert!(evaluation.value.winning_chance() > 0.5);
    /// let (likeliest, chance) = evaluation.policy[0];
    /// println!("{} at {:.0}%", size.name(likeliest), 100.0 * chance);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn evaluate(&self, position: &Position) -> Evaluation {
        let mut board = Board::<WORDS>::new(position);
        let cells = policy_moves(&mut board, position);
        let (mut evaluator, mut logits) = (Evaluator::new(&self.weights, &board), vec![0; cells.len()]);
        let prediction = evaluator.predict(&board);
        evaluator.policy_of(&prediction, &board, &cells, &mut logits);
        let mut ranked: Vec<(Cell, Logit)> = cells.into_iter().zip(logits).collect();
        ranked.sort_by_key(|&(_, logit)| Reverse(logit));
        let odds = |logit: Logit| (f64::from(logit - ranked[0].1) / f64::from(LOGIT_UNITS_PER_BIT)).exp2();
        let total: f64 = ranked.iter().map(|&(_, logit)| odds(logit)).sum();
        let policy =
            ranked.iter().map(|&(cell, logit)| (Bitboard::<WORDS>::point(cell), odds(logit) / total));
        Evaluation { value: prediction.eval(), policy: policy.collect() }
    }
}

/// The policy is trained on the sensible moves alone, so the wider sets serve only where there are none.
fn policy_moves(board: &mut Board<WORDS>, position: &Position) -> Vec<Cell> {
    let (fives, empty) = (board.cells(board.turn(), Threat::Five), board.empty_cells());
    let centre = Bitboard::single(Bitboard::<WORDS>::cell(position.size().centre())) & empty;
    let sensible = if position.stones().is_empty() { centre } else { board.sensible_moves().1 };
    let sets = [fives, sensible, board.candidates(), empty];
    sets.into_iter()
        .map(|cells| board.legal(cells))
        .find(|cells| !cells.is_empty())
        .into_iter()
        .flatten()
        .collect()
}

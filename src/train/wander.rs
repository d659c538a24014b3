//! Moves drawn from the policy alone. They lead to lopsided and crowded positions, which even openings seldom reach.

use std::cmp::Reverse;

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::eval::LOGIT_UNITS_PER_BIT;
use crate::eval::{Evaluator, Logit, Weights};
use crate::game::Position;
use crate::grid::{Cell, Point};
use crate::threats::Board;

/// A move is not drawn once it trails the best by this much.
const LARGEST_LAG: Logit = 10 * LOGIT_UNITS_PER_BIT;
/// A move is drawn half as often for each lag of this much. That is flatter than the policy itself.
const HALVING_LAG: Logit = 4 * LOGIT_UNITS_PER_BIT / 3;

/// Up to `most` drawn moves, and the blocks that they force. They leave the game open, with no four to answer.
pub fn wander(position: &Position, weights: &Weights, most: u8, random: &mut impl Rng) -> Vec<Point> {
    let mut board = Board::new(position);
    if board.verdict().is_some() || board.blocks().is_some() {
        return Vec::new();
    }
    let (mut evaluator, mut plies) = (Evaluator::new(weights, &board), 0);
    for _ in 0..random.random_range(0..=most) {
        match draw(&mut board, &mut evaluator, random) {
            Some(cell) if play_and_block(&mut board, cell) => plies = board.ply(),
            _ => break,
        }
    }
    board.line()[..plies].to_vec()
}

fn draw(board: &mut Board<8>, evaluator: &mut Evaluator<'_, 8>, random: &mut impl Rng) -> Option<Cell> {
    let cells: Vec<Cell> = board.legal(board.sensible_moves().1).into_iter().collect();
    let mut logits = vec![0; cells.len()];
    evaluator.policy(board, &cells, &mut logits);
    let floor = logits.iter().max()? - LARGEST_LAG;
    let leads = cells.into_iter().zip(logits).map(|(cell, logit)| (cell, logit - floor));
    let mut moves: Vec<_> = leads.filter(|&(_, lead)| lead > 0).collect();
    moves.sort_by_key(|&(_, lead)| Reverse(lead));
    // Integers give the same draw on every machine.
    let odds = |&(_, lead): &(Cell, Logit)| (HALVING_LAG + lead % HALVING_LAG) << (lead / HALVING_LAG);
    moves.choose_weighted(random, odds).ok().map(|&(cell, _)| cell)
}

/// Returns whether the game is still open.
fn play_and_block(board: &mut Board<8>, cell: Cell) -> bool {
    board.play(cell);
    while board.verdict().is_none() {
        match board.blocks().and_then(|blocks| board.legal(blocks).first()) {
            Some(block) => board.play(block),
            None => return !board.empty_cells().is_empty(),
        }
    }
    false
}

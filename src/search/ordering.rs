//! Hands out a node's moves, best first. The policy is asked only if the table's move did not settle the node.

use arrayvec::ArrayVec;

use super::parameters::POLICY_SHARE;
use super::worker::Worker;
use crate::eval::Logit;
use crate::eval::table::LOGIT_UNITS_PER_BIT;
use crate::grid::{Bitboard, Cell};

/// A move to try.
#[derive(Clone, Copy, Debug)]
pub struct Pick {
    pub cell: Cell,
    /// How many moves were handed out before it.
    pub rank: usize,
    /// The negative logarithm of the move's probability, in the policy's units.
    pub surprise: i32,
}

pub struct MovePicker<const WORDS: usize> {
    hint: Option<Cell>,
    picked: usize,
    /// The moves that have no logit yet.
    unscored: Bitboard<WORDS>,
    /// Logits, each with its cell in the low bits so that one comparison orders them.
    scored: ArrayVec<i32, { Cell::COUNT }>,
    /// The logarithm of the summed odds of all the moves.
    total: Logit,
}

impl<const WORDS: usize> MovePicker<WORDS> {
    /// `hint` comes first if it is among `moves`.
    pub fn new(moves: Bitboard<WORDS>, hint: Option<Cell>) -> Self {
        let hint = hint.filter(|&cell| moves.contains(cell));
        Self { hint, picked: 0, unscored: moves, scored: ArrayVec::new(), total: 0 }
    }

    pub fn next(&mut self, worker: &mut Worker<'_, WORDS>) -> Option<Pick> {
        let rank = self.picked;
        self.picked += 1;
        if let (0, Some(cell)) = (rank, self.hint) {
            return Some(Pick { cell, rank, surprise: 0 });
        }
        if !self.unscored.is_empty() {
            self.score(worker);
        }
        loop {
            let best = take_largest(&mut self.scored)?;
            let (logit, cell) = (best >> Cell::COUNT.ilog2(), Cell::new(best as usize % Cell::COUNT));
            if self.hint != Some(cell) {
                return Some(Pick { cell, rank, surprise: self.total - logit });
            }
        }
    }

    /// No more moves are handed out.
    pub fn close(&mut self) {
        self.unscored = Bitboard::EMPTY;
        self.scored.clear();
    }

    fn score(&mut self, worker: &mut Worker<'_, WORDS>) {
        let Worker { board, evaluator, history, .. } = worker;
        let mut cells: ArrayVec<Cell, { Cell::COUNT }> = ArrayVec::new();
        cells.extend(std::mem::replace(&mut self.unscored, Bitboard::EMPTY));
        self.scored.extend(cells.iter().map(|_| 0));
        evaluator.policy(board, &cells, &mut self.scored);
        let bonus = history.bonuses(board);
        for (&cell, logit) in cells.iter().zip(&mut self.scored) {
            let corrected = ((*logit * POLICY_SHARE) >> 7) + bonus(cell);
            *logit = corrected << Cell::COUNT.ilog2() | cell.index() as i32;
        }
        self.total = log_of_summed_odds(&self.scored);
    }
}

/// Most nodes try only a few moves, so picking them one at a time beats sorting.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn take_largest(scored: &mut ArrayVec<i32, { Cell::COUNT }>) -> Option<i32> {
    let largest = scored.iter().copied().reduce(i32::max)?;
    let last = scored.pop()?;
    // Entries are distinct, so this moves the last into the gap without a search that branches.
    scored.iter_mut().for_each(|entry| *entry = if *entry == largest { last } else { *entry });
    Some(largest)
}

/// Powers and logarithms are interpolated linearly between powers of two, in integers that every CPU agrees on.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn log_of_summed_odds(scored: &[i32]) -> Logit {
    const UNIT: u32 = LOGIT_UNITS_PER_BIT as u32;
    const HEADROOM_BITS: u32 = 14;
    let logits = || scored.iter().map(|entry| entry >> Cell::COUNT.ilog2());
    let floor = logits().fold(i32::MIN, i32::max) - (HEADROOM_BITS * UNIT) as i32;
    let odds = |logit: i32| {
        let above = (logit - floor).max(0) as u32;
        (UNIT + above % UNIT) << (above / UNIT)
    };
    let sum: u32 = logits().map(odds).sum();
    let whole_bits = (sum / UNIT).ilog2();
    floor + (whole_bits * UNIT + (sum >> whole_bits) - UNIT) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summed_odds_track_floating_point() {
        for logits in [vec![-300], vec![10, 10], vec![500, 470, 300, -2000], (0..400).collect()] {
            let exact =
                logits.iter().map(|&logit| (f64::from(logit) / 64.0).exp2()).sum::<f64>().log2() * 64.0;
            let scored: Vec<i32> = logits.iter().map(|logit| logit << 9).collect();
            assert!((f64::from(log_of_summed_odds(&scored)) - exact).abs() < 8.0, "{logits:?}");
        }
    }

    #[test]
    fn moves_come_out_sorted() {
        let mut scored: ArrayVec<i32, 512> = (0..100).map(|n| n * 37 % 100 - 50).collect();
        assert!(std::iter::from_fn(|| take_largest(&mut scored)).eq((-50..50).rev()));
    }
}

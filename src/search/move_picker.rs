//! Staged move ordering: the TT move, then the rest by policy and history. After a cutoff by the TT move, no move is scored.

use arrayvec::ArrayVec;
use multiversion::multiversion;

use super::context::Contexts;
use super::parameters::{HISTORY_NORMALISED, HISTORY_SHARE, POLICY_SHARE};
use super::worker::Worker;
use crate::eval::LOGIT_UNITS_PER_BIT;
use crate::eval::Logit;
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

/// Scores are scanned in vectors of this many. Padding them to that saves each scan an unpredictable tail.
const LANES: usize = 8;
const PADDING: i32 = i32::MIN;

pub struct MovePicker<const WORDS: usize> {
    tt_move: Option<Cell>,
    contexts: Contexts,
    picked: usize,
    /// The moves that have no logit yet.
    unscored: Bitboard<WORDS>,
    /// Logits, each with its cell in the low bits so that one comparison orders them, and then padding.
    scored: ArrayVec<i32, { Cell::COUNT }>,
    /// The entry of `scored` that was taken last.
    taken: i32,
    /// What a move's surprise is measured from: the log-sum-exp of the logits, which normalises the softmax.
    total: Logit,
}

impl<const WORDS: usize> MovePicker<WORDS> {
    /// `tt_move` comes first if it is among `moves`.
    pub fn new(moves: Bitboard<WORDS>, tt_move: Option<Cell>, contexts: Contexts) -> Self {
        let tt_move = tt_move.filter(|&cell| moves.contains(cell));
        Self {
            tt_move,
            contexts,
            picked: 0,
            unscored: moves,
            scored: ArrayVec::new(),
            taken: i32::MAX,
            total: 0,
        }
    }

    pub fn next(&mut self, worker: &mut Worker<'_, WORDS>) -> Option<Pick> {
        let rank = self.picked;
        self.picked += 1;
        if let (0, Some(cell)) = (rank, self.tt_move) {
            return Some(Pick { cell, rank, surprise: 0 });
        }
        if !self.unscored.is_empty() {
            score(self, worker);
        }
        loop {
            let best = largest_below(self.taken, &self.scored)?;
            self.taken = best;
            let (logit, cell) = (best >> Cell::COUNT.ilog2(), Cell::new(best as usize % Cell::COUNT));
            if self.tt_move != Some(cell) {
                return Some(Pick { cell, rank, surprise: self.total - logit });
            }
        }
    }

    pub fn skip_rest(&mut self) {
        self.unscored = Bitboard::EMPTY;
        self.scored.clear();
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn score<const WORDS: usize>(picker: &mut MovePicker<WORDS>, worker: &mut Worker<'_, WORDS>) {
    let prediction = worker.predict();
    let Worker { board, evaluator, experience, .. } = worker;
    let mut cells: ArrayVec<Cell, { Cell::COUNT }> = ArrayVec::new();
    cells.extend(std::mem::replace(&mut picker.unscored, Bitboard::EMPTY));
    picker.scored.extend(std::iter::repeat_n(PADDING, (cells.len() + 1).next_multiple_of(LANES)));
    evaluator.policy_of(&prediction, board, &cells, &mut picker.scored);
    for (&cell, logit) in cells.iter().zip(&mut picker.scored) {
        *logit = ((*logit * POLICY_SHARE.get()) >> 7) << Cell::COUNT.ilog2() | cell.index() as i32;
    }
    let (before, bonus) = (log_sum_exp(&picker.scored), experience.moves.bonuses(board, &picker.contexts));
    for (&cell, entry) in cells.iter().zip(&mut picker.scored) {
        *entry += ((bonus(cell) * HISTORY_SHARE.get()) >> 7) << Cell::COUNT.ilog2();
    }
    // If history doubts all moves, that says something of the node too. So not all of its effect is normalised away.
    picker.total = before + (log_sum_exp(&picker.scored) - before) * HISTORY_NORMALISED.get() / 128;
}

/// Most nodes try only a few moves, so picking them one at a time beats sorting. `scored` must have some padding.
#[multiversion(targets("x86_64+avx2"))]
fn largest_below(limit: i32, scored: &[i32]) -> Option<i32> {
    // Branch-free: an entry at or above the limit wraps around to a larger gap than even the padding has.
    let gap = |entry: i32| (limit - 1).wrapping_sub(entry) as u32;
    let least = scored.iter().fold(gap(PADDING), |least, &entry| least.min(gap(entry)));
    Some((limit - 1).wrapping_sub(least as i32)).filter(|&largest| largest != PADDING)
}

/// Powers and logarithms are interpolated linearly between powers of two, in integers that every CPU agrees on.
#[inline(always)]
fn log_sum_exp(scored: &[i32]) -> Logit {
    const UNIT: u32 = LOGIT_UNITS_PER_BIT as u32;
    const HEADROOM_BITS: u32 = 14;
    let largest = scored.iter().fold(PADDING, |largest, &entry| largest.max(entry));
    let floor = (largest >> Cell::COUNT.ilog2()) - (HEADROOM_BITS * UNIT) as i32;
    let odds = |entry: i32| {
        let above = ((entry >> Cell::COUNT.ilog2()) - floor).max(0) as u32;
        (UNIT * u32::from(entry != PADDING) + above % UNIT) << (above / UNIT)
    };
    let sum: u32 = scored.iter().map(|&entry| odds(entry)).sum();
    let whole_bits = (sum / UNIT).ilog2();
    floor + (whole_bits * UNIT + (sum >> whole_bits) - UNIT) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn padded(mut scored: Vec<i32>) -> Vec<i32> {
        scored.resize((scored.len() + 1).next_multiple_of(LANES), PADDING);
        scored
    }

    #[test]
    fn log_sum_exp_tracks_floating_point() {
        for logits in [vec![-300], vec![10, 10], vec![500, 470, 300, -2000], (0..400).collect()] {
            let exact =
                logits.iter().map(|&logit| (f64::from(logit) / 64.0).exp2()).sum::<f64>().log2() * 64.0;
            let scored = padded(logits.iter().map(|logit| logit << 9).collect());
            assert!((f64::from(log_sum_exp(&scored)) - exact).abs() < 8.0, "{logits:?}");
        }
    }

    #[test]
    fn moves_come_out_sorted() {
        let scored = padded((0..100).map(|n| n * 37 % 100 - 50).collect());
        let taken = std::iter::successors(Some(i32::MAX), |&taken| largest_below(taken, &scored));
        assert!(taken.skip(1).eq((-50..50).rev()));
    }
}

//! The static evals along the current line, for the improving heuristic.

use super::parameters::MAX_PLY;
use crate::eval::Score;

/// The static eval at each ply, for its side to move. A forced block or a TT cutoff has none.
pub struct EvalStack([Option<Score>; MAX_PLY + 1]);

impl EvalStack {
    pub fn new() -> Self {
        Self([None; MAX_PLY + 1])
    }

    pub fn set(&mut self, ply: usize, static_eval: Option<Score>) {
        self.0[ply] = static_eval;
    }

    /// How far the static eval at `ply` has risen since the same side's last turn. Above zero, it is improving.
    pub fn improvement(&self, ply: usize) -> Option<i32> {
        Some(self.0[ply]?.points() - self.0[ply.checked_sub(2)?]?.points())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_are_for_the_mover_and_need_both_values() {
        let mut eval_stack = EvalStack::new();
        for (ply, points) in [(1, 50), (2, -20), (3, 90)] {
            eval_stack.set(ply, Some(Score::estimate(points)));
        }
        assert_eq!([1, 2, 3].map(|ply| eval_stack.improvement(ply)), [None, None, Some(40)]);
    }
}

//! The values along the line that is being searched.

use super::parameters::MAX_PLY;
use crate::eval::Score;

/// For each ply, the value for its side to move. A forced block or a node that the table settles has none.
pub struct Trail([Option<Score>; MAX_PLY + 1]);

impl Trail {
    pub fn new() -> Self {
        Self([None; MAX_PLY + 1])
    }

    pub fn set(&mut self, ply: usize, value: Option<Score>) {
        self.0[ply] = value;
    }

    /// The points that the side to move at `ply` has gained since its last turn.
    pub fn trend(&self, ply: usize) -> Option<i32> {
        Some(self.0[ply]?.points() - self.0[ply.checked_sub(2)?]?.points())
    }

    /// The points that the move from `ply` has gained for the side that made it.
    pub fn gain(&self, ply: usize) -> Option<i32> {
        Some(-self.0[ply + 1]?.points() - self.0[ply]?.points())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_are_for_the_mover_and_need_both_values() {
        let mut trail = Trail::new();
        for (ply, points) in [(1, 50), (2, -20), (3, 90)] {
            trail.set(ply, Some(Score::estimate(points)));
        }
        assert_eq!([0, 1, 2].map(|ply| trail.gain(ply)), [None, Some(-30), Some(-70)]);
        assert_eq!([1, 2, 3].map(|ply| trail.trend(ply)), [None, None, Some(40)]);
    }
}

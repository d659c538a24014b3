//! How a position or a move stands, by all that a study knows.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::eval::Score;

/// A win whose length is not known counts as this many plies, which is more than any game has.
pub(super) const UNKNOWN_DISTANCE: usize = 500;

/// What a score says of the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bound {
    /// Nothing is stated, as for a score that was typed in.
    #[default]
    Unstated,
    /// The true score is at most this.
    Upper,
    /// The true score is at least this.
    Lower,
    /// It is the true score, at its depth.
    Exact,
}

/// A score for one side. It displays as `+35`, `<=+35`, `+M7`, `win`, `loss` or `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Appraisal {
    /// It is decisive only for a proved result.
    pub score: Score,
    /// The plies searched, or 0 if that is not known.
    pub depth: usize,
    /// A proved result is always exact.
    pub bound: Bound,
    /// Is it a proved draw?
    pub is_draw: bool,
}

impl Appraisal {
    /// The same for the move that led to the position, and the side that made it.
    #[must_use]
    pub fn for_last_move(self) -> Self {
        let bound = match self.bound {
            Bound::Upper => Bound::Lower,
            Bound::Lower => Bound::Upper,
            other => other,
        };
        let depth = self.depth + usize::from(self.depth > 0);
        Self { score: for_other_side(self.score, 1), depth, bound, ..self }
    }

    /// For a win or a loss, the plies up to the five, if they are known.
    pub fn distance(self) -> Option<usize> {
        self.score.plies_to_end().filter(|&plies| plies < UNKNOWN_DISTANCE)
    }

    /// `win`, `loss` or `draw`, if that is proved.
    pub fn result(self) -> Option<&'static str> {
        let results = [(self.score.is_win(), "win"), (self.score.is_loss(), "loss"), (self.is_draw, "draw")];
        results.into_iter().find_map(|(holds, name)| holds.then_some(name))
    }

    /// Can the score be taken as it stands?
    pub fn is_two_sided(self) -> bool {
        matches!(self.bound, Bound::Exact | Bound::Unstated)
    }
}

impl fmt::Display for Appraisal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.result().filter(|_| self.distance().is_none()), self.bound) {
            (Some(result), _) => f.write_str(result),
            (None, Bound::Upper) => write!(f, "<={}", self.score),
            (None, Bound::Lower) => write!(f, ">={}", self.score),
            (None, _) => write!(f, "{}", self.score),
        }
    }
}

/// The opponent's score, where the five is `plies` further away.
pub(super) fn for_other_side(score: Score, plies: isize) -> Score {
    let distance = match score.plies_to_end() {
        None => return -score,
        Some(UNKNOWN_DISTANCE..) => UNKNOWN_DISTANCE,
        Some(distance) => distance.saturating_add_signed(plies),
    };
    if score.is_win() { Score::loss_in(distance) } else { Score::win_in(distance) }
}

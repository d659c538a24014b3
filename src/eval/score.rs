//! Scores, and all arithmetic on win distances.

use std::fmt;
use std::ops::{Add, Neg, Sub};

/// How good a position is for the side to move: an estimate, or a forced win or loss.
///
/// It displays as `+35`, or as `+M7` and `-M6` for a five on the seventh or sixth ply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    /// An even position.
    pub const EVEN: Self = Self(0);
    /// A bound beyond every score.
    pub(crate) const INFINITE: Self = Self(Self::WIN + 1);
    /// The points by which the odds of winning grow by a factor of e.
    #[doc(hidden)]
    pub const POINTS_PER_LOGIT: f32 = 200.0;
    const WIN: i32 = 30_000;
    const SLOWEST_WIN: i32 = Self::WIN - 1000;
    const LARGEST_ESTIMATE: i32 = 6000;

    pub(crate) fn estimate(points: i32) -> Self {
        Self(points.clamp(-Self::LARGEST_ESTIMATE, Self::LARGEST_ESTIMATE))
    }

    pub(crate) const fn win_in(plies: usize) -> Self {
        Self(Self::WIN - plies as i32)
    }

    pub(crate) const fn loss_in(plies: usize) -> Self {
        Self(plies as i32 - Self::WIN)
    }

    /// The score as a number. Estimates lie within 6000 of zero, and a win is 30000 less its plies.
    pub const fn points(self) -> i32 {
        self.0
    }

    /// Has the search found a forced win?
    pub const fn is_win(self) -> bool {
        self.0 >= Self::SLOWEST_WIN
    }

    /// Has the search found a forced loss?
    pub const fn is_loss(self) -> bool {
        self.0 <= -Self::SLOWEST_WIN
    }

    /// Has the search found a forced win for either side?
    pub const fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// For a forced win or loss, the plies up to and including the five.
    pub fn plies_to_end(self) -> Option<usize> {
        self.is_decisive().then(|| (Self::WIN - self.0.abs()).max(0) as usize)
    }

    /// The expected result, from 0 for a loss to 1 for a win.
    pub fn winning_chance(self) -> f64 {
        1.0 / (1.0 + (-f64::from(self.0) / f64::from(Self::POINTS_PER_LOGIT)).exp())
    }

    /// An estimate moves by `points`, and a forced result stays.
    pub(crate) fn shifted(self, points: i32) -> Self {
        if self.is_decisive() { self } else { self + points }
    }

    /// The score of the move that led here, for the side that made it.
    pub(crate) fn for_last_move(self) -> Self {
        -(self - self.sign_if_decisive())
    }

    /// For storing: a win's distance is counted from the position at `ply`, and not from the root.
    pub(crate) fn to_stored(self, ply: usize) -> i16 {
        (self.0 + self.sign_if_decisive() * ply as i32) as i16
    }

    pub(crate) fn from_stored(stored: i16, ply: usize) -> Self {
        let score = Self(i32::from(stored));
        score - score.sign_if_decisive() * ply as i32
    }

    fn sign_if_decisive(self) -> i32 {
        i32::from(self.is_win()) - i32::from(self.is_loss())
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

#[doc(hidden)]
impl Add<i32> for Score {
    type Output = Self;

    fn add(self, points: i32) -> Self {
        Self(self.0 + points)
    }
}

#[doc(hidden)]
impl Sub<i32> for Score {
    type Output = Self;

    fn sub(self, points: i32) -> Self {
        Self(self.0 - points)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.plies_to_end() {
            Some(plies) => format!("{}M{plies}", if self.is_win() { '+' } else { '-' }),
            None => format!("{:+}", self.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_win_keeps_its_distance_from_the_position() {
        assert_eq!(Score::from_stored(Score::win_in(9).to_stored(4), 6), Score::win_in(11));
        assert_eq!(Score::from_stored(Score::loss_in(8).to_stored(4), 2), Score::loss_in(6));
        assert_eq!(Score::from_stored(Score::estimate(-70).to_stored(4), 2), Score::estimate(-70));
    }

    #[test]
    fn scores_display_with_their_sign() {
        let scores = [Score::win_in(7), Score::loss_in(6), Score::estimate(35), Score::estimate(i32::MIN)];
        assert_eq!(scores.map(|score| score.to_string()), ["+M7", "-M6", "+35", "-6000"]);
    }
}

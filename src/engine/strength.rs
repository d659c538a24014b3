//! Weaker levels for human opponents: a short search, and a noisy choice among its best moves.

use std::fmt;
use std::str::FromStr;

use rand::Rng;
use thiserror::Error;

use super::{Limits, Report};

/// How many moves a weakened engine chooses among.
const CHOICES: usize = 4;
/// The noise on each move's score, in points for each level below full strength.
const NOISE_PER_LEVEL: i32 = 60;

/// A level of play, from 1 for beginners to 10 for the full engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength(u8);

/// A level that is not from 1 to 10.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("'{0}' is not a strength: choose from 1 to 10")]
pub struct StrengthError(String);

impl Strength {
    /// The engine as strong as it can be.
    pub const FULL: Self = Self(10);

    /// The strength at `level`.
    pub fn new(level: u8) -> Result<Self, StrengthError> {
        if (1..=Self::FULL.0).contains(&level) {
            Ok(Self(level))
        } else {
            Err(StrengthError(level.to_string()))
        }
    }

    pub(super) fn weaken(self, limits: &Limits) -> Limits {
        let mut limits = limits.clone();
        if self != Self::FULL {
            let depth = usize::from(self.0);
            limits.depth = Some(limits.depth.map_or(depth, |limit| limit.min(depth)));
            limits.lines = limits.lines.max(CHOICES);
        }
        limits
    }

    /// Brings the move to play to the front of the report.
    pub(super) fn choose(self, report: &mut Report, random: &mut impl Rng) {
        // Before the first iteration ends, only the first line has a meaningful score.
        if self != Self::FULL && report.depth > 0 {
            let noise = NOISE_PER_LEVEL * i32::from(Self::FULL.0 - self.0);
            report.lines.sort_by_cached_key(|line| {
                -if line.score.is_decisive() {
                    line.score
                } else {
                    line.score + random.random_range(0..=noise)
                }
            });
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Strength {
    type Err = StrengthError;

    fn from_str(text: &str) -> Result<Self, StrengthError> {
        text.trim().parse().map_err(|_| StrengthError(text.chars().take(40).collect())).and_then(Self::new)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::engine::Engine;
    use crate::game::{Position, Rule};
    use crate::grid::Size;

    fn replies(moves: &str) -> BTreeSet<String> {
        let size = Size::default();
        let position =
            Position::from_moves(size, Rule::Freestyle, &size.parse_points(moves).unwrap()).unwrap();
        let reply = |seed| {
            let mut engine = Engine::new();
            engine.set_strength(Strength::new(1).unwrap());
            engine.set_seed(seed);
            size.name(engine.search(&position, &Limits::nodes(5000)).unwrap().best())
        };
        (0..12).map(reply).collect()
    }

    #[test]
    fn the_weakest_level_varies_but_blocks_a_four() {
        assert!(replies("h8i9j7").len() > 1);
        assert_eq!(replies("h8g8i8a1j8a3k8"), BTreeSet::from(["l8".to_owned()]));
    }
}

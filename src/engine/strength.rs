//! Ten levels of play. docs/levels.md has their ratings.
//!
//! A level below the full engine plays as a person does. It [overlooks](super::oversight) some threats, thinks of a few
//! of the moves that the policy suggests, and reads only those, briefly.

use std::fmt;
use std::str::FromStr;

use rand::Rng;
use rand::seq::IndexedRandom;
use thiserror::Error;

use super::oversight::as_noticed;
use super::{Engine, Limits, WORDS};
use crate::game::Position;
use crate::grid::{Bitboard, Point};
use crate::threats::{Board, Verdict};

/// Only so many of the policy's first moves can come to mind, so that even the weakest level makes sense.
const PLAUSIBLE_MOVES: usize = 10;

/// A level of play, from 1 for a child to 10 for the full engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength(u8);

/// A level that is not from 1 to 10.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("'{0}' is not a strength: choose from 1 to 10")]
pub struct StrengthError(String);

/// What holds a level back.
#[derive(Clone, Copy)]
pub(super) struct Handicap {
    /// The chance of noticing a stone beside the last move. It is multiplied by itself for each further step.
    attention: f64,
    /// How many moves come to mind.
    candidates: usize,
    /// They are drawn by the policy, which a higher temperature flattens.
    temperature: f64,
    /// The most nodes in which to choose among them.
    nodes: u64,
}

/// For levels 1 to 9. They were fitted by matches, to give equal steps of Elo.
#[rustfmt::skip]
const HANDICAPS: [Handicap; 9] = [
    Handicap { attention: 0.58,  candidates: 1, temperature: 3.5, nodes: 20 },
    Handicap { attention: 0.82,  candidates: 1, temperature: 2.2, nodes: 20 },
    Handicap { attention: 0.95,  candidates: 1, temperature: 1.4, nodes: 20 },
    Handicap { attention: 0.975, candidates: 2, temperature: 1.6, nodes: 30 },
    Handicap { attention: 0.995, candidates: 2, temperature: 1.0, nodes: 90 },
    Handicap { attention: 0.999, candidates: 3, temperature: 1.2, nodes: 270 },
    Handicap { attention: 1.0,   candidates: 4, temperature: 1.2, nodes: 900 },
    Handicap { attention: 1.0,   candidates: 5, temperature: 1.3, nodes: 2800 },
    Handicap { attention: 1.0,   candidates: 7, temperature: 1.5, nodes: 12_000 },
];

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

    pub(super) fn handicap(self) -> Option<Handicap> {
        HANDICAPS.get(usize::from(self.0) - 1).copied()
    }
}

impl Handicap {
    /// The position as this level sees it, and the limits within which it searches that.
    ///
    /// Analysis and a request for several lines are only cut short.
    pub fn apply(self, engine: &Engine, position: &Position, limits: &Limits) -> (Position, Limits) {
        let nodes = Some(limits.nodes.map_or(self.nodes, |nodes| nodes.min(self.nodes)));
        let mut limits = Limits { nodes, ..limits.clone() };
        if limits.analysing || limits.lines > 1 {
            return (position.clone(), limits);
        }
        let random = &mut engine.random_for(position);
        let noticed = as_noticed(position, self.attention, random);
        let is_allowed = |point: Point| position.check(point).is_ok() && !limits.excluded.contains(&point);
        let mut policy = engine.evaluate(&noticed).policy;
        policy.retain(|&(point, _)| is_allowed(point));
        let candidates = match plain_win(&noticed).filter(|&point| is_allowed(point)) {
            Some(point) => vec![point],
            None => self.draw(&policy, random),
        };
        if candidates.is_empty() {
            return (position.clone(), limits);
        }
        limits.excluded = noticed.empty_points().filter(|point| !candidates.contains(point)).collect();
        (noticed, limits)
    }

    /// The moves that come to mind, out of a policy that has the likeliest first.
    fn draw(self, policy: &[(Point, f64)], random: &mut impl Rng) -> Vec<Point> {
        let mut left = policy[..policy.len().min(PLAUSIBLE_MOVES)].to_vec();
        let weight = |&(_, chance): &(Point, f64)| chance.powf(1.0 / self.temperature);
        let draw_one = || {
            let &(point, _) = left.choose_weighted(random, weight).ok()?;
            left.retain(|&(other, _)| other != point);
            Some(point)
        };
        std::iter::from_fn(draw_one).take(self.candidates).collect()
    }
}

/// A five, an open four or a fork. The policy knows nothing of these, since a search needs no help with them.
fn plain_win(position: &Position) -> Option<Point> {
    match Board::<WORDS>::new(position).verdict()? {
        Verdict::Win { first_move, .. } => Some(Bitboard::<WORDS>::point(first_move)),
        Verdict::Loss { .. } => None,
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

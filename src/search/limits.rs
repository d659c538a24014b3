//! What a search is asked to do.

use std::time::Duration;

use super::Budget;
use crate::grid::Point;
use crate::stopwatch::Stopwatch;

/// The limits of one search. It ends at the first that is reached; with none, it runs until it is stopped
/// or has nothing left to find.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The time within which the answer must arrive.
    pub move_time: Option<Duration>,
    /// The game clock of the side to move.
    pub clock: Option<Clock>,
    /// The last iteration, in plies.
    pub depth: Option<usize>,
    /// The most moves to make on the board. One thread keeps this limit exactly, and repeats its search exactly.
    pub nodes: Option<u64>,
    /// What measures the time. By default it is the system's clock, from the start of the search.
    pub stopwatch: Option<Stopwatch>,
    /// How many of the best moves get a line and an exact score. Zero counts as one, and so do mirror images.
    pub lines: usize,
    /// Points not to play first, unless no other move is legal.
    pub excluded: Vec<Point>,
    /// Analyse, as opposed to playing a game: the search also asks the prover, and spends its full time on a forced
    /// move and on looking for a quicker win.
    pub analysing: bool,
}

impl Limits {
    /// Only a limit on time.
    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// Only a limit on depth.
    pub fn depth(plies: usize) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// Only a limit on nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Limits for the first of two searches that share these.
    pub(crate) fn halved(&self) -> Self {
        Self {
            move_time: Budget::of(self).map(|budget| budget.for_one_answer() / 2),
            clock: None,
            nodes: self.nodes.map(|nodes| nodes / 2),
            ..self.clone()
        }
    }

    /// Measures the time that counts against these limits. It starts now, unless they say otherwise.
    pub(crate) fn running_stopwatch(&self) -> Stopwatch {
        self.stopwatch.clone().unwrap_or_else(Stopwatch::start)
    }
}

/// What a search's result is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A move in a game. Scores lean towards lines that keep the initiative.
    Play,
    /// A score for a person to read. See [`Limits::analysing`].
    Analysis,
    /// A training label, which must be free of the terms that bias a game's search.
    Labelling,
}

impl Mode {
    pub fn of(limits: &Limits) -> Self {
        if limits.analysing { Self::Analysis } else { Self::Play }
    }
}

/// A game clock.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub left: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// The moves until the clock is filled again, if it ever is.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock for the rest of the game.
    pub fn new(left: Duration, increment: Duration) -> Self {
        Self { left, increment, moves_to_go: None }
    }
}

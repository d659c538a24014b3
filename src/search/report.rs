//! What a search has found.

use std::time::Duration;

use crate::eval::Score;
use crate::game::Position;
use crate::grid::Point;

/// A move with the play that the search expects after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The score for the side to move.
    pub score: Score,
    /// The moves, of which there is at least one.
    pub moves: Vec<Point>,
    /// In a symmetric position, the other first moves that give a mirror image of the same position.
    pub mirrors: Vec<Point>,
    /// In thousandths, so that lines can be equal.
    pub(super) draw_permille: Option<u16>,
}

impl Line {
    /// The chance of a draw, from 0 to 1. Only [analysis](super::Limits::analysing) gives it, with weights that know it.
    ///
    /// The score's [winning chance](Score::winning_chance) counts a draw as half a win.
    pub fn draw_chance(&self) -> Option<f64> {
        self.draw_permille.map(|permille| f64::from(permille) / 1000.0)
    }

    /// The moves, and then their image for each of the [`mirrors`](Self::mirrors) in the `position` that was searched.
    pub fn images(&self, position: &Position) -> Vec<Vec<Point>> {
        let size = position.size();
        let image = |&first: &Point| {
            let symmetry =
                position.symmetries().find(|symmetry| symmetry.apply(self.moves[0], size) == first)?;
            Some(self.moves.iter().map(|&point| symmetry.apply(point, size)).collect())
        };
        self.moves[..1].iter().chain(&self.mirrors).filter_map(image).collect()
    }
}

/// The state of a search, after an iteration or at its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The lines, of which there is at least one. The first holds the move to play.
    pub lines: Vec<Line>,
    /// The last iteration that was completed.
    pub depth: usize,
    /// The longest line that was tried.
    pub selective_depth: usize,
    /// The moves made on the board, by all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// The line that was being searched when a limit was reached, which is a random sample of the tree.
    #[doc(hidden)]
    pub interrupted_line: Vec<Point>,
}

impl Report {
    /// The move to play.
    pub fn best(&self) -> Point {
        self.lines[0].moves[0]
    }

    /// The score of the move to play.
    pub fn score(&self) -> Score {
        self.lines[0].score
    }

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}

/// News from a running search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// An iteration is complete.
    Iteration(&'a Report),
    /// This first move is about to be searched.
    Trying(Point),
    /// This first move has been searched, for this iteration.
    Tried(Point),
    /// This first move loses by force.
    Refuted(Point),
}

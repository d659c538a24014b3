//! How far a search has come.

use super::Line;
use crate::grid::Point;

/// A line counts as hard once it has been open for one part in this many of the search.
const HARD_SHARE: u64 = 10;

/// The state of a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The positions visited by the engine, the prover and replay.
    pub nodes: u64,
    /// The attacker's first move, if it is to move and has chosen one.
    pub first_move: Option<Point>,
    /// The number of the defender's first moves, where mirror images count as one.
    pub defences: usize,
    /// Those that are not yet beaten. Once each has had a first try, the hardest come first.
    pub open_defences: Vec<Point>,
    /// The longest line that has stayed open for a tenth of the search, or else the oldest open one. `None` is a pass.
    pub hardest_line: Vec<Option<Point>>,
}

#[derive(Default)]
pub struct Tracker {
    pub progress: Progress,
    /// The lines that are being searched, each with the count of nodes at which that began.
    open_lines: Vec<(Box<Line>, u64)>,
}

impl Tracker {
    pub fn open(&mut self, line: &Line) {
        if !line.is_empty() {
            self.open_lines.push((line.into(), self.progress.nodes));
        }
    }

    pub fn close(&mut self, line: &Line) {
        self.open_lines.retain(|(open, _)| **open != *line);
    }

    pub fn count(&mut self, nodes: u64) {
        self.progress.nodes += nodes;
        let latest = self.progress.nodes - self.progress.nodes / HARD_SHARE;
        let hard = self.open_lines.iter().filter(|&&(_, since)| since <= latest).map(|(line, _)| line);
        let oldest = self.open_lines.first().map(|(line, _)| line);
        if let Some(line) = hard.max_by_key(|line| line.len()).or(oldest) {
            self.progress.hardest_line = line.to_vec();
        }
    }
}

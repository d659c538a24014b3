//! What growing a book and growing a study share: rounds of searches, on all threads.
//!
//! Each position is searched by a fresh engine on one thread, to a number of nodes, so its result is repeatable.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::book::Finding;
use crate::book::key::View;
use crate::engine::{Engine, Limits, Progress, Weights};
use crate::game::Position;
use crate::grid::Point;
use crate::stop::Stop;

/// How far a growth has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GrowthProgress {
    /// The searches that this run has finished.
    pub searched: usize,
    /// Those, and the ones that it knows are still to come. More turn up as it goes deeper.
    pub planned: usize,
}

/// A position to search.
pub(super) struct Task {
    pub position: Position,
    /// The moves that are known to lose.
    pub refuted: Vec<Point>,
}

/// What is being grown.
pub(super) trait Plot: Send {
    type Error: Send;

    /// Settles what was kept, and gives the searches that come next. There are none when it is fully grown.
    fn next_round(&mut self) -> Result<Vec<Task>, Self::Error>;

    fn keep(&mut self, finding: Finding, depth: usize) -> Result<(), Self::Error>;
}

/// How each position is searched.
pub(super) struct Examiner<'a> {
    pub nodes: u64,
    pub lines: usize,
    pub weights: &'a Arc<Weights>,
}

impl Examiner<'_> {
    /// Returns the number of searches.
    pub fn grow<P: Plot>(
        &self,
        plot: &mut P,
        stop: &Stop,
        mut progress: impl FnMut(GrowthProgress) + Send,
    ) -> Result<usize, P::Error> {
        let mut count = GrowthProgress::default();
        loop {
            let tasks = plot.next_round()?;
            if tasks.is_empty() || stop.is_requested() {
                return Ok(count.searched);
            }
            count.planned += tasks.len();
            progress(count);
            let keep = Mutex::new(|(finding, depth)| {
                count.searched += 1;
                progress(count);
                plot.keep(finding, depth)
            });
            let findings = tasks.iter().par_bridge().filter_map(|task| self.examine(task, stop));
            findings.try_for_each(|finding| keep.lock().unwrap_or_else(PoisonError::into_inner)(finding))?;
        }
    }

    /// The finding and its depth. A search that is stopped finds nothing.
    fn examine(&self, task: &Task, stop: &Stop) -> Option<(Finding, usize)> {
        let view = View::of(&task.position)?;
        let refuted: Vec<Point> = task.refuted.iter().map(|&point| view.to_key(point)).collect();
        let key = view.key;
        let position = key.position();
        let view = View::of(&position)?;
        let is_first_move = key.stones.is_empty();
        let is_twin = |point: Point| view.to_key(point) != point;
        let is_off_centre = |point: Point| point != view.to_key(key.size.centre());
        // Renju requires the centre as the first move, and no other rule has a better one.
        let excluded =
            key.size.points().filter(|&point| is_twin(point) || is_first_move && is_off_centre(point));
        let excluded = excluded.chain(refuted).collect();
        let limits = Limits { lines: self.lines, excluded, ..Limits::nodes(self.nodes) };

        let mut engine = Engine::new();
        engine.set_weights(Arc::clone(self.weights));
        // Only the scores of one whole iteration can be compared with each other.
        let (mut scores, mut depth) = (Vec::new(), 0);
        engine.search_with(&position, &limits, stop, |progress| {
            if let Progress::Iteration(report) = progress {
                scores = report.lines.iter().map(|line| (line.moves[0], line.score)).collect();
                depth = report.depth;
            }
        });
        // A file takes no nodes to mean no search, and the position would then come up for ever.
        (!stop.is_requested()).then_some((Finding { key, nodes: self.nodes.max(1), scores }, depth))
    }
}

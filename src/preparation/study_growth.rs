//! Grows a study by search, outward from one position.
//!
//! The order is drop-out expansion: a line costs what each of its moves gives away against the best, and a little for
//! each ply. The cheapest lines are searched next, so good ones go deep and doubtful ones get their turn later.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use ahash::AHashSet;

use super::BookGrowth;
use super::rounds::{Examiner, GrowthProgress, Plot, Task};
use crate::book::Finding;
use crate::engine::{Score, Weights};
use crate::game::Position;
use crate::stop::Stop;
use crate::study::view::{Key, View, after, earlier_positions};
use crate::study::{KnownMove, Note, Study, StudyError, Value};

/// In points of score.
const COST_OF_A_PLY: i32 = 20;
/// A round adds one search for so many that are done, since all of those are walked again after it.
const SEARCHED_PER_TASK: usize = 8;

/// Scores the positions that follow from one, and backs their scores up to it.
///
/// ```
/// use fivefold::game::{Position, Rule};
/// use fivefold::grid::Size;
/// use fivefold::preparation::StudyGrowth;
/// use fivefold::stop::Stop;
/// use fivefold::study::Study;
///
/// # let folder = tempfile::tempdir()?;
/// let (study, size) = (Study::open(&folder.path().join("my.study"))?, Size::square(15)?);
/// let start = Position::from_moves(size, Rule::Renju, &size.parse_points("h8i9f6")?)?;
/// let mut growth = StudyGrowth::new(start.clone());
/// (growth.positions, growth.nodes) = (5, 2000);
/// growth.run(&study, &Stop::new(), |_| {})?;
/// assert!(study.moves(&start)?[0].score().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct StudyGrowth {
    /// Where to grow from.
    pub start: Position,
    /// How many positions from there on should have been searched in the end.
    pub positions: usize,
    /// Only positions fewer than so many moves from the start are searched.
    pub plies: usize,
    /// The nodes to search in each position. One that has had fewer is searched again.
    pub nodes: u64,
    /// How many of a position's best moves get a score.
    pub lines: usize,
    /// The weights to search with.
    pub weights: Arc<Weights>,
}

impl StudyGrowth {
    /// Growth with the embedded weights, and the same defaults as a [`BookGrowth`].
    pub fn new(start: Position) -> Self {
        let BookGrowth { positions, plies, nodes, lines, weights, .. } =
            BookGrowth::new(start.size(), start.rule());
        Self { start, positions, plies, nodes, lines, weights }
    }

    /// Returns the number of searches. Each is saved as it ends, so after a `stop` or a crash the same call goes on.
    pub fn run(
        &self,
        study: &Study,
        stop: &Stop,
        progress: impl FnMut(GrowthProgress) + Send,
    ) -> Result<usize, StudyError> {
        let mut edit = study.edit()?;
        edit.add_path(&self.start)?;
        edit.commit()?;
        let mut plot = StudyPlot { growth: self, study, asked: AHashSet::new() };
        Examiner { nodes: self.nodes, lines: self.lines, weights: &self.weights }
            .grow(&mut plot, stop, progress)
    }
}

struct StudyPlot<'a> {
    growth: &'a StudyGrowth,
    study: &'a Study,
    /// The searches for another defence, by position and the number of moves refuted, so that none is made twice.
    asked: AHashSet<(Key, usize)>,
}

/// The part of a study that follows from the start.
#[derive(Default)]
struct Survey {
    searched: Vec<Position>,
    /// The cheapest first.
    unsearched: Vec<Task>,
    /// Those searched in which every known move has turned out to lose, though others may not.
    undefended: Vec<Task>,
}

impl Plot for StudyPlot<'_> {
    type Error = StudyError;

    fn next_round(&mut self) -> Result<Vec<Task>, StudyError> {
        let mut searched = self.survey()?.searched;
        searched.sort_by_key(|position| Reverse(position.stones().len()));
        searched.extend(earlier_positions(&self.growth.start));
        for generation in searched.chunk_by(|a, b| a.stones().len() == b.stones().len()) {
            self.back_up(generation)?;
        }
        let Survey { searched, mut unsearched, undefended } = self.survey()?;
        let round = rayon::current_num_threads().max(searched.len() / SEARCHED_PER_TASK);
        unsearched.truncate(round.min(self.growth.positions.saturating_sub(searched.len())));
        for task in undefended {
            if self.asked.insert((View::of(&task.position)?.key(), task.refuted.len())) {
                unsearched.push(task);
            }
        }
        Ok(unsearched)
    }

    fn keep(&mut self, Finding { key, nodes, scores }: Finding, depth: usize) -> Result<(), StudyError> {
        let (position, mut edit) = (key.position(), self.study.edit()?);
        let refuted: Vec<KnownMove> = self.study.moves(&position)?.into_iter().filter(loses).collect();
        let is_new = |point| !refuted.iter().flat_map(KnownMove::points).any(|known| known == point);
        let found = scores.iter().filter(|(point, _)| is_new(*point)).map(|&(_, score)| score);
        // If the other moves lose too, a refuted one may hold out longest.
        if let Some(best) = found.chain(refuted.iter().filter_map(KnownMove::score)).max()
            && !scores.is_empty()
        {
            edit.add_score(&position, best, depth, Some(nodes))?;
        }
        edit.add_move_scores(&position, &scores, depth, Some(nodes))?;
        edit.change(&position, |note| note.nodes = note.nodes.max(nodes))?;
        edit.commit().map(drop)
    }
}

impl StudyPlot<'_> {
    fn survey(&self) -> Result<Survey, StudyError> {
        let StudyGrowth { start, plies, nodes, .. } = self.growth;
        let (mut survey, mut seen) = (Survey::default(), AHashSet::new());
        // Each line has whether a proof has made it needless, its cost, and its moves.
        let mut lines = BinaryHeap::from([Reverse((false, 0, Vec::new()))]);
        while let Some(Reverse((is_needless, cost, line))) = lines.pop() {
            let position = line.iter().fold(start.clone(), |position, &point| after(&position, point));
            if line.len() >= *plies || !seen.insert(View::of(&position)?.key()) {
                continue;
            }
            let note = self.study.note(&position)?.unwrap_or_default();
            let is_needless = is_needless || note.is_proved() && (note.nodes > 0 || !line.is_empty());
            if note.nodes < *nodes && (is_needless || position.outcome().is_some()) {
                continue;
            }
            let moves = self.study.moves(&position)?;
            let task = |position| {
                let refuted = moves.iter().filter(|known| loses(known)).flat_map(KnownMove::points).collect();
                Task { position, refuted }
            };
            if note.nodes < *nodes {
                survey.unsearched.push(task(position));
                continue;
            }
            let scores = || moves.iter().filter_map(|known| Some((known.point, known.score()?)));
            if let Some(best) = scores().map(|(_, score)| score).max() {
                if best.is_loss() && !is_needless {
                    survey.undefended.push(task(position.clone()));
                }
                for (point, score) in scores() {
                    let cost = cost + best.points() - score.points() + COST_OF_A_PLY;
                    lines.push(Reverse((is_needless, cost, [&line[..], &[point]].concat())));
                }
            }
            survey.searched.push(position);
        }
        Ok(survey)
    }

    /// Gives each position the score of its best move. A result from elsewhere gives way only to a win.
    fn back_up(&self, positions: &[Position]) -> Result<(), StudyError> {
        let mut edit = self.study.edit()?;
        for position in positions {
            let best = self.study.moves(position)?.iter().filter_map(KnownMove::score).max();
            let Some(best) = best.filter(|best| !best.is_loss()) else { continue };
            edit.change(position, |note| match note.value {
                _ if note.is_proved() => {}
                _ if best.is_win() => {
                    let depth = note.appraisal().map_or(0, |known| known.depth);
                    note.merge(Note::scored(best, depth));
                }
                Some(value) if value.grown_with.is_some() && note.nodes > 0 => {
                    note.value = Some(Value { points: best.to_stored(0), ..value });
                }
                _ => {}
            })?;
        }
        edit.commit().map(drop)
    }
}

fn loses(known: &KnownMove) -> bool {
    known.score().is_some_and(Score::is_loss)
}

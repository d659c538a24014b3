//! Grows a study by search, outward from one position.

use std::cmp::Reverse;
use std::slice;
use std::sync::Arc;

use ahash::AHashSet;

use super::book::BookGrowth;
use super::grower::{Finding, Grower, GrowthProgress, Known, Node, Tree};
use crate::engine::Weights;
use crate::game::Position;
use crate::stop::Stop;
use crate::study::view::{Key, View, earlier_positions};
use crate::study::{KnownMove, Note, Study, StudyError, Value};

/// A round adds one search for so many that are done, since all of those are walked again after it.
const SEARCHED_PER_NEW: usize = 8;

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
        self.run_from(slice::from_ref(&self.start), study, stop, progress)
    }

    /// As [`run`](Self::run), from several positions at once.
    pub(super) fn run_from(
        &self,
        roots: &[Position],
        study: &Study,
        stop: &Stop,
        progress: impl FnMut(GrowthProgress) + Send,
    ) -> Result<usize, StudyError> {
        let mut edit = study.edit()?;
        roots.iter().try_for_each(|root| edit.add_path(root))?;
        edit.commit()?;
        let stones =
            roots.iter().map(|root| root.stones().len()).max().unwrap_or(0).saturating_add(self.plies);
        Grower { stones, nodes: self.nodes, lines: self.lines, weights: &self.weights }.grow(
            &mut StudyTree { roots, positions: self.positions, study, asked: AHashSet::new() },
            stop,
            progress,
        )
    }
}

struct StudyTree<'a> {
    roots: &'a [Position],
    positions: usize,
    study: &'a Study,
    /// The searches for another defence, by position and the number of moves refuted, so that none is made twice.
    asked: AHashSet<(Key, usize)>,
}

impl Tree for StudyTree<'_> {
    type Error = StudyError;

    fn next_round(&mut self, grower: &Grower) -> Result<Vec<Node>, StudyError> {
        let survey = || grower.survey(self.roots, usize::MAX, |position| self.look_up(position));
        let mut searched: Vec<_> =
            survey()?.into_iter().filter(|node| node.is_searched).map(|node| node.position).collect();
        searched.extend(self.roots.iter().flat_map(earlier_positions));
        searched.sort_by_key(|position| Reverse(position.stones().len()));
        for generation in searched.chunk_by(|a, b| a.stones().len() == b.stones().len()) {
            self.back_up(generation)?;
        }
        let (searched, mut round): (Vec<_>, _) = survey()?.into_iter().partition(|node| node.is_searched);
        let most = rayon::current_num_threads().max(searched.len() / SEARCHED_PER_NEW);
        round.truncate(most.min(self.positions.saturating_sub(searched.len())));
        for node in searched.into_iter().filter(|node| node.is_undefended) {
            if self.asked.insert((View::of(&node.position)?.key(), node.known.refuted.len())) {
                round.push(node);
            }
        }
        Ok(round)
    }

    fn keep(
        &mut self,
        position: &Position,
        Finding { nodes, depth, scores }: Finding,
    ) -> Result<(), StudyError> {
        let (known, mut edit) = (self.look_up(position)?, self.study.edit()?);
        let found = scores.iter().filter(|(point, _)| !known.refuted.contains(point));
        // If the other moves lose too, a refuted one may hold out longest.
        let best = found
            .chain(known.scores.iter().filter(|(_, score)| score.is_loss()))
            .map(|&(_, score)| score)
            .max();
        if let Some(best) = best.filter(|_| !scores.is_empty()) {
            edit.add_score(position, best, depth, Some(nodes))?;
        }
        edit.add_move_scores(position, &scores, depth, Some(nodes))?;
        edit.change(position, |note| note.nodes = note.nodes.max(nodes))?;
        edit.commit().map(drop)
    }
}

impl StudyTree<'_> {
    fn look_up(&self, position: &Position) -> Result<Known, StudyError> {
        let (note, moves) = (self.study.note(position)?.unwrap_or_default(), self.study.moves(position)?);
        Ok(Known {
            nodes: note.nodes,
            is_proved: note.is_proved(),
            scores: moves.iter().filter_map(|known| Some((known.point, known.score()?))).collect(),
            refuted: moves.iter().filter(|known| known.loses()).flat_map(KnownMove::points).collect(),
        })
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

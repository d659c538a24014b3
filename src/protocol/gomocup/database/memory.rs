//! Keeps what a search finds, and uses what earlier ones found.

use super::Database;
use crate::engine::{Limits, Report, Score};
use crate::game::{Colour, Position};
use crate::grid::Point;
use crate::protocol::gomocup::commentary::value;
use crate::protocol::link::Ending;
use crate::protocol::player::{Decision, Grounds, ending_of};
use crate::protocol::refusal::Refusal;
use crate::study::{Appraisal, KnownMove, Study, StudyError, Tag};

/// A shallower search was stopped at once or had only one move, and its estimate means little.
const LEAST_DEPTH: usize = 4;

/// What a study knows that bears on a search.
#[derive(Default)]
struct Memory {
    /// A move that is marked to be played at once.
    marked: Option<Point>,
    /// A move that wins, or that is as good as the position and was searched as deep.
    best: Option<(Point, Appraisal)>,
    /// The losing move that holds out longest.
    toughest: Option<(Point, Appraisal)>,
    refuted: Vec<Point>,
    avoided: Vec<Point>,
}

impl Memory {
    fn recall(study: &Study, position: &Position, excluded: &[Point]) -> Result<Self, StudyError> {
        let own = study.note(position)?.and_then(|note| note.appraisal()).filter(|own| own.is_two_sided());
        let moves = study.moves(position)?;
        let points_of = |is_wanted: fn(&KnownMove) -> bool| {
            moves.iter().filter(|known| is_wanted(known)).flat_map(KnownMove::points).collect()
        };
        let allowed = |known: &KnownMove| {
            known.points().find(|point| !excluded.contains(point) && position.check(*point).is_ok())
        };
        let playable = moves.iter().filter(|known| known.note.tag != Some(Tag::AVOID)).filter_map(|known| {
            Some((allowed(known)?, known.appraisal().filter(|known| known.is_two_sided())?))
        });
        let is_best = |known: Appraisal| {
            known.score.is_win()
                || own.is_some_and(|own| known.score >= own.score && known.depth >= own.depth)
        };
        Ok(Self {
            marked: moves.iter().filter(|known| known.note.tag == Some(Tag::PLAY)).find_map(allowed),
            best: playable.clone().find(|&(_, known)| is_best(known) && !known.score.is_loss()),
            toughest: playable.clone().find(|(_, known)| known.score.is_loss()),
            refuted: points_of(KnownMove::loses),
            avoided: points_of(|known| known.note.tag == Some(Tag::AVOID)),
        })
    }

    /// The move to play without any search.
    fn ready_answer(&self, limits: &Limits) -> Option<(Point, Appraisal)> {
        let is_enough =
            |known: Appraisal| known.score.is_win() || limits.depth.is_some_and(|depth| known.depth >= depth);
        self.best.filter(|&(_, known)| is_enough(known) && ending_of(limits) == Ending::Limited)
    }

    /// The move to play in place of the search's.
    fn better_than(&self, report: &Report) -> Option<(Point, Appraisal)> {
        let found = report.score();
        let is_better = |known: Appraisal| match (known.score.is_decisive(), found.is_decisive()) {
            (false, false) => known.depth > report.depth,
            (false, true) => false,
            (true, _) => known.score > found,
        };
        self.best.into_iter().chain(self.toughest).find(|&(_, known)| is_better(known))
    }
}

impl Database {
    /// The move that `think` finds, or a better one that is known. Only a search for one line is steered.
    pub fn decide(
        &mut self,
        position: &Position,
        mut limits: Limits,
        think: impl FnOnce(Limits) -> Result<Decision, Refusal>,
    ) -> Result<Point, Refusal> {
        if !self.is_on {
            return Ok(think(limits)?.point);
        }
        self.catch_up();
        // A stored mistake must not miss a five.
        let is_five = |point| Colour::ALL.iter().any(|&colour| position.would_win(point, colour));
        let is_steered = limits.lines <= 1 && !position.empty_points().any(is_five);
        let recalled =
            is_steered.then(|| self.read_study(|study| Memory::recall(study, position, &limits.excluded)));
        let memory = recalled.flatten().unwrap_or_default();
        if let Some(point) = memory.marked.filter(|_| !limits.analysing) {
            self.output.message("study marked !");
            return Ok(point);
        }
        if let Some(known) = memory.ready_answer(&limits) {
            return Ok(self.announce(known));
        }
        // Opening a large study for writing takes time, which is better spent while the clock is watched.
        if self.path.exists() {
            let _ = self.write(|_| Ok(()));
        }
        let has_every_move = limits.excluded.is_empty() && memory.avoided.is_empty();
        limits.excluded.extend(memory.refuted.iter().chain(&memory.avoided));
        let Decision { point, grounds } = think(limits)?;
        // The user's own analysis outranks the book.
        let Grounds::Search(report) = grounds else {
            return Ok(memory.best.map_or(point, |known| self.announce(known)));
        };
        let better = memory.better_than(&report);
        let scores: Vec<(Point, Score)> = (report.lines.iter().map(|line| (line.moves[0], line.score)))
            .filter(|(_, score)| report.depth >= LEAST_DEPTH || score.is_decisive())
            .collect();
        if !scores.is_empty() && position.outcome().is_none() && self.is_writable() {
            let outcome = self.edit(position, |edit| {
                if has_every_move {
                    let longer = better.map(|(_, known)| known.score).filter(|score| score.is_decisive());
                    edit.add_score(position, longer.unwrap_or(report.score()), report.depth, None)?;
                }
                edit.add_move_scores(position, &scores, report.depth, None)
            });
            if !matches!(outcome, Err(StudyError::Walls)) {
                self.warn_unless_kept("the analysis", outcome);
            }
        }
        Ok(better.map_or(point, |known| self.announce(known)))
    }

    fn announce(&self, (point, known): (Point, Appraisal)) -> Point {
        let score = if known.distance().is_none() && known.result().is_some() {
            known.to_string()
        } else {
            value(known.score)
        };
        self.output.message(format_args!("study depth {} ev {score}", known.depth));
        point
    }
}

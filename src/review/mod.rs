//! Scores each move of a game, and finds where it was lost.
//!
//! Every move gets two searches from the same position, so that their scores compare: one of the move that was
//! played, and one of all the others. Moves are independent, and run in parallel. Afterwards, forced results
//! are carried backwards, since a win is far easier to find when the game has shown the way.
//!
//! ```
//! use fivefold::engine::Limits;
//! use fivefold::grid::Size;
//! use fivefold::record::{Format, Record};
//! use fivefold::review::Reviewer;
//!
//! // White ignores an open three at move 6.
//! let size = Size::default();
//! let mut record = Record::from_moves(size, &size.parse_points("h8h9i8i9j8a1k8g8l8")?)?;
//! let review = Reviewer::new(&record).run(&Limits::nodes(3000), || {});
//! let (number, verdict) = review.losing_move().expect("White lost");
//! assert_eq!((number, size.name(verdict.stone.point).as_str()), (6, "a1"));
//!
//! review.annotate(&mut record);
//! assert!(Format::Sgf.write(&record).text.contains("losing move; better is"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod annotate;
mod scoring;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use crate::engine::{Limits, Line, Score};
use crate::game::{Colour, Position, Stone};
use crate::record::Record;
use crate::stop::Stop;

/// A move is a mistake if it gives up this much of the winning chances.
const MISTAKE: f64 = 0.2;
/// One that gives up less, but this much, is an inaccuracy.
const INACCURACY: f64 = 0.1;
/// A side whose chances end below this has lost.
const HOPELESS: f64 = 0.1;

/// What was wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// It gave up much of the winning chances, or allowed a forced win.
    Mistake,
    /// Another move won by force, and this one was not found to.
    MissedWin,
    /// The last mistake or missed win of the side that lost.
    LosingMove,
    /// It gave up some of the winning chances.
    Inaccuracy,
}

impl Mark {
    /// The mark in words.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::MissedWin => "missed win",
            Self::LosingMove => "losing move",
            Self::Inaccuracy => "inaccuracy",
        }
    }
}

/// The verdict on one move. Scores are for the side that made it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The move.
    pub stone: Stone,
    /// Its score.
    pub score: Score,
    /// The best of the other moves, if any is legal.
    pub alternative: Option<Line>,
    /// What was wrong with it, if anything.
    pub mark: Option<Mark>,
}

impl Verdict {
    /// Black's winning chances after the move, from 0 to 1.
    pub fn chances(&self) -> f64 {
        chances_of_black(self.score, self.stone.colour)
    }

    /// For a marked move, the mark and the line to play instead.
    pub fn fault(&self) -> Option<(Mark, &Line)> {
        self.mark.zip(self.alternative.as_ref())
    }

    /// The score of the position before the move.
    fn best_score(&self) -> Score {
        self.alternative.as_ref().map_or(self.score, |line| line.score.max(self.score))
    }

    fn judge(&self) -> Option<Mark> {
        let (played, best) = (self.score, self.best_score());
        let cost = best.winning_chance() - played.winning_chance();
        if best.is_win() && !played.is_win() {
            Some(Mark::MissedWin)
        } else if played.is_loss() && !best.is_loss() || cost >= MISTAKE {
            Some(Mark::Mistake)
        } else {
            (cost >= INACCURACY).then_some(Mark::Inaccuracy)
        }
    }
}

fn chances_of_black(score: Score, colour: Colour) -> f64 {
    if colour == Colour::Black { score } else { -score }.winning_chance()
}

/// The verdicts on a game's moves, in order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// One for each move, up to the one that ends the game under its rule.
    pub verdicts: Vec<Verdict>,
}

impl Review {
    /// The move that lost the game, with its number from 1.
    pub fn losing_move(&self) -> Option<(usize, &Verdict)> {
        (1..).zip(&self.verdicts).find(|(_, verdict)| verdict.mark == Some(Mark::LosingMove))
    }
}

/// The moves of a game that are to be reviewed, each with the position before it.
///
/// ```
/// use fivefold::engine::Limits;
/// use fivefold::grid::Size;
/// use fivefold::record::Record;
/// use fivefold::review::Reviewer;
///
/// let size = Size::default();
/// let record = Record::from_moves(size, &size.parse_points("h8i9j7g9")?)?;
/// let opening = Reviewer::new(&record).up_to(3);
/// let review = opening.run(&Limits::depth(2), || eprintln!("one more of {}", opening.move_count()));
/// assert_eq!(review.verdicts.len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reviewer {
    moves: Vec<(Position, Stone)>,
}

impl Reviewer {
    /// The main line, up to a five or a foul under the record's rule.
    pub fn new(record: &Record) -> Self {
        let mut moves = Vec::new();
        for (index, (stone, _)) in record.moves().enumerate() {
            let position = record.position(index);
            if position.outcome().is_some() {
                break;
            }
            let is_foul = position.check(stone.point).is_err();
            moves.push((position, stone));
            if is_foul {
                break;
            }
        }
        Self { moves }
    }

    /// Leaves out all but the first `moves` moves.
    #[must_use]
    pub fn up_to(mut self, moves: usize) -> Self {
        self.moves.truncate(moves);
        self
    }

    /// How many moves there are to review.
    pub fn move_count(&self) -> usize {
        self.moves.len()
    }

    /// Reviews on rayon's current thread pool, within `limits` for each search, and calls `progress` after each move.
    ///
    /// A move that looks wrong is searched again with four times the limits. With no limit on time, the verdicts do
    /// not depend on the number of threads.
    pub fn run(&self, limits: &Limits, progress: impl Fn() + Sync) -> Review {
        let score = |(position, stone): &(Position, Stone)| {
            let verdict = scoring::score(position, *stone, limits, &Stop::new());
            progress();
            verdict
        };
        self.conclude(self.moves.as_slice().into_par_iter().map(score).collect())
    }

    /// Reviews on this thread, and tells `progress` how many moves are done. After a `stop` there is no review.
    pub(crate) fn run_in_turn(
        &self,
        limits: &Limits,
        stop: &Stop,
        progress: impl Fn(usize),
    ) -> Option<Review> {
        let score = |((position, stone), done): (&(Position, Stone), usize)| {
            let verdict = scoring::score(position, *stone, limits, stop);
            (!stop.is_requested()).then_some(verdict).inspect(|_| progress(done))
        };
        Some(self.conclude(self.moves.iter().zip(1..).map(score).collect::<Option<_>>()?))
    }

    fn conclude(&self, mut verdicts: Vec<Verdict>) -> Review {
        self.apply_hindsight(&mut verdicts);
        verdicts.iter_mut().for_each(|verdict| verdict.mark = verdict.judge());
        mark_losing_move(&mut verdicts);
        Review { verdicts }
    }

    fn apply_hindsight(&self, verdicts: &mut [Verdict]) {
        for (index, [(before, stone), (after, _)]) in self.moves.array_windows().enumerate().rev() {
            let mut expected = before.clone();
            // A pass or a set-up in between makes the later position another game.
            let follows = expected.place(stone.point, stone.colour).is_ok() && expected == *after;
            let reply = verdicts[index + 1].best_score();
            if let Some(plies) = reply.plies_to_end()
                && follows
                && !verdicts[index].score.is_decisive()
            {
                verdicts[index].score =
                    if reply.is_win() { Score::loss_in(plies + 1) } else { Score::win_in(plies + 1) };
            }
        }
    }
}

fn mark_losing_move(verdicts: &mut [Verdict]) {
    let Some(chances) = verdicts.last().map(Verdict::chances) else { return };
    let loser = if chances < 0.5 { Colour::Black } else { Colour::White };
    let is_grave = |verdict: &Verdict| verdict.mark.is_some_and(|mark| mark != Mark::Inaccuracy);
    let last_fault = verdicts.iter_mut().rfind(|verdict| verdict.stone.colour == loser && is_grave(verdict));
    if let Some(verdict) = last_fault
        && chances.min(1.0 - chances) < HOPELESS
    {
        verdict.mark = Some(Mark::LosingMove);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Engine;
    use crate::grid::Point;
    use crate::record::Property;

    /// Black's move, in a position that another move would have kept even.
    fn verdict(points: i32) -> Verdict {
        let (stone, score) =
            (Stone { point: Point::new(0, 0), colour: Colour::Black }, Score::estimate(points));
        let empty = Position::new(Default::default(), Default::default());
        let mut line = Engine::new().search(&empty, &Limits::depth(1)).unwrap().lines.swap_remove(0);
        (line.score, line.moves) = (Score::EVEN, vec![Point::new(1, 1)]);
        let verdict = Verdict { stone, score, alternative: Some(line), mark: None };
        Verdict { mark: verdict.judge(), ..verdict }
    }

    #[test]
    fn a_mark_goes_by_the_chances_that_are_given_up() {
        let marks = [-70, -90, -160, -180].map(|points| verdict(points).mark);
        assert_eq!(marks, [None, Some(Mark::Inaccuracy), Some(Mark::Inaccuracy), Some(Mark::Mistake)]);
    }

    #[test]
    fn an_inaccuracy_is_never_the_losing_move() {
        let mut verdicts = [verdict(-180), verdict(-90), Verdict { mark: None, ..verdict(-900) }];
        mark_losing_move(&mut verdicts);
        assert_eq!(
            verdicts.map(|verdict| verdict.mark),
            [Some(Mark::LosingMove), Some(Mark::Inaccuracy), None]
        );
    }

    #[test]
    fn an_inaccuracy_is_written_as_doubtful_and_taken_out_again() {
        let mut record = Record::from_moves(Default::default(), &[Point::new(0, 0)]).unwrap();
        Review { verdicts: vec![verdict(-90)] }.annotate(&mut record);
        let notes = record.notes_mut(1).unwrap();
        assert_eq!(notes.properties, [Property::new("DO", "")]);
        assert_eq!(notes.comment, "Review: -90 for Black, inaccuracy; better is b14 (+0)");
        Review { verdicts: Vec::new() }.annotate(&mut record);
        assert_eq!(*record.notes_mut(1).unwrap(), Default::default());
        assert!(!record.has_variations());
    }
}

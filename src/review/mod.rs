//! Scores each move of a game, and finds where it was lost.
//!
//! Each position is searched without the move that was played. The scores are then backed up from the end of the game,
//! since a win is far easier to find when the game has shown the way. The rest of the time goes to the moves on which
//! the result turns.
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
mod imposed;
mod inquiry;
mod scoring;

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::engine::{Limits, Line, Score};
use crate::game::{Colour, Stone};
use crate::record::Record;
use crate::stop::Stop;
use inquiry::Inquiry;
use scoring::Turn;

/// A move is a mistake if it gives up this much of the winning chances.
const MISTAKE: f64 = 0.2;
/// One that gives up less, but this much, is an inaccuracy.
const INACCURACY: f64 = 0.1;
/// A side whose chances end below this has lost.
const HOPELESS: f64 = 0.1;
/// A move that leaves these chances would have saved it. Less is what a search gives a loss that it cannot see to the end.
const SAVING: f64 = 0.2;
/// With chances this near to the end, it is no fault to allow a forced win, or to miss a long one.
const FOREGONE: f64 = 0.01;
/// A five, an open four or a fork wins within this. Missing one is a fault at any score.
const PLAIN_WIN_PLIES: usize = 5;

/// What was wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// It gave up much of the winning chances, or allowed a forced win.
    Mistake,
    /// Another move won by force, and this one was not found to.
    MissedWin,
    /// The last move at which the side that lost had a [saving move](Review::saving_move), or else its last mistake.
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

    /// The alternative's score, while a longer search could change it.
    fn open_score(&self) -> Option<Score> {
        self.alternative.as_ref().map(|line| line.score).filter(|score| !score.is_decisive())
    }

    fn judge(&self) -> Option<Mark> {
        let (played, best) = (self.score, self.best_score());
        let cost = best.winning_chance() - played.winning_chance();
        let is_plain = best >= Score::win_in(PLAIN_WIN_PLIES);
        if best.is_win() && !played.is_win() && (cost > FOREGONE || is_plain) {
            Some(Mark::MissedWin)
        } else if played.is_loss() && cost > FOREGONE || cost >= MISTAKE {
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
    /// So many of the first moves were [imposed](Reviewer::with_opening), and have no mark.
    pub imposed: usize,
}

impl Review {
    /// The move that lost the game, with its number from 1.
    pub fn losing_move(&self) -> Option<(usize, &Verdict)> {
        (1..).zip(&self.verdicts).find(|(_, verdict)| verdict.mark == Some(Mark::LosingMove))
    }

    /// The line that the loser should have played at the losing move, if it leaves chances of at least 20%.
    pub fn saving_move(&self) -> Option<&Line> {
        self.losing_move()?.1.alternative.as_ref().filter(|line| line.score.winning_chance() >= SAVING)
    }

    /// The side whose chances end below 10%.
    pub fn loser(&self) -> Option<Colour> {
        let black = self.verdicts.last()?.chances();
        (black.min(1.0 - black) < HOPELESS).then_some(if black < 0.5 { Colour::Black } else { Colour::White })
    }

    fn mark_faults(&mut self) {
        let loser = self.loser();
        let free = self.verdicts.get_mut(self.imposed..).unwrap_or_default();
        free.iter_mut().for_each(|verdict| verdict.mark = verdict.judge());
        let could_be_saved = |verdict: &Verdict| {
            let [played, best] = [verdict.score, verdict.best_score()].map(Score::winning_chance);
            Some(verdict.stone.colour) == loser && played < SAVING && best >= SAVING
        };
        let is_grave =
            |verdict: &Verdict| Some(verdict.stone.colour) == loser && verdict.mark == Some(Mark::Mistake);
        let turning_point = free.iter().rposition(could_be_saved).or_else(|| free.iter().rposition(is_grave));
        if let Some(index) = turning_point {
            free[index].mark = Some(Mark::LosingMove);
            // What remains is a choice among ways to lose.
            let later = free[index + 1..].iter_mut().filter(|verdict| Some(verdict.stone.colour) == loser);
            later.for_each(|verdict| verdict.mark = None);
        }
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
    turns: Vec<Turn>,
    imposed: usize,
}

impl Reviewer {
    /// The main line, up to a five or a foul under the record's rule.
    pub fn new(record: &Record) -> Self {
        let mut turns = Vec::new();
        for (index, (stone, _)) in record.moves().enumerate() {
            let position = record.position(index);
            if position.outcome().is_some() {
                break;
            }
            let is_foul = position.check(stone.point).is_err();
            turns.push(Turn { before: position, stone });
            if is_foul {
                break;
            }
        }
        Self { turns, imposed: imposed::imposed_moves(record) }
    }

    /// Blames none of the first `moves` moves, since an opening list or an opening rule imposed them.
    ///
    /// By default they are those that the record shows to be imposed, by its opening rule or by its times.
    #[must_use]
    pub fn with_opening(mut self, moves: usize) -> Self {
        self.imposed = moves;
        self
    }

    /// Leaves out all but the first `moves` moves.
    #[must_use]
    pub fn up_to(mut self, moves: usize) -> Self {
        self.turns.truncate(moves);
        self
    }

    /// How many moves there are to review.
    pub fn move_count(&self) -> usize {
        self.turns.len()
    }

    /// Reviews on rayon's current thread pool, and calls `progress` once for each move in all, as the work goes on.
    ///
    /// Each move has one search within `limits`, and as much again is spent where the result turns. A move that looks
    /// wrong is searched with four times the limits. With no limit on time, the verdicts do not depend on the number
    /// of threads.
    pub fn run(&self, limits: &Limits, progress: impl Fn() + Sync) -> Review {
        self.inquire(limits, &Stop::new(), rayon::current_num_threads(), &progress)
    }

    /// Reviews on this thread, and tells `progress` how many moves' worth is done. After a `stop` there is no review.
    pub(crate) fn run_in_turn(
        &self,
        limits: &Limits,
        stop: &Stop,
        progress: impl Fn(usize) + Sync,
    ) -> Option<Review> {
        let done = AtomicUsize::new(0);
        let review = self.inquire(limits, stop, 1, &|| progress(done.fetch_add(1, Ordering::Relaxed) + 1));
        (!stop.is_requested()).then_some(review)
    }

    fn inquire(&self, limits: &Limits, stop: &Stop, threads: usize, progress: &(dyn Fn() + Sync)) -> Review {
        let (turns, imposed) = (&self.turns, self.imposed.min(self.turns.len()));
        Inquiry { turns, imposed, limits, stop, threads, progress, half_steps: AtomicUsize::new(0) }.run()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Engine;
    use crate::game::Position;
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
    fn the_losing_move_is_the_last_with_a_saving_move() {
        let mut hopeless = verdict(-2000);
        hopeless.score = Score::loss_in(8);
        hopeless.alternative.iter_mut().for_each(|line| line.score = Score::estimate(-1500));
        let marks = |imposed| {
            let verdicts = [verdict(-180), verdict(-900), hopeless.clone()];
            let verdicts = verdicts.map(|verdict| Verdict { mark: None, ..verdict }).into();
            let mut review = Review { verdicts, imposed };
            review.mark_faults();
            review.verdicts.iter().map(|verdict| verdict.mark).collect::<Vec<_>>()
        };
        assert_eq!(marks(0), [Some(Mark::Mistake), Some(Mark::LosingMove), None]);
        assert_eq!(marks(2), [None; 3]);
    }

    #[test]
    fn an_inaccuracy_is_written_as_doubtful_and_taken_out_again() {
        let mut record = Record::from_moves(Default::default(), &[Point::new(0, 0)]).unwrap();
        Review { verdicts: vec![verdict(-90)], imposed: 0 }.annotate(&mut record);
        let notes = record.notes_mut(1).unwrap();
        assert_eq!(notes.properties, [Property::new("DO", "")]);
        assert_eq!(notes.comment, "Review: -90 for Black, inaccuracy; better is b14 (+0)");
        Review { verdicts: Vec::new(), imposed: 0 }.annotate(&mut record);
        assert_eq!(*record.notes_mut(1).unwrap(), Default::default());
        assert!(!record.has_variations());
    }
}

//! A move in a game: from the book if it has one, and otherwise from a search.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Engine, Limits, Progress, Report, Score, Strength};
use crate::book::BookMove;
use crate::game::Position;
use crate::game::zobrist::Key;
use crate::grid::Point;
use crate::stop::Stop;

/// The engine's move, and where it comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Choice {
    /// The book has it.
    Book(BookMove),
    /// A search found it.
    Search(Report),
}

impl Choice {
    /// The move to play.
    pub fn point(&self) -> Point {
        match self {
            Self::Book(known) => known.point,
            Self::Search(report) => report.best(),
        }
    }

    /// Its score for the side to move. A book move that comes only from games has none.
    pub fn score(&self) -> Option<Score> {
        match self {
            Self::Book(known) => known.score,
            Self::Search(report) => Some(report.score()),
        }
    }
}

impl Engine {
    /// A [book move](Self::book_move), or else the result of a [search](Self::search).
    ///
    /// ```
    /// use fivefold::book::Book;
    /// use fivefold::engine::{Choice, Engine, Limits};
    /// use fivefold::game::{Position, Rule};
    /// use fivefold::grid::Size;
    ///
    /// let size = Size::square(15)?;
    /// let position = Position::from_moves(size, Rule::Renju, &size.parse_points("h8")?)?;
    /// let mut engine = Engine::new();
    /// assert!(matches!(engine.choose(&position, &Limits::nodes(1000)), Some(Choice::Search(_))));
    /// engine.set_book(Some(Book::embedded()));
    /// assert!(matches!(engine.choose(&position, &Limits::nodes(1000)), Some(Choice::Book(_))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn choose(&mut self, position: &Position, limits: &Limits) -> Option<Choice> {
        self.choose_with(position, limits, &Stop::new(), |_| {})
    }

    /// As [`choose`](Self::choose), with the `stop` and `progress` of [`search_with`](Self::search_with).
    pub fn choose_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(Progress<'_>),
    ) -> Option<Choice> {
        let known = self.book_move(position, limits).map(Choice::Book);
        known.or_else(|| self.search_with(position, limits, stop, progress).map(Choice::Search))
    }

    /// One of the book's [playable](crate::book::Entry::playable) moves, which the [seed](Self::set_seed) picks.
    ///
    /// A weakened engine does without the book, and so does analysis or a request for several lines.
    pub fn book_move(&self, position: &Position, limits: &Limits) -> Option<BookMove> {
        let is_playing = self.strength == Strength::FULL && !limits.analysing && limits.lines <= 1;
        let book = self.book.as_ref().filter(|_| is_playing)?;
        book.choose(position, &limits.excluded, &mut self.random_for(position))
    }

    /// Random numbers that depend only on the seed and the position.
    pub(crate) fn random_for(&self, position: &Position) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.seed ^ Key::of(position).0)
    }
}

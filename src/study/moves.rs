//! What is known of a position and of its moves.
//!
//! No move is stored with a note. A move is known if the position after it is, and that is how move orders join.

use std::cmp::Reverse;

use redb::ReadableTable;

use super::games::for_each_visit;
use super::stored::{self, NoteRow};
use super::tables::NOTES;
use super::view::{View, after};
use super::{Appraisal, Note, Results, Study, StudyError};
use crate::eval::Score;
use crate::game::Position;
use crate::grid::Point;
use crate::grid::view::customary_order;

/// A move that a game has played, or that leads to a position with a note.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KnownMove {
    /// Where it is played.
    pub point: Point,
    /// In a symmetric position, the other points that are the same move.
    pub mirrors: Vec<Point>,
    /// How its player fared in the games that have it here.
    pub results: Results,
    /// The note on the position after it, which is empty if there is none.
    pub note: Note,
}

impl KnownMove {
    /// For the side that plays it.
    pub fn appraisal(&self) -> Option<Appraisal> {
        self.note.appraisal().map(Appraisal::for_last_move)
    }

    /// For the side that plays it, unless only a bound is known.
    pub fn score(&self) -> Option<Score> {
        self.appraisal().filter(|known| known.is_two_sided()).map(|known| known.score)
    }

    /// Is it proved to lose?
    pub(crate) fn loses(&self) -> bool {
        self.score().is_some_and(Score::is_loss)
    }

    /// The point and its mirrors.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        [self.point].into_iter().chain(self.mirrors.iter().copied())
    }
}

impl Study {
    /// The note on `position`, if it has one.
    pub fn note(&self, position: &Position) -> Result<Option<Note>, StudyError> {
        let view = View::of(position)?;
        Ok(NoteRow::find(&self.tables()?.open_table(NOTES)?, view.key())?.map(|row| row.into_note(&view)))
    }

    /// The known moves: those with a score best first, then the rest by their games, and those that lose last.
    pub fn moves(&self, position: &Position) -> Result<Vec<KnownMove>, StudyError> {
        let (view, size) = (View::of(position)?, position.size());
        let from_books = self.note(position)?.unwrap_or_default().book_results;
        let (tables, mut played) = (self.tables()?, vec![Results::default(); size.area()]);
        for_each_visit(&tables, view.key(), |visit| {
            if let Some(next) = visit.next_point(size) {
                played[size.index(next)].count(visit.ending.outcome(), position.turn());
            }
        })?;
        let (notes, mut moves) = (tables.open_table(NOTES)?, Vec::new());
        for point in position.empty_points() {
            let twins = view.twins(point);
            if twins[0] != point {
                continue;
            }
            let by_twin = twins.iter().map(|&twin| played[size.index(view.to_stored(twin))]);
            let mut results = by_twin.fold(Results::default(), Results::plus);
            twins.iter().filter_map(|twin| from_books.get(twin)).for_each(|&book| results.keep_fuller(book));
            let note = match NoteRow::find(&notes, view.key_after(point))? {
                Some(row) => row.into_note(&View::of(&after(position, point))?),
                None if results.games > 0 => Note::default(),
                None => continue,
            };
            moves.push(KnownMove { point, mirrors: twins[1..].to_vec(), results, note });
        }
        // Another order of the same stones can be legal where this one is a foul.
        moves.retain(|known| known.results.games > 0 || position.check(known.point).is_ok());
        moves.sort_by_key(|known| {
            let score = known.appraisal().map(|known| known.score);
            (
                score.is_some_and(Score::is_loss),
                Reverse((score, known.results.games)),
                customary_order(known.point),
            )
        });
        Ok(moves)
    }

    /// Visits every note, in no useful order or orientation.
    pub(super) fn for_each_note(
        &self,
        mut visit: impl FnMut(Position, Note) -> Result<(), StudyError>,
    ) -> Result<(), StudyError> {
        self.tables()?.open_table(NOTES)?.iter()?.try_for_each(|row| {
            let row: NoteRow = stored::decode(row?.1.value())?;
            let position = row.position()?;
            let note = row.into_note(&View::of(&position)?);
            visit(position, note)
        })
    }
}

//! Between studies and opening books.

use super::appraisal::for_other_side;
use super::edit::{grown, share_of_one_move};
use super::view::after;
use super::{Edit, Note, Results, Selection, Study, StudyError};
use crate::book::{Book, BookMove, Entry, Tally};
use crate::eval::Score;

impl Edit {
    /// Adds a book's scores and results.
    pub fn add_book(&mut self, book: &Book) -> Result<(), StudyError> {
        for (position, entry) in book.entries() {
            let nodes = entry.nodes.unwrap_or(0);
            let best = entry.moves.iter().filter_map(|known| known.score).max();
            let mut note = Note { nodes, ..best.map(|best| grown(best, 0, Some(nodes))).unwrap_or_default() };
            for BookMove { point, score, tally: Tally { games, wins, losses } } in entry.moves {
                note.book_results
                    .extend((games > 0).then_some((point, Results { games, wins, draws: 0, losses })));
                let scored = |score| grown(for_other_side(score, -1), 0, Some(share_of_one_move(nodes)));
                self.merge(&after(&position, point), score.map(scored).unwrap_or_default())?;
            }
            self.merge(&position, note)?;
        }
        Ok(())
    }
}

impl Study {
    pub(super) fn to_book(&self, selection: &Selection) -> Result<Book, StudyError> {
        let mut book = Book::default();
        self.for_each_position(selection, |position, _, note| {
            let known = self.moves(&position)?;
            // Where the position itself has no score, its best move may be one that has none either.
            let has_scores = note.appraisal().is_some_and(|known| known.is_two_sided());
            let moves = known.iter().map(|known| {
                let Results { games, wins, losses, .. } = known.results;
                let score = known.score().filter(|&score| has_scores || Score::is_win(score));
                BookMove { point: known.point, score, tally: Tally { games, wins, losses } }
            });
            let moves = moves.filter(|known| known.score.is_some() || known.tally.games > 0).collect();
            book.insert(&position, Entry { nodes: Some(note.nodes).filter(|&nodes| nodes > 0), moves });
            Ok(())
        })?;
        Ok(book)
    }
}

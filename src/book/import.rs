//! Fills a book from games and libraries.

use super::Book;
use super::key::View;
use crate::game::Outcome;
use crate::record::Record;

impl Book {
    /// Counts the first `plies` moves of each line of `record`, and returns how many that makes.
    ///
    /// The game's result counts for the main line alone.
    pub fn add_record(&mut self, record: &Record, plies: usize) -> usize {
        let result = record.result.or_else(|| record.final_position().outcome());
        let mut added = 0;
        record.for_each_move(plies, |position, point, is_main_line| {
            let Some(view) = View::of(position) else { return };
            let point = view.to_key(point);
            let tally = &mut self.entries.entry(view.key).or_default().move_at(point).tally;
            tally.games = tally.games.saturating_add(1);
            if let (true, Some(Outcome::Win(winner))) = (is_main_line, result) {
                let count = if winner == position.turn() { &mut tally.wins } else { &mut tally.losses };
                *count = count.saturating_add(1);
            }
            added += 1;
        });
        added
    }
}

//! Fills a book from games and libraries.

use std::cmp::Reverse;

use super::key::View;
use super::{Book, Entry};
use crate::game::{Outcome, Position, Rule};
use crate::grid::Size;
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

    /// The positions that came from records, the most often seen first.
    pub(crate) fn imported(&self, size: Size, rule: Rule) -> impl Iterator<Item = Position> {
        let games = |entry: &Entry| entry.moves.iter().map(|known| u64::from(known.tally.games)).sum::<u64>();
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.retain(|(key, entry)| (key.size, key.rule) == (size, rule) && games(entry) > 0);
        entries.sort_by_cached_key(|(key, entry)| (Reverse(games(entry)), key.rank()));
        entries.into_iter().map(|(key, _)| key.position())
    }
}
